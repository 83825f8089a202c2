//! Exercises: the form that makes one from a run, the form that answers one, and its page.

mod answering;
mod making;

pub use answering::exercise_form;
use entail_api::{Answer, ExerciseAnswer, Run};
use entail_present::prelude::*;
use leptos::prelude::*;
pub use making::make_button;

use crate::result::RunView;
use crate::state::{Route, Task, Watch};
use crate::widgets::{CopyButton, Glyph, prose};

/// Of the run that posed an exercise, or of an attempt at one.
pub fn page(id: String) -> AnyView {
    let watch = Watch::default();
    Task::new().start(async move {
        watch.load(&id).await;
        watch.follow().await;
    });
    let ended = Memo::new(move |_| watch.ended());
    let body = move || match ended.get().filter(|run| answer_of(run).is_some()) {
        Some(run) => sheet(&run, watch),
        None => view! { <h1>"Exercise"</h1> <RunView watch>""</RunView> }.into_any(),
    };
    view! { <main class="exercise-page stack">{body}</main> }.into_any()
}

fn sheet(run: &Run, watch: Watch) -> AnyView {
    let exercise = run.request.exercise().cloned().unwrap_or_default();
    let link = Route::Exercise(run.id.clone()).link();
    let share = move || view! { <CopyButton label="Copy link to the exercise" glyph=Glyph::Link text=link /> {crate::dialogs::share_button(Route::Exercise(run.id.clone()), Some(watch))} };
    let prompt = exercise.prompt.trim();
    view! {
        <div class="row">
            <h1>{exercise.heading().to_string()}</h1>
            <span class="buttons end">{exercise.answers.is_empty().then(share)}</span>
        </div>
        {(!prompt.is_empty()).then(|| view! { <p class="prompt">{prose(prompt)}</p> })}
        {answering::resume(run)}
    }
    .into_any()
}

fn answer_of(run: &Run) -> Option<&ExerciseAnswer> {
    match &run.result.as_ref()?.report()?.answer {
        Answer::Exercise(answer) => Some(answer),
        _ => None,
    }
}
