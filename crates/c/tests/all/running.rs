//! The interpreter and the harness, against gcc.

use std::path::PathBuf;
use std::process::{Command, Output};

use entail_c::automaton::{Program, Word};
use entail_c::{Checks, DataModel, Header, Interpreter, Options, Outcome, Script, Story, Subject};
use entail_c::{harness, read};

/// Every assertion in them holds.
pub const PROGRAMS: [&str; 10] = [
    include_str!("../programs/control.c"),
    include_str!("../programs/floats.c"),
    include_str!("../programs/integers.c"),
    include_str!("../programs/language.c"),
    include_str!("../programs/library_ctype_math.c"),
    include_str!("../programs/library_format.c"),
    include_str!("../programs/library_stdlib.c"),
    include_str!("../programs/library_string.c"),
    include_str!("../programs/macros.c"),
    include_str!("../programs/memory.c"),
];
pub const MODELS: [(DataModel, &str); 2] = [(DataModel::Ilp32, "-m32"), (DataModel::Lp64, "-m64")];

pub const STEPS: u64 = 2_000_000;

pub fn checked() -> Options {
    Options { checks: Checks::DEFAULT, ..Options::default() }
}

pub fn program(text: &str, options: &Options) -> Program {
    read(text, options).unwrap_or_else(|fault| {
        panic!(
            "{} at {}",
            fault.clone().locate(text),
            text.lines().nth(fault.locate(text).line - 1).unwrap_or(text)
        )
    })
}

/// With its last steps.
pub fn run(program: &Program, inputs: &[i64]) -> Story {
    let script =
        Script { inputs: inputs.iter().map(|&input| input as Word).collect(), ..Script::default() };
    let interpreter = Interpreter::new(program);
    let steps = interpreter.run(&mut script.follow(&mut || false), STEPS).steps;
    interpreter.narrate(&script, STEPS, steps.saturating_sub(300))
}

/// Runs a shell command in a folder of its own, where `harness.c` holds the text.
pub fn shell(folder: &str, text: &str, command: &str) -> Output {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("c-{folder}-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("harness.c"), text).unwrap();
    let output = Command::new("sh").args(["-c", command]).current_dir(&folder).output().unwrap();
    std::fs::remove_dir_all(folder).unwrap();
    output
}

/// Follows the instructions in the harness's first comment.
fn replay(folder: &str, text: &str, options: &Options, story: &Story) -> (Option<i32>, String) {
    let harness = harness(text, options, options.checks, &program(text, options), story).unwrap();
    let output =
        shell(folder, &harness, harness.lines().nth(1).unwrap().trim_start_matches([' ', '*']));
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn what_holds_under_gcc_holds_in_the_interpreter() {
    for text in PROGRAMS {
        for (data_model, flag) in MODELS {
            let options = Options { data_model, ..Options::default() };
            let memory_checks = Checks { overflow: false, shift: false, ..Checks::DEFAULT };
            for checks in [Checks::default(), memory_checks] {
                let story = run(&program(text, &Options { checks, ..options.clone() }), &[]);
                assert_eq!(
                    story.run.outcome,
                    Outcome::Finished,
                    "{flag} {}",
                    story.run.ended_at.of(text)
                );
            }
            let story = run(&program(text, &options), &[]);
            assert_eq!(replay("holds", text, &options, &story), (Some(0), String::new()));
        }
    }
}

/// Their inline functions, attributes and macros too.
#[test]
fn the_headers_of_glibc_mean_what_ours_do() {
    for text in PROGRAMS {
        for (data_model, flag) in MODELS {
            let expanded = shell("glibc", text, &format!("gcc {flag} -E harness.c")).stdout;
            let expanded = String::from_utf8(expanded).unwrap();
            let story =
                run(&program(&expanded, &Options { data_model, ..Options::default() }), &[]);
            assert_eq!(
                story.run.outcome,
                Outcome::Finished,
                "{flag} {}",
                story.run.ended_at.of(&expanded)
            );
        }
    }
}

#[test]
fn the_harness_fails_on_the_failing_inputs_and_on_no_others() {
    let half = 0.5_f64.to_bits() as i64;
    let headers = [
        ("lib/a.h", "#pragma once\n#include \"b.h\"\nint twice(int n) { return TWO * n; }"),
        ("lib/b.h", "#define TWO 2"),
    ];
    let headers = headers.map(|(name, text)| Header { name: name.into(), text: text.into() });
    let options = Options { headers: headers.into(), ..Options::default() };
    for (text, failing) in [
        (
            "#include <assert.h>\nint main() { assert(__VERIFIER_nondet_longlong() != -1LL << 40); }",
            &[-1_i64 << 40][..],
        ),
        (
            "void reach_error() {}\ndouble __VERIFIER_nondet_double();\nint main() { if (__VERIFIER_nondet_double() == .5) reach_error(); }",
            &[half],
        ),
        (
            "extern void __VERIFIER_error(void);\nvoid main() { if (nondet_char() < 0) __VERIFIER_error(); exit(0); }",
            &[-3],
        ),
        ("int main() { if (nondet_int() == 3) ERROR: return 1; else return 0; }", &[3]),
        (
            "\u{feff}#include <limits.h>\nint\u{a0}x = nondet_int(); assume(x >= 0); assert(x < INT_MAX); // end",
            &[i32::MAX.into()],
        ),
        (
            "void f(int a) { assert(a != 1); }\nvoid g(char a, double b) { assert(a != 2 || b != .5); }",
            &[1, 2, half],
        ),
        ("#include \"lib/a.h\"\n#include \"lib/a.h\"\nassert(twice(nondet_int()) != 6);", &[3]),
        (
            "#include \"seahorn/seahorn.h\"\nint pick(void);\nint main() { sassert(pick() + rand() != 9); }",
            &[4, 5],
        ),
        ("int main() { __CPROVER_assert(nondet_int() != 2, \"not two\"); }", &[2]),
        ("#include <stdio.h>\nint n = 0; scanf(\"%d\", &n); assert(n != -12);", &[0, -12]),
        ("#include <stdio.h>\nchar s[3]; assert(!fgets(s, 3, stdin) || s[1] != 'c');", &[0, 2]),
        ("void f(int *a, int n) { assert(n < 2 || a[0] <= a[1]); }", &[2, 3, 1]),
        ("void f(char *s) { assert(s[0] != 'x' || s[1]); }", &[1, 120]),
        (
            "struct n { struct n *next; int v; };\nvoid f(struct n l) { assert(!l.next || l.next->v != 4); }",
            &[1, 0, 0, 0, 0, 0, 0, 4],
        ),
        ("#include <stdio.h>\nint n = 1; assert(scanf(\"%d\", &n) == 1);", &[-1]),
        ("int main(int c, char **v) { assert(c < 2 || *v[1] != '-'); }", &[2, 0, 1, 45]),
    ] {
        let program = program(text, &options);
        for (inputs, status) in [(failing, 77), (&[], 0)] {
            let story = run(&program, inputs);
            assert_eq!(matches!(story.run.outcome, Outcome::Failed(_)), status == 77, "{text}");
            let (code, errors) = replay("fails", text, &options, &story);
            assert_eq!(code, Some(status), "{text}\n{errors}");
        }
    }
}

#[test]
fn a_sanitizer_reproduces_an_optional_check() {
    let text = "int x = nondet_int();\nx++;";
    let options =
        Options { checks: Checks { overflow: true, ..Checks::default() }, ..Options::default() };
    let (_, errors) =
        replay("sanitizer", text, &options, &run(&program(text, &options), &[i32::MAX.into()]));
    assert!(errors.contains("program.c:2:2: runtime error: signed integer overflow"), "{errors}");
}

#[test]
fn the_environment_decides_what_is_indeterminate() {
    for start in [
        "int x;",
        "int x = x;",
        "goto past; int x = 1; past: ;",
        "int x, a[2]; x = a[1];",
        "int x, *p = malloc(4); x = *p;",
        "int x = 1e20;",
        "extern int x; int none() {} x = none();",
        "void set(int *); int x = 1; set(&x);",
    ] {
        let program = program(&format!("{start} assert(x != 7);"), &Options::default());
        for (word, fails) in [(7, true), (8, false)] {
            let script = Script { indeterminates: vec![word; 9], ..Script::default() };
            let run = Interpreter::new(&program).run(&mut script.follow(&mut || false), 100);
            assert_eq!(matches!(run.outcome, Outcome::Failed(_)), fails, "{start}");
        }
    }
}

#[test]
fn inputs_shrink_and_get_names() {
    for (text, inputs, expected) in [
        ("int n = nondet_int(); assert(n < 1000);", &[987_654][..], "n = 1000"),
        (
            "int a = nondet_int(), b = nondet_int(); assert(a != b - 7);",
            &[5000, 5007],
            "a = 0, b = 7",
        ),
        ("int a[2]; a[1] = nondet_int(); assert(a[1] > -40);", &[-900], "a[1] = -40"),
        (
            "double d = nondet_double(); assert(d < 2.5);",
            &[1234.5678_f64.to_bits() as i64],
            "d = 1000.0",
        ),
        ("struct { int n; } s; scanf(\"%d\", &s.n); assert(s.n < 5);", &[0, 77], "s.n = 5"),
        (
            "void f(int *a, int n) { for (int i = 1; i < n; i++) assert(a[i - 1] <= a[i]); }",
            &[9, 1, 2, 30, 20],
            "a = {1, 0}, n = 2",
        ),
        ("void f(char *s) { assert(strlen(s) != 2); }", &[40, 77, -5, 0], "s = \"aa\""),
    ] {
        let program = program(text, &checked());
        let interpreter = Interpreter::new(&program);
        let script = interpreter.shrink(run(&program, inputs).run, &|_| true).script();
        let name = |(subject, value): (Subject, String)| match subject {
            Subject::Object(name) => format!("{name} = {value}"),
            Subject::Target(_) | Subject::Call(_) => value,
        };
        let given = interpreter.narrate(&script, STEPS, 0).given;
        assert_eq!(given.into_iter().map(name).collect::<Vec<_>>().join(", "), expected);
    }
}

#[test]
fn endless_runs_are_cut_off() {
    let story = run(&program("for (;;);", &Options::default()), &[]);
    assert_eq!((story.run.outcome, story.run.steps), (Outcome::Exhausted, STEPS));
    let program = program("void f() { int a[9], b[9], c[9]; f(); } f();", &Options::default());
    let run =
        Interpreter::new(&program).run(&mut Script::default().follow(&mut || false), u64::MAX);
    assert_eq!(run.outcome, Outcome::Exhausted);
}
