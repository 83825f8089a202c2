//! Totals over trimmed messages, in memory that does not grow with their number.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Histogram, TrimResult};
use crate::{AttemptKind, Guarantee, Tokens};

const RATIOS: &[f64] = &[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];
const LATENCIES_MS: &[f64] =
    &[5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1e3, 2e3, 5e3, 1e4, 2e4, 6e4];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct TrimStatistics {
    pub messages: u64,
    pub shortened_messages: u64,
    pub messages_without_formula: u64,
    pub unreadable_messages: u64,
    /// Each formula is one request, and has one result.
    pub results: BTreeMap<TrimResult, u64>,
    /// Of the shortened formulas.
    pub guarantees: BTreeMap<Guarantee, u64>,
    /// In all formulas.
    pub chars_before: u64,
    pub chars_after: u64,
    /// In the formulas that were shortened.
    pub shortened_chars_before: u64,
    pub shortened_chars_after: u64,
    /// Length after over length before, for each shortened formula.
    pub ratio: Histogram,
    /// For each formula that had its turn.
    pub latency_ms: Histogram,
    /// The questions to a language model, by what came of them.
    pub attempts: BTreeMap<AttemptKind, u64>,
    pub fenced_replies: u64,
    pub tokens: Tokens,
    /// For each question that was sent.
    pub model_latency_ms: Histogram,
}

impl Default for TrimStatistics {
    fn default() -> TrimStatistics {
        TrimStatistics {
            messages: 0,
            shortened_messages: 0,
            messages_without_formula: 0,
            unreadable_messages: 0,
            results: BTreeMap::new(),
            guarantees: BTreeMap::new(),
            chars_before: 0,
            chars_after: 0,
            shortened_chars_before: 0,
            shortened_chars_after: 0,
            ratio: Histogram::new(RATIOS),
            latency_ms: Histogram::new(LATENCIES_MS),
            attempts: BTreeMap::new(),
            fenced_replies: 0,
            tokens: Tokens::default(),
            model_latency_ms: Histogram::new(LATENCIES_MS),
        }
    }
}

impl TrimStatistics {
    /// Formulas.
    pub fn requests(&self) -> u64 {
        self.results.values().sum()
    }

    pub fn successes(&self) -> u64 {
        self.count(TrimResult::Shortened)
    }

    pub fn count(&self, result: TrimResult) -> u64 {
        self.results.get(&result).copied().unwrap_or(0)
    }
}
