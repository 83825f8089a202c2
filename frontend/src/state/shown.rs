//! The run that a view is part of, and which of its claims its warnings qualify.

use std::ops::RangeInclusive;

use entail_api::{Answer, Report};
use leptos::prelude::*;

use super::Watch;

/// In the context of all that is drawn of one run.
#[derive(Clone, Copy)]
pub struct Shown {
    watch: Watch,
    doubted: Memo<Vec<Lines>>,
}

type Lines = RangeInclusive<usize>;

impl Shown {
    pub fn new(watch: Watch) -> Shown {
        let doubted = Memo::new(move |_| match watch.ended() {
            Some(run) => run.result.iter().filter_map(|it| it.report()).flat_map(doubted).collect(),
            None => watch.partial.get().iter().flat_map(|report| doubted(report)).collect(),
        });
        Shown { watch, doubted }
    }

    /// Empty where no run is shown.
    pub fn id() -> String {
        let run = use_context::<Shown>().and_then(|shown| shown.watch.run.get_untracked());
        run.map(|run| run.id.clone()).unwrap_or_default()
    }

    /// Whether a warning qualifies the claim on this line, or without a line any claim.
    pub fn is_doubted(line: Option<usize>) -> bool {
        use_context::<Shown>().is_some_and(|shown| {
            let doubted = shown.doubted.read_untracked();
            doubted.iter().any(|lines| line.is_none_or(|line| lines.contains(&line)))
        })
    }
}

/// A warning at a claim is about that claim. One elsewhere may be about any.
fn doubted(report: &Report) -> Vec<Lines> {
    let claims: Vec<Lines> = match &report.answer {
        Answer::Verify(answer) => {
            let places = answer.properties.iter().filter_map(|property| property.place);
            places.map(|place| place.line..=place.end_line).collect()
        }
        Answer::Sequences(answer) => answer.checks.iter().map(|it| it.line..=it.line).collect(),
        Answer::Solve(answer) => answer.checks.iter().map(|it| it.line..=it.line).collect(),
        _ => Vec::new(),
    };
    let around = |line| claims.iter().find(|claim| claim.contains(&line)).cloned();
    report.warnings.iter().map(|warning| around(warning.line).unwrap_or(0..=usize::MAX)).collect()
}
