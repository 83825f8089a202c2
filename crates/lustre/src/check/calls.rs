//! Checks calls. The types of a node can depend on its type arguments and constant inputs, so each
//! set of them makes a node of its own.

use entail_logic::{Fault, Span};

use super::{Checked, Checker, Specialization, unknown};
use crate::syntax::{Applied, Expr, Name, NodeKind, Unary};
use crate::tree::{Body, Call, Id, Kind};
use crate::types::{Scalar, Shape, TableKind, Type};

impl<'a> Checker<'a> {
    /// Its place among the tree's nodes. Its body is checked later.
    pub fn number_of(&mut self, specialization: Specialization) -> usize {
        let all = &mut self.globals.specializations;
        *self.globals.numbers.entry(specialization).or_insert_with_key(|new| {
            all.push(new.clone());
            all.len() - 1
        })
    }

    /// A node that nothing calls. Its type parameters are abstract types.
    pub fn root(&mut self, index: usize) -> usize {
        let written = &self.file.nodes[index];
        let types =
            written.parameters.iter().map(|it| self.abstract_type(it.text, it.span)).collect();
        let body = if written.has_body { Body::Whole } else { Body::Imported };
        self.number_of(Specialization {
            index,
            types,
            constants: vec![None; written.inputs.len()],
            body,
        })
    }

    /// The single values in these expressions, of which some may be lists, each with its place.
    pub fn spread(&mut self, values: &[Id], written: &[Expr]) -> Result<Vec<(Id, Span)>, Fault> {
        let mut spread = Vec::new();
        for (&value, written) in values.iter().zip(written) {
            let mut offset = 0;
            for ty in self.type_of(value).items() {
                spread.push((self.part(value, offset, ty.clone(), written.span)?, written.span));
                offset += ty.width;
            }
        }
        Ok(spread)
    }

    pub fn call(
        &mut self,
        Applied { name, types }: &'a Applied<'a>,
        written: &Expr,
        operands: &[Id],
    ) -> Checked {
        let (name, span, given) = (*name, written.span, self.spread(operands, &written.operands)?);
        let index = match (self.globals.declarations.get(&(false, name.text)), operands) {
            (Some(&index), _) => index,
            _ if self.globals.constructors.contains_key(name.text) => {
                return self.construct(name, types, &given, span);
            }
            (_, &[operand]) if name.text == "floor" => {
                return self.unary(Unary::ToInt, operand, span);
            }
            (_, &[operand]) if matches!(self.tree[operand].ty.scalar(), Some(Scalar::Enum(it)) if it.values.iter().any(|it| it == name.text)) =>
            {
                return self.has_value(name, operand, span);
            }
            _ => return Err(unknown("node", name)),
        };
        let callee = &self.file.nodes[index];
        if self.local.in_function && callee.kind == NodeKind::Node {
            return Err(Fault::new(
                name.span,
                format!("a function cannot call the node `{}`", name.text),
            ));
        }
        count(name, "input", callee.inputs.len(), given.len())?;
        let pairs = callee
            .inputs
            .iter()
            .zip(&given)
            .map(|(input, it)| (&input.ty, self.type_of(it.0)))
            .collect();
        let types = self.type_arguments(name, &callee.parameters, types, pairs)?;
        let scope = self.new_scope(&callee.parameters, &types);
        let outputs = self.in_scope(scope, |this| this.pass(index, name, &given))?;
        let arguments = self.list(operands, span)?;
        // An instance takes each step of its clock, whatever guards stand around the call.
        let has_guard =
            callee.kind == NodeKind::Function && self.has_guard() && self.can_inline(index);
        if self.is_open(arguments) || self.local.in_constant || has_guard {
            return self.deeper(span, |this| this.inline(index, scope, &types, span));
        } else if types.iter().any(|ty| self.has_local_size(ty)) {
            return Err(Fault::unsupported(
                span,
                "a type argument whose size is one of the caller's inputs",
            ));
        }
        if callee.kind == NodeKind::Node {
            self.needs_memory("a node", span)?;
        }
        // As a row, each element would have an instance of its own.
        self.tree.differs_from_rows |= self.local.indices != 0;
        let fixes_types = |(input, &(value, _)): (&crate::syntax::Variable, &(Id, Span))| {
            let is_fixed = input.constant
                && !callee.is_recursive
                && self.tree[value].ty.scalar() == Some(&Scalar::Int);
            self.known(value).filter(|_| is_fixed).cloned()
        };
        let constants = callee.inputs.iter().zip(&given).map(fixes_types).collect();
        let is_recursive = self.is_recursion(index);
        let (body, clock) = match is_recursive {
            true => self.recursive_call(index, scope, span)?,
            // What a recursive function claims is proved of it alone.
            false if callee.is_recursive && callee.has_body => {
                (Body::Unrolled(1), self.clock_of(arguments))
            }
            false => (
                if callee.has_body { Body::Whole } else { Body::Imported },
                self.clock_of(arguments),
            ),
        };
        let node = self.number_of(Specialization { index, types, constants, body });
        self.node.calls.push(Call { node, arguments, clock, defaults: None, is_recursive, span });
        let call = self.make(Kind::Call(self.node.calls.len() - 1), outputs, span)?;
        self.tree.expressions[call.0].clock = self.tree[arguments].clock;
        Ok(call)
    }

    /// Binds the callee's inputs to the arguments, and gives the type of its outputs.
    fn pass(&mut self, index: usize, name: Name, given: &[(Id, Span)]) -> Result<Type, Fault> {
        let callee = &self.file.nodes[index];
        // A type may read a later input.
        callee.inputs.iter().zip(given).try_for_each(|(input, it)| self.bind(input.name, it.0))?;
        for (input, &(value, span)) in callee.inputs.iter().zip(given) {
            if input.constant && !self.tree[value].constant {
                return Err(Fault::new(
                    span,
                    format!("`{}` of `{}` needs a constant", input.name.text, name.text),
                ));
            }
            let ty = self.ty(&input.ty)?;
            self.require(value, &ty, span)?;
            let value = self.as_declared(value, ty)?;
            self.scopes[self.scope].values.insert(input.name.text.to_string(), value);
        }
        let outputs: Vec<Type> =
            callee.outputs.iter().map(|it| self.ty(&it.ty)).collect::<Result<_, _>>()?;
        Ok(Type::list(&outputs))
    }

    fn has_local_size(&self, ty: &Type) -> bool {
        match &*ty.shape {
            _ if ty.keys == 0 => false,
            Shape::Table(table) if matches!(&table.kind, TableKind::Array(size) if self.tree[size.value].is_local) => {
                true
            }
            shape => shape.parts().iter().any(|part| self.has_local_size(part)),
        }
    }
}

pub(super) fn count(name: Name, what: &str, wanted: usize, given: usize) -> Result<(), Fault> {
    if wanted == given {
        return Ok(());
    }
    let plural = if wanted == 1 { "" } else { "s" };
    let message = format!("`{}` has {wanted} {what}{plural}, but is given {given}", name.text);
    Err(Fault::new(name.span, message))
}
