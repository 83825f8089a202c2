//! Statements. None leaves a name behind or jumps out of itself, so any may stand anywhere.

use super::arithmetic::INPUTS;
use super::generator::{Generator, Step};
use super::places::{Life, Place};
use super::types::Type;

pub const SIMPLE: &[Step] = &[
    Generator::assign,
    Generator::copy,
    Generator::copy,
    Generator::redirect,
    Generator::input,
    Generator::check,
    Generator::step,
    Generator::variadic,
];

pub const COMPOUND: &[Step] = &[
    Generator::scope,
    Generator::scope,
    Generator::branch,
    Generator::count,
    Generator::walk,
    Generator::switch,
    Generator::jump_in,
    Generator::jump_back,
];

impl Generator {
    pub fn statement(&mut self) {
        match self.rng.u8(..12) {
            0..=2 if self.depth > 0 => self.run(|generator| &generator.compound),
            3 if self.faults_left > 0 => self.plant(),
            4 | 5 => self.redirect(),
            6 | 7 => self.assign(),
            8 => emit!(self, "top_sum = top_sum * 3 + (unsigned){};", self.expression(2)),
            _ => self.run(|generator| &generator.simple),
        }
    }

    fn statements(&mut self) {
        (0..self.rng.u8(1..3)).for_each(|_| self.statement());
    }

    pub fn assign(&mut self) {
        let (target, value) = (self.integer(), self.value(&Type::Integer("int")));
        match self.pick(&["=", "=", "=", "+=", "-=", "^="]) {
            operator @ ("+=" | "-=") if self.faulty => {
                emit!(self, "{target} {operator} (unsigned long long){value};")
            }
            operator => emit!(self, "{target} {operator} {value};"),
        }
    }

    fn store(&mut self, wanted: fn(&Type) -> bool) {
        let Place { text, ty, .. } = self.place(|place| wanted(&place.ty));
        // Assigning an object to itself is worth testing, but only now and then.
        let value = (0..4).map(|_| self.value(&ty)).find(|value| *value != text);
        emit!(self, "{text} = {};", value.as_ref().unwrap_or(&text));
    }

    fn copy(&mut self) {
        self.store(|ty| matches!(ty, Type::Record(_)));
    }

    fn redirect(&mut self) {
        self.store(|ty| matches!(ty, Type::Pointer(..)));
    }

    fn input(&mut self) {
        emit!(self, "{} = __VERIFIER_nondet_{}();", self.integer(), self.pick(&INPUTS));
    }

    fn check(&mut self) {
        if self.faulty {
            return self.input();
        }
        emit!(self, "assert({} != {});", self.expression(1), self.rng.u8(2..9));
    }

    fn step(&mut self) {
        if self.faulty {
            return self.assign();
        }
        emit!(self, "top_sum += (unsigned){}{};", self.integer(), self.pick(&["++", "--"]));
    }

    fn declare_and_use(&mut self) {
        self.run(|generator| &generator.declarations);
        self.statements();
    }

    fn scope(&mut self) {
        self.block("", Self::declare_and_use);
    }

    fn branch(&mut self) {
        let opening = format!("if ({})", self.condition());
        self.block(&opening, Self::statements);
        if self.rng.bool() {
            self.block("else", Self::statement);
        }
    }

    fn count(&mut self) {
        let (name, rounds) = (self.name("i"), self.rng.u8(2..4));
        self.block(&format!("for (unsigned {name} = 0; {name} < {rounds}; {name}++)"), |this| {
            this.counters.push(name);
            if this.rng.bool() { this.declare_and_use() } else { this.statements() }
        });
    }

    fn walk(&mut self) {
        let place = self.place(|place| place.span().is_some_and(|span| span.1 > 1));
        let Some((element, count, life)) = place.span() else { unreachable!() };
        let (name, end) = (self.name("w"), self.name("e"));
        self.block("", |this| {
            emit!(this, "{} = {};", element.pointer().declare(&name), place.text);
            let limit = format!("{} = {name} + {}", element.pointer().declare(&end), count.min(4));
            let test = this.pick(&["<", "!="]);
            this.depth += 1;
            this.block(&format!("for ({limit}; {name} {test} {end}; {name}++)"), |this| {
                this.add_alias(format!("(*{name})"), element.clone(), life);
                this.statements();
            });
        });
    }

    /// Declares an object, lets `between` jump past that, and only then initialises it.
    fn bypassed(&mut self, between: impl FnOnce(&mut Self)) {
        let (name, ty) = (self.name("v"), self.value_type());
        emit!(self, "{};", ty.declare(&name));
        between(self);
        emit!(self, "{name} = {};", self.value(&ty));
        self.roots.push(Place::new(name, ty, Life::Block));
        self.statement();
    }

    fn switch(&mut self) {
        let opening = format!("switch ({} & 3)", self.expression(1));
        self.block(&opening, |this| {
            this.bypassed(|this| {
                emit!(this, "case 0:");
                this.statement();
                emit!(this, "{}", this.pick(&["break;\ndefault:", "case 1: case 3:"]));
            });
        });
    }

    fn jump_in(&mut self) {
        let (inside, outside) = (self.name("in"), self.name("out"));
        emit!(self, "if ({}) goto {inside};", self.condition());
        self.block("", |this| {
            this.bypassed(|this| {
                this.statement();
                emit!(this, "{inside}:");
            });
            emit!(this, "if ({}) goto {outside};", this.condition());
        });
        emit!(self, "{outside}: ;");
    }

    fn jump_back(&mut self) {
        let (label, rounds) = (self.name("again"), self.name("n"));
        self.block("", |this| {
            emit!(this, "unsigned {rounds} = {};", this.rng.u8(2..4));
            this.counters.push(rounds.clone());
            this.block(&format!("{label}:"), |this| {
                this.local();
                this.statements();
                emit!(this, "if (--{rounds}) goto {label};");
            });
        });
    }
}
