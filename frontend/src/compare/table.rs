//! A row for each run, so that the bars of a figure stand one above the other.

use leptos::prelude::*;

use super::rows::{self, Row};
use crate::format;
use crate::state::Route;
use crate::widgets::{Badge, Bar, Link};

pub fn view(rows: &[Row]) -> AnyView {
    let given = rows.iter().flat_map(Row::options).map(|(label, _)| label);
    // A run without a title is named after its strategy.
    let any_title = rows.iter().flat_map(|row| &row.run).any(|run| !run.title.is_empty());
    let is_shown =
        |label: &String| any_title || !["Strategy", "Engine", "Solver"].contains(&label.as_str());
    let options = rows::distinct(given.filter(is_shown));
    let figures = rows::figure_labels(rows);
    let texts = if rows::share_input(rows) { Vec::new() } else { rows::text_labels(rows) };

    let headings = ["Run", "Verdict"].into_iter().chain(texts.clone());
    let headings = headings.chain(options.iter().map(String::as_str)).chain(figures.clone());
    let headings = headings.map(|text| view! { <th>{text.to_string()}</th> }).collect_view();
    let row_view = |row: &Row| {
        view! {
            <tr>
                <th scope="row">{name(row)}</th>
                <td>{verdict(row)}</td>
                {texts.iter().map(|label| text_cell(row, label, rows)).collect_view()}
                {options.iter().map(|label| option_cell(row, label)).collect_view()}
                {figures.iter().map(|label| figure_cell(row, label, rows)).collect_view()}
            </tr>
        }
        .into_any()
    };
    let body = rows.iter().map(row_view).collect_view();
    view! {
        <div class="table-frame">
            <table class="runs" aria-label="Runs">
                <thead><tr>{headings}</tr></thead>
                <tbody>{body}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn name(row: &Row) -> AnyView {
    let name = row.name();
    match &row.run {
        Some(run) => view! { <Link to=Route::Run(run.id.clone())>{name}</Link> }.into_any(),
        None => name.into_any(),
    }
}

fn verdict(row: &Row) -> AnyView {
    match (row.headline(), &row.trouble) {
        (Some(headline), _) => {
            let badge = view! { <Badge tone=headline.tone word=headline.verdict /> };
            view! { <span title=headline.sentence>{badge}</span> }.into_any()
        }
        (None, Some(trouble)) => trouble.message.clone().into_any(),
        (None, None) => {
            let word = if row.run.is_some() { "Running" } else { "Loading" };
            view! { <Badge tone=None word /> }.into_any()
        }
    }
}

fn text_cell(row: &Row, label: &'static str, rows: &[Row]) -> AnyView {
    let Some(text) = row.text(label) else { return view! { <td data-label=label /> }.into_any() };
    let first = rows.iter().find(|other| other.text(label).as_ref() == Some(&text));
    let content = match first.filter(|first| first.number != row.number) {
        Some(first) => format!("As in run {}", first.number).into_any(),
        None => {
            let excerpt = format::excerpt(&text);
            view! { <code title=excerpt.clone()>{excerpt.clone()}</code> }.into_any()
        }
    };
    view! { <td class="text" data-label=label>{content}</td> }.into_any()
}

fn option_cell(row: &Row, label: &str) -> AnyView {
    let value = row.options().into_iter().find(|(name, _)| name == label).map(|(_, value)| value);
    view! { <td data-label=label.to_string()>{value}</td> }.into_any()
}

fn figure_cell(row: &Row, label: &'static str, rows: &[Row]) -> AnyView {
    let Some(figure) = row.figure(label) else {
        return view! { <td data-label=label /> }.into_any();
    };
    let (least, most) = rows::range(rows, label);
    let strong = figure.value == least && least < most;
    view! {
        <td class="figure" class:least=strong data-label=label>
            {format::figure(&figure)}
            <Bar value=figure.value most strong />
        </td>
    }
    .into_any()
}
