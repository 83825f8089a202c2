//! Lowers statements.

use std::collections::BTreeMap;

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use super::builder::{Choice, EXIT};
use super::place::Place;
use super::{Lowered, Lowering, Value};
use crate::automaton::{Action, Expr, Node, Scalar, SiteKind};
use crate::syntax::{Expression, Label, Loop, Statement, StatementKind};
use crate::token::Name;

/// Where the jumps of one function lead.
#[derive(Default)]
pub(super) struct Jumps {
    /// Each with the depth of the scope that it is in.
    breaks: Option<(Node, usize)>,
    continues: Option<(Node, usize)>,
    /// The depth of the innermost open scope within which a label has stood.
    labelled_depth: Option<usize>,
    switches: Vec<Switch>,
    /// Each label's node, and its first use for as long as it is not defined.
    labels: FxHashMap<Name, (Node, Option<Span>)>,
    /// The objects in scope that no label has followed yet, with the depths of their scopes.
    skippable: Vec<(usize, Place)>,
}

struct Switch {
    scalar: Scalar,
    depth: usize,
    /// By the least value: the greatest, the node and the label.
    cases: BTreeMap<i128, (i128, Node, Span)>,
    default: Option<Node>,
    /// The objects whose declarations a jump to a case passes over.
    skipped: Vec<Place>,
}

impl Jumps {
    /// Whether a label has stood in the scope at this depth, or in one within it.
    pub fn has_label_in_scope(&self, depth: usize) -> bool {
        self.labelled_depth.is_some_and(|deepest| deepest >= depth)
    }
}

impl Lowering<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Lowered<()> {
        for statement in statements {
            self.statement(statement)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Lowered<()> {
        let span = statement.span;
        self.body.span = span;
        let outer = self.body.choice;
        match statement.kind {
            StatementKind::If(..) | StatementKind::Switch(..)
                if outer.is_some_and(|it| !it.is_loop) => {}
            StatementKind::If(..) | StatementKind::Switch(..) | StatementKind::Loop(_) => {
                self.probe(span);
                let is_loop = matches!(statement.kind, StatementKind::Loop(_));
                self.body.choice = Some(Choice { span, is_loop });
            }
            StatementKind::Goto(ref label) if &**label == "ERROR" => {
                self.note_error(span);
                self.body.is_unavoidable = false;
            }
            StatementKind::Return(_) | StatementKind::Goto(_) => self.body.is_unavoidable = false,
            _ => {}
        }
        let lowered = match &statement.kind {
            StatementKind::Declaration(declaration) => self.declaration(declaration),
            StatementKind::Expression(expression) => self.effect(expression),
            StatementKind::Block(statements) => self.scoped(|this| this.statements(statements)),
            StatementKind::If(arms, otherwise) => self.if_chain(arms, otherwise.as_deref()),
            StatementKind::Loop(parts) => self.scoped(|this| this.any_loop(parts, span)),
            StatementKind::Switch(value, body) => self.switch(value, body),
            StatementKind::Labelled(labels, inner) => {
                self.labels(labels).and_then(|()| self.statement(inner))
            }
            StatementKind::Return(value) => self.leave(value.as_deref()),
            other => self.simple_jump(other, span),
        };
        self.body.choice = outer;
        lowered
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scopes.depth();
        self.scopes.push();
        let result = lower(self);
        self.end_locals(depth + 1);
        self.body.objects.retain(|object| object.0 <= depth);
        self.body.jumps.labelled_depth = self.body.jumps.labelled_depth.map(|it| it.min(depth));
        self.scopes.pop();
        let skippable = &mut self.body.jumps.skippable;
        skippable.truncate(skippable.partition_point(|entry| entry.0 <= depth));
        result
    }

    pub(super) fn statement_expression(&mut self, statements: &[Statement]) -> Lowered<Value> {
        let span = self.body.span;
        let value = self.scoped(|this| match statements {
            [before @ .., Statement { kind: StatementKind::Expression(last), span }] => {
                this.statements(before)?;
                this.body.span = *span;
                this.value(last)
            }
            _ => this.statements(statements).map(|()| Value::VOID),
        });
        self.body.span = span;
        value
    }

    fn if_chain(
        &mut self,
        arms: &[(Expression, Statement)],
        otherwise: Option<&Statement>,
    ) -> Lowered<()> {
        let end = self.body.node();
        for (condition, then) in arms {
            let (yes, no) = (self.body.node(), self.body.node());
            self.branch(condition, yes, no)?;
            self.body.at = yes;
            self.statement(then)?;
            self.enter(end);
            self.body.at = no;
        }
        otherwise.map_or(Ok(()), |otherwise| self.statement(otherwise))?;
        self.enter(end);
        Ok(())
    }

    fn any_loop(&mut self, parts: &Loop, span: Span) -> Lowered<()> {
        self.statements(parts.start.as_slice())?;
        let [head, body, next, end] = [(); 4].map(|()| self.body.node());
        let runs_once = std::mem::replace(&mut self.body.runs_once, false);
        self.body.span = span;
        self.enter_head(head, span);
        self.state_invariant(head, span)?;
        match &parts.condition {
            Some(condition) if !parts.tests_last => self.branch(condition, body, end)?,
            _ => self.enter(body),
        }
        self.body.at = body;
        let (jumps, depth) = (&mut self.body.jumps, self.scopes.depth());
        let outer = (jumps.breaks.replace((end, depth)), jumps.continues.replace((next, depth)));
        self.statements(parts.body.as_slice())?;
        (self.body.jumps.breaks, self.body.jumps.continues) = outer;
        self.enter(next);
        if let Some(step) = &parts.step {
            self.body.span = step.span;
            self.effect(step)?;
        }
        match &parts.condition {
            Some(condition) if parts.tests_last => self.branch(condition, head, end)?,
            _ => self.enter(head),
        }
        self.body.at = end;
        self.body.runs_once = runs_once && self.body.jumps.labels.is_empty();
        Ok(())
    }

    fn switch(&mut self, value: &Expression, body: &Statement) -> Lowered<()> {
        self.body.span = value.span;
        let value = self.value(value).and_then(|lowered| self.integer(lowered, value.span))?;
        let (dispatch, end) = (self.body.at, self.body.node());
        self.body.at = self.body.node();
        let switch = Switch {
            scalar: value.scalar,
            depth: self.scopes.depth(),
            cases: BTreeMap::new(),
            default: None,
            skipped: Vec::new(),
        };
        self.body.jumps.switches.push(switch);
        let outer = self.body.jumps.breaks.replace((end, self.scopes.depth()));
        self.statement(body)?;
        self.body.jumps.breaks = outer;
        self.enter(end);
        self.body.at = dispatch;
        if let Some(switch) = self.body.jumps.switches.pop() {
            switch
                .skipped
                .iter()
                .try_for_each(|place| self.begin_lifetime(place, self.body.span))?;
            self.dispatch(&value, switch, end);
        }
        self.body.at = end;
        Ok(())
    }

    fn dispatch(&mut self, value: &Expr, switch: Switch, end: Node) {
        let mut cases: Vec<_> = switch.cases.into_iter().collect();
        cases.sort_by_key(|(_, (_, node, _))| *node);
        for (low, (high, node, span)) in cases {
            let (low, high) = (value.like(low as u64), value.like(high as u64));
            let matches = if low == high {
                value.equals(&low)
            } else {
                low.at_most(value).and(value.at_most(&high))
            };
            let next = self.body.node();
            self.fork(matches, node, next, Some(span));
            self.body.at = next;
        }
        self.enter(switch.default.unwrap_or(end));
    }

    fn labels(&mut self, labels: &[(Label, Span)]) -> Lowered<()> {
        for (label, span) in labels {
            self.body.span = *span;
            match label {
                Label::Named(name) => self.named_label(name, *span)?,
                Label::Case(low, high) => {
                    self.case(Some((low, high.as_ref().unwrap_or(low))), *span)?
                }
                Label::Default => self.case(None, *span)?,
            }
        }
        Ok(())
    }

    fn named_label(&mut self, name: &Name, span: Span) -> Lowered<()> {
        let node = match self.body.jumps.labels.get(name) {
            Some((_, None)) => {
                return Err(Fault::new(span, format!("the label `{name}` is defined twice")));
            }
            Some((node, _)) => *node,
            None => self.body.node(),
        };
        self.body.jumps.labels.insert(name.clone(), (node, None));
        self.body.runs_once = false;
        self.body.jumps.labelled_depth = Some(self.scopes.depth());
        // A jump may come back into an inner scope without passing its declarations, so those last.
        self.body.objects.retain(|object| object.0 <= 1);
        self.skip_declarations(0);
        self.enter_head(node, span);
        self.state_invariant(node, span)?;
        if self.labels_fail && &**name == "ERROR" {
            self.error(SiteKind::ErrorLabel, span);
        } else if &**name == "ERROR" && self.options.spec.is_none() {
            self.body.idle_labels.push((node, span));
        }
        Ok(())
    }

    fn case(&mut self, range: Option<(&Expression, &Expression)>, span: Span) -> Lowered<()> {
        let range =
            range.map(|(low, high)| Ok((self.constant(low)?, self.constant(high)?))).transpose()?;
        let node = self.body.node();
        let Some(switch) = self.body.jumps.switches.last_mut() else {
            return Err(Fault::new(span, "this label is outside any `switch`"));
        };
        let converted = |value: i128| match switch.scalar.wrap(value as u64) {
            word if switch.scalar.is_signed() => i128::from(word as i64),
            word => i128::from(word),
        };
        let repeated = match range.map(|(low, high)| (converted(low), converted(high))) {
            Some((low, high)) => {
                let overlaps =
                    switch.cases.range(..=high).next_back().is_some_and(|(_, case)| case.0 >= low);
                switch.cases.insert(low, (high, node, span)).is_some() || overlaps
            }
            None => switch.default.replace(node).is_some(),
        };
        if repeated {
            return Err(Fault::new(span, "this `switch` has that label already"));
        }
        let depth = switch.depth;
        let skipped = self.skip_declarations(depth);
        self.body
            .jumps
            .switches
            .last_mut()
            .into_iter()
            .for_each(|it| it.skipped.extend_from_slice(&skipped));
        self.enter_head(node, span);
        self.state_invariant(node, span)
    }

    /// Notes a new object, unless every jump in its function must come after its declaration.
    pub(super) fn note_skippable(&mut self, place: &Place) {
        let depth = self.scopes.depth();
        if place.length.is_none() && (depth > 1 || !self.body.jumps.labels.is_empty()) {
            self.body.jumps.skippable.push((depth, place.clone()));
        }
    }

    /// A jump to here may pass over the declarations in scopes deeper than `depth`.
    fn skip_declarations(&mut self, depth: usize) -> Vec<Place> {
        let skippable = &mut self.body.jumps.skippable;
        let skipped = skippable.drain(skippable.partition_point(|entry| entry.0 <= depth)..);
        let skipped: Vec<Place> = skipped.map(|entry| entry.1).collect();
        self.body.set_early.extend_from_slice(&skipped);
        skipped
    }

    fn simple_jump(&mut self, kind: &StatementKind, span: Span) -> Lowered<()> {
        let target = match kind {
            StatementKind::Goto(name) => {
                let fresh = (self.body.node(), Some(span));
                Some((
                    self.body.jumps.labels.entry(name.clone()).or_insert(fresh).0,
                    self.scopes.depth(),
                ))
            }
            StatementKind::Break => self.body.jumps.breaks,
            StatementKind::Unsupported(what) => return Err(Fault::unsupported(span, what)),
            _ => self.body.jumps.continues,
        };
        let (node, depth) = target.ok_or_else(|| Fault::new(span, "this is outside any loop"))?;
        self.end_locals(depth + 1);
        self.jump(node);
        Ok(())
    }

    /// Returns. Without a value, the results are arbitrary.
    pub(super) fn leave(&mut self, value: Option<&Expression>) -> Lowered<()> {
        let returns = self.body.returns.clone();
        let mut cells = value
            .map_or(Ok(Value::VOID), |value| self.value_as(value, &returns))?
            .cells
            .into_iter();
        for result in self.body.results.clone() {
            self.emit(
                cells
                    .next()
                    .map_or(Action::Uninitialised(result), |cell| Action::Assign(result, cell)),
            );
        }
        self.end_locals(0);
        self.jump(EXIT);
        self.check_size(self.body.span)
    }

    pub(super) fn check_labels(&self) -> Lowered<()> {
        let missing =
            self.body.jumps.labels.iter().filter_map(|(name, label)| Some((label.1?, name)));
        missing.min_by_key(|(span, _)| span.start).map_or(Ok(()), |(span, name)| {
            Err(Fault::new(span, format!("there is no label `{name}`")))
        })
    }
}
