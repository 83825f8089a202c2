//! What trimming did, in words and in figures.

mod html;
pub(crate) mod report;

use easy_ext::ext;
use entail_api::{Histogram, TrimAnswer, TrimResult};
pub use html::html_report;
pub use report::{BarChart, milliseconds};

use crate::prelude::*;
use crate::{Figure, Headline, Tone};

impl Present for TrimAnswer {
    fn headline(&self) -> Headline {
        let statistics = &self.statistics;
        let unfinished =
            statistics.count(TrimResult::Limit) + statistics.count(TrimResult::Internal);
        let (tone, verdict) = match (statistics.successes(), unfinished) {
            (0, 0) if statistics.count(TrimResult::Reprinted) > 0 => (Tone::Holds, "Reprinted"),
            (0, 0) => (Tone::Holds, "Unchanged"),
            (0, _) => (Tone::Unknown, "Unchanged"),
            (_, 0) => (Tone::Holds, "Trimmed"),
            _ => (Tone::Holds, "Partly trimmed"),
        };
        Headline::new(tone, verdict, statistics.sentence())
    }

    fn figures(&self) -> Vec<Figure> {
        let figure = |label, unit, value: u64| Figure { label, unit, value: value as f64 };
        let statistics = &self.statistics;
        vec![
            figure("Length before", "chars", statistics.chars_before),
            figure("Length after", "chars", statistics.chars_after),
            figure("Not shortened", "", statistics.requests() - statistics.successes()),
        ]
    }

    fn text(&self) -> String {
        self.output.clone()
    }

    fn evidence(&self) -> Vec<&'static str> {
        vec!["The link has each formula before and after."]
    }
}

#[ext(TrimResultExt)]
pub impl TrimResult {
    fn label(self) -> &'static str {
        match self {
            TrimResult::Shortened => "Shortened",
            TrimResult::Reprinted => "Only reprinted",
            TrimResult::NotShorter => "No shorter formula",
            TrimResult::Withheld => "Withheld as unsafe",
            TrimResult::ModelFailed => "No proposal accepted",
            TrimResult::BadFormula => "Unreadable formula",
            TrimResult::Limit => "Limit reached",
            TrimResult::Internal => "Internal error",
        }
    }
}

#[ext(HistogramExt)]
pub impl Histogram {
    fn count(&self) -> u64 {
        self.counts.iter().sum()
    }

    fn mean(&self) -> Option<f64> {
        (self.count() > 0).then(|| self.sum / self.count() as f64)
    }

    /// A bound that at least this share of the values keeps to.
    fn quantile(&self, share: f64) -> Option<f64> {
        let wanted = ((share * self.count() as f64).ceil() as u64).max(1);
        let mut seen = 0;
        let bucket = self.counts.iter().position(|count| {
            seen += count;
            seen >= wanted
        })?;
        Some(self.bounds.get(bucket).map_or(self.max, |bound| bound.min(self.max)))
    }
}
