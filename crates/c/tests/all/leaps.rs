//! The interpreter's leaps, against the same interpreter taking each round.

use entail_c::{Checks, Interpreter, Options, Outcome, Script, StepKind, Story};
use fastrand::Rng;

use crate::running::{checked, program};

const TYPES: [&str; 7] =
    ["int", "unsigned", "long", "unsigned long", "short", "unsigned char", "signed char"];
const VARIABLES: [&str; 6] = ["a", "b", "c", "g", "*p", "s.x"];

fn story(interpreter: &Interpreter, input: u64) -> Story {
    let script = Script { inputs: vec![input], ..Script::default() };
    let run = interpreter.run(&mut script.follow(&mut || false), 400_000);
    assert_ne!(run.outcome, Outcome::Exhausted);
    interpreter.narrate(&script, run.steps, run.steps.saturating_sub(200))
}

fn constant(rng: &mut Rng) -> String {
    let edges = [127, 255, 32_767, 65_535, 2_147_483_647_i64, 4_294_967_295, -2_147_483_647];
    match rng.u8(..4) {
        0 => (edges[rng.usize(..edges.len())] + rng.i64(-400..=1)).to_string(),
        1 => rng.i64(-300..300).to_string(),
        _ => rng.i64(1..5).to_string(),
    }
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    let part = |rng: &mut Rng| expression(rng, depth - 1);
    match rng.u8(..if depth == 0 { 3 } else { 12 }) {
        0 => "i".into(),
        1 => VARIABLES[rng.usize(..VARIABLES.len())].into(),
        2 => format!("({})", constant(rng)),
        3..=5 => format!("({} {} {})", part(rng), ["+", "-", "*"][rng.usize(..3)], part(rng)),
        6 => format!(
            "({} {} {})",
            part(rng),
            ["/", "%", ">>", "<<", "&"][rng.usize(..5)],
            rng.u8(1..4)
        ),
        7 => format!("(({}) {})", TYPES[rng.usize(..TYPES.len())], part(rng)),
        8 => format!("({} {})", ["-", "~", "!"][rng.usize(..3)], part(rng)),
        9 => format!("twice({})", part(rng)),
        10 => format!("({} ? {} : {})", condition(rng), part(rng), part(rng)),
        _ => condition(rng),
    }
}

fn condition(rng: &mut Rng) -> String {
    let order = ["<", "<=", "==", "!=", ">"][rng.usize(..5)];
    let one = format!("({} {order} {})", expression(rng, 0), constant(rng));
    if rng.u8(..4) == 0 {
        format!("({one} {} {})", ["&&", "||"][rng.usize(..2)], condition(rng))
    } else {
        one
    }
}

fn statement(rng: &mut Rng) -> String {
    let target = VARIABLES[rng.usize(..VARIABLES.len())];
    match rng.u8(..8) {
        0 => format!("if {} {} else {}", condition(rng), statement(rng), statement(rng)),
        1 => format!("{target} = {};", expression(rng, 2)),
        2 => format!("((unsigned char *) &s)[{}] = {};", rng.u8(..2), expression(rng, 0)),
        3 | 4 => format!("{target} += {};", expression(rng, 1)),
        _ => format!("{target} -= {};", constant(rng)),
    }
}

/// Its first loop is as long as its input says, and has no effect. After a leap there, short loops get one too.
fn random_program(rng: &mut Rng) -> String {
    let [a, b, c, g, p, x] = [(); 6].map(|()| TYPES[rng.usize(..TYPES.len())]);
    let [first, second, third] = [(); 3].map(|()| constant(rng));
    let room = rng.u32(300..1200);
    let body: String = (0..rng.u8(1..4)).map(|_| statement(rng)).collect();
    format!(
        "{g} g; int twice(int n) {{ return n + n; }}
        int main() {{
            {a} a = {first}; {b} b = {second}; {c} c = 0; {p} d = {third}, *p = &d;
            struct {{ {x} x; int y; }} s = {{0}};
            for (unsigned n = __VERIFIER_nondet_uint(); n > 0; n--);
            int last = 2147483647 - {room};
            for (int i = -20; i < 600; i++) {{ {body} last++; }}
            assert(0);
        }}"
    )
}

#[test]
fn a_run_with_leaps_ends_as_the_one_without() {
    let (mut leapt, mut overflowed) = (0, 0);
    let count = std::env::var("ENTAIL_C_PROGRAMS").map_or(150, |it| it.parse().unwrap());
    for seed in 0..count {
        let text = random_program(&mut Rng::with_seed(seed));
        let checks = Checks { overflow: seed % 2 == 0, shift: seed % 4 < 2, ..Checks::DEFAULT };
        let program = program(&text, &Options { checks, ..Options::default() });
        let plain = story(&Interpreter::new(&program), 0);
        let quick = story(&Interpreter::leaping(&program), 3_000_000_000);
        assert_eq!(quick.run.outcome, plain.run.outcome, "{text}");
        assert_eq!(quick.steps.last(), plain.steps.last(), "{text}");
        let is_early = plain.steps.last().unwrap().values.iter().any(|it| it.0 == "i");
        leapt += u64::from(quick.leaps.len() > 1);
        overflowed += u64::from(quick.leaps.len() > 1 && is_early);
    }
    assert!(3 * leapt > count && overflowed > 0, "{leapt} and {overflowed} of {count}");
}

#[test]
fn a_leap_is_told_with_its_rounds_and_its_closed_form() {
    let text = "unsigned i = 0, sum = 0; int down = 5;
        while (i < 2000000000u) { sum += i; i++; down -= 1; } assert(0);";
    let told = story(&Interpreter::leaping(&program(text, &checked())), 0);
    let [leap] = &told.leaps[..] else { panic!("{:?}", told.leaps) };
    let first = 2_000_000_000 - 1 - leap.rounds;
    let forms: Vec<String> = leap.forms.iter().map(ToString::to_string).collect();
    let expected = [
        format!("i = {first} + k"),
        format!("sum = {} + {first}*k + k*(k-1)/2", first * (first - 1) / 2),
        format!("down = {} - k", 5 - first as i64),
    ];
    assert_eq!(forms, expected);
    assert!(told.steps.iter().any(|step| step.kind == StepKind::Leap(leap.rounds)));
    let sum = (2_000_000_000_u64 * 1_999_999_999 / 2) as u32;
    assert!(told.steps.last().unwrap().values.contains(&("sum".into(), sum.to_string())));
}

#[test]
fn a_short_run_makes_no_leap() {
    let text = "int i = 0; while (i < 20000) i++; assert(0);";
    assert_eq!(story(&Interpreter::leaping(&program(text, &checked())), 0).leaps, []);
}
