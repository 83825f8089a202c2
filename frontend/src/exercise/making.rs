//! Makes an exercise from a run. Only the run's input is sent on: not its result, and not its id.

use entail_api::{Exercise, ExerciseKind, ExerciseRequest, Outcome, Request, Run, Source, limits};
use entail_present::prelude::*;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::dialogs::Dialog;
use crate::state::{History, Route, Router, Task, Watch, kept, variants};
use crate::widgets::{Glyph, Icon, prose};
use crate::{client, format, formulas};

/// Nothing, for a run that makes no exercise.
pub fn make_button(run: &Run) -> AnyView {
    let is_answered = run.result.as_ref().is_some_and(|result| result.report().is_some());
    let Some(mut request) = run.request.as_exercise().filter(|_| is_answered) else {
        return ().into_any();
    };
    // The other text may give the answer away, so only the sorts that it decides are sent on.
    request.input = formulas::standalone(&run.request, Source::Input);
    let open = RwSignal::new(false);
    view! {
        <button on:click=move |_| open.set(true)>
            <Icon glyph=Glyph::Question />
            "Make exercise"
        </button>
        <span class="muted">"Students get this input, and Entail grades their answers."</span>
        <Dialog title="Make an exercise" open>{form(request.clone())}</Dialog>
    }
    .into_any()
}

fn form(request: Request) -> AnyView {
    let blank = request.exercise().cloned().unwrap_or_default();
    let (placeholder, is_formula) =
        (blank.heading().to_string(), blank.kind == ExerciseKind::Shorter);
    let kind = blank.kind;
    let exercise = kept(&["making", &request.input], blank);
    let Exercise { title, prompt, .. } = exercise.get_untracked();
    let (router, history) = (expect_context::<Router>(), use_context::<History>());
    let (posing, watch) = (Task::new(), Watch::default());
    let (busy, refusal) = (RwSignal::new(false), RwSignal::new(None::<String>));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let request = variants::changed(&request, |it: &mut ExerciseRequest| {
            it.exercise = exercise.get_untracked()
        });
        posing.start(async move {
            busy.set(true);
            refusal.set(None);
            match pose(&request, watch).await {
                Ok(run) => {
                    exercise.set(Exercise { kind, ..Exercise::default() });
                    history.inspect(|history| history.record(&run));
                    router.go(Route::Exercise(run.id));
                }
                Err(why) => {
                    busy.set(false);
                    refusal.set(Some(why));
                }
            }
        });
    };
    let refused =
        move || refusal.get().map(|it| view! { <p class="banner" role="alert">{prose(&it)}</p> });
    let task = match is_formula {
        true => "Students get the formula, and must write an equivalent one that is shorter.",
        false => "Students get the program, comments included, and must find its invariant.",
    };
    view! {
        <form class="stack making" on:submit=submit>
            <p>{task} " Entail first checks that this can be done. The link leads neither to a solution nor to this run."</p>
            <label class="entry">
                <span>"Title"</span>
                <input
                    type="text"
                    placeholder=placeholder
                    prop:value=title
                    maxlength=limits::EXERCISE_TITLE_CHARS
                    on:input=move |event| exercise.write().title = event_target_value(&event)
                />
            </label>
            <label class="entry">
                <span>"Prompt"</span>
                <textarea
                    rows="4"
                    prop:value=prompt
                    maxlength=limits::EXERCISE_PROMPT_CHARS
                    on:input=move |event| exercise.write().prompt = event_target_value(&event)
                />
            </label>
            {is_formula.then(|| limit_field(exercise))}
            {refused}
            <div class="row">
                <button class="primary" type="submit" disabled=busy>"Make the exercise"</button>
                <span class="muted" role="status">{move || busy.get().then_some("Looking for a solution…")}</span>
            </div>
        </form>
    }
    .into_any()
}

fn limit_field(exercise: RwSignal<Exercise>) -> AnyView {
    view! {
        <label class="entry">
            <span>"Shorter than"</span>
            <input
                type="number"
                min="1"
                prop:value=exercise.read_untracked().shorter_than.map(|it| it.to_string()).unwrap_or_default()
                on:input=move |event| exercise.write().shorter_than = event_target_value(&event).parse().ok()
            />
        </label>
        <p class="muted">"In characters, without spaces. Left empty, students must do as well as Entail."</p>
    }
    .into_any()
}

/// The run that posed the exercise, or why there is none.
async fn pose(request: &Request, watch: Watch) -> Result<Run, String> {
    let mut run = client::create(request).await.map_err(|trouble| trouble.message)?;
    watch.reset(Some(run.clone()));
    watch.follow().await;
    let ended = watch.run.get_untracked().ok_or("The run is gone.")?;
    if let Some(Outcome::Failed { error }) = &ended.result {
        let sentences = [Some(&error.message), error.hint.as_ref()].into_iter().flatten();
        return Err(sentences.map(|it| format::sentence(it)).collect::<Vec<_>>().join(" "));
    }
    (run.status, run.result) = (ended.status, ended.result.clone());
    Ok(run)
}
