//! Infix as people who know C, Python, z3py or Lustre write it.

use entail_logic::{Pool, infix, read_formula, read_formulas};

use crate::common::{DECLARATIONS, check_error, check_warning, meaning, read, warnings};

/// The text means what the plain one does, and has no warning.
#[track_caller]
fn check(text: &str, plain: &str) {
    assert_eq!(meaning(text), meaning(plain), "{text}");
    assert_eq!(warnings(text), [], "{text}");
}

#[test]
fn single_marks_join_formulas() {
    check("a < 1 & b < 2", "a < 1 && b < 2");
    check("a<1|b<2&c==3", "a < 1 || (b < 2 && c == 3)");
    check("(a < 1) & (b < 2) | (c < 3)", "(a < 1 && b < 2) || c < 3");
    check("p & q -> r | s", "(p && q) -> (r || s)");
    check("!p & q | ~r", "(!p && q) || !r");
    check("~(a < 1) & b < 2", "!(a < 1) && b < 2");
    check("0 <= a < 5 & b != a", "0 <= a < 5 && b != a");
    check("a > 0 & p & q", "a > 0 && p && q");
    check("p: bool; p | a > b", "p || a > b");
    check("a: int; p & a > 0", "p && a > 0");
    check("(p & a > 0) && (p -> q)", "(p && a > 0) && (p -> q)");
    check("a, b: bv8; a < b & b != 3", "a, b: bv8; a < b && b != 3");
    check("(a & 3) == 1 & (a | b) != 0", "(a & 3) == 1 && (a | b) != 0");
    check("forall i. i > 0 | f(i) > 0", "forall i. i > 0 || f(i) > 0");
    assert_eq!(meaning("(a & b) == ~c"), "(= (bvand a b) (bvnot c))");
}

#[test]
fn another_text_can_tell_what_a_single_mark_is() {
    let mut pool = Pool::new();
    let formulas = read_formulas(&mut pool, &["p & a > b", "!p"], None).unwrap();
    assert_eq!(infix::line(&pool, formulas[0].term), "p && a > b");
}

#[test]
fn well_known_names_have_their_meaning() {
    check("And(a > 1, Or(p, q, r), Not(s))", "a > 1 && (p || q || r) && !s");
    check("Implies(p, If(q, a, b) > 0)", "p -> (q ? a : b) > 0");
    check("z3.And([p, Xor(q, r)])\nOr(p, s)", "p && (q xor r)\np || s");
    check("Distinct(a, b, Abs(c), Sum(a, b, 1))", "distinct(a, b, abs(c), a + b + 1)");
    check("NOT a < 3 AND p OR FALSE\nOR q XOR TRUE", "(!(a < 3) && p) || false || (q xor true)");
    check("a: real; ForAll([a, b], Exists(c, a < c))", "forall a: real, b: int. exists c. a < c");
    check("min(a, b) < max(a, 1)", "(a <= b ? a : b) < (a >= 1 ? a : 1)");
    check("b: bv8; ULT(b, 200)", "b: bv8; b <_u 200");
    check("a ** 2 == pow(b, 3)", "a^2 == b^3");
    check_error("«max(a)» > 0", "at least 2 operands");
    check_error("p\n«OR(q)»", "at least 2 operands");
    check_error("«Not(p, q)»", "takes 1 operand");
}

#[test]
fn a_declared_name_is_the_users_own() {
    let check = |text, expected: &str| {
        assert_eq!((meaning(text), warnings(text)), (expected.to_string(), Vec::new()));
    };
    check("max: (int, int) -> int; max(a, b) > 0", "(> (max a b) 0)");
    check("`max`(a, b) > `NULL`", "(> (max a b) NULL)");
    check("AND, NOT, TRUE: bool; NOT\nAND\nTRUE", "(and NOT AND TRUE)");
    check("min <= a && a <= max", "(<= min a max)");
    check("`a > b`: bool; `a > b`", "|a > b|");
}

#[test]
fn what_likelier_means_something_else_is_refused() {
    check_error("p «&» a > b", "write `&&`");
    check_error("a «|» b == c", "(a | b) == c");
    check_error("p «|» q && r", "apply `|` first");
    check_error("«a < 1 == b < 1»", "compare truth values");
    check_error("«ok = a >= 0»", "ok = a && a >= 0");
    check_error("q != 0 && q«->»size >= 1", "`q->size` is a field");
    check_error("a < 9 «--» it's small", "start a comment as in Lustre");
    check_error("a«++» < 9", "adds one");
    check_error("«++»a < 9", "adds one");
    check_error("a < 9 «#» small", "start a comment with `//`");
    check_error("a < 9 «/*» small */", "block comments");
    check_error("a > «pre» a", "step before");
    check_error("a == («0» -> a + 1)", "first step");
    check_error("«a ^ b» == 0", "exclusive or");
    check_error("«`a < 1 or b < 1`»", "remove the backticks");
    check_error("«`»a < 1 || b < 1`", "a formula needs none");
    check_error("«(»a // 2) > 3", "in Python it divides");
}

#[test]
fn what_may_mean_something_else_is_warned_of() {
    check_warning("b == a «//» 4", "in Python it divides");
    check_warning("n > 0\nb == a «//» n", "in Python it divides");
    check_warning("total «//» parts >= 2 # half", "in Python it divides");
    check_warning("a «//» 2 > 3 and\nb > 0", "in Python it divides");
    check_warning("a «//» 2 > 3 and \\\nb > 0", "in Python it divides");
    check_warning("a «//» 2 == 3:", "in Python it divides");
    check_warning("«a & 4 != 0»", "C compares first");
    check_warning("a, m: bv8; «a == a | m»", "C compares first");
    check_warning("«!a < b»", "negates the first operand");
    check_warning("a == «0644»", "octal, 420");
    check_warning("«a ^ 1» == 0", "exclusive or");
    check_warning("«a ^ 8» == 0", "exclusive or");
    check_warning("«a / 2» * 2 == a", "division of reals");
    check_warning("a: int; a == «9 / 2»", "C rounds it");
    check_warning("«9 / 2» == 4", "C rounds it");
    check_warning("«a % 3» >= 0", "never negative");
    check_warning("-1 == («a % 2»)", "never negative");
    check_warning("«-7 % 2» == a", "never negative");
    check_warning("«a = a + 1»", "changes `a`");
    check_warning("«ok = p» and q", "defines `ok`");
    check_warning("p «=!» q", "differs from");
    check_warning("«true -> a > 0»", "first step");
    check_warning("a > 0 && q«->»valid", "is a field");
    check_warning("q != «NULL»", "any value");
    check_warning("a <= «UINT32_MAX»", "any value");
    check_warning("«sqrt»(a) >= 0", "any function");
    check_warning("«assert»(a > 0)", "any function");
    check_warning("«a != b != c»", "first with the last");
    check_warning("«a < b > c»", "C compares the truth");
    check_warning("p <-> q «<->» r", "all three");
    check_warning("p, q: bool; p «&» q == p", "Python applies `&` first");
    check_warning("a > 0 ; «positive»", "starts a comment");
    check_warning("«a >»\na < 3", "several lines");
    check_warning("p «->» q\n&& r", "separate parts");
}

#[test]
fn a_mask_keeps_its_operand_beside_a_negation_or_another_formula() {
    for (marked, plain) in [
        ("not «a & 1 == 0»", "!((a & 1) == 0)"),
        ("a, m: bv8; not «a & m == 0»", "a, m: bv8; !((a & m) == 0)"),
        ("b == 0 | «a & 1 == 0»", "b == 0 || (a & 1) == 0"),
    ] {
        check_warning(marked, "C compares first");
        assert_eq!(meaning(&marked.replace(['«', '»'], "")), meaning(plain));
    }
    check_warning("«not flags» & mask", "Python applies `&` first");
    check("(not p) & q | not r", "(!p && q) || !r");
}

#[test]
fn a_field_of_any_pointer_is_warned_of() {
    for text in ["top(s)«->»n > 0", "(q)«->»len", "!q«->»ok", "cur«->»valid"] {
        check_warning(text, "is a field");
    }
    check(
        "(a>0)->b>0\nP(a)->Big(a)\n(p&&q)->done\np->q1",
        "a > 0 -> b > 0\nP(a) -> Big(a)\np && q -> done\np -> q1",
    );
}

#[test]
fn the_dash_of_a_list_is_warned_of() {
    check_warning("«-» a > 0", "dash of a list");
    check("-a > 0 && (b\n- a) > 0", "-a > 0 && b - a > 0");
}

#[test]
fn numbers_that_wrap_or_change_sign_are_warned_of() {
    check_warning("b: bv8; b == «16 * 16»", "does not fit in 8 bits");
    check_warning("(b & («1 << 40»)) != 0", "does not fit in 32 bits");
    check_warning("b: bv8; b < «100 + 50»", "for negative");
    check_warning("b: bv8; b < «200bv8»", "for negative");
    check_warning("b: bv8; b <= «0x7f»", "top bit");
    check_warning("b: bv8; («b & 0x80») > 0", "top bit");
    check("b: bv8; (b & 0x40) > 0 && (b & 0x80) != 0", "b: bv8; (b & 64) > 0 && (b & 128) != 0");
}

#[test]
fn ordinary_formulas_have_no_warning() {
    for text in [
        "a >= 1 // positive\nb < a // b is smaller\na < 9 // (3)\nb > 1 // 0 < b",
        "p -> q // p implies q\nq // the goal\n// a / 2 > 1\nn: int // n",
        "a < b // non-empty\na > 5 // A\na != 7 // see above, step 2",
        "(p->q) && (q->r)\nrain->wet",
        "a % 2 == 0 || a % 3 == 1 || a mod 2 >= 0",
        "a: real; a / 2 > 1/3\nb / 2 > 0.5\nc > 1/3",
        "a^2 + b ^ 2 <= 2 ^ 10 - a^4",
        "a = 1 and b = a + 1 or not a = b",
        "p, q: bool; !p == q",
        "0 <= a <= b < 10 && a == b == c && a - -1 > 00",
        "b: bv8; b <_u 2 * 100 && (b & (1 << 7)) != 0 && b > -128 && b ++ b == 0xffff",
        "p && q\n|| r && s\n-> t",
        "pre && a > 0 -> post; done",
        "`q->size` > len + sum + f(e)",
    ] {
        assert_eq!(warnings(text), [], "{text}");
    }
}

#[test]
fn what_is_printed_raises_no_doubt() {
    let names = "(declare-fun max (Int Int) Int) (declare-fun len (Int) Int) \
                 (declare-const NULL Int) (declare-const TRUE Bool) (declare-const OR Bool)";
    for (term, expected) in [
        ("(= (bvand b c) #x01)", "(b & c) == 1"),
        ("(and (< (mod x 2) 0) (= (mod y 2) 0))", "x mod 2 < 0 && y % 2 == 0"),
        ("(=> true p)", "true => p"),
        ("(and TRUE OR (> (max x y) (len NULL)))", "`TRUE` && `OR` && `max`(x, y) > `len`(`NULL`)"),
    ] {
        let (pool, term) = read(&format!("{DECLARATIONS}{names}{term}"));
        assert_eq!(infix::line(&pool, term), expected);
        let mut fresh = Pool::new();
        let again = read_formula(&mut fresh, expected).unwrap();
        assert_eq!((infix::line(&fresh, again.term), again.warnings), (expected.into(), vec![]));
    }
}
