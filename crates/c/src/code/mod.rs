//! The second stage's result: instructions over registers and memory. They fix what a program
//! means, and the interpreter runs them.
//!
//! A number or pointer whose address is never taken is a register. All else is an object in memory,
//! with a size, a lifetime and a permission. A pointer knows the object that it was derived from, and
//! the member or row that it may not leave.

mod math;
mod value;

use std::ops::Range;

use entail_logic::Span;

use crate::automaton::{FunctionId, Scalar, SiteKind};
use crate::typed::{Layouts, Type};
use crate::{Caveats, Checks, Spec};
pub(crate) use math::MathFunction;
pub(crate) use value::{Form, Sort, Value};

pub(crate) type RegisterId = usize;
pub(crate) type ObjectId = usize;
/// The last of the [`Code::names`] that are in scope at some point.
pub(crate) type Visible = Option<usize>;

/// The function that sets the static objects and calls the roots.
pub(crate) const ENTRY: FunctionId = 0;
/// Each argument for `...` takes a multiple of so many bytes.
pub(crate) const SLOT_BYTES: u64 = 8;
/// The number in a pointer that was never set, unless it is null. No object has it.
pub(crate) const WILD: u32 = 1;

#[derive(Debug, Default)]
pub(crate) struct Code {
    pub layouts: Layouts,
    pub checks: Checks,
    pub spec: Option<Spec>,
    pub registers: Vec<Register>,
    pub objects: Vec<Object>,
    pub functions: Vec<Function>,
    pub names: Vec<Named>,
    pub roots: Vec<Root>,
    /// The functions whose results are inputs, and what they return.
    pub stubs: Vec<(String, Type)>,
    pub unordered: Vec<Unordered>,
    /// Without a `main`: the static objects that functions use, each at its first use.
    pub state: Vec<(String, Span, Storage)>,
    pub caveats: Caveats,
}

#[derive(Debug)]
pub(crate) struct Register {
    /// Empty for one of ours.
    pub name: String,
    pub sort: Sort,
    /// `None` for a static one.
    pub owner: Option<FunctionId>,
    /// It takes the value of a `({ ... })` out of that scope.
    pub leaves_a_scope: bool,
}

/// A declaration or an allocation in the text. A run may make many objects from it.
#[derive(Debug)]
pub(crate) struct Object {
    /// Empty unless it is a variable or an argument.
    pub name: String,
    pub span: Span,
    pub kind: ObjectKind,
    pub ty: Option<Type>,
    /// If it is a constant.
    pub size: Option<u64>,
    pub is_zeroed: bool,
    pub is_read_only: bool,
    /// A jump may end it before its scope ends.
    pub ends_early: bool,
    /// The function that allocates it.
    pub owner: FunctionId,
    /// Points to the latest one.
    pub handle: RegisterId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    Static,
    /// With its bytes, and how often the text has it.
    Literal(Vec<u8>, usize),
    Local,
    /// From `alloca`.
    Stack,
    Heap,
    /// An argument of the first function, whose bytes are inputs.
    Given,
    /// From a function without a body.
    Foreign,
    /// It is never allocated, and has no bytes.
    Function(FunctionId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Storage {
    Register(RegisterId),
    Object(ObjectId),
}

/// A variable of the user's, and the one that was in scope before it.
#[derive(Debug)]
pub(crate) struct Named {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    pub previous: Visible,
}

/// A function that a run may begin with, if there are several or it has arguments.
#[derive(Debug)]
pub(crate) struct Root {
    pub function: FunctionId,
    pub arguments: Vec<Named>,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub name: String,
    pub span: Span,
    pub is_built_in: bool,
    pub returns: Option<Type>,
    /// A struct takes one for each of its leaves.
    pub parameters: Vec<RegisterId>,
    pub results: Vec<RegisterId>,
    pub registers: Vec<RegisterId>,
    /// A run starts at the first.
    pub instructions: Vec<Instruction>,
    /// The instructions that may turn out to be the heads of loops.
    pub heads: Vec<Head>,
    /// The positions of its parameters among the names.
    pub named_parameters: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Head {
    pub position: usize,
    pub span: Span,
    pub invariant: Option<Value>,
}

#[derive(Debug)]
pub(crate) struct Instruction {
    pub operation: Operation,
    /// The statement or condition that it is a part of. Empty if it stands for no text.
    pub span: Span,
    pub visible: Visible,
    /// It is the start or the step of a `for`, which a trace shows with the condition.
    pub leads_in: bool,
}

/// Operands are evaluated in the order in which they stand here.
#[derive(Debug)]
pub(crate) enum Operation {
    Assign(RegisterId, Value),
    /// For its checks alone.
    Evaluate(Value),
    /// Only an initialisation may write to a constant.
    Store {
        pointer: Value,
        value: Value,
        initialises: bool,
        span: Span,
    },
    /// Of `count` times `unit` bytes.
    Allocate {
        object: ObjectId,
        count: Value,
        unit: u64,
    },
    /// Ends the life of what the handle points to, if anything.
    Release(ObjectId),
    Free(Value, Span),
    /// Makes all bytes of the object indeterminate, unless it is a constant.
    Scramble(Value),
    Input(RegisterId, Label),
    Indeterminate(RegisterId),
    /// A proof knows nothing of the result, unless the operands are constants.
    Compute(RegisterId, MathFunction, [Value; 2]),
    Call {
        callee: Callee,
        arguments: Vec<Value>,
        results: Vec<RegisterId>,
    },
    Return,
    Jump(usize),
    /// `is_written` if the condition is one of the text.
    Branch {
        condition: Value,
        yes: usize,
        no: usize,
        is_written: bool,
    },
    /// Fails unless the condition holds.
    Require(Value, SiteKind, Span),
    /// Ends the run harmlessly unless it holds.
    Assume(Value),
    /// Fails if no pointer leads to an object on the heap. The open calls' pointers count.
    FindLeaks,
    /// A run that gets here may be none that the real program has.
    Inexact,
    /// Adds to what standard input must hold, as this conversion of `printf` would.
    Echo(Value, u8),
}

#[derive(Debug)]
pub(crate) enum Callee {
    Direct(FunctionId),
    Indirect(Value, Span),
}

/// Where an input comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// A call of `__VERIFIER_nondet_int`, `rand` or a function without a body.
    Result,
    /// A number on standard input.
    Read,
    /// An argument of the first function, or a part of what one points to.
    Argument,
    /// Our choice among the functions that a run may begin with.
    Entry,
    /// A choice that shows only in what follows from it, such as the length of a string.
    Hidden,
}

/// Operands whose order C leaves open, of which one has an effect.
#[derive(Debug)]
pub(crate) struct Unordered {
    pub function: FunctionId,
    pub span: Span,
    /// Each one's instructions, and what it leaves to be evaluated.
    pub operands: Vec<(Range<usize>, Vec<Value>)>,
}

impl Code {
    pub fn bytes(&self, sort: Sort) -> u64 {
        sort.scalar().map_or(self.layouts.model.pointer_bytes(), Scalar::bytes)
    }

    /// The variables in scope, the latest first, without those that others hide.
    pub fn in_scope(&self, visible: Visible) -> impl Iterator<Item = &Named> {
        let mut seen = rustc_hash::FxHashSet::default();
        let chain = std::iter::successors(visible, |&at| self.names[at].previous);
        chain.map(|at| &self.names[at]).filter(move |named| seen.insert(&named.name))
    }

    /// Whether a call through a pointer passes and expects what the function takes and gives.
    pub fn fits(&self, callee: FunctionId, arguments: &[Value], results: &[RegisterId]) -> bool {
        let (callee, sort) = (&self.functions[callee], |id: &RegisterId| self.registers[*id].sort);
        let is_alike = |a: Sort, b: Sort| match a.scalar().zip(b.scalar()) {
            Some((a, b)) if !a.is_float() && !b.is_float() => a.bits().max(32) == b.bits().max(32),
            _ => a == b,
        };
        callee.parameters.len() <= arguments.len()
            && results.len() <= callee.results.len()
            && callee
                .parameters
                .iter()
                .zip(arguments)
                .all(|(to, from)| is_alike(sort(to), from.sort))
            && results.iter().zip(&callee.results).all(|(to, from)| is_alike(sort(to), sort(from)))
    }
}

impl Function {
    /// Whether the declaration that first sets a register is under way at this position.
    pub fn first_sets(&self, position: usize, register: RegisterId) -> bool {
        let sets = |it: &Instruction| matches!(it.operation, Operation::Assign(id, _) | Operation::Indeterminate(id) if id == register);
        !self.parameters.contains(&register)
            && self.instructions.iter().position(sets).is_some_and(|first| first >= position)
    }
}

impl Object {
    pub fn can_be_freed(&self) -> bool {
        matches!(self.kind, ObjectKind::Heap | ObjectKind::Given | ObjectKind::Foreign)
    }
}

impl Operation {
    pub fn operands(&self) -> Vec<&Value> {
        match self {
            Operation::Assign(_, value)
            | Operation::Evaluate(value)
            | Operation::Allocate { count: value, .. }
            | Operation::Free(value, _)
            | Operation::Scramble(value)
            | Operation::Branch { condition: value, .. }
            | Operation::Require(value, ..)
            | Operation::Assume(value)
            | Operation::Echo(value, _) => vec![value],
            Operation::Store { pointer, value, .. } => vec![pointer, value],
            Operation::Compute(_, _, operands) => operands.iter().collect(),
            Operation::Call { callee: Callee::Indirect(callee, _), arguments, .. } => {
                [callee].into_iter().chain(arguments).collect()
            }
            Operation::Call { arguments, .. } => arguments.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The instructions that may follow the one at this position.
    pub fn successors(&self, position: usize) -> Vec<usize> {
        match self {
            Operation::Return => Vec::new(),
            Operation::Assume(never) if never.as_constant() == Some(0) => Vec::new(),
            Operation::Jump(target) => vec![*target],
            Operation::Branch { yes, no, .. } => vec![*yes, *no],
            _ => vec![position + 1],
        }
    }
}
