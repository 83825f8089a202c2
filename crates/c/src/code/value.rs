//! The operands of instructions. They change nothing, but they may fail.

use std::sync::Arc;

use entail_logic::Span;

use super::{ObjectId, RegisterId};
use crate::arithmetic;
use crate::automaton::{BinaryOp, Scalar, UnaryOp, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Sort {
    Number(Scalar),
    Pointer,
}

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub sort: Sort,
    pub form: Form,
    /// Where it fails if C leaves it undefined. Without a place it is not checked.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// A number, or the null pointer.
    Constant(Word),
    Register(RegisterId),
    /// The start of the object that the handle points to, or a function.
    Object(ObjectId),
    Load(Arc<Value>),
    Unary(UnaryOp, Arc<Value>),
    /// `And` and `Or` evaluate the right operand only if it matters. A shift's count has its own
    /// type. Pointers compare, and their difference is in bytes.
    Binary(BinaryOp, Arc<[Value; 2]>),
    /// Between numbers, or between a pointer and its address.
    Convert(Arc<Value>),
    /// Evaluates only the operand that it yields.
    Select(Arc<[Value; 3]>),
    /// A pointer, moved by a count of so many bytes.
    Moved(Arc<[Value; 2]>, i64),
    /// A pointer that may reach only a count of so many bytes from where it points.
    Narrowed(Arc<[Value; 2]>, i64),
    /// A pointer to so many bytes. If they go beyond its member or row, it may reach all of its object
    /// again.
    Widened(Arc<Value>, i64),
    /// The bytes of a pointer's object.
    Size(Arc<Value>),
    /// How far ahead the last terminator was stored, or -1 unless the pointer is valid that far and its
    /// object has a region of its own. An object of zeros starts with one in its last byte.
    ToZero(Arc<Value>),
    SameObject(Arc<[Value; 2]>),
}

impl Sort {
    pub fn scalar(self) -> Option<Scalar> {
        if let Sort::Number(scalar) = self { Some(scalar) } else { None }
    }
}

impl From<Option<Scalar>> for Sort {
    fn from(scalar: Option<Scalar>) -> Sort {
        scalar.map_or(Sort::Pointer, Sort::Number)
    }
}

impl Value {
    pub const NULL: Value = Value { sort: Sort::Pointer, form: Form::Constant(0), span: None };

    pub fn new(sort: Sort, form: Form) -> Value {
        Value { sort, form, span: None }
    }

    pub fn constant(scalar: Scalar, raw: u64) -> Value {
        Value::new(Sort::Number(scalar), Form::Constant(scalar.wrap(raw)))
    }

    pub fn wide(raw: u64) -> Value {
        Value::constant(Scalar::WIDE, raw)
    }

    pub fn object(id: ObjectId) -> Value {
        Value::new(Sort::Pointer, Form::Object(id))
    }

    /// A pointer counts as wide.
    #[inline]
    pub fn scalar(&self) -> Scalar {
        self.sort.scalar().unwrap_or(Scalar::WIDE)
    }

    pub fn like(&self, raw: u64) -> Value {
        Value::constant(self.scalar(), raw)
    }

    pub fn as_constant(&self) -> Option<Word> {
        if let Form::Constant(word) = self.form { Some(word) } else { None }
    }

    pub fn at(self, span: Option<Span>) -> Value {
        Value { span, ..self }
    }

    pub fn unary(self, op: UnaryOp) -> Value {
        Value::new(self.sort, Form::Unary(op, Arc::new(self)))
    }

    pub fn binary(self, op: BinaryOp, right: Value) -> Value {
        let compares = matches!(op, BinaryOp::Equal | BinaryOp::Less | BinaryOp::LessOrEqual);
        let scalar = if compares { Scalar::Bool } else { self.scalar() };
        Value::new(Sort::Number(scalar), Form::Binary(op, Arc::new([self, right])))
    }

    /// Computes an operator on constants, unless it is to be checked.
    pub fn folded(self) -> Value {
        let word = match &self.form {
            _ if self.span.is_some() => None,
            Form::Unary(op, it) => {
                it.as_constant().map(|word| arithmetic::unary(*op, self.scalar(), word))
            }
            Form::Binary(op, both) => match (op, both[0].as_constant(), both[1].as_constant()) {
                (BinaryOp::And, Some(0), _) => Some(0),
                (BinaryOp::Or, Some(1), _) => Some(1),
                (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, ..) => None,
                (_, a, b) => a.zip(b).map(|(a, b)| arithmetic::binary(*op, both[0].scalar(), a, b)),
            },
            _ => None,
        };
        word.map_or(self.clone(), |word| self.like(word))
    }

    pub fn select(self, yes: Value, no: Value) -> Value {
        Value::new(yes.sort, Form::Select(Arc::new([self, yes, no])))
    }

    pub fn convert(self, scalar: Scalar) -> Value {
        match (self.sort, self.as_constant()) {
            (Sort::Number(from), _) if from == scalar => self,
            (Sort::Number(from), Some(word)) => {
                Value::constant(scalar, arithmetic::cast(from, scalar, word))
            }
            _ => Value::new(Sort::Number(scalar), Form::Convert(Arc::new(self))),
        }
    }

    pub fn moved(self, count: Value, bytes: i64) -> Value {
        match count.as_constant() {
            Some(0) => self,
            _ => Value::new(Sort::Pointer, Form::Moved(Arc::new([self, count]), bytes)),
        }
    }

    pub fn plus(self, bytes: u64) -> Value {
        self.moved(Value::wide(bytes), 1)
    }

    pub fn load(self, sort: Sort, span: Span) -> Value {
        Value { sort, form: Form::Load(Arc::new(self)), span: Some(span) }
    }

    pub fn operands(&self) -> &[Value] {
        match &self.form {
            Form::Constant(_) | Form::Register(_) | Form::Object(_) => &[],
            Form::Load(it)
            | Form::Unary(_, it)
            | Form::Convert(it)
            | Form::Widened(it, _)
            | Form::Size(it)
            | Form::ToZero(it) => std::slice::from_ref(it),
            Form::Binary(_, both)
            | Form::Moved(both, _)
            | Form::Narrowed(both, _)
            | Form::SameObject(both) => &both[..],
            Form::Select(parts) => &parts[..],
        }
    }

    /// Whether to store it is to end a string.
    pub fn is_terminator(&self) -> bool {
        self.as_constant() == Some(0) && self.sort.scalar().is_some_and(|it| it.bits() == 8)
    }

    /// Visits it, and all within it.
    pub fn walk<'v>(&'v self, visit: &mut impl FnMut(&'v Value)) {
        visit(self);
        self.operands().iter().for_each(|operand| operand.walk(visit));
    }

    /// The object that a pointer is derived from by name, and so surely points into.
    pub fn named_object(&self) -> Option<ObjectId> {
        match &self.form {
            Form::Object(id) => Some(*id),
            Form::Moved(both, _) | Form::Narrowed(both, _) => both[0].named_object(),
            _ => None,
        }
    }
}
