//! The list of properties. One at a time is open, and the editor marks what is said of them.

use std::sync::Arc;

use entail_api::{Answer, Conflicting, Language, Property, Report, Safety};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::evidence;
use crate::format;
use crate::state::{Remark, keep_remarks};
use crate::widgets::{Badge, accordion};

/// Of a Lustre program.
pub fn view(program: &str, properties: &[Property]) -> AnyView {
    let open = RwSignal::new(most_urgent(properties).or(Some(0)));
    let (program, properties): (Arc<str>, Arc<[Property]>) = (program.into(), properties.into());
    mark_cores(properties.clone(), open);
    list(properties, Language::Lustre, open, move |_, property| evidence::view(&program, property))
}

pub fn most_urgent(properties: &[Property]) -> Option<usize> {
    let first = |verdict| properties.iter().position(|property| property.verdict == verdict);
    first(Safety::Unsafe).or(first(Safety::Unknown))
}

pub fn list(
    properties: Arc<[Property]>,
    language: Language,
    open: RwSignal<Option<usize>>,
    evidence: impl Fn(usize, &Property) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    if properties.is_empty() {
        return ().into_any();
    }
    let listed = properties.clone();
    accordion(
        "Properties",
        properties.len(),
        open,
        move |index| heading(&listed[index], language, true),
        move |index| (properties[index].name.clone(), evidence(index, &properties[index])),
    )
}

/// The verdicts so far, of a run that goes on.
pub fn arriving(report: RwSignal<Option<Arc<Report>>>) -> AnyView {
    let list = move || {
        let report = report.get()?;
        let Answer::Verify(answer) = &report.answer else { return None };
        let row = |property: &Property| {
            let heading = heading(property, answer.language, false);
            view! { <li><div class="property">{heading}</div></li> }.into_any()
        };
        let rows = answer.properties.iter().map(row).collect_view();
        Some(view! { <ul class="properties" aria-label="Properties">{rows}</ul> }.into_any())
    };
    list.into_any()
}

fn heading(property: &Property, language: Language, has_ended: bool) -> AnyView {
    let verdict = Some(property.verdict).filter(|&verdict| has_ended || verdict != Safety::Unknown);
    let word = verdict.map_or("Open".into(), |_| format::capitalised(property.word()));
    view! {
        <Badge tone=verdict.map(Safety::tone) word line=property.place.map(|place| place.line) />
        <code>{property.name.clone()}</code>
        <span class="muted">{verdict.map(|_| summary(property, language))}</span>
    }
    .into_any()
}

fn summary(property: &Property, language: Language) -> String {
    match (language, property.place) {
        (Language::C, Some(place)) if property.unreached => {
            format!("never reached, line {}", place.line)
        }
        (Language::C, Some(place)) => format!("{}, line {}", property.kind, place.line),
        (Language::C, None) => property.kind.clone(),
        _ => property.summary(),
    }
}

pub fn verdict_remarks(properties: &[Property], language: Language) -> Vec<Remark> {
    let verdict = |property: &Property| {
        let (kind, summary) = (property.verdict.name(), summary(property, language));
        Some(Remark {
            place: property.place?,
            kind,
            title: format!("{}: {summary}", property.word()),
        })
    };
    properties.iter().filter_map(verdict).collect()
}

fn mark_cores(properties: Arc<[Property]>, open: RwSignal<Option<usize>>) {
    keep_remarks(move || {
        let mut all = verdict_remarks(&properties, Language::Lustre);
        if let Some(Property { name, proof: Some(proof), .. }) =
            open.get().and_then(|i| properties.get(i))
        {
            let title = format!("The proof of {name} needs this");
            let needed = |&place| Remark { place, kind: "core", title: title.clone() };
            all.extend(proof.core.iter().flatten().map(needed));
        }
        if let Some(property) = open.get().and_then(|i| properties.get(i)) {
            let title = format!("In conflict in the contract of {}", property.name);
            let conflicting =
                |it: &Conflicting| Remark { place: it.place, kind: "core", title: title.clone() };
            all.extend(property.conflict.iter().map(conflicting));
        }
        all
    });
}
