//! Seeded random programs, run by gcc and by the interpreter.
//!
//! `ENTAIL_C_PROGRAMS` sets how many of each kind are tried under each data model.

use entail_c::automaton::SiteKind;
use entail_c::{Checks, Options, Outcome, random};

use crate::running::{MODELS, program, run, shell};

const INPUTS: [i64; 8] = [3, -1, 0, 2147483647, 200, -2147483648, 1, 70000];
/// So many programs are compiled together.
const BATCH: usize = 250;
const SANITIZERS: &str =
    "-fsanitize=address,undefined,bounds-strict -fno-sanitize=alignment -fno-sanitize-recover=all";

/// For each program: the line of its failed assertion or 0, and its sum; or else `fault`.
fn under_gcc(name: &str, texts: &[String], flags: &str) -> Vec<String> {
    let listed = INPUTS.map(|input| input.to_string()).join(", ");
    let headers =
        ["ctype", "stdarg", "stddef", "stdint", "stdio", "stdlib", "string", "unistd", "sys/wait"];
    let mut all: String = headers.iter().map(|it| format!("#include <{it}.h>\n")).collect();
    all += &format!(
        "static int used; static unsigned *sum;
        static long long next(void) {{ return used < 8 ? (long long[]){{{listed}}}[used++] : 0; }}
        static void end(int line) {{ dprintf(1, \"%d %u\\n\", line, *sum); _exit(0); }}
        static void try(int (*start)(void), unsigned *own) {{
            int status;
            if (!fork()) sum = own, start(), end(0);
            wait(&status);
            if (status) dprintf(1, \"fault\\n\");
        }}
        #define assert(holds) if (!(holds)) end(__LINE__)
        #define __VERIFIER_nondet_int() (int)next()
        #define __VERIFIER_nondet_uint() (unsigned)next()
        #define __VERIFIER_nondet_char() (char)next()
        #define __VERIFIER_nondet_ushort() (unsigned short)next()
        #define __VERIFIER_nondet_bool() (_Bool)(next() & 1)\n"
    );
    let mut calls = String::new();
    for (at, text) in texts.iter().enumerate() {
        all += &format!(
            "#line 1\n{}",
            text.replace("main", "top_main").replace("top_", &format!("p{at}_"))
        );
        calls += &format!("try(p{at}_main, &p{at}_sum);\n");
    }
    all += &format!("int main(void) {{ {calls} _exit(0); }}");
    let asan = "ASAN_OPTIONS=detect_stack_use_after_return=1:symbolize=0";
    let output = shell(
        name,
        &all,
        &format!("gcc -w -fno-strict-aliasing {flags} harness.c && {asan} ./a.out 2>/dev/null"),
    );
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

fn in_the_interpreter(text: &str, options: &Options) -> String {
    let program = program(&random::with_headers(text), options);
    let story = run(&program, &INPUTS);
    let line = match story.run.outcome {
        Outcome::Failed(site) if program.sites[site].kind != SiteKind::Assertion => {
            return "fault".into();
        }
        Outcome::Failed(site) => program.sites[site].line - random::HEADER_LINES,
        Outcome::Finished => 0,
        other => {
            panic!("{other:?} at {}\n{text}", story.run.ended_at.of(&random::with_headers(text)))
        }
    };
    let values = story.steps.iter().flat_map(|step| &step.values);
    format!(
        "{line} {}",
        values.rev().find(|(name, _)| name == "top_sum").map_or("0", |(_, sum)| sum)
    )
}

/// Says how many runs fault.
fn compare(
    name: &str,
    generate: fn(u64) -> String,
    usual: u64,
    flags: &str,
    checks: Checks,
) -> usize {
    let count = std::env::var("ENTAIL_C_PROGRAMS").map_or(usual, |count| count.parse().unwrap());
    let mut faults = 0;
    for (first, (data_model, model)) in [0, count].into_iter().zip(MODELS) {
        for seeds in Vec::from_iter(first..first + count).chunks(BATCH) {
            let texts: Vec<String> = seeds.iter().map(|&seed| generate(seed)).collect();
            let expected = under_gcc(name, &texts, &format!("{model} {flags}"));
            assert_eq!(expected.len(), texts.len());
            for ((seed, text), expected) in seeds.iter().zip(&texts).zip(expected) {
                let found =
                    in_the_interpreter(text, &Options { data_model, checks, ..Options::default() });
                assert_eq!(found, expected, "seed {seed}, {model}:\n{text}");
                faults += usize::from(found == "fault");
            }
        }
    }
    faults
}

#[test]
fn arithmetic_and_control_agree_with_gcc() {
    assert_eq!(compare("plain", random::program, 60, "-fwrapv", Checks::default()), 0);
}

#[test]
fn memory_and_the_library_agree_with_gcc() {
    let checks = Checks { overflow: false, shift: false, leak: true, ..Checks::DEFAULT };
    assert_eq!(compare("memory", random::with_memory, 60, "-fwrapv", checks), 0);
}

#[test]
fn the_checks_agree_with_the_sanitizers() {
    assert!(compare("faults", random::with_faults, 40, SANITIZERS, Checks::DEFAULT) > 10);
}
