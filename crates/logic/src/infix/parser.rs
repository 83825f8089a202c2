//! Parses infix text: the place in the tokens, statements, declarations and sorts.

use rustc_hash::FxHashMap;

use super::ast::{Declaration, Expr, ExprId, Form, Program};
use super::known::operator_word;
use super::lexer::{Kind, Token};
use super::operators::Precedence;
use super::values::named_sort;
use crate::{Fault, Pool, Sort, Span, limits};

pub(super) type Parsed<T = ExprId> = Result<T, Fault>;

pub(super) struct Parser<'t> {
    pub(super) text: &'t str,
    tokens: Vec<Token<'t>>,
    pub(super) next: usize,
    pub(super) program: Program<'t>,
    /// What `let` and quantifiers have bound. The innermost meaning is last.
    pub(super) locals: FxHashMap<&'t str, Vec<ExprId>>,
    pub(super) declared: FxHashMap<&'t str, Sort>,
    depth: usize,
    /// Outside brackets, the end of a line can end a statement.
    pub(super) open_brackets: usize,
    /// The text has a formula per line, so a line that starts with `-` starts a new one.
    pub(super) is_list: bool,
    /// The datatypes that the text names.
    datatypes: FxHashMap<&'t str, Sort>,
}

/// `pool` has the names that other texts have declared.
pub(super) fn parse<'t>(
    text: &'t str,
    tokens: Vec<Token<'t>>,
    is_list: bool,
    pool: &Pool,
) -> Parsed<Program<'t>> {
    let is_declared = |token: &Token<'t>| match token.kind {
        Kind::Name(name) => pool.lookup(name).map(|it| (name, pool.signature(it).sort.clone())),
        _ => None,
    };
    let is_datatype = |token: &Token<'t>| match token.kind {
        Kind::Name(name) => {
            Some((name, pool.named_sort(name).filter(|it| it.datatype().is_some())?.clone()))
        }
        _ => None,
    };
    let mut parser = Parser {
        text,
        datatypes: tokens.iter().filter_map(is_datatype).collect(),
        declared: tokens.iter().filter_map(is_declared).collect(),
        tokens,
        next: 0,
        program: Program::default(),
        locals: FxHashMap::default(),
        depth: 0,
        open_brackets: 0,
        is_list,
    };
    let mut formulas_above = 0;
    while parser.peek().kind != Kind::End {
        let first = parser.next;
        if parser.peek().starts_line {
            formulas_above = parser.program.statements.len();
        }
        let parsed = parser.statement();
        if is_list {
            parser.keep_to_line(first, formulas_above)?;
        }
        parsed?;
        if !(parser.eat(";") || parser.peek().starts_line) {
            return Err(parser.expected("an operator"));
        }
    }
    Ok(Program { text, tokens: parser.tokens, ..parser.program })
}

impl<'t> Parser<'t> {
    pub(super) fn peek(&self) -> Token<'t> {
        self.tokens[self.next]
    }

    /// Refuses a statement, from the token `first` on, that is not alone on one line.
    fn keep_to_line(&self, first: usize, formulas_above: usize) -> Parsed<()> {
        let read = &self.tokens[first..self.next];
        let (span, problem) = match read.windows(2).find(|pair| pair[1].starts_line) {
            Some([_, next]) if next.binary().is_some() && next.kind != Kind::Mark("-") => {
                (next.span, "this line continues the one above")
            }
            Some(pair) => (pair[0].span, "this line is unfinished"),
            None if self.program.statements.len() > formulas_above + 1 => {
                (read[0].span, "this is a second formula on its line")
            }
            None => return Ok(()),
        };
        let fault = Fault::new(span, format!("{problem}, but each line is one predicate"));
        Err(fault.with_hint("write each predicate whole, on a line of its own"))
    }

    /// Whether the user has given the name at this place a meaning.
    pub(super) fn is_own(&self, name: &str, span: Span) -> bool {
        self.is_in_backticks(span)
            || self.declared.contains_key(name)
            || self.locals.get(name).is_some_and(|meanings| !meanings.is_empty())
    }

    /// The next token as an operator, which a word such as `AND` is unless it is the user's own.
    pub(super) fn peek_operator(&self) -> Option<&'static str> {
        let token = self.peek();
        match token.kind {
            Kind::Mark(mark) => Some(mark),
            Kind::Name(name) => operator_word(name).filter(|&mark| {
                let next = self.tokens[self.next + 1];
                let is_call = next.kind == Kind::Mark("(") && next.span.start == token.span.end;
                let starts_call = is_call && (token.starts_line || mark == "!");
                !starts_call && !self.is_own(name, token.span)
            }),
            _ => None,
        }
    }

    pub(super) fn ahead(&self, by: usize) -> Kind<'t> {
        self.tokens.get(self.next + by).map_or(Kind::End, |token| token.kind)
    }

    pub(super) fn eat(&mut self, mark: &'static str) -> bool {
        let found = self.peek().kind == Kind::Mark(mark);
        self.next += usize::from(found);
        found
    }

    /// A bracket that follows with no space between.
    pub(super) fn eat_attached(&mut self, mark: &'static str) -> bool {
        self.tokens[self.next - 1].span.end == self.peek().span.start && self.eat(mark)
    }

    pub(super) fn expected(&self, what: &str) -> Fault {
        let token = self.peek();
        let found = match token.kind {
            Kind::End => "the text ends".to_string(),
            _ => format!("found `{}`", token.span.of(self.text)),
        };
        Fault::new(token.span, format!("expected {what}, but {found}"))
    }

    pub(super) fn expect(&mut self, mark: &'static str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    pub(super) fn name(&mut self) -> Parsed<(&'t str, Span)> {
        let Token { kind: Kind::Name(name), span, .. } = self.peek() else {
            return Err(self.expected("a name"));
        };
        self.next += 1;
        Ok((name, span))
    }

    /// A name in backticks is the user's own, whatever it spells.
    pub(super) fn is_in_backticks(&self, name: Span) -> bool {
        name.of(self.text).starts_with('`')
    }

    pub(super) fn index(&mut self) -> Parsed<u32> {
        let index =
            self.peek().span.of(self.text).parse().map_err(|_| self.expected("a whole number"))?;
        self.next += 1;
        Ok(index)
    }

    pub(super) fn separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::INFIX_DEPTH {
            return Err(Fault::new(
                self.peek().span,
                format!("infix nests at most {} deep", self.depth),
            ));
        }
        self.depth += 1;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    /// What stands between a bracket that was just read and its `closing` one.
    pub(super) fn bracketed<T>(
        &mut self,
        closing: &'static str,
        inner: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let opening = self.tokens[self.next - 1].span;
        self.open_brackets += 1;
        let parsed = inner(self)?;
        self.open_brackets -= 1;
        if self.peek().kind == Kind::End {
            return Err(Fault::new(
                opening,
                format!("this `{}` is never closed", opening.of(self.text)),
            ));
        }
        self.expect(closing).map(|()| parsed)
    }

    /// Adds an expression that runs from `start` to the last token read.
    pub(super) fn add(&mut self, form: Form<'t>, operands: Vec<ExprId>, start: Span) -> ExprId {
        let span = start.to(self.tokens[self.next - 1].span);
        self.program.exprs.push(Expr { form, operands, span });
        self.program.exprs.len() - 1
    }

    fn statement(&mut self) -> Parsed<()> {
        let (names, parameters, sort) = match (self.ahead(0), self.ahead(1)) {
            (Kind::Name(first), Kind::Name(_))
                if named_sort(first).is_some() && !self.is_in_backticks(self.peek().span) =>
            {
                let sort = self.sort()?;
                (self.separated(Self::name)?, Vec::new(), sort)
            }
            (Kind::Name("datatype"), Kind::Name(_)) if !self.tokens[self.next + 1].starts_line => {
                let span = self.name()?.1;
                let fault = Fault::unsupported(span, "declaring a datatype in infix");
                let hint = "write this formula in SMT-LIB, with `declare-datatypes`";
                return self.sort()?.datatype().map(drop).ok_or_else(|| fault.with_hint(hint));
            }
            (Kind::Name(_), Kind::Mark(":" | ",")) => {
                let names = self.separated(Self::name)?;
                self.expect(":")?;
                let mut parameters = Vec::new();
                if self.eat("(") {
                    parameters = self.bracketed(")", |parser| parser.separated(Self::sort))?;
                    self.expect("->")?;
                }
                (names, parameters, self.sort()?)
            }
            _ => return self.formula_or_definition(),
        };
        for (name, span) in names {
            let (parameters, sort) = (parameters.clone(), sort.clone());
            self.declared.insert(name, sort.clone());
            self.program.declarations.push(Declaration { name, span, parameters, sort });
        }
        Ok(())
    }

    fn formula_or_definition(&mut self) -> Parsed<()> {
        if self.eat("let") {
            let names = self.separated(Self::definition)?;
            if !self.eat("in") {
                return Ok(());
            }
            let body = self.expression(Precedence::Loosest)?;
            names.iter().for_each(|name| self.unbind(name));
            self.program.statements.push(body);
        } else {
            let formula = self.expression(Precedence::Loosest)?;
            self.program.statements.push(formula);
        }
        Ok(())
    }

    /// `NAME = EXPRESSION`, which is then bound.
    pub(super) fn definition(&mut self) -> Parsed<&'t str> {
        let (name, _) = self.name()?;
        self.expect("==")?;
        let value = self.expression(Precedence::Loosest)?;
        self.locals.entry(name).or_default().push(value);
        Ok(name)
    }

    pub(super) fn unbind(&mut self, name: &str) {
        self.locals.get_mut(name).map(Vec::pop);
    }

    pub(super) fn sort(&mut self) -> Parsed<Sort> {
        if self.eat("[") {
            let index = self.nested(|parser| parser.bracketed("]", Self::sort))?;
            return Ok(Sort::array(index, self.nested(Self::sort)?));
        }
        let (name, span) = self.name().map_err(|_| self.expected("a sort"))?;
        let is_sequence = name.eq_ignore_ascii_case("seq") && self.peek().kind == Kind::Mark("[");
        if let Some(generic) = self
            .datatypes
            .get(name)
            .cloned()
            .or(is_sequence.then(|| Sort::sequence(Sort::parameter(0))))
        {
            let mut arguments = Vec::new();
            if self.eat_attached("[") {
                arguments = self.nested(|parser| {
                    parser.bracketed("]", |parser| parser.separated(Self::sort))
                })?;
            }
            return match generic.arguments().len() {
                count if count == arguments.len() => Ok(generic.instance(&arguments, None)),
                count => {
                    Err(Fault::new(span, format!("the sort `{name}` takes {count} arguments")))
                }
            };
        } else if self.is_in_backticks(span) {
            return Ok(Sort::Declared(name.to_string().into()));
        }
        let declared = || {
            name.starts_with(char::is_uppercase)
                .then(|| Ok(Sort::Declared(name.to_string().into())))
        };
        let hint = "use bool, int, real, bv32, float64, string, seq[int], an array such as [int]int, or a capitalised name of your own";
        let unknown = || Fault::new(span, format!("unknown sort `{name}`")).with_hint(hint);
        named_sort(name)
            .or_else(declared)
            .ok_or_else(unknown)?
            .map_err(|error| Fault::new(span, error.message))
    }
}
