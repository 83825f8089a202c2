//! The list of checks. One at a time is open, with its evidence.

use std::sync::Arc;

use entail_api::{
    Evidence, Language, MatchClass, ModelValues, Place, Satisfiability, SequenceCheck,
    SequencesAnswer,
};
use entail_present::prelude::*;
use entail_present::{counted, sequences::sequences_csv};
use leptos::prelude::*;

use super::{FEW_CHECKS, badge, remark, trials};
use crate::format;
use crate::state::{Remark, keep_remarks};
use crate::widgets::{Column, DownloadButton, Glyph, Icon, accordion, prose, table};
use crate::workbench::controls::choice;

#[derive(Clone, Copy, PartialEq)]
enum Filter {
    All,
    Answer(Satisfiability),
    Class(MatchClass),
    RanAway,
    Unstable,
}

const FILTERS: &[(Filter, &str)] = &[
    (Filter::All, "all"),
    (Filter::Answer(Satisfiability::Unsat), "proved"),
    (Filter::Answer(Satisfiability::Sat), "refuted"),
    (Filter::Answer(Satisfiability::Unknown), "unknown"),
    (Filter::Class(MatchClass::Mismatching), "mismatching"),
    (Filter::Class(MatchClass::NotTerminating), "not terminating"),
    (Filter::RanAway, "runaway"),
    (Filter::Unstable, "unstable"),
];

impl Filter {
    fn admits(self, check: &SequenceCheck) -> bool {
        match self {
            Filter::All => true,
            Filter::Answer(answer) => check.answer == answer,
            Filter::Class(class) => check.class == Some(class),
            Filter::RanAway => check.trials.iter().any(|it| !it.most_instantiated.is_empty()),
            Filter::Unstable => check.trials.iter().any(|trial| !trial.is_stable()),
        }
    }
}

pub fn view(answer: Arc<SequencesAnswer>) -> AnyView {
    if answer.checks.is_empty() {
        return ().into_any();
    }
    if answer.language == Language::Viper {
        mark_in_editor(&answer);
    }
    let filter = RwSignal::new(Filter::All);
    let show = (answer.checks.len() > FEW_CHECKS)
        .then(|| choice("Show", FILTERS, Memo::new(move |_| filter.get()), move |f| filter.set(f)));
    let (csv, stability) =
        (sequences_csv([("input", &*answer, &[][..])]), stability(&answer.checks));
    let list = move || list(answer.clone(), filter.get());
    view! {
        <section class="stack tight" aria-label="Checks">
            <div class="row">
                <h2>"Checks"</h2>
                <span class="row end">
                    {show} <DownloadButton name="checks.csv" label="Download CSV" text=csv />
                </span>
            </div>
            {stability}
            {list}
        </section>
    }
    .into_any()
}

fn stability(checks: &[SequenceCheck]) -> Option<AnyView> {
    checks.iter().flat_map(|check| &check.trials).find(|trial| !trial.repeats.is_empty())?;
    let sentence = match checks.iter().filter(|check| Filter::Unstable.admits(check)).count() {
        0 => "No answer changed under other names and seeds.".into(),
        count => format!("Other names and seeds changed an answer to {}.", counted(count, "check")),
    };
    Some(view! { <p>{sentence}</p> }.into_any())
}

fn list(answer: Arc<SequencesAnswer>, filter: Filter) -> AnyView {
    let checks = &answer.checks;
    let shown: Arc<[usize]> = (0..checks.len()).filter(|&i| filter.admits(&checks[i])).collect();
    if shown.is_empty() {
        return remark("No check is of this kind.".into());
    }
    let first = |filter: Filter| shown.iter().position(|&index| filter.admits(&checks[index]));
    let urgent = [Satisfiability::Sat, Satisfiability::Unknown].map(Filter::Answer);
    let open = urgent.into_iter().chain([Filter::Unstable, Filter::All]).find_map(first);
    let (listed, indices) = (answer.clone(), shown.clone());
    accordion(
        "Checks",
        shown.len(),
        RwSignal::new(open),
        move |row| heading(&listed, &listed.checks[indices[row]]),
        move |row| {
            let check = &answer.checks[shown[row]];
            (format!("Check at line {}", check.line), details(&answer, check))
        },
    )
}

fn heading(answer: &SequencesAnswer, check: &SequenceCheck) -> AnyView {
    let mut facts = vec![format!("line {}", check.line)];
    facts.extend(check.decided_by.map(|encoding| format!("by {}", encoding.name())));
    facts.extend(check.class.map(|class| class.name().into()));
    facts.extend(Filter::Unstable.admits(check).then(|| "unstable".into()));
    view! {
        {badge(answer, check.answer, check.line)}
        <code>{check.text.clone()}</code>
        <span class="muted">{facts.join(" · ")}</span>
    }
    .into_any()
}

fn details(answer: &SequencesAnswer, check: &SequenceCheck) -> AnyView {
    let mut parts = Vec::new();
    parts.extend(check.counterexample.as_ref().map(counterexample));
    if check.answer != Satisfiability::Unknown {
        let is_checked = check.evidence != Evidence::Unchecked;
        let glyph = if is_checked { Glyph::Check } else { Glyph::Warning };
        let mark = view! {
            <p class="evidence-mark" class:checked=is_checked><Icon glyph /> {check.evidence.sentence()}</p>
        };
        parts.push(mark.into_any());
    }
    let reason = |reason: &String| view! { <p>{prose(&format::sentence(reason))}</p> }.into_any();
    parts.extend(check.reason.as_ref().map(reason));
    parts.push(trials::view(answer, check));
    parts.into_any()
}

fn counterexample(values: &ModelValues) -> AnyView {
    const COLUMNS: &[Column] = &[Column::Text("Symbol"), Column::Text("Value")];
    if values.is_empty() {
        return remark("No symbol needs a value.".into());
    }
    let values: Arc<[[String; 2]]> = values.iter().map(|(k, v)| [k.clone(), v.clone()]).collect();
    let code = |text: &String| view! { <code>{text.clone()}</code> }.into_any();
    let cells = values.clone();
    let rows = table("Counterexample", COLUMNS, values.len(), move |i| {
        cells[i].iter().map(code).collect()
    });
    view! { <div class="counterexample">{rows}</div> }.into_any()
}

fn mark_in_editor(answer: &SequencesAnswer) {
    let sign = |check: &SequenceCheck| {
        let (line, column) = (check.line, check.column);
        let kind = match check.answer {
            Satisfiability::Unsat => "safe",
            Satisfiability::Sat => "unsafe",
            Satisfiability::Unknown => "unknown",
        };
        let place = Place { line, column, end_line: line, end_column: column };
        Remark { place, kind, title: answer.word(check.answer).into() }
    };
    let signs: Vec<Remark> = answer.checks.iter().map(sign).collect();
    keep_remarks(move || signs.clone());
}
