//! One way through the branches of a clause.

use entail_logic::{Evaluator, Op, Pool, Term, TermMap, TermSet};
use entail_solver::SolverModel;

#[derive(Clone, Default)]
pub(super) struct Path {
    /// Atoms of the clause or their negations, which together imply it.
    literals: Vec<Term>,
    /// The formulas within these atoms, with the truth values that the literals give them.
    choices: Vec<(Term, bool)>,
}

impl Path {
    /// The way that the model takes. `None` if that is beyond our evaluator.
    pub fn of(pool: &mut Pool, model: &mut Evaluator<SolverModel>, formula: Term) -> Option<Path> {
        let (mut path, mut seen, mut pending) =
            (Path::default(), TermSet::default(), vec![formula]);
        while let Some(term) = pending.pop() {
            if pool.value(term).is_some() || !seen.insert(term) {
                continue;
            }
            let (op, args) = (pool.op(term), pool.args(term).to_vec());
            let truth = if pool.is_bool(term) { Some(model.truth(pool, term)?) } else { None };
            match (op, truth) {
                (Op::And | Op::Or | Op::Implies, Some(truth)) if truth != (op == Op::And) => {
                    let decides = |&(position, arg): &(usize, Term)| {
                        let is_premise = op == Op::Implies && position + 1 < args.len();
                        model.truth(pool, arg) == Some(truth != is_premise)
                    };
                    let deciding = args.iter().copied().enumerate().filter(decides).map(|it| it.1);
                    pending.push(deciding.min_by_key(|it| (!seen.contains(it), pool.depth(*it)))?);
                }
                (Op::And | Op::Or | Op::Implies | Op::Not | Op::Xor, _) => pending.extend(args),
                (Op::Eq | Op::Distinct, _) if pool.is_bool(args[0]) => pending.extend(args),
                (Op::Ite, _) => {
                    let is_taken = model.truth(pool, args[0])?;
                    path.choices.extend(truth.is_none().then_some((args[0], is_taken)));
                    pending.extend([args[0], args[2 - usize::from(is_taken)]]);
                }
                _ => {
                    path.literals.extend(truth.map(|it| if it { term } else { pool.not(term) }));
                    for &arg in args.iter().filter(|_| !op.is_quantifier()) {
                        if pool.is_bool(arg) {
                            path.choices.push((arg, model.truth(pool, arg)?));
                        }
                        pending.push(arg);
                    }
                }
            }
        }
        Some(path)
    }

    /// Its literals, with the branch that is taken in place of each `ite`.
    pub fn straight(&self, pool: &mut Pool) -> Vec<Term> {
        let choices = self.choices.iter();
        let mut images = choices.map(|&(it, truth)| (it, Term::from_bool(truth))).collect();
        let straight = |&literal: &Term| {
            let is_negated = pool.op(literal) == Op::Not;
            let atom = if is_negated { pool.args(literal)[0] } else { literal };
            let atom = with_straight_operands(pool, atom, &mut images);
            if is_negated { pool.not(atom) } else { atom }
        };
        self.literals.iter().map(straight).collect()
    }
}

fn with_straight_operands(pool: &mut Pool, term: Term, images: &mut TermMap<Term>) -> Term {
    let (op, args) = (pool.op(term), pool.args(term).to_vec());
    if args.is_empty() || op.is_quantifier() {
        return term;
    }
    let args: Vec<Term> = args.into_iter().map(|arg| straight(pool, arg, images)).collect();
    pool.app(op, &args)
}

fn straight(pool: &mut Pool, term: Term, images: &mut TermMap<Term>) -> Term {
    if let Some(&known) = images.get(&term) {
        return known;
    }
    let image = match (pool.op(term), pool.args(term)) {
        (Op::Ite, &[condition, then, otherwise])
            if let Some(is_taken) = images.get(&condition).unwrap_or(&condition).as_bool() =>
        {
            straight(pool, if is_taken { then } else { otherwise }, images)
        }
        _ => with_straight_operands(pool, term, images),
    };
    images.insert(term, image);
    image
}
