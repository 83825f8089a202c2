//! Recorded steps: the state of a search at each, and their listing.

use std::collections::BTreeMap;

use easy_ext::ext;
use entail_api::{
    Answer, SearchAction, SearchRecording, SearchStep, SimplifyAnswer, Statement, VerifyAnswer,
};

/// What PDR holds after a step.
#[derive(Default)]
pub struct PdrState<'a> {
    pub lemmas: BTreeMap<usize, &'a Statement>,
    pub obligations: BTreeMap<usize, &'a Statement>,
    pub facts: Vec<&'a Statement>,
}

/// What predicate abstraction holds after a step.
#[derive(Default)]
pub struct Abstraction<'a> {
    pub predicates: Vec<&'a Statement>,
    pub states: BTreeMap<usize, AbstractState<'a>>,
}

#[derive(Clone, Copy)]
pub struct AbstractState<'a> {
    pub statement: &'a Statement,
    /// The numbers of the states that it came from.
    pub from: &'a [usize],
}

#[ext(SearchRecordingExt)]
pub impl SearchRecording {
    /// The steps of the search that is under way at this one, up to and with it.
    fn search_until(&self, step: usize) -> &[SearchStep] {
        let steps = &self.steps[..=step];
        &steps[steps.iter().rposition(|it| it.action == SearchAction::Begin).unwrap_or(0)..]
    }

    fn abstraction(&self, step: usize) -> Abstraction<'_> {
        let mut held = Abstraction::default();
        for step in self.search_until(step) {
            held.predicates.extend(&step.lemmas);
            let state =
                step.fact.iter().map(|statement| AbstractState { statement, from: &step.from });
            held.states.extend(state.map(|state| (state.statement.number, state)));
            step.dropped.iter().for_each(|number| _ = held.states.remove(number));
        }
        held
    }

    fn pdr_state(&self, step: usize) -> PdrState<'_> {
        let mut state = PdrState::default();
        for step in self.search_until(step) {
            state.lemmas.extend(step.lemmas.iter().map(|lemma| (lemma.number, lemma)));
            state.obligations.extend(step.opened.iter().map(|goal| (goal.number, goal)));
            step.dropped.iter().for_each(|number| _ = state.lemmas.remove(number));
            step.closed.iter().for_each(|number| _ = state.obligations.remove(number));
            state.facts.extend(&step.fact);
        }
        state
    }
}

#[ext(AnswerExt)]
pub impl Answer {
    /// A numbered line for each recorded step.
    fn recording_text(&self) -> String {
        let (sentences, left_out): (Vec<&String>, _) = match self {
            Answer::Simplify(SimplifyAnswer { recording: Some(it), .. }) => {
                (it.steps.iter().map(|step| &step.sentence).collect(), it.left_out)
            }
            Answer::Verify(VerifyAnswer { recording: Some(it), .. }) => {
                (it.steps.iter().map(|step| &step.sentence).collect(), it.left_out)
            }
            _ => return String::new(),
        };
        let line = |(number, sentence): (usize, &String)| format!("step {number}: {sentence}\n");
        let lines: String = (1..).zip(sentences).map(line).collect();
        match left_out {
            0 => lines,
            _ => format!("{lines}The recording was cut: {left_out} more followed.\n"),
        }
    }
}
