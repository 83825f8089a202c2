//! Confirms that no shorter formula of a grammar says the same, by listing them all.
//!
//! A formula is known here by its truth at up to 128 points. Of those that agree on all points only
//! a shortest is kept, since it can take the others' place anywhere. If none that is shorter than
//! the given formula agrees with it on the points, none is equivalent to it. So poor points can
//! lose the claim, but never make it false.

use entail_logic::{Evaluator, Form, Model, Op, Pool, Reading, Term};
use entail_solver::Budget;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Checked;

pub const MOST_POINTS: usize = u128::BITS as usize;
/// Twice the functions of four variables, so that those are always exhausted.
const MOST_FORMULAS: usize = 1 << 17;
const MOST_TOKENS: usize = 200;
const MOST_PAIRS: usize = 60_000_000;
const CONNECTIVES: &[Op] = &[Op::And, Op::Or, Op::Xor, Op::Eq, Op::Implies, Op::Not];

/// The formulas that are made of these atoms and their opposites: in this form, or without one, by
/// `not`, `and`, `or`, `xor`, `=>` and `=`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grammar {
    pub atoms: Vec<Term>,
    pub form: Option<Form>,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotShortest {
    /// This one is shorter, and agrees at the points.
    Rival(Term),
    Unexhausted,
}

/// No formula of the grammar that is equivalent to this one has fewer tokens.
pub fn shortest(
    pool: &mut Pool,
    formula: Term,
    grammar: Grammar,
    points: &[Model],
    budget: &Budget,
) -> Result<Checked<Grammar>, NotShortest> {
    let mut points: Vec<_> = points.iter().take(MOST_POINTS).map(Evaluator::new).collect();
    let all = u128::MAX.checked_shr((MOST_POINTS - points.len()) as u32).unwrap_or(0);
    let mut leaf = |pool: &Pool, term: Term| {
        let add = |truths: u128, point: &mut Evaluator<&Model>| {
            Some(truths << 1 | u128::from(point.truth(pool, term)?))
        };
        let truths = points.iter_mut().try_fold(0, add).ok_or(NotShortest::Unexhausted)?;
        Ok(Leaf { term, truths, tokens: grammar.reading.tokens(pool, term) })
    };
    let goal = leaf(pool, formula)?;
    if goal.tokens > MOST_TOKENS {
        return Err(NotShortest::Unexhausted);
    }
    let mut leaves = vec![leaf(pool, Term::FALSE)?, leaf(pool, Term::TRUE)?];
    for &atom in &grammar.atoms {
        let opposite = pool.opposite(atom);
        leaves.extend([leaf(pool, atom)?, leaf(pool, opposite)?]);
    }
    let list = |pool: &mut Pool, leaves: &[Leaf], connectives, keeps_all| {
        let mut list = Listing::new(grammar.reading, all, goal, leaves, keeps_all);
        list.exhaust(pool, leaves, connectives, budget).map(|()| list)
    };
    let (inner, outer): (&[Op], &[Op]) = match grammar.form {
        None => (&[], CONNECTIVES),
        Some(Form::Negation) => (&[], &[Op::And, Op::Or]),
        Some(Form::Disjunctive) => (&[Op::And], &[Op::Or]),
        Some(Form::Conjunctive) => (&[Op::Or], &[Op::And]),
    };
    if let [op] = inner {
        leaves = list(pool, &leaves, inner, true)?.primes(pool, *op);
    }
    list(pool, &leaves, outer, false)?;
    Ok(Checked::bare(grammar))
}

#[derive(Clone, Copy)]
struct Leaf {
    term: Term,
    truths: u128,
    tokens: usize,
}

#[derive(Clone, Copy)]
enum Made {
    Leaf(Term),
    /// Of the formulas at these positions. `not` uses only the first.
    By(Op, usize, usize),
}

/// A formula's truths, and its position.
type Entry = (u128, usize);

struct Listing {
    reading: Reading,
    /// A bit for each point.
    all: u128,
    goal: Leaf,
    /// A longer formula cannot be an operand of one that is shorter than the goal, but it can still
    /// grow into one, by more operands.
    longest_operand: usize,
    made: Vec<Made>,
    tokens: FxHashMap<u128, usize>,
    /// Each by its length.
    formulas: Vec<Vec<Entry>>,
    /// Runs of `and`, then of `or`, by their length without the sign, where that is written once.
    runs: [Vec<Vec<Entry>>; 2],
    in_runs: [FxHashSet<u128>; 2],
}

impl Listing {
    fn new(reading: Reading, all: u128, goal: Leaf, leaves: &[Leaf], keeps_all: bool) -> Listing {
        let varying = leaves.iter().filter(|it| it.term.as_bool().is_none());
        let least = varying.map(|it| it.tokens).min().filter(|_| !keeps_all);
        let levels = vec![Vec::new(); goal.tokens];
        Listing {
            reading,
            all,
            goal,
            longest_operand: goal.tokens.saturating_sub(least.map_or(0, |least| least + 2)),
            made: Vec::new(),
            tokens: FxHashMap::default(),
            formulas: levels.clone(),
            runs: [levels.clone(), levels],
            in_runs: Default::default(),
        }
    }

    fn exhaust(
        &mut self,
        pool: &mut Pool,
        leaves: &[Leaf],
        connectives: &[Op],
        budget: &Budget,
    ) -> Result<(), NotShortest> {
        let mut pairs = 0;
        for tokens in 1..self.goal.tokens {
            for leaf in leaves.iter().filter(|leaf| leaf.tokens == tokens) {
                self.offer(pool, leaf.truths, tokens, Made::Leaf(leaf.term))?;
            }
            for &op in connectives {
                for (lefts, rights) in self.operands(op, tokens) {
                    pairs += lefts.len() * rights.len();
                    if pairs > MOST_PAIRS || budget.is_spent() {
                        return Err(NotShortest::Unexhausted);
                    }
                    for &(a, left) in &lefts {
                        for &(b, right) in &rights {
                            let truths = applied(op, a, b) & self.all;
                            self.offer(pool, truths, tokens, Made::By(op, left, right))?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// The lists of operands that `op` joins into formulas of this length.
    fn operands(&self, op: Op, tokens: usize) -> Vec<(Vec<Entry>, Vec<Entry>)> {
        if op == Op::Not {
            return vec![(self.formulas[tokens - 1].clone(), vec![(0, 0)])];
        }
        let runs = run_of(op).map(|kind| &self.runs[kind]);
        // The shorter operand comes last, where the order makes no difference.
        let splits = (1..tokens - 1).map(|left| (left, tokens - 1 - left));
        let splits = splits.filter(|&(left, right)| {
            (left >= right || op == Op::Implies) && !self.formulas[right].is_empty()
        });
        let lists = |(left, right): (usize, usize)| {
            let mut lefts = self.formulas[left].clone();
            lefts.extend(runs.into_iter().flat_map(|runs| &runs[left]));
            (lefts, self.formulas[right].clone())
        };
        splits.map(lists).collect()
    }

    #[inline]
    fn offer(&mut self, pool: &mut Pool, truths: u128, tokens: usize, made: Made) -> Offered {
        let goal = self.goal.truths;
        let may_lead_there = truths & goal == truths || truths & goal == goal;
        if tokens > self.longest_operand && !may_lead_there && truths != !goal & self.all {
            return Ok(());
        }
        self.keep(pool, truths, tokens, made)
    }

    fn keep(&mut self, pool: &mut Pool, truths: u128, tokens: usize, made: Made) -> Offered {
        let is_new = !self.tokens.contains_key(&truths);
        let is_shortest = is_new || self.tokens[&truths] == tokens;
        let run = match made {
            Made::By(op, ..) if is_shortest && self.reading.writes_once(op) => run_of(op),
            _ => None,
        };
        let run = run.filter(|&kind| self.in_runs[kind].insert(truths));
        if !is_new && run.is_none() {
            return Ok(());
        }
        let entry = (truths, self.made.len());
        self.made.push(made);
        if truths == self.goal.truths {
            return Err(NotShortest::Rival(self.term(pool, entry.1)));
        }
        if let Some(kind) = run {
            self.runs[kind][tokens - 1].push(entry);
        }
        self.tokens.insert(truths, tokens);
        // A constant operand only makes a formula longer.
        if is_new && truths != 0 && truths != self.all {
            self.formulas[tokens].push(entry);
        }
        if self.tokens.len() > MOST_FORMULAS { Err(NotShortest::Unexhausted) } else { Ok(()) }
    }

    /// The conjunctions that imply the goal, or the disjunctions that it implies, without those
    /// that one no longer includes.
    fn primes(&self, pool: &mut Pool, op: Op) -> Vec<Leaf> {
        let within = |a: u128, b: u128| if op == Op::And { a & b == a } else { a & b == b };
        let mut primes: Vec<Leaf> = Vec::new();
        for (tokens, formulas) in self.formulas.iter().enumerate() {
            for &(truths, position) in formulas {
                let is_prime = || !primes.iter().any(|prime| within(truths, prime.truths));
                if within(truths, self.goal.truths) && is_prime() {
                    primes.push(Leaf { term: self.term(pool, position), truths, tokens });
                }
            }
        }
        primes
    }

    fn term(&self, pool: &mut Pool, position: usize) -> Term {
        match self.made[position] {
            Made::Leaf(term) => term,
            Made::By(op, left, right) => {
                let operands = &[left, right][..if op == Op::Not { 1 } else { 2 }];
                let operands: Vec<Term> = operands.iter().map(|&it| self.term(pool, it)).collect();
                pool.app(op, &operands)
            }
        }
    }
}

type Offered = Result<(), NotShortest>;

fn run_of(op: Op) -> Option<usize> {
    [Op::And, Op::Or].iter().position(|&it| it == op)
}

fn applied(op: Op, a: u128, b: u128) -> u128 {
    match op {
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Eq => !(a ^ b),
        Op::Implies => !a | b,
        _ => !a,
    }
}
