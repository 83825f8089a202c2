//! Puts a tape's formulas and runs in the names of the source.

use entail_logic::{Evaluator, Model, Op, Pool, Term, TermMap, Value};
use entail_simplify::{Rewriter, Shrinker, Style};
use entail_systems::Trace;
use rustc_hash::FxHashMap;

use super::{Location, Run, Step, Tape};
use crate::wire;

/// Names with their values.
pub type State = Vec<(String, String)>;

/// How a source language says things.
pub trait Vocabulary {
    fn formula(&self, pool: &Pool, formula: Term) -> String;

    /// A variable that is true at the first step alone, if the source tells that step apart by cases.
    fn first_step(&self) -> Option<Term> {
        None
    }

    /// The least and the greatest value of an integer parameter, if its type has any.
    fn range(&self, _parameter: Term) -> Option<[Value; 2]> {
        None
    }

    /// Empty if the source has no word for it.
    fn predicate(&self, _name: &str) -> String {
        String::new()
    }

    /// The name of a predicate's parameter, and this value of it.
    fn argument(&self, _parameter: Term, _value: &Value) -> Option<(String, String)> {
        None
    }

    /// Of a source that is itself a transition system.
    fn states(&self, _pool: &Pool, _trace: &Trace) -> Vec<State> {
        Vec::new()
    }
}

impl Tape {
    /// `pool` is the one that the engines were given.
    pub fn spelled(self, pool: &Pool, vocabulary: &dyn Vocabulary) -> Tape {
        let (pool, mut images) = (&mut pool.clone(), TermMap::default());
        for (name, variable) in &self.aliases {
            if let Ok(symbol) = pool.declare(name, &[], pool.sort(*variable).clone()) {
                images.insert(pool.variable(symbol), *variable);
            }
        }
        let (shrinker, mut known) = (Shrinker::new(pool, &[]), FxHashMap::default());
        let mut spell = |pool: &mut Pool, text: &mut String| {
            let spelled = known.entry(std::mem::take(text)).or_insert_with_key(|text: &String| {
                let Some(formula) = wire::term(pool, text) else {
                    return text.clone();
                };
                let formula = pool.substitute(formula, &mut images);
                let formula = readable(pool, &shrinker, formula, vocabulary.first_step());
                let formula = without_ranges(pool, formula, vocabulary);
                vocabulary.formula(pool, formula)
            });
            text.clone_from(spelled);
        };
        let mut spelled = |mut step: Step| {
            let single = step.goal.iter_mut().chain(&mut step.fact);
            for statement in single.chain(&mut step.lemmas).chain(&mut step.opened) {
                spell(pool, &mut statement.formula);
                statement.predicate =
                    statement.predicate.as_deref().map(|name| vocabulary.predicate(name));
            }
            step.invariants.iter_mut().for_each(|invariant| spell(pool, invariant));
            if let Some(Run::Found(trace)) = &step.run {
                step.run = Some(Run::Spelled(match &self.locations[..] {
                    [] => vocabulary.states(pool, trace),
                    locations => facts(pool, trace, locations, vocabulary),
                }));
            }
            step
        };
        let mut tape = Tape::default();
        self.steps.into_iter().for_each(|step| tape.add(|| spelled(step)));
        Tape { left_out: tape.left_out + self.left_out, ..tape }
    }
}

/// An equivalent formula that is closer to what people write.
fn readable(pool: &mut Pool, shrinker: &Shrinker, formula: Term, first: Option<Term>) -> Term {
    let tidied = |pool: &mut Pool, formula: Term| {
        let style = Style { merge_equalities: true, ..Style::default() };
        let formula = Rewriter::new(pool, style).rewrite(formula);
        shrinker.polish(pool, formula)
    };
    let Some(first) = first.filter(|first| pool.constants(&[formula]).contains(first)) else {
        return tidied(pool, formula);
    };
    let [at_first, later] = [Term::TRUE, Term::FALSE].map(|truth| {
        let case = pool.substitute(formula, &mut TermMap::from_iter([(first, truth)]));
        tidied(pool, case)
    });
    pool.app(Op::Ite, &[first, at_first, later])
}

/// Leaves out the conjuncts that only say that a variable is within its type, unless they are all.
fn without_ranges(pool: &mut Pool, formula: Term, vocabulary: &dyn Vocabulary) -> Term {
    let is_of_type = |bound: Term| {
        let (Op::Le | Op::Lt | Op::Ge | Op::Gt, &[variable, limit]) =
            (pool.op(bound), pool.args(bound))
        else {
            return false;
        };
        let range = vocabulary.range(variable).filter(|_| pool.value(limit).is_some());
        range.zip(pool.as_variable(variable)).is_some_and(|(ends, symbol)| {
            ends.into_iter().all(|end| {
                let mut model = Model::default();
                model.set(symbol, end);
                Evaluator::new(&model).truth(pool, bound) == Some(true)
            })
        })
    };
    let (typed, others): (Vec<Term>, Vec<Term>) =
        pool.conjuncts(formula).into_iter().partition(|&conjunct| is_of_type(conjunct));
    if typed.is_empty() || others.is_empty() { formula } else { pool.and(others) }
}

/// For each step of a run through clauses, the facts that it holds.
fn facts(
    pool: &Pool,
    trace: &Trace,
    locations: &[Location],
    vocabulary: &dyn Vocabulary,
) -> Vec<State> {
    let state = |step: usize| {
        let is_held = |it: &&Location| trace.steps[step].get(it.flag) == Some(&Value::Bool(true));
        let held: Vec<&Location> = locations.iter().filter(is_held).collect();
        let places: Vec<String> =
            held.iter().map(|it| vocabulary.predicate(&it.predicate)).collect();
        let at = if places.is_empty() { "the start".into() } else { places.join(", ") };
        let mut state = vec![("(at)".to_string(), at)];
        for (location, place) in held.iter().zip(&places) {
            let argument = |&parameter: &Term| {
                let value = trace.value(pool, step, parameter)?;
                let (name, value) = vocabulary.argument(parameter, &value)?;
                Some((if held.len() > 1 { format!("{name} ({place})") } else { name }, value))
            };
            state.extend(location.parameters.iter().filter_map(argument));
        }
        state
    };
    (0..trace.steps.len()).map(state).collect()
}
