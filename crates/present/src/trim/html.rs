//! The statistics as one HTML file that needs no other, and no script.

use entail_api::TrimStatistics;

use super::BarChart;
use crate::prelude::*;

const STYLE: &str = include_str!("report.css");
const ROW: usize = 24;
const LABEL_WIDTH: f64 = 150.0;
const BAR_WIDTH: f64 = 170.0;

/// The statistics hold only numbers and our own labels, so nothing here needs escaping.
pub fn html_report(statistics: &TrimStatistics) -> String {
    let fact = |(label, value)| format!("<div><dt>{label}</dt><dd>{value}</dd></div>\n");
    let facts: String = statistics.facts().into_iter().map(fact).collect();
    let charts: String = statistics.charts().iter().map(chart).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Entail: trimmed messages</title>\n<style>\n{STYLE}</style>\n\
         <h1>Trimmed messages</h1>\n<p>{}</p>\n<dl>\n{facts}</dl>\n<main>\n{charts}</main>\n</html>\n",
        statistics.sentence()
    )
}

fn chart(chart: &BarChart) -> String {
    let bar = |(row, (label, count, length)): (usize, (&str, u64, f64))| {
        let (top, baseline, width) = (row * ROW + 4, row * ROW + 17, length * BAR_WIDTH);
        format!(
            "<text x=\"{}\" y=\"{baseline}\" text-anchor=\"end\">{label}</text>\
             <rect x=\"{LABEL_WIDTH}\" y=\"{top}\" width=\"{width:.1}\" height=\"16\" rx=\"2\"/>\
             <text x=\"{:.1}\" y=\"{baseline}\">{count}</text>\n",
            LABEL_WIDTH - 8.0,
            LABEL_WIDTH + width + 6.0,
        )
    };
    format!(
        "<figure>\n<figcaption>{}</figcaption>\n<svg viewBox=\"0 0 390 {}\">\n{}</svg>\n</figure>\n",
        chart.title,
        chart.bars.len() * ROW,
        chart.scaled().enumerate().map(bar).collect::<String>()
    )
}
