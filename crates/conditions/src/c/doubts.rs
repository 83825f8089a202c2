//! Warnings for what is valid C but seldom what its author meant.

use entail_c::automaton::BinaryOp;
use entail_c::syntax::{Expression, Form, Operator, Prefix};
use entail_logic::Fault;

use super::types::{INT, Type};
use super::{Lowering, Value};
use crate::spelling::Role;

impl Lowering<'_, '_> {
    pub(super) fn doubt(
        &mut self,
        operator: Operator,
        sides: [&Expression; 2],
        values: &[Value; 2],
        whole: &Expression,
    ) {
        let is_bitwise =
            matches!(operator.op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor);
        let is_bare_comparison = |it: &Expression| {
            !it.is_bracketed && matches!(it.form, Form::Binary(it, ..) if it.compares())
        };
        let is_bare_negation =
            !sides[0].is_bracketed && matches!(sides[0].form, Form::Prefix(Prefix::Not, _));
        let are_truths = values.iter().all(|it| self.out.pool.is_bool(it.term));
        let first = match sides.iter().position(|it| is_bare_comparison(it)) {
            _ if are_truths || !(is_bitwise || operator.compares()) => None,
            None if is_bare_negation => Some(0),
            found => found,
        };
        let text = self.source.quote(whole.span);
        if let Some(first) = first {
            let part = self.source.quote(sides[first].span);
            let message = format!("in `{text}`, C takes `{part}` first, which gives 0 or 1");
            let hint = "add brackets to say what you mean; a range needs &&";
            self.out.warn(Fault::new(whole.span, message).with_hint(hint));
        }
        if operator.compares() && sides.iter().any(|it| matches!(it.form, Form::Text(_))) {
            let message = format!("`{text}` compares addresses, and not the characters");
            self.out.warn(Fault::new(whole.span, message).with_hint("use strcmp"));
        }
        if operator.compares() || is_bitwise {
            self.doubt_width(&values[0], &values[1], whole);
            self.doubt_width(&values[1], &values[0], whole);
        }
    }

    /// A number that no `int` reaches suggests that the guess of `int` is wrong.
    fn doubt_width(&mut self, value: &Value, number: &Value, whole: &Expression) {
        let bits = self.out.pool.value(number.term).and_then(|it| it.as_bits());
        let is_large = |it: &&entail_logic::Bits| {
            it.width() == 64 && i32::try_from(it.to_integer(number.role() == Role::Value)).is_err()
        };
        let is_guess = |it: &&crate::Quantity| it.term == value.term && it.is_guessed;
        if value.ty == Type::Number(INT)
            && bits.filter(is_large).is_some()
            && let Some(name) = self.out.quantities.iter().find(is_guess).map(|it| &it.text)
        {
            let message =
                format!("`{name}` is taken to be an int, but it meets a number that no int holds");
            let hint = "declare its type before the condition, as in `uint64_t x;`";
            self.out.warn(Fault::new(whole.span, message).with_hint(hint));
        }
    }
}
