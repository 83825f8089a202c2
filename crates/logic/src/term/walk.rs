//! Walks over the shared graph of a term. Each visits a subterm once and uses no recursion.

use super::{Op, Pool, Symbol, Term, TermMap, TermSet};

impl Pool {
    /// All subterms, each after its operands.
    pub fn postorder(&self, roots: &[Term]) -> Vec<Term> {
        self.postorder_where(roots, |_| true)
    }

    /// As [`Pool::postorder`], without the terms that `wanted` turns down and what only they reach.
    pub fn postorder_where(
        &self,
        roots: &[Term],
        mut wanted: impl FnMut(Term) -> bool,
    ) -> Vec<Term> {
        let mut order = Vec::new();
        let mut seen = TermSet::default();
        let mut pending: Vec<(Term, bool)> =
            roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((term, operands_done)) = pending.pop() {
            if operands_done {
                order.push(term);
            } else if wanted(term) && seen.insert(term) {
                pending.push((term, true));
                pending.extend(self.args(term).iter().rev().map(|&arg| (arg, false)));
            }
        }
        order
    }

    /// The constants and functions in the terms, in order of declaration.
    pub fn symbols(&self, roots: &[Term]) -> Vec<Symbol> {
        let mut symbols: Vec<Symbol> = (self.postorder(roots).into_iter())
            .filter_map(|term| match self.op(term) {
                Op::Apply(symbol) if !self.signature(symbol).bound => Some(symbol),
                _ => None,
            })
            .collect();
        symbols.sort_unstable();
        symbols.dedup();
        symbols
    }

    /// The constants in the terms, as terms.
    pub fn constants(&self, roots: &[Term]) -> Vec<Term> {
        let mut terms = self.postorder(roots);
        terms.retain(|&term| self.as_variable(term).is_some_and(|s| !self.signature(s).bound));
        terms
    }

    /// Leaves and operators in the shared graph. An operator with n operands counts n - 1, so that
    /// flattening a conjunction does not make it smaller.
    pub fn size(&self, root: Term) -> usize {
        self.postorder(&[root]).into_iter().map(|term| self.args(term).len().max(2) - 1).sum()
    }

    /// The operands of `root` under any nesting of `op`, from left to right, each once.
    pub fn flatten(&self, op: Op, root: Term) -> Vec<Term> {
        let mut found = Vec::new();
        let mut seen = TermSet::default();
        let mut pending = vec![root];
        while let Some(term) = pending.pop() {
            if !seen.insert(term) {
                continue;
            }
            if self.op(term) == op {
                pending.extend(self.args(term).iter().rev());
            } else {
                found.push(term);
            }
        }
        found
    }

    pub fn conjuncts(&self, root: Term) -> Vec<Term> {
        let mut conjuncts = self.flatten(Op::And, root);
        conjuncts.retain(|&term| term != Term::TRUE);
        conjuncts
    }

    /// Replaces the keys of `images` all at once. The map also remembers the terms in between, so
    /// further calls with it are cheap. A quantifier hides its own variables from it, unless they
    /// are only renamed.
    pub fn substitute(&mut self, root: Term, images: &mut TermMap<Term>) -> Term {
        if self.binder_depth(root) > 0 {
            self.spare_rebound(root, images);
        }
        self.rebuild(root, images, Pool::app)
    }

    /// Finds the images of the quantifiers that bind a key anew. Two uses of a definition share its
    /// bound variables, and one use may lie within the other.
    fn spare_rebound(&mut self, root: Term, images: &mut TermMap<Term>) {
        let is_new = |term| self.binder_depth(term) > 0 && !images.contains_key(&term);
        for term in self.postorder_where(&[root], is_new) {
            let (true, [variables @ .., _]) = (self.op(term).is_quantifier(), self.args(term))
            else {
                continue;
            };
            let is_bound =
                |it: Term| self.as_variable(it).is_some_and(|it| self.signature(it).bound);
            let replaced =
                variables.iter().filter(|it| images.get(it).is_some_and(|&it| !is_bound(it)));
            let hidden: Vec<Symbol> = replaced.filter_map(|&it| self.as_variable(it)).collect();
            if !hidden.is_empty() {
                let mut outer = images.clone();
                outer.retain(|&key, _| {
                    !self.loose_variables(key).iter().any(|it| hidden.contains(it))
                });
                let image = self.substitute(term, &mut outer);
                images.insert(term, image);
            }
        }
    }

    /// As [`Pool::substitute`], with each other term made anew by `build` from its new operands.
    pub fn rebuild(
        &mut self,
        root: Term,
        images: &mut TermMap<Term>,
        mut build: impl FnMut(&mut Pool, Op, &[Term]) -> Term,
    ) -> Term {
        let mut args = Vec::new();
        for term in self.postorder_where(&[root], |term| !images.contains_key(&term)) {
            args.clear();
            args.extend(self.args(term).iter().map(|arg| images[arg]));
            let op = self.op(term);
            images.insert(term, build(self, op, &args));
        }
        images[&root]
    }

    /// A copy of another pool's term. Symbols of the same name become one; `None` if their sorts
    /// differ. `copies` remembers what was copied from that pool.
    pub fn import(&mut self, other: &Pool, root: Term, copies: &mut TermMap<Term>) -> Option<Term> {
        for term in other.postorder_where(&[root], |term| !copies.contains_key(&term)) {
            let args: Vec<Term> = other.args(term).iter().map(|arg| copies[arg]).collect();
            let copy = match other.op(term) {
                Op::Literal(_) => self.literal(other.value(term)?.clone()),
                Op::ConstArray(_) => self.const_array(other.sort(term).clone(), args[0]),
                Op::Construct(_, at) => self.construct(other.sort(term), at, &args).ok()?,
                Op::Apply(symbol) => match other.signature(symbol) {
                    bound if bound.bound => self.bound_variable(&bound.name, bound.sort.clone()),
                    free => {
                        let symbol = self.declare(&free.name, &free.parameters, free.sort.clone());
                        self.app(Op::Apply(symbol.ok()?), &args)
                    }
                },
                op => self.app(op, &args),
            };
            copies.insert(term, copy);
        }
        Some(copies[&root])
    }
}
