//! Checks a solver's model by evaluating the script itself on lists, whatever the encoding was.

mod builtins;
mod helpers;
mod interval;
mod machine;
mod model;
mod quantifiers;
mod sorts;
mod value;

use std::collections::BTreeSet;

use entail_logic::Span;
use entail_logic::smtlib::Syntax;
use machine::Machine;
use model::Model;
use value::Value;

use crate::{Encoded, FunctionId, Head, Meaning, Script, Term, TermKind};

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
    let model = Model::read(&syntax, script, encoded);
    let mut machine = Machine::new(script, check, Some(&model));
    let assertions = script.assertions_at(check);

    machine.steps_left = STEPS;
    let shown = |id: FunctionId| {
        let value = machine.function(id, Vec::new())?.text(script)?;
        Some((script.functions[id].name.clone(), value))
    };
    let mut values: Vec<_> = constants(script, &assertions).into_iter().filter_map(shown).collect();

    let (mut confirmation, mut steps_left) = (Confirmation::Confirmed, STEPS);
    for assertion in assertions {
        let granted = steps_left / 2;
        machine.steps_left = granted;
        let truth = machine.value(assertion, &mut Vec::new()).truth();
        steps_left -= granted - machine.steps_left;
        if truth == Some(false) {
            confirmation = Confirmation::Refuted(assertion.span);
            break;
        } else if truth.is_none() && confirmation == Confirmation::Confirmed {
            confirmation = Confirmation::Undecided(obstacle(assertion, machine.steps_left).into());
        }
    }
    values.append(&mut machine.choices);
    Counterexample { values, confirmation }
}

fn obstacle(assertion: &Term, steps_left: usize) -> &'static str {
    if assertion.descendants().any(|term| matches!(term.kind, TermKind::Quantifier(_))) {
        "a quantifier has too many cases to evaluate"
    } else if steps_left == 0 {
        "the values are too large to evaluate"
    } else {
        "an assertion uses something that cannot be evaluated"
    }
}

/// The declared constants that terms use, through definitions too.
fn constants(script: &Script, terms: &[&Term]) -> BTreeSet<FunctionId> {
    let (mut pending, mut used) = (terms.to_vec(), BTreeSet::new());
    while let Some(term) = pending.pop() {
        pending.extend(term.children());
        if let TermKind::Apply(Head::Function(id), _) = term.kind
            && used.insert(id)
            && let Meaning::Defined { body, .. } = &script.functions[id].meaning
        {
            pending.push(body);
        }
    }
    used.retain(|&id| {
        let function = &script.functions[id];
        function.parameters.is_empty() && matches!(function.meaning, Meaning::Declared)
    });
    used
}

/// Whether some small lists make a closed formula false, with the helpers as Silicon means them.
/// A law of lists holds whatever the values out of range are, so they are chosen at random.
pub(crate) fn refuted_by_lists(script: &Script, formula: &Term) -> bool {
    let (variables, body) = match &formula.kind {
        TermKind::Quantifier(all) if all.universal => (&all.variables[..], &all.body),
        _ => (&[][..], formula),
    };
    let mut machine = Machine::new(script, usize::MAX, None);
    let mut random = fastrand::Rng::with_seed(0);
    let mut steps_left = TRIAL_STEPS;
    (0..if variables.is_empty() { 1 } else { TRIALS }).any(|trial| {
        let mut pick = |sort| machine.sorts.random(sort, 1 << (trial % 4), &mut random);
        let mut scope = variables.iter().map(|(name, sort)| (&**name, pick(sort))).collect();
        let granted = steps_left / 8;
        machine.steps_left = granted;
        let truth = machine.value(body, &mut scope).truth();
        steps_left -= granted - machine.steps_left;
        truth == Some(false)
    })
}
