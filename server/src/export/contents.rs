//! What the export of each job's run says.

use std::time::{Duration, UNIX_EPOCH};

use entail_api::{
    Answer, AsRead, Failure, Job, Language, ModelValues, Outcome, Report, Request, Source,
    TermBounds,
};
use entail_logic::{Pool, Sort, infix, infix_value, read_formulas};
use entail_present::prelude::*;

use super::{Section, Sheet, printable};
use crate::run_file::RunFile;

const FORMULA_COLUMNS: usize = 68;
/// A longer text is shown as it was given, so that the server's process does little reading.
const READ_BYTES: usize = 8 << 10;
const SENTENCE_CHARS: usize = 2_000;

pub fn sheet(RunFile { cover: run, request, result: outcome }: &RunFile, link: String) -> Sheet {
    let sentence = |text: &str| printable(&format!("{text:.SENTENCE_CHARS$}"));
    let mut headline = outcome.headline();
    headline.sentence = sentence(&headline.sentence);
    let mut sections = inputs(&request.unwrapped(), outcome.warnings().is_empty());
    sections.push(options(request));
    let (remarks, evidence) = match outcome {
        Outcome::Failed { error } => (whereabouts(error), Vec::new()),
        Outcome::Answered(report) => {
            sections.extend(answer(report, request.condition_language().is_some()));
            let sorts = AsRead::sorts(&report.read).map(|it| format!("Sorts: {it}."));
            let symbols = report.read.iter().flat_map(|text| &text.symbols);
            let sorts = sorts.filter(|_| symbols.clone().any(|symbol| symbol.guessed));
            let remarks = report.assumptions().iter().cloned().chain(sorts);
            (
                remarks.chain(report.notes.clone()).collect(),
                report
                    .evidence()
                    .into_iter()
                    .map(String::from)
                    .chain(report.confirmation())
                    .collect(),
            )
        }
    };
    sections.retain(|section| !section.text.trim().is_empty());
    let title = match request.exercise() {
        _ if !run.title.is_empty() => run.title.as_str(),
        Some(exercise) => exercise.heading(),
        None => request.job().summary(),
    };
    let notes = run.notes.lines().map(|line| printable(line).trim().to_string());
    let made = UNIX_EPOCH + Duration::from_millis(run.created_ms.unsigned_abs());
    let (entail, z3, job) = (&run.versions.entail, &run.versions.z3, request.job().name());
    let made = httpdate::fmt_http_date(made);
    Sheet {
        title: printable(title),
        headline,
        warnings: outcome.warnings().iter().map(|it| sentence(&(it.sentence() + "."))).collect(),
        remarks: remarks.iter().map(|remark| sentence(remark)).collect(),
        notes: notes.filter(|line| !line.is_empty()).collect(),
        sections,
        evidence,
        provenance: format!("Entail {entail} with Z3 {z3}, job {job}, run on {made}."),
        link,
    }
}

fn whereabouts(error: &Failure) -> Vec<String> {
    let place = error.line.zip(error.column);
    let place = place.map(|(line, column)| format!("At line {line}, column {column}."));
    place.into_iter().chain(error.hint.clone()).collect()
}

/// Texts that warnings point into must keep their lines.
fn inputs(request: &Request, may_reprint: bool) -> Vec<Section> {
    let heading = |source| match (request.job(), source) {
        (Job::Implies, Source::Input) => "Formula A",
        (Job::Implies, Source::Other) => "Formula B",
        (_, Source::Input) => "Input",
        (_, Source::Other) => "Goal",
        (_, Source::Predicates) => "Predicates",
    };
    let given = Source::ALL.iter().filter_map(|&it| Some((heading(it), request.text(it)?)));
    let (headings, texts): (Vec<_>, Vec<_>) = given.unzip();
    let mut sections: Vec<Section> = match may_reprint.then(|| in_infix(request, &texts)).flatten()
    {
        Some(formulas) => {
            headings.iter().zip(formulas).map(|(it, text)| Section::formula(it, text)).collect()
        }
        None => headings.iter().zip(texts).map(|(it, text)| Section::listing(it, text)).collect(),
    };
    sections
        .push(Section::listing("Headers", entail_api::CHeader::listing(request.task.headers())));
    if let Some(exercise) = request.exercise() {
        sections.push(Section::listing("Prompt", &exercise.prompt));
        sections.push(Section::listing("Attempt", exercise.answers.join("\n")));
    }
    sections
}

/// As the page shows formulas, under the declarations that reading them back takes.
fn in_infix(request: &Request, texts: &[&str]) -> Option<Vec<String>> {
    let are_formulas = matches!(request.job(), Job::Simplify | Job::Implies | Job::Abstract)
        && request.condition_language().is_none()
        || request.job() == Job::Explain && request.input_language() != Language::Lustre;
    // A few definitions can unfold into millions of terms.
    let is_small = request.bytes() <= READ_BYTES && !texts.iter().any(|it| it.contains("define-"));
    let mut pool = Pool::new();
    let formulas =
        (are_formulas && is_small).then(|| read_formulas(&mut pool, texts, None))?.ok()?;
    let print = |term| {
        let mut symbols = pool.symbols(&[term]);
        symbols.retain(|&symbol| {
            let signature = pool.signature(symbol);
            !(signature.parameters.is_empty() && matches!(signature.sort, Sort::Int | Sort::Bool))
        });
        let mut lines = infix::declarations(&pool, &symbols);
        lines.push(infix::print(&pool, term, FORMULA_COLUMNS).text);
        lines.join("\n")
    };
    Some(formulas.iter().map(|formula| print(formula.term)).collect())
}

/// Those that can change what a result means.
fn options(request: &Request) -> Section {
    let given = request.options().into_iter();
    let given = given.filter(|(name, _)| !matches!(name.as_str(), "timeout" | "headers"));
    let lines: Vec<String> = given.map(|(name, value)| format!("{name}: {value}")).collect();
    Section::listing("Options", lines.join("\n"))
}

fn answer(report: &Report, is_code: bool) -> Vec<Section> {
    let mention =
        |heading, text: String| Section { is_formula: !is_code, ..Section::formula(heading, text) };
    match &report.answer {
        Answer::Simplify(answer) => vec![
            match &answer.code {
                Some(code) => Section::listing("Result", &code.text),
                None => Section::formula("Result", &answer.infix),
            },
            Section::listing(
                "Shortest",
                answer.shortest.as_ref().map(|it| it.sentence()).unwrap_or_default(),
            ),
            mention("Given up", answer.dropped.join("\n")),
            values("Values that only the result allows", answer.admitted.as_ref()),
        ],
        Answer::Implies(answer) => {
            let directions = [
                (&answer.forward, "Where A holds and B does not", "Between A and B"),
                (&answer.backward, "Where B holds and A does not", "Between B and A"),
            ];
            let sections = directions.into_iter().flat_map(|(direction, refuted, between)| {
                let interpolant = direction.interpolant.as_ref().map_or("", |it| &it.infix);
                [
                    match &direction.values[..] {
                        [] => values(refuted, direction.model.as_ref()),
                        all => Section::listing(
                            refuted,
                            all.iter()
                                .map(|it| format!("{} = {}\n", it.name, it.value))
                                .collect::<String>(),
                        ),
                    },
                    mention(between, interpolant.into()),
                    Section::listing(
                        "Why it is unknown",
                        direction.reason.as_deref().unwrap_or(""),
                    ),
                ]
            });
            sections.collect()
        }
        Answer::Abstract(answer) if report.headline().tone.is_decided() => {
            let is_bounded = |it: &&TermBounds| it.lower.is_some() || it.upper.is_some();
            let (bounded, free): (Vec<_>, Vec<_>) = answer.bounds.iter().partition(is_bounded);
            [("Bounds", bounded), ("Unbounded", free)]
                .map(|(heading, terms)| {
                    let lines: Vec<String> = terms.iter().map(|term| term.inequality()).collect();
                    mention(heading, lines.join("\n"))
                })
                .into()
        }
        Answer::Explain(answer) => {
            vec![values("Model", answer.model.as_ref()), Section::listing("Steps", report.text())]
        }
        Answer::Trim(answer) => vec![Section::listing("Result", answer.statistics.text())],
        _ => vec![Section::listing("Result", report.text())],
    }
}

fn values(heading: &'static str, model: Option<&ModelValues>) -> Section {
    let line = |(name, value): (&String, &String)| {
        let value = if value.len() <= READ_BYTES { infix_value(value) } else { value.clone() };
        format!("{name} = {value}\n")
    };
    Section::listing(heading, model.into_iter().flatten().map(line).collect::<String>())
}
