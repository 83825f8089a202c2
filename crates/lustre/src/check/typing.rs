//! Resolves written types. They may be declared in any order.

use std::sync::Arc;

use entail_logic::{Fault, Span};

use super::calls::count;
use super::conformance::{Refined, Refinement};
use super::{Checker, Lazy, circular, declared_twice, unknown};
use crate::limits;
use crate::syntax::{Applied, Expr, Name, TypeExpr, TypeForm, Variable};
use crate::tree::{Choice, ChoiceKind};
use crate::types::{Abstract, Data, Enum, Field, Scalar, Shape, Type};

type Resolved = Result<Type, Fault>;

impl<'a> Checker<'a> {
    pub fn ty(&mut self, written: &'a TypeExpr<'a>) -> Resolved {
        self.type_called("", written)
    }

    pub fn named_type(&mut self, Applied { name, types }: &'a Applied<'a>) -> Resolved {
        if let Some(parameter) = self.type_parameter(name.text) {
            return count(*name, "type parameter", 0, types.len()).map(|()| parameter);
        }
        let types = types.iter().map(|ty| self.ty(ty)).collect::<Result<_, _>>()?;
        self.declared_type(*name, types)
    }

    pub fn declared_type(&mut self, name: Name<'a>, types: Vec<Type>) -> Resolved {
        let index = match self
            .globals
            .types
            .get(name.text)
            .cloned()
            .ok_or_else(|| unknown("type", name))?
        {
            Lazy::Known(ty) => return count(name, "type parameter", 0, types.len()).map(|()| ty),
            Lazy::Resolving
                if self
                    .globals
                    .constructors
                    .values()
                    .any(|it| self.file.types[it.0].name.text == name.text) =>
            {
                return Err(Fault::unsupported(name.span, "a recursive datatype"));
            }
            Lazy::Resolving => return Err(circular(name)),
            Lazy::Declared(index) => index,
        };
        let (declaration, key) = (&self.file.types[index], (index, types));
        count(name, "type parameter", declaration.parameters.len(), key.1.len())?;
        if let Some(known) = self.globals.applied_types.get(&key) {
            return Ok(known.clone());
        }
        self.globals.types.insert(name.text, Lazy::Resolving);
        let (scope, full_name) =
            (self.new_scope(&declaration.parameters, &key.1), applied_name(name.text, &key.1));
        let ty =
            self.in_scope(scope, |this| this.type_called(&full_name, &declaration.definition))?;
        let state = if key.1.is_empty() { Lazy::Known(ty.clone()) } else { Lazy::Declared(index) };
        self.globals.types.insert(name.text, state);
        self.globals.applied_types.insert(key, ty.clone());
        Ok(ty)
    }

    pub fn abstract_type(&mut self, name: &str, span: Span) -> Type {
        let size = self.tree.choices.len();
        self.tree.choices.push(Choice {
            name: format!("size of {name}"),
            ty: Scalar::Int.into(),
            span,
            kind: ChoiceKind::Lasting,
        });
        Scalar::Abstract(Arc::new(Abstract { name: name.to_string(), size })).into()
    }

    fn type_called(&mut self, name: &str, written: &'a TypeExpr<'a>) -> Resolved {
        self.deeper(written.span, |this| this.unlimited_type(name, written))
            .and_then(|ty| limited(ty, written.span))
    }

    fn unlimited_type(&mut self, name: &str, written: &'a TypeExpr<'a>) -> Resolved {
        let span = written.span;
        Ok(match &*written.form {
            TypeForm::Named(name) => self.named_type(name)?,
            TypeForm::Bool => Scalar::Bool.into(),
            TypeForm::Int => Scalar::Int.into(),
            TypeForm::Real => Scalar::Real.into(),
            TypeForm::Machine(machine) => Scalar::Machine(*machine).into(),
            TypeForm::Abstract => self.abstract_type(name, span),
            TypeForm::Subrange(low, high) => self.subrange([low.as_ref(), high.as_ref()], span)?,
            TypeForm::Enum(values) => enumeration(name, values),
            TypeForm::Array(element, size) => {
                let (element, number) = (self.ty(element)?, self.typed(size, &Scalar::Int.into())?);
                self.array_type(element, number, size.span)?
            }
            TypeForm::Tuple(items) => {
                Type::tuple(items.iter().map(|it| self.ty(it)).collect::<Result<Vec<_>, _>>()?)
            }
            TypeForm::Record(fields) if fields.is_empty() => {
                return Err(Fault::new(span, "a record needs a field"));
            }
            TypeForm::Record(fields) => {
                Type::new(Shape::Record(name.to_string(), self.fields(fields, span)?))
            }
            TypeForm::Data(constructors) => self.datatype(name, constructors, span)?,
            TypeForm::Set(key) => Type::set(key_type(self.ty(key)?, key.span)?),
            TypeForm::Map(key, value) => {
                Type::map(key_type(self.ty(key)?, key.span)?, self.ty(value)?)
            }
            TypeForm::Refined(own, base, condition) => {
                self.ty(base).map(|base| self.refine(&base, Refined::Such(*own, condition)))?
            }
            TypeForm::History(_) => {
                return Err(Fault::new(span, "only a quantified variable can have a history type"));
            }
        })
    }

    fn refine(&mut self, base: &Type, condition: Refined<'a>) -> Type {
        self.globals.refinements.push(Refinement { scope: self.scope, condition });
        base.refined(self.globals.refinements.len() - 1)
    }

    fn fields(
        &mut self,
        declared: &'a [Variable<'a>],
        span: Span,
    ) -> Result<Vec<(String, Type)>, Fault> {
        limits::within(declared.len(), limits::WIDTH, "scalars in a value", span)?;
        let mut fields: Vec<(String, Type)> = Vec::new();
        for (position, field) in declared.iter().enumerate() {
            if fields.iter().any(|(name, _)| name == field.name.text) {
                return Err(declared_twice(field.name));
            }
            no_clock(field)?;
            let name = if field.name.text.is_empty() {
                format!("%{position}")
            } else {
                field.name.text.into()
            };
            fields.push((name, self.ty(&field.ty)?));
        }
        Ok(fields)
    }

    fn datatype(
        &mut self,
        name: &str,
        constructors: &'a [(Name<'a>, Vec<Variable<'a>>)],
        span: Span,
    ) -> Resolved {
        let (mut fields, mut counts) =
            (Vec::new(), rustc_hash::FxHashMap::<String, usize>::default());
        for (constructor, (_, declared)) in constructors.iter().enumerate() {
            fields.extend(self.fields(declared, span)?.into_iter().map(|(name, ty)| Field {
                constructor,
                name,
                ty,
            }));
        }
        fields.iter().for_each(|field| *counts.entry(field.name.clone()).or_default() += 1);
        for field in fields.iter_mut().filter(|it| counts[&it.name] > 1) {
            field.name = format!("{}.{}", constructors[field.constructor].0.text, field.name);
        }
        let names: Vec<Name> = constructors.iter().map(|it| it.0).collect();
        let tag = enumeration(name.split('<').next().unwrap_or(name), &names);
        Ok(Type::new(Shape::Data(Data { name: name.to_string(), tag, fields })))
    }

    fn subrange(&mut self, written: [Option<&'a Expr<'a>>; 2], span: Span) -> Resolved {
        let mut known = [None, None];
        for (written, known) in
            written.iter().zip(&mut known).filter_map(|(it, known)| Some(((*it)?, known)))
        {
            let bound = self.typed(written, &Scalar::Int.into())?;
            if !self.tree[bound].constant {
                return Err(Fault::new(written.span, "a bound must be a constant"));
            }
            *known = self.known_integer(bound).cloned();
        }
        match known {
            _ if written.iter().flatten().count() > known.iter().flatten().count() => {
                Ok(self.refine(&Scalar::Int.into(), Refined::Between(written)))
            }
            [Some(low), Some(high)] if low > high => {
                Err(Fault::new(span, "this subrange is empty"))
            }
            [None, None] => Ok(Scalar::Int.into()),
            [low, high] => Ok(Scalar::Subrange(low, high).into()),
        }
    }
}

fn enumeration(name: &str, values: &[Name]) -> Type {
    let values = values.iter().map(|value| value.text.to_string()).collect();
    Scalar::Enum(Arc::new(Enum { name: name.to_string(), values })).into()
}

/// `Option<int>`. Types can double in length with each level, so a long one is cut short.
pub(super) fn applied_name(name: &str, types: &[Type]) -> String {
    let short = |ty: &Type| Some(ty.to_string()).filter(|it| it.len() <= 100).unwrap_or("…".into());
    if types.is_empty() {
        name.to_string()
    } else {
        format!("{name}<{}>", types.iter().map(short).collect::<Vec<_>>().join(", "))
    }
}

pub(super) fn no_clock(variable: &Variable) -> Result<(), Fault> {
    let refusal =
        |clock: &Expr| Fault::unsupported(clock.span, "a clock on anything but a local stream");
    variable.clock.as_deref().map_or(Ok(()), |clock| Err(refusal(clock)))
}

pub(super) fn key_type(ty: Type, span: Span) -> Resolved {
    match ty.keys {
        0 => Ok(ty),
        _ => Err(Fault::new(span, format!("{ty} cannot be a key, or an element of a set"))),
    }
}

pub(super) fn limited(ty: Type, span: Span) -> Resolved {
    limits::within(ty.width, limits::WIDTH, "scalars in a value", span)?;
    limits::within(ty.depth, limits::TYPE_DEPTH, "levels in a type", span)?;
    limits::within(
        ty.refinements.as_ref().map_or(0, |it| it.len()),
        limits::TYPE_DEPTH,
        "levels in a type",
        span,
    )?;
    limits::within(ty.keys, limits::KEY_WIDTH, "scalars in a key", span)?;
    Ok(ty)
}
