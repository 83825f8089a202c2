//! A script's answers and their evidence in words.

use std::collections::BTreeSet;

use easy_ext::ext;
use entail_api::{Check, Evidence, Satisfiability, SolveAnswer, Solver};

use crate::prelude::*;
use crate::{Headline, Tone, counted};

impl Present for SolveAnswer {
    fn headline(&self) -> Headline {
        use Satisfiability::{Sat, Unknown, Unsat};
        let tone = if self.answers.contains(&Unknown) { Tone::Unknown } else { Tone::Holds };
        let (verdict, sentence) = match self.answers[..] {
            [] => ("Done", "The script ran. It has no check-sat."),
            [Sat] => ("Satisfiable", "Some values make every assertion true."),
            [Unsat] => ("Unsatisfiable", "No values make every assertion true."),
            [Unknown] if self.ran_out_of_memory() => ("Unknown", "The solver ran out of memory."),
            [Unknown] => ("Unknown", "The solver could not decide the assertions."),
            _ => {
                let tally = [(Sat, "satisfiable"), (Unsat, "unsatisfiable"), (Unknown, "unknown")]
                    .map(|(kind, word)| (self.answers.iter().filter(|&&a| a == kind).count(), word))
                    .into_iter()
                    .filter(|&(count, _)| count > 0)
                    .map(|(count, word)| format!("{count} {word}"))
                    .collect::<Vec<_>>();
                let checks = counted(self.answers.len(), "check");
                let why =
                    if self.ran_out_of_memory() { " The solver ran out of memory." } else { "" };
                return Headline::new(
                    tone,
                    &checks,
                    format!("Of {checks}: {}.{why}", tally.join(", ")),
                );
            }
        };
        Headline::new(tone, verdict, sentence)
    }

    fn text(&self) -> String {
        self.output.clone()
    }

    fn evidence(&self) -> Vec<&'static str> {
        let decided = self.checks.iter().filter(|it| it.answer != Satisfiability::Unknown);
        BTreeSet::from_iter(decided.map(Check::sentence)).into_iter().collect()
    }
}

#[ext(SolveAnswerExt)]
pub impl SolveAnswer {
    fn ran_out_of_memory(&self) -> bool {
        self.checks.iter().filter_map(|check| check.reason.as_ref()).any(|it| it.contains("memory"))
    }
}

#[ext(EvidenceExt)]
pub impl Evidence {
    fn sentence(self) -> &'static str {
        match self {
            Evidence::Evaluated => "Entail evaluated every assertion under the model.",
            Evidence::SolverEvaluated => "Z3 evaluated every assertion under the model.",
            Evidence::SolvedTwice => "A second, fresh solver gave the same answer.",
            Evidence::Unchecked => "Not checked: this rests on the solver's word.",
        }
    }
}

#[ext(CheckExt)]
pub impl Check {
    /// How its answer was checked.
    fn sentence(&self) -> &'static str {
        match self.checked_by[..] {
            [Solver::Cvc5] => "Confirmed by cvc5.",
            [Solver::Z3] => "Confirmed by a fresh Z3.",
            _ => self.evidence.sentence(),
        }
    }
}
