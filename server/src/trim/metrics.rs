//! Serves the statistics to Prometheus. They are read at each scrape, so nothing is counted twice.

use std::fmt;
use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;
use entail_api::{AttemptKind, Failure, Histogram, TrimResult};
use entail_present::prelude::*;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, NoLabelSet, text};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;

use super::result::{Results, Totals};
use crate::cli::print;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Returns once it listens.
pub async fn serve(address: &str, results: Arc<Results>) -> Result<(), Failure> {
    let cannot = |error| Failure::input(format!("cannot listen on {address}: {error}"));
    let listener = TcpListener::bind(address).await.map_err(cannot)?;
    let address = listener.local_addr().map_err(cannot)?;
    print::to_standard_error(&format!("Metrics are at http://{address}/metrics\n"));
    let scrape = move || async move {
        let mut registry = Registry::with_prefix("entail_trim");
        registry.register_collector(Box::new(results.totals().clone()));
        let mut body = String::new();
        text::encode(&mut body, &registry)
            .map(|()| ([(header::CONTENT_TYPE, OPEN_METRICS)], body))
            .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
    };
    tokio::spawn(axum::serve(listener, Router::new().route("/metrics", get(scrape))).into_future());
    Ok(())
}

impl Collector for Totals {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let (all, encoder) = (&self.statistics, &mut encoder);
        for (name, help, count) in [
            ("messages", "Messages that were tried", all.messages),
            ("shortened_messages", "Messages that got a twin", all.shortened_messages),
            ("unreadable_messages", "Messages that could not be read", all.unreadable_messages),
            ("refused_rows", "Rows that the database would not give or take", self.refused_rows),
            ("outages", "Pauses for the database or the language model", self.outages),
            ("chars_before", "Characters in the formulas", all.chars_before),
            ("chars_after", "Characters in them after trimming", all.chars_after),
            ("model_input_tokens", "Tokens sent to the language model", all.tokens.input),
            ("model_output_tokens", "Tokens in its replies", all.tokens.output),
        ] {
            let metric = encoder.encode_descriptor(name, help, None, MetricType::Counter)?;
            ConstCounter::new(count).encode(metric)?;
        }
        let results = TrimResult::ALL.map(|result| (result.name(), all.count(result)));
        by_result(encoder, "requests", "Formulas that were tried", &results)?;
        let count = |kind| all.attempts.get(&kind).copied().unwrap_or(0);
        let attempts = AttemptKind::ALL.map(|kind| (kind.name(), count(kind)));
        by_result(encoder, "model_attempts", "Questions to the language model", &attempts)?;

        histogram(encoder, "length_ratio", "Length after over length before", &all.ratio, 1.0)?;
        histogram(encoder, "request_seconds", "Time for a formula", &all.latency_ms, 1000.0)?;
        histogram(encoder, "model_seconds", "Time for a reply", &all.model_latency_ms, 1000.0)
    }
}

fn by_result(
    encoder: &mut DescriptorEncoder,
    name: &str,
    help: &str,
    counts: &[(&str, u64)],
) -> fmt::Result {
    let mut family = encoder.encode_descriptor(name, help, None, MetricType::Counter)?;
    counts.iter().try_for_each(|&(result, count)| {
        ConstCounter::new(count).encode(family.encode_family(&[("result", result)])?)
    })
}

fn histogram(
    encoder: &mut DescriptorEncoder,
    name: &str,
    help: &str,
    values: &Histogram,
    per_unit: f64,
) -> fmt::Result {
    let bounds = values.bounds.iter().map(|bound| bound / per_unit).chain([f64::INFINITY]);
    let buckets: Vec<(f64, u64)> = bounds.zip(values.counts.iter().copied()).collect();
    let mut metric = encoder.encode_descriptor(name, help, None, MetricType::Histogram)?;
    metric.encode_histogram::<NoLabelSet>(values.sum / per_unit, values.count(), &buckets, None)
}
