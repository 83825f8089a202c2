//! The formula as clauses, with a Boolean variable in the place of each constraint.
//!
//! Negations are pushed into the constraints, so `x >= 0` and `x < 0` get a variable each, and no
//! clause has a constraint's variable negated. That is what lets such a variable act as a guard. A
//! variable that names a subformula only implies it, for the same reason.

use entail_api::Literal;
use entail_logic::{Fault, Op, Pool, Sort, Term, TermMap, TermSet};
use rustc_hash::FxHashSet;

use crate::fragment::fold;
use crate::{Problem, limits};

/// A conjunction is multiplied out over so many other literals; beside more, it gets a name.
const DISTRIBUTED: usize = 3;

pub(crate) struct Clauses {
    pub variables: Vec<Variable>,
    pub clauses: Vec<Vec<Literal>>,
    /// The clauses from here on come from the property.
    pub property_start: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    /// A Boolean constant.
    pub term: Term,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Input,
    Subformula,
    Constraint { constraint: Term, negation: Term },
}

pub(crate) fn index(literal: Literal) -> usize {
    literal.unsigned_abs() as usize - 1
}

impl Clauses {
    pub fn of(pool: &mut Pool, problem: &Problem) -> Result<Clauses, Fault> {
        let mut encoder = Encoder::default();
        let mut property_start = 0;
        for &(part, span) in &problem.parts {
            property_start = encoder.clauses.len();
            encoder.pending.push((Vec::new(), part));
            while let Some((clause, term)) = encoder.pending.pop() {
                encoder.require(pool, clause, term);
                if encoder.size > limits::LITERALS {
                    return Err(limits::too_large(span, limits::LITERALS, "literals"));
                }
            }
        }
        Ok(Clauses { variables: encoder.variables, clauses: encoder.clauses, property_start })
    }

    pub fn literals(&self) -> impl Iterator<Item = Literal> + use<> {
        1..=self.variables.len() as Literal
    }

    /// What a literal says of the numbers, if anything.
    pub fn constraint(&self, literal: Literal) -> Option<Term> {
        match self.variables[index(literal)].role {
            Role::Constraint { constraint, .. } if literal > 0 => Some(constraint),
            Role::Constraint { negation, .. } => Some(negation),
            Role::Input | Role::Subformula => None,
        }
    }
}

#[derive(Default)]
struct Encoder {
    variables: Vec<Variable>,
    clauses: Vec<Vec<Literal>>,
    size: usize,
    /// Each stands for the disjunction of its literals and its formula.
    pending: Vec<(Vec<Literal>, Term)>,
    literals: TermMap<Literal>,
    /// The conjunctions that were multiplied out. Only once, so that sharing cannot blow up.
    distributed: TermSet,
    /// The conjunctions that hold outright.
    required: TermSet,
    /// Numeric terms, with a name in the place of each `ite`.
    purified: TermMap<Term>,
    /// How many fresh names each prefix has given.
    counts: [usize; 3],
}

#[derive(Clone, Copy)]
enum Prefix {
    Constraint,
    Subformula,
    Choice,
}

impl Encoder {
    fn require(&mut self, pool: &mut Pool, mut clause: Vec<Literal>, formula: Term) {
        let Some(disjuncts) = self.disjuncts(pool, formula) else { return };
        let (conjunctions, atoms): (Vec<Term>, Vec<Term>) =
            disjuncts.into_iter().partition(|&term| pool.op(term) == Op::And);
        clause.extend(atoms.into_iter().map(|atom| self.literal(pool, atom)));
        match conjunctions[..] {
            [only] if clause.is_empty() && !self.required.insert(only) => {}
            [only]
                if clause.is_empty()
                    || clause.len() <= DISTRIBUTED && self.distributed.insert(only) =>
            {
                self.split(pool, &clause, only)
            }
            _ => {
                clause.extend(conjunctions.into_iter().map(|each| self.literal(pool, each)));
                self.emit(clause);
            }
        }
    }

    fn split(&mut self, pool: &Pool, clause: &[Literal], conjunction: Term) {
        self.pending.extend(pool.args(conjunction).iter().rev().map(|&c| (clause.to_vec(), c)));
    }

    fn emit(&mut self, mut clause: Vec<Literal>) {
        let mut seen = FxHashSet::default();
        clause.retain(|&literal| seen.insert(literal));
        self.size += clause.len();
        if !clause.iter().any(|literal| seen.contains(&-literal)) {
            self.clauses.push(clause);
        }
    }

    /// Conjunctions, constraints, and Booleans or their negations. `None` if one is `true`.
    fn disjuncts(&mut self, pool: &mut Pool, formula: Term) -> Option<Vec<Term>> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![formula], TermSet::default());
        while let Some(term) = pending.pop() {
            if term == Term::TRUE {
                return None;
            } else if term == Term::FALSE || !seen.insert(term) {
                continue;
            } else if pool.op(term) == Op::Or {
                pending.extend(pool.args(term).iter().rev());
                continue;
            }
            match self.rewrite(pool, term) {
                same if same == term => found.push(term),
                plainer => pending.push(plainer),
            }
        }
        Some(found)
    }

    /// One step towards `and`, `or` and constraints without `ite`.
    fn rewrite(&mut self, pool: &mut Pool, term: Term) -> Term {
        let is_negated = pool.op(term) == Op::Not;
        let inner = if is_negated { pool.args(term)[0] } else { term };
        let signed = |pool: &mut Pool, term| if is_negated { pool.not(term) } else { term };
        let (op, args) = (pool.op(inner), pool.args(inner).to_vec());
        let same = match (op, &args[..]) {
            (Op::And | Op::Or, _) if is_negated => {
                let negations: Vec<Term> = args.iter().map(|&arg| pool.not(arg)).collect();
                return pool.junction(if op == Op::And { Op::Or } else { Op::And }, negations);
            }
            (Op::And | Op::Or | Op::Apply(_), _) => return term,
            (Op::Ite, &[condition, then, otherwise]) => {
                let (then, otherwise) = (signed(pool, then), signed(pool, otherwise));
                let unless = pool.not(condition);
                let cases = [pool.or([unless, then]), pool.or([condition, otherwise])];
                return pool.and(cases);
            }
            (Op::Implies, &[premise, conclusion]) => {
                let unless = pool.not(premise);
                pool.or([unless, conclusion])
            }
            (Op::Xor, &[a, b]) | (Op::Distinct, &[a, b]) if pool.is_bool(a) => {
                let opposite = pool.not(b);
                pool.ite(a, opposite, b)
            }
            (Op::Xor, [first, rest @ ..]) => {
                rest.iter().fold(*first, |sum, &next| pool.app(Op::Xor, &[sum, next]))
            }
            (Op::Eq, &[a, b]) if pool.is_bool(a) => {
                let opposite = pool.not(b);
                pool.ite(a, b, opposite)
            }
            (Op::Distinct, [_, _, _, ..]) => self.pairwise_distinct(pool, &args),
            (Op::IsInt, &[number]) => {
                let floor = pool.app(Op::ToInt, &[number]);
                let floor = pool.app(Op::ToReal, &[floor]);
                pool.eq(floor, number)
            }
            (_, &[left, right]) => {
                let op = if is_negated { negated(op) } else { op };
                return self.comparison(pool, op, left, right);
            }
            _ => unreachable!("the fragment has no other connective"),
        };
        signed(pool, same)
    }

    fn pairwise_distinct(&mut self, pool: &mut Pool, terms: &[Term]) -> Term {
        let pairs = terms.len() * (terms.len() - 1) / 2;
        if pairs > limits::LITERALS {
            self.size += pairs;
            return Term::TRUE;
        }
        let mut differences = Vec::new();
        for (position, &a) in terms.iter().enumerate() {
            differences
                .extend(terms[position + 1..].iter().map(|&b| fold(pool, Op::Distinct, &[a, b])));
        }
        pool.and(differences)
    }

    /// `x = if b then y else z` is split by cases. Any other `ite` gets a name, defined in that way.
    fn comparison(&mut self, pool: &mut Pool, op: Op, left: Term, right: Term) -> Term {
        let sides = [left, right];
        for side in 0..2 {
            if pool.op(sides[side]) == Op::Ite && pool.args(sides[1 - side]).is_empty() {
                let choice = pool.args(sides[side]).to_vec();
                let [then, otherwise] = [choice[1], choice[2]].map(|branch| {
                    let mut sides = sides;
                    sides[side] = branch;
                    fold(pool, op, &sides)
                });
                return pool.ite(choice[0], then, otherwise);
            }
        }
        let sides = sides.map(|side| self.purify(pool, side));
        fold(pool, op, &sides)
    }

    fn purify(&mut self, pool: &mut Pool, term: Term) -> Term {
        if let Some(&known) = self.purified.get(&term) {
            return known;
        }
        let (op, mut args) = (pool.op(term), pool.args(term).to_vec());
        let pure = if op == Op::Ite {
            let name = self.fresh(pool, Prefix::Choice, pool.sort(term).clone());
            self.pending.push((Vec::new(), pool.eq(name, term)));
            name
        } else {
            args.iter_mut().for_each(|arg| *arg = self.purify(pool, *arg));
            pool.app(op, &args)
        };
        self.purified.insert(term, pure);
        pure
    }

    fn literal(&mut self, pool: &mut Pool, term: Term) -> Literal {
        if pool.op(term) == Op::Not {
            return -self.literal(pool, pool.args(term)[0]);
        } else if let Some(&known) = self.literals.get(&term) {
            return known;
        }
        let literal = self.variables.len() as Literal + 1;
        let (variable, role) = match pool.op(term) {
            Op::Apply(_) => (term, Role::Input),
            Op::And => {
                self.split(pool, &[-literal], term);
                (self.fresh(pool, Prefix::Subformula, Sort::Bool), Role::Subformula)
            }
            op => {
                let sides = pool.args(term).to_vec();
                let negation = pool.app(negated(op), &sides);
                let role = Role::Constraint { constraint: term, negation };
                (self.fresh(pool, Prefix::Constraint, Sort::Bool), role)
            }
        };
        self.variables.push(Variable { term: variable, role });
        self.literals.insert(term, literal);
        literal
    }

    /// Numbered from 1, past the names that the input has taken.
    fn fresh(&mut self, pool: &mut Pool, prefix: Prefix, sort: Sort) -> Term {
        let (stem, count) = (["p", "t", "if"][prefix as usize], &mut self.counts[prefix as usize]);
        loop {
            *count += 1;
            let name = format!("{stem}{count}");
            if pool.lookup(&name).is_none() {
                return pool.fresh_constant(&name, sort);
            }
        }
    }
}

fn negated(comparison: Op) -> Op {
    match comparison {
        Op::Eq => Op::Distinct,
        Op::Distinct => Op::Eq,
        order => order.negated().expect("the fragment has no other comparison"),
    }
}
