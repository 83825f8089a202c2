//! Lowers a main node to a transition system: a variable for each scalar stream of each instance,
//! a latch for each delayed value, and one for the first step of each clock.

mod expressions;
mod gaps;
mod names;
mod order;
mod print;

use entail_logic::{Fault, Op, Pool, Span, Term, TermMap, TermSet, Value};
use entail_systems::{Latch, TransitionSystem};
use rustc_hash::FxHashMap;

use crate::tree::{Id, Kind, Premise, PremiseKind, Role};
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
    /// The arbitrary first values of each unguarded `pre`, by instance and delay.
    pub(crate) first_values: FxHashMap<(usize, usize), Vec<Term>>,
    /// By instance and expression: the inputs that give its value where it has none of its own.
    pub(crate) gap_values: FxHashMap<(usize, Id), Vec<Term>>,
    /// Whether each instance takes this step.
    pub(crate) active: Vec<Term>,
    meanings: TermMap<(Meaning, Scalar)>,
}

/// What a variable is to the user.
#[derive(Clone, Debug)]
enum Meaning {
    Named(String),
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

/// The steps that an instance takes.
#[derive(Clone, Copy)]
struct Clock {
    active: Term,
    first: Term,
}

/// What is known of an instance once its caller is lowered.
#[derive(Clone)]
struct Frame {
    clock: Clock,
    /// The clock as the `condact` has it, if there is one.
    condition: Term,
    /// What reading each stream gives. An input is read as its argument if that is a variable or a
    /// value, so that instances share latches, and products with constants stay linear.
    reads: Vec<Term>,
}

struct Lowering<'a> {
    main: &'a Main,
    pool: &'a mut Pool,
    lowered: Lowered,
    frames: Vec<Frame>,
    /// The first-step latch of each clock.
    firsts: TermMap<Term>,
    /// By clock, delayed term and enum: the latch, and whether a `pre` shows its initial value.
    delayed: FxHashMap<(Term, Term, usize), (Term, bool)>,
    /// By instance and indexed array.
    reads: FxHashMap<(usize, usize), Vec<gaps::Read>>,
    /// On the inputs and latches that stand for any value. They end no run.
    constraints: Vec<Term>,
    opens_gaps: bool,
}

impl Main {
    /// Fails if a stream depends on itself within one step.
    pub fn lower(&self, pool: &mut Pool) -> Result<Lowered, Fault> {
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
            Kind::Select(..) => tree.reads_zero_outside,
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
            active: Vec::new(),
            meanings: TermMap::default(),
        };
        let mut lowering = Lowering {
            main: self,
            pool,
            lowered,
            frames: Vec::new(),
            firsts: TermMap::default(),
            delayed: FxHashMap::default(),
            reads: FxHashMap::default(),
            constraints: Vec::new(),
            opens_gaps,
        };
        lowering.declare_streams();
        (0..self.instances.len()).for_each(|instance| lowering.instance(instance));
        let mut lowered = lowering.finish();
        order::sort_definitions(pool, &mut lowered)?;
        order::simplify(pool, &mut lowered);
        Ok(lowered)
    }
}

impl Lowering<'_> {
    fn variable(&mut self, name: &str, ty: &Scalar, meaning: Meaning) -> Term {
        let variable = self.pool.fresh_constant(&names::symbol(name), ty.sort());
        self.lowered.meanings.insert(variable, (meaning, ty.clone()));
        variable
    }

    /// An enum that no equation defines has to be told its values.
    fn limit(&mut self, variable: Term, ty: &Scalar) {
        if let Scalar::Enum(names) = ty {
            let (low, high) = (self.pool.int(0), self.pool.int(names.values.len() - 1));
            let sides =
                [self.pool.app(Op::Ge, &[variable, low]), self.pool.app(Op::Le, &[variable, high])];
            self.constraints.push(self.pool.and(sides));
        }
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
        let clock = self.clock(Term::TRUE);
        self.lowered.first = clock.first;
        let frame =
            |reads: &Vec<Term>| Frame { clock, condition: Term::TRUE, reads: reads.clone() };
        self.frames = self.lowered.streams.iter().map(frame).collect();
        for (stream, variable) in main.instances[0].streams.iter().zip(self.frames[0].reads.clone())
        {
            match stream.role {
                Role::Input => self.lowered.system.inputs.push(variable),
                Role::Constant => {
                    self.lowered.system.latches.push(Latch { variable, next: variable })
                }
                _ => continue,
            }
            self.limit(variable, &stream.ty);
        }
        for &(input, instance, stream) in &main.aliases {
            self.frames[0].reads[input] = self.lowered.streams[instance][stream];
        }
    }

    fn clock(&mut self, active: Term) -> Clock {
        if let Some(&first) = self.firsts.get(&active) {
            return Clock { active, first };
        }
        let first = self.variable("first.step", &Scalar::Bool, Meaning::First { clock: active });
        let idle = self.pool.not(active);
        let next = self.pool.and([first, idle]);
        self.lowered.system.latches.push(Latch { variable: first, next });
        self.firsts.insert(active, first);
        Clock { active, first }
    }

    fn define(&mut self, variable: Term, value: Term, span: Option<Span>) {
        self.lowered.system.definitions.push((variable, value));
        self.lowered.definition_spans.push(span);
    }

    fn instance(&mut self, instance: usize) {
        let node = self.main.node(instance);
        let first_child = self.main.instances[instance].first_child;
        for (child, call) in (first_child..).zip(&node.calls) {
            self.frames[child].clock = self.frames[instance].clock;
            if let Some(condact) = call.condact {
                let condition = self.scalars(instance, condact.clock)[0];
                let active = self.pool.and([self.frames[instance].clock.active, condition]);
                self.frames[child].clock = self.clock(active);
                self.frames[child].condition = condition;
            }
        }
        for (child, call) in (first_child..).zip(&node.calls) {
            for (input, argument) in self.scalars(instance, call.arguments).into_iter().enumerate()
            {
                self.define(self.lowered.streams[child][input], argument, None);
                if self.pool.args(argument).is_empty() {
                    self.frames[child].reads[input] = argument;
                }
            }
        }
        let values: Vec<Vec<Term>> =
            node.equations.iter().map(|equation| self.scalars(instance, equation.value)).collect();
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
            self.pool.implies(self.frames[claim.instance].clock.active, condition)
        };
        claims.iter().map(claim).collect()
    }

    fn premises(&mut self) {
        let main = self.main;
        let mut has_properties = vec![false; main.instances.len()];
        main.properties.iter().for_each(|claim| has_properties[claim.instance] = true);
        for instance in (0..main.instances.len()).rev() {
            let active = self.frames[instance].clock.active;
            for &(premise, condition) in &main.node(instance).premises {
                let condition = self.scalars(instance, condition)[0];
                self.lowered.premises.push((premise, self.pool.and([active, condition])));
            }
            if let Some((caller, call)) = main.caller(instance).filter(|_| has_properties[instance])
            {
                has_properties[caller] = true;
                let clock = (Premise { kind: PremiseKind::Clock, span: call.span }, active);
                self.lowered.premises.extend(call.condact.map(|_| clock));
            }
        }
    }

    fn finish(mut self) -> Lowered {
        self.lowered.system.properties = self.claims(&self.main.properties);
        self.premises();
        let assumptions = [self.claims(&self.main.assumptions), self.constraints].concat();
        self.lowered.assumption_spans.resize(assumptions.len(), None);
        self.lowered.system.assumptions = assumptions;
        let mut firsts: Vec<Term> = self.firsts.into_values().collect();
        firsts.sort_unstable();
        self.lowered.system.init = self.pool.and(firsts);
        self.lowered.active = self.frames.iter().map(|frame| frame.clock.active).collect();
        self.lowered
    }
}
