//! Lowers a main node to a transition system: a variable for each scalar stream of each instance,
//! a latch for each delayed value, and one for the first step of each clock.

mod axioms;
mod clocks;
mod cycles;
mod expressions;
mod gaps;
mod names;
mod operators;
mod order;
mod print;
mod quantifiers;
mod small;
mod tables;

pub use cycles::Cycle;
use entail_logic::{Fault, Op, Pool, Span, Term, TermMap, TermSet, Value};
use entail_systems::{Latch, TransitionSystem};
use rustc_hash::FxHashMap;
pub use small::Smallness;

use self::clocks::Clock;
use self::tables::Keys;
use crate::claims::{Premise, PremiseKind};
use crate::tree::{Body, ChoiceKind, Id, Kind, Role};
use crate::types::Scalar;
use crate::unfold::{Claim, Main};

#[derive(Clone, Debug)]
pub struct Lowered {
    pub system: TransitionSystem,
    /// The equation of each definition. The passing of an argument has none.
    pub definition_spans: Vec<Option<Span>>,
    /// The place of each assumption. [`Main::assumptions`] come first, then the lowering's own.
    pub assumption_spans: Vec<Option<Span>>,
    /// Each premise of each instance, and whether it holds at this step.
    pub premises: Vec<(Premise, Term)>,
    /// The variables of each instance's streams.
    pub streams: Vec<Vec<Term>>,
    /// The latch that is true at the first step only.
    pub first: Term,
    /// The inputs that stand for the outputs of a main node without a body.
    pub chosen_outputs: Vec<Term>,
    /// Only from [`Main::lower_with_cycles`].
    pub cycle: Option<Cycle>,
    /// The first values of each `pre`, by instance and delay.
    pub(crate) first_values: FxHashMap<(usize, usize), Vec<Term>>,
    /// By instance and expression: the inputs that give its value where it has none of its own.
    pub(crate) gap_values: FxHashMap<(usize, Id), Vec<Term>>,
    /// Each input that lies outside an array, with the index.
    pub(crate) outside_values: Vec<(Term, Term)>,
    /// The variables of the tree's choices, by instance. A lasting choice is the main node's.
    pub(crate) choices: FxHashMap<(usize, usize), Vec<Term>>,
    /// Whether each clock of each instance takes this step.
    pub(crate) active: Vec<Vec<Term>>,
    /// The table streams that are no variables of the system, since their equations stand for them.
    pub(crate) inlined: TermSet,
    /// The inputs whose every element an assumption gives.
    described: Vec<Term>,
    /// The inputs that stand for terms.
    named: TermMap<Term>,
    /// Each axiom that says so, with its input.
    defining: TermMap<Term>,
    /// The array sizes that are left open.
    sizes: Vec<Term>,
    /// Whether a node with guessed outputs takes this step.
    guesses: Term,
    meanings: TermMap<(Meaning, Scalar)>,
}

/// What a variable is to the user.
#[derive(Clone, Debug)]
enum Meaning {
    Named(String),
    /// What lies outside an array, under this name.
    Outside(String),
    /// A term's value at the last step at which the clock was true.
    Previous {
        of: Term,
        clock: Term,
    },
    /// The clock has never been true before this step.
    First {
        clock: Term,
    },
}

/// What is known of an instance once its caller is lowered.
#[derive(Clone)]
struct Frame {
    clocks: Vec<Clock>,
    /// What reading each stream gives. An input is read as its argument if that is a variable or a
    /// value, so that instances share latches, and products with constants stay linear.
    reads: Vec<Term>,
}

struct Lowering<'a> {
    main: &'a Main,
    pool: &'a mut Pool,
    lowered: Lowered,
    frames: Vec<Frame>,
    /// By when a clock is active and when it starts again: the latch that is true until its first step.
    firsts: FxHashMap<(Term, Term), Term>,
    /// By clock, delayed term and type: the latch, and whether a `pre` shows its initial value.
    delayed: FxHashMap<(Term, Term, Scalar), (Term, bool)>,
    keys: Keys,
    /// The variable of the binder at each level.
    bound: Vec<Vec<Term>>,
    /// So that a shared expression gives one term.
    binders: FxHashMap<Id, Vec<Term>>,
    expander: quantifiers::Expander,
    /// By instance and indexed array.
    reads: FxHashMap<(usize, usize), Vec<gaps::Read>>,
    /// On the inputs and latches that stand for any value. They end no run.
    constraints: Vec<Term>,
    opens_gaps: bool,
}

impl Main {
    /// Fails if a stream depends on itself within one step.
    pub fn lower(&self, pool: &mut Pool) -> Result<Lowered, Fault> {
        let mut lowered = self.lower_with(pool, false)?;
        lowered.cycle.take().map_or(Ok(lowered), |cycle| Err(cycle.error))
    }

    /// Accepts the cycles that some step may avoid. The system then means nothing until it is
    /// proved that all do: see [`Cycle`].
    pub fn lower_with_cycles(&self, pool: &mut Pool) -> Result<Lowered, Fault> {
        self.lower_with(pool, false)
    }

    /// As [`Main::lower`], but each division by zero has a value of its own at each step, and JKind's
    /// arrays too give any value outside. `None` if that can change no property.
    pub fn lower_with_open_gaps(&self, pool: &mut Pool) -> Option<Lowered> {
        let tree = &self.tree;
        let may_be_zero = |id: Id| match &tree[id].kind {
            Kind::Literal(value) => *value == Value::default_of(&value.sort()),
            _ => true,
        };
        let has_gaps = tree.expressions.iter().any(|expression| match expression.kind {
            Kind::Binary(op, _, divisor) => op.divides() && may_be_zero(divisor),
            Kind::Select(_, _, Some(_)) => tree.reads_zero_outside,
            _ => false,
        });
        let lowered = has_gaps.then(|| self.lower_with(pool, true))?.ok()?;
        let system = &lowered.system;
        let stated = &system.assumptions[..self.assumptions.len()];
        let cone: TermSet =
            system.cone(pool, &[&system.properties, stated].concat()).into_iter().collect();
        lowered.gap_values.values().flatten().any(|input| cone.contains(input)).then_some(lowered)
    }

    fn lower_with(&self, pool: &mut Pool, opens_gaps: bool) -> Result<Lowered, Fault> {
        let system = TransitionSystem {
            inputs: Vec::new(),
            latches: Vec::new(),
            init: Term::TRUE,
            definitions: Vec::new(),
            assumptions: Vec::new(),
            axioms: Vec::new(),
            properties: Vec::new(),
        };
        let lowered = Lowered {
            system,
            definition_spans: Vec::new(),
            assumption_spans: self.assumptions.iter().map(|claim| Some(claim.span)).collect(),
            premises: Vec::new(),
            streams: Vec::new(),
            first: Term::TRUE,
            first_values: FxHashMap::default(),
            gap_values: FxHashMap::default(),
            outside_values: Vec::new(),
            active: Vec::new(),
            chosen_outputs: Vec::new(),
            cycle: None,
            choices: FxHashMap::default(),
            inlined: TermSet::default(),
            described: Vec::new(),
            named: TermMap::default(),
            defining: TermMap::default(),
            sizes: Vec::new(),
            guesses: Term::FALSE,
            meanings: TermMap::default(),
        };
        let mut lowering = Lowering {
            main: self,
            pool,
            lowered,
            frames: Vec::new(),
            firsts: FxHashMap::default(),
            keys: Keys::default(),
            bound: vec![Vec::new(); crate::limits::BINDERS],
            binders: FxHashMap::default(),
            expander: quantifiers::Expander::new(TermMap::default()),
            delayed: FxHashMap::default(),
            reads: FxHashMap::default(),
            constraints: Vec::new(),
            opens_gaps,
        };
        lowering.declare_streams();
        (0..self.instances.len()).for_each(|instance| lowering.instance(instance));
        let (mut lowered, mut keys) = lowering.finish();
        let cuts = order::sort_definitions(pool, &mut lowered, &mut keys)?;
        let mut check = cycles::assume_equations(pool, &mut lowered, &cuts)?;
        tables::resolve(pool, &mut lowered, &mut keys, &cuts.recursive, check.as_mut());
        order::simplify(pool, &mut lowered);
        axioms::separate(pool, &mut lowered);
        lowered.cycle =
            check.map(|check| check.into_cycle(&lowered.system, self.assumptions.len()));
        Ok(lowered)
    }
}

impl Lowered {
    /// All terms but the definitions and the assumptions.
    fn other_terms(&mut self) -> impl Iterator<Item = &mut Term> {
        let nexts = self.system.latches.iter_mut().map(|latch| &mut latch.next);
        let premises = self.premises.iter_mut().map(|(_, holds)| holds);
        let about_runs =
            self.active.iter_mut().flatten().chain(&mut self.sizes).chain([&mut self.guesses]);
        nexts.chain(&mut self.system.properties).chain(premises).chain(about_runs)
    }

    /// One of the lowering's own.
    fn assume(&mut self, assumption: Term, span: Option<Span>) {
        self.system.assumptions.push(assumption);
        self.assumption_spans.push(span);
    }
}

impl Lowering<'_> {
    fn variable(&mut self, name: &str, ty: &Scalar, meaning: Meaning) -> Term {
        let variable = self.pool.fresh_constant(&names::symbol(name), ty.sort());
        self.lowered.meanings.insert(variable, (meaning, ty.clone()));
        variable
    }

    /// Whether an integer is a value of its enum or abstract type.
    fn is_valid(&mut self, value: Term, ty: &Scalar) -> Term {
        let below = match ty {
            Scalar::Enum(names) => {
                let last = self.pool.int(names.values.len() - 1);
                self.pool.app(Op::Le, &[value, last])
            }
            Scalar::Abstract(ty) => {
                let (size, zero) = (self.choice(0, ty.size)[0], self.pool.int(0));
                let sides =
                    [self.pool.app(Op::Le, &[size, zero]), self.pool.app(Op::Lt, &[value, size])];
                self.pool.or(sides)
            }
            _ => return Term::TRUE,
        };
        let zero = self.pool.int(0);
        let above = self.pool.app(Op::Ge, &[value, zero]);
        self.pool.and([above, below])
    }

    /// Such an integer that no equation defines has to be told its values.
    fn limit(&mut self, variable: Term, ty: &Scalar) {
        let valid = self.is_valid(variable, ty);
        self.constraints.extend(Some(valid).filter(|&it| it != Term::TRUE));
    }

    /// Leaves a variable open: at each step, or once for the whole run.
    fn leave_open(&mut self, variable: Term, ty: &Scalar, is_lasting: bool) {
        match is_lasting {
            true => self.lowered.system.latches.push(Latch { variable, next: variable }),
            false => self.lowered.system.inputs.push(variable),
        }
        self.limit(variable, ty);
    }

    fn choice(&mut self, instance: usize, number: usize) -> Vec<Term> {
        let (main, choice) = (self.main, &self.main.tree.choices[number]);
        let is_lasting = choice.kind == ChoiceKind::Lasting;
        let instance = if is_lasting { 0 } else { instance };
        if let Some(known) = self.lowered.choices.get(&(instance, number)) {
            return known.clone();
        }
        let variable = |(name, ty): (String, Scalar)| {
            let name = format!("({})", main.instances[instance].qualify(&name));
            let meaning = if choice.kind == ChoiceKind::OutsideArray {
                Meaning::Outside
            } else {
                Meaning::Named
            };
            let variable = self.variable(&format!("choice.{number}"), &ty, meaning(name));
            self.leave_open(variable, &ty, is_lasting);
            variable
        };
        let variables: Vec<Term> =
            choice.ty.scalars(&choice.name).into_iter().map(variable).collect();
        self.lowered.choices.insert((instance, number), variables.clone());
        variables
    }

    fn declare_streams(&mut self) {
        let main = self.main;
        for instance in &main.instances {
            let mut variables = Vec::new();
            for stream in &instance.streams {
                let name = instance.qualify(&stream.name);
                variables.push(self.variable(&name, &stream.ty, Meaning::Named(name.clone())));
            }
            self.lowered.streams.push(variables);
        }
        let clock = self.base_clock();
        self.lowered.first = clock.first;
        for variables in self.lowered.streams.clone() {
            let reads = variables.into_iter().map(|it| self.keys.opened(self.pool, it)).collect();
            self.frames.push(Frame { clocks: vec![clock], reads });
        }
        for (stream, variable) in
            main.instances[0].streams.iter().zip(self.lowered.streams[0].clone())
        {
            if matches!(stream.role, Role::Input | Role::Constant) {
                self.leave_open(variable, &stream.ty, stream.role == Role::Constant);
            }
        }
        for &(input, instance, stream) in &main.aliases {
            self.frames[0].reads[input] = self.lowered.streams[instance][stream];
        }
    }

    fn define(&mut self, variable: Term, value: Term, span: Option<Span>) {
        self.lowered.system.definitions.push((variable, value));
        self.lowered.definition_spans.push(span);
    }

    fn instance(&mut self, instance: usize) {
        let node = self.main.node(instance);
        let first_child = self.main.instances[instance].first_child;
        node.clocks.iter().for_each(|clock| self.add_clock(instance, clock));
        for (child, call) in (first_child..).zip(&node.calls) {
            self.frames[child].clocks[0] = self.frames[instance].clocks[call.clock];
            for (input, argument) in self.scalars(instance, call.arguments).into_iter().enumerate()
            {
                self.define(self.lowered.streams[child][input], argument, None);
                if self.pool.args(argument).is_empty() {
                    self.frames[child].reads[input] = argument;
                }
            }
        }
        let values: Vec<Vec<Term>> = (0..node.equations.len())
            .map(|it| self.scalars(instance, self.main.equation(instance, it)))
            .collect();
        for (stream, source) in node.defined_by.iter().enumerate() {
            if let Some((equation, position)) = *source {
                let variable = self.lowered.streams[instance][stream];
                self.define(variable, values[equation][position], node.equations[equation].span);
            }
        }
    }

    /// A claim says nothing of the steps that its instance does not take.
    fn claims(&mut self, claims: &[Claim]) -> Vec<Term> {
        let claim = |claim: &Claim| {
            let condition = self.scalars(claim.instance, claim.condition)[0];
            self.pool.implies(self.frames[claim.instance].clocks[claim.clock].active, condition)
        };
        claims.iter().map(claim).collect()
    }

    fn premises(&mut self) {
        let main = self.main;
        let mut has_properties = vec![false; main.instances.len()];
        main.properties.iter().for_each(|claim| has_properties[claim.instance] = true);
        for instance in (0..main.instances.len()).rev() {
            let active = self.frames[instance].clocks[0].active;
            for &(premise, condition) in &main.node(instance).premises {
                let condition = self.scalars(instance, condition)[0];
                self.lowered.premises.push((premise, self.pool.and([active, condition])));
            }
            if let Some((caller, call)) = main.caller(instance).filter(|_| has_properties[instance])
            {
                has_properties[caller] = true;
                let clock = (Premise { kind: PremiseKind::Clock, span: call.span }, active);
                self.lowered.premises.extend(call.defaults.map(|_| clock));
            }
        }
    }

    /// What the search for small runs has to know.
    fn sizes_and_guesses(&mut self) {
        let (main, mut guesses) = (self.main, Vec::new());
        for instance in 0..main.instances.len() {
            let (node, globals) =
                (main.node(instance), main.tree.open_sizes.iter().filter(|_| instance == 0));
            for &size in node.open_sizes.iter().chain(globals) {
                let size = self.scalars(instance, size)[0];
                self.lowered.sizes.push(size);
            }
            guesses.extend(node.is_guessed.then_some(self.frames[instance].clocks[0].active));
        }
        self.lowered.guesses = self.pool.or(guesses);
    }

    fn chosen_outputs(&mut self) -> Vec<Term> {
        let (main, node) = (self.main, self.main.node(0));
        let equations =
            node.defined_by[node.outputs.clone()].iter().flatten().filter(|it| it.1 == 0);
        let choice = |it: &(usize, usize)| match main.tree[node.equations[it.0].value].kind {
            Kind::Choice(number) if node.body != Body::Whole => self.choice(0, number),
            _ => Vec::new(),
        };
        equations.flat_map(choice).collect()
    }

    fn finish(mut self) -> (Lowered, Keys) {
        self.lowered.system.properties = self.claims(&self.main.properties);
        self.premises();
        let stated = self.claims(&self.main.assumptions);
        self.sizes_and_guesses();
        self.lowered.chosen_outputs = self.chosen_outputs();
        self.lowered.system.assumptions = stated;
        self.constraints.iter().for_each(|&it| self.lowered.assume(it, None));
        let mut firsts: Vec<Term> = self.firsts.into_values().collect();
        firsts.sort_unstable();
        self.lowered.system.init = self.pool.and(firsts);
        self.lowered.active = self
            .frames
            .iter()
            .map(|frame| frame.clocks.iter().map(|it| it.active).collect())
            .collect();
        (self.lowered, self.keys)
    }
}
