//! What a comparison knows of each run, and what it concludes from all of them.

use std::sync::Arc;

use entail_api::{Outcome, Report, Run, Warning};
use entail_present::prelude::*;
use entail_present::{Figure, Headline, counted};
use leptos::prelude::*;

use crate::client::Trouble;
use crate::state::Watch;
use crate::{format, jobs};

#[derive(Clone, PartialEq)]
pub struct Row {
    /// Counts from 1.
    pub number: usize,
    pub run: Option<Arc<Run>>,
    pub trouble: Option<Trouble>,
}

impl Row {
    pub fn new((index, watch): (usize, &Watch)) -> Row {
        Row { number: index + 1, run: watch.run.get(), trouble: watch.trouble.get() }
    }

    /// `2. z3-simplify`, `2. Solve` for a job without strategies, or the run's own title.
    pub fn name(&self) -> String {
        let request = self.run.as_ref().map(|run| &run.request);
        let name = request.map(|r| format::strategy(r).unwrap_or(jobs::page(r.job()).title));
        let title = self.run.as_ref().map(|run| run.title.as_str()).filter(|it| !it.is_empty());
        format!("{}. {}", self.number, title.or(name).unwrap_or("Run"))
    }

    pub fn headline(&self) -> Option<Headline> {
        self.outcome().map(Outcome::headline)
    }

    pub fn report(&self) -> Option<&Report> {
        self.outcome()?.report()
    }

    pub fn figures(&self) -> Vec<Figure> {
        self.report().map(Report::figures).unwrap_or_default()
    }

    pub fn figure(&self, label: &str) -> Option<Figure> {
        self.figures().into_iter().find(|figure| figure.label == label)
    }

    pub fn options(&self) -> Vec<(String, String)> {
        self.run.as_ref().map(|run| format::options(&run.request)).unwrap_or_default()
    }

    pub fn texts(&self) -> Vec<(&'static str, String)> {
        self.run.as_ref().map(|run| jobs::texts(&run.request)).unwrap_or_default()
    }

    pub fn text(&self, label: &str) -> Option<String> {
        self.texts().into_iter().find(|(own, _)| *own == label).map(|(_, text)| text)
    }

    pub fn warnings(&self) -> &[Warning] {
        self.report().map_or(&[], |report| &report.warnings)
    }

    pub fn is_settled(&self) -> bool {
        self.outcome().is_some() || self.trouble.as_ref().is_some_and(|trouble| !trouble.passing)
    }

    /// Whether both runs ask the same job about the same texts.
    pub fn asks_the_same(&self, other: &Row) -> bool {
        self.run.as_ref().zip(other.run.as_ref()).is_some_and(|(this, other)| {
            let (this, other) = (&this.request, &other.request);
            this.job() == other.job() && jobs::texts(this) == jobs::texts(other)
        })
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.run.as_ref()?.result.as_ref()
    }
}

/// The items in order of first appearance.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

pub fn text_labels(rows: &[Row]) -> Vec<&'static str> {
    distinct(rows.iter().flat_map(Row::texts).map(|(label, _)| label))
}

pub fn figure_labels(rows: &[Row]) -> Vec<&'static str> {
    distinct(rows.iter().flat_map(Row::figures).map(|figure| figure.label))
}

/// The least and the greatest value of a figure.
pub fn range(rows: &[Row], label: &str) -> (f64, f64) {
    let values = rows.iter().filter_map(|row| Some(row.figure(label)?.value));
    values.fold((f64::INFINITY, 0.0), |(least, most), value| (least.min(value), most.max(value)))
}

pub fn share_input(rows: &[Row]) -> bool {
    let known: Vec<&Row> = rows.iter().filter(|row| row.run.is_some()).collect();
    known.windows(2).all(|pair| pair[0].asks_the_same(pair[1]))
}

pub fn reports(rows: &[Row]) -> Vec<&Report> {
    rows.iter().filter_map(Row::report).collect()
}

pub fn summary(rows: &[Row]) -> String {
    let settled = rows.iter().filter(|row| row.is_settled()).count();
    if settled < rows.len() {
        return format!("{settled} of {} runs have ended…", rows.len());
    }
    if !share_input(rows) {
        return "These runs have different inputs.".into();
    }
    if let Some(disagreement) = jobs::disagreement(&reports(rows)) {
        return disagreement;
    }
    let decided = |headline: &Headline| headline.tone.is_decided();
    let answers: Vec<Headline> = rows.iter().filter_map(Row::headline).filter(decided).collect();
    let verdicts = distinct(answers.iter().map(|headline| headline.verdict.to_lowercase()));
    let agreement = match &verdicts[..] {
        [] => return "None of these runs has an answer.".into(),
        [verdict] if answers.len() == rows.len() => format!("All verdicts agree: {verdict}."),
        [verdict] => format!("{} of {} runs answered: {verdict}.", answers.len(), rows.len()),
        _ => format!("The verdicts differ: {}.", verdicts.join(", ")),
    };
    let warned = rows.iter().filter(|row| !row.warnings().is_empty()).count();
    let warned = (warned > 0).then(|| format!("Warnings qualify {}.", counted(warned, "run")));
    [Some(agreement), warned, leader(rows)].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Who does best on the first figure that differs; a job lists what matters most first.
fn leader(rows: &[Row]) -> Option<String> {
    let ranges = figure_labels(rows).into_iter().map(|label| (label, range(rows, label)));
    let (label, (least, _)) = ranges.into_iter().find(|(_, (least, most))| least < most)?;
    let leads = |row: &&Row| row.figure(label).is_some_and(|figure| figure.value == least);
    let leaders: Vec<&Row> = rows.iter().filter(leads).collect();
    let value = format::figure(&leaders.first()?.figure(label)?);
    let numbers: Vec<String> = leaders.iter().map(|row| row.number.to_string()).collect();
    let who = match numbers.split_last()? {
        (only, []) => format!("Run {only} has"),
        (last, others) => format!("Runs {} and {last} have", others.join(", ")),
    };
    Some(format!("{who} the least {}, {value}.", label.to_lowercase()))
}
