//! One editor, with its error underlined in it and spelled out under it.

use entail_api::{Failure, Job, Language, Run, Source};
use leptos::ev::DragEvent;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::Closure;

use super::files::{self, OpenButtons, Opener};
use crate::bridge::Editor;
use crate::format;
use crate::jobs::{self, Field};
use crate::result::warnings::Pointer;
use crate::state::{Workbench, warning_remarks};
use crate::widgets::{Glyph, Icon, prose};

type EditorHandle = StoredValue<Editor, LocalStorage>;

#[component]
pub fn FieldEditor(
    job: Job,
    field: &'static Field,
    problem: Memo<Option<Failure>>,
) -> impl IntoView {
    let source = field.source;
    let problem = Memo::new(move |_| {
        problem.get().filter(|failure| failure.source.unwrap_or(Source::Input) == source)
    });
    let host = NodeRef::<Div>::new();
    let editor = editor(job, field, problem);
    host.on_load(move |host| editor.read_value().attach(&host));

    let (opener, receiving) = (Opener::new(), RwSignal::new(false));
    let drop = move |event: DragEvent| {
        receiving.set(false);
        opener.take_drop(&event, source);
    };
    view! {
        <div
            class="field"
            role="group"
            aria-label=field.label
            class:receiving=receiving
            on:dragover=move |event| receiving.set(files::carries_files(&event))
            on:dragleave=move |_| receiving.set(false)
            on:drop=drop
        >
            <div class="row">
                <h2>{field.label}</h2>
                <span class="buttons end"><OpenButtons job source /></span>
            </div>
            <div class="code editor" node_ref=host />
            <div aria-live="polite">
                {move || problem.get().map(|failure| problem_view(&failure, editor))}
            </div>
        </div>
    }
    .into_any()
}

/// An editor that is kept in step with the request, `problem` and the remarks.
fn editor(job: Job, field: &'static Field, problem: Memo<Option<Failure>>) -> EditorHandle {
    let bench = expect_context::<Workbench>();
    let source = field.source;
    let on_edit = Closure::<dyn Fn(String)>::new(move |text| {
        bench.edit(|request| jobs::set_text(request, source, text));
    });
    let text = bench.request.read_untracked().text(source).unwrap_or_default().to_string();
    let editor = Editor::new(field.label, field.placeholder, &text, on_edit.into_js_value());
    let editor = StoredValue::new_local(editor);
    on_cleanup(move || _ = editor.try_with_value(Editor::destroy));

    Effect::new(move |underlined: Option<Option<Failure>>| {
        let (request, problem, editor) = (bench.request.get(), problem.get(), editor.read_value());
        let replaced = request.job() == job && editor.set_text(request.text(source).unwrap_or(""));
        editor.set_language(jobs::language(&request).map(Language::name));
        let was_run = |run: &Run| source == Source::Input && run.request.input == request.input;
        let run = bench.watch.run.get();
        let applies = run.as_deref().is_some_and(was_run);
        let mut remarks = if applies { bench.remarks.get() } else { Vec::new() };
        remarks.extend(run.iter().flat_map(|run| warning_remarks(run, &request, source)));
        editor.remark(&serde_json::to_string(&remarks).unwrap_or_default());
        // While one types, the editor itself moves the underline along with the text.
        if replaced || underlined.as_ref() != Some(&problem) {
            match &problem {
                Some(Failure { line: Some(line), column, length, message, .. }) => {
                    editor.underline(*line, column.unwrap_or(1), length.unwrap_or(1), message);
                }
                _ => editor.clear_underline(),
            }
        }
        problem
    });
    follow_pointer(editor, source, bench.pointed);
    editor
}

pub fn follow_pointer(editor: EditorHandle, source: Source, pointer: Pointer) {
    Effect::new(move |earlier: Option<()>| {
        // What was pointed at before this editor came is not for it.
        if let Some(warning) = pointer.get().filter(|it| earlier.is_some() && it.source == source) {
            editor.read_value().move_to(warning.line, warning.column);
        }
    });
}

fn problem_view(failure: &Failure, editor: EditorHandle) -> AnyView {
    let (line, column) = (failure.line.unwrap_or(1), failure.column.unwrap_or(1));
    let hint = |hint: &String| view! { <p class="hint">{prose(&format::capitalised(hint))}</p> };
    view! {
        <div class="problem">
            <Icon glyph=Glyph::Warning />
            <div>
                <button class="link" on:click=move |_| editor.read_value().move_to(line, column)>
                    {format!("Line {line}, column {column}")}
                </button>
                ": " {prose(&failure.message)}
                {failure.hint.as_ref().map(hint)}
            </div>
        </div>
    }
    .into_any()
}
