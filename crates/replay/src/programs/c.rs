//! Runs the interpreter on the inputs of each recorded failure, and has each witness checked.

use std::collections::HashSet;

use entail_api::{CFailure, Property, Request, Step, VerifyAnswer};
use entail_c::automaton::{Scalar, SiteId, SiteKind, Word};
use entail_c::{Environment, Interpreter, Label, Outcome, Source};
use entail_check::Unreached;
use entail_solver::Budget;

use entail_verify::c::{Subject, inputs};
use entail_verify::witness;

use super::{Proved, subject_of};
use crate::{Checked, Doubt, Examiner};

/// Uninitialised memory holds 0, and then this. What differs between the two runs is arbitrary.
const RUBBISH: Word = 0x4593_76c7_4593_76c7;

struct Recorded<'a> {
    inputs: std::slice::Iter<'a, String>,
    entry: Word,
    uninitialised: Word,
    budget: &'a Budget,
    /// Whether the failure is said to rest on indeterminate values, which no input gives.
    needs_luck: bool,
    has_drawn: bool,
}

impl Environment for Recorded<'_> {
    /// One that cannot be read is 0, and is found out when the run's inputs are printed.
    fn input(&mut self, label: Label, _: Source, scalar: Scalar) -> Word {
        if label == Label::Entry {
            return self.entry;
        }
        let text = self.inputs.next().map_or("", String::as_str);
        match scalar {
            Scalar::Float => text.parse::<f32>().unwrap_or_default().to_bits().into(),
            Scalar::Double => text.parse::<f64>().unwrap_or_default().to_bits(),
            _ => scalar.wrap(text.parse::<i128>().unwrap_or_default() as Word),
        }
    }

    fn indeterminate(&mut self, _: Source, _: Scalar) -> Word {
        self.has_drawn = true;
        self.uninitialised
    }

    fn cancelled(&mut self) -> bool {
        (self.needs_luck && self.has_drawn) || self.budget.is_spent()
    }
}

pub(super) fn recheck(
    examiner: &mut Examiner,
    request: &Request,
    answer: &VerifyAnswer,
) -> Result<Proved, Doubt> {
    let options = request.get().cloned().unwrap_or_default();
    let subject = Subject::read(&request.input, &options)
        .map_err(|fault| Doubt::unreadable("the input", &fault.message))?;
    let (sites, is_current) = (
        subject.listed_sites(),
        answer.c.as_ref().is_none_or(|it| it.checks.is_some() || it.spec.is_some()),
    );
    let (asked, said) = (subject.scope(), answer.c.clone().unwrap_or_default());
    let is_as_asked = said.spec == asked.spec
        && (!is_current || (said.checks, said.unchecked) == (asked.checks, asked.unchecked));
    Doubt::unless(is_as_asked, "it names other checks than the request does")?;
    let is_claim = |site: &&SiteId| subject.graph.program.sites[**site].kind.is_claim();
    // Release 0.1.0 had the same claims, but made its checks at other places and told runs otherwise.
    let is_complete = match is_current {
        true => {
            let stated = sites.iter().map(|&it| subject.property(&subject.graph.program.sites[it]));
            let recorded =
                answer.properties.iter().map(|it| (it.name.clone(), it.kind.clone(), it.place));
            stated.map(|it| (it.name, it.kind, it.place)).eq(recorded)
        }
        false => {
            sites.iter().filter(is_claim).count()
                == answer.properties.iter().filter(|it| it.kind == "assertion").count()
        }
    };
    Doubt::unless(is_complete, "the input has other properties")?;
    for (index, property) in answer.properties.iter().enumerate() {
        if let Some(failure) = &property.failure {
            let checked = fails(&subject, property, failure, is_current, &examiner.budget);
            examiner.record(subject_of(index, property), checked);
        }
    }
    Doubt::unless(is_current || answer.witnesses.is_empty(), "it does not say what was checked")?;
    Ok(prove(examiner, &subject, answer))
}

fn prove(examiner: &mut Examiner, subject: &Subject, answer: &VerifyAnswer) -> Proved {
    let (mut proved, mut safe) = (Proved::default(), HashSet::<SiteId>::new());
    for stored in &answer.witnesses {
        let (goals, encoding, argument) = witness::unreached(stored);
        let checked = examiner.check("its witness does not hold of the program", |it, _| {
            it.unreached(&subject.graph, goals, encoding, argument)
        });
        match checked.map(|it| it.into_witness()) {
            Ok(Unreached { script, is_repeatable, .. }) => {
                proved.may_differ |= !is_repeatable;
                safe.extend(&stored.proves);
                if !proved.scripts.iter().any(|it| it.text() == script.text()) {
                    proved.scripts.push(script);
                }
            }
            Err(doubt) => proved.doubt(stored, doubt),
        }
    }
    // No proof counts unless no run goes beyond what is modelled.
    let mut sites = subject.graph.program.sites.iter().enumerate();
    if sites.all(|(id, site)| site.kind != SiteKind::Limit || safe.contains(&id)) {
        let listed = subject.listed_sites().into_iter().enumerate();
        proved.properties = listed.filter(|it| safe.contains(&it.1)).map(|it| it.0).collect();
    }
    proved
}

fn fails(
    subject: &Subject,
    property: &Property,
    failure: &CFailure,
    is_current: bool,
    budget: &Budget,
) -> Checked {
    let program = &subject.graph.program;
    // Earlier releases made no leaps, and numbered the steps of a long run accordingly.
    let interpreter = if failure.leaps.is_empty() {
        Interpreter::new(program)
    } else {
        Interpreter::leaping(program)
    };
    let entry =
        program.roots().position(|it| Some(it) == failure.entry.as_deref()).unwrap_or(0) as Word;
    let recorded = |uninitialised| Recorded {
        inputs: failure.inputs.iter(),
        entry,
        uninitialised,
        budget,
        needs_luck: failure.uses_indeterminate,
        has_drawn: false,
    };
    let run = interpreter.run(&mut recorded(0), u64::MAX);
    if failure.uses_indeterminate && (run.has_strayed || !run.indeterminates.is_empty()) {
        return Err(Doubt::Open("its run rests on uninitialised memory".into()));
    }
    if run.outcome == Outcome::Exhausted {
        return Err(Doubt::Open("its run did not end in time".into()));
    }
    let fails = matches!(run.outcome, Outcome::Failed(site) if {
        let found = subject.property(&program.sites[site]);
        (&found.kind, found.place) == (&property.kind, property.place)
    });
    if !fails && subject.graph.reads_uninitialised() {
        return Err(Doubt::Open("its run may rest on uninitialised memory".into()));
    }
    if !fails && !is_current && (property.kind != "assertion" || program.roots().count() > 0) {
        return Err(Doubt::Open(
            "an earlier release has recorded its inputs in another way".into(),
        ));
    }
    Doubt::unless(fails, "the program does not fail there on its inputs")?;
    if !is_current || subject.graph.reads_uninitialised() {
        return Ok("the interpreter ran the program on its inputs, and it fails; \
                       the steps and values that the file tells of that run were not checked");
    }
    Doubt::unless(inputs(&run).eq(failure.inputs.iter().cloned()), "the run reads other inputs")?;
    let untold = run.steps.saturating_sub(interpreter.steps_to_tell());
    let stories = [0, RUBBISH].map(|it| {
        let script = interpreter.run(&mut recorded(it), run.steps).script();
        interpreter.narrate(&script, run.steps, untold)
    });
    let [first, second] = stories.each_ref().map(|story| subject.trace(story));
    let is_true = agrees(property.trace.as_deref().unwrap_or_default(), &first, &second);
    Doubt::unless(is_true, "its trace is not that of the run on its inputs")?;
    Doubt::unless(subject.leaps(&stories[0]) == failure.leaps, "its run makes other leaps")?;
    let [first, second] = stories.each_ref().map(|story| subject.named_inputs(story));
    Doubt::unless(
        first != second || (&first.0, &first.1) == (&failure.given, &failure.stdin),
        "its named inputs are not those that the run reads",
    )?;
    Ok("the interpreter ran the program on its inputs, and it fails")
}

/// A value is compared only if both runs have it.
fn agrees(recorded: &[Step], first: &[Step], second: &[Step]) -> bool {
    let step_agrees = |(recorded, (first, second)): (&Step, (&Step, &Step))| {
        let mut steady =
            first.values.iter().filter(|&(name, it)| second.values.get(name) == Some(it));
        recorded.at == first.at
            && recorded.values.keys().eq(first.values.keys())
            && steady.all(|(name, value)| recorded.values.get(name) == Some(value))
    };
    recorded.len() == first.len() && recorded.iter().zip(first.iter().zip(second)).all(step_agrees)
}
