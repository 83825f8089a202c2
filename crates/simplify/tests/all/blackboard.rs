//! Formulas of a few lines come out as a person would write them.

use std::fmt::Write;

use entail_logic::{Form, Pool, Reading, Term, infix};
use entail_simplify::{Plan, Strategy, is_in_form, simplify};
use entail_solver::Context;
use fastrand::Rng;

use crate::common::{ample, cases, read};

fn simplified(pool: &mut Pool, input: Term, plan: Plan) -> Term {
    let plan = Plan { reading: Reading::Infix, longest: Some(usize::MAX), ..plan };
    simplify(&Context::new(), pool, input, &plan, &ample(), &mut |_, _| {}).output()
}

#[track_caller]
fn check_with(table: &str, plan: impl Fn(&mut Pool, Term) -> Plan) {
    let mut wrong = String::new();
    for (text, expected) in table.trim().lines().map(|row| row.split_once(" ~> ").expect(row)) {
        let mut pool = Pool::new();
        let input = read(&mut pool, text);
        let plan = plan(&mut pool, input);
        let output = simplified(&mut pool, input, plan);
        if infix::line(&pool, output) != expected {
            writeln!(wrong, "{} ~> {}", text.trim(), infix::line(&pool, output)).unwrap();
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[track_caller]
fn check(table: &str) {
    check_with(table, |_, _| Plan::new(Strategy::Auto));
}

/// Symbols whose names start with `t` are not kept.
fn keeping(pool: &mut Pool, input: Term) -> Plan {
    let is_dropped = |&it: &Term| infix::line(pool, it).starts_with('t');
    let dropped = pool.constants(&[input]).into_iter().filter(is_dropped).collect();
    Plan { dropped, insists: true, ..Plan::new(Strategy::Auto) }
}

#[test]
fn regions_are_merged() {
    check(
        "(x > 0 && x < 10) || (x >= 10 && x < 20) || x == 20 ~> 0 < x <= 20
        x: bv32; (x > 0 && x < 10) || (x >= 10 && x < 20) || x == 20 ~> 0 < x <= 20
        x: real; (x > 0 && x < 1.5) || x == 1.5 || 1.5 < x < 2 ~> 0 < x < 2
        x == 1 || x == 2 || x == 3 || x == 4 || x == 7 ~> 1 <= x <= 4 || x == 7
        x, y: real; 0 <= y <= x <= 1 || 0 <= x <= y <= 1 ~> 0 <= y <= 1 && 0 <= x <= 1
        (x == 0 && 0 <= y <= 2) || (x == 1 && 0 <= y <= 1) || (x == 2 && y == 0) ~> x >= 0 && 0 <= y && x + y <= 2
        x < y || x > y ~> x != y
        x % 4 == 0 && 0 < x < 7 ~> x == 4
        x % 3 == 0 && x % 5 == 0 ~> x % 15 == 0
        x: bv32; (x & 16) == 0 && (x & 2) == 0 ~> (x & 18) == 0
        max(0, min(x, 10)) == x ~> 0 <= x <= 10
        z < 9 && 0 < x && y < z && x < y ~> 0 < x < y < z < 9
        x * x > 0 ~> x != 0",
    );
}

#[test]
fn boolean_structure_is_found() {
    check(
        r#"(p -> q) && (q -> p) ~> p <-> q
        (a && !b && c) || (!a && b && c) ~> (a xor b) && c
        (a && b) || (!a && c) || (b && c) ~> (a -> b) && (a || c)
        (a && c) || (a && d) || (b && c) || (b && d) ~> (a || b) && (c || d)
        s == "a" || (s != "a" && s == "b") ~> s == "a" || s == "b"
        (declare-datatype L ((red) (amber) (green))) (declare-const l L) (assert (distinct l red)) (assert (distinct l amber)) ~> l == green"#,
    );
}

#[test]
fn quantifiers_go_where_that_is_shorter() {
    check(
        "exists m: int. 5 * m > lo && m <= hi ~> 5 * hi > lo
        exists m: int. m div 4 == u && m < v ~> v > 4 * u
        forall t: int. t > x -> t > y ~> y <= x
        exists s: int, t: int. z == 4 * s + 6 * t ~> z % 2 == 0
        exists b: bool. (b && x > 0) || (!b && y > 0) ~> x > 0 || y > 0
        exists t: real. a < t && b < t && c < t && t < d && t < e && t < f ~> exists t: real. a < t < d && b < t < e && c < t < f
        forall i: int. f(i) > 3 || f(i) > 5 ~> forall i: int. f(i) > 3",
    );
}

#[test]
fn terms_are_shortened() {
    check(
        "p, q, r: bv16; (p | q) + (p & q) == r ~> p + q == r
        x, y, z, r: bv32; r == 2 * ((x + y - 2 * (x & y)) | z) - bvxor(x + y - 2 * (x & y), z) ~> r == z + bvxor(x, y)
        -1 * u + -1 * v >= -8 ~> u + v <= 8
        x^5 + y^4 > 0 ~> x^5 + y^4 > 0
        x div 2 > 3 ~> x >= 8
        r == x * x + 2 * x * y + y * y ~> r == (x + y)^2
        r == (x + 1) * (x - 1) + 1 ~> r == x * x
        r == a * c + a * d + b * c + b * d + e ~> r == (a + b) * (c + d) + e
        (x > y && r == x) || (x <= y && r == y) ~> r == max(x, y)
        r == max(x, y) + min(x, y) ~> r == x + y
        r == (if x > y then x - y else y - x) ~> r == abs(x - y)",
    );
}

#[test]
fn what_is_not_kept_goes_even_if_that_is_longer() {
    check_with(
        "y == 2 * t && 0 <= t <= 5 ~> 0 <= y <= 10 && y % 2 == 0
        y == 10 * t && 0 <= t <= 5 ~> 0 <= y <= 50 && y % 10 == 0
        y == t % 7 ~> 0 <= y < 7
        y == abs(t) ~> y >= 0
        y == min(t, 10) ~> y <= 10
        m == max(a, t) ~> a <= m
        t, y: bv32; y == (t & 1023) ~> y[31:10] == 0
        t, y: bv32; y == (t | 1) ~> y[0:0] == 1
        t, y: bv32; y == t << 4 ~> y[3:0] == 0
        z == 3 * t + 5 * t2 && t >= 0 && t2 >= 0 ~> z == 0 || z == 3 || (z != 7 && z >= 5)",
        keeping,
    );
    let mut pool = Pool::new();
    let input = read(&mut pool, "a, b, c, d, e, f, t: real; a < t < d && b < t < e && c < t < f");
    let plan = keeping(&mut pool, input);
    let output = simplified(&mut pool, input, plan);
    assert_eq!((pool.constants(&[output]).len(), pool.conjuncts(output).len()), (6, 9));
}

#[test]
fn weakening_leaves_something_and_brings_nothing_back() {
    check_with(
        "x > 0 && x < 10 && x != 5 ~> 0 < x < 10
        x > 0 ~> x > 0
        f(t) > 0 ~> f(t) > 0
        f(t) > 0 && a > 0 ~> a > 0",
        |pool, input| Plan { weaken: Some(None), ..keeping(pool, input) },
    );
}

/// A formula in which each of the variables occurs once, and its truth table.
fn read_once(rng: &mut Rng, variables: &[usize]) -> (String, Vec<bool>) {
    let (left, right) = match variables {
        [only] => return (format!("v{only}"), (0..128).map(|row| row >> only & 1 == 1).collect()),
        _ => variables.split_at(rng.usize(1..variables.len())),
    };
    let ((a, left), (b, right), kind) =
        (read_once(rng, left), read_once(rng, right), rng.usize(..4));
    let truth = |(a, b): (bool, bool)| [a && b, a || b, a != b, a && !b][kind];
    let text = format!("({a} {}{b})", ["&& ", "|| ", "xor ", "&& !"][kind]);
    (text, left.into_iter().zip(right).map(truth).collect())
}

#[test]
fn a_short_formula_is_recovered_from_its_truth_table() {
    for seed in 0..8 {
        let (known, truths) = read_once(&mut Rng::with_seed(seed), &[0, 1, 2, 3, 4, 5, 6]);
        let row = |row: usize| {
            let literal = |it: usize| format!("{}v{it}", if row >> it & 1 == 1 { "" } else { "!" });
            format!("({})", (0..7).map(literal).collect::<Vec<_>>().join(" && "))
        };
        let table: Vec<String> = (0..128).filter(|&it| truths[it]).map(row).collect();
        let mut pool = Pool::new();
        let [input, known] = [&table.join(" || "), &known].map(|it| read(&mut pool, it));
        let output = simplified(&mut pool, input, Plan::new(Strategy::Auto));
        let [ours, theirs] = [output, known].map(|it| Reading::Infix.tokens(&pool, it));
        assert!(ours <= theirs, "{} for {}", infix::line(&pool, output), infix::line(&pool, known));
    }
}

#[test]
fn normal_forms_are_minimal() {
    let forms = [
        (Form::Conjunctive, "(a && b) || (!a && c) || (b && c) ~> (!a || b) && (a || c)"),
        (Form::Disjunctive, "(a || b) && (x > 3 || x > 5) ~> (a && x > 3) || (b && x > 3)"),
        (Form::Disjunctive, "(a && b) || (!a && c) || (b && c) ~> (a && b) || (!a && c)"),
        (Form::Disjunctive, "(b && y == x) || (!b && y == 0) ~> (b && y == x) || (!b && y == 0)"),
        (
            Form::Conjunctive,
            "(p && q) || x * x == 2 * y * y + 3 ~> let t1 = x * x == 2 * y * y + 3; (p || t1) && (q || t1)",
        ),
        (Form::Negation, "!(a -> (b <-> c)) ~> a && ((b && !c) || (!b && c))"),
    ];
    for (form, row) in forms {
        check_with(row, |_, _| Plan { form: Some(form), ..Plan::new(Strategy::Auto) });
    }
}

#[test]
fn a_normal_form_of_many_symbols_is_found_by_syntax() {
    let (mut pool, row) = (Pool::new(), (0..30).map(|it| format!("a{it} && ")).collect::<String>());
    let input = read(&mut pool, &format!("{row}(p || q || (p && r))"));
    let output = simplified(
        &mut pool,
        input,
        Plan { form: Some(Form::Disjunctive), ..Plan::new(Strategy::Auto) },
    );
    assert!(is_in_form(&pool, output, Form::Disjunctive));
    assert_eq!(pool.args(output).len(), 2);
}

#[test]
fn normal_forms_keep_the_meaning() {
    let forms = [Form::Conjunctive, Form::Disjunctive, Form::Negation].into_iter().cycle();
    for (mut case, form) in cases(12).zip(forms) {
        let output =
            case.simplify(&Plan { form: Some(form), ..Plan::new(Strategy::Rewrite) }).output();
        assert!(is_in_form(&case.pool, output, form), "{form:?}: {}", case.beside(output));
        assert!(case.truths_of(output) == case.truths, "{}", case.beside(output));
    }
}
