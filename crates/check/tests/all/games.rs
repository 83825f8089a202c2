//! Witnesses on a contract, and on single runs: those that are accepted, and those that are not.

use std::time::Duration;

use entail_check::{Checker, Game, PinnedRun, Stipulated, Trap, Unproved, Viable};
use entail_logic::{Op, Pool, Sort, Term, read_formula};
use entail_solver::{Budget, Context};
use entail_systems::{Latch, TransitionSystem};

/// The input `x` is not negative, and `s` is the output `y` of the step before, at first 0.
struct Contract {
    pool: Pool,
    game: Game,
}

impl Contract {
    fn new(promises: &[&str]) -> Contract {
        let mut pool = Pool::new();
        let [x, y, s] = ["x", "y", "s"].map(|name| pool.fresh_constant(name, Sort::Int));
        let mut read = |text: &str| formula(&mut pool, text);
        let system = TransitionSystem {
            inputs: vec![x, y],
            latches: vec![Latch { variable: s, next: y }],
            init: read("(= s 0)"),
            definitions: Vec::new(),
            assumptions: ["(>= x 0)"].iter().chain(promises).map(|text| read(text)).collect(),
            axioms: Vec::new(),
            properties: Vec::new(),
        };
        let game =
            Game::new(&mut pool, &system, &[y], &Vec::from_iter(1..=promises.len())).unwrap();
        Contract { pool, game }
    }

    fn accepts<T>(
        &mut self,
        texts: &[&str],
        check: impl FnOnce(Checker, &mut Pool, &Game, Vec<Term>) -> Result<T, Unproved>,
    ) -> bool {
        let formulas = texts.iter().map(|text| formula(&mut self.pool, text)).collect();
        let (context, budget) = (Context::new(), Budget::new(Duration::from_secs(60)));
        match check(Checker::new(&context, &budget), &mut self.pool, &self.game, formulas) {
            Err(Unproved::Unknown(why)) => panic!("{texts:?}: {why}"),
            checked => checked.is_ok(),
        }
    }
}

fn formula(pool: &mut Pool, text: &str) -> Term {
    let declarations = "(declare-const x Int) (declare-const y Int) (declare-const s Int)";
    read_formula(pool, &format!("{declarations} (assert {text})")).unwrap().term
}

#[test]
fn viable_states() {
    let table = [
        ("(<= s 5)", true),
        ("(= s 0)", true),
        ("true", false),
        ("(= s 1)", false),
        ("(<= s y 5)", false),
    ];
    for (states, expected) in table {
        let accepted = Contract::new(&["(<= s 5)", "(<= y x)"])
            .accepts(&[states], |it, pool, game, all| it.realizable(pool, game, Viable(all[0])));
        assert_eq!(accepted, expected, "{states}");
    }
}

#[test]
fn traps() {
    let table: [(&[&str], bool); 7] = [
        (&["(> s 5)", "(and (> s 5) (>= x 0))", "true", "(> x 5)"], true),
        // No first state is in it.
        (&["(> s 5)", "(and (> s 5) (>= x 0))"], false),
        // It leads into no earlier trap, or can be escaped.
        (&["true", "(> x 5)"], false),
        (&["(> s 5)", "(and (> s 5) (>= x 0))", "true", "(> x 4)"], false),
        // There is no move, or it is not allowed, or it knows the output.
        (&["true", "false"], false),
        (&["(> s 5)", "(> s 5)", "true", "(> x 5)"], false),
        (&["true", "(> x y 0)"], false),
    ];
    for (texts, expected) in table {
        let accepted =
            Contract::new(&["(<= s 5)", "(>= y x)"]).accepts(texts, |it, pool, game, all| {
                let traps = all.chunks(2).map(|pair| Trap { states: pair[0], moves: pair[1] });
                it.unrealizable(pool, game, traps.collect())
            });
        assert_eq!(accepted, expected, "{texts:?}");
    }
}

#[test]
fn deadlocks() {
    const START: &str = "(and (= s 0) (= x 6) (= y 6))";
    let table: [(&[&str], &[usize], bool); 7] = [
        (&[START, "(= x 0)"], &[1], true),
        (&[START, "(= x 0)"], &[2], false),
        (&[START, "(and (= x 1) (= y 0))"], &[2], false),
        (&[START, "(= x (- 1))"], &[1], false),
        (&["(and (= s 0) (= x 7) (= y 6))", "(= x 0)"], &[1], false),
        (&["(and (= s 6) (= x 0))"], &[1], false),
        (&["(and (= s 0) (= x 0) (= x 1))"], &[1], false),
    ];
    for (texts, conflict, expected) in table {
        let accepted = Contract::new(&["(<= s 5)", "(>= y x)"])
            .accepts(texts, |it, pool, game, steps| {
                it.deadlock(pool, game, PinnedRun { steps }, conflict)
            });
        assert_eq!(accepted, expected, "{texts:?}");
    }
}

#[test]
fn runs_to_a_goal() {
    let table: [(&[&str], bool); 9] = [
        (&["(and (= s 0) (= x 0) (= y 3))", "(= x 0)"], true),
        (&["(and (= s 0) (= x 0) (= y (div 1 0)) (= (div 1 0) 3))", "(= x 0)"], true),
        // No values meet these, so they would imply anything.
        (&["(and (= s 0) (= (div 1 0) 3))", "(= (div (+ 0 1) 0) 4)"], false),
        (&["(and (= s 0) (= (div 1 0) (+ (div 1 0) 1)))"], false),
        (&["(and (= s 0) (= (div 1 0) 0) (= (div (div 1 0) 0) 1) (= (div 0 0) 2))"], false),
        (&["(and (= s 0) (= (div 4 2) 3))"], false),
        (&["(and (= s 0) (= x 0) (= y 2))", "(= x 0)"], false),
        (&["(and (= s 0) (= x 0) (= y 2))", "(and (= x 0) (= s 3))"], false),
        (&[], false),
    ];
    for (texts, expected) in table {
        let accepted = Contract::new(&[]).accepts(texts, |it, pool, game, steps| {
            let operands = [game.system().latches[0].variable, pool.int(3)];
            let never = pool.app(Op::Lt, &operands);
            it.reaching(pool, (game.system(), &Stipulated::default()), PinnedRun { steps }, never)
        });
        assert_eq!(accepted, expected, "{texts:?}");
    }
}
