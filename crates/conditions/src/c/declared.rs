//! What the declarations before a condition say.

use std::rc::Rc;

use entail_c::automaton::{BinaryOp, ExprKind, Scalar};
use entail_c::syntax::{
    Base, Declaration, Declarator, Derived, Expression, Form, Initialiser, Prefix, Storage,
    TypeName,
};
use entail_logic::Fault;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Read;
use super::types::{INT, Type, UNSIGNED};

/// Pointers, arrays and functions within one type.
const DERIVATIONS: usize = 32;

#[derive(Default)]
pub struct Declared {
    pub names: FxHashMap<Rc<str>, Type>,
    /// Enumerators, and names with a constant initialiser. A float has its bits.
    pub constants: FxHashMap<Rc<str>, i128>,
    /// Those of the constants that are not `const`.
    pub variables: FxHashSet<Rc<str>>,
    /// By tag.
    pub unions: FxHashSet<Rc<str>>,
    aliases: FxHashMap<Rc<str>, Type>,
    /// By tag and name.
    fields: FxHashMap<(Rc<str>, Rc<str>), Type>,
    /// The user's, which must not be declared in two ways.
    own: FxHashSet<Rc<str>>,
    enums: FxHashMap<Rc<str>, Scalar>,
}

impl Declared {
    pub fn end_prelude(&mut self) {
        self.own.clear();
    }

    pub fn add(&mut self, declaration: &Declaration) -> Read<()> {
        if matches!(declaration.base, Base::Assertion(_)) {
            return Err(Fault::unsupported(declaration.span, "`_Static_assert`"));
        }
        self.define(&declaration.base)?;
        for declarator in &declaration.declarators {
            let Some(name) = &declarator.name else { continue };
            let ty = self.derive(&declaration.base, declarator);
            let value = match &declarator.initialiser {
                None => None,
                Some(Initialiser::Single(it))
                    if let Type::Number(scalar) = ty
                        && let Some(value) = self.initial(scalar, it) =>
                {
                    if !matches!(declaration.base, Base::Const(_)) {
                        self.variables.insert(name.clone());
                    }
                    Some(value)
                }
                Some(other) => {
                    return Err(Fault::unsupported(
                        other.span(),
                        "an initialiser that is no plain number",
                    )
                    .with_hint("declare the name without it"));
                }
            };
            let is_alias = declaration.storage == Storage::Typedef;
            let known = if is_alias { &mut self.aliases } else { &mut self.names };
            let has_changed = known.insert(name.clone(), ty.clone()).is_some_and(|old| old != ty)
                || self.constants.get(name) != value.as_ref();
            if !self.own.insert(name.clone()) && has_changed {
                let message = format!("`{name}` is declared in two ways");
                return Err(Fault::new(declarator.span, message));
            }
            self.constants.extend(value.map(|value| (name.clone(), value)));
        }
        Ok(())
    }

    /// Takes in the fields or the enumerators that a type spells out.
    fn define(&mut self, base: &Base) -> Read<()> {
        match base {
            Base::Const(inner) => self.define(inner)?,
            Base::Struct { fields: Some(fields), is_union, .. } => {
                let Type::Record(tag) = self.base(base) else { return Ok(()) };
                self.unions.extend(is_union.then(|| tag.clone()));
                for field in fields {
                    self.define(&field.base)?;
                    if field.declarators.is_empty() {
                        return Err(Fault::unsupported(field.span, "a member without a name"));
                    }
                    for declarator in &field.declarators {
                        let ty = match declarator.width {
                            Some(_) => Type::Unsupported("a declared bit-field"),
                            None => self.derive(&field.base, declarator),
                        };
                        self.fields
                            .extend(declarator.name.clone().map(|it| ((tag.clone(), it), ty)));
                    }
                }
            }
            Base::Enum { tag, constants: Some(constants), .. } => {
                let mut next = 0;
                for (name, span, given) in constants {
                    let value = given.as_ref().map_or(Some(next), |it| self.constant(it));
                    let value = value.filter(|&it| i32::try_from(it).is_ok());
                    let value = value
                        .ok_or_else(|| Fault::unsupported(*span, "this enumerator's value"))?;
                    if self.constants.insert(name.clone(), value).is_some_and(|old| old != value) {
                        return Err(Fault::new(*span, format!("`{name}` is declared in two ways")));
                    }
                    self.names.insert(name.clone(), Type::Number(INT));
                    next = value + 1;
                }
                if let (Some(tag), Type::Number(scalar)) = (tag, self.base(base)) {
                    self.enums.insert(tag.clone(), scalar);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn initial(&self, scalar: Scalar, initialiser: &Expression) -> Option<i128> {
        match scalar {
            Scalar::Bool | Scalar::Int { .. } => self.constant(initialiser),
            Scalar::Float => Some((self.float(initialiser)? as f32).to_bits().into()),
            _ => Some(self.float(initialiser)?.to_bits().into()),
        }
    }

    fn float(&self, expression: &Expression) -> Option<f64> {
        match &expression.form {
            _ if let Some(whole) = self.constant(expression) => {
                i32::try_from(whole).ok().map(f64::from)
            }
            Form::Constant(it, _) if let ExprKind::Constant(word) = it.kind => match it.scalar {
                Scalar::Float => Some(f32::from_bits(word as u32).into()),
                _ => Some(f64::from_bits(word)),
            },
            Form::Prefix(Prefix::Minus, operand) if self.constant(operand).is_none() => {
                Some(-self.float(operand)?)
            }
            _ => None,
        }
    }

    /// A literal, or simple arithmetic that stays within `int`.
    fn constant(&self, expression: &Expression) -> Option<i128> {
        let small = |it: &Expression| self.constant(it).filter(|_| self.is_int(it));
        let value = match &expression.form {
            Form::Constant(it, _)
                if !it.scalar.is_float()
                    && let ExprKind::Constant(word) = it.kind =>
            {
                return Some(it.scalar.value(word));
            }
            Form::Name(name) if self.is_int(expression) => *self.constants.get(name)?,
            Form::Prefix(Prefix::Minus, operand) => -small(operand)?,
            Form::Binary(operator, left, right) => match (operator.op, small(left)?, small(right)?)
            {
                (BinaryOp::Add, a, b) => a + b,
                (BinaryOp::Subtract, a, b) => a - b,
                (BinaryOp::Multiply, a, b) => a * b,
                (BinaryOp::BitOr, a, b) => a | b,
                (BinaryOp::ShiftLeft, a, b @ 0..32) => a << b,
                _ => return None,
            },
            _ => return None,
        };
        i32::try_from(value).ok().map(i128::from)
    }

    fn is_int(&self, expression: &Expression) -> bool {
        match &expression.form {
            Form::Constant(it, _) => it.scalar == INT,
            Form::Name(name) => self.names.get(name) == Some(&Type::Number(INT)),
            _ => true,
        }
    }

    fn base(&self, base: &Base) -> Type {
        match base {
            Base::Void => Type::Unknown,
            Base::Arithmetic(number) => Type::Number(number.scalar),
            Base::Const(inner) => self.base(inner),
            Base::Named(name, _) => {
                self.aliases.get(name).cloned().unwrap_or_else(|| Type::Foreign(name.clone()))
            }
            Base::Struct { tag: Some(tag), .. } => Type::Record(tag.clone()),
            Base::Struct { fields, .. } => {
                let all = fields.iter().flatten().flat_map(|field| {
                    field
                        .declarators
                        .iter()
                        .map(|it| (it.name.clone(), self.derive(&field.base, it).name()))
                });
                Type::Record(format!("{:?}", all.collect::<Vec<_>>()).into())
            }
            Base::Enum { is_packed: true, .. } => Type::Unsupported("a packed enum"),
            // gcc makes an enum unsigned unless an enumerator is negative.
            Base::Enum { constants: Some(constants), .. } => {
                let is_negative = |name| self.constants.get(name).is_some_and(|&it| it < 0);
                Type::Number(if constants.iter().any(|it| is_negative(&it.0)) {
                    INT
                } else {
                    UNSIGNED
                })
            }
            Base::Enum { tag, .. } => {
                Type::Number(tag.as_ref().and_then(|it| self.enums.get(it)).copied().unwrap_or(INT))
            }
            Base::LongDouble => Type::Unsupported("`long double`"),
            Base::Unsupported(what) => Type::Unsupported(what),
            Base::Typeof(_) | Base::TypeofType(_) | Base::Assertion(_) => {
                Type::Unsupported("`typeof`")
            }
        }
    }

    fn derive(&self, base: &Base, declarator: &Declarator) -> Type {
        let base = self.base(base);
        let depth = std::iter::successors(Some(&base), |it| match it {
            Type::Function(result) => Some(result),
            _ => it.target(),
        });
        if depth.count() + declarator.derived.len() > DERIVATIONS {
            return Type::Unsupported("a type that nests so deeply");
        }
        if declarator.attributes.mode.is_some() || declarator.attributes.unsupported.is_some() {
            return Type::Unsupported("a type with such an attribute");
        }
        declarator.derived.iter().fold(base, |ty, derived| match derived {
            Derived::Pointer { .. } => Type::pointer_to(ty),
            Derived::Array(length) => {
                let length = length.as_ref().and_then(|it| self.constant(it)?.try_into().ok());
                Type::Array(ty.into(), length)
            }
            Derived::Function { .. } => Type::Function(ty.into()),
            Derived::Unsupported(what) => Type::Unsupported(what),
        })
    }

    pub fn type_named(&self, name: &TypeName) -> Type {
        self.derive(&name.base, &name.declarator)
    }

    pub fn field(&self, record: &Type, name: &Rc<str>) -> Option<Type> {
        let Type::Record(tag) = record else { return None };
        self.fields.get(&(tag.clone(), name.clone())).cloned()
    }

    /// Of a name, an access, a call or a cast, if the declarations tell.
    pub fn type_of(&self, expression: &Expression) -> Option<Type> {
        match &expression.form {
            Form::Name(name) => self.names.get(name).cloned(),
            Form::Member(record, name) => self.field(&self.type_of(record)?, name),
            Form::Index(pointer, _) | Form::Prefix(Prefix::Dereference, pointer) => {
                self.type_of(pointer)?.target().filter(|it| **it != Type::Unknown).cloned()
            }
            Form::Call(callee, _) => match self.type_of(callee) {
                Some(Type::Function(result)) => Some((*result).clone()),
                Some(Type::Pointer(ref it)) if let Type::Function(result) = &**it => {
                    Some((**result).clone())
                }
                None if let Form::Name(name) = &callee.form => super::calls::library_result(name),
                _ => None,
            },
            Form::Cast(name, _) => Some(self.type_named(name)),
            Form::Text(bytes) => {
                let character = Type::Number(Scalar::Int { bits: 8, signed: true });
                Some(Type::Array(character.into(), Some(bytes.len() as u64)))
            }
            _ => None,
        }
    }
}
