//! Types. A value of any type is a row of scalars, in the order in which they are written.
//!
//! A set, a map or an array that is kept whole has one table for each scalar of its elements.

mod scalar;
mod text;

use std::fmt;
use std::sync::Arc;

pub use scalar::{Abstract, Enum, Machine, Scalar};

use crate::tree::Id;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type {
    pub shape: Arc<Shape>,
    /// How many scalars.
    pub width: usize,
    pub depth: usize,
    /// The most keys that one of its scalars takes.
    pub keys: usize,
    pub has_data: bool,
    /// Some part of it has a subrange or a refinement.
    pub is_constrained: bool,
    /// Among the checker's.
    pub refinements: Option<Arc<[usize]>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Scalar(Scalar),
    Array(Type, usize),
    /// Its name and fields. A tuple's fields are `%0`, `%1` and so on.
    Record(String, Vec<(String, Type)>),
    /// A tag, then the fields of all constructors. Those of the others mean nothing.
    Data(Data),
    Table(Table),
    /// None or several values, such as a node's outputs. Lists do not nest.
    List(Vec<Type>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Data {
    /// With its type arguments.
    pub name: String,
    /// An enum of the constructors.
    pub tag: Type,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub constructor: usize,
    /// With its constructor's, unless that is clear.
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table {
    pub kind: TableKind,
    pub key: Type,
    pub element: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TableKind {
    Array(Size),
    Set,
    /// Its element is a pair: whether the key is there, and its value.
    Map,
    /// What a program cannot name, such as the graph of a function without a body.
    Function,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Size {
    pub value: Id,
    /// The same for two sizes only if they are equal.
    pub normal_form: String,
    pub written: String,
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type::new(Shape::Scalar(scalar))
    }
}

impl Shape {
    /// The types of its parts, in order. An array's stands once.
    pub fn parts(&self) -> Vec<&Type> {
        match self {
            Shape::Scalar(_) => Vec::new(),
            Shape::Array(element, _) | Shape::Table(Table { element, .. }) => vec![element],
            Shape::Record(_, fields) => fields.iter().map(|(_, ty)| ty).collect(),
            Shape::Data(data) => {
                [&data.tag].into_iter().chain(data.fields.iter().map(|it| &it.ty)).collect()
            }
            Shape::List(items) => items.iter().collect(),
        }
    }
}

impl Table {
    /// Of a map.
    pub fn value(&self) -> &Type {
        self.element.shape.parts()[1]
    }
}

impl Type {
    pub fn new(shape: Shape) -> Type {
        let parts = shape.parts();
        let mut width = parts.iter().fold(0, |sum: usize, it| sum.saturating_add(it.width));
        let depth = parts.iter().map(|it| it.depth + 1).max().unwrap_or(0);
        let mut keys = parts.iter().map(|it| it.keys).max().unwrap_or(0);
        let has_data = matches!(shape, Shape::Data(_)) || parts.iter().any(|it| it.has_data);
        let mut is_constrained = parts.iter().any(|it| it.is_constrained);
        match &shape {
            Shape::Scalar(scalar) => {
                (width, is_constrained) = (1, matches!(scalar, Scalar::Subrange(..)))
            }
            Shape::Array(_, size) => width = width.saturating_mul(*size),
            Shape::Table(Table { key, .. }) => {
                (keys, is_constrained) = (keys + key.width, is_constrained || key.is_constrained)
            }
            _ => {}
        }
        Type {
            shape: Arc::new(shape),
            width,
            depth,
            keys,
            has_data,
            is_constrained,
            refinements: None,
        }
    }

    pub fn list(types: &[Type]) -> Type {
        let items: Vec<Type> = types.iter().flat_map(Type::items).cloned().collect();
        if let [only] = &items[..] { only.clone() } else { Type::new(Shape::List(items)) }
    }

    pub fn tuple(items: impl IntoIterator<Item = Type>) -> Type {
        let fields =
            items.into_iter().enumerate().map(|(position, ty)| (format!("%{position}"), ty));
        Type::new(Shape::Record(String::new(), fields.collect()))
    }

    pub fn table(kind: TableKind, key: Type, element: Type) -> Type {
        Type::new(Shape::Table(Table { kind, key, element }))
    }

    pub fn set(key: Type) -> Type {
        Type::table(TableKind::Set, key, Scalar::Bool.into())
    }

    pub fn map(key: Type, value: Type) -> Type {
        Type::table(TableKind::Map, key, Type::tuple([Scalar::Bool.into(), value]))
    }

    pub fn refined(&self, refinement: usize) -> Type {
        let all = self.refinements.iter().flat_map(|it| it.iter().copied()).chain([refinement]);
        Type { refinements: Some(all.collect()), is_constrained: true, ..self.clone() }
    }

    /// Without subranges and refinements.
    pub fn base(&self) -> Type {
        Type::new(match &*self.shape {
            _ if !self.is_constrained => return self.clone(),
            Shape::Scalar(Scalar::Subrange(..)) => Shape::Scalar(Scalar::Int),
            Shape::Scalar(scalar) => Shape::Scalar(scalar.clone()),
            Shape::Array(element, size) => Shape::Array(element.base(), *size),
            Shape::Record(name, fields) => Shape::Record(
                name.clone(),
                fields.iter().map(|(name, ty)| (name.clone(), ty.base())).collect(),
            ),
            Shape::Data(Data { name, tag, fields }) => {
                let fields = fields.iter().map(|it| Field { ty: it.ty.base(), ..it.clone() });
                Shape::Data(Data { name: name.clone(), tag: tag.clone(), fields: fields.collect() })
            }
            Shape::Table(it) => {
                return Type::table(it.kind.clone(), it.key.base(), it.element.base());
            }
            Shape::List(items) => Shape::List(items.iter().map(Type::base).collect()),
        })
    }

    pub fn items(&self) -> &[Type] {
        match &*self.shape {
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Each part with its offset. A table has none.
    pub fn placed_parts(&self) -> Vec<(usize, &Type)> {
        let parts = match &*self.shape {
            Shape::Table(_) => Vec::new(),
            Shape::Array(element, size) => vec![element; *size],
            shape => shape.parts(),
        };
        parts
            .into_iter()
            .scan(0, |end, part| Some((std::mem::replace(end, *end + part.width), part)))
            .collect()
    }

    /// The type as operators see it, to which a subrange is `int`.
    pub fn scalar(&self) -> Option<&Scalar> {
        match &*self.shape {
            Shape::Scalar(Scalar::Subrange(..)) => Some(&Scalar::Int),
            Shape::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Shape::Table(table) = &*self.shape { Some(table) } else { None }
    }

    pub fn fits(&self, other: &Type) -> bool {
        let parts_fit = || {
            let (own, others) = (self.shape.parts(), other.shape.parts());
            own.len() == others.len() && own.iter().zip(others).all(|(a, b)| a.fits(b))
        };
        match (&*self.shape, &*other.shape) {
            _ if Arc::ptr_eq(&self.shape, &other.shape) => true,
            (Shape::Scalar(_), _) => self.scalar() == other.scalar(),
            (Shape::Array(_, m), Shape::Array(_, n)) => m == n && parts_fit(),
            (Shape::Record(_, a), Shape::Record(_, b)) => {
                a.iter().zip(b).all(|(a, b)| a.0 == b.0) && parts_fit()
            }
            (Shape::List(_), Shape::List(_)) | (Shape::Data(_), Shape::Data(_)) => parts_fit(),
            (Shape::Table(a), Shape::Table(b)) => {
                let same_kind = match (&a.kind, &b.kind) {
                    (TableKind::Array(m), TableKind::Array(n)) => m.normal_form == n.normal_form,
                    (a, b) => a == b,
                };
                same_kind && a.key.fits(&b.key) && parts_fit()
            }
            _ => false,
        }
    }

    /// The scalars of a value of this name, each with its own name.
    pub fn scalars(&self, name: &str) -> Vec<(String, Scalar)> {
        (0..self.width).map(|position| self.scalar_at(name.to_string(), position)).collect()
    }

    pub fn leaves(&self) -> Vec<Scalar> {
        (0..self.width).map(|position| self.leaf(position)).collect()
    }

    pub fn leaf(&self, position: usize) -> Scalar {
        self.descend(position, &mut None)
    }

    pub fn scalar_at(&self, mut name: String, position: usize) -> (String, Scalar) {
        let scalar = self.descend(position, &mut Some(&mut name));
        (name, scalar)
    }

    fn descend(&self, mut position: usize, name: &mut Option<&mut String>) -> Scalar {
        let mut append = |suffix: fmt::Arguments| {
            name.iter_mut().for_each(|it| it.push_str(&suffix.to_string()))
        };
        let mut is_before =
            |ty: &Type| position.checked_sub(ty.width).map(|rest| position = rest).is_some();
        let part = match &*self.shape {
            Shape::Scalar(scalar) => return scalar.clone(),
            Shape::Array(element, _) => {
                append(format_args!("[{}]", position / element.width));
                return element.descend(position % element.width, name);
            }
            Shape::Record(_, fields) => {
                let (field, ty) =
                    &fields[fields.iter().take_while(|(_, ty)| is_before(ty)).count()];
                append(format_args!(".{field}"));
                ty
            }
            Shape::Data(data) if is_before(&data.tag) => {
                let field =
                    &data.fields[data.fields.iter().take_while(|it| is_before(&it.ty)).count()];
                append(format_args!(".{}", field.name));
                &field.ty
            }
            Shape::Data(data) => &data.tag,
            Shape::List(items) => {
                let index = items.iter().take_while(|ty| is_before(ty)).count();
                append(format_args!(".%{index}"));
                &items[index]
            }
            Shape::Table(table) => {
                let element = match table.kind {
                    TableKind::Map if position > 0 => table.value().descend(position - 1, name),
                    TableKind::Map => {
                        append(format_args!(".in"));
                        Scalar::Bool
                    }
                    _ => table.element.descend(position, name),
                };
                let keys = table.key.leaves().into_iter().rev();
                return keys.fold(element, |element, key| Scalar::Table(Arc::new((key, element))));
            }
        };
        part.descend(position, name)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts =
            || self.shape.parts().iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ");
        match &*self.shape {
            Shape::Scalar(scalar) => scalar.fmt(f),
            Shape::Array(element, size) => write!(f, "{element}^{size}"),
            Shape::Record(name, _) if name.is_empty() => write!(f, "[{}]", parts()),
            Shape::Record(name, _) => f.write_str(name),
            Shape::Data(data) => f.write_str(&data.name),
            Shape::Table(table) => match &table.kind {
                TableKind::Array(size) => write!(f, "{}^{}", table.element, size.written),
                TableKind::Set => write!(f, "set<{}>", table.key),
                TableKind::Map => write!(f, "map<{}, {}>", table.key, table.value()),
                TableKind::Function => write!(f, "{{{}: {}}}", table.key, table.element),
            },
            Shape::List(_) => write!(f, "({})", parts()),
        }
    }
}
