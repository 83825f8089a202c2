//! From a message to requests for `simplify`, and from their outcomes to the trimmed message.

use entail_api::{
    Answer, Attempt, AttemptKind, Failure, FailureKind, Guarantee, Language, Outcome, Request,
    SimplifyAnswer, SimplifyRequest, TrimEvidence, TrimRequest, TrimResult, TrimmedFormula,
    TrimmedMessage,
};
use entail_logic::smtlib::stated_length;

use crate::dialect::Dialect;
use crate::live::{Live, newly_highest};
use crate::message::{Formula, Message};
use crate::place::line_start;
use crate::script::Script;

pub struct Trimmed {
    /// The message, in which only formulas have changed.
    pub text: String,
    pub row: TrimmedMessage,
}

/// Why a formula stays as it is.
type Unchanged = (TrimResult, Option<Failure>);

impl Message {
    /// A request for each formula, under the options of `trim`.
    pub fn requests(&self, options: &TrimRequest) -> Vec<Request> {
        self.formulas.iter().map(|formula| self.request(formula, options)).collect()
    }

    /// Takes the outcome of each of [`Message::requests`], in order, and its time in milliseconds.
    pub fn finish(
        &self,
        options: &TrimRequest,
        outcomes: impl IntoIterator<Item = (Outcome, f64)>,
    ) -> Trimmed {
        let (mut text, mut copied) = (String::new(), 0);
        let mut formulas = Vec::new();
        for (formula, (outcome, time_ms)) in self.formulas.iter().zip(outcomes) {
            let (row, spelled) = self.settle(formula, options, outcome, time_ms);
            if let Some(spelled) = spelled {
                text.extend([&self.text[copied..formula.span.start], &spelled]);
                copied = formula.span.end;
            }
            formulas.push(row);
        }
        text += &self.text[copied..];
        let (line, block, kind) = (self.start.line, self.block.clone(), self.kind.clone());
        Trimmed { text, row: TrimmedMessage { line, block, kind, formulas, error: None } }
    }

    /// Whether a formula that merely follows from its own may take its place.
    fn may_weaken(&self, options: &TrimRequest) -> bool {
        options.weaken && (options.weaken_violations || self.is_postcondition())
    }

    fn request(&self, formula: &Formula, options: &TrimRequest) -> Request {
        let mut task =
            SimplifyRequest { no_reasons: true, ..options.for_formula(self.may_weaken(options)) };
        match &formula.live {
            _ if options.equivalent => {}
            Live::HighestIndex if formula.pinned.is_empty() => task.keep_latest = true,
            // If the script cannot be read, `simplify` says why.
            live => {
                task.keep = Script::read(&formula.script)
                    .map(|script| live.kept(&script.symbols(), &formula.pinned));
            }
        }
        Request { language: Some(Language::Smtlib), ..Request::of(task, &formula.script) }
    }

    /// The formula's row, and its new spelling if it has one.
    fn settle(
        &self,
        formula: &Formula,
        options: &TrimRequest,
        outcome: Outcome,
        time_ms: f64,
    ) -> (TrimmedFormula, Option<String>) {
        let before = formula.script.chars().count();
        let mut evidence = TrimEvidence {
            input: formula.script.clone(),
            output: formula.script.clone(),
            kept: None,
            certificate: String::new(),
        };
        let mut attempts = Vec::new();
        let shorter = answer_of(outcome).and_then(|mut answer| {
            let script = self.shorter_script(formula, options, &answer);
            attempts = std::mem::take(&mut answer.attempts);
            evidence.kept = (!options.equivalent).then_some(answer.kept);
            let result;
            (result, evidence.output) = script?;
            evidence.certificate = answer.certificate;
            Ok((result, answer.guarantee))
        });
        let (result, guarantee, error) = match shorter {
            Ok((result, guarantee)) => (result, Some(guarantee), None),
            Err((result, error)) => (result, None, error.map(|error| self.placed(formula, error))),
        };
        let spelled = guarantee.map(|_| formula.spell(&evidence.output));
        let (after, evidence) = (evidence.output.chars().count(), Some(evidence));
        let row =
            TrimmedFormula { result, before, after, guarantee, time_ms, error, attempts, evidence };
        (row, spelled)
    }

    fn shorter_script(
        &self,
        formula: &Formula,
        options: &TrimRequest,
        answer: &SimplifyAnswer,
    ) -> Result<(TrimResult, String), Unchanged> {
        let withheld = |why: String| Err((TrimResult::Withheld, Some(Failure::input(why))));
        // A mere reprint would pass for the model's success, and end the formula's retries.
        let is_accepted = answer.attempts.iter().any(|asked| asked.kind == AttemptKind::Accepted);
        if !answer.attempts.is_empty() && !is_accepted {
            return Err((TrimResult::ModelFailed, None));
        }
        if answer.guarantee == Guarantee::Weaker && !self.may_weaken(options) {
            return withheld("the shorter formula is weaker, and this one must stay exact".into());
        }
        let unreadable =
            || (TrimResult::Internal, Some(Failure::internal("the result could not be read back")));
        let output = Script::read(&answer.output).ok_or_else(unreadable)?;
        let dialect = Dialect::of(&formula.script);
        let script = match dialect.write(&output.printed()) {
            Ok(script) => script,
            Err(name) => {
                return withheld(format!(
                    "the new formula has `{name}`, which the receiver may know by another name"
                ));
            }
        };
        // Layout, comments and `set-logic` do not count.
        if stated_length(&script) >= stated_length(&formula.script)
            || script.chars().count() >= formula.script.chars().count()
            || formula.spell(&script).len() > formula.span.len()
        {
            return Err((TrimResult::NotShorter, None));
        }
        let input = Script::read(&formula.script).ok_or_else(unreadable)?;
        if output.has_quantifier() && !input.has_quantifier() {
            return withheld(
                "the shorter formula has a quantifier, which the receiver may not read".into(),
            );
        }
        if let Live::HighestIndex = formula.live
            && let Some(symbol) = newly_highest(&input.symbols(), &output.symbols())
        {
            return withheld(format!(
                "in the shorter formula, the old value `{symbol}` would pass for the latest"
            ));
        }
        let is_shorter = output.printed().chars().count() < input.printed().chars().count();
        Ok((if is_shorter { TrimResult::Shortened } else { TrimResult::Reprinted }, script))
    }

    /// Moves an error from its place in the formula to that in the messages.
    fn placed(&self, formula: &Formula, error: Failure) -> Failure {
        let script = &formula.script;
        let start = line_start(script, error.line.unwrap_or(1));
        let before = script[start..].chars().take(error.column.unwrap_or(1).saturating_sub(1));
        self.place_in(formula, start + before.map(char::len_utf8).sum::<usize>()).blame(error)
    }
}

/// The refusal of a language model's in an outcome of `simplify`, if it holds up other formulas too.
pub fn setback(outcome: &Outcome) -> Option<&Attempt> {
    let Answer::Simplify(answer) = &outcome.report()?.answer else { return None };
    answer.attempts.last().filter(|attempt| attempt.is_setback())
}

fn answer_of(outcome: Outcome) -> Result<SimplifyAnswer, Unchanged> {
    let error = match outcome {
        Outcome::Failed { error } => error,
        Outcome::Answered(report) => match report.answer {
            Answer::Simplify(answer) => return Ok(answer),
            _ => Failure::internal("the answer is not that of `simplify`"),
        },
    };
    let result = match error.kind {
        FailureKind::Input => TrimResult::BadFormula,
        FailureKind::Limit | FailureKind::Cancelled => TrimResult::Limit,
        FailureKind::Internal => TrimResult::Internal,
    };
    Err((result, Some(error)))
}
