//! The strategy `llm`: asks a language model, judges its reply, and asks again with the objection.

use std::thread;
use std::time::Duration;

use entail_api::{
    Answer, Attempt, AttemptKind, Chat, Completion, DEFAULT_RETRIES, Failure, Guarantee, NoText,
    Pass, SimplifyAnswer, SimplifyRequest,
};
use entail_check::Chain;
use entail_logic::{Pool, TermSet, smtlib};
use entail_simplify::printed_length;

use super::original::Original;
use super::prompt::{self, Task};
use super::proposal::{Proved, Rejection, Standard};
use super::reply::Reply;
use super::shorten::EXPLAINING;
use super::{dropped_constants, kept_symbols, removals, show_what_is_admitted};
use crate::{Question, Work, display, host};

/// About 100,000 tokens.
const MOST_CHARS_SENT: usize = 300_000;
/// Of a reply, in the result and in the chat that follows.
const MOST_CHARS_KEPT: usize = 20_000;
/// Of the time left. The rest is for checking the reply.
const WAITING_SHARE: f64 = 0.85;
/// After a failure of the service that names no delay. It doubles each time.
const FIRST_PAUSE: Duration = Duration::from_millis(250);

pub(super) fn shorten(
    work: &mut Work,
    pool: &mut Pool,
    original: &Original,
    options: &SimplifyRequest,
) -> Result<SimplifyAnswer, Failure> {
    let (input, takes_weaker) = (original.formula, options.weaken);
    let kept = kept_symbols(pool, input, options)?;
    let dropped = dropped_constants(pool, input, &kept);
    let script = smtlib::script(pool, input);
    if script.len() > MOST_CHARS_SENT {
        return Err(Failure::limit(format!(
            "a formula of more than {MOST_CHARS_SENT} characters is not sent to a language model"
        )));
    }
    let names = kept.iter().map(|&symbol| smtlib::quoted(pool.name(symbol)).into_owned());
    let task = Task {
        script: &script,
        kept: (!dropped.is_empty()).then(|| names.collect()),
        takes_weaker,
        max_chars: options.max_chars,
    };
    let opening = prompt::first(options.prompt.unwrap_or_default(), &task);
    let chars = original.length.chars.min(printed_length(pool, input));
    let context = work.context.clone();
    let standard = Standard { context: &context, input, dropped: &dropped, takes_weaker, chars };

    let unchanged = Chain::new(input, TermSet::default()).certificate(pool);
    let mut answer = original.answer(work, pool, input, &kept, Guarantee::Equivalent, &unchanged);
    work.offer(Answer::Simplify(answer.clone()));
    let retries = options.retries.unwrap_or(DEFAULT_RETRIES);
    if let Some(proved) = converse(work, pool, &standard, opening, retries, &mut answer) {
        let Proved { formula, guarantee, certificate } = proved;
        let proposed = original.answer(work, pool, formula, &kept, guarantee, &certificate);
        answer = SimplifyAnswer { attempts: answer.attempts, ..proposed };
        answer.passes.push(Pass { name: "language model".into(), chars: answer.after.chars });
        work.offer(Answer::Simplify(answer.clone()));
        if guarantee == Guarantee::Weaker {
            show_what_is_admitted(work, pool, &mut answer, &[input], formula);
            let left: TermSet = pool.conjuncts(formula).into_iter().collect();
            let mut given_up = pool.conjuncts(input);
            given_up.retain(|conjunct| !left.contains(conjunct));
            answer.dropped = display::lines(pool, &given_up);
        } else if !options.no_reasons {
            let (dropped, budget) =
                (dropped.iter().copied().collect(), work.budget.within(EXPLAINING));
            answer.removed = removals::of(&context, pool, input, formula, &dropped, &budget);
        }
    }
    if let Some(wanted) = options.max_chars.filter(|&wanted| answer.after.chars > wanted) {
        work.note(format!("No formula of at most {wanted} characters of SMT-LIB was proved."));
    }
    Ok(answer)
}

/// Adds each attempt to `so_far`, the answer that stands if no proposal does.
fn converse(
    work: &mut Work,
    pool: &mut Pool,
    standard: &Standard,
    opening: String,
    retries: u8,
    so_far: &mut SimplifyAnswer,
) -> Option<Proved> {
    let mut turns = vec![opening];
    for round in 0..=retries {
        work.stage(format!("Asking the language model, attempt {} of {}", round + 1, retries + 1));
        let patience_ms = work.budget.remaining().mul_f64(WAITING_SHARE).as_millis() as u64;
        let completion = host::complete(work.host, Chat { turns: turns.clone(), patience_ms });
        let (attempt, proved) = assess(work, pool, standard, completion);
        (work.host)(Question::Count(attempt.clone()));
        let (kind, delay, misconfigured) =
            (attempt.kind, attempt.retry_after_ms, attempt.misconfigured);
        if let Some(reply) = &attempt.reply {
            turns.extend([reply.clone(), prompt::objection(&attempt)]);
        }
        so_far.attempts.push(attempt);

        use AttemptKind::*;
        let pause = match kind {
            Accepted | NoSmallerFormula | QuotaGone | BudgetSpent | ServiceError => return proved,
            _ if round == retries || misconfigured => break,
            RateLimited | Unavailable | Timeout => {
                delay.map_or(FIRST_PAUSE * 2_u32.pow(round.into()), Duration::from_millis)
            }
            _ => Duration::ZERO,
        };
        // A reply takes about as long as the last one did.
        let latency = so_far.attempts.last().map_or(0.0, |last| last.latency_ms) / 1000.0;
        if pause.as_secs_f64() + latency >= work.budget.remaining().as_secs_f64() * WAITING_SHARE {
            work.note(match delay {
                Some(_) => format!(
                    "The service asked for a pause of {} s, which the time limit does not allow.",
                    pause.as_secs()
                ),
                None => "The time limit left no room for another attempt.".into(),
            });
            break;
        }
        work.offer(Answer::Simplify(so_far.clone()));
        thread::sleep(pause);
    }
    None
}

fn assess(
    work: &mut Work,
    pool: &mut Pool,
    standard: &Standard,
    Completion { text, latency_ms, tokens }: Completion,
) -> (Attempt, Option<Proved>) {
    let attempt = |kind, reason| Attempt {
        kind,
        reason,
        reply: None,
        fenced: false,
        countermodel: None,
        latency_ms,
        tokens,
        retry_after_ms: None,
        misconfigured: false,
    };
    let text = match text {
        Ok(text) => text,
        Err(NoText { kind, reason, retry_after_ms, misconfigured }) => {
            return (Attempt { retry_after_ms, misconfigured, ..attempt(kind, reason) }, None);
        }
    };
    work.stage("Checking the proposal");
    let reply = Reply::new(&text);
    let formula = reply.formula(pool, standard.input);
    let (mut attempt, proved) = match formula.and_then(|it| standard.judge(pool, it, &work.budget))
    {
        Ok(proved) => {
            let reason = match proved.guarantee {
                Guarantee::Equivalent => "it is proved equivalent to the input",
                Guarantee::Projection => "it is proved exact on the kept symbols",
                Guarantee::Weaker => "it is proved to follow from the input",
            };
            (attempt(AttemptKind::Accepted, reason.into()), Some(proved))
        }
        Err(_) if reply.gives_up => {
            (attempt(AttemptKind::NoSmallerFormula, "the model found nothing shorter".into()), None)
        }
        Err(Rejection { kind, reason, countermodel }) => {
            if countermodel.as_ref().is_some_and(|witness| witness.model.is_none()) {
                work.note(
                    "A proposal's countermodel was confirmed by Z3's evaluator, not by ours.",
                );
            }
            let countermodel = countermodel.map(|witness| witness.into_witness().values);
            (Attempt { countermodel, ..attempt(kind, cut_short(reason)) }, None)
        }
    };
    attempt.fenced = reply.fenced;
    attempt.reply = Some(cut_short(text));
    (attempt, proved)
}

fn cut_short(text: String) -> String {
    match text.char_indices().nth(MOST_CHARS_KEPT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
