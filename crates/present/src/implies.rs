//! Both directions of an implication in words.

use easy_ext::ext;
use entail_api::{ImpliesAnswer, ImpliesVerdict};

use crate::evidence::{EVALUATED, carried};
use crate::prelude::*;
use crate::{Headline, Tone};

impl Present for ImpliesAnswer {
    fn headline(&self) -> Headline {
        use ImpliesVerdict::{Fails, Holds, Unknown};
        let (verdict, sentence) = match (self.forward.verdict, self.backward.verdict) {
            (Holds, Holds) => ("Equivalent", "A and B are equivalent: each implies the other."),
            (Holds, Fails) => ("Holds", "A implies B, but B does not imply A."),
            (Holds, Unknown) => ("Holds", "A implies B. Whether B implies A is unknown."),
            (Fails, Holds) => ("Fails", "A does not imply B, but B implies A."),
            (Fails, Fails) => ("Fails", "A does not imply B, and B does not imply A."),
            (Fails, Unknown) => ("Fails", "A does not imply B. Whether B implies A is unknown."),
            (Unknown, Holds) => ("Unknown", "Whether A implies B is unknown. B implies A."),
            (Unknown, Fails) => ("Unknown", "Whether A implies B is unknown. B does not imply A."),
            (Unknown, Unknown) => ("Unknown", "Neither direction could be decided."),
        };
        Headline::new(self.forward.verdict.tone(), verdict, sentence)
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for (claim, direction) in [("A implies B", &self.forward), ("B implies A", &self.backward)]
        {
            text += &format!("{claim}: {}\n", direction.verdict.name());
            if let Some(reason) = &direction.reason {
                text += &format!("  {reason}\n");
            }
            if let Some(interpolant) = &direction.interpolant {
                text += &format!("  interpolant: {}\n", interpolant.infix.replace('\n', "\n    "));
                text.extend(
                    interpolant.needed.iter().map(|conjunct| format!("  needs: {conjunct}\n")),
                );
            }
            let in_code = direction.values.iter().map(|it| (&it.name, &it.value));
            let in_smtlib =
                direction.model.iter().flatten().filter(|_| direction.values.is_empty());
            text.extend(
                in_code.chain(in_smtlib).map(|(name, value)| format!("  {name} = {value}\n")),
            );
        }
        text
    }

    fn evidence(&self) -> Vec<&'static str> {
        let both = [&self.forward, &self.backward];
        let has_model = both.iter().any(|it| it.model.is_some());
        carried(both.iter().any(|it| it.certificate.is_some()), has_model.then_some(EVALUATED))
    }
}

#[ext(ImpliesVerdictExt)]
pub impl ImpliesVerdict {
    fn tone(self) -> Tone {
        match self {
            ImpliesVerdict::Holds => Tone::Holds,
            ImpliesVerdict::Fails => Tone::Fails,
            ImpliesVerdict::Unknown => Tone::Unknown,
        }
    }
}
