//! What a language model replied each time, and what the check made of it.

use entail_api::{Attempt, AttemptKind};
use entail_present::Tone;
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::format;
use crate::widgets::{Badge, model_brief, prose};

pub fn view(attempts: &[Attempt]) -> AnyView {
    if attempts.is_empty() {
        return ().into_any();
    }
    view! {
        <section class="card stack tight" aria-label="Attempts">
            <h2>"The language model's attempts"</h2>
            <ol class="attempts">{(1..).zip(attempts).map(item).collect_view()}</ol>
        </section>
    }
    .into_any()
}

fn item((number, attempt): (usize, &Attempt)) -> AnyView {
    let tone = match attempt.kind {
        AttemptKind::Accepted => Tone::Holds,
        AttemptKind::NoSmallerFormula | AttemptKind::Undecided => Tone::Unknown,
        kind if kind.is_service_failure() => Tone::Unknown,
        _ => Tone::Fails,
    };
    let mut cost = format!("Attempt {number} · {}", format::milliseconds(attempt.latency_ms));
    if let Some(tokens) = attempt.tokens {
        let [input, output] = [tokens.input, tokens.output].map(|n| format::grouped(n as usize));
        cost += &format!(" · {input} tokens in, {output} out");
    }
    let reply = attempt.reply.as_ref().map(|reply| {
        let label = format!("Reply {number}");
        view! { <pre role="group" aria-label=label tabindex="0">{reply.trim().to_string()}</pre> }
    });
    view! {
        <li class="stack tight">
            <div class="row">
                <Badge tone word=attempt.kind.label() />
                <span class="muted">{cost}</span>
            </div>
            {reply}
            <p>{prose(&format::sentence(&attempt.reason))}</p>
            {attempt.countermodel.clone().map(model_brief)}
        </li>
    }
    .into_any()
}
