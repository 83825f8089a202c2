//! Expressions without side effects.

use super::arithmetic::{CONSTANTS, OPERATORS, TYPES};
use super::generator::{Feature, Generator};
use super::places::{Life, Place};
use super::types::Type;

impl Generator {
    pub fn number(&mut self) -> String {
        if self.one_in(6) {
            format!("({})", self.pick(&CONSTANTS))
        } else {
            self.rng.u8(..100).to_string()
        }
    }

    pub fn condition(&mut self) -> String {
        let counter = self.pick(&self.counters.clone());
        match self.rng.u8(..3) {
            0 => format!("({counter} & {})", self.pick(&[1, 2, 4])),
            1 => format!("(({} ^ {counter}) & 1)", self.integer()),
            _ => format!("({} < {})", self.integer(), self.expression(0)),
        }
    }

    pub fn expression(&mut self, depth: usize) -> String {
        if depth == 0 || self.one_in(4) {
            return match self.rng.u8(..10) {
                0 => self.number(),
                1 => self.pick(&self.counters.clone()),
                2 => self.about_pointers(),
                _ => self.integer(),
            };
        }
        let [a, b] = [(); 2].map(|()| self.expression(depth - 1));
        if self.uses(Feature::Extensions, 5) {
            return self.extension(&a, &b);
        }
        match self.rng.u8(..12) {
            0 => format!("(({}){a} ^ {b})", self.pick(&TYPES)),
            1 => format!("({} ? {a} : {b})", self.condition()),
            2 => format!("({a} {} (({b} & 7) + 1))", self.pick(&["/", "%"])),
            3 => format!("((unsigned){a} {} ({b} & 31))", self.pick(&["<<", ">>"])),
            _ => match self.pick(&OPERATORS) {
                operator @ ("+" | "-" | "*") if self.faulty => {
                    format!("((unsigned){a} {operator} (unsigned){b})")
                }
                operator @ ("+" | "-" | "*" | "&" | "|" | "^") => format!("({a} {operator} {b})"),
                // Too many truth values would hide wrong reads.
                _ if self.rng.bool() => format!("({a} ^ {b})"),
                operator => format!("({a} {operator} {b})"),
            },
        }
    }

    fn extension(&mut self, a: &str, b: &str) -> String {
        if self.rng.bool() {
            let (name, ty) = (self.name("t"), self.pick(&TYPES));
            return format!("({{ {ty} {name} = {a}; *&{name} ^ {b}; }})");
        }
        let subject = self.place(|place| place.is_addressable()).text;
        let cell = self.cell;
        format!("_Generic({subject}, {cell}: {a}, {cell} *: {b}, char: 1, default: 2)")
    }

    /// An integer that depends on where pointers point, but not on where objects lie.
    fn about_pointers(&mut self) -> String {
        let place = self.place(|place| place.span().is_some());
        let (text, Some((element, count, _))) = (&place.text, place.span()) else { unreachable!() };
        if self.rng.bool() {
            return format!("({text} == {})", self.address(element, 1, Life::Block));
        }
        let [a, b] = [(); 2].map(|()| format!("({text} + {})", self.index(count + 1)));
        let a = self.disguise(a, element);
        match self.rng.u8(..3) {
            0 => format!("((char *){a} - (char *){b})"),
            _ => format!("({a} {} {b})", self.pick(&["-", "-", "<", ">="])),
        }
    }

    /// What may be assigned to a place of this type.
    pub fn value(&mut self, ty: &Type) -> String {
        match ty {
            Type::Pointer(target, reach) => self.address(target, *reach, Life::Lasting),
            Type::Record(record) => match self.find(|place| place.ty == *ty) {
                Some(Place { text, .. }) if self.one_in(4) => {
                    let other = self.place(|place| place.ty == *ty).text;
                    format!("({} ? {text} : {other})", self.condition())
                }
                Some(place) if !self.one_in(4) => place.text,
                _ => format!("(({}){})", record.name, self.initialiser(ty)),
            },
            // A bare lvalue could overlap the target in part, which C leaves undefined.
            _ => format!("({} ^ {})", self.expression(1), self.rng.u8(1..100)),
        }
    }
}
