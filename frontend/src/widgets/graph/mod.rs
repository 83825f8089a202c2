//! A directed graph, drawn from the top down.

mod layers;
mod transit;

use layers::{Layout, lay_out};
use leptos::html::Div;
use leptos::prelude::*;
pub use transit::{Transit, graph_with_transit, token};

/// A drawing with more nodes or edges would be of no use.
const MOST_PARTS: usize = 400;
const LAYER: f64 = 34.0;
const MARGIN: f64 = 16.0;
const NODE_HEIGHT: f64 = 26.0;
/// What a caption adds to the height of its node.
const CAPTION: f64 = 16.0;
const DOT: f64 = 7.0;
/// The width of a character in a node and on an edge, as `graphs.css` sets them.
const NODE_CHARACTER: f64 = 7.9;
const EDGE_CHARACTER: f64 = 6.7;
/// How far a loop reaches out from its node.
const LOOP: f64 = 26.0;
const LABEL_CHARS: usize = 28;

#[derive(Clone, Default)]
pub struct GraphNode {
    /// A node without one is a dot.
    pub label: String,
    /// A second line, in smaller type.
    pub caption: String,
    /// Its tooltip.
    pub title: String,
    /// Where paths start or end.
    pub is_terminal: bool,
    /// On the path to a failure.
    pub is_marked: bool,
}

#[derive(Clone, Default)]
pub struct GraphEdge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub is_marked: bool,
}

/// The first node goes on top. Parallel edges become one, with all their labels.
pub fn graph(label: &'static str, nodes: &[GraphNode], edges: &[GraphEdge]) -> AnyView {
    let draw = |drawing: Drawing| drawing.view(label, NodeRef::new(), ().into_any());
    Drawing::new(nodes, edges).map_or_else(too_large, draw)
}

fn too_large() -> AnyView {
    let excuse = format!("A graph of more than {MOST_PARTS} nodes or edges is not drawn.");
    view! { <p class="muted">{excuse}</p> }.into_any()
}

struct Drawing {
    nodes: Vec<GraphNode>,
    edges: Vec<GraphEdge>,
    layout: Layout,
    /// The room that captions take, if any node has one.
    caption: f64,
}

/// An edge's line and head as SVG paths, and the middle of its label.
struct Course {
    line: String,
    head: String,
    label: (f64, f64),
}

impl Drawing {
    fn new(nodes: &[GraphNode], edges: &[GraphEdge]) -> Option<Drawing> {
        if nodes.len().max(edges.len()) > MOST_PARTS {
            return None;
        }
        let edges = without_parallels(edges);
        let mut room: Vec<f64> = nodes.iter().map(|node| size(node).0).collect();
        for edge in edges.iter().filter(|edge| edge.from == edge.to) {
            room[edge.from] += 2.0 * (LOOP + text_width(&edge.label, EDGE_CHARACTER));
        }
        let span = |edge: &GraphEdge| (edge.from, edge.to, text_width(&edge.label, EDGE_CHARACTER));
        let layout = lay_out(&room, &edges.iter().map(span).collect::<Vec<_>>());
        let caption = if nodes.iter().all(|node| node.caption.is_empty()) { 0.0 } else { CAPTION };
        Some(Drawing { nodes: nodes.to_vec(), edges, layout, caption })
    }

    fn view(&self, label: &'static str, frame: NodeRef<Div>, overlay: AnyView) -> AnyView {
        let arrow = |(index, edge)| edge_view(edge, self.course(index));
        let boxes = self.nodes.iter().enumerate().map(|(at, node)| node_view(node, self.at(at)));
        let (width, height) = self.extent();
        view! {
            <div class="graph card" tabindex="0" role="group" aria-label=label node_ref=frame>
                <svg viewBox=format!("0 0 {width:.0} {height:.0}") style=format!("--width: {width:.0}px")>
                    {self.edges.iter().enumerate().map(arrow).collect_view()}
                    {boxes.collect_view()}
                    {overlay}
                </svg>
            </div>
        }
        .into_any()
    }

    fn depth(&self, layer: usize) -> f64 {
        MARGIN + layer as f64 * LAYER + (layer + 1) as f64 * self.caption / 2.0
    }

    fn extent(&self) -> (f64, f64) {
        let lowest = self.depth(self.layout.layers.saturating_sub(1));
        (self.layout.width + 2.0 * MARGIN, lowest + self.depth(0))
    }

    fn at(&self, spot: usize) -> (f64, f64) {
        let spot = &self.layout.spots[spot];
        ((MARGIN + spot.x).round(), self.depth(spot.layer))
    }

    fn course(&self, index: usize) -> Course {
        let (edge, route) = (&self.edges[index], &self.layout.routes[index]);
        let mut points: Vec<(f64, f64)> = route.iter().map(|&spot| self.at(spot)).collect();
        if let [(x, y)] = points[..] {
            let side = x + size(&self.nodes[edge.from]).0 / 2.0;
            return Course {
                line: format!("M{side} {}c{LOOP} -14 {LOOP} 26 5 13", y - 6.0),
                head: format!("M{side} {}l7.5 -1.5l-2.5 6z", y + 5.0),
                label: (side + LOOP + text_width(&edge.label, EDGE_CHARACTER) / 2.0, y),
            };
        }
        let (last, down) = (points.len() - 1, (points[1].1 - points[0].1).signum());
        // An end leaves its node on the side that it is headed for, so that ends do not coincide.
        for (end, next, node, outward) in
            [(0, 1, edge.from, down), (last, last - 1, edge.to, -down)]
        {
            let ((width, height), (x, y)) = (size(&self.nodes[node]), points[end]);
            let reach = (width / 2.0 - 8.0).max(0.0);
            let aside = ((points[next].0 - x) / 2.0).clamp(-reach, reach);
            points[end] = (x + aside, y + outward * height / 2.0);
        }
        let head = format!("M{} {}l-3.2 {}h6.4z", points[last].0, points[last].1, -6.0 * down);
        points[last].1 -= 5.0 * down;
        Course { line: curve(&points), head, label: points[1] }
    }
}

fn without_parallels(edges: &[GraphEdge]) -> Vec<GraphEdge> {
    let mut merged: Vec<GraphEdge> = Vec::new();
    for edge in edges {
        let Some(known) = merged.iter_mut().find(|it| (it.from, it.to) == (edge.from, edge.to))
        else {
            merged.push(edge.clone());
            continue;
        };
        known.is_marked |= edge.is_marked;
        if !known.label.split(", ").any(|label| label == edge.label) {
            known.label = format!("{}, {}", known.label, edge.label);
        }
    }
    merged
}

fn shortened(text: &str) -> String {
    match text.chars().count() {
        ..=LABEL_CHARS => text.to_string(),
        _ => text.chars().take(LABEL_CHARS - 1).chain(['…']).collect(),
    }
}

fn text_width(text: &str, character: f64) -> f64 {
    text.chars().count().min(LABEL_CHARS) as f64 * character
}

fn size(node: &GraphNode) -> (f64, f64) {
    match (text_width(&node.label, NODE_CHARACTER), text_width(&node.caption, EDGE_CHARACTER)) {
        (0.0, _) => (DOT, DOT),
        (label, 0.0) => (label + 20.0, NODE_HEIGHT),
        (label, caption) => (label.max(caption) + 20.0, NODE_HEIGHT + CAPTION),
    }
}

fn outline(node: &GraphNode, (x, y): (f64, f64)) -> AnyView {
    let (width, height) = size(node);
    let radius = if node.is_terminal { height.min(NODE_HEIGHT) / 2.0 } else { 5.0 };
    view! { <rect x={x - width / 2.0} y={y - height / 2.0} width=width height=height rx=radius /> }
        .into_any()
}

fn node_view(node: &GraphNode, (x, y): (f64, f64)) -> AnyView {
    let shift = if node.caption.is_empty() { 0.0 } else { CAPTION / 2.0 };
    let caption =
        || view! { <text class="caption" x=x y={y + shift}>{shortened(&node.caption)}</text> };
    view! {
        <g class="node" class:marked=node.is_marked class:terminal=node.is_terminal class:dot=node.label.is_empty()>
            {outline(node, (x, y))}
            <text x=x y={y - shift}>{shortened(&node.label)}</text>
            {(shift > 0.0).then(caption)}
            <title>{node.title.clone()}</title>
        </g>
    }
    .into_any()
}

fn edge_view(edge: &GraphEdge, Course { line, head, label: (x, y) }: Course) -> AnyView {
    let width = text_width(&edge.label, EDGE_CHARACTER);
    view! {
        <g class="arrow" class:marked=edge.is_marked>
            <path d=line />
            <path class="head" d=head />
            <rect x={x - width / 2.0} y={y - 7.0} width=width height="14" />
            <text x=x y=y>{shortened(&edge.label)}</text>
            <title>{edge.label.clone()}</title>
        </g>
    }
    .into_any()
}

/// A smooth path through the points, upright at its ends and wherever it turns.
fn curve(points: &[(f64, f64)]) -> String {
    let lean = |index: usize| match points.get(index.wrapping_sub(1)..index + 2) {
        Some(&[(before, _), (x, _), (after, _)]) if (x - before) * (after - x) > 0.0 => {
            (x - before).abs().min((after - x).abs()).copysign(after - x) / 2.0
        }
        _ => 0.0,
    };
    let mut path = format!("M{} {}", points[0].0, points[0].1);
    for (index, pair) in points.windows(2).enumerate() {
        let ((from, top), (to, bottom)) = (pair[0], pair[1]);
        let (leaving, middle, arriving) =
            (from + lean(index), (top + bottom) / 2.0, to - lean(index + 1));
        path += &format!("C{leaving} {middle} {arriving} {middle} {to} {bottom}");
    }
    path
}
