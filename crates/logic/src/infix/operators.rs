//! The infix operators: how tightly each binds, and what it means on each kind of sort.

use super::single_marks::UNDECIDED;
use crate::{ListOp, Op, Sort, TextOp};

/// From loosest to tightest. Unlike in C, the bit operators bind tighter than comparisons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Loosest,
    Iff,
    Implies,
    Or,
    Xor,
    And,
    /// `&` and `|`, until it is known whether they join formulas.
    Undecided,
    Not,
    Comparison,
    Concat,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
    Prefix,
    Power,
    Atom,
}

pub(super) struct Binary {
    pub mark: &'static str,
    pub precedence: Precedence,
    /// On anything but bit-vectors.
    pub plain: Option<Op>,
    pub on_bits: Option<Op>,
}

const fn binary(
    mark: &'static str,
    precedence: Precedence,
    plain: Option<Op>,
    on_bits: Option<Op>,
) -> Binary {
    Binary { mark, precedence, plain, on_bits }
}

#[rustfmt::skip]
const BINARY: &[Binary] = {
    use {Op::*, Precedence as P};
    &[
        binary("==", P::Comparison, Some(Eq), Some(Eq)),
        binary("!=", P::Comparison, Some(Distinct), Some(Distinct)),
        binary("<->", P::Iff, Some(Eq), None),
        binary("->", P::Implies, Some(Implies), None),
        binary("||", P::Or, Some(Or), None),
        binary("xor", P::Xor, Some(Xor), None),
        binary("&&", P::And, Some(And), None),
        binary(UNDECIDED, P::Undecided, None, None),
        binary("<", P::Comparison, Some(Lt), Some(BvSlt)),
        binary("<=", P::Comparison, Some(Le), Some(BvSle)),
        binary(">", P::Comparison, Some(Gt), Some(BvSgt)),
        binary(">=", P::Comparison, Some(Ge), Some(BvSge)),
        binary("<ᵤ", P::Comparison, None, Some(BvUlt)),
        binary("<=ᵤ", P::Comparison, None, Some(BvUle)),
        binary(">ᵤ", P::Comparison, None, Some(BvUgt)),
        binary(">=ᵤ", P::Comparison, None, Some(BvUge)),
        binary("++", P::Concat, None, Some(Concat)),
        binary("|", P::BitOr, None, Some(BvOr)),
        binary("&", P::BitAnd, None, Some(BvAnd)),
        binary("<<", P::Shift, None, Some(BvShl)),
        binary(">>", P::Shift, None, Some(BvAshr)),
        binary(">>ᵤ", P::Shift, None, Some(BvLshr)),
        binary("+", P::Sum, Some(Add), Some(BvAdd)),
        binary("-", P::Sum, Some(Sub), Some(BvSub)),
        binary("*", P::Product, Some(Mul), Some(BvMul)),
        binary("/", P::Product, Some(RealDiv), Some(BvSdiv)),
        binary("div", P::Product, Some(Div), None),
        binary("%", P::Product, Some(Mod), Some(BvSrem)),
        binary("/ᵤ", P::Product, None, Some(BvUdiv)),
        binary("%ᵤ", P::Product, None, Some(BvUrem)),
        // A power. On bit-vectors C reads it as exclusive or, with another precedence, so there it
        // is refused.
        binary("^", P::Power, None, None),
    ]
};

impl Binary {
    pub fn marked(mark: &str) -> Option<&'static Binary> {
        BINARY.iter().find(|binary| binary.mark == mark)
    }

    pub fn of(op: Op) -> Option<&'static Binary> {
        match op {
            Op::String(ListOp::Concat) | Op::Sequence(ListOp::Concat) => Binary::marked("++"),
            Op::Text(TextOp::Less) => Binary::marked("<"),
            Op::Text(TextOp::AtMost) => Binary::marked("<="),
            _ => {
                BINARY.iter().find(|binary| binary.plain == Some(op) || binary.on_bits == Some(op))
            }
        }
    }

    /// On strings, `>` and `>=` need their operands swapped.
    pub fn on(&self, sort: &Sort) -> Option<Op> {
        match (sort, self.mark) {
            (Sort::BitVec(_), _) => self.on_bits,
            (Sort::String | Sort::Sequence(_), "+" | "++") => Some(Op::String(ListOp::Concat)),
            (Sort::String, "<" | ">") => Some(Op::Text(TextOp::Less)),
            (Sort::String, "<=" | ">=") => Some(Op::Text(TextOp::AtMost)),
            _ => self.plain,
        }
    }

    /// On bit-vectors, it takes the top bit for a sign.
    pub fn is_signed(&self) -> bool {
        use Op::*;
        matches!(self.on_bits, Some(BvSlt | BvSle | BvSgt | BvSge | BvSdiv | BvSrem))
    }

    pub fn is_equality(&self) -> bool {
        matches!(self.mark, "==" | "!=")
    }

    /// A row of these is one expression.
    pub fn takes_many(&self) -> bool {
        self.mark == UNDECIDED || self.plain.or(self.on_bits).is_some_and(Op::is_associative)
    }

    pub fn is_connective(&self) -> bool {
        self.precedence < Precedence::Not
    }
}
