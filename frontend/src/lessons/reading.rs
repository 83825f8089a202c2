//! One page of a lesson.

use entail_api::{Job, Request};
use leptos::context::Provider;
use leptos::html::H1;
use leptos::prelude::*;

use super::course::{Course, Lesson, Try};
use crate::exercise::exercise_form;
use crate::state::{Route, Workbench, kept};
use crate::widgets::Link;
use crate::workbench;

pub fn view(course: Course, lesson: &Lesson, number: usize, next: Option<&Lesson>) -> AnyView {
    let (page, route) = (&lesson.pages[number - 1], lesson.route(number));
    super::arrive(&format!("{} · {}", page.title, lesson.title));
    let on_done = Callback::new(move |()| course.mark_done(&route));
    let request = page.request.clone();
    let (tries, work) = if request.job() == Job::Exercise {
        (None, exercise_form(request, Some(on_done)))
    } else {
        let edited = kept(&["lesson", &lesson.route(number).address()], request.clone());
        let bench = Workbench::apart(edited.get_untracked());
        Effect::new(move || edited.set(bench.request.get()));
        Effect::new(move || {
            if bench.watch.ended().is_some() {
                on_done.run(());
            }
        });
        let work = view! { <Provider value=bench>{workbench::within_lesson(bench)}</Provider> };
        (Some(tries(bench, request, &page.tries)), work.into_any())
    };
    // The link that led here is gone, and the keyboard needs a place to go on from.
    let heading = NodeRef::<H1>::new();
    Effect::new(move || _ = heading.get().map(|heading| heading.focus()));
    view! {
        <main class="lesson">
            <div class="reading stack">
                <article class="stack">
                    <div class="row">
                        <p class="muted">{lesson.title.clone()}</p>
                        <nav class="end" aria-label="Pages">{super::contents(course, lesson, Some(number))}</nav>
                    </div>
                    <h1 tabindex="-1" node_ref=heading>{page.title.clone()}</h1>
                    // The HTML is built from the repository's own files.
                    <div class="text stack" inner_html=page.html.clone() />
                    {tries}
                </article>
                {turning(lesson, number, next)}
            </div>
            <div class="work stack">{work}</div>
        </main>
    }
    .into_any()
}

/// Buttons that run a variation, and what it shows for as long as the editor holds it.
fn tries(bench: Workbench, original: Request, tries: &[Try]) -> AnyView {
    let item = |Try { label, html, request }: Try| {
        let request = StoredValue::new(request);
        let is_shown = Memo::new(move |_| *bench.request.read() == *request.read_value());
        let run = move |_| {
            bench.replace(request.get_value(), false);
            bench.run();
        };
        let remark = move || {
            is_shown.get().then(|| view! { <div class="text remark" inner_html=html.clone() /> })
        };
        view! {
            <div class="stack tight">
                <div><button on:click=run>{label}</button></div>
                <div aria-live="polite">{remark}</div>
            </div>
        }
    };
    let original = StoredValue::new(original);
    let is_changed = Memo::new(move |_| *bench.request.read() != *original.read_value());
    let restore = move || {
        let restore = move |_| bench.replace(original.get_value(), false);
        view! { <p><button class="link muted" on:click=restore>"Restore the first input"</button></p> }
    };
    view! {
        <div class="tries">
            {(!tries.is_empty()).then(|| view! { <h2>"Then try"</h2> })}
            {tries.iter().cloned().map(item).collect_view()}
            {move || is_changed.get().then(restore)}
        </div>
    }
    .into_any()
}

fn turning(lesson: &Lesson, number: usize, next: Option<&Lesson>) -> AnyView {
    let link = |(to, label): (Route, &'static str), class| view! { <Link to class>{label}</Link> };
    let back = match number {
        1 => (Route::Lessons, "All lessons"),
        _ => (lesson.route(number - 1), "Previous page"),
    };
    let on = match next {
        _ if number < lesson.pages.len() => (lesson.route(number + 1), "Next page"),
        Some(next) => (next.route(1), "Next lesson"),
        None => (Route::Lessons, "All lessons"),
    };
    view! { <div class="turning row">{link(back, "button")} {link(on, "button end")}</div> }
        .into_any()
}
