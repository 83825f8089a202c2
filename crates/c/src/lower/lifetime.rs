//! Begins and ends the lives of variables, as runs enter and leave their scopes.

use entail_logic::Span;

use super::Lowered;
use super::builder::Builder;
use super::place::Place;
use crate::automaton::{BinaryOp, Scalar};
use crate::code::{Form, ObjectId, ObjectKind, Operation, Sort, Storage, Value, Visible};
use crate::typed::tree::{Initial, LabelId, Scope, ScopeId, VariableId};
use crate::typed::{Length, Shape, Type};

/// A longer array is set to zero in a loop.
const WRITTEN_ZEROS: usize = 64;

pub(super) struct OpenScope {
    id: ScopeId,
    /// Those that live here.
    objects: Vec<ObjectId>,
    visible_outside: Visible,
}

impl<'t> Builder<'_, 't> {
    fn scope(&self, id: ScopeId) -> &'t Scope {
        &self.body.expect("only functions have scopes").scopes[id]
    }

    pub fn storage(&mut self, id: VariableId) -> Storage {
        let variable = &self.shared.typed.variables[id];
        if let Some(&known) =
            if variable.is_static { self.shared.statics.get(&id) } else { self.locals.get(&id) }
        {
            return known;
        }
        let (name, ty) = (if variable.is_library { "" } else { &*variable.name }, &variable.ty);
        let storage = if ty.is_simple() && !variable.is_addressed {
            Storage::Register(self.register(name, ty.scalar().into(), variable.is_static))
        } else {
            let kind = match variable.text.clone() {
                Some((bytes, count)) => ObjectKind::Literal(bytes, count),
                None if variable.is_static => ObjectKind::Static,
                None => ObjectKind::Local,
            };
            let object = self.object(kind, name, Some(ty), variable.span);
            self.shared.code.objects[object].is_read_only |= ty.innermost().is_const;
            Storage::Object(object)
        };
        if variable.is_static { &mut self.shared.statics } else { &mut self.locals }
            .insert(id, storage);
        storage
    }

    /// A type's size: a count, and the bytes of each.
    pub fn units(&mut self, ty: &Type) -> (Option<Value>, u64) {
        let (element, length) = match &ty.shape {
            Shape::Array(element, Length::Variable(id)) => (
                element,
                self.variable_place(*id, self.span).read(self, &Scalar::WIDE.into()).remove(0),
            ),
            Shape::Array(element, Length::Fixed(length)) if ty.has_variable_size() => {
                (element, Value::wide(*length))
            }
            _ if ty.is_void() => return (None, 1),
            _ => return (None, self.shared.code.layouts.size(ty)),
        };
        let (inner, bytes) = self.units(element);
        (
            Some(
                inner.into_iter().fold(length, |all, inner| all.binary(BinaryOp::Multiply, inner)),
            ),
            bytes,
        )
    }

    /// Runs that need a larger object than any machine has are left out.
    pub fn allocate(&mut self, object: ObjectId, count: Value, unit: u64) {
        let count = self.keep(count);
        let most = self.shared.code.layouts.model.most_bytes() / unit.max(1);
        if count.as_constant().is_none_or(|count| count > most) {
            if count.scalar().is_signed() {
                self.emit(Operation::Assume(
                    count.like(0).binary(BinaryOp::LessOrEqual, count.clone()),
                ));
            }
            if count.scalar().holds(most.into()) {
                self.emit(Operation::Assume(
                    count.clone().binary(BinaryOp::LessOrEqual, count.like(most)),
                ));
            }
        } else {
            self.shared.code.objects[object].size = count.as_constant().map(|count| count * unit);
        }
        self.emit(Operation::Allocate { object, count, unit });
    }

    pub fn allocate_as(&mut self, object: ObjectId, ty: &Type) {
        let (count, unit) = self.units(ty);
        self.allocate(object, count.unwrap_or(Value::wide(1)), unit);
    }

    /// An object of ours that lasts until the function returns.
    pub fn lasting_object(&mut self, ty: &Type) -> Value {
        let object = self.object(ObjectKind::Local, "", Some(ty), self.span);
        self.lasting.push(object);
        Value::object(object)
    }

    pub fn open_scope(&mut self, id: ScopeId) {
        let objects = self.enter_scope(id);
        self.scopes.push(OpenScope { id, objects, visible_outside: self.visible });
    }

    pub fn close_scope(&mut self) {
        self.leave_scopes(self.scopes.len() - 1);
        if let Some(scope) = self.scopes.pop() {
            self.visible = scope.visible_outside;
        }
    }

    fn enter_scope(&mut self, id: ScopeId) -> Vec<ObjectId> {
        let (mut objects, span) = (Vec::new(), std::mem::take(&mut self.span));
        for &hoisted in &self.scope(id).hoisted {
            let variable = &self.shared.typed.variables[hoisted];
            match self.storage(hoisted) {
                Storage::Register(_) if variable.name.is_empty() => {}
                Storage::Register(register) => self.emit(Operation::Indeterminate(register)),
                Storage::Object(object) if objects.contains(&object) => {}
                Storage::Object(object) if variable.ty.has_variable_size() => {
                    self.emit(Operation::Assign(
                        self.shared.code.objects[object].handle,
                        Value::NULL,
                    ));
                    objects.push(object);
                }
                Storage::Object(object) => {
                    self.allocate_as(object, &variable.ty);
                    objects.push(object);
                }
            }
        }
        self.span = span;
        objects
    }

    /// Leaves all but the outermost `kept`.
    pub fn leave_scopes(&mut self, kept: usize) {
        let objects: Vec<_> =
            self.scopes[kept..].iter().flat_map(|it| it.objects.clone()).collect();
        self.unwritten(|this| {
            objects.into_iter().for_each(|object| this.emit(Operation::Release(object)))
        });
    }

    pub fn jump_to(&mut self, label: LabelId) {
        let (mut entered, mut scope) = (Vec::new(), self.body.map(|body| body.labels[label]));
        // Inner scopes have greater numbers.
        let kept = loop {
            let Some(id) = scope else { break 0 };
            if let Ok(position) = self.scopes.binary_search_by_key(&id, |open| open.id) {
                break position + 1;
            }
            entered.push(id);
            scope = self.scope(id).parent;
        };
        self.leave_scopes(kept);
        // A jump back to before such an array's declaration ends it.
        let is_behind =
            |&&(_, declared): &&(ObjectId, usize)| (1..=declared).contains(&self.positions[label]);
        let passed: Vec<_> =
            self.variable_arrays.iter().filter(is_behind).map(|&(object, _)| object).collect();
        let passed: Vec<_> = passed
            .into_iter()
            .filter(|it| self.scopes.iter().any(|scope| scope.objects.contains(it)))
            .collect();
        self.unwritten(|this| {
            passed.into_iter().for_each(|object| this.emit(Operation::Release(object)))
        });
        entered.into_iter().rev().for_each(|id| _ = self.enter_scope(id));
        self.emit(Operation::Jump(label));
    }

    /// Starts the life of a parameter, or of a variable that is not hoisted.
    pub fn begin_life(&mut self, object: ObjectId, ty: &Type) {
        self.allocate_as(object, ty);
        self.scopes.last_mut().into_iter().for_each(|scope| scope.objects.push(object));
    }

    pub fn declare(&mut self, id: VariableId, initials: Option<&[Initial]>) -> Lowered<()> {
        let variable = &self.shared.typed.variables[id];
        if variable.is_static {
            if let Some(&storage) = self.shared.statics.get(&id) {
                self.show(&variable.name, &variable.ty, storage);
            }
            return Ok(());
        }
        let (is_hoisted, storage, ty) =
            (self.locals.contains_key(&id), self.storage(id), &variable.ty);
        self.show(&variable.name, ty, storage);
        match storage {
            Storage::Register(register) if initials.is_none() => {
                self.emit(Operation::Indeterminate(register))
            }
            Storage::Register(_) => {}
            Storage::Object(object) if !is_hoisted => {
                self.shared.code.objects[object].is_zeroed =
                    initials.is_some_and(|it| !self.covers(it, ty));
                self.begin_life(object, ty);
            }
            Storage::Object(object) if ty.has_variable_size() => {
                self.shared.code.objects[object].ends_early = true;
                self.variable_arrays.push((object, self.instructions.len()));
                self.emit(Operation::Release(object));
                self.allocate_as(object, ty);
            }
            Storage::Object(object) if initials.is_none() => {
                self.emit(Operation::Scramble(Value::object(object)))
            }
            Storage::Object(_) => {}
        }
        initials.map_or(Ok(()), |initials| self.initialise(id, initials, !is_hoisted))
    }

    /// Whether they set every member. Then the padding stays indeterminate, as it does under gcc.
    fn covers(&self, initials: &[Initial], ty: &Type) -> bool {
        let layouts = &self.shared.code.layouts;
        let bits = |it: &Initial| {
            it.bits.map_or(layouts.value_bits(&it.value.ty), |bits| bits.width.into())
        };
        initials.iter().map(bits).sum::<u64>() == layouts.value_bits(ty)
    }

    /// An object that `is_fresh` has its zeros already.
    pub fn initialise(
        &mut self,
        id: VariableId,
        initials: &[Initial],
        is_fresh: bool,
    ) -> Lowered<()> {
        let variable = &self.shared.typed.variables[id];
        let (storage, span) = (self.storage(id), variable.span);
        let object = match storage {
            Storage::Object(object) => object,
            Storage::Register(register) => {
                let zero = Value::new(self.read(register).sort, Form::Constant(0));
                let value = initials.first().map_or(Ok(zero), |it| self.value(&it.value))?;
                self.emit(Operation::Assign(register, value));
                return Ok(());
            }
        };
        if !is_fresh && !self.covers(initials, &variable.ty) {
            self.zero(Value::object(object), &variable.ty, span)?;
        }
        let (is_zeroed, mut operands) = (self.shared.code.objects[object].is_zeroed, Vec::new());
        for Initial { offset, bits, value } in initials {
            if !is_zeroed || value.as_constant() != Some(0) {
                let first = self.instructions.len();
                let leaves = self.evaluate(value)?;
                operands.push((first..self.instructions.len(), leaves.clone()));
                let pointer = Value::object(object).plus(*offset);
                Place::Memory { pointer, bits: *bits, span }.write(self, &value.ty, leaves, true);
            }
        }
        if initials.iter().any(|it| it.value.has_effects) {
            self.note_unordered(operands, self.span);
        }
        self.shared.check_size(span)
    }

    fn zero(&mut self, pointer: Value, ty: &Type, span: Span) -> Lowered<()> {
        let layouts = &self.shared.typed.layouts;
        match (&ty.shape, layouts.leaves(ty)) {
            (Shape::Array(element, Length::Fixed(length)), leaves)
                if leaves.as_ref().is_none_or(|it| it.len() > WRITTEN_ZEROS) =>
            {
                let bytes = layouts.size(element) as i64;
                self.repeat(Value::wide(*length), &mut |this, index| {
                    this.zero(pointer.clone().moved(index, bytes), element, span)
                })
            }
            (_, None) => {
                let bytes = Type::from(Scalar::BYTE).array_of(Length::Fixed(layouts.size(ty)));
                self.zero(pointer, &bytes, span)
            }
            (_, Some(leaves)) => {
                for (offset, scalar) in leaves {
                    let value = Value::new(Sort::from(scalar), Form::Constant(0));
                    self.store(pointer.clone().plus(offset), value, true, span);
                }
                Ok(())
            }
        }
    }
}
