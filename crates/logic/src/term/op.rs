//! Operators and their SMT-LIB names.

use super::list_op::{LIST_NAMES, TEXT_NAMES};
use super::pool::{LiteralId, SortId};
use super::{FloatSort, ListOp, Symbol, TextOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    Literal(LiteralId),
    /// A constant, a bound variable or an uninterpreted function.
    Apply(Symbol),
    /// The operands are the bound variables, then the body.
    Forall,
    Exists,
    /// Around a quantifier's body, which is the first operand: `:pattern` and `:no-pattern`.
    Pattern,
    NoPattern,

    Not,
    And,
    Or,
    Xor,
    Implies,
    Eq,
    Distinct,
    Ite,

    Add,
    Sub,
    Neg,
    Mul,
    RealDiv,
    Div,
    Mod,
    Abs,
    Le,
    Lt,
    Ge,
    Gt,
    ToReal,
    ToInt,
    IsInt,

    BvNot,
    BvAnd,
    BvOr,
    BvXor,
    BvNeg,
    BvAdd,
    BvSub,
    BvMul,
    BvUdiv,
    BvUrem,
    BvSdiv,
    BvSrem,
    BvSmod,
    BvShl,
    BvLshr,
    BvAshr,
    BvComp,
    BvUle,
    BvUlt,
    BvUge,
    BvUgt,
    BvSle,
    BvSlt,
    BvSge,
    BvSgt,
    Concat,
    /// The highest and the lowest bit.
    Extract(u32, u32),
    ZeroExtend(u32),
    SignExtend(u32),
    Repeat(u32),
    RotateLeft(u32),
    RotateRight(u32),
    BvToInt,
    IntToBv(u32),

    Select,
    Store,
    /// Holds the array's sort.
    ConstArray(SortId),

    Float(FloatOp),

    /// Holds the datatype and the constructor's position. One without fields is a literal.
    Construct(SortId, u32),
    /// Of this constructor of the operand's datatype, this field.
    Field(u32, u32),
    Is(u32),

    String(ListOp),
    Text(TextOp),
    Sequence(ListOp),
    Unit,
    /// A sequence's element. Out of range, the model chooses it.
    Nth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatOp {
    /// `fp`: from sign, exponent and fraction.
    FromFields,
    Abs,
    Neg,
    Add,
    Sub,
    Mul,
    Div,
    Fma,
    Sqrt,
    Rem,
    RoundToIntegral,
    Min,
    Max,
    Leq,
    Lt,
    Geq,
    Gt,
    Eq,
    IsNormal,
    IsSubnormal,
    IsZero,
    IsInfinite,
    IsNan,
    IsNegative,
    IsPositive,
    /// `to_fp`: from raw bits, or rounded from a float, a real or a signed bit-vector.
    Convert(FloatSort),
    FromUnsigned(FloatSort),
    ToUnsigned(u32),
    ToSigned(u32),
    ToReal,
    /// Z3's and MathSAT's extension: the IEEE 754 bits.
    ToBits,
}

/// Every operator that takes no index.
#[rustfmt::skip]
const NAMES: &[(&str, Op)] = {
    use {FloatOp as F, Op::*};
    &[
        ("not", Not), ("and", And), ("or", Or), ("xor", Xor), ("=>", Implies), ("=", Eq),
        ("distinct", Distinct), ("ite", Ite),
        ("+", Add), ("-", Sub), ("-", Neg), ("*", Mul), ("/", RealDiv), ("div", Div), ("mod", Mod),
        ("abs", Abs), ("<=", Le), ("<", Lt), (">=", Ge), (">", Gt), ("to_real", ToReal),
        ("to_int", ToInt), ("is_int", IsInt),
        ("bvnot", BvNot), ("bvand", BvAnd), ("bvor", BvOr), ("bvxor", BvXor), ("bvneg", BvNeg),
        ("bvadd", BvAdd), ("bvsub", BvSub), ("bvmul", BvMul), ("bvudiv", BvUdiv),
        ("bvurem", BvUrem), ("bvsdiv", BvSdiv), ("bvsrem", BvSrem), ("bvsmod", BvSmod),
        ("bvshl", BvShl), ("bvlshr", BvLshr), ("bvashr", BvAshr), ("bvcomp", BvComp),
        ("bvule", BvUle), ("bvult", BvUlt), ("bvuge", BvUge), ("bvugt", BvUgt), ("bvsle", BvSle),
        ("bvslt", BvSlt), ("bvsge", BvSge), ("bvsgt", BvSgt), ("concat", Concat),
        ("ubv_to_int", BvToInt), ("select", Select), ("store", Store),
        ("seq.unit", Unit), ("seq.nth", Nth),
        ("fp", Float(F::FromFields)), ("fp.abs", Float(F::Abs)), ("fp.neg", Float(F::Neg)),
        ("fp.add", Float(F::Add)), ("fp.sub", Float(F::Sub)), ("fp.mul", Float(F::Mul)),
        ("fp.div", Float(F::Div)), ("fp.fma", Float(F::Fma)), ("fp.sqrt", Float(F::Sqrt)),
        ("fp.rem", Float(F::Rem)), ("fp.roundToIntegral", Float(F::RoundToIntegral)),
        ("fp.min", Float(F::Min)), ("fp.max", Float(F::Max)), ("fp.leq", Float(F::Leq)),
        ("fp.lt", Float(F::Lt)), ("fp.geq", Float(F::Geq)), ("fp.gt", Float(F::Gt)),
        ("fp.eq", Float(F::Eq)), ("fp.isNormal", Float(F::IsNormal)),
        ("fp.isSubnormal", Float(F::IsSubnormal)), ("fp.isZero", Float(F::IsZero)),
        ("fp.isInfinite", Float(F::IsInfinite)), ("fp.isNaN", Float(F::IsNan)),
        ("fp.isNegative", Float(F::IsNegative)), ("fp.isPositive", Float(F::IsPositive)),
        ("fp.to_real", Float(F::ToReal)), ("fp.to_ieee_bv", Float(F::ToBits)),
    ]
};

impl Op {
    /// The operator that SMT-LIB, Z3 or MathSAT spells so.
    pub fn from_name(name: &str, indices: &[u32]) -> Option<Op> {
        let float = |exponent, significand| FloatSort { exponent, significand };
        Some(match (name, indices) {
            ("extract", &[high, low]) => Op::Extract(high, low),
            ("zero_extend", &[bits]) => Op::ZeroExtend(bits),
            ("sign_extend", &[bits]) => Op::SignExtend(bits),
            ("repeat", &[times]) => Op::Repeat(times),
            ("rotate_left", &[bits]) => Op::RotateLeft(bits),
            ("rotate_right", &[bits]) => Op::RotateRight(bits),
            ("int_to_bv" | "int2bv" | "nat2bv", &[width]) => Op::IntToBv(width),
            ("to_fp", &[e, s]) => Op::Float(FloatOp::Convert(float(e, s))),
            ("to_fp_unsigned", &[e, s]) => Op::Float(FloatOp::FromUnsigned(float(e, s))),
            ("fp.to_ubv", &[width]) => Op::Float(FloatOp::ToUnsigned(width)),
            ("fp.to_sbv", &[width]) => Op::Float(FloatOp::ToSigned(width)),
            ("re.loop", &[least, most]) => repeated(least, most)?,
            ("re.^", &[times]) => repeated(times, times)?,
            (_, [_, ..]) => return None,
            ("implies", _) => Op::Implies,
            ("iff", _) => Op::Eq,
            ("if", _) => Op::Ite,
            ("bv2nat" | "bv2int", _) => Op::BvToInt,
            ("fp.as_ieee_bv" | "to_ieee_bv", _) => Op::Float(FloatOp::ToBits),
            ("bvudiv_i", _) => Op::BvUdiv,
            ("bvurem_i", _) => Op::BvUrem,
            ("bvsdiv_i", _) => Op::BvSdiv,
            ("bvsrem_i", _) => Op::BvSrem,
            ("bvsmod_i", _) => Op::BvSmod,
            _ if let Some(&(_, op)) = NAMES.iter().find(|(known, _)| *known == name) => op,
            _ if let Some(it) = LIST_NAMES.iter().find(|it| it.1 == name) => Op::String(it.0),
            _ if let Some(it) = LIST_NAMES.iter().find(|it| it.2 == name) => Op::Sequence(it.0),
            _ => Op::Text(TEXT_NAMES.iter().find(|(_, names)| names.contains(&name))?.0),
        })
    }

    /// The name and indices. Literals, symbols and the members of datatypes have theirs in the pool.
    pub fn name(self) -> (&'static str, Vec<u32>) {
        match self {
            Op::Extract(high, low) => ("extract", vec![high, low]),
            Op::ZeroExtend(bits) => ("zero_extend", vec![bits]),
            Op::SignExtend(bits) => ("sign_extend", vec![bits]),
            Op::Repeat(times) => ("repeat", vec![times]),
            Op::RotateLeft(bits) => ("rotate_left", vec![bits]),
            Op::RotateRight(bits) => ("rotate_right", vec![bits]),
            Op::IntToBv(width) => ("int_to_bv", vec![width]),
            Op::Float(FloatOp::Convert(s)) => ("to_fp", vec![s.exponent, s.significand]),
            Op::Float(FloatOp::FromUnsigned(s)) => {
                ("to_fp_unsigned", vec![s.exponent, s.significand])
            }
            Op::Float(FloatOp::ToUnsigned(width)) => ("fp.to_ubv", vec![width]),
            Op::Float(FloatOp::ToSigned(width)) => ("fp.to_sbv", vec![width]),
            Op::Forall => ("forall", vec![]),
            Op::Exists => ("exists", vec![]),
            Op::ConstArray(_) => ("const", vec![]),
            Op::Text(TextOp::Loop(least, most)) => ("re.loop", vec![least.into(), most.into()]),
            Op::Text(op) => {
                (TEXT_NAMES.iter().find(|it| it.0 == op).map_or("", |it| it.1[0]), vec![])
            }
            Op::String(op) => {
                (LIST_NAMES.iter().find(|it| it.0 == op).map_or("", |it| it.1), vec![])
            }
            Op::Sequence(op) => {
                (LIST_NAMES.iter().find(|it| it.0 == op).map_or("", |it| it.2), vec![])
            }
            _ => (NAMES.iter().find(|(_, op)| *op == self).map_or("", |(name, _)| name), vec![]),
        }
    }

    /// Associative and commutative, and so takes any number of operands.
    pub fn is_associative(self) -> bool {
        use Op::*;
        matches!(self, And | Or | Xor | Add | Mul | BvAnd | BvOr | BvXor | BvAdd | BvMul)
    }

    pub fn is_quantifier(self) -> bool {
        matches!(self, Op::Forall | Op::Exists)
    }

    /// For an order on numbers or bit-vectors: the one that holds when the operands are swapped.
    pub fn mirrored(self) -> Option<Op> {
        use Op::*;
        let pairs =
            [(Le, Ge), (Lt, Gt), (BvUle, BvUge), (BvUlt, BvUgt), (BvSle, BvSge), (BvSlt, BvSgt)];
        partner(&pairs, self)
    }

    /// For an order on numbers or bit-vectors: the one that holds when this one does not.
    pub fn negated(self) -> Option<Op> {
        use Op::*;
        let pairs =
            [(Le, Gt), (Lt, Ge), (BvUle, BvUgt), (BvUlt, BvUge), (BvSle, BvSgt), (BvSlt, BvSge)];
        partner(&pairs, self)
    }
}

fn repeated(least: u32, most: u32) -> Option<Op> {
    Some(Op::Text(TextOp::Loop(least.try_into().ok()?, most.try_into().ok()?)))
}

fn partner(pairs: &[(Op, Op)], op: Op) -> Option<Op> {
    pairs.iter().find_map(|&(a, b)| (op == a).then_some(b).or((op == b).then_some(a)))
}
