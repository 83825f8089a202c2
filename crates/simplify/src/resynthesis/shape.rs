//! A formula's Boolean structure over numbered atoms, apart from how it is spelled.

use entail_logic::{Op, Pool, Term, TermMap};

/// A bit for each atom.
pub(super) type Atoms = u128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Atom(usize),
    Not(Box<Shape>),
    All(Vec<Shape>),
    /// An odd number of these hold.
    Odd(Vec<Shape>),
}

/// The positions of the bits.
pub(super) fn members(mut atoms: Atoms) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (atoms != 0).then(|| atoms.trailing_zeros() as usize)?;
        atoms &= atoms - 1;
        Some(lowest)
    })
}

impl Shape {
    pub fn constant(truth: bool) -> Shape {
        Shape::All(Vec::new()).signed(truth)
    }

    /// Itself, or its negation.
    pub fn signed(self, positive: bool) -> Shape {
        match self {
            _ if positive => self,
            Shape::Not(inner) => *inner,
            _ => Shape::Not(Box::new(self)),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Shape>) -> Shape {
        let opened = |part| if let Shape::All(inner) = part { inner } else { vec![part] };
        let mut parts: Vec<Shape> = parts.into_iter().flat_map(opened).collect();
        match parts.len() {
            _ if parts.contains(&Shape::constant(false)) => Shape::constant(false),
            1 => parts.remove(0),
            _ => Shape::All(parts),
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Shape>) -> Shape {
        Shape::all(parts.into_iter().map(|part| part.signed(false))).signed(false)
    }

    pub fn odd(parts: impl IntoIterator<Item = Shape>) -> Shape {
        let (mut pending, mut kept, mut positive) = (Vec::from_iter(parts), Vec::new(), true);
        while let Some(part) = pending.pop() {
            match part {
                Shape::Odd(inner) => pending.extend(inner),
                Shape::All(inner) if inner.is_empty() => positive = !positive,
                Shape::Not(inner) => {
                    positive = !positive;
                    pending.push(*inner);
                }
                _ => kept.push(part),
            }
        }
        let sum = match kept.len() {
            0 => Shape::constant(false),
            1 => kept.remove(0),
            _ => Shape::Odd(kept),
        };
        sum.signed(positive)
    }

    /// The conjunction that fixes these atoms as in `truths`.
    pub fn cube(atoms: Atoms, truths: Atoms) -> Shape {
        Shape::all(members(atoms).map(|atom| Shape::Atom(atom).signed(truths >> atom & 1 == 1)))
    }

    /// `None` if the formula has an atom that `known` lacks, or would take over `room` nodes.
    pub fn of(pool: &Pool, term: Term, known: &TermMap<Shape>, room: &mut usize) -> Option<Shape> {
        *room = room.checked_sub(1)?;
        if !pool.is_connective(term) {
            return term.as_bool().map(Shape::constant).or_else(|| known.get(&term).cloned());
        }
        let parts = pool.args(term).iter().map(|&arg| Shape::of(pool, arg, known, room));
        let parts: Vec<Shape> = parts.collect::<Option<_>>()?;
        let not = |part: &Shape| part.clone().signed(false);
        Some(match (pool.op(term), &parts[..]) {
            (Op::And, _) => Shape::all(parts),
            (Op::Or, _) => Shape::any(parts),
            (Op::Xor, _) | (Op::Distinct, [_, _]) => Shape::odd(parts),
            (Op::Eq, _) => Shape::odd(parts).signed(false),
            (Op::Not, [inner]) => not(inner),
            (Op::Implies, [premise, conclusion]) => Shape::any([not(premise), conclusion.clone()]),
            (Op::Ite, [condition, then, otherwise]) => Shape::any([
                Shape::all([condition.clone(), then.clone()]),
                Shape::all([not(condition), otherwise.clone()]),
            ]),
            _ => return None,
        })
    }

    pub fn holds(&self, truths: Atoms) -> bool {
        match self {
            Shape::Atom(atom) => truths >> atom & 1 == 1,
            Shape::Not(inner) => !inner.holds(truths),
            Shape::All(parts) => parts.iter().all(|part| part.holds(truths)),
            Shape::Odd(parts) => parts.iter().fold(false, |odd, part| odd != part.holds(truths)),
        }
    }

    pub fn atoms(&self) -> Atoms {
        match self {
            Shape::Atom(atom) => 1 << atom,
            Shape::Not(inner) => inner.atoms(),
            Shape::All(parts) | Shape::Odd(parts) => {
                parts.iter().fold(0, |atoms, part| atoms | part.atoms())
            }
        }
    }
}
