//! Turns parsed infix into terms, checking their sorts.

use num_traits::Signed;

use super::ast::{Expr, Form, Program};
use super::inference::Inference;
use super::members::members;
use super::operators::{Binary, Precedence};
use super::sort_text;
use crate::formula::check_limits;
use crate::smtlib::{apply_leniently, apply_named, is_core};
use crate::{Fault, Formula, Op, Pool, Sort, SortError, Symbol, Term, Value};

type Built = Result<Term, SortError>;

/// The formula, and the term of each expression. `index` is the program's place in the inference.
pub(super) fn build<'t>(
    pool: &mut Pool,
    inference: &mut Inference<'t>,
    index: usize,
    program: &Program<'t>,
) -> Result<(Formula, Vec<Term>), Fault> {
    Builder { pool, inference, index, program, terms: Vec::new(), assumed: Vec::new() }.formula()
}

pub(super) fn declare(pool: &mut Pool, program: &Program) -> Result<(), Fault> {
    for declaration in &program.declarations {
        refuse_core_name(declaration.name).map_err(|e| Fault::new(declaration.span, e.message))?;
        if !members(pool, declaration.name).is_empty() {
            return Err(Fault::new(
                declaration.span,
                format!("`{}` belongs to a datatype", declaration.name),
            ));
        } else if let Err(known) =
            pool.declare(declaration.name, &declaration.parameters, declaration.sort.clone())
        {
            let (name, sort) = (declaration.name, sort_text(&pool.signature(known).sort));
            return Err(Fault::new(
                declaration.span,
                format!("`{name}` was declared before, as {sort}"),
            ));
        }
    }
    Ok(())
}

/// No SMT-LIB script could declare it.
fn refuse_core_name(name: &str) -> Result<(), SortError> {
    if is_core(name) {
        return Err(SortError::new(format!("`{name}` is built in and cannot be a name")));
    }
    Ok(())
}

struct Builder<'a, 't> {
    pool: &'a mut Pool,
    inference: &'a mut Inference<'t>,
    index: usize,
    program: &'a Program<'t>,
    /// One for each expression so far.
    terms: Vec<Term>,
    assumed: Vec<Symbol>,
}

impl Builder<'_, '_> {
    fn formula(mut self) -> Result<(Formula, Vec<Term>), Fault> {
        let exprs = &self.program.exprs;
        for expr in exprs {
            let term = self.expression(expr).map_err(|error| {
                let blamed = error.operand.and_then(|operand| expr.operands.get(operand));
                Fault::new(blamed.map_or(expr.span, |&operand| exprs[operand].span), error.message)
            })?;
            check_limits(self.pool, term).map_err(|why| Fault::new(expr.span, why))?;
            // A regular expression has no value, so a model could give none to a name.
            let has_regex = |&part: &Term| self.pool.sort(part).mentions(&|it| *it == Sort::Regex);
            if matches!(self.pool.op(term), Op::Apply(_) | Op::ConstArray(_))
                && self.pool.args(term).iter().chain([&term]).any(has_regex)
            {
                let fault = Fault::unsupported(expr.span, "an unknown regular expression");
                return Err(
                    fault.with_hint("name one with `let`, or make one with str.to_re(\"ab\")")
                );
            }
            self.terms.push(term);
        }
        let parts: Vec<_> =
            self.program.statements.iter().map(|&s| (self.terms[s], exprs[s].span)).collect();
        if let Some(&(term, span)) = parts.iter().find(|&&(term, _)| !self.pool.is_bool(term)) {
            let fault = Fault::new(
                span,
                format!("expected a formula, but this is {}", sort_text(self.pool.sort(term))),
            );
            return Err(fault.with_hint("compare it with something, as in x + 1 > 0"));
        }
        let term = self.pool.and(parts.iter().map(|&(term, _)| term));
        let (assumed, warnings) = (self.assumed, Vec::new());
        Ok((Formula { term, parts, assumed, is_script: false, warnings }, self.terms))
    }

    fn inferred_sort(&mut self) -> Sort {
        self.inference.sort_of(self.index, self.terms.len())
    }

    fn expression(&mut self, expr: &Expr) -> Built {
        let mut args: Vec<Term> =
            expr.operands.iter().map(|&operand| self.terms[operand]).collect();
        let op = match &expr.form {
            // A number stays as written until an operator takes it and tells its sort.
            Form::Number(value) | Form::Literal(value) => {
                return Ok(self.pool.literal(value.clone()));
            }
            Form::Alias => return Ok(args[0]),
            Form::Binder(name, _) => {
                let sort = self.inferred_sort();
                return Ok(self.pool.bound_variable(name, sort));
            }
            Form::Name(name, indices) => return self.application(expr, name, indices, args),
            Form::Binary(binary) => return self.binary(expr, binary, args),
            Form::Minus if self.pool.sort(args[0]).width().is_some() => Op::BvNeg,
            Form::Minus => Op::Neg,
            Form::Extremum(order) => return self.extremum(expr, order, args),
            Form::Chain => Op::And,
            Form::Not => Op::Not,
            Form::Complement if self.pool.is_bool(args[0]) => Op::Not,
            Form::Quantifier(op) => *op,
            Form::Extract(high, low) => Op::Extract(*high, *low),
            Form::Complement => {
                self.unite(expr, &mut args, 0)?;
                Op::BvNot
            }
            Form::IfThenElse => {
                self.unite(expr, &mut args, 1)?;
                Op::Ite
            }
            Form::Select | Form::Store => {
                if let Sort::Array(parts) = self.pool.sort(args[0]).clone() {
                    self.adapt_all(expr, &mut args, 1, [&parts.0, &parts.1])?;
                }
                if args.len() == 2 { Op::Select } else { Op::Store }
            }
            Form::ConstArray => {
                let sort = self.inferred_sort();
                if let Sort::Array(parts) = &sort {
                    self.adapt_all(expr, &mut args, 0, [&parts.1])?;
                }
                self.pool.const_array_op(sort)
            }
        };
        apply_leniently(self.pool, op, &args)
    }

    fn application(
        &mut self,
        expr: &Expr,
        name: &str,
        indices: &[u32],
        mut args: Vec<Term>,
    ) -> Built {
        let inferred = self.inferred_sort();
        let meanings = members(self.pool, name).into_iter();
        let told = args.is_empty().then_some(&inferred);
        if let Some(applied) =
            meanings.map(|it| it.apply(self.pool, name, told, &args)).reduce(Result::or)
        {
            return applied;
        } else if name == "seq.empty" && args.is_empty() && self.pool.lookup(name).is_none() {
            let untold = || SortError::new("nothing here tells the sort of `seq.empty`");
            return Ok(self.pool.literal(Value::empty(inferred.element().ok_or_else(untold)?)));
        }
        let Some((parameters, sort)) =
            self.inference.signature_of(name).filter(|_| indices.is_empty())
        else {
            let first_alike = usize::from(name == "ite");
            let has_alike = name.starts_with("bv") || name == "distinct" || name == "ite";
            if has_alike && args.len() > first_alike {
                self.unite(expr, &mut args, first_alike)?;
            }
            let unknown = || Err(SortError::new(format!("`{name}` does not take these indices")));
            return apply_named(self.pool, name, indices, &args).unwrap_or_else(unknown);
        };
        refuse_core_name(name)?;
        let symbol = self.pool.lookup(name).unwrap_or_else(|| {
            self.assumed.push(self.pool.fresh_symbol(name, &parameters, sort));
            self.assumed[self.assumed.len() - 1]
        });
        self.adapt_all(expr, &mut args, 0, &parameters)?;
        apply_leniently(self.pool, Op::Apply(symbol), &args)
    }

    fn extremum(&mut self, expr: &Expr, order: &Binary, mut args: Vec<Term>) -> Built {
        let written = args.clone();
        self.unite(expr, &mut args, 0)?;
        self.refuse_sign_changes(order, &written, &args)?;
        let unfit = || SortError::new("`min` and `max` take numbers or bit-vectors of one sort");
        let sort = self.pool.sort(args[0]);
        let op = order.on(sort).filter(|_| *sort != Sort::String).ok_or_else(unfit)?;
        args[1..].iter().try_fold(args[0], |best, &next| {
            let stays = apply_leniently(self.pool, op, &[best, next]).map_err(|_| unfit())?;
            apply_leniently(self.pool, Op::Ite, &[stays, best, next])
        })
    }

    fn binary(&mut self, expr: &Expr, binary: &Binary, mut args: Vec<Term>) -> Built {
        if !binary.is_connective()
            && !matches!(binary.precedence, Precedence::Concat | Precedence::Power)
        {
            let written = args.clone();
            self.unite(expr, &mut args, 0)?;
            if binary.is_signed() {
                self.refuse_sign_changes(binary, &written, &args)?;
            }
        }
        let sort = self.pool.sort(args[0]).clone();
        let mark = binary.mark;
        if sort == Sort::String
            && matches!(mark, ">" | ">=")
            && args.iter().all(|&it| *self.pool.sort(it) == sort)
        {
            args.reverse();
        }
        let problem = match (binary.on(&sort), mark, &sort) {
            (_, "^", Sort::Int | Sort::Real) if self.pool.value(args[1]).is_some() => {
                return apply_named(self.pool, mark, &[], &args).unwrap_or(Ok(args[0]));
            }
            (_, "^", _) => {
                "`^` is a power with a number as its exponent; for exclusive or, write `a xor b` or `bvxor(a, b)`".to_string()
            }
            (_, "/", Sort::Int)
                if args.iter().all(|&arg| *self.pool.sort(arg) == Sort::Int)
                    && args.iter().any(|&arg| self.pool.value(arg).is_none()) =>
            {
                "`/` on integers could round or not; write `div`, or declare the name `real`"
                    .to_string()
            }
            (_, "<->", sort) if *sort != Sort::Bool => {
                "`<->` joins formulas; for values, write `==`".to_string()
            }
            (_, "->", _) if let Some(at) = args.iter().position(|&it| !self.pool.is_bool(it)) => {
                let message = "`->` means \"implies\" and expects Bool; it is neither C's access to a \
                               field nor Lustre's value at the first step";
                return Err(SortError { operand: Some(at), message: message.to_string() });
            }
            (Some(op), ..) => {
                let in_our_words = |e: SortError| SortError {
                    message: e.message.replacen(
                        &format!("`{}`", op.name().0),
                        &format!("`{mark}`"),
                        1,
                    ),
                    ..e
                };
                return apply_leniently(self.pool, op, &args).map_err(in_our_words);
            }
            (None, ..) => format!("`{mark}` does not apply to {}", sort_text(&sort)),
        };
        Err(SortError::new(problem))
    }

    /// On 8 bits, `x < 200` would compare with -56.
    fn refuse_sign_changes(
        &self,
        binary: &Binary,
        written: &[Term],
        adapted: &[Term],
    ) -> Result<(), SortError> {
        for (operand, (&written, &adapted)) in written.iter().zip(adapted).enumerate() {
            if let (Some(Value::Int(number)), Some(Value::Bits(bits))) =
                (self.pool.value(written), self.pool.value(adapted))
                && bits.signed() != *number
            {
                let (mark, width) = (binary.mark, bits.width());
                let message = format!(
                    "`{mark}` is signed, and {number} does not fit in {width} signed bits; \
                     for unsigned, write `{mark}_u`"
                );
                return Err(SortError { operand: Some(operand), message });
            }
        }
        Ok(())
    }

    /// Gives the numbers among the operands from `first` on the sort of the others, or, if all are
    /// numbers, the sort inferred for them.
    fn unite(&mut self, expr: &Expr, args: &mut [Term], first: usize) -> Result<(), SortError> {
        let fixed = args[first..]
            .iter()
            .find(|&&arg| self.pool.value(arg).is_none_or(|v| v.as_int().is_none()));
        let sort = match fixed {
            Some(&arg) => self.pool.sort(arg).clone(),
            None => self.inference.sort_of(self.index, expr.operands[first]),
        };
        self.adapt_all(expr, args, first, std::iter::repeat(&sort))
    }

    fn adapt_all<'s>(
        &mut self,
        expr: &Expr,
        args: &mut [Term],
        first: usize,
        sorts: impl IntoIterator<Item = &'s Sort>,
    ) -> Result<(), SortError> {
        for (operand, sort) in (first..expr.operands.len()).zip(sorts) {
            let Some(Value::Int(number)) = self.pool.value(args[operand]).cloned() else {
                continue;
            };
            // Both readings of the top bit are welcome: -128 and 255 fit in 8 bits.
            let bits =
                if number.is_negative() { (-&number - 1u8).bits() + 1 } else { number.bits() };
            match *sort {
                Sort::BitVec(width) if bits > width.into() => {
                    let message = format!("{number} does not fit in {width} bits");
                    return Err(SortError { operand: Some(operand), message });
                }
                _ => args[operand] = self.pool.number(sort, number),
            }
        }
        Ok(())
    }
}
