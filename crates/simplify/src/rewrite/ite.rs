//! Rules for `ite`.

use entail_logic::{Linear, Op, Term, TermMap};

use super::{Rewriter, atom_of};

impl Rewriter<'_> {
    pub(crate) fn ite(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if let (atom, false) = atom_of(self.pool, condition) {
            return self.ite(atom, otherwise, then);
        }
        let under = |branch: Term, position: usize| match self.as_ite(branch) {
            Some(parts) if parts[0] == condition => parts[position],
            _ if atom_of(self.pool, branch).0 == condition => {
                Term::from_bool((branch == condition) == (position == 1))
            }
            _ => branch,
        };
        let (then, otherwise) = (under(then, 1), under(otherwise, 2));
        if then == otherwise || condition.as_bool().is_some() {
            return self.pool.ite(condition, then, otherwise);
        }
        if self.pool.op(condition) == Op::Eq
            && [then, otherwise].iter().all(|t| self.pool.args(condition).contains(t))
        {
            return otherwise;
        }
        if self.pool.sort(then).width() == Some(1)
            && let Some(bit) = self.lift_bit_logic(Op::Ite, &[condition, then, otherwise])
        {
            return bit;
        }
        let merged = if self.pool.is_bool(then) {
            self.boolean_ite(condition, then, otherwise)
        } else {
            self.common_summand(condition, then, otherwise)
        };
        (merged.or_else(|| self.join_conditions(condition, then, otherwise)))
            .unwrap_or_else(|| self.pool.app(Op::Ite, &[condition, then, otherwise]))
    }

    pub(super) fn as_ite(&self, term: Term) -> Option<[Term; 3]> {
        self.pool.args(term).try_into().ok().filter(|_| self.pool.op(term) == Op::Ite)
    }

    /// `ite(c, a, ite(d, a, b))` is `ite(c || d, a, b)`, and so on for each place of `a`.
    fn join_conditions(&mut self, condition: Term, then: Term, otherwise: Term) -> Option<Term> {
        let places = [(then, otherwise, true), (otherwise, then, false)];
        let (repeated, outer_sign, [inner, first, second]) =
            places.into_iter().find_map(|(repeated, nested, sign)| {
                Some((
                    repeated,
                    sign,
                    self.as_ite(nested).filter(|parts| parts[1..].contains(&repeated))?,
                ))
            })?;
        let outer = if outer_sign { condition } else { self.pool.not(condition) };
        let (inner, other) =
            if first == repeated { (inner, second) } else { (self.pool.not(inner), first) };
        let either = self.junction(Op::Or, &[outer, inner]);
        Some(self.ite(either, repeated, other))
    }

    fn boolean_ite(&mut self, condition: Term, then: Term, otherwise: Term) -> Option<Term> {
        let negated = self.pool.not(condition);
        match (then.as_bool(), otherwise.as_bool()) {
            (Some(true), _) => return Some(self.pool.or([condition, otherwise])),
            (Some(false), _) => return Some(self.pool.and([negated, otherwise])),
            (_, Some(true)) => return Some(self.pool.or([negated, then])),
            (_, Some(false)) => return Some(self.pool.and([condition, then])),
            _ if atom_of(self.pool, then).0 == atom_of(self.pool, otherwise).0 => {
                return Some(self.equal(condition, then));
            }
            _ => {}
        }
        for inner in [Op::And, Op::Or] {
            if let Some((mut common, rests)) = self.split_common(inner, &[then, otherwise]) {
                common.push(self.ite(condition, rests[0], rests[1]));
                return Some(self.pool.junction(inner, common));
            }
        }
        self.merge_equalities(condition, then, otherwise)
    }

    /// Lifts out each term that both branches set equal to something.
    fn merge_equalities(&mut self, condition: Term, then: Term, otherwise: Term) -> Option<Term> {
        if !self.style.merge_equalities {
            return None;
        }
        let (mut lefts, mut rights) = (self.parts(Op::And, then), self.parts(Op::And, otherwise));
        let mut settings: TermMap<(usize, Term)> = TermMap::default();
        for (position, &right) in rights.iter().enumerate() {
            settings.extend(
                self.settings(right).map(|(variable, value)| (variable, (position, value))),
            );
        }
        let mut merged = Vec::new();
        for left in &mut lefts {
            let matched = self.settings(*left).find_map(|(variable, value)| {
                Some((
                    variable,
                    value,
                    *settings.get(&variable).filter(|(at, _)| rights[*at] != Term::TRUE)?,
                ))
            });
            if let Some((variable, value, (position, other_value))) = matched {
                (*left, rights[position]) = (Term::TRUE, Term::TRUE);
                let choice = self.ite(condition, value, other_value);
                merged.push(self.pool.app(Op::Eq, &[variable, choice]));
            }
        }
        if merged.is_empty() {
            return None;
        }
        let (then, otherwise) = (self.pool.and(lefts), self.pool.and(rights));
        merged.push(self.ite(condition, then, otherwise));
        Some(self.pool.and(merged))
    }

    /// The ways to read a formula as `variable = value`, where a call or an element counts as a variable.
    fn settings(&self, formula: Term) -> impl Iterator<Item = (Term, Term)> {
        let sides = match (self.pool.op(formula), self.pool.args(formula)) {
            (Op::Eq, &[a, b]) => vec![(a, b), (b, a)],
            _ => Vec::new(),
        };
        sides
            .into_iter()
            .filter(|&(variable, _)| matches!(self.pool.op(variable), Op::Apply(_) | Op::Select))
    }

    /// `ite(c, r + 1, r)` is `r + ite(c, 1, 0)`, in which `r` can be solved for.
    fn common_summand(&mut self, condition: Term, then: Term, otherwise: Term) -> Option<Term> {
        let is_sum = |term| matches!(self.pool.op(term), Op::Add | Op::Sub | Op::BvAdd | Op::BvSub);
        if !self.style.merge_equalities || !is_sum(then) && !is_sum(otherwise) {
            return None;
        }
        let (mut left, mut right) = (Linear::of(self.pool, then), Linear::of(self.pool, otherwise));
        let common = left.take_common(&mut right)?;
        let (then, otherwise) = (left.build(self.pool), right.build(self.pool));
        let choice = self.ite(condition, then, otherwise);
        Some(common.plus(&Linear::of(self.pool, choice)).build(self.pool))
    }
}
