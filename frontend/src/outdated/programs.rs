//! What today's Entail checks in a program that 0.1.0 did not.

use entail_api::{Answer, Property, Report, Request, Safety, Satisfiability, VerifyRequest};
use entail_present::Tone;
use entail_present::prelude::*;

use super::Change;
use crate::languages;

/// An exercise lists no properties.
fn properties(report: &Report) -> &[Property] {
    match &report.answer {
        Answer::Verify(answer) => &answer.properties,
        _ => &[],
    }
}

fn has_proof(report: &Report) -> bool {
    report.headline().tone == Tone::Holds
        || properties(report).iter().any(|property| property.verdict == Safety::Safe)
}

pub fn c(request: &Request, report: &Report) -> Option<Change> {
    // A wrong answer to an exercise stays wrong.
    if matches!(report.answer, Answer::Exercise(_)) && !has_proof(report) {
        return None;
    }
    if request.get().is_some_and(|it: &VerifyRequest| it.checks.is_none()) {
        return Some("also checks bounds, null pointers, division, overflow and shifts");
    }
    has_proof(report)
        .then_some("warns where a proof is empty, as for an assertion that no run reaches")
}

pub fn lustre(program: &str, report: &Report) -> Option<Change> {
    let (code, properties) = (without_comments(program, "--"), properties(report));
    let mains = languages::outline_lustre(program).unwrap_or_default();
    let count =
        |goals: bool| mains.iter().flat_map(|it| &it.is_goal).filter(|&&it| it == goals).count();
    let (claims, goals) = (count(false), count(true));
    if !properties.is_empty() && !mains.is_empty() && claims != properties.len() {
        Some("finds other properties to check")
    } else if !properties.is_empty() && goals > 0 {
        Some("also checks for premises and modes that can never hold")
    } else if report.notes.iter().any(|note| note.starts_with("Outside its bounds")) {
        Some("lets a read outside an array give any value, or warns of it")
    } else if may_divide_by_zero(&code, &["/", "div ", "div(", "mod ", "mod("]) {
        Some("warns where a verdict rests on a division by zero")
    } else {
        let has_premise = words(&code).any(|it| ["provided", "mode", "condact"].contains(&it));
        let is_vacuous = properties.iter().any(|property| property.vacuous_after.is_some());
        (is_vacuous || has_premise && has_proof(report))
            .then_some("warns of assumptions, premises and modes that can never hold")
    }
}

pub fn viper(text: &str, report: &Report) -> Option<Change> {
    let Answer::Sequences(answer) = &report.answer else { return None };
    let code = without_comments(text, "//");
    answer.checks.iter().find(|check| check.answer == Satisfiability::Unsat)?;
    let indexes = code.replace("Seq[", "").contains('[');
    if words(&code).any(|word| word == "requires") {
        Some("warns of a `requires` that can never hold")
    } else {
        (indexes || may_divide_by_zero(&code, &["/", "\\", "%"]))
            .then_some("warns where a proof rests on a division by zero or an element out of range")
    }
}

/// Lustre's annotations stay.
fn without_comments(text: &str, opening: &str) -> String {
    let text = text.replace("--%", " ").replace("/*", " ").replace("*/", " ");
    text.lines().filter_map(|line| line.split(opening).next()).collect::<Vec<_>>().join(" ")
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// Whether one of the operators stands before anything but a positive number.
fn may_divide_by_zero(code: &str, operators: &[&str]) -> bool {
    let is_positive = |rest: &str| {
        let number = rest.trim_start().split(|c: char| !c.is_ascii_digit() && c != '.').next();
        number.is_some_and(|digits| digits.contains(|c| ('1'..='9').contains(&c)))
    };
    operators.iter().any(|operator| code.split(operator).skip(1).any(|rest| !is_positive(rest)))
}
