//! A C program's own header files: a button among the options, and a dialog to edit them in.

use entail_api::{CHeader, Language, Request, VerifyRequest, limits};
use leptos::ev::DragEvent;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::Closure;
use web_sys::File;

use crate::bridge::Editor;
use crate::dialogs::Dialog;
use crate::state::Workbench;
use crate::widgets::prose;
use crate::workbench::picker;
use crate::{files, format};

pub fn view(bench: Workbench) -> AnyView {
    let open = RwSignal::new(false);
    let count = Memo::new(move |_| bench.request.read().task.headers().len());
    let label = move || match count.get() {
        0 => "Headers".into(),
        count => format!("Headers ({count})"),
    };
    view! {
        <button class="headers-offered" aria-haspopup="dialog" on:click=move |_| open.set(true)>{label}</button>
        <Dialog title="Header files" open>{list(bench, count)}</Dialog>
    }
    .into_any()
}

fn list(bench: Workbench, count: Memo<usize>) -> AnyView {
    let unread = RwSignal::new(None);
    let problem = move || {
        let refusal = CHeader::validate_all(bench.request.read().task.headers()).err();
        let why = refusal.map(|it| format::sentence(&it.message)).or(unread.get())?;
        Some(view! { <p class="banner">{prose(&why)}</p> }.into_any())
    };
    let add = move |_| {
        let name = fresh_name(&bench.request.read_untracked());
        bench.set_option(|it: &mut VerifyRequest| {
            it.headers.push(CHeader { name, text: String::new() })
        });
    };
    // Elsewhere on the page, a dropped file would take the program's place.
    let drop = move |event: DragEvent| {
        let dropped = files::listed(event.data_transfer().and_then(|data| data.files()));
        if !dropped.is_empty() {
            event.prevent_default();
            event.stop_propagation();
            open_files(bench, dropped, unread);
        }
    };
    let is_full = move || count.get() >= limits::HEADERS;
    view! {
        <div class="headers stack" on:drop=drop>
            <p class="muted">
                {prose("`#include \"name.h\"` finds these files. They are stored and shared with the run. The standard headers are built in.")}
            </p>
            <For each=move || 0..count.get() key=|&index| index children=move |index| header(bench, index) />
            <div role="status">{problem}</div>
            <div class="row">
                <button disabled=is_full on:click=add>"Add a header"</button>
                {picker("Open files", true, move |chosen| open_files(bench, chosen, unread))}
            </div>
        </div>
    }
    .into_any()
}

fn header(bench: Workbench, index: usize) -> AnyView {
    let header = Memo::new(move |_| {
        bench.request.read().task.headers().get(index).cloned().unwrap_or_default()
    });
    let edit = move |change: fn(&mut CHeader, String), typed: String| {
        bench.set_option(|it: &mut VerifyRequest| {
            if let Some(header) = it.headers.get_mut(index) {
                change(header, typed);
            }
        });
    };
    let on_edit = Closure::<dyn Fn(String)>::new(move |text| edit(|it, text| it.text = text, text));
    let (label, text) = (format!("Header {}", index + 1), header.get_untracked().text);
    let editor = Editor::new(&label, "Declarations and macros", &text, on_edit.into_js_value());
    editor.set_language(Some(Language::C.name()));
    let editor = StoredValue::new_local(editor);
    on_cleanup(move || _ = editor.try_with_value(Editor::destroy));
    Effect::new(move || _ = editor.read_value().set_text(&header.read().text));
    let host = NodeRef::<Div>::new();
    host.on_load(move |host| editor.read_value().attach(&host));

    let rename = move |event| edit(|it, name| it.name = name, event_target_value(&event));
    let remove = move |_| bench.set_option(|it: &mut VerifyRequest| _ = it.headers.remove(index));
    view! {
        <div class="stack tight" role="group" aria-label=label>
            <div class="row">
                <input type="text" aria-label="Name" spellcheck="false" autocapitalize="none" prop:value=move || header.get().name on:input=rename />
                <button class="quiet end" on:click=remove>"Remove"</button>
            </div>
            <div class="code editor" node_ref=host />
        </div>
    }
    .into_any()
}

/// The first that the program includes and lacks, or else a made-up one.
fn fresh_name(request: &Request) -> String {
    let included = CHeader::included_by(&request.input).into_iter();
    let made_up = (1..=limits::HEADERS + 1).map(|number| format!("header{number}.h"));
    let mut names = included.filter_map(|it| CHeader::resolve("", &it)).chain(made_up);
    names.find(|name| request.task.headers().iter().all(|it| it.name != *name)).unwrap_or_default()
}

/// A file takes the place of the header of its name.
fn open_files(bench: Workbench, chosen: Vec<File>, unread: RwSignal<Option<String>>) {
    unread.set(None);
    spawn_local(async move {
        for file in chosen.into_iter().take(limits::HEADERS + 1) {
            match files::read(&file).await {
                Ok(_) if unread.is_disposed() => return,
                Ok(text) => bench.set_option(|VerifyRequest { headers, .. }| {
                    let name = file.name();
                    match headers.iter_mut().find(|it| it.name == name) {
                        Some(known) => known.text = text,
                        None => headers.push(CHeader { name, text }),
                    }
                }),
                Err(why) => _ = unread.try_set(Some(why)),
            }
        }
    });
}
