//! Checks the constructors, testers, selectors and `match` of datatypes.

use entail_logic::{Fault, Span, Value};

use super::calls::count;
use super::{Checked, Checker, unknown};
use crate::claims::{ClaimKind, Stance};
use crate::limits;
use crate::syntax::{Binary, Expr, Form, Name, Pattern, TypeExpr, TypeForm};
use crate::tree::{ChoiceKind, Id, Kind};
use crate::types::{Data, Scalar, Shape, Type};

impl Data {
    fn constructors(&self) -> &[String] {
        let Some(Scalar::Enum(names)) = self.tag.scalar() else { unreachable!("a tag is an enum") };
        &names.values
    }

    fn constructor(&self, name: &str) -> Option<usize> {
        self.constructors().iter().position(|it| it == name)
    }

    /// Each with its offset in the value.
    fn fields_of(&self, constructor: usize) -> Vec<(usize, &Type)> {
        let placed = self
            .fields
            .iter()
            .scan(1, |end, it| Some((std::mem::replace(end, *end + it.ty.width), it)));
        placed
            .filter(|(_, it)| it.constructor == constructor)
            .map(|(offset, it)| (offset, &it.ty))
            .collect()
    }
}

impl<'a> Checker<'a> {
    pub fn construct(
        &mut self,
        name: Name<'a>,
        types: &'a [TypeExpr<'a>],
        given: &[(Id, Span)],
        span: Span,
    ) -> Checked {
        let found = self.globals.constructors.get(name.text);
        let &(index, constructor) = found.ok_or_else(|| unknown("constructor", name))?;
        let declaration = &self.file.types[index];
        let TypeForm::Data(constructors) = &*declaration.definition.form else {
            unreachable!("it has a constructor")
        };
        let fields = &constructors[constructor].1;
        count(name, "field", fields.len(), given.len())?;
        let pairs =
            fields.iter().zip(given).map(|(field, it)| (&field.ty, self.type_of(it.0))).collect();
        let types = self.type_arguments(name, &declaration.parameters, types, pairs)?;
        let ty = self.declared_type(declaration.name, types)?;
        let Shape::Data(data) = &*ty.shape else { unreachable!("it has a constructor") };
        let tag =
            self.make(Kind::Literal(Value::Int(constructor.into())), data.tag.clone(), span)?;
        let (mut parts, mut given) = (vec![tag], given.iter());
        for field in &data.fields {
            parts.push(match (field.constructor == constructor).then(|| given.next()).flatten() {
                Some(&(value, span)) => self.require(value, &field.ty, span)?,
                None => self.blank(&field.ty, span)?,
            });
        }
        self.group(&parts, ty, span)
    }

    /// `value` is of a datatype.
    pub fn is_built_by(&mut self, value: Id, constructor: usize, span: Span) -> Checked {
        let ty = self.type_of(value).shape.parts()[0].clone();
        let tag = self.part(value, 0, ty.clone(), span)?;
        let wanted = self.make(Kind::Literal(Value::Int(constructor.into())), ty, span)?;
        self.operation(Binary::Equal, tag, wanted, span)
    }

    pub fn tester(&mut self, name: Name, operands: &[Id], span: Span) -> Checked {
        count(name, "operand", 1, operands.len())?;
        let ty = self.type_of(operands[0]);
        self.is_built_by(operands[0], constructor_in(&ty, name)?.1, span)
    }

    pub fn selector(&mut self, written: &Expr, value: Id, data: &Data, name: &str) -> Checked {
        let span = written.span;
        let mut named = data
            .fields
            .iter()
            .enumerate()
            .filter(|(_, it)| it.name.rsplit('.').next() == Some(name));
        let (position, field) = match (named.next(), named.next()) {
            (Some(field), None) => field,
            (None, _) => {
                return Err(Fault::new(span, format!("{} has no field `{name}`", data.name)));
            }
            _ => {
                return Err(Fault::new(
                    span,
                    format!("several constructors have a field `{name}`"),
                )
                .with_hint("use `match`"));
            }
        };
        let offset = self.type_of(value).placed_parts()[position + 1].0;
        let found = self.part(value, offset, field.ty.clone(), span)?;
        let has_it = self.is_built_by(value, field.constructor, span)?;
        if self.is_given(has_it) || data.constructors().len() == 1 {
            return Ok(found);
        }
        let claim = format!(
            "{}?({})",
            data.constructors()[field.constructor],
            self.quote(written.operands[0].span)
        );
        self.demand(claim, ClaimKind::Selector, Stance::Proved, has_it, span)?;
        let whole = &self.tree[value].ty;
        let keys = if whole.keys == 0 && whole.width <= limits::KEY_WIDTH / 2 {
            vec![value]
        } else {
            Vec::new()
        };
        let name = format!("missing {}.{name}", data.name);
        let missing =
            self.shared_function(name.clone(), name, ChoiceKind::Lasting, &keys, &field.ty, span)?;
        self.choice_of(has_it, found, missing, span)
    }

    pub fn matching(&mut self, written: &'a Expr<'a>) -> Checked {
        let Form::Match(patterns) = &written.form else {
            unreachable!("it is called for this form")
        };
        let (value, span) = (self.expression(&written.operands[0])?, written.span);
        let (mut cases, mut missed): (Vec<(Id, Id)>, Vec<Id>) = Default::default();
        for (pattern, arm) in patterns.iter().zip(&written.operands[1..]) {
            let (scope, mut tests) = (self.inner_scope(self.scope), Vec::new());
            self.in_scope(scope, |this| this.pattern(pattern, value, &mut tests))?;
            let matches = self.junction(Binary::And, &tests, span)?;
            let is_chosen =
                self.junction(Binary::And, &[&missed[..], &[matches]].concat(), span)?;
            let result =
                self.only_if(is_chosen, |this| this.in_scope(scope, |this| this.expression(arm)))?;
            self.require(result, &self.type_of(cases.first().map_or(result, |it| it.1)), arm.span)?;
            cases.push((matches, result));
            missed.push(self.not(matches, span)?);
        }
        let rows = patterns.iter().map(|pattern| vec![Some(pattern)]).collect();
        if !self.covers(rows, &[self.type_of(value)], span)? {
            return Err(Fault::new(span, "some value matches none of these patterns")
                .with_hint("add the missing arms, or `| _ : ...`"));
        }
        self.cases(&cases, span)
    }

    fn is_constructor(&self, pattern: &Pattern) -> bool {
        !pattern.fields.is_empty() || self.globals.constructors.contains_key(pattern.name.text)
    }

    /// Binds the pattern's names, and gathers what it tests.
    fn pattern(&mut self, pattern: &Pattern, value: Id, tests: &mut Vec<Id>) -> Result<(), Fault> {
        let (name, ty) = (pattern.name, self.type_of(value));
        if matches!(ty.scalar(), Some(Scalar::Enum(names)) if names.values.iter().any(|it| it == name.text))
        {
            return Err(Fault::unsupported(name.span, "an enum's value in a pattern")
                .with_hint("use `merge` or `if`"));
        } else if !self.is_constructor(pattern) {
            return if name.text == "_" { Ok(()) } else { self.bind(name, value) };
        }
        let (data, constructor) = constructor_in(&ty, name)?;
        let fields = data.fields_of(constructor);
        count(name, "field", fields.len(), pattern.fields.len())?;
        tests.push(self.is_built_by(value, constructor, name.span)?);
        for ((offset, ty), inner) in fields.into_iter().zip(&pattern.fields) {
            let field = self.part(value, offset, ty.clone(), inner.name.span)?;
            self.pattern(inner, field, tests)?;
        }
        Ok(())
    }

    /// Whether all values of these types match some row, in which `None` matches anything. The last
    /// column is split by constructor.
    fn covers(
        &mut self,
        mut rows: Vec<Vec<Option<&Pattern>>>,
        types: &[Type],
        span: Span,
    ) -> Result<bool, Fault> {
        self.size += rows.len() * types.len();
        let Some((ty, rest)) = types.split_last().filter(|_| !rows.is_empty()) else {
            return Ok(!rows.is_empty());
        };
        let last =
            rows.iter_mut().map(|row| row.pop().flatten().filter(|it| self.is_constructor(it)));
        let last: Vec<Option<&Pattern>> = last.collect();
        let (Shape::Data(data), true) = (&*ty.shape, last.iter().any(Option::is_some)) else {
            return self.deeper(span, |this| this.covers(rows, rest, span));
        };
        for (constructor, name) in data.constructors().iter().enumerate() {
            let fields: Vec<Type> =
                data.fields_of(constructor).into_iter().map(|it| it.1.clone()).collect();
            let kept =
                rows.iter().zip(&last).filter(|(_, it)| it.is_none_or(|it| it.name.text == name));
            let inner = kept.map(|(row, it)| {
                row.iter()
                    .copied()
                    .chain((0..fields.len()).map(|at| it.map(|it| &it.fields[at])))
                    .collect()
            });
            let inner = inner.collect();
            if !self.deeper(span, |this| this.covers(inner, &[rest, &fields].concat(), span))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn constructor_in<'t>(ty: &'t Type, name: Name) -> Result<(&'t Data, usize), Fault> {
    match &*ty.shape {
        Shape::Data(data) if let Some(constructor) = data.constructor(name.text) => {
            Ok((data, constructor))
        }
        _ => Err(Fault::new(name.span, format!("{ty} has no constructor `{}`", name.text))),
    }
}
