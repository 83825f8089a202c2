//! Offers to run the shown request again, this time with its steps recorded.

use entail_api::Request;
use leptos::prelude::*;

use crate::state::{Workbench, variants};

/// A button's label, and the strategy that it switches to, if any.
pub type Offer = (&'static str, Option<&'static str>);

/// Nothing where there is no editor, or no offer suits the request.
pub fn offer_recording(request: &Request, offers: &[Offer]) -> AnyView {
    let Some(bench) = use_context::<Workbench>() else { return ().into_any() };
    let button = |&(label, strategy): &Offer| {
        let mut recorded = request.clone();
        if strategy.is_some() {
            variants::choose_strategy(&mut recorded, strategy);
        }
        recorded.set_recording(true);
        recorded.records().then(|| {
            let run = move |_| {
                bench.edit(|request| request.clone_from(&recorded));
                bench.run();
            };
            let is_blocked = move || bench.is_stale() || bench.sending.get();
            view! { <button disabled=is_blocked on:click=run>{label}</button> }
        })
    };
    let buttons: Vec<_> = offers.iter().filter_map(button).collect();
    if buttons.is_empty() {
        return ().into_any();
    }
    view! {
        <div class="row">
            {buttons}
            <span class="muted">"Runs this again, and records each step."</span>
        </div>
    }
    .into_any()
}
