//! Reads terms: literals, binders and annotations. Applications have a module of their own.

use super::commands::bindings;
use super::sorts::bit_vector;
use super::{Reader, count, list, name_of};
use crate::{Head, Meaning, Operation, Quantifier, Sort, Term, TermKind, limits};
use entail_logic::smtlib::{Kind, Sexp};
use entail_logic::{Fault, Span};

/// A term whose sort may still depend on where it stands.
pub(super) enum Argument {
    Sorted(Term),
    /// `Seq_empty` without `as`.
    Empty(Span),
}

impl Argument {
    pub fn sort(&self) -> Option<&Sort> {
        match self {
            Argument::Sorted(term) => Some(&term.sort),
            Argument::Empty(_) => None,
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Argument::Sorted(term) => term.span,
            Argument::Empty(span) => *span,
        }
    }

    pub fn fits(&self, wanted: &Sort) -> bool {
        match self.sort() {
            Some(sort) => sort == wanted || (sort, wanted) == (&Sort::Int, &Sort::Real),
            None => wanted.element().is_some(),
        }
    }
}

/// The argument as a term of the sort that `function`, or else its place, asks for.
pub(super) fn fitted(
    argument: Argument,
    wanted: &Sort,
    function: Option<&str>,
) -> Result<Term, Fault> {
    let span = argument.span();
    if !argument.fits(wanted) {
        let found = argument.sort().map_or("a sequence".into(), Sort::to_string);
        let message = match function {
            Some(name) => format!("`{name}` needs {wanted} here, but this is {found}"),
            None if *wanted == Sort::Bool => format!("expected a formula, but this is {found}"),
            None => format!("expected {wanted}, but this is {found}"),
        };
        return Err(Fault::new(span, message));
    }
    let kind = match argument {
        Argument::Sorted(term) if term.sort == *wanted => return Ok(term),
        Argument::Sorted(term) => TermKind::Apply(Head::Builtin("to_real".into()), vec![term]),
        Argument::Empty(_) => {
            let element = wanted.arguments()[0].clone();
            TermKind::Apply(Head::Operation(Operation::Empty, element), Vec::new())
        }
    };
    Ok(Term { kind, sort: wanted.clone(), span })
}

impl Reader {
    pub(super) fn term_of(&mut self, sexp: Sexp, wanted: &Sort) -> Result<Term, Fault> {
        fitted(self.argument(sexp)?, wanted, None)
    }

    fn term(&mut self, sexp: Sexp) -> Result<Term, Fault> {
        let argument = self.argument(sexp)?;
        self.settled(argument)
    }

    /// The argument as a term, where nothing around it tells its sort.
    pub(super) fn settled(&self, argument: Argument) -> Result<Term, Fault> {
        let span = match argument {
            Argument::Sorted(term) => return Ok(term),
            Argument::Empty(span) => span,
        };
        let mut declared = self.declared_operations.iter().filter(|it| it.0 == Operation::Empty);
        match (declared.next(), declared.next()) {
            (Some((_, element)), None) => fitted(argument, &Sort::sequence(element.clone()), None),
            _ => Err(Fault::new(span, "nothing here tells the sort of this empty sequence")
                .with_hint("write it as (as Seq_empty (Seq Int))")),
        }
    }

    pub(super) fn argument(&mut self, sexp: Sexp) -> Result<Argument, Fault> {
        if self.depth == limits::DEPTH {
            return Err(sexp.fault(format!("this is nested more than {} deep", limits::DEPTH)));
        }
        self.depth += 1;
        let items = sexp.items();
        // Bars make an ordinary name of a reserved word, so the text is compared.
        let read = match items.first().map(|head| head.text()) {
            Some("let") => self.let_term(sexp, &items).map(Argument::Sorted),
            Some("forall" | "exists") => self.quantifier(sexp, &items).map(Argument::Sorted),
            Some("!") => self.annotated(sexp, &items, None).map(Argument::Sorted),
            Some("as") => self.application(sexp, sexp, &[]),
            Some("_") => indexed_literal(sexp, &items).map(Argument::Sorted),
            Some(word @ ("match" | "lambda")) => Err(foreign(items[0], word)),
            Some(_) => self.application(sexp, items[0], &items[1..]),
            None => self.atom(sexp),
        };
        self.depth -= 1;
        read
    }

    fn atom(&mut self, sexp: Sexp) -> Result<Argument, Fault> {
        let (text, span) = (sexp.text(), sexp.span());
        let sort = match sexp.kind() {
            Kind::Numeral | Kind::Decimal => return number(sexp, text).map(Argument::Sorted),
            Kind::Hexadecimal => bit_vector(sexp, 4 * (text.len() as u64 - 2))?,
            Kind::Binary => bit_vector(sexp, text.len() as u64 - 2)?,
            Kind::String => Sort::named("String", Vec::new()),
            Kind::List | Kind::Keyword => return Err(sexp.fault("expected a term")),
            Kind::Symbol => return self.word(sexp),
        };
        Ok(Argument::Sorted(Term { kind: TermKind::Literal(text.into()), sort, span }))
    }

    fn word(&mut self, sexp: Sexp) -> Result<Argument, Fault> {
        let (name, span) = (name_of(sexp)?, sexp.span());
        if let Some(sort) = self.scope.variable(name) {
            let kind = TermKind::Variable(name.into());
            return Ok(Argument::Sorted(Term { kind, sort: sort.clone(), span }));
        }
        // Z3 reads -5 as a number.
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        let magnitude = sexp.text().strip_prefix('-').filter(|it| it.splitn(2, '.').all(digits));
        let Some(magnitude) = magnitude else { return self.application(sexp, sexp, &[]) };
        let magnitude = number(sexp, magnitude)?;
        let sort = magnitude.sort.clone();
        let kind = TermKind::Apply(Head::Builtin("-".into()), vec![magnitude]);
        Ok(Argument::Sorted(Term { kind, sort, span }))
    }

    fn let_term(&mut self, sexp: Sexp, items: &[Sexp]) -> Result<Term, Fault> {
        let &[_, pairs, body] = items else {
            return Err(sexp.fault("expected (let ((NAME TERM) ...) TERM)"));
        };
        let mut values = Vec::new();
        for (name, value) in bindings(pairs, "(NAME TERM)")? {
            values.push((name.to_string(), self.term(value)?));
        }
        let variables: Vec<_> =
            values.iter().map(|(name, value)| (name.clone(), value.sort.clone())).collect();
        self.scope.bind(&variables);
        let body = self.term(body)?;
        self.scope.unbind(&variables);
        if values.is_empty() {
            return Ok(body);
        }
        let sort = body.sort.clone();
        Ok(Term { kind: TermKind::Let(values, Box::new(body)), sort, span: sexp.span() })
    }

    fn quantifier(&mut self, sexp: Sexp, items: &[Sexp]) -> Result<Term, Fault> {
        let word = items[0].text();
        let (variables, body) = match *items {
            [_, variables, body] if variables.children().count() > 0 => (variables, body),
            _ => return Err(sexp.fault(format!("expected ({word} ((NAME SORT) ...) FORMULA)"))),
        };
        let variables = self.variables(variables)?;
        self.scope.bind(&variables);
        let mut hints = Hints::default();
        let body = match body.items() {
            items if items.first().is_some_and(|head| head.text() == "!") => fitted(
                Argument::Sorted(self.annotated(body, &items, Some(&mut hints))?),
                &Sort::Bool,
                None,
            )?,
            _ => self.term_of(body, &Sort::Bool)?,
        };
        self.scope.unbind(&variables);
        let Hints { patterns, no_patterns, name, weight } = hints;
        let universal = word == "forall";
        let quantifier =
            Quantifier { universal, variables, body, patterns, no_patterns, name, weight };
        let kind = TermKind::Quantifier(Box::new(quantifier));
        Ok(Term { kind, sort: Sort::Bool, span: sexp.span() })
    }

    /// `(! TERM :KEY VALUE ...)`. There are `hints` if it is the body of a quantifier.
    fn annotated(
        &mut self,
        sexp: Sexp,
        items: &[Sexp],
        mut hints: Option<&mut Hints>,
    ) -> Result<Term, Fault> {
        let &body = items.get(1).ok_or_else(|| sexp.fault("expected (! TERM :KEY VALUE ...)"))?;
        let mut term = self.term(body)?;
        let mut rest = items[2..].iter().copied().peekable();
        while let Some(key) = rest.next() {
            if key.kind() != Kind::Keyword {
                return Err(key.fault("expected an attribute, such as :pattern"));
            }
            let value = rest.next_if(|value| value.kind() != Kind::Keyword);
            let value = value.ok_or_else(|| key.fault(format!("`{}` needs a value", key.text())));
            match (key.text(), hints.as_deref_mut()) {
                (":named", _) => term = self.named(term, value?)?,
                (":pattern" | ":no-pattern" | ":qid" | ":weight", Some(hints)) => {
                    self.hint(hints, key.text(), value?)?
                }
                (":pattern" | ":no-pattern", None) => {
                    return Err(key.fault("a pattern belongs on the body of a quantifier"));
                }
                _ => {}
            }
        }
        Ok(term)
    }

    fn hint(&mut self, hints: &mut Hints, key: &str, value: Sexp) -> Result<(), Fault> {
        match key {
            // Z3 takes a single term without its list.
            ":pattern" if value.head().is_some() => hints.patterns.push(vec![self.term(value)?]),
            ":pattern" => {
                let terms = list(value)?.into_iter().map(|term| self.term(term));
                let terms: Vec<Term> = terms.collect::<Result<_, _>>()?;
                hints.patterns.extend((!terms.is_empty()).then_some(terms));
            }
            ":no-pattern" => hints.no_patterns.push(self.term(value)?),
            ":qid" => hints.name = Some(name_of(value)?.into()),
            _ => hints.weight = Some(count(value)?),
        }
        Ok(())
    }

    fn named(&mut self, term: Term, name: Sexp) -> Result<Term, Fault> {
        if matches!(term.kind, TermKind::Named(..)) {
            return Err(name.fault("this term has a name already"));
        }
        let is_bound_outside = |inner: &Term| match &inner.kind {
            TermKind::Variable(name) => self.scope.variable(name).is_some(),
            _ => false,
        };
        if term.descendants().any(is_bound_outside) {
            return Err(name.fault("a term with bound variables cannot have a name"));
        }
        let (sort, span) = (term.sort.clone(), term.span);
        let meaning =
            Meaning::Defined { parameters: Vec::new(), body: term.clone(), recursive: false };
        let id = self.add_function(name, Vec::new(), sort.clone(), meaning)?;
        Ok(Term { kind: TermKind::Named(Box::new(term), id), sort, span })
    }
}

/// What the attributes of a quantifier say.
#[derive(Default)]
struct Hints {
    patterns: Vec<Vec<Term>>,
    no_patterns: Vec<Term>,
    name: Option<String>,
    weight: Option<u32>,
}

fn number(at: Sexp, digits: &str) -> Result<Term, Fault> {
    let most = entail_logic::limits::NUMERAL_DIGITS;
    if digits.len() > most {
        return Err(at.fault(format!("a number has at most {most} digits")));
    }
    let sort = if digits.contains('.') { Sort::Real } else { Sort::Int };
    Ok(Term { kind: TermKind::Literal(digits.into()), sort, span: at.span() })
}

/// `(_ bv5 8)`.
fn indexed_literal(sexp: Sexp, items: &[Sexp]) -> Result<Term, Fault> {
    let is_value = |name: Sexp| {
        let digits = name.text().strip_prefix("bv").unwrap_or_default();
        !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit())
    };
    match *items {
        [_, name, width] if is_value(name) => {
            number(name, &name.text()[2..])?;
            let sort = bit_vector(sexp, count(width)?.into())?;
            Ok(Term { kind: TermKind::Literal(sexp.spelled()), sort, span: sexp.span() })
        }
        _ => Err(Fault::unsupported(sexp.span(), "this indexed constant")),
    }
}

pub(super) fn foreign(at: Sexp, name: &str) -> Fault {
    Fault::unsupported(at.span(), format_args!("`{name}`"))
}
