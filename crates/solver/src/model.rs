//! Z3's models, as our evaluator asks about them.

use std::collections::BTreeMap;

use entail_logic::{
    ArrayValue, Evaluator, Interpretation, Member, Model, Op, Pool, Recorder, Sort, Symbol, Term,
    Value,
};
use z3_sys::*;

use crate::context::{Ast, Counted, Error, Result, make, pointers, z3};
use crate::{Answer, Budget, Context};

#[derive(Clone)]
pub struct SolverModel {
    pub(crate) context: Context,
    pub(crate) model: Counted<_Z3_model>,
    /// The elements of declared sorts seen so far. A position is the element's number.
    elements: Vec<Ast>,
}

impl Interpretation for SolverModel {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        let operands = operands.iter().map(|operand| self.context.value(operand, &self.elements));
        let point = self
            .context
            .application(pool, op, &operands.collect::<Result<Vec<_>>>().ok()?, sort)
            .ok()?;
        let value = self.read(&self.evaluate(&point).ok()?, sort).ok();
        // Z3 leaves these as they are where its model does not care.
        value.or_else(|| matches!(op, Op::Field(..) | Op::Nth).then(|| Value::default_of(sort)))
    }
}

impl Interpretation for &mut SolverModel {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        (**self).value(pool, op, operands, sort)
    }
}

impl SolverModel {
    pub(crate) fn new(context: Context, model: Counted<_Z3_model>) -> SolverModel {
        SolverModel { context, model, elements: Vec::new() }
    }

    /// A table of all that evaluating the terms asks for.
    pub fn record(&mut self, pool: &Pool, terms: &[Term]) -> Model {
        let mut evaluator = Evaluator::new(Recorder::new(self));
        for &term in terms {
            evaluator.value(pool, term);
        }
        evaluator.into_interpretation().model
    }

    /// With completion, so that symbols which the model leaves out get a value.
    fn evaluate(&self, ast: &Ast) -> Result<Ast> {
        let mut value = None;
        z3!(
            self.context,
            Z3_model_eval(self.model.raw(), ast.raw(), true, (&raw mut value).cast())
        )?;
        self.context.hold(value)
    }

    fn read(&mut self, ast: &Ast, sort: &Sort) -> Result<Value> {
        let no_value = || Error("Z3 gave a value that has no exact form here".into());
        match sort {
            Sort::Array(parts) => {
                self.read_array(ast, &parts.0, &parts.1)?.map(Value::from).ok_or_else(no_value)
            }
            Sort::Datatype(datatype) => {
                let built = self.context.as_application(ast)?.ok_or_else(no_value)?;
                let Some(Member::Constructor(at)) = self.context.as_member(built.declaration.raw())
                else {
                    return Err(no_value());
                };
                let fields = built.operands.iter().zip(datatype.field_sorts(at));
                let fields = fields.map(|(field, sort)| self.read(field, &sort));
                Value::data(datatype, at, fields.collect::<Result<_>>()?).ok_or_else(no_value)
            }
            Sort::Sequence(element) => {
                let (mut pending, mut elements) = (vec![ast.clone()], Vec::new());
                while let Some(part) = pending.pop() {
                    let part = self.context.as_application(&part)?.ok_or_else(no_value)?;
                    match part.kind {
                        DeclKind::SeqUnit => elements.push(self.read(&part.operands[0], element)?),
                        DeclKind::SeqConcat | DeclKind::SeqEmpty => {
                            pending.extend(part.operands.into_iter().rev())
                        }
                        _ => return Err(no_value()),
                    }
                }
                Value::sequence(element, elements).ok_or_else(no_value)
            }
            Sort::Declared(name) => {
                let known = self.elements.iter().position(|element| element.raw() == ast.raw());
                self.elements.extend(known.is_none().then(|| ast.clone()));
                Ok(Value::Element(name.clone(), known.unwrap_or(self.elements.len() - 1) as u32))
            }
            _ => {
                let kind = self.context.as_application(ast)?.ok_or_else(no_value)?.kind;
                self.context.scalar(ast, kind)?.ok_or_else(no_value)
            }
        }
    }

    fn read_array(
        &mut self,
        ast: &Ast,
        index: &Sort,
        element: &Sort,
    ) -> Result<Option<ArrayValue>> {
        let context = self.context.clone();
        let (mut base, mut indices) = (ast.clone(), Vec::new());
        while let Some(store) =
            context.as_application(&base)?.filter(|app| app.kind == DeclKind::Store)
        {
            indices.push(store.operands[1].clone());
            base = store.operands[0].clone();
        }
        let default = match context.as_application(&base)? {
            Some(constant) if constant.kind == DeclKind::ConstArray => constant.operands[0].clone(),
            // A `lambda` is taken to be a table over the indices that it mentions. If it is not,
            // the model fails its check.
            _ => {
                indices.extend(self.literals_in(&base, index)?);
                let few = Value::all_of(index, 256).unwrap_or_default();
                indices.extend(
                    few.iter()
                        .map(|value| context.value(value, &[]))
                        .collect::<Result<Vec<_>>>()?,
                );
                let elsewhere = context.value(&unusual(index), &self.elements)?;
                self.evaluate(&make!(context, Z3_mk_select(base.raw(), elsewhere.raw()))?)?
            }
        };
        let mut array = Some(ArrayValue::constant(index.clone(), self.read(&default, element)?));
        let cells = self.cells(ast, indices)?;
        for (at, stored) in cells.iter().rev() {
            let (at, stored) = (self.read(at, index)?, self.read(stored, element)?);
            array = array.and_then(|array| array.store(at, stored));
        }
        Ok(array)
    }

    /// Each index with its element: read off the outer stores, then selected from what they wrap.
    fn cells(&self, array: &Ast, indices: Vec<Ast>) -> Result<Vec<(Ast, Ast)>> {
        let context = &self.context;
        let mut rest = array.clone();
        let cell = |index: Ast| match context
            .as_application(&rest)?
            .filter(|app| app.kind == DeclKind::Store)
        {
            Some(store) => {
                rest = store.operands[0].clone();
                Ok((index, store.operands[2].clone()))
            }
            None => {
                let element =
                    self.evaluate(&make!(context, Z3_mk_select(rest.raw(), index.raw()))?)?;
                Ok((index, element))
            }
        };
        indices.into_iter().map(cell).collect()
    }

    fn literals_in(&self, root: &Ast, sort: &Sort) -> Result<Vec<Ast>> {
        let context = &self.context;
        let (mut pending, mut seen, mut found) =
            (vec![root.clone()], rustc_hash::FxHashSet::default(), Vec::new());
        while let Some(ast) = pending.pop() {
            match context.as_application(&ast)? {
                _ if !seen.insert(ast.raw()) => {}
                Some(leaf) if leaf.operands.is_empty() && context.sort_of(ast.raw())? == *sort => {
                    found.push(ast)
                }
                Some(application) => pending.extend(application.operands),
                None => pending.extend(make!(context, Z3_get_quantifier_body(ast.raw())).ok()),
            }
        }
        Ok(found)
    }

    /// Whether Z3's evaluator makes the formula true, with a fresh solver for the quantifiers that
    /// remain. For what ours cannot evaluate: irrational numbers, and quantifiers over many values.
    pub fn satisfies(&self, pool: &Pool, formula: Term, budget: &Budget) -> Result<bool> {
        let context = &self.context;
        let formula = context.ast(pool, formula)?;
        let closed = context.interruptible(budget, || self.evaluate(&formula))?;
        let mut solver = context.solver();
        solver.assert_ast(&make!(context, Z3_mk_not(closed.raw()))?);
        for position in 0..z3!(context, Z3_model_get_num_sorts(self.model.raw()))? {
            solver.assert_ast(
                &self.universe(&make!(context, Z3_model_get_sort(self.model.raw(), position))?)?,
            );
        }
        Ok(solver.check(budget) == Answer::Unsat)
    }

    /// Says that a declared sort has just the model's elements.
    fn universe(&self, sort: &Counted<_Z3_sort>) -> Result<Ast> {
        let context = &self.context;
        let held = context
            .elements(&make!(context, Z3_model_get_sort_universe(self.model.raw(), sort.raw()))?)?;
        let (elements, count) = (pointers(&held), held.len() as u32);
        let any = make!(context, Z3_mk_fresh_const(c"any".as_ptr(), sort.raw()))?;
        let cases: Vec<Ast> = elements
            .iter()
            .map(|&e| make!(context, Z3_mk_eq(any.raw(), e)))
            .collect::<Result<_>>()?;
        let some_case = make!(context, Z3_mk_or(count, pointers(&cases).as_ptr()))?;
        let facts = [
            make!(
                context,
                Z3_mk_forall_const(
                    1,
                    1,
                    [any.raw().cast()].as_ptr(),
                    0,
                    std::ptr::null(),
                    some_case.raw()
                )
            )?,
            make!(context, Z3_mk_distinct(count, elements.as_ptr()))?,
        ];
        make!(context, Z3_mk_and(2, pointers(&facts).as_ptr()))
    }

    /// The symbols' values in Z3's own words.
    pub fn describe(&self, pool: &Pool, symbols: &[Symbol]) -> Result<BTreeMap<String, String>> {
        symbols
            .iter()
            .map(|&symbol| Ok((pool.name(symbol).to_string(), self.definition(pool, symbol)?)))
            .collect()
    }

    fn definition(&self, pool: &Pool, symbol: Symbol) -> Result<String> {
        let (context, signature) = (&self.context, pool.signature(symbol));
        let one_line =
            |ast: &Ast| Ok(context.text(ast)?.split_whitespace().collect::<Vec<_>>().join(" "));
        let declaration = context.declaration(pool, symbol)?;
        if signature.parameters.is_empty() {
            return one_line(
                &self.evaluate(&make!(
                    context,
                    Z3_mk_app(declaration.raw(), 0, std::ptr::null())
                )?)?,
            );
        }
        let parameter = |(i, sort)| {
            let (name, sort) = (context.symbol(&format!("x{i}"))?, context.sort(sort)?);
            make!(context, Z3_mk_const(name, sort.raw()))
        };
        let held: Vec<Ast> =
            signature.parameters.iter().enumerate().map(parameter).collect::<Result<_>>()?;
        let (parameters, count) = (pointers(&held), held.len() as u32);
        let call = make!(context, Z3_mk_app(declaration.raw(), count, parameters.as_ptr()))?;
        let lambda =
            make!(context, Z3_mk_lambda_const(count, parameters.as_ptr().cast(), call.raw()))?;
        // Z3 turns some lambdas into arrays, so the body is taken out and wrapped anew.
        let table = self.evaluate(&lambda)?;
        let applied = make!(context, Z3_mk_select_n(table.raw(), count, parameters.as_ptr()))?;
        let body = one_line(&make!(context, Z3_simplify(applied.raw()))?)?;
        let sorted = signature.parameters.iter().enumerate().map(|(i, s)| format!("(x{i} {s})"));
        Ok(format!("(lambda ({}) {body})", sorted.collect::<Vec<_>>().join(" ")))
    }
}

/// An index that a table is unlikely to mention.
fn unusual(sort: &Sort) -> Value {
    let number = num_bigint::BigInt::from(0x5bd1_e995_9e37_79b9_u64);
    match *sort {
        Sort::Int => Value::Int(number),
        Sort::Real => Value::Real(number.into()),
        Sort::BitVec(width) => Value::Bits(entail_logic::Bits::wrapping(width, &number)),
        _ => Value::default_of(sort),
    }
}
