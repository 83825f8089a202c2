//! Turns a call of `printf` or its kin into calls of the library, one for each part of the format.

use entail_logic::{Fault, Span};

use super::convert::mismatch;
use super::expression::sequence;
use super::tree::{Expression, Intrinsic, Kind, VariableId};
use super::types::Type;
use super::{Checker, Typed};
use crate::automaton::Scalar;
use crate::syntax::{self, Form};

/// In the order of their bits in the library's `flags`.
const FLAGS: &[u8] = b"-+ #0";

/// The text of a format, as it is used up.
pub(super) struct Format<'f>(pub &'f [u8]);

/// The arguments of a call, each evaluated once and held in a variable.
pub(super) struct Held {
    pub evaluation: Expression,
    pub variables: std::vec::IntoIter<VariableId>,
}

struct Printing {
    span: Span,
    arguments: std::vec::IntoIter<VariableId>,
    /// Where the text goes, its room and its length so far, if the length matters.
    sink: Option<[VariableId; 3]>,
    parts: Vec<Expression>,
}

impl<'f> Format<'f> {
    pub fn of(text: &'f [u8]) -> Format<'f> {
        Format(Format(text).take_while(|byte| byte != 0))
    }

    pub fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'f [u8] {
        let length = self.0.iter().take_while(|&&byte| test(byte)).count();
        self.0.split_off(..length).unwrap_or_default()
    }

    pub fn take(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        self.0.first() == Some(&byte) && self.take().is_some()
    }

    pub fn number(&mut self) -> i64 {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        digits
            .iter()
            .fold(0, |value, digit| (value * 10 + i64::from(digit - b'0')).min(i32::MAX.into()))
    }

    /// The bits of the integer that a conversion's size, such as `ll`, stands for.
    pub fn size(&mut self, long_bits: u32) -> (&'f [u8], u32) {
        let letters = self.take_while(|byte| b"hlLqjzt".contains(&byte));
        let bits = match letters {
            b"" => 32,
            b"hh" => 8,
            b"h" => 16,
            b"l" | b"z" | b"t" => long_bits,
            _ => 64,
        };
        (letters, bits)
    }
}

impl Checker<'_> {
    /// Evaluates them as the arguments of one call.
    pub(super) fn hold(&mut self, values: Vec<Expression>, span: Span) -> Typed<Held> {
        let (mut variables, mut assignments) = (Vec::new(), Vec::new());
        for value in values {
            let value = self.promote_argument(value)?;
            variables.push(self.temporary(value.ty.clone(), span));
            assignments.push(self.set(variables[variables.len() - 1], value, span)?);
        }
        let evaluation =
            Expression::new(Kind::Intrinsic(Intrinsic::Arguments, assignments), Type::VOID, span);
        Ok(Held { evaluation, variables: variables.into_iter() })
    }

    pub(super) fn print(
        &mut self,
        name: &str,
        written: &[syntax::Expression],
        is_used: bool,
        span: Span,
    ) -> Typed<Expression> {
        let position =
            ["printf", "fprintf", "snprintf"].iter().position(|it| *it == name).unwrap_or(1);
        let Some(format) = written.get(position) else {
            return Err(Fault::new(span, format!("`{name}` needs a format")));
        };
        let is_stored = name.starts_with('s');
        // `stderr` needs no declaration where it is only named.
        let mut values = if is_stored {
            self.values(&written[..position])?
        } else {
            self.effects(&written[..position])?
        };
        let before = values.len();
        let Form::Text(text) = &format.form else {
            values.append(&mut self.values(&written[position..])?);
            return self.print_computed(values, before, is_stored || is_used, span);
        };
        values.append(&mut self.values(&written[position + 1..])?);
        let Held { evaluation, variables: mut arguments } = self.hold(values, span)?;
        let target: Vec<_> = arguments.by_ref().take(before).filter(|_| is_stored).collect();
        let mut printing = Printing { span, arguments, sink: None, parts: vec![evaluation] };
        if is_stored || is_used || counts(text) {
            self.open_sink(&mut printing, &target)?;
        }
        let mut format = Format::of(text);
        while !format.0.is_empty() {
            self.print_text(&mut printing, format.take_while(|byte| byte != b'%'))?;
            if format.eat(b'%') {
                self.print_conversion(&mut printing, &mut format)?;
            }
        }
        if let Some(sink) = printing.sink {
            let arguments = sink.map(|id| self.get(id, span)).into();
            printing.parts.push(self.call_library("__entail_put_end", None, arguments, span)?);
        }
        Ok(sequence(printing.parts, span))
    }

    /// Only the format is known to be read, so nothing else may be a pointer.
    fn print_computed(
        &mut self,
        values: Vec<Expression>,
        format: usize,
        is_observed: bool,
        span: Span,
    ) -> Typed<Expression> {
        if is_observed || values[format + 1..].iter().any(|it| it.ty.is_pointer()) {
            return Err(Fault::unsupported(span, "a format that is no string literal"));
        }
        let Held { evaluation, variables } = self.hold(values, span)?;
        let arguments = vec![self.get(variables.as_slice()[format], span), self.int(-1, span)];
        Ok(sequence(
            vec![evaluation, self.call_library("__entail_show_string", None, arguments, span)?],
            span,
        ))
    }

    fn open_sink(&mut self, printing: &mut Printing, target: &[VariableId]) -> Typed<()> {
        let (span, size) = (printing.span, self.size_type(false));
        let sink = [Type::from(Scalar::CHAR).pointer_to(), size.clone(), size]
            .map(|ty| self.temporary(ty, span));
        let [to, room] = match *target {
            [] => [self.int(0, span), self.int(0, span)],
            [to] => [self.get(to, span), self.int(-1, span)],
            [to, room, ..] => [self.get(to, span), self.get(room, span)],
        };
        for (id, value) in sink.into_iter().zip([to, room, self.int(0, span)]) {
            printing.parts.push(self.set(id, value, span)?);
        }
        printing.sink = Some(sink);
        Ok(())
    }

    fn put_out(&mut self, printing: &mut Printing, what: &str, rest: Vec<Expression>) -> Typed<()> {
        let (Some(sink), span) = (printing.sink, printing.span) else { return Ok(()) };
        let arguments = sink.iter().map(|&id| self.get(id, span)).chain(rest).collect();
        let length = self.call_library(&format!("__entail_put_{what}"), None, arguments, span)?;
        printing.parts.push(self.set(sink[2], length, span)?);
        Ok(())
    }

    fn print_text(&mut self, printing: &mut Printing, text: &[u8]) -> Typed<()> {
        if text.is_empty() || printing.sink.is_none() {
            return Ok(());
        }
        let literal = self.literal(&[text, &[0]].concat(), printing.span);
        let rest = vec![self.read(literal)?, self.size_constant(text.len() as u64, printing.span)];
        self.put_out(printing, "text", rest)
    }

    pub(super) fn next_held(
        &self,
        arguments: &mut impl Iterator<Item = VariableId>,
        span: Span,
    ) -> Typed<Expression> {
        let missing =
            || Fault::new(span, "the format has more conversions than there are arguments");
        Ok(self.get(arguments.next().ok_or_else(missing)?, span))
    }

    fn print_conversion(&mut self, printing: &mut Printing, format: &mut Format) -> Typed<()> {
        let span = printing.span;
        let flags = format.take_while(|byte| FLAGS.contains(&byte));
        let flags =
            (0..FLAGS.len()).filter(|&bit| flags.contains(&FLAGS[bit])).map(|bit| 1 << bit).sum();
        let mut amount = |format: &mut Format| match format.eat(b'*') {
            true => self.next_held(&mut printing.arguments, span),
            false => Ok(self.int(format.number(), span)),
        };
        let width = amount(format)?;
        let precision = if format.eat(b'.') { amount(format)? } else { self.int(-1, span) };
        let (flags, (size, bits)) =
            (self.int(flags, span), format.size(self.options.data_model.long(true).bits()));
        let letter = match format.take() {
            Some(b'%') => return self.print_text(printing, b"%"),
            Some(letter)
                if b"diuxXofFeEgGaApn".contains(&letter)
                    || b"cs".contains(&letter) && size.is_empty() =>
            {
                letter
            }
            _ => return Err(Fault::unsupported(span, "a conversion in this format")),
        };
        let value = self.next_held(&mut printing.arguments, span)?;
        if b"sn".contains(&letter) && !value.ty.is_pointer() {
            return Err(mismatch(&value, &format!("a pointer for `%{}`", char::from(letter))));
        }
        let fits = match letter {
            b's' => {
                value.ty.pointee().is_some_and(|it| it.is_void() || it.innermost().is_character())
            }
            b'p' | b'n' => value.ty.is_pointer(),
            _ if b"diuxXoc".contains(&letter) => {
                value.ty.is_integer() && value.ty.scalar().map(Scalar::bits) == Some(bits.max(32))
            }
            _ => value.ty.scalar() == Some(Scalar::Double) && size != b"L",
        };
        if !fits {
            let message = format!(
                "the argument for `%{}{}` has another type, so C leaves open what is printed",
                size.escape_ascii(),
                char::from(letter)
            );
            self.warnings.push(Fault::new(span, message));
        }
        match (letter, printing.sink) {
            (b's', None) if self.options.checks.bounds || self.options.checks.null => {
                let call =
                    self.call_library("__entail_show_string", None, vec![value, precision], span)?;
                printing.parts.push(call);
                Ok(())
            }
            (_, None) => Ok(()),
            (b'n', Some([.., length])) => {
                let target = self
                    .convert(value, &Type::from(Scalar::Int { bits, signed: true }).pointer_to())?;
                let (target, length) = (self.dereference(target, span)?, self.get(length, span));
                printing.parts.push(self.assign(target, length, false, span)?);
                Ok(())
            }
            (b's', _) => self.put_out(printing, "string", vec![flags, width, precision, value]),
            (b'c', _) if value.ty.is_integer() => {
                self.put_out(printing, "char", vec![flags, width, value])
            }
            // With an argument of another type, the text could be anything.
            (b'd' | b'i' | b'u' | b'x' | b'X' | b'o', _)
                if value.ty.is_integer() && value.ty.scalar().map(Scalar::bits) >= Some(bits) =>
            {
                let signed = b"di".contains(&letter);
                let mut rest = vec![
                    flags,
                    width,
                    precision,
                    self.convert(value, &Scalar::Int { bits, signed }.into())?,
                ];
                rest.extend((!signed).then(|| self.int(letter.into(), span)));
                self.put_out(printing, if signed { "signed" } else { "unsigned" }, rest)
            }
            _ => self.put_out(printing, "opaque", vec![width]),
        }
    }
}

/// Whether a format has `%n`.
fn counts(text: &[u8]) -> bool {
    let mut format = Format::of(text);
    while !format.0.is_empty() {
        format.take_while(|byte| byte != b'%');
        format.take();
        format.take_while(|byte| b"-+ #.*0123456789hlLqjzt".contains(&byte));
        if format.take() == Some(b'n') {
            return true;
        }
    }
    false
}
