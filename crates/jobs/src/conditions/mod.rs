//! What the jobs on formulas add for conditions in C and Python.

pub(crate) mod differences;
pub(crate) mod wording;

use entail_check::{Checker, Decision, decide};
use entail_logic::{Fault, Pool, Term};
use entail_work::Work;
use entail_work::conditions::Read;

/// The formula in the language, if that text is proved to mean it. It need not be safe to run.
pub(crate) fn restated(
    work: &Work,
    pool: &mut Pool,
    read: &mut Read,
    formula: Term,
) -> Option<String> {
    let text = read.mention(pool, formula)?;
    let meaning = read.conditions.reread(pool, &text).ok()?.truth;
    Checker::interim(&work.context, &work.budget).projection(pool, [formula, meaning], &[]).ok()?;
    Some(text)
}

/// A name that is `None` has no number, so the formula lets it have any.
pub(crate) fn warn_of_none(work: &mut Work, pool: &mut Pool, read: &Read, formula: Term) {
    let quantities = read.conditions.quantities().into_iter();
    for quantity in quantities
        .filter(|it| it.is_none != Term::FALSE && it.form == entail_conditions::Form::Plain)
    {
        let with_none = pool.and([formula, quantity.is_none]);
        let decision = decide(&work.context, pool, with_none, &work.budget.share(0.1));
        if !matches!(decision, Decision::Unsatisfiable) {
            let name = &quantity.text;
            let fault = Fault::new(
                quantity.span,
                format!("`{name}` can be None, which counts as any number"),
            );
            read.warn(
                work,
                0,
                fault.with_hint(format!("add `{name} is not None` to bound its numbers")),
            );
        }
    }
}
