//! The request and the result of `simplify`.

use serde::{Deserialize, Serialize};

use crate::validation::{refuse, within};
use crate::{
    About, Failure, JobRequest, LANGUAGE_MODEL, Prompt, Request, Source, Strategy, limits,
};
use crate::{Attempt, ModelValues, PassRecording};

const STRATEGIES: &[Strategy] = &[
    Strategy::new("auto", "Combines all strategies and keeps the shortest result."),
    Strategy::new("rewrite", "Rewrites without a solver: constants, bounds, sums, common parts."),
    Strategy::new("contextual", "Asks the solver which parts are redundant where they stand."),
    Strategy::new("z3-simplify", "Z3's local rewriter."),
    Strategy::new("z3-propagate-values", "Z3 replaces symbols by the values that they must have."),
    Strategy::new("z3-ctx-simplify", "Z3 rewrites each part using what surrounds it."),
    Strategy::new("z3-ctx-solver-simplify", "Z3 asks its solver which parts are redundant."),
    Strategy::new(
        LANGUAGE_MODEL,
        "Asks a language model, and keeps its proposal only if it is proved.",
    ),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct SimplifyRequest {
    /// What the input implies, to interpolate towards.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub goal: Option<String>,
    /// How to look for a shorter formula [default: auto]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::Job::Simplify.strategy_parser()))]
    pub strategy: Option<String>,
    /// Project onto these symbols, named without bars
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME,...", value_delimiter = ','))]
    pub keep: Option<Vec<String>>,
    /// Project onto the highest index of each name@index
    #[cfg_attr(feature = "clap", arg(long))]
    pub keep_latest: bool,
    /// Drop parts until the formula is short enough; the result may allow more
    #[cfg_attr(feature = "clap", arg(long))]
    pub weaken: bool,
    /// The length in SMT-LIB to weaken to [default: half that of the exact result]
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHARS"))]
    pub max_chars: Option<usize>,
    /// A minimal normal form, even if it is longer: cnf, dnf or nnf
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::by_name::<NormalForm>))]
    pub form: Option<NormalForm>,
    /// What the strategy llm tells the model: short or detailed [default: detailed]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::by_name::<Prompt>))]
    pub prompt: Option<Prompt>,
    /// How often the strategy llm asks again, with the reason for a rejection [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub retries: Option<u8>,
    /// Record each pass, with its formula and what it changed
    #[cfg_attr(feature = "clap", arg(long))]
    pub record: bool,
    /// Spend no time on the reasons for removals
    #[cfg_attr(feature = "clap", arg(skip))]
    pub no_reasons: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum NormalForm {
    /// A conjunction of disjunctions of literals.
    Cnf,
    /// A disjunction of conjunctions of literals.
    Dnf,
    /// Literals, joined by `and` and `or` in any way.
    Nnf,
}

impl SimplifyRequest {
    pub const ABOUT: About = About {
        strategies: STRATEGIES,
        programs: crate::CONDITION_LANGUAGES,
        ..About::new("simplify", "Shorten a formula, with a proof that its meaning is kept")
    };

    pub fn asks_model(&self) -> bool {
        self.strategy() == Some(LANGUAGE_MODEL)
    }
}

impl JobRequest for SimplifyRequest {
    fn validate(&self, whole: &Request) -> Result<(), Failure> {
        within("retries", self.retries, 0..=limits::RETRIES)?;
        let is_steered = self.keep.is_some()
            || self.keep_latest
            || self.weaken
            || whole.strategy_name() != "auto";
        refuse(&[
            (self.keep.is_some() && self.keep_latest, "give `keep` or `keep_latest`, not both"),
            (
                self.asks_model() && whole.condition_language().is_some(),
                "the strategy `llm` does not read C or Python",
            ),
            (self.max_chars.is_some() && !self.weaken, "`max_chars` needs `weaken`"),
            (
                self.form.is_some() && (self.weaken || self.goal.is_some() || self.asks_model()),
                "`form` takes no `weaken`, no goal and not the strategy `llm`",
            ),
            (self.prompt.is_some() && !self.asks_model(), "`prompt` needs the strategy `llm`"),
            (self.retries.is_some() && !self.asks_model(), "`retries` needs the strategy `llm`"),
            (
                self.goal.is_some() && is_steered,
                "a goal decides what is kept, so it takes no `keep`, `weaken` or `strategy`",
            ),
        ])?;
        whole.validate_recording()
    }

    fn strategy(&self) -> Option<&str> {
        self.strategy.as_deref()
    }

    fn set_strategy(&mut self, name: Option<String>) {
        if name.as_deref() != Some(LANGUAGE_MODEL) {
            (self.prompt, self.retries) = (None, None);
        } else {
            self.form = None;
        }
        self.strategy = name;
    }

    fn text(&self, source: Source) -> Option<&str> {
        self.goal.as_deref().filter(|_| source == Source::Other)
    }

    fn text_mut(&mut self, source: Source) -> Option<&mut String> {
        (source == Source::Other).then(|| self.goal.get_or_insert_default())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SimplifyAnswer {
    /// A complete SMT-LIB script: declarations and assertions.
    pub output: String,
    pub guarantee: Guarantee,
    /// The symbols that the guarantee speaks of, without bars.
    pub kept: Vec<String>,
    pub before: Length,
    pub after: Length,
    /// Of both formulas as Entail prints them in infix, on one line and without declarations.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub infix_chars: Option<Chars>,
    /// The proof: an SMT-LIB script in which every `check-sat` answers `unsat`.
    pub certificate: String,
    /// The output's formula in infix.
    pub infix: String,
    /// For a condition in C or Python: the output in that language, as are then the formulas that
    /// `removed`, `dropped` and `needed` mention.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<crate::Code>,
    /// Present if every shorter formula of a grammar was tried, and none says the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortest: Option<Shortest>,
    /// Symbols that were to be eliminated but are still in the output.
    pub remaining: Vec<String>,
    /// The passes that led to the output, starting with the input as it was given.
    pub passes: Vec<Pass>,
    /// Parts of the input that are gone, as far as a reason was found for each.
    pub removed: Vec<Removal>,
    /// With `weaken`: the conjuncts of the exact result that were given up or weakened, in infix.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<String>,
    /// Under `weaker`: values for which evaluation made the output true and the input false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<std::collections::BTreeMap<String, String>>))]
    pub admitted: Option<ModelValues>,
    /// With a goal: the input's conjuncts that were needed to imply it, in infix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needed: Option<Vec<String>>,
    /// Under the strategy `llm`: each question to the model, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    /// With `record`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<PassRecording>,
}

/// The formulas among which the output has the fewest operators and operands, in the input's notation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Shortest {
    /// What they are made of, in infix. Each may also be negated.
    pub atoms: Vec<String>,
    /// Without one, the atoms are joined by not, and, or, xor, implication and equivalence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub form: Option<NormalForm>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Pass {
    pub name: String,
    /// The length after it.
    pub chars: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Removal {
    /// A subformula of the input, as an SMT-LIB term.
    pub term: String,
    pub infix: String,
    /// Such as "implied by `x >= 3`". Formulas and names stand in backticks.
    pub reason: String,
}

/// From weakest to strongest. The input implies the output under all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Guarantee {
    Weaker,
    Projection,
    Equivalent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Length {
    /// Characters in declarations, definitions and assertions, without layout and comments.
    pub chars: usize,
    /// Leaves and operators in the shared graph; an operator with n operands counts n - 1.
    pub nodes: usize,
}

/// Characters of the input and of the output, in one notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Chars {
    pub before: usize,
    pub after: usize,
}
