//! One clause applied to concrete facts: by evaluation where that works, and else by a solver.

use entail_logic::{Evaluator, Model, Op, Pool, Term, TermSet, Value};
use entail_solver::{Answer, Budget, Solver};
use entail_systems::Clause;

use super::Dice;

/// Sets of random values that are tried before the solver is asked.
const THROWS: usize = 3;
/// The most variables to which the solver is asked to give a random value.
const WISHES: usize = 6;

pub(super) struct Rule<'s> {
    pub clause: &'s Clause,
    /// Each variable that is no argument of a premise: its definition, or none if it is free.
    plan: Vec<(Term, Option<Term>)>,
    /// The conjuncts that the premises alone decide.
    guard: Term,
}

/// The variable that a conjunct defines, and its value.
fn definitions(pool: &Pool, conjunct: Term) -> Vec<(Term, Term)> {
    let mut all = match (pool.op(conjunct), pool.args(conjunct)) {
        (Op::Eq, &[a, b]) => vec![(a, b), (b, a)],
        (Op::Not, &[variable]) => vec![(variable, Term::FALSE)],
        _ => vec![(conjunct, Term::TRUE)],
    };
    all.retain(|&(variable, _)| pool.as_variable(variable).is_some());
    all
}

impl<'s> Rule<'s> {
    pub fn new(pool: &mut Pool, clause: &'s Clause) -> Rule<'s> {
        let mut known: TermSet =
            clause.body.iter().flat_map(|premise| &premise.arguments).copied().collect();
        let conjuncts = pool.conjuncts(clause.constraint);
        let mut waiting: Vec<(Term, Term, Vec<Term>)> = (conjuncts.iter())
            .flat_map(|&conjunct| definitions(pool, conjunct))
            .map(|(variable, value)| (variable, value, pool.constants(&[value])))
            .collect();
        // A variable with a definition is chosen freely only as a last resort.
        let mut open = pool.constants(&clause.terms());
        let defined: TermSet = waiting.iter().map(|&(variable, ..)| variable).collect();
        open.sort_by_key(|variable| defined.contains(variable));
        let (mut open, mut plan, mut guard) = (open.into_iter(), Vec::new(), None);
        loop {
            let before = plan.len();
            waiting.retain(|(variable, value, needs)| {
                if needs.iter().all(|need| known.contains(need)) && known.insert(*variable) {
                    plan.push((*variable, Some(*value)));
                }
                !known.contains(variable)
            });
            if plan.len() > before {
                continue;
            }
            let guard = *guard.get_or_insert_with(|| {
                let is_open =
                    |&term: &Term| pool.as_variable(term).is_some() && !known.contains(&term);
                let mut undecided = TermSet::default();
                for term in pool.postorder(&conjuncts) {
                    if is_open(&term) || pool.args(term).iter().any(|arg| undecided.contains(arg)) {
                        undecided.insert(term);
                    }
                }
                pool.and(conjuncts.iter().copied().filter(|part| !undecided.contains(part)))
            });
            match open.find(|&variable| known.insert(variable)) {
                Some(free) => plan.push((free, None)),
                None => return Rule { clause, plan, guard },
            }
        }
    }

    pub fn variables(&self) -> usize {
        self.plan.len() + self.clause.body.iter().map(|p| p.arguments.len()).sum::<usize>()
    }

    /// Values of the clause's constants that fit these premises. `Err(true)` if there are none.
    pub fn evaluate(
        &self,
        pool: &Pool,
        premises: &[&[Value]],
        dice: &mut Dice,
    ) -> Result<Model, bool> {
        let arguments = || {
            let pairs = self.clause.body.iter().zip(premises);
            pairs.flat_map(|(premise, values)| premise.arguments.iter().copied().zip(*values))
        };
        for _ in 0..THROWS {
            let mut model = Evaluator::new(Model::default());
            for (argument, value) in arguments() {
                if let Some(symbol) = pool.as_variable(argument) {
                    model.interpretation_mut().set(symbol, value.clone());
                }
            }
            for &(variable, definition) in &self.plan {
                let value = match definition {
                    Some(definition) => model.value(pool, definition).ok_or(true)?.clone(),
                    None => dice.value(pool.sort(variable)),
                };
                model.interpretation_mut().set(pool.as_variable(variable).ok_or(true)?, value);
            }
            if model.truth(pool, self.guard) != Some(true) {
                return Err(true);
            }
            if model.truth(pool, self.clause.constraint) == Some(true)
                && arguments().all(|(argument, value)| model.value(pool, argument) == Some(value))
            {
                return Ok(model.into_interpretation());
            }
        }
        Err(self.plan.iter().all(|(_, definition)| definition.is_some()))
    }

    /// A model of what the solver holds, with random values where it allows them.
    pub fn solve(
        &self,
        pool: &mut Pool,
        solver: &mut Solver,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Option<Model> {
        let free =
            self.plan.iter().filter(|(_, value)| value.is_none() && self.clause.head.is_some());
        let wish = |&(variable, _): &(Term, _)| {
            let value = pool.literal(dice.value(pool.sort(variable)));
            pool.eq(variable, value)
        };
        let mut wishes: Vec<Term> = free.map(wish).collect();
        dice.random.shuffle(&mut wishes);
        wishes.truncate(WISHES);
        loop {
            match solver.check_assuming(pool, &wishes, budget) {
                Answer::Sat => return solver.model_of(pool, &self.clause.terms()),
                Answer::Unsat => {
                    let core = Some(solver.core()).filter(|core| !core.is_empty())?;
                    wishes.retain(|wish| !core.contains(wish));
                }
                Answer::Unknown(_) => return None,
            }
        }
    }
}
