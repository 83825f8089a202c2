//! Runs the interpreter on each recorded trace.

use std::collections::BTreeMap;

use entail_api::{Safety, Step, VerifyAnswer};
use entail_lustre::Main;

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
            let trace = property.trace.as_deref().unwrap_or_default();
            examiner.record(subject_of(index, property), breaks(main, position, trace));
        }
    }
    Ok(())
}

fn breaks(main: &Main, property: usize, trace: &[Step]) -> Checked {
    let given = |step: &Step| step.values.clone().into_iter().chain(step.choices.clone()).collect();
    let stimulus: Vec<BTreeMap<String, String>> = trace.iter().map(given).collect();
    let run =
        main.simulate(&stimulus).map_err(|error| Doubt::unreadable("its trace", &error.message))?;
    let is_allowed = run.assumptions.iter().flatten().all(|&holds| holds);
    Doubt::unless(is_allowed, "its trace breaks an assumption")?;
    let fails = run.properties[property].last() == Some(&false);
    Doubt::unless(fails, "it does not fail at the end of its trace")?;
    let is_true = main.instances[0].streams.iter().zip(&run.values[0]).all(|(stream, row)| {
        trace.iter().zip(row).all(|(step, value)| step.values.get(&stream.name) == Some(value))
    });
    Doubt::unless(is_true, "its trace has values that the program does not compute")?;
    Ok("the interpreter ran its trace, and it fails")
}
