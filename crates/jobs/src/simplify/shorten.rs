//! Runs Entail's own search, and describes what it found.

use std::time::Duration;

use entail_api::{
    Answer, Failure, Guarantee, NormalForm, Pass, Shortest, SimplifyAnswer, SimplifyRequest,
};
use entail_check::{Chain, Follower, Relation, Step};
use entail_logic::{Form, Pool, Term, TermSet};
use entail_simplify::{
    Plan, Simplified, Strategy, is_in_form, lost_conjuncts, printed_length, simplify,
};

use entail_work::pacing::Pacing;

use super::original::Original;
use super::{
    dropped_constants, guarantee, kept_symbols, recording, removals, show_what_is_admitted,
};
use crate::{Work, display};

/// For saying why parts were removed, which must not hold up the result.
pub(super) const EXPLAINING: Duration = Duration::from_millis(200);

/// A longer formula gets less time for that. Plain reasons do for most of its many removals.
const FEW_NODES: usize = 200;

pub(super) fn shorten(
    work: &mut Work,
    pool: &mut Pool,
    original: &Original,
    options: &SimplifyRequest,
) -> Result<SimplifyAnswer, Failure> {
    let kept = kept_symbols(pool, original.formula, options)?;
    let plan = Plan {
        strategy: Strategy::from_name(options.strategy.as_deref().unwrap_or("auto"))
            .ok_or_else(|| Failure::input("unknown strategy"))?,
        dropped: dropped_constants(pool, original.formula, &kept).into_iter().collect(),
        weaken: options.weaken.then_some(options.max_chars),
        longest: Some(original.length.chars),
        insists: options.keep.is_some(),
        reading: original.reading(),
        form: options.form.map(|form| match form {
            NormalForm::Cnf => Form::Conjunctive,
            NormalForm::Dnf => Form::Disjunctive,
            NormalForm::Nnf => Form::Negation,
        }),
    };
    let describe = |work: &Work, pool: &mut Pool, proof: &Chain| {
        let (guarantee, certificate) = (guarantee(proof), proof.certificate(pool));
        let mut answer =
            original.answer(work, pool, proof.output(), &kept, guarantee, &certificate);
        let steps: Vec<&Step> = proof.steps().collect();
        let passes = steps.chunk_by(|a, b| a.pass == b.pass).map(|same| Pass {
            name: same[0].pass.to_string(),
            chars: printed_length(pool, same[same.len() - 1].formula),
        });
        answer.passes.extend(passes);
        answer
    };

    work.stage("Simplifying");
    let has_form = |pool: &Pool, proof: &Chain| {
        plan.form.is_none_or(|form| is_in_form(pool, proof.output(), form))
    };
    let unchanged = Chain::new(original.formula, TermSet::default());
    if has_form(pool, &unchanged) {
        work.offer(Answer::Simplify(describe(work, pool, &unchanged)));
    }
    let (mut follower, mut pacing) = (Follower::default(), Pacing::new(&work.budget));
    let mut offered = original.formula;
    let offer = |pool: &mut Pool, proof: &Chain| {
        if has_form(pool, proof) {
            let answer = describe(work, pool, proof);
            let chars = answer.after.chars;
            work.stage(format!("Proved {chars} characters of SMT-LIB, looking for fewer"));
            work.offer(Answer::Simplify(answer));
        }
    };
    let mut improved = |pool: &mut Pool, proof: &Chain| {
        follower.follow(pool, proof, &work.budget);
        pacing.report(|| {
            offer(pool, proof);
            offered = proof.output();
        });
    };
    let Simplified { mut proof, mut shortest } = simplify(
        &work.context,
        pool,
        original.formula,
        &plan,
        &work.budget.share(0.85),
        &mut improved,
    );
    follower.catch_up(pool, &proof, &work.budget);
    if offered != proof.output() {
        offer(pool, &proof);
    }
    let mut removed = Vec::new();
    if !options.no_reasons {
        let (input, exact) = (original.formula, exact(original, &proof));
        let is_long = original.length.nodes > FEW_NODES || options.keep_latest;
        let budget = work.budget.within(if is_long { work.time_limit / 500 } else { EXPLAINING });
        removed = removals::of(&work.context, pool, input, exact, &plan.dropped, &budget);
    }
    if let Err(why) = proof.conclude_after(follower, &work.context, pool, &work.budget) {
        work.note(format!("A shorter formula was withheld, since {why}"));
        (shortest, removed) = (None, Vec::new());
    }
    if !has_form(pool, &proof) {
        return Err(Failure {
            hint: Some(
                "cnf and dnf can be exponentially longer than the input, and nnf cannot".into(),
            ),
            ..Failure::limit("that normal form is too long, or was not proved in time")
        });
    }
    let mut answer = SimplifyAnswer { removed, ..describe(work, pool, &proof) };

    answer.shortest = shortest.map(|grammar| Shortest {
        atoms: display::lines(pool, &grammar.atoms),
        form: options.form,
    });
    if answer.guarantee == Guarantee::Weaker {
        let exact = exact(original, &proof);
        let given_up = lost_conjuncts(pool, exact, proof.output());
        answer.dropped = display::lines(pool, &given_up);
        if !options.no_reasons {
            answer.removed.extend(removals::given_up(pool, &given_up));
        }
        show_what_is_admitted(work, pool, &mut answer, &[original.formula, exact], proof.output());
    }
    if options.record {
        work.stage("Describing the passes");
        answer.recording = Some(recording::of(work, pool, original.formula, &proof, &plan.dropped));
    }
    if let Some(wanted) = options.max_chars.filter(|&wanted| answer.after.chars > wanted) {
        work.note(format!("No formula of at most {wanted} characters of SMT-LIB was proved."));
    } else if options.weaken && options.max_chars.is_none() && answer.guarantee != Guarantee::Weaker
    {
        work.note("Nothing was given up, since no weaker formula was found that says anything.");
    }
    Ok(answer)
}

/// The formula before any weakening.
fn exact(original: &Original, proof: &Chain) -> Term {
    let last = proof.steps().rev().find(|step| step.relation != Relation::Weaker);
    last.map_or(original.formula, |step| step.formula)
}
