//! The statistics in words and as bars, the same for terminal, HTML file and page.

use easy_ext::ext;
use entail_api::{Chars, Guarantee, Histogram, TrimResult, TrimStatistics};

use crate::counted;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BarChart {
    pub title: &'static str,
    /// Labels and counts. At least one count is above 0.
    pub bars: Vec<(String, u64)>,
}

impl BarChart {
    /// Each bar's label, count and length, the longest being 1.
    pub fn scaled(&self) -> impl Iterator<Item = (&str, u64, f64)> {
        let most = self.bars.iter().map(|bar| bar.1).max().unwrap_or(0).max(1) as f64;
        self.bars.iter().map(move |(label, count)| (label.as_str(), *count, *count as f64 / most))
    }
}

/// `12 ms`, `2.5 s`.
pub fn milliseconds(time: f64) -> String {
    match time {
        ..1000.0 => format!("{time:.0} ms"),
        _ => format!("{} s", (time / 100.0).round() / 10.0),
    }
}

fn percent(share: f64) -> String {
    match 100.0 * share {
        small @ ..9.95 => format!("{small:.1}%"),
        // Not quite all must not read as all.
        large => format!("{:.0}%", if share < 1.0 { large.min(99.0) } else { large }),
    }
}

#[ext(TrimReport)]
pub impl TrimStatistics {
    fn sentence(&self) -> String {
        let formulas = counted(self.requests() as usize, "formula");
        let messages = counted(self.messages as usize, "message");
        let mut sentence = format!("Shortened {} of {formulas} in {messages}", self.successes());
        if self.successes() > 0 {
            let saved = self.shortened_chars_before.saturating_sub(self.shortened_chars_after);
            let (before, after) = (self.chars_before, self.chars_before.saturating_sub(saved));
            let chars = Chars { before: before as usize, after: after as usize };
            sentence += &format!(", {}", chars.cut());
        }
        if let reprinted @ 1.. = self.count(TrimResult::Reprinted) {
            sentence += &format!(", and only reprinted {reprinted}");
        }
        if self.unreadable_messages > 0 {
            let unreadable = counted(self.unreadable_messages as usize, "message");
            sentence += &format!(". {unreadable} could not be read");
        }
        sentence + "."
    }

    /// Labels and values. What has no value is left out.
    fn facts(&self) -> Vec<(&'static str, String)> {
        let (requests, successes) = (self.requests(), self.successes());
        let some = |count: u64| (count > 0).then(|| count.to_string());
        let mean = |sum: u64, count: u64| (sum + count / 2).checked_div(count);
        let lengths = mean(self.shortened_chars_before, successes)
            .zip(mean(self.shortened_chars_after, successes));
        let rate = (requests > 0).then(|| percent(successes as f64 / requests as f64));
        let tokens = self.tokens;
        let facts = [
            ("Messages", Some(self.messages.to_string())),
            ("Without a formula", some(self.messages_without_formula)),
            ("Unreadable", some(self.unreadable_messages)),
            ("Formulas", Some(requests.to_string())),
            ("Shortened", rate.map(|rate| format!("{successes} ({rate})"))),
            ("Mean length", mean(self.chars_before, requests).map(|n| format!("{n} chars"))),
            ("Mean if shortened", lengths.map(|(a, b)| format!("{a} → {b} chars"))),
            ("Mean length ratio", self.ratio.mean().map(percent)),
            ("Mean time", self.latency_ms.mean().map(milliseconds)),
            ("95% done within", self.latency_ms.quantile(0.95).map(milliseconds)),
            ("Questions to the model", some(self.model_latency_ms.count())),
            ("Mean time of the model", self.model_latency_ms.mean().map(milliseconds)),
            ("Replies in code fences", some(self.fenced_replies)),
            ("Tokens", some(tokens.input).map(|n| format!("{n} in, {} out", tokens.output))),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }

    fn charts(&self) -> Vec<BarChart> {
        let guarantees = self.guarantees.iter().rev().map(|(guarantee, &count)| {
            let label = match guarantee {
                Guarantee::Equivalent => "Equivalent",
                Guarantee::Projection => "Projection",
                Guarantee::Weaker => "Weaker",
            };
            (label.to_string(), count)
        });
        let failures = self.results.iter().filter(|(result, _)| **result != TrimResult::Shortened);
        let failures = failures.map(|(result, &count)| (result.label().to_string(), count));
        let attempts = self.attempts.iter().map(|(kind, &count)| (kind.label().to_string(), count));
        let charts = [
            ("Formulas by result", guarantees.chain(failures).collect()),
            ("Length after over before", bars(&self.ratio, percent)),
            ("Time per formula", bars(&self.latency_ms, milliseconds)),
            ("The model's replies", attempts.collect()),
            ("Time per reply", bars(&self.model_latency_ms, milliseconds)),
        ];
        let charts = charts.into_iter().map(|(title, bars)| BarChart { title, bars });
        charts.filter(|chart| !chart.bars.is_empty()).collect()
    }

    /// The report for a terminal.
    fn text(&self) -> String {
        const BAR_CHARS: f64 = 30.0;
        let mut text = self.sentence() + "\n\n";
        for (label, value) in self.facts() {
            text += &format!("{label:<30}{value}\n");
        }
        for chart in self.charts() {
            text += &format!("\n{}\n", chart.title);
            for (label, count, length) in chart.scaled() {
                let bar = "#".repeat((length * BAR_CHARS).ceil() as usize);
                text += format!("  {label:<22}{count:>7}  {bar}").trim_end();
                text.push('\n');
            }
        }
        text
    }
}

/// From the first bucket that has a value to the last.
fn bars(histogram: &Histogram, spell: fn(f64) -> String) -> Vec<(String, u64)> {
    let Histogram { bounds, counts, .. } = histogram;
    let end = counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
    let label = |bucket: usize| match bounds.get(bucket) {
        Some(&bound) => format!("up to {}", spell(bound)),
        None => "more".to_string(),
    };
    let buckets = (0..end).skip_while(|&bucket| counts[bucket] == 0);
    buckets.map(|bucket| (label(bucket), counts[bucket])).collect()
}
