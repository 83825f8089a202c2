//! The question, a field for each answer, and the grade of the last attempt.

use entail_api::{
    Exercise, ExerciseBlank, ExerciseGrade, ExerciseKind, ExerciseRequest, Request, Run,
};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::answer_of;
use crate::result::RunView;
use crate::state::{History, Route, Task, Watch, kept, variants};
use crate::widgets::{CopyButton, FormulaPane, Glyph, Pane, prose};
use crate::{client, format, formulas, jobs};

const NAMES_SHOWN: usize = 24;
const WELCOME: &str = "Try as often as you like. A wrong answer gets values that show why it is \
                       wrong, and a correct one gets a proof.";

/// For a request of the job `exercise`, whose `answers` are what the fields hold at first.
pub fn exercise_form(request: Request, on_correct: Option<Callback<()>>) -> AnyView {
    form(request, &[], Watch::default(), on_correct)
}

/// Goes on from a run that posed the exercise, or that was an attempt at it.
pub fn resume(run: &Run) -> AnyView {
    let (mut request, watch) = (run.request.clone(), Watch::default());
    let (Some(answer), Some(ExerciseRequest { exercise, .. })) =
        (answer_of(run), request.get_mut())
    else {
        return ().into_any();
    };
    if answer.grade != ExerciseGrade::Posed {
        watch.reset(Some(run.clone()));
    }
    exercise.shorter_than = answer.shorter_than;
    exercise.answers.resize(answer.blanks.len(), String::new());
    form(request, &answer.blanks, watch, None)
}

fn form(
    request: Request,
    blanks: &[ExerciseBlank],
    watch: Watch,
    on_correct: Option<Callback<()>>,
) -> AnyView {
    let exercise = request.exercise().cloned().unwrap_or_default();
    let mut answers = exercise.answers.clone();
    answers.resize(answers.len().max(1), String::new());
    let key = ["answers", &request.input, &exercise.title, &answers.join("\n")];
    let (count, answers) = (answers.len(), kept(&key, answers.clone()));
    let fields = (0..count).map(|index| {
        let number = if count > 1 { format!(" {}", index + 1) } else { String::new() };
        let unnamed = ExerciseBlank { label: format!("Your answer{number}"), ..Default::default() };
        field(blanks.get(index).unwrap_or(&unnamed), answers, index, exercise.shorter_than)
    });
    let fields = fields.collect_view();
    let (question, task) = (question(&request), task(&request, &exercise));

    let (history, checking) = (use_context::<History>(), Task::new());
    let refusal = RwSignal::new(None::<String>);
    let again = Callback::new(move |()| {
        let attempt = variants::changed(&request, |it: &mut ExerciseRequest| {
            it.exercise.answers = answers.get_untracked()
        });
        checking.start(async move {
            refusal.set(None);
            let run = match client::create(&attempt).await {
                Ok(run) => run,
                Err(trouble) => return refusal.set(Some(trouble.message)),
            };
            history.inspect(|history| history.record(&run));
            watch.reset(Some(run));
            watch.follow().await;
            let Some(run) = watch.run.get_untracked() else { return };
            history.inspect(|history| history.record(&run));
            on_correct.filter(|_| is_correct(&run)).inspect(|on_correct| on_correct.run(()));
        });
    });
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        again.run(());
    };
    let refused =
        move || refusal.get().map(|it| view! { <p class="banner" role="alert">{prose(&it)}</p> });
    let link = Signal::derive(move || {
        watch.run.get().map(|run| Route::Exercise(run.id.clone()).link()).unwrap_or_default()
    });
    let is_stale = Memo::new(move |_| {
        let graded = |run: &Run| Some(run.request.exercise()?.answers.clone());
        watch.run.get().is_some_and(|run| graded(&run) != Some(answers.get()))
    });
    // What was wrong with an earlier answer helps to mend it. That it was right only misleads.
    let is_shown = Memo::new(move |_| {
        !(is_stale.get() && watch.run.get().is_some_and(|run| is_correct(&run)))
    });
    let attempt = move || {
        view! {
            <RunView watch is_stale again>
                <CopyButton label="Copy link to this attempt" glyph=Glyph::Link text=link />
            </RunView>
        }
    };
    let changed = move || {
        let earlier = is_shown.get().then_some(" This is about the earlier one.");
        view! { <p class="banner" role="status">"You have changed your answer, and it is not checked yet." {earlier}</p> }
    };
    view! {
        <div class="exercise">
            <div class="stack">
                {question}
                <form class="stack tight" on:submit=submit>
                    <p class="muted">{prose(&task)}</p>
                    {fields}
                    <div><button class="primary" type="submit">"Check answer"</button></div>
                    {refused}
                </form>
            </div>
            <section class="stack" aria-label="Your attempt">
                {move || watch.run.read().is_none().then(|| view! { <p class="welcome muted">{WELCOME}</p> })}
                {move || is_stale.get().then(changed)}
                {move || is_shown.get().then(attempt)}
            </section>
        </div>
    }
    .into_any()
}

fn is_correct(run: &Run) -> bool {
    answer_of(run).is_some_and(|answer| answer.grade == ExerciseGrade::Correct)
}

fn question(request: &Request) -> AnyView {
    let text = request.input.clone();
    match jobs::language(request) {
        None => {
            let sorts = formulas::declarations_in(&text).filter(|lines| !lines.is_empty());
            let sorts = sorts.map(|lines| lines.trim_end().replace('\n', "; "));
            view! {
                <div class="stack tight">
                    <FormulaPane title="Formula" formula=text />
                    {sorts.map(|sorts| view! { <p class="question-sorts">"Sorts: " <code>{sorts}</code></p> })}
                </div>
            }
            .into_any()
        }
        language => {
            let headers = Some(entail_api::CHeader::listing(request.task.headers()))
                .filter(|text| !text.is_empty());
            let headers = headers.map(|text| view! { <Pane title="Header files" text language /> });
            (view! { <Pane title="Program" text language numbered=true /> }, headers).into_any()
        }
    }
}

fn task(request: &Request, exercise: &Exercise) -> String {
    match (exercise.kind, jobs::language(request)) {
        (ExerciseKind::Shorter, _) => format!(
            "Write an equivalent formula of fewer than {} characters. Spaces do not count.",
            format::grouped(exercise.shorter_than.unwrap_or_default())
        ),
        (_, Some(entail_api::Language::C)) => {
            "For each loop, write a C expression that is true when the loop is reached, stays true \
             through a round, and keeps every assertion from failing."
                .into()
        }
        _ => "Write a Lustre expression that is true at the first step, stays true from one step \
              to the next, and implies every property."
            .into(),
    }
}

fn field(
    blank: &ExerciseBlank,
    answers: RwSignal<Vec<String>>,
    index: usize,
    shorter_than: Option<usize>,
) -> AnyView {
    let mut names = blank.names[..blank.names.len().min(NAMES_SHOWN)].join("`, `");
    if !names.is_empty() {
        let more = if blank.names.len() > NAMES_SHOWN { " and more" } else { "" };
        names = format!("You can use `{names}`{more}. ");
    }
    let length = move || {
        let length = Exercise::length(&answers.read()[index]);
        shorter_than
            .map(|limit| format!("Length {length}, of at most {}.", limit.saturating_sub(1)))
    };
    view! {
        <label class="entry">
            <span>{blank.label.clone()}</span>
            <input
                type="text"
                class="answer"
                required
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                prop:value=answers.read_untracked()[index].clone()
                on:input=move |event| answers.write()[index] = event_target_value(&event)
            />
        </label>
        <p class="muted">{prose(&names)}{length}</p>
    }
    .into_any()
}
