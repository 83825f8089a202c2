use std::io::{self, Read};

use entail_summaries::{MESSAGE_BYTES, Piece, Splitter};

use crate::fixtures::{LONG, with_payload, with_states};

type Found = Result<String, (usize, usize)>;

/// Each message's text or the place of its error. No byte may be lost on the way.
fn split(bytes: impl AsRef<[u8]>) -> Vec<Found> {
    let pieces: Vec<Piece> = Splitter::new(bytes.as_ref()).map(Result::unwrap).collect();
    assert!(pieces.iter().flat_map(|piece| &piece.bytes).eq(bytes.as_ref()));
    let found = pieces.iter().filter_map(Piece::message).map(|message| match message {
        Ok(message) => Ok(message.text().to_string()),
        Err(error) => Err((error.line.unwrap(), error.column.unwrap())),
    });
    found.collect()
}

fn pretty(message: &str) -> String {
    format!("{:#}", serde_json::from_str::<serde_json::Value>(message).unwrap())
}

#[test]
fn every_layout_gives_the_same_messages() {
    let compact = [with_payload("A", "}{\"\\"), with_states("B", &[(LONG, "{}")])];
    let spread = compact.each_ref().map(|message| pretty(message));
    let flush = spread.each_ref().map(|text| text.replace("  ", "").replace(": {", ":\r\n{"));
    for [a, b] in [compact, spread, flush] {
        for text in [
            format!("{a}\n{b}"),
            format!("\u{feff}{a}\r\n\r\n\u{feff}{b}\r\n"),
            format!("{a}{b}"),
            format!("[{a},{b}]"),
            format!("\u{feff}[\n\t{a} ,\n\u{a0} {b}\n]\n"),
        ] {
            assert_eq!(split(&text), [Ok(a.clone()), Ok(b.clone())], "{text}");
        }
    }
    assert_eq!(split(" [ ]\n"), []);
}

#[test]
fn a_line_cut_anywhere_costs_only_itself() {
    let good = with_payload("A", LONG);
    for cut in [&good, &with_states("B", &[(LONG, "{}")])] {
        for end in 1..cut.len() {
            let found =
                split([&cut.as_bytes()[..end], format!("\n{good}\n{good}").as_bytes()].concat());
            assert!(found[0].is_err(), "{end}");
            assert_eq!(found[1..], [Ok(good.clone()), Ok(good.clone())], "{end}");
        }
    }
}

#[test]
fn a_broken_message_in_an_indented_array_is_reported_once() {
    let message = with_states("B", &[(LONG, "{}")]);
    let text = pretty(&format!("[{message},{message}]"));
    for broken in [text.replacen("\"B\"", "\"B", 1), text.replacen("    },", "", 1)] {
        assert!(matches!(split(broken)[..], [Err(_), Ok(_)]));
    }
}

#[test]
fn what_is_no_message_has_its_place() {
    let good = with_payload("A", LONG);
    let found = split(format!("\u{feff}hello,\nworld\n{good}\n{{\"é\": 1, oops}}\n  {{}}"));
    assert_eq!(found, [Err((1, 1)), Ok(good), Err((4, 10)), Err((5, 3))]);
    assert_eq!(split(b"\n{\"payload\": \"\xe9\"}"), [Err((2, 14))]);
}

#[test]
fn no_mangling_loses_a_byte() {
    let mut random = fastrand::Rng::with_seed(8);
    let text = format!("[{},\n{}]", with_payload("A", LONG), with_states("B", &[(LONG, "{}")]));
    for _ in 0..2000 {
        let mut bytes = text.clone().into_bytes();
        for _ in 0..random.usize(1..6) {
            let at = random.usize(..bytes.len());
            bytes[at] = *random.choice(b"{}[]\",:\\\nu \xef\xc2").unwrap();
        }
        assert!(!split(bytes).is_empty());
    }
}

#[test]
fn an_overlong_message_passes_in_parts() {
    let good = with_payload("A", LONG);
    let (filling, end) = (io::repeat(b'x').take(MESSAGE_BYTES as u64), format!("\"}}\n{good}"));
    let pieces = Splitter::new(b"{\"payload\":\"".chain(filling).chain(end.as_bytes()));
    let pieces: Vec<Piece> = pieces.map(Result::unwrap).collect();
    assert!(pieces.iter().all(|piece| piece.bytes.len() <= MESSAGE_BYTES));
    let found: Vec<_> = pieces.iter().filter_map(Piece::message).collect();
    assert!(matches!(&found[..], [Err(error), Ok(_)] if error.message.contains("32 MiB")));
}

#[test]
fn a_message_is_given_before_more_is_read() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::WouldBlock.into())
        }
    }
    let line = with_payload("A", LONG) + "\n";
    let pieces = Splitter::new(line.as_bytes().chain(Stalled)).map_while(Result::ok);
    assert!(pieces.flat_map(|piece| piece.bytes).eq(line.bytes()));
}
