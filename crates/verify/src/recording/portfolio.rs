//! The steps of `auto`: each start and each end of an engine's turn.

use entail_api::{
    EngineTurn, Job, SearchAction, SearchMethod, SearchRecording, SearchStep, TurnEnding,
};
use entail_present::prelude::*;
use entail_present::verify::duration;

/// The searches of C that no user can choose alone.
const OF_C: &[(&str, &str)] = &[
    ("runs", "It runs the program on random and boundary inputs."),
    ("values", "It lists the combinations of constants that the variables can hold."),
    ("ranges", "It runs the program on ranges of values, and lists the cases at each loop."),
    ("windows", "It proves many loops in a row, a few at a time."),
    (
        "domains",
        "It looks for a failure among inputs that have few values, by striking values off.",
    ),
    ("local", "It looks for the checks that hold whatever came before their block."),
];

pub fn portfolio(turns: &[EngineTurn]) -> SearchRecording {
    let mut steps = Vec::new();
    for (position, turn) in turns.iter().enumerate() {
        let is_first = turns[..position].iter().all(|earlier| earlier.engine != turn.engine);
        let step = |action, sentence| SearchStep {
            action,
            sentence,
            focus: Some(position),
            ..SearchStep::default()
        };
        steps.push((turn.start_ms, step(SearchAction::Started, started(turn, is_first))));
        steps.push((turn.end_ms(), step(SearchAction::Ended, ended(turn))));
    }
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let steps = steps.into_iter().map(|(_, step)| step).collect();
    SearchRecording { method: SearchMethod::Portfolio, steps, left_out: 0 }
}

fn started(turn: &EngineTurn, is_first: bool) -> String {
    let known = Job::Verify.strategies().iter().map(|it| (it.name, it.summary));
    let idea = known.chain(OF_C.iter().copied()).find(|it| is_first && it.0 == turn.engine);
    let idea = idea.map(|(_, idea)| format!(" {idea}")).unwrap_or_default();
    let verb = match turn.turns {
        1 => "starts".into(),
        turns => format!("starts the first of {turns} turns"),
    };
    format!("At {}, {} {verb}.{idea}", duration(turn.start_ms), turn.quoted_name())
}

fn ended(turn: &EngineTurn) -> String {
    let what = match turn.ending {
        TurnEnding::Stopped => "stops, since it is no longer needed",
        TurnEnding::OutOfTime => "has used up its share of the time",
        TurnEnding::GaveUp => "gives up",
        TurnEnding::Refused => "ends with an answer that is not taken",
        TurnEnding::Won => "ends as a winner: what it found passed its check",
    };
    let reason = turn.reason.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
    format!("At {}, {} {what}{reason}.", duration(turn.end_ms()), turn.quoted_name())
}
