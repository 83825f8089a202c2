//! What the result of `simplify` must keep, and how much it may give up.

use entail_api::{NormalForm, SimplifyRequest};
use leptos::prelude::*;

use crate::jobs::Reading;
use crate::state::{Workbench, kept};
use crate::workbench::controls::{choice, explained, flag, number, symbol_picker};

#[derive(Clone, Copy, Default, PartialEq)]
enum Keep {
    #[default]
    All,
    Latest,
    Chosen,
    ForGoal,
}

const CHOICES: &[(Keep, &str)] = &[
    (Keep::All, "every symbol"),
    (Keep::Latest, "the latest name@index"),
    (Keep::Chosen, "the symbols I pick"),
    (Keep::ForGoal, "what a goal needs"),
];

const FORMS: &[(Option<NormalForm>, &str)] = &[
    (None, "the shortest"),
    (Some(NormalForm::Cnf), "CNF"),
    (Some(NormalForm::Dnf), "DNF"),
    (Some(NormalForm::Nnf), "NNF"),
];

impl Keep {
    fn meaning(self) -> &'static str {
        match self {
            Keep::All => "The result speaks of the same symbols.",
            Keep::Latest => "Of x@1 and x@2, only x@2 stays.",
            Keep::Chosen => "The others are projected away.",
            Keep::ForGoal => "The result follows from the formula, and implies the goal.",
        }
    }

    fn of(options: &SimplifyRequest) -> Keep {
        match options {
            SimplifyRequest { goal: Some(_), .. } => Keep::ForGoal,
            SimplifyRequest { keep: Some(_), .. } => Keep::Chosen,
            SimplifyRequest { keep_latest: true, .. } => Keep::Latest,
            _ => Keep::All,
        }
    }
}

pub fn view(bench: Workbench, reading: Memo<Reading>) -> AnyView {
    let keep = Memo::new(move |_| bench.option(Keep::of));
    // Choosing something else and coming back must not lose the goal.
    let goal = kept(&["goal"], String::new());
    let choose = move |keep: Keep| {
        bench.set_option(|it: &mut SimplifyRequest| {
            if let Some(text) = it.goal.take() {
                goal.set(text);
            }
            it.keep = (keep == Keep::Chosen).then(Vec::new);
            it.keep_latest = keep == Keep::Latest;
            if keep == Keep::ForGoal {
                *it = SimplifyRequest {
                    goal: Some(goal.get_untracked()),
                    ..SimplifyRequest::default()
                };
            }
        });
    };
    let takes_form = Memo::new(move |_| {
        bench.option(|it: &SimplifyRequest| it.goal.is_none() && !it.asks_model())
    });
    let picker = move || {
        symbol_picker(
            "Symbols to keep",
            reading,
            |o: &SimplifyRequest| o.keep.clone().unwrap_or_default(),
            |o, names| o.keep = Some(names),
        )
    };
    view! {
        {explained(choice("Keep", CHOICES, keep, choose), Signal::derive(move || keep.get().meaning().to_string()))}
        {move || takes_form.get().then(|| normal_form(bench))}
        {move || (keep.get() != Keep::ForGoal).then(|| weakening(bench))}
        {move || (keep.get() == Keep::Chosen).then(picker)}
        {super::model::controls(bench)}
    }
    .into_any()
}

fn normal_form(bench: Workbench) -> AnyView {
    let form = Memo::new(move |_| bench.option(|it: &SimplifyRequest| it.form));
    let choose = move |form: Option<NormalForm>| {
        bench.set_option(|it: &mut SimplifyRequest| {
            it.form = form;
            if form.is_some() {
                (it.weaken, it.max_chars) = (false, None);
            }
        });
    };
    explained(choice("Form", FORMS, form, choose), "A normal form may be longer.")
}

fn weakening(bench: Workbench) -> AnyView {
    let weakens = Memo::new(move |_| bench.option(|it: &SimplifyRequest| it.weaken));
    let switch =
        |it: &mut SimplifyRequest, on| (it.weaken, it.max_chars, it.form) = (on, None, None);
    let length = move || {
        number(
            ("to at most", "characters of SMT-LIB"),
            "half".into(),
            |options: &SimplifyRequest| options.max_chars.map(|chars| chars as f64),
            |options, chars| options.max_chars = chars.map(|chars| chars as usize),
        )
    };
    let control = view! {
        <span class="row">
            {flag("Weaken", |options| options.weaken, switch)}
            {move || weakens.get().then(length)}
        </span>
    };
    explained(control.into_any(), "Gives up facts to get shorter.")
}
