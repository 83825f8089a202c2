//! The states after a link. A condition cuts a set of states into pieces that ranges can describe.

use super::known::Known;
use crate::automaton::{Action, BinaryOp, Expr, ExprKind, Scalar, UnaryOp, VariableId, Word};
use crate::horn::graph::{Effect, Graph, Link};
use crate::horn::liveness::target;
use crate::horn::set::VariableSet;
use crate::horn::{Part, Place, Range};

/// One condition makes about so many pieces at most.
const MOST_PIECES: usize = 64;

impl Known {
    /// Of a link that is no call and no failure. `live` is what matters after it.
    pub fn follow(mut self, graph: &Graph, link: &Link, live: &VariableSet, out: &mut Vec<Known>) {
        let action = graph.action(link);
        match (&link.effect, action) {
            (Effect::Copy(pairs), _) => {
                let used = pairs.iter().filter(|it| live.contains(it.0)).map(|it| (it.0, &it.1));
                return self.assign(&used.collect::<Vec<_>>(), out);
            }
            (_, Action::Assume(condition)) => return self.assume(condition, true, out),
            _ if target(action).is_some_and(|it| !live.contains(it)) => {}
            (_, Action::Assign(variable, value)) => return self.assign(&[(*variable, value)], out),
            (_, Action::Store { array, index, value }) => self.store(*array, index, value),
            (_, &Action::Fill(array, word)) => {
                let scalar = graph.program.variables[array].scalar;
                self.forget(array);
                self.set((array, Part::Others), scalar, Range::just(scalar.value(word)));
            }
            _ => target(action).into_iter().for_each(|variable| self.forget(variable)),
        }
        out.push(self);
    }

    /// A value that stands for a condition is known in each piece, or a later test of it tells nothing.
    fn assign(self, pairs: &[(VariableId, &Expr)], out: &mut Vec<Known>) {
        let first = out.len();
        out.push(self);
        for condition in pairs.iter().filter_map(|it| deciding(it.1)) {
            for piece in out.split_off(first) {
                if piece.truth(condition).is_some() || out.len() > MOST_PIECES {
                    out.push(piece);
                } else {
                    piece.clone().assume(condition, true, out);
                    piece.assume(condition, false, out);
                }
            }
        }
        for piece in &mut out[first..] {
            let ranges: Vec<Range> = pairs.iter().map(|it| piece.range(it.1)).collect();
            for (&(variable, value), range) in pairs.iter().zip(ranges) {
                piece.set((variable, Part::Scalar), value.scalar, range);
            }
        }
    }

    /// Adds pieces that hold all those of its states in which the condition has this truth.
    pub fn assume(self, condition: &Expr, truth: bool, out: &mut Vec<Known>) {
        if let Some(known) = self.truth(condition) {
            return out.extend((known == truth).then_some(self));
        }
        match &condition.kind {
            _ if out.len() > MOST_PIECES => out.push(self),
            ExprKind::Unary(UnaryOp::Not, operand) => self.assume(operand, !truth, out),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), parts) => {
                let (decisive, mut undecided) = (*op == BinaryOp::Or, Vec::new());
                if self.truth(&parts[1]).is_some() {
                    return self.assume(&parts[0], truth, out);
                }
                if truth == decisive {
                    self.clone().assume(&parts[0], decisive, out);
                }
                self.assume(&parts[0], !decisive, &mut undecided);
                undecided.into_iter().for_each(|piece| piece.assume(&parts[1], truth, out));
            }
            ExprKind::Binary(
                op @ (BinaryOp::Equal | BinaryOp::Less | BinaryOp::LessOrEqual),
                parts,
            ) if !parts[0].scalar.is_float() => self.compared(*op, parts, truth, out),
            ExprKind::Variable(_) | ExprKind::Element(..) => {
                self.confine(condition, Range::just(truth.into()), out)
            }
            _ => out.push(self),
        }
    }

    fn compared(self, op: BinaryOp, [a, b]: &[Expr; 2], truth: bool, out: &mut Vec<Known>) {
        let is_fixed = |side| self.range(side).as_value().is_some();
        match (op, truth) {
            (BinaryOp::Equal, true) => self.ordered(a, b, None, out),
            (BinaryOp::Equal, false) if is_fixed(a) || is_fixed(b) => {
                self.clone().ordered(a, b, Some(1), out);
                self.ordered(b, a, Some(1), out);
            }
            (BinaryOp::Equal, false) => out.push(self),
            (_, true) => self.ordered(a, b, Some((op == BinaryOp::Less).into()), out),
            (_, false) => self.ordered(b, a, Some((op != BinaryOp::Less).into()), out),
        }
    }

    /// The first is below the second by at least the gap, or without one they are equal.
    fn ordered(self, first: &Expr, second: &Expr, gap: Option<i128>, out: &mut Vec<Known>) {
        let (a, b, mut pieces) = (self.range(first), self.range(second), Vec::new());
        let (for_first, for_second) = gap.map_or((b, a), |gap| {
            (Range { high: b.high - gap, ..a }, Range { low: a.low + gap, ..b })
        });
        self.confine(first, for_first, &mut pieces);
        pieces.into_iter().for_each(|piece| piece.confine(second, for_second, out));
    }

    fn confine(mut self, expr: &Expr, range: Range, out: &mut Vec<Known>) {
        let before = self.range(expr);
        let Some(range) = before.meet(range) else { return };
        match &expr.kind {
            _ if range == before => {}
            ExprKind::Binary(..) | ExprKind::Unary(..) if expr.scalar == Scalar::Bool => {
                return self.assume(expr, range.low == 1, out);
            }
            ExprKind::Convert(operand)
                if !operand.scalar.is_float() && self.range(operand) == before =>
            {
                return self.confine(operand, range, out);
            }
            _ => self.place(expr).into_iter().for_each(|place| self.set(place, expr.scalar, range)),
        }
        out.push(self);
    }

    fn place(&self, expr: &Expr) -> Option<Place> {
        match &expr.kind {
            ExprKind::Variable(variable) => Some((*variable, Part::Scalar)),
            ExprKind::Element(array, index) => {
                Some((*array, Part::Element(self.range(index).as_value()? as Word)))
            }
            _ => None,
        }
    }
}

/// The condition that chooses between an expression's values.
fn deciding(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Convert(operand) => deciding(operand),
        ExprKind::Conditional(parts) => Some(&parts[0]),
        _ => (expr.scalar == Scalar::Bool).then_some(expr),
    }
}
