//! Builds the entry, which sets the static objects and calls the first function.

use entail_logic::{Fault, Span};

use super::Lowered;
use super::builder::Builder;
use crate::automaton::{BinaryOp, Scalar};
use crate::code::{Callee, Label, Named, Operation, Root, Sort, Storage, Value};
use crate::typed::tree::{self, VariableId};
use crate::typed::{Length, Type};

/// So many of the words in `argv` are objects of their own, which makes proofs about them easier.
const FIRST_WORDS: u64 = 4;

impl Builder<'_, '_> {
    pub fn entry(mut self) -> Lowered<()> {
        let [prologue, start] = [(); 2].map(|()| self.label());
        self.emit(Operation::Jump(prologue));
        self.place(start);
        self.set_statics()?;
        let roots = &self.shared.typed.roots;
        let choice = (roots.len() > 1).then(|| {
            self.arbitrary(Sort::Number(Scalar::UNSIGNED), |it| Operation::Input(it, Label::Entry))
        });
        for (position, &root) in roots.iter().enumerate() {
            let (chosen, next) = (self.label(), self.label());
            if let Some(choice) = choice.clone().filter(|_| position + 1 < roots.len()) {
                self.fork(
                    choice.clone().binary(BinaryOp::Equal, choice.like(position as u64)),
                    chosen,
                    next,
                    false,
                );
            }
            self.place(chosen);
            self.call_root(root)?;
            self.place(next);
        }
        self.place(prologue);
        self.start_lasting();
        self.emit(Operation::Jump(start));
        self.finish()
    }

    fn set_statics(&mut self) -> Lowered<()> {
        let typed = self.shared.typed;
        let has_main = &*typed.functions[typed.roots[0]].name == "main";
        for (id, initials) in &typed.statics {
            let (variable, storage) = (&typed.variables[*id], self.storage(*id));
            match storage {
                Storage::Register(register) if initials.is_none() => {
                    self.emit(Operation::Indeterminate(register))
                }
                Storage::Register(_) => {}
                Storage::Object(_) if typed.layouts.extent(&variable.ty).is_err() => {
                    let what =
                        format!("`{}`, which has neither a definition nor a size,", variable.name);
                    return Err(Fault::unsupported(variable.span, what));
                }
                Storage::Object(object) => {
                    self.shared.code.objects[object].is_zeroed = initials.is_some();
                    self.allocate_as(object, &variable.ty);
                }
            }
            if variable.is_global && !variable.is_library {
                self.show(&variable.name, &variable.ty, storage);
            }
            let is_state = !variable.name.is_empty()
                && !variable.is_library
                && !variable.ty.innermost().is_const;
            self.shared
                .unused_state
                .extend((is_state && !has_main && initials.is_some()).then_some(*id));
        }
        self.shared.visible = self.visible;
        let mut defined =
            typed.statics.iter().filter_map(|(id, initials)| Some((*id, initials.as_ref()?)));
        defined.try_for_each(|(id, initials)| self.initialise(id, initials, true))
    }

    fn call_root(&mut self, source: tree::FunctionId) -> Lowered<()> {
        let typed = self.shared.typed;
        let root = &typed.functions[source];
        let body = root.body.as_ref().expect("a root has a body");
        if body.rest.is_some() {
            let fault = Fault::unsupported(
                root.span,
                "checking a function for all that `...` may stand for",
            );
            return Err(fault.with_hint(format!("add a `main` that calls `{}`", root.name)));
        }
        let is_main = &*root.name == "main";
        let storages = if is_main {
            self.command_line(&body.parameters)?
        } else {
            self.give_arguments(root, &body.parameters)?
        };
        let (mut arguments, mut named) = (Vec::new(), Vec::new());
        for (&id, storage) in body.parameters.iter().zip(storages) {
            let tree::Variable { name, ty, span, .. } = &typed.variables[id];
            arguments.extend(self.storage_place(storage, *span).read(self, ty));
            named.push(Named { name: name.to_string(), ty: ty.clone(), storage, previous: None });
        }
        let function = self.shared.copy(source, Span::default(), Vec::new());
        if !is_main || body.parameters.iter().any(|&id| typed.variables[id].uses.at_all) {
            self.shared.code.roots.push(Root { function, arguments: named });
        }
        let results = self
            .sorts(&root.signature.returns)
            .into_iter()
            .map(|sort| self.temporary(sort))
            .collect();
        self.emit(Operation::Call { callee: Callee::Direct(function), arguments, results });
        if self.shared.code.checks.leak {
            self.emit(Operation::FindLeaks);
        }
        self.emit(Operation::Return);
        Ok(())
    }

    /// The arguments of `main`. One that it does not use takes no input.
    fn command_line(&mut self, parameters: &[VariableId]) -> Lowered<Vec<Storage>> {
        let variables = &self.shared.typed.variables;
        let is_used =
            |position: usize| parameters.get(position).is_some_and(|&id| variables[id].uses.at_all);
        let (mut storages, mut count) = (Vec::new(), Value::constant(Scalar::INT, 1));
        for (position, &id) in parameters.iter().enumerate() {
            let variable = &variables[id];
            let is_words =
                variable.ty.pointee().and_then(Type::pointee).is_some_and(Type::is_character);
            let value = match position {
                0 if variable.ty.scalar() == Some(Scalar::INT) => {
                    if is_used(0) || is_used(1) {
                        let any =
                            self.arbitrary(count.sort, |it| Operation::Input(it, Label::Argument));
                        count = self.keep(
                            any.clone().binary(BinaryOp::Less, count.clone()).select(count, any),
                        );
                    }
                    count.clone()
                }
                1 if is_words && is_used(1) => self.words(&count, &variable.name, variable.span)?,
                _ if variable.ty.is_pointer() && !is_used(position) => Value::NULL,
                _ => return Err(Fault::unsupported(variable.span, "this parameter of `main`")),
            };
            let register = self.temporary(value.sort);
            self.emit(Operation::Assign(register, value));
            storages.push(Storage::Register(register));
        }
        Ok(storages)
    }

    fn words(&mut self, count: &Value, name: &str, span: Span) -> Lowered<Value> {
        let (count, bytes) =
            (count.clone().convert(Scalar::WIDE), self.shared.code.layouts.model.pointer_bytes());
        let ty = Type::from(Scalar::CHAR).pointer_to().array_of(Length::Unknown);
        let all = self.given_object(name, &ty, span);
        self.allocate(all, count.clone().binary(BinaryOp::Add, Value::wide(1)), bytes);
        let slot = |index: Value| Value::object(all).moved(index, bytes as i64);
        let set = |this: &mut Self, index: Value| {
            let word = this.given_string("", span);
            this.store(slot(index), word, true, span);
            Ok(())
        };
        let later = count.clone().binary(BinaryOp::Subtract, Value::wide(FIRST_WORDS));
        self.repeat(later, &mut |this, index| {
            set(this, index.binary(BinaryOp::Add, Value::wide(FIRST_WORDS)))
        })?;
        let end = self.label();
        for index in (0..FIRST_WORDS).map(Value::wide) {
            let next = self.label();
            self.fork(index.clone().binary(BinaryOp::Less, count.clone()), next, end, false);
            self.place(next);
            set(self, index)?;
        }
        self.place(end);
        self.store(slot(count), Value::NULL, true, span);
        Ok(Value::object(all))
    }
}
