//! A simplification and its guarantee in words.

pub(crate) mod shortening;

use easy_ext::ext;
use entail_api::{AttemptKind, Chars, Guarantee, NormalForm, Shortest, SimplifyAnswer};
use entail_logic::Notation;

use crate::evidence::{EVALUATED, carried};
use crate::prelude::*;
use crate::{Figure, Headline, Tone, counted};

impl Present for SimplifyAnswer {
    /// Pages and exports show infix.
    fn headline(&self) -> Headline {
        self.headline_in(Notation::Infix)
    }

    fn figures(&self) -> Vec<Figure> {
        let figure = |label, unit, value: usize| Figure { label, unit, value: value as f64 };
        let in_infix = self.shown_chars().into_iter().flat_map(|Chars { before, after }| {
            [figure("Length before", "chars", before), figure("Length after", "chars", after)]
        });
        let others = [
            figure("SMT-LIB before", "chars", self.before.chars),
            figure("SMT-LIB after", "chars", self.after.chars),
            figure("Size before", "nodes", self.before.nodes),
            figure("Size after", "nodes", self.after.nodes),
        ];
        in_infix.chain(others).collect()
    }

    fn text(&self) -> String {
        self.code.as_ref().map_or(&self.output, |it| &it.text).clone()
    }

    fn evidence(&self) -> Vec<&'static str> {
        carried(true, self.admitted.is_some().then_some(EVALUATED))
    }
}

#[ext(SimplifyAnswerExt)]
pub impl SimplifyAnswer {
    fn headline_in(&self, notation: Notation) -> Headline {
        let Chars { before, after } = self.chars(notation);
        let verdict = match self.guarantee {
            Guarantee::Equivalent => "Equivalent",
            Guarantee::Projection => "Projection",
            Guarantee::Weaker => "Weaker",
        };
        let change = self.change(notation);
        if let Some(last) = self.attempts.last().filter(|last| last.kind != AttemptKind::Accepted) {
            let why = last.kind.label().to_lowercase();
            let kept = if after < before { "only reprinted" } else { "unchanged" };
            let sentence = format!(
                "The language model gave no usable formula ({why}), so the input is {kept}."
            );
            return Headline::new(Tone::Holds, verdict, sentence);
        }
        let guarantee = match (&self.needed, self.guarantee, self.remaining.len()) {
            (Some(_), ..) => "Proved to follow from the input and to imply the goal.".to_string(),
            (None, _, 0) => self.guarantee.sentence().to_string(),
            (None, guarantee, count) => {
                format!(
                    "{} {} could not be eliminated cheaply.",
                    guarantee.sentence(),
                    counted(count, "other symbol")
                )
            }
        };
        Headline::new(Tone::Holds, verdict, format!("{change} {guarantee}"))
    }
}

#[ext(ShortestExt)]
pub impl Shortest {
    /// Formulas stand in backticks.
    fn sentence(&self) -> String {
        let atoms: Vec<String> =
            self.atoms.iter().map(|atom| format!("`{}`", atom.replace('`', ""))).collect();
        let (kind, joined) = match self.form {
            None => ("formula", " with not, and, or, xor, `->` and `<->`"),
            Some(NormalForm::Cnf) => ("CNF", ""),
            Some(NormalForm::Dnf) => ("DNF", ""),
            Some(NormalForm::Nnf) => ("NNF", ""),
        };
        format!(
            "Proved shortest: no {kind} made of {}{joined} says the same in fewer operators and \
             operands, with chains written out.",
            atoms.join(", ")
        )
    }
}

#[ext(GuaranteeExt)]
pub impl Guarantee {
    fn sentence(self) -> &'static str {
        match self {
            Guarantee::Equivalent => "Proved equivalent: it is true exactly when the input is.",
            Guarantee::Projection => {
                "Proved exact on the kept symbols: it allows just the values that the input allows."
            }
            Guarantee::Weaker => "Proved to follow from the input, but it may allow more.",
        }
    }
}

#[ext(AttemptKindExt)]
pub impl AttemptKind {
    fn label(self) -> &'static str {
        match self {
            AttemptKind::Accepted => "Accepted",
            AttemptKind::NoSmallerFormula => "No smaller formula",
            AttemptKind::NotShorter => "Not shorter",
            AttemptKind::Syntax => "Syntax error",
            AttemptKind::UnknownSymbol => "Unknown symbol",
            AttemptKind::NotImplied => "Not implied",
            AttemptKind::TooWeak => "Too weak",
            AttemptKind::Undecided => "Not proved",
            AttemptKind::Empty => "Empty reply",
            AttemptKind::CutOff => "Reply cut off",
            AttemptKind::Timeout => "Timed out",
            AttemptKind::RateLimited => "Rate limited",
            AttemptKind::QuotaGone => "Quota used up",
            AttemptKind::Unavailable => "Service unavailable",
            AttemptKind::ServiceError => "Service error",
            AttemptKind::BudgetSpent => "Daily budget spent",
        }
    }
}
