//! Files in UTF-16, as Windows saves them.

use entail_api::limits;

use crate::command_line::Folder;
use crate::server::assert_error;

fn saved(text: &str, bytes: fn(u16) -> [u8; 2]) -> Folder {
    Folder::new(format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>(), "")
}

#[test]
fn a_byte_order_mark_is_honoured() {
    let message = r#"{"uniqueBlockId": "é", "type": "A", "payload": ""}"#;
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(saved("(echo \"é\")", bytes).run("solve -").output, "é\n");
        assert!(saved(message, bytes).run("trim a.smt2").output.ends_with(message));
    }
}

#[test]
fn a_long_file_is_refused_and_not_cut_short() {
    let text = " ".repeat(limits::INPUT_BYTES) + "(assert false)";
    assert_error(&saved(&text, u16::to_le_bytes).run("solve - --json").json(2), "input", "larger");
}
