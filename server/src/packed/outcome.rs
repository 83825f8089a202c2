//! A packed result, with what the queue, the database and a link's preview ask about it.

use entail_api::{Answer, Failure, FailureKind, Outcome, Status};
use entail_present::prelude::*;
use entail_present::{Tone, counted};
use serde::{Deserialize, Serialize};

use super::Text;

const RESULT_BYTES: usize = 64 << 20;
const SENTENCE_CHARS: usize = 300;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedOutcome {
    pub status: Status,
    pub headline: ShortHeadline,
    /// Of a simplification: characters before and after, then nodes.
    pub lengths: Option<[u32; 4]>,
    pub json: Text,
}

/// Stored as JSON with each run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShortHeadline {
    pub tone: Tone,
    /// It counts the warnings, if there are any.
    pub verdict: String,
    /// The warnings come first, since it may be cut short.
    pub sentence: String,
}

impl PackedOutcome {
    /// One that is too large becomes a failure that says so.
    pub fn new(outcome: &Outcome) -> PackedOutcome {
        let json = Text::of_json(outcome);
        if json.bytes() > RESULT_BYTES {
            let message = format!("the result is larger than {} MiB", RESULT_BYTES >> 20);
            return Failure::limit(message).into();
        }
        let status = match outcome {
            Outcome::Answered(_) => Status::Done,
            Outcome::Failed { error } if error.kind == FailureKind::Cancelled => Status::Cancelled,
            Outcome::Failed { .. } => Status::Failed,
        };
        let lengths = match outcome.report().map(|report| &report.answer) {
            Some(Answer::Simplify(it)) => {
                Some([it.before.chars, it.after.chars, it.before.nodes, it.after.nodes])
            }
            _ => None,
        };
        let lengths = lengths.map(|all| all.map(|length| length.try_into().unwrap_or(u32::MAX)));
        PackedOutcome { status, headline: ShortHeadline::of(outcome), lengths, json }
    }

    /// For the command line, which prints all of it.
    pub fn unpack(&self) -> Outcome {
        self.json.parse().unwrap_or_else(Outcome::from)
    }

    /// Whether [`PackedOutcome::new`] can have made it.
    pub fn is_plausible(&self) -> bool {
        let ShortHeadline { verdict, sentence, .. } = &self.headline;
        self.status.has_ended()
            && (1..=RESULT_BYTES).contains(&self.json.bytes())
            && [verdict, sentence].iter().all(|text| text.chars().count() <= SENTENCE_CHARS)
    }
}

impl From<Failure> for PackedOutcome {
    fn from(failure: Failure) -> PackedOutcome {
        PackedOutcome::new(&failure.into())
    }
}

impl ShortHeadline {
    pub fn of(outcome: &Outcome) -> ShortHeadline {
        let (mut headline, warnings) = (outcome.headline(), outcome.warnings());
        if !warnings.is_empty() {
            headline.verdict += &format!(", with {}", counted(warnings.len(), "warning"));
        }
        let warnings: String =
            warnings.iter().map(|it| format!("Warning, {}. ", it.sentence())).collect();
        let [verdict, sentence] = [headline.verdict, warnings + &headline.sentence]
            .map(|text| format!("{text:.SENTENCE_CHARS$}"));
        ShortHeadline { tone: headline.tone, verdict, sentence }
    }
}
