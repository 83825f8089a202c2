//! A quantifier's patterns, which tell a solver when to instantiate it and never change its meaning.

use super::{Op, Pool, Term, TermMap};

/// A quantifier, taken apart.
pub struct Triggered<'p> {
    pub variables: &'p [Term],
    pub body: Term,
    /// Those that a solver takes: applications that together use every variable.
    pub patterns: Vec<&'p [Term]>,
    /// What a solver must not pick as a pattern of its own.
    pub no_patterns: Vec<Term>,
}

impl Op {
    pub fn is_pattern(self) -> bool {
        matches!(self, Op::Pattern | Op::NoPattern)
    }

    fn can_trigger(self) -> bool {
        use Op::*;
        !matches!(self, Forall | Exists | Not | And | Or | Xor | Implies | Eq | Distinct | Ite)
    }
}

impl Pool {
    /// What is left of a quantifier's body without the patterns around it.
    pub fn bare(&self, mut body: Term) -> Term {
        while self.op(body).is_pattern() {
            body = self.args(body)[0];
        }
        body
    }

    pub fn triggered(&self, quantifier: Term) -> Triggered<'_> {
        let (&(mut body), variables) = self.args(quantifier).split_last().expect("a quantifier");
        let (mut patterns, mut no_patterns) = (Vec::new(), Vec::new());
        while self.op(body).is_pattern() {
            let terms = &self.args(body)[1..];
            match self.op(body) {
                Op::Pattern if self.is_usable(terms, variables) => patterns.insert(0, terms),
                Op::NoPattern => no_patterns.insert(0, terms[0]),
                _ => {}
            }
            body = self.args(body)[0];
        }
        no_patterns.retain(|&term| patterns.is_empty() && !self.args(term).is_empty());
        Triggered { variables, body, patterns, no_patterns }
    }

    /// Rewriting can spoil a pattern that was fine as written.
    fn is_usable(&self, pattern: &[Term], variables: &[Term]) -> bool {
        let open = self.postorder_where(pattern, |term| !self.loose_variables(term).is_empty());
        pattern.iter().all(|&term| !self.args(term).is_empty() && self.binder_depth(term) == 0)
            && open.iter().all(|&term| self.op(term).can_trigger())
            && variables.iter().all(|variable| open.contains(variable))
    }

    pub fn without_patterns(&mut self, root: Term) -> Term {
        if self.binder_depth(root) == 0 {
            return root;
        }
        self.rebuild(root, &mut TermMap::default(), |pool, op, args| match op.is_pattern() {
            true => args[0],
            false => pool.app(op, args),
        })
    }
}
