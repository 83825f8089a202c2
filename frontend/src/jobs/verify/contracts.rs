//! The call tree of a compositional or modular run, and the evidence on a contract's realizability.

use entail_api::{Language, NodeReport, Property, Safety};
use entail_present::prelude::*;
use entail_present::verify::{CallRow, call_rows};
use leptos::prelude::*;

use super::evidence::excerpts;
use super::lustre;
use crate::format;
use crate::widgets::{Badge, Pane, prose};

pub fn call_tree(nodes: &[NodeReport]) -> AnyView {
    if nodes.is_empty() {
        return ().into_any();
    }
    let row = |row: CallRow| {
        let word = format::capitalised(row.word());
        let badge = match row.node.verdict {
            Some(verdict) => view! { <Badge tone=verdict.tone() word /> }.into_any(),
            None => view! { <span class="badge">{word}</span> }.into_any(),
        };
        view! {
            <li style:--depth=row.depth.to_string() class:called={row.depth > 0}>
                {badge}
                <div><code>{row.node.name.clone()}</code> " " <span class="muted">{prose(&row.remark)}</span></div>
            </li>
        }
        .into_any()
    };
    let rows = call_rows(nodes).into_iter().map(row).collect_view();
    view! {
        <div class="stack tight">
            <h2>"Call tree"</h2>
            <ul class="call-tree" aria-label="Call tree">{rows}</ul>
        </div>
    }
    .into_any()
}

pub fn realizability(program: &str, property: &Property) -> AnyView {
    let pane = |title: &'static str, text: String| {
        view! { <Pane title text language=Some(Language::Lustre) /> }.into_any()
    };
    if property.verdict == Safety::Safe {
        let viable = property.viable.clone().filter(|states| states != "true");
        let care = match viable {
            Some(_) => " They must be chosen so that the next state is viable.",
            None => " Any such outputs will do.",
        };
        return view! {
            <p>"At each step, every allowed input has outputs that keep the guarantees." {care}</p>
            {viable.map(|states| pane("Viable states", states))}
        }
        .into_any();
    }
    let trace = property.trace.as_deref().unwrap_or_default();
    let places: Vec<_> = property.conflict.iter().map(|it| it.place).collect();
    let story = format!(
        "Some allowed inputs defeat every implementation. In this run, no outputs at step {} keep \
         the guarantees below.",
        trace.len().saturating_sub(1)
    );
    view! {
        <p>{story}</p>
        {lustre::deadlock(program, property, trace)}
        {pane("Guarantees in conflict", excerpts(program, &places))}
    }
    .into_any()
}
