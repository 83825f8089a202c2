//! Checks a node: each output and local stream has exactly one equation, of its type.

use entail_logic::{Fault, Span};

use super::blocks::{Definition, defined_twice};
use super::typing::{applied_name, no_clock};
use super::{Checked, Checker, Local, Specialization};
use crate::claims::{ClaimKind, Stance, Statement};
use crate::limits;
use crate::syntax::{Binary, Item, Name, NodeKind, Variable};
use crate::tree::{Body, ChoiceKind, Equation, Id, Kind, Role, Stream};
use crate::types::{Scalar, Type};

impl<'a> Checker<'a> {
    pub fn add_stream(&mut self, name: Name, ty: &Type, role: Role) -> Checked {
        let offset = self.node.streams.len();
        for (text, ty) in ty.scalars(name.text) {
            self.node.streams.push(Stream { name: text, role, ty, span: name.span });
            self.node.defined_by.push(None);
        }
        self.node.tables.extend((ty.keys > 0).then(|| (offset, ty.clone())));
        self.make(Kind::Stream(offset), ty.clone(), name.span)
    }

    /// Defines the streams from `offset` on.
    pub fn define(&mut self, offset: usize, value: Id, span: Option<Span>) {
        self.node.equations.push(Equation { value, span });
        self.assign(offset, 0, self.tree[value].ty.width);
    }

    /// Gives streams to the last equation, from one of its scalars on.
    fn assign(&mut self, offset: usize, position: usize, width: usize) {
        for i in 0..width {
            self.node.defined_by[offset + i] = Some((self.node.equations.len() - 1, position + i));
        }
    }

    pub fn define_node(&mut self, specialization: &Specialization) -> Result<(), Fault> {
        let Specialization { index, ref types, body, .. } = *specialization;
        let written = &self.file.nodes[index];
        (self.node.name, self.node.span) = (written.name.text.to_string(), written.name.span);
        (self.node.body, self.node.opacity) = (body, written.opacity);
        self.node.is_function = written.kind == NodeKind::Function;
        let first = self.tree.expressions.len();
        self.local = Local { specialization: Some(specialization.clone()), ..Local::default() };
        self.scope = self.new_scope(&written.parameters, types);
        self.foresee_constants(specialization)?;
        self.interface(specialization)?;
        let [own, contract] = [(); 2].map(|()| self.copied_scope(self.scope));
        if matches!(body, Body::Whole | Body::Unrolled(_)) {
            self.in_scope(own, |this| this.body(index))?;
            self.node.reads_outside = self.has_made(first, |kind| match *kind {
                Kind::Select(_, _, array) => array.is_some(),
                Kind::Choice(it) => self.tree.choices[it].kind == ChoiceKind::OutsideArray,
                _ => false,
            });
        } else {
            self.open_outputs(specialization)?;
        }
        self.in_scope(contract, |this| this.contract(&written.contract))?;
        self.state_types()?;
        let is_promise =
            |it: &Statement| it.stance == Stance::Guaranteed && it.kind != ClaimKind::Range;
        self.node.has_contract = self.node.statements.iter().any(is_promise);
        if body != Body::Whole {
            self.promise(self.has_made(first, |kind| matches!(kind, Kind::Arrow(..))))?;
        }
        if written.is_recursive {
            self.node.proved_by = Some(
                self.number_of(Specialization { body: Body::Whole, ..specialization.clone() }),
            );
            self.tie_to_graph(specialization)?;
        } else if body == Body::Whole && self.options.modules && self.node.has_contract {
            self.node.contract_alone = Some(
                self.number_of(Specialization { body: Body::Omitted, ..specialization.clone() }),
            );
        }
        self.finish_node()
    }

    /// Among the expressions from the `first` on.
    fn has_made(&self, first: usize, is_sought: impl Fn(&Kind) -> bool) -> bool {
        self.tree.expressions[first..].iter().any(|it| is_sought(&it.kind))
    }

    /// Lets an input's type read a later constant input, as in `(a: int^n; const n: int)`. That takes
    /// the constant's offset, so the types are first read with any integer in its place.
    fn foresee_constants(
        &mut self,
        Specialization { index, constants, .. }: &Specialization,
    ) -> Result<(), Fault> {
        let (inputs, mut read, mut early) =
            (&self.file.nodes[*index].inputs, Vec::new(), Vec::new());
        for (position, input) in inputs.iter().enumerate() {
            early.extend((input.constant && read.contains(&input.name.text)).then_some(position));
            input.ty.names(&mut read);
        }
        let Some(&last) = early.last() else { return Ok(()) };
        let (trial, span, mut offset) = (self.inner_scope(self.scope), self.node.span, 0);
        let any = self.new_choice("size".into(), ChoiceKind::Lasting, Scalar::Int.into(), span)?;
        for (input, value) in inputs.iter().zip(constants).filter(|it| it.0.constant) {
            let value = value.clone().map_or(Ok(any), |it| self.literal(it, span))?;
            self.in_scope(trial, |this| this.bind(input.name, value))?;
        }
        for (position, input) in inputs.iter().enumerate().take(last + 1) {
            let ty = self.in_scope(trial, |this| this.ty(&input.ty))?;
            if early.contains(&position) {
                let value = self.make(
                    constants[position].clone().map_or(Kind::Stream(offset), Kind::Literal),
                    ty.base(),
                    span,
                )?;
                self.bind(input.name, value)?;
            }
            offset += ty.width;
        }
        self.node.open_sizes.clear();
        self.scope = self.inner_scope(self.scope);
        Ok(())
    }

    fn interface(
        &mut self,
        Specialization { index, types, constants, .. }: &Specialization,
    ) -> Result<(), Fault> {
        let (written, mut fixed) = (&self.file.nodes[*index], Vec::new());
        for (input, value) in written.inputs.iter().zip(constants) {
            let role = if input.constant { Role::Constant } else { Role::Input };
            let mut stream = self.variable(input, role, Stance::OnInputs)?;
            if let Some(value) = value {
                let (span, text) =
                    (input.name.span, format!("{} = {}", input.name.text, Scalar::Int.text(value)));
                let literal =
                    self.make(Kind::Literal(value.clone()), self.type_of(stream), span)?;
                if self.options.modules {
                    self.assume_as_main(text.clone(), [stream, literal], span)?;
                }
                stream = literal;
                fixed.push(text);
            }
            self.bind(input.name, stream)?;
        }
        self.node.outputs.start = self.node.streams.len();
        for output in &written.outputs {
            self.variable(output, Role::Output, Stance::Guaranteed)
                .and_then(|it| self.bind(output.name, it))?;
        }
        self.node.outputs.end = self.node.streams.len();
        self.node.full_name = applied_name(written.name.text, types);
        if !fixed.is_empty() {
            self.node.full_name += &format!("({})", fixed.join(", "));
        }
        Ok(())
    }

    /// A caller passes a fixed constant. On its own, the node has to be told, or the input's type
    /// would speak of another value than the body does.
    fn assume_as_main(&mut self, name: String, [a, b]: [Id; 2], span: Span) -> Result<(), Fault> {
        let (same, when_called) =
            (self.operation(Binary::Equal, a, b, span)?, self.truth(true, span)?);
        let assumed = Statement::new(name, ClaimKind::Choice, Stance::Assumed, same, span);
        self.node.statements.push(Statement { when_called, ..assumed });
        Ok(())
    }

    fn variable(&mut self, variable: &'a Variable<'a>, role: Role, stance: Stance) -> Checked {
        if role != Role::Local {
            no_clock(variable)?;
        }
        let ty = self.ty(&variable.ty)?;
        let stream = self.add_stream(variable.name, &ty, role)?;
        if matches!(role, Role::Output | Role::Local) {
            self.local.targets.insert(variable.name.text, ty.clone());
        }
        self.declare(variable.name, stream, ty, stance);
        Ok(stream)
    }

    fn body(&mut self, index: usize) -> Result<(), Fault> {
        let written = &self.file.nodes[index];
        self.local.in_function = written.kind == NodeKind::Function;
        if written.is_recursive {
            self.local.measure = self.measure(index)?;
        }
        self.local_constants(&written.constants)?;
        for local in &written.locals {
            self.variable(local, Role::Local, Stance::Proved)
                .and_then(|it| self.bind(local.name, it))?;
        }
        written.locals.iter().try_for_each(|local| self.sample(local))?;
        for item in &written.body {
            match item {
                Item::Assert(condition) => {
                    self.state(ClaimKind::Assert, "", condition).map(drop)?
                }
                Item::Property(condition) => {
                    self.state(ClaimKind::Property, "", condition).map(drop)?
                }
                Item::Reachable(condition, steps) => self.reachable(condition, steps)?,
                _ => self
                    .definitions(std::slice::from_ref(item))?
                    .into_iter()
                    .try_for_each(|it| self.equate(it))?,
            }
        }
        self.local.in_function = false;
        Ok(())
    }

    /// A declared stream, and its offset.
    fn stream(&mut self, name: Name<'a>) -> Result<(Id, usize), Fault> {
        let stream = self.named(name)?;
        let Kind::Stream(offset) = self.tree[stream].kind else {
            unreachable!("it is declared as a stream")
        };
        Ok((stream, offset))
    }

    /// Puts a stream on the clock that it is declared with.
    fn sample(&mut self, variable: &'a Variable<'a>) -> Result<(), Fault> {
        let Some(written) = &variable.clock else { return Ok(()) };
        let (condition, (stream, offset)) =
            (self.expression(written)?, self.stream(variable.name)?);
        if self.known_truth(condition) != Some(true) {
            let clock = self.sampling(condition, written.span)?;
            self.tree.expressions[stream.0].clock = clock;
            self.node.sampled.push((offset..offset + self.tree[stream].ty.width, clock));
        }
        Ok(())
    }

    fn equate(
        &mut self,
        Definition { name, value, position, span }: Definition<'a>,
    ) -> Result<(), Fault> {
        let (stream, offset) = self.stream(name)?;
        if self.node.defined_by[offset].is_some() {
            return Err(defined_twice(name));
        } else if self.common_clock(&[stream, value], span).is_err() {
            return Err(Fault::new(
                span,
                format!("`{}` and its value are on different clocks", name.text),
            )
            .with_hint(
                "declare a sampled stream as in `var x: int when c;`, or use `current` or `merge`",
            ));
        }
        if self.node.equations.last().is_none_or(|it| (it.value, it.span) != (value, Some(span))) {
            self.node.equations.push(Equation { value, span: Some(span) });
        }
        self.assign(offset, position, self.tree[stream].ty.width);
        Ok(())
    }

    /// Without a body, a node's outputs are any, and a function's are the same for the same inputs.
    fn open_outputs(
        &mut self,
        Specialization { index, types, body, .. }: &Specialization,
    ) -> Result<(), Fault> {
        let written = &self.file.nodes[*index];
        for output in &written.outputs {
            let ((stream, offset), span) = (self.stream(output.name)?, output.name.span);
            let is_function = self.node.is_function;
            let value =
                if is_function { self.function_output(*index, types, output, span)? } else { None };
            // A run through an omitted body is taken again with that body, so a guess does no harm.
            self.node.is_guessed |=
                *body == Body::Cut || *body == Body::Imported && is_function && value.is_none();
            let (name, ty) = (format!("any {}", output.name.text), self.tree[stream].ty.base());
            let any = self.new_choice(name, ChoiceKind::EachStep, ty, span)?;
            self.define(offset, any, None);
            self.node.when_called.extend(value.map(|it| (self.node.equations.len() - 1, it)));
        }
        Ok(())
    }

    /// All calls of a recursive function agree, however deep each is unrolled. The function's own
    /// proof does not assume so, since that is what shows that there is such a function.
    fn tie_to_graph(
        &mut self,
        Specialization { index, types, body, .. }: &Specialization,
    ) -> Result<(), Fault> {
        let written = &self.file.nodes[*index];
        let keeps = |it: &Statement| match it.stance {
            Stance::Proved | Stance::Guaranteed => *body == Body::Whole,
            Stance::OnInputs => matches!(body, Body::Whole | Body::Unrolled(1)),
            Stance::Assumed | Stance::Promised => true,
        };
        let assumed: Vec<Id> = self
            .node
            .statements
            .iter()
            .filter(|it| it.stance == Stance::OnInputs)
            .map(|it| it.condition)
            .collect();
        self.node.statements.retain(keeps);
        for output in written.outputs.iter().filter(|_| *body != Body::Cut) {
            let span = output.name.span;
            let Some(value) = self.function_output(*index, types, output, span)? else { continue };
            let (own, assumed) =
                (self.named(output.name)?, self.junction(Binary::And, &assumed, span)?);
            let when_called = self
                .comparison(Binary::Equal, own, value, span)
                .and_then(|it| self.implication(assumed, it, span))?;
            let (name, always) =
                (format!("{} is a function", written.name.text), self.truth(true, span)?);
            self.node.statements.push(Statement {
                when_called,
                ..Statement::new(name, ClaimKind::Choice, Stance::Assumed, always, span)
            });
        }
        Ok(())
    }

    fn finish_node(&mut self) -> Result<(), Fault> {
        for (offset, stream) in self.node.streams.clone().into_iter().enumerate() {
            if offset >= self.node.outputs.start && self.node.defined_by[offset].is_none() {
                return Err(Fault::new(
                    stream.span,
                    format!("`{}` has no equation", stream.span.of(self.text)),
                ));
            } else if stream.role == Role::Output
                && stream.ty == Scalar::Bool
                && self.node.body == Body::Whole
            {
                let output = self.make(Kind::Stream(offset), Scalar::Bool.into(), stream.span)?;
                self.node.statements.push(Statement::new(
                    stream.name,
                    ClaimKind::Output,
                    Stance::Proved,
                    output,
                    stream.span,
                ));
            }
        }
        let mut node = std::mem::take(&mut self.node);
        let holders = node
            .calls
            .iter()
            .filter(|it| it.defaults.is_some())
            .map(|it| node.clock(it.clock).parent);
        let remembering = node
            .calls
            .iter()
            .map(|it| it.clock)
            .chain(node.delays.iter().map(|it| it.clock))
            .chain(holders);
        for clock in remembering.filter(|&clock| clock > 0).collect::<Vec<_>>() {
            node.clocks[clock - 1].has_memory = true;
        }
        let roots = (node.equations.iter().map(|equation| equation.value))
            .chain(node.calls.iter().map(|call| call.arguments))
            .chain(
                node.clocks
                    .iter()
                    .flat_map(|clock| clock.restart.into_iter().chain([clock.condition])),
            )
            .chain(node.statements.iter().map(|statement| statement.when_called));
        node.size = node.streams.len();
        for root in roots {
            node.size += self.tree[root].size;
            limits::size(node.size, node.span)?;
        }
        self.tree.nodes.push(node);
        Ok(())
    }
}
