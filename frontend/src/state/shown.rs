//! The run that a view is part of, and which of its claims its warnings qualify.

use std::ops::RangeInclusive;

use entail_api::{Answer, Report, Source};
use leptos::prelude::*;

use super::Watch;
use crate::outdated;

/// In the context of all that is drawn of one run.
#[derive(Clone, Copy)]
pub struct Shown {
    watch: Watch,
    doubted: Memo<Vec<Lines>>,
    is_read_otherwise: Memo<bool>,
}

type Lines = RangeInclusive<usize>;

impl Shown {
    pub fn new(watch: Watch) -> Shown {
        let doubted = Memo::new(move |_| match watch.ended() {
            Some(run) => run.result.iter().filter_map(|it| it.report()).flat_map(doubted).collect(),
            None => watch.partial.get().iter().flat_map(|report| doubted(report)).collect(),
        });
        let is_read_otherwise =
            Memo::new(move |_| watch.ended().is_some_and(|run| outdated::is_read_otherwise(&run)));
        Shown { watch, doubted, is_read_otherwise }
    }

    /// Empty where no run is shown.
    pub fn id() -> String {
        let run = use_context::<Shown>().and_then(|shown| shown.watch.run.get_untracked());
        run.map(|run| run.id.clone()).unwrap_or_default()
    }

    /// Whether this is a text of an old run, which today's reader would show as another formula
    /// than the result is about.
    pub fn was_read_otherwise(text: &str) -> bool {
        let shown = use_context::<Shown>().filter(|shown| shown.is_read_otherwise.get_untracked());
        let run = shown.and_then(|shown| shown.watch.run.get_untracked());
        run.is_some_and(|run| Source::ALL.iter().any(|&it| run.request.text(it) == Some(text)))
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
