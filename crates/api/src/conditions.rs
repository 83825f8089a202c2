//! What results add for conditions in C and Python, and the signs that a text is one.

use serde::{Deserialize, Serialize};

use crate::{Chars, Language, Request};

/// The languages whose conditions the jobs on formulas read.
pub const CONDITION_LANGUAGES: &[Language] = &[Language::C, Language::Python];

/// A simplified condition, to be pasted in place of the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Code {
    pub language: Language,
    /// Wherever the input is defined, it is defined too and means what `output` does.
    pub text: String,
    /// Of the input's condition and of `text`, each on one line and without comments.
    pub chars: Chars,
}

/// A name or an opaque value of a condition, and its value as the language writes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Binding {
    /// Such as `p->len`.
    pub name: String,
    pub value: String,
}

impl Request {
    /// C or Python, if the texts are conditions in it.
    pub fn condition_language(&self) -> Option<Language> {
        self.language.filter(|it| self.job().reads_conditions() && CONDITION_LANGUAGES.contains(it))
    }
}

impl crate::Job {
    pub fn reads_conditions(self) -> bool {
        self.about().programs.contains(&Language::Python)
    }
}

impl Language {
    /// The language that a formula's text shows signs of, which infix does not have or reads otherwise.
    pub fn of_condition(text: &str) -> Option<Language> {
        let text = entail_logic::pasted::unwrapped(text);
        if Language::of_formula(&text) == Language::Smtlib {
            return None;
        }
        let lines = text.lines().map(|line| line.trim_matches(entail_logic::is_space));
        let lines: Vec<&str> =
            lines.filter(|it| !it.starts_with("//") && !it.starts_with(';')).collect();
        let code = lines.join("\n");
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let has_word = |words: &str| {
            code.split(|c| !is_word(c)).any(|word| words.split(' ').any(|it| it == word))
        };
        let has = |signs: &[&str]| signs.iter().any(|it| code.contains(it));
        let has_arrow = code.match_indices("->").any(|(at, _)| {
            code[..at].ends_with(is_word) && code[at + 2..].starts_with(char::is_alphabetic)
        });
        let has_character =
            code.as_bytes().windows(4).any(|it| matches!(it, [b' ' | b'(', b'\'', _, b'\'']));
        let divides = code
            .split("//")
            .skip(1)
            .any(|it| it.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        let is_python = has_word("None isinstance elif self")
            || has(&[
                " not in ",
                " in (",
                " in [",
                " in range(",
                ".startswith(",
                ".endswith(",
                ".get(",
                " is not ",
            ])
            || code.trim_end().ends_with(':')
            || (divides || has_character || has(&["len("]))
                && !has(&["strlen(", "->"])
                && !has(&["&&", "||"])
                && !has(&[".len("]);
        let is_c = has_arrow
            || has_character
            || has_word("NULL nullptr sizeof unsigned EOF INT_MAX INT_MIN size_t strcmp strlen")
            || has(&["_t)", "(int)", "(char)", "(long)", "/*"])
            || (code.starts_with("if (") || code.starts_with("while ("))
                && !has_word("then and or");
        match (is_python && !has(&["&&", "||"]), is_c) {
            (true, true) if !has_word("and or not in is") && !code.trim_end().ends_with(':') => {
                Some(Language::C)
            }
            (true, _) => Some(Language::Python),
            (false, is_c) => is_c.then_some(Language::C),
        }
    }

    /// As a sentence names it.
    pub fn title(self) -> &'static str {
        match self {
            Language::Smtlib => "SMT-LIB",
            Language::Infix => "infix",
            Language::Lustre => "Lustre",
            Language::C => "C",
            Language::Viper => "Viper",
            Language::Python => "Python",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_clear_signs_suggest_a_language() {
        let c = [
            "p && p->len > 0",
            "p != NULL",
            "c >= 'a' && c <= 'z'",
            "if (x > 0) {",
            "(uint8_t)x == 0",
        ];
        let python = [
            "x is None",
            "x // 2 > 3",
            "x in (1, 2)",
            "while n > 0:",
            "len(xs) > 0",
            "c == 'a' or c == 'b'",
        ];
        let neither = [
            "x > 0 && y > 0",
            "p -> q",
            "not p or q",
            "x' == x + 1",
            "// NULL\nx > 0",
            "(assert (= None x))",
            "if (p) then a else b",
        ];
        for (texts, language) in
            [(&c[..], Some(Language::C)), (&python, Some(Language::Python)), (&neither, None)]
        {
            for text in texts {
                assert_eq!(Language::of_condition(text), language, "{text}");
            }
        }
    }
}
