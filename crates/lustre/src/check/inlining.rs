//! A call that cannot be an instance, since it stands under a quantifier, in the definition of an
//! array that is kept whole, or in a constant. The function's body takes its place.

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use super::typing::applied_name;
use super::{Checked, Checker};
use crate::claims::{ClaimKind, Stance};
use crate::graph::dependency_order;
use crate::limits;
use crate::syntax::{Binary, Clause, Item, Name, NodeKind, Variable};
use crate::tree::{ChoiceKind, Id};
use crate::types::Type;

impl<'a> Checker<'a> {
    pub fn can_inline(&self, index: usize) -> bool {
        let function = &self.file.nodes[index];
        let is_plain = |clause: &Clause| {
            matches!(clause, Clause::Assume(_) | Clause::Guarantee(_) | Clause::Constant(_))
        };
        let is_simple =
            |item: &Item| !matches!(item, Item::Frame(_) | Item::Reachable(..) | Item::Assert(_));
        function.kind == NodeKind::Function
            && !function.is_recursive
            && function.contract.iter().all(is_plain)
            && function.body.iter().all(is_simple)
    }

    /// `scope` has the function's inputs.
    pub fn inline(&mut self, index: usize, scope: usize, types: &[Type], span: Span) -> Checked {
        let function = &self.file.nodes[index];
        if !self.can_inline(index) {
            let what = format!(
                "a call of `{}` in a constant, or on a quantified variable or the index of a large array,",
                function.name.text
            );
            return Err(Fault::unsupported(span, what).with_hint(
                "there, call a function without recursion, asserts, modes, ghosts and imports",
            ));
        }
        self.node.inlined.push(function.name.text.to_string());
        let in_function = std::mem::replace(&mut self.local.in_function, true);
        let (targets, frame) = (std::mem::take(&mut self.local.targets), self.local.frame.take());
        let outputs = self.in_scope(scope, |this| this.inlined_function(index, types, span))?;
        (self.local.in_function, self.local.targets, self.local.frame) =
            (in_function, targets, frame);
        self.list(&outputs, span)
    }

    fn inlined_function(
        &mut self,
        index: usize,
        types: &[Type],
        span: Span,
    ) -> Result<Vec<Id>, Fault> {
        let function = &self.file.nodes[index];
        let prefix = format!("{}: ", function.name.text);
        if function.has_body {
            let body = self.copied_scope(self.scope);
            self.in_scope(body, |this| this.inlined_body(index, &prefix, span))?;
            for output in &function.outputs {
                self.bind(output.name, self.scopes[body].values[output.name.text])?;
            }
        } else {
            for output in &function.outputs {
                let value = self.function_output(index, types, output, span)?;
                let value = value.ok_or_else(|| Fault::unsupported(span, "such a call of a function that has no body and takes a set, a map or a large array"))?;
                self.bind(output.name, value)?;
            }
        }
        let mut assumed = self.demand_types(&function.inputs, &prefix, span)?;
        let mut promised = Vec::new();
        self.local_constants(function.contract.iter().filter_map(Clause::constant))?;
        for clause in &function.contract {
            match clause {
                Clause::Constant(_) => {}
                Clause::Assume(written) => {
                    let (name, condition) = (
                        format!("{prefix}assume {}", self.label(written)),
                        self.boolean(&written.value)?,
                    );
                    self.demand(name, ClaimKind::Assume, Stance::Proved, condition, written.span)?;
                    assumed.push(condition);
                }
                Clause::Guarantee(written) => promised.push((
                    self.label(written),
                    ClaimKind::Guarantee,
                    self.boolean(&written.value)?,
                    written.span,
                )),
                _ => unreachable!("`can_inline` allows no other"),
            }
        }
        let mut outputs = Vec::new();
        for output in &function.outputs {
            let (value, ty) = (self.named(output.name)?, self.ty(&output.ty)?);
            let typed = self.conformance(value, &ty, output.name.text, output.name.span)?;
            promised.extend(typed.into_iter().map(|it| (it.name, it.kind, it.condition, it.span)));
            outputs.push(value);
        }
        let assumed = self.junction(Binary::And, &assumed, span)?;
        for (name, kind, condition, span) in promised {
            let condition = self.implication(assumed, condition, span)?;
            let stance = if function.has_body { Stance::Proved } else { Stance::Assumed };
            self.demand(format!("{prefix}{name}"), kind, stance, condition, span)?;
        }
        Ok(outputs)
    }

    fn demand_types(
        &mut self,
        variables: &'a [Variable<'a>],
        prefix: &str,
        span: Span,
    ) -> Result<Vec<Id>, Fault> {
        let mut conditions = Vec::new();
        for variable in variables {
            let (value, ty) = (self.named(variable.name)?, self.ty(&variable.ty)?);
            conditions.extend(self.demand_type(
                value,
                &ty,
                &format!("{prefix}{}", variable.name.text),
                span,
            )?);
        }
        Ok(conditions)
    }

    /// Binds each output and local stream to its value.
    fn inlined_body(&mut self, index: usize, prefix: &str, span: Span) -> Result<(), Fault> {
        let function = &self.file.nodes[index];
        self.local_constants(&function.constants)?;
        for variable in function.outputs.iter().chain(&function.locals) {
            let ty = self.ty(&variable.ty)?;
            self.local.targets.insert(variable.name.text, ty);
        }
        let order = order_of(&function.body).ok_or_else(|| {
            Fault::unsupported(
                span,
                format!(
                    "such a call of `{}`, whose equations read what they define,",
                    function.name.text
                ),
            )
        })?;
        for item in order.into_iter().map(|at| &function.body[at]) {
            if let Item::Property(written) = item {
                let (name, condition) =
                    (format!("{prefix}{}", self.label(written)), self.provided(written)?.1);
                self.demand(name, ClaimKind::Property, Stance::Proved, condition, written.span)?;
                continue;
            }
            for definition in self.definitions(std::slice::from_ref(item))? {
                let (value, ty) =
                    (self.value_of(&definition)?, self.local.targets[definition.name.text].clone());
                self.as_declared(value, ty).and_then(|it| self.bind(definition.name, it))?;
            }
        }
        if let Some(it) = function
            .outputs
            .iter()
            .chain(&function.locals)
            .find(|it| self.local_value(it.name.text).is_none())
        {
            return Err(Fault::new(it.name.span, format!("`{}` has no equation", it.name.text)));
        }
        self.demand_types(&function.locals, prefix, span).map(drop)
    }

    /// What a function without a body gives, in a scope that has its inputs: the same for the same
    /// inputs. `None` if those cannot be a key.
    pub fn function_output(
        &mut self,
        index: usize,
        types: &[Type],
        output: &'a Variable<'a>,
        span: Span,
    ) -> Result<Option<Id>, Fault> {
        let (function, ty) = (&self.file.nodes[index], self.ty(&output.ty)?);
        let keys: Vec<Id> =
            function.inputs.iter().map(|it| self.named(it.name)).collect::<Result<_, _>>()?;
        let key = Type::tuple(keys.iter().map(|&it| self.type_of(it)));
        if key.keys > 0 || key.width + ty.keys > limits::KEY_WIDTH {
            return Ok(None);
        }
        let bases: Vec<Type> = types.iter().map(Type::base).collect();
        let name = format!("{}(…).{}", applied_name(function.name.text, &bases), output.name.text);
        self.shared_function(
            format!("{name} {}", self.instantiation()),
            name,
            ChoiceKind::Lasting,
            &keys,
            &ty,
            span,
        )
        .map(Some)
    }
}

/// Each item after those that define what it reads.
fn order_of(items: &[Item]) -> Option<Vec<usize>> {
    let (mut reads, mut definers) = (Vec::new(), FxHashMap::default());
    for (position, item) in items.iter().enumerate() {
        let (mut read, mut defined) = (Vec::new(), Vec::new());
        mentions(item, &mut read, &mut defined);
        definers.extend(defined.iter().map(|name| (name.text, position)));
        reads.push(read);
    }
    let needs =
        |read: &Vec<&str>| read.iter().filter_map(|name| definers.get(name).copied()).collect();
    dependency_order(&reads.iter().map(needs).collect::<Vec<_>>()).ok()
}

fn mentions<'a>(item: &Item<'a>, read: &mut Vec<&'a str>, defined: &mut Vec<Name<'a>>) {
    match item {
        Item::Equation(targets, value, _) => {
            defined.extend(targets.iter().map(|target| target.name));
            value.names(read);
        }
        Item::Assert(it) | Item::Property(it) | Item::Reachable(it, _) => {
            it.premise.iter().chain([&it.value]).for_each(|it| it.names(read))
        }
        Item::Branch(branch) => {
            branch.condition.names(read);
            branch.sides.iter().flatten().for_each(|item| mentions(item, read, defined));
        }
        Item::Frame(_) => unreachable!("`can_inline` allows none"),
    }
}
