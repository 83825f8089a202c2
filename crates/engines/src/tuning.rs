//! Z3's settings for the many small questions that the engines ask.

use entail_logic::{Op, Pool, Term};
use entail_solver::{Context, Solver};

/// Z3's older arithmetic solver, which is the quicker on small linear problems and weak on others.
const SIMPLEX: u32 = 2;

/// No two variables are multiplied or divided.
pub fn is_linear(pool: &Pool, roots: &[Term]) -> bool {
    let is_constant = |&term: &Term| {
        pool.value(term).is_some()
            || pool.op(term) == Op::Neg && pool.value(pool.args(term)[0]).is_some()
    };
    pool.postorder(roots).into_iter().all(|term| match (pool.op(term), pool.args(term)) {
        (Op::Mul, factors) => factors.iter().filter(|factor| !is_constant(factor)).count() < 2,
        (Op::Div | Op::Mod | Op::RealDiv, [_, divisors @ ..]) => divisors.iter().all(is_constant),
        (op, _) => !matches!(op, Op::ToInt | Op::IsInt),
    })
}

pub fn solver(context: &Context, is_linear: bool, seed: u32) -> Solver {
    let mut solver = context.incremental_solver();
    solver.set_number("random_seed", seed);
    if is_linear {
        solver.set_number("arith.solver", SIMPLEX);
    }
    solver
}
