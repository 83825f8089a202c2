//! Runs the interpreter on each recorded trace, and has each recorded induction checked.

use std::collections::HashMap;

use entail_api::{Property, Safety, Step, VerifyAnswer};
use entail_check::Certificate;
use entail_logic::Pool;
use entail_lustre::{Main, Stream};
use entail_verify::lustre::property_name;
use entail_verify::{failing_run, search, witness};

use super::{Proved, subject_of};
use crate::{Checked, Doubt, Examiner};

pub(super) fn recheck(
    examiner: &mut Examiner,
    text: &str,
    answer: &VerifyAnswer,
) -> Result<Proved, Doubt> {
    let whole = answer.whole_arrays.then(|| entail_lustre::read_with_whole_arrays(text)).flatten();
    let program = (whole.map_or_else(|| entail_lustre::read(text), Ok))
        .map_err(|fault| Doubt::unreadable("the input", &fault.message))?;
    let claims =
        program.mains.iter().flat_map(|main| (0..main.properties.len()).map(move |at| (main, at)));
    let names = claims.clone().map(|(main, at)| property_name(&program, main, at));
    let is_complete = names.eq(answer.properties.iter().map(|it| it.name.clone()));
    Doubt::unless(is_complete && !answer.properties.is_empty(), "the input has other properties")?;
    for (index, (property, (main, position))) in answer.properties.iter().zip(claims).enumerate() {
        if property.verdict == Safety::Unsafe {
            examiner.record(subject_of(index, property), breaks(main, position, property));
        }
    }
    let (mut proved, mut first) = (Proved::default(), 0);
    for main in &program.mains {
        prove(examiner, (main, first), answer, &mut proved)?;
        first += main.properties.len();
    }
    Ok(proved)
}

/// The main node's properties are the result's from `first` on.
fn prove(
    examiner: &mut Examiner,
    (main, first): (&Main, usize),
    answer: &VerifyAnswer,
    proved: &mut Proved,
) -> Result<(), Doubt> {
    let own = first..first + main.properties.len();
    let mut witnesses =
        answer.witnesses.iter().filter(|it| it.proves.iter().all(|at| own.contains(at))).peekable();
    if witnesses.peek().is_none() {
        return Ok(());
    }
    examiner.pool = Pool::new();
    let lowered = search::lower(main, &mut examiner.pool, &examiner.budget);
    let system = &lowered.map_err(|fault| Doubt::unreadable("the input", &fault.message))?.system;
    let mut certificate = Certificate::default();
    for stored in witnesses {
        let properties = stored.proves.iter().map(|at| system.properties[at - first]).collect();
        let checked = examiner.check("its witness is no induction on the program", |it, pool| {
            let proof = witness::induction(pool, stored, properties)?;
            it.induction(pool, system, proof)
        });
        match checked {
            Ok(checked) => {
                proved.properties.extend(&stored.proves);
                certificate.append(checked.certificate());
            }
            Err(doubt) => proved.doubt(stored, doubt),
        }
    }
    proved.scripts.push(certificate.script(&mut examiner.pool));
    Ok(())
}

fn breaks(main: &Main, position: usize, property: &Property) -> Checked {
    let trace = property.trace.as_deref().unwrap_or_default();
    let run = failing_run(main, position, trace).map_err(Doubt::Refuted)?;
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
