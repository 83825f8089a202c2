//! What CPAchecker needs of a formula that it gets back: its solver's names, and the symbols of `pts`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use entail_api::Guarantee::Equivalent;
use entail_api::{TrimRequest, TrimResult};
use entail_summaries::{Message, Trimmed};
use serde_json::json;

use crate::fixtures::*;

const DECLARATIONS: &str = "(declare-fun f () Float32)\n(declare-fun n () Int)\n";

fn script([bits, to_int, to_bits]: [&str; 3], more: &str) -> String {
    format!("{DECLARATIONS}(assert (< n ({to_int} (bvand ({bits} f) ((_ {to_bits} 32) n))))){more}")
}

fn shortened(input: &str) -> Trimmed {
    let output = script(["fp.to_ieee_bv", "ubv_to_int", "int_to_bv"], "");
    trimmed(&with_payload("A", input), &TrimRequest::default(), answered(&output, Equivalent))
}

#[test]
fn the_names_that_were_read_are_written_back() {
    for names in [
        ["fp.as_ieee_bv", "ubv_to_int", "int_to_bv"],
        ["fp.to_ieee_bv", "bv2int", "int2bv"],
        ["to_ieee_bv", "bv2nat", "nat2bv"],
    ] {
        let trimmed = shortened(&script(names, "(assert (< n (+ n 1)))"));
        assert_eq!(trimmed.text, with_payload("A", &script(names, "")));
    }
}

#[test]
fn an_operator_whose_name_the_receiver_may_not_know_is_not_brought_in() {
    let input = format!("{DECLARATIONS}{}", "(assert (< n (+ n 1)))".repeat(9));
    assert_eq!(shortened(&input).row.formulas[0].result, TrimResult::Withheld);
}

/// A Java stream with one string, which is the end of an allocation as CPAchecker dumps it.
fn pts(size: &str) -> String {
    let dump = format!(
        "(declare-fun __dummy_variable_dumping_formulas__ () Int)\n(declare-fun {size} () Int)\n\
         (assert (= __dummy_variable_dumping_formulas__ (* 4 {size})))"
    );
    let head = [0xac, 0xed, 0, 5, 0x74, 0, u8::try_from(dump.len()).unwrap()];
    BASE64_STANDARD.encode([&head, dump.as_bytes()].concat())
}

#[test]
fn the_size_of_an_allocation_is_kept_after_its_variable_is_overwritten() {
    let formula = "(declare-fun |m::n@1| () Int)(declare-fun |m::n@12| () Int)\
        (declare-fun |m::n@13| () Int)(declare-fun __VERIFIER_nondet_int!2@ () Int)\
        (assert (< |m::n@1| |m::n@12| |m::n@13| __VERIFIER_nondet_int!2@))";
    let nondet = "__VERIFIER_nondet_int!2@";
    let all = [nondet, "m::n@1", "m::n@12", "m::n@13"];
    for (pts, expected) in [
        (pts("|m::n@12|"), &["m::n@12", "m::n@13"][..]),
        (pts(nondet), &[nondet, "m::n@13"]),
        (pts("other@1"), &["m::n@13"]),
        (r#"{"size": "other@1"}"#.into(), &["m::n@13"]),
        (BASE64_STANDARD.encode([0x1f, 0x8b, 8]), &all),
        (pts("|m::n@12|").replacen("AB", "A\r\nB", 1), &all),
        ("aced0005740001".into(), &all),
    ] {
        let content = json!({
            format!("state0.{STATE}.state"): formula,
            format!("state0.{STATE}.ssa"): r#"{"m::n": "13 int"}"#,
            format!("state0.{STATE}.pts"): pts,
        });
        let payload = json!({ PAYLOAD_KEY: formula, "pts": pts }).to_string();
        for message in [json!({ "header": {}, "content": content }), json!({ "payload": payload })]
        {
            let message = Message::read(&message.to_string()).unwrap();
            let mut kept = message.requests(&TrimRequest::default())[0]
                .get::<entail_api::SimplifyRequest>()
                .unwrap()
                .keep
                .clone()
                .unwrap();
            kept.sort();
            assert_eq!(kept, expected);
        }
    }
}
