//! Finds the type arguments that a call or a constructor leaves out, from the types of its operands.

use entail_logic::Fault;

use super::Checker;
use super::arrays::element_type;
use super::calls::count;
use crate::limits;
use crate::syntax::{Applied, Name, TypeExpr, TypeForm};
use crate::types::{Shape, TableKind, Type};

impl<'a> Checker<'a> {
    /// `operands` has each declared type with the type that it is given.
    pub fn type_arguments(
        &mut self,
        name: Name,
        parameters: &[Name],
        written: &'a [TypeExpr<'a>],
        operands: Vec<(&TypeExpr, Type)>,
    ) -> Result<Vec<Type>, Fault> {
        if !written.is_empty() || parameters.is_empty() {
            count(name, "type parameter", parameters.len(), written.len())?;
            return written.iter().map(|ty| self.ty(ty)).collect();
        }
        let mut inference = Inference { checker: self, steps: limits::WIDTH };
        let mut found = vec![None; parameters.len()];
        operands.iter().for_each(|(declared, given)| {
            inference.unify(declared, given, parameters, &mut found, 0)
        });
        let missing = |parameter: &Name| {
            Fault::new(
                name.span,
                format!("nothing here tells the type `{}` of `{}`", parameter.text, name.text),
            )
            .with_hint(format!("give it, as in {}@<int>", name.text))
        };
        found
            .into_iter()
            .zip(parameters)
            .map(|(ty, parameter)| ty.ok_or_else(|| missing(parameter)))
            .collect()
    }
}

struct Inference<'c, 'a> {
    checker: &'c Checker<'a>,
    /// Aliases can unfold exponentially.
    steps: usize,
}

impl Inference<'_, '_> {
    /// What does not match is left to the check of the operands.
    fn unify(
        &mut self,
        declared: &TypeExpr,
        given: &Type,
        parameters: &[Name],
        found: &mut [Option<Type>],
        depth: usize,
    ) {
        if self.steps == 0 || depth > 2 * limits::TYPE_DEPTH {
            return;
        }
        self.steps -= 1;
        let parts = || given.shape.parts().into_iter().cloned();
        let pairs: Vec<(&TypeExpr, Type)> = match (&*declared.form, &*given.shape) {
            (TypeForm::Named(it), _)
                if let Some(at) = parameters.iter().position(|p| p.text == it.name.text) =>
            {
                found[at].get_or_insert_with(|| given.base());
                Vec::new()
            }
            (TypeForm::Named(Applied { name, types }), _) if !types.is_empty() => {
                let Some(alias) =
                    self.checker.file.types.iter().find(|it| it.name.text == name.text)
                else {
                    return;
                };
                let mut own = vec![None; alias.parameters.len()];
                self.unify(&alias.definition, given, &alias.parameters, &mut own, depth + 1);
                types
                    .iter()
                    .zip(own)
                    .filter_map(|(declared, given)| Some((declared, given?)))
                    .collect()
            }
            (TypeForm::Refined(_, base, _), _) => vec![(base, given.clone())],
            (TypeForm::Array(element, _), _) => {
                element_type(given).map(|it| (element, it.clone())).into_iter().collect()
            }
            (TypeForm::Tuple(items), Shape::Record(..)) => items.iter().zip(parts()).collect(),
            (TypeForm::Record(fields), Shape::Record(..)) => {
                fields.iter().map(|it| &it.ty).zip(parts()).collect()
            }
            (TypeForm::Data(all), Shape::Data(_)) => {
                all.iter().flat_map(|it| &it.1).map(|it| &it.ty).zip(parts().skip(1)).collect()
            }
            (TypeForm::Set(key), Shape::Table(table)) => vec![(key, table.key.clone())],
            (TypeForm::Map(key, value), Shape::Table(table)) if table.kind == TableKind::Map => {
                vec![(key, table.key.clone()), (value, table.value().clone())]
            }
            _ => Vec::new(),
        };
        pairs.iter().for_each(|(declared, given)| {
            self.unify(declared, given, parameters, found, depth + 1)
        });
    }
}
