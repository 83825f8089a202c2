//! S-expressions with their positions, kept in one flat array so that depth costs no stack.

use crate::diagnostic::{is_space, stray_character};
use crate::{Fault, Span, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    List,
    Symbol,
    Keyword,
    Numeral,
    Decimal,
    Hexadecimal,
    Binary,
    String,
}

struct Node {
    kind: Kind,
    span: Span,
    /// The index just past this node's descendants.
    end: usize,
}

/// A whole text as S-expressions.
pub struct Syntax<'t> {
    text: &'t str,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
pub struct Sexp<'s> {
    syntax: &'s Syntax<'s>,
    index: usize,
}

pub(super) fn is_symbol_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "~!@$%^&*_-+=<>.?/".contains(c)
}

impl<'t> Syntax<'t> {
    pub fn parse(text: &'t str) -> Result<Syntax<'t>, Fault> {
        let mut nodes: Vec<Node> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let mut at = 0;
        while let Some(c) = text[at..].chars().next() {
            let mut span = Span::new(at, at + c.len_utf8());
            match c {
                ';' => span.end = at + text[at..].find(['\n', '\r']).unwrap_or(text.len() - at),
                '(' if open.len() == limits::DEPTH => {
                    let message = format!("this is nested more than {} deep", limits::DEPTH);
                    return Err(Fault::new(span, message));
                }
                '(' => {
                    open.push(nodes.len());
                    nodes.push(Node { kind: Kind::List, span, end: 0 });
                }
                ')' => {
                    let list =
                        open.pop().ok_or_else(|| Fault::new(span, "this `)` closes nothing"))?;
                    (nodes[list].end, nodes[list].span.end) = (nodes.len(), span.end);
                }
                _ if is_space(c) => {}
                _ => {
                    let (kind, length) = atom(text, at, c)?;
                    span.end = at + length;
                    nodes.push(Node { kind, span, end: nodes.len() + 1 });
                }
            }
            at = span.end;
        }
        match open.first() {
            None => Ok(Syntax { text, nodes }),
            Some(&list) => Err(Fault::new(nodes[list].span, "this `(` is never closed")),
        }
    }

    pub fn text(&self) -> &'t str {
        self.text
    }

    pub fn top_level(&self) -> impl Iterator<Item = Sexp<'_>> {
        self.siblings(0, self.nodes.len())
    }

    fn siblings(&self, first: usize, end: usize) -> impl Iterator<Item = Sexp<'_>> {
        let before_end = move |index: usize| (index < end).then_some(index);
        std::iter::successors(before_end(first), move |&index| before_end(self.nodes[index].end))
            .map(|index| Sexp { syntax: self, index })
    }
}

/// The kind and length of the token that starts with `first`.
fn atom(text: &str, at: usize, first: char) -> Result<(Kind, usize), Fault> {
    if first == '|' || first == '"' {
        let kind = if first == '|' { Kind::Symbol } else { Kind::String };
        return Ok((kind, delimited(text, at, first)?));
    }
    let in_word = |c: char| is_symbol_character(c) || c.is_alphabetic() || c == '\'' || c == '#';
    if !in_word(first) && first != ':' {
        return Err(stray_character(at, first));
    }
    let rest = &text[at + first.len_utf8()..];
    let length = first.len_utf8() + rest.find(|c| !in_word(c)).unwrap_or(rest.len());
    let (word, span) = (&text[at..at + length], Span::new(at, at + length));
    if text[span.end..].starts_with("::") {
        return Err(
            Fault::new(span, "a name with `::` needs bars").with_hint("write it as |main::x|")
        );
    }
    let digits = |text: &str, radix| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    let kind = match first {
        ':' => Kind::Keyword,
        '#' if word.strip_prefix("#x").is_some_and(|rest| digits(rest, 16)) => Kind::Hexadecimal,
        '#' if word.strip_prefix("#b").is_some_and(|rest| digits(rest, 2)) => Kind::Binary,
        '#' => return Err(Fault::new(span, "expected a bit-vector such as #x1f or #b101")),
        '0'..='9' => match word.split_once('.') {
            None if digits(word, 10) => Kind::Numeral,
            Some((whole, fraction)) if digits(whole, 10) && digits(fraction, 10) => Kind::Decimal,
            _ => return Err(Fault::new(span, "this is neither a number nor a name")),
        },
        _ => Kind::Symbol,
    };
    Ok((kind, length))
}

/// The length of a string or a name in bars.
fn delimited(text: &str, at: usize, delimiter: char) -> Result<usize, Fault> {
    let mut characters = text[at..].char_indices().skip(1).peekable();
    while let Some((offset, c)) = characters.next() {
        match c {
            '\0' => return Err(stray_character(at + offset, c)),
            '"' if c == delimiter && characters.next_if(|&(_, next)| next == '"').is_some() => {}
            _ if c == delimiter => return Ok(offset + 1),
            _ => {}
        }
    }
    Err(Fault::new(Span::new(at, at + 1), format!("this `{delimiter}` is never closed")))
}

impl<'s> Sexp<'s> {
    fn node(self) -> &'s Node {
        &self.syntax.nodes[self.index]
    }

    pub fn kind(self) -> Kind {
        self.node().kind
    }

    pub fn span(self) -> Span {
        self.node().span
    }

    /// As written.
    pub fn text(self) -> &'s str {
        self.span().of(self.syntax.text)
    }

    pub fn children(self) -> impl Iterator<Item = Sexp<'s>> {
        self.syntax.siblings(self.index + 1, self.node().end)
    }

    pub fn items(self) -> Vec<Sexp<'s>> {
        self.children().collect()
    }

    /// This expression and all within it, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Sexp<'s>> {
        (self.index..self.node().end).map(move |index| Sexp { index, ..self })
    }

    /// A symbol's name, without bars.
    pub fn symbol(self) -> Option<&'s str> {
        (self.kind() == Kind::Symbol).then(|| self.text().trim_matches('|'))
    }

    /// The symbol that a list starts with.
    pub fn head(self) -> Option<&'s str> {
        self.children().next()?.symbol()
    }

    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault::new(self.span(), message)
    }

    pub fn name(self) -> Result<&'s str, Fault> {
        self.refuse_backslash()?;
        self.symbol().ok_or_else(|| self.fault("expected a name"))
    }

    /// SMT-LIB forbids it, and Z3 would take the rest of the name for commands.
    pub(super) fn refuse_backslash(self) -> Result<(), Fault> {
        match self.symbol() {
            Some(name) if name.contains('\\') => Err(self.fault("a name cannot hold a backslash")),
            _ => Ok(()),
        }
    }

    pub fn list(self) -> Result<Vec<Sexp<'s>>, Fault> {
        if self.kind() == Kind::List {
            Ok(self.items())
        } else {
            Err(self.fault("expected a list"))
        }
    }

    pub fn index(self) -> Result<u32, Fault> {
        self.text().parse().map_err(|_| self.fault("expected a whole number below 2^32"))
    }

    /// The tokens, brackets included, each with the expression that it belongs to.
    pub fn tokens(self) -> impl Iterator<Item = (&'s str, Sexp<'s>)> {
        let mut open: Vec<Sexp<'s>> = Vec::new();
        let mut rest = self.descendants().peekable();
        std::iter::from_fn(move || {
            let next = rest.peek().map_or(usize::MAX, |sexp| sexp.index);
            if let Some(list) = open.pop_if(|list| list.node().end <= next) {
                return Some((")", list));
            }
            let sexp = rest.next()?;
            if sexp.kind() == Kind::List {
                open.push(sexp);
                return Some(("(", sexp));
            }
            Some((sexp.text(), sexp))
        })
    }

    /// On one line, without comments, one space between neighbours.
    pub fn spelled(self) -> String {
        let mut text = String::new();
        let mut previous = "(";
        for (token, _) in self.tokens() {
            if previous != "(" && token != ")" {
                text.push(' ');
            }
            text.push_str(token);
            previous = token;
        }
        text
    }
}
