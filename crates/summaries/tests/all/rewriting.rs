use entail_api::Guarantee::{Equivalent, Projection, Weaker};
use entail_api::{Answer, Failure, Outcome, TrimRequest, TrimResult};
use serde_json::json;

use crate::fixtures::*;

#[track_caller]
fn assert_unchanged(text: &str, options: &TrimRequest, outcome: Outcome, result: TrimResult) {
    let trimmed = trimmed(text, options, outcome);
    let formula = &trimmed.row.formulas[0];
    assert_eq!((trimmed.text.as_str(), formula.result), (text, result));
    assert_eq!((formula.after, formula.guarantee), (formula.before, None));
}

#[test]
fn only_the_formula_changes() {
    let layouts: [fn(&str) -> String; 4] = [
        |formula| with_payload("A", formula),
        |formula| with_states("A", &[(formula, "{}"), (formula, "")]),
        |formula| json!({ "payload": { PAYLOAD_KEY: formula } }).to_string(),
        // Spellings that no printer would give back.
        |formula| {
            let rest = with_payload("A", formula).replace('é', r"\u00E9\ud83d\ude00\/😀");
            format!(
                "\u{feff}{{ \"n\" : 1.50e0 ,\r\n\t{}",
                rest[1..].replace("\\\"org", "\\u0022org")
            )
        },
    ];
    for layout in layouts {
        let trimmed =
            trimmed(&layout(LONG), &TrimRequest::default(), answered(ANSWERED, Projection));
        assert_eq!(trimmed.text, layout(SHORT));
        let formula = &trimmed.row.formulas[0];
        assert_eq!((formula.before, formula.after), (LONG.len(), SHORT.len()));
    }
}

#[test]
fn no_quantifier_is_brought_in() {
    let output =
        "(declare-const |main::x@2| Int)(assert (exists ((k Int)) (= |main::x@2| (* 2 k))))";
    let (options, outcome) = (TrimRequest::default(), answered(output, Projection));
    assert_unchanged(&with_payload("A", LONG), &options, outcome.clone(), TrimResult::Withheld);
    let quantified = with_payload("A", &format!("{output}(assert (> |main::x@2| 1000))"));
    assert!(trimmed(&quantified, &options, outcome).row.is_shortened());
}

#[test]
fn reals_keep_their_sort_without_a_logic() {
    let output = "(set-logic QF_LRA)(declare-const r Real)(assert (> r 2))";
    let trimmed =
        trimmed(&with_payload("A", LONG), &TrimRequest::default(), answered(output, Equivalent));
    assert_eq!(trimmed.text, with_payload("A", "(declare-fun r () Real)\n(assert (> r 2.0))"));
}

#[test]
fn a_formula_never_grows() {
    let (text, outcome) =
        (with_payload("A", &SHORT.replace('\n', "")), answered(ANSWERED, Equivalent));
    assert_unchanged(&text, &TrimRequest::default(), outcome.clone(), TrimResult::NotShorter);
    // One character fewer, but its line break takes three bytes.
    let text = with_payload("A", &SHORT.replace('\n', "  "));
    assert_unchanged(&text, &TrimRequest::default(), outcome, TrimResult::NotShorter);
}

#[test]
fn a_weaker_formula_is_taken_only_where_it_was_allowed() {
    let weaken = TrimRequest { weaken: true, ..TrimRequest::default() };
    let insist = TrimRequest { weaken_violations: true, ..weaken.clone() };
    let [post, violation] =
        ["BLOCK_POSTCONDITION", "ERROR_CONDITION"].map(|k| with_payload(k, LONG));
    let weaker = || answered(ANSWERED, Weaker);
    assert_unchanged(&post, &TrimRequest::default(), weaker(), TrimResult::Withheld);
    assert_unchanged(&violation, &weaken, weaker(), TrimResult::Withheld);
    assert!(trimmed(&post, &weaken, weaker()).row.is_shortened());
    assert!(trimmed(&violation, &insist, weaker()).row.is_shortened());
}

#[test]
fn an_old_value_must_not_become_the_highest_index() {
    let old = || answered(&ANSWERED.replace("@2", "@1"), Projection);
    assert_unchanged(
        &with_payload("A", LONG),
        &TrimRequest::default(),
        old(),
        TrimResult::Withheld,
    );
    let mapped = with_states("A", &[(LONG, r#"{"main::x": "2 int"}"#)]);
    assert!(trimmed(&mapped, &TrimRequest::default(), old()).row.is_shortened());
}

#[test]
fn a_reprint_is_no_success_of_a_model() {
    let Outcome::Answered(mut report) = answered(ANSWERED, Equivalent) else { unreachable!() };
    let Answer::Simplify(answer) = &mut report.answer else { unreachable!() };
    let attempt = json!({ "kind": "timeout", "reason": "", "latency_ms": 5 });
    answer.attempts.push(serde_json::from_value(attempt).unwrap());
    let (text, outcome) = (with_payload("A", LONG), Outcome::Answered(report));
    assert_unchanged(&text, &TrimRequest::default(), outcome, TrimResult::ModelFailed);
}

#[test]
fn an_error_in_a_formula_points_into_the_message() {
    let error = Failure { line: Some(2), column: Some(10), ..Failure::input("unknown") };
    let formula = "; \"é\"\n(assert (oops))";
    for text in [with_payload("A", formula), with_states("A", &[(formula, "{}")])] {
        assert_unchanged(
            &text,
            &TrimRequest::default(),
            error.clone().into(),
            TrimResult::BadFormula,
        );
        let row = trimmed(&text, &TrimRequest::default(), error.clone().into()).row;
        let column = row.errors().next().unwrap().column.unwrap();
        assert_eq!(text.chars().skip(column - 1).take(4).collect::<String>(), "oops");
    }
}

#[test]
fn neither_a_dropped_logic_nor_a_reprint_is_a_shortening() {
    let (options, outcome) = (TrimRequest::default(), || answered(ANSWERED, Equivalent));
    let with_logic = with_payload("A", &format!("(set-logic QF_LIA) ; why\n\n{SHORT}"));
    assert_unchanged(&with_logic, &options, outcome(), TrimResult::NotShorter);

    let wordy = "(declare-fun |main::x@2| () Int)(assert (let ((.d (> |main::x@2| 1))) .d))";
    let reprinted = trimmed(&with_payload("A", wordy), &options, outcome());
    assert_eq!(reprinted.text, with_payload("A", SHORT));
    assert_eq!(reprinted.row.formulas[0].result, TrimResult::Reprinted);
}
