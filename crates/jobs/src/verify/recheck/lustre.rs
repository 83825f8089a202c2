//! Runs the interpreter on each recorded trace.

use std::collections::{BTreeMap, HashMap};

use entail_api::{Property, Safety, Step, VerifyAnswer};
use entail_lustre::{Main, Run, Stream};

use super::subject_of;
use crate::replay::{Checked, Doubt, Examiner};

pub(super) fn recheck(
    examiner: &mut Examiner,
    text: &str,
    answer: &VerifyAnswer,
) -> Result<(), Doubt> {
    let program = entail_lustre::read(text)
        .map_err(|fault| Doubt::unreadable("the input", &fault.message))?;
    let claims =
        program.mains.iter().flat_map(|main| (0..main.properties.len()).map(move |at| (main, at)));
    let claims: Vec<(&Main, usize)> = claims.collect();
    Doubt::unless(claims.len() == answer.properties.len(), "the input has other properties")?;
    for (index, (property, (main, position))) in answer.properties.iter().zip(claims).enumerate() {
        if property.verdict == Safety::Unsafe {
            examiner.record(subject_of(index, property), breaks(main, position, property));
        }
    }
    Ok(())
}

fn breaks(main: &Main, position: usize, property: &Property) -> Checked {
    let trace = property.trace.as_deref().unwrap_or_default();
    let run = failing_run(main, position, trace)?;
    let mut rows = HashMap::new();
    for (instance, values) in main.instances.iter().zip(&run.values) {
        rows.extend(instance.streams.iter().map(|it| instance.qualify(&it.name)).zip(values));
    }
    let is_true = |(at, step): (usize, &Step)| {
        let is_listed = |stream: &Stream| step.values.contains_key(&stream.name);
        (property.abridged || main.instances[0].streams.iter().all(is_listed))
            && step.values.iter().all(|(name, it)| rows.get(name).map(|row| &row[at]) == Some(it))
            && step.choices.keys().all(|name| !rows.contains_key(name))
    };
    let is_true = trace.iter().enumerate().all(is_true);
    Doubt::unless(is_true, "its trace has values that the program does not compute")?;
    Ok("the interpreter ran its trace, and it fails")
}

/// The run on the trace's inputs and choices, if it keeps the assumptions and breaks the property.
/// An input that a step lacks keeps its value.
pub(in crate::verify) fn failing_run(
    main: &Main,
    property: usize,
    trace: &[Step],
) -> Result<Run, Doubt> {
    let mut held = BTreeMap::new();
    let given = |step: &Step| {
        held.extend(step.values.clone());
        held.clone().into_iter().chain(step.choices.clone()).collect()
    };
    let stimulus: Vec<BTreeMap<String, String>> = trace.iter().map(given).collect();
    let run =
        main.simulate(&stimulus).map_err(|error| Doubt::unreadable("its trace", &error.message))?;
    let is_allowed = run.assumptions.iter().flatten().all(|&holds| holds);
    Doubt::unless(is_allowed, "its trace breaks an assumption")?;
    let fails = run.properties[property].last() == Some(&false);
    Doubt::unless(fails, "it does not fail at the end of its trace")?;
    Ok(run)
}
