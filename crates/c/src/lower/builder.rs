//! Gathers the instructions of one function.

use entail_logic::Span;
use rustc_hash::FxHashMap;

use super::claim::Context;
use super::lifetime::OpenScope;
use super::place::Place;
use super::{Lowered, Shared};
use crate::automaton::{BinaryOp, FunctionId, Scalar, Word};
use crate::code::{Form, Head, Instruction, Named, Object, ObjectId, ObjectKind, Operation};
use crate::code::{Register, RegisterId, Sort, Storage, Value, Visible};
use crate::typed::Type;
use crate::typed::tree::{Body, VariableId};

/// Up to so many rounds are written out, and need no loop.
const WRITTEN_ROUNDS: u64 = 4;

/// Until the function is finished, jumps name these.
pub(super) type Label = usize;

pub(super) struct Builder<'a, 't> {
    pub shared: &'a mut Shared<'t>,
    pub id: FunctionId,
    /// In the library: the place that stands for all of the function.
    called_at: Option<Span>,
    /// The entry has none.
    pub body: Option<&'t Body>,
    pub instructions: Vec<Instruction>,
    /// Of each label. Those of the typed tree come first.
    pub positions: Vec<usize>,
    pub exit: Label,
    pub heads: Vec<Head>,
    /// What the next instruction gets.
    pub span: Span,
    pub visible: Visible,
    pub leads_in: bool,
    pub locals: FxHashMap<VariableId, Storage>,
    /// In the library: the parameters whose values are known, such as the size for `malloc`.
    pub constants: FxHashMap<VariableId, Word>,
    pub scopes: Vec<OpenScope>,
    /// Our objects, which last as long as the call.
    pub lasting: Vec<ObjectId>,
    /// Booleans that are false when the call begins.
    pub flags: Vec<RegisterId>,
    /// The hoisted arrays of variable length, and the positions of their declarations.
    pub variable_arrays: Vec<(ObjectId, usize)>,
    /// The targets of the assignments that are under way.
    pub targets: Vec<Place>,
    pub context: Context,
}

impl<'a, 't> Builder<'a, 't> {
    pub fn new(shared: &'a mut Shared<'t>, id: FunctionId, called_at: Option<Span>) -> Self {
        Builder {
            visible: shared.visible,
            shared,
            id,
            called_at,
            body: None,
            instructions: Vec::new(),
            positions: Vec::new(),
            exit: 0,
            heads: Vec::new(),
            span: Span::default(),
            leads_in: false,
            locals: FxHashMap::default(),
            constants: FxHashMap::default(),
            scopes: Vec::new(),
            lasting: Vec::new(),
            flags: Vec::new(),
            variable_arrays: Vec::new(),
            targets: Vec::new(),
            context: Context::default(),
        }
    }

    pub fn is_library(&self) -> bool {
        self.called_at.is_some()
    }

    /// Where a failure at this span is reported.
    pub fn site(&self, span: Span) -> Span {
        self.called_at.unwrap_or(span)
    }

    /// For arithmetic, which is checked only in the user's functions.
    pub fn checked(&self, span: Span) -> Option<Span> {
        Some(span).filter(|_| !self.is_library() && self.body.is_some())
    }

    pub fn emit(&mut self, operation: Operation) {
        let (span, visible, leads_in) = (self.site(self.span), self.visible, self.leads_in);
        self.instructions.push(Instruction { operation, span, visible, leads_in });
        self.shared.instructions += 1;
    }

    /// Emits instructions that stand for no text.
    pub fn unwritten<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let span = std::mem::take(&mut self.span);
        let result = emit(self);
        self.span = span;
        result
    }

    pub fn label(&mut self) -> Label {
        self.positions.push(0);
        self.positions.len() - 1
    }

    pub fn place(&mut self, label: Label) {
        self.positions[label] = self.instructions.len();
    }

    /// Places a label that a jump may come back to.
    pub fn place_head(&mut self, label: Label, span: Span, invariant: Option<Value>) {
        self.place(label);
        self.heads.push(Head { position: self.instructions.len(), span, invariant });
        let next = self.label();
        self.emit(Operation::Jump(next));
        self.place(next);
    }

    pub fn fork(&mut self, condition: Value, yes: Label, no: Label, is_written: bool) {
        self.emit(match condition.as_constant() {
            Some(word) => Operation::Jump(if word == 0 { no } else { yes }),
            None => Operation::Branch { condition, yes, no, is_written },
        });
    }

    /// Does something for each index below a count that does not change.
    pub fn repeat(
        &mut self,
        count: Value,
        round: &mut dyn FnMut(&mut Self, Value) -> Lowered<()>,
    ) -> Lowered<()> {
        if let Some(count @ ..=WRITTEN_ROUNDS) = count.as_constant() {
            return (0..count).try_for_each(|index| round(self, Value::wide(index)));
        }
        let (index, [head, body, end]) =
            (self.temporary(Sort::Number(Scalar::WIDE)), [(); 3].map(|()| self.label()));
        self.emit(Operation::Assign(index, Value::wide(0)));
        self.place(head);
        self.fork(
            self.read(index).binary(BinaryOp::Less, count.convert(Scalar::WIDE)),
            body,
            end,
            false,
        );
        self.place(body);
        round(self, self.read(index))?;
        self.emit(Operation::Assign(index, self.read(index).binary(BinaryOp::Add, Value::wide(1))));
        self.emit(Operation::Jump(head));
        self.place(end);
        Ok(())
    }

    pub fn register(&mut self, name: &str, sort: Sort, is_static: bool) -> RegisterId {
        let code = &mut self.shared.code;
        let (id, owner) = (code.registers.len(), (!is_static).then_some(self.id));
        code.registers.push(Register { name: name.into(), sort, owner, leaves_a_scope: false });
        code.functions[self.id].registers.extend(owner.map(|_| id));
        id
    }

    pub fn temporary(&mut self, sort: Sort) -> RegisterId {
        self.register("", sort, false)
    }

    pub fn read(&self, register: RegisterId) -> Value {
        Value::new(self.shared.code.registers[register].sort, Form::Register(register))
    }

    /// A temporary that an input or an indeterminate value sets.
    pub fn arbitrary(
        &mut self,
        sort: Sort,
        operation: impl FnOnce(RegisterId) -> Operation,
    ) -> Value {
        let register = self.temporary(sort);
        self.emit(operation(register));
        self.read(register)
    }

    /// The value as it is now, whatever is assigned later in the same expression.
    pub fn keep(&mut self, value: Value) -> Value {
        let form = match &value.form {
            Form::Constant(_) | Form::Object(_) => return value,
            Form::Register(id)
                if self.shared.code.registers[*id].name.is_empty() && !self.is_variable(*id) =>
            {
                return value;
            }
            // A pointer in a register would hide which object is meant.
            Form::Moved(both, bytes) => {
                Form::Moved(both.each_ref().map(|it| self.keep(it.clone())).into(), *bytes)
            }
            Form::Narrowed(both, bytes) => {
                Form::Narrowed(both.each_ref().map(|it| self.keep(it.clone())).into(), *bytes)
            }
            _ => return self.arbitrary(value.sort, |copy| Operation::Assign(copy, value)),
        };
        Value { form, ..value }
    }

    /// The library's variables have no names, but they do change.
    fn is_variable(&self, id: RegisterId) -> bool {
        self.shared.code.registers[id].owner.is_none()
            || self.is_library()
                && self.locals.values().any(|it| matches!(it, Storage::Register(own) if *own == id))
    }

    pub fn object(
        &mut self,
        kind: ObjectKind,
        name: &str,
        ty: Option<&Type>,
        span: Span,
    ) -> ObjectId {
        let is_static =
            matches!(kind, ObjectKind::Static | ObjectKind::Literal(..) | ObjectKind::Function(_));
        let (handle, span) = (self.register("", Sort::Pointer, is_static), self.site(span));
        let code = &mut self.shared.code;
        code.objects.push(Object {
            name: name.into(),
            span,
            is_read_only: matches!(kind, ObjectKind::Literal(..)),
            kind,
            ty: ty.cloned(),
            size: ty.and_then(|ty| code.layouts.extent(ty).ok()).map(|it| it.size),
            is_zeroed: false,
            ends_early: false,
            owner: self.id,
            handle,
        });
        code.objects.len() - 1
    }

    pub fn show(&mut self, name: &str, ty: &Type, storage: Storage) {
        if !name.is_empty() && !self.is_library() {
            let names = &mut self.shared.code.names;
            names.push(Named {
                name: name.into(),
                ty: ty.clone(),
                storage,
                previous: self.visible,
            });
            self.visible = Some(names.len() - 1);
        }
    }

    pub fn finish(mut self) -> Lowered<()> {
        for instruction in &mut self.instructions {
            match &mut instruction.operation {
                Operation::Jump(target) => *target = self.positions[*target],
                Operation::Branch { yes, no, .. } => {
                    (*yes, *no) = (self.positions[*yes], self.positions[*no])
                }
                _ => {}
            }
        }
        self.warn_of_idle_labels();
        let function = &mut self.shared.code.functions[self.id];
        (function.instructions, function.heads) = (self.instructions, self.heads);
        let span = function.span;
        self.shared.check_size(span)
    }
}
