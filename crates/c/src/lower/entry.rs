//! Lowers whole functions, and builds the entry that sets the globals and calls the first of them.

use entail_logic::{Fault, Span};

use super::builder::{Builder, ENTRY, EXIT, START};
use super::place::Location;
use super::scope::{Binding, ObjectState};
use super::types::Type;
use super::{Lowered, Lowering, Value};
use crate::automaton::{Action, Expr, Function, FunctionId, Program, Scalar};
use crate::conventions;
use crate::syntax::{Declarator, Definition, Item, Unit};

impl<'a> Lowering<'a> {
    pub(super) fn program(&mut self, unit: &'a Unit) -> Lowered<Program> {
        for item in &unit.items {
            match item {
                Item::Declaration(declaration) => {
                    self.body.span = declaration.span;
                    self.declaration(declaration)?;
                }
                Item::Function(definition) => self.define(definition)?,
            }
        }
        // Static locals and strings add to the entry, so its calls wait on a node of their own.
        let calls = self.body.node();
        let globals_set = std::mem::replace(&mut self.body.at, calls);
        self.call_roots(&conventions::roots(unit))?;
        self.body.at = globals_set;
        self.entry = Some(std::mem::replace(&mut self.body, Builder::new(0, Type::Void)));
        let mut functions = Vec::new();
        while functions.len() < self.called.len() {
            functions.push(self.function(functions.len() + 1)?);
        }
        self.check_void_pointers()?;
        self.body = self.entry.take().expect("the entry is put back after each use");
        self.body.span = Span::default();
        self.enter(calls);
        self.body.at = ENTRY;
        self.start_memory();
        self.enter(START);
        functions.insert(0, self.finish("start", Span::default()));
        self.check_size(Span::default())?;
        self.warn_of_order(&functions);
        let (sites, numbers) = self.sorted_sites();
        for edge in functions.iter_mut().flat_map(|function| &mut function.edges) {
            if let Action::Fail(site) = &mut edge.action {
                *site = numbers[*site];
            }
        }
        let (variables, caveats) =
            (std::mem::take(&mut self.variables), std::mem::take(&mut self.caveats));
        Ok(Program { variables, functions, entry: 0, sites, caveats })
    }

    fn define(&mut self, definition: &'a Definition) -> Lowered<()> {
        let (name, span) = (&definition.name, definition.declarator.span);
        let base = self.base(&definition.base, span)?;
        let Type::Function(signature) = self.derive(base, &definition.declarator.derived, span)?
        else {
            unreachable!("a definition's declarator ends in its parameters");
        };
        if self.definitions.insert(name.clone(), (definition, signature.clone())).is_some() {
            return Err(Fault::new(span, format!("`{name}` is defined twice")));
        }
        self.scopes.bind(name, Binding::Function(signature));
        Ok(())
    }

    /// If there are several, inputs choose one: each but the last is taken if its input is not 0.
    fn call_roots(&mut self, roots: &[&Definition]) -> Lowered<()> {
        let Some((last, others)) = roots.split_last() else {
            return Err(Fault::new(Span::default(), "there is no function or statement to check"));
        };
        for root in others {
            self.body.span = root.declarator.span;
            let (chosen, next) = (self.body.node(), self.body.node());
            let choice = self.arbitrary(Scalar::Bool, Action::Input);
            self.fork(choice, chosen, next, None);
            self.body.at = chosen;
            self.call_root(root)?;
            self.body.at = next;
        }
        self.call_root(last)
    }

    fn call_root(&mut self, root: &Definition) -> Lowered<()> {
        let signature = self.definitions[&root.name].1.clone();
        let is_main = &*root.name == "main";
        let mut arguments = Vec::new();
        for (parameter, ty) in root.parameters().iter().zip(&signature.parameters) {
            let Declarator { name, span, .. } = &parameter.declarator;
            self.body.span = *span;
            arguments.push(match *ty {
                Type::Pointer(_) if is_main => Expr::constant(Scalar::ADDRESS, 0),
                Type::Arithmetic(scalar) if is_main => {
                    let count = self.arbitrary(Scalar::INT, Action::Uninitialised);
                    count.below(&count.like(1)).select(count.like(1), count).convert(scalar)
                }
                Type::Arithmetic(scalar) => {
                    let input = self.temporary(scalar);
                    if let Some(name) = name {
                        (self.variables[input].name, self.variables[input].hidden) =
                            (name.to_string(), false);
                    }
                    self.emit(Action::Input(input));
                    self.read(input)
                }
                _ => {
                    let fault = Fault::unsupported(
                        *span,
                        "checking a function for all pointers or structs",
                    );
                    return Err(fault.with_hint(format!("add a `main` that calls `{}`", root.name)));
                }
            });
        }
        self.body.span = root.declarator.span;
        self.emit_call(&root.name, &signature, arguments, root.declarator.span)?;
        self.jump(EXIT);
        Ok(())
    }

    fn function(&mut self, id: FunctionId) -> Lowered<Function> {
        let (definition, signature) = self.definitions[&self.called[id - 1]].clone();
        let (is_main, span) = (&*definition.name == "main", definition.declarator.span);
        self.body = Builder::new(id, signature.returns.clone());
        (self.body.span, self.body.runs_once) = (span, is_main && !self.main_is_called);
        self.body.is_unavoidable = self.roots.contains(&definition.name);
        self.scopes.push();
        for (parameter, ty) in definition.parameters().iter().zip(&signature.parameters) {
            self.bind_parameter(&parameter.declarator, ty, is_main)?;
        }
        self.body.results = self.temporaries(&signature.returns, span)?;
        for (position, &result) in self.body.results.iter().enumerate() {
            let alone = self.body.results.len() == 1;
            self.variables[result].name =
                if alone { "result".into() } else { format!("result{position}") };
        }
        self.statements(&definition.body)?;
        self.scopes.pop();
        self.check_labels()?;
        self.check_idle_labels();
        self.body.span = Span::default();
        if let (true, &[status]) = (is_main, &self.body.results[..]) {
            self.emit(Action::Assign(status, self.read(status).like(0)));
            self.jump(EXIT);
        }
        self.leave(None)?;
        self.body.at = ENTRY;
        for place in std::mem::take(&mut self.body.set_early) {
            self.begin_lifetime(&place, span)?;
        }
        self.enter(START);
        let function = self.finish(&definition.name, span);
        self.check_size(span).map(|()| function)
    }

    fn bind_parameter(&mut self, declarator: &Declarator, ty: &Type, of_main: bool) -> Lowered<()> {
        let (name, span) = (declarator.name.clone().unwrap_or_default(), declarator.span);
        let place = self.named_object(&name, declarator, ty.clone(), false)?;
        let leaves = self.leaves(&place, span)?;
        let is_plain = matches!(place.at, Location::Variables { .. })
            && leaves.clone().all(|leaf| self.variables[leaf].index.is_none());
        if is_plain {
            self.body.parameters.extend(leaves);
        } else {
            let passed = self.temporaries(ty, span)?;
            let cells = passed.iter().map(|&cell| self.read(cell)).collect();
            self.body.parameters.extend(passed);
            self.set_whole(&place, Value { ty: ty.clone(), cells }, span)?;
        }
        let binding = if of_main && ty.is_pointer() {
            Binding::Refused(Fault::unsupported(span, "reading the arguments of `main`"))
        } else {
            Binding::Object { place: Box::new(place), state: ObjectState::Automatic }
        };
        self.scopes.bind(&name, binding);
        Ok(())
    }
}
