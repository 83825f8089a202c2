//! What a user asks for.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    CCheck, CHeader, CSpec, DataModel, Domain, Exercise, InductionCase, Job, Prompt, Source, limits,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Request {
    pub job: Job,
    pub input: String,
    /// The second formula of `implies`, or the goal that `simplify` interpolates towards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    /// The predicates of `mpa`, one per line. Without them, `input` is a script of checks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predicates: Option<String>,
    /// What `exercise` asks about `input`, and the answers to grade.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exercise: Option<Exercise>,
    #[serde(default)]
    pub options: Options,
}

/// The command line's flags, in snake case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The time limit in seconds; 10 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    /// Told from the text when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// `auto` when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy: Option<String>,
    /// `simplify`: project onto these symbols, named without bars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep: Option<Vec<String>>,
    /// `simplify`: project onto the highest index of each `name@index`.
    #[serde(skip_serializing_if = "is_false")]
    pub keep_latest: bool,
    /// `simplify`: drop parts until the formula is short enough.
    #[serde(skip_serializing_if = "is_false")]
    pub weaken: bool,
    /// With `weaken`: the length to reach; half that of the exact result when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_chars: Option<usize>,
    /// `simplify`: spend no time on the reasons for removals.
    #[serde(skip_serializing_if = "is_false")]
    pub no_reasons: bool,
    /// Strategy `llm`: `detailed` when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<Prompt>,
    /// Strategy `llm`: how often a rejected proposal is sent back with its reason; 1 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retries: Option<u8>,
    /// `trim`: keep every symbol, not only the live ones.
    #[serde(skip_serializing_if = "is_false")]
    pub equivalent: bool,
    /// `trim`: let violation conditions be weakened too, which can cause false alarms.
    #[serde(skip_serializing_if = "is_false")]
    pub weaken_violations: bool,
    /// `simplify` and `verify`: record the steps that lead to the result.
    #[serde(skip_serializing_if = "is_false")]
    pub record: bool,
    /// `implies`: give an interpolant for each direction that holds.
    #[serde(skip_serializing_if = "is_false")]
    pub interpolate: bool,
    /// `mpa`: also say whether each predicate is implied, refuted or independent.
    #[serde(skip_serializing_if = "is_false")]
    pub classify: bool,
    /// `abstract`: which terms to bound; `interval` when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domain: Option<Domain>,
    /// `abstract`: read bit-vectors in two's complement.
    #[serde(skip_serializing_if = "is_false")]
    pub signed: bool,
    /// `abstract`: bound only these variables, named without bars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<Vec<String>>,
    /// `verify`: `auto` when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    /// `verify`: how many engines may run at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threads: Option<usize>,
    /// `verify`: fixes the random choices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// `verify`: encode `if` as two guarded equations, in place of `ite`.
    #[serde(skip_serializing_if = "is_false")]
    pub guarded: bool,
    /// `verify`, for C: `lp64` when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_model: Option<DataModel>,
    /// `verify`, for C: what to check besides the assertions. When absent: `bounds`, `null`,
    /// `memory`, `division`, `overflow` and `shift`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checks: Option<Vec<CCheck>>,
    /// `verify`, for C: one property of SV-COMP, and nothing else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<CSpec>,
    /// `verify`, for C: the program's own header files, which `#include "name"` finds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<CHeader>,
    /// Engine `dss`: `exact` when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trim: Option<Trim>,
    /// `sequences`: `auto` when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// `sequences`: run the encodings in turn, each to its end, so that every figure is its own.
    #[serde(skip_serializing_if = "is_false")]
    pub measure: bool,
    /// `sequences`: how many more times to run, under renamed symbols and other seeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<u8>,
    /// `explain`: skip the cheap search for conflicts by Gaussian elimination.
    #[serde(skip_serializing_if = "is_false")]
    pub no_gauss: bool,
    /// `explain`: let a false variable pick its constraint's negation.
    #[serde(skip_serializing_if = "is_false")]
    pub no_guards: bool,
    /// `explain`, for Lustre: `base` when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<InductionCase>,
    /// `explain`, for Lustre: the k of k-induction; 1 when absent. `verify`: where unrolling
    /// stops, in rounds of each loop and nested calls for C, and in steps for Lustre.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<usize>,
    /// `explain`, for Lustre: a property's name; the first when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
}

/// Whether a summary is simplified before it is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Trim {
    Off,
    #[default]
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Smtlib,
    Infix,
    Lustre,
    C,
    Viper,
}

impl Language {
    /// The name in requests and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Language::Smtlib => "smtlib",
            Language::Infix => "infix",
            Language::Lustre => "lustre",
            Language::C => "c",
            Language::Viper => "viper",
        }
    }
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl Options {
    pub fn time_limit(&self) -> Duration {
        let seconds = self.timeout.unwrap_or(limits::DEFAULT_TIMEOUT_S);
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    }

    pub fn strategy_name(&self) -> &str {
        [&self.strategy, &self.engine, &self.encoding]
            .into_iter()
            .find_map(Option::as_deref)
            .unwrap_or("auto")
    }
}

impl Request {
    pub fn new(job: Job, input: impl Into<String>) -> Request {
        Request {
            job,
            input: input.into(),
            other: None,
            predicates: None,
            exercise: None,
            options: Options::default(),
        }
    }

    /// The text that a failure's line and column point into.
    pub fn text(&self, source: Source) -> Option<&str> {
        match source {
            Source::Input => Some(&self.input),
            Source::Other => self.other.as_deref(),
            Source::Predicates => self.predicates.as_deref(),
        }
    }

    /// Picks one of the job's strategies, by the option that the job has for that.
    pub fn set_strategy(&mut self, name: Option<String>) {
        match self.job {
            Job::Verify => self.options.engine = name,
            Job::Sequences => self.options.encoding = name,
            _ => self.options.strategy = name,
        }
    }

    pub fn bytes(&self) -> usize {
        let headers = self.options.headers.iter().flat_map(|it| [&*it.name, &*it.text]);
        Source::ALL
            .iter()
            .filter_map(|&source| self.text(source))
            .chain(headers)
            .map(str::len)
            .sum()
    }
}
