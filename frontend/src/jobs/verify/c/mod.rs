//! The result for a C program: its checks, what its proof says of its loops, and its other forms.

mod evidence;
mod flow;
mod trace;

use std::sync::Arc;

use entail_api::{CDetails, CInvariant, Job, Language, Place, Property, Safety, Source};
use leptos::prelude::*;

use super::{dss, properties};
use crate::jobs;
use crate::state::{Remark, StepAddress, Workbench, keep_remarks};
use crate::widgets::{Certificate, Code, Disclosure, DownloadButton, paged, prose};

pub fn view(properties: &[Property], details: &CDetails, certificate: Option<&str>) -> AnyView {
    let has_proof = properties.iter().any(Property::has_proof) || !details.unreachable.is_empty();
    let certificate = certificate.filter(|_| has_proof);
    // A failure must not be lost among hundreds of checks that hold.
    let with = |verdict| properties.iter().filter(move |it| it.verdict == verdict).cloned();
    let ordered = [Safety::Unsafe, Safety::Unknown, Safety::Safe].into_iter().flat_map(with);
    let (properties, details): (Arc<[Property]>, _) =
        (ordered.collect(), Arc::new(details.clone()));
    let is_linked = |&index: &usize| {
        properties[index].trace.is_some() && StepAddress::new(&trace::name(index)).read().is_some()
    };
    let open = (0..properties.len()).find(is_linked).or(properties::most_urgent(&properties));
    let (open, lit, block) = (RwSignal::new(open), RwSignal::new(None), RwSignal::default());
    mark_in_editor(&properties, &details, open, lit, block);
    let evidence = move |index, property: &Property| evidence::view(index, property, lit);
    let list = properties::list(properties, Language::C, open, evidence);
    let functions = details.clone();
    view! {
        <div class="stack">
            {list}
            {invariants(details.clone())}
            {details.dss.as_ref().map(|details| dss::view(details, block))}
            {unreachable(&details.unreachable)}
            <p class="muted">{prose(&details.semantics)}</p>
            {certificate.map(|script| view! { <Certificate script=script.into() /> })}
            <Disclosure title="Control flow">{flow::view(&functions.functions)}</Disclosure>
            {details.clauses.clone().map(clauses)}
        </div>
    }
    .into_any()
}

fn invariants(details: Arc<CDetails>) -> Option<AnyView> {
    let count = Some(details.invariants.len()).filter(|&count| count > 0)?;
    let (rows, more) = paged(count, move |index| {
        let CInvariant { kind, function, place, text } = &details.invariants[index];
        let subject = if kind == "invariant" { "the loop" } else { function };
        let caption = format!("Line {}, {kind} of {subject}", place.line);
        view! { <li><span class="muted">{caption}</span> <code>{text.clone()}</code></li> }
            .into_any()
    });
    let section = view! {
        <section class="stack tight" aria-label="Invariants">
            <h2>"What the proof rests on"</h2>
            <ul class="invariants stack tight">{rows}</ul>
            {more}
        </section>
    };
    Some(section.into_any())
}

fn unreachable(branches: &[Place]) -> Option<AnyView> {
    let mut lines: Vec<String> = branches.iter().map(|place| place.line.to_string()).collect();
    lines.dedup();
    let subject = match lines.len() {
        0 => return None,
        1 => "line",
        _ => "lines",
    };
    Some(view! { <p>{format!("No run reaches the code greyed out at {subject} {}.", lines.join(", "))}</p> }.into_any())
}

fn clauses(script: String) -> AnyView {
    let text = Signal::stored(script);
    view! {
        <div class="certificate" role="group" aria-label="Horn clauses">
            <Disclosure title="Horn clauses">
                <Code label="Horn clauses" text />
                {open_in("Open them in", &text.read(), &[Job::Verify, Job::Solve])}
            </Disclosure>
            <DownloadButton name="clauses.smt2" label="Download clauses" text />
        </div>
    }
    .into_any()
}

/// Buttons that make `text` the draft of a job. An embed has no editor, and so none.
fn open_in(lead: &'static str, text: &str, targets: &[Job]) -> Option<AnyView> {
    let (bench, text) = (use_context::<Workbench>()?, StoredValue::new(text.to_string()));
    let button = |&job: &Job| {
        let open = move |_| {
            let (mut request, mut text) = (jobs::blank_request(job), text.get_value());
            if job == Job::Solve && !text.contains("(check-sat)") {
                text += "(check-sat)\n(get-model)\n";
            }
            jobs::set_text(&mut request, Source::Input, text);
            bench.replace(request, false);
        };
        view! { <button class="link" on:click=open>{jobs::page(job).title}</button> }
    };
    let buttons = targets.iter().map(button).collect_view();
    Some(
        view! { <div class="row muted" role="group" aria-label=lead>{lead} {buttons}</div> }
            .into_any(),
    )
}

fn mark_in_editor(
    properties: &Arc<[Property]>,
    details: &CDetails,
    open: RwSignal<Option<usize>>,
    lit: RwSignal<Option<Place>>,
    block: RwSignal<Vec<usize>>,
) {
    let note = |it: &CInvariant| Remark {
        place: it.place,
        kind: "note",
        title: format!("{}: {}", it.kind, it.text),
    };
    let dead = |&place| Remark { place, kind: "unreachable", title: "No run comes here".into() };
    let mut lasting = properties::verdict_remarks(properties, Language::C);
    lasting.extend(details.invariants.iter().map(note));
    lasting.extend(details.unreachable.iter().map(dead));
    let properties = properties.clone();
    keep_remarks(move || {
        let is_stepping = open.get().is_some_and(|index| properties[index].trace.is_some());
        let step = |place| Remark { place, kind: "step", title: "The present step".into() };
        let in_block = |line| {
            let place = Place { line, column: 1, end_line: line, end_column: 1 };
            Remark { place, kind: "block", title: String::new() }
        };
        let step = lit.get().filter(|_| is_stepping).map(step);
        lasting.iter().cloned().chain(step).chain(block.get().into_iter().map(in_block)).collect()
    });
}
