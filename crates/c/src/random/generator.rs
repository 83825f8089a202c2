//! The state that the parts of a program about memory share, and the outline of such a program.

use fastrand::Rng;

use super::arithmetic::INPUTS;
use super::functions::Signature;
use super::places::{Life, Place};
use super::types::Type;
use super::{library, objects, statements};

/// Writes one piece of a program.
pub type Step = fn(&mut Generator);

/// What a program may do without, so that the rest meets more often.
#[derive(Clone, Copy)]
pub enum Feature {
    Anonymous,
    BitFields,
    Bytes,
    Casts,
    Designators,
    Extensions,
    Integers,
    Packed,
    Unions,
}

/// Expressions have no side effects, so the order of their evaluation never matters. Every pointer
/// among the places always points to initialised objects that last until the program ends.
pub struct Generator {
    pub rng: Rng,
    /// The function being written.
    pub text: String,
    /// What precedes that function.
    pub definitions: String,
    /// The objects in scope.
    pub roots: Vec<Place>,
    /// Unsigned variables in scope that no pointer reaches.
    pub counters: Vec<String>,
    /// What frees the heap blocks in scope.
    pub releases: Vec<String>,
    /// The life of what is declared now.
    pub life: Life,
    /// Whether only constant expressions are allowed.
    pub constant: bool,
    /// Whether only planted faults may overflow.
    pub faulty: bool,
    pub faults_left: usize,
    /// How much deeper statements may nest.
    pub depth: usize,
    pub helpers: Vec<String>,
    pub signature: Option<Signature>,
    pub declarations: Vec<Step>,
    pub simple: Vec<Step>,
    pub compound: Vec<Step>,
    /// The integer type that most objects have, so that pointers have many targets.
    pub cell: &'static str,
    features: u32,
    names: usize,
}

impl Generator {
    pub fn new(seed: u64, faulty: bool) -> Self {
        let mut rng = Rng::with_seed(if faulty { !seed } else { seed });
        let mut subset = |steps: &[Step], count| {
            (0..count).map(|_| steps[rng.usize(..steps.len())]).collect::<Vec<_>>()
        };
        let declarations = subset(objects::DECLARATIONS, 5);
        let simple = [subset(statements::SIMPLE, 6), subset(library::CALLS, 2)].concat();
        let compound = subset(statements::COMPOUND, 4);
        let cells = ["int", "int", "unsigned", "short", "unsigned char", "long", "long long"];
        Self {
            text: String::new(),
            definitions: "unsigned top_sum;\n".into(),
            roots: Vec::new(),
            counters: vec!["top_sum".into()],
            releases: Vec::new(),
            life: Life::Block,
            constant: false,
            faulty,
            faults_left: if faulty { rng.usize(1..4) } else { 0 },
            depth: 0,
            helpers: Vec::new(),
            signature: None,
            declarations,
            simple,
            compound,
            cell: cells[rng.usize(..cells.len())],
            features: rng.u32(..),
            names: 0,
            rng,
        }
    }

    pub fn program(mut self) -> String {
        self.globals();
        self.define_helpers();
        emit!(self, "int main(void) {{");
        emit!(self, "unsigned x = __VERIFIER_nondet_{}();", self.pick(&INPUTS));
        self.counters.push("x".into());
        (self.life, self.depth) = (Life::Lasting, 2);
        self.local();
        self.run(|generator| &generator.declarations);
        let end = self.lines().max(self.rng.usize(25..45)) + 12;
        while self.lines() + 8 * self.faults_left < end {
            match self.rng.u8(..8) {
                0 => self.run(|generator| &generator.declarations),
                1 | 2 if !self.helpers.is_empty() => self.call(),
                _ => self.statement(),
            }
        }
        while self.faults_left > 0 {
            self.plant();
            self.assign();
        }
        self.leave(0, 0);
        if !self.faulty {
            emit!(self, "assert(top_sum % 4 != 1);");
        }
        emit!(self, "return 0;\n}}");
        self.definitions + &self.text
    }

    fn globals(&mut self) {
        self.constant = true;
        let cell = Type::Integer(self.cell);
        self.global(cell.array(3));
        for _ in 0..self.rng.u8(1..4) {
            let record = self.record(true);
            let ty = if record.weight() < 6 && self.rng.bool() { record.array(2) } else { record };
            self.global(ty);
        }
        for _ in 0..self.rng.u8(1..3) {
            let ty = self.pointer_type();
            let ty = if self.one_in(4) { ty.array(2) } else { ty };
            self.global(ty);
        }
        self.constant = false;
    }

    fn global(&mut self, ty: Type) {
        let (name, value) = (self.name("top_g"), self.initialiser(&ty));
        self.define(format!("{} = {value};", ty.declare(&name)));
        self.roots.push(Place::new(name, ty, Life::Global));
    }

    fn lines(&self) -> usize {
        self.definitions.lines().count() + self.text.lines().count()
    }

    pub fn define(&mut self, text: String) {
        self.definitions.extend([&text, "\n"]);
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    /// True once in `count` times, in programs that have the feature.
    pub fn uses(&mut self, feature: Feature, count: u8) -> bool {
        self.features >> feature as u32 & 1 == 1 && self.one_in(count)
    }

    pub fn run(&mut self, steps: fn(&Self) -> &[Step]) {
        let index = self.rng.usize(..steps(self).len());
        steps(self)[index](self);
    }

    /// Writes a block, whose objects only its own variables may point to.
    pub fn block(&mut self, opening: &str, body: impl FnOnce(&mut Self)) {
        emit!(self, "{}", format!("{opening} {{").trim_start());
        let (roots, counters) = (self.roots.len(), self.counters.len());
        let (releases, life, depth) = (self.releases.len(), self.life, self.depth);
        (self.life, self.depth) = (Life::Block, depth.saturating_sub(1));
        body(self);
        self.leave(roots, releases);
        self.counters.truncate(counters);
        (self.life, self.depth) = (life, depth);
        emit!(self, "}}");
    }

    /// Gathers and frees all but the first objects.
    fn leave(&mut self, roots: usize, releases: usize) {
        let leaving = self.roots.split_off(roots);
        self.gather(&leaving);
        for release in self.releases.split_off(releases).iter().rev() {
            emit!(self, "{release}");
        }
    }

    /// Adds a few integers of each object to the sum.
    pub fn gather(&mut self, objects: &[Place]) {
        for group in objects.chunks(3) {
            let mut terms: Vec<String> = Vec::new();
            for object in group {
                for _ in 0..object.ty.weight().min(3) {
                    let leaf = self.leaf(object);
                    terms.push(format!("{}U * (unsigned){leaf}", 2 * terms.len() + 1));
                }
            }
            emit!(self, "top_sum = top_sum * 31 + {};", terms.join(" + "));
        }
    }
}
