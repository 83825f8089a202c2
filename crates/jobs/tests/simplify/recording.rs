//! Recorded passes lead from the input to the output, and each keeps the meaning.

use entail_api::ImpliesVerdict::{Fails, Holds};
use entail_api::{Change, SimplifyRequest};

use super::{check_implies, keeping, request, simplified};

fn recording(options: SimplifyRequest) -> SimplifyRequest {
    SimplifyRequest { record: true, ..options }
}

#[test]
fn each_pass_is_equivalent_to_the_one_before_and_the_last_is_the_output() {
    let input = include_str!("../../../../examples/simplify/access-rule.txt");
    let answer = simplified(request(input, recording(SimplifyRequest::default())));
    let (mut before, steps) = (input.to_string(), answer.recording.unwrap().steps);
    for step in steps {
        check_implies(&before, &step.output, [Holds, Holds]);
        assert!(!step.changes.is_empty(), "{step:?}");
        before = step.output;
    }
    assert_eq!(before, answer.output);
    assert_eq!(simplified(request(input, SimplifyRequest::default())).recording, None);
}

#[test]
fn a_step_names_just_the_part_that_changed() {
    let input = "p && (x >= 3 || x >= 5) && y > 1 && y > 0";
    let steps =
        simplified(request(input, recording(SimplifyRequest::default()))).recording.unwrap().steps;
    let changes: Vec<&Change> = steps.iter().flat_map(|step| &step.changes).collect();
    let mut gone: Vec<_> = changes.iter().map(|it| (it.before.as_deref(), &it.after)).collect();
    gone.sort();
    assert_eq!(gone, [(Some("x >= 5"), &None), (Some("y > 0"), &None)]);
}

#[test]
fn projection_and_weakening_say_what_they_do() {
    let answer = simplified(request("y > 3 && x == y + 1", recording(keeping(&["x"]))));
    assert!(answer.recording.unwrap().steps.iter().any(|it| it.sentence.contains("`y` can be")));

    let input = "x > 0 && a + b + c > d";
    let weakening =
        SimplifyRequest { weaken: true, max_chars: Some(50), ..SimplifyRequest::default() };
    let steps = simplified(request(input, recording(weakening))).recording.unwrap().steps;
    let last = steps.last().unwrap();
    assert!(last.sentence.contains("may now allow more"));
    check_implies(input, &last.output, [Holds, Fails]);
}
