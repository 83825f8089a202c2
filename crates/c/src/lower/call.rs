//! Lowers whole functions, and their calls.

use entail_logic::Span;

use super::Lowered;
use super::builder::Builder;
use super::place::Place;
use crate::automaton::{Scalar, Word};
use crate::code::{Callee, ObjectKind, Operation, SLOT_BYTES, Storage, Value};
use crate::token::cover;
use crate::typed::tree::{self, Expression, Kind, VariableId};
use crate::typed::{Length, Type};

impl Builder<'_, '_> {
    pub fn function(mut self, source: tree::FunctionId, constants: &[Option<Word>]) -> Lowered<()> {
        let typed = self.shared.typed;
        let function = &typed.functions[source];
        let body = function.body.as_ref().expect("a function that is used has a body");
        (self.body, self.positions) = (Some(body), vec![0; body.labels.len()]);
        self.context.is_unavoidable = typed.roots.contains(&source);
        let [prologue, start, exit] = [(); 3].map(|()| self.label());
        self.exit = exit;
        self.emit(Operation::Jump(prologue));
        self.place(start);
        self.open_scope(0);
        let first_name = self.shared.code.names.len();
        body.parameters.iter().chain(&body.rest).for_each(|&id| self.parameter(id));
        for (&id, &constant) in body.parameters.iter().zip(constants) {
            let variable = &typed.variables[id];
            self.constants.extend(
                constant
                    .filter(|_| !variable.uses.as_target && !variable.is_addressed)
                    .map(|it| (id, it)),
            );
        }
        let sorts = self.sorts(&function.signature.returns);
        let results: Vec<_> = sorts.into_iter().map(|sort| self.temporary(sort)).collect();
        let code = &mut self.shared.code;
        code.functions[self.id].results.clone_from(&results);
        code.functions[self.id].named_parameters = first_name..code.names.len();
        self.statements(&body.statements)?;
        self.span = Span::default();
        let status = results
            .first()
            .filter(|_| &*function.name == "main" && function.signature.returns.is_integer());
        self.leave(Vec::from_iter(status.map(|&status| self.read(status).like(0))));
        self.place(exit);
        self.lasting.clone().into_iter().for_each(|object| self.emit(Operation::Release(object)));
        self.emit(Operation::Return);
        self.place(prologue);
        self.start_lasting();
        self.emit(Operation::Jump(start));
        self.finish()
    }

    pub fn start_lasting(&mut self) {
        for flag in self.flags.clone() {
            self.emit(Operation::Assign(flag, Value::constant(Scalar::Bool, 0)));
        }
        for object in self.lasting.clone() {
            match &self.shared.code.objects[object].ty {
                Some(ty) => self.allocate_as(object, &ty.clone()),
                None => self
                    .emit(Operation::Assign(self.shared.code.objects[object].handle, Value::NULL)),
            }
        }
    }

    fn parameter(&mut self, id: VariableId) {
        let (variable, storage) = (&self.shared.typed.variables[id], self.storage(id));
        let registers = match storage {
            Storage::Register(register) => vec![register],
            Storage::Object(object) => {
                let passed: Vec<_> =
                    self.sorts(&variable.ty).into_iter().map(|it| self.temporary(it)).collect();
                let values = passed.iter().map(|&register| self.read(register)).collect();
                self.begin_life(object, &variable.ty);
                self.variable_place(id, variable.span).write(self, &variable.ty, values, true);
                passed
            }
        };
        self.shared.code.functions[self.id].parameters.extend(registers);
        self.show(&variable.name, &variable.ty, storage);
    }

    /// Returns. Without values, the results are indeterminate.
    pub fn leave(&mut self, values: Vec<Value>) {
        let mut values = values.into_iter();
        for result in self.shared.code.functions[self.id].results.clone() {
            self.emit(
                values
                    .next()
                    .map_or(Operation::Indeterminate(result), |it| Operation::Assign(result, it)),
            );
        }
        self.leave_scopes(0);
        self.emit(Operation::Jump(self.exit));
    }

    pub fn function_pointer(&mut self, source: tree::FunctionId, span: Span) -> Value {
        let object = self.shared.function_objects.get(&source).copied().unwrap_or_else(|| {
            let function = self.shared.copy(source, self.site(span), Vec::new());
            self.object(
                ObjectKind::Function(function),
                &self.shared.typed.functions[source].name,
                None,
                span,
            )
        });
        self.shared.function_objects.insert(source, object);
        Value::object(object)
    }

    /// Evaluates from right to left, as gcc does on x86. Each gets one value for each leaf.
    pub fn arguments<'e>(
        &mut self,
        arguments: impl IntoIterator<Item = &'e Expression>,
    ) -> Lowered<Vec<Vec<Value>>> {
        let arguments = Vec::from_iter(arguments);
        let first_effect = arguments.iter().position(|argument| argument.has_effects);
        let mut operands = Vec::new();
        for (position, argument) in arguments.iter().enumerate().rev() {
            let first = self.instructions.len();
            let mut values = self.evaluate(argument)?;
            if first_effect.is_some_and(|first| first < position) {
                values = values.into_iter().map(|value| self.keep(value)).collect();
            }
            operands.push((first..self.instructions.len(), values));
        }
        if let ([first, .., last], Some(_)) = (&arguments[..], first_effect) {
            self.note_unordered(operands.clone(), cover(first.span, last.span));
        }
        Ok(operands.into_iter().rev().map(|(_, values)| values).collect())
    }

    pub fn call(
        &mut self,
        callee: &Expression,
        written: &[Expression],
        extra: usize,
        whole: &Expression,
    ) -> Lowered<Vec<Value>> {
        let span = self.site(whole.span);
        let (target, mut passed) = match callee.kind {
            Kind::Function(source) => {
                let passed = self.arguments(written)?;
                let constants = written.iter().zip(&passed).map(|(it, values)| {
                    values.first().filter(|_| it.ty.is_simple())?.as_constant()
                });
                (Callee::Direct(self.shared.copy(source, span, constants.collect())), passed)
            }
            _ => {
                let mut all = self.arguments(written.iter().chain([callee]))?;
                (Callee::Indirect(all.remove(written.len()).remove(0), span), all)
            }
        };
        let rest = passed.split_off(written.len() - extra);
        let is_variadic = callee.ty.pointee().is_some_and(Type::is_variadic);
        let rest = is_variadic.then(|| self.pack(&written[written.len() - extra..], rest, span));
        let arguments = passed.into_iter().flatten().chain(rest).collect();
        let results: Vec<_> =
            self.sorts(&whole.ty).into_iter().map(|sort| self.temporary(sort)).collect();
        let values = results.iter().map(|&result| self.read(result)).collect();
        self.emit(Operation::Call { callee: target, arguments, results });
        Ok(values)
    }

    /// Puts the arguments for `...` into an object.
    pub fn pack(&mut self, written: &[Expression], values: Vec<Vec<Value>>, span: Span) -> Value {
        let layouts = &self.shared.typed.layouts;
        let bytes =
            |it: &Expression| SLOT_BYTES + layouts.size(&it.ty).next_multiple_of(SLOT_BYTES);
        let ty = Type::from(Scalar::BYTE).array_of(Length::Fixed(written.iter().map(bytes).sum()));
        let (start, mut offset) = (self.lasting_object(&ty), 0);
        for (argument, values) in written.iter().zip(values) {
            self.store(
                start.clone().plus(offset),
                Value::constant(Scalar::BYTE, layouts.argument_kind(&argument.ty).into()),
                true,
                span,
            );
            Place::Memory { pointer: start.clone().plus(offset + SLOT_BYTES), bits: None, span }
                .write(self, &argument.ty, values, true);
            offset += bytes(argument);
        }
        start
    }
}
