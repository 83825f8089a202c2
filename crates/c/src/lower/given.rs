//! Makes up the objects that a lone function's pointers point to, and says what they are.

use entail_logic::{Fault, Span};

use super::builder::Builder;
use super::place::Place;
use super::{Lowered, count};
use crate::automaton::{BinaryOp, Scalar};
use crate::code::{Label, ObjectId, ObjectKind, Operation, Sort, Storage, Value};
use crate::typed::tree::{Function, StatementKind, Variable, VariableId};
use crate::typed::{Length, Shape, Type};

/// Of a list, or on a path of a tree.
const MOST_NODES: usize = 3;
/// That one function's arguments lead to.
const MOST_OBJECTS: usize = 500;

/// The making of one function's arguments.
#[derive(Default)]
struct Giving {
    span: Span,
    /// The structs that are being filled, outermost first.
    open: Vec<Shape>,
    objects: usize,
    facts: Vec<String>,
    is_bounded: bool,
    /// For the parameter at hand, as in `int **m, int rows, int columns`.
    columns: Count,
}

/// How many elements a pointer points to, and how that is written.
type Count = Option<(Value, String)>;

impl Builder<'_, '_> {
    pub fn give_arguments(&mut self, root: &Function, ids: &[VariableId]) -> Lowered<Vec<Storage>> {
        let typed = self.shared.typed;
        let parameters: Vec<&Variable> = ids.iter().map(|&id| &typed.variables[id]).collect();
        let mut giving = Giving { span: root.span, ..Giving::default() };
        let mut storages = Vec::new();
        for (&id, Variable { name, ty, span, .. }) in ids.iter().zip(&parameters) {
            let storage = if ty.is_record() {
                let object = self.given_object(name, ty, *span);
                self.allocate_as(object, ty);
                Storage::Object(object)
            } else {
                Storage::Register(self.register(name, ty.scalar().into(), false))
            };
            if let (Storage::Register(register), false) = (storage, ty.is_pointer()) {
                self.emit(Operation::Input(register, Label::Argument));
            }
            self.locals.insert(id, storage);
            storages.push(storage);
        }
        self.set_lengths(root)?;
        for (position, parameter) in parameters.iter().enumerate() {
            giving.span = parameter.span;
            match storages[position] {
                Storage::Object(object) => {
                    self.fill(&mut giving, Value::object(object), &parameter.ty, &parameter.name)?
                }
                Storage::Register(register) if let Some(pointee) = parameter.ty.pointee() => {
                    let mut count = self.count_of(&parameters, ids, position);
                    giving.columns = count::of_columns(&parameters, position)
                        .and_then(|at| self.named_count(ids[at]));
                    if let (Some((rows, first)), Some((columns, second)), true) =
                        (&count, &giving.columns, pointee.number().is_some())
                    {
                        let cells = rows
                            .clone()
                            .convert(Scalar::WIDE)
                            .binary(BinaryOp::Multiply, columns.clone().convert(Scalar::WIDE));
                        count = Some((cells, format!("{first} times {second}")));
                    }
                    if count.is_none() && parameter.uses.in_arithmetic && !pointee.is_character() {
                        let message = format!(
                            "no parameter looks like the length of `{}`, so it is taken to point to one object",
                            parameter.name
                        );
                        self.shared.code.caveats.warnings.push(
                            Fault::new(parameter.span, message)
                                .with_hint("add a length called `n`, or write a `main`"),
                        );
                    }
                    let pointer =
                        self.give_parameter(&mut giving, parameter, pointee, count, root)?;
                    self.emit(Operation::Assign(register, pointer));
                }
                Storage::Register(_) => {}
            }
        }
        self.state_facts(giving, root);
        Ok(storages)
    }

    /// A body begins by evaluating the lengths in its parameters' types, which have no place.
    fn set_lengths(&mut self, root: &Function) -> Lowered<()> {
        for statement in root
            .body
            .iter()
            .flat_map(|body| &body.statements)
            .take_while(|it| it.span == Span::default())
        {
            let StatementKind::Expression(length) = &statement.kind else { break };
            let first = self.instructions.len();
            self.effect(length)?;
            for instruction in &mut self.instructions[first..] {
                if let Operation::Require(is_positive, ..) = &instruction.operation {
                    instruction.operation = Operation::Assume(is_positive.clone());
                }
            }
        }
        Ok(())
    }

    fn count_of(&mut self, parameters: &[&Variable], ids: &[VariableId], position: usize) -> Count {
        match count::as_written(parameters[position]) {
            Length::Fixed(length) => Some((Value::wide(length), length.to_string())),
            Length::Variable(id) => self.named_count(id),
            Length::Unknown => self.named_count(ids[count::of_parameter(parameters, position)?]),
        }
    }

    fn named_count(&mut self, id: VariableId) -> Count {
        let Variable { name, ty, span, .. } = &self.shared.typed.variables[id];
        let name =
            if name.is_empty() { "the declared number of".into() } else { format!("`{name}`") };
        Some((self.variable_place(id, *span).read(self, ty).remove(0), name))
    }

    fn give_parameter(
        &mut self,
        giving: &mut Giving,
        parameter: &Variable,
        pointee: &Type,
        count: Count,
        root: &Function,
    ) -> Lowered<Value> {
        let is_sized =
            pointee.has_variable_size() || self.shared.typed.layouts.extent(pointee).is_ok();
        let what = match &pointee.shape {
            _ if !parameter.uses.at_all => return Ok(Value::NULL),
            _ if count.is_none()
                && parameter.uses.in_test
                && self.shared.typed.layouts.is_node(pointee) =>
            {
                return self.give_node(giving, pointee, &parameter.name, true);
            }
            Shape::Function(_) => "checking a function for all functions that it may be passed",
            Shape::Void if count.is_none() => {
                "checking a function for all that a `void *` may point to"
            }
            _ => {
                return self.give(
                    giving,
                    pointee,
                    count.filter(|_| is_sized || pointee.is_void()),
                    &parameter.name,
                );
            }
        };
        Err(Fault::unsupported(parameter.span, what)
            .with_hint(format!("add a `main` that calls `{}`", root.name)))
    }

    fn state_facts(&mut self, giving: Giving, root: &Function) {
        let (caveats, name) = (&mut self.shared.code.caveats, &root.name);
        if !giving.facts.is_empty() {
            let apart = if giving.objects > 1 { " No two of these overlap." } else { "" };
            caveats.assumptions.push(format!("In `{name}`, {}.{apart}", giving.facts.join("; ")));
        }
        if giving.is_bounded {
            let message = format!(
                "`{name}` is checked only for lists and trees without cycles that are at most {MOST_NODES} nodes deep"
            );
            caveats.warnings.push(
                Fault::new(root.span, message)
                    .with_hint("for others, write a `main` that builds them"),
            );
        }
    }

    pub fn given_object(&mut self, name: &str, ty: &Type, span: Span) -> ObjectId {
        let kind = if self.body.is_none() { ObjectKind::Given } else { ObjectKind::Foreign };
        self.object(kind, name, Some(ty), span)
    }

    /// Any input, unless a function without a body decides.
    fn choice(&mut self, scalar: Scalar) -> Value {
        match self.body {
            None => self.arbitrary(Sort::Number(scalar), |it| Operation::Input(it, Label::Hidden)),
            Some(_) => self.arbitrary(Sort::Number(scalar), Operation::Indeterminate),
        }
    }

    /// Its last byte is zero, and others may be too.
    pub fn given_string(&mut self, name: &str, span: Span) -> Value {
        let object =
            self.given_object(name, &Type::from(Scalar::CHAR).array_of(Length::Unknown), span);
        let length = self.choice(Scalar::UNSIGNED);
        self.emit(Operation::Assume(
            length.clone().binary(BinaryOp::Less, length.like(i32::MAX as u64)),
        ));
        let length = length.convert(Scalar::WIDE);
        self.allocate(object, length.clone().binary(BinaryOp::Add, Value::wide(1)), 1);
        self.store(
            Value::object(object).moved(length, 1),
            Value::constant(Scalar::CHAR, 0),
            true,
            span,
        );
        Value::object(object)
    }

    /// What a function without a body returns: null, or a new object.
    pub fn foreign(&mut self, pointee: &Type, span: Span) -> Lowered<Value> {
        let mut giving = Giving { span, ..Giving::default() };
        let count = pointee.is_void().then(|| (self.choice(Scalar::UNSIGNED), String::new()));
        self.null_or(|this| this.give(&mut giving, pointee, count, ""))
    }

    fn null_or(&mut self, give: impl FnOnce(&mut Self) -> Lowered<Value>) -> Lowered<Value> {
        let (result, [some, end]) = (self.temporary(Sort::Pointer), [(); 2].map(|()| self.label()));
        self.emit(Operation::Assign(result, Value::NULL));
        let exists = self.choice(Scalar::Bool);
        self.fork(exists, some, end, false);
        self.place(some);
        let pointer = give(self)?;
        self.emit(Operation::Assign(result, pointer));
        self.place(end);
        Ok(self.read(result))
    }

    fn give(
        &mut self,
        giving: &mut Giving,
        pointee: &Type,
        count: Count,
        name: &str,
    ) -> Lowered<Value> {
        giving.objects += 1;
        if giving.objects > MOST_OBJECTS {
            return Err(crate::limits::exceeded(
                giving.span,
                "this leads to too many objects",
                MOST_OBJECTS,
            ));
        }
        let what = match &count {
            Some((_, count)) => {
                format!("{count} {}", if pointee.is_void() { "bytes" } else { "elements" })
            }
            None if pointee.is_character() => "a string".into(),
            None => "one object".into(),
        };
        let is_repeated = giving
            .open
            .iter()
            .enumerate()
            .any(|(at, it)| giving.open[..at].contains(it) || *it == pointee.shape);
        giving.facts.extend((!is_repeated).then(|| format!("`{name}` points to {what}")));
        let Some((count, _)) = count else {
            if pointee.is_character() {
                return Ok(self.given_string(name, giving.span));
            }
            let object = self.given_object(name, pointee, giving.span);
            self.allocate_as(object, pointee);
            self.fill(giving, Value::object(object), pointee, &format!("*{name}"))?;
            return Ok(Value::object(object));
        };
        let object =
            self.given_object(name, &pointee.clone().array_of(Length::Unknown), giving.span);
        let (count, (length, unit)) = (self.keep(count), self.units(pointee));
        let is_rows = length.is_some();
        let all = length.into_iter().fold(count.clone(), |rows, it| {
            rows.convert(Scalar::WIDE).binary(BinaryOp::Multiply, it)
        });
        self.allocate(object, all.clone(), unit);
        let element = if is_rows { pointee.innermost() } else { pointee };
        self.fill_elements(giving, Value::object(object), all, element, name)?;
        Ok(Value::object(object))
    }

    fn fill_elements(
        &mut self,
        giving: &mut Giving,
        start: Value,
        count: Value,
        element: &Type,
        name: &str,
    ) -> Lowered<()> {
        let layouts = &self.shared.typed.layouts;
        if !layouts.has_pointers(element) {
            return Ok(());
        }
        let (bytes, name) = (layouts.size(element) as i64, format!("{name}[i]"));
        let facts = giving.facts.len();
        self.repeat(count, &mut |this, index| {
            giving.facts.truncate(facts);
            this.fill(giving, start.clone().moved(index, bytes), element, &name)
        })
    }

    /// Sets the pointers within an object.
    fn fill(&mut self, giving: &mut Giving, at: Value, ty: &Type, name: &str) -> Lowered<()> {
        match &ty.shape {
            Shape::Pointer(pointee) => self.fill_pointer(
                giving,
                at,
                pointee,
                giving.columns.clone().filter(|_| giving.open.is_empty()),
                name,
            ),
            Shape::Array(element, Length::Fixed(length)) => {
                self.fill_elements(giving, at, Value::wide(*length), element, name)
            }
            Shape::Record(id) if !self.shared.typed.layouts.records[*id].is_union => {
                let (fields, span) = (&self.shared.typed.layouts.records[*id].fields, giving.span);
                let member = |field: &str| match name.strip_prefix('*') {
                    _ if field.is_empty() => name.to_string(),
                    Some(pointer) if pointer.starts_with('*') => format!("({pointer})->{field}"),
                    Some(pointer) => format!("{pointer}->{field}"),
                    None => format!("{name}.{field}"),
                };
                giving.open.push(ty.shape.clone());
                for (position, field) in fields.iter().enumerate() {
                    let pointer = at.clone().plus(field.offset);
                    match (
                        field.ty.pointee(),
                        count::of_member(&self.shared.typed.layouts, fields, position),
                    ) {
                        (Some(pointee), Some(count)) => {
                            let place = Place::Memory {
                                pointer: at.clone().plus(count.offset),
                                bits: None,
                                span,
                            };
                            let count = (
                                place.read(self, &count.ty).remove(0),
                                format!("`{}`", member(&count.name)),
                            );
                            self.fill_pointer(
                                giving,
                                pointer,
                                pointee,
                                Some(count),
                                &member(&field.name),
                            )?;
                        }
                        _ => self.fill(giving, pointer, &field.ty, &member(&field.name))?,
                    }
                }
                giving.open.pop();
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// A list or a tree may be empty.
    fn give_node(
        &mut self,
        giving: &mut Giving,
        node: &Type,
        name: &str,
        is_told: bool,
    ) -> Lowered<Value> {
        let facts = giving.facts.len();
        let pointer = self.null_or(|this| this.give(giving, node, None, name))?;
        giving.facts.retain(|fact| !fact.starts_with(&format!("`{name}` ")));
        giving
            .facts
            .splice(facts..facts, is_told.then(|| format!("`{name}` is null or points to a node")));
        Ok(pointer)
    }

    fn fill_pointer(
        &mut self,
        giving: &mut Giving,
        at: Value,
        pointee: &Type,
        count: Count,
        name: &str,
    ) -> Lowered<()> {
        let nodes = giving.open.iter().filter(|it| **it == pointee.shape).count();
        giving.is_bounded |= nodes > 0;
        let pointer = match nodes {
            // It is left indeterminate.
            _ if pointee.is_function() || pointee.is_void() && count.is_none() => return Ok(()),
            0 if count.is_some() || !self.shared.typed.layouts.is_node(pointee) => {
                self.give(giving, pointee, count, name)?
            }
            MOST_NODES.. => Value::NULL,
            _ => self.give_node(giving, pointee, name, nodes < 2)?,
        };
        self.store(at, pointer, true, giving.span);
        Ok(())
    }
}
