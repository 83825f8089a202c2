//! Turns a contract into ghost streams and statements.

use entail_logic::{Fault, Span, Value};

use super::build::statement;
use super::calls::count;
use super::{Checked, Checker, Scope, unknown};
use crate::limits;
use crate::syntax::{Binary, Clause, Expr, Name};
use crate::tree::{ClaimKind, Id, Kind, Premise, PremiseKind, Role};
use crate::types::{Scalar, Type};

/// What a contract and those that it imports have, taken together.
#[derive(Default)]
struct Gathered {
    assumptions: Vec<Id>,
    modes: Vec<(Id, Span)>,
    depth: usize,
}

impl<'a> Checker<'a> {
    pub fn contract(&mut self, clauses: &'a [Clause<'a>]) -> Result<(), Fault> {
        let (mut gathered, first) = (Gathered::default(), self.node.statements.len());
        self.clauses(clauses, "", &mut gathered)?;
        if !gathered.assumptions.is_empty() {
            let assumed = self.assumed_so_far(&gathered.assumptions)?;
            for index in first..self.node.statements.len() {
                let statement = &self.node.statements[index];
                if !statement.on_inputs {
                    self.node.statements[index].when_called = self.operation(
                        Binary::Implies,
                        assumed,
                        statement.condition,
                        statement.span,
                    )?;
                }
            }
        }
        if let Some(&(_, span)) = gathered.modes.first() {
            let modes: Vec<Id> = gathered.modes.iter().map(|&(mode, _)| mode).collect();
            let covered = self.junction(Binary::Or, &modes, span)?;
            let name = "some mode is active".to_string();
            self.node.statements.push(statement(name, ClaimKind::ModeCoverage, covered, span));
        }
        Ok(())
    }

    fn ghost(&mut self, prefix: &str, name: Name, ty: &Type) -> Checked {
        self.add_stream(Name { text: &format!("{prefix}{}", name.text), ..name }, ty, Role::Ghost)
    }

    fn assumed_so_far(&mut self, assumptions: &[Id]) -> Checked {
        let (span, offset) = (self.node.span, self.node.streams.len());
        let so_far =
            self.ghost("contract.", Name { text: "assumed", span }, &Scalar::Bool.into())?;
        let (start, before) =
            (self.literal(Value::Bool(true), span)?, self.delay(so_far, None, span)?);
        let before = self.make(Kind::Arrow(start, before), Scalar::Bool.into(), span)?;
        let value = self.junction(Binary::And, &[assumptions, &[before]].concat(), span)?;
        self.define(offset, value, None);
        Ok(so_far)
    }

    fn clauses(
        &mut self,
        clauses: &'a [Clause<'a>],
        prefix: &str,
        gathered: &mut Gathered,
    ) -> Result<(), Fault> {
        // Ghosts and modes can be used before their place, so all are declared first.
        let mut starts = Vec::new();
        for clause in clauses {
            starts.push(self.node.streams.len());
            self.declare_clause(clause, prefix)?;
        }
        for clause in clauses {
            if let Clause::Import { name, inputs, outputs } = clause {
                self.import(*name, inputs, outputs, prefix, gathered)?;
            }
        }
        for (clause, offset) in clauses.iter().zip(starts) {
            match clause {
                Clause::Constant(_) | Clause::Import { .. } => {}
                Clause::Ghosts(ghosts, value, span) => {
                    let types =
                        ghosts.iter().map(|g| self.tree[self.scope[g.name.text]].ty.clone());
                    let value = self.typed(value, &Type::list(&types.collect::<Vec<_>>()))?;
                    self.define(offset, value, Some(*span));
                }
                Clause::Assume(condition) => {
                    let prefix = format!("{prefix}assume ");
                    gathered.assumptions.push(self.state(ClaimKind::Assume, &prefix, condition)?);
                }
                Clause::Guarantee(condition) => {
                    self.state(ClaimKind::Guarantee, prefix, condition)?;
                }
                Clause::Mode { name, requires, ensures } => {
                    let mode = self.scope[&format!("::{}", name.text)];
                    let requires =
                        requires.iter().map(|r| self.typed(&r.value, &Scalar::Bool.into()));
                    let requires = requires.collect::<Result<Vec<Id>, Fault>>()?;
                    let value = self.junction(Binary::And, &requires, name.span)?;
                    self.define(offset, value, None);
                    gathered.modes.push((mode, name.span));
                    self.node
                        .premises
                        .push((Premise { kind: PremiseKind::Mode, span: name.span }, mode));
                    for ensure in ensures {
                        let prefix = format!("{prefix}{}: ", name.text);
                        let condition = self.state(ClaimKind::Ensure, &prefix, ensure)?;
                        let condition =
                            self.operation(Binary::Implies, mode, condition, ensure.span)?;
                        if let Some(added) = self.node.statements.last_mut() {
                            (added.condition, added.when_called) = (condition, condition);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn declare_clause(&mut self, clause: &'a Clause<'a>, prefix: &str) -> Result<(), Fault> {
        match clause {
            Clause::Constant(constant) => {
                let value = self.constant(constant)?;
                self.bind(constant.name, value)
            }
            Clause::Ghosts(ghosts, ..) => ghosts.iter().try_for_each(|ghost| {
                let ty = self.ty(&ghost.ty)?;
                let stream = self.ghost(prefix, ghost.name, &ty)?;
                self.bind(ghost.name, stream)
            }),
            Clause::Mode { name, .. } => {
                let stream = self.ghost(&format!("{prefix}mode."), *name, &Scalar::Bool.into())?;
                self.bind(Name { text: &format!("::{}", name.text), ..*name }, stream)
            }
            _ => Ok(()),
        }
    }

    fn import(
        &mut self,
        name: Name<'a>,
        inputs: &'a [Expr<'a>],
        outputs: &'a [Expr<'a>],
        prefix: &str,
        gathered: &mut Gathered,
    ) -> Result<(), Fault> {
        let index = self.declarations.get(&(true, name.text));
        let contract = &self.file.nodes[*index.ok_or_else(|| unknown("contract", name))?];
        let mut given = Vec::new();
        for (what, role, declared, written) in [
            ("input", Role::Input, &contract.inputs, inputs),
            ("output", Role::Output, &contract.outputs, outputs),
        ] {
            let values = written.iter().map(|value| self.expression(value));
            let values = values.collect::<Result<Vec<Id>, Fault>>()?;
            let values = self.spread(&values, written)?;
            count(name, what, declared.len(), values.len())?;
            given.extend(declared.iter().zip(values).map(|(it, value)| (it, role, value)));
        }
        gathered.depth += 1;
        limits::within(gathered.depth, limits::TYPE_DEPTH, "levels of imports", name.span)?;
        self.size += 1 + contract.contract.len();
        limits::size(self.size, name.span)?;
        let prefix = format!("{prefix}{}.", name.text);
        let inner = self.in_scope(Scope::default(), |this| {
            for (parameter, role, (mut value, span)) in given {
                let ty = this.ty(&parameter.ty)?;
                this.require(value, &ty, span)?;
                if !this.tree[value].constant && !matches!(this.tree[value].kind, Kind::Stream(_)) {
                    let (offset, argument) = (this.node.streams.len(), value);
                    value = this.ghost(&prefix, parameter.name, &ty)?;
                    this.define(offset, argument, None);
                    // A ghost's own subrange would be proved, while an input's is assumed.
                    for ghost in &mut this.node.streams[offset..] {
                        if matches!(ghost.ty, Scalar::Subrange(..)) {
                            ghost.ty = Scalar::Int;
                        }
                    }
                }
                let shown =
                    Name { text: &format!("{prefix}{}", parameter.name.text), ..parameter.name };
                for range in this.ranges(value, &ty, shown, role)? {
                    gathered.assumptions.extend(range.on_inputs.then_some(range.condition));
                    this.node.statements.push(range);
                }
                this.bind(parameter.name, value)?;
            }
            this.clauses(&contract.contract, &prefix, gathered)?;
            Ok(std::mem::take(&mut this.scope))
        })?;
        gathered.depth -= 1;
        for (inner, mode) in inner {
            if let Some(path) = inner.strip_prefix("::") {
                self.scope.insert(format!("::{}.{path}", name.text), mode);
            }
        }
        Ok(())
    }
}
