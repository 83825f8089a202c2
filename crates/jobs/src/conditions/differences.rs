//! What tells two conditions apart besides their truth: values to try, and lost guards.

use std::time::Duration;

use entail_api::{Direction, ImpliesAnswer, ImpliesVerdict};
use entail_check::{Assignment, Decision, decide};
use entail_conditions::{Danger, Form, Hazard, Origin, Quantity};
use entail_logic::{Evaluator, Fault, Model, Op, Pool, Sort, Term};
use entail_work::Work;
use entail_work::conditions::Read;

const NAMES: [&str; 2] = ["A", "B"];
/// For each question that only makes the answer easier to read.
const BRIEFLY: Duration = Duration::from_millis(500);
/// Values up to this are preferred.
const SMALL: i32 = 127;

/// Where neither condition is defined, what they would give is of no interest.
pub(crate) fn scope(pool: &mut Pool, read: &Read) -> Term {
    let defined = [0, 1].map(|it| read.condition(it).defined(pool));
    pool.or(defined)
}

/// `models` are the countermodels of the two directions.
pub(crate) fn describe(
    work: &mut Work,
    pool: &mut Pool,
    read: &Read,
    answer: &mut ImpliesAnswer,
    models: [Option<Model>; 2],
) {
    let verdicts = [answer.forward.verdict, answer.backward.verdict];
    let mut warned = [false; 2];
    let directions = [&mut answer.forward, &mut answer.backward].into_iter().zip(models);
    for (premise, (direction, model)) in directions.enumerate() {
        if let Some(side) =
            model.and_then(|it| show_values(work, pool, read, premise, direction, it))
        {
            warned[side] = true;
        }
    }
    // Nearly every sum can overflow. That is news only if the two are otherwise the same.
    let are_equivalent = verdicts == [ImpliesVerdict::Holds; 2];
    for side in [0, 1].into_iter().filter(|&it| !warned[it]) {
        warn_of_lost_guard(work, pool, read, side, are_equivalent);
    }
    if verdicts.contains(&ImpliesVerdict::Fails) {
        warn_of_unmodelled(work, read);
    }
}

/// Prefers small values at which both are defined. Gives the side that is not, if it warns of one.
fn show_values(
    work: &mut Work,
    pool: &mut Pool,
    read: &Read,
    premise: usize,
    direction: &mut Direction,
    mut model: Model,
) -> Option<usize> {
    let [from, to] = [premise, 1 - premise].map(|it| read.condition(it));
    let parts = [from.truth, pool.not(to.truth), scope(pool, read)];
    let (separates, defined) = (pool.and(parts), [from, to].map(|it| it.defined(pool)));
    let soundly = pool.and([separates, defined[0], defined[1]]);
    let (decision, is_forced) = match find(work, pool, read, soundly) {
        found @ Decision::Satisfied(_) => (found, false),
        other => (find(work, pool, read, separates), matches!(other, Decision::Unsatisfiable)),
    };
    if let Decision::Satisfied(found) = decision
        && let Assignment { values, model: Some(nicer) } = found.into_witness()
    {
        (direction.model, model) = (Some(values), nicer);
    }
    direction.values = read.bindings(pool, &model);

    let (side, hazard) = [0, 1]
        .into_iter()
        .find_map(|it| Some((it, striking(pool, &read.condition(it).hazards, &model)?)))?;
    let claim = format!("{} implies {}", NAMES[premise], NAMES[1 - premise]);
    let start = if is_forced {
        format!("\"{claim}\" fails only where")
    } else {
        format!("at the values against \"{claim}\",")
    };
    let wraps = if hazard.danger == Danger::Overflow { ", which is taken to wrap" } else { "" };
    let message = format!(
        "{start} {} is undefined: `{}` {}{wraps}",
        NAMES[side],
        hazard.text,
        hazard.danger.words()
    );
    read.warn(work, side, Fault::new(hazard.span, message));
    Some(side)
}

fn striking<'h>(pool: &Pool, hazards: &'h [Hazard], model: &Model) -> Option<&'h Hazard> {
    let mut evaluator = Evaluator::new(model);
    let mut is = |term, truth| evaluator.truth(pool, term) == Some(truth);
    hazards
        .iter()
        .find(|it| it.danger != Danger::Unknown && is(it.reached, true) && is(it.harmless, false))
}

fn find(work: &Work, pool: &mut Pool, read: &Read, formula: Term) -> Decision {
    let any = decide(&work.context, pool, formula, &work.budget.share(0.3).within(2 * BRIEFLY));
    if !matches!(any, Decision::Satisfied(_)) {
        return any;
    }
    for most in [3, SMALL] {
        let small = smallness(pool, read, most);
        let nicer = pool.and([formula, small]);
        if let found @ Decision::Satisfied(_) =
            decide(&work.context, pool, nicer, &work.budget.share(0.1).within(BRIEFLY))
        {
            return found;
        }
    }
    any
}

fn smallness(pool: &mut Pool, read: &Read, most: i32) -> Term {
    let mut bounds = Vec::new();
    for quantity in read.conditions.quantities() {
        let (term, sort) = (quantity.term, pool.sort(quantity.term).clone());
        let (order, least) = match (&sort, quantity.form) {
            (Sort::BitVec(_), Form::Plain) => (Op::BvSle, -most),
            (Sort::BitVec(_), Form::Unsigned | Form::Pointer) => (Op::BvUle, 0),
            (Sort::Int | Sort::Real, Form::Plain) => (Op::Le, -most),
            _ => continue,
        };
        let [least, most] = [least, most].map(|it| pool.number(&sort, it));
        bounds.extend([[least, term], [term, most]].map(|it| pool.app(order, &it)));
    }
    pool.and(bounds)
}

/// Looks for values at which this side goes wrong and the other does not.
fn warn_of_lost_guard(
    work: &mut Work,
    pool: &mut Pool,
    read: &Read,
    side: usize,
    counts_overflow: bool,
) {
    let (own, other) = (read.condition(side), read.condition(1 - side));
    let other_is_fine = other.avoids(pool, |_| true);
    let tested = pool.postorder(&[own.truth, other.truth]);
    let matters = |hazard: &&Hazard| match hazard.danger {
        Danger::Overflow => counts_overflow,
        // A pointer that neither side tests is known to be set.
        Danger::Null => pool.args(hazard.harmless).iter().all(|it| tested.contains(it)),
        Danger::Unknown => other
            .hazards
            .iter()
            .any(|it| it.harmless == hazard.harmless && is_guarded(pool, read, it)),
        _ => true,
    };
    let hazards: Vec<&Hazard> = own.hazards.iter().filter(matters).collect();
    let strike = |it: &&Hazard| {
        let harms = pool.not(it.harmless);
        let is_alone = if it.danger == Danger::Unknown { own.defined(pool) } else { Term::TRUE };
        pool.and([it.reached, harms, is_alone])
    };
    let strikes: Vec<Term> = hazards.iter().map(strike).collect();
    let any = pool.or(strikes.iter().copied());
    let formula = pool.and([other_is_fine, any]);
    if formula == Term::FALSE {
        return;
    }
    let (name, other_name) = (NAMES[side], NAMES[1 - side]);
    let model = match find(work, pool, read, formula) {
        Decision::Satisfied(found) => found.into_witness().model,
        Decision::Unsatisfiable => return,
        Decision::Unknown(_) => None,
    };
    let struck = model.as_ref().and_then(|model| {
        let at =
            strikes.iter().position(|&it| Evaluator::new(model).truth(pool, it) == Some(true))?;
        Some((hazards[at], read.bindings(pool, model)))
    });
    let Some((hazard, bindings)) = struck else {
        let message = format!("whether {name} is defined wherever {other_name} is was not decided");
        return read.warn(work, side, Fault::new(own.span, message));
    };
    let message = match hazard.danger {
        Danger::Unknown => {
            format!("{name} evaluates `{}` where a guard keeps {other_name} from it", hazard.text)
        }
        danger => format!(
            "{name} can be undefined where {other_name} is not: `{}` {}",
            hazard.text,
            danger.words()
        ),
    };
    let values: Vec<String> = bindings
        .iter()
        .filter(|it| it.name != hazard.text)
        .take(8)
        .map(|it| format!("{} = {}", it.name, it.value))
        .collect();
    let fault = Fault::new(hazard.span, message);
    read.warn(
        work,
        side,
        if values.is_empty() {
            fault
        } else {
            fault.with_hint(format!("try {}", values.join(", ")))
        },
    );
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|it| !it.is_empty() && *it != "self")
}

/// Whether a test before it looks at one of its names, as `i < n` does for `a[i]`.
fn is_guarded(pool: &Pool, read: &Read, hazard: &Hazard) -> bool {
    let before = pool.postorder(&[hazard.reached]);
    let mut tested = read.conditions.quantities().into_iter().filter(|it| {
        before.contains(&it.term) || it.is_none != Term::FALSE && before.contains(&it.is_none)
    });
    tested.any(|it| names(&it.text).any(|name| names(&hazard.text).any(|it| it == name)))
}

/// `strlen(s)` may be any number, whatever `s[0]` is.
fn warn_of_unmodelled(work: &mut Work, read: &Read) {
    let texts = &read.conditions.texts;
    let unmodelled = [0, 1].into_iter().flat_map(|side| {
        let own = texts[side].quantities.iter();
        own.filter(|it| it.origin == Origin::Unmodelled).map(move |it| (side, it))
    });
    let lone = unmodelled
        .clone()
        .find(|(side, it)| texts[1 - side].quantities.iter().all(|other| other.term != it.term));
    if let Some((side, it)) =
        lone.or_else(|| unmodelled.clone().find(|it| is_entangled(read, it.1)))
    {
        let message = format!(
            "`{}` is read as an opaque value, so the values that tell A and B apart may never occur",
            it.text
        );
        read.warn(work, side, Fault::new(it.span, message));
    }
}

/// Whether its operands are also used outside it, as `c` is in `isdigit(c) && c > 5`.
fn is_entangled(read: &Read, quantity: &Quantity) -> bool {
    let quantities = read.conditions.quantities();
    let is_operand = |name: &str| {
        names(&quantity.text).any(|it| it == name) && quantities.iter().any(|it| it.text == name)
    };
    [0, 1]
        .into_iter()
        .any(|side| names(&read.condition(side).text.replace(&quantity.text, " ")).any(is_operand))
}
