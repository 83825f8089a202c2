//! `exercise`: grades and shown states agree with brute force, and only solvable ones are posed.

use entail_api::ImpliesVerdict::Holds;
use entail_api::{
    Answer, Exercise, ExerciseAnswer, ExerciseKind, ExerciseRequest, ExerciseState, Request,
};
use entail_present::prelude::*;

use crate::common::{failure, report};

const DOUBLING: &str = "int main(void) {
  unsigned char x = 0, y = 0;
  while (x < 10) { x++; y += 2; }
  assert(y == 20);
}";

const NESTED: &str = "#define N 5
typedef unsigned char byte;
int main(void) {
  int sum = 0, unread = 7, a[2] = {1, 2};
  for (int i = 0; i < N; i++)
    for (int j = 0; j < 3; j++) sum++;
  for (int k = 0; k < 2; k++) sum += __VERIFIER_nondet_bool();
  assert(sum >= 15);
}";

/// Counts 0, 1, 2 in two bits. The unreachable 3 leads to itself.
const BITS: &str = "node Bits() returns (low, high: bool);
let
  low = false -> pre low = pre high;
  high = false -> pre low;
  check not (low and high);
tel";

const NATURALS: &str = include_str!("../../../../examples/verify/naturals.lus");

fn request(input: &str, shorter_than: Option<usize>, answers: &[&str]) -> Request {
    let kind = shorter_than.map_or(ExerciseKind::Invariant, |_| ExerciseKind::Shorter);
    let answers = answers.iter().map(|it| it.to_string()).collect();
    let exercise = Exercise { kind, shorter_than, answers, ..Exercise::default() };
    Request::of(ExerciseRequest { exercise, ..ExerciseRequest::default() }, input)
}

/// The headline's verdict and sentence, and the answer.
#[track_caller]
fn grade(request: Request) -> (String, ExerciseAnswer) {
    let report = report(request);
    let headline = report.headline();
    let Answer::Exercise(answer) = report.answer else { panic!("another job's answer") };
    let all_hold = !answer.conditions.is_empty() && held(&answer).iter().all(|&it| it);
    assert_eq!(answer.certificate.is_some(), all_hold);
    (format!("{}: {}", headline.verdict, headline.sentence), answer)
}

#[track_caller]
fn check(input: &str, shorter_than: Option<usize>, answers: &[&str], expected: &str) {
    let (said, _) = grade(request(input, shorter_than, answers));
    assert!(said.starts_with(expected), "{answers:?}: {said}");
}

fn held(answer: &ExerciseAnswer) -> Vec<bool> {
    answer.conditions.iter().map(|it| it.verdict == Holds).collect()
}

#[test]
fn c_grades_and_states_agree_with_brute_force() {
    type Atom = (&'static str, fn(u8, u8) -> bool);
    let atoms: [Atom; 7] = [
        ("1", |_, _| true),
        ("x <= 10", |x, _| x <= 10),
        ("x < 10", |x, _| x < 10),
        ("y == 2 * x", |x, y| i32::from(y) == 2 * i32::from(x)),
        ("y % 2 == 0", |_, y| y % 2 == 0),
        ("y / x == 2", |x, y| x != 0 && y / x == 2),
        ("(x ? y > x : !y)", |x, y| if x != 0 { y > x } else { y == 0 }),
    ];
    let mut grades = Vec::new();
    for (position, (left, first)) in atoms.iter().enumerate() {
        for (right, second) in &atoms[position..] {
            let text = format!("{left} && {right}");
            let holds = |(x, y)| first(x, y) && second(x, y);
            let round = |(x, y): (u8, u8)| (x + 1, y.wrapping_add(2));
            let is_lost = |state: (u8, u8)| holds(state) && state.0 < 10 && !holds(round(state));
            let is_unsafe = |(x, y)| holds((x, y)) && x >= 10 && y != 20;
            let all = || (0..=255).flat_map(|x| (0..=255).map(move |y| (x, y)));
            let expected = [holds((0, 0)), !all().any(is_lost), !all().any(is_unsafe)];

            let (_, answer) = grade(request(DOUBLING, None, &[&text]));
            assert_eq!(held(&answer), expected, "{text}");
            let read = |it: &ExerciseState| -> (u8, u8) {
                (it.values["x"].parse().unwrap(), it.values["y"].parse().unwrap())
            };
            let shown = |at: usize| Vec::from_iter(answer.conditions[at].states.iter().map(read));
            assert!(expected[0] || shown(0) == [(0, 0)], "{text}");
            assert!(expected[1] || is_lost(shown(1)[0]) && shown(1)[1] == round(shown(1)[0]));
            assert!(expected[2] || is_unsafe(shown(2)[0]), "{text}");
            grades.push(expected);
        }
    }
    assert!(grades.contains(&[true; 3]) && (0..3).all(|at| grades.iter().any(|it| !it[at])));
}

#[test]
fn each_loop_has_an_invariant_in_its_own_scope() {
    let outer = "0 <= i && i <= N && sum == 3 * i";
    let inner = "0 <= i && i < N && 0 <= j && j <= 3 && sum == 3 * i + j";
    let last = "0 <= k && 15 <= sum && sum - 15 <= k && k <= 2";
    let check = |answers: [&str; 3], expected| check(NESTED, None, &answers, expected);
    check([outer, inner, last], "Correct");
    let unread = [outer, inner].map(|it| format!("{it} && (byte)unread == 7 && a[1] == 2"));
    check([&unread[0], &unread[1], last], "Correct");
    check([outer, "j == 1", last], "Initiation fails: The invariant can be false when line 6");
    check([outer, inner, "k == 1"], "Initiation fails: The invariant can be false when line 7");
    check([outer, "1", last], "Consecution fails: A round of the loop at line 5");
    let lost = "Consecution fails: A round of the loop at line 7 can make its invariant false, \
                given the input 1.";
    check([outer, inner, "sum == 15"], lost);
    check(
        [outer, inner, "1"],
        "Safety fails: The invariant allows a state from which the program fails at line 8",
    );
    let (_, weak) = grade(request(NESTED, None, &[outer, inner, "1"]));
    assert!(weak.conditions[2].states[0].values["sum"].parse::<i32>().unwrap().abs() <= 4);
    assert!(failure(request(NESTED, None, &["1"])).message.contains("takes 3 answers, not 1"));

    let unreadable =
        ["j >= 0", "sum = 0", "sum++", "main()", "sum >", "1); (", "", "x /*", "é ≤ 1", "#if"];
    for text in unreadable {
        let (said, answer) = grade(request(NESTED, None, &[outer, inner, text]));
        assert!(said.starts_with("Not understood"), "{text}: {said}");
        assert_eq!(answer.blanks[2].error.as_ref().and_then(|it| it.line), Some(1), "{text}");
    }
    let (_, answer) = grade(request(NESTED, None, &[outer, "\u{feff}i\u{a0}< k\r\n", last]));
    assert_eq!(answer.blanks[1].error.as_ref().and_then(|it| it.column), Some(5));
}

#[test]
fn lustre_grades_and_states_agree_with_brute_force() {
    let names = ["not low and not high", "low and not high", "not low and high", "low and high"];
    let next = [1, 2, 0, 3];
    for set in 0..16 {
        let has = |state: usize| set >> state & 1 == 1;
        let members = (0..4).filter(|&it| has(it));
        let text: String = members.clone().map(|it| format!(" or {}", names[it])).collect();
        let expected = [has(0), members.clone().all(|it| has(next[it])), !has(3)];

        let (_, answer) = grade(request(BITS, None, &[&format!("false{text}")]));
        assert_eq!(held(&answer), expected, "{text}");
        let read = |it: &ExerciseState| {
            usize::from(it.values["low"] == "true") + 2 * usize::from(it.values["high"] == "true")
        };
        let shown = |at: usize| Vec::from_iter(answer.conditions[at].states.iter().map(read));
        assert!(expected[0] || shown(0) == [0]);
        assert!(expected[1] || matches!(shown(1)[..], [a, b] if has(a) && next[a] == b && !has(b)));
        assert!(expected[2] || shown(2) == [3]);
    }
}

#[test]
fn a_lustre_invariant_reads_called_nodes_but_calls_none() {
    check(NATURALS, None, &["OK"], "Consecution fails");
    check(NATURALS, None, &["Natural_1.N >= 0"], "Correct");
    check(NATURALS, None, &["true -> pre Natural_1.N >= 0"], "Correct");
    check(NATURALS, None, &["pre Natural_1.N >= 0"], "Initiation fails");
    check(NATURALS, None, &["true"], "Safety fails: The invariant allows a step at which `OK`");
    for text in ["Natural() >= 0", "true; assert false", "1", "N >= 0", "", "OK tel", "(OK, OK)"] {
        check(NATURALS, None, &[text], "Not understood");
    }
}

#[test]
fn a_formula_must_be_equivalent_and_short() {
    let formula = "x >= 3 || x >= 5 && y > 0";
    let check = |answer, expected| check(formula, Some(5), &[answer], expected);
    check(" x\u{a0}>= 3\r\n", "Correct: Your formula is equivalent, and has 4 characters.");
    check("x >= 3 + 0", "Too long");
    check("(>= x 3)", "Too long");
    check("z > 2", "Not understood: the formula has no symbol `z`");
    check("x >", "Not understood");
    check("x: real; x >= 3", "Not understood");
    for (answer, direction, x) in [("x > 3", 0, "3"), ("x > 1", 1, "2")] {
        let (said, graded) = grade(request(formula, Some(5), &[answer]));
        assert!(said.starts_with("Not equivalent"), "{said}");
        assert_eq!(held(&graded), [direction != 0, direction != 1]);
        assert_eq!(graded.conditions[direction].model.as_ref().unwrap()["x"], x);
    }
    let defined = "(declare-const x Int) (define-fun f () Bool (or (> x 2) (> x 4))) (assert f)";
    self::check(defined, Some(4), &["f"], "Not understood");
}

#[test]
fn an_answer_is_read_under_the_sorts_of_the_question() {
    let (reals, integers) = ("x: real; x > 0 || x > 7", "x > 0 || x > 7");
    check(reals, Some(9), &["x >= 1"], "Not equivalent");
    check(integers, Some(9), &["x >= 1"], "Correct");
    check(integers, Some(9), &["x > 0.5"], "Correct");
    for answer in ["x: int; x >= 1", "(declare-const x Int) (assert (>= x 1))"] {
        check(reals, Some(99), &[answer], "Not understood");
    }
}

#[test]
fn only_solvable_exercises_are_posed_and_none_tells_its_solution() {
    for program in
        [DOUBLING, BITS, NATURALS, include_str!("../../../../examples/verify/counting-loop.c")]
    {
        let (said, answer) = grade(request(program, None, &[]));
        assert!(said.starts_with("Exercise"), "{said}");
        assert_eq!(answer, ExerciseAnswer { blanks: answer.blanks.clone(), ..Default::default() });
    }
    let mut open = request("x >= 3 || x >= 5", Some(0), &[]);
    open.get_mut::<ExerciseRequest>().unwrap().exercise.shorter_than = None;
    assert!(matches!(grade(open).1.shorter_than, Some(4 | 5)));

    let recursive = "int f(int n) { return n ? f(n - 1) : 0; } int main() { assert(!f(3)); }";
    let refused = [
        (&*DOUBLING.replace("20", "21"), None, "can fail at line 4"),
        ("int main() { int x = 1; assert(x); }", None, "no loop"),
        (recursive, None, "recurses"),
        (&BITS.replace("low and high", "high"), None, "fails"),
        ("(assert true)", None, "a C or a Lustre program"),
        ("x >= 3 || x >= 5", Some(2), "no formula shorter than 2"),
        ("x >= 3 || x >= 5", Some(99), "short enough"),
        ("p", Some(1), "no shorter formula"),
    ];
    for (input, limit, why) in refused {
        let message = failure(request(input, limit, &[])).message;
        assert!(message.contains(why), "{input}: {message}");
    }
}
