//! The request of `verify`.

use serde::{Deserialize, Serialize};

use super::{CCheck, CHeader, CSpec, DataModel};
use crate::validation::{refuse, within};
use crate::{About, Failure, JobRequest, Language, Request, Strategy, limits};

const STRATEGIES: &[Strategy] = &[
    Strategy::new("auto", "Runs all engines side by side, sharing what they prove."),
    Strategy::new(
        "bmc",
        "Bounded model checking: finds a shortest counterexample, and proves nothing.",
    ),
    Strategy::new("k-induction", "Induction over more and more steps, with no invariants to help."),
    Strategy::new("invariants", "Induction helped by invariants that are guessed and then proved."),
    Strategy::new(
        "pdr",
        "Property-directed reachability: learns lemmas until they are an invariant.",
    ),
    Strategy::new(
        "spacer",
        "Z3's engine for Horn clauses. Its answers are checked like any other.",
    ),
    Strategy::new("pdkind", "Property-directed k-induction: lemmas that hold over several steps."),
    Strategy::new("tpa", "Transition power abstraction: summarises 2, 4, 8, … steps at a time."),
    Strategy::new("cegar", "Predicate abstraction: each spurious path gives new predicates."),
    Strategy::new("acceleration", "Takes many rounds of a loop at once, to find deep failures."),
    Strategy::new("arrays", "Guesses and proves invariants about all elements of an array."),
    Strategy::new("folds", "Proves facts about lists and trees from their sizes and other sums."),
    Strategy::new(
        "dss",
        "Summary synthesis, for C: blocks exchange summaries until these are a proof.",
    ),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct VerifyRequest {
    /// How to search [default: auto]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::Job::Verify.strategy_parser()))]
    pub engine: Option<String>,
    /// Where bmc stops: after N rounds of each loop and N nested calls in C, or N steps in Lustre
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub depth: Option<usize>,
    /// How many cores the run may use [default: those of the machine, at most 4]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub threads: Option<usize>,
    /// Fixes the random choices
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub seed: Option<u32>,
    /// Encode `if` as two guarded equations, in place of `ite`
    #[cfg_attr(feature = "clap", arg(long))]
    pub guarded: bool,
    /// For Lustre: prove each node from the contracts of those that it calls
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "clap", arg(long))]
    pub compositional: bool,
    /// For Lustre: check every node, callees first
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "clap", arg(long))]
    pub modular: bool,
    /// For Lustre: check whether each contract can be implemented, and nothing else
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "clap", arg(long))]
    pub realizability: bool,
    /// Record the steps of auto, pdr, k-induction, cegar or invariants
    #[cfg_attr(feature = "clap", arg(long))]
    pub record: bool,
    /// For C: ilp32 or lp64 [default: lp64]
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODEL", value_parser = crate::by_name::<DataModel>))]
    pub data_model: Option<DataModel>,
    /// For C, what to check besides the assertions: none, or some of bounds, null, memory,
    /// division, overflow, shift, leak and unreachable [default: all but the last two]
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHECK,...", value_delimiter = ',', value_parser = crate::by_name::<CCheck>))]
    pub checks: Option<Vec<CCheck>>,
    /// For C: one property of SV-COMP, and nothing else
    #[cfg_attr(feature = "clap", arg(skip))]
    pub spec: Option<CSpec>,
    /// For C: the program's own header files, which `#include "name"` finds
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub headers: Vec<CHeader>,
    /// For dss: off, or exact to simplify each summary before it is sent [default: exact]
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODE", value_parser = crate::by_name::<Trim>))]
    pub trim: Option<Trim>,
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

impl VerifyRequest {
    pub const ABOUT: About = About {
        strategies: STRATEGIES,
        strategy_nouns: ("engine", "engines"),
        programs: &[Language::Lustre, Language::C],
        ..About::new("verify", "Prove Lustre, C or Horn clauses safe, or break them")
    };
}

impl JobRequest for VerifyRequest {
    fn validate(&self, whole: &Request) -> Result<(), Failure> {
        within("threads", self.threads, 1..=limits::THREADS)?;
        within("depth", self.depth, 1..=limits::UNROLLED_DEPTH)?;
        let checks = self.checks.as_deref().unwrap_or_default();
        refuse(&[
            (self.spec.is_some() && self.checks.is_some(), "give `spec` or `checks`, not both"),
            (checks.len() > 1 && checks.contains(&CCheck::None), "the check `none` stands alone"),
            (
                self.trim.is_some() && self.strategy() != Some("dss"),
                "`trim` needs the engine `dss`",
            ),
            (
                self.realizability && (self.compositional || self.modular),
                "`realizability` looks at no body, so it goes without `compositional` and `modular`",
            ),
        ])?;
        CHeader::validate_all(&self.headers)?;
        whole.validate_recording()
    }

    fn language_of(&self, text: &str) -> Language {
        Language::of_program(text)
    }

    fn strategy(&self) -> Option<&str> {
        self.engine.as_deref()
    }

    fn set_strategy(&mut self, name: Option<String>) {
        self.trim = self.trim.filter(|_| name.as_deref() == Some("dss"));
        self.depth = self.depth.filter(|_| name.as_deref() == Some("bmc"));
        self.realizability &= name.as_deref().is_none_or(|name| name == "auto");
        self.engine = name;
    }

    fn headers(&self) -> &[CHeader] {
        &self.headers
    }

    fn headers_mut(&mut self) -> Option<&mut Vec<CHeader>> {
        Some(&mut self.headers)
    }
}
