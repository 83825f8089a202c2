//! Reads a context with its predicates: from two texts, or from a script of checks as tools log it.

use crate::diagnostic::is_space;
use crate::formula::{check_limits, located_warnings};
use crate::smtlib::{Command, Reader, Syntax, after_exit, after_the_last_check, read_assertions};
use crate::{Diagnostic, Fault, Notation, Pool, Span, Symbol, Term, infix};

#[derive(Clone, Debug)]
pub struct Query {
    pub context: Term,
    /// Each with its line.
    pub predicates: Vec<(Term, usize)>,
    /// Symbols that had no declaration, so that their sorts were inferred.
    pub assumed: Vec<Symbol>,
    /// Those of the input, and those of the list.
    pub warnings: [Vec<Diagnostic>; 2],
}

/// A fault, with 0 if it is in the input and 1 if it is in the list.
type Read<T> = Result<T, (usize, Fault)>;

/// Without a list, or with a blank one, the input's checks are the predicates. An error comes with
/// 0 if it is in the input and 1 if it is in the list.
pub fn read_query(
    pool: &mut Pool,
    input: &str,
    list: Option<&str>,
    notation: Option<Notation>,
) -> Result<Query, (usize, Diagnostic)> {
    let is_blank = |text: &str| text.chars().all(is_space);
    let list = list.filter(|list| !is_blank(list));
    let texts = [input, list.unwrap_or_default()];
    let of_input = notation.unwrap_or_else(|| Notation::of(input));
    let read = match list {
        Some(list) => {
            read_list(pool, texts, [of_input, notation.unwrap_or_else(|| notation_of_list(list))])
        }
        None if is_blank(input) => {
            let fault = Fault::new(Span::default(), "there is no context here");
            Err((0, fault.with_hint("write one, such as x >= 1 && x <= 5")))
        }
        None if of_input == Notation::Infix => read_list(pool, texts, [Notation::Infix; 2]),
        None => read_log(pool, input).map_err(|fault| (0, fault)),
    };
    read.map_err(|(index, fault)| (index, fault.locate(texts[index])))
}

/// A list may start with lines that read alike in both notations, such as a lone name.
fn notation_of_list(list: &str) -> Notation {
    let is_smtlib = |text: &str| Notation::of(text) == Notation::SmtLib;
    let is_telling = |line: &&str| line.trim_start_matches(is_space).starts_with('(');
    let goes_on_as_smtlib =
        || list.split(['\n', '\r']).filter(is_telling).any(is_smtlib) && !infix::parses(list);
    if is_smtlib(list) || goes_on_as_smtlib() { Notation::SmtLib } else { Notation::Infix }
}

fn read_list(pool: &mut Pool, [input, list]: [&str; 2], notations: [Notation; 2]) -> Read<Query> {
    let (in_input, in_list) = (|fault| (0, fault), |fault| (1, fault));
    let (context, predicates) = match notations {
        [Notation::Infix, Notation::Infix] => {
            let mut both = infix::read_with_list(pool, &[input], Some(list))?;
            (both.remove(0), both.remove(0))
        }
        [Notation::Infix, Notation::SmtLib] => {
            let context = infix::read(pool, &[input])?.remove(0);
            (context, read_assertions(&mut Reader::new(pool), list).map_err(in_list)?)
        }
        [Notation::SmtLib, of_list] => {
            let mut reader = Reader::new(pool);
            let context = read_assertions(&mut reader, input).map_err(in_input)?;
            let predicates = match of_list {
                Notation::SmtLib => read_assertions(&mut reader, list),
                Notation::Infix => read_infix_after(reader, list),
            };
            (context, predicates.map_err(in_list)?)
        }
    };
    Ok(Query {
        context: context.term,
        predicates: with_lines(list, predicates.parts),
        assumed: [context.assumed, predicates.assumed].concat(),
        warnings: [context.warnings, predicates.warnings],
    })
}

/// Infix cannot see a script's definitions, and must not take one for a new symbol.
fn read_infix_after(reader: Reader, list: &str) -> Result<crate::Formula, Fault> {
    let defined = reader.defined_names();
    let pool = reader.pool;
    let formula =
        infix::read_with_list(pool, &[], Some(list)).map_err(|(_, fault)| fault)?.remove(0);
    let Some(&clash) = formula.assumed.iter().find(|&&s| defined.contains(pool.name(s))) else {
        return Ok(formula);
    };
    let user = formula.parts.iter().find(|(part, _)| pool.symbols(&[*part]).contains(&clash));
    let message = format!("infix cannot use `{}`, which the script defines", pool.name(clash));
    let fault = Fault::new(user.map_or(Span::default(), |&(_, span)| span), message);
    Err(fault.with_hint("write the predicates in SMT-LIB"))
}

struct Assertion {
    term: Term,
    span: Span,
    level: u64,
    /// The assertion under it on the stack.
    below: Option<usize>,
    /// How many are on the stack with it on top.
    height: usize,
}

struct Check {
    top: Option<usize>,
    assumptions: Vec<Term>,
    span: Span,
}

/// The context is what all checks share. A check's predicate is all else that it asks.
fn read_log(pool: &mut Pool, text: &str) -> Result<Query, Fault> {
    let syntax = Syntax::parse(text)?;
    let mut reader = Reader::new(pool);
    let (mut assertions, mut checks) = (Vec::<Assertion>::new(), Vec::new());
    let mut stack: Vec<usize> = Vec::new();
    // Heights of the stack: what every check has kept, what has stood since the first check, and
    // the most that lay outside the innermost scope of a check.
    let (mut shared, mut lowest, mut outer) = (usize::MAX, usize::MAX, 0);
    for sexp in syntax.top_level() {
        let span = sexp.span();
        let command = if reader.is_lone_term(sexp) {
            Command::Assert(reader.formula(sexp)?)
        } else {
            reader.command(sexp)?
        };
        let level = reader.level();
        match command {
            Command::Assert(term) => {
                let (below, height) = (stack.last().copied(), stack.len() + 1);
                stack.push(assertions.len());
                assertions.push(Assertion { term, span, level, below, height });
            }
            Command::Check(assumptions) => {
                lowest = lowest.min(stack.len());
                shared = lowest;
                let is_outer =
                    |&a: &usize| assertions[a].level < level.max(1) || !assumptions.is_empty();
                outer = outer.max(stack.partition_point(is_outer));
                checks.push(Check { top: stack.last().copied(), assumptions, span });
            }
            Command::Pop(_) => {
                stack.truncate(stack.partition_point(|&a| assertions[a].level <= level))
            }
            Command::Reset => stack.clear(),
            Command::Exit => break,
            Command::Push(_) | Command::Other => {}
        }
        if !checks.is_empty() {
            lowest = lowest.min(stack.len());
        }
    }
    let height = if checks.is_empty() { stack.len() } else { shared.min(outer) };
    let top = checks.first().map_or(stack.last().copied(), |check| check.top);
    let under = std::iter::successors(top.map(|a| &assertions[a]), |a| Some(&assertions[a.below?]));
    let mut context: Vec<Term> = under.filter(|a| a.height <= height).map(|a| a.term).collect();
    context.reverse();
    let is_unchecked =
        |it: &&Assertion| checks.last().is_some_and(|last| last.span.end <= it.span.start);
    let unchecked = assertions.iter().find(is_unchecked).map(|it| after_the_last_check(it.span));
    let left_out = unchecked.into_iter().chain(after_exit(&syntax)).collect();
    let warnings = [located_warnings(text, left_out), Vec::new()];
    let predicates = predicates_above(pool, height, &assertions, checks)?;
    let predicates = with_lines(text, predicates);
    Ok(Query { context: pool.and(context), predicates, assumed: Vec::new(), warnings })
}

/// What each check asks beyond the lowest `height` assertions.
fn predicates_above(
    pool: &mut Pool,
    height: usize,
    assertions: &[Assertion],
    checks: Vec<Check>,
) -> Result<Vec<(Term, Span)>, Fault> {
    // Built on one another, so that a stack which only grows takes linear space.
    let mut conjunctions: Vec<Term> = Vec::new();
    for assertion in assertions {
        let below = assertion.below.map(|below| conjunctions[below]);
        let own = (assertion.height > height).then_some(assertion.term);
        let conjunction = pool.and(below.into_iter().chain(own));
        check_limits(pool, conjunction).map_err(|why| Fault::new(assertion.span, why))?;
        conjunctions.push(conjunction);
    }
    let predicate = |Check { top, assumptions, span }| {
        let own = top.filter(|&top| assertions[top].height > height);
        let place = own.filter(|_| assumptions.is_empty()).map_or(span, |own| assertions[own].span);
        (pool.and(own.map(|own| conjunctions[own]).into_iter().chain(assumptions)), place)
    };
    Ok(checks.into_iter().map(predicate).collect())
}

fn with_lines(text: &str, parts: Vec<(Term, Span)>) -> Vec<(Term, usize)> {
    let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at);
    let breaks: Vec<usize> = breaks.filter(|&at| !text[at..].starts_with("\r\n")).collect();
    let line = |span: Span| breaks.partition_point(|&at| at < span.start) + 1;
    parts.into_iter().map(|(term, span)| (term, line(span))).collect()
}
