//! What is known of the variables in a set of states.

use crate::automaton::{BinaryOp, Expr, ExprKind, Program, Scalar, UnaryOp, VariableId, Word};
use crate::horn::set::VariableSet;
use crate::horn::{Part, Place, Range};

/// An array with more is forgotten, since each state has its own copy.
const MOST_ELEMENTS: usize = 128;

/// Sorted by place. What is missing may have any value, and floats always are.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Known(pub Vec<(Place, Range)>);

impl Known {
    fn find(&self, place: Place) -> Result<usize, usize> {
        self.0.binary_search_by(|it| it.0.cmp(&place))
    }

    fn parts(&self, variable: VariableId) -> std::ops::Range<usize> {
        self.0.partition_point(|it| it.0.0 < variable)
            ..self.0.partition_point(|it| it.0.0 <= variable)
    }

    pub fn get(&self, place: Place) -> Option<Range> {
        match (self.find(place), place) {
            (Ok(at), _) => Some(self.0[at].1),
            (_, (array, Part::Element(_))) => self.get((array, Part::Others)),
            _ => None,
        }
    }

    pub fn set(&mut self, place: Place, scalar: Scalar, range: Range) {
        let others = self.get((place.0, Part::Others));
        let is_implied = range == others.unwrap_or(Range::of(scalar)) || scalar.is_float();
        match (self.find(place), is_implied) {
            (Ok(at), true) => _ = self.0.remove(at),
            (Ok(at), false) => self.0[at].1 = range,
            (Err(at), false) => self.0.insert(at, (place, range)),
            (Err(_), true) => {}
        }
    }

    pub fn forget(&mut self, variable: VariableId) {
        self.0.drain(self.parts(variable));
    }

    pub fn keep(&mut self, live: &VariableSet) {
        self.0.retain(|it| live.contains(it.0.0));
    }

    pub fn store(&mut self, array: VariableId, index: &Expr, value: &Expr) {
        let (at, range, parts) = (self.range(index), self.range(value), self.parts(array));
        match at.as_value() {
            _ if parts.len() > MOST_ELEMENTS => self.forget(array),
            Some(at) => self.set((array, Part::Element(at as Word)), value.scalar, range),
            None => {
                for ((_, part), old) in &mut self.0[parts] {
                    if !matches!(*part, Part::Element(it) if !at.contains(index.scalar.value(it))) {
                        *old = old.hull(range);
                    }
                }
                self.0.retain(|it| it.0.1 != Part::Others || it.1.as_value().is_some());
            }
        }
    }

    /// What holds in both sets of states.
    pub fn join(&self, other: &Known, program: &Program) -> Known {
        let mut places: Vec<Place> = self.0.iter().chain(&other.0).map(|it| it.0).collect();
        places.sort();
        places.dedup();
        let mut both = Known(Vec::with_capacity(places.len()));
        for place in places {
            let scalar = program.variables[place.0].scalar;
            let [a, b] = [self, other].map(|it| it.get(place).unwrap_or(Range::of(scalar)));
            if place.1 != Part::Others || a == b {
                both.set(place, scalar, a.hull(b));
            }
        }
        both
    }

    /// Of a Boolean. `None` if it may be either.
    pub fn truth(&self, condition: &Expr) -> Option<bool> {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => self.truth(operand).map(|it| !it),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), parts) => {
                let (decisive, first) = (Some(*op == BinaryOp::Or), self.truth(&parts[0]));
                if first == decisive {
                    return first;
                }
                self.truth(&parts[1]).filter(|&second| Some(second) == decisive || first.is_some())
            }
            ExprKind::Binary(_, parts) if parts[0].scalar.is_float() => None,
            ExprKind::Binary(
                op @ (BinaryOp::Equal | BinaryOp::Less | BinaryOp::LessOrEqual),
                parts,
            ) => self.range(&parts[0]).compare(*op, self.range(&parts[1])),
            ExprKind::Binary(..) => None,
            _ => self.range(condition).as_value().map(|it| it != 0),
        }
    }

    #[inline]
    pub fn range(&self, expr: &Expr) -> Range {
        match expr.kind {
            ExprKind::Constant(word) => Range::just(expr.scalar.value(word)),
            ExprKind::Variable(variable) => {
                match self.0.binary_search_by_key(&variable, |it| it.0.0) {
                    Ok(at) => self.0[at].1,
                    Err(_) => Range::of(expr.scalar),
                }
            }
            _ => self.computed(expr),
        }
    }

    fn computed(&self, expr: &Expr) -> Range {
        let (scalar, any) = (expr.scalar, Range::of(expr.scalar));
        match &expr.kind {
            _ if scalar.is_float() => any,
            ExprKind::Constant(_) | ExprKind::Variable(_) => self.range(expr),
            ExprKind::Element(array, index) => self.element(*array, index).unwrap_or(any),
            ExprKind::Convert(operand) if operand.scalar.is_float() => any,
            ExprKind::Convert(operand) => self.range(operand).wrapped(scalar),
            ExprKind::Unary(op, operand) => self.range(operand).unary(*op, scalar),
            ExprKind::Binary(..) if scalar == Scalar::Bool => {
                self.truth(expr).map_or(any, |it| Range::just(it.into()))
            }
            ExprKind::Binary(op, parts) => {
                self.range(&parts[0]).binary(*op, self.range(&parts[1]), scalar)
            }
            ExprKind::Conditional(parts) => match self.truth(&parts[0]) {
                Some(truth) => self.range(&parts[if truth { 1 } else { 2 }]),
                None => self.range(&parts[1]).hull(self.range(&parts[2])),
            },
        }
    }

    fn element(&self, array: VariableId, index: &Expr) -> Option<Range> {
        let at = self.range(index);
        if let Some(at) = at.as_value() {
            return self.get((array, Part::Element(at as Word)));
        }
        let is_read = |it: &&(Place, Range)| matches!(it.0.1, Part::Element(word) if at.contains(index.scalar.value(word)));
        let read = || self.0[self.parts(array)].iter().filter(is_read).map(|it| it.1);
        let has_gaps = (read().count() as i128) <= at.high - at.low;
        let others = if has_gaps { Some(self.get((array, Part::Others))?) } else { None };
        read().chain(others).reduce(Range::hull)
    }
}
