//! Programs whose meaning is easy to get wrong, each held against gcc and its sanitizers.

use entail_c::automaton::SiteKind::{self, Bounds, Memory, NullDereference};
use entail_c::{Checks, Options, Outcome, read};

use crate::running::{MODELS, run, shell};

const HEADERS: &str =
    "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";

fn outcome(text: &str, input: i64) -> Option<SiteKind> {
    let program = read(text, &Options { checks: Checks::DEFAULT, ..Options::default() })
        .unwrap_or_else(|fault| panic!("{}: {text}", fault.locate(text)));
    match run(&program, &[input]).run.outcome {
        Outcome::Failed(site) => Some(program.sites[site].kind),
        outcome => {
            assert_eq!(outcome, Outcome::Finished, "{text}");
            None
        }
    }
}

fn warnings(text: &str) -> Vec<String> {
    let warnings = read(text, &Options::default()).unwrap().caveats.warnings;
    warnings.into_iter().map(|warning| warning.message).collect()
}

/// Each body is fine if `bad` is 0, and fails if it is 1.
#[test]
fn misuse_of_memory_fails_where_the_sanitizers_say() {
    const HELPERS: &str = "int nondet_int(void);
        #define BOTH(p, i) (*&(p)->rest + (p)->tag[i])
        struct pair { char tag[2]; char rest; };
        int *leak(int n) { int *p = &n; return p; }\n";
    for (body, kind) in [
        ("char *p = malloc(2); free(p); if (bad) free(p);", Memory),
        ("char *p = malloc(2); free(p + bad); free(0);", Memory),
        ("int n, *p = bad ? &n : 0; free(p);", Memory),
        ("char own[] = \"no\", *p = bad ? \"no\" : own; p[1] = 'x';", Memory),
        ("long *p = malloc(8 - 16 * bad); free(p);", Memory),
        ("int row[1 - bad]; row[0] = 1;", Memory),
        ("struct pair s, *p = &s; p->tag[1 + bad] = 0; char *end = &p->tag[2];", Bounds),
        ("struct pair s = {0}, *p = &s; bad = BOTH(p, 1 + bad);", Bounds),
        ("int grid[2][2], (*p)[2] = grid; p[0][1 + bad] = 0;", Bounds),
        ("int *p = leak(3); if (bad) bad = *p;", Bounds),
        ("int *p = &bad; { int inner = 1; if (bad) p = &inner; } bad = *p;", Bounds),
        (
            "int *p = &bad; for (;;) { int inner = 1; if (bad) p = &inner; break; } bad = *p;",
            Bounds,
        ),
        (
            "char *p = malloc(1); *p = 0; if (bad) free(p); printf(\"%*d%s.\", 1, 2, p); free(p);",
            Bounds,
        ),
        ("char s[3] = {1, 2, bad}; puts(s);", Bounds),
        ("static const int fixed = 1; int n, *p = bad ? (int *)&fixed : &n; *p = 2;", Memory),
        ("int *p = &bad; if (bad) p = &(int){1}; bad = *p;", Bounds),
        ("int *p = &bad; { int inner = 1; if (bad) p = &inner; goto out; } out: bad = *p;", Bounds),
        ("int *p = ({ int inner = 1; bad ? &inner : &bad; }); bad = *p;", Bounds),
        ("char *p = malloc(2), *q = realloc(p, 9); *(bad ? p : q) = 1;", Bounds),
        ("char to[4]; strcpy(to, bad ? \"four\" : \"two\");", Bounds),
        ("char both[4] = \"abc\"; memcpy(both, both + 2 - bad, 2 + bad);", Memory),
        ("int (*f)(int) = bad ? 0 : abs; f(1);", NullDereference),
        ("char *p = bad ? 0 : \"a\"; puts(p);", NullDereference),
    ] {
        let text = format!(
            "{HEADERS}{HELPERS}int main(void) {{ int bad = nondet_int(); {body} return 0; }}\n"
        );
        assert_eq!([0, 1].map(|bad| outcome(&text, bad)), [None, Some(kind)], "{body}");
        let command = "gcc -w -fsanitize=address,undefined,bounds-strict -fno-sanitize-recover=all harness.c &&
            export ASAN_OPTIONS=detect_stack_use_after_return=1:detect_leaks=0 &&
            ./a.out >&2 && echo good && { BAD=1 ./a.out >&2 || echo bad; }";
        let whole = format!("{text}int nondet_int(void) {{ return getenv(\"BAD\") != 0; }}");
        assert_eq!(shell("misuse", &whole, command).stdout, b"good\nbad\n", "{body}");
    }
}

#[test]
fn what_gcc_runs_without_fault_has_none() {
    let text = format!(
        "{HEADERS}#ifndef assert\n#error no macro\n#endif
        struct in {{ int a, b; }}; struct out {{ struct in in; }};
        int main(void) {{
            int *last = 0, *same = 0, rounds = 0, calls = 0;
        top:;
            int cell = rounds, *literal = &(int){{7}};
            if (rounds++ == 0) {{ last = &cell; same = literal; goto top; }}
            assert(last == &cell && *last == 1 && same == literal);
            for (int i = 0; i < 2; i++) switch (i) {{ int y; default: last = &y; *last = i; break; }}
            const char *first = \"twin\", *second = \"twin\", *name = __func__;
            assert(first == second && name == __func__);
            struct in whole = {{3, 4}}; struct out v = {{.in = whole, .in.a = 9}};
            assert(v.in.b == 0);
            fprintf(calls++ ? stdout : stderr, \"100%%n\");
            assert(calls == 1);
            int two[2] = {{0}}, size = 2, *end = &two[*&size];
            const char *format = \"%d\";
            printf(format, *(end ? two : &(int){{0}}));
            printf(\"%.*s\", 0, first + 5);
#ifdef __INTERVAL_H__
#error guard
#endif
#line 700
            assert(__LINE__ == 700);
        }}"
    );
    assert_eq!(outcome(&text, 0), None);
    assert!(shell("faultless", &text, "gcc -w harness.c && ./a.out").status.success());
}

#[test]
fn each_macro_of_gcc_has_its_value_or_is_refused() {
    for (data_model, flag) in MODELS {
        let listed = shell("macros", "", &format!("gcc {flag} -dM -E harness.c")).stdout;
        for line in String::from_utf8(listed).unwrap().lines() {
            let (name, value) = line["#define ".len()..].split_once([' ', '(']).unwrap();
            let is_number = value.starts_with(|c: char| c.is_ascii_digit()) && !value.contains('.');
            // The version is that of the machine's gcc.
            let test = match is_number && !name.starts_with("__GNUC") {
                true => format!("defined {name} && {name} == {value}"),
                false => format!("defined {name}"),
            };
            let text = format!("#if {test}\nint main() {{}}\n#endif");
            if let Err(fault) = read(&text, &Options { data_model, ..Options::default() }) {
                assert!(fault.unsupported && fault.message.contains(name), "{flag} {line}");
            }
        }
    }
}

#[test]
fn what_would_be_misread_is_refused() {
    for (text, words) in [
        ("int a; extern int b __asm__(\"a\"); int main() { b = 1; }", "`asm` label"),
        ("int n = 1, a[2][n]; n = sizeof a[n++];", "side effect"),
        ("const int n = 2; int main() { int a[n] = {0}; }", "cannot have an initialiser"),
        ("const int n = 2; int main() { n++; }", "`const`"),
        ("int n; scanf(\"%d\", n);", "address"),
        (
            "int h(); int k(void) { return h(3); } int h(double d) { return d; } k();",
            "no prototype",
        ),
        ("enum e; typedef enum e t; enum e { A = -1 }; t x = A; x++;", "before its definition"),
        ("struct { long b : 40; } s; assert((s.b = 1) - 2);", "33 to 63"),
        ("enum a { A } a; enum b { B }; _Generic(a, enum b: 1, enum a: 2);", "tells enums"),
        ("static int x = 1 << 33; x++;", "must be a constant"),
        ("int n = 2, m[2][2]; typeof((int (*)[n])m) p = m; n++;", "`typeof`"),
        ("struct s { char c;\n#pragma pack(1)\nint i; };", "within a struct"),
        ("printf(\"%d %d\", 1);", "more conversions"),
    ] {
        let fault = read(text, &Options::default()).expect_err(text);
        assert!(fault.message.contains(words), "{text}: {}", fault.message);
    }
}

#[test]
fn an_order_of_evaluation_that_matters_is_warned_of() {
    let program = |statement: &str| {
        format!(
            "int g, h, a[2]; int set(void) {{ return g = 1; }} int via(void) {{ return set(); }}
            int add(int x, int y) {{ return x + y; }} int main() {{ int i = 0; {statement}; assert(1); }}"
        )
    };
    for open in [
        "h = g * via()",
        "add(set(), g)",
        "a[g] = set()",
        "a[i] = i++",
        "h = i++ + i",
        "g += set()",
        "printf(\"%d%d\", i++, i)",
    ] {
        let found = warnings(&program(open));
        assert!(matches!(&found[..], [only] if only.contains("order open")), "{open}: {found:?}");
    }
    for fixed in [
        "g = set()",
        "h = i + via()",
        "h = g && set()",
        "a[i++] = g",
        "h = a[0]++ + a[1]",
        "add(add(i, g), h)",
    ] {
        assert_eq!(warnings(&program(fixed)), [""; 0], "{fixed}");
    }
}

/// No sanitizer sees these.
#[test]
fn the_standard_is_kept_where_gcc_lets_a_run_go_on() {
    for (body, kind) in [
        ("struct { char name[2], rest; } s; char *p = s.name; p[1 + bad] = 0;", Bounds),
        ("struct { char name[2], rest[9]; } s; strcpy(s.name, bad ? \"no\" : \"a\");", Bounds),
        ("struct { struct { int a[1]; } s; int b; } t, *p = &t; p->s.a[bad] = 0;", Bounds),
        (
            "int n = 0, *p = &n; again: if (n) return *p; int a[n + 1]; n = *a = 1; if (bad) p = a; goto again;",
            Bounds,
        ),
        ("bad ? first(0, 1.0) : first(0, 1);", Memory),
        ("int a, b; bad = &a < (bad ? &b : &a);", Memory),
    ] {
        let text = format!(
            "{HEADERS}#include <stdarg.h>
            int first(int n, ...) {{ va_list list; va_start(list, n); return va_arg(list, int); }}
            int main(void) {{ int bad = nondet_int(); {body} }}"
        );
        assert_eq!([0, 1].map(|bad| outcome(&text, bad)), [None, Some(kind)], "{body}");
    }
}

#[test]
fn leaks_are_found_where_the_sanitizer_finds_them() {
    let options =
        Options { checks: Checks { leak: true, ..Checks::DEFAULT }, ..Options::default() };
    for body in [
        "void *p = malloc(1); if (!bad) free(p);",
        "kept = malloc(sizeof kept); *kept = malloc(1); if (bad) *kept = 0;",
        "kept = realloc(malloc(1), 9); if (bad) kept = malloc(2);",
        "kept = malloc(1); if (bad) kept = 0; exit(0);",
    ] {
        let text = format!(
            "{HEADERS}void **kept; int nondet_int(void); int main(void) {{ int bad = nondet_int(); {body} }}"
        );
        let program = read(&text, &options).unwrap();
        let leaks = |bad| matches!(run(&program, &[bad]).run.outcome, Outcome::Failed(site) if program.sites[site].kind == SiteKind::Leak);
        assert_eq!([0, 1].map(leaks), [false, true], "{body}");
        let whole = format!("{text} int nondet_int(void) {{ return getenv(\"BAD\") != 0; }}");
        let command = "gcc -w -fsanitize=address harness.c && export LSAN_OPTIONS=use_stacks=0:use_registers=0 &&
            ./a.out && echo good && { BAD=1 ./a.out || echo bad; }";
        assert_eq!(shell("leaks", &whole, command).stdout, b"good\nbad\n", "{body}");
    }
}

#[test]
fn a_choice_that_c_leaves_open_is_warned_of_and_nothing_else() {
    for (body, words) in [
        ("assert((long)&a % 8);", Some("number of an address")),
        ("assert(a + 2 != b);", Some("end of one object")),
        ("char *s = \"x\", *t = \"x\"; assert(s == t);", Some("string literals")),
        ("union { int *p; long n; } u = {a}; assert(u.n);", Some("bytes of a pointer")),
        ("int *p = a; assert(set(p) + *p);", Some("order open")),
        ("int pick(void); assert(pick());", Some("no body")),
        ("double d; scanf(\"%f\", &d);", Some("`float`")),
        ("printf(\"%d\", 1.0);", Some("`%d`")),
        ("int *p = a; assert((long)p == (long)a && (long)p != 0);", None),
        ("for (int *p = a; p != a + 2; p++) assert(p != b);", Some("end of one object")),
        ("for (int *p = a; p != a + 2; p++) *p = set(b);", None),
        ("union { int *p; int n; } u = {a}; u.n = 1; assert(u.n);", None),
        (
            "long n; char s[2]; scanf(\"%ld %1s\", &n, s); printf(\"%ld %s %c %zu %f\", n, s, *s, sizeof n, 1.0f);",
            None,
        ),
    ] {
        let found = warnings(&format!(
            "{HEADERS}int set(int *p) {{ return *p = 1; }} int main() {{ int a[2], b[2]; {body} assert(1); }}"
        ));
        assert!(
            found.len() == words.iter().len()
                && found.iter().zip(words).all(|(it, words)| it.contains(words)),
            "{body}: {found:?}"
        );
    }
}

#[test]
fn a_lone_function_says_what_its_pointers_point_to() {
    const TYPES: &str =
        "struct node { struct node *next; }; struct item { char *name; int count; };
        struct shelf { struct item *items; int count, max; };";
    for (function, facts) in [
        ("(int *a, int key, int n) { a[0]; }", "`a` points to `n` elements"),
        (
            "(int n, int *a, int m, int *b) { a[0], b[0]; }",
            "`a` points to `n` elements; `b` points to `m` elements",
        ),
        ("(int *a, int k) { a[0]; }", "`a` points to `k` elements"),
        ("(int *p, int n) { *p = n; }", "`p` points to one object"),
        ("(int a[3]) { *a; }", "`a` points to 3 elements"),
        ("(char *s, int c) { s[c]; }", "`s` points to a string"),
        ("(void *p, unsigned size) { p; }", "`p` points to `size` bytes"),
        (
            "(int **m, int rows, int cols) { m[0]; }",
            "`m` points to `rows` elements; `m[i]` points to `cols` elements",
        ),
        (
            "(struct shelf s) { s; }",
            "`s.items` points to `s.max` elements; `s.items[i].name` points to a string",
        ),
        (
            "(struct node *l) { assert(l); }",
            "`l` points to one object; `l->next` is null or points to a node",
        ),
        (
            "(struct node *l) { if (l); }",
            "`l` is null or points to a node; `l->next` is null or points to a node",
        ),
    ] {
        let found = read(&format!("{TYPES} void f{function}"), &Options::default())
            .unwrap()
            .caveats
            .assumptions;
        assert_eq!(
            found[0].trim_end_matches(" No two of these overlap."),
            format!("In `f`, {facts}.")
        );
    }
}
