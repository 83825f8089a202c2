//! Calls of the standard library.

use super::generator::{Generator, Step};
use super::places::{Life, Place};
use super::types::Type;

pub const CALLS: &[Step] = &[
    Generator::copy_object,
    Generator::move_elements,
    Generator::move_bytes,
    Generator::set_bytes,
    Generator::compare_bytes,
    Generator::sort,
    Generator::classify,
    |generator| generator.block("", Generator::string),
];

impl Generator {
    fn copy_object(&mut self) {
        let source = self.place(Place::is_addressable);
        let (name, ty) = (self.name("v"), source.ty);
        self.block("", |this| {
            emit!(this, "{};", ty.declare(&name));
            emit!(this, "memcpy(&{name}, &{}, sizeof {name});", source.text);
            emit!(this, "memcpy({}, &{name}, sizeof {name});", this.address(&ty, 1, Life::Block));
            this.add(name, ty);
        });
    }

    fn move_elements(&mut self) {
        let place = self.place(|place| place.span().is_some_and(|span| span.1 > 1));
        let Some((element, count, _)) = place.span() else { unreachable!() };
        let count = self.rng.usize(1..=count.min(4));
        let [to, from] = [(); 2].map(|()| self.address(element, count, Life::Block));
        emit!(self, "memmove({to}, {from}, {count} * sizeof({}));", element.name());
    }

    /// A pointer to so many bytes, which need not begin or end with a scalar.
    fn byte_range(&mut self, count: usize) -> String {
        let place = self.place(|place| place.ty.bytes().is_some_and(|size| size >= count));
        let offset = self.index(place.ty.bytes().unwrap_or(count) - count + 1);
        format!("(char *)&{} + {offset}", place.text)
    }

    fn byte_count(&mut self) -> usize {
        let size = self.bytes(2).and_then(|place| place.ty.bytes()).unwrap_or(1);
        self.rng.usize(1..=size.min(8))
    }

    fn move_bytes(&mut self) {
        let count = self.byte_count();
        let [to, from] = [(); 2].map(|()| self.byte_range(count));
        emit!(self, "memmove({to}, {from}, {});", self.index(count) + " + 1");
    }

    fn set_bytes(&mut self) {
        if self.rng.bool() {
            let place = self.place(|place| place.is_addressable() && !place.ty.holds_pointer());
            return emit!(self, "memset(&{}, 0, sizeof({}));", place.text, place.ty.name());
        }
        let count = self.byte_count();
        emit!(self, "memset({}, {}, {count});", self.byte_range(count), self.expression(0));
    }

    fn compare_bytes(&mut self) {
        let count = self.byte_count();
        let [a, b] = [(); 2].map(|()| self.byte_range(count));
        emit!(self, "top_sum += memcmp({a}, {b}, {count}) {} 0;", self.pick(&["<", "==", ">"]));
    }

    /// Sorts only integers, among which the order of equal elements cannot show.
    fn sort(&mut self) {
        let place =
            self.place(|place| place.span().is_some_and(|span| span.0.is_integer() && span.1 > 1));
        let Some((element, count, _)) = place.span() else { unreachable!() };
        let (order, ty) = (self.name("top_order"), element.name());
        let [a, b] = ["a", "b"].map(|name| format!("*(const {ty} *){name}"));
        self.define(format!(
            "int {order}(const void *a, const void *b) {{ return ({a} > {b}) - ({a} < {b}); }}"
        ));
        emit!(self, "qsort({}, {}, sizeof({ty}), {order});", place.text, count.min(4));
    }

    fn classify(&mut self) {
        let (target, value) = (self.integer(), self.expression(0));
        match self.rng.u8(..3) {
            0 => emit!(self, "{target} = abs((signed char){value});"),
            1 => emit!(self, "{target} = toupper({value} & 127);"),
            _ => emit!(self, "{target} = !!isdigit({value} & 63);"),
        }
    }

    /// A string of at most three characters.
    fn word(&mut self) -> String {
        let words = ["\"\"", "\"a\"", "\"ab\"", "\"12\"", "\"-7b\"", "\" 4\"", "\"cab\""];
        let [a, b] = [(); 2].map(|()| self.pick(&words));
        if self.rng.bool() { a.into() } else { format!("({} ? {a} : {b})", self.condition()) }
    }

    /// Works on a string, whose bytes join the pool once nothing needs their terminator.
    pub fn string(&mut self) {
        let name = self.name("s");
        let life = match self.bytes(8) {
            Some(place) if self.rng.bool() => {
                emit!(self, "char *{name} = (char *)&{};", place.text);
                place.life
            }
            _ => {
                emit!(self, "char {name}[8] = \"xy\";");
                self.life
            }
        };
        if self.rng.bool() {
            emit!(self, "strcpy({name}, {});", self.word());
            emit!(self, "strcat({name}, {});", self.word());
        } else {
            // An argument may read the buffer, but only before the call.
            let (number, letter) = (self.expression(0), self.expression(0));
            let arguments =
                format!("(signed char){number}, {}, 'a' + (int)({letter} & 7)", self.word());
            let (size, written) = (self.pick(&[3, 8, 8]), self.name("n"));
            emit!(self, "int {written} = snprintf({name}, {size}, \"%d%s%c\", {arguments});");
            emit!(self, "top_sum += {written};");
        }
        let question = match self.rng.u8(..4) {
            0 => format!("strlen({name})"),
            1 => format!("(strcmp({name}, {}) {} 0)", self.word(), self.pick(&["<", "==", ">"])),
            2 => format!("(strchr({name}, 'b') ? strchr({name}, 'b') - {name} : 9)"),
            _ => format!("atoi({name})"),
        };
        emit!(self, "top_sum = top_sum * 3 + (unsigned){question};");
        self.add_alias(name, Type::Integer("char").view(8), life);
    }
}
