//! Grows the graph of one function, with the edges on which a run fails.

use entail_logic::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Translator;
use crate::automaton::{
    Action, Edge, Expr, ExprKind, Function, Node, Scalar, Site, SiteId, SiteKind, Turn, VariableId,
};
use crate::horn::expr_reads;
use crate::token::Lines;

/// A larger expression is given a variable, so that those built from it stay small.
const MOST_NODES: usize = 60;

/// The first nodes are the positions of the instructions.
#[derive(Default)]
pub(super) struct Draft {
    pub edges: Vec<Edge>,
    pub nodes: usize,
    pub entry: Node,
    pub exit: Node,
    /// Where the next edge starts.
    pub at: Node,
    pub parameters: Vec<VariableId>,
    pub results: Vec<VariableId>,
    pub invariants: FxHashMap<Node, Expr>,
}

#[derive(Default)]
pub(super) struct Sites {
    numbers: FxHashMap<(usize, usize, SiteKind), SiteId>,
    /// Those that are worth a verdict even if no edge is left to name them.
    notable: FxHashSet<SiteId>,
}

impl Draft {
    pub fn node(&mut self) -> Node {
        self.nodes += 1;
        self.nodes - 1
    }
}

impl Sites {
    /// Puts them in the order of the text.
    pub fn renumber(mut self, functions: &mut [Function], lines: &Lines) -> Vec<Site> {
        let edges = functions.iter_mut().flat_map(|function| &mut function.edges);
        let named: Vec<_> = edges
            .filter_map(
                |edge| if let Action::Fail(site) = &mut edge.action { Some(site) } else { None },
            )
            .collect();
        self.notable.extend(named.iter().map(|site| **site));
        let mut kept: Vec<_> =
            self.numbers.iter().filter(|(_, id)| self.notable.contains(id)).collect();
        kept.sort_by_key(|&(&(start, end, _), &id)| (start, end, id));
        let numbers: FxHashMap<_, _> =
            kept.iter().enumerate().map(|(number, (_, id))| (**id, number)).collect();
        named.into_iter().for_each(|site| *site = numbers[site]);
        let site = |(&(start, end, kind), _)| Site {
            kind,
            span: Span::new(start, end),
            line: lines.of(Span::new(start, end)),
        };
        kept.into_iter().map(site).collect()
    }
}

impl Translator<'_> {
    pub fn edge(&mut self, to: Node, action: Action, branch: Option<bool>, turn: Option<Turn>) {
        self.draft.edges.push(Edge {
            from: self.draft.at,
            to,
            action,
            span: self.span,
            line: 0,
            branch,
            turn,
        });
    }

    pub fn emit(&mut self, action: Action) {
        let to = self.draft.node();
        self.edge(to, action, None, None);
        self.draft.at = to;
    }

    pub fn jump(&mut self, to: Node) {
        self.edge(to, Action::Assume(Expr::truth(true)), None, None);
        self.draft.at = to;
    }

    /// Takes some edges only if the condition holds.
    pub fn when(&mut self, condition: Expr, turn: Option<Turn>, then: impl FnOnce(&mut Self)) {
        match condition.as_constant() {
            Some(0) => return,
            Some(_) if turn.is_none() => return then(self),
            _ => {}
        }
        let (start, end) = (self.draft.node(), self.draft.node());
        self.edge(start, Action::Assume(condition.clone()), None, turn);
        self.edge(end, Action::Assume(condition.negated()), None, None);
        self.draft.at = start;
        then(self);
        self.jump(end);
    }

    pub fn site(&mut self, kind: SiteKind, span: Span) -> SiteId {
        let span = if kind == SiteKind::Limit { Span::default() } else { span };
        let next = self.sites.numbers.len();
        let id = *self.sites.numbers.entry((span.start, span.end, kind)).or_insert(next);
        // An access has a site for its bounds too.
        let is_minor =
            kind == SiteKind::Limit || kind == SiteKind::NullDereference && self.code.checks.bounds;
        self.sites
            .notable
            .extend((!is_minor && !self.code.functions[self.function].is_built_in).then_some(id));
        id
    }

    /// Fails unless the condition holds, if the operand at hand is evaluated.
    pub fn require(&mut self, condition: Expr, kind: SiteKind, span: Span) {
        if self.defined.is_none() {
            self.when(self.guard.clone().and(condition.negated()), None, |this| {
                let site = this.site(kind, span);
                this.emit(Action::Fail(site));
                this.draft.at = this.draft.node();
            });
        }
    }

    /// Ends the run harmlessly unless the condition holds, if the operand at hand is evaluated.
    pub fn assume(&mut self, condition: Expr) {
        let condition = self.guard.clone().negated().or(condition);
        match self.defined.take() {
            Some(defined) => self.defined = Some(defined.and(condition)),
            None if condition.as_constant() == Some(1) => {}
            None => self.emit(Action::Assume(condition)),
        }
    }

    pub fn guarded<T>(&mut self, condition: Expr, translate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.guard.clone();
        self.guard = self.small(outer.clone().and(condition));
        let result = translate(self);
        self.guard = outer;
        result
    }

    pub fn arbitrary(&mut self, scalar: Scalar) -> Expr {
        if self.defined.is_some() {
            self.assume(Expr::truth(false));
            return Expr::constant(scalar, 0);
        }
        let variable = self.variables.temporary(self.function, scalar);
        self.emit(Action::Uninitialised(variable));
        Expr::variable(variable, scalar)
    }

    /// The value as it is now, whatever is assigned later.
    pub fn keep(&mut self, expr: Expr) -> Expr {
        if expr.as_constant().is_some() || self.defined.is_some() {
            return expr;
        }
        let (scalar, variable) =
            (expr.scalar, self.variables.temporary(self.function, expr.scalar));
        self.emit(Action::Assign(variable, expr));
        Expr::variable(variable, scalar)
    }

    pub fn small(&mut self, expr: Expr) -> Expr {
        if fits(&expr, &mut { MOST_NODES }) { expr } else { self.keep(expr) }
    }

    /// Sets all the variables at once.
    pub fn set_all(&mut self, mut writes: Vec<(VariableId, Option<Expr>, Expr)>) {
        writes.retain(|(variable, index, value)| {
            *value != self.variables.read(*variable, index.as_ref())
        });
        for position in 1..writes.len() {
            let (earlier, later) = writes.split_at_mut(position);
            let (_, index, value) = &mut later[0];
            for expr in index.iter_mut().chain([value]) {
                let mut is_stale = false;
                expr_reads(expr, &mut |read| is_stale |= earlier.iter().any(|it| it.0 == read));
                if is_stale {
                    *expr = self.keep(expr.clone());
                }
            }
        }
        for (variable, index, value) in writes {
            self.emit(match index {
                Some(index) => Action::Store { array: variable, index, value },
                None => Action::Assign(variable, value),
            });
        }
    }
}

fn fits(expr: &Expr, room: &mut usize) -> bool {
    let Some(less) = room.checked_sub(1) else { return false };
    *room = less;
    match &expr.kind {
        ExprKind::Constant(_) | ExprKind::Variable(_) => true,
        ExprKind::Element(_, it) | ExprKind::Unary(_, it) | ExprKind::Convert(it) => fits(it, room),
        ExprKind::Binary(_, both) => both.iter().all(|it| fits(it, room)),
        ExprKind::Conditional(parts) => parts.iter().all(|it| fits(it, room)),
    }
}
