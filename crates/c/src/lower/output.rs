//! Lowers `printf` and its kin, which print nothing here but do read their arguments.

use entail_logic::{Fault, Span};

use super::place::{Location, Place};
use super::types::Type;
use super::{Lowered, Lowering, Value};
use crate::automaton::Scalar;
use crate::syntax::{Expression, Form};

impl Lowering<'_> {
    pub(super) fn output(
        &mut self,
        name: &str,
        arguments: &[Expression],
        span: Span,
    ) -> Lowered<Value> {
        let streams = usize::from(name.starts_with('f')).min(arguments.len());
        let (stream, printed) = arguments.split_at(streams);
        // For each argument, its conversion. The format is a string itself.
        let conversions = match (name, printed) {
            ("printf" | "fprintf", [Expression { form: Form::Text(format), .. }, ..]) => {
                [b's'].into_iter().chain(conversions(format)).collect()
            }
            ("printf" | "fprintf", [_, rest @ ..]) if self.any_points_to_number(rest)? => {
                return Err(Fault::unsupported(span, "a computed format that may hold `%n`"));
            }
            ("printf" | "fprintf" | "puts", _) => vec![b's'],
            _ => Vec::new(),
        };
        if conversions.contains(&b'n') {
            return Err(Fault::unsupported(span, "the conversion `%n`"));
        }
        let (has_effects, mut operands) = (printed.iter().any(|it| it.has_effects), Vec::new());
        for (at, argument) in printed.iter().enumerate().rev() {
            let first = self.body.edges.len();
            let value = match argument.form {
                Form::Text(_) => continue,
                _ => self.value(argument)?,
            };
            operands.extend(has_effects.then(|| self.footprint(first, &value.cells)));
            if conversions.get(at) == Some(&b's') && self.options.checks.memory {
                self.read_string(value, argument.span)?;
            }
        }
        self.note_unordered(operands, span);
        // `stderr` needs no declaration where it is only named.
        stream.iter().filter(|it| it.has_effects).try_for_each(|it| self.effect(it))?;
        Ok(Value { ty: Type::Unsupported("the result of an output function"), cells: Vec::new() })
    }

    /// Checks that its first character can be read.
    fn read_string(&mut self, mut pointer: Value, span: Span) -> Lowered<()> {
        if !pointer.ty.is_pointer() {
            return Err(Fault::new(span, "expected a string, but this is no pointer"));
        }
        let at = Location::Memory { address: pointer.cells.remove(0), may_be_null: true };
        let ty = Type::Arithmetic(Scalar::Int { bits: 8, signed: true });
        self.check_access(&Place { ty, at, length: None }, span)
    }

    fn any_points_to_number(&mut self, arguments: &[Expression]) -> Lowered<bool> {
        for argument in arguments {
            if let Type::Pointer(target) = self.unevaluated(|this| this.operand(argument))?.ty()
                && target.scalar().is_some_and(|scalar| scalar.bits() > 8)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The letter that each further argument is printed by, or `*` for a width. A string with a precision
/// may not be read at all, and gets `.`.
fn conversions(format: &[u8]) -> Vec<u8> {
    let (mut found, mut is_open, mut has_precision) = (Vec::new(), false, false);
    for &byte in format {
        match byte {
            b'%' => (is_open, has_precision) = (!is_open, false),
            b'.' => has_precision = true,
            b'*' if is_open => found.push(byte),
            _ if is_open && byte.is_ascii_alphabetic() && !b"hlLjzt".contains(&byte) => {
                found.push(if byte == b's' && has_precision { b'.' } else { byte });
                is_open = false;
            }
            _ => {}
        }
    }
    found
}
