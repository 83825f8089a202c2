//! What holds for every job's result.

use easy_ext::ext;
use entail_api::{
    Answer, FailureKind, Outcome, Property, PropertyQuestion, Report, Safety, Solver, VerifyAnswer,
};

use crate::prelude::*;
use crate::{Figure, Headline, Tone};

#[ext(OutcomeExt)]
pub impl Outcome {
    fn headline(&self) -> Headline {
        let error = match self {
            Outcome::Answered(report) => return report.headline(),
            Outcome::Failed { error } => error,
        };
        let (tone, verdict) = match error.kind {
            FailureKind::Input => (Tone::BadInput, "Bad input"),
            FailureKind::Limit => (Tone::Unknown, "Limit reached"),
            FailureKind::Cancelled => (Tone::Unknown, "Cancelled"),
            FailureKind::Internal => (Tone::Unknown, "Failed"),
        };
        Headline::new(tone, verdict, &error.message)
    }
}

impl Present for Report {
    fn headline(&self) -> Headline {
        let headline = crate::of(&self.answer).headline();
        match headline.tone {
            Tone::Holds if !self.warnings.is_empty() => Headline { tone: Tone::Warned, ..headline },
            _ => headline,
        }
    }

    fn figures(&self) -> Vec<Figure> {
        let mut figures = crate::of(&self.answer).figures();
        figures.push(Figure { label: "Time", unit: "ms", value: self.time_ms });
        figures.push(Figure { label: "Solver calls", unit: "", value: self.solver_calls as f64 });
        figures
    }

    fn text(&self) -> String {
        crate::of(&self.answer).text()
    }

    fn evidence(&self) -> Vec<&'static str> {
        crate::of(&self.answer).evidence()
    }
}

#[ext(ReportExt)]
pub impl Report {
    /// What the verdict takes for granted, in sentences that go right under it.
    fn assumptions(&self) -> &[String] {
        match &self.answer {
            Answer::Verify(VerifyAnswer { c: Some(details), .. }) => &details.assumptions,
            _ => &[],
        }
    }

    /// Who confirmed its proofs, in a sentence.
    fn confirmation(&self) -> Option<String> {
        let names: Vec<&str> = self.checked_by.iter().map(|solver| solver.label()).collect();
        // Under another verdict, the proof is of a part, such as the other direction.
        let holds = matches!(self.headline().tone, Tone::Holds | Tone::Warned);
        let is_refutation = |it: &Property| {
            it.verdict == Safety::Unsafe && it.question() != PropertyQuestion::Invariance
        };
        let is_disproved = matches!(&self.answer, Answer::Verify(it) if !it.properties.is_empty() && it.properties.iter().all(is_refutation));
        let subject =
            if holds || is_disproved { "Proof" } else { "The parts that are proved were" };
        match &names[..] {
            [] => None,
            [only] => Some(format!("{subject} confirmed by {only} alone.")),
            all => Some(format!("{subject} confirmed by {}.", all.join(" and "))),
        }
    }
}

#[ext(SolverExt)]
pub impl Solver {
    fn label(self) -> &'static str {
        match self {
            Solver::Cvc5 => "cvc5",
            Solver::Z3 => "Z3",
        }
    }
}
