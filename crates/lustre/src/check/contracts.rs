//! Turns a contract into ghost streams and statements.

use entail_logic::{Fault, Span};

use super::calls::count;
use super::typing::no_clock;
use super::{Checked, Checker, unknown};
use crate::claims::{ClaimKind, Premise, PremiseKind, Stance, Statement};
use crate::limits;
use crate::syntax::{Applied, Binary, Clause, Condition, Expr, Name, Variable};
use crate::tree::{Body, Id, Kind, Role};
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
        if !gathered.assumptions.is_empty() && self.node.body == Body::Whole {
            let assumed = self.assumed_so_far(&gathered.assumptions)?;
            for index in first..self.node.statements.len() {
                let Statement { condition, span, stance, kind, .. } = self.node.statements[index];
                if matches!(stance, Stance::Proved | Stance::Guaranteed) && !kind.is_query() {
                    self.node.statements[index].when_called =
                        self.operation(Binary::Implies, assumed, condition, span)?;
                }
            }
        }
        if let Some(&(_, span)) = gathered.modes.first() {
            let modes: Vec<Id> = gathered.modes.iter().map(|&(mode, _)| mode).collect();
            let covered = self.junction(Binary::Or, &modes, span)?;
            self.demand(
                "some mode is active".into(),
                ClaimKind::ModeCoverage,
                Stance::Proved,
                covered,
                span,
            )?;
        }
        Ok(())
    }

    /// Has the guarantees assumed, for as long as the node's assumptions and input types have held.
    /// For a function whose contract cannot tell the steps apart, only the present one counts.
    pub fn promise(&mut self, has_arrow: bool) -> Result<(), Fault> {
        let on_inputs = self.node.statements.iter().filter(|it| it.stance == Stance::OnInputs);
        let assumptions: Vec<Id> = on_inputs.map(|it| it.condition).collect();
        let calls_a_node = |this: &Self| {
            this.node.calls.iter().any(|it| {
                this.file.nodes[this.globals.specializations[it.node].index].kind
                    == crate::syntax::NodeKind::Node
            })
        };
        let assumed = match assumptions.is_empty()
            || self.node.is_function
                && !has_arrow
                && self.node.delays.is_empty()
                && !calls_a_node(self)
        {
            true => self.junction(Binary::And, &assumptions, self.node.span)?,
            false => self.assumed_so_far(&assumptions)?,
        };
        for index in 0..self.node.statements.len() {
            if let Statement { stance: Stance::Guaranteed, condition, span, .. } =
                self.node.statements[index]
            {
                let when_called = self.implication(assumed, condition, span)?;
                let statement = &mut self.node.statements[index];
                (statement.stance, statement.when_called) = (Stance::Promised, when_called);
            }
        }
        Ok(())
    }

    fn ghost(&mut self, prefix: &str, name: Name, ty: &Type) -> Checked {
        let name = Name { text: &format!("{prefix}{}", name.text), ..name };
        self.add_stream(name, ty, Role::Ghost)
            .inspect(|&it| self.declare(name, it, ty.clone(), Stance::Proved))
    }

    fn assumed_so_far(&mut self, assumptions: &[Id]) -> Checked {
        let span = self.node.span;
        let start = self.truth(true, span)?;
        self.node.assumed_so_far = Some(self.node.streams.len());
        self.accumulated(Name { text: "contract.assumed", span }, start, |this, before| {
            this.junction(Binary::And, &[assumptions, &[before]].concat(), span)
        })
    }

    fn clauses(
        &mut self,
        clauses: &'a [Clause<'a>],
        prefix: &str,
        gathered: &mut Gathered,
    ) -> Result<(), Fault> {
        // Ghosts and modes can be used before their place, so all are declared first.
        self.local_constants(clauses.iter().filter_map(Clause::constant))?;
        let mut starts = Vec::new();
        for clause in clauses {
            starts.push(self.node.streams.len());
            self.declare_clause(clause, prefix)?;
        }
        for clause in clauses {
            if let Clause::Import { contract, inputs, outputs } = clause {
                self.import(contract, [inputs, outputs], prefix, gathered)?;
            }
        }
        for (clause, offset) in clauses.iter().zip(starts) {
            match clause {
                Clause::Constant(_) | Clause::Import { .. } | Clause::Decreases(_) => {}
                Clause::Ghosts(ghosts, value, span) => {
                    let types =
                        ghosts.iter().map(|it| self.named(it.name).map(|it| self.type_of(it)));
                    let ty = Type::list(&types.collect::<Result<Vec<_>, _>>()?);
                    let value =
                        self.typed(value, &ty).and_then(|it| self.unsampled(it, value.span))?;
                    self.define(offset, value, Some(*span));
                }
                Clause::Assume(condition) => {
                    let assumption =
                        self.state(ClaimKind::Assume, &format!("{prefix}assume "), condition)?;
                    gathered.assumptions.push(self.unsampled(assumption, condition.span)?);
                }
                Clause::Guarantee(condition) => {
                    self.state(ClaimKind::Guarantee, prefix, condition)
                        .and_then(|it| self.unsampled(it, condition.span))?;
                }
                Clause::Mode { name, requires, ensures } => {
                    gathered
                        .modes
                        .push((self.mode(*name, offset, [requires, ensures], prefix)?, name.span));
                }
            }
        }
        Ok(())
    }

    fn unsampled(&self, value: Id, span: Span) -> Checked {
        match self.tree[value].clock {
            0 => Ok(value),
            _ => Err(Fault::new(span, "a contract speaks of each step, but this is sampled")
                .with_hint("use `current` or `merge`")),
        }
    }

    fn mode(
        &mut self,
        name: Name,
        offset: usize,
        [requires, ensures]: [&'a [Condition<'a>]; 2],
        prefix: &str,
    ) -> Checked {
        let mode = self.make(Kind::Stream(offset), Scalar::Bool.into(), name.span)?;
        let requires: Vec<Id> =
            requires.iter().map(|it| self.boolean(&it.value)).collect::<Result<_, _>>()?;
        let value = self
            .junction(Binary::And, &requires, name.span)
            .and_then(|it| self.unsampled(it, name.span))?;
        self.define(offset, value, None);
        self.node.premises.push((Premise { kind: PremiseKind::Mode, span: name.span }, mode));
        self.query(
            format!("mode {prefix}{} is reachable", name.text),
            ClaimKind::NonVacuity,
            mode,
            name.span,
        )?;
        for ensure in ensures {
            let condition =
                self.state(ClaimKind::Ensure, &format!("{prefix}{}: ", name.text), ensure)?;
            let condition = self.operation(Binary::Implies, mode, condition, ensure.span)?;
            if let Some(added) = self.node.statements.last_mut() {
                (added.condition, added.when_called) = (condition, condition);
            }
        }
        Ok(mode)
    }

    fn declare_clause(&mut self, clause: &'a Clause<'a>, prefix: &str) -> Result<(), Fault> {
        match clause {
            Clause::Ghosts(ghosts, ..) => ghosts.iter().try_for_each(|ghost| {
                no_clock(ghost)?;
                let ty = self.ty(&ghost.ty)?;
                self.ghost(prefix, ghost.name, &ty).and_then(|it| self.bind(ghost.name, it))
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
        Applied { name, types }: &'a Applied<'a>,
        written: [&'a [Expr<'a>]; 2],
        prefix: &str,
        gathered: &mut Gathered,
    ) -> Result<(), Fault> {
        let index = self.globals.declarations.get(&(true, name.text));
        let (contract, mut given) =
            (&self.file.nodes[*index.ok_or_else(|| unknown("contract", *name))?], Vec::new());
        let sides = [
            ("input", Stance::OnInputs, &contract.inputs),
            ("output", Stance::Guaranteed, &contract.outputs),
        ];
        for ((what, stance, declared), written) in sides.into_iter().zip(written) {
            let values: Vec<Id> =
                written.iter().map(|it| self.expression(it)).collect::<Result<_, _>>()?;
            let values = self.spread(&values, written)?;
            count(*name, what, declared.len(), values.len())?;
            given.extend(declared.iter().zip(values).map(|(it, value)| (it, stance, value)));
        }
        gathered.depth += 1;
        limits::within(gathered.depth, limits::TYPE_DEPTH, "levels of imports", name.span)?;
        self.size += 1 + contract.contract.len();
        limits::size(self.size, name.span)?;
        let pairs =
            given.iter().map(|(it, _, (value, _))| (&it.ty, self.type_of(*value))).collect();
        let types = self.type_arguments(*name, &contract.parameters, types, pairs)?;
        let (scope, prefix) =
            (self.new_scope(&contract.parameters, &types), format!("{prefix}{}.", name.text));
        self.in_scope(scope, |this| {
            let passed = given
                .iter()
                .map(|&(it, _, (value, span))| this.pass_to_contract(it, value, &prefix, span));
            for ((value, ty), &(parameter, stance, _)) in
                passed.collect::<Result<Vec<_>, _>>()?.into_iter().zip(&given)
            {
                let shown = format!("{prefix}{}", parameter.name.text);
                for statement in this.conformance(value, &ty, &shown, parameter.name.span)? {
                    if !this.is_stated(&statement) {
                        gathered
                            .assumptions
                            .extend((stance == Stance::OnInputs).then_some(statement.condition));
                        this.node.statements.push(Statement { stance, ..statement });
                    }
                }
            }
            this.clauses(&contract.contract, &prefix, gathered)
        })?;
        gathered.depth -= 1;
        for (inner, mode) in self.scopes[scope].values.clone() {
            if let Some(path) = inner.strip_prefix("::") {
                self.scopes[self.scope].values.insert(format!("::{}.{path}", name.text), mode);
            }
        }
        Ok(())
    }

    /// Binds the parameter, and gives its value and its type.
    fn pass_to_contract(
        &mut self,
        parameter: &'a Variable<'a>,
        mut value: Id,
        prefix: &str,
        span: Span,
    ) -> Result<(Id, Type), Fault> {
        no_clock(parameter)?;
        let ty = self.ty(&parameter.ty)?;
        self.require(value, &ty, span).and_then(|it| self.unsampled(it, span))?;
        if !self.tree[value].constant && !matches!(self.tree[value].kind, Kind::Stream(_)) {
            let (offset, argument) = (self.node.streams.len(), value);
            // A ghost's own type would be proved, while an input's is assumed.
            value = self.ghost(prefix, parameter.name, &ty.base())?;
            self.define(offset, argument, None);
        }
        self.bind(parameter.name, value).map(|()| (value, ty))
    }

    /// Whether a subrange's bounds are known to hold, or are those that the stream is declared with.
    fn is_stated(&self, range: &Statement) -> bool {
        let (mut bounds, mut stream, mut pending) = ([None, None], None, vec![range.condition]);
        while let Some(condition) = pending.pop().filter(|_| range.kind == ClaimKind::Range) {
            match self.tree[condition].kind {
                Kind::Binary(Binary::And, low, high) => pending.extend([low, high]),
                Kind::Binary(op @ (Binary::AtLeast | Binary::AtMost), value, bound)
                    if let Some(bound) = self.known_integer(bound) =>
                {
                    bounds[usize::from(op == Binary::AtMost)] = Some(bound.clone());
                    stream = match self.tree[value].kind {
                        Kind::Stream(offset) => self.node.streams.get(offset),
                        Kind::FreeConstant(offset) => self.tree.free_constants.get(offset),
                        _ => None,
                    };
                }
                _ => return self.known_truth(range.condition) == Some(true),
            }
        }
        let [low, high] = bounds;
        stream.is_some_and(|it| it.ty == Scalar::Subrange(low, high))
    }
}
