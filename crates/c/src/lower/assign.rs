//! Lowers `=`, the compound assignments, `++` and `--`.

use entail_logic::{Fault, Span};

use super::order::Footprint;
use super::place::{Location, Place};
use super::types::Type;
use super::{Lowered, Lowering, Value};
use crate::automaton::{Action, Expr, Scalar};
use crate::syntax::{Expression, Form, Operator};

impl Lowering<'_> {
    pub(super) fn assignment(&mut self, expression: &Expression, used: bool) -> Lowered<Value> {
        let span = expression.span;
        match &expression.form {
            // gcc finds the target before a call that is the whole right side, and otherwise after.
            Form::Assign(None, target, source) if matches!(source.form, Form::Call(..)) => {
                let first = self.body.edges.len();
                let place = self.target(target)?;
                let place = self.keep_place(place);
                let (found, second) = (self.footprint(first, None), self.body.edges.len());
                let value = self.value(source)?;
                self.note_unordered(vec![found, self.footprint(second, None)], span);
                self.assign(&place, value, used, target.span)
            }
            Form::Assign(operator, target, source) => {
                let first = self.body.edges.len();
                let value = self.value(source)?;
                let has_effects = source.has_effects || target.has_effects;
                let computed = has_effects.then(|| self.footprint(first, &value.cells));
                self.update(target, *operator, (value, computed), used, span)
            }
            Form::Step { operator, postfix: true, target } if used => {
                let place = self.target(target)?;
                let old = self.load(&place, target.span)?;
                let old = self.keep_value(old);
                let new = self.operate(*operator, old.clone(), one(), span)?;
                self.assign(&place, new, false, target.span).map(|_| old)
            }
            Form::Step { operator, target, .. } => {
                self.update(target, Some(*operator), (one(), None), used, span)
            }
            _ => unreachable!("only assignments come here"),
        }
    }

    fn target(&mut self, target: &Expression) -> Lowered<Place> {
        let place = self.place(target)?;
        if matches!(place.ty, Type::Array(..)) {
            return Err(Fault::new(target.span, "an array cannot be assigned to"));
        }
        Ok(place)
    }

    fn update(
        &mut self,
        target: &Expression,
        operator: Option<Operator>,
        (mut value, computed): (Value, Option<Footprint>),
        used: bool,
        span: Span,
    ) -> Lowered<Value> {
        if target.has_effects {
            value = self.keep_value(value);
        }
        let first = self.body.edges.len();
        let place = self.target(target)?;
        if let Some(computed) = computed {
            let position = match &place.at {
                Location::Variables { index, .. } => index.as_ref(),
                Location::Memory { address, .. } => Some(address),
            };
            let old = match place.at {
                Location::Variables { first, index: None, .. } if operator.is_some() => {
                    Some(self.read(first))
                }
                _ => None,
            };
            self.note_unordered(
                vec![computed, self.footprint(first, position.or(old.as_ref()))],
                span,
            );
        }
        if let Some(operator) = operator {
            let old = self.load(&place, target.span)?;
            value = self.operate(operator, old, value, span)?;
        }
        self.assign(&place, value, used, target.span)
    }

    /// Converts and stores. The result means something only if it is `used`.
    pub(super) fn assign(
        &mut self,
        place: &Place,
        value: Value,
        used: bool,
        span: Span,
    ) -> Lowered<Value> {
        let mut value = self.convert(value, &place.ty, span)?;
        if let (Location::Variables { first, index: None, .. }, Some(_)) =
            (&place.at, place.ty.scalar())
        {
            // An input goes straight into its variable, so that traces name it.
            let is_fresh =
                |input: usize| self.variables[input].hidden && value.cells[0] == self.read(input);
            match self.body.edges.last() {
                Some(last)
                    if last.to == self.body.at
                        && matches!(last.action, Action::Input(input) if is_fresh(input)) =>
                {
                    let last = self.body.edges.len() - 1;
                    self.body.edges[last].action = Action::Input(*first);
                }
                _ => self.store(place, value, span)?,
            }
            return Ok(Value::new(place.ty.clone(), self.read(*first)));
        }
        if used {
            value = self.keep_value(value);
        }
        self.check_access(place, span)?;
        self.check_write(place, span);
        self.store(place, value.clone(), span)?;
        Ok(value)
    }
}

fn one() -> Value {
    Value::number(Expr::constant(Scalar::INT, 1))
}
