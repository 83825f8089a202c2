//! Runs that break a property. Only their choices are taken; all else is computed again.

use std::collections::BTreeMap;

use entail_logic::{Pool, Term};
use entail_lustre::{Lowered, Main, Run};
use entail_systems::{Trace, TransitionSystem};

use crate::Checked;

/// Accepted if the trace's choices make a run at whose end the property is false.
pub fn failing_trace(
    pool: &Pool,
    system: &TransitionSystem,
    trace: &Trace,
    property: Term,
) -> Option<Checked<Trace>> {
    system.refute(pool, trace, property).map(Checked::bare)
}

/// The same on Lustre's interpreter, which shares nothing with the lowering and so tests it too.
pub fn failing_streams(
    pool: &Pool,
    (main, lowered): (&Main, &Lowered),
    trace: &Trace,
    property: usize,
) -> Result<Checked<Run>, String> {
    main.replay(pool, lowered, trace, property).map(Checked::bare).map_err(|why| why.to_string())
}

/// As [`failing_streams`], from each step's inputs and choices by name.
pub fn recorded_streams(
    main: &Main,
    stimulus: &[BTreeMap<String, String>],
    property: usize,
) -> Result<Checked<Run>, String> {
    let run = main.simulate_failure(stimulus, property);
    let run = run.map_err(|error| format!("its trace cannot be read: {}", error.message))?;
    if !run.assumptions.iter().flatten().all(|&holds| holds == Some(true)) {
        return Err("its trace breaks an assumption".into());
    } else if let Some(node) = &run.guessed {
        return Err(format!("its trace rests on a guess of what `{node}` gives"));
    }
    match run.properties[property].last() {
        Some(Some(false)) => Ok(Checked::bare(run)),
        _ => Err("it does not fail at the end of its trace".into()),
    }
}
