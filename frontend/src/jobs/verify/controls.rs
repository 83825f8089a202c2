//! The options of `verify`: the language, and then those of that language.

use entail_api::{CCheck, CSpec, DataModel, Language, VerifyRequest};
use leptos::prelude::*;

use super::{headers, lustre};
use crate::dialogs::Dialog;
use crate::jobs::Reading;
use crate::state::Workbench;
use crate::workbench::controls::{choice, explained, flag};

const LANGUAGES: &[(Language, &str)] =
    &[(Language::C, "C"), (Language::Lustre, "Lustre"), (Language::Smtlib, "Horn clauses")];

const DATA_MODELS: &[(DataModel, &str)] = &[(DataModel::Lp64, "LP64"), (DataModel::Ilp32, "ILP32")];

const CHECKS: [(CCheck, &str, &str); 8] = [
    (CCheck::Bounds, "Bounds", "Each access is within its array or object"),
    (CCheck::Null, "Null", "No null pointer is dereferenced"),
    (
        CCheck::Memory,
        "Memory",
        "Each free, size and comparison of pointers is valid, and no constant is written",
    ),
    (CCheck::Division, "Division", "Nothing is divided by zero"),
    (CCheck::Overflow, "Overflow", "Signed arithmetic stays in its type"),
    (CCheck::Shift, "Shifts", "No shift is undefined"),
    (CCheck::Leak, "Leaks", "No allocated memory is lost before it is freed"),
    (CCheck::Unreachable, "Dead code", "Grey out the statements that no run reaches"),
];

const SPECS: &[(Option<CSpec>, &str)] = &[
    (None, "Assertions and checks"),
    (Some(CSpec::UnreachCall), "SV-COMP: unreach-call"),
    (Some(CSpec::NoOverflow), "SV-COMP: no-overflow"),
    (Some(CSpec::ValidMemsafety), "SV-COMP: valid-memsafety"),
];

pub fn view(bench: Workbench, _: Memo<Reading>) -> AnyView {
    let chosen = Memo::new(move |_| bench.request.read().input_language());
    let choose = move |language| {
        bench.edit(|request| {
            request.language = Some(language);
            super::drop_foreign_options(request);
            if language != Language::C {
                request.task.headers_mut().map(Vec::clear);
            }
        });
    };
    let own = move || match chosen.get() {
        Language::C => c_options(bench),
        Language::Lustre => lustre_options(bench),
        Language::Smtlib | Language::Infix | Language::Python | Language::Viper => ().into_any(),
    };
    // Half-typed C can look like Lustre, which must not cost the user the headers.
    let has_headers = Memo::new(move |_| {
        chosen.get() == Language::C || !bench.request.read().task.headers().is_empty()
    });
    let headers = move || has_headers.get().then(|| headers::view(bench));
    (choice("Language", LANGUAGES, chosen, choose), headers, own).into_any()
}

fn lustre_options(bench: Workbench) -> AnyView {
    let guarded =
        flag("Guarded encoding of if", |it: &VerifyRequest| it.guarded, |it, on| it.guarded = on);
    let compositional = flag(
        "Compositional",
        |it: &VerifyRequest| it.compositional,
        |it, on| (it.compositional, it.realizability) = (on, false),
    );
    let modular = flag(
        "Modular",
        |it: &VerifyRequest| it.modular,
        |it, on| (it.modular, it.realizability) = (on, false),
    );
    let realizability = flag(
        "Realizability",
        |it: &VerifyRequest| it.realizability,
        |it, on| {
            *it = VerifyRequest { realizability: on, threads: it.threads, ..Default::default() }
        },
    );
    let simulating = RwSignal::new(false);
    let simulator = move || lustre::blank_simulator(&bench.request.read_untracked().input);
    view! {
        <button on:click=move |_| simulating.set(true)>"Simulate"</button>
        <div class="checks-offered flags row" role="group" aria-label="Contracts">
            <span title="Contracts stand in for the nodes that are called">{compositional}</span>
            <span title="Every node is checked on its own">{modular}</span>
            <span title="Can each contract be implemented at all?">{realizability}</span>
        </div>
        {explained(guarded, "One equation for each branch.")}
        <Dialog title="Simulator" open=simulating>{simulator()}</Dialog>
    }
    .into_any()
}

fn c_options(bench: Workbench) -> AnyView {
    let model =
        Memo::new(move |_| bench.option(|it: &VerifyRequest| it.data_model.unwrap_or_default()));
    let choose = move |model| {
        let model = Some(model).filter(|&model| model != DataModel::default());
        bench.set_option(|it: &mut VerifyRequest| it.data_model = model);
    };
    let widths = Signal::derive(move || {
        format!("A long has {} bits.", if model.get() == DataModel::Lp64 { 64 } else { 32 })
    });
    let chip = move |(check, label, meaning): (CCheck, &'static str, &'static str)| {
        let is_on = move || bench.option(VerifyRequest::c_checks).contains(&check);
        let toggle = move |_| {
            bench.set_option(|it: &mut VerifyRequest| {
                let checks = it.c_checks();
                let is_kept = |other: &CCheck| checks.contains(other) != (*other == check);
                let kept: Vec<_> = CHECKS.into_iter().map(|it| it.0).filter(is_kept).collect();
                it.checks = Some(kept).filter(|kept| *kept != CCheck::DEFAULT);
            });
        };
        view! { <button title=meaning aria-pressed=move || is_on().to_string() on:click=toggle>{label}</button> }
    };
    let spec = Memo::new(move |_| bench.option(|it: &VerifyRequest| it.spec));
    let specify = move |spec| {
        bench.set_option(|it: &mut VerifyRequest| (it.spec, it.checks) = (spec, None));
    };
    let checks = move || {
        spec.get().is_none().then(|| {
            view! {
                <div class="checks-offered row" role="group" aria-label="Also check">
                    <span class="muted">"Also check"</span>
                    <div class="chips">{CHECKS.map(chip)}</div>
                </div>
            }
        })
    };
    let model = explained(choice("Data model", DATA_MODELS, model, choose), widths);
    (model, choice("Property", SPECS, spec, specify), checks).into_any()
}
