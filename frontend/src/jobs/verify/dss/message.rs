//! One message: what it says, and its formula before and after trimming.

use entail_api::{DssDetails, DssMessage, DssMessageKind, Request, SimplifyRequest, Trim};
use leptos::prelude::*;

use super::blocks;
use crate::format;
use crate::formulas::Notation;
use crate::state::Workbench;
use crate::widgets::{Bar, FormulaPane, NotationSwitch};

pub fn sentence(details: &DssDetails, message: &DssMessage) -> String {
    let block = &details.blocks[message.from];
    let sender = format!("{} ({})", blocks::name(message.from), blocks::span(block));
    let receiver =
        |&to: &usize| if to == message.from { "itself".into() } else { blocks::name(to) };
    let names: Vec<String> = message.to.iter().map(receiver).collect();
    let to = match &names[..] {
        [] => String::new(),
        [only] => format!(" to {only}"),
        [others @ .., last] => format!(" to {} and {last}", others.join(", ")),
    };
    match message.kind {
        DssMessageKind::Postcondition => {
            format!("{sender} sends a postcondition forward{to}: the states in which it may end.")
        }
        DssMessageKind::Violation if names.is_empty() => {
            format!("{sender} has a violation condition that reaches the program's start.")
        }
        DssMessageKind::Violation => format!(
            "{sender} sends a violation condition back{to}: states at its start that lead to a failure."
        ),
    }
}

pub fn view(message: Memo<DssMessage>, trim: Trim) -> AnyView {
    let notation = RwSignal::new(Notation::default());
    let pane = |title, read: fn(&DssMessage) -> (&str, usize), strong: bool| {
        let formula = Signal::derive(move || read(&message.read()).0.to_string());
        let chars = move || read(&message.read()).1;
        let caption = Signal::derive(move || format!("{} characters", format::grouped(chars())));
        let bar = move || {
            let most = message.read().chars_before as f64;
            (trim == Trim::Exact).then(|| view! { <Bar value={chars() as f64} most strong /> })
        };
        view! { <FormulaPane title formula caption notation gauge=bar.into_any() /> }
    };
    let sent = pane("Sent", |it| (it.sent(), it.chars_after), true);
    let panes = match trim {
        Trim::Off => sent.into_any(),
        Trim::Exact => {
            let before = pane("Untrimmed", |it| (&it.before, it.chars_before), false);
            view! { <div class="pair">{before} {sent}</div> }.into_any()
        }
    };
    view! {
        <div class="message stack tight">
            {panes}
            <div class="row">
                <NotationSwitch notation />
                <span class="muted">{move || saving(&message.read(), trim)}</span>
                {open_in_simplifier(message)}
            </div>
        </div>
    }
    .into_any()
}

fn saving(message: &DssMessage, trim: Trim) -> String {
    match (trim, &message.after) {
        (Trim::Off, _) => "Trimming is off.".into(),
        (_, None) => "It was sent as it was.".into(),
        _ => {
            let share = message.chars_after as f64 / message.chars_before as f64;
            format!("Trimmed to {}, in SMT-LIB.", format::percent(share))
        }
    }
}

/// An embed has no editor, and so no such button.
fn open_in_simplifier(message: Memo<DssMessage>) -> Option<AnyView> {
    let bench = use_context::<Workbench>()?;
    let open = move |_| {
        let DssMessage { before, live, .. } = message.get_untracked();
        let task = SimplifyRequest { keep: Some(live), ..SimplifyRequest::default() };
        bench.replace(Request::of(task, before), false);
    };
    Some(
        view! { <button class="link muted end" on:click=open>"Open in Simplify"</button> }
            .into_any(),
    )
}
