//! What both readers need as they walk a condition: terms, the path so far, and its hazards.

use entail_logic::{Fault, Op, Pool, Sort, Span, Term, Value, apply_to_values};

use crate::spelling::{Code, Role, Spellings};
use crate::vocabulary::Vocabulary;
use crate::{Condition, Danger, Hazard, Quantity, limits};

pub(crate) struct Builder<'a> {
    pub pool: &'a mut Pool,
    pub spellings: &'a mut Spellings,
    pub quantities: Vec<Quantity>,
    pub warnings: Vec<Fault>,
    vocabulary: &'a mut Vocabulary,
    hazards: Vec<Hazard>,
    /// When evaluation gets to the part that is being read.
    pub path: Term,
    depth: usize,
}

/// A part of the text.
pub(crate) struct Site {
    pub text: String,
    pub span: Span,
}

impl<'a> Builder<'a> {
    pub fn new(
        pool: &'a mut Pool,
        vocabulary: &'a mut Vocabulary,
        spellings: &'a mut Spellings,
    ) -> Builder<'a> {
        let (quantities, warnings, hazards) = (Vec::new(), Vec::new(), Vec::new());
        Builder {
            pool,
            spellings,
            quantities,
            warnings,
            vocabulary,
            hazards,
            path: Term::TRUE,
            depth: 0,
        }
    }

    /// The application, or its value if the operands are literals.
    pub fn app(&mut self, op: Op, operands: &[Term]) -> Term {
        let term = self.pool.app(op, operands);
        let values: Option<Vec<&Value>> = operands.iter().map(|&it| self.pool.value(it)).collect();
        let value = values.and_then(|values| apply_to_values(op, &values, self.pool.sort(term)));
        value.map_or(term, |value| self.pool.literal(value))
    }

    /// Sees through a truth that was made a number.
    pub fn equal(&mut self, left: Term, right: Term) -> Term {
        let is_literal = |it: Term| self.pool.value(it).is_some();
        for (one, other) in [(left, right), (right, left)] {
            if let Some(truth) = other.as_bool() {
                return if truth { one } else { self.pool.not(one) };
            }
            if let (Op::Ite, &[test, yes, no]) = (self.pool.op(one), self.pool.args(one))
                && [yes, no, other].into_iter().all(is_literal)
            {
                return self.choose(
                    test,
                    Term::from_bool(yes == other),
                    Term::from_bool(no == other),
                );
            }
        }
        if left == right { Term::TRUE } else { self.app(Op::Eq, &[left, right]) }
    }

    pub fn choose(&mut self, test: Term, yes: Term, no: Term) -> Term {
        match (yes, no) {
            (Term::TRUE, Term::FALSE) => test,
            (Term::FALSE, Term::TRUE) => self.pool.not(test),
            _ => self.pool.ite(test, yes, no),
        }
    }

    pub fn opaque(&mut self, function: &str, operands: &[Term], sort: Sort, text: &str) -> Term {
        self.vocabulary.apply(self.pool, function, operands, sort, text)
    }

    /// What follows is evaluated only if the guard holds, until `path` is put back.
    pub fn assume(&mut self, guard: Term) {
        self.path = self.pool.and([self.path, guard]);
    }

    pub fn require(&mut self, danger: Danger, harmless: Term, site: &Site) {
        if harmless == Term::TRUE || self.path == Term::FALSE {
            return;
        }
        if harmless == Term::FALSE {
            self.warn(Fault::new(site.span, format!("`{}` always {}", site.text, danger.words())));
        }
        let (text, span) = (site.text.clone(), site.span);
        self.hazards.push(Hazard { danger, reached: self.path, harmless, text, span });
    }

    /// That applying the function to these operands goes well.
    pub fn succeeds(&mut self, function: &str, operands: &[Term], site: &Site) -> Term {
        let [function, text] = [function, &site.text].map(|it| format!("{it} succeeds"));
        self.opaque(&function, operands, Sort::Bool, &text)
    }

    pub fn require_success(&mut self, function: &str, operands: &[Term], site: &Site) {
        let harmless = self.succeeds(function, operands, site);
        self.require(Danger::Unknown, harmless, site);
    }

    pub fn warn(&mut self, warning: Fault) {
        if self.warnings.iter().all(|it| it.message != warning.message) {
            self.warnings.push(warning);
        }
    }

    pub fn list(&mut self, quantity: Quantity) {
        if self.quantities.iter().all(|it| it.term != quantity.term) {
            self.quantities.push(quantity);
        }
    }

    pub fn spell(&mut self, term: Term, code: Code, role: Role) {
        if self.pool.value(term).is_none() {
            self.spellings.record(term, code, role);
        }
    }

    pub fn descend(&mut self, span: Span) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > limits::DEPTH { Err(limits::too_deep(span)) } else { Ok(()) }
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn finish(&mut self, truth: Term, Site { text, span }: Site) -> Condition {
        Condition { truth, hazards: std::mem::take(&mut self.hazards), text, span }
    }
}

pub(crate) fn side_effect(span: Span, what: &str) -> Fault {
    Fault::unsupported(span, what)
        .with_hint("a condition is taken to have no side effects; put a name in its place")
}

pub(crate) fn changes_state(site: &Site) -> Fault {
    let message = format!("`{}` is taken to have no side effects, but it usually has", site.text);
    Fault::new(site.span, message).with_hint("give each call's result a name")
}

pub(crate) fn unread_body(span: Span) -> Fault {
    Fault::new(span, "only the condition was read, and not the statements after it")
}

/// After `i = 0`, the condition of a loop is still meant for every `i`.
pub(crate) fn fixed_variable(site: &Site) -> Fault {
    let message = format!("`{}` is taken to keep the value that it is given here", site.text);
    Fault::new(site.span, message).with_hint("if it can change, leave its value out")
}
