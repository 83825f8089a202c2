//! Seeded random formulas over narrow sorts, and brute force over all their models: the independent
//! reference in the tests of every crate.

mod operators;
mod structures;

use fastrand::Rng;
use num_rational::BigRational;

pub use self::operators::applications_to_literals;
pub use self::structures::{STRUCTURES, structured_formula};
use crate::{ArrayValue, Evaluator, Model, Op, Pool, Sort, Term, Value};

pub const WIDTH: u32 = 3;
/// Brute force tries each integer from minus this to this, and each real half as far in halves.
pub const RANGE: i64 = 4;

pub struct Generator {
    pub rng: Rng,
    pub variables: Vec<Term>,
    /// What was generated before, to be used again so that formulas share and repeat parts.
    made: Vec<Term>,
}

impl Generator {
    /// With one variable, named `v0`, `v1` and so on, for each sort given.
    pub fn new(pool: &mut Pool, seed: u64, sorts: &[Sort]) -> Generator {
        let variable =
            |(i, sort): (usize, &Sort)| pool.fresh_constant(&format!("v{i}"), sort.clone());
        let variables = sorts.iter().enumerate().map(variable).collect();
        Generator { rng: Rng::with_seed(seed), variables, made: Vec::new() }
    }

    /// Mixes of variables that brute force can cover, one for each seed in turn.
    pub fn usual_sorts(seed: u64) -> Vec<Sort> {
        let (bits, bit) = (Sort::BitVec(WIDTH), Sort::BitVec(1));
        match seed % 6 {
            0 => vec![Sort::Bool; 5],
            1 => vec![bits.clone(), bits, Sort::Bool],
            2 => vec![Sort::Int, Sort::Int, Sort::Bool],
            3 => vec![bits, Sort::BitVec(2), bit.clone(), bit],
            4 => vec![Sort::Real, Sort::Real, Sort::Bool],
            _ => vec![Sort::array(bit.clone(), Sort::BitVec(2)), bit.clone(), bit, Sort::BitVec(2)],
        }
    }

    pub fn formula(&mut self, pool: &mut Pool, depth: u32) -> Term {
        self.term(pool, &Sort::Bool, depth)
    }

    /// With quantifiers nested up to `depth` deep. Their variables are named after the constants,
    /// so they clash with those and with one another.
    pub fn quantified(&mut self, pool: &mut Pool, depth: u32) -> Term {
        let plain = self.formula(pool, 3);
        if depth == 0 {
            return plain;
        }
        let inner = self.quantified(pool, depth - 1);
        let variable = self.variables[self.rng.usize(..self.variables.len())];
        let quantifier = self.pick(&[Op::Forall, Op::Exists]);
        let closed = pool.quantify(quantifier, &[variable], inner);
        let (first, second) = (self.pick(&[Op::Or, Op::Xor]), self.pick(&[Op::And, Op::Eq]));
        let neighbour = self.pick(&[plain, closed, inner]);
        let both = pool.app(first, &[plain, closed]);
        pool.app(second, &[both, neighbour])
    }

    pub fn term(&mut self, pool: &mut Pool, sort: &Sort, depth: u32) -> Term {
        let earlier: Vec<Term> = (self.made.iter().copied())
            .filter(|&term| pool.sort(term) == sort && pool.depth(term) <= depth as usize + 2)
            .collect();
        if let Some(term) = self.rng.choice(earlier).filter(|_| self.rng.u8(..5) == 0) {
            return term;
        }
        if depth == 0 || *sort != Sort::Bool && self.rng.u8(..3) == 0 {
            return self.leaf(pool, sort);
        }
        let (op, sorts) = self.operator(pool, sort);
        let args: Vec<Term> = sorts.iter().map(|sort| self.term(pool, sort, depth - 1)).collect();
        let term = pool.app(op, &args);
        self.made.push(term);
        term
    }

    fn leaf(&mut self, pool: &mut Pool, sort: &Sort) -> Term {
        let variables: Vec<Term> =
            self.variables.iter().copied().filter(|&v| pool.sort(v) == sort).collect();
        let odds = if *sort == Sort::Bool { 12 } else { 3 };
        match self.rng.choice(variables) {
            Some(variable) if self.rng.u8(..odds) > 0 => variable,
            _ => pool.literal(self.pick(&domain(sort))),
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// An operator with this result, and its operands' sorts.
    fn operator(&mut self, pool: &Pool, sort: &Sort) -> (Op, Vec<Sort>) {
        use Op::*;
        let variable = self.rng.usize(..self.variables.len());
        let other = pool.sort(self.variables[variable]).clone();
        let (own, others) = (|n| vec![sort.clone(); n], |n| vec![other.clone(); n]);
        let mut choices = vec![(Ite, vec![Sort::Bool, sort.clone(), sort.clone()])];
        let mut offer = |ops: &[Op], sorts: Vec<Sort>| {
            choices.extend(ops.iter().map(|&op| (op, sorts.clone())))
        };
        match (sort, &other) {
            (Sort::Bool, _) if self.rng.bool() => {
                offer(&[And, Or, And, Or, Xor, Implies], own(2));
                offer(&[And, Or], own(3));
                offer(&[Not, Not], own(1));
            }
            (Sort::Bool, Sort::Int | Sort::Real) => {
                offer(&[Eq, Eq, Distinct, Le, Lt, Ge, Gt], others(2))
            }
            (Sort::Bool, Sort::BitVec(_)) => {
                offer(
                    &[
                        Eq, Eq, Eq, Eq, Distinct, BvUle, BvUlt, BvUge, BvUgt, BvSle, BvSlt, BvSge,
                        BvSgt,
                    ],
                    others(2),
                );
            }
            (Sort::Bool, _) => offer(&[Eq, Eq, Distinct], others(2)),
            (Sort::Int | Sort::Real, _) => {
                offer(&[Add, Add, Sub, Mul], own(2));
                offer(&[Neg], own(1));
                if *sort == Sort::Int {
                    offer(&[Div, Mod], own(2));
                    offer(&[Abs], own(1));
                }
            }
            (_, Sort::Array(parts)) if parts.1 == *sort => {
                offer(&[Select; 3], vec![other.clone(), parts.0.clone()])
            }
            (&Sort::BitVec(width), _) => {
                offer(
                    &[BvAdd, BvAdd, BvAdd, BvSub, BvSub, BvMul, BvAnd, BvAnd, BvOr, BvOr, BvXor],
                    own(2),
                );
                offer(
                    &[BvShl, BvLshr, BvAshr, self.pick(&[BvUdiv, BvUrem, BvSdiv, BvSrem, BvSmod])],
                    own(2),
                );
                offer(
                    &[BvNot, BvNeg, self.pick(&[RotateLeft(1), RotateRight(2), ZeroExtend(0)])],
                    own(1),
                );
                let (low, wider) = (self.rng.u32(..2), Sort::BitVec(width + 1));
                offer(&[Extract(low + width - 1, low); 2], vec![wider]);
                if width == 1 {
                    offer(&[BvComp], vec![Sort::BitVec(2); 2]);
                } else {
                    let high = self.rng.u32(1..width);
                    offer(&[Concat; 2], vec![Sort::BitVec(high), Sort::BitVec(width - high)]);
                    offer(&[ZeroExtend(high), SignExtend(high)], vec![Sort::BitVec(width - high)]);
                }
            }
            (Sort::Array(parts), _) => {
                offer(&[Store; 3], vec![sort.clone(), parts.0.clone(), parts.1.clone()])
            }
            _ => {}
        }
        self.pick(&choices)
    }
}

/// The values that brute force tries: all of a narrow sort, and those near zero of a numeric one.
pub fn domain(sort: &Sort) -> Vec<Value> {
    match sort {
        Sort::Int => (-RANGE..=RANGE).map(|n| Value::Int(n.into())).collect(),
        Sort::Real => {
            (-RANGE..=RANGE).map(|n| Value::Real(BigRational::new(n.into(), 2.into()))).collect()
        }
        Sort::Array(parts) => {
            let blank = ArrayValue::constant(parts.0.clone(), Value::default_of(&parts.1));
            let arrays = domain(&parts.0).into_iter().fold(vec![blank], |arrays, index| {
                let filled = |array: &ArrayValue| -> Vec<ArrayValue> {
                    domain(&parts.1)
                        .into_iter()
                        .filter_map(|v| array.clone().store(index.clone(), v))
                        .collect()
                };
                arrays.iter().flat_map(filled).collect()
            });
            arrays.into_iter().map(Value::from).collect()
        }
        _ => Value::all_of(sort, 1 << 12).expect("a narrow sort"),
    }
}

/// Every combination of the variables' values.
pub fn all_models(pool: &Pool, variables: &[Term]) -> Vec<Model> {
    variables.iter().fold(vec![Model::default()], |models, &variable| {
        let symbol = pool.as_variable(variable).expect("a variable");
        let extended = |model: &Model| -> Vec<Model> {
            let with = |value| {
                let mut model = model.clone();
                model.set(symbol, value);
                model
            };
            domain(pool.sort(variable)).into_iter().map(with).collect()
        };
        models.iter().flat_map(extended).collect()
    })
}

/// The term's value under each model.
pub fn value_table(pool: &Pool, models: &[Model], term: Term) -> Vec<Option<Value>> {
    models.iter().map(|model| Evaluator::new(model).value(pool, term).cloned()).collect()
}
