//! `trim`: each message's formula goes through `simplify`, with a share of the time.

mod file;

use std::thread;
use std::time::{Duration, Instant};

use entail_api::{
    Answer, Attempt, AttemptKind, Failure, LANGUAGE_MODEL, Outcome, Request, TRIM_MODEL_TIMEOUT_S,
    TrimRequest,
};
use entail_present::counted;
use entail_summaries::setback;
use file::File;

use crate::Work;

/// Where time is short, trimming some formulas is better than starting on all.
const LEAST_TIME: Duration = Duration::from_millis(250);
const LEAST_TIME_OF_A_MODEL: Duration = Duration::from_secs(TRIM_MODEL_TIMEOUT_S as u64);
/// Most formulas need less than their share, so each may take that of several.
const SHARES: u32 = 3;
/// A partial result holds the whole file, so it is not sent after each message.
const BETWEEN_OFFERS: Duration = Duration::from_millis(500);
const BETWEEN_OFFERS_PER_BYTE: Duration = Duration::from_nanos(500);

pub(crate) fn run(
    work: &mut Work,
    request: &Request,
    options: &TrimRequest,
) -> Result<Answer, Failure> {
    let (mut file, messages) = File::read(&request.input, options)?;
    let budget = work.budget.share(0.95);
    let asks_model = request.strategy_name() == LANGUAGE_MODEL;
    let least = if asks_model { LEAST_TIME_OF_A_MODEL } else { LEAST_TIME };
    let mut left: u32 = messages.iter().map(|(_, message)| message.formula_count() as u32).sum();
    let pause = BETWEEN_OFFERS + BETWEEN_OFFERS_PER_BYTE * request.input.len() as u32;
    let mut next_offer = Instant::now();
    let (mut refusal, mut is_given_up): (Option<Attempt>, _) = (None, false);
    for (done, (part, message)) in messages.iter().enumerate() {
        if budget.is_spent() || is_given_up {
            break;
        }
        if Instant::now() >= next_offer {
            work.stage(format!("Trimming message {} of {}", done + 1, messages.len()));
            work.offer(Answer::Trim(file.answer()));
            next_offer = Instant::now() + pause;
        }
        let outcomes = message.requests(options).into_iter().map(|request| {
            if let Some(refusal) = refusal.take() {
                is_given_up = !wait_out(work, &refusal, budget.remaining());
            }
            let remaining = budget.remaining();
            let time = (remaining * SHARES / (left + SHARES - 1)).max(least).min(remaining);
            left -= 1;
            if time.is_zero() || is_given_up {
                return file::not_reached();
            }
            let outcome = simplified(work, &request, time);
            refusal = setback(&outcome.0).cloned();
            outcome
        });
        file.replace(*part, message.finish(options, outcomes));
    }
    let answer = file.answer();
    let formulas = answer.messages.iter().flat_map(|message| &message.formulas);
    let bare = formulas.filter(|formula| formula.guarantee.is_some() && formula.evidence.is_none());
    if let count @ 1.. = bare.count() {
        work.note(format!("The result has no room for {}.", counted(count, "checked proof")));
    }
    Ok(Answer::Trim(answer))
}

/// False if the language model cannot be asked again in the time that is left.
fn wait_out(work: &mut Work, refusal: &Attempt, left: Duration) -> bool {
    let pause = refusal.retry_after();
    if refusal.misconfigured || refusal.kind == AttemptKind::QuotaGone || pause >= left {
        work.note(format!("The language model was asked no further: {}.", refusal.reason));
        return false;
    }
    thread::sleep(pause);
    true
}

/// The outcome, and its time in milliseconds.
fn simplified(work: &Work, request: &Request, time: Duration) -> (Outcome, f64) {
    let started = Instant::now();
    let mut part = work.part(work.budget.within(time));
    let outcome = match crate::dispatch(&mut part, request) {
        Ok(answer) => part.finish(answer).into(),
        Err(failure) => failure.into(),
    };
    (outcome, started.elapsed().as_micros() as f64 / 1000.0)
}
