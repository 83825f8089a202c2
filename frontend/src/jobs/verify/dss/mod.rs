//! What the engine `dss` did: its blocks, and its messages played along them.

mod blocks;
mod message;

use entail_api::{DssDetails, DssMessageKind, Trim};
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::format;
use crate::widgets::{DownloadButton, Narration, Stepper, Transit};

/// `lit` follows the source lines of the block that sends the present message.
pub fn view(details: &DssDetails, lit: RwSignal<Vec<usize>>) -> AnyView {
    let stored = StoredValue::new(details.clone());
    let export = Signal::derive(move || stored.read_value().json_lines());
    let played = match Stepper::new("message", details.messages.len(), 0) {
        Some(stepper) => player(stored, stepper, lit),
        None => view! { <p class="muted">"No block had to send a message."</p> }.into_any(),
    };
    view! {
        <section class="summaries stack tight" aria-label="Summary synthesis">
            <div class="row">
                <h2>"Blocks and their messages"</h2>
                <span class="buttons end">
                    <DownloadButton name="messages.jsonl" label="Download messages" text=export />
                </span>
            </div>
            {totals(details)}
            {played}
        </section>
    }
    .into_any()
}

fn totals(details: &DssDetails) -> AnyView {
    let totals = details.totals;
    let count = |count: u64| format::grouped(count as usize);
    let mut facts = vec![
        ("Blocks", format::grouped(details.blocks.len())),
        ("Messages", count(totals.messages())),
        ("Bytes sent", count(totals.bytes_sent)),
    ];
    if details.trim == Trim::Exact {
        let time = format::milliseconds(totals.trimming_microseconds as f64 / 1000.0);
        facts.extend([("Before trimming", count(totals.bytes_before)), ("Trimming took", time)]);
    }
    let fact = |(label, value)| view! { <div><dt>{label}</dt><dd>{value}</dd></div> };
    view! { <dl class="facts">{facts.into_iter().map(fact).collect_view()}</dl> }.into_any()
}

fn player(stored: StoredValue<DssDetails>, stepper: Stepper, lit: RwSignal<Vec<usize>>) -> AnyView {
    let present = Memo::new(move |_| stored.read_value().messages[stepper.present()].clone());
    let sender = Memo::new(move |_| present.read().from);
    Effect::new(move || lit.set(stored.read_value().blocks[sender.get()].lines.clone()));
    let transit = Signal::derive(move || {
        let message = present.read();
        let is_backward = message.kind == DssMessageKind::Violation;
        Transit {
            serial: stepper.present(),
            from: message.from,
            to: message.to.clone(),
            is_backward,
        }
    });
    let sentence = Signal::derive(move || message::sentence(&stored.read_value(), &present.read()));

    let details = stored.read_value();
    let cut = details.is_cut.then(|| {
        let (kept, all) = (details.messages.len(), details.totals.messages() as usize);
        let (kept, all) = (format::grouped(kept), format::grouped(all));
        format!("These are the first {kept} of {all} messages; the totals count them all.")
    });
    let content = view! {
        <div class="stage">
            {blocks::view(&details, transit)}
            {message::view(present, details.trim)}
        </div>
        {blocks::key(details.totals)}
    };
    stepper.view(Narration { label: "Messages", sentence, cut }, content.into_any())
}
