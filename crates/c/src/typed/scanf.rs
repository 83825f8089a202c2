//! Turns a call of `scanf` or its kin into calls of the library, one for each part of the format.

use entail_logic::{Fault, Span};

use super::expression::sequence;
use super::printf::{Format, Held};
use super::tree::{Expression, VariableId};
use super::types::Type;
use super::{Checker, Typed};
use crate::automaton::{BinaryOp, Scalar};
use crate::limits;
use crate::syntax::{self, Form, Operator};

struct Scanning {
    span: Span,
    arguments: std::vec::IntoIter<VariableId>,
    /// How far `sscanf` has got in its string.
    cursor: Option<VariableId>,
    /// Each with whether it assigns. A call gives 1 for a match, 0 for none, and -1 at the end.
    calls: Vec<(Expression, bool)>,
}

impl Checker<'_> {
    pub(super) fn scan(
        &mut self,
        name: &str,
        written: &[syntax::Expression],
        span: Span,
    ) -> Typed<Expression> {
        let position = usize::from(name != "scanf");
        let Some(Form::Text(text)) = written.get(position).map(|format| &format.form) else {
            return Err(Fault::unsupported(span, "a format that is no string literal"));
        };
        let mut values = self.values(&written[..position])?;
        values.append(&mut self.values(&written[position + 1..])?);
        let Held { evaluation, variables: mut arguments } = self.hold(values, span)?;
        let (mut parts, mut cursor) = (vec![evaluation], None);
        if name != "scanf" {
            let source = self.next_held(&mut arguments, span)?;
            cursor = (name == "sscanf")
                .then(|| self.temporary(Type::from(Scalar::CHAR).pointer_to(), span));
            parts.push(match cursor {
                Some(cursor) => self.set(cursor, source, span)?,
                None => self.call_library("__entail_is_stdin", None, vec![source], span)?,
            });
        }
        let (mut scanning, mut format) =
            (Scanning { span, arguments, cursor, calls: Vec::new() }, Format::of(text));
        while let Some(byte) = format.take() {
            let is_escape = byte == b'%' && format.eat(b'%');
            if byte.is_ascii_whitespace() || is_escape {
                self.scan_part(&mut scanning, "space", None, Vec::new(), false)?;
            }
            if byte == b'%' && !is_escape {
                self.scan_conversion(&mut scanning, &mut format)?;
            } else if !byte.is_ascii_whitespace() {
                self.scan_part(
                    &mut scanning,
                    "literal",
                    None,
                    vec![self.int(byte.into(), span)],
                    false,
                )?;
            }
        }
        parts.push(self.count_matches(scanning.calls, span)?);
        Ok(sequence(parts, span))
    }

    /// Makes the calls until one fails, and gives what `scanf` returns.
    fn count_matches(&mut self, calls: Vec<(Expression, bool)>, span: Span) -> Typed<Expression> {
        let outcome = self.temporary(Scalar::INT.into(), span);
        let mut assigned = calls.iter().filter(|call| call.1).count() as i64;
        let mut result = self.int(assigned, span);
        for (call, assigns) in calls.into_iter().rev() {
            assigned -= i64::from(assigns);
            let (call, one) = (self.set(outcome, call, span)?, self.int(1, span));
            let matches = self.operate(Operator::plain(BinaryOp::Equal), call, one, span)?;
            let failed =
                if assigned == 0 { self.get(outcome, span) } else { self.int(assigned, span) };
            let matches = self.truth(matches)?;
            result = self.conditional(matches, result, failed, span)?;
        }
        Ok(result)
    }

    fn scan_part(
        &mut self,
        scanning: &mut Scanning,
        what: &str,
        element: Option<Type>,
        mut arguments: Vec<Expression>,
        assigns: bool,
    ) -> Typed<()> {
        let span = scanning.span;
        if scanning.calls.len() == limits::FORMAT_PARTS {
            return Err(limits::exceeded(
                span,
                "this format has too many parts",
                limits::FORMAT_PARTS,
            ));
        }
        if let Some(cursor) = scanning.cursor {
            arguments.insert(0, self.address(self.variable(cursor, span), span)?);
        }
        let name =
            format!("__entail_{}_{what}", if scanning.cursor.is_some() { "sscan" } else { "scan" });
        scanning.calls.push((self.call_library(&name, element, arguments, span)?, assigns));
        Ok(())
    }

    fn scan_conversion(&mut self, scanning: &mut Scanning, format: &mut Format) -> Typed<()> {
        let (span, assigns) = (scanning.span, !format.eat(b'*'));
        let width = self.int(format.number(), span);
        let (size, bits) = format.size(self.options.data_model.long(true).bits());
        let letter = format.take().unwrap_or(0).to_ascii_lowercase();
        let (what, element, mut rest) = match (letter, size) {
            (b'd' | b'i' | b'u' | b'x' | b'o', _) => {
                let scalar = Scalar::Int { bits, signed: b"di".contains(&letter) };
                ("integer", Some(scalar), vec![self.int(letter.into(), span)])
            }
            (b'f' | b'e' | b'g' | b'a', b"") => ("float", Some(Scalar::Float), Vec::new()),
            (b'f' | b'e' | b'g' | b'a', b"l") => ("float", Some(Scalar::Double), Vec::new()),
            (b'c', b"") => ("chars", None, Vec::new()),
            (b's', b"") => ("word", None, Vec::new()),
            (b'[', b"") => {
                let is_negated = self.int(format.eat(b'^').into(), span);
                let unclosed = || Fault::new(span, "the `[` in this format is never closed");
                let members = self.literal(&members(format).ok_or_else(unclosed)?, span);
                ("set", None, vec![self.read(members)?, is_negated])
            }
            _ => return Err(Fault::unsupported(span, "a conversion in this format")),
        };
        let target = match element {
            _ if assigns => self.next_held(&mut scanning.arguments, span)?,
            Some(scalar) => {
                let dropped = self.temporary(scalar.into(), span);
                self.address(self.variable(dropped, span), span)?
            }
            None => self.int(0, span),
        };
        if assigns && !target.ty.is_pointer() {
            return Err(Fault::new(span, "`scanf` needs the address of what it sets")
                .with_hint("write `&` before it"));
        }
        let wanted = element.unwrap_or(Scalar::CHAR);
        let is_alike =
            |it: Scalar| (it.is_float(), it.bytes()) == (wanted.is_float(), wanted.bytes());
        if target
            .ty
            .pointee()
            .is_some_and(|it| !it.is_void() && !it.innermost().scalar().is_some_and(is_alike))
        {
            let message = format!(
                "a conversion here stores a value of type `{}`, but its argument points to another",
                wanted.c_name()
            );
            self.warnings.push(
                Fault::new(span, message)
                    .with_hint("a `double` needs `%lf`, and a `long` needs `%ld`"),
            );
        }
        rest.splice(..0, [target, width]);
        self.scan_part(scanning, what, element.map(Type::from), rest, assigns)
    }
}

/// The characters of a `%[...]`, as a string.
fn members(format: &mut Format) -> Option<Vec<u8>> {
    let mut members = vec![format.take()?];
    loop {
        match (format.take()?, format.0.first(), members[members.len() - 1]) {
            (b']', ..) => break,
            (b'-', Some(&last), first) if last != b']' && first <= last => {
                members.extend(first..=format.take()?)
            }
            (byte, ..) => members.push(byte),
        }
    }
    members.sort_unstable();
    members.dedup();
    members.push(0);
    Some(members)
}
