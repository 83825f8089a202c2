//! For two runs of `dss` that differ only in `trim`: what trimming did to bytes and to time.

use entail_api::{Answer, Trim, VerifyRequest};
use leptos::prelude::*;

use super::rows::Row;
use crate::format;

pub fn view(rows: &[Row]) -> Option<AnyView> {
    let [first, second] = rows else { return None };
    let untrimmed = |row: &Row| {
        let mut request = row.run.as_ref()?.request.clone();
        request.get_mut::<VerifyRequest>()?.trim = None;
        Some(request)
    };
    (untrimmed(first)? == untrimmed(second)?).then_some(())?;
    let costs = |trim| rows.iter().find_map(|row| costs(row, trim));
    let ((bytes, time), (full_bytes, full_time)) = (costs(Trim::Exact)?, costs(Trim::Off)?);
    let sentence = format!(
        "With trimming, the blocks sent {} of the bytes, and the run took {} of the time. Both \
         vary from run to run, with the order in which the workers finish.",
        format::percent(bytes / full_bytes),
        format::percent(time / full_time),
    );
    (full_bytes > 0.0).then(|| view! { <p>{sentence}</p> }.into_any())
}

/// Bytes and time. A run without a verdict took the time limit, which says nothing of either.
fn costs(row: &Row, trim: Trim) -> Option<(f64, f64)> {
    row.headline()?.tone.is_decided().then_some(())?;
    let report = row.report()?;
    let Answer::Verify(answer) = &report.answer else { return None };
    let details = answer.dss().filter(|details| details.trim == trim)?;
    Some((details.totals.bytes_sent as f64, report.time_ms))
}
