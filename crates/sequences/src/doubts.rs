//! Finds the claims in Viper's notation whose proofs say less than they seem to.

use entail_api::Satisfiability::{self, Sat, Unsat};
use entail_api::{SequenceEncoding, SequencesAnswer};
use entail_logic::Fault;
use entail_solver::Budget;
use entail_viper::{Gap, Script, read_claims_with_open};

use crate::lane::Lane;
use crate::race::{Entry, Task, race};

/// `text` is what the script was read from. Each of the three searches gets a budget of its own.
pub fn doubts(
    script: &Script,
    text: &str,
    answer: &SequencesAnswer,
    budget: &dyn Fn() -> Budget,
) -> Vec<Fault> {
    let answers = &answer.answers;
    let mut proved: Vec<usize> = (0..answers.len()).filter(|&at| answers[at] == Unsat).collect();
    let (alone, methods) = script.premises_alone();
    // A counterexample to one claim shows that the method's premises can hold.
    let is_suspect = |&method: &usize| {
        let has = |answer| methods[method].claims.iter().any(|&claim| answers[claim] == answer);
        has(Unsat) && !has(Sat)
    };
    let suspects: Vec<usize> = (0..methods.len()).filter(is_suspect).collect();
    let mut warnings = Vec::new();
    for method in answered(&alone, &suspects, Unsat, &budget()) {
        let message = "what this method requires can never hold, so its claims say nothing";
        warnings.push(Fault::new(methods[method].span, message));
        proved.retain(|claim| methods[method].claims.binary_search(claim).is_err());
    }
    let places: Vec<_> = script.checks().collect();
    for (gap, what, hint) in [
        (Gap::DivisionByZero, "a division by zero", "require that the divisor is not 0"),
        (Gap::IndexOutOfRange, "an element out of range", "require that the index is in range"),
    ] {
        for (check, &place) in answer.checks.iter().zip(&places) {
            if check.counterexample.iter().flatten().any(|(point, _)| is_in(gap, point)) {
                let message = format!("the counterexample to this claim rests on {what}");
                warnings.push(Fault::new(place, message).with_hint(hint));
            }
        }
        let Some(open) = read_claims_with_open(text, gap) else { continue };
        for claim in answered(&open, &proved, Sat, &budget()) {
            let message = format!("the proof of this claim rests on {what}, which Viper refuses");
            warnings.push(Fault::new(places[claim], message).with_hint(hint));
        }
    }
    warnings
}

/// Whether a counterexample names a point of the gap, as `1 div 0` or `Seq()[0]`.
fn is_in(gap: Gap, point: &str) -> bool {
    match gap {
        Gap::DivisionByZero => point.ends_with(" div 0") || point.ends_with(" mod 0"),
        Gap::IndexOutOfRange => point.ends_with(']'),
    }
}

/// Those of the checks that get this answer, under either encoding.
fn answered(
    script: &Script,
    checks: &[usize],
    wanted: Satisfiability,
    budget: &Budget,
) -> Vec<usize> {
    if checks.is_empty() {
        return Vec::new();
    }
    let lanes = SequenceEncoding::ALL.map(|encoding| Lane::new(script, encoding, None));
    let tasks: Vec<Task> = checks.iter().copied().map(Task::new).collect();
    let entries = lanes.each_ref().map(|lane| Entry { lane, tasks: tasks.clone(), profile: false });
    let mut found = Vec::new();
    race(&entries, budget, |_, check, attempt| {
        found.extend((attempt.trial.answer == wanted).then_some(check))
    });
    found.sort_unstable();
    found.dedup();
    found
}
