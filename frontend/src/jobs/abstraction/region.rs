//! The part of the plane that the bounds leave to two chosen variables.

use std::sync::Arc;

use entail_api::{AbstractAnswer, ModelValues, TermBounds};
use entail_logic::{Value, smtlib};
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::widgets::{Axis, Plot, stroke};

type Point = [f64; 2];

/// The points whose product with `normal` is at most `limit`.
struct HalfPlane {
    normal: Point,
    limit: f64,
    strict: bool,
}

pub fn view(answer: Arc<AbstractAnswer>) -> AnyView {
    if answer.variables.len() < 2 {
        return ().into_any();
    }
    let chosen = RwSignal::new([0, 1]);
    let picker = |axis: usize, label: &'static str| {
        let option = |(index, name): (usize, &String)| {
            let selected = move || chosen.get()[axis] == index;
            view! { <option value=index prop:selected=selected>{name.clone()}</option> }
        };
        let choose = move |event| {
            let Ok(index) = event_target_value(&event).parse() else { return };
            // Choosing the other axis's variable swaps the two.
            chosen.update(
                |pair| if pair.contains(&index) { pair.reverse() } else { pair[axis] = index },
            );
        };
        let options = answer.variables.iter().enumerate().map(option).collect_view();
        view! { <label class="labelled">{label} <select on:change=choose>{options}</select></label> }
    };
    let pickers = [picker(0, "Across"), picker(1, "Up")];
    view! {
        <section class="region card" aria-label="Region">
            {move || picture(&answer, chosen.get())}
            <div class="stack tight">
                <h2>"Region"</h2>
                <div class="row">{pickers}</div>
                <p class="muted">
                    "Every model lies in the shaded region. The dots are models that attain a bound. "
                    "A dashed edge is excluded, and a side without an edge has no proved bound."
                </p>
            </div>
        </section>
    }
    .into_any()
}

fn picture(answer: &AbstractAnswer, pair: [usize; 2]) -> AnyView {
    let is_about_pair = |term: &&TermBounds| term.summands.iter().all(|(x, _)| pair.contains(x));
    let terms: Vec<&TermBounds> = answer.bounds.iter().filter(is_about_pair).collect();
    let planes: Vec<HalfPlane> = terms.iter().flat_map(|term| half_planes(term, pair)).collect();
    let attaining = terms.iter().flat_map(|term| [term.below.model, term.above.model]).flatten();
    let point = |model: &ModelValues| {
        Some([number(answer, model, pair[0])?, number(answer, model, pair[1])?])
    };
    let mut dots: Vec<Point> = attaining.filter_map(|at| point(answer.models.get(at)?)).collect();

    // A model may lie far out in an unbounded direction, so corners set the scale if there are any.
    let landmarks = Some(corners(&planes)).filter(|corners| !corners.is_empty());
    let landmarks = landmarks.unwrap_or_else(|| {
        // Without corners all edges are parallel, and each must be in sight, attained or not.
        let centre = dots.first().copied().unwrap_or_default();
        planes.iter().map(|plane| plane.nearest_on_edge(centre)).chain(dots.clone()).collect()
    });
    let axis = |axis: usize| {
        let values = || landmarks.iter().map(|point| point[axis]);
        let (near, far) = (super::padded(values(), 0.12), super::padded(values(), 0.6));
        let is_closed = |sign| {
            planes.iter().any(|plane| plane.normal[axis] == sign && plane.normal[1 - axis] == 0.0)
        };
        let from = if is_closed(-1.0) { near.0 } else { far.0 };
        let to = if is_closed(1.0) { near.1 } else { far.1 };
        Axis::linear(answer.variables[pair[axis]].clone(), from, to)
    };
    let plot = Plot { x: axis(0), y: axis(1) };
    let Plot { x, y } = &plot;
    let window = vec![[x.from, y.from], [x.to, y.from], [x.to, y.to], [x.from, y.to]];
    let polygon = planes.iter().fold(window, |polygon, plane| plane.clip(&polygon));
    let path = |points: &[Point]| {
        let corners: Vec<String> = points.iter().map(|&[x, y]| plot.at(x, y)).collect();
        if corners.is_empty() { String::new() } else { format!("M{}", corners.join("L")) }
    };
    let mut content = vec![stroke("area", path(&polygon))];
    let tolerance = 1e-9 * (x.to - x.from).min(y.to - y.from);
    for plane in &planes {
        let mut edge = polygon.clone();
        edge.retain(|&corner| plane.excess(corner).abs() <= tolerance);
        content.push(stroke(if plane.strict { "edge strict" } else { "edge" }, path(&edge)));
    }
    dots.retain(|dot| (x.from..=x.to).contains(&dot[0]) && (y.from..=y.to).contains(&dot[1]));
    content.extend(dots.iter().map(|&[x, y]| plot.mark(0, (x, y, format!("({x}, {y})")))));
    let bounds: Vec<String> = terms.iter().map(|term| term.inequality()).collect();
    plot.frame(format!("The region where {}", bounds.join(", ")), content)
}

/// Where two edges meet within the region.
fn corners(planes: &[HalfPlane]) -> Vec<Point> {
    let meeting = |first: &HalfPlane, second: &HalfPlane| {
        let ([a, b], [c, d]) = (first.normal, second.normal);
        let determinant = Some(a * d - b * c).filter(|&determinant| determinant != 0.0)?;
        let point = [first.limit * d - b * second.limit, a * second.limit - first.limit * c];
        let point = point.map(|coordinate| coordinate / determinant);
        let tolerance = 1e-12 * (point[0].abs() + point[1].abs());
        planes.iter().all(|plane| plane.excess(point) <= tolerance).then_some(point)
    };
    planes.iter().flat_map(|a| planes.iter().filter_map(move |b| meeting(a, b))).collect()
}

fn half_planes(term: &TermBounds, pair: [usize; 2]) -> Vec<HalfPlane> {
    let coefficient = |variable| term.summands.iter().find(|(x, _)| *x == variable).map(|s| s.1);
    let normal = pair.map(|variable| f64::from(coefficient(variable).unwrap_or(0)));
    let plane = |(side, sign): (&entail_api::BoundSide, f64)| {
        let limit = sign * side.approximate()?;
        Some(HalfPlane { normal: normal.map(|c| sign * c), limit, strict: side.strict })
    };
    [(&term.below, -1.0), (&term.above, 1.0)].into_iter().filter_map(plane).collect()
}

/// A variable's value in a model. The first terms are the variables, in order.
fn number(answer: &AbstractAnswer, model: &ModelValues, variable: usize) -> Option<f64> {
    let signed = answer.bounds.get(variable)?.signed.unwrap_or_default();
    let number = match smtlib::read_value(model.get(&answer.variables[variable])?)? {
        Value::Bits(bits) => bits.to_integer(signed).into(),
        value => value.to_rational()?,
    };
    let [above, below] =
        [number.numer(), number.denom()].map(|n| n.to_string().parse::<f64>().ok());
    Some(above? / below?).filter(|value| value.is_finite())
}

impl HalfPlane {
    fn excess(&self, [x, y]: Point) -> f64 {
        self.normal[0] * x + self.normal[1] * y - self.limit
    }

    fn nearest_on_edge(&self, point: Point) -> Point {
        let [a, b] = self.normal;
        let distance = self.excess(point) / (a * a + b * b);
        [point[0] - distance * a, point[1] - distance * b]
    }

    /// The part of a convex polygon that lies in it.
    fn clip(&self, polygon: &[Point]) -> Vec<Point> {
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (before, after) = (self.excess(from), self.excess(to));
            if before <= 0.0 {
                kept.push(from);
            }
            if before * after < 0.0 {
                let part = before / (before - after);
                kept.push([0, 1].map(|axis| from[axis] + part * (to[axis] - from[axis])));
            }
        }
        kept
    }
}
