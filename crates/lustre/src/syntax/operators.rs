//! The operators on scalars, and how tightly each binds.

use crate::types::Machine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Not,
    Minus,
    ToReal,
    /// Rounds a real down.
    ToInt,
    ToMachine(Machine),
    BitNot,
    /// The highest and the lowest bit.
    Extract(u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Implies,
    Or,
    Xor,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Plus,
    Minus,
    Times,
    Divide,
    Div,
    Mod,
    BitConcat,
    BitOr,
    BitAnd,
    ShiftLeft,
    ShiftRight,
}

/// Each operator with its spelling and how tightly it binds.
#[rustfmt::skip]
pub(crate) const OPERATORS: [(Binary, &str, u8); 21] = {
    use Binary::*;
    [
        (Implies, "=>", 3), (Or, "or", 4), (Xor, "xor", 4), (And, "and", 5),
        (Equal, "=", 7), (Unequal, "<>", 7),
        (Less, "<", 7), (AtMost, "<=", 7), (Greater, ">", 7), (AtLeast, ">=", 7),
        (Plus, "+", 9), (Minus, "-", 9),
        (Times, "*", 10), (Divide, "/", 10), (Div, "div", 10), (Mod, "mod", 10),
        (BitConcat, "++", 11), (BitOr, "||", 12), (BitAnd, "&&", 13),
        (ShiftLeft, "lsh", 14), (ShiftRight, "rsh", 14),
    ]
};

/// `when`, as Kind 2 has it.
pub(super) const LOOSE_WHEN: u8 = 1;
pub(super) const ARROW: u8 = 2;
pub(super) const MEMBER: u8 = 6;
pub(super) const CONCATENATION: u8 = 8;
/// `when`, as Lustre V4 has it.
pub(super) const TIGHT_WHEN: u8 = 15;
/// `pre`, `not`, `current` and the casts to `int` and `real`.
pub(crate) const PREFIX: u8 = 16;

impl Binary {
    pub fn text(self) -> &'static str {
        OPERATORS[self as usize].1
    }

    pub fn divides(self) -> bool {
        matches!(self, Binary::Divide | Binary::Div | Binary::Mod)
    }

    pub fn level(self) -> u8 {
        OPERATORS[self as usize].2
    }
}
