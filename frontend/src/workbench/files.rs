//! Files that are opened or dropped: one goes into an editor, and several make a batch.

use entail_api::{Job, Source};
use leptos::ev::{self, DragEvent};
use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use crate::state::{History, Notice, Router, Workbench};
use crate::widgets::{Glyph, Icon};
use crate::{files, jobs, records};

#[derive(Clone, Copy)]
pub struct Opener {
    bench: Workbench,
    notice: Notice,
    router: Router,
    history: History,
}

impl Opener {
    pub fn new() -> Opener {
        let (router, history) = (expect_context(), expect_context());
        Opener { bench: expect_context(), notice: expect_context(), router, history }
    }

    pub fn take_drop(self, event: &DragEvent, source: Source) {
        let files = files::listed(event.data_transfer().and_then(|data| data.files()));
        let takes_many = jobs::page(self.bench.job.get_untracked()).many_files.is_some();
        match &files[..] {
            [] => return,
            [file] => self.open(file.clone(), source),
            _ if takes_many => self.bench.run_files(files),
            _ => self.notice.show("This job takes one file at a time."),
        }
        event.prevent_default();
        event.stop_propagation();
    }

    fn open(self, file: File, source: Source) {
        let Opener { bench, notice, router, history } = self;
        let mut request = bench.request.get_untracked();
        spawn_local(async move {
            if records::is_run_file(&file).await {
                return records::import(file, router, history, notice).await;
            }
            match files::read(&file).await {
                Ok(text) => {
                    jobs::set_text(&mut request, source, text);
                    // The file is a copy of its own text, but not of another editor's.
                    let unsent =
                        Source::ALL.iter().any(|&s| s != source && request.text(s).is_some())
                            || !request.task.headers().is_empty();
                    bench.replace(request, unsent);
                }
                Err(why) => notice.show(why),
            }
        });
    }
}

pub fn carries_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

/// A file dropped beside the editors goes to the first, where the browser would leave the page.
pub fn accept_stray_drops() {
    let opener = Opener::new();
    let hover = window_event_listener(ev::dragover, |event| {
        if carries_files(&event) {
            event.prevent_default();
        }
    });
    let drop =
        window_event_listener(ev::drop, move |event| opener.take_drop(&event, Source::Input));
    on_cleanup(move || {
        hover.remove();
        drop.remove();
    });
}

#[component]
pub fn OpenButtons(job: Job, source: Source) -> impl IntoView {
    let opener = Opener::new();
    let one = picker("Open file", false, move |mut files| opener.open(files.remove(0), source));
    let many = (source == Source::Input && jobs::page(job).many_files.is_some())
        .then(|| picker("Many files", true, move |files| opener.bench.run_files(files)));
    (one, many).into_any()
}

/// A button that asks for files. `chosen` gets at least one.
pub fn picker(
    label: &'static str,
    multiple: bool,
    chosen: impl Fn(Vec<File>) + 'static,
) -> AnyView {
    let input = NodeRef::<Input>::new();
    let change = move |_| {
        let Some(input) = input.get() else { return };
        let files = files::listed(input.files());
        // Choosing the same file again must count as a change.
        input.set_value("");
        if !files.is_empty() {
            chosen(files);
        }
    };
    view! {
        <button class="quiet" on:click=move |_| _ = input.get().map(|input| input.click())>
            <Icon glyph=Glyph::Open /> {label}
        </button>
        <input type="file" hidden multiple=multiple node_ref=input on:change=change />
    }
    .into_any()
}
