//! The result for a C program in words, with the last steps of each failing run.

use entail_api::{CDetails, CFailure, CStepKind, DssDetails, Property, Step, VerifyAnswer};

use crate::counted;
use crate::prelude::*;

const STEPS_SHOWN: usize = 30;
const INPUTS_SHOWN: usize = 20;
const MOST_INDENTS: u32 = 8;

pub(super) fn text(details: &CDetails, answer: &VerifyAnswer) -> String {
    let mut lines: Vec<String> =
        answer.whole_properties().flat_map(|it| property_lines(&it)).collect();
    lines.extend(details.invariants.iter().map(|it| {
        let subject =
            if it.kind == "invariant" { String::new() } else { format!(" of {}", it.function) };
        format!("line {}: {}{subject}: {}", it.place.line, it.kind, it.text)
    }));
    lines.extend(details.unreachable.iter().map(|it| format!("line {}: unreachable", it.line)));
    lines.extend(details.dss.as_ref().map(DssDetails::sentence));
    lines.push(details.semantics.clone());
    lines.into_iter().map(|line| line + "\n").collect()
}

fn property_lines(property: &Property) -> Vec<String> {
    let line = property.place.map(|it| format!("line {}: ", it.line)).unwrap_or_default();
    let empty = if property.unreached { ", but never reached" } else { "" };
    let heading = format!("{line}{}: {}{empty}", property.name, property.verdict.name());
    let mut details: Vec<String> = property.reason.iter().cloned().collect();
    if let (Some(failure), Some(trace)) = (&property.failure, &property.trace) {
        details.extend(failure_lines(failure));
        details.extend(trace_lines(trace));
    }
    [heading].into_iter().chain(details.iter().map(|line| format!("  {line}"))).collect()
}

fn failure_lines(failure: &CFailure) -> Vec<String> {
    let inputs = failure.shown_inputs();
    let mut listed = inputs[..inputs.len().min(INPUTS_SHOWN)].join(", ");
    if inputs.len() > INPUTS_SHOWN {
        listed += &format!(" and {} more", inputs.len() - INPUTS_SHOWN);
    }
    let mut lines = Vec::from_iter(match (&failure.entry, inputs.is_empty()) {
        (Some(entry), true) => Some(format!("calling `{entry}`")),
        (Some(entry), false) => Some(format!("calling `{entry}` with {listed}")),
        (None, true) => None,
        (None, false) => Some(format!("inputs: {listed}")),
    });
    lines.extend(failure.stdin.iter().map(|text| format!("standard input: {text}")));
    lines.extend(failure.shown_leaps());
    if failure.uses_indeterminate {
        lines.push("the run rests on values that C leaves open, so gcc's may differ".into());
    }
    lines
}

fn trace_lines(trace: &[Step]) -> Vec<String> {
    let first = trace.len().saturating_sub(STEPS_SHOWN);
    let outermost = trace[first..].iter().map(Step::depth).min().unwrap_or(0);
    let (mut lines, mut next) = (Vec::new(), 0);
    for (index, step) in trace.iter().enumerate().skip(first) {
        let Some(at) = &step.at else { continue };
        if at.number > next {
            lines.push(format!("... {}", counted((at.number - next) as usize, "step")));
        }
        next = at.number + 1;
        let margin = match at.kind {
            Some(CStepKind::Call) => '>',
            Some(CStepKind::Return) => '<',
            None => '|',
        };
        let text = "  ".repeat((at.depth - outermost).min(MOST_INDENTS) as usize) + &at.text;
        let changes = changes(step.baseline(&trace[..index]), step);
        lines.push(format!("{:>4} {margin} {text:<32} {changes}", at.place.line).trim_end().into());
    }
    lines
}

fn changes(before: Option<&Step>, step: &Step) -> String {
    let is_new = |&(name, value): &(&String, &String)| {
        before.is_none_or(|before| before.values.get(name) != Some(value))
    };
    let changed = step.values.iter().filter(is_new).map(|(name, it)| format!("{name} = {it}"));
    changed.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn named_inputs_and_standard_input_replace_the_bare_ones() {
        let given = json!([{"name": "n", "value": "0"}, {"name": "a", "value": "{3, 1}"}]);
        for (fields, expected) in [
            (json!({}), "inputs: 0, 3"),
            (json!({"given": given}), "inputs: n = 0, a = {3, 1}"),
            (json!({"given": given, "entry": "f"}), "calling `f` with n = 0, a = {3, 1}"),
            (json!({"inputs": [], "entry": "f"}), "calling `f`"),
            (json!({"stdin": r#""5\n""#}), r#"standard input: "5\n""#),
        ] {
            let mut stored = json!({"inputs": ["0", "3"], "harness": "", "uses_indeterminate": false, "steps": 1});
            stored.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
            let failure: CFailure = serde_json::from_value(stored.clone()).unwrap();
            assert_eq!(failure_lines(&failure), [expected]);
            assert_eq!(json!(failure), stored);
        }
    }

    #[test]
    fn calls_are_indented_and_leave_the_variables_of_the_caller_unchanged() {
        let steps = [
            (None, 40, "int a[] = {3, 1}", json!({"a": "{3, 1}"})),
            (Some("call"), 40, "call f(3)", json!({"a": "{3, 1}"})),
            (None, 41, "x++", json!({"x": "4"})),
            (None, 90, "deep()", json!({"x": "4"})),
            (Some("return"), 40, "f returns 4", json!({"a": "{3, 1}", "r": "4"})),
        ];
        let place = json!({"line": 7, "column": 1, "end_line": 7, "end_column": 2});
        let step =
            |(number, (kind, depth, text, values)): (usize, (Option<&str>, u32, &str, Value))| {
                let at = json!({
                    "number": number, "place": place, "function": "f", "text": text,
                    "kind": kind, "depth": depth,
                });
                serde_json::from_value(json!({"values": values, "at": at})).unwrap()
            };
        let trace: Vec<Step> = steps.into_iter().enumerate().map(step).collect();
        let expected = [
            "   7 | int a[] = {3, 1}                 a = {3, 1}",
            "   7 > call f(3)",
            "   7 |   x++                            x = 4",
            "   7 |                 deep()",
            "   7 < f returns 4                      r = 4",
        ];
        assert_eq!(trace_lines(&trace), expected);
    }
}
