//! The jobs on offer, and the strategies of each.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Simplify,
    Implies,
    Solve,
    Mpa,
    Abstract,
    Verify,
    Sequences,
    Explain,
    Exercise,
    Trim,
}

/// One way to do a job, as users choose it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strategy {
    pub name: &'static str,
    pub summary: &'static str,
}

const fn strategy(name: &'static str, summary: &'static str) -> Strategy {
    Strategy { name, summary }
}

/// The strategy that spends the operator's budget.
pub const LANGUAGE_MODEL: &str = "llm";

const SIMPLIFY: &[Strategy] = &[
    strategy("auto", "Combines all strategies and keeps the shortest result."),
    strategy("rewrite", "Rewrites without a solver: constants, bounds, sums, common parts."),
    strategy("contextual", "Asks the solver which parts are redundant where they stand."),
    strategy("z3-simplify", "Z3's local rewriter."),
    strategy("z3-propagate-values", "Z3 replaces symbols by the values that they must have."),
    strategy("z3-ctx-simplify", "Z3 rewrites each part using what surrounds it."),
    strategy("z3-ctx-solver-simplify", "Z3 asks its solver which parts are redundant."),
    strategy(LANGUAGE_MODEL, "Asks a language model, and keeps its proposal only if it is proved."),
];

const MPA: &[Strategy] = &[
    strategy("auto", "Preprocesses once, reuses models, and races two solvers on hard queries."),
    strategy("ls", "Linear scan: one fresh solver per predicate."),
    strategy("ls-inc", "Linear scan on one solver, with push and pop."),
    strategy("ls-reuse", "Linear scan in which a model settles every predicate that it satisfies."),
    strategy("ls-inc-reuse", "Linear scan on one solver, with models reused."),
    strategy("oa", "Over-approximation: asks for any open predicate, until none is satisfiable."),
    strategy("oa-inc", "Over-approximation on one solver."),
    strategy("ua", "Under-approximation: asks for many predicates at once, and splits by cores."),
    strategy("ua-inc", "Under-approximation on one solver."),
];

const ENGINES: &[Strategy] = &[
    strategy("auto", "Runs all engines side by side, sharing what they prove."),
    strategy("bmc", "Bounded model checking: finds a shortest counterexample, and proves nothing."),
    strategy("k-induction", "Induction over more and more steps, with no invariants to help."),
    strategy("invariants", "Induction helped by invariants that are guessed and then proved."),
    strategy("pdr", "Property-directed reachability: learns lemmas until they are an invariant."),
    strategy("spacer", "Z3's engine for Horn clauses. Its answers are checked like any other."),
    strategy("dss", "Summary synthesis, for C: blocks exchange summaries until these are a proof."),
];

const ENCODINGS: &[Strategy] = &[
    strategy("auto", "Runs both encodings at once, and takes the first answer to each check."),
    strategy("axioms", "An uninterpreted sort with triggered axioms: proves, but never refutes."),
    strategy("native", "Z3's own theory of sequences, with Viper's meaning at the edges."),
];

impl Job {
    /// Those that start from an editor. An exercise starts from a run or a lesson.
    pub const ALL: &[Job] = &[
        Job::Simplify,
        Job::Implies,
        Job::Solve,
        Job::Mpa,
        Job::Abstract,
        Job::Verify,
        Job::Sequences,
        Job::Explain,
        Job::Trim,
    ];

    /// The name in requests and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Job::Simplify => "simplify",
            Job::Implies => "implies",
            Job::Solve => "solve",
            Job::Mpa => "mpa",
            Job::Abstract => "abstract",
            Job::Verify => "verify",
            Job::Sequences => "sequences",
            Job::Explain => "explain",
            Job::Exercise => "exercise",
            Job::Trim => "trim",
        }
    }

    pub fn from_name(name: &str) -> Option<Job> {
        Job::ALL.iter().copied().chain([Job::Exercise]).find(|job| job.name() == name)
    }

    pub fn summary(self) -> &'static str {
        match self {
            Job::Simplify => "Shorten a formula, with a proof that its meaning is kept",
            Job::Implies => "Check whether A implies B, and whether B implies A",
            Job::Solve => "Run an SMT-LIB script",
            Job::Mpa => "Find which predicates are satisfiable with a context",
            Job::Abstract => "Find the tightest bounds that a formula implies",
            Job::Verify => "Prove Lustre, C or Horn clauses safe, or break them",
            Job::Sequences => "Check claims on Viper's sequences, by axioms and by Z3's own theory",
            Job::Exercise => "Grade an invariant, or a shorter formula",
            Job::Explain => "Watch a lazy SMT solver decide a formula, step by step",
            Job::Trim => "Shorten the formulas in a verifier's summary messages",
        }
    }

    /// What its strategies are called, one and many. The first is also the option that picks one.
    pub fn strategy_nouns(self) -> (&'static str, &'static str) {
        match self {
            Job::Verify => ("engine", "engines"),
            Job::Sequences => ("encoding", "encodings"),
            _ => ("strategy", "strategies"),
        }
    }

    /// The default comes first. Empty for a job that has only one way.
    pub fn strategies(self) -> &'static [Strategy] {
        match self {
            Job::Simplify | Job::Trim => SIMPLIFY,
            Job::Mpa => MPA,
            Job::Verify => ENGINES,
            Job::Sequences => ENCODINGS,
            Job::Implies | Job::Solve | Job::Abstract | Job::Explain | Job::Exercise => &[],
        }
    }

    /// Those that a comparison runs. A language model is asked only by name.
    pub fn compared_strategies(self) -> impl Iterator<Item = &'static Strategy> {
        self.strategies().iter().filter(|strategy| strategy.name != LANGUAGE_MODEL)
    }
}
