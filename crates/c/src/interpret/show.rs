//! Writes a run's values much as C would: `{3, 1}`, `"text"`, `&a[1]`.

use super::machine::{Datum, State};
use super::memory::{Allocation, Memory, Pointer};
use super::story::Image;
use crate::arithmetic;
use crate::automaton::{FunctionId, Scalar};
use crate::code::{Code, Named, ObjectKind, Storage, Visible, WILD};
use crate::typed::{Field, Length, Shape, Type};

/// A value is cut short after about so many.
const MOST_CHARS: usize = 200;
/// Besides the variables in scope.
const MOST_OBJECTS: usize = 12;

pub(super) struct Shower<'s> {
    state: &'s State<'s>,
    memory: &'s Memory,
    /// What the arguments will turn out to point to.
    foreknown: Option<&'s Memory>,
    /// The one whose variables need no prefix.
    function: FunctionId,
    /// The objects that have been pointed to, and the type of their elements.
    pointed: Vec<(Pointer, &'s Type)>,
    /// Of the variable that is being written.
    variable: &'s str,
    out: String,
}

/// As a string literal.
pub fn quoted(bytes: &[u8]) -> String {
    let escaped = bytes.iter().map(|&byte| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b'\n' => "\\n".into(),
        b'\t' => "\\t".into(),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>().replace("??", "?\\?"))
}

impl<'s> Shower<'s> {
    pub fn new(
        state: &'s State<'s>,
        memory: &'s Memory,
        foreknown: Option<&'s Memory>,
        function: FunctionId,
    ) -> Shower<'s> {
        Shower {
            state,
            memory,
            foreknown,
            function,
            pointed: Vec::new(),
            variable: "",
            out: String::new(),
        }
    }

    pub fn scope(&mut self, visible: Visible) -> Vec<(String, String)> {
        let code = self.state.code;
        let mut values: Vec<_> = code
            .in_scope(visible)
            .map(|named| (named.name.clone(), self.variable(named)))
            .collect();
        values.reverse();
        let mut next = 0;
        while let Some(&(pointer, element)) = self.pointed.get(next) {
            next += 1;
            let Some(allocation) = self.memory.get(pointer) else { continue };
            let name = self.name(allocation);
            if values.iter().all(|(known, _)| *known != name) {
                self.whole(
                    allocation,
                    code.objects[allocation.object].ty.as_ref().unwrap_or(element),
                );
                values.push((name, std::mem::take(&mut self.out)));
            }
        }
        values
    }

    pub fn variable(&mut self, named: &'s Named) -> String {
        self.variable = &named.name;
        match named.storage {
            Storage::Register(register) => return self.datum(self.state.get(register), &named.ty),
            Storage::Object(id) => {
                match self.memory.get(self.state.pointer(self.state.code.objects[id].handle)) {
                    Some(allocation) => self.whole(allocation, &named.ty),
                    None => self.out.push('?'),
                }
            }
        }
        std::mem::take(&mut self.out)
    }

    pub fn datum(&mut self, datum: Datum, ty: &'s Type) -> String {
        match datum {
            Datum::Number(word) => return ty.scalar().unwrap_or(Scalar::WIDE).show(word),
            Datum::Pointer(pointer) => self.pointer(pointer, ty.pointee().unwrap_or(ty)),
        }
        std::mem::take(&mut self.out)
    }

    /// One of an argument that is never read is 0.
    fn byte(&self, allocation: &Allocation, offset: i64) -> Option<u8> {
        let later = || self.foreknown?.slots.get(allocation.slot as usize)?.byte(offset).value();
        allocation
            .byte(offset)
            .value()
            .or_else(|| allocation.is_given.then(|| later().unwrap_or(0)))
    }

    fn word(&self, allocation: &Allocation, offset: i64, bytes: i64) -> Option<u64> {
        (0..bytes).rev().try_fold(0, |high, within| {
            Some(high << 8 | u64::from(self.byte(allocation, offset + within)?))
        })
    }

    fn name(&self, allocation: &Allocation) -> String {
        let (code, object) = (self.state.code, &self.state.code.objects[allocation.object]);
        match object.kind {
            ObjectKind::Local if object.owner != self.function && !object.name.is_empty() => {
                format!("{}::{}", code.functions[object.owner].name, object.name)
            }
            _ => plain_name(code, allocation),
        }
    }

    /// An object that holds one value of the type, or several.
    fn whole(&mut self, allocation: &'s Allocation, ty: &'s Type) {
        match (&ty.shape, self.state.code.layouts.size(ty) as i64) {
            (Shape::Array(element, _), 0) => {
                self.elements(allocation, 0, allocation.size, element.innermost())
            }
            (_, size)
                if size > 0
                    && (allocation.size / size == 1 && !ty.is_character()
                        || ty.is_array() && size == allocation.size) =>
            {
                self.part(allocation, 0, ty);
            }
            _ => self.elements(allocation, 0, allocation.size, ty),
        }
    }

    fn part(&mut self, allocation: &'s Allocation, offset: i64, ty: &'s Type) {
        let layouts = &self.state.code.layouts;
        match &ty.shape {
            Shape::Number(number) => self
                .number(self.word(allocation, offset, number.scalar.bytes() as i64), number.scalar),
            Shape::Pointer(pointee) => match self.memory.read_pointer(allocation, offset) {
                Some(pointer) => self.pointer(pointer, pointee),
                None => self.number(None, Scalar::INT),
            },
            Shape::Array(element, Length::Fixed(_)) => {
                self.elements(allocation, offset, offset + layouts.size(ty) as i64, element)
            }
            Shape::Array(element, _) => self.elements(allocation, offset, allocation.size, element),
            Shape::Record(id) => self.list(layouts.records[*id].fields.iter(), |this, field| {
                this.field(allocation, offset, field)
            }),
            _ => self.out.push('?'),
        }
    }

    fn field(&mut self, allocation: &'s Allocation, start: i64, field: &'s Field) {
        let offset = start + field.offset as i64;
        self.out.extend((!field.name.is_empty()).then(|| format!(".{} = ", field.name)));
        let Some((bits, scalar)) = field.bits.zip(field.ty.scalar()) else {
            return self.part(allocation, offset, &field.ty);
        };
        let word = self.word(allocation, offset, bits.bytes().min(8) as i64);
        self.number(
            word.map(|it| {
                Scalar::Int { bits: bits.width.max(1), signed: scalar.is_signed() }
                    .wrap(it >> bits.shift)
            }),
            scalar,
        );
    }

    fn number(&mut self, word: Option<u64>, scalar: Scalar) {
        self.out += &word.map_or("?".into(), |word| {
            scalar.show(arithmetic::cast(scalar.stored(), scalar, scalar.stored().wrap(word)))
        });
    }

    fn list<T>(&mut self, items: impl Iterator<Item = T>, mut show: impl FnMut(&mut Self, T)) {
        self.out.push('{');
        for (position, item) in items.enumerate() {
            self.out += if position > 0 { ", " } else { "" };
            if self.out.len() > MOST_CHARS {
                self.out += "...";
                break;
            }
            show(self, item);
        }
        self.out.push('}');
    }

    fn elements(&mut self, allocation: &'s Allocation, start: i64, end: i64, element: &'s Type) {
        if element.scalar() == Some(Scalar::CHAR) {
            let bytes = (start..end).map_while(|offset| self.byte(allocation, offset));
            let text: Vec<u8> = bytes.take(MOST_CHARS).collect();
            match text.iter().position(|&byte| byte == 0) {
                // Otherwise the characters after the first zero would be hidden.
                Some(length) if length > 0 || text.iter().all(|&byte| byte == 0) => {
                    return self.out += &quoted(&text[..length]);
                }
                None if text.len() == MOST_CHARS => return self.out += &(quoted(&text) + "..."),
                None if text.len() as i64 == end - start
                    && text.iter().all(u8::is_ascii_graphic) =>
                {
                    return self.list(text.into_iter(), |this, byte| {
                        this.out += &format!("{:?}", char::from(byte))
                    });
                }
                _ => {}
            }
        }
        match self.state.code.layouts.size(element) as i64 {
            0 => self.out += &format!("{} bytes", end - start),
            size => self
                .list((0..(end - start) / size).map(|it| start + it * size), |this, offset| {
                    this.part(allocation, offset, element)
                }),
        }
    }

    fn pointer(&mut self, pointer: Pointer, pointee: &'s Type) {
        let code = self.state.code;
        let Some(allocation) = self.memory.get(pointer) else {
            return self.out +=
                &match (self.state.function_at(pointer), pointer.number, pointer.offset) {
                    (Some(function), ..) => code.functions[function].name.clone(),
                    (_, 0, 0) => "NULL".into(),
                    (_, WILD, _) => "?".into(),
                    _ if pointer.serial != 0 => "dangling".into(),
                    _ => format!("{:#x}", self.memory.address(pointer).unwrap_or(0)),
                };
        };
        let object = &code.objects[allocation.object];
        let is_inside = (0..=allocation.size).contains(&pointer.offset);
        let is_own = object.name.is_empty()
            || !self.out.is_empty()
            || object.name == self.variable && pointer.offset == 0;
        match (&object.kind, &object.ty) {
            // These have no name but that of the pointer that they came with.
            (ObjectKind::Given | ObjectKind::Literal(..), Some(ty))
                if is_inside && is_own && self.out.len() <= MOST_CHARS =>
            {
                match &ty.shape {
                    Shape::Array(element, Length::Unknown) if element.has_variable_size() => {
                        self.whole(allocation, ty)
                    }
                    Shape::Array(..) => {
                        self.elements(allocation, pointer.offset, allocation.size, pointee)
                    }
                    _ => {
                        self.out.push('&');
                        self.part(
                            allocation,
                            pointer.offset,
                            if pointer.offset == 0 { ty } else { pointee },
                        );
                    }
                }
            }
            (_, ty) => {
                let path = path(
                    code,
                    ty.as_ref().unwrap_or(pointee),
                    allocation.size,
                    pointer.offset,
                    pointee,
                );
                self.out += &format!("&{}{path}", self.name(allocation));
                let is_new = self.pointed.iter().all(|(known, _)| known.slot != pointer.slot);
                self.pointed.extend(
                    (is_new && self.pointed.len() < MOST_OBJECTS).then_some((pointer, pointee)),
                );
            }
        }
    }
}

fn plain_name(code: &Code, allocation: &Allocation) -> String {
    let object = &code.objects[allocation.object];
    match object.kind {
        ObjectKind::Heap | ObjectKind::Foreign => format!("heap{}", allocation.ordinal),
        _ if object.name.is_empty() => format!("object{}", allocation.serial),
        _ => object.name.clone(),
    }
}

/// From an object of so many bytes, which holds one or more of a type, down to a part of it.
fn path(code: &Code, ty: &Type, bytes: i64, offset: i64, part: &Type) -> String {
    let size = code.layouts.size(ty) as i64;
    let indexed = |element: &Type, size: i64| {
        format!(
            "[{}]{}",
            offset.div_euclid(size),
            path(code, element, size, offset.rem_euclid(size), part)
        )
    };
    let fields = code.layouts.record(ty).map_or(&[][..], |record| &record.fields);
    let field = fields.iter().rfind(|it| it.bits.is_none() && it.offset as i64 <= offset);
    match (&ty.shape, field) {
        _ if size > 0 && bytes / size > 1 => indexed(ty, size),
        _ if offset == 0 && (ty.shape == part.shape || part.is_void()) => String::new(),
        (Shape::Array(element, _), _) if code.layouts.size(element) > 0 => {
            indexed(element, code.layouts.size(element) as i64)
        }
        (Shape::Array(element, _), _) => path(code, element, bytes, offset, part),
        (_, Some(field)) => {
            let rest = path(code, &field.ty, 0, offset - field.offset as i64, part);
            if field.name.is_empty() { rest } else { format!(".{}{rest}", field.name) }
        }
        _ if offset == 0 => String::new(),
        _ if offset == size => " + 1".into(),
        _ => format!(" + {offset} bytes"),
    }
}

/// The name of the number that lies at a place, within a variable.
pub(super) fn name_of_part(state: &State, at: Pointer, scalar: Scalar) -> Option<String> {
    let (code, allocation) = (state.code, state.memory.get(at)?);
    let object = Some(&code.objects[allocation.object]).filter(|it| !it.name.is_empty())?;
    Some(
        object.name.clone()
            + &path(code, object.ty.as_ref()?, allocation.size, at.offset, &scalar.into()),
    )
}

/// `position` finds the object that a pointer points to.
pub(super) fn image(
    memory: &Memory,
    allocation: &Allocation,
    position: &dyn Fn(Pointer) -> Option<usize>,
) -> Image {
    let (mut image, mut next) =
        (Image { size: allocation.size, bytes: Vec::new(), pointers: Vec::new() }, 0);
    let bytes = memory.model.pointer_bytes() as i64;
    for offset in allocation.written() {
        if let Some(pointer) = allocation.pointer(offset, bytes) {
            image.pointers.extend(position(pointer).map(|target| (offset, target)));
            next = offset + bytes;
        }
        match (allocation.byte(offset).value().filter(|_| offset >= next), image.bytes.last_mut()) {
            (Some(byte), Some((start, run))) if *start + run.len() as i64 == offset => {
                run.push(byte)
            }
            (Some(byte), _) => image.bytes.push((offset, vec![byte])),
            (None, _) => {}
        }
    }
    image
}
