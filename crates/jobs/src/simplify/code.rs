//! A condition in C or Python: the answer is a text in that language, proved safe to paste back.

use std::collections::HashMap;
use std::time::Duration;

use entail_api::{Chars, Code, Failure, Guarantee, SimplifyAnswer, SimplifyRequest};
use entail_check::{Chain, Checked, Checker};
use entail_conditions::Condition;
use entail_logic::{Pool, Term, TermSet, read_formula};
use entail_work::conditions::Read;

use super::original::Original;
use super::shorten::{EXPLAINING, shorten};
use super::{dropped_constants, kept_symbols, removals, towards_goal};
use crate::conditions::wording::Wording;
use crate::{Work, display};

/// Of the time, for the search. The rest is for the text.
const SEARCHING: f64 = 0.7;
const WORDING: Duration = Duration::from_secs(2);

pub(super) fn answer(
    work: &mut Work,
    pool: &mut Pool,
    mut read: Read,
    options: &SimplifyRequest,
) -> Result<SimplifyAnswer, Failure> {
    let input = read.condition(0).clone();
    let original = Original::of_code(pool, input.truth);
    let whole = work.budget.clone();
    work.budget = whole.share(SEARCHING);
    let found = match options.goal {
        Some(_) => towards_goal(work, pool, &original, read.condition(1).truth),
        None => {
            shorten(work, pool, &original, &SimplifyRequest { no_reasons: true, ..options.clone() })
        }
    };
    work.budget = whole;
    let mut answer = found?;
    let output =
        read_formula(pool, &answer.output).map_err(|it| Failure::internal(it.message))?.term;

    work.stage(format!("Writing it in {}", read.language.title()));
    let is_for_length = answer.guarantee == Guarantee::Equivalent
        && options.form.is_none()
        && options.keep.is_none();
    let worded = worded(work, pool, &mut read, output, is_for_length);
    let (text, meaning) = match &worded {
        Some(pasted) => (pasted.text.clone(), pasted.truth),
        None => (input.text.clone(), input.truth),
    };
    if worded.is_none() && !is_for_length && output != input.truth {
        let language = read.language.title();
        work.note(format!("No text in {language} was proved safe for the formula that was found, so the input is kept."));
    }
    if worded.is_none() && (output != input.truth || answer.guarantee != Guarantee::Equivalent) {
        answer = unchanged(work, pool, &original, &answer, options)?;
    }
    if let Some(pasted) = &worded {
        answer.certificate +=
            &format!("(reset)\n{}", work.adding(&pasted.certificate().script(pool)));
    }
    if is_for_length && meaning != output {
        answer.shortest = None;
    }
    if !options.no_reasons && answer.guarantee != Guarantee::Weaker && worded.is_some() {
        let dropped =
            dropped_constants(pool, input.truth, &kept_symbols(pool, input.truth, options)?);
        let (dropped, budget) = (dropped.into_iter().collect(), work.budget.within(EXPLAINING));
        answer.removed = removals::of(&work.context, pool, input.truth, meaning, &dropped, &budget);
    }
    translate(pool, &read, &[input.truth, output, meaning], &mut answer);
    answer.removed.retain(|it| {
        !text.contains(&it.infix)
            || input.text.matches(&it.infix).count() > text.matches(&it.infix).count()
    });
    let chars = Chars { before: input.text.chars().count(), after: text.chars().count() };
    Ok(SimplifyAnswer { code: Some(Code { language: read.language, text, chars }), ..answer })
}

/// `None` to keep the input's own text.
fn worded(
    work: &Work,
    pool: &mut Pool,
    read: &mut Read,
    formula: Term,
    is_for_length: bool,
) -> Option<Checked<Condition>> {
    let (input, budget) = (read.condition(0).clone(), work.budget.share(0.7).within(WORDING));
    let conditions = &mut read.conditions;
    let mut wording =
        Wording { context: &work.context, pool, conditions, input: &input, formula, budget };
    let direct = wording.direct();
    let text = match is_for_length {
        true => wording.shortest(direct).filter(|it| substance(it) < substance(&input.text))?,
        false => direct?.text(),
    };
    Checker::new(&work.context, &work.budget)
        .replacement(pool, conditions, &input, formula, &text)
        .ok()
}

/// A text is not shorter for its spacing or its brackets.
fn substance(text: &str) -> usize {
    text.chars().filter(|c| !" ()".contains(*c)).count()
}

/// The answer that claims nothing but the input itself.
fn unchanged(
    work: &mut Work,
    pool: &mut Pool,
    original: &Original,
    found: &SimplifyAnswer,
    options: &SimplifyRequest,
) -> Result<SimplifyAnswer, Failure> {
    let mut proof = Chain::new(original.formula, TermSet::default());
    proof
        .conclude(&work.context, pool, &work.budget)
        .map_err(|it| Failure::internal(it.to_string()))?;
    let (certificate, kept) =
        (proof.certificate(pool), kept_symbols(pool, original.formula, options)?);
    let answer =
        original.answer(work, pool, original.formula, &kept, Guarantee::Equivalent, &certificate);
    Ok(SimplifyAnswer { needed: found.needed.clone(), ..answer })
}

/// Puts the formulas that the answer mentions into the language.
fn translate(pool: &mut Pool, read: &Read, formulas: &[Term], answer: &mut SimplifyAnswer) {
    let mut parts = pool.postorder(formulas);
    parts.retain(|&it| pool.is_bool(it));
    let mut glossary = HashMap::new();
    for part in parts {
        for term in [part, pool.not(part)] {
            let infix = display::line(pool, term).replace('`', "");
            glossary.extend(read.mention(pool, term).map(|code| (infix, code)));
        }
    }
    let translated = |infix: &str| {
        glossary.get(&infix.replace('`', "")).map_or(infix, String::as_str).to_string()
    };
    for removal in &mut answer.removed {
        removal.infix = translated(&removal.infix);
        removal.reason = removal.reason.split('`').map(translated).collect::<Vec<_>>().join("`");
    }
    let atoms = answer.shortest.iter_mut().flat_map(|it| &mut it.atoms);
    for line in answer.dropped.iter_mut().chain(answer.needed.iter_mut().flatten()).chain(atoms) {
        *line = translated(line);
    }
}
