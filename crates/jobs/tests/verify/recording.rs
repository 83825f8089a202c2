//! Recorded searches say true things, in words that can be read back.

use entail_api::ImpliesVerdict::Holds;
use entail_api::Safety::{Safe, Unsafe};
use entail_api::{
    Answer, SearchAction as Action, SearchRecording, SearchStep, Statement, TurnEnding,
};
use entail_present::prelude::*;

use super::common::verifying;
use super::common::{directions, implication};
use super::{NATURALS, TWO_COUNTERS, answer, failure, request};

fn clauses(claim: &str) -> String {
    format!(
        "(declare-fun loop (Int Int) Bool)
        (assert (forall ((x Int) (y Int)) (=> (and (= x 0) (= y 0)) (loop x y))))
        (assert (forall ((x Int) (y Int)) (=> (and (loop x y) (< x 4)) (loop (+ x 1) (+ y 2)))))
        (assert (forall ((x Int) (y Int)) (=> (and (loop x y) (>= x 4)) {claim})))"
    )
}

const LOOP: &str = "int main(void) {
  int i = 0, j = 0;
  while (1) { /* head */ if (i >= 3) break; i++; j += 2; }
  assert(j == 6);
}";

fn recorded(program: &str, engine: &str, threads: usize) -> (entail_api::Safety, SearchRecording) {
    let mut request = request(program, engine);
    (verifying(&mut request).record, verifying(&mut request).threads) = (true, Some(threads));
    let answer = answer(request);
    (answer.verdict, answer.recording.unwrap())
}

fn implies(a: &str, b: &str) -> bool {
    directions(implication(&format!("x, y, a, b: int\n{a}"), b)).forward.verdict == Holds
}

fn height(statement: &Statement) -> usize {
    statement.level.unwrap_or(usize::MAX)
}

fn frame(recording: &SearchRecording, step: usize, level: usize) -> String {
    let lemmas = recording.pdr_state(step).lemmas.into_values();
    let lemmas = lemmas.filter(|it| it.place.is_some() && height(it) >= level);
    lemmas.fold((level > 0).to_string(), |all, it| format!("{all} && ({})", it.formula))
}

/// What one use of a clause derives from the frame.
fn successors(frame: &str) -> String {
    let before = frame.replace('x', "a").replace('y', "b");
    format!("x == 0 && y == 0 || ({before}) && a < 4 && x == a + 1 && y == b + 2")
}

#[test]
fn each_lemma_follows_from_the_frame_below_and_the_last_frame_is_an_invariant() {
    for threads in [1, 2] {
        let (verdict, recording) = recorded(&clauses("(= y 8)"), "pdr", threads);
        let last = recording.steps.len() - 1;
        assert_eq!((verdict, recording.steps[last].action), (Safe, Action::Solved));
        for (position, step) in recording.steps.iter().enumerate() {
            for lemma in step.lemmas.iter().filter(|it| it.place.is_some()) {
                let below = frame(&recording, position, lemma.level.map_or(usize::MAX, |l| l - 1));
                assert!(implies(&successors(&below), &lemma.formula), "{step:?}");
            }
        }
        let invariant = frame(&recording, last, usize::MAX);
        assert!(implies(&successors(&invariant), &invariant), "{invariant}");
        assert!(implies(&invariant, "x < 4 || y == 8"), "{invariant}");
        assert!(!implies(&invariant, "x < 4"), "{invariant}");
    }
}

#[test]
fn each_fact_is_reachable_and_each_closed_obligation_was_open() {
    let (verdict, recording) = recorded(&clauses("(distinct y 8)"), "pdr", 1);
    let last = recording.steps.len() - 1;
    assert_eq!(verdict, Unsafe);
    let (facts, failures): (Vec<_>, Vec<_>) =
        recording.pdr_state(last).facts.into_iter().partition(|it| it.place.is_some());
    assert_eq!((facts.len(), failures.len()), (5, 1));
    for fact in facts {
        assert!(implies(&fact.formula, "x >= 0 && x <= 4 && y == 2 * x"), "{fact:?}");
    }
    for (before, step) in recording.steps[1..].iter().enumerate() {
        let open = recording.pdr_state(before).obligations;
        assert!(step.closed.iter().all(|number| open.contains_key(number)), "{step:?}");
    }
    assert!(recording.pdr_state(last).obligations.is_empty());
    assert_eq!(recorded(&clauses("(distinct y 8)"), "pdr", 1).1, recording);
}

#[test]
fn lemmas_about_lustre_hold_for_their_frames_steps_until_a_failure() {
    let (_, recording) = recorded(TWO_COUNTERS, "pdr", 1);

    let lemmas =
        recording.steps.iter().flat_map(|step| &step.lemmas).filter(|it| it.place.is_some());
    let check = |it: &Statement| {
        let (steps, has_failed) = (height(it).min(99), "false -> pre up >= 2");
        format!("check -down >= {steps} or ({has_failed}) or ({});", it.formula)
    };
    let checks: String = lemmas.map(check).collect();
    assert!(checks.contains("pre up"), "{checks}");
    let program = TWO_COUNTERS.replace("check \"small\" up < 2;", &checks);
    assert_eq!(answer(request(&program, "auto")).verdict, Safe, "{program}");
}

#[test]
fn inductive_lemmas_about_c_hold_as_assertions() {
    let (verdict, recording) = recorded(LOOP, "pdr", 1);
    assert_eq!(verdict, Safe);
    let lemmas = recording.pdr_state(recording.steps.len() - 1).lemmas.into_values();
    let lemmas =
        lemmas.filter(|it| it.level.is_none() && it.place.as_deref() == Some("the loop of main"));
    let assertions: String = lemmas.map(|it| format!("assert({});", it.formula)).collect();
    assert!(!recording.steps.iter().any(|it| it.sentence.contains("j <= 2147483647 &&")));
    assert!(assertions.contains('j'), "{assertions}");
    assert_eq!(answer(request(&LOOP.replace("/* head */", &assertions), "bmc")).verdict, Safe);
}

fn column(step: &SearchStep, name: &str) -> Vec<i64> {
    step.states.iter().map(|state| state[name].parse().unwrap()).collect()
}

#[test]
fn base_case_and_step_take_turns() {
    let (verdict, recording) = recorded(TWO_COUNTERS, "k-induction", 1);
    let searched = recording.steps.iter().filter(|step| step.action != Action::Checked);
    let searched: Vec<_> = searched.filter(|step| step.action != Action::Repeats).collect();
    assert_eq!(verdict, Unsafe);
    assert_eq!(
        searched.iter().map(|step| (step.action, step.depth)).collect::<Vec<_>>(),
        [
            (Action::Begin, 0),
            (Action::BaseHolds, 1),
            (Action::StepFails, 1),
            (Action::StepHolds, 1),
            (Action::BaseHolds, 2),
            (Action::StepFails, 2),
            (Action::BaseFails, 3)
        ]
    );
    assert_eq!(column(searched[2], "up"), [1, 2]);
    assert_eq!(column(searched[6], "up"), [0, 1, 2]);
    assert!(searched[3].sentence.contains("`grows`") && !searched[3].sentence.contains("small"));
}

#[test]
fn a_counterexample_to_induction_comes_before_the_invariant_that_rules_it_out() {
    let (verdict, recording) = recorded(NATURALS, "invariants", 1);
    let checked = recording.steps.iter().find(|step| step.action == Action::Checked).unwrap();
    assert_eq!(verdict, Safe);
    assert!(checked.invariants.iter().any(|it| it.contains(".N")), "{checked:?}");
    let failed = recording.steps.iter().find(|step| step.action == Action::StepFails).unwrap();
    assert_eq!(column(failed, "Natural_1.N"), [-2, -1]);
}

#[test]
fn induction_on_clauses_shows_their_own_names() {
    let (verdict, recording) = recorded(&clauses("(distinct y 8)"), "k-induction", 1);
    let run = recording.steps.last().unwrap();
    assert_eq!((verdict, run.action), (Unsafe, Action::BaseFails));
    assert_eq!(run.states[0]["(at)"], "the start");
    let values: Vec<&str> = run.states[1..].iter().map(|state| &*state["y"]).collect();
    assert_eq!(values, ["0", "2", "4", "6", "8"]);
}

#[test]
fn nothing_is_recorded_unasked_and_other_engines_refuse() {
    assert_eq!(answer(request(TWO_COUNTERS, "pdr")).recording, None);
    for (program, engine) in [(TWO_COUNTERS, "bmc"), (LOOP, "invariants")] {
        let mut request = request(program, engine);
        verifying(&mut request).record = true;
        assert!(failure(request).message.contains("`record` needs the engine"));
    }
}

#[test]
fn each_abstract_state_contains_a_step_from_its_source_and_the_last_ones_are_an_invariant() {
    let (verdict, recording) = recorded(&clauses("(= y 8)"), "cegar", 1);
    let last = recording.steps.len() - 1;
    assert_eq!((verdict, recording.steps[last].action), (Safe, Action::Closed));
    for (position, step) in recording.steps.iter().enumerate() {
        let states = recording.abstraction(position).states;
        assert!(step.from.iter().chain(&step.path).all(|it| states.contains_key(it)), "{step:?}");
        if let Some(state) = &step.fact {
            let stepped = match step.from[..] {
                [source] => {
                    format!("({}) && x != 0", successors(&states[&source].statement.formula))
                }
                _ => successors("false"),
            };
            assert!(implies(&stepped, &state.formula), "{step:?}");
        }
        if step.action == Action::Spurious {
            let next = &recording.steps[position + 1];
            assert_eq!(next.action, Action::Refined);
            assert!(
                step.focus.is_some_and(|it| step.path.contains(&it) && next.dropped.contains(&it))
            );
        }
    }
    let held = recording.abstraction(last);
    let states: Vec<_> =
        held.states.values().map(|it| format!("({})", it.statement.formula)).collect();
    let invariant = states.join(" || ");
    assert!(!held.predicates.is_empty());
    assert!(implies(&successors(&invariant), &invariant), "{invariant}");
    assert!(implies(&invariant, "x < 4 || y == 8"), "{invariant}");
}

#[test]
fn predicate_abstraction_is_told_in_the_names_of_each_language() {
    let failing = clauses("(distinct y 8)");
    for (program, expected, name) in [
        (LOOP, Safe, "at the loop of main"),
        (TWO_COUNTERS, Unsafe, "pre up"),
        (&failing, Unsafe, "at loop"),
    ] {
        let (verdict, recording) = recorded(program, "cegar", 1);
        let has = |action| recording.steps.iter().any(|step| step.action == action);
        assert_eq!((verdict, has(Action::Real)), (expected, expected == Unsafe));
        let mut refinements = recording.steps.iter().filter(|step| step.action == Action::Refined);
        assert!(refinements.any(|step| step.sentence.contains(name)), "{recording:?}");
    }
}

#[test]
fn a_result_names_the_engines_that_won_and_a_recorded_race_tells_each_turn() {
    for program in [LOOP, TWO_COUNTERS, &clauses("(= y 8)")] {
        let mut request = request(program, "auto");
        verifying(&mut request).record = true;
        let report = super::common::report(request);
        let (Answer::Verify(answer), turns) = (&report.answer, &report.engines) else { panic!() };
        assert!(turns.iter().any(|turn| turn.ending == TurnEnding::Won), "{turns:?}");
        assert!(turns.is_sorted_by_key(|turn| turn.start_ms));
        assert!(turns.iter().all(|turn| turn.end_ms() <= report.time_ms), "{turns:?}");
        let steps = &answer.recording.as_ref().unwrap().steps;
        for position in 0..turns.len() {
            let own = steps.iter().filter(|step| step.focus == Some(position));
            assert_eq!(Vec::from_iter(own.map(|it| it.action)), [Action::Started, Action::Ended]);
        }
    }
    let safe = "(declare-fun p () Bool) (assert (=> p false))";
    let turns = super::common::report(request(safe, "bmc")).engines;
    assert!(
        matches!(&turns[..], [only] if only.engine == "bmc" && only.ending == TurnEnding::GaveUp)
    );
}
