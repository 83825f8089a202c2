//! From the rewriter's normal form to the spelling that is shortest and closest to the input.

use entail_logic::{Op, Pool, Sort, Term, TermMap, TermSet, number_of};
use indexmap::IndexMap;
use num_traits::Signed;

use crate::partition::Partition;
use crate::rewrite::{atom_of, count_uses, dual};

/// Each subterm's spelling. `familiar` holds the input's subterms, whose spellings are preferred.
pub(crate) fn polish(pool: &mut Pool, familiar: &TermSet, root: Term) -> TermMap<Term> {
    let terms = pool.postorder(&[root]);
    let uses = count_uses(pool, &terms);
    let mut polisher = Polisher { pool, familiar, uses, images: TermMap::default() };
    for term in terms {
        let image = polisher.spell(term);
        polisher.images.insert(term, image);
    }
    polisher.images
}

struct Polisher<'a> {
    pool: &'a mut Pool,
    familiar: &'a TermSet,
    uses: TermMap<usize>,
    images: TermMap<Term>,
}

impl Polisher<'_> {
    fn operands(&self, term: Term) -> Vec<Term> {
        self.pool.args(term).iter().map(|arg| self.images[arg]).collect()
    }

    fn is_private(&self, term: Term) -> bool {
        self.uses.get(&term).is_none_or(|&uses| uses == 1)
    }

    fn is_familiar(&self, op: Op, args: &[Term]) -> bool {
        self.pool.find(op, args).is_some_and(|term| self.familiar.contains(&term))
    }

    fn spell(&mut self, term: Term) -> Term {
        let (op, args) = (self.pool.op(term), self.operands(term));
        match (op, &args[..]) {
            (Op::Not, _) => self.negation(self.pool.args(term)[0]),
            (Op::And | Op::Or, _) => self.junction(term),
            (Op::Le | Op::BvUle | Op::BvSle, &[a, b]) => self.comparison(op, a, b),
            (Op::Eq, &[a, b]) => {
                let is_turned = self.is_familiar(op, &[b, a])
                    || !self.is_familiar(op, &args)
                        && self.pool.depth(a) > 1
                        && self.pool.as_variable(b).is_some();
                self.pool.app(op, &if is_turned { [b, a] } else { [a, b] })
            }
            _ => self.pool.app(op, &args),
        }
    }

    fn negation(&mut self, atom: Term) -> Term {
        let image = self.images[&atom];
        match (self.pool.op(image), self.pool.args(image)) {
            (op, &[a, b]) if let Some(negated) = op.negated().filter(|_| self.is_private(atom)) => {
                self.comparison(negated, a, b)
            }
            (Op::Eq, &[a, b]) if self.is_private(atom) => match self.pool.sort(a) {
                Sort::Bool => self.pool.app(Op::Xor, &[a, b]),
                Sort::BitVec(1) if self.pool.value(b).is_some() => {
                    let other = self
                        .pool
                        .bits(1, number_of(self.pool, b).unwrap_or_default().to_integer() + 1);
                    self.pool.app(Op::Eq, &[a, other])
                }
                _ => self.pool.app(Op::Distinct, &[a, b]),
            },
            _ => self.pool.not(image),
        }
    }

    /// Of the ways to write an order, the input's own; else one with a constant that it has.
    fn comparison(&mut self, op: Op, a: Term, b: Term) -> Term {
        let mirror = |(op, a, b): (Op, Term, Term)| (op.mirrored().unwrap_or(op), b, a);
        let plain = if self.pool.value(a).is_some() { mirror((op, a, b)) } else { (op, a, b) };
        let spellings = [Some(plain), self.other_strictness(plain)]
            .into_iter()
            .flatten()
            .flat_map(|s| [s, mirror(s)]);
        let merit = |&(op, a, b): &(Op, Term, Term)| {
            let is_strange =
                |term| self.pool.value(term).is_some() && !self.familiar.contains(&term);
            let is_negative = |term| number_of(self.pool, term).is_some_and(|it| it.is_negative());
            (
                !self.is_familiar(op, &[a, b]),
                is_strange(a) || is_strange(b),
                is_negative(a) || is_negative(b),
            )
        };
        let (op, a, b) = spellings.min_by_key(merit).unwrap_or(plain);
        self.pool.app(op, &[a, b])
    }

    /// `x < 3` for `x <= 2`, and so on.
    fn other_strictness(
        &mut self,
        (op, term, limit): (Op, Term, Term),
    ) -> Option<(Op, Term, Term)> {
        use Op::*;
        let sort = Some(self.pool.sort(term).clone()).filter(|sort| *sort != Sort::Real)?;
        let signed = matches!(op, BvSle | BvSlt | BvSge | BvSgt);
        let value = self.pool.value(limit)?;
        let number =
            value.as_int().cloned().or(value.as_bits().map(|bits| bits.to_integer(signed)))?;
        let next = if matches!(op, Le | Gt | BvUle | BvUgt | BvSle | BvSgt) {
            number + 1
        } else {
            number - 1
        };
        let range = sort.width().map(|width| entail_logic::Bits::range(width, signed));
        if range.is_some_and(|(least, greatest)| next < least || greatest < next) {
            return None;
        }
        Some((op.negated()?.mirrored()?, term, self.pool.number(&sort, next)))
    }

    /// Gathers negated operands under one `not`, or before a `=>`.
    fn junction(&mut self, term: Term) -> Term {
        let op = self.pool.op(term);
        let originals = self.pool.args(term).to_vec();
        let is_gathered = |&original: &Term| {
            self.is_private(original) && self.pool.op(self.images[&original]) == Op::Not
        };
        let (negated, plain): (Vec<Term>, Vec<Term>) =
            originals.iter().copied().partition(is_gathered);
        let gathers = negated.len() >= 2 || op == Op::Or && negated.len() == 1 && plain.len() == 1;
        let mut operands = if op == Op::And {
            self.with_chains(if gathers { &plain } else { &originals })
        } else {
            (if gathers { &plain } else { &originals })
                .iter()
                .map(|operand| self.images[operand])
                .collect()
        };
        if !gathers {
            return self.pool.junction(op, operands);
        }
        let atoms: Vec<Term> =
            negated.iter().map(|operand| atom_of(self.pool, self.images[operand]).0).collect();
        let gathered = self.pool.junction(dual(op), atoms);
        if op == Op::Or && !operands.is_empty() {
            let conclusion = self.pool.or(operands);
            return self.pool.app(Op::Implies, &[gathered, conclusion]);
        }
        operands.push(self.pool.not(gathered));
        self.pool.junction(op, operands)
    }

    /// The conjuncts, with the equations that share a side as one chain: `(= a b c)`.
    fn with_chains(&mut self, conjuncts: &[Term]) -> Vec<Term> {
        let mut equal = Partition::default();
        let sides = |this: &Self, conjunct: Term| match this.images[&conjunct] {
            image if this.is_private(conjunct) && this.pool.op(image) == Op::Eq => {
                <[Term; 2]>::try_from(this.pool.args(image)).ok()
            }
            _ => None,
        };
        for [a, b] in conjuncts.iter().filter_map(|&conjunct| sides(self, conjunct)) {
            equal.join(a, b);
        }
        // A conjunct that is no equation is a group of its own.
        let mut groups: IndexMap<(bool, Term), indexmap::IndexSet<Term>> = IndexMap::new();
        for &conjunct in conjuncts {
            match sides(self, conjunct) {
                Some(sides) => {
                    groups.entry((true, equal.leader(sides[0]))).or_default().extend(sides)
                }
                None => drop(groups.insert((false, self.images[&conjunct]), Default::default())),
            }
        }
        let spelled = |((is_chain, key), members): ((bool, Term), indexmap::IndexSet<Term>)| {
            let mut members: Vec<Term> = members.into_iter().collect();
            members.sort_by_key(|&member| self.pool.value(member).is_some());
            let links: Vec<Term> =
                members.windows(2).map(|pair| self.pool.app(Op::Eq, pair)).collect();
            if is_chain { self.pool.and(links) } else { key }
        };
        groups.into_iter().map(spelled).collect()
    }
}
