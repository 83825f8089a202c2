//! A stream of summary messages, and the rewriting of each.

#![no_main]

use entail_api::{Answer, Failure, Outcome, Report, TrimRequest};
use entail_summaries::{Message, Splitter};
use serde_json::json;

const SHORTEST: &str = "(assert true)";

entail_fuzz::mutator!("summaries");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let pieces: Vec<_> = Splitter::new(bytes).map(Result::unwrap).collect();
    assert!(pieces.iter().flat_map(|piece| &piece.bytes).eq(bytes), "a byte is lost");
    let lines = 1 + bytes.iter().filter(|byte| b"\n\r".contains(byte)).count();
    let check_line = |error: &Failure| assert!(error.line.is_none_or(|line| line <= lines));
    // A database's row is read whole.
    let whole = str::from_utf8(bytes).ok().map(Message::read);
    for message in pieces.iter().filter_map(|piece| piece.message()).chain(whole) {
        let Ok(message) = message.inspect_err(check_line) else { continue };
        let options = TrimRequest::default();
        let finish = |outcome| message.finish(&options, std::iter::repeat((outcome, 1.0)));

        let error = Failure { line: Some(2), column: Some(9), ..Failure::input("no") };
        let failed = finish(Outcome::Failed { error });
        assert_eq!(failed.text, message.text());
        failed.row.formulas.iter().filter_map(|it| it.error.as_ref()).for_each(check_line);

        let trimmed = finish(simplified());
        let again = Message::read(&trimmed.text).expect("a trimmed message is read");
        let before = message.requests(&options);
        let expected = before
            .iter()
            .zip(&trimmed.row.formulas)
            .map(|(request, row)| if row.guarantee.is_some() { SHORTEST } else { &request.input });
        assert!(again.requests(&options).iter().map(|it| &*it.input).eq(expected));
    }
});

fn simplified() -> Outcome {
    let length = json!({ "chars": 0, "nodes": 0 });
    let answer = json!({
        "output": SHORTEST, "guarantee": "equivalent", "kept": [], "before": length,
        "after": length, "certificate": "", "infix": "", "remaining": [], "passes": [], "removed": [],
    });
    let answer = Answer::Simplify(serde_json::from_value(answer).unwrap());
    Report::new(answer, 1.0, 1).into()
}
