//! Checks a solver's model by evaluating the script itself on lists, whatever the encoding was.

mod machine;
mod model;

use entail_logic::smtlib::Syntax;
use entail_logic::{Cases, Estimate, Op, Pool, Scope, Sort, Span, Term, TermSet, infix};
use machine::Machine;
use model::Model;

use crate::{CommandKind, Encoded, Operation, Script};

/// For all assertions of a check together. One of them may use half of what is left.
const STEPS: usize = 400_000;
/// How often [`refuted_by_lists`] tries a formula, and with how many steps in all.
const TRIALS: usize = 100;
const TRIAL_STEPS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Confirmation {
    /// Every assertion is true of these values.
    Confirmed,
    /// This assertion is false of them.
    Refuted(Span),
    /// Why evaluation cannot tell.
    Undecided(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The constants that the assertions use, in the order of their declarations. Then the first
    /// points at which they use a function, or an operation where it is unspecified.
    pub values: Vec<(String, String)>,
    pub confirmation: Confirmation,
}

/// Evaluates the assertions at a check, counted from 0, in what `get-model` printed. `encoded` is
/// what the solver ran, and gives only the names.
pub fn confirm(script: &Script, check: usize, model: &str, encoded: &Encoded) -> Counterexample {
    let Ok(syntax) = Syntax::parse(model) else {
        let confirmation = Confirmation::Undecided("the solver's model cannot be read".into());
        return Counterexample { values: Vec::new(), confirmation };
    };
    let (pool, mut printed) = (&script.pool, Pool::new());
    let mut machine = Machine::new(Some(Model::read(&mut printed, &syntax, encoded)));
    for command in &script.commands {
        if let CommandKind::Define(all) = &command.kind {
            machine.definitions.extend(all.iter().map(|it| (it.symbol, it)));
        }
    }
    let assertions = script.assertions_at(check);
    let mut used = reached(pool, &machine, assertions.iter().map(|it| it.0).collect());
    // An array has one value only if its indices have no end.
    let is_index = |sort: &Sort| matches!(sort, Sort::Array(parts) if !parts.0.has_literals());
    machine.lists_elements =
        !Sort::parts(used.iter().map(|&it| pool.sort(it))).into_iter().any(is_index);
    used.retain(|&term| {
        let is_declared =
            |symbol| !pool.signature(symbol).bound && !machine.definitions.contains_key(&symbol);
        pool.as_variable(term).is_some_and(is_declared) && Operation::of(pool, term).is_none()
    });
    used.sort_by_key(|&term| pool.op(term));
    machine.workspace().steps_left = STEPS;
    let shown = |constant: Term| {
        let value = machine.estimate(pool, constant, &mut Scope::default());
        Some((pool.name(pool.as_variable(constant)?).into(), infix::value_text(value.exact()?)))
    };
    let mut values: Vec<_> = used.into_iter().filter_map(shown).collect();

    let (mut confirmation, mut steps_left) = (Confirmation::Confirmed, STEPS);
    for (assertion, span) in assertions {
        let truth = machine.truth(pool, assertion, Scope::default(), &mut steps_left, 2);
        if truth == Some(false) {
            confirmation = Confirmation::Refuted(span);
            break;
        } else if truth.is_none() && confirmation == Confirmation::Confirmed {
            confirmation =
                Confirmation::Undecided(String::from(match machine.workspace().steps_left {
                    _ if pool.binder_depth(assertion) > 0 => {
                        "a quantifier has too many cases to evaluate"
                    }
                    0 => "the values are too large to evaluate",
                    _ => "an assertion uses something that cannot be evaluated",
                }));
        }
    }
    values.append(&mut machine.choices);
    Counterexample { values, confirmation }
}

/// All subterms, through recursive definitions too.
fn reached(pool: &Pool, machine: &Machine, mut pending: Vec<Term>) -> Vec<Term> {
    let mut seen = TermSet::default();
    while let Some(term) = pending.pop() {
        if seen.insert(term) {
            pending.extend(pool.args(term));
            if let Op::Apply(symbol) = pool.op(term) {
                pending.extend(machine.definitions.get(&symbol).map(|definition| definition.body));
            }
        }
    }
    seen.into_iter().collect()
}

/// Whether some small lists make a closed formula false, with the helpers as Silicon means them.
/// A law of lists holds whatever the values out of range are, so they are chosen at random.
pub(crate) fn refuted_by_lists(pool: &Pool, formula: Term) -> bool {
    let (variables, body) = match (pool.op(formula), pool.args(formula)) {
        (Op::Forall, [variables @ .., body]) => (variables, *body),
        _ => (&[][..], formula),
    };
    let (mut machine, mut random) = (Machine::new(None), fastrand::Rng::with_seed(0));
    let mut steps_left = TRIAL_STEPS;
    (0..if variables.is_empty() { 1 } else { TRIALS }).any(|trial| {
        let pick = |&variable: &Term| {
            let value = machine.random(pool.sort(variable), 1 << (trial % 4), &mut random);
            (variable, value.map_or(Estimate::Unknown, Estimate::Exact))
        };
        let scope = Scope::of(variables.iter().map(pick));
        machine.truth(pool, body, scope, &mut steps_left, 8) == Some(false)
    })
}
