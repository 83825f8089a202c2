//! A derivation as a tree, with `false` at its root. It is built only as far as it is unfolded,
//! since steps are shared, and the whole tree can be exponentially larger than their list.

use std::sync::Arc;

use entail_api::{HornDetails, HornInference, NamedValues, Step};
use entail_present::counted;
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::format;
use crate::widgets::model_brief;

/// About how many rows are shown at first, and by each unfolding.
const ROWS: usize = 24;

struct Row {
    inference: HornInference,
    line: usize,
    values: NamedValues,
    /// Of the tree under it, itself included.
    size: usize,
}

type Rows = Arc<[Row]>;

pub fn view(horn: &HornDetails, steps: &[Step]) -> AnyView {
    let mut rows: Vec<Row> = Vec::new();
    for step in steps {
        let Some(inference) = step.inference.clone() else { return ().into_any() };
        let size = inference
            .premises
            .iter()
            .fold(1, |size: usize, &it| size.saturating_add(rows[it].size));
        let line = horn.clauses[inference.clause].place.line;
        rows.push(Row { inference, line, values: step.values.clone(), size });
    }
    let Some(root) = rows.len().checked_sub(1) else { return ().into_any() };
    view! {
        <section class="stack tight" aria-label="Derivation">
            <h2>"Derivation"</h2>
            <p class="muted">"Each fact follows, by the clause at that line, from those that hang under it."</p>
            <div class="derivation card" tabindex="0"><ol>{branch(&rows.into(), root, ROWS)}</ol></div>
        </section>
    }
    .into_any()
}

/// A step and those under it, in about `room` rows. A sole premise is not indented.
fn branch(rows: &Rows, first: usize, room: usize) -> AnyView {
    let mut chain = vec![first];
    while let [premise] = rows[chain[chain.len() - 1]].inference.premises[..] {
        chain.push(premise);
    }
    let premises = rows[chain[chain.len() - 1]].inference.premises.clone();
    let left = room.saturating_sub(chain.len());
    let below = rows[first].size.saturating_sub(chain.len());
    let fork = {
        let (rows, premises) = (rows.clone(), premises.clone());
        move |room: usize| {
            let fits = below <= room;
            let share = if fits { room } else { room / premises.len() };
            let limb =
                |&premise: &usize| view! { <li><ol>{branch(&rows, premise, share)}</ol></li> };
            view! { <li><ul>{premises.iter().map(limb).collect_view()}</ul></li> }.into_any()
        }
    };
    let fork = match premises.len() {
        0 => ().into_any(),
        count if count <= left => fork(left),
        count => folded(format!("Show its {}", counted(count, "premise")), move || fork(ROWS)),
    };
    view! { {run(rows, chain, room.max(4))} {fork} }.into_any()
}

/// Steps that each follow from the next. The middle of a long run is folded.
fn run(rows: &Rows, steps: Vec<usize>, room: usize) -> AnyView {
    let all = |steps: &[usize]| steps.iter().map(|&it| row(&rows[it])).collect_view().into_any();
    if steps.len() <= room {
        return all(&steps);
    }
    let (start, end) = (room / 4, steps.len() - room / 4);
    let (middle, shared) = (steps[start..end].to_vec(), rows.clone());
    let label = format!("Show {} more steps", format::grouped(middle.len()));
    let middle = folded(label, move || run(&shared, middle.clone(), ROWS.max(room) * 8));
    view! { {all(&steps[..start])} {middle} {all(&steps[end..])} }.into_any()
}

fn folded(label: String, content: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let is_open = RwSignal::new(false);
    let shown = move || {
        if is_open.get() {
            return content();
        }
        view! {
            <li class="fold"><button class="quiet" on:click=move |_| is_open.set(true)>{label.clone()}</button></li>
        }
        .into_any()
    };
    shown.into_any()
}

fn row(row: &Row) -> AnyView {
    let values =
        (!row.values.is_empty()).then(|| model_brief(row.values.clone().into_iter().collect()));
    view! {
        <li class="step">
            <code class="fact">{row.inference.fact.clone()}</code>
            <span class="muted">"line " {row.line}</span>
            <div class="muted">{values}</div>
            {row.inference.leap.as_ref().map(|leap| view! { <div>{leap.sentence()}</div> })}
        </li>
    }
    .into_any()
}
