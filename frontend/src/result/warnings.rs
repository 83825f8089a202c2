//! What qualifies a verdict, each with its place.

use entail_api::{Request, Source, Warning};
use entail_present::counted;
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::presenting::Presenting;
use crate::widgets::{Disclosure, Glyph, Icon, prose};
use crate::{format, jobs};

/// The rest are folded, so that they do not bury the evidence.
const UNFOLDED: usize = 4;
const QUOTED_CHARS: usize = 60;

/// Editors move their cursor to the warning that it is set to.
pub type Pointer = RwSignal<Option<Warning>>;

/// Without a pointer there are no editors, so each warning quotes the text that it is about.
pub fn view(warnings: &[Warning], request: Option<&Request>, pointer: Option<Pointer>) -> AnyView {
    if warnings.is_empty() {
        return ().into_any();
    }
    let (all, request, warnings) = (warnings.len(), request.cloned(), warnings.to_vec());
    let list = move |skipped: usize, count: usize| {
        let item = |warning| item(warning, request.as_ref(), pointer);
        let items: Vec<AnyView> = warnings.iter().skip(skipped).take(count).map(item).collect();
        view! { <ul>{items}</ul> }.into_any()
    };
    let first = list(0, UNFOLDED);
    let rest = (all > UNFOLDED).then(|| {
        let title = counted(all - UNFOLDED, "more warning");
        view! { <Disclosure title>{list(UNFOLDED, all)}</Disclosure> }
    });
    view! { <div class="caveats" role="group" aria-label="Warnings">{first}{rest}</div> }.into_any()
}

/// For screen readers, after the verdict's sentence.
pub fn announcement(warnings: &[Warning]) -> String {
    let Some(first) = warnings.first() else { return String::new() };
    let lead = if warnings.len() > 1 { ", the first" } else { "" };
    let (count, place) = (counted(warnings.len(), "warning"), first.place());
    format!(" {count}{lead} at {place}: {}.", first.message.replace('`', ""))
}

fn item(warning: &Warning, request: Option<&Request>, pointer: Option<Pointer>) -> AnyView {
    let place = place(warning, request);
    let place = match pointer {
        Some(pointer) => {
            let (warning, presenting) = (warning.clone(), expect_context::<Presenting>());
            let go = move |_| {
                let warning = warning.clone();
                presenting.show_input();
                // An editor takes the focus only once it is in sight.
                request_animation_frame(move || _ = pointer.try_set(Some(warning)));
            };
            view! { <button class="link" on:click=go>{place}</button> }.into_any()
        }
        None => view! { <strong>{place}</strong> }.into_any(),
    };
    let quoted = request.filter(|_| pointer.is_none()).and_then(|it| quoted(warning, it));
    let hint = |hint: &String| view! { <p class="muted">{prose(&format::sentence(hint))}</p> };
    view! {
        <li>
            <Icon glyph=Glyph::Warning />
            <div>
                <p>{place} ": " {prose(&warning.message)} "."</p>
                {quoted.map(|line| view! { <p class="muted"><code>{line}</code></p> })}
                {warning.hint.as_ref().map(hint)}
            </div>
        </li>
    }
    .into_any()
}

/// `Line 3`, or `Formula B, line 3` where there are several texts.
fn place(warning: &Warning, request: Option<&Request>) -> String {
    let label = |request: &Request| {
        let mut fields = jobs::page(request.job()).fields.iter();
        let field = fields.find(|field| field.source == warning.source)?;
        let texts = Source::ALL.iter().filter_map(|&source| request.text(source));
        (texts.count() > 1).then_some(field.label)
    };
    match request.and_then(label) {
        Some(label) => format!("{label}, line {}", warning.line),
        None => format::capitalised(&warning.place()),
    }
}

fn quoted(warning: &Warning, request: &Request) -> Option<String> {
    let line = request.text(warning.source)?.lines().nth(warning.line.checked_sub(1)?)?;
    let skipped = warning.column.saturating_sub(QUOTED_CHARS / 2);
    let mut rest = line.chars().skip(skipped);
    let part: String = rest.by_ref().take(QUOTED_CHARS).collect();
    let cut = |is_cut| if is_cut { "…" } else { "" };
    Some([cut(skipped > 0), part.trim(), cut(rest.next().is_some())].concat())
}
