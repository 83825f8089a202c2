//! `sequences`: each check under Viper's axioms and under Z3's own theory.

mod checks;
mod comparison;
mod controls;
mod experiment;
mod many_files;
mod trials;

use std::sync::Arc;

pub use comparison::{comparison, disagreement};
use entail_api::{
    EncodingRun, Language, Request, Satisfiability, SequenceEncoding, SequencesAnswer, Source,
};
use entail_present::Tone;
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{Field, JobPage, ManyFiles, Reading};
use crate::widgets::{Badge, Column, Pane, table};
use crate::{format, languages};

/// With more checks than this, their list comes after the figures and the scripts.
const FEW_CHECKS: usize = 10;

pub const PAGE: JobPage = JobPage {
    title: "Sequences",
    action: "Check",
    welcome: "Write a Viper `method` with `requires` and `ensures`, or SMT-LIB with `Seq_length` \
              and its kin, or drop a log of Silicon. Entail checks it under quantified axioms and \
              under Z3's own theory of sequences, and shows how each fared.",
    fields: &[Field::new(
        Source::Input,
        "Claims",
        "A Viper method without a body, an SMT-LIB script, or a log of Silicon",
    )],
    rewrites_formula: false,
    read,
    controls: Some(controls::view),
    many_files: Some(ManyFiles { variants: many_files::variants, view: many_files::view }),
};

fn read(request: &Request) -> Reading {
    if request.input.trim().is_empty() {
        return Reading::default();
    }
    languages::check_sequences(&request.input, request.input_language() == Language::Viper).into()
}

pub fn view(_: &Request, answer: &SequencesAnswer) -> AnyView {
    let answer = Arc::new(answer.clone());
    let count = answer.checks.len();
    let mut parts = Vec::new();
    if count > 1 {
        parts.extend([totals(answer.clone()), experiment::of_checks(&answer)]);
    }
    parts.push(scripts(&answer.encodings));
    parts.insert(if count > FEW_CHECKS { parts.len() } else { 0 }, checks::view(answer));
    view! { <div class="sequences stack">{parts}</div> }.into_any()
}

fn totals(answer: Arc<SequencesAnswer>) -> AnyView {
    const COLUMNS: &[Column] = &[
        Column::Text("Encoding"),
        Column::Number("Proved"),
        Column::Number("Refuted"),
        Column::Number("Time"),
        Column::Number("Memory"),
        Column::Number("Instances"),
    ];
    let rows = table("Totals", COLUMNS, answer.encodings.len(), move |index| {
        let run = &answer.encodings[index];
        let count = |wanted| run.answers.iter().filter(|&&given| given == wanted).count();
        texts(vec![
            run.name.name().into(),
            format::grouped(count(Satisfiability::Unsat)),
            format::grouped(count(Satisfiability::Sat)),
            format::milliseconds(run.time_ms),
            megabytes(run.memory_mb),
            format::grouped(run.instantiations as usize),
        ])
    });
    section("Over all checks", rows)
}

fn scripts(runs: &[EncodingRun]) -> AnyView {
    let pane = |run: &EncodingRun| {
        let (title, name) = match run.name {
            SequenceEncoding::Axioms => ("Script with axioms", "axioms.smt2"),
            SequenceEncoding::Native => ("Native script", "native.smt2"),
        };
        view! { <Pane title text=run.script.clone() file=Some((name, run.script.clone())) /> }
            .into_any()
    };
    let panes: Vec<AnyView> = runs.iter().map(pane).collect();
    let is_pair = panes.len() > 1;
    view! { <div class="scripts" class:pair=is_pair>{panes}</div> }.into_any()
}

fn section(title: &'static str, content: AnyView) -> AnyView {
    view! { <section class="stack tight" aria-label=title><h2>{title}</h2> {content}</section> }
        .into_any()
}

/// Only a claim can fail: a script asks, and either answer will do.
fn badge(answer: &SequencesAnswer, given: Satisfiability, line: usize) -> AnyView {
    let tone = match given {
        Satisfiability::Unknown => Tone::Unknown,
        Satisfiability::Sat if answer.language == Language::Viper => Tone::Fails,
        _ => Tone::Holds,
    };
    view! { <Badge tone word=answer.word(given) line=Some(line) /> }.into_any()
}

fn remark(text: String) -> AnyView {
    view! { <p class="muted">{text}</p> }.into_any()
}

fn texts(cells: Vec<String>) -> Vec<AnyView> {
    cells.into_iter().map(IntoAny::into_any).collect()
}

fn megabytes(value: f64) -> String {
    format!("{} MB", format::amount(value))
}
