//! Terms under construction: each is checked for its types and its height as it is built.

use entail_logic::{Fault, Span};

use crate::limits::{DEPTH, SORT_SIZE};
use crate::{Head, Operation, Sort, Term, TermKind};

#[derive(Clone)]
pub(super) struct Typed {
    pub term: Term,
    pub height: usize,
}

pub(super) type Built = Result<Typed, Fault>;

/// As Viper writes it.
pub(super) fn type_name(sort: &Sort) -> String {
    match sort.element() {
        Some(element) => format!("Seq[{}]", type_name(element)),
        None => sort.to_string(),
    }
}

pub(super) fn check_nesting(sort: &Sort, span: Span) -> Result<(), Fault> {
    if std::iter::successors(Some(sort), |sort| sort.element()).count() > SORT_SIZE {
        return Err(Fault::new(span, format!("this type is nested more than {SORT_SIZE} deep")));
    }
    Ok(())
}

impl Typed {
    /// `below` is the height of the tallest term within.
    pub fn new(kind: TermKind, sort: Sort, span: Span, below: usize) -> Built {
        if below >= DEPTH {
            return Err(Fault::new(span, format!("this is more than {DEPTH} operators deep")));
        }
        check_nesting(&sort, span)?;
        Ok(Typed { term: Term { kind, sort, span }, height: below + 1 })
    }

    pub fn apply(head: Head, arguments: Vec<Typed>, sort: Sort, span: Span) -> Built {
        let below = arguments.iter().map(|argument| argument.height).max().unwrap_or(0);
        let arguments = arguments.into_iter().map(|argument| argument.term).collect();
        Typed::new(TermKind::Apply(head, arguments), sort, span, below)
    }

    pub fn builtin(name: &str, arguments: Vec<Typed>, sort: Sort, span: Span) -> Built {
        Typed::apply(Head::Builtin(name.into()), arguments, sort, span)
    }

    pub fn over(operation: Operation, element: Sort, arguments: Vec<Typed>, span: Span) -> Built {
        let (parameters, result) = operation.signature(&element);
        arguments
            .iter()
            .zip(&parameters)
            .try_for_each(|(argument, sort)| argument.must_be(sort))?;
        Typed::apply(Head::Operation(operation, element), arguments, result, span)
    }

    /// An operation whose first argument is a sequence.
    pub fn operation(operation: Operation, arguments: Vec<Typed>, span: Span) -> Built {
        let first = &arguments[0];
        let element = first.term.sort.element().ok_or_else(|| first.mismatch("a sequence"))?;
        Typed::over(operation, element.clone(), arguments, span)
    }

    /// `Seq(a, b, c)`, as a balanced tree so that a long one stays low.
    pub fn listing(element: &Sort, mut items: Vec<Typed>, span: Span) -> Built {
        let operation = match items.len() {
            0 => Operation::Empty,
            1 => Operation::Singleton,
            count => {
                let back = items.split_off(count.div_ceil(2));
                let front = Typed::listing(element, items, span)?;
                items = vec![front, Typed::listing(element, back, span)?];
                Operation::Append
            }
        };
        Typed::over(operation, element.clone(), items, span)
    }

    pub fn binary(operator: &str, left: Typed, right: Typed) -> Built {
        let span = left.term.span.to(right.term.span);
        let (name, operands, result) = match operator {
            "++" => return Typed::operation(Operation::Append, vec![left, right], span),
            "in" => return Typed::operation(Operation::Contains, vec![right, left], span),
            "!=" => return Typed::binary("==", left, right)?.negated(span),
            "==" if left.term.sort.element().is_some() => {
                return Typed::operation(Operation::Equal, vec![left, right], span);
            }
            "+" if left.term.sort.element().is_some() => {
                return Err(left.mismatch("`Int`").with_hint("join sequences with `++`"));
            }
            "==" => ("=", left.term.sort.clone(), Sort::Bool),
            "<==>" => ("=", Sort::Bool, Sort::Bool),
            "==>" => ("=>", Sort::Bool, Sort::Bool),
            "||" => ("or", Sort::Bool, Sort::Bool),
            "&&" => ("and", Sort::Bool, Sort::Bool),
            "<" | "<=" | ">" | ">=" => (operator, Sort::Int, Sort::Bool),
            "/" | "\\" => ("div", Sort::Int, Sort::Int),
            "%" => ("mod", Sort::Int, Sort::Int),
            _ => (operator, Sort::Int, Sort::Int),
        };
        left.must_be(&operands)?;
        right.must_be(&operands)?;
        Typed::builtin(name, vec![left, right], result, span)
    }

    pub fn negated(self, span: Span) -> Built {
        self.must_be(&Sort::Bool)?;
        Typed::builtin("not", vec![self], Sort::Bool, span)
    }

    pub fn must_be(&self, sort: &Sort) -> Result<(), Fault> {
        if self.term.sort == *sort {
            return Ok(());
        }
        Err(self.mismatch(&format!("`{}`", type_name(sort))))
    }

    fn mismatch(&self, wanted: &str) -> Fault {
        let found = type_name(&self.term.sort);
        Fault::new(self.term.span, format!("expected {wanted}, but this is `{found}`"))
    }
}
