//! Control-flow automata: what a C program means, over scalars and arrays of scalars.
//!
//! Memory has become variables, and a pointer is two or four numbers. So nothing here needs a
//! memory model.

use std::sync::Arc;

use entail_logic::Span;

use crate::Caveats;
use crate::code::Code;
use crate::translate::Cells;

/// An index into [`Program::variables`].
pub type VariableId = usize;
/// An index into [`Program::functions`].
pub type FunctionId = usize;
/// An index into [`Program::sites`].
pub type SiteId = usize;
/// A control location of one function, below [`Function::nodes`].
pub type Node = usize;

/// A value of some [`Scalar`]: 0 or 1 for a Boolean, IEEE 754 bits for a float, and for an integer
/// its bits, extended to 64 by its sign if it is signed and by zeros if not.
pub type Word = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    /// `_Bool`, and the type of conditions.
    Bool,
    /// Of 8, 16, 32 or 64 bits.
    Int { bits: u32, signed: bool },
    /// IEEE 754 binary32.
    Float,
    /// IEEE 754 binary64.
    Double,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// The globals and the locals of every function.
    pub variables: Vec<Variable>,
    /// Only those that the entry may call.
    pub functions: Vec<Function>,
    /// A function of ours, without parameters, which nothing calls. It sets every global and then
    /// calls `main`, or what stands in for it. No variable, global or local, is read before an edge
    /// or a call has set it, so the initial values do not matter.
    pub entry: FunctionId,
    pub sites: Vec<Site>,
    pub caveats: Caveats,
    /// What the automata were made from, and what the interpreter runs. Its functions have the same
    /// numbers.
    pub(crate) code: Arc<Code>,
    pub(crate) cells: Arc<Cells>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// As C spells it (`x`, `point.x`), or a name of ours if `hidden`. Not unique.
    pub name: String,
    /// The type of the variable, or of its elements.
    pub scalar: Scalar,
    /// For an array, the type of its indices. An array is a total map: it has an element at every
    /// index, whatever its length.
    pub index: Option<Scalar>,
    /// `None` for a global or static variable. Each call has its own copy of a local.
    pub owner: Option<FunctionId>,
    /// A temporary or a part of the memory: the source has no name for it.
    pub hidden: bool,
    /// It is a part of a pointer: `p.object` is the number of an object, or 0 for none, and `p.offset`
    /// counts bytes.
    pub pointer: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// The name in the definition, and its line.
    pub span: Span,
    pub line: usize,
    /// It is the entry or a part of the library, so the text does not show it.
    pub is_built_in: bool,
    /// Scalars, set by the call. The body may assign to them.
    pub parameters: Vec<VariableId>,
    /// Scalars, all set when `exit` is reached: none for `void`, several for a struct.
    pub results: Vec<VariableId>,
    pub nodes: usize,
    /// No edge leads here.
    pub entry: Node,
    /// No edge leaves it. Any other node without edges ends the run harmlessly, as `abort` does.
    pub exit: Node,
    /// Sorted by `from`, and all reachable from `entry`. A node has at most one edge, or else
    /// exactly two, `Assume(c)` and then `Assume(!c)`: a run is fixed by its inputs and its
    /// uninitialised values.
    pub edges: Vec<Edge>,
    /// Every cycle of the user's passes through the head of one of these, `goto` or not.
    pub loops: Vec<Loop>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// For `while` and `for`, the point before the condition. For `do`, the start of the body.
    pub head: Node,
    /// The keyword or label, and its line.
    pub span: Span,
    pub line: usize,
    /// The variables that C can name here, each by its [`Variable::name`], globals included.
    pub scope: Vec<VariableId>,
    /// A Boolean, if the program was read with one. Runs take no notice of it.
    pub invariant: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: Node,
    pub to: Node,
    pub action: Action,
    /// The statement or condition that the edge is a part of, and its line. The line is 0 for
    /// edges that stand for no text.
    pub span: Span,
    pub line: usize,
    /// On the two edges that leave a condition of the source: the outcome that this one is.
    pub branch: Option<bool>,
    /// On the edges that stand for a branch or an indirect call among the instructions.
    pub turn: Option<Turn>,
}

/// Which way a run goes at an instruction that has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub function: FunctionId,
    pub instruction: usize,
    /// The outcome of the condition, or the function that is called.
    pub way: usize,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// Passes if the Boolean holds. If no edge of a node passes, the run ends harmlessly.
    /// `Assume(true)` is a plain jump.
    Assume(Expr),
    /// Sets a scalar variable to a value of its type.
    Assign(VariableId, Expr),
    /// Sets one element of an array.
    Store { array: VariableId, index: Expr, value: Expr },
    /// Sets every element of an array to a constant.
    Fill(VariableId, Word),
    /// Sets a scalar variable to the next input: any value of its type.
    Input(VariableId),
    /// Gives a scalar, or every element of an array, any value. It consumes no input.
    Uninitialised(VariableId),
    /// Runs a function, which may recurse and may change globals, and then copies its results to
    /// `results`: locals of the caller, as many as the function has and of the same types.
    Call { function: FunctionId, arguments: Vec<Expr>, results: Vec<VariableId> },
    /// The run fails at this site, and ends. No edge leaves the target.
    Fail(SiteId),
}

/// A place where a run can fail. Any number of edges may name it, none included.
#[derive(Clone, Debug)]
pub struct Site {
    pub kind: SiteKind,
    pub span: Span,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SiteKind {
    /// `assert`, or a call of `__VERIFIER_assert`.
    Assertion,
    /// A call of `reach_error` or `__VERIFIER_error`.
    ErrorCall,
    /// An `ERROR:` label in a program with neither of the above.
    ErrorLabel,
    Overflow,
    DivisionByZero,
    Bounds,
    NullDereference,
    Shift,
    /// An invalid `free` or call, a write to a constant, a bad size, or pointers to two objects in `<`.
    Memory,
    /// Where the memory that is lost was allocated.
    Leak,
    /// No failure of the program, but of our model of it: no proof counts unless it rules this out.
    Limit,
    /// No failure of the program: a run that gets to a landmark fails if the input to this
    /// register is true.
    Probe(usize),
}

impl SiteKind {
    /// Whether the program states it, unlike a check.
    pub fn is_claim(self) -> bool {
        matches!(self, SiteKind::Assertion | SiteKind::ErrorCall | SiteKind::ErrorLabel)
    }
}

/// An expression without side effects, which always has a value. Clones share their operands. Its
/// depth is limited, so it is safe to recurse on.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub scalar: Scalar,
    pub kind: ExprKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Constant(Word),
    /// A scalar variable.
    Variable(VariableId),
    /// An array's element, at an index of the array's index type.
    Element(VariableId, Arc<Expr>),
    Unary(UnaryOp, Arc<Expr>),
    /// Both operands have the same type, in shifts too.
    Binary(BinaryOp, Arc<[Expr; 2]>),
    /// If the first, a Boolean, then the second, else the third.
    Conditional(Arc<[Expr; 3]>),
    /// To this expression's type, which is never `Bool`. From `Bool` (only to an integer): 0 or 1.
    /// Between integers: extended by the operand's signedness, or truncated. To a float: rounded
    /// to nearest, ties to even. From a float to an integer: rounded towards zero; the reader
    /// guards it, so that the value out of range is never used.
    Convert(Arc<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// Of a Boolean.
    Not,
    /// Of an integer, wrapping, or of a float.
    Negate,
    /// Of an integer.
    Complement,
    /// Of a float.
    Absolute,
    /// Of a float, rounded to nearest.
    SquareRoot,
    /// These five round a float to a whole one. `Round` takes halves away from zero.
    Floor,
    Ceiling,
    Truncate,
    Round,
    RoundToEven,
    /// Between a float and an unsigned integer with the same bits. A NaN has any NaN's.
    Reinterpret,
}

/// Integers wrap, and the operands' type says whether an operator is signed. Floats round to
/// nearest, ties to even, and compare as in IEEE 754 (`Equal` is `fp.eq`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// On integers it truncates (`bvsdiv`, `bvudiv`). An earlier edge rules out a zero divisor
    /// wherever the value is used.
    Divide,
    /// Of integers, with the dividend's sign (`bvsrem`, `bvurem`). Guarded like `Divide`.
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    /// The count is always at least 0 and below the width: the reader masks it.
    ShiftLeft,
    /// Arithmetic if signed, logical if not.
    ShiftRight,
    /// Of any type, `Bool` included. `a != b` is `Not(Equal)`.
    Equal,
    /// Of integers or floats. `a > b` is `b < a`.
    Less,
    LessOrEqual,
    /// Of Booleans.
    And,
    Or,
}

impl Scalar {
    pub const INT: Scalar = Scalar::Int { bits: 32, signed: true };
    pub const UNSIGNED: Scalar = Scalar::Int { bits: 32, signed: false };
    pub const CHAR: Scalar = Scalar::Int { bits: 8, signed: true };
    pub const BYTE: Scalar = Scalar::Int { bits: 8, signed: false };
    /// Of offsets and sizes.
    pub const WIDE: Scalar = Scalar::Int { bits: 64, signed: true };

    pub(crate) fn unsigned(bytes: u64) -> Scalar {
        Scalar::Int { bits: bytes as u32 * 8, signed: false }
    }

    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8).into()
    }

    /// As it lies in memory.
    pub(crate) fn stored(self) -> Scalar {
        if self == Scalar::Bool { Scalar::BYTE } else { self }
    }

    /// The integer that a word stands for.
    pub fn value(self, word: Word) -> i128 {
        if self.is_signed() { (word as i64).into() } else { word.into() }
    }

    pub(crate) fn holds(self, value: i128) -> bool {
        self.value(self.wrap(value as u64)) == value
    }

    /// A float is within an integer's range if, cut off, it is at least the first and below the second.
    pub fn float_range(self) -> (f64, f64) {
        let size = (1u128 << self.bits()) as f64;
        if self.is_signed() { (-size / 2.0, size / 2.0) } else { (0.0, size) }
    }

    pub(crate) fn holds_truncated(self, value: f64) -> bool {
        let (least, beyond) = self.float_range();
        (least..beyond).contains(&value.trunc())
    }

    pub fn bits(self) -> u32 {
        match self {
            Scalar::Bool => 1,
            Scalar::Int { bits, .. } => bits,
            Scalar::Float => 32,
            Scalar::Double => 64,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::Int { signed: true, .. })
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Float | Scalar::Double)
    }

    /// The value that has the low bits of `raw`.
    #[inline]
    pub fn wrap(self, raw: u64) -> Word {
        let unused = 64 - self.bits();
        let high = raw << unused;
        if self.is_signed() { (high as i64 >> unused) as u64 } else { high >> unused }
    }

    /// A value in decimal.
    pub fn show(self, word: Word) -> String {
        match self {
            Scalar::Float => format!("{:?}", f32::from_bits(word as u32)),
            Scalar::Double => format!("{:?}", f64::from_bits(word)),
            _ if self.is_signed() => (word as i64).to_string(),
            _ => word.to_string(),
        }
    }
}

impl Variable {
    /// Without what says which part of a pointer or of an array it is.
    pub fn name_in_c(&self) -> &str {
        let name = self
            .name
            .rsplit_once('.')
            .filter(|_| self.pointer)
            .map_or(&*self.name, |(whole, _)| whole);
        name.split(['[', '@']).next().unwrap_or(name)
    }
}

impl Function {
    /// The edges that leave a node.
    pub fn edges_from(&self, node: Node) -> &[Edge] {
        let start = self.edges.partition_point(|edge| edge.from < node);
        let end = self.edges.partition_point(|edge| edge.from <= node);
        &self.edges[start..end]
    }
}
