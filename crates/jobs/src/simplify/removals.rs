//! Puts into words why parts of the input are gone.

use entail_api::Removal;
use entail_logic::{Pool, Term, TermSet, smtlib};
use entail_simplify::{Reason, explain};
use entail_solver::{Budget, Context};

use crate::display;

const NAMES_LISTED: usize = 3;
/// Formulas that are longer than this together explain nothing at a glance.
const QUOTED_CHARS: usize = 100;

pub(super) fn of(
    context: &Context,
    pool: &mut Pool,
    input: Term,
    output: Term,
    dropped: &TermSet,
    budget: &Budget,
) -> Vec<Removal> {
    let removals = explain(context, pool, input, output, dropped, budget).into_iter();
    let worded = |removal: entail_simplify::Removal| Removal {
        term: smtlib::term_text(pool, removal.part),
        infix: display::line(pool, removal.part),
        reason: sentence(pool, &removal.reason),
    };
    removals.map(worded).collect()
}

/// For the conjuncts that weakening gave up.
pub(super) fn given_up(pool: &Pool, parts: &[Term]) -> Vec<Removal> {
    let worded = |&part: &Term| Removal {
        term: smtlib::term_text(pool, part),
        infix: display::line(pool, part),
        reason: "given up or weakened, to save length".into(),
    };
    parts.iter().map(worded).collect()
}

fn sentence(pool: &Pool, reason: &Reason) -> String {
    let listed = |items: Vec<String>| {
        items
            .iter()
            .map(|item| format!("`{}`", item.replace('`', "")))
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let is_long = |terms: &[Term]| display::lines(pool, terms).concat().len() > QUOTED_CHARS;
    match reason {
        Reason::ImpliedBy(causes) if is_long(causes) => "implied by what surrounds it".into(),
        Reason::Contradicts(causes) if is_long(causes) => "contradicts what surrounds it".into(),
        Reason::CoveredBy(cases) if is_long(cases) => "already covered by the other cases".into(),
        Reason::Recast(atoms) if is_long(atoms) => "said in other words".into(),
        Reason::Recast(atoms) => format!("now said with {}", listed(display::lines(pool, atoms))),
        Reason::Constant(truth) => format!("the whole result is `{truth}`"),
        Reason::Combined => "drops out when it is combined with the parts around it".into(),
        Reason::ImpliedBy(causes) if causes.is_empty() => "always true".into(),
        Reason::Contradicts(causes) if causes.is_empty() => "never true".into(),
        Reason::ImpliedBy(causes) => format!("implied by {}", listed(display::lines(pool, causes))),
        Reason::Contradicts(causes) => {
            format!("contradicts {}", listed(display::lines(pool, causes)))
        }
        Reason::CoveredBy(cases) => {
            format!("already covered by {}", listed(display::lines(pool, cases)))
        }
        Reason::Eliminated(symbols) => {
            let names = listed(display::names(pool, &symbols[..symbols.len().min(NAMES_LISTED)]));
            let verb = match symbols.len() {
                1 => "was",
                2..=NAMES_LISTED => "were",
                _ => "and more were",
            };
            format!("{names} {verb} projected away")
        }
    }
}
