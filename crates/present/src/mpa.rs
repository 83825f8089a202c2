//! The verdicts on predicates in words.

use entail_api::{MpaAnswer, Predicate, PredicateClass, Satisfiability};

use crate::evidence::{EVALUATED, carried};
use crate::prelude::*;
use crate::{Figure, Headline, Tone, counted};

impl Present for MpaAnswer {
    fn headline(&self) -> Headline {
        use Satisfiability::{Sat, Unknown, Unsat};
        let total = self.predicates.len();
        let is_open = |p: &Predicate| p.verdict == Unknown || p.reason.is_some();
        let tone = if self.predicates.iter().any(is_open) { Tone::Unknown } else { Tone::Holds };
        if self.context == Some(Unsat) {
            let sentence = "The context is unsatisfiable, so no predicate is satisfiable with it.";
            return Headline::new(tone, "Unsatisfiable context", sentence);
        }
        if total == 0 {
            return match self.context {
                Some(Sat) => Headline::new(tone, "No predicates", "The context is satisfiable."),
                _ => Headline::new(Tone::Unknown, "No predicates", "The context was not decided."),
            };
        }
        let verdicts =
            [(Sat, "satisfiable with the context"), (Unsat, "unsatisfiable"), (Unknown, "unknown")];
        let mut sentence = format!(
            "Of {}: {}.",
            counted(total, "predicate"),
            tally(verdicts.map(|(verdict, word)| (self.count(verdict), word)))
        );
        let classes =
            [PredicateClass::Implied, PredicateClass::Independent, PredicateClass::Refuted];
        let members = |class| self.predicates.iter().filter(|p| p.class == Some(class)).count();
        let classes = tally(classes.map(|class| (members(class), class.name())));
        if !classes.is_empty() {
            sentence += &format!(" By class: {classes}.");
        }
        Headline::new(tone, format!("{} of {total} satisfiable", self.count(Sat)), sentence)
    }

    fn figures(&self) -> Vec<Figure> {
        let unknown = self.count(Satisfiability::Unknown) as f64;
        vec![
            Figure { label: "Unknown", unit: "", value: unknown },
            Figure { label: "Search time", unit: "ms", value: self.search_ms },
            Figure { label: "Search calls", unit: "", value: self.calls as f64 },
        ]
    }

    fn text(&self) -> String {
        let has_classes = self.predicates.iter().any(|predicate| predicate.class.is_some());
        let line = |predicate: &Predicate| {
            let class = predicate.class.map_or("", PredicateClass::name);
            let class = if has_classes { format!("{class:13}") } else { String::new() };
            let reason = predicate.reason.as_ref().map(|why| format!("  ({why})"));
            let verdict = predicate.verdict.name();
            format!("{verdict:9}{class}{}{}\n", predicate.text, reason.unwrap_or_default())
        };
        self.predicates.iter().map(line).collect()
    }

    fn evidence(&self) -> Vec<&'static str> {
        carried(self.certificate.is_some(), self.witnesses.first().map(|_| EVALUATED))
    }
}

fn tally(counts: [(usize, &str); 3]) -> String {
    let present = counts.into_iter().filter(|&(count, _)| count > 0);
    present.map(|(count, word)| format!("{count} {word}")).collect::<Vec<_>>().join(", ")
}
