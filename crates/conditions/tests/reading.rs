//! Text as people paste it is read alike, and what is not read is refused at its place.

use entail_conditions::Dialect::{self, C, Python};
use entail_conditions::{Conditions, Layout, limits};
use entail_logic::{Pool, smtlib};

/// The formula and any warnings, or the error.
fn read(dialect: Dialect, text: &str) -> String {
    let mut pool = Pool::new();
    match Conditions::read(&mut pool, dialect, &[(text, Layout::One)]) {
        Ok(read) => {
            let warnings = read.texts[0].warnings.iter().map(|it| format!("; {}", it.message));
            smtlib::term_text(&pool, read.texts[0].conditions[0].truth)
                + &warnings.collect::<String>()
        }
        Err((_, fault)) => fault.locate(text).to_string(),
    }
}

#[track_caller]
fn check_alike(dialect: Dialect, plain: &str, others: &[&str]) {
    assert!(read(dialect, plain).starts_with('('));
    others.iter().for_each(|text| assert_eq!(read(dialect, text), read(dialect, plain), "{text}"));
}

#[track_caller]
fn check(dialect: Dialect, cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let found = read(dialect, text);
        assert!(found.contains(words), "{text:.80}: {found}");
    }
}

#[test]
fn the_statement_around_a_condition_is_left_out() {
    check_alike(
        C,
        "x > 0 && y",
        &[
            "if (x > 0 && y) {",
            "} else if (x > 0 && y)",
            "} while (x > 0 && y);",
            "return x > 0 && y;",
            "assert(x > 0 && y);",
            "\u{feff}x > 0 /* set */\r\n\u{a0}&& y // too",
            "int x, y;\nx > 0 && \\\n y",
            "#define ZERO 0\nx > ZERO and y",
            "if (unlikely(x > 0) && y) { }",
        ],
    );
    check_alike(
        Python,
        "x > 0 and y",
        &[
            "if x > 0 and y:",
            "    elif (x > 0 and\r\n  y):  # it's: so",
            "while x > 0 and y:\n    pass",
            "return x > 0 and y",
            "assert x > 0 and y, 'why'",
            "\u{feff}x > 0\u{a0}and\ny",
            "import os\nx: int; x > 0 \\\n and y",
            "ZERO = 0\nx > ZERO and y",
        ],
    );
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    check(
        C,
        &[
            ("(c = getchar()) != EOF", "1:2: an assignment"),
            ("n > 0 && i++ < n", "1:10: `++` or `--`"),
            ("a, b", "1:1: the comma operator"),
            ("(foo_t)x > 0", "1:1: the type `foo_t` is not known"),
            ("(foo_t)-1 == x", "1:1: the type `foo_t` is not known"),
            ("Color c; c == 1", "1:10: the type `Color` is not known"),
            ("x > 0; y > 0", "1:8: expected the end of the condition"),
            ("if (a) && (b)", "1:8: expected `{` or the end"),
            ("if (a) { if (b) f(); }", "1:10: this is a second condition"),
            ("int x; long x; x", "1:13: `x` is declared in two ways"),
            ("struct s { int f : 3; } v; v.f", "1:28: a declared bit-field"),
            ("(char *)(p + 1) == q", "1:10: arithmetic on this pointer"),
            ("s == “a”", "1:6: unexpected character"),
            ("int x;", "there is no condition"),
        ],
    );
    check(
        Python,
        &[
            ("any((n := v) for v in a)", "1:6: `:=`"),
            ("await x", "1:1: `await`"),
            ("x == 1 or x == 'a'", "1:11: `x` is used as a number and as a string"),
            ("x > 0,", "1:1: this is a tuple"),
            ("x > 0\ny > 0", "2:1: this is not valid Python"),
            ("x > 0; y > 0", "1:8: a second condition"),
            ("if a:\n  if b: pass", "2:3: a second condition"),
            ("a in b == c", "1:1: a comparison that is chained after `in`"),
            ("x = f()\nx", "1:5: an assignment of anything but a literal"),
            ("x == 2j", "1:6: a complex"),
            ("s == “a”", "1:6: unexpected character"),
            ("# nothing", "there is no condition"),
        ],
    );
}

#[test]
fn what_is_seldom_meant_gets_a_warning() {
    check(
        C,
        &[
            ("flags & 4 == 0", "C takes `4 == 0` first"),
            ("0 < x < 10", "C takes `0 < x` first"),
            ("!x & 4", "C takes `!x` first"),
            ("s == \"a\"", "compares addresses"),
            ("flags & (1ULL << 40)", "`flags` is taken to be an int"),
            ("rand() < rand()", "no side effects"),
            ("x / 0", "always divides by zero"),
            ("if (x) return 1;", "not the statements after it"),
        ],
    );
    check(
        Python,
        &[
            ("x != x", "NaN"),
            ("xs.pop() > 0", "no side effects"),
            ("2 ** n > 0", "negative exponent"),
        ],
    );
}

#[test]
fn nesting_is_limited_and_a_long_run_of_operands_is_not_nesting() {
    for dialect in [C, Python] {
        let shapes = [("(-", ")"), ("f(", ")"), ("~", ""), ("", "+x"), ("", ".a"), ("a[", "]")];
        for (count, (before, after)) in
            [100, 900, 5000].into_iter().flat_map(|it| shapes.map(|shape| (it, shape)))
        {
            let found = read(dialect, &format!("{}x{}", before.repeat(count), after.repeat(count)));
            assert!(found.contains("the limit is") || found.contains("at most"), "{found:.200}");
        }
        check(dialect, &[(&"x".repeat(limits::BYTES + 1), "at most 20000 bytes")]);
    }
    check(Python, &[(&format!("{}x", "not ".repeat(4000)), "the limit is")]);
    for (dialect, word) in [(C, " || "), (Python, " or ")] {
        let operands: Vec<String> = (0..150).map(|it| format!("x == {it}")).collect();
        assert!(read(dialect, &operands.join(word)).starts_with("(or "));
    }
}

fn jumble(rng: &mut fastrand::Rng, [shapes, leaves]: [&str; 2], depth: u32) -> String {
    let choices: Vec<&str> =
        if depth == 0 || rng.u8(..5) == 0 { leaves } else { shapes }.split(';').collect();
    let mut parts = choices[rng.usize(..choices.len())].split('#');
    let first = parts.next().unwrap().to_string();
    parts.fold(first, |text, part| text + &jumble(rng, [shapes, leaves], depth - 1) + part)
}

/// `CONDITIONS_SEED` tries other texts.
#[test]
fn operands_of_any_type_are_read_or_refused() {
    let c = [
        "# + #;# - #;# * #;# % #;# & #;# << #;# < #;# == #;# && #;(# || #);!#;- #;~#;*#;&#;(#);(#)[#];(#).f;(#)->g;f(#, #);(#)(#);(# ? # : #);(char)#;(bool)#;(float)#;(int *)#;sizeof(#);abs(#);MIN(#, #);fabs(#);isnan(#);BIT(#);strlen(#)",
        "x;y;p;d;s;v;a;0;1;-1;0.5;2.0f;'a';\"s\";NULL;true;1UL;INT_MIN",
    ];
    let python = [
        "# + #;# * #;# / #;# // #;# % #;# & #;# | #;# >> #;# ** #;(# < #);(# == #);(# is #);(# in #);(# and #);(# or #);(not #);-#;~#;(#).f;(#)[#];(#)[#:];f(#, k=#);(# if # else #);len(#);abs(#);max(#, #);bool(#);(#, #);[#];{#};(#).startswith(#);isinstance(#, str);(# in range(#));f(*#)",
        "x;y;z;n;s;0;1;-2;0.5;True;None;'a';'';b'a';[];{};f'{x}'",
    ];
    let seed = std::env::var("CONDITIONS_SEED").map_or(1, |it| it.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(seed);
    let declarations =
        ["double d; struct t { int f; char *g; } v, *s; short a[3];", "n: float | None; s: str;"];
    for ((dialect, grammar), declarations) in
        [(C, c), (Python, python)].into_iter().zip(declarations)
    {
        let mut accepted = 0;
        for _ in 0..400 {
            let (mut pool, text) =
                (Pool::new(), format!("{declarations} {}", jumble(&mut rng, grammar, 3)));
            let Ok(mut read) = Conditions::read(&mut pool, dialect, &[(&text, Layout::One)]) else {
                continue;
            };
            let own = read.texts[0].conditions[0].clone();
            assert_eq!(
                read.reread(&mut pool, &own.text).map(|it| it.truth),
                Ok(own.truth),
                "{text}"
            );
            let negation = pool.not(own.truth);
            if let Some(draft) = read.draft(&pool, negation, entail_conditions::Order::Input) {
                drop(read.reread(&mut pool, &draft.text()));
            }
            accepted += 1;
        }
        assert!(accepted > 100, "{accepted}");
    }
}
