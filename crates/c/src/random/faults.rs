//! Planted faults. Each happens exactly if a flag, `bad`, is set at run time.

use super::generator::Generator;
use super::places::{Life, Place};
use super::types::Type;

const FAULTS: &[fn(&mut Generator, &str)] = &[
    Generator::beyond_array,
    Generator::beyond_array,
    Generator::beyond_block,
    Generator::beyond_block,
    Generator::null,
    Generator::after_free,
    Generator::after_scope,
    Generator::after_return,
    Generator::bad_free,
    Generator::overrun,
    Generator::write_literal,
    Generator::bad_arithmetic,
    Generator::bad_arithmetic,
    Generator::empty_array,
];

impl Generator {
    pub fn plant(&mut self) {
        self.faults_left -= 1;
        self.block("", |this| {
            let bad = this.name("bad");
            let (value, rest) = (this.integer(), this.rng.u8(..3));
            emit!(this, "int {bad} = (top_sum + (unsigned){value}) % 3 == {rest};");
            this.pick(FAULTS)(this, &bad);
        });
    }

    fn fault(&mut self, statement: String, bad: &str) {
        emit!(self, "{statement} /* faults if {bad} */");
    }

    /// Reads or writes an integer reached from the object.
    fn touch(&mut self, text: String, ty: &Type, bad: &str) {
        let leaf = self.leaf(&Place::new(text, ty.clone(), Life::Block));
        let statement = match self.rng.u8(..3) {
            0 => format!("{leaf} = top_sum;"),
            _ => format!("top_sum += (unsigned){leaf};"),
        };
        self.fault(statement, bad);
    }

    /// Declares an index at either end, or just beyond.
    fn edge(&mut self, length: &str, bad: &str) {
        match self.rng.u8(..3) {
            0 => emit!(self, "int at = -{bad};"),
            _ => emit!(self, "int at = {length} - 1 + {bad};"),
        }
    }

    fn beyond_array(&mut self, bad: &str) {
        // gcc checks no bounds of an array that a pointer points to directly.
        let array =
            self.place(|place| matches!(place.ty, Type::Array(..)) && !place.text.ends_with(')'));
        let Some((element, length)) = array.ty.elements() else { unreachable!() };
        self.edge(&length.to_string(), bad);
        self.touch(format!("{}[at]", array.text), element, bad);
    }

    fn beyond_block(&mut self, bad: &str) {
        // A larger element could reach past the sanitizer's guard bytes.
        let (ty, length) = (self.integer_type(), self.length(2));
        let (cell, kind) = (ty.name(), self.rng.u8(..4));
        match kind {
            0 => emit!(self, "{cell} cells[{length}];"),
            1 => emit!(self, "{cell} all[3], *cells = all;\n{length} = 3;"),
            _ => emit!(self, "{cell} *cells = malloc({length} * sizeof *cells);"),
        }
        self.fill("cells", &ty, "0", &length);
        self.edge(&length, bad);
        self.touch("cells[at]".into(), &ty, bad);
        if kind > 1 {
            emit!(self, "free(cells);");
        }
    }

    /// Lets `spoil` set a pointer, often one of the pool, to no object if `bad`, and follows it.
    fn follow(&mut self, bad: &str, spoil: impl FnOnce(&mut Self, &str, &Type)) {
        let slot = self.find(|place| {
            matches!(&place.ty, Type::Pointer(to, _) if to.is_value()) && !place.packed
        });
        let (ty, pointer) = match slot.as_ref().and_then(|slot| Some((slot, slot.ty.elements()?.0)))
        {
            Some((slot, ty)) if self.rng.bool() => {
                emit!(self, "{} = &{};", slot.ty.pointer().declare("slot"), slot.text);
                emit!(self, "{} = *slot;", slot.ty.declare("good"));
                (ty.clone(), "(*slot)")
            }
            _ => {
                let place = self.place(|place| place.ty.is_value() && !place.packed);
                emit!(self, "{} = &{};", place.ty.pointer().declare("good"), place.text);
                emit!(self, "{} = good;", place.ty.pointer().declare("risky"));
                (place.ty, "risky")
            }
        };
        spoil(self, pointer, &ty);
        self.touch(format!("(*{pointer})"), &ty, bad);
        if pointer != "risky" {
            emit!(self, "{pointer} = good;");
        }
    }

    fn null(&mut self, bad: &str) {
        self.follow(bad, |this, pointer, _| emit!(this, "if ({bad}) {pointer} = 0;"));
    }

    fn after_free(&mut self, bad: &str) {
        self.follow(bad, |this, pointer, ty| {
            emit!(this, "{} = malloc(sizeof *cell);\n*cell = *good;", ty.pointer().declare("cell"));
            emit!(this, "{pointer} = cell;");
            match this.rng.u8(..3) {
                0 => emit!(this, "if ({bad}) cell = realloc(cell, 2 * sizeof *cell);"),
                _ => emit!(this, "if ({bad}) free(cell);"),
            }
            this.releases.push("free(cell);".into());
        });
    }

    fn after_scope(&mut self, bad: &str) {
        self.follow(bad, |this, pointer, ty| {
            emit!(this, "{{\n{} = *good;\nif ({bad}) {pointer} = &inner;\n}}", ty.declare("inner"));
        });
    }

    fn after_return(&mut self, bad: &str) {
        self.follow(bad, |this, pointer, ty| {
            let (name, out) = (this.name("top_escape"), ty.pointer().pointer().declare("out"));
            let own = ty.declare("own");
            this.define(format!(
                "void {name}({out}, int bad) {{\n{own} = **out;\nif (bad) *out = &own;\n}}"
            ));
            emit!(this, "{name}(&{pointer}, {bad});");
        });
    }

    fn bad_free(&mut self, bad: &str) {
        let cell = self.cell;
        emit!(self, "{cell} own = 1, *cells = calloc(2, sizeof *cells), *freed = cells;");
        emit!(self, "top_sum += cells[1] + own;");
        let spoil = self.pick(&["free(cells)", "free(cells)", "freed++", "freed = &own"]);
        emit!(self, "if ({bad}) {spoil};");
        self.fault("free(freed);".into(), bad);
    }

    fn overrun(&mut self, bad: &str) {
        let size = self.rng.usize(2..8);
        if self.rng.bool() {
            emit!(self, "char small[{size}] = \"\";");
        } else {
            emit!(self, "char *small = calloc({size}, 1);");
            self.releases.push("free(small);".into());
        }
        emit!(self, "char large[9] = \"abcdefgh\";");
        let call = match self.rng.u8(..4) {
            0 => format!("memcpy(small, large, {size} + {bad});"),
            1 => format!("memcpy(large, small, {size} + {bad});"),
            _ => format!("strcpy(small, large + {} - {bad});", 9 - size),
        };
        self.fault(call, bad);
        emit!(self, "top_sum += small[0] + large[1];");
    }

    fn write_literal(&mut self, bad: &str) {
        emit!(self, "char own[] = \"abc\", *letters = {bad} ? \"abc\" : own;");
        let index = self.index(3);
        self.fault(format!("letters[{index}] = 'x';"), bad);
        emit!(self, "top_sum += letters[1];");
    }

    /// Operands and result are variables, since gcc folds the checks out of larger expressions.
    fn bad_arithmetic(&mut self, bad: &str) {
        let (ty, largest, width) =
            self.pick(&[("int", "2147483647", 32), ("long long", "9223372036854775807", 64)]);
        let (any, division) = (self.integer(), self.pick(&["/", "%"]));
        let (left, operator, right) = match self.rng.u8(..8) {
            0 => (format!("{largest} - 1"), "+", format!("1 + {bad}")),
            1 => (format!("-{largest}"), "-", format!("1 + {bad}")),
            2 => (format!("{largest} / 2 + {bad}"), "*", "2".into()),
            3 => (any, ">>", format!("{} + {bad}", width - 1)),
            4 => (format!("{any} & 7"), "<<", format!("{bad} ? {} : 3", self.pick(&[-1, width]))),
            5 => (format!("-{largest} - {bad}"), division, "-1".into()),
            _ => (any, division, format!("{bad} ? 0 : 3")),
        };
        emit!(self, "{ty} left = {left}, right = {right};");
        self.fault(format!("{ty} result = left {operator} right;"), bad);
        emit!(self, "top_sum += (unsigned)result;");
    }

    fn empty_array(&mut self, bad: &str) {
        emit!(self, "int length = {bad} ? 0 : 2;");
        self.fault(format!("{} cells[length];", self.cell), bad);
        emit!(self, "top_sum += sizeof cells / sizeof *cells;");
    }
}
