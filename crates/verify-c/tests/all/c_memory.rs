//! Programs whose memory is easy to encode wrongly, and some that must be proved.

use std::sync::Arc;
use std::time::Duration;

use entail_c::horn::Graph;
use entail_c::{Checks, DataModel, Options, Spec};
use entail_engines::{Settings, Strategy};
use entail_solver::Budget;
use entail_verify_c::{Finding, check_program};

const HEADERS: &str =
    "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";

fn findings(text: &str, options: &Options, engine: Strategy) -> Vec<Finding> {
    let text = format!("{HEADERS}{text}");
    let program = entail_c::read(&text, options)
        .unwrap_or_else(|fault| panic!("{}\n{text}", fault.locate(&text)));
    let (settings, budget) =
        (Settings { engine, ..Settings::default() }, Budget::new(Duration::from_secs(120)));
    check_program(&Arc::new(Graph::new(program)), &settings, &budget, &mut |_| {})
}

fn checked() -> Options {
    Options { checks: Checks::DEFAULT, ..Options::default() }
}

/// Only the unrolling is asked, since a run would find these whatever the automata say.
#[test]
fn the_automata_have_the_runs_that_fail() {
    let memsafety = Options {
        spec: Some(Spec::ValidMemsafety),
        checks: Spec::ValidMemsafety.checks(),
        ..checked()
    };
    for (text, options) in [
        (
            "int n = nondet_uchar() + 8; char *p = calloc(n, 1); long at = nondet_long(); if (at >= 0 && at + 4 <= n) n = *(int *)(p + at); free(p);",
            memsafety.clone(),
        ),
        ("int a[4], *p = a; long i = nondet_long(); if (i == 1L << 62) p[i] = 1;", checked()),
        (
            "int a[2] = {0}; union { int *p; long n; } u = {.n = 0}; u.p = a - 1; u.p[1 + nondet_bool()] = 1; assert(!a[1]);",
            Options::default(),
        ),
        (
            "int x = 0; uintptr_t at = (char *)&x - (char *)0; *(int *)at = 1; assert(!x);",
            Options::default(),
        ),
        (
            "int a[2] = {0}; union { int *p; char low; } u = {a}; u.low += 4; *u.p = 1; assert(!a[1]);",
            Options::default(),
        ),
        (
            "int a[2]; unsigned long i = nondet_ulong(); if (i * 4 == 4) { int *p = &a[i]; *p = 1; }",
            checked(),
        ),
        (
            "struct t { int x; }; struct { struct t a[2]; int z; } s; void *v = s.a; struct t *p = v; p[2].x = 1;",
            checked(),
        ),
        (
            "int n = 2, k = 0, *p = 0; again: if (k) return *p; int a[n]; p = a; k = 1; goto again;",
            checked(),
        ),
        ("int n = *({ int x = 1; &x; }); n++;", checked()),
        (
            "struct { char a; int b; } x = {1, 2}, y = {1, 2}; assert(!memcmp(&x, &y, sizeof x));",
            checked(),
        ),
        ("int *f(int *old) { int x = 1; if (old) x = *old; return &x; } f(f(0));", checked()),
        (
            "int *v[2]; for (int i = 0; i < 2; i++) v[i] = nondet_bool() ? calloc(1, 4) : malloc(4); assert(!*v[1]);",
            checked(),
        ),
        ("void set(int *); int x = 1; set(&x); assert(x == 1);", checked()),
        (
            "union { float f; unsigned u; } v = {nondet_float()}; assert(v.u != 0x40490fdb);",
            checked(),
        ),
        ("char s[4] = \"abc\"; s[3] = nondet_char(); puts(s);", checked()),
        ("struct { char a[2], b[2]; } s = {{1, 1}, {1, 0}}; s.b[1] = 0; puts(s.a);", checked()),
        ("void *p; for (int i = 0; i < 2; i++) p = malloc(1); free(p);", memsafety),
    ] {
        assert!(
            findings(text, &options, Strategy::Bmc)
                .iter()
                .any(|it| matches!(it, Finding::Unsafe(_))),
            "{text}"
        );
    }
}

#[test]
fn what_the_model_cannot_tell_is_not_proved() {
    let narrow = Options { data_model: DataModel::Ilp32, ..checked() };
    for (text, options) in [
        (
            "struct s { int *p; }; void set(struct s *); int a[2]; struct s s = {a + 1}; set(&s); assert(s.p != a + 1);",
            checked(),
        ),
        (
            "int *g; void f(void) { for (int i = 0; i < 2; i++) { int *p = alloca(4); if (!i) g = p; } } f(); *g = 1;",
            checked(),
        ),
        (
            "char *p = malloc(1 << 24); p += 1 << 23; uintptr_t at = (uintptr_t)p; assert((char *)at == p);",
            narrow,
        ),
    ] {
        assert!(
            findings(text, &options, Strategy::Bmc)
                .iter()
                .any(|it| !matches!(it, Finding::Safe(_))),
            "{text}"
        );
    }
}

#[test]
fn first_programs_are_proved() {
    for text in [
        "char name[100]; if (scanf(\"%99s\", name) == 1) printf(\"%s\\n\", name);",
        "int main(int count, char **words) { puts(count == 2 ? words[1] : words[0]); }",
        "int length(const char *s) { int n = 0; while (s[n]) n++; return n; }",
        "void swap(int *x, int *y) { int t = *x; *x = *y; *y = t; }
        int a = 1, b = 2; while (nondet_bool()) swap(&a, &b); assert(a + b == 3);",
        "int n; if (scanf(\"%d\", &n) != 1 || n < 1) return 0;
        int *v = malloc(n * sizeof *v); for (int i = 0; i < n; i++) v[i] = i; free(v);",
    ] {
        let findings = findings(text, &checked(), Strategy::Auto);
        assert!(
            !findings.is_empty() && findings.iter().all(|it| matches!(it, Finding::Safe(_))),
            "{text}"
        );
    }
}
