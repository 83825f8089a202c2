//! Results as people read them: headlines, sentences, statistics, tables and CSV, for the page and
//! the command line alike. Each job has a module, in which its answer implements [`Present`].

mod as_read;
pub mod batch;
mod evidence;
mod headline;
mod outcome;
mod recording;
mod suggestion;
pub mod table;
mod warning;

use entail_api::Answer;
pub use headline::{Figure, Headline, Tone};
pub use recording::{AbstractState, Abstraction, PdrState};
pub use suggestion::Suggestion;

/// The methods that this crate gives to the types of `entail_api`.
pub mod prelude {
    pub use crate::Present;
    pub use crate::abstraction::{AbstractAnswerExt, BoundSideExt, BoundStatusExt, TermBoundsExt};
    pub use crate::as_read::AsReadExt;
    pub use crate::exercise::{ConditionKindExt, ExerciseExt};
    pub use crate::explain::narration::LoopNarration;
    pub use crate::explain::text::Transcript;
    pub use crate::explain::{EffortExt, ExplainAnswerExt, ExplainedCaseExt, SwitchesExt};
    pub use crate::implies::ImpliesVerdictExt;
    pub use crate::outcome::{OutcomeExt, ReportExt, SolverExt};
    pub use crate::recording::{AnswerExt, SearchRecordingExt};
    pub use crate::sequences::experiment::Pairings;
    pub use crate::sequences::{EndingExt, SequencesAnswerExt, TrialExt};
    pub use crate::simplify::shortening::{CharsExt, Lengths};
    pub use crate::simplify::{AttemptKindExt, GuaranteeExt, ShortestExt, SimplifyAnswerExt};
    pub use crate::solve::{CheckExt, EvidenceExt, SolveAnswerExt};
    pub use crate::trim::report::TrimReport;
    pub use crate::trim::{HistogramExt, TrimResultExt};
    pub use crate::verify::c::{CCheckExt, CFailureExt, CSpecExt};
    pub use crate::verify::dss::DssDetailsExt;
    pub use crate::verify::horn::{HornLeapExt, HornPredicateExt};
    pub use crate::verify::text::PropertyExt;
    pub use crate::verify::turns::EngineTurnExt;
    pub use crate::verify::{SafetyExt, VerifyAnswerExt};
    pub use crate::warning::WarningExt;
}

pub trait Present {
    fn headline(&self) -> Headline;

    /// What matters most comes first.
    fn figures(&self) -> Vec<Figure> {
        Vec::new()
    }

    /// What the terminal prints and a comparison diffs.
    fn text(&self) -> String;

    /// For an export: the evidence that this answer really carries, a sentence each.
    fn evidence(&self) -> Vec<&'static str>;
}

macro_rules! modules {
    ($($module:ident: $job:ident($request:ident) -> $answer:ident,)*) => {
        $(pub mod $module;)*

        fn of(answer: &Answer) -> &dyn Present {
            match answer {
                $(Answer::$job(answer) => answer,)*
            }
        }
    };
}

entail_api::with_jobs!(modules);

/// `1 check`, `2 checks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
