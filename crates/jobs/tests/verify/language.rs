//! Verdicts on Kind 2's language, each worked out by hand.

use entail_api::{Job, Language, Request, Safety};

use crate::common::failure;

fn request(text: &str) -> Request {
    Request { language: Some(Language::Lustre), ..Request::new(Job::Verify, text) }
}

/// `+` for each property that holds, and `-` for each that fails.
#[track_caller]
fn verdicts(text: &str, expected: &str) {
    let answer = crate::answer(request(text));
    let sign = |it: &entail_api::Property| match it.verdict {
        Safety::Safe => '+',
        Safety::Unsafe => '-',
        Safety::Unknown => '?',
    };
    let names: Vec<_> = answer.properties.iter().map(|it| (&it.name, &it.reason)).collect();
    assert_eq!(
        answer.properties.iter().map(sign).collect::<String>(),
        expected,
        "{text}\n{names:?}"
    );
}

#[test]
fn what_has_no_body_does_what_its_contract_allows() {
    let callee = |kind| {
        format!(
            "{kind} imported f(x: int) returns (y: int); con assume x > 0; guarantee y > x; noc"
        )
    };
    let top = "node top(x: subrange [1, *] of int) returns (); let check f(x) > 1; check f(x) > 2; check f(x) = f(x); tel";
    verdicts(&[&callee("function"), top].join(" "), "+-+++++");
    verdicts(&[&callee("node"), top].join(" "), "+--++++");
    verdicts(
        &[&callee("node"), "node top(x: int) returns (); let check f(x) > 1; tel"].join(" "),
        "--",
    );
    verdicts(
        &[&callee("node"), "node top(x: int) returns (); let check x > 0 ==> f(x) > 1; tel"]
            .join(" "),
        "++",
    );
}

#[test]
fn any_is_new_at_each_step_and_choose_is_a_function() {
    let node = |operator| {
        format!(
            "node top(a: int) returns (y: int); let y = {operator} {{ v: int | v > a }}; check y > a; check true -> a = pre a => y = pre y; tel"
        )
    };
    verdicts(&node("any"), "+-");
    verdicts(&node("choose"), "++");
}

#[test]
fn a_choice_rules_out_no_failure_of_a_type() {
    for operator in ["any", "choose"] {
        let callee = |input| {
            format!(
                "node N({input}: int | n >= 0) returns (y: int); let y = {operator} {{ x: int | 0 <= x and x <= n }}; tel"
            )
        };
        verdicts(
            &format!("{} node top(i: int) returns (y: int); let y = N(i); tel", callee("n")),
            "-",
        );
        verdicts(
            &format!("{} node top() returns (y: int); let y = N(-1); tel", callee("const n")),
            "-",
        );
    }
}

#[test]
fn what_has_other_conditions_is_another_choice() {
    let types = "type Pos = subtype { x: int | x > 0 }; Neg = subtype { x: int | x < 0 };";
    verdicts(
        &format!(
            "{types} function imported f<T>(i: int) returns (y: T); node top(i, j: int) returns (a: int); let a = f@<Pos>(i) + f@<Neg>(j); check i <> j; tel"
        ),
        "-",
    );
    verdicts(
        &format!(
            "{types} function f<T>() returns (y: T); let y = choose@<T>; tel node top() returns (); let check f@<Pos>() = f@<Neg>(); tel"
        ),
        "-++",
    );
    verdicts(
        "node N(const n: int) returns (y: int); const k: subrange [n, n + 1] of int; let y = k; tel node top(const a, b: int) returns (); let check N(a) - N(b) >= 0 or a - b > -5; tel",
        "-",
    );
    for text in [
        "node top() returns (y: int); let frame (y) y = 0; let y = choose { v: int | v = last y + 1 }; tel check y <= 1; tel",
        "node top(c: bool) returns (); con mode m (require c;); var g: bool = choose { v: bool | v = ::m }; noc let tel",
    ] {
        assert!(failure(request(text)).message.contains("a condition of `choose`"));
    }
}

#[test]
fn an_array_means_the_same_at_any_size() {
    for size in [3, 40] {
        for (equation, claim) in [
            ("pre i", "a[1] = 1"),
            ("pre x", "a[0] = a[1]"),
            ("N()", "a[0] = a[1]"),
            ("when c[i] then (0 -> 1) else 1", "true -> a[0] = 1"),
        ] {
            let node = format!(
                "node top(x: int; c: bool^{size}) returns (a: int^{size}); let a[i] = {equation}; check {claim}; tel"
            );
            verdicts(&format!("node imported N() returns (y: int); {node}"), "-");
        }
    }
    let asserting = "function f(x: int) returns (y: bool); let assert x > 0; y = true; tel node top() returns (); let check forall (k: int) f(k); tel";
    assert!(failure(request(asserting)).message.contains("not supported"));
}

#[test]
fn a_name_can_be_read_before_it_is_declared() {
    verdicts(
        "const n = 2; node top(a: subrange [0, n] of int; b: int^n; const n: int) returns (); let check a <= n; check a <= 2; tel",
        "+-",
    );
    verdicts(
        "node N(a: int^n; const n: int) returns (y: int); let y = a[n - 1]; tel node top() returns (); const p = q + 1; q = 2; let check N([1, p], q) = 3; tel",
        "+",
    );
    verdicts(
        "type r = struct { a: int8 }; const c: uint8 = uint8 3; node top(t: [uint8, r]) returns (); let check t[0] + c <> t[0]; tel",
        "+",
    );
}

#[test]
fn types_are_assumed_of_inputs_and_proved_of_the_rest() {
    let types = "type Nat = subtype { n: int | n >= 0 }; const N: Nat; type Index = subrange [0, N - 1] of int;";
    verdicts(
        &format!(
            "{types} node top(i: Index) returns (j, k: Index); let j = N - 1 - i; k = i + 1; tel"
        ),
        "+-",
    );
    verdicts(
        &format!(
            "{types} const M: Nat = N - 1; node top(x: int) returns (); let check (x * x: Nat) >= (x: Nat); tel"
        ),
        "-+-+",
    );
    verdicts(
        &format!(
            "{types} node top(s: set<Nat>; a: Nat^N) returns (t, u: set<Nat>; b: Nat^N); let t = s + {{N}}; u = s + {{N - 1}}; b[i] = a[i] - i; tel"
        ),
        "+--",
    );
}

#[test]
fn an_abstract_type_may_have_any_number_of_values() {
    verdicts(
        "type T; node top(a, b: T) returns (); let check exists (c: T) c <> a; check a = b; check a <> b => exists (c: T) c <> a; tel",
        "--+",
    );
    verdicts(
        "node top<T>(a, b, c: T) returns (); let check a = b or b = c or a = c; check a = b and b = c => a = c; tel",
        "-+",
    );
}

#[test]
fn a_selector_has_to_be_guarded_lazily() {
    let node = |claim| {
        format!("datatype D = A(a: int) | B; node top(d, e: D) returns (); let check {claim}; tel")
    };
    verdicts(&node("A?(d) ==> d = A(d.a)"), "+");
    verdicts(&node("A?(d) => d = A(d.a)"), "-+");
    verdicts(&node("not B?(d) ==> d = A(d.a)"), "++");
    verdicts(&node("B.a = 0"), "--");
    verdicts(
        "function f(x: int) returns (y: bool); con assume x > 0; noc let y = true; tel
         datatype D = A(v: subtype { k: int | f(k) }) | B; node top() returns (d: D); let d = B; check B?(d); tel",
        "+++",
    );
    verdicts(&node("d = e => d.a = e.a"), "--+");
}

#[test]
fn sets_and_maps_are_equal_by_their_members() {
    verdicts(
        "datatype D = A(a: int) | B(b: bool);
         node top(d, e: D; m: map<int, int>; s: set<D>) returns ();
         let check d = e => {d} = {e}; check d in s => s + {d} = s; check s - {d} = s;
             check m[1 := 2] - {1} = m - {1}; check (m - {1})[1] = 0; check map[]@<int, int>[0] = 0; tel",
        "++-+--",
    );
}

#[test]
fn arrays_of_any_size_are_proved_and_refuted() {
    verdicts(
        "node top(const n: int; x: int) returns (a: int^n);
         let a[i] = if i = 0 then x else (0 -> pre a[i - 1]);
             check n > 1 => (true -> a[1] = pre x); check a[0] = x; check n > 3 => a[3] = 0; tel",
        "+--",
    );
    verdicts(
        "node top(const n: int; k: int; x: subrange [0, 9] of int) returns (a: int^n);
         let a = (0^n -> pre a)[k := x];
             check forall (i: int) 0 <= i and i < n => a[i] <= 9; check forall (i: int) a[i] <= 9;
             check forall (i, j: subrange [0, n - 1] of int) a[i] + a[j] < 18 or i = j; tel",
        "+--",
    );
    verdicts(
        "const n: subrange [3, *] of int;
         node top(a: int^n) returns (s: int^n);
         let s[i] = a[i] + (if i = 0 then 0 else s[i - 1]); check s[2] = a[0] + a[1] + a[2]; check s[n - 1] >= s[0]; tel",
        "+-",
    );
}

#[test]
fn a_large_array_is_kept_whole_and_its_trace_is_short() {
    let node = |size: usize, most: usize| {
        format!(
            "node top(k: int; x: subrange [0, 9] of int) returns (a: int^{size});
             let a = (0^{size} -> pre a)[k := x]; check forall (i: subrange [40, {size} - 1] of int) a[i] <= {most}; tel"
        )
    };
    for size in [100, 100_000] {
        let proved = crate::answer(request(&node(size, 9)));
        assert!(
            proved.verdict == Safety::Safe
                && proved.whole_arrays
                && proved.certificate.unwrap().len() < 5_000
        );
        let refuted = crate::answer(request(&node(size, 8)));
        assert_eq!((refuted.verdict, refuted.whole_arrays), (Safety::Unsafe, size > 100));
        assert!(serde_json::to_string(&refuted.trace).unwrap().len() < 2_000);
    }
}

#[test]
fn a_trace_has_only_the_elements_that_its_failure_reads() {
    let text = "node top(a: int^200; i: subrange [50, 60] of int) returns (b: int^200);
        let b[k] = a[k] + (0 -> pre b[k]); check true -> b[i] <> 7 or pre b[i] <> 3; tel";
    let trace = crate::answer(request(text)).trace.unwrap();
    assert!(
        trace.len() == 2 && trace.iter().all(|step| (3..=5).contains(&step.values.len())),
        "{trace:?}"
    );
}

#[test]
fn a_recursive_function_is_proved_by_induction_on_its_measure() {
    let function = |guarantee, step| {
        format!(
            "function rec f(n: int) returns (y: int); con guarantee {guarantee}; decreases n; noc let y = when n <= 0 then 0 else f({step}) + 2; tel"
        )
    };
    verdicts(&function("y >= n", "n - 1"), "++");
    verdicts(&function("y < 5", "n - 1"), "?-");
    verdicts(&[&function("y >= n", "n - 1"), "node top(n: int) returns (); let check f(3) = 6; check f(n) >= n; check f(n) <> 4; tel"].join(" "), "++-++");
    assert_eq!(crate::answer(request(&function("false", "n"))).verdict, Safety::Unsafe);
}

#[test]
fn a_cycle_is_accepted_if_no_step_takes_it() {
    let node = |other| {
        format!(
            "node top(c, d: bool; x: int) returns (a, b: int); let a = if c then b + 1 else x; b = if {other} then a + 1 else x; check a + b > 2 * x; check a > x; tel"
        )
    };
    verdicts(&node("not c"), "+-");
    assert!(failure(request(&node("d"))).message.contains("depends on itself"));
}

#[test]
fn a_constant_takes_a_condition_as_a_stream_does() {
    verdicts(
        "const n: int | n > 2; node top() returns (); let check n > 1; check n > 3; tel",
        "+-",
    );
}
