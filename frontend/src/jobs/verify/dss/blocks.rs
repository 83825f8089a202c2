//! The graph of blocks, with the present message on its way.

use entail_api::{DssBlock, DssBlockKind, DssDetails, DssEdge, DssTotals};
use leptos::prelude::*;

use crate::format;
use crate::widgets::{GraphEdge, GraphNode, Transit, graph_with_transit, token};

pub fn name(block: usize) -> String {
    format!("B{block}")
}

/// `start → loop at line 4`.
pub fn span(block: &DssBlock) -> String {
    match block.kind {
        DssBlockKind::Loop => block.entry.clone(),
        _ => format!("{} → {}", block.entry, block.exit),
    }
}

pub fn view(details: &DssDetails, transit: Signal<Transit>) -> AnyView {
    let nodes: Vec<GraphNode> = details.blocks.iter().enumerate().map(node).collect();
    let edge = |&DssEdge { from, to }: &DssEdge| GraphEdge { from, to, ..GraphEdge::default() };
    let edges: Vec<GraphEdge> = details.edges.iter().map(edge).collect();
    graph_with_transit("Block graph", &nodes, &edges, transit)
}

pub fn key(totals: DssTotals) -> AnyView {
    let key = |is_backward, words: &str, count: u64| {
        let words = format!("{words} ({})", format::grouped(count as usize));
        view! { <li>{token(is_backward)} {words}</li> }
    };
    view! {
        <ul class="key row muted" aria-label="Kinds of message">
            {key(false, "Postconditions go forward", totals.postconditions)}
            {key(true, "Violation conditions go backward", totals.violations)}
        </ul>
    }
    .into_any()
}

fn node((index, block): (usize, &DssBlock)) -> GraphNode {
    let role = match block.kind {
        DssBlockKind::Entry => "start",
        DssBlockKind::Loop => "loop",
        DssBlockKind::Inner => &block.function,
        DssBlockKind::Failure => "failure",
    };
    let caption = lines(&block.lines);
    GraphNode {
        label: format!("{} {role}", name(index)),
        title: format!("In {}: {} ({caption})", block.function, span(block)),
        caption,
        is_terminal: matches!(block.kind, DssBlockKind::Entry | DssBlockKind::Failure),
        is_marked: false,
    }
}

/// `lines 3–5, 9`.
fn lines(lines: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = lines.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    match lines {
        [] => "no statement".into(),
        [line] => format!("line {line}"),
        _ => format!("lines {}", runs.join(", ")),
    }
}
