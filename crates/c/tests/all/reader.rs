//! What the reader makes of good text, bad text and text beyond its limits.

use entail_c::automaton::{Program, SiteKind};
use entail_c::{Checks, Options, Outcome, read};

use crate::running::{PROGRAMS, checked, run};

const JOB_STACK_BYTES: usize = 256 << 20;

fn program(text: &str) -> Program {
    read(text, &Options::default()).unwrap_or_else(|fault| panic!("{}", fault.locate(text)))
}

fn failure(program: &Program, inputs: &[i64]) -> Option<(SiteKind, usize)> {
    let Outcome::Failed(site) = run(program, inputs).run.outcome else { return None };
    Some((program.sites[site].kind, program.sites[site].line))
}

#[test]
fn unsupported_input_is_refused_by_name_at_its_line() {
    for (text, name) in [
        ("int x;\nlong double d; x++;", "`long double`"),
        ("int x;\n__int128 wide = x; x++;", "a 128-bit integer"),
        ("int x;\nx = asert(x);", "`asert`"),
        ("int x;\nfopen(\"a\", \"r\");", "opens a file"),
        ("int setjmp(long *); long at[9];\nint main() { setjmp(at); }", "jumps between functions"),
        (
            "void each(void (*)(void)); void f(void) {}\nint main() { each(f); }",
            "passing a function",
        ),
        ("char *format = \"%d\"; int x;\nscanf(format, &x);", "no string literal"),
        ("\n#include \"/etc/passwd\"", "the header"),
        ("\n#pragma pack(push, name, 1)", "`#pragma pack`"),
        ("int x;\n__asm__ volatile(\"nop\");", "inline assembly"),
        ("typedef int b __attribute__((vector_size(16)));\nb x; x++;", "`vector_size`"),
        ("struct { long n : 40; } s;\ns.n + 1;", "33 to 63 bits"),
        ("\nint first(void *a) { return *(int *)a; }", "`void *`"),
        ("\nint apply(int f(void)) { return f(); }", "all functions"),
        (
            "int main(int n, char **v,\nchar **environment) { return !environment; }",
            "parameter of `main`",
        ),
    ] {
        let fault = read(text, &Options::default()).expect_err(text);
        assert!(fault.unsupported && fault.message.contains(name), "{text}: {}", fault.message);
        assert_eq!(fault.locate(text).line, 2, "{text}");
    }
}

#[test]
fn errors_have_their_places() {
    for (text, expected) in [
        ("", "1:1: there is no function or statement to check"),
        ("int x = 1\nx++;", "1:9: expected `;`, but found `x`"),
        ("int main() {\n  y = 1;\n}", "2:3: `y` is not declared"),
        ("int main() {\n  bool b;\n}", "2:3: `bool` is not a type"),
        ("int main() {\n", "1:12: this `{` is never closed"),
        ("#define A (1 +)\nint x = A;", "2:9: expected an expression, but found `)`"),
        ("#define A 1 \\\n + 2\n/* é */ A @;", "3:11: unexpected character '@' (U+0040)"),
        ("#define A 1 \\\u{200b}\u{202f}\n + 2\nA @;", "3:3: unexpected character '@' (U+0040)"),
        ("#if 1\nint x;", "1:1: this has no `#endif`"),
        ("int x; /* ", "1:8: this comment is never closed"),
        ("goto end;", "1:1: there is no label `end`"),
        ("break;", "1:1: this is outside any loop"),
        ("int x; int x; x++;", "1:12: `x` is declared twice"),
        ("switch (1) { case 1: case 1: ; }", "1:22: this `switch` has that label already"),
        (
            "int a[1] = {1, 2}; a[0]++;",
            "1:16: there are more initialisers than the object has parts",
        ),
        ("void f(int a) {}\nf();", "2:1: `f` takes 1 argument(s), not 0"),
        ("void f() {}\nint x = f(); x++;", "2:9: expected a number, but this has no value"),
        ("1.5 % 2;", "1:1: expected an integer, but this is a float"),
        ("09;", "1:1: this number is malformed, or has too many digits"),
        ("int x; static int y = x; y++;", "1:23: a static initialiser must be a constant"),
    ] {
        assert_eq!(
            read(text, &Options::default()).expect_err(text).locate(text).to_string(),
            expected
        );
    }
}

#[test]
fn each_check_fails_just_beyond_the_limit() {
    use SiteKind::{Bounds, DivisionByZero, NullDereference, Overflow};
    let checks = Checks::DEFAULT;
    let (most, least) = (i32::MAX.into(), i32::MIN.into());
    for (code, good, bad, kind) in [
        ("n + 1;", most - 1, most, Overflow),
        ("n - 1;", least + 1, least, Overflow),
        ("-n;", least + 1, least, Overflow),
        ("n * n;", 46340, 46341, Overflow),
        ("n * (1LL << 62);", -2, 2, Overflow),
        ("n / -1;", least + 1, least, Overflow),
        ("n > 0 || 5 % (n * n - n);", 1, 0, DivisionByZero),
        ("int a[2][3]; a[0][n] = 1;", 2, 3, Bounds),
        ("int a[n]; a[2] = 1;", 3, 2, Bounds),
        ("int a[3], *p = a + 1; p[n];", -1, -2, Bounds),
        ("int a[3], *p = a, b[3], *q = b; p[n] = 0;", 2, 1 << 30, Bounds),
        ("short *p = malloc(6); p[n] = 0;", 2, 3, Bounds),
        ("int *p = malloc(4); if (n) free(p); *p = 0;", 0, 1, Bounds),
        ("struct { int a, b; } s, *p = n ? &s : 0; p->b = 1;", 1, 0, NullDereference),
    ] {
        let text = format!("int n = __VERIFIER_nondet_int();\n{code}");
        let checked = read(&text, &Options { checks, ..Options::default() }).expect(code);
        assert_eq!(run(&checked, &[good]).run.outcome, Outcome::Finished, "{code}");
        assert_eq!(failure(&checked, &[bad]), Some((kind, 2)), "{code}");
        assert_eq!(failure(&program(&text), &[bad]), None, "{code}");
    }
}

#[test]
fn a_label_fails_only_where_nothing_else_can() {
    assert_eq!(
        failure(&program("int main() {\nERROR: return 1; }"), &[]),
        Some((SiteKind::ErrorLabel, 2))
    );
    assert_eq!(failure(&program("int main() { assert(1); ERROR: return 1; }"), &[]), None);
}

#[test]
fn the_usual_assertion_function_has_a_site_for_each_call() {
    let text = "void reach_error() {}
        void __VERIFIER_assert(int c) { if (!(c)) { ERROR: { reach_error(); abort(); } } return; }
        int main() { __VERIFIER_assert(1);
        __VERIFIER_assert(1LL << 32); }";
    assert_eq!(program(text).sites.iter().map(|site| site.line).collect::<Vec<_>>(), [3, 4]);
    assert_eq!(failure(&program(text), &[]), Some((SiteKind::Assertion, 4)));
    assert_eq!(failure(&program(&text.replace("!(c)", "c")), &[]), Some((SiteKind::ErrorCall, 2)));
}

#[test]
fn loops_know_their_lines_and_the_names_in_scope() {
    let program = program(
        "int g, x; int main() { struct { int a; } s; { int gone = g + x + s.a; }
        for (int x = 0; x < 3; x++) { int inner; do {} while (0); }
        int late = 0;
        again: if (late++ < 2) goto again; }",
    );
    let describe = |found: &entail_c::automaton::Loop| {
        let names: Vec<_> = found.scope.iter().map(|&it| &*program.variables[it].name).collect();
        format!("{}: {}", found.line, names.join(" "))
    };
    let loops: Vec<_> = program.functions[1].loops.iter().map(describe).collect();
    assert_eq!(loops, ["2: g s.a x", "4: g x s.a late"]);
}

#[test]
fn messy_text_reads_like_clean_text() {
    let edges = |text: &str| {
        let program = program(text);
        let edges = program.functions.iter().flat_map(|function| &function.edges);
        edges.map(|edge| (edge.line, program.show_action(&edge.action))).collect::<Vec<_>>()
    };
    for clean in PROGRAMS {
        for messy in [
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \t\n").trim_end().to_string(),
            clean.replace("    ", "\u{a0}\u{200b}").replace(";\n", "; // déjà vu: it's “fine”\n"),
        ] {
            assert_eq!(edges(&messy), edges(clean));
        }
    }
}

#[test]
fn damaged_text_gets_an_error_within_the_text_or_runs() {
    let mut rng = fastrand::Rng::with_seed(1);
    for text in PROGRAMS {
        let words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..if text.len() < 2_500 { 100 } else { 20 } {
            let mut damaged = words.clone();
            damaged[rng.usize(..words.len())] =
                if rng.bool() { "" } else { words[rng.usize(..words.len())] };
            let damaged = damaged.concat();
            match read(&damaged, &Options::default()) {
                Ok(program) => assert!(run(&program, &[]).run.steps > 0),
                Err(fault) => assert!(fault.locate(&damaged).line <= damaged.lines().count()),
            }
        }
    }
}

#[test]
fn nesting_is_read_up_to_its_limit_and_refused_beyond() {
    std::thread::Builder::new()
        .stack_size(JOB_STACK_BYTES)
        .spawn(read_nested)
        .unwrap()
        .join()
        .unwrap();
}

fn read_nested() {
    for (before, open, inner, close, fine) in [
        ("x = ", "(", "x", ")", 3900),
        ("x = ", "x + (", "x", ")", 3000),
        ("x = ", "- ", "x", "", 3900),
        ("x = ", "x + ", "x", "", 4900),
        ("x = ", "x++ && ", "x++", "", 4900),
        ("x = ", "x / 2 < 1 && ", "x", "", 4900),
        ("x = ", "x ? x++ : ", "x", "", 4900),
        ("", "x = ", "x", "", 4900),
        ("x = ", "abs(", "x", ")", 3900),
        ("x = ", "({ ", "x", "; })", 3900),
        ("", "if (x) {", "x++;", "}", 9900),
        ("", "if (x) x++; else {", "x++;", "}", 9900),
        ("", "while (x) ", "x++;", "", 19900),
        ("", "{", "x++;", "}", 19900),
        ("x++; int ", "*", "p", "", 32),
        ("x++; int y = ", "{", "1", "}", 3900),
        ("#define F(a) a\nx = ", "F(", "x", ")", 60),
    ] {
        let text = |count: usize| {
            format!("int x = 0;\n{before}{}{inner}{};", open.repeat(count), close.repeat(count))
        };
        let program = read(&text(fine), &checked())
            .unwrap_or_else(|fault| panic!("{open}: {}", fault.message));
        assert_eq!(run(&program, &[]).run.outcome, Outcome::Finished, "{open}");
        let fault = read(&text(2 * fine), &Options::default()).expect_err(open);
        assert!(fault.message.contains("the limit is"), "{open}: {}", fault.message);
    }
    program(&format!("int x = 0; {} x++;", "if (x) x++; else ".repeat(30_000)));
}

#[test]
fn exponential_growth_is_refused() {
    let doubling = |first: &str, next: fn(usize) -> String, last: &str| {
        format!("{first}{}{last}", (1..=30).map(next).collect::<String>())
    };
    for text in [
        doubling("#define A0\n", |n| format!("#define A{n} A{0} A{0}\n", n - 1), "A30"),
        doubling(
            "#define A0(x) x##x\n",
            |n| format!("#define A{n}(x) A{}(x##x)\n", n - 1),
            "A30(a)",
        ),
        doubling(
            "struct s0 { char c; };",
            |n| format!("struct s{n} {{ struct s{} a, b; }};", n - 1),
            "struct s30 x, y; x = y;",
        ),
    ] {
        let fault = read(&text, &Options::default()).expect_err(&text);
        assert!(fault.message.contains("the limit is"), "{}", fault.message);
    }
}
