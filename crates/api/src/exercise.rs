//! An exercise, and the result of posing it or of checking an answer to it.

use serde::{Deserialize, Serialize};

use crate::{About, CCheck, CHeader, DataModel, JobRequest, Source, VerifyRequest};
use crate::{Failure, ImpliesVerdict, Job, Language, ModelValues, NamedValues};
use crate::{Request, limits};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct ExerciseRequest {
    /// The question, and the answers to grade.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub exercise: Exercise,
    /// For C: ilp32 or lp64 [default: lp64]
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODEL", value_parser = crate::by_name::<DataModel>))]
    pub data_model: Option<DataModel>,
    /// For C: what the invariant must prove besides the assertions
    #[cfg_attr(feature = "clap", arg(skip))]
    pub checks: Option<Vec<CCheck>>,
    /// For C: the program's own header files, which `#include "name"` finds
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub headers: Vec<CHeader>,
}

impl ExerciseRequest {
    pub const ABOUT: About = About {
        programs: &[Language::Lustre, Language::C],
        ..About::new("exercise", "Grade an invariant, or a shorter formula")
    };

    /// What decides the meaning of its program.
    pub fn program(&self) -> VerifyRequest {
        let (checks, headers) = (self.checks.clone(), self.headers.clone());
        VerifyRequest { data_model: self.data_model, checks, headers, ..VerifyRequest::default() }
    }
}

impl JobRequest for ExerciseRequest {
    fn validate(&self, whole: &Request) -> Result<(), Failure> {
        self.program().validate(whole)?;
        let exercise = &self.exercise;
        let answers: usize = exercise.answers.iter().map(|it| it.chars().count() + 1).sum();
        let sizes = [
            ("the title is", exercise.title.chars().count(), limits::EXERCISE_TITLE_CHARS),
            ("the prompt is", exercise.prompt.chars().count(), limits::EXERCISE_PROMPT_CHARS),
            ("the answers are", answers.saturating_sub(1), limits::EXERCISE_ANSWER_CHARS),
        ];
        if let Some((what, _, most)) = sizes.into_iter().find(|(_, size, most)| size > most) {
            return Err(Failure::input(format!("{what} longer than {most} characters")));
        }
        match (exercise.kind, exercise.shorter_than) {
            (ExerciseKind::Invariant, Some(_)) => {
                Err(Failure::input("`shorter_than` is for the kind `shorter`"))
            }
            (ExerciseKind::Shorter, None) if !exercise.answers.is_empty() => {
                Err(Failure::input("checking a formula needs `shorter_than`"))
            }
            _ => Ok(()),
        }
    }

    fn language_of(&self, text: &str) -> Language {
        match self.exercise.kind {
            ExerciseKind::Invariant => Language::of_program(text),
            ExerciseKind::Shorter => Language::of_formula(text),
        }
    }

    fn headers(&self) -> &[CHeader] {
        &self.headers
    }

    fn headers_mut(&mut self) -> Option<&mut Vec<CHeader>> {
        Some(&mut self.headers)
    }
}

/// What is asked about a request's `input`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    pub kind: ExerciseKind,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub prompt: String,
    /// For `shorter`. When absent from an exercise that is posed, the tightest that Entail meets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shorter_than: Option<usize>,
    /// One for each blank. Without any, the run poses the exercise, and fails if it is not solvable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ExerciseKind {
    /// Find an invariant for each loop of a C program, or for a Lustre node.
    #[default]
    Invariant,
    /// Write an equivalent formula that is shorter.
    Shorter,
}

/// It never holds a solution but the one that the request gave.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ExerciseAnswer {
    pub grade: ExerciseGrade,
    pub blanks: Vec<ExerciseBlank>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shorter_than: Option<usize>,
    /// For `shorter`: that of the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// What a correct answer must meet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<ExerciseCondition>,
    /// If every condition holds: an SMT-LIB script in which every `check-sat` answers `unsat`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ExerciseGrade {
    /// No answer was given, and the exercise is solvable.
    #[default]
    Posed,
    Correct,
    Wrong,
    TooLong,
    Unreadable,
    Unknown,
}

/// A place for one answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ExerciseBlank {
    pub label: String,
    /// What the answer may speak of.
    pub names: Vec<String>,
    /// On `unreadable`: its line and column are in the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ExerciseCondition {
    pub kind: ConditionKind,
    pub verdict: ImpliesVerdict,
    /// What holds, how it fails, or why that is unknown.
    pub sentence: String,
    /// On `fails`, for an invariant: the states that break it, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<ExerciseState>,
    /// On `fails`, for a formula: the countermodel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<std::collections::BTreeMap<String, String>>))]
    pub model: Option<ModelValues>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ConditionKind {
    Initiation,
    Consecution,
    Safety,
    /// The formula implies the answer.
    NotStronger,
    /// The answer implies the formula.
    NotWeaker,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ExerciseState {
    pub label: String,
    #[cfg_attr(feature = "openapi", schema(value_type = std::collections::BTreeMap<String, String>))]
    pub values: NamedValues,
}

impl Exercise {
    /// The length of an answer: its characters, without spacing.
    pub fn length(answer: &str) -> usize {
        let is_invisible = |c: &char| matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}');
        answer.chars().filter(|c| !c.is_whitespace() && !is_invisible(c)).count()
    }
}

impl Request {
    /// The exercise that this request's input makes, if it makes one. Nothing else is carried over
    /// but the options that decide what the input means.
    pub fn as_exercise(&self) -> Option<Request> {
        let kind = match self.job() {
            Job::Verify => matches!(self.input_language(), Language::C | Language::Lustre)
                .then_some(ExerciseKind::Invariant)?,
            _ if self.condition_language().is_some() => return None,
            Job::Mpa if self.text(Source::Predicates).is_none() => return None,
            Job::Simplify | Job::Implies | Job::Solve | Job::Mpa | Job::Abstract => {
                ExerciseKind::Shorter
            }
            _ => return None,
        };
        let VerifyRequest { data_model, checks, headers, .. } =
            self.get().cloned().unwrap_or_default();
        let exercise = Exercise { kind, ..Exercise::default() };
        let task = ExerciseRequest { exercise, data_model, checks, headers }.into();
        Some(Request { task, ..self.clone() })
    }

    pub fn exercise(&self) -> Option<&Exercise> {
        Some(&self.get::<ExerciseRequest>()?.exercise)
    }
}
