//! The encodings compared over many checks or files: classes, means and sorted-ratio curves.

use entail_api::{MatchClass, SequencesAnswer};
use entail_present::prelude::*;
use entail_present::{counted, sequences::Experiment, sequences::Pairing, sequences::Ratios};
use leptos::prelude::*;

use super::{remark, section};
use crate::format;
use crate::widgets::{Axis, Plot, stroke};

/// More marks than this would merge into the curve.
const MARKED_POINTS: usize = 60;

/// A race stops the slower encoding, so the pairs that are left would be no fair sample.
pub fn of_checks(answer: &SequencesAnswer) -> AnyView {
    if answer.memory_is_shared {
        let advice = "A race may stop the slower encoding, and its memory is that of both. Tick \
                      Measure for fair totals, and for the curves of time and memory.";
        return remark(advice.into());
    }
    view(&answer.pairings(), "check")
}

/// `noun` says what was paired.
pub fn view(pairings: &[Pairing], noun: &str) -> AnyView {
    if pairings.is_empty() {
        return ().into_any();
    }
    let experiment = Experiment::of(pairings);
    let fact = |label: &str, value: String| {
        view! { <div><dt>{format::capitalised(label)}</dt><dd>{value}</dd></div> }.into_any()
    };
    let class = |class: MatchClass| {
        let share = format::percent(experiment.share(class)?);
        let count = format::grouped(experiment.classes[class as usize]);
        Some(fact(class.name(), format!("{count} ({share})")))
    };
    let mut facts: Vec<AnyView> = MatchClass::ALL.into_iter().filter_map(class).collect();
    let mut curves = Vec::new();
    for (name, ratios) in [("time", &experiment.time), ("memory", &experiment.memory)] {
        facts.extend(ratios.geometric_mean().map(|mean| fact(name, format::percent(mean))));
        curves.extend((ratios.0.len() > 1).then(|| curve(name, ratios, noun)));
    }
    let method = format!(
        "In a matching {noun}, both encodings find a proof or both end without one. Time and \
         memory are geometric means of native over axioms, on {}: under 100%, native needs less.",
        counted(experiment.classes[MatchClass::Matching as usize], &format!("matching {noun}"))
    );
    let content = view! {
        <dl class="facts experiment">{facts}</dl>
        {remark(method)}
        <div class="plots">{curves}</div>
    };
    section("Native against axioms", content.into_any())
}

fn curve(name: &str, ratios: &Ratios, noun: &str) -> AnyView {
    let percents: Vec<f64> = ratios.values().iter().map(|ratio| 100.0 * ratio).collect();
    let label = format!("{name}, % of axioms");
    // Memory mostly differs by a few percent, which would vanish between powers of ten.
    let (least, most) = (percents[0].min(95.0), percents[percents.len() - 1].max(105.0));
    let y = match most / least {
        ..4.0 => Axis::linear(label, (least / 10.0).floor() * 10.0, (most / 10.0).ceil() * 10.0),
        _ => Axis::logarithmic(label, [least, most]),
    };
    let plot = Plot { x: Axis::linear(format!("% of {noun}s, sorted by ratio"), 0.0, 100.0), y };
    let rank = |index: usize| 100.0 * index as f64 / (percents.len() - 1) as f64;
    let points: Vec<String> = (0..percents.len()).map(|i| plot.at(rank(i), percents[i])).collect();
    let mut content = vec![
        stroke("parity", format!("M{}L{}", plot.at(0.0, 100.0), plot.at(100.0, 100.0))),
        stroke("edge", format!("M{}", points.join("L"))),
    ];
    if points.len() <= MARKED_POINTS {
        content.extend(ratios.0.iter().enumerate().map(|(index, (label, ratio))| {
            let words = format!("{label}: {}", format::percent(*ratio));
            plot.mark(0, (rank(index), percents[index], words))
        }));
    }
    plot.frame(format!("Sorted ratios of {name}, native over axioms"), content)
}
