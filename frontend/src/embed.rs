//! A run in a frame on another site. Its visitor can edit the input and run it again.
//!
//! Only the visitor's own press starts a run, and nothing is kept in the browser, which may deny
//! a frame its storage.

use std::sync::Arc;

use entail_api::{Job, Language, Request, Run};
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::Closure;

use crate::bridge::Editor;
use crate::jobs::{self, Field};
use crate::result::RunView;
use crate::result::warnings::Pointer;
use crate::state::{Route, Router, Task, Watch, variants, warning_remarks};
use crate::widgets::prose;
use crate::workbench::follow_pointer;
use crate::{client, exercise};

#[component]
pub fn EmbedPage(id: String) -> impl IntoView {
    let watch = Watch::default();
    Task::new().start(async move {
        watch.load(&id).await;
        watch.follow().await;
    });
    let ended = Memo::new(move |_| watch.ended());
    let page = move || match ended.get() {
        Some(run) if run.request.job() == Job::Exercise => {
            let link = open_link(Signal::stored(Route::Exercise(run.id.clone())));
            view! { {exercise::page(run.id.clone())} <footer class="embed-footer">{link}</footer> }
                .into_any()
        }
        Some(run) => runnable(run),
        None => view! { <main class="embed"><RunView watch>""</RunView></main> }.into_any(),
    };
    page.into_any()
}

fn runnable(original: Arc<Run>) -> AnyView {
    let (router, watch, running) = (expect_context::<Router>(), Watch::default(), Task::new());
    watch.run.set(Some(original.clone()));
    let (job, request) =
        (jobs::page(original.request.job()), RwSignal::new(original.request.clone()));
    let fields = job.fields.iter().filter(|field| original.request.text(field.source).is_some());
    let pointer = Pointer::default();
    let editors = fields.map(|field| editor(field, request, watch, pointer)).collect_view();

    let (is_sending, refusal) = (RwSignal::new(false), RwSignal::new(None::<String>));
    let is_stale = Memo::new(move |_| {
        watch.run.read().as_ref().is_some_and(|run| run.request != *request.read())
    });
    // The address follows the run, as the links to its steps do.
    let show = move |run: Run| {
        refusal.set(None);
        router.redirect(Route::Embed(run.id.clone()));
        watch.reset(Some(run));
    };
    let run = move || {
        let is_under_way = watch.run.get().is_some() && watch.ended().is_none() && !is_stale.get();
        if is_sending.get() || is_under_way {
            return;
        }
        is_sending.set(true);
        running.start(async move {
            let created = client::create(&request.get_untracked()).await;
            is_sending.set(false);
            match created {
                Ok(run) => show(run),
                Err(trouble) => refusal.set(Some(trouble.message)),
            }
            watch.follow().await;
        });
    };
    let again = Callback::new(move |()| run());
    let reset = move |_| {
        running.stop();
        is_sending.set(false);
        request.set(original.request.clone());
        show(Run::clone(&original));
    };
    let shortcut = move |key: ev::KeyboardEvent| {
        if key.key() == "Enter" && (key.ctrl_key() || key.meta_key()) && !key.repeat() {
            key.prevent_default();
            run();
        }
    };
    let banner = move || match refusal.get() {
        Some(refusal) => Some(format!("Nothing was run. {refusal}")),
        None => is_stale.get().then(|| "This is the result from before your change.".into()),
    };
    let banner =
        move || banner().map(|it| view! { <p class="banner" role="status">{prose(&it)}</p> });
    let route = Signal::derive(move || {
        watch.run.get().map_or(Route::Home, |run| Route::Run(run.id.clone()))
    });
    view! {
        <main class="embed runnable" on:keydown=shortcut>
            <h1 class="unseen">"A run of Entail"</h1>
            <section class="embed-input" aria-label="Input">
                {editors}
                <div class="row">
                    <button class="primary" aria-keyshortcuts="Control+Enter" on:click=move |_| run()>"Run"</button>
                    <button class="quiet" on:click=reset>"Reset"</button>
                    {open_link(route)}
                </div>
            </section>
            <section class="output stack" aria-label="Result">
                {banner}
                <RunView watch pointer is_stale again>""</RunView>
            </section>
        </main>
    }
    .into_any()
}

fn open_link(route: Signal<Route>) -> AnyView {
    view! { <a class="muted end" href=move || route.get().address() target="_blank">"Open in Entail"</a> }
        .into_any()
}

fn editor(
    field: &'static Field,
    request: RwSignal<Request>,
    watch: Watch,
    pointer: Pointer,
) -> AnyView {
    let on_edit = Closure::<dyn Fn(String)>::new(move |text| {
        request.update(|request| {
            jobs::set_text(request, field.source, text);
            variants::drop_recording(request);
        });
    });
    let text = request.read_untracked().text(field.source).unwrap_or_default().to_string();
    let editor = Editor::new(field.label, field.placeholder, &text, on_edit.into_js_value());
    let editor = StoredValue::new_local(editor);
    on_cleanup(move || _ = editor.try_with_value(Editor::destroy));
    Effect::new(move || {
        let (request, editor) = (request.get(), editor.read_value());
        editor.set_text(request.text(field.source).unwrap_or_default());
        editor.set_language(jobs::language(&request).map(Language::name));
        let remarks = watch.run.get().map(|run| warning_remarks(&run, &request, field.source));
        editor.remark(&serde_json::to_string(&remarks.unwrap_or_default()).unwrap_or_default());
    });
    follow_pointer(editor, field.source, pointer);
    let host = NodeRef::<Div>::new();
    host.on_load(move |host| editor.read_value().attach(&host));
    view! { <h2>{field.label}</h2> <div class="code editor" node_ref=host /> }.into_any()
}
