//! What trimming must keep, and which messages it may weaken.

use entail_api::TrimRequest;
use leptos::prelude::*;

use crate::jobs::Reading;
use crate::jobs::simplify::model;
use crate::state::Workbench;
use crate::workbench::controls::{choice, explained, number};

#[derive(Clone, Copy, PartialEq)]
enum Weaken {
    Nothing,
    Postconditions,
    All,
}

const KEEP: &[(bool, &str)] = &[(false, "the live variables"), (true, "every symbol")];
const WEAKEN: &[(Weaken, &str)] = &[
    (Weaken::Nothing, "nothing"),
    (Weaken::Postconditions, "postconditions"),
    (Weaken::All, "violation conditions too"),
];

pub fn view(bench: Workbench, _: Memo<Reading>) -> AnyView {
    let keeps_all = Memo::new(move |_| bench.option(|it: &TrimRequest| it.equivalent));
    let keep = move |all| bench.set_option(|it: &mut TrimRequest| it.equivalent = all);
    let weakened = Memo::new(move |_| match bench.request.read().get() {
        Some(TrimRequest { weaken_violations: true, .. }) => Weaken::All,
        Some(TrimRequest { weaken: true, .. }) => Weaken::Postconditions,
        _ => Weaken::Nothing,
    });
    let weaken = move |which: Weaken| {
        bench.set_option(|options: &mut TrimRequest| {
            options.weaken = which != Weaken::Nothing;
            options.weaken_violations = which == Weaken::All;
            options.max_chars = options.max_chars.filter(|_| options.weaken);
        });
    };
    let length = move || {
        number(
            ("to at most", "characters"),
            "half".into(),
            |options: &TrimRequest| options.max_chars.map(|chars| chars as f64),
            |options, chars| options.max_chars = chars.map(|chars| chars as usize),
        )
    };
    let warning = || {
        view! { <p class="muted">"A weaker violation condition can cause a false alarm."</p> }
    };
    view! {
        {explained(choice("Keep", KEEP, keeps_all, keep), "What each formula still speaks of.")}
        {explained(choice("Weaken", WEAKEN, weakened, weaken), "Gives up facts to get shorter.")}
        {move || (weakened.get() != Weaken::Nothing).then(length)}
        {move || (weakened.get() == Weaken::All).then(warning)}
        {model::controls(bench)}
    }
    .into_any()
}
