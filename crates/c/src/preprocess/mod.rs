//! The preprocessor. It reads no file, and every token keeps a place in the user's text.

mod condition;
mod headers;
mod macros;
mod packing;
mod pasting;

use entail_logic::{Fault, Span};
use rustc_hash::FxHashSet;

use crate::caveats::is_annotation;
use crate::token::{Kind, Lines, Name, Token, cover, tokenize, tokenize_with};
use crate::{DataModel, Header, Options, limits};
use macros::Macros;
use packing::Packing;
pub(crate) use pasting::with_headers_pasted;

pub(crate) struct Preprocessor<'a> {
    macros: Macros<'a>,
    /// The headers that are not to be read again.
    included: FxHashSet<&'a str>,
    own_headers: &'a [Header],
    /// The user's headers that are being read, outermost first.
    open_headers: Vec<&'a str>,
    header_tokens: usize,
    packing: Packing,
    annotations: Vec<Span>,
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
    options: &Options,
    appended: &mut [Vec<Token>],
) -> Result<(Vec<Token>, Sightings), Fault> {
    let mut preprocessor = Preprocessor::new(lines, &options.headers, options.data_model)?;
    let mut annotations = Vec::new();
    let mut note = |span, comment: &str| annotations.extend(is_annotation(comment).then_some(span));
    preprocessor.run(&tokenize_with(text, &mut note)?)?;
    for tokens in appended {
        *tokens = preprocessor.macros.expand(tokens, 0)?;
    }
    annotations.append(&mut preprocessor.annotations);
    let checking_macros = preprocessor.macros.checking;
    Ok((preprocessor.output, Sightings { annotations, checking_macros }))
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        lines: &'a Lines,
        own_headers: &'a [Header],
        model: DataModel,
    ) -> Result<Self, Fault> {
        let mut preprocessor = Preprocessor {
            macros: Macros::new(lines),
            included: FxHashSet::default(),
            own_headers,
            open_headers: Vec::new(),
            header_tokens: 0,
            packing: Packing::default(),
            annotations: Vec::new(),
            output: Vec::new(),
        };
        preprocessor.built_in(headers::PREDEFINED, Span::default())?;
        preprocessor.built_in(headers::of_model(model), Span::default())?;
        Ok(preprocessor)
    }

    /// One more text, under the macros of those before it.
    pub fn feed(&mut self, tokens: &[Token]) -> Result<Vec<Token>, Fault> {
        let ran = self.run(tokens);
        let output = std::mem::take(&mut self.output);
        ran.map(|()| output)
    }

    /// Its tokens all get the place of the `#include` in the program.
    fn own_header(&mut self, header: &'a Header, span: Span) -> Result<(), Fault> {
        if self.included.contains(&*header.name) {
            return Ok(());
        }
        let within = |fault: Fault| {
            let line = Lines::new(&header.text).of(fault.span);
            let message = format!("in {}, line {line}: {}", header.name, fault.message);
            Fault { span, message, ..fault }
        };
        let mut note =
            |_, comment: &str| self.annotations.extend(is_annotation(comment).then_some(span));
        let mut tokens = tokenize_with(&header.text, &mut note).map_err(within)?;
        tokens.iter_mut().for_each(|token| token.span = span);
        self.header_tokens += tokens.len();
        if self.header_tokens > limits::TOKENS {
            return Err(limits::exceeded(span, "the headers have too many tokens", limits::TOKENS));
        }
        if self.open_headers.len() == limits::INCLUDE_NESTING {
            let what = "headers include each other too deeply";
            return Err(limits::exceeded(span, what, limits::INCLUDE_NESTING));
        }
        self.open_headers.push(&header.name);
        self.run(&tokens)?;
        self.open_headers.pop();
        Ok(())
    }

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
                self.packing.pass_on(self.macros.expand(part, 0)?, &mut self.output);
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
            "pragma" if operands.first().is_some_and(|word| word.is("pack")) => {
                self.packing.follow(&operands[1..], span)?;
            }
            "pragma" if operands.first().is_some_and(|word| word.is("once")) => {
                self.included.extend(self.open_headers.last());
            }
            "pragma" => {
                let matters = ["omp", "push_macro", "pop_macro", "weak", "scalar_storage_order"];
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
        let name = spelled.trim_matches(['<', '>', '"', ' ']);
        let own = Header::find(self.own_headers, name, self.open_headers.last().copied());
        let built_in = headers::find(name);
        if let Some(own) = own.filter(|_| spelled.starts_with('"') || built_in.is_none()) {
            return self.own_header(own, span);
        }
        let Some((name, text)) = built_in else {
            return Err(Fault::unsupported(span, format!("the header {spelled}"))
                .with_hint("the standard headers are built in; add any other as a header file"));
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
