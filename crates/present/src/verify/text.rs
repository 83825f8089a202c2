//! A result of `verify` in words, with each trace as a table of streams by step.

use easy_ext::ext;
use entail_api::length;
use entail_api::{Conflicting, Property, PropertyQuestion, Safety, Step, VerifyAnswer};
use indexmap::IndexSet;

use crate::counted;

/// A longer trace goes on in another table.
const STEPS_PER_TABLE: usize = 12;
const ABRIDGED: &str =
    "abridged: an input that is not shown keeps its value, at first false or nearest to zero";

pub(super) fn text(answer: &VerifyAnswer) -> String {
    match (&answer.horn, &answer.c) {
        (Some(horn), _) => super::horn::text(horn, answer),
        (_, Some(c)) => super::c_text::text(c, answer),
        _ => {
            let properties = answer.whole_properties().map(|it| it.text());
            properties.chain([super::call_tree::text(&answer.nodes)]).collect()
        }
    }
}

#[ext(PropertyExt)]
pub impl Property {
    /// The verdict, as the answer to what it asks.
    fn word(&self) -> &'static str {
        match (self.question(), self.verdict) {
            (PropertyQuestion::Reachability, Safety::Safe) => "reachable",
            (PropertyQuestion::Reachability, Safety::Unsafe) => "unreachable",
            (PropertyQuestion::Realizability, Safety::Safe) => "realizable",
            (PropertyQuestion::Realizability, Safety::Unsafe) => "unrealizable",
            (_, verdict) => verdict.name(),
        }
    }

    /// How the verdict came about, in a few words.
    fn summary(&self) -> String {
        let last = |steps: &Option<Vec<Step>>| steps.as_ref().map_or(0, Vec::len).saturating_sub(1);
        match (self.question(), self.verdict, self.depth) {
            (PropertyQuestion::Reachability, Safety::Safe, _) => {
                format!("at step {}", last(&self.example))
            }
            (PropertyQuestion::Reachability, Safety::Unknown, Some(depth @ 1..)) => {
                format!("not reached in {}", counted(depth, "step"))
            }
            (PropertyQuestion::Realizability, Safety::Safe, _) => {
                "every input has an answer".into()
            }
            (PropertyQuestion::Realizability, Safety::Unsafe, _) => {
                format!("deadlock at step {}", last(&self.trace))
            }
            _ => invariance_summary(self),
        }
    }

    fn text(&self) -> String {
        let mut details: Vec<String> = self.reason.iter().cloned().collect();
        if let Some(proof) = &self.proof {
            let invariants = proof.invariants.iter().flatten();
            details.extend(invariants.map(|formula| format!("invariant: {formula}")));
            let lines: IndexSet<String> =
                proof.core.iter().flatten().map(|place| place.line.to_string()).collect();
            if !lines.is_empty() {
                let noun = if lines.len() == 1 { "line" } else { "lines" };
                details.push(format!("needs {noun} {}", Vec::from_iter(lines).join(", ")));
            }
        }
        details.extend(self.abridged.then(|| ABRIDGED.into()));
        details.extend(self.trace.iter().flat_map(|steps| tables(steps)));
        if let Some(steps) = &self.example {
            let is_any = self.verdict == Safety::Unsafe;
            details.extend(
                is_any.then(|| "one example of the runs, none of which reaches it:".into()),
            );
            details.extend(tables(steps));
        }
        details.extend(self.viable.iter().map(|states| format!("viable states: {states}")));
        let conflicting =
            |it: &Conflicting| format!("in conflict: {} (line {})", it.name, it.place.line);
        details.extend(self.conflict.iter().map(conflicting));
        if let Some(steps) = &self.counterexample_to_induction {
            details.push("induction fails on these steps, which may be unreachable:".into());
            details.extend(tables(steps));
        }
        let indented = details.iter().map(|line| format!("  {line}").trim_end().to_string() + "\n");
        let heading = format!("{}: {}, {}\n", self.name, self.word(), self.summary());
        heading + &indented.collect::<String>()
    }
}

fn invariance_summary(property: &Property) -> String {
    let parts = property.parts.as_ref();
    let (invariants, steps) =
        parts.map_or((0, 0), |parts| (length(&parts.invariants), length(&parts.trace)));
    match (&property.proof, property.trace.as_ref().map_or(steps, Vec::len), property.depth) {
        (Some(proof), ..) => {
            let states = if proof.distinct_states { " over distinct states" } else { "" };
            let help = match proof.invariants.as_ref().map_or(invariants, Vec::len) {
                0 => String::new(),
                count => format!(" with {}", counted(count, "invariant")),
            };
            format!("{}-inductive{states}{help}", proof.k)
        }
        (_, steps @ 1.., _) => format!("false at step {}", steps - 1),
        (.., Some(depth @ 1..)) => format!("holds for {}", counted(depth, "step")),
        _ => "not decided".into(),
    }
}

fn tables(steps: &[Step]) -> Vec<String> {
    let parts = steps.chunks(STEPS_PER_TABLE).enumerate();
    let parts = parts.map(|(index, steps)| table(index * STEPS_PER_TABLE, steps));
    parts.collect::<Vec<_>>().join(&String::new())
}

fn table(first: usize, steps: &[Step]) -> Vec<String> {
    let streams = steps.iter().flat_map(|step| step.values.keys());
    let names: IndexSet<&String> =
        streams.chain(steps.iter().flat_map(|step| step.choices.keys())).collect();
    let mut lines: Vec<String> = ["step".to_string()].into();
    lines.extend(names.iter().map(|name| name.to_string()));
    let width = widest(&lines);
    lines.iter_mut().for_each(|line| *line = format!("{line:width$}"));
    for (index, step) in steps.iter().enumerate() {
        let value = |name: &&String| step.values.get(*name).or(step.choices.get(*name)).cloned();
        let mut column = vec![(first + index).to_string()];
        column.extend(names.iter().map(|name| value(name).unwrap_or_default()));
        let width = widest(&column);
        for (line, cell) in lines.iter_mut().zip(column) {
            *line += &format!("  {cell:>width$}");
        }
    }
    lines
}

fn widest(cells: &[String]) -> usize {
    // `format!` panics on a width that does not fit 16 bits.
    cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0).min(u16::MAX.into())
}
