//! Offers another job, or another language, for a text that looks meant for it.

use entail_api::{Job, Request, Source};
use entail_present::Suggestion;
use leptos::prelude::*;

use crate::jobs::{self, Reading};
use crate::state::Workbench;
use crate::widgets::{Glyph, Icon, prose};

/// It follows the pauses in typing, as `reading` does.
pub fn view(bench: Workbench, reading: Memo<Reading>) -> AnyView {
    let dismissed = RwSignal::new(None);
    let suggestion = Memo::new(move |_| {
        let is_taken =
            |it: Suggestion| it.language.is_some() && it.language == bench.request.read().language;
        reading.read().suggestion.filter(|&it| dismissed.get() != Some(it) && !is_taken(it))
    });
    let offer = move |suggestion: Suggestion| {
        let Suggestion { looks_like, job, language } = suggestion;
        let action = match language {
            Some(language) => format!("Read it as {}", language.title()),
            None => format!("Open it in {}", jobs::page(job).title),
        };
        let open = move |_| {
            if language.is_some() {
                return crate::conditions::choose(bench, language);
            }
            let moved = moved_to(job, &bench.request.read_untracked());
            bench.replace(moved, true);
        };
        view! {
            <div class="suggestion row">
                <span>{prose(&format!("This looks like {looks_like}."))}</span>
                <button class="link" on:click=open>{action}</button>
                <button class="quiet end" aria-label="Dismiss the suggestion" on:click=move |_| dismissed.set(Some(suggestion))>
                    <Icon glyph=Glyph::Close />
                </button>
            </div>
        }
    };
    view! { <div class="suggesting backstage" aria-live="polite">{move || suggestion.get().map(offer)}</div> }
        .into_any()
}

/// For the request's input, of which its own job has made `reading`.
pub fn find(request: &Request, reading: &Reading) -> Option<Suggestion> {
    let is_refused = reading.problem.as_ref().is_some_and(|it| it.line.is_some());
    let takes_no_formula =
        matches!(request.job(), Job::Solve | Job::Verify | Job::Sequences | Job::Trim);
    Suggestion::for_request(request).or_else(|| {
        // A few words of a program that is being typed can be a formula too.
        let is_formula = takes_no_formula
            && is_refused
            && request.input.contains(['<', '>', '=', '&', '|'])
            && jobs::takes_over(&moved_to(Job::Simplify, request));
        is_formula.then_some(Suggestion {
            looks_like: "a formula",
            job: Job::Simplify,
            language: None,
        })
    })
}

fn moved_to(job: Job, request: &Request) -> Request {
    let mut moved = jobs::blank_request(job);
    jobs::set_text(&mut moved, Source::Input, request.input.clone());
    moved
}
