//! The request and the result of `sequences`.

use serde::{Deserialize, Serialize};

use crate::validation::within;
use crate::{About, Failure, JobRequest, Request, Strategy, limits};
use crate::{Evidence, Language, ModelValues, Satisfiability};

const STRATEGIES: &[Strategy] = &[
    Strategy::new("auto", "Runs both encodings at once, and takes the first answer to each check."),
    Strategy::new(
        "axioms",
        "An uninterpreted sort with triggered axioms: proves, but never refutes.",
    ),
    Strategy::new("native", "Z3's own theory of sequences, with Viper's meaning at the edges."),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct SequencesRequest {
    /// How Z3 is told of sequences [default: auto]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::Job::Sequences.strategy_parser()))]
    pub encoding: Option<String>,
    /// Run the encodings in turn, each to its end, so that every figure is its own
    #[cfg_attr(feature = "clap", arg(long))]
    pub measure: bool,
    /// Measure, then run N more times under renamed symbols and other seeds
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub repeats: Option<u8>,
}

impl SequencesRequest {
    pub const ABOUT: About = About {
        strategies: STRATEGIES,
        strategy_nouns: ("encoding", "encodings"),
        programs: &[Language::Viper],
        ..About::new(
            "sequences",
            "Check claims on Viper's sequences, by axioms and by Z3's own theory",
        )
    };
}

impl JobRequest for SequencesRequest {
    fn validate(&self, _: &Request) -> Result<(), Failure> {
        within("repeats", self.repeats, 0..=limits::REPEATS)
    }

    fn language_of(&self, text: &str) -> Language {
        let text = entail_logic::pasted::unwrapped(text);
        match text.trim_start_matches('\u{feff}').trim_start().chars().next() {
            None | Some('(' | ';') => Language::Smtlib,
            Some(_) => Language::Viper,
        }
    }

    fn strategy(&self) -> Option<&str> {
        self.encoding.as_deref()
    }

    fn set_strategy(&mut self, name: Option<String>) {
        self.encoding = name;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SequencesAnswer {
    /// The best known for each check, in order.
    pub answers: Vec<Satisfiability>,
    /// Those that ran, the axioms first.
    pub encodings: Vec<EncodingRun>,
    pub checks: Vec<SequenceCheck>,
    /// In Viper's notation each check is a claim, which holds on `unsat`.
    pub language: Language,
    /// The encodings ran at once in one process, so each figure of memory is that of both.
    pub memory_is_shared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SequenceEncoding {
    Axioms,
    Native,
}

/// The whole script under one encoding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct EncodingRun {
    pub name: SequenceEncoding,
    pub answers: Vec<Satisfiability>,
    /// The sum over its checks.
    pub time_ms: f64,
    /// The peak over its checks.
    pub memory_mb: f64,
    /// The sum over its checks.
    pub instantiations: u64,
    /// The generated SMT-LIB. Empty in a partial result.
    pub script: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SequenceCheck {
    pub line: usize,
    pub column: usize,
    /// The claim, or the last assertion before the check, cut short if it is long.
    pub text: String,
    pub answer: Satisfiability,
    /// The encoding that answered first.
    pub decided_by: Option<SequenceEncoding>,
    pub evidence: Evidence,
    /// On `sat`: each constant's value, with sequences as in `Seq(1, 2)`.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<std::collections::BTreeMap<String, String>>))]
    pub counterexample: Option<ModelValues>,
    /// Why the answer is `unknown`, or could not be checked.
    pub reason: Option<String>,
    /// Absent unless both encodings ran to their end.
    pub class: Option<MatchClass>,
    /// In the order of `encodings`.
    pub trials: Vec<Trial>,
}

/// One check under one encoding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Trial {
    pub encoding: SequenceEncoding,
    pub answer: Satisfiability,
    pub ending: Ending,
    /// Why the answer is `unknown`.
    pub reason: Option<String>,
    pub time_ms: f64,
    pub memory_mb: f64,
    pub instantiations: u64,
    /// Where it ran away: the quantifiers with the most instances, the busiest first.
    pub most_instantiated: Vec<Instantiated>,
    /// The same check under renamed symbols and other seeds.
    pub repeats: Vec<Repeat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Answered,
    /// The solver came to an end without an answer that stands.
    GaveUp,
    /// The other encoding had answered, so nobody knows how this one would have ended.
    Stopped,
    OutOfTime,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Instantiated {
    /// The quantifier's `:qid`, and then its line if it comes from the input.
    pub name: String,
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Repeat {
    pub seed: u32,
    pub answer: Satisfiability,
    pub ending: Ending,
    pub time_ms: f64,
    pub instantiations: u64,
}

/// How the two encodings compare, as a verifier would see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum MatchClass {
    /// Both prove it, or both end without a proof.
    Matching,
    /// Both end, and only one has a proof.
    Mismatching,
    /// One of them ran out of time or memory.
    NotTerminating,
}

impl SequenceEncoding {
    pub const ALL: [SequenceEncoding; 2] = [SequenceEncoding::Axioms, SequenceEncoding::Native];

    pub fn name(self) -> &'static str {
        match self {
            SequenceEncoding::Axioms => "axioms",
            SequenceEncoding::Native => "native",
        }
    }
}

impl MatchClass {
    pub const ALL: [MatchClass; 3] =
        [MatchClass::Matching, MatchClass::Mismatching, MatchClass::NotTerminating];

    pub fn name(self) -> &'static str {
        match self {
            MatchClass::Matching => "matching",
            MatchClass::Mismatching => "mismatching",
            MatchClass::NotTerminating => "not terminating",
        }
    }

    pub fn of(trials: &[Trial]) -> Option<MatchClass> {
        let [first, second] = trials else { return None };
        let ends = |ending| first.ending == ending || second.ending == ending;
        let proves = |trial: &Trial| trial.answer == Satisfiability::Unsat;
        if ends(Ending::Stopped) {
            None
        } else if ends(Ending::OutOfTime) {
            Some(MatchClass::NotTerminating)
        } else if proves(first) == proves(second) {
            Some(MatchClass::Matching)
        } else {
            Some(MatchClass::Mismatching)
        }
    }
}
