//! Models: what symbols stand for, and what the operators give where SMT-LIB leaves it open.

use std::collections::BTreeMap;

use crate::{Member, Op, Pool, Sort, Symbol, Value};

pub trait Interpretation {
    /// The value of a symbol, or of an operator at a point where it is unspecified.
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value>;
}

/// A finite table. Everything that it leaves out has its sort's default value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    points: BTreeMap<(Op, Vec<Value>), Value>,
}

/// Answers from an oracle, and keeps them: evaluating a formula with it yields a [`Model`] that
/// gives the formula the same value.
pub struct Recorder<I> {
    oracle: I,
    pub model: Model,
}

fn point(op: Op, operands: &[&Value]) -> (Op, Vec<Value>) {
    (op, operands.iter().copied().cloned().collect())
}

/// An operator on values in SMT-LIB, as in `(div 1 0)`.
pub fn point_text(op: Op, operands: &[&Value]) -> String {
    let head = match (op, operands) {
        (Op::Field(at, field), [Value::Data(data)]) => {
            data.datatype().spelling(Member::Selector(at, field))
        }
        _ => crate::smtlib::operator_text(op),
    };
    format!("({head}{})", operands.iter().map(|operand| format!(" {operand}")).collect::<String>())
}

impl Model {
    pub fn set(&mut self, constant: Symbol, value: Value) {
        self.set_point(Op::Apply(constant), Vec::new(), value);
    }

    pub fn set_point(&mut self, op: Op, operands: Vec<Value>, value: Value) {
        self.points.insert((op, operands), value);
    }

    pub fn get(&self, constant: Symbol) -> Option<&Value> {
        self.points.get(&(Op::Apply(constant), Vec::new()))
    }

    /// The value at a point, if the table has it.
    pub fn point(&self, op: Op, operands: &[&Value]) -> Option<&Value> {
        self.points.get(&point(op, operands))
    }

    /// Whether it gives a value that SMT-LIB leaves open, such as that of `(div 1 0)`.
    pub fn has_unspecified_point(&self) -> bool {
        self.unspecified_points().next().is_some()
    }

    /// Each such operator with its operands, and the value.
    pub fn unspecified_points(&self) -> impl Iterator<Item = (&(Op, Vec<Value>), &Value)> {
        self.points.iter().filter(|((op, _), _)| !matches!(op, Op::Apply(_)))
    }

    /// Each of the symbols by name with its value in SMT-LIB, a function's as a `lambda`. Then the
    /// unspecified points that were used, such as `(div 1 0)`.
    pub fn describe(&self, pool: &Pool, symbols: &[Symbol]) -> BTreeMap<String, String> {
        let named = symbols.iter().map(|&s| (pool.name(s).to_string(), self.definition(pool, s)));
        let unspecified = self.unspecified_points().map(|((op, operands), value)| {
            (point_text(*op, &Vec::from_iter(operands)), value.to_string())
        });
        named.chain(unspecified).collect()
    }

    fn definition(&self, pool: &Pool, symbol: Symbol) -> String {
        let signature = pool.signature(symbol);
        let default = Value::default_of(&signature.sort);
        if signature.parameters.is_empty() {
            return self.get(symbol).unwrap_or(&default).to_string();
        }
        let op = Op::Apply(symbol);
        let cases: Vec<String> = (self.points.range((op, Vec::new())..))
            .take_while(|((of, _), _)| *of == op)
            .filter(|(_, value)| **value != default)
            .map(|((_, operands), value)| {
                let tests = operands.iter().enumerate().map(|(i, v)| format!("(= x{i} {v})"));
                match &tests.collect::<Vec<_>>()[..] {
                    [test] => format!("(ite {test} {value} "),
                    tests => format!("(ite (and {}) {value} ", tests.join(" ")),
                }
            })
            .collect();
        let parameters = signature.parameters.iter().enumerate();
        let parameters: Vec<String> =
            parameters.map(|(i, sort)| format!("(x{i} {sort})")).collect();
        let closing = ")".repeat(cases.len());
        format!("(lambda ({}) {}{default}{closing})", parameters.join(" "), cases.concat())
    }
}

impl Interpretation for &Model {
    fn value(&mut self, _: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        let known = self.points.get(&point(op, operands)).cloned();
        Some(known.unwrap_or_else(|| Value::default_of(sort)))
    }
}

impl Interpretation for Model {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        (&mut &*self).value(pool, op, operands, sort)
    }
}

impl<I> Recorder<I> {
    pub fn new(oracle: I) -> Recorder<I> {
        Recorder { oracle, model: Model::default() }
    }
}

impl<I: Interpretation> Interpretation for Recorder<I> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        let point = point(op, operands);
        if let Some(known) = self.model.points.get(&point) {
            return Some(known.clone());
        }
        let value = self.oracle.value(pool, op, operands, sort)?;
        self.model.points.insert(point, value.clone());
        Some(value)
    }
}
