//! Declares the global names, and resolves constants, which may be declared in any order.

use entail_logic::{Fault, Value};

use super::conformance::Declared;
use super::{Checked, Checker, Lazy, circular, declared_twice, unknown};
use crate::claims::Stance;
use crate::syntax::{Constant, Name, TypeExpr, TypeForm};
use crate::tree::{Id, Kind, Role, Stream};
use crate::types::{Scalar, Shape};

impl<'a> Checker<'a> {
    pub fn declare_globals(&mut self) -> Result<(), Fault> {
        let file = self.file;
        self.local.in_constant = true;
        for (index, constant) in file.constants.iter().enumerate() {
            self.declare_constant(constant.name, Lazy::Declared(index))?;
        }
        for (index, declaration) in file.types.iter().enumerate() {
            if self.globals.types.insert(declaration.name.text, Lazy::Declared(index)).is_some() {
                return Err(declared_twice(declaration.name));
            }
            match &*declaration.definition.form {
                TypeForm::Enum(values) => self.declare_values(declaration.name, values)?,
                TypeForm::Data(constructors) => {
                    for (position, &(name, _)) in constructors.iter().enumerate() {
                        let is_taken = self.globals.constants.contains_key(name.text)
                            || self.globals.declarations.contains_key(&(false, name.text));
                        if self.globals.constructors.insert(name.text, (index, position)).is_some()
                            || is_taken
                        {
                            return Err(declared_twice(name));
                        }
                    }
                }
                _ => {}
            }
        }
        for declaration in file.types.iter().filter(|it| it.parameters.is_empty()) {
            self.declared_type(declaration.name, Vec::new())?;
        }
        file.constants
            .iter()
            .try_for_each(|constant| self.global_value(constant.name).map(drop))?;
        self.state_types()?;
        let globals = std::mem::take(&mut self.node);
        (self.tree.statements, self.tree.inlined, self.tree.open_sizes) =
            (globals.statements, globals.inlined, globals.open_sizes);
        Ok(())
    }

    fn declare_values(&mut self, name: Name<'a>, values: &[Name<'a>]) -> Result<(), Fault> {
        let ty = self.declared_type(name, Vec::new())?;
        for (number, &value) in values.iter().enumerate() {
            let literal =
                self.make(Kind::Literal(Value::Int(number.into())), ty.clone(), value.span)?;
            self.declare_constant(value, Lazy::Known(literal))?;
        }
        Ok(())
    }

    fn declare_constant(&mut self, name: Name<'a>, value: Lazy<Id>) -> Result<(), Fault> {
        let is_taken = self.globals.constants.insert(name.text, value).is_some()
            || self.globals.constructors.contains_key(name.text);
        if is_taken { Err(declared_twice(name)) } else { Ok(()) }
    }

    pub fn global_value(&mut self, name: Name<'a>) -> Checked {
        match self.globals.constants.get(name.text).cloned() {
            None if self.globals.constructors.contains_key(name.text) => {
                self.construct(name, &[], &[], name.span)
            }
            None => Err(unknown("stream or constant", name)),
            Some(Lazy::Known(value)) => Ok(value),
            Some(Lazy::Resolving) => Err(circular(name)),
            Some(Lazy::Declared(index)) => {
                self.globals.constants.insert(name.text, Lazy::Resolving);
                let (constant, context) =
                    (&self.file.constants[index], std::mem::take(&mut self.local.context));
                let value = self.deeper(name.span, |this| {
                    this.in_scope(0, |this| match (&constant.value, &constant.ty) {
                        (None, Some(ty)) => this.free_constant(constant.name, ty),
                        _ => this.constant(constant),
                    })
                })?;
                self.local.context = context;
                self.globals.constants.insert(name.text, Lazy::Known(value));
                Ok(value)
            }
        }
    }

    pub fn constant(&mut self, constant: &'a Constant<'a>) -> Checked {
        let name = constant.name;
        let Some(written) = &constant.value else {
            let ty = constant.ty.as_ref().expect("the parser demands a type or a value");
            let value = self.choose(ty, &format!("const {}", name.text), name.span)?;
            return if self.tree[value].constant {
                Ok(value)
            } else {
                Err(Fault::new(ty.span, "a constant cannot depend on a stream or a node"))
            };
        };
        let ty = constant.ty.as_ref().map(|ty| self.ty(ty)).transpose()?;
        let in_constant = std::mem::replace(&mut self.local.in_constant, true);
        let value = self.expression(written)?;
        self.local.in_constant = in_constant;
        if !self.tree[value].constant {
            return Err(Fault::new(written.span, "a constant cannot depend on a stream or a node"));
        }
        let Some(ty) = ty else { return Ok(value) };
        self.require(value, &ty, written.span)?;
        if let (Shape::Scalar(Scalar::Subrange(low, high)), Some(number)) =
            (&*ty.shape, self.known_integer(value))
            && (low.as_ref().is_some_and(|low| number < low)
                || high.as_ref().is_some_and(|high| number > high))
        {
            return Err(Fault::new(written.span, format!("{number} is outside {ty}")));
        } else if self.is_open(value) {
            return self
                .demand_type(value, &ty, name.text, name.span)
                .and_then(|_| self.as_declared(value, ty));
        }
        let (name, span, typed) = (name.text.to_string(), written.span, ty.clone());
        self.local.declared.push(Declared {
            name,
            span,
            value,
            ty,
            stance: Stance::Proved,
            is_defined: true,
        });
        // The parts of a constant stay constants, so only a scalar is given its type.
        if typed.scalar().is_some() { self.as_declared(value, typed) } else { Ok(value) }
    }

    /// Its type is stated once all names are known.
    pub fn declare(&mut self, name: Name, value: Id, ty: crate::types::Type, stance: Stance) {
        self.local.declared.push(Declared {
            name: name.text.to_string(),
            span: name.span,
            value,
            ty,
            stance,
            is_defined: false,
        });
    }

    fn free_constant(&mut self, name: Name, ty: &'a TypeExpr<'a>) -> Checked {
        let ty = self.ty(ty)?;
        let value =
            self.make(Kind::FreeConstant(self.tree.free_constants.len()), ty.clone(), name.span)?;
        let stream = |(text, ty)| Stream { name: text, role: Role::Constant, ty, span: name.span };
        self.tree.free_constants.extend(ty.scalars(name.text).into_iter().map(stream));
        self.declare(name, value, ty, Stance::OnInputs);
        Ok(value)
    }
}
