//! Builds terms, and checks their types as Viper names them.

use entail_logic::{Fault, Op, Sort, Span, Term, Value, check_limits};

use super::Reader;
use crate::{CommandKind, Gap, Operation};

#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub term: Term,
    pub span: Span,
}

pub(super) type Built = Result<Typed, Fault>;

/// As Viper writes it.
fn type_name(sort: &Sort) -> String {
    match sort.element() {
        Some(element) => format!("Seq[{}]", type_name(element)),
        None => sort.to_string(),
    }
}

pub(super) fn sequence_of(element: Sort, span: Span) -> Result<Sort, Fault> {
    Sort::sequence(element).checked_size().map_err(|error| Fault::new(span, error.message))
}

impl Reader<'_> {
    pub(super) fn type_of(&self, typed: Typed) -> Sort {
        self.script.pool.sort(typed.term).clone()
    }

    /// The arguments must have the right types.
    pub(super) fn apply(&mut self, op: Op, arguments: &[Typed], span: Span) -> Built {
        let args: Vec<Term> = arguments.iter().map(|argument| argument.term).collect();
        let term = self.script.pool.app(op, &args);
        let term = self.opened(term, span).unwrap_or(term);
        check_limits(&self.script.pool, term).map_err(|why| Fault::new(span, why))?;
        Ok(Typed { term, span })
    }

    /// If the term may fall into the open gap: the same, with a value of its own there.
    fn opened(&mut self, term: Term, span: Span) -> Option<Term> {
        let (gap, pool) = (self.open_gap?, &mut self.script.pool);
        let &[left, right] = pool.args(term) else { return None };
        let zero = pool.int(0);
        let is_defined = match (gap, pool.op(term), Operation::of(pool, term)) {
            (Gap::DivisionByZero, Op::Div | Op::Mod, _)
                if right == zero || pool.value(right).and_then(Value::as_int).is_none() =>
            {
                pool.app(Op::Distinct, &[right, zero])
            }
            (Gap::IndexOutOfRange, _, Some((Operation::Index, element))) => {
                let element = element.clone();
                let length = Op::Apply(Operation::Length.symbol(pool, &element));
                let length = pool.app(length, &[left]);
                let bounds = [pool.app(Op::Le, &[zero, right]), pool.app(Op::Lt, &[right, length])];
                pool.and(bounds)
            }
            _ => return None,
        };
        let symbol = pool.fresh_symbol("any", &[], pool.sort(term).clone());
        let any = pool.variable(symbol);
        let opened = pool.ite(is_defined, term, any);
        self.has_opened = true;
        self.emit(CommandKind::Declare(symbol), span);
        Some(opened)
    }

    pub(super) fn over(
        &mut self,
        operation: Operation,
        element: &Sort,
        arguments: &[Typed],
        span: Span,
    ) -> Built {
        sequence_of(element.clone(), span)?;
        let parameters = operation.signature(element).0;
        arguments.iter().zip(&parameters).try_for_each(|(&it, sort)| self.must_be(it, sort))?;
        let symbol = operation.symbol(&mut self.script.pool, element);
        self.apply(Op::Apply(symbol), arguments, span)
    }

    /// An operation whose first argument is a sequence.
    pub(super) fn operation(
        &mut self,
        operation: Operation,
        arguments: &[Typed],
        span: Span,
    ) -> Built {
        let sort = self.type_of(arguments[0]);
        let element = sort.element().ok_or_else(|| self.mismatch(arguments[0], "a sequence"))?;
        self.over(operation, element, arguments, span)
    }

    /// `Seq(a, b, c)`, as a balanced tree so that a long one stays low.
    pub(super) fn listed(&mut self, element: &Sort, items: &[Typed], span: Span) -> Built {
        match items.split_at(items.len().div_ceil(2)) {
            ([], _) => self.over(Operation::Empty, element, items, span),
            (_, []) => self.over(Operation::Singleton, element, items, span),
            (front, back) => {
                let halves =
                    [self.listed(element, front, span)?, self.listed(element, back, span)?];
                self.over(Operation::Append, element, &halves, span)
            }
        }
    }

    pub(super) fn binary(&mut self, operator: &str, left: Typed, right: Typed) -> Built {
        let (span, sort) = (left.span.to(right.span), self.type_of(left));
        let (op, operands) = match operator {
            "++" => return self.operation(Operation::Append, &[left, right], span),
            "in" => return self.operation(Operation::Contains, &[right, left], span),
            "!=" => return self.binary("==", left, right).and_then(|it| self.negated(it, span)),
            "==" if sort.element().is_some() => {
                return self.operation(Operation::Equal, &[left, right], span);
            }
            "+" if sort.element().is_some() => {
                return Err(self.mismatch(left, "`Int`").with_hint("join sequences with `++`"));
            }
            "==" => (Op::Eq, sort),
            "<==>" => (Op::Eq, Sort::Bool),
            "==>" => (Op::Implies, Sort::Bool),
            "||" => (Op::Or, Sort::Bool),
            "&&" => (Op::And, Sort::Bool),
            "/" | "\\" => (Op::Div, Sort::Int),
            "%" => (Op::Mod, Sort::Int),
            _ => (Op::from_name(operator, &[]).expect("the others are as in SMT-LIB"), Sort::Int),
        };
        self.must_be(left, &operands)?;
        self.must_be(right, &operands)?;
        self.apply(op, &[left, right], span)
    }

    pub(super) fn negated(&mut self, formula: Typed, span: Span) -> Built {
        self.must_be(formula, &Sort::Bool)?;
        self.apply(Op::Not, &[formula], span)
    }

    pub(super) fn must_be(&self, typed: Typed, sort: &Sort) -> Result<(), Fault> {
        if self.type_of(typed) == *sort {
            return Ok(());
        }
        Err(self.mismatch(typed, &format!("`{}`", type_name(sort))))
    }

    fn mismatch(&self, typed: Typed, wanted: &str) -> Fault {
        let found = type_name(&self.type_of(typed));
        Fault::new(typed.span, format!("expected {wanted}, but this is `{found}`"))
    }
}
