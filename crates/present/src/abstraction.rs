//! Bounds as inequalities, and as a table.

use easy_ext::ext;
use entail_api::{AbstractAnswer, BoundSide, BoundStatus, Satisfiability, TermBounds};

use crate::evidence::{EVALUATED, carried};
use crate::prelude::*;
use crate::table::{self, Cell};
use crate::{Headline, Tone, counted};

impl Present for AbstractAnswer {
    fn headline(&self) -> Headline {
        let sides = self.bounds.iter().flat_map(|term| [&term.below, &term.above]);
        let open = sides.filter(|side| !side.status.is_tight()).count();
        let (terms, all) = (counted(self.bounds.len(), "term"), 2 * self.bounds.len());
        match self.satisfiability {
            Satisfiability::Unsat => Headline::new(
                Tone::Holds,
                "Unsatisfiable",
                "The formula has no model, so it implies every bound.",
            ),
            Satisfiability::Unknown => {
                let reason = self.reason.as_deref().unwrap_or("it was not decided");
                let sentence = format!("Whether the formula has a model is unknown: {reason}.");
                Headline::new(Tone::Unknown, "Unknown", sentence)
            }
            Satisfiability::Sat if open == 0 => {
                let sentence = format!("These are the tightest bounds on {terms}, all proved.");
                Headline::new(Tone::Holds, "Tight", sentence)
            }
            Satisfiability::Sat => {
                let sentence = format!(
                    "Every bound shown is proved, but {open} of the {all} ends may not be the tightest."
                );
                Headline::new(Tone::Unknown, "Partial", sentence)
            }
        }
    }

    fn text(&self) -> String {
        let line = |term: &TermBounds| {
            let sides = [("below", &term.below), ("above", &term.above)].into_iter();
            let remarks: Vec<String> = sides
                .filter(|(_, side)| side.status != BoundStatus::Attained)
                .map(|(name, side)| format!("{name}: {}", side.status.words()))
                .collect();
            match remarks.is_empty() {
                true => format!("{}\n", term.inequality()),
                false => format!("{}  ({})\n", term.inequality(), remarks.join("; ")),
            }
        };
        self.bounds.iter().map(line).collect()
    }

    fn evidence(&self) -> Vec<&'static str> {
        carried(self.certificate.is_some(), self.models.first().map(|_| EVALUATED))
    }
}

#[ext(AbstractAnswerExt)]
pub impl AbstractAnswer {
    /// Each term's inequality stays exact; the numbers beside it are rounded.
    fn csv(&self) -> String {
        let row = |term: &TermBounds| {
            let mut cells = vec![term.label.as_str().into(), term.inequality().as_str().into()];
            for side in [&term.below, &term.above] {
                cells.push(side.approximate().map_or(Cell::Empty, Cell::Number));
                cells.push(side.status.words().into());
            }
            cells
        };
        let columns = ["term", "bounds", "lower", "lower_status", "upper", "upper_status"];
        table::csv(&columns, self.bounds.iter().map(row))
    }
}

#[ext(BoundStatusExt)]
pub impl BoundStatus {
    fn words(self) -> &'static str {
        match self {
            BoundStatus::Attained => "attained",
            BoundStatus::NotAttained => "not attained",
            BoundStatus::NotKnownTight => "not known to be tight",
            BoundStatus::Unbounded => "unbounded",
            BoundStatus::Unknown => "not known",
        }
    }
}

#[ext(BoundSideExt)]
pub impl BoundSide {
    /// Near enough to draw.
    fn approximate(&self) -> Option<f64> {
        let number = self.number.as_deref()?;
        let (numerator, denominator) = number.split_once('/').unwrap_or((number, "1"));
        let quotient = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
        quotient.is_finite().then_some(quotient)
    }

    fn relation(&self) -> &'static str {
        if self.strict { "<" } else { "<=" }
    }
}

#[ext(TermBoundsExt)]
pub impl TermBounds {
    /// Such as `0 <= x - y < 7/2`.
    fn inequality(&self) -> String {
        let TermBounds { label, below, above, .. } = self;
        match (&below.number, &above.number) {
            (Some(lower), Some(upper)) if lower == upper => format!("{label} == {lower}"),
            (lower, upper) => {
                let lower = lower.as_ref().map(|n| format!("{n} {} ", below.relation()));
                let upper = upper.as_ref().map(|n| format!(" {} {n}", above.relation()));
                format!("{}{label}{}", lower.unwrap_or_default(), upper.unwrap_or_default())
            }
        }
    }
}
