//! The preprocessor. It reads no file, and every token keeps a place in the user's text.

mod condition;
mod headers;
mod macros;

use entail_logic::{Fault, Span};
use rustc_hash::FxHashSet;

use crate::DataModel;
use crate::caveats::is_annotation;
use crate::token::{Kind, Lines, Name, Token, cover, tokenize, tokenize_with};
use macros::Macros;

struct Preprocessor<'a> {
    macros: Macros<'a>,
    included: FxHashSet<&'static str>,
    output: Vec<Token>,
}

/// An open `#if`.
struct Group {
    span: Span,
    active: bool,
    /// No later branch may be taken.
    settled: bool,
    had_else: bool,
}

/// What may be meant as a claim, and leaves no trace in the tokens.
pub(crate) struct Sightings {
    /// Comments in ACSL.
    pub annotations: Vec<Span>,
    /// The calls of macros that are named like assertions.
    pub checking_macros: Vec<(Name, Span)>,
}

/// Also expands the `appended` tokens, with the macros that are defined at the end of the text.
pub(crate) fn preprocess(
    text: &str,
    lines: &Lines,
    model: DataModel,
    appended: &mut [Vec<Token>],
) -> Result<(Vec<Token>, Sightings), Fault> {
    let (included, output) = Default::default();
    let mut preprocessor = Preprocessor { macros: Macros::new(lines), included, output };
    preprocessor.built_in(headers::PREDEFINED, Span::default())?;
    preprocessor.built_in(headers::of_model(model), Span::default())?;
    let mut annotations = Vec::new();
    let mut note = |span, comment: &str| annotations.extend(is_annotation(comment).then_some(span));
    preprocessor.run(&tokenize_with(text, &mut note)?)?;
    for tokens in appended {
        *tokens = preprocessor.macros.expand(tokens, 0)?;
    }
    let checking_macros = preprocessor.macros.checking;
    Ok((preprocessor.output, Sightings { annotations, checking_macros }))
}

impl Preprocessor<'_> {
    fn built_in(&mut self, text: &str, span: Span) -> Result<(), Fault> {
        let mut tokens = tokenize(text)?;
        tokens.iter_mut().for_each(|token| token.span = span);
        self.run(&tokens)
    }

    fn run(&mut self, mut tokens: &[Token]) -> Result<(), Fault> {
        let is_directive = |token: &Token| token.starts_line && token.is("#");
        let mut groups: Vec<Group> = Vec::new();
        while let Some(first) = tokens.first() {
            let directive = is_directive(first);
            let ends =
                |token: &Token| if directive { token.starts_line } else { is_directive(token) };
            let length = tokens[1..].iter().position(ends).map_or(tokens.len(), |at| at + 1);
            let (part, rest) = tokens.split_at(length);
            tokens = rest;
            let active = groups.last().is_none_or(|group| group.active);
            if !directive && active {
                self.output.extend(self.macros.expand(part, 0)?);
            } else if directive && let [_, name, operands @ ..] = part {
                let span = cover(first.span, part[length - 1].span);
                if !self.conditional(&mut groups, &name.text, operands, span)? && active {
                    self.directive(name, operands, span)?;
                }
            }
        }
        groups.pop().map_or(Ok(()), |group| Err(Fault::new(group.span, "this has no `#endif`")))
    }

    /// Follows `#if` and its kin. Returns whether the directive was one of them.
    fn conditional(
        &mut self,
        groups: &mut Vec<Group>,
        name: &str,
        operands: &[Token],
        span: Span,
    ) -> Result<bool, Fault> {
        match name {
            "if" | "ifdef" | "ifndef" => {
                let settled = groups.last().is_some_and(|outer| !outer.active);
                groups.push(Group { span, active: false, settled, had_else: false });
            }
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {}
            _ => return Ok(false),
        }
        let Some(group) = groups.last_mut().filter(|group| !group.had_else || name == "endif")
        else {
            return Err(Fault::new(span, format!("this `#{name}` has no `#if`")));
        };
        if name == "endif" {
            groups.pop();
            return Ok(true);
        }
        group.had_else = name == "else";
        group.active = !group.settled
            && match name {
                "else" => true,
                "if" | "elif" => condition::holds(&mut self.macros, operands, span)?,
                _ => self.macros.is_defined(macro_name(operands, span)?)? != name.ends_with("ndef"),
            };
        group.settled |= group.active;
        Ok(true)
    }

    fn directive(&mut self, name: &Token, operands: &[Token], span: Span) -> Result<(), Fault> {
        match &*name.text {
            "define" => self.macros.define(macro_name(operands, span)?, &operands[1..])?,
            "undef" => self.macros.undefine(macro_name(operands, span)?),
            "include" => self.include(operands, span)?,
            "error" => return Err(Fault::new(span, format!("#error {}", spell(operands)))),
            "pragma" => {
                let matters = ["pack", "omp", "push_macro", "pop_macro"];
                if let Some(word) = operands.first().filter(|word| matters.contains(&&*word.text)) {
                    return Err(Fault::unsupported(span, format!("`#pragma {}`", word.text)));
                }
            }
            "warning" | "ident" => {}
            "line" => {
                let operands = self.macros.expand(operands, 0)?;
                self.renumber(operands.first(), span)?;
            }
            _ if name.kind == Kind::Number => self.renumber(Some(name), span)?,
            other => return Err(Fault::unsupported(span, format!("the directive `#{other}`"))),
        }
        Ok(())
    }

    fn renumber(&mut self, number: Option<&Token>, span: Span) -> Result<(), Fault> {
        let number: Option<u32> = number.and_then(|number| number.text.parse().ok());
        let number = number.ok_or_else(|| Fault::new(span, "expected the number of a line"))?;
        self.macros.renumber(span, number.into());
        Ok(())
    }

    fn include(&mut self, operands: &[Token], span: Span) -> Result<(), Fault> {
        let spelled = spell(operands);
        let Some((name, text)) = headers::find(spelled.trim_matches(['<', '>', '"', ' '])) else {
            return Err(Fault::unsupported(span, format!("the header {spelled}"))
                .with_hint("only the standard headers are built in; paste the text of any other"));
        };
        // Each inclusion of assert.h looks at NDEBUG again.
        if self.included.insert(name) || name == "assert.h" {
            self.built_in(text, span)?;
        }
        Ok(())
    }
}

fn macro_name(operands: &[Token], span: Span) -> Result<&Token, Fault> {
    let name = operands.first().filter(|name| name.kind == Kind::Word);
    name.ok_or_else(|| Fault::new(span, "expected the name of a macro"))
}

fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.after_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}
