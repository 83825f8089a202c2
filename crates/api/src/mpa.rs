//! The request and the result of `mpa`: which predicates are satisfiable with a context.

use serde::{Deserialize, Serialize};

use crate::{About, JobRequest, Source, Strategy};
use crate::{ModelValues, Satisfiability};

const STRATEGIES: &[Strategy] = &[
    Strategy::new(
        "auto",
        "Preprocesses once, reuses models, and races two solvers on hard queries.",
    ),
    Strategy::new("ls", "Linear scan: one fresh solver per predicate."),
    Strategy::new("ls-inc", "Linear scan on one solver, with push and pop."),
    Strategy::new(
        "ls-reuse",
        "Linear scan in which a model settles every predicate that it satisfies.",
    ),
    Strategy::new("ls-inc-reuse", "Linear scan on one solver, with models reused."),
    Strategy::new(
        "oa",
        "Over-approximation: asks for any open predicate, until none is satisfiable.",
    ),
    Strategy::new("oa-inc", "Over-approximation on one solver."),
    Strategy::new(
        "ua",
        "Under-approximation: asks for many predicates at once, and splits by cores.",
    ),
    Strategy::new("ua-inc", "Under-approximation on one solver."),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct MpaRequest {
    /// One per line. Without them, the input is a script of checks.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub predicates: Option<String>,
    /// How to ask the solver [default: auto]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::Job::Mpa.strategy_parser()))]
    pub strategy: Option<String>,
    /// Also say whether each predicate is implied, refuted or independent
    #[cfg_attr(feature = "clap", arg(long))]
    pub classify: bool,
}

impl MpaRequest {
    pub const ABOUT: About = About {
        strategies: STRATEGIES,
        programs: crate::CONDITION_LANGUAGES,
        ..About::new("mpa", "Find which predicates are satisfiable with a context")
    };
}

impl JobRequest for MpaRequest {
    fn strategy(&self) -> Option<&str> {
        self.strategy.as_deref()
    }

    fn set_strategy(&mut self, name: Option<String>) {
        self.strategy = name;
    }

    fn text(&self, source: Source) -> Option<&str> {
        self.predicates.as_deref().filter(|_| source == Source::Predicates)
    }

    fn text_mut(&mut self, source: Source) -> Option<&mut String> {
        (source == Source::Predicates).then(|| self.predicates.get_or_insert_default())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MpaAnswer {
    pub strategy: String,
    /// In input order.
    pub predicates: Vec<Predicate>,
    /// Whether the context alone is satisfiable. Absent if the search did not find out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<Satisfiability>,
    /// Values under which evaluation made the context true. All but the first list only the values
    /// that differ from the first's.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<std::collections::BTreeMap<String, String>>))]
    pub witnesses: Vec<ModelValues>,
    /// The search's solver calls, as the paper counts them: checks of evidence are left out.
    pub calls: usize,
    /// The search's time, without reading the input and checking the certificate.
    pub search_ms: f64,
    /// The first of those calls, up to a cap on its size.
    pub timeline: Vec<Call>,
    /// For the `unsat` and `implied` predicates: an SMT-LIB script in which every `check-sat`
    /// answers `unsat`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Predicate {
    /// In infix, cut off if it is long.
    pub text: String,
    /// In `predicates` if the request has that text, else in `input`.
    pub line: usize,
    pub verdict: Satisfiability,
    /// On `sat`: the index of a witness that makes it true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witness: Option<usize>,
    /// If `classify` asked for it and it was decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<PredicateClass>,
    /// With `classify`: the index of a witness that makes it false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counter_witness: Option<usize>,
    /// Why the verdict is `unknown`, or the class is missing. Absent while the search goes on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum PredicateClass {
    /// True in every model of the context, and there is one.
    Implied,
    /// True in no model of the context.
    Refuted,
    /// True in some models and false in others.
    Independent,
}

/// One solver call. Predicates are given by index; with `classify`, and `n` predicates, `n + i`
/// stands for the negation of predicate `i`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Call {
    pub question: Question,
    pub asked: Vec<usize>,
    pub answer: Satisfiability,
    /// The index of the witness that its model became.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witness: Option<usize>,
    /// On `unsat` of a conjunction: predicates that suffice for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub core: Vec<usize>,
    /// The predicates that got this call's answer as their verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settled: Vec<usize>,
    /// Since the search began.
    pub start_ms: f64,
    pub time_ms: f64,
}

/// What a call asks about its predicates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Is the context satisfiable with at least one of them?
    Any,
    /// Is the context satisfiable with all of them? With none, is it satisfiable at all?
    All,
    /// Are they satisfiable together, without the context?
    Consistent,
}

impl PredicateClass {
    pub fn name(self) -> &'static str {
        match self {
            PredicateClass::Implied => "implied",
            PredicateClass::Refuted => "refuted",
            PredicateClass::Independent => "independent",
        }
    }
}

impl MpaAnswer {
    /// How many predicates have this verdict.
    pub fn count(&self, verdict: Satisfiability) -> usize {
        self.predicates.iter().filter(|predicate| predicate.verdict == verdict).count()
    }

    /// All values of the witness with this index.
    pub fn witness(&self, index: usize) -> Option<ModelValues> {
        let mut values = self.witnesses.first()?.clone();
        values.extend(self.witnesses.get(index)?.clone());
        Some(values)
    }
}
