//! Predicates as nodes, and clauses as arrows from their bodies to their heads.

use std::collections::BTreeSet;

use entail_api::{HornDetails, HornPredicate};
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::widgets::{GraphEdge, GraphNode, graph};

/// `used` are the clauses of a derivation.
pub fn view(horn: &HornDetails, used: &BTreeSet<usize>) -> AnyView {
    let terminal = |label: &str, title: &str| GraphNode {
        caption: String::new(),
        label: label.into(),
        title: title.into(),
        is_terminal: true,
        is_marked: false,
    };
    let node = |predicate: &HornPredicate| GraphNode {
        label: predicate.name.clone(),
        title: predicate.equation().unwrap_or_else(|| predicate.name.clone()),
        ..GraphNode::default()
    };
    let mut nodes = vec![terminal("true", "Clauses without a premise start here")];
    nodes.extend(horn.predicates.iter().map(node));
    let failure = nodes.len();
    nodes.push(terminal("false", "Queries end here"));

    let (mut edges, mut has_dots) = (Vec::new(), false);
    for (index, clause) in horn.clauses.iter().enumerate() {
        let (is_marked, label) = (used.contains(&index), clause.place.line.to_string());
        let from = match clause.body[..] {
            [] => 0,
            [only] => only + 1,
            _ => {
                let (to, title) = (nodes.len(), format!("The premises of line {label}"));
                let premise =
                    |&it: &usize| GraphEdge { from: it + 1, to, label: String::new(), is_marked };
                edges.extend(clause.body.iter().map(premise));
                nodes.push(GraphNode { title, ..GraphNode::default() });
                has_dots = true;
                to
            }
        };
        let to = clause.head.map_or(failure, |head| head + 1);
        nodes[from].is_marked |= is_marked;
        nodes[to].is_marked |= is_marked;
        edges.push(GraphEdge { from, to, label, is_marked });
    }
    view! {
        {graph("Clause graph", &nodes, &edges)}
        <p class="muted">
            "An arrow is a clause, from its body to its head, with its line."
            {has_dots.then_some(" Several premises meet in a dot.")}
            {(!used.is_empty()).then_some(" The derivation takes the bold ones.")}
        </p>
    }
    .into_any()
}
