//! How the encodings are measured, and how often.

use entail_api::{SequencesRequest, limits};
use leptos::prelude::*;

use crate::jobs::Reading;
use crate::state::Workbench;
use crate::workbench::controls::{explained, flag, number};

pub fn view(_: Workbench, _: Memo<Reading>) -> AnyView {
    let measure = flag(
        "Measure",
        |options: &SequencesRequest| options.measure,
        |options, on| options.measure = on,
    );
    let repeats = number(
        ("Repeat", "times"),
        "0".into(),
        |options: &SequencesRequest| options.repeats.map(f64::from),
        |options, count| options.repeats = count.map(|count| count as u8).filter(|&n| n > 0),
    );
    let renamed = format!("Up to {}, with new names and seeds.", limits::REPEATS);
    (explained(measure, "Each encoding alone, to its end."), explained(repeats, renamed)).into_any()
}
