//! "Find the invariant" for a Lustre node: a Boolean stream that one step of induction proves.

use entail_api::ConditionKind::{self, Consecution, Initiation, Safety};
use entail_api::{
    ExerciseAnswer, ExerciseBlank, ExerciseGrade, ExerciseState, Failure, NamedValues, Source,
};
use entail_check::{Assignment, Condition, next_step};
use entail_engines::{Finding, Settings, Strategy, check_system};
use entail_logic::{Evaluator, Fault, Model, Pool, Term, TermMap};
use entail_lustre::{Lowered, Main, Scalar, WithInvariant};
use entail_solver::{Budget, Context};

use super::claims::{self, Claim};
use super::{expect_answers, none_found, unreadable, unsolvable};
use entail_verify::doubts;
use entail_work::Work;

const CONDITIONS: [(ConditionKind, &str); 3] = [
    (Initiation, "The invariant is true at the first step."),
    (Consecution, "If the invariant is true at one step, it is true at the next."),
    (Safety, "At any step at which the invariant is true, so is every property."),
];

struct Question<'a> {
    text: &'a str,
    main: &'a Main,
    blanks: Vec<ExerciseBlank>,
}

pub(super) fn run(
    work: &mut Work,
    text: &str,
    answers: &[String],
) -> Result<ExerciseAnswer, Failure> {
    let failure = |fault: Fault| Failure::at(Source::Input, fault.locate(text));
    let mut program = entail_lustre::read(text).map_err(failure)?;
    program.mains.iter_mut().for_each(Main::drop_goals);
    let mains: Vec<_> = program.mains.iter().filter(|main| !main.properties.is_empty()).collect();
    let main = match mains[..] {
        _ if mains.iter().any(|main| !main.rests_on.is_empty()) => {
            return Err(unsolvable("it has a recursive function"));
        }
        [main] => main,
        [] => return Err(unsolvable("the program has no property")),
        _ => return Err(unsolvable("it has several main nodes, so mark one with `--%MAIN`")),
    };
    let mut pool = Pool::new();
    let lowered = main.lower(&mut pool).map_err(failure)?;
    let (label, names) = (format!("Invariant of {}", main.name), main.invariant_names());
    let question =
        Question { text, main, blanks: vec![ExerciseBlank { label, names, error: None }] };
    doubts::warn_of_reading(work, text, &program);
    let answer = if answers.is_empty() {
        question.solve(work, &mut pool, &lowered, &work.budget)?;
        ExerciseAnswer { blanks: question.blanks, ..ExerciseAnswer::default() }
    } else {
        expect_answers(answers, &question.blanks)?;
        question.grade(work, &answers[0], &work.budget)
    };
    if answers.is_empty() || answer.grade == ExerciseGrade::Correct {
        entail_verify::lustre::warn_as_safe(work, text);
    }
    Ok(answer)
}

impl Question<'_> {
    fn grade(&self, work: &Work, answer: &str, budget: &Budget) -> ExerciseAnswer {
        let (pool, blanks) = (&mut Pool::new(), self.blanks.clone());
        let read = self.main.with_invariant(self.text, answer).and_then(|node| {
            let lowered = node.main.lower(pool);
            Ok((node, lowered.map_err(|fault| Fault { span: Default::default(), ..fault })?))
        });
        let (node, lowered) = match read {
            Ok(read) => read,
            Err(fault) => return unreadable(blanks, 0, fault.locate(answer)),
        };
        let (system, invariant) = (&lowered.system, lowered.streams[0][node.stream]);
        let mut next = next_step(pool, system);
        let conditions = Condition::of_invariant(pool, system, invariant, &mut next);
        let claims =
            [0, 1, 2].map(|at| Claim { kind: CONDITIONS[at].0, condition: conditions[at] });
        let explain = |pool: &Pool, index: usize, witness: &Assignment| {
            let model = witness.model.as_ref()?;
            let state = |label: &str, images: Option<&TermMap<Term>>| ExerciseState {
                label: label.into(),
                values: values(pool, &node, &lowered, model, images),
            };
            Some(match claims[index].kind {
                Initiation => (
                    "The invariant can be false at the first step.".into(),
                    vec![state("First step", None)],
                ),
                Consecution => (
                    "The invariant can be true at one step and false at the next.".into(),
                    vec![state("One step", None), state("The next", Some(&next))],
                ),
                _ => {
                    let is_false =
                        |&it: &Term| Evaluator::new(model).truth(pool, it) == Some(false);
                    let name =
                        &node.main.properties[system.properties.iter().position(is_false)?].name;
                    (
                        format!("The invariant allows a step at which `{name}` is false."),
                        vec![state("Such a step", None)],
                    )
                }
            })
        };
        ExerciseAnswer {
            blanks,
            ..claims::grade(work, pool, &CONDITIONS, &claims, &explain, budget)
        }
    }

    /// Has the engines' invariants written as Lustre and graded, as a student's would be.
    fn solve(
        &self,
        work: &Work,
        pool: &mut Pool,
        lowered: &Lowered,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let (context, system) = (Context::new(), &lowered.system);
        for (engine, share) in [(Strategy::Auto, 0.4), (Strategy::Pdr, 0.8)] {
            let (settings, part) =
                (Settings { engine, ..Settings::default() }, budget.share(share));
            let mut facts = Vec::new();
            let findings = check_system(&context, pool, system, &settings, &part, &mut |_, _| {});
            for (finding, property) in findings.iter().zip(&self.main.properties) {
                match finding {
                    Finding::Safe { proof, .. } => facts.extend(&proof.invariants),
                    Finding::Unsafe { .. } => {
                        return Err(unsolvable(&format!("the property `{}` fails", property.name)));
                    }
                    Finding::Unknown { .. } => {}
                }
            }
            // What holds of the latches can also be said of the streams that they will store.
            let mut stored = system.latches.iter().map(|it| (it.variable, it.next)).collect();
            let facts = pool.and(facts);
            for facts in [pool.substitute(facts, &mut stored), facts] {
                let candidate = pool.and(system.properties.iter().copied().chain([facts]));
                let graded = self.grade(work, &lowered.print(pool, candidate), &budget.share(0.4));
                if graded.grade == ExerciseGrade::Correct {
                    return Ok(());
                }
            }
        }
        Err(none_found("Lustre"))
    }
}

/// The streams, and then what the step remembers of the one before.
fn values(
    pool: &Pool,
    node: &WithInvariant,
    lowered: &Lowered,
    model: &Model,
    images: Option<&TermMap<Term>>,
) -> NamedValues {
    let (mut shown, mut types) = (Vec::new(), TermMap::<&Scalar>::default());
    for (index, instance) in node.main.instances.iter().enumerate() {
        for (slot, stream) in instance.streams.iter().enumerate() {
            let variable = lowered.streams[index][slot];
            types.insert(variable, &stream.ty);
            if index > 0 || node.is_original(slot) {
                shown.push((instance.qualify(&stream.name), variable, &stream.ty));
            }
        }
    }
    for latch in lowered.system.latches.iter().filter(|it| it.variable != lowered.first) {
        let ty = types.get(&latch.next).copied().unwrap_or(&Scalar::Real);
        shown.push((lowered.print(pool, latch.variable), latch.variable, ty));
    }
    shown.push(("(first step)".into(), lowered.first, &Scalar::Bool));
    shown.push(("(invariant)".into(), lowered.streams[0][node.stream], &Scalar::Bool));
    let mut evaluator = Evaluator::new(model);
    let value = |(name, variable, ty): (String, Term, &Scalar)| {
        let term = images.map_or(variable, |images| images[&variable]);
        Some((name, ty.text(evaluator.value(pool, term)?)))
    };
    shown.into_iter().filter_map(value).collect()
}
