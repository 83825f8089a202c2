//! A conjunction as constraints over variables that have few values.

use entail_logic::{Model, Op, Pool, Sort, Term, TermMap, Value};
use entail_solver::Budget;

/// Bit `i` stands for a variable's least value plus `i`.
pub(super) type Domain = u128;

/// A constraint with more combinations of values has no table, and waits until few are left.
const MOST_ROWS: usize = 100_000;
/// Of all tables together.
const MOST_ENTRIES: usize = 4_000_000;
const MOST_STEPS: usize = 2_000_000;

pub(super) struct Variable {
    constant: Term,
    least: i64,
    pub size: usize,
}

pub(super) struct Network {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
}

pub(super) struct Constraint {
    pub scope: Vec<usize>,
    /// The last one's value is the constraint's.
    steps: Vec<Step>,
    /// For each combination of values of the other variables, those that the last may have.
    pub table: Option<Vec<Domain>>,
}

enum Step {
    Number(i64),
    /// A position in the scope, and the least value.
    Variable(usize, i64),
    /// On earlier steps.
    Apply(Op, Vec<usize>),
}

impl Network {
    /// `None` unless the conjuncts bound each constant closely, and are all arithmetic.
    pub fn new(pool: &Pool, formula: Term, budget: &Budget) -> Option<Network> {
        let (conjuncts, mut bounds) = (pool.conjuncts(formula), TermMap::default());
        for (constant, low, high) in conjuncts.iter().filter_map(|&it| bound(pool, it)) {
            let known = bounds.entry(constant).or_insert((low, high));
            *known = (low.max(known.0), high.min(known.1));
        }
        let variable = |constant: Term| {
            let (least, most) =
                if pool.is_bool(constant) { (0, 1) } else { *bounds.get(&constant)? };
            let span =
                most.checked_sub(least).filter(|it| (0..Domain::BITS.into()).contains(it))?;
            Some(Variable { constant, least, size: span as usize + 1 })
        };
        let mut constants = pool.constants(&[formula]);
        constants.sort_by_key(|it| it.index());
        let variables = constants.into_iter().map(variable);
        let variables: Vec<Variable> = variables.collect::<Option<_>>()?;
        let numbers: TermMap<usize> = variables.iter().map(|it| it.constant).zip(0..).collect();
        let (mut constraints, mut entries, mut steps) = (Vec::new(), 0, 0);
        for conjunct in conjuncts.into_iter().filter(|&it| bound(pool, it).is_none()) {
            let mut constraint = Constraint::new(pool, conjunct, &numbers, &variables)?;
            if entries < MOST_ENTRIES {
                constraint.table = constraint.tabulated(&variables, budget);
            }
            entries += constraint.table.as_ref().map_or(0, Vec::len);
            steps += constraint.steps.len();
            constraints.push(constraint);
            if budget.is_spent() || steps > MOST_STEPS {
                return None;
            }
        }
        Some(Network { variables, constraints })
    }

    /// Of each variable's position among its values.
    pub fn model(&self, pool: &Pool, positions: &[usize]) -> Model {
        let mut model = Model::default();
        for (variable, &position) in self.variables.iter().zip(positions) {
            let value = match pool.sort(variable.constant) {
                Sort::Bool => Value::Bool(position == 1),
                _ => Value::Int((variable.least + position as i64).into()),
            };
            if let Some(symbol) = pool.as_variable(variable.constant) {
                model.set(symbol, value);
            }
        }
        model
    }
}

impl Constraint {
    fn new(
        pool: &Pool,
        conjunct: Term,
        numbers: &TermMap<usize>,
        variables: &[Variable],
    ) -> Option<Constraint> {
        use Op::*;
        let (mut scope, mut steps, mut positions) = (Vec::new(), Vec::new(), TermMap::default());
        for term in pool.postorder(&[conjunct]) {
            positions.insert(term, steps.len());
            steps.push(match (numbers.get(&term), pool.op(term)) {
                (Some(&variable), _) => {
                    scope.push(variable);
                    Step::Variable(scope.len() - 1, variables[variable].least)
                }
                (_, op @ (Not | And | Or | Ite | Eq | Distinct | Le | Lt | Ge | Gt))
                | (_, op @ (Neg | Add | Sub | Mul | Div | Mod)) => {
                    Step::Apply(op, pool.args(term).iter().map(|it| positions[it]).collect())
                }
                _ => Step::Number(term.as_bool().map(i64::from).or_else(|| number(pool, term))?),
            });
        }
        (!scope.is_empty()).then_some(Constraint { scope, steps, table: None })
    }

    /// At these positions among the values of its scope. A product that wraps gives a wrong answer,
    /// which the interpreter then rejects.
    pub fn holds(&self, positions: &[usize], values: &mut Vec<i64>) -> bool {
        values.clear();
        for step in &self.steps {
            values.push(match step {
                Step::Number(number) => *number,
                Step::Variable(at, least) => least + positions[*at] as i64,
                Step::Apply(op, operands) => apply(*op, operands, values),
            });
        }
        values.last() == Some(&1)
    }

    fn tabulated(&self, variables: &[Variable], budget: &Budget) -> Option<Vec<Domain>> {
        let sizes: Vec<usize> = self.scope.iter().map(|&it| variables[it].size).collect();
        let count =
            sizes.iter().try_fold(1, |all, size| Some(all * size).filter(|&it| it <= MOST_ROWS))?;
        let (last, mut positions, values) =
            (sizes.len() - 1, vec![0; sizes.len()], &mut Vec::new());
        let row = |mut row: usize| {
            for at in (0..last).rev() {
                (positions[at], row) = (row % sizes[at], row / sizes[at]);
            }
            let mut allowed = 0;
            for position in 0..sizes[last] {
                positions[last] = position;
                allowed |= Domain::from(self.holds(&positions, values)) << position;
            }
            (!budget.is_spent()).then_some(allowed)
        };
        (0..count / sizes[last]).map(row).collect()
    }
}

fn apply(op: Op, operands: &[usize], values: &[i64]) -> i64 {
    let (at, mut all) = (|at: usize| values[operands[at]], operands.iter().map(|&it| values[it]));
    match op {
        Op::Not => 1 - at(0),
        Op::And => all.all(|it| it == 1).into(),
        Op::Or => all.any(|it| it == 1).into(),
        Op::Ite => at(if at(0) == 1 { 1 } else { 2 }),
        Op::Eq => (at(0) == at(1)).into(),
        Op::Distinct => (at(0) != at(1)).into(),
        Op::Le => (at(0) <= at(1)).into(),
        Op::Lt => (at(0) < at(1)).into(),
        Op::Ge => (at(0) >= at(1)).into(),
        Op::Gt => (at(0) > at(1)).into(),
        Op::Neg => at(0).wrapping_neg(),
        Op::Add => all.fold(0, i64::wrapping_add),
        Op::Sub => all.skip(1).fold(at(0), i64::wrapping_sub),
        Op::Mul => all.fold(1, i64::wrapping_mul),
        Op::Div => at(0).checked_div_euclid(at(1)).unwrap_or(0),
        _ => at(0).checked_rem_euclid(at(1)).unwrap_or(0),
    }
}

fn number(pool: &Pool, term: Term) -> Option<i64> {
    pool.value(term)?.as_int()?.try_into().ok()
}

/// The constant that a conjunct compares with a number, and the least and greatest values it leaves.
fn bound(pool: &Pool, conjunct: Term) -> Option<(Term, i64, i64)> {
    let (op, atom) = match (pool.op(conjunct), pool.args(conjunct)) {
        (Op::Not, &[atom]) => (pool.op(atom).negated()?, atom),
        (op, _) => (op, conjunct),
    };
    let &[a, b] = pool.args(atom) else { return None };
    let (op, constant, limit) = match number(pool, a) {
        Some(limit) => (op.mirrored()?, b, limit),
        None => (op, a, number(pool, b)?),
    };
    pool.as_variable(constant)?;
    match op {
        Op::Le => Some((constant, i64::MIN, limit)),
        Op::Lt => Some((constant, i64::MIN, limit.checked_sub(1)?)),
        Op::Ge => Some((constant, limit, i64::MAX)),
        Op::Gt => Some((constant, limit.checked_add(1)?, i64::MAX)),
        Op::Eq => Some((constant, limit, limit)),
        _ => None,
    }
}
