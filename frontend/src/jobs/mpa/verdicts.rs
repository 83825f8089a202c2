//! The table of predicates, while verdicts arrive and once they have.

use std::sync::Arc;

use entail_api::{MpaAnswer, Predicate, PredicateClass, Satisfiability};
use entail_present::Tone;
use entail_present::table::{self, Cell};
use leptos::prelude::*;

use crate::format;
use crate::widgets::{Badge, Column, DownloadButton, model_brief, table};
use crate::workbench::controls::choice;

const COLUMNS: &[Column] = &[
    Column::Text("Name"),
    Column::Text("Predicate"),
    Column::Text("Verdict"),
    Column::Text("Evidence"),
];
const FILTERS: &[(Option<Satisfiability>, &str)] = &[
    (None, "all"),
    (Some(Satisfiability::Sat), "sat"),
    (Some(Satisfiability::Unsat), "unsat"),
    (Some(Satisfiability::Unknown), "unknown"),
];

pub fn badge(verdict: Satisfiability) -> AnyView {
    let tone = match verdict {
        Satisfiability::Sat => Tone::Holds,
        Satisfiability::Unsat => Tone::Fails,
        Satisfiability::Unknown => Tone::Unknown,
    };
    view! { <Badge tone word=verdict.name() /> }.into_any()
}

pub fn arriving(count: usize, predicates: Memo<Vec<Predicate>>) -> AnyView {
    let rows = table("Predicates", &COLUMNS[..3], count, move |index| {
        let verdict = Memo::new(move |_| Some(predicates.read().get(index)?.verdict));
        let verdict = move || match verdict.get() {
            None | Some(Satisfiability::Unknown) => {
                view! { <Badge tone=None word="open" /> }.into_any()
            }
            Some(verdict) => badge(verdict),
        };
        let mut cells =
            predicates.read_untracked().get(index).map_or(Vec::new(), |p| heading(index, p));
        cells.push(verdict.into_any());
        cells
    });
    view! { <div class="predicates stack tight">{move || shares(&predicates.read())} {rows}</div> }
        .into_any()
}

pub fn settled(answer: Arc<MpaAnswer>) -> AnyView {
    if answer.predicates.is_empty() {
        return ().into_any();
    }
    let (shares, csv) = (shares(&answer.predicates), csv(&answer));
    let filter = RwSignal::new(None);
    let show = choice("Show", FILTERS, Memo::new(move |_| filter.get()), move |v| filter.set(v));
    let rows = move || {
        let (answer, wanted) = (answer.clone(), filter.get());
        let is_shown =
            |&index: &usize| wanted.is_none_or(|v| answer.predicates[index].verdict == v);
        let shown: Arc<[usize]> = (0..answer.predicates.len()).filter(is_shown).collect();
        if shown.is_empty() {
            return view! { <p class="muted">"No predicate has this verdict."</p> }.into_any();
        }
        table("Predicates", COLUMNS, shown.len(), move |row| cells(&answer, shown[row]))
    };
    view! {
        <section class="predicates stack tight" aria-label="Verdicts">
            <div class="row">
                <h2>"Verdicts"</h2>
                <span class="row end">
                    {show} <DownloadButton name="predicates.csv" label="Download CSV" text=csv />
                </span>
            </div>
            {shares}
            {rows}
        </section>
    }
    .into_any()
}

/// One bar, divided among the verdicts.
fn shares(predicates: &[Predicate]) -> AnyView {
    let part = |verdict: Satisfiability| {
        let count = predicates.iter().filter(|predicate| predicate.verdict == verdict).count();
        (count > 0)
            .then(|| view! { <span class=verdict.name() style:flex-grow=count.to_string() /> })
    };
    let verdicts = [Satisfiability::Sat, Satisfiability::Unsat, Satisfiability::Unknown];
    view! { <div class="shares" aria-hidden="true">{verdicts.map(part)}</div> }.into_any()
}

fn heading(index: usize, predicate: &Predicate) -> Vec<AnyView> {
    let line = format!("Line {}", predicate.line);
    vec![
        view! { <span class="muted" title=line>{format!("p{}", index + 1)}</span> }.into_any(),
        view! { <code>{predicate.text.clone()}</code> }.into_any(),
    ]
}

fn cells(answer: &Arc<MpaAnswer>, index: usize) -> Vec<AnyView> {
    let predicate = &answer.predicates[index];
    let class = predicate.class.map(|class| view! { <span>{class.name()}</span> });
    let values = |lead: &'static str, witness: Option<usize>| {
        let brief = model_brief(answer.witness(witness?)?);
        Some(view! { <div class="witness"><span class="muted">{lead}</span> {brief}</div> })
    };
    let remark = match (&predicate.reason, predicate.verdict, predicate.class) {
        (Some(reason), ..) => Some(format::sentence(reason)),
        (_, Satisfiability::Unsat, _) => Some("never true, proved".into()),
        (_, _, Some(PredicateClass::Implied)) => Some("never false, proved".into()),
        _ => None,
    };
    let evidence = view! {
        {values("true at", predicate.witness)}
        {values("false at", predicate.counter_witness)}
        {remark.map(|remark| view! { <span class="muted">{remark}</span> })}
    };
    let mut cells = heading(index, predicate);
    cells.push(view! { <span class="row">{badge(predicate.verdict)} {class}</span> }.into_any());
    cells.push(evidence.into_any());
    cells
}

fn csv(answer: &MpaAnswer) -> String {
    let row = |(index, predicate): (usize, &Predicate)| {
        vec![
            Cell::Text(super::name(answer, index)),
            predicate.line.into(),
            predicate.text.as_str().into(),
            predicate.verdict.name().into(),
            predicate.class.map_or(Cell::Empty, |class| class.name().into()),
            predicate.reason.as_deref().map_or(Cell::Empty, Cell::from),
        ]
    };
    let columns = ["name", "line", "predicate", "verdict", "class", "reason"];
    table::csv(&columns, answer.predicates.iter().enumerate().map(row))
}
