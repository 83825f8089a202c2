//! Bit-vectors, floats and their comparisons in C.

use entail_logic::{Bits, FloatOp, Op, Sort, Term, Value};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Node, Printer, Relation, sign};
use crate::Dialect;
use crate::quantity::literal_text;
use crate::spelling::{Code, Level, Role};

/// Code whose value is a bit-vector's, read with a sign or without.
struct Typed {
    code: Code,
    role: Role,
}

fn role(is_signed: bool) -> Role {
    if is_signed { Role::Value } else { Role::Unsigned }
}

fn cast(code: &Code, width: u32, role: Role) -> Option<Code> {
    let name = match (width, role) {
        (32, Role::Value) => "int".into(),
        (32, _) => "unsigned".into(),
        (8 | 16 | 64, Role::Value) => format!("int{width}_t"),
        (8 | 16 | 64, _) => format!("uint{width}_t"),
        _ => return None,
    };
    Some(code.prefixed(&format!("({name})")))
}

fn number_code(text: String) -> Code {
    let level = if text.starts_with('-') { Level::Prefix } else { Level::Atom };
    Code::new(text, level)
}

impl Printer<'_> {
    fn bits(&self, term: Term) -> Option<&Bits> {
        self.pool.value(term)?.as_bits()
    }

    /// `x >= 0 && x < 10` for `(unsigned)x < 10`, which would be wrong if `x` were really a long.
    pub(super) fn c_range(&self, Relation { left, op, right }: Relation) -> Option<Node> {
        let signed = [
            (Op::BvUlt, Op::BvSlt),
            (Op::BvUle, Op::BvSle),
            (Op::BvUgt, Op::BvSgt),
            (Op::BvUge, Op::BvSge),
        ];
        let op = signed.into_iter().find(|it| it.0 == op)?.1;
        let is_signed = self.spellings.of(left).iter().all(|it| it.role == Role::Value);
        let subject = self.typed(left, None).filter(|it| is_signed && it.role == Role::Value)?.code;
        self.bits(right).filter(|it| !it.is_negative())?;
        let conjoins = sign(op).starts_with('<');
        let zero = self.number(left, &BigInt::ZERO, Role::Value, false).at(Level::Shift);
        let by_sign =
            format!("{} {} {zero}", subject.at(Level::Shift), if conjoins { ">=" } else { "<" });
        let bounds =
            [Code::new(by_sign, Level::Order), self.c_comparison(Relation { left, op, right })?];
        Some(Node::Junction { conjoins, operands: bounds.map(Node::Leaf).into() })
    }

    pub(super) fn c_comparison(&self, Relation { left, op, right }: Relation) -> Option<Code> {
        let is_equation = matches!(op, Op::Eq | Op::Distinct);
        // `flags < 0` for a test of the top bit is obscure, and wrong if `flags` is really unsigned.
        if !is_equation
            && self.spellings.masked.contains(&left)
            && !self.spellings.ordered.contains(&left)
        {
            return None;
        }
        let wanted = (!is_equation)
            .then(|| role(matches!(op, Op::BvSlt | Op::BvSle | Op::BvSgt | Op::BvSge)));
        let first = self.typed(left, wanted)?;
        let (sign, second) = match self.bits(right) {
            Some(bits) => {
                let (sign, number) =
                    self.familiar(left, op, bits.to_integer(first.role == Role::Value));
                (sign, self.number(left, &number, first.role, false))
            }
            None => (sign(op), self.typed(right, Some(first.role))?.code),
        };
        let text = format!("{} {sign} {}", first.code.at(Level::Shift), second.at(Level::Shift));
        Some(Code::new(text, if is_equation { Level::Equality } else { Level::Order }))
    }

    /// The sides of the `&` in `(flags & MASK) == 0`. No mask can fail, since all will be evaluated.
    pub(super) fn c_masking(&self, term: Term) -> Option<(String, Code)> {
        let Relation { left, op: Op::Eq, right } = self.relation(term, true)? else { return None };
        let (Op::BvAnd, &[subject, mask]) = (self.pool.op(left), self.pool.args(left)) else {
            return None;
        };
        self.bits(right).filter(|it| it.is_zero())?;
        let Typed { code, role } = self.typed(subject, None)?;
        let mask = match self.bits(mask) {
            Some(bits) => self.number(subject, &bits.to_integer(role == Role::Value), role, true),
            None => self.constant_name(mask)?,
        };
        Some((code.at(Level::Prefix), mask))
    }

    /// What is left when comparisons of bit-vectors are done: those of floats.
    pub(super) fn c_test(&self, term: Term) -> Option<Code> {
        let float = |term: Term| match self.pool.value(term) {
            Some(literal) => literal_text(Dialect::C, literal).map(number_code),
            None => self.spelled(term, true, &[Role::Value]),
        };
        let (Op::Float(op), &[a, b]) = (self.pool.op(term), self.pool.args(term)) else {
            return None;
        };
        let signs = [
            (FloatOp::Eq, "=="),
            (FloatOp::Lt, "<"),
            (FloatOp::Leq, "<="),
            (FloatOp::Gt, ">"),
            (FloatOp::Geq, ">="),
        ];
        let sign = signs.iter().find(|it| it.0 == op)?.1;
        Some(Code::new(
            format!("{} {sign} {}", float(a)?.at(Level::Shift), float(b)?.at(Level::Shift)),
            Level::Equality,
        ))
    }

    /// A literal that stands beside `partner`, in the style that the author used there.
    fn number(&self, partner: Term, number: &BigInt, role: Role, is_mask: bool) -> Code {
        let has_like = |start| self.spellings.has_number_like(self.pool, partner, start);
        let character =
            number.to_u8().map(char::from).filter(|it| it.is_ascii_graphic() && has_like("'"));
        match (self.spellings.number(self.pool, partner, number), character) {
            (Some(code), _) => code.clone(),
            (_, Some(c)) => {
                Code::atom(format!("'{}{c}'", if "'\\".contains(c) { "\\" } else { "" }))
            }
            _ if role == Role::Pointer && number.is_zero() => Code::atom("NULL"),
            _ if *number == i32::MIN.into() => Code::atom("INT_MIN"),
            _ if *number == i64::MIN.into() => Code::atom("LONG_MIN"),
            _ if is_mask && number.is_negative() => {
                self.number(partner, &!number, role, true).prefixed("~")
            }
            _ if *number > 9.into() && (is_mask || has_like("0x")) => {
                Code::atom(format!("{number:#x}"))
            }
            _ => number_code(format!(
                "{number}{}",
                if role != Role::Value && number.bits() > 31 { "u" } else { "" }
            )),
        }
    }

    /// Without a wish, the term has the type that needs no cast.
    fn typed(&self, term: Term, wanted: Option<Role>) -> Option<Typed> {
        self.step()?;
        let &Sort::BitVec(width) = self.pool.sort(term) else { return None };
        let suits =
            |role: Role| wanted.is_none_or(|it| (it == Role::Value) == (role == Role::Value));
        let spellings = self.spellings.of(term).iter();
        let found = match spellings.min_by_key(|it| (!suits(it.role), it.code.text.len())) {
            Some(it) => Typed { code: it.code.clone(), role: it.role },
            None => self.composed(term, width, wanted)?,
        };
        match wanted {
            Some(role) if !suits(found.role) => {
                Some(Typed { code: cast(&found.code, width, role)?, role })
            }
            _ => Some(found),
        }
    }

    fn composed(&self, term: Term, width: u32, wanted: Option<Role>) -> Option<Typed> {
        let (op, operands) = (self.pool.op(term), self.pool.args(term));
        let widened = |operand: Term, role: Role| {
            let inner = self.typed(operand, Some(role))?;
            Some(match width {
                // What is narrower than an int becomes one, with its value.
                32 => Typed { role: Role::Value, ..inner },
                64 => Typed { code: cast(&inner.code, width, role)?, role },
                _ => inner,
            })
        };
        let (sign, level, needed) = match op {
            Op::Literal(_) => {
                let role = wanted.unwrap_or(Role::Value);
                let Some(Value::Bits(bits)) = self.pool.value(term) else { return None };
                let mut code =
                    self.number(term, &bits.to_integer(role == Role::Value), role, false);
                code.text += match (width, role == Role::Value || code.text.ends_with('u')) {
                    _ if !code.text.ends_with(|c: char| c.is_ascii_digit() || c == 'u') => "",
                    (64, true) => "L",
                    (64, false) => "UL",
                    (32, false) => "u",
                    _ => "",
                };
                return Some(Typed { code, role });
            }
            Op::SignExtend(_) => return widened(operands[0], Role::Value),
            Op::ZeroExtend(_) => return widened(operands[0], Role::Unsigned),
            Op::Concat if operands.len() == 2 && self.bits(operands[0])?.is_zero() => {
                return widened(operands[1], Role::Unsigned);
            }
            Op::Extract(_, low) => return self.slice(operands[0], low, width, wanted),
            Op::Ite => {
                let yes = self.typed(operands[1], wanted)?;
                let no = self.typed(operands[2], Some(yes.role))?;
                return Some(Typed {
                    code: self.conditional(operands[0], yes.code, no.code)?,
                    ..yes
                });
            }
            Op::BvNot | Op::BvNeg => {
                let Typed { code, role } = self.typed(operands[0], wanted)?;
                return narrowed(
                    code.prefixed(if op == Op::BvNot { "~" } else { "-" }),
                    width,
                    role,
                );
            }
            Op::BvAdd => ("+", Level::Sum, None),
            Op::BvSub => ("-", Level::Sum, None),
            Op::BvMul => ("*", Level::Product, None),
            Op::BvAnd => ("&", Level::BitAnd, None),
            Op::BvOr => ("|", Level::BitOr, None),
            Op::BvXor => ("^", Level::BitXor, None),
            Op::BvShl => ("<<", Level::Shift, None),
            Op::BvSdiv | Op::BvUdiv => ("/", Level::Product, Some(role(op == Op::BvSdiv))),
            Op::BvSrem | Op::BvUrem => ("%", Level::Product, Some(role(op == Op::BvSrem))),
            Op::BvAshr | Op::BvLshr => (">>", Level::Shift, Some(role(op == Op::BvAshr))),
            _ => return None,
        };
        let mut operands = operands.to_vec();
        if op.is_associative() {
            operands.sort_by_key(|&it| self.bits(it).is_some());
        }
        let Typed { mut code, role } = self.typed(operands[0], needed.or(wanted))?;
        let is_mask = matches!(op, Op::BvAnd | Op::BvOr | Op::BvXor);
        for &operand in &operands[1..] {
            let (sign, right) = match self.bits(operand) {
                Some(bits) if op == Op::BvAdd && bits.is_negative() => {
                    ("-", self.number(operands[0], &-bits.signed(), role, false))
                }
                Some(bits) => (
                    sign,
                    self.number(operands[0], &bits.to_integer(role == Role::Value), role, is_mask),
                ),
                None => (sign, self.typed(operand, (level != Level::Shift).then_some(role))?.code),
            };
            code = code.infix(sign, level, &right);
        }
        if is_mask || needed.is_some() {
            Some(Typed { code, role })
        } else {
            narrowed(code, width, role)
        }
    }

    fn slice(&self, whole: Term, low: u32, width: u32, wanted: Option<Role>) -> Option<Typed> {
        let mut code = self.typed(whole, None)?.code;
        if low > 0 {
            code = code.infix(">>", Level::Shift, &Code::atom(low.to_string()));
        }
        let role = wanted.unwrap_or(Role::Unsigned);
        let masked = || {
            code.infix(
                "&",
                Level::BitAnd,
                &Code::atom(format!("{:#x}", u64::MAX >> (64 - width.min(64)))),
            )
        };
        Some(match cast(&code, width, role) {
            Some(code) if role == Role::Value || width >= 32 => Typed { code, role },
            _ => Typed { code: masked(), role: Role::Unsigned },
        })
    }
}

/// Arithmetic on what is narrower than an int is done in an int, and must be cut back.
fn narrowed(code: Code, width: u32, role: Role) -> Option<Typed> {
    Some(Typed { code: if width < 32 { cast(&code, width, role)? } else { code }, role })
}
