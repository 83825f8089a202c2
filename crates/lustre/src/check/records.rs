//! Checks the expressions that build records and tuples, and those that take them apart.

use entail_logic::{Fault, Span};

use super::typing::limited;
use super::{Checked, Checker};
use crate::syntax::{Applied, Expr, Name, TypeForm};
use crate::tree::{Id, Kind};
use crate::types::{Shape, Type};

impl<'a> Checker<'a> {
    pub fn tuple(&mut self, written: &Expr, items: &[Id]) -> Checked {
        let types =
            items.iter().zip(&written.operands).map(|(&item, it)| self.single(item, it.span));
        let types: Vec<Type> = types.collect::<Result<_, _>>()?;
        if types.is_empty() {
            return Err(Fault::new(written.span, "a tuple needs a value"));
        }
        self.group(items, limited(Type::tuple(types), written.span)?, written.span)
    }

    pub fn record(
        &mut self,
        ty: &'a Applied<'a>,
        given: &[Name<'a>],
        written: &Expr,
        values: &[Id],
    ) -> Checked {
        if self.globals.constructors.contains_key(ty.name.text)
            && !self.globals.types.contains_key(ty.name.text)
        {
            return Err(Fault::unsupported(written.span, "a constructor with braces"));
        }
        let declaration = self.file.types.iter().find(|it| it.name.text == ty.name.text);
        let ty = match declaration.map(|it| (it, &*it.definition.form)) {
            Some((it, TypeForm::Record(fields))) if !it.parameters.is_empty() => {
                let declared = |name: &Name| fields.iter().find(|it| it.name.text == name.text);
                let pairs = given
                    .iter()
                    .zip(values)
                    .filter_map(|(name, &value)| Some((&declared(name)?.ty, self.type_of(value))));
                let pairs = pairs.collect();
                let types = self.type_arguments(ty.name, &it.parameters, &ty.types, pairs)?;
                self.declared_type(ty.name, types)?
            }
            _ => self.named_type(ty)?,
        };
        let mut parts = Vec::new();
        for ((name, &value), written) in given.iter().zip(values).zip(&written.operands) {
            let (offset, wanted) = field(&ty, name.text, name.span)?;
            if parts.iter().any(|&(taken, _)| taken == offset) {
                return Err(Fault::new(name.span, format!("`{}` is given twice", name.text)));
            }
            parts.push((offset, self.require(value, &wanted, written.span)?));
        }
        if let Shape::Record(_, fields) = &*ty.shape
            && let Some((missing, _)) = fields.iter().find(|f| given.iter().all(|g| g.text != f.0))
        {
            return Err(Fault::new(written.span, format!("the field `{missing}` is missing")));
        }
        parts.sort_by_key(|&(offset, _)| offset);
        self.make(Kind::Group(parts), ty, written.span)
    }

    pub fn field(&mut self, written: &Expr, whole: Id, name: &str) -> Checked {
        let ty = self.type_of(whole);
        if let Shape::Data(data) = &*ty.shape {
            return self.selector(written, whole, data, name);
        }
        let (offset, ty) = field(&ty, name, written.span)?;
        self.part(whole, offset, ty, written.span)
    }

    /// The value is the last operand of `written`.
    pub fn with_field(&mut self, whole: Id, name: &str, value: Id, written: &Expr) -> Checked {
        let (offset, ty) = field(&self.type_of(whole), name, written.span)?;
        self.require(value, &ty, written.operands[written.operands.len() - 1].span)?;
        self.make(Kind::Replace(whole, offset, value), self.type_of(whole), written.span)
    }

    pub fn is_record(&self, id: Id) -> bool {
        matches!(&*self.tree[id].ty.shape, Shape::Record(name, _) if !name.is_empty())
    }

    /// The field that `t[1]` means.
    pub fn tuple_position(&self, whole: Id, index: Id) -> Option<String> {
        let is_tuple =
            matches!(&*self.tree[whole].ty.shape, Shape::Record(name, _) if name.is_empty());
        self.known_integer(index).filter(|_| is_tuple).map(|position| format!("%{position}"))
    }
}

/// A field's offset and type.
fn field(record: &Type, name: &str, span: Span) -> Result<(usize, Type), Fault> {
    let mut offset = 0;
    if let Shape::Record(_, fields) = &*record.shape {
        for (field, ty) in fields {
            if field == name {
                return Ok((offset, ty.clone()));
            }
            offset += ty.width;
        }
    }
    Err(Fault::new(span, format!("{record} has no field `{name}`")))
}
