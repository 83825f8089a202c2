//! How each encoding fared on one check: its figures, its busiest axioms and its repeats.

use entail_api::{Ending, Satisfiability, SequenceCheck, SequencesAnswer, Trial};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{megabytes, remark, texts};
use crate::format;
use crate::widgets::{Column, bar_chart, count_chart, prose, table};

const COLUMNS: &[Column] = &[
    Column::Text("Encoding"),
    Column::Text("Answer"),
    Column::Number("Time"),
    Column::Number("Memory"),
    Column::Number("Instances"),
];

pub fn view(answer: &SequencesAnswer, check: &SequenceCheck) -> AnyView {
    let row = |trial: &Trial| {
        vec![
            trial.encoding.name().into(),
            result(answer, trial.ending, trial.answer).into(),
            format::milliseconds(trial.time_ms),
            megabytes(trial.memory_mb),
            format::grouped(trial.instantiations as usize),
        ]
    };
    let rows: Vec<Vec<String>> = check.trials.iter().map(row).collect();
    let mut parts = vec![table("Encodings", COLUMNS, rows.len(), move |i| texts(rows[i].clone()))];
    for trial in &check.trials {
        let is_said = |reason: &str| check.reason.as_ref().is_some_and(|it| it.contains(reason));
        let reason =
            trial.reason.as_ref().filter(|it| trial.ending == Ending::GaveUp && !is_said(it));
        parts.extend(reason.map(|reason| {
            let sentence =
                format::sentence(&format!("under `{}`: {reason}", trial.encoding.name()));
            view! { <p class="muted">{prose(&sentence)}</p> }.into_any()
        }));
    }
    if answer.memory_is_shared {
        let race =
            "The encodings raced and shared their memory. Measure gives each its own figures.";
        parts.push(remark(race.into()));
    }
    parts.extend(check.trials.iter().filter_map(runaway));
    parts.extend(check.trials.iter().filter_map(|trial| repeats(answer, trial)));
    parts.into_any()
}

fn result(answer: &SequencesAnswer, ending: Ending, given: Satisfiability) -> &'static str {
    if ending == Ending::Answered { answer.word(given) } else { ending.describe(given) }
}

fn runaway(trial: &Trial) -> Option<AnyView> {
    trial.most_instantiated.first()?;
    let counts = trial.most_instantiated.iter().map(|it| (it.name.clone(), it.count)).collect();
    Some(figure(
        format!("Most instantiated under {}", trial.encoding.name()),
        "Quantifiers far ahead of the rest may be feeding each other: a matching loop.".into(),
        count_chart("Most instantiated quantifiers", counts),
    ))
}

fn repeats(answer: &SequencesAnswer, trial: &Trial) -> Option<AnyView> {
    trial.repeats.first()?;
    let first =
        (format!("as given: {}", result(answer, trial.ending, trial.answer)), trial.time_ms);
    let others = trial.repeats.iter().map(|repeat| {
        let result = result(answer, repeat.ending, repeat.answer);
        (format!("seed {}: {result}", repeat.seed), repeat.time_ms)
    });
    let (least, most) = trial.time_spread();
    let sentence = format!(
        "{}, and the time goes from {} to {}.",
        if trial.is_stable() { "The answer stays" } else { "The answer changes" },
        format::amount(least),
        format::milliseconds(most)
    );
    let bars = [first].into_iter().chain(others).collect();
    Some(figure(
        format!("Repeats under {}", trial.encoding.name()),
        sentence,
        bar_chart("Time of each run", bars, format::milliseconds),
    ))
}

fn figure(title: String, caption: String, chart: AnyView) -> AnyView {
    view! {
        <div class="trial-figure" role="group" aria-label=title.clone()>
            <h3>{title.clone()}</h3> {remark(caption)} {chart}
        </div>
    }
    .into_any()
}
