//! An expression as one term for each of its scalars.
//!
//! Only what is made of values is folded here, so that no dependency is lost before cycles are
//! looked for.

use entail_logic::{Op, Term};

use super::Lowering;
use super::operators::{binary, fold, unary};
use crate::tree::{Id, Kind};
use crate::types::Scalar;

impl Lowering<'_> {
    pub fn scalars(&mut self, instance: usize, id: Id) -> Vec<Term> {
        let kind = &self.main.tree[id].kind;
        if let Kind::Tabulate(binder, body) | Kind::ForAll(binder, body) = kind {
            return self.under_binder(instance, id, binder, *body);
        }
        let mut lowered = Vec::new();
        for operand in self.main.node(instance).operands(kind) {
            lowered.push(self.scalars(instance, operand));
        }
        self.combine(instance, id, lowered)
    }

    fn combine(&mut self, instance: usize, id: Id, mut operands: Vec<Vec<Term>>) -> Vec<Term> {
        let expression = &self.main.tree[id];
        let width = expression.ty.width;
        let is_signed = |id: Id| self.main.tree[id].ty.scalar().is_some_and(Scalar::is_signed);
        match expression.kind {
            Kind::Literal(ref value) => vec![self.pool.literal(value.clone())],
            Kind::Stream(offset) => self.frames[instance].reads[offset..][..width].to_vec(),
            Kind::FreeConstant(offset) => {
                self.frames[0].reads[self.main.node(0).streams.len() + offset..][..width].to_vec()
            }
            Kind::Choice(number) => self
                .choice(instance, number)
                .into_iter()
                .map(|it| self.keys.opened(self.pool, it))
                .collect(),
            Kind::Bound(level) => self.bound[level].clone(),
            Kind::Unary(op, operand) => {
                vec![unary(self.pool, op, operands[0][0], is_signed(operand))]
            }
            Kind::Binary(op, left, _) => {
                let result = binary(self.pool, op, &operands[0], &operands[1], is_signed(left));
                let is_opened = op.divides()
                    && self.opens_gaps
                    && self.pool.sort(result).is_numeric()
                    && expression.loose == 0;
                vec![if is_opened {
                    self.opened_division(instance, id, result, operands[1][0])
                } else {
                    result
                }]
            }
            Kind::Lookup(_, _) => self.lookup(&operands[0], &operands[1], &expression.ty, true),
            Kind::Entry(_, _) => self.lookup(&operands[0], &operands[1], &expression.ty, false),
            Kind::Tabulate(..) | Kind::ForAll(..) => {
                unreachable!("their operand is lowered under the binder")
            }
            Kind::If(..) => self.choose(operands[0][0], &operands[1], &operands[2]),
            Kind::Arrow(clock, ..) => {
                self.choose(self.frames[instance].clocks[clock].first, &operands[0], &operands[1])
            }
            Kind::Pre(delay) => self.pre(instance, delay, &operands[0], &expression.ty),
            Kind::Group(_) => operands.concat(),
            Kind::Repeat(_) => operands[0].repeat(width / operands[0].len()),
            Kind::Part(_, offset) => operands[0][offset..][..width].to_vec(),
            Kind::Replace(_, offset, _) => {
                let mut whole = operands.remove(0);
                whole[offset..][..operands[0].len()].copy_from_slice(&operands[0]);
                whole
            }
            Kind::Select(_, _, array) => {
                let length = operands[0].len() / width;
                let mut found = match array {
                    Some(array) => self.outside(instance, id, array, operands[1][0], length),
                    None => operands[0][..width].to_vec(),
                };
                for (position, element) in operands[0].chunks(width).enumerate().rev() {
                    let here = self.is_at(operands[1][0], position);
                    found = self.choose(here, element, &found);
                }
                found
            }
            Kind::Store(..) => {
                let mut stored = Vec::new();
                for (position, element) in operands[0].chunks(operands[2].len()).enumerate() {
                    let here = self.is_at(operands[1][0], position);
                    stored.extend(self.choose(here, &operands[2], element));
                }
                stored
            }
            Kind::Call(call) => self.call(instance, call, operands.first()),
        }
    }

    fn is_at(&mut self, index: Term, position: usize) -> Term {
        let position = self.pool.int(position);
        fold(self.pool, Op::Eq, &[index, position])
    }

    pub fn choose(&mut self, condition: Term, then: &[Term], otherwise: &[Term]) -> Vec<Term> {
        then.iter()
            .zip(otherwise)
            .map(|(&a, &b)| fold(self.pool, Op::Ite, &[condition, a, b]))
            .collect()
    }
}
