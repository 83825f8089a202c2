//! Formulas in infix or in SMT-LIB, laid out to the width at hand.

use entail_api::Removal;
use leptos::prelude::*;

use super::Pane;
use crate::formulas::{Notation, Typeset};
use crate::state::Shown;

#[component]
pub fn NotationSwitch(notation: RwSignal<Notation>) -> impl IntoView {
    let choice = move |(choice, label): (Notation, &'static str)| {
        let pressed = move || (notation.get() == choice).to_string();
        view! { <button aria-pressed=pressed on:click=move |_| notation.set(choice)>{label}</button> }
    };
    let choices = [(Notation::Infix, "Infix"), (Notation::Smtlib, "SMT-LIB")];
    view! { <div class="switch" role="group" aria-label="Notation">{choices.map(choice)}</div> }
        .into_any()
}

#[component]
pub fn FormulaPane(
    title: &'static str,
    #[prop(into)] formula: Signal<String>,
    #[prop(optional)] notation: RwSignal<Notation>,
    #[prop(optional, into)] caption: Signal<String>,
    /// Parts to strike out.
    #[prop(optional, into)]
    removed: Signal<Vec<Removal>>,
    /// Offers the formula, as it was given, as a file of this name.
    #[prop(optional)]
    file_name: Option<&'static str>,
    #[prop(optional)] gauge: Option<AnyView>,
) -> impl IntoView {
    let file = file_name.map(|name| (name, formula.get_untracked()));
    let stays_as_written = Shown::was_read_otherwise(&formula.read_untracked());
    // Zero until the pane has been measured, so that a long formula is laid out only once.
    let columns = RwSignal::new(0);
    let typeset = Memo::new(move |_| match columns.get() {
        0 => Typeset::default(),
        _ if stays_as_written => Typeset { text: formula.get(), ..Typeset::default() },
        columns => notation.get().typeset(&formula.read(), columns, &removed.read()),
    });
    let text = Signal::derive(move || typeset.read().text.clone());
    let preamble = Signal::derive(move || typeset.read().declarations.clone());
    let marks = Signal::derive(move || typeset.read().marks.clone());
    view! { <Pane title text preamble marks caption file columns gauge /> }.into_any()
}

/// Short formulas, in infix, one to a line.
pub fn formula_list(title: &'static str, formulas: &[String]) -> AnyView {
    let item = |formula: &String| view! { <li><code>{formula.clone()}</code></li> };
    let list = view! {
        <section class="stack tight" aria-label=title>
            <h2>{title}</h2>
            <ul class="formulas">{formulas.iter().map(item).collect_view()}</ul>
        </section>
    };
    (!formulas.is_empty()).then_some(list).into_any()
}
