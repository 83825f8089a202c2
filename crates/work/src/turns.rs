//! The scheduler's timeline, as a result tells it.

use std::time::Duration;

use entail_api::{EngineTurn, TurnEnding};
use entail_engines::timeline::{Ending, Stint, Timeline};

pub fn turns(timeline: &Timeline) -> Vec<EngineTurn> {
    let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
    let turn = |Stint { label, start, end, ending, turns }| {
        let (ending, reason) = match ending {
            Ending::Stopped => (TurnEnding::Stopped, None),
            Ending::OutOfTime => (TurnEnding::OutOfTime, None),
            Ending::GaveUp(why) => (TurnEnding::GaveUp, why),
            Ending::Refused(why) => (TurnEnding::Refused, Some(why)),
            Ending::Won => (TurnEnding::Won, None),
        };
        EngineTurn {
            engine: label.engine.into(),
            encoding: label.encoding.map(Into::into),
            start_ms: milliseconds(start),
            time_ms: milliseconds(end.saturating_sub(start)),
            ending,
            reason,
            turns,
        }
    };
    timeline.stints().into_iter().map(turn).collect()
}
