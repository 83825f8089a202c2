//! Runs the interpreter on the inputs of each recorded failure.

use entail_api::{CFailure, Property, Request, Safety, Step, VerifyAnswer};
use entail_c::automaton::{Scalar, VariableId, Word};
use entail_c::{Environment, Interpreter, Limits, Outcome};
use entail_solver::Budget;

use super::Subject;
use crate::replay::{Checked, Doubt, Examiner};
use crate::verify::subject_of;

/// The trace of a longer run is a part of it, and is not compared.
const COMPARED_STEPS: usize = 2_000;
/// Uninitialised memory holds 0, and then this. What differs between the two runs is arbitrary.
const RUBBISH: Word = 0x4593_76c7_4593_76c7;

struct Recorded<'a> {
    inputs: std::slice::Iter<'a, String>,
    uninitialised: Word,
    budget: &'a Budget,
}

impl Environment for Recorded<'_> {
    /// One that cannot be read is 0, and is found out when the run's inputs are printed.
    fn input(&mut self, _: VariableId, scalar: Scalar) -> Word {
        let text = self.inputs.next().map_or("", String::as_str);
        match scalar {
            Scalar::Float => text.parse::<f32>().unwrap_or_default().to_bits().into(),
            Scalar::Double => text.parse::<f64>().unwrap_or_default().to_bits(),
            _ => scalar.wrap(text.parse::<i128>().unwrap_or_default() as Word),
        }
    }

    fn uninitialised(&mut self, _: VariableId, _: Option<Word>, _: Scalar) -> Word {
        self.uninitialised
    }

    fn cancelled(&mut self) -> bool {
        self.budget.is_spent()
    }
}

pub(in crate::verify) fn recheck(
    examiner: &mut Examiner,
    request: &Request,
    answer: &VerifyAnswer,
) -> Result<(), Doubt> {
    let subject = Subject::read(&request.input, &request.options)
        .map_err(|fault| Doubt::unreadable("the input", &fault.message))?;
    let is_complete = subject.graph.program.sites.len() == answer.properties.len();
    Doubt::unless(is_complete, "the input has other properties")?;
    for (index, property) in answer.properties.iter().enumerate() {
        // The inputs do not say what uninitialised memory held.
        let failure = property.failure.as_ref().filter(|failure| !failure.uses_indeterminate);
        if let (Safety::Unsafe, Some(failure)) = (property.verdict, failure) {
            let checked = subject.fails(index, property, failure, &examiner.budget);
            examiner.record(subject_of(index, property), checked);
        }
    }
    Ok(())
}

impl Subject<'_> {
    fn fails(
        &self,
        index: usize,
        property: &Property,
        failure: &CFailure,
        budget: &Budget,
    ) -> Checked {
        let program = &self.graph.program;
        let limits = Limits { steps: u64::MAX, trace: COMPARED_STEPS, ..Limits::default() };
        let run_with = |uninitialised| {
            let mut environment = Recorded { inputs: failure.inputs.iter(), uninitialised, budget };
            Interpreter::new(program).run(&mut environment, limits)
        };
        let run = run_with(0);
        let mut sites: Vec<usize> = (0..program.sites.len()).collect();
        sites.sort_by_key(|&site| program.sites[site].span.start);
        if run.outcome == Outcome::Exhausted {
            return Err(Doubt::Open("its run did not end in time".into()));
        }
        let fails = run.outcome == Outcome::Failed(sites[index]);
        if !fails && self.graph.reads_uninitialised() {
            return Err(Doubt::Open("its run may rest on uninitialised memory".into()));
        }
        Doubt::unless(fails, "the program does not fail there on its inputs")?;
        if !self.graph.reads_uninitialised() {
            let inputs = run.inputs.iter().map(|&(scalar, word)| scalar.show(word));
            Doubt::unless(inputs.eq(failure.inputs.iter().cloned()), "the run reads other inputs")?;
            let is_long = run.steps > COMPARED_STEPS as u64;
            let recorded = property.trace.as_deref().unwrap_or_default();
            let is_true =
                is_long || agrees(recorded, &self.trace(&run), &self.trace(&run_with(RUBBISH)));
            Doubt::unless(is_true, "its trace is not that of the run on its inputs")?;
        }
        Ok("the interpreter ran the program on its inputs, and it fails")
    }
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
