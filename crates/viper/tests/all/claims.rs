//! The reader of Viper's notation.

use entail_viper::{Confirmation, Encoding, confirm, encode, read_claims};

/// Whether a claim without parameters is true, by evaluation.
fn truth(claim: &str) -> bool {
    let text = format!("method m() ensures {claim} {{}}");
    let script = read_claims(&text).unwrap_or_else(|fault| panic!("{}", fault.locate(&text)));
    match confirm(&script, 0, "()", &encode(&script, Encoding::Native, None)).confirmation {
        Confirmation::Confirmed => false,
        Confirmation::Refuted(_) => true,
        Confirmation::Undecided(reason) => panic!("{claim}: {reason}"),
    }
}

fn error(text: &str) -> String {
    read_claims(text).expect_err(text).locate(text).to_string()
}

#[test]
fn each_form_has_vipers_meaning() {
    for claim in [
        "|Seq(4, 5, 6)| == 3 && |Seq[Int]()| == 0",
        "Seq(4, 5, 6)[1] == 5",
        "Seq(4, 5, 6)[..2] == Seq(4, 5) && Seq(4, 5, 6)[2..] == Seq(6)",
        "Seq(4, 5, 6, 7)[1..3] == Seq(5, 6)",
        "Seq(4, 5)[-1..] == Seq(4, 5) && Seq(4, 5)[..9] == Seq(4, 5)",
        "|Seq(4, 5)[..-1]| == 0 && |Seq(4, 5)[9..]| == 0",
        "Seq(4, 5)[0 := 9][1 := 8] == Seq(9, 8) && Seq(4)[1 := 9] == Seq(4)",
        "Seq(1) ++ Seq(2, 3) ++ Seq(4, 5) == [1..6)",
        "[3..1) == Seq[Int]() && Seq(1, 2) != Seq(2, 1)",
        "2 in [0..3) && !(3 in [0..3)) && 999999999999 in [0..1000000000000)",
        "Seq(Seq(true), Seq[Bool]())[0][0]",
        "1 + 1 in Seq(2) == true",
        "1 + 2 * 3 == 7 && 7 - 2 - 1 == 4 && 007 == +7",
        "-7 / 2 == -4 && -7 \\ 2 == -4 && -7 % 2 == 1",
        "false ==> false ==> false",
        "true || false && false",
        "!(false ==> true <==> false)",
        "(false ? 1 : true ? 2 : 3) == 2",
        "0 <= 1 < 2 <= 2 && !(0 < 2 < 1) && !(1 < 0 < 2)",
        "let s == (Seq(1, 2)) in 2 in s && (let s == (3) in s == 3) && |s| == 2",
        "forall i: Int :: {[2..9)[i]} 0 <= i && i < 7 ==> [2..9)[i] == i + 2",
        "forall x: Int, b: Bool :: x in Seq(3, 700) && b ==> x > 2",
        "exists i: Int, j: Int :: 0 <= i < j < 3 && Seq(1, 2, 1)[i] == Seq(1, 2, 1)[j]",
        "|[0..|Seq(7, 7)|)| == 2",
    ] {
        assert!(truth(claim), "{claim}");
        assert!(!truth(&format!("!({claim})")), "{claim}");
    }
}

#[test]
fn each_ensures_is_a_check_under_its_own_methods_requires() {
    let text = "method a(x: Int) ensures x > 0; requires x > 1 ensures (x > 2) {}
                method b(x: Seq[Ref]) returns (r: Ref) ensures r in x || r == null";
    let script = read_claims(text).unwrap();
    let claims: Vec<_> = script.checks().map(|span| span.of(text)).collect();
    assert_eq!(claims, ["x > 0", "(x > 2)", "r in x || r == null"]);
    let at = |check| -> Vec<_> {
        script.assertions_at(check).iter().map(|(_, span)| span.of(text)).collect()
    };
    assert_eq!(at(1), ["x > 1", "(x > 2)"]);
    assert_eq!(at(2), ["r in x || r == null"]);
}

#[test]
fn a_range_closed_by_a_square_bracket_is_half_open_with_a_warning() {
    assert!(truth("[0..3] == Seq(0, 1, 2)"));
    assert_eq!(read_claims("method m() ensures [0..3] == [0..3)").unwrap().warnings.len(), 1);
}

#[test]
fn errors_are_at_their_place() {
    for (claim, expected) in [
        ("|x| > 0", "2:2: expected a sequence, but this is `Int`"),
        ("s[true] > 0", "2:3: expected `Int`, but this is `Bool`"),
        ("s[0 := s] == s", "2:8: expected `Int`, but this is `Seq[Int]`"),
        ("s == Seq(true)", "2:6: expected `Seq[Int]`, but this is `Seq[Bool]`"),
        ("s in s", "2:1: expected `Int`, but this is `Seq[Int]`"),
        ("s == Seq(1, false)", "2:13: expected `Int`, but this is `Bool`"),
        ("x + 1", "2:1: expected `Bool`, but this is `Int`"),
        ("s == Seq()", "2:6: an empty sequence needs its type"),
        ("y > 0", "2:1: `y` is not declared"),
        ("(forall i: Int :: true) && i > 0", "2:28: `i` is not declared"),
        ("x = 1", "2:3: equality is written `==`"),
        ("x >", "2:3: expected an expression after this"),
        ("x > 0 /* open", "2:7: this comment is never closed"),
        ("x > —1", "2:5: unexpected character '—' (U+2014)"),
        ("forall i: Int, i: Int :: true", "2:16: `i` is declared twice"),
        ("forall i: Int :: {s[0]} true", "2:18: this trigger does not mention `i`"),
        ("true { x := 1 }", "2:8: the body of method `m` is not supported here"),
        ("f(x) > 0", "2:1: a call of `f` is not supported here"),
        ("x.next > 0", "2:2: a field access is not supported here"),
        ("old(x) > 0", "2:1: `old` is not supported here"),
        ("acc(x.f)", "2:1: `acc`, which speaks of permissions, is not supported here"),
        ("forall t: Set[Int] :: true", "2:11: the type `Set` is not supported here"),
        ("true {} field f: Int", "2:9: a declaration with `field` is not supported here"),
    ] {
        assert_eq!(error(&format!("method m(s: Seq[Int], x: Int) ensures\n{claim}")), expected);
    }
}

#[test]
fn pasted_text_reads_like_clean_text() {
    let text = "\u{feff}// Größe\r\nmethod\u{a0}m(größe:\tSeq[Int]) /* é */\r  ensures |größe| >= 0\r\n{ // none\n}";
    let script = read_claims(text).unwrap();
    let claims: Vec<_> = script.checks().map(|span| (span.of(text), span.position(text))).collect();
    assert_eq!(claims, [("|größe| >= 0", (3, 11))]);
}

#[test]
fn a_text_without_a_claim_is_refused() {
    for text in ["", "// method m() ensures false\n", "method m(x: Int) requires x > 0 {}"] {
        assert_eq!(error(text), "1:1: there is no claim here");
    }
}

#[test]
fn a_file_in_utf_16_is_told_to_be_saved_as_utf_8() {
    let fault = read_claims(&String::from_utf8_lossy(b"\xff\xfem\0e\0")).unwrap_err();
    assert_eq!(fault.hint.unwrap(), "the text may not be UTF-8; save it as UTF-8");
}

#[test]
fn no_prefix_of_a_text_panics() {
    let text = "method é(s: Seq[Seq[Int]]) requires forall i: Int :: {s[i]} 0 <= i < |s| ==> \
                s[i][..1][0 := 1] != [0..2) ensures let n == (|s|) in n > 0 ? true : false {}";
    let read = text.char_indices().map(|(end, _)| &text[..end]);
    let errors = read.filter_map(|text| Some(read_claims(text).err()?.locate(text))).count();
    assert!(errors > 100 && read_claims(text).is_ok());
}

#[test]
fn what_is_too_deep_is_refused() {
    let claim = |text: String| error(&format!("method m(s: Seq[Int]) ensures {text}"));
    for opening in
        ["(", "!", "| ", "s[", "Seq(", "true ==> ", "true ? true : ", "forall i: Int :: "]
    {
        assert!(claim(opening.repeat(50_000)).contains("nested more than"), "{opening}");
    }
    assert!(claim(format!("forall t: {}", "Seq[".repeat(50_000))).contains("nested more than"));
    assert!(claim("1 + ".repeat(150_000)).contains("nested more than"));
    assert!(claim(format!("s{}", "[1..]".repeat(150_000))).contains("nested more than"));
    // A chain shares its middle, so this does not double at each level.
    let doubling = (0..20).fold("1".to_string(), |inner, _| format!("(0 < {inner} < 2 ? 1 : 0)"));
    assert!(truth(&format!("{doubling} == 1")));
    assert!(truth(&format!("|Seq({}0)| == 2001", "0, ".repeat(2000))));
}
