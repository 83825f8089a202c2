//! Lowers calls of the program's own functions.

use entail_logic::{Fault, Span};

use super::scope::Binding;
use super::types::{Signature, Type};
use super::{Lowered, Lowering, Value};
use crate::automaton::{Action, Expr, Scalar, SiteKind, VariableId};
use crate::syntax::{Expression, Form};
use crate::token::{Name, cover};
use crate::{Spec, conventions, wrappers};

pub(super) fn check_count(name: &str, wanted: usize, given: usize, span: Span) -> Lowered<()> {
    if wanted == given {
        return Ok(());
    }
    Err(Fault::new(span, format!("`{name}` takes {wanted} argument(s), not {given}")))
}

impl Lowering<'_> {
    pub(super) fn call(
        &mut self,
        callee: &Expression,
        arguments: &[Expression],
        span: Span,
    ) -> Lowered<Value> {
        let name = match &callee.form {
            Form::Name(name)
                if matches!(self.scopes.get(name), None | Some(Binding::Function(_))) =>
            {
                name
            }
            _ => return Err(Fault::unsupported(callee.span, "a call through a function pointer")),
        };
        let is_error = conventions::ERRORS.contains(&&**name);
        let fails = is_error && self.counts(name, span);
        if fails || is_error && !self.definitions.contains_key(name) {
            let mut changing = arguments.iter().filter(|argument| argument.has_effects);
            changing.try_for_each(|argument| self.effect(argument))?;
            match &**name {
                _ if !fails => self.end_run(),
                "__assert_fail" => self.error(SiteKind::Assertion, span),
                _ => self.error(SiteKind::ErrorCall, span),
            }
            return Ok(Value::VOID);
        }
        let Some((definition, signature)) = self.definitions.get(name).cloned() else {
            return self.library_call(name, arguments, span);
        };
        if signature.variadic {
            return Err(Fault::unsupported(span, "a function with a variable number of arguments"));
        }
        check_count(name, signature.parameters.len(), arguments.len(), span)?;
        let mut cells = self.arguments(arguments, &signature.parameters)?;
        if cells.len() == 1
            && matches!(self.options.spec, None | Some(Spec::UnreachCall))
            && wrappers::is_usual_assertion(definition, self.labels_fail)
        {
            self.assertion(cells.remove(0).convert(Scalar::Bool), &arguments[0], span);
            return Ok(Value::VOID);
        }
        if let (Some(condition), true) =
            (arguments.first(), wrappers::asserts_its_argument(definition))
        {
            self.note_assertion(condition, span);
        } else if wrappers::always_fails(definition) {
            self.note_error(span);
        }
        let result = self.emit_call(name, &signature, cells, span)?;
        if let ([condition], true) = (arguments, conventions::ASSUMPTIONS.contains(&&**name)) {
            self.assumed(condition, span);
        }
        Ok(result)
    }

    /// Harmlessly, as `abort` does.
    pub(super) fn end_run(&mut self) {
        self.emit(Action::Assume(Expr::truth(true)));
        (self.body.at, self.body.is_unavoidable) = (self.body.node(), false);
    }

    /// Evaluates from right to left, as gcc does on x86.
    pub(super) fn arguments(
        &mut self,
        arguments: &[Expression],
        types: &[Type],
    ) -> Lowered<Vec<Expr>> {
        let first_effect = arguments.iter().position(|argument| argument.has_effects);
        let (mut values, mut operands) = (Vec::new(), Vec::new());
        for (at, (argument, ty)) in arguments.iter().zip(types).enumerate().rev() {
            let first = self.body.edges.len();
            let value = self.value_as(argument, ty)?;
            operands.extend(first_effect.map(|_| self.footprint(first, &value.cells)));
            let may_change = first_effect.is_some_and(|first| first < at);
            values.push(if may_change { self.keep_value(value) } else { value });
        }
        if let [first, .., last] = arguments {
            self.note_unordered(operands, cover(first.span, last.span));
        }
        Ok(values.into_iter().rev().flat_map(|value| value.cells).collect())
    }

    pub(super) fn emit_call(
        &mut self,
        name: &Name,
        signature: &Signature,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Lowered<Value> {
        let results = self.temporaries(&signature.returns, span)?;
        let cells = results.iter().map(|&result| self.read(result)).collect();
        if !self.body.unevaluated {
            let function = *self.numbers.entry(name.clone()).or_insert_with(|| {
                self.called.push(name.clone());
                self.called.len()
            });
            self.emit(Action::Call { function, arguments, results });
        }
        Ok(Value { ty: signature.returns.clone(), cells })
    }

    /// A temporary for each scalar of a value.
    pub(super) fn temporaries(&mut self, ty: &Type, span: Span) -> Lowered<Vec<VariableId>> {
        let mut variables = Vec::new();
        for cell in self.cell_types(ty, span)? {
            let variable = cell.scalar().map(|scalar| self.temporary(scalar));
            variable.iter().for_each(|&it| self.variables[it].pointer = cell.is_pointer());
            variables.extend(variable);
        }
        Ok(variables)
    }
}
