//! Defines and expands macros.

use std::rc::Rc;

use entail_logic::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{headers, spell};
use crate::token::{Kind, Lines, Name, Token, cover, tokenize};
use crate::{caveats, limits};

struct Macro {
    /// The position of each parameter, if it is called like a function.
    parameters: Option<FxHashMap<Name, usize>>,
    variadic: bool,
    body: Vec<Token>,
}

pub(super) struct Macros<'a> {
    defined: FxHashMap<Name, Rc<Macro>>,
    expanding: FxHashSet<Name>,
    lines: &'a Lines,
    /// What `#line` adds to `__LINE__`.
    line_shift: i64,
    tokens_handled: usize,
    bytes_pasted: usize,
    /// The calls of those that are named like assertions.
    pub checking: Vec<(Name, Span)>,
}

enum Pending {
    Token(Token),
    /// The end of a macro's expansion.
    Leave(Name),
}

impl<'a> Macros<'a> {
    pub fn new(lines: &'a Lines) -> Macros<'a> {
        let (defined, expanding, checking) = Default::default();
        Macros {
            defined,
            expanding,
            lines,
            line_shift: 0,
            tokens_handled: 0,
            bytes_pasted: 0,
            checking,
        }
    }

    pub fn is_defined(&self, name: &Token) -> Result<bool, Fault> {
        let is_defined = self.defined.contains_key(&name.text) || name.is("__LINE__");
        if !is_defined && headers::is_unlisted(&name.text) {
            return Err(Fault::unsupported(name.span, format!("gcc's macro `{}`", name.text)));
        }
        Ok(is_defined)
    }

    /// Follows `#line`, so that the line after `directive` has this number.
    pub fn renumber(&mut self, directive: Span, number: i64) {
        let next = self.lines.of(Span::new(directive.end, directive.end)) + 1;
        self.line_shift = number - next as i64;
    }

    pub fn undefine(&mut self, name: &Token) {
        self.defined.remove(&name.text);
    }

    pub fn define(&mut self, name: &Token, mut body: &[Token]) -> Result<(), Fault> {
        let (mut parameters, mut variadic) = (None, false);
        if body.first().is_some_and(|open| open.is("(") && !open.after_space) {
            let malformed = || Fault::new(name.span, "this macro's parameters are malformed");
            let close = body.iter().position(|token| token.is(")")).ok_or_else(malformed)?;
            let mut names = FxHashMap::default();
            for parameter in body[1..close].split(|token| token.is(",")).filter(|_| close > 1) {
                let word = match parameter {
                    [dots] if dots.is("...") => "__VA_ARGS__".into(),
                    [word] if word.kind == Kind::Word => word.text.clone(),
                    [word, dots] if dots.is("...") => word.text.clone(),
                    _ => return Err(malformed()),
                };
                if names.insert(word, names.len()).is_some() || variadic {
                    return Err(malformed());
                }
                variadic = parameter[parameter.len() - 1].is("...");
            }
            (parameters, body) = (Some(names), &body[close + 1..]);
        }
        if let Some(paste) = body.first().into_iter().chain(body.last()).find(|end| end.is("##")) {
            return Err(Fault::new(paste.span, "`##` needs a token on each side"));
        }
        let definition = Macro { parameters, variadic, body: body.to_vec() };
        self.defined.insert(name.text.clone(), Rc::new(definition));
        Ok(())
    }

    pub fn expand(&mut self, tokens: &[Token], depth: usize) -> Result<Vec<Token>, Fault> {
        let mut pending: Vec<_> = tokens.iter().rev().cloned().map(Pending::Token).collect();
        let mut output = Vec::new();
        while let Some(token) = self.next(&mut pending) {
            let Some(definition) = self.defined.get(&token.text).filter(|_| !token.inert).cloned()
            else {
                output.push(if token.is("__LINE__") {
                    let line = self.lines.of(token.span) as i64 + self.line_shift;
                    Token::new(Kind::Number, &line.to_string(), token.span)
                } else {
                    token
                });
                continue;
            };
            if depth == limits::MACRO_NESTING {
                return Err(limits::exceeded(token.span, "macro calls nest too deeply", depth));
            }
            let (mut arguments, mut span) = (Vec::new(), token.span);
            if definition.parameters.is_some() {
                match self.next(&mut pending) {
                    Some(open) if open.is("(") => {}
                    other => {
                        pending.extend(other.map(Pending::Token));
                        output.push(token);
                        continue;
                    }
                }
                (arguments, span) = self.arguments(&token, &definition, &mut pending)?;
                let ends_statement =
                    |last: &Token| [";", "{", "}", ")", ":", "else"].contains(&&*last.text);
                let is_statement = depth == 0 && output.last().is_none_or(ends_statement);
                if is_statement && caveats::is_checking_macro(&token.text, &definition.body) {
                    self.checking.push((token.text.clone(), span));
                }
            }
            let mut replacement = self.substitute(&definition, &arguments, span, depth)?;
            if let Some(first) = replacement.first_mut() {
                first.after_space = token.after_space;
            }
            self.expanding.insert(token.text.clone());
            pending.push(Pending::Leave(token.text));
            pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::Leave(name) => self.expanding.remove(&name),
                Pending::Token(mut token) => {
                    token.inert |= self.expanding.contains(&token.text);
                    return Some(token);
                }
            };
        }
    }

    fn charge(&mut self, tokens: usize, bytes: usize, span: Span) -> Result<(), Fault> {
        self.tokens_handled += tokens;
        self.bytes_pasted += bytes;
        if self.tokens_handled > limits::TOKENS {
            Err(limits::exceeded(span, "macros expand to too many tokens", limits::TOKENS))
        } else if self.bytes_pasted > limits::PASTED_BYTES {
            Err(limits::exceeded(span, "macros paste too many bytes", limits::PASTED_BYTES))
        } else {
            Ok(())
        }
    }

    /// Reads up to the closing bracket, and also returns the span of the whole call.
    fn arguments(
        &mut self,
        name: &Token,
        definition: &Macro,
        pending: &mut Vec<Pending>,
    ) -> Result<(Vec<Vec<Token>>, Span), Fault> {
        let wanted = definition.parameters.as_ref().map_or(0, |names| names.len());
        let (mut arguments, mut current, mut open) = (Vec::new(), Vec::new(), 0);
        let span = loop {
            let unclosed = || Fault::new(name.span, "this macro call is never closed");
            let token = self.next(pending).ok_or_else(unclosed)?;
            self.charge(1, 0, name.span)?;
            let takes_the_rest = definition.variadic && arguments.len() + 1 == wanted;
            match &*token.text {
                ")" if open == 0 => break cover(name.span, token.span),
                "," if open == 0 && !takes_the_rest => arguments.push(std::mem::take(&mut current)),
                text => {
                    open += i32::from(text == "(") - i32::from(text == ")");
                    current.push(token);
                }
            }
        };
        if wanted > 0 || !current.is_empty() {
            arguments.push(current);
        }
        if definition.variadic && arguments.len() + 1 == wanted {
            arguments.push(Vec::new());
        }
        if arguments.len() != wanted {
            let (name, given) = (&name.text, arguments.len());
            let message = format!("the macro `{name}` takes {wanted} argument(s), not {given}");
            return Err(Fault::new(span, message));
        }
        Ok((arguments, span))
    }

    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Token>],
        span: Span,
        depth: usize,
    ) -> Result<Vec<Token>, Fault> {
        let position = |token: &Token| definition.parameters.as_ref()?.get(&token.text).copied();
        let mut output: Vec<Token> = Vec::new();
        let mut body = definition.body.iter().peekable();
        let (mut pasting, mut left_is_empty) = (false, false);
        while let Some(token) = body.next() {
            let mut piece = if token.is("#")
                && let Some(at) = body.peek().and_then(|next| position(next))
            {
                body.next();
                let escape = |token: &Token| match token.kind {
                    Kind::Text | Kind::Character => Token {
                        text: token.text.replace('\\', "\\\\").replace('"', "\\\"").into(),
                        ..token.clone()
                    },
                    _ => token.clone(),
                };
                let text = spell(&Vec::from_iter(arguments[at].iter().map(escape)));
                self.charge(0, text.len(), span)?;
                vec![Token::new(Kind::Text, &format!("\"{text}\""), span)]
            } else if let Some(at) = position(token) {
                self.charge(arguments[at].len(), 0, span)?;
                if pasting || body.peek().is_some_and(|next| next.is("##")) {
                    arguments[at].clone()
                } else {
                    self.expand(&arguments[at], depth + 1)?
                }
            } else {
                vec![Token { span, ..token.clone() }]
            };
            self.charge(1, 0, span)?;
            if let Some(first) = piece.first_mut() {
                first.after_space = token.after_space;
            }
            if pasting
                && !left_is_empty
                && let Some(left) = output.pop()
            {
                // In gcc, `, ## __VA_ARGS__` drops the comma if nothing follows it.
                let is_rest = definition.variadic && position(token) == Some(arguments.len() - 1);
                match (piece.first_mut(), is_rest && left.is(",")) {
                    (None, true) => {}
                    (Some(right), false) => *right = self.paste(&left, right, span)?,
                    _ => piece.insert(0, left),
                }
            }
            left_is_empty = piece.is_empty();
            output.append(&mut piece);
            pasting = body.next_if(|next| next.is("##")).is_some();
        }
        Ok(output)
    }

    fn paste(&mut self, left: &Token, right: &Token, span: Span) -> Result<Token, Fault> {
        let text = format!("{}{}", left.text, right.text);
        self.charge(0, text.len(), span)?;
        match tokenize(&text).as_deref() {
            Ok([token]) => Ok(Token { span, after_space: left.after_space, ..token.clone() }),
            _ => Err(Fault::new(span, format!("`##` makes `{text}`, which is not one token"))),
        }
    }
}
