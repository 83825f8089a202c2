//! An invariant as a list of cases, each a range for some variables at a loop's head.
//!
//! A block is encoded once for each case that it starts from, so most of its conditions are
//! computed, and what is left for a solver is small.

use std::fmt;

use entail_logic::{Op, Pool, Term};

use super::encoder::{Encoding, Symbolic, Values};
use super::graph::{Graph, Procedure};
use super::machine::{Agenda, Machine, Region, State};
use crate::automaton::{BinaryOp, Scalar, SiteId, VariableId, Word};

/// The integers from one to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Scalar,
    /// All of an array's elements that have no bound of their own. Its range is one value.
    Others,
    Element(Word),
}

pub type Place = (VariableId, Part);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// Of the inlined entry function.
    pub node: usize,
    /// Sorted by place.
    pub bounds: Vec<(Place, Range)>,
    /// The positions of cases that hold all states at the next loop head.
    pub next: Vec<usize>,
}

/// Encodes the blocks of a program whose calls are all inlined.
pub struct Cases<'a> {
    machine: Machine<'a>,
    procedure: &'a Procedure,
}

impl Case {
    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Case> {
        let (node, rest) = text.split_once(':')?;
        let (bounds, next) = rest.split_once('>')?;
        let bound = |text: &str| {
            let (place, range) = text.split_once('=')?;
            let (low, high) = range.split_once("..").unwrap_or((range, range));
            let (variable, part) = match place.split_once('@') {
                None => (place, Part::Scalar),
                Some((variable, "")) => (variable, Part::Others),
                Some((variable, index)) => (variable, Part::Element(index.parse().ok()?)),
            };
            let range = Range { low: low.parse().ok()?, high: high.parse().ok()? };
            Some(((variable.parse().ok()?, part), range))
        };
        Some(Case {
            node: node.parse().ok()?,
            bounds: bounds.split_whitespace().map(bound).collect::<Option<_>>()?,
            next: next.split_whitespace().map(|it| it.parse().ok()).collect::<Option<_>>()?,
        })
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:", self.node)?;
        for &((variable, part), Range { low, high }) in &self.bounds {
            match part {
                Part::Scalar => write!(out, " {variable}={low}"),
                Part::Others => write!(out, " {variable}@={low}"),
                Part::Element(index) => write!(out, " {variable}@{index}={low}"),
            }?;
            if low != high {
                write!(out, "..{high}")?;
            }
        }
        write!(out, " >")?;
        self.next.iter().try_for_each(|next| write!(out, " {next}"))
    }
}

impl<'a> Cases<'a> {
    /// `None` unless the cases fit the program, and the first is its start with nothing assumed.
    pub fn new(
        pool: &'a mut Pool,
        graph: &'a Graph,
        encoding: Encoding,
        cases: &[Case],
    ) -> Option<Cases<'a>> {
        let ([procedure], [start, rest @ ..]) = (&graph.procedures[..], cases) else { return None };
        let fits = |node: usize, &((id, part), range): &(Place, Range)| {
            let Some(variable) = graph.program.variables.get(id) else { return false };
            let is_part = match (part, variable.index) {
                (Part::Scalar, None) => true,
                (Part::Others, Some(_)) => range.as_value().is_some(),
                (Part::Element(at), Some(index)) => index.wrap(at) == at,
                _ => false,
            };
            is_part
                && procedure.live[node].contains(id)
                && !variable.scalar.is_float()
                && range.meet(Range::of(variable.scalar)) == Some(range)
        };
        let is_at_head = |case: &Case| {
            procedure.is_head.get(case.node) == Some(&true)
                && case.bounds.is_sorted_by(|a, b| a.0 < b.0)
                && case.bounds.iter().all(|bound| fits(case.node, bound))
        };
        let is_well_formed = start.node == procedure.entry
            && start.bounds.is_empty()
            && rest.iter().all(is_at_head)
            && cases.iter().flat_map(|it| &it.next).all(|&next| next < cases.len());
        let mut machine = Machine::new(pool, graph, encoding);
        (machine.encoder.is_thorough, machine.notes_branches) = (true, false);
        is_well_formed.then_some(Cases { machine, procedure })
    }

    pub fn term_count(&self) -> usize {
        self.machine.encoder.pool.term_count()
    }

    /// Valid if no path from the case fails at one of the sites, and each that gets to a loop's head
    /// is in one of the next cases there.
    pub fn claim(&mut self, cases: &[Case], at: usize, sites: &[SiteId]) -> Term {
        let case = &cases[at];
        let state = self.any_state(case);
        let mut wrongs = Vec::new();
        for (node, state) in self.block(case.node, state).into_values() {
            let targets = case.next.iter().map(|&next| &cases[next]).filter(|it| it.node == node);
            let within: Vec<Term> = targets.map(|it| self.holds(it, &state.values)).collect();
            let pool = &mut *self.machine.encoder.pool;
            let within = pool.or(within);
            let outside = pool.not(within);
            wrongs.push(pool.and([self.machine.guards.term(state.guard), outside]));
        }
        let region = self.machine.take_region();
        let pool = &mut *self.machine.encoder.pool;
        wrongs.push(region.failure(pool, sites));
        let wrong = pool.or(wrongs);
        let possible = pool.and([region.context, wrong]);
        pool.not(possible)
    }

    /// The runs that go through the cases in turn, as far as their scalars tell.
    pub fn through(mut self, path: &[Case]) -> Region {
        let mut waiting = self.block(self.procedure.entry, State::default());
        for case in path.iter().skip(1) {
            let Some((node, mut state)) = waiting.remove(&self.procedure.ranks[case.node]) else {
                break;
            };
            let Machine { encoder, guards, .. } = &mut self.machine;
            let mut conditions = Vec::new();
            for &((variable, _), range) in case.bounds.iter().filter(|it| it.0.1 == Part::Scalar) {
                let scalar = encoder.program.variables[variable].scalar;
                let term = encoder.read(&state.values, variable).term;
                conditions.push(encoder.is_within(term, scalar, range));
                state.values.insert(variable, encoder.bounded(term, scalar, range));
            }
            let all = encoder.pool.and(conditions);
            state.guard = guards.extend(encoder.pool, state.guard, all);
            waiting = self.block(node, state);
        }
        self.machine.take_region()
    }

    /// The states at the next loop heads.
    fn block(&mut self, first: usize, state: State) -> Agenda {
        let (procedure, mut agenda, mut stopped) = (self.procedure, Agenda::new(), Agenda::new());
        self.machine.arrive(procedure, &mut agenda, first, state);
        while let Some((_, (node, state))) = agenda.pop_first() {
            for (link, state) in self.machine.step(procedure, &procedure.links[node], state) {
                let waiting = if procedure.is_head[link.to] { &mut stopped } else { &mut agenda };
                self.machine.arrive(procedure, waiting, link.to, state);
            }
        }
        stopped
    }

    /// Stands for all the states of the case.
    fn any_state(&mut self, case: &Case) -> State {
        let (encoder, mut state) = (&mut self.machine.encoder, State::default());
        for &((variable, part), range) in &case.bounds {
            let declared = &encoder.program.variables[variable];
            let scalar = declared.scalar;
            let term = match range.as_value() {
                Some(value) => encoder.constant(scalar, value as Word).term,
                None => {
                    let term = encoder.fresh_element(variable);
                    let is_within = encoder.is_within(term, scalar, range);
                    let is_of_type = encoder.range(Symbolic::of(term, scalar));
                    encoder.facts.extend([is_within, is_of_type]);
                    term
                }
            };
            let value = match (part, declared.index) {
                (Part::Element(at), Some(index)) => {
                    let (array, at) =
                        (encoder.read(&state.values, variable), encoder.constant(index, at));
                    Symbolic::of(encoder.pool.app(Op::Store, &[array.term, at.term, term]), scalar)
                }
                (Part::Others, _) => {
                    let sort = encoder.sort_of(variable);
                    Symbolic::of(encoder.pool.const_array(sort, term), scalar)
                }
                _ => encoder.bounded(term, scalar, range),
            };
            state.values.insert(variable, value);
        }
        for variable in self.procedure.live[case.node].iter() {
            state.values.entry(variable).or_insert_with(|| encoder.arbitrary(variable));
        }
        state
    }

    /// It may have new constants, and is meant for all their values.
    fn holds(&mut self, case: &Case, values: &Values) -> Term {
        let (encoder, mut all) = (&mut self.machine.encoder, Vec::new());
        for &((variable, part), range) in &case.bounds {
            let declared = &encoder.program.variables[variable];
            let (mut term, mut excuses) = (encoder.read(values, variable).term, Vec::new());
            match (part, declared.index) {
                (Part::Element(at), Some(index)) => {
                    let at = encoder.constant(index, at).term;
                    term = encoder.select(term, at);
                }
                (Part::Others, Some(index)) => {
                    let name = format!("index@{}", encoder.pool.term_count());
                    let any = encoder.pool.fresh_constant(&name, encoder.sort(index));
                    for &(place, _) in case.bounds.iter().filter(|it| it.0.0 == variable) {
                        if let Part::Element(at) = place.1 {
                            let at = encoder.constant(index, at).term;
                            excuses.push(encoder.pool.eq(any, at));
                        }
                    }
                    term = encoder.select(term, any);
                }
                _ => {}
            }
            excuses.push(encoder.is_within(term, declared.scalar, range));
            all.push(encoder.pool.or(excuses));
        }
        encoder.pool.and(all)
    }
}

impl super::encoder::Encoder<'_> {
    /// Of a value of the type, so it leaves out the type's own bounds.
    pub(super) fn is_within(&mut self, term: Term, scalar: Scalar, range: Range) -> Term {
        let [low, high] = [range.low, range.high].map(|it| self.constant(scalar, it as Word).term);
        if low == high {
            return self.app(Op::Eq, &[term, low]);
        }
        let whole = Range::of(scalar);
        let sides = [(range.low > whole.low, low, term), (range.high < whole.high, term, high)];
        let mut all = Vec::new();
        for (_, a, b) in sides.into_iter().filter(|side| side.0) {
            all.push(match self.encoding {
                Encoding::Integers => self.app(Op::Le, &[a, b]),
                Encoding::Bits => self.bits_binary(BinaryOp::LessOrEqual, scalar.is_signed(), a, b),
            });
        }
        self.pool.and(all)
    }

    /// A term that is known to be within the range.
    fn bounded(&mut self, term: Term, scalar: Scalar, range: Range) -> Symbolic {
        match range.as_value() {
            Some(value) => self.constant(scalar, value as Word),
            None => Symbolic { term, low: range.low, high: range.high },
        }
    }

    fn fresh_element(&mut self, variable: VariableId) -> Term {
        let declared = &self.program.variables[variable];
        let name = format!("{}@{}", super::symbol_stem(&declared.name), self.pool.term_count());
        self.pool.fresh_constant(&name, self.sort(declared.scalar))
    }
}
