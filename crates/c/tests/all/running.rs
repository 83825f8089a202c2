//! The interpreter and the harness, against gcc.

use std::path::PathBuf;
use std::process::{Command, Output};

use entail_c::automaton::{FunctionId, Program, Scalar, VariableId, Word};
use entail_c::{
    Checks, DataModel, Environment, Inputs, Interpreter, Limits, Options, Outcome, Run, State,
};
use entail_c::{harness, random, read};

/// Every assertion in them holds.
pub const PROGRAMS: [&str; 5] = [
    include_str!("../programs/control.c"),
    include_str!("../programs/floats.c"),
    include_str!("../programs/integers.c"),
    include_str!("../programs/macros.c"),
    include_str!("../programs/memory.c"),
];
pub const MODELS: [(DataModel, &str); 2] = [(DataModel::Ilp32, "-m32"), (DataModel::Lp64, "-m64")];

pub fn run(program: &Program, inputs: &[i64]) -> Run {
    let mut inputs = Inputs::new(inputs.iter().map(|&input| input as Word).collect());
    Interpreter::new(program)
        .run(&mut inputs, Limits { steps: 100_000, trace: 4, watch_loops: false })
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
fn replay(folder: &str, text: &str, options: Options, run: &Run) -> (Option<i32>, String) {
    let harness = harness(text, options, &run.inputs).unwrap();
    let output =
        shell(folder, &harness, harness.lines().nth(1).unwrap().trim_start_matches([' ', '*']));
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

/// The last value that a run gave to a scalar.
fn last_value(program: &Program, run: &Run, name: &str) -> Word {
    let writes =
        run.trace.iter().flat_map(|step| &step.writes).map(|write| (write.variable, write.value));
    let mut values = run.before_trace.iter().copied().chain(writes);
    values.rfind(|&(variable, _)| program.variables[variable].name == name).unwrap().1
}

#[test]
fn what_holds_under_gcc_holds_in_the_interpreter() {
    for text in PROGRAMS {
        for (data_model, _) in MODELS {
            let options = Options { data_model, ..Options::default() };
            let memory_checks = Checks { overflow: false, shift: false, ..Checks::ALL };
            for checks in [Checks::default(), memory_checks] {
                let program = read(text, Options { checks, ..options })
                    .unwrap_or_else(|fault| panic!("{}", fault.locate(text)));
                let run = run(&program, &[]);
                assert_eq!(
                    run.outcome,
                    Outcome::Finished,
                    "{:?}",
                    run.trace.last().map(|step| &program.functions[step.function].edges[step.edge])
                );
                if checks == Checks::default() {
                    assert_eq!(replay("holds", text, options, &run), (Some(0), String::new()));
                }
            }
        }
    }
}

#[test]
fn the_harness_fails_on_the_failing_inputs_and_on_no_others() {
    let half = 0.5_f64.to_bits() as i64;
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
            &[0, 2, half],
        ),
    ] {
        let program = read(text, Options::default()).expect(text);
        for (inputs, status) in [(failing, 77), (&[], 0)] {
            let run = run(&program, inputs);
            assert_eq!(matches!(run.outcome, Outcome::Failed(_)), status == 77, "{text}");
            let (code, errors) = replay("fails", text, Options::default(), &run);
            assert_eq!(code, Some(status), "{text}\n{errors}");
        }
    }
}

#[test]
fn a_sanitizer_reproduces_an_optional_check() {
    let text = "int x = nondet_int();\nx++;";
    let options =
        Options { checks: Checks { overflow: true, ..Checks::default() }, ..Options::default() };
    let run = run(&read(text, options).unwrap(), &[i32::MAX.into()]);
    let (_, errors) = replay("sanitizer", text, options, &run);
    assert!(errors.contains("program.c:2:2: runtime error: signed integer overflow"), "{errors}");
}

#[test]
fn random_programs_agree_with_gcc() {
    const INPUTS: [i64; 8] = [3, -1, 0, 2147483647, 200, -2147483648, 1, 70000];
    let seeds = 0..std::env::var("ENTAIL_C_PROGRAMS").map_or(100, |count| count.parse().unwrap());
    let listed = INPUTS.map(|input| input.to_string()).join(", ");
    let mut all = format!(
        "#include <setjmp.h>\n#include <stdio.h>\nstatic jmp_buf back; static int used, line;
        static long long next(void) {{ return used < 8 ? (long long[]){{{listed}}}[used++] : 0; }}
        #define assert(holds) if (!(holds)) line = __LINE__, longjmp(back, 1)
        #define __VERIFIER_nondet_int() (int)next()
        #define __VERIFIER_nondet_uint() (unsigned)next()
        #define __VERIFIER_nondet_char() (char)next()
        #define __VERIFIER_nondet_ushort() (unsigned short)next()
        #define __VERIFIER_nondet_bool() (_Bool)(next() & 1)\n"
    );
    let mut calls = String::new();
    for seed in seeds.clone() {
        let text =
            random::program(seed).replace("main", "top_main").replace("top_", &format!("p{seed}_"));
        all += &format!("#line 1\n{text}");
        calls += &format!(
            "used = line = 0; if (!setjmp(back)) p{seed}_main(); printf(\"%d %u\\n\", line, p{seed}_sum);\n"
        );
    }
    all += &format!("int main(void) {{ {calls} }}");
    for (data_model, flag) in MODELS {
        let output = shell("random", &all, &format!("gcc -w -fwrapv {flag} harness.c && ./a.out"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(printed.lines().count(), seeds.clone().count());
        for (seed, expected) in seeds.clone().zip(printed.lines()) {
            let text = random::program(seed);
            let program = read(&text, Options { data_model, ..Options::default() }).expect(&text);
            let run = run(&program, &INPUTS);
            let line =
                if let Outcome::Failed(site) = run.outcome { program.sites[site].line } else { 0 };
            let found = format!("{line} {}", last_value(&program, &run, "top_sum"));
            assert_eq!(found, expected, "seed {seed}, {flag}:\n{text}");
        }
    }
}

/// Answers 7, and notes the first variable in scope at each visit to a loop.
struct Watcher<'a>(&'a Program, Vec<Word>);

impl Environment for Watcher<'_> {
    fn input(&mut self, _: VariableId, _: Scalar) -> Word {
        7
    }

    fn uninitialised(&mut self, _: VariableId, _: Option<Word>, _: Scalar) -> Word {
        7
    }

    fn at_loop(&mut self, function: FunctionId, position: usize, state: &State) {
        self.1.push(state.scalar(self.0.functions[function].loops[position].scope[0]));
    }
}

#[test]
fn the_environment_decides_what_is_uninitialised_and_sees_each_loop_visit() {
    for start in [
        "int x;",
        "int x = x;",
        "goto past; int x = 1; past: ;",
        "int x, a[2]; x = a[1];",
        "int x, *p = malloc(4); x = *p;",
        "int x = 1e20;",
        "extern int x; int none() {} x = none();",
    ] {
        let program =
            read(&format!("{start} while (x < 9) x++;"), Options::default()).expect(start);
        let mut watcher = Watcher(&program, Vec::new());
        Interpreter::new(&program)
            .run(&mut watcher, Limits { steps: 100, trace: 0, watch_loops: true });
        assert_eq!(watcher.1, [7, 8, 9], "{start}");
    }
}

#[test]
fn endless_runs_are_cut_off() {
    let run = run(&read("for (;;);", Options::default()).unwrap(), &[]);
    assert_eq!((run.outcome, run.steps, run.trace.len()), (Outcome::Exhausted, 100_000, 4));
    let program = read("void f() { int a[9], b[9], c[9]; f(); } f();", Options::default()).unwrap();
    let limits = Limits { steps: u64::MAX, ..Limits::default() };
    assert_eq!(
        Interpreter::new(&program).run(&mut Inputs::new(Vec::new()), limits).outcome,
        Outcome::Exhausted
    );
}
