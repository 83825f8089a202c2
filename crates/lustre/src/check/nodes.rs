//! Checks a node: each output and local stream has exactly one equation, of its type.

use entail_logic::{Fault, Span, Value};

use super::build::statement;
use super::{Checked, Checker, Specialization, unknown};
use crate::limits;
use crate::syntax::{Binary, Condition, Expr, Form, Item, Name, NodeKind, Target};
use crate::tree::{ClaimKind, Equation, Id, Kind, Premise, PremiseKind, Role, Stream};
use crate::types::{Scalar, Shape, Type};

impl<'a> Checker<'a> {
    /// Declares the inputs and outputs, and gives their types.
    pub fn interface(&mut self, (index, constants): &Specialization) -> Result<Vec<Type>, Fault> {
        let (written, mut types) = (&self.file.nodes[*index], Vec::new());
        for (input, value) in written.inputs.iter().zip(constants) {
            let ty = self.ty(&input.ty)?;
            let role = if input.constant { Role::Constant } else { Role::Input };
            let mut stream = self.add_stream(input.name, &ty, role)?;
            if let Some(value) = value {
                stream = self.literal(value.clone(), input.name.span)?;
            }
            self.bind(input.name, stream)?;
            types.push(ty);
        }
        self.node.outputs.start = self.node.streams.len();
        for output in &written.outputs {
            let ty = self.ty(&output.ty)?;
            let stream = self.add_stream(output.name, &ty, Role::Output)?;
            self.bind(output.name, stream)?;
            types.push(ty);
        }
        self.node.outputs.end = self.node.streams.len();
        Ok(types)
    }

    pub fn add_stream(&mut self, name: Name, ty: &Type, role: Role) -> Checked {
        let offset = self.node.streams.len();
        for (text, ty) in ty.scalars(name.text) {
            self.node.streams.push(Stream { name: text, role, ty, span: name.span });
            self.node.defined_by.push(None);
        }
        self.make(Kind::Stream(offset), ty.clone(), name.span)
    }

    pub fn define_node(&mut self, specialization: &Specialization) -> Result<(), Fault> {
        let written = &self.file.nodes[specialization.0];
        (self.node.name, self.node.span) = (written.name.text.to_string(), written.name.span);
        self.scope.clear();
        self.interface(specialization)?;
        let interface = self.scope.clone();
        self.in_function = written.kind == NodeKind::Function;
        for constant in &written.constants {
            let value = self.constant(constant)?;
            self.bind(constant.name, value)?;
        }
        for local in &written.locals {
            let ty = self.ty(&local.ty)?;
            let stream = self.add_stream(local.name, &ty, Role::Local)?;
            self.bind(local.name, stream)?;
        }
        for item in &written.body {
            match item {
                Item::Equation(targets, value, span) => self.equation(targets, value, *span)?,
                Item::Assert(condition) => {
                    self.state(ClaimKind::Assert, "", condition).map(drop)?
                }
                Item::Property(condition) => {
                    self.state(ClaimKind::Property, "", condition).map(drop)?
                }
            }
        }
        self.in_function = false;
        self.in_scope(interface, |this| this.contract(&written.contract))?;
        self.finish_node()
    }

    fn finish_node(&mut self) -> Result<(), Fault> {
        for (offset, stream) in self.node.streams.clone().into_iter().enumerate() {
            if offset >= self.node.outputs.start && self.node.defined_by[offset].is_none() {
                let name = stream.span.of(self.text);
                return Err(Fault::new(stream.span, format!("`{name}` has no equation")));
            }
            let range = self.range(Kind::Stream(offset), &stream)?;
            self.node.statements.extend(range);
            if stream.role == Role::Output && stream.ty == Scalar::Bool {
                let output = self.make(Kind::Stream(offset), Scalar::Bool.into(), stream.span)?;
                self.node.statements.push(statement(
                    stream.name,
                    ClaimKind::Output,
                    output,
                    stream.span,
                ));
            }
        }
        let mut node = std::mem::take(&mut self.node);
        let roots = (node.equations.iter().map(|equation| equation.value))
            .chain(node.calls.iter().map(|call| call.arguments))
            .chain(node.calls.iter().filter_map(|call| Some(call.condact?.clock)))
            .chain(node.statements.iter().map(|statement| statement.when_called));
        node.size = node.streams.len();
        for root in roots {
            node.size += self.tree[root].size;
            limits::size(node.size, node.span)?;
        }
        self.tree.nodes.push(node);
        Ok(())
    }

    /// Adds a statement, which is named by its label or else by its text.
    pub fn state(&mut self, kind: ClaimKind, prefix: &str, written: &'a Condition<'a>) -> Checked {
        let premise = written
            .premise
            .as_ref()
            .map(|it| Ok::<_, Fault>((self.typed(it, &Scalar::Bool.into())?, it.span)));
        let premise = premise.transpose()?;
        let (mut condition, mut text) =
            (self.typed(&written.value, &Scalar::Bool.into())?, written.value.span);
        // A called node's implications may be meant for other callers.
        if !matches!(kind, ClaimKind::Assert | ClaimKind::Assume)
            && self.tree.roots.contains(&self.tree.nodes.len())
        {
            self.node.premises.extend(self.premise_of(&written.value, condition));
        }
        if let Some((premise, span)) = premise {
            self.node.premises.push((Premise { kind: PremiseKind::Provided, span }, premise));
            text = text.to(span);
            condition = self.operation(Binary::Implies, premise, condition, text)?;
        }
        let name = written.label.map_or_else(|| self.quote(text), str::to_string);
        self.node.statements.push(statement(
            format!("{prefix}{name}"),
            kind,
            condition,
            written.span,
        ));
        Ok(condition)
    }

    /// The `a` of `a => b` or `true -> a => b`. With a constant `b`, that it never holds is the claim.
    fn premise_of(&self, written: &Expr, condition: Id) -> Option<(Premise, Id)> {
        match (&written.form, &self.tree[condition].kind) {
            (Form::Arrow, &Kind::Arrow(first, rest)) if self.known(first).is_some() => {
                self.premise_of(&written.operands[1], rest)
            }
            (Form::Binary(Binary::Implies), &Kind::Binary(Binary::Implies, premise, then))
                if self.known(then).is_none() =>
            {
                let span = written.operands[0].span;
                Some((Premise { kind: PremiseKind::Provided, span }, premise))
            }
            _ => None,
        }
    }

    /// The offset and type of a stream that is about to be defined.
    fn target(&self, name: Name) -> Result<(usize, Type), Fault> {
        let stream = self.scope.get(name.text).map(|&id| &self.tree[id]);
        let problem = match stream.map(|stream| (&stream.kind, &stream.ty)) {
            None if !self.constants.contains_key(name.text) => {
                return Err(unknown("stream", name).with_hint("declare it under `var`"));
            }
            Some((&Kind::Stream(offset), ty)) if offset >= self.node.outputs.start => {
                match self.node.defined_by[offset] {
                    None => return Ok((offset, ty.clone())),
                    Some(_) => "is defined twice",
                }
            }
            Some((Kind::Stream(_), _)) => "is an input, so it cannot have an equation",
            _ => "is a constant, so it cannot have an equation",
        };
        Err(Fault::new(name.span, format!("`{}` {problem}", name.text)))
    }

    fn equation(
        &mut self,
        targets: &[Target],
        value: &'a Expr<'a>,
        span: Span,
    ) -> Result<(), Fault> {
        if let Some(indexed) = targets.iter().find(|target| !target.indices.is_empty()) {
            if targets.len() > 1 {
                return Err(Fault::unsupported(
                    indexed.name.span,
                    "an index among several targets",
                ));
            }
            let (offset, ty) = self.target(indexed.name)?;
            return self.elements(offset, &ty, &indexed.indices, value, span);
        }
        let id = self.expression(value)?;
        let found = self.tree[id].ty.clone();
        if found.items().len() != targets.len() {
            let counts =
                format!("{} on the left, {} on the right", targets.len(), found.items().len());
            return Err(Fault::new(span, format!("the numbers of values differ: {counts}")));
        }
        let (mut position, mut wanted) = (0, Vec::new());
        for (target, item) in targets.iter().zip(found.items()) {
            if target.name.text == "_" && !self.scope.contains_key("_") {
                wanted.push(item.clone());
            } else {
                let (offset, ty) = self.target(target.name)?;
                self.assign(offset, position, ty.width);
                wanted.push(ty);
            }
            position += item.width;
        }
        self.require(id, &Type::list(&wanted), value.span)?;
        self.node.equations.push(Equation { value: id, span: Some(span) });
        Ok(())
    }

    /// Gives streams to the next equation, from one of its scalars on.
    fn assign(&mut self, offset: usize, position: usize, width: usize) {
        for i in 0..width {
            self.node.defined_by[offset + i] = Some((self.node.equations.len(), position + i));
        }
    }

    /// Defines the streams from `offset` on.
    pub fn define(&mut self, offset: usize, value: Id, span: Option<Span>) {
        self.assign(offset, 0, self.tree[value].ty.width);
        self.node.equations.push(Equation { value, span });
    }

    /// `a[i] = ...` is one equation for each value of `i`.
    fn elements(
        &mut self,
        offset: usize,
        ty: &Type,
        indices: &[Name],
        value: &'a Expr<'a>,
        span: Span,
    ) -> Result<(), Fault> {
        let Some((index, inner)) = indices.split_first() else {
            return self.typed(value, ty).map(|value| self.define(offset, value, Some(span)));
        };
        let Shape::Array(element, size) = &*ty.shape else {
            return Err(Fault::new(index.span, format!("{ty} is no array, so it has no index")));
        };
        if self.scope.get(index.text).is_some_and(|&id| self.tree[id].constant)
            || self.constants.contains_key(index.text)
        {
            return Err(Fault::unsupported(index.span, "an equation for one element or field")
                .with_hint("to define all elements, give the index a new name"));
        }
        let hidden = self.scope.remove(index.text);
        for position in 0..*size {
            let number = self.literal(Value::Int(position.into()), index.span)?;
            self.scope.insert(index.text.to_string(), number);
            self.elements(offset + position * element.width, element, inner, value, span)?;
        }
        self.scope.remove(index.text);
        self.scope.extend(hidden.map(|id| (index.text.to_string(), id)));
        Ok(())
    }
}
