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
