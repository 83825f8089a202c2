//! Infers the sorts of undeclared names and of numbers, by unification.
//!
//! It reports nothing. Where uses conflict the first wins, and building the terms finds the error.

use rustc_hash::FxHashMap;

use super::ast::{Expr, Form, Program};
use super::members::members;
use super::operators::Precedence;
use super::unification::{Class, Leaning, Sorts};
use crate::{Op, Pool, Sort, Term, Value, limits, smtlib};

#[derive(Default)]
pub(super) struct Inference<'t> {
    sorts: Sorts,
    /// The parameters and result of each name.
    signatures: FxHashMap<&'t str, (Vec<Class>, Class)>,
    /// For each program, the class of each expression.
    classes: Vec<Vec<Class>>,
    /// The operands of `~`.
    complemented: Vec<Class>,
    /// Some text has a string, so `++` on unknown sorts is likelier to join strings than bits.
    has_strings: bool,
}

impl<'t> Inference<'t> {
    pub fn run(pool: &Pool, programs: &[Program<'t>]) -> Inference<'t> {
        let mut exprs = programs.iter().flat_map(|program| &program.exprs);
        let has_strings = exprs.any(|expr| matches!(expr.form, Form::Literal(Value::String(_))));
        let mut inference = Inference { has_strings, ..Inference::default() };
        for program in programs {
            let mut classes = Vec::new();
            for expr in &program.exprs {
                let operands: Vec<Class> =
                    expr.operands.iter().map(|&operand| classes[operand]).collect();
                classes.push(match expr.form {
                    Form::Binary(binary) if binary.precedence == Precedence::Undecided => {
                        inference.undecided(program, expr, &operands)
                    }
                    _ => inference.expression(pool, expr, &operands),
                });
            }
            program
                .statements
                .iter()
                .for_each(|&statement| inference.sorts.fix(classes[statement], &Sort::Bool));
            inference.classes.push(classes);
        }
        // Only now, since `~` also negates what has turned out to be a formula.
        for class in std::mem::take(&mut inference.complemented) {
            inference.sorts.alike(&[class], Leaning::Bits);
        }
        inference
    }

    /// A row of `&` and `|`. Neighbours have one sort, but a comparison may give up an operand.
    fn undecided(&mut self, program: &Program, row: &Expr, operands: &[Class]) -> Class {
        let compares: Vec<bool> =
            row.operands.iter().map(|&it| program.is_comparison(it)).collect();
        for (pair, compares) in operands.windows(2).zip(compares.windows(2)) {
            if compares == [false, false] {
                self.sorts.unify(pair[0], pair[1]);
            }
        }
        if compares.contains(&true) { self.sorts.known(&Sort::Bool) } else { operands[0] }
    }

    /// `None` if the sort is fixed.
    pub fn leaning(&mut self, program: usize, expr: usize) -> Option<Leaning> {
        self.sorts.leaning(self.classes[program][expr])
    }

    /// Makes an expression of open sort a formula, or else a bit-vector.
    pub fn settle(&mut self, program: usize, expr: usize, is_formula: bool) {
        let class = self.classes[program][expr];
        if is_formula {
            self.sorts.fix(class, &Sort::Bool);
        } else {
            self.sorts.alike(&[class], Leaning::Bits);
        }
    }

    pub fn sort_of(&mut self, program: usize, expr: usize) -> Sort {
        self.sorts.sort_of(self.classes[program][expr])
    }

    pub fn signature_of(&mut self, name: &str) -> Option<(Vec<Sort>, Sort)> {
        let (parameters, result) = self.signatures.get(name)?.clone();
        let mut resolve = |class| self.sorts.sort_of(class);
        Some((parameters.into_iter().map(&mut resolve).collect(), resolve(result)))
    }

    fn expression(&mut self, pool: &Pool, expr: &Expr<'t>, operands: &[Class]) -> Class {
        match &expr.form {
            Form::Number(Value::Real(_)) => self.sorts.open(Leaning::Real),
            Form::Number(_) => self.sorts.open(Leaning::Int),
            Form::Binder(_, None) => self.sorts.open(Leaning::Any),
            Form::Literal(value) => self.sorts.known(&value.sort()),
            Form::Binder(_, Some(sort)) => self.sorts.known(sort),
            Form::Name(name, indices) => self.application(pool, name, indices, operands),
            Form::Alias => operands[0],
            Form::Minus | Form::Extremum(_) => self.sorts.alike(operands, Leaning::Int),
            Form::Complement => {
                self.complemented.push(operands[0]);
                operands[0]
            }
            Form::Chain => self.sorts.known(&Sort::Bool),
            Form::Not | Form::Quantifier(_) => {
                self.sorts.all(&operands[operands.len() - 1..], &Sort::Bool)
            }
            Form::Binary(binary) => match (binary.plain, binary.precedence) {
                _ if binary.is_connective() => self.sorts.all(operands, &Sort::Bool),
                (_, Precedence::Power) => self.sorts.alike(&operands[..1], Leaning::Int),
                (_, Precedence::Concat) => self.builtin("concat", &[], operands),
                (Some(Op::Div), _) => self.sorts.all(operands, &Sort::Int),
                (plain, precedence) => {
                    let leaning = match plain {
                        None => Leaning::Bits,
                        Some(Op::RealDiv) => Leaning::Quotient,
                        Some(Op::Eq | Op::Distinct) => Leaning::Any,
                        Some(_) => Leaning::Int,
                    };
                    let class = self.sorts.alike(operands, leaning);
                    if precedence == Precedence::Comparison {
                        self.sorts.known(&Sort::Bool)
                    } else {
                        class
                    }
                }
            },
            Form::IfThenElse => {
                self.sorts.fix(operands[0], &Sort::Bool);
                self.sorts.alike(&operands[1..], Leaning::Any)
            }
            Form::Select | Form::Store => {
                let element =
                    operands.get(2).copied().unwrap_or_else(|| self.sorts.open(Leaning::Any));
                let array = self.sorts.array(operands[1], element);
                self.sorts.unify(operands[0], array);
                if operands.len() == 2 { element } else { array }
            }
            Form::Extract(high, low) => {
                self.sorts.alike(operands, Leaning::Bits);
                self.sorts
                    .known(&Sort::BitVec(high.saturating_sub(*low).min(limits::BIT_WIDTH - 1) + 1))
            }
            Form::ConstArray => {
                let index = self.sorts.open(Leaning::Any);
                self.sorts.array(index, operands[0])
            }
        }
    }

    fn application(
        &mut self,
        pool: &Pool,
        name: &'t str,
        indices: &[u32],
        operands: &[Class],
    ) -> Class {
        let declared = pool.lookup(name).map(|symbol| pool.signature(symbol));
        match &members(pool, name)[..] {
            [] => {}
            [only] => return self.applied(only.signature(pool), operands),
            _ => return self.sorts.open(Leaning::Any),
        }
        let is_operator =
            smtlib::is_operator(name) && (!operands.is_empty() || name.starts_with("re."));
        let is_builtin = !indices.is_empty() || is_operator || name == "seq.empty";
        if declared.is_none() && is_builtin {
            return self.builtin(name, indices, operands);
        }
        if !self.signatures.contains_key(name) {
            let signature = match declared {
                Some(known) => (
                    known.parameters.iter().map(|sort| self.sorts.known(sort)).collect(),
                    self.sorts.known(&known.sort),
                ),
                None => (operands.to_vec(), self.sorts.open(Leaning::Any)),
            };
            self.signatures.insert(name, signature);
        }
        let (parameters, result) = self.signatures[name].clone();
        parameters
            .into_iter()
            .zip(operands)
            .for_each(|(parameter, &operand)| self.sorts.unify(parameter, operand));
        result
    }

    /// Sorts that hang on a datatype's parameters are left open.
    fn applied(&mut self, (parameters, result): (Vec<Sort>, Sort), operands: &[Class]) -> Class {
        let is_fixed = |sort: &Sort| !sort.mentions(&|part| part.as_parameter().is_some());
        for (sort, &operand) in parameters.iter().zip(operands).filter(|(sort, _)| is_fixed(sort)) {
            self.sorts.fix(operand, sort);
        }
        if is_fixed(&result) { self.sorts.known(&result) } else { self.sorts.open(Leaning::Any) }
    }

    /// An SMT-LIB operator called by name.
    fn builtin(&mut self, name: &str, indices: &[u32], operands: &[Class]) -> Class {
        let (argument, result) = match Op::from_name(name, indices) {
            Some(Op::ToReal) => (Sort::Int, Sort::Real),
            Some(Op::ToInt) => (Sort::Real, Sort::Int),
            Some(Op::IsInt) => (Sort::Real, Sort::Bool),
            Some(Op::IntToBv(width @ 1..=limits::BIT_WIDTH)) => (Sort::Int, Sort::BitVec(width)),
            Some(Op::String(op)) => {
                return self.applied(op.signature(&Sort::String, operands.len()), operands);
            }
            Some(Op::Text(op)) => return self.applied(op.signature(operands.len()), operands),
            Some(Op::Concat)
                if operands.iter().any(|&it| {
                    matches!(self.sorts.scalar(it), Some(Sort::String | Sort::Sequence(_)))
                }) =>
            {
                return self.sorts.alike(operands, Leaning::Any);
            }
            Some(Op::Concat)
                if self.has_strings
                    && operands.iter().all(|&it| self.sorts.leaning(it) == Some(Leaning::Any)) =>
            {
                (Sort::String, Sort::String)
            }
            None if name == "str.is_digit" => (Sort::String, Sort::Bool),
            Some(Op::Abs) => return self.sorts.alike(operands, Leaning::Int),
            Some(Op::Distinct) => {
                self.sorts.alike(operands, Leaning::Any);
                return self.sorts.known(&Sort::Bool);
            }
            Some(Op::Ite) if operands.len() == 3 => {
                self.sorts.fix(operands[0], &Sort::Bool);
                return self.sorts.alike(&operands[1..], Leaning::Any);
            }
            Some(Op::BvXor | Op::BvSmod | Op::RotateLeft(_) | Op::RotateRight(_)) => {
                return self.sorts.alike(operands, Leaning::Bits);
            }
            Some(Op::Concat | Op::Repeat(_) | Op::ZeroExtend(_) | Op::SignExtend(_)) => {
                for &operand in operands {
                    self.sorts.alike(&[operand], Leaning::Bits);
                }
                return self.result(name, indices, operands, Leaning::Bits);
            }
            _ if name.ends_with("bv_to_int") || name.starts_with("bv2") => {
                self.sorts.alike(operands, Leaning::Bits);
                return self.sorts.known(&Sort::Int);
            }
            _ if name.starts_with("bv") => {
                self.sorts.alike(operands, Leaning::Bits);
                return self.result(name, indices, operands, Leaning::Any);
            }
            _ => return self.result(name, indices, operands, Leaning::Any),
        };
        self.sorts.all(operands, &argument);
        self.sorts.known(&result)
    }

    /// The sort of an operator's result, if its operands' sorts are fixed by now.
    fn result(&mut self, name: &str, indices: &[u32], operands: &[Class], guess: Leaning) -> Class {
        let mut pool = Pool::new();
        let stand_in = |&operand| Some(pool.bound_variable("", self.sorts.scalar(operand)?));
        let args: Option<Vec<Term>> = operands.iter().map(stand_in).collect();
        match args.and_then(|args| smtlib::apply_named(&mut pool, name, indices, &args)?.ok()) {
            Some(term) => self.sorts.known(pool.sort(term)),
            None => self.sorts.open(guess),
        }
    }
}
