//! Makes the question of an abstract post small. Most variables of a large clause are only copied
//! or set, and most of the others have nothing to do with any predicate.

use entail_logic::{Op, Pool, Term, TermMap, TermSet};

/// Whether each of the `literals` follows from `given`.
pub(super) struct Question {
    pub given: Term,
    pub literals: Vec<Term>,
}

/// The same question, if `facts` and `literals` have a common model. A literal that surely follows
/// becomes `true`.
pub(super) fn sliced(pool: &mut Pool, facts: &[Term], literals: &[Term]) -> Question {
    let mut equal = Classes::default();
    let mut facts = facts.to_vec();
    facts.retain(|&fact| match (pool.op(fact), pool.args(fact)) {
        (_, []) => !equal.join(pool, fact, Term::TRUE),
        (Op::Not, &[atom]) if pool.args(atom).is_empty() => !equal.join(pool, atom, Term::FALSE),
        (Op::Eq, &[a, b]) if pool.args(a).is_empty() && pool.args(b).is_empty() => {
            !equal.join(pool, a, b)
        }
        _ => true,
    });
    let members: Vec<Term> = equal.0.keys().copied().collect();
    let mut images: TermMap<Term> = members.into_iter().map(|it| (it, equal.root(it))).collect();
    facts.iter_mut().for_each(|fact| *fact = pool.substitute(*fact, &mut images));
    let stated: TermSet = facts.iter().copied().collect();
    let simplified = |&literal: &Term| {
        let literal = pool.substitute(literal, &mut images);
        let is_sure = stated.contains(&literal) || pool.symbols(&[literal]).is_empty();
        if is_sure { Term::TRUE } else { literal }
    };
    let literals: Vec<Term> = literals.iter().map(simplified).collect();
    let given = connected(pool, facts, &literals);
    Question { given: pool.and(given), literals }
}

/// The facts that share variables with the literals, or with other such facts.
fn connected(pool: &Pool, mut facts: Vec<Term>, literals: &[Term]) -> Vec<Term> {
    let (mut linked, mut seen) = (Classes::default(), TermSet::default());
    for term in pool.postorder(&[&facts[..], literals].concat()) {
        let args = pool.args(term).iter().filter(|arg| seen.contains(arg));
        let has_variable = args.map(|&arg| linked.join(pool, term, arg)).count() > 0;
        if has_variable || pool.as_variable(term).is_some() {
            seen.insert(term);
        }
    }
    let wanted: TermSet = literals.iter().map(|&literal| linked.root(literal)).collect();
    facts.retain(|&fact| wanted.contains(&linked.root(fact)));
    facts
}

/// For each term but the roots, one that is nearer to the root of its class.
#[derive(Default)]
struct Classes(TermMap<Term>);

impl Classes {
    fn root(&mut self, mut term: Term) -> Term {
        while let Some(&parent) = self.0.get(&term) {
            if let Some(&grandparent) = self.0.get(&parent) {
                self.0.insert(term, grandparent);
            }
            term = parent;
        }
        term
    }

    /// A value stays the root of its class. False if both classes have one.
    fn join(&mut self, pool: &Pool, a: Term, b: Term) -> bool {
        let is_fixed = |it: Term| pool.args(it).is_empty() && pool.as_variable(it).is_none();
        match [self.root(a), self.root(b)] {
            [a, b] if a == b => {}
            [a, b] if !is_fixed(a) => _ = self.0.insert(a, b),
            [a, b] if !is_fixed(b) => _ = self.0.insert(b, a),
            _ => return false,
        }
        true
    }
}
