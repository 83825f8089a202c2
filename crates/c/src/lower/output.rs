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
            ("printf" | "fprintf", [format, _, ..]) => {
                return Err(Fault::unsupported(format.span, "a format that is no string literal"));
            }
            ("printf" | "fprintf" | "puts", _) => vec![b's'],
            _ => Vec::new(),
        };
        if conversions.contains(&b'n') {
            return Err(Fault::unsupported(span, "the conversion `%n`"));
        }
        for (at, argument) in printed.iter().enumerate().rev() {
            let is_string =
                conversions.get(at) == Some(&b's') && !matches!(argument.form, Form::Text(_));
            if is_string && self.options.checks.memory {
                self.read_string(argument)?;
            } else {
                self.effect(argument)?;
            }
        }
        // `stderr` needs no declaration where it is only named.
        stream.iter().filter(|it| it.has_effects).try_for_each(|it| self.effect(it))?;
        Ok(Value { ty: Type::Unsupported("the result of an output function"), cells: Vec::new() })
    }

    /// Checks that its first character can be read.
    fn read_string(&mut self, argument: &Expression) -> Lowered<()> {
        let mut pointer = self.value(argument)?;
        if !pointer.ty.is_pointer() {
            return Err(Fault::new(argument.span, "expected a string, but this is no pointer"));
        }
        let at = Location::Memory { address: pointer.cells.remove(0), may_be_null: true };
        let ty = Type::Arithmetic(Scalar::Int { bits: 8, signed: true });
        self.check_access(&Place { ty, at, length: None }, argument.span)
    }
}

/// The letter that each further argument is printed by, or `*` for a width.
fn conversions(format: &[u8]) -> Vec<u8> {
    let (mut found, mut is_open) = (Vec::new(), false);
    for &byte in format {
        match byte {
            b'%' => is_open = !is_open,
            b'*' if is_open => found.push(byte),
            _ if is_open && byte.is_ascii_alphabetic() && !b"hlLjzt".contains(&byte) => {
                found.push(byte);
                is_open = false;
            }
            _ => {}
        }
    }
    found
}
