use entail_api::{
    Answer, Failure, Guarantee, Histogram, Report, TrimAnswer, TrimRequest, TrimStatistics,
    TrimmedMessage,
};
use entail_present::Tone;
use entail_present::prelude::*;
use entail_present::trim::html_report;
use entail_summaries::{observe, tally};

use crate::fixtures::*;

#[test]
fn the_reports_count_each_kind() {
    let (text, options) = (with_payload("<script>", LONG), TrimRequest::default());
    let shortened = trimmed(&text, &options, answered(ANSWERED, Guarantee::Projection)).row;
    let late = trimmed(&text, &options, Failure::limit("late").into()).row;
    let unreadable = TrimmedMessage::unreadable(4, Failure::input("bad"));
    let mut statistics = TrimStatistics::default();
    [&shortened, &shortened, &late, &unreadable]
        .into_iter()
        .for_each(|row| tally(&mut statistics, row));

    assert_eq!((LONG.len(), SHORT.len()), (132, 59));
    assert_eq!(
        statistics.sentence(),
        "Shortened 2 of 3 formulas in 4 messages, from 396 to 250 characters (37% shorter). \
         1 message could not be read."
    );
    let bars = |chart: &entail_present::trim::BarChart| format!("{:?}", chart.bars);
    assert_eq!(
        statistics.charts().iter().map(bars).collect::<Vec<_>>(),
        [
            r#"[("Projection", 2), ("Limit reached", 1)]"#,
            r#"[("up to 50%", 2)]"#,
            r#"[("up to 50 ms", 3)]"#
        ]
    );
    assert!(statistics.text().contains("132 → 59 chars"));
    let html = html_report(&statistics);
    assert_eq!(html.matches("<rect").count(), 4);
    assert!(!html.contains("<script"));
}

#[test]
fn no_messages_give_no_charts() {
    let statistics = TrimStatistics::default();
    assert_eq!(statistics.charts(), []);
    assert_eq!(statistics.facts(), [("Messages", "0".into()), ("Formulas", "0".into())]);
}

#[test]
fn a_quantile_is_its_buckets_bound() {
    let mut histogram = Histogram::new(&[1.0, 10.0]);
    [1.0, 2.0, 3.0, 50.0].into_iter().for_each(|value| observe(&mut histogram, value));
    assert_eq!(histogram.counts, [1, 2, 1]);
    let quantiles = [0.25, 0.5, 1.0].map(|share| histogram.quantile(share).unwrap());
    assert_eq!((quantiles, histogram.mean()), ([1.0, 10.0, 50.0], Some(14.0)));
}

#[test]
fn a_run_in_which_nothing_ended_is_no_success() {
    let (text, options) = (with_payload("A", LONG), TrimRequest::default());
    for (outcome, tone) in [
        (Failure::internal("crashed").into(), Tone::Unknown),
        (Failure::limit("late").into(), Tone::Unknown),
        (answered(LONG, Guarantee::Equivalent), Tone::Holds),
    ] {
        let mut statistics = TrimStatistics::default();
        tally(&mut statistics, &trimmed(&text, &options, outcome).row);
        let answer =
            Answer::Trim(TrimAnswer { output: text.clone(), messages: Vec::new(), statistics });
        let report = Report::new(answer, 0.0, 0);
        assert_eq!(report.headline().tone, tone);
    }
}
