//! Several runs of one input, check by check.

use entail_api::{Answer, Report, Satisfiability, SequenceCheck, SequencesAnswer};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{remark, section};
use crate::widgets::{Column, table};

const COLUMNS: &[Column] = &[
    Column::Text("Line"),
    Column::Text("Check"),
    Column::Text("Answer"),
    Column::Text("Left unknown by"),
];

fn answers<'r>(reports: &[&'r Report]) -> Vec<&'r SequencesAnswer> {
    let answer = |report: &&'r Report| match &report.answer {
        Answer::Sequences(answer) => Some(answer),
        _ => None,
    };
    reports.iter().filter_map(answer).collect()
}

fn is_given(answers: &[&SequencesAnswer], index: usize, given: Satisfiability) -> bool {
    answers.iter().any(|answer| answer.answers.get(index) == Some(&given))
}

pub fn disagreement(reports: &[&Report]) -> Option<String> {
    let answers = answers(reports);
    let is_given = |index, given| is_given(&answers, index, given);
    let (_, check) = answers.first()?.checks.iter().enumerate().find(|&(index, _)| {
        is_given(index, Satisfiability::Sat) && is_given(index, Satisfiability::Unsat)
    })?;
    Some(format!("The runs contradict each other on the check at line {}.", check.line))
}

/// The checks that some runs decide and others do not.
pub fn comparison(reports: &[&Report]) -> Option<AnyView> {
    let answers = answers(reports);
    let first = answers.first().filter(|_| answers.len() > 1)?;
    let row = |(index, check): (usize, &SequenceCheck)| {
        let decided = [Satisfiability::Unsat, Satisfiability::Sat];
        let given = decided.into_iter().find(|&given| is_given(&answers, index, given))?;
        let open = answers.iter().filter(|it| is_given(&[it], index, Satisfiability::Unknown));
        let open: Vec<&str> = open.map(|answer| encoding_name(answer)).collect();
        (!open.is_empty())
            .then(|| (check.line, check.text.clone(), first.word(given), open.join(", ")))
    };
    let rows: std::sync::Arc<[_]> = first.checks.iter().enumerate().filter_map(row).collect();
    let content = match rows.len() {
        0 => remark("These runs decide the same checks.".into()),
        count => table("Differences", COLUMNS, count, move |index| {
            let (line, text, word, open) = rows[index].clone();
            let text = view! { <code>{text}</code> }.into_any();
            vec![line.to_string().into_any(), text, word.into_any(), open.into_any()]
        }),
    };
    Some(section("Checks that only some runs decide", content))
}

fn encoding_name(answer: &SequencesAnswer) -> &'static str {
    match &answer.encodings[..] {
        [only] => only.name.name(),
        _ => "auto",
    }
}
