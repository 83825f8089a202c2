//! Checks function bodies and their statements.

use std::collections::BTreeMap;

use entail_logic::{Fault, Span};

use super::frame::{Cases, Frame};
use super::resolve::adjusted;
use super::tree::{Body, Expression, FunctionId, Kind, LabelId, Loop, ScopeId, Statement};
use super::tree::{StatementKind, Switch, VariableId};
use super::types::{Length, Shape, Type};
use super::{Checker, Typed};
use crate::automaton::{Scalar, SiteKind};
use crate::syntax::{self, Definition, Label, StatementKind as Written, TypeName};

impl Checker<'_> {
    pub(super) fn body(
        &mut self,
        id: FunctionId,
        definition: &Definition,
        element: Option<Type>,
    ) -> Typed<Body> {
        self.frame = Frame::of(id, element);
        let (signature, span) = (self.functions[id].signature.clone(), definition.declarator.span);
        if !signature.returns.is_void() {
            self.check_passable(&signature.returns, span)?;
        }
        let (_, (parameters, statements)) = self.scoped(|this| {
            let written = definition.parameters().iter().zip(&signature.parameters);
            let parameters =
                written.map(|(it, ty)| this.parameter(it, ty)).collect::<Typed<Vec<_>>>()?;
            let rest = Type::from(Scalar::BYTE).pointer_to();
            this.frame.rest =
                signature.is_variadic.then(|| this.add_variable("".into(), rest, span));
            let lengths = this.lengths.drain(..).map(StatementKind::Expression);
            let mut statements: Vec<_> =
                lengths.map(|kind| Statement { kind, span: Span::default() }).collect();
            statements.append(&mut this.statements(&definition.body)?);
            Ok((parameters, statements))
        })?;
        self.frame.check_labels()?;
        let Frame { rest, scopes, labels, .. } = std::mem::take(&mut self.frame);
        Ok(Body { parameters, rest, statements, scopes, labels })
    }

    fn parameter(&mut self, parameter: &TypeName, declared: &Type) -> Typed<VariableId> {
        let (name, span) =
            (parameter.declarator.name.clone().unwrap_or_default(), parameter.declarator.span);
        let first = self.lengths.len();
        let written = self.type_name(parameter)?;
        // The first length is no part of the type, so it need not be positive.
        if matches!(written.shape, Shape::Array(_, Length::Variable(_)))
            && self.lengths.len() > first
        {
            self.lengths.pop();
        }
        let ty = if declared.is_record() {
            Type { is_const: written.is_const, ..declared.clone() }
        } else {
            adjusted(&written)
        };
        self.check_passable(&ty, span)?;
        let id = self.bind_new(&name, ty, span)?;
        self.variables[id].written_as = written.is_array().then_some(written);
        Ok(id)
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Typed<T>) -> Typed<(ScopeId, T)> {
        let id = self.frame.open();
        self.file.names.open();
        self.file.tags.open();
        let result = check(self);
        self.file.tags.close();
        self.file.names.close();
        self.frame.close();
        Ok((id, result?))
    }

    fn statements(&mut self, statements: &[syntax::Statement]) -> Typed<Vec<Statement>> {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    fn statement(&mut self, statement: &syntax::Statement) -> Typed<Statement> {
        let span = statement.span;
        let jump = |label: Option<LabelId>| match label {
            Some(id) => Ok(StatementKind::Goto { id, is_written: false, to_error: false }),
            None => Err(Fault::new(span, "this is outside any loop")),
        };
        let kind = match &statement.kind {
            Written::Declaration(declaration) => {
                self.declaration(declaration).map(StatementKind::Sequence)
            }
            Written::Expression(expression) => {
                self.effect(expression).map(StatementKind::Expression)
            }
            Written::Block(inner) => self
                .scoped(|this| this.statements(inner))
                .map(|(id, it)| StatementKind::Block(id, it)),
            Written::If(arms, otherwise) => self.if_chain(arms, otherwise.as_deref()),
            Written::Loop(parts) => self.any_loop(parts, span),
            Written::Switch(value, body) => self.switch(value, body),
            Written::Labelled(labels, inner) => self.labelled(labels, inner),
            Written::Goto(name) => {
                let id = self.frame.use_label(name, span);
                Ok(StatementKind::Goto { id, is_written: true, to_error: &**name == "ERROR" })
            }
            Written::Break => jump(self.frame.breaks),
            Written::Continue => jump(self.frame.continues),
            Written::Return(value) => self.returned(value.as_deref()).map(StatementKind::Return),
            Written::Unsupported(what) => Err(Fault::unsupported(span, what)),
        };
        Ok(Statement { kind: kind?, span })
    }

    /// It is a block even without braces.
    fn substatement(&mut self, statement: &syntax::Statement) -> Typed<Statement> {
        if let Written::Block(_) = statement.kind {
            return self.statement(statement);
        }
        let (scope, inner) = self.scoped(|this| this.statement(statement))?;
        Ok(Statement { span: inner.span, kind: StatementKind::Block(scope, vec![inner]) })
    }

    fn returned(&mut self, value: Option<&syntax::Expression>) -> Typed<Option<Expression>> {
        let Some((value, id)) = value.zip(self.frame.function) else { return Ok(None) };
        let (value, signature) = (self.value(value)?, self.functions[id].signature.clone());
        self.convert(value, &signature.returns).map(Some)
    }

    pub(super) fn statement_expression(
        &mut self,
        written: &[syntax::Statement],
        span: Span,
    ) -> Typed<Expression> {
        if !self.frame.is_in_function() {
            return Err(Fault::new(span, "statements must be within a function"));
        }
        let (scope, (statements, last)) = self.scoped(|this| match written {
            [before @ .., syntax::Statement { kind: Written::Expression(last), .. }] => {
                Ok((this.statements(before)?, Some(Box::new(this.value(last)?))))
            }
            _ => Ok((this.statements(written)?, None)),
        })?;
        let ty = last.as_ref().map_or(Type::VOID, |last| last.ty.clone());
        Ok(Expression::new(Kind::Statements(scope, statements, last), ty, span))
    }

    fn if_chain(
        &mut self,
        arms: &[(syntax::Expression, syntax::Statement)],
        otherwise: Option<&syntax::Statement>,
    ) -> Typed<StatementKind> {
        let arm =
            |(condition, then): &(_, _)| Ok((self.condition(condition)?, self.substatement(then)?));
        let arms = arms.iter().map(arm).collect::<Typed<_>>()?;
        Ok(StatementKind::If(
            arms,
            otherwise.map(|it| self.substatement(it).map(Box::new)).transpose()?,
        ))
    }

    fn any_loop(&mut self, parts: &syntax::Loop, span: Span) -> Typed<StatementKind> {
        let (scope, checked) = self.scoped(|this| {
            let start = parts.start.as_ref().map(|it| this.statement(it)).transpose()?;
            let invariant = this.invariant(span)?;
            let condition = parts.condition.as_ref().map(|it| this.condition(it)).transpose()?;
            let step = parts.step.as_ref().map(|it| this.effect(it)).transpose()?;
            let (next, end) = (this.frame.new_label(), this.frame.new_label());
            let outer = (this.frame.breaks.replace(end), this.frame.continues.replace(next));
            let empty = Statement { kind: StatementKind::Sequence(Vec::new()), span };
            let body = parts.body.as_ref().map_or(Ok(empty), |it| this.substatement(it))?;
            (this.frame.breaks, this.frame.continues) = outer;
            let tests_last = parts.tests_last;
            Ok(Box::new(Loop { start, invariant, condition, step, body, tests_last, next, end }))
        })?;
        Ok(StatementKind::Block(
            scope,
            vec![Statement { kind: StatementKind::Loop(checked), span }],
        ))
    }

    /// The one that someone proposes for the loop with this keyword or label.
    fn invariant(&mut self, keyword: Span) -> Typed<Option<Expression>> {
        let proposed = self.invariants.iter().filter(|_| !self.file.is_library);
        let Some((_, written)) = proposed.into_iter().find(|(at, _)| *at == keyword) else {
            return Ok(None);
        };
        if written.has_effects {
            let message = "an invariant cannot change a variable or call a function";
            return Err(Fault::new(written.span, message).with_hint("to compare, write `==`"));
        }
        match self.condition(written)? {
            checked if checked.has_effects => {
                Err(Fault::unsupported(written.span, "such an expression"))
            }
            checked => Ok(Some(checked)),
        }
    }

    fn switch(
        &mut self,
        value: &syntax::Expression,
        body: &syntax::Statement,
    ) -> Typed<StatementKind> {
        let value = self.integer(value)?;
        let scalar = value.ty.scalar().unwrap_or(Scalar::INT);
        let (end, depth) = (self.frame.new_label(), self.frame.depth());
        self.frame.switches.push(Cases { scalar, depth, ranges: BTreeMap::new(), default: None });
        let outer = self.frame.breaks.replace(end);
        let body = self.substatement(body)?;
        self.frame.breaks = outer;
        let Cases { ranges, default, .. } = self.frame.switches.pop().expect("it was pushed above");
        let case = |(low, (high, label, span)): (i128, (i128, _, _))| {
            (low as u64, high as u64, label, span)
        };
        let mut cases: Vec<_> = ranges.into_iter().map(case).collect();
        cases.sort_by_key(|case| case.2);
        Ok(StatementKind::Switch(Box::new(Switch { value, cases, default, body, end })))
    }

    fn labelled(
        &mut self,
        labels: &[(Label, Span)],
        inner: &syntax::Statement,
    ) -> Typed<StatementKind> {
        let mut sequence = Vec::new();
        for (label, span) in labels {
            let id = match label {
                Label::Named(name) => self.frame.define_label(name, *span)?,
                Label::Case(low, high) => {
                    self.case(Some([low, high.as_ref().unwrap_or(low)]), *span)?
                }
                Label::Default => self.case(None, *span)?,
            };
            let is_error = matches!(label, Label::Named(name) if &**name == "ERROR");
            let is_idle_error = is_error && !self.labels_fail && self.options.spec.is_none();
            let kind =
                StatementKind::Label { id, is_idle_error, invariant: self.invariant(*span)? };
            sequence.push(Statement { kind, span: *span });
            if is_error && self.labels_fail {
                let failure = self.error(SiteKind::ErrorLabel, *span);
                sequence.push(Statement { kind: StatementKind::Expression(failure), span: *span });
            }
        }
        sequence.push(self.statement(inner)?);
        Ok(StatementKind::Sequence(sequence))
    }

    fn case(&mut self, range: Option<[&syntax::Expression; 2]>, span: Span) -> Typed<LabelId> {
        let range = range
            .map(|[low, high]| Ok([self.integer_constant(low)?, self.integer_constant(high)?]));
        let (range, id) = (range.transpose()?, self.frame.new_label());
        let Some(switch) = self.frame.switches.last_mut() else {
            return Err(Fault::new(span, "this label is outside any `switch`"));
        };
        let scalar = switch.scalar;
        let is_repeated =
            match range.map(|ends| ends.map(|it| scalar.value(scalar.wrap(it as u64)))) {
                Some([low, high]) if high < low => false,
                Some([low, high]) => {
                    let overlaps =
                        switch.ranges.range(..=high).next_back().is_some_and(|(_, it)| it.0 >= low);
                    switch.ranges.insert(low, (high, id, span)).is_some() || overlaps
                }
                None => switch.default.replace(id).is_some(),
            };
        if is_repeated {
            return Err(Fault::new(span, "this `switch` has that label already"));
        }
        let depth = switch.depth;
        self.frame.enter_from(depth);
        Ok(id)
    }
}
