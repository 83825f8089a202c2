//! On random formulas the verdict is Z3's, and each recorded step says what is true.

use std::time::Duration;

use entail_api::{ExplainAnswer, Literal, LoopStep, Satisfiability, Switches};
use entail_explain::{Explainer, Problem};
use entail_logic::{Pool, Term, read_formula};
use entail_solver::{Answer, Budget, Context, Solver};
use fastrand::Rng;

use crate::ample;

const DECLARATIONS: &str = "(declare-const x Int) (declare-const y Int) (declare-const z Int)
    (declare-const r Real) (declare-const s Real) (declare-const p1 Bool) (declare-const b Bool)";

fn pick<'t>(rng: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[rng.usize(..choices.len())]
}

fn number(rng: &mut Rng, is_real: bool, depth: u32) -> String {
    let point = if is_real { ".0" } else { "" };
    let operand = |rng: &mut Rng| number(rng, is_real, depth.saturating_sub(1));
    match rng.u32(if depth == 0 { 0..4 } else { 0..13 }) {
        0 => format!("{}{point}", rng.u32(0..4)),
        1..=5 => pick(rng, if is_real { &["r", "s"] } else { &["x", "y", "z"] }).into(),
        6..=8 => format!("({} {} {})", pick(rng, &["+", "-"]), operand(rng), operand(rng)),
        9 => format!("(* (- {}{point}) {})", rng.u32(0..4), operand(rng)),
        10 => format!("(ite {} {} {})", formula(rng, 0), operand(rng), operand(rng)),
        11 if is_real => format!("(to_real {})", number(rng, false, depth - 1)),
        11 => format!("({} {})", pick(rng, &["abs", "-"]), operand(rng)),
        _ if is_real => format!("(/ {} 3.0)", operand(rng)),
        _ => format!("({} {} 2)", pick(rng, &["div", "mod"]), operand(rng)),
    }
}

fn formula(rng: &mut Rng, depth: u32) -> String {
    let operands = |rng: &mut Rng, count| {
        (0..count).map(|_| formula(rng, depth - 1)).collect::<Vec<_>>().join(" ")
    };
    let is_real = rng.u32(..3) == 0;
    match rng.u32(if depth == 0 { 0..8 } else { 0..16 }) {
        0 => pick(rng, &["p1", "b", "p1", "b", "true", "false"]).into(),
        1..=7 => {
            let op = pick(rng, &["=", "=", "=", "<", "<=", ">", ">=", "distinct"]);
            format!("({op} {} {})", number(rng, is_real, 1), number(rng, is_real, 2))
        }
        8 => format!("(not {})", operands(rng, 1)),
        9..=12 => {
            let op = pick(rng, &["and", "or", "or", "=>", "=", "xor", "distinct"]);
            format!("({op} {})", operands(rng, 2))
        }
        13 => format!("({} {})", pick(rng, &["ite", "xor", "and"]), operands(rng, 3)),
        14 => format!("(distinct x y {})", number(rng, false, 1)),
        _ => format!("(is_int {})", pick(rng, &["r", "(/ (to_real x) 2.0)"])),
    }
}

struct Referee<'a> {
    solver: Solver,
    pool: &'a mut Pool,
    explainer: &'a Explainer,
}

impl Referee<'_> {
    fn is_satisfiable(&mut self, formula: Term) -> bool {
        self.solver.push();
        self.solver.assert(self.pool, formula);
        let mut answer = self.solver.check(&Budget::new(Duration::from_millis(250)));
        self.solver.pop();
        // The incremental core is quicker, but can stall on mixed integers and reals.
        if matches!(answer, Answer::Unknown(_)) {
            let mut fresh = Context::new().solver();
            fresh.assert(self.pool, formula);
            answer = fresh.check(&ample());
        }
        assert!(!matches!(answer, Answer::Unknown(_)));
        answer == Answer::Sat
    }

    fn is_consistent(&mut self, literals: impl IntoIterator<Item = Literal>) -> bool {
        let constraints = literals.into_iter().map(|l| self.explainer.constraint(l).unwrap());
        let together = self.pool.and(constraints);
        self.is_satisfiable(together)
    }

    fn check_steps(&mut self, answer: &ExplainAnswer) {
        let (mut clauses, mut left) = (answer.clauses.clone(), Vec::new());
        for step in &answer.steps {
            match step {
                LoopStep::Model { true_variables, .. } => {
                    let holds = |l: &Literal| true_variables.contains(&l.abs()) == (*l > 0);
                    assert!(clauses.iter().all(|clause| clause.iter().any(holds)));
                }
                LoopStep::Pick { picked } => left = picked.clone(),
                LoopStep::Clash { origins, .. } => {
                    assert!(origins.iter().all(|origin| left.contains(origin)));
                    left = origins.clone();
                }
                LoopStep::Filter { tried, needed: false } => left.retain(|other| other != tried),
                LoopStep::Learn { clause } => {
                    assert_eq!(left, clause.iter().map(|literal| -literal).collect::<Vec<_>>());
                    assert!(!self.is_consistent(left.clone()), "consistent: {left:?}");
                    for member in &left {
                        let rest = left.iter().copied().filter(|other| other != member);
                        assert!(self.is_consistent(rest), "not minimal: {left:?}");
                    }
                    clauses.push(clause.clone());
                }
                _ => {}
            }
        }
    }
}

#[test]
fn verdicts_are_z3s_and_subsets_are_minimal() {
    let (mut unsatisfiable, mut substitutions) = (0, 0);
    let seeds = std::env::var("ENTAIL_TEST_SEEDS").map_or(64, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let assertion = |_| format!("(assert {})\n", formula(&mut rng, 2));
        let text = format!("{DECLARATIONS}\n{}", (0..6).map(assertion).collect::<String>());
        println!("{text}");
        let (context, mut pool) = (Context::new(), Pool::new());
        let formula = read_formula(&mut pool, &text).unwrap();
        let problem = Problem::of_formula(&pool, &formula);
        let explainer = Explainer::new(&context, &mut pool, &problem).unwrap();
        let solver = context.incremental_solver();
        let mut referee = Referee { solver, pool: &mut pool, explainer: &explainer };
        let expected = match referee.is_satisfiable(formula.term) {
            true => Satisfiability::Sat,
            false => Satisfiability::Unsat,
        };
        unsatisfiable += u64::from(expected == Satisfiability::Unsat);
        for switches in Switches::ALL {
            let answer = explainer.explain(referee.pool, switches, &ample(), |_, _| Ok(())).0;
            assert_eq!(answer.satisfiability, expected, "{switches:?}: {:?}", answer.reason);
            assert_eq!(answer.model.is_some(), expected == Satisfiability::Sat);
            assert_eq!(answer.certificate.is_some(), expected == Satisfiability::Unsat);
            referee.check_steps(&answer);
            let is_substitution = |step: &&LoopStep| matches!(step, LoopStep::Substitute { .. });
            substitutions += answer.steps.iter().filter(is_substitution).count();
        }
    }
    assert!((seeds / 6..seeds * 5 / 6).contains(&unsatisfiable), "{unsatisfiable}");
    assert!(substitutions > 50, "{substitutions}");
}
