//! A message on its way along a graph's edges. It is drawn over the graph, which stays as it is.

use leptos::html::Div;
use leptos::prelude::*;

use super::{Drawing, GraphEdge, GraphNode, outline};

#[derive(Clone, PartialEq)]
pub struct Transit {
    /// Tells it from an earlier message along the same edges.
    pub serial: usize,
    pub from: usize,
    pub to: Vec<usize>,
    /// Whether it goes against the edges.
    pub is_backward: bool,
}

pub fn graph_with_transit(
    label: &'static str,
    nodes: &[GraphNode],
    edges: &[GraphEdge],
    transit: Signal<Transit>,
) -> AnyView {
    let Some(drawing) = Drawing::new(nodes, edges) else { return super::too_large() };
    let (drawing, frame) = (StoredValue::new(drawing), NodeRef::<Div>::new());
    Effect::new(move || {
        if let Some(frame) = frame.get() {
            keep_in_sight(&frame, &drawing.read_value(), transit.read().from);
        }
    });
    // New elements for each message start its animation afresh.
    let overlay = view! {
        <For each=move || [transit.get()] key=|it| it.serial children=move |it| overlay(&drawing.read_value(), &it) />
    };
    drawing.read_value().view(label, frame, overlay.into_any())
}

/// A message's shape on its own, for a key.
pub fn token(is_backward: bool) -> AnyView {
    view! {
        <svg class="transit" class:backward=is_backward viewBox="-11 -11 22 22" aria-hidden="true">
            {shape(is_backward)}
        </svg>
    }
    .into_any()
}

/// A disc or a diamond, with an arrow that points the way that it goes.
fn shape(is_backward: bool) -> AnyView {
    let (body, arrow) = match is_backward {
        false => ("M-8 0a8 8 0 1016 0a8 8 0 10-16 0", "M-4.5 -4l10 4l-10 4l2.5 -4z"),
        true => ("M-10 0l10 -10l10 10l-10 10z", "M4 -3.5l-10 3.5l10 3.5l-2.5 -3.5z"),
    };
    view! { <path class="body" d=body /> <path class="way" d=arrow /> }.into_any()
}

fn overlay(drawing: &Drawing, &Transit { from, ref to, is_backward, .. }: &Transit) -> AnyView {
    let line = |&to: &usize| {
        let ends = if is_backward { (to, from) } else { (from, to) };
        let index = drawing.edges.iter().position(|edge| (edge.from, edge.to) == ends)?;
        Some(drawing.course(index).line)
    };
    let lines: Vec<String> = to.iter().filter_map(line).collect();
    let track = |line: &String| view! { <path class="track" d=line.clone() /> };
    let token = |line: &String| {
        view! { <g class="token" style=format!("offset-path: path('{line}')")>{shape(is_backward)}</g> }
    };
    let ring = |class: &'static str, node: usize| {
        view! { <g class=class>{outline(&drawing.nodes[node], drawing.at(node))}</g> }
    };
    let receivers = to.iter().filter(|&&to| to != from).map(|&to| ring("receiver", to));
    view! {
        <g class="transit" class:backward=is_backward>
            {lines.iter().map(track).collect_view()}
            {receivers.collect_view()}
            {ring("sender", from)}
            {lines.iter().map(token).collect_view()}
        </g>
    }
    .into_any()
}

/// Scrolls the graph alone, since moving the page would take the stepper's buttons away.
fn keep_in_sight(frame: &web_sys::Element, drawing: &Drawing, node: usize) {
    let offset = |share: f64, whole: i32, start: i32, seen: i32| {
        let place = (share * f64::from(whole)) as i32;
        let is_in_sight = (start + seen / 5..start + seen * 4 / 5).contains(&place);
        if is_in_sight { start } else { place - seen / 2 }
    };
    let ((x, y), (width, height)) = (drawing.at(node), drawing.extent());
    let left = offset(x / width, frame.scroll_width(), frame.scroll_left(), frame.client_width());
    let top = offset(y / height, frame.scroll_height(), frame.scroll_top(), frame.client_height());
    frame.scroll_to_with_x_and_y(left.into(), top.into());
}
