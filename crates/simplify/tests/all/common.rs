//! What the tests share.

use std::time::Duration;

use entail_check::Chain;
use entail_logic::random::{Generator, RANGE, all_models, value_table};
use entail_logic::{Model, Op, Pool, Sort, Term, Value, infix, read_formula};
use entail_simplify::{Plan, Style, simplify};
use entail_solver::{Budget, Context};

pub fn ample() -> Budget {
    Budget::new(Duration::from_secs(120))
}

#[track_caller]
pub fn read(pool: &mut Pool, text: &str) -> Term {
    read_formula(pool, text).expect(text).term
}

/// Every combination of the optional rules.
pub fn styles() -> impl Iterator<Item = Style> {
    (0..8).map(|bits| Style {
        merge_equalities: bits & 1 != 0,
        split_ites: bits & 2 != 0,
        lift_bits: bits & 4 != 0,
    })
}

/// A random formula with its truth table.
pub struct Case {
    pub pool: Pool,
    pub generator: Generator,
    pub formula: Term,
    pub models: Vec<Model>,
    pub truths: Vec<bool>,
}

/// Satisfiable formulas whose models can all be listed: integers are bounded, and there are no reals.
pub fn cases(count: usize) -> impl Iterator<Item = Case> {
    (0..).filter_map(Case::new).take(count)
}

impl Case {
    fn new(seed: u64) -> Option<Case> {
        let sorts = Some(Generator::usual_sorts(seed)).filter(|sorts| sorts[0] != Sort::Real)?;
        let mut pool = Pool::new();
        let mut generator = Generator::new(&mut pool, seed, &sorts);
        let mut parts: Vec<Term> = (0..3).map(|_| generator.formula(&mut pool, 3)).collect();
        for &variable in &generator.variables {
            if *pool.sort(variable) == Sort::Int {
                let (least, greatest) = (pool.int(-RANGE), pool.int(RANGE));
                parts.push(pool.app(Op::Le, &[least, variable]));
                parts.push(pool.app(Op::Le, &[variable, greatest]));
            }
        }
        let formula = pool.and(parts);
        let models = all_models(&pool, &generator.variables);
        let truths = truths(&pool, &models, formula).filter(|truths| truths.contains(&true))?;
        Some(Case { pool, generator, formula, models, truths })
    }

    pub fn simplify(&mut self, plan: &Plan) -> Chain {
        simplify(&Context::new(), &mut self.pool, self.formula, plan, &ample(), &mut |_, _| {})
            .proof
    }

    #[track_caller]
    pub fn truths_of(&self, formula: Term) -> Vec<bool> {
        truths(&self.pool, &self.models, formula).expect("no division by zero")
    }

    /// For a failure's message.
    pub fn beside(&self, other: Term) -> String {
        format!(
            "{}\nand\n{}",
            infix::line(&self.pool, self.formula),
            infix::line(&self.pool, other)
        )
    }
}

/// `None` if the formula has integer division, whose value at zero brute force cannot list.
pub fn truths(pool: &Pool, models: &[Model], formula: Term) -> Option<Vec<bool>> {
    let may_be_zero = |divisor| pool.value(divisor).is_none_or(|by| *by == Value::Int(0.into()));
    let is_open =
        |term| matches!(pool.op(term), Op::Div | Op::Mod) && may_be_zero(pool.args(term)[1]);
    if pool.postorder(&[formula]).into_iter().any(is_open) {
        return None;
    }
    let values = value_table(pool, models, formula).into_iter();
    values.map(|value| Some(value? == Value::Bool(true))).collect()
}

pub fn implies(premise: &[bool], conclusion: &[bool]) -> bool {
    premise.iter().zip(conclusion).all(|(premise, conclusion)| premise <= conclusion)
}
