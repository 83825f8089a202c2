//! What Kind 2's extensions and the clocks of Lustre V4 compute, worked out by hand.

use entail_lustre::{Opacity, check, read, read_modules, read_with_whole_arrays};

use crate::{main_of, stimulus};

const LIBRARY: &str = "
    type color = enum { Red, Green };
    datatype Option<T> = None | Some(value: T);
    node Count(step: int) returns (n: int); let n = step + (0 -> pre n); tel
    node Twice(step: int) returns (n: int); let n = condact(step > 0, Count(step), 0); tel
    node Hold<T>(x: T) returns (y: T); let y = x -> pre x; tel
    function Double(x: int) returns (y: int); var z: int; let y = z + x; z = x; tel
    function rec Fact(n: int) returns (f: int); con decreases n; noc
    let f = when n <= 0 then 1 else n * Fact(n - 1); tel
    const TEN = Double(5);";

/// The output `y` at five steps, at which `x` is 1 to 5 and `b` is false, true, false, true, true.
fn output(ty: &str, rest: &str) -> String {
    let text =
        format!("{LIBRARY} node top(x: int; b: bool) returns (y: {ty}); {rest} --%MAIN\ntel");
    assert_eq!(check(&text).error, None, "{rest}");
    let run =
        main_of(&text).simulate(&stimulus("x=1 | x=2 b=t | x=3 | x=4 b=t | x=5 b=t")).unwrap();
    run.values[0][2].join(" ")
}

#[test]
fn expressions_have_their_values() {
    for (ty, expression, expected) in [
        ("int", "when b then Count(1) else 0", "0 1 0 2 3"),
        ("int", "when b then 0 -> pre x else 7 -> pre x", "7 0 1 2 4"),
        ("bool", "b and then Count(1) = 2", "false false false true false"),
        ("bool", "b or else Count(1) = 2", "false true true true true"),
        ("int", "merge(b; Count(1); 0 -> pre x)", "0 1 2 2 3"),
        ("int", "merge(b; Count(1) + 0; 0)", "0 2 0 4 5"),
        ("int", "merge b (false -> 0) (true -> (activate Count every b)(x))", "0 2 0 6 11"),
        ("int", "merge(b; Count(x when b); 0 -> pre x when not b)", "0 2 2 6 11"),
        ("int", "current(x when b)", "0 2 2 4 5"),
        ("int", "current(9 -> pre (x when b) + x when b)", "0 9 9 6 9"),
        ("int", "(restart Count every b)(1)", "1 1 2 1 1"),
        (
            "int",
            "(activate Count every b initial default 7 restart every x = 3 or x = 5)(1)",
            "7 1 1 2 1",
        ),
        ("int", "(restart Twice every x = 3)(if b then 1 else 0)", "0 1 0 1 2"),
        ("int", "Hold(x) + Hold@<int>(TEN) + Hold<<int>>(0)", "11 11 12 13 14"),
        ("int", "Fact(x)", "1 2 6 24 120"),
        ("uint8", "(uint8 x) * (uint8 100)", "100 200 44 144 244"),
        ("int8", "(int8 -7) div (int8 x) + (int8 -7) mod (int8 3)", "-8 -4 -3 -2 -2"),
        ("int8", "(int8 -64) rsh (uint8 x)", "-32 -16 -8 -4 -2"),
        ("uint<4>", "((uint8 x) ++ !(uint8 x))[9:6]", "7 11 15 3 7"),
        ("int", "int (sint@<3> x)", "1 2 3 -4 -3"),
        ("real", "0x1.8p1 + 0x.1", "3.0625 3.0625 3.0625 3.0625 3.0625"),
        ("int", "([1, 2, 3] | [x, 5])[4 .. 0 step -1][1]", "1 2 3 4 5"),
        ("int", "'(b, '(x, 0))[1][0 := 9; 1 := x][1]", "1 2 3 4 5"),
        ("bool", "#(b, x > 3, x = 1)", "true true true false false"),
        (
            "int",
            "match (if b then Some(x) else None@<int>) with | Some(v): v | _: 0 end",
            "0 2 0 4 5",
        ),
        (
            "bool",
            "Some(Some(x)) = Some(if b then Some(2) else None@<int>)",
            "false true false false false",
        ),
        ("set<int>", "({}@<int> -> pre y) + {x} - {2}", "{1} {1} {1, 3} {1, 3, 4} {1, 3, 4, 5}"),
        ("bool", "map[1 := b; x := true][1]", "true true false true true"),
        ("bool", "map[x := 1] - {2} = map[]@<int, int>", "false true false false false"),
        ("bool", "forall (i: int) 0 < i and i < x => i * i < 9", "true true true false false"),
        ("bool", "exists (i: int | i > 1 and i < x) i * i = x", "false false false true false"),
        ("bool", "exists (h: history(x)) h = 2 * x - 6", "false false false true true"),
        ("bool", "forall (i: int) i * i >= 0", "? ? ? ? ?"),
    ] {
        assert_eq!(output(ty, &format!("let y = {expression};")), expected, "{expression}");
    }
}

#[test]
fn blocks_define_their_streams() {
    for (body, expected) in [
        ("let if x = 1 then y = 7; elsif b then y = Count(1); else y = 0; fi", "7 2 0 4 5"),
        ("let when b then y = Count(1); else y = 0; end", "0 1 0 2 3"),
        ("let cond | x = 1: y = 7; | b: y = Count(1); otherwise: y = Count(10); end", "7 1 10 2 3"),
        ("let frame (y) y = 9; let if b then y = x; fi tel", "9 2 2 4 5"),
        ("let frame (y) y = 9; let when b then y = last y + 1; end tel", "9 10 10 11 12"),
        (
            "let frame (y) y = 9; let when not b then y = last y + (0 -> pre x); end tel",
            "9 9 10 10 10",
        ),
        ("var s: int when b; let s = Count(x when b); y = merge(b; s; 0);", "0 2 0 6 11"),
    ] {
        assert_eq!(output("int", body), expected, "{body}");
    }
}

#[test]
fn an_array_of_open_size_is_shown_whole_if_short_and_else_where_it_is_read() {
    let main = main_of(
        "node top(const n: int; a: int^n) returns (s: int^n; last: int);
         let s[i] = a[i] + (if i = 0 then 0 else s[i - 1]); last = s[n - 1]; tel",
    );
    let run = |n: &str| {
        let given =
            [("n", n), ("a", "{1: 5, else: 1}")].map(|(name, value)| (name.into(), value.into()));
        main.simulate(&[given.into()]).unwrap().values[0].concat()
    };
    assert_eq!(run("3"), ["3", "{1: 5, else: 1}", "{0: 1, 1: 6, 2: 7}", "7"]);
    let long = run("5000");
    assert!(long[2].len() < 300 && long[2].ends_with("…}") && long[3] == "5004", "{long:?}");
}

#[test]
fn large_arrays_can_be_read_either_way() {
    let text = |size| format!("node top(a: int^{size}) returns (); let check a[0] = 0; tel");
    let streams = |program: entail_lustre::Program| program.mains[0].instances[0].streams.len();
    assert!(read_with_whole_arrays(&text(32)).is_none());
    assert_eq!(read_with_whole_arrays(&text(33)).map(streams), Some(1));
    assert_eq!([33, 100_000].map(|size| streams(read(&text(size)).unwrap())), [33, 1]);
}

#[test]
fn a_word_is_a_name_in_a_program_that_declares_it() {
    let text = "node merge(any, current: int) returns (last: int); let last = any + current; tel
        node top(when, in, end, int8: int) returns (map: int^1; frame: bool);
        let map = [merge(when, in) - end]; frame = map[0] > int8; tel";
    let run = main_of(text).simulate(&stimulus("when=5 in=2 end=1 int8=3")).unwrap();
    assert_eq!(run.values[0][4..].concat(), ["6", "true"]);
}

#[test]
fn a_call_can_keep_only_its_contract() {
    let modules = read_modules(
        "node top(x: int) returns (y: int); let y = Abs(x) + Sensor(); check y >= 0; tel
         opaque node Abs(x: int) returns (y: int); con assume x > -9; guarantee y >= 0; noc
         let y = if x < 0 then -x else x; check y >= x; tel
         node imported Sensor() returns (y: subrange [0, 9] of int);",
    )
    .unwrap();
    let nodes: Vec<_> = modules
        .nodes
        .iter()
        .map(|it| (&*it.name, it.has_contract, it.has_body, it.opacity))
        .collect();
    let expected = [
        ("Abs", true, true, Opacity::Opaque),
        ("Sensor", false, false, Opacity::Default),
        ("top", false, true, Opacity::Default),
    ];
    assert_eq!(
        (&nodes[..], &modules.nodes[2].calls[..], &modules.roots[..]),
        (&expected[..], &[0, 1][..], &[2][..])
    );
    let names = |claims: &[entail_lustre::Claim]| {
        claims.iter().map(|it| it.name.clone()).collect::<Vec<_>>()
    };
    let top = modules.main(2, &|_| true).unwrap();
    assert_eq!(names(&top.properties), ["y >= 0", "Abs_1: assume x > -9"]);
    assert_eq!(names(&top.assumptions), ["Abs_1: y >= 0", "Sensor_1: y in [0, 9]"]);
    assert_eq!(modules.main(2, &|_| false).unwrap().properties.len(), 4);
    let alone = modules.contract(0).unwrap();
    assert_eq!(alone.assumptions.iter().map(|it| it.is_promise).collect::<Vec<_>>(), [false, true]);
    assert_eq!(alone.lower(&mut entail_logic::Pool::new()).unwrap().chosen_outputs.len(), 1);
}
