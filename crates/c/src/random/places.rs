//! The pool of lvalues: the objects in scope, their parts, and what their pointers reach.

use super::generator::{Feature, Generator};
use super::types::Type;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Life {
    Block,
    /// Outlives every use of a pointer to it.
    Lasting,
    /// Lasts, and is in scope everywhere.
    Global,
}

#[derive(Clone)]
pub struct Place {
    /// A postfix expression.
    pub text: String,
    pub ty: Type,
    pub life: Life,
    /// Whether it may be misaligned, so that only pointers to bytes may point to it.
    pub packed: bool,
}

impl Place {
    pub fn new(text: String, ty: Type, life: Life) -> Self {
        Self { text, ty, life, packed: false }
    }

    pub fn is_addressable(&self) -> bool {
        !self.packed && !matches!(self.ty, Type::BitField(..) | Type::View(..))
    }

    /// The type, number and life of the elements, if pointers may point to them.
    pub fn span(&self) -> Option<(&Type, usize, Life)> {
        let (element, count) = self.ty.elements()?;
        match self.ty {
            Type::Pointer(..) => Some((element, count, Life::Lasting)),
            _ => (!self.packed).then_some((element, count, self.life)),
        }
    }
}

impl Generator {
    /// An index below `count`.
    pub fn index(&mut self, count: usize) -> String {
        if self.constant || count == 1 || self.rng.bool() {
            return self.rng.usize(..count).to_string();
        }
        // The later counters are those of the loops.
        let choice = self.rng.usize(..=self.counters.len()).min(self.counters.len() - 1);
        format!("{} % {count}", self.counters[choice])
    }

    /// Adds the place and everything reached from it, with one element standing for each array.
    fn expand(&mut self, place: Place, found: &mut Vec<Place>) {
        self.expand_parts(&place, found);
        found.push(place);
    }

    fn expand_parts(&mut self, place: &Place, found: &mut Vec<Place>) {
        let text = &place.text;
        match &place.ty {
            Type::Pointer(..) if self.constant => {}
            Type::Pointer(target, reach) => {
                let text = match reach {
                    1 => format!("(*{text})"),
                    _ => format!("{text}[{}]", self.index(*reach)),
                };
                self.expand(Place::new(text, (**target).clone(), Life::Lasting), found);
            }
            Type::Array(element, count) | Type::View(element, count) => {
                let text = format!("{text}[{}]", self.index(*count));
                self.expand(Place { text, ty: (**element).clone(), ..*place }, found);
            }
            Type::Record(record) => {
                let prefix = match dereferenced(text) {
                    Some(pointer) => format!("{pointer}->"),
                    None => format!("{text}."),
                };
                let packed = place.packed || record.packed;
                for (name, ty) in &record.members {
                    let member = Place { text: text.clone(), ty: ty.clone(), packed, ..*place };
                    if name.is_empty() {
                        self.expand_parts(&member, found);
                    } else {
                        self.expand(Place { text: format!("{prefix}{name}"), ..member }, found);
                    }
                }
            }
            Type::Integer(_) | Type::BitField(..) => {}
        }
    }

    pub fn part(&mut self, whole: &Place, wanted: impl Fn(&Place) -> bool) -> Option<Place> {
        let mut found = Vec::new();
        self.expand(whole.clone(), &mut found);
        found.retain(wanted);
        self.rng.choice(found)
    }

    /// An integer reached from the place.
    pub fn leaf(&mut self, whole: &Place) -> String {
        self.part(whole, |place| place.ty.is_integer()).expect("types end in integers").text
    }

    pub fn find(&mut self, wanted: impl Fn(&Place) -> bool) -> Option<Place> {
        let mut roots = self.roots.clone();
        // The newest object often comes first, so that even a short block uses what it declares.
        let shuffled = roots.len() - usize::from(self.one_in(3));
        self.rng.shuffle(&mut roots[..shuffled]);
        roots.retain(|root| !self.constant || root.life == Life::Global);
        roots.iter().rev().find_map(|root| self.part(root, &wanted))
    }

    /// Like `find`, for what the globals always offer.
    pub fn place(&mut self, wanted: impl Fn(&Place) -> bool) -> Place {
        self.find(wanted).expect("a global fits")
    }

    /// A place of at least so many bytes, all of which may be read and written.
    pub fn bytes(&mut self, least: usize) -> Option<Place> {
        self.find(|place| place.ty.bytes().is_some_and(|size| size >= least))
    }

    pub fn integer(&mut self) -> String {
        if self.uses(Feature::Bytes, 6)
            && let Some(Place { text, ty, .. }) = self.bytes(2)
        {
            return format!("((unsigned char *)&{text})[{}]", self.index(ty.bytes().unwrap_or(1)));
        }
        let Place { text, ty, packed, .. } = self.place(|place| place.ty.is_integer());
        if ty == Type::Integer("int") && !packed && self.uses(Feature::Casts, 6) {
            return format!("(*(unsigned *)&{text})");
        }
        text
    }

    /// A pointer to `reach` objects that have at least the given life.
    pub fn address(&mut self, target: &Type, reach: usize, life: Life) -> String {
        let plain = self.plain_address(target, reach, life);
        if self.constant {
            return plain;
        }
        if self.one_in(6) {
            let other = self.plain_address(target, reach, life);
            return format!("({} ? {plain} : {other})", self.condition());
        }
        self.disguise(plain, target)
    }

    fn plain_address(&mut self, target: &Type, reach: usize, life: Life) -> String {
        let constant = self.constant;
        let single = |place: &Place| {
            reach == 1 && place.ty == *target && place.is_addressable() && place.life >= life
        };
        let spans = |place: &Place| {
            !(constant && matches!(place.ty, Type::Pointer(..)))
                && place
                    .span()
                    .is_some_and(|span| span.0 == target && span.1 >= reach && span.2 >= life)
        };
        let place = self.place(|place| single(place) || spans(place));
        match place.span() {
            Some((_, count, _)) if spans(&place) && count == reach => place.text,
            Some((_, count, _)) if spans(&place) => {
                let (text, index) = (&place.text, self.index(count - reach + 1));
                match self.rng.u8(..3) {
                    0 => format!("({text} + {} - {index})", count - reach),
                    _ => format!("({text} + {index})"),
                }
            }
            _ => format!("(&{})", place.text),
        }
    }

    /// The same pointer, by way of other types.
    pub fn disguise(&mut self, pointer: String, target: &Type) -> String {
        let cast = target.pointer().name();
        if self.uses(Feature::Casts, 4) {
            format!("(({cast})({} *){pointer})", self.pick(&["void", "unsigned char"]))
        } else if self.uses(Feature::Integers, 4) {
            format!("(({cast})(uintptr_t){pointer})")
        } else {
            pointer
        }
    }
}

/// The `p` of `(*p)`, if it is a plain name.
fn dereferenced(text: &str) -> Option<&str> {
    let pointer = text.strip_prefix("(*")?.strip_suffix(')')?;
    pointer.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_').then_some(pointer)
}
