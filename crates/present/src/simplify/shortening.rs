//! How much shorter a formula got, in the notation that its reader sees.

use easy_ext::ext;
use entail_api::{Chars, SimplifyAnswer};
use entail_logic::Notation;

#[ext(CharsExt)]
pub impl Chars {
    /// After over before; 1 for an empty input.
    fn ratio(self) -> f64 {
        if self.before == 0 { 1.0 } else { self.after as f64 / self.before as f64 }
    }

    /// Such as `from 100 to 29 characters (71% shorter)`.
    fn cut(self) -> String {
        let Chars { before, after } = self;
        let share = match (100.0 * (1.0 - self.ratio())).round() {
            ..1.0 => "under 1".into(),
            percent => percent.min(99.0).to_string(),
        };
        format!("from {before} to {after} characters ({share}% shorter)")
    }
}

#[ext(Lengths)]
pub impl SimplifyAnswer {
    /// In C or Python for a condition, and else in infix.
    fn shown_chars(&self) -> Option<Chars> {
        self.code.as_ref().map(|it| it.chars).or(self.infix_chars)
    }

    /// In SMT-LIB for a run that was stored without its lengths in infix.
    fn chars(&self, notation: Notation) -> Chars {
        let in_infix = self.shown_chars().filter(|_| notation == Notation::Infix);
        in_infix.unwrap_or(Chars { before: self.before.chars, after: self.after.chars })
    }

    /// Whether the SMT-LIB got shorter than printing the same formula again makes it.
    fn beats_reprint(&self) -> bool {
        let reprint = self.passes.iter().find(|pass| pass.name == "reprint");
        self.after.chars < reprint.map_or(self.before.chars, |pass| pass.chars)
    }

    /// What became of the length, in a sentence.
    fn change(&self, notation: Notation) -> String {
        let chars @ Chars { before, after } = self.chars(notation);
        let is_infix = notation == Notation::Infix && self.infix_chars.is_some();
        match (is_infix, self.beats_reprint() && !(is_infix && self.code.is_some())) {
            (true, _) | (false, true) if after < before => format!("Shortened {}.", chars.cut()),
            (true, true) => format!(
                "Rewritten from {before} to {after} characters, which is shorter only in SMT-LIB."
            ),
            _ if after > before => format!("Rewritten from {before} to {after} characters."),
            _ if after < before => "No shorter formula was found; it is only reprinted.".into(),
            _ => "No shorter formula was found.".into(),
        }
    }
}
