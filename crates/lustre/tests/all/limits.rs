//! Large programs work up to the limits, and are refused beyond them.

use entail_lustre::{check, limits};

use crate::{main_of, stimulus};

fn node(value: &str) -> String {
    format!(
        "node id(x: int) returns (y: int); let y = x; tel node top(x: int) returns (y: int); let y = {value}; --%MAIN\n tel"
    )
}

fn nested(before: &str, after: &str, depth: usize) -> String {
    node(&format!("{}x{}", before.repeat(depth), after.repeat(depth)))
}

fn output(text: &str) -> String {
    assert_eq!(check(text).error, None);
    main_of(text).simulate(&stimulus("x=1 | x=1")).unwrap().values[0][1][1].clone()
}

fn refused(text: &str, limit: &str) {
    let error = check(text).error.expect(limit);
    assert!(error.message.contains(limit), "{error}");
}

#[test]
fn nesting_fits_the_stack_up_to_the_limit() {
    // A page has a megabyte. Unoptimized frames are several times larger.
    let stack = if cfg!(debug_assertions) { 4 << 20 } else { 1 << 20 };
    std::thread::Builder::new().stack_size(stack).spawn(nest).unwrap().join().unwrap();
}

fn nest() {
    for (before, after) in [
        ("(", ")"),
        ("if x = 0 then 0 else ", ""),
        ("id(", ")"),
        ("", " - 0"),
        ("0 -> ", ""),
        ("[1, 1][", "]"),
    ] {
        assert_eq!(output(&nested(before, after, limits::DEPTH - 5)), "1");
        refused(&nested(before, after, 20_000), "levels of nesting");
    }
}

#[test]
fn long_sums_and_long_chains_of_streams_work() {
    assert_eq!(output(&nested("", " + x", 5_000)), "5001");
    let chain = "node top(x: int) returns (y: int); var a: int^5000;
        let y = a[0]; a[i] = if i = 4999 then x else a[i + 1] + 1; tel";
    assert_eq!(output(chain), "5000");
}

#[test]
fn what_would_explode_is_refused() {
    let levels = |first: &str, next: &dyn Fn(usize) -> String| {
        first.to_string()
            + &(1..60).map(next).collect::<String>()
            + &node("1").replace("--%MAIN", "")
    };
    let call = |i| format!("node n{i}() returns (y: int); let y = n{0}() + n{0}(); tel ", i - 1);
    refused(&levels("node n0() returns (y: int); let y = 1; tel ", &call), "node instances");
    refused(
        &levels("const c0: int;", &|i| format!("const c{i} = c{0} + c{0};", i - 1)),
        "operations",
    );
    refused(&levels("const c0 = 3;", &|i| format!("const c{i} = c{0} * c{0};", i - 1)), "bits");
    refused(
        &levels("type t0 = int;", &|i| format!("type t{i} = t{}^1;", i - 1)),
        "levels in a type",
    );
    refused(
        &levels("type t0 = int;", &|i| format!("type t{i} = [t{0}, t{0}];", i - 1)),
        "scalars in a value",
    );
    refused("type t = set<int^32>; u = map<int, t>;", "scalars in a key");
    refused("type t = uint<5000>;", "bits in a machine integer");
    refused(
        &node(&format!("if forall ({}) true then 1 else 0", "i: int; ".repeat(70))),
        "nested quantifiers",
    );
    refused(&node("1e99999"), "digits");
}
