//! The verdict on a C program in a sentence, which keeps its assertions apart from the checks.

use entail_api::{CCheck, CDetails, Property, Safety, VerifyAnswer};

use crate::prelude::*;
use crate::{Headline, counted};

use super::are;

pub(super) fn headline(details: &CDetails, answer: &VerifyAnswer) -> Headline {
    let is_assertion = |property: &&Property| property.kind == "assertion";
    let (assertions, checks): (Vec<_>, Vec<_>) = answer.properties.iter().partition(is_assertion);
    let (verdict, sentence) = match answer.verdict {
        Safety::Safe => ("Safe", safe(details, &assertions, &checks) + without_proof(answer)),
        Safety::Unsafe => ("Unsafe", failing(&assertions, &checks)),
        Safety::Unknown => ("Unknown", undecided(&assertions, &checks)),
    };
    Headline::new(answer.verdict.tone(), verdict, sentence)
}

fn without_proof(answer: &VerifyAnswer) -> &'static str {
    match answer.properties.iter().find(|it| !it.has_proof()).and_then(|it| it.engine.as_deref()) {
        None => "",
        Some("run") => {
            " The program takes no input, so it was simply run, and no proof is offered."
        }
        Some(_) => " Constants and ranges alone settle it, which no solver has confirmed.",
    }
}

fn safe(details: &CDetails, assertions: &[&Property], checks: &[&Property]) -> String {
    if let Some(spec) = details.spec {
        return format!("{} Only `{}` was checked.", spec.sentence(), spec.name());
    }
    let is_made = |check: &CCheck| checks.iter().any(|it| it.kind == check.name());
    let kinds: Vec<_> = CCheck::faults().filter(is_made).collect();
    let made = format!("{} of {}", counted(checks.len(), "check"), listed(&kinds));
    let [hold, does] = if checks.len() == 1 { ["holds", "does"] } else { ["hold", "do"] };
    let unreached = assertions.iter().filter(|it| it.unreached).count();
    let sentence = match (holding(assertions), checks.len()) {
        (Some(holding), 0) => format!("{holding} in every run."),
        (Some(holding), _) => format!("{holding} in every run, and so {does} {made}."),
        (None, _) if unreached > 0 => match (unreached, assertions.len()) {
            (1, 1) => "Nothing fails, but no run reaches the assertion.".into(),
            (_, all) => {
                format!("Nothing fails, but no run reaches {unreached} of the {all} assertions.")
            }
        },
        (None, 0) => "There is no assertion or check that could fail.".into(),
        (None, _) => format!("No assertion is checked, and {made} {hold} in every run."),
    };
    match &details.unchecked[..] {
        [] => sentence,
        unchecked => format!("{sentence} Not checked: {}.", listed(unchecked)),
    }
}

/// If there are assertions, and all are proved and reached.
fn holding(assertions: &[&Property]) -> Option<String> {
    let all_hold = assertions.iter().all(|it| it.verdict == Safety::Safe && !it.unreached);
    match assertions.len() {
        0 => None,
        _ if !all_hold => None,
        1 => Some("The assertion holds".into()),
        2 => Some("Both assertions hold".into()),
        count => Some(format!("All {count} assertions hold")),
    }
}

fn failing(assertions: &[&Property], checks: &[&Property]) -> String {
    let (failed, faults) = (with(assertions, Safety::Unsafe), with(checks, Safety::Unsafe));
    let others = |all: &[&Property], noun: &str| match all.len() - 1 {
        0 => String::new(),
        1 => format!(", and 1 other {noun} fails"),
        count => format!(", and {count} other {noun}s fail"),
    };
    let fault =
        faults.first().map(|first| format!("{}{}.", can_fail(first), others(&faults, "check")));
    match (failed.first(), fault, holding(assertions)) {
        (Some(first), fault, _) => {
            let fault = fault.map(|it| format!(" Also, line {it}")).unwrap_or_default();
            format!(
                "The assertion fails at line {}{}.{fault}",
                line(first),
                others(&failed, "assertion")
            )
        }
        (None, fault, Some(holding)) => {
            format!("{holding}, but line {}", fault.unwrap_or_default())
        }
        (None, fault, None) => format!("Line {}", fault.unwrap_or_default()),
    }
}

fn undecided(assertions: &[&Property], checks: &[&Property]) -> String {
    let (open, doubts) = (with(assertions, Safety::Unknown), with(checks, Safety::Unknown));
    if let ([], [first, rest @ ..]) = (&open[..], &doubts[..]) {
        let lead = holding(assertions).map_or("It".into(), |holding| format!("{holding}, but it"));
        let others = match rest.len() {
            0 => String::new(),
            count => format!(
                ", as {} {}",
                if count == 1 { "is" } else { "are" },
                counted(count, "other check")
            ),
        };
        return format!("{lead} is undecided whether line {}{others}.", can_fail(first));
    }
    let sentence = match assertions.len() {
        1 => "The assertion was neither proved nor refuted.".into(),
        all => format!(
            "Of {all} assertions, {} proved and {} undecided.",
            are(all - open.len()),
            are(open.len())
        ),
    };
    match doubts.len() {
        0 => sentence,
        count => {
            format!("{sentence} Of {}, {} undecided.", counted(checks.len(), "check"), are(count))
        }
    }
}

fn with<'a>(properties: &[&'a Property], verdict: Safety) -> Vec<&'a Property> {
    properties.iter().copied().filter(|property| property.verdict == verdict).collect()
}

fn line(property: &Property) -> usize {
    property.place.map_or(0, |place| place.line)
}

/// Follows the word "line".
fn can_fail(check: &Property) -> String {
    format!("{} can {}", line(check), CCheck::from_kind(&check.kind).map_or("fail", CCheck::fault))
}

fn listed(checks: &[CCheck]) -> String {
    let names: Vec<&str> = checks.iter().map(|check| check.name()).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
