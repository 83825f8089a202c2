//! Randomly shaped types, and their initialisers.

use std::rc::Rc;

use super::arithmetic::TYPES;
use super::generator::{Feature, Generator};
use super::places::Life;

#[derive(Clone, PartialEq)]
pub enum Type {
    Integer(&'static str),
    BitField(&'static str, u8),
    Array(Rc<Type>, usize),
    /// Points to at least so many elements.
    Pointer(Rc<Type>, usize),
    /// At least so many elements, of which only the elements are lvalues: a heap block, say.
    View(Rc<Type>, usize),
    Record(Rc<Record>),
}

#[derive(PartialEq)]
pub struct Record {
    /// The keyword and tag, or the whole definition of an anonymous member.
    pub name: String,
    /// The first member of a union covers all the others.
    pub union: bool,
    pub packed: bool,
    /// Anonymous members have an empty name.
    pub members: Vec<(String, Type)>,
}

impl Type {
    pub fn array(&self, length: usize) -> Self {
        Self::Array(self.clone().into(), length)
    }

    pub fn pointer(&self) -> Self {
        Self::Pointer(self.clone().into(), 1)
    }

    pub fn view(&self, length: usize) -> Self {
        Self::View(self.clone().into(), length)
    }

    pub fn declare(&self, name: &str) -> String {
        match self {
            Self::Integer(base) => format!("{base} {name}"),
            Self::BitField(base, width) => format!("{base} {name} : {width}"),
            Self::Record(record) => format!("{} {name}", record.name),
            Self::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Self::Pointer(target, _) | Self::View(target, _) => match **target {
                Self::Array(..) => target.declare(&format!("(*{name})")),
                _ => target.declare(&format!("*{name}")),
            },
        }
    }

    pub fn name(&self) -> String {
        self.declare("").trim_end().into()
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::BitField(..))
    }

    /// Whether it can be declared, assigned, passed and returned.
    pub fn is_value(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::Pointer(..) | Self::Record(_))
    }

    pub fn elements(&self) -> Option<(&Self, usize)> {
        match self {
            Self::Array(element, count)
            | Self::Pointer(element, count)
            | Self::View(element, count) => Some((element, *count)),
            _ => None,
        }
    }

    /// Roughly how many scalars it holds.
    pub fn weight(&self) -> usize {
        match self {
            Self::Array(element, count) | Self::View(element, count) => element.weight() * count,
            Self::Record(record) if record.union => 3,
            Self::Record(record) => record.members.iter().map(|(_, ty)| ty.weight()).sum(),
            _ => 1,
        }
    }

    pub fn holds_pointer(&self) -> bool {
        match self {
            Self::Pointer(..) => true,
            Self::Array(element, _) | Self::View(element, _) => element.holds_pointer(),
            Self::Record(record) => record.members.iter().any(|(_, ty)| ty.holds_pointer()),
            _ => false,
        }
    }

    /// The size in the smaller data model, if there is no padding and any bytes are a value.
    pub fn bytes(&self) -> Option<usize> {
        match self {
            Self::Integer("_Bool") => None,
            Self::Integer(name) if name.ends_with("char") => Some(1),
            Self::Integer(name) if name.ends_with("short") => Some(2),
            Self::Integer(name) => Some(if name.ends_with("long long") { 8 } else { 4 }),
            Self::Array(element, length) => Some(element.bytes()? * length),
            Self::Record(record) if record.union => record.members[0].1.bytes(),
            Self::Record(record) if record.packed => {
                record.members.iter().map(|(_, ty)| ty.bytes()).sum()
            }
            _ => None,
        }
    }
}

impl Generator {
    pub fn integer_type(&mut self) -> Type {
        Type::Integer(if self.one_in(3) { self.pick(&TYPES) } else { self.cell })
    }

    /// A pointer that some global can be the target of, so that it can always be given a value.
    pub fn pointer_type(&mut self) -> Type {
        let target = self.place(|place| place.life == Life::Global && place.is_addressable());
        match target.ty {
            Type::Array(element, length) if !self.one_in(4) => {
                Type::Pointer(element, length.min(2))
            }
            ty => ty.pointer(),
        }
    }

    pub fn value_type(&mut self) -> Type {
        match self.rng.u8(..5) {
            0 => self.integer_type(),
            1 => self.pointer_type(),
            _ => self.place(|place| place.ty.is_value()).ty,
        }
    }

    pub fn object_type(&mut self) -> Type {
        let mut ty = self.value_type();
        for _ in 0..2 {
            if ty.weight() < 5 && self.one_in(3) {
                ty = ty.array(self.rng.usize(2..4));
            }
        }
        ty
    }

    pub fn record(&mut self, tagged: bool) -> Type {
        let union = self.uses(Feature::Unions, 3);
        let packed = !union && self.uses(Feature::Packed, 3);
        let types = if union { self.overlays() } else { self.fields(tagged) };
        let mut members = Vec::new();
        for ty in types {
            let anonymous = matches!(&ty, Type::Record(record) if record.name.ends_with('}'));
            members.push((if anonymous { String::new() } else { self.name("m") }, ty));
        }
        let body: String = members.iter().map(|(name, ty)| ty.declare(name) + "; ").collect();
        let keyword = if union { "union" } else { "struct" };
        let attribute = if packed { " __attribute__((packed))" } else { "" };
        let name = if tagged {
            let tag = self.name("top_s");
            self.define(format!("{keyword}{attribute} {tag} {{ {body}}};"));
            format!("{keyword} {tag}")
        } else {
            format!("{keyword}{attribute} {{ {body}}}")
        };
        Type::Record(Record { name, union, packed, members }.into())
    }

    fn fields(&mut self, outermost: bool) -> Vec<Type> {
        let mut types = Vec::new();
        while types.len() < 2 || types.len() < 5 && self.rng.bool() {
            if self.uses(Feature::BitFields, 4) {
                let bases = [("signed", 31), ("unsigned", 32), ("unsigned char", 8), ("short", 16)];
                for _ in 0..2 {
                    let (base, widest) = self.pick(&bases);
                    types.push(Type::BitField(base, self.rng.u8(1..=widest)));
                }
            } else if outermost && self.uses(Feature::Anonymous, 4) {
                types.push(self.record(false));
            } else {
                let ty = self.object_type();
                let weight = ty.weight() + types.iter().map(Type::weight).sum::<usize>();
                types.push(if weight > 10 { self.integer_type() } else { ty });
            }
        }
        types
    }

    fn overlays(&mut self) -> Vec<Type> {
        if self.one_in(4) {
            let pointer = self.pointer_type();
            return vec![pointer.clone(), pointer.array(1)];
        }
        let (whole, count) = self.pick(&[("long long", 1), ("unsigned", 2), ("short", 4)]);
        let whole = Type::Integer(whole);
        let mut types = vec![if count == 1 { whole } else { whole.array(count) }];
        for _ in 0..2 {
            types.push(match self.rng.u8(..4) {
                0 => Type::Integer("unsigned char").array(self.pick(&[3, 8])),
                1 => Type::Integer(self.pick(&["unsigned short", "int"])).array(2),
                2 => Type::Integer(self.cell),
                _ => Type::Integer(self.pick(&TYPES[1..])),
            });
        }
        types
    }

    pub fn initialiser(&mut self, ty: &Type) -> String {
        let parts: Vec<(String, &Type)> = match ty {
            Type::Array(element, length) => {
                (0..*length).map(|index| (format!("[{index}]"), &**element)).collect()
            }
            Type::Record(record) => {
                let count = if record.union { 1 } else { record.members.len() };
                record.members[..count].iter().map(|(name, ty)| (format!(".{name}"), ty)).collect()
            }
            Type::Pointer(target, reach) => return self.address(target, *reach, Life::Lasting),
            _ if self.constant || self.rng.bool() => return self.number(),
            _ => return self.expression(0),
        };
        let designated = self.uses(Feature::Designators, 2)
            && parts.iter().all(|(designator, _)| designator != ".");
        let mut items = Vec::new();
        for (designator, ty) in parts {
            if !designated {
                items.push(self.initialiser(ty));
            } else if items.is_empty() || ty.holds_pointer() || self.rng.bool() {
                items.push(format!("{designator} = {}", self.initialiser(ty)));
            }
        }
        if designated {
            self.rng.shuffle(&mut items);
        }
        format!("{{{}}}", items.join(", "))
    }
}
