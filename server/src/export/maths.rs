//! Entail's printed infix as LaTeX's mathematics, token by token.

/// A longer spelling stands before one that it starts with.
const OPERATORS: &[(&str, &str)] = &[
    ("<->", r"\leftrightarrow"),
    ("->", r"\rightarrow"),
    ("<=", r"\le"),
    (">=", r"\ge"),
    ("<<", r"\ll"),
    (">>", r"\gg"),
    ("==", "="),
    ("!=", r"\ne"),
    (":=", ":="),
    ("&&", r"\land"),
    ("||", r"\lor"),
    ("::", "{::}"),
    ("++", r"\mathbin{+\!\!+}"),
    ("!", r"\lnot"),
    ("*", r"\cdot"),
    ("%", r"\bmod"),
    ("&", r"\mathbin{\&}"),
    ("|", r"\mathbin{|}"),
    ("~", r"{\sim}"),
    ("ᵤ", r"_{\mathrm{u}}"),
];

/// None for a line with anything else, such as a quoted name, whose characters are no operators.
pub fn line(line: &str) -> Option<String> {
    let mut rest = line.trim_start();
    let indent = line.len() - rest.len();
    if rest.is_empty() {
        return Some("\\mbox{}".into());
    }
    let mut tokens = Vec::new();
    while !rest.is_empty() {
        let (length, token) = token(rest)?;
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    // An operator that starts a line keeps its spacing.
    let before = if line.trim_start().starts_with(['&', '|', '+', '*']) { "{}" } else { "" };
    let indent = if indent > 0 { format!("\\hspace*{{{indent}ex}}") } else { String::new() };
    Some(format!("{indent}${before}{}$", tokens.join(" ")))
}

/// The length of the first token, and its spelling.
fn token(text: &str) -> Option<(usize, String)> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '@' | '.' | '\'');
    if let Some((infix, latex)) = OPERATORS.iter().find(|(infix, _)| text.starts_with(infix)) {
        return Some((infix.len(), latex.to_string()));
    }
    match text.find(|c| !is_in_word(c)).unwrap_or(text.len()) {
        0 if text.starts_with(|c| "+-/<>=()[],:;".contains(c)) => Some((1, text[..1].into())),
        0 => None,
        length => Some((length, word(&text[..length]))),
    }
}

fn word(word: &str) -> String {
    let escaped = word.replace('_', "\\_");
    match word {
        "forall" => r"\forall".into(),
        "exists" => r"\exists".into(),
        "xor" => r"\oplus".into(),
        "div" => r"\mathbin{\mathrm{div}}".into(),
        "if" | "let" => format!("\\mathbf{{{word}}}\\;"),
        "then" | "else" | "in" => format!("\\;\\mathbf{{{word}}}\\;"),
        "true" | "false" => format!("\\mathrm{{{word}}}"),
        // The full stop ends a quantifier's variables.
        _ if word.ends_with('.') => format!("\\mathit{{{escaped}}}\\;"),
        _ if word.len() == 1 || word.chars().all(|c| c.is_ascii_digit() || c == '.') => escaped,
        _ if word.starts_with(|c: char| c.is_ascii_digit()) => format!("\\mathtt{{{escaped}}}"),
        _ => format!("\\mathit{{{escaped}}}"),
    }
}

/// The command for a mathematical character in a title, a comment or a formula as it was typed.
pub fn symbol(character: char) -> Option<&'static str> {
    Some(match character {
        '∧' => r"\land",
        '∨' => r"\lor",
        '¬' => r"\lnot",
        '→' => r"\rightarrow",
        '↔' => r"\leftrightarrow",
        '⇒' => r"\Rightarrow",
        '↦' => r"\mapsto",
        '⊕' => r"\oplus",
        '∀' => r"\forall",
        '∃' => r"\exists",
        '≤' => r"\le",
        '≥' => r"\ge",
        '≠' => r"\ne",
        '×' => r"\times",
        '·' => r"\cdot",
        '÷' => r"\div",
        '−' => "-",
        '∞' => r"\infty",
        '…' => r"\ldots",
        'ᵤ' => r"{}_{\mathrm{u}}",
        'α' => r"\alpha",
        'β' => r"\beta",
        'φ' => r"\varphi",
        'ψ' => r"\psi",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::line;

    #[test]
    fn infix_becomes_mathematics() {
        for (infix, latex) in [
            ("x <= 10 && !p", r"$x \le 10 \land \lnot p$"),
            ("  || a_b@2 != 0x0f", r"\hspace*{2ex}${}\lor \mathit{a\_b@2} \ne \mathtt{0x0f}$"),
            ("p <-> x % 2 == -1", r"$p \leftrightarrow x \bmod 2 = - 1$"),
            ("let t1 = f::x';", r"$\mathbf{let}\; \mathit{t1} = f {::} \mathit{x'} ;$"),
            ("x <=ᵤ y", r"$x \le _{\mathrm{u}} y$"),
        ] {
            assert_eq!(line(infix).as_deref(), Some(latex));
        }
    }

    #[test]
    fn what_is_no_plain_infix_is_refused() {
        for text in ["`a && b` > 0", "\"a\" > 0", r"\input x", "x$ > 0", "é > 0", "x # y"] {
            assert_eq!(line(text), None, "{text}");
        }
    }
}
