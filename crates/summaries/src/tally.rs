//! Adds trimmed messages to their totals.

use entail_api::{
    AttemptKind, Histogram, TrimResult, TrimStatistics, TrimmedFormula, TrimmedMessage,
};

pub fn tally(totals: &mut TrimStatistics, message: &TrimmedMessage) {
    totals.messages += 1;
    totals.shortened_messages += u64::from(message.is_shortened());
    match message.error {
        Some(_) => totals.unreadable_messages += 1,
        None => totals.messages_without_formula += u64::from(message.formulas.is_empty()),
    }
    message.formulas.iter().for_each(|formula| add_formula(totals, formula));
}

fn add_formula(totals: &mut TrimStatistics, formula: &TrimmedFormula) {
    let (before, after) = (formula.before as u64, formula.after as u64);
    *totals.results.entry(formula.result).or_default() += 1;
    totals.chars_before += before;
    totals.chars_after += after;
    if formula.time_ms > 0.0 {
        observe(&mut totals.latency_ms, formula.time_ms);
    }
    if let Some(guarantee) = formula.guarantee.filter(|_| formula.result == TrimResult::Shortened) {
        *totals.guarantees.entry(guarantee).or_default() += 1;
        totals.shortened_chars_before += before;
        totals.shortened_chars_after += after;
        observe(&mut totals.ratio, after as f64 / before as f64);
    }
    for attempt in &formula.attempts {
        *totals.attempts.entry(attempt.kind).or_default() += 1;
        totals.fenced_replies += u64::from(attempt.fenced);
        let tokens = attempt.tokens.unwrap_or_default();
        totals.tokens.input = totals.tokens.input.saturating_add(tokens.input);
        totals.tokens.output = totals.tokens.output.saturating_add(tokens.output);
        if attempt.kind != AttemptKind::BudgetSpent {
            observe(&mut totals.model_latency_ms, attempt.latency_ms);
        }
    }
}

pub fn observe(histogram: &mut Histogram, value: f64) {
    histogram.counts[histogram.bounds.partition_point(|&bound| bound < value)] += 1;
    histogram.sum += value;
    histogram.max = histogram.max.max(value);
}
