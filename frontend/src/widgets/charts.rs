//! Figures told by length: a bar, a chart of bars and a box plot.

use entail_present::batch::FiveNumbers;
use leptos::prelude::*;

use crate::format;

#[component]
pub fn Bar(value: f64, most: f64, strong: bool) -> impl IntoView {
    view! { <span class="bar" class:strong=strong><span style:width=share(value, most) /></span> }
        .into_any()
}

fn share(value: f64, most: f64) -> String {
    format!("{:.1}%", if most > 0.0 { 100.0 * value / most } else { 0.0 })
}

/// A bar for each named value. The least stands out.
pub fn bar_chart(
    label: &'static str,
    bars: Vec<(String, f64)>,
    text: fn(f64) -> String,
) -> AnyView {
    let least = bars.iter().map(|&(_, value)| value).fold(f64::INFINITY, f64::min);
    chart(label, bars, text, least)
}

/// A bar for each named count. All stand out alike.
pub fn count_chart(label: &'static str, counts: Vec<(String, u64)>) -> AnyView {
    let bars = counts.into_iter().map(|(name, count)| (name, count as f64)).collect();
    chart(label, bars, |count| format::grouped(count as usize), f64::INFINITY)
}

fn chart(
    label: &'static str,
    bars: Vec<(String, f64)>,
    text: fn(f64) -> String,
    strong_up_to: f64,
) -> AnyView {
    let most = bars.iter().map(|&(_, value)| value).fold(0.0, f64::max);
    let bar = |(name, value): (String, f64)| {
        view! {
            <li>
                <span>{name}</span>
                <Bar value most strong={value <= strong_up_to} />
                <span class="number">{text(value)}</span>
            </li>
        }
    };
    view! { <ol class="bar-chart" aria-label=label>{bars.into_iter().map(bar).collect_view()}</ol> }
        .into_any()
}

/// The quartiles and range of values from 0 to `most`, over a dot for each value.
pub fn box_plot(
    label: &'static str,
    values: &[f64],
    most: f64,
    text: fn(f64) -> String,
) -> AnyView {
    let Some(five) = FiveNumbers::of(values) else { return ().into_any() };
    let FiveNumbers { minimum, lower_quartile, median, upper_quartile, maximum } = five;
    let at = |value| share(value, most);
    let tick = |part: f64| {
        let x = at(part * most);
        view! {
            <line class="grid" x1=x.clone() x2=x.clone() y1="0" y2="60" />
            <text x=x y="76">{text(part * most)}</text>
        }
    };
    let dot = |&value: &f64| view! { <circle cx=at(value) cy="50" r="3" /> };
    let upright = |value| view! { <line x1=at(value) x2=at(value) y1="15" y2="29" /> };
    let summary = format!(
        "{label}: the median is {}, half lie between {} and {}, and all between {} and {}.",
        text(median),
        text(lower_quartile),
        text(upper_quartile),
        text(minimum),
        text(maximum)
    );
    view! {
        <figure class="box-plot card">
            <svg role="img" aria-label=format!("Box plot: {label}")>
                {[0.0, 0.25, 0.5, 0.75, 1.0].map(tick)}
                <line x1=at(minimum) x2=at(maximum) y1="22" y2="22" />
                {[minimum, maximum].map(upright)}
                <rect x=at(lower_quartile) width=at(upper_quartile - lower_quartile) y="8" height="28" />
                <line class="median" x1=at(median) x2=at(median) y1="8" y2="36" />
                {values.iter().map(dot).collect_view()}
            </svg>
            <figcaption class="muted">{summary}</figcaption>
        </figure>
    }
    .into_any()
}
