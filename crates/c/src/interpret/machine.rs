//! One run: carries out instructions, and makes calls.

use entail_logic::Span;
use rustc_hash::FxHashMap;

use super::leap::Leaper;
use super::memory::{Memory, Pointer};
use super::narrator::Narrator;
use super::{Environment, Input, Interpreter, Outcome, Run, Source};
use crate::arithmetic;
use crate::automaton::{FunctionId, Scalar, SiteKind, Word};
use crate::code::{
    Callee, Code, ENTRY, Label, ObjectKind, Operation, RegisterId, Sort, Value, WILD,
};
use crate::regions::number;

/// How much a run may hold, in bytes of objects.
const MOST_BYTES: usize = 1 << 26;
/// What an input, an open call or a register that is put aside counts as.
const VALUE_COST: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Datum {
    Number(Word),
    Pointer(Pointer),
}

/// What a narrator may look at.
pub(super) struct State<'a> {
    pub code: &'a Code,
    slots: &'a [u32],
    /// The static registers, and those of each function's latest call.
    pub numbers: Vec<Word>,
    pub pointers: Vec<Pointer>,
    pub memory: Memory,
    /// The function and the position of each open call, and then those of the instruction at hand.
    pub callers: Vec<(FunctionId, usize)>,
    pub at: (FunctionId, usize),
}

pub(super) struct Machine<'a> {
    pub interpreter: &'a Interpreter<'a>,
    pub environment: &'a mut dyn Environment,
    pub state: State<'a>,
    pub narrator: Option<Narrator>,
    /// Once it is set, the rest of the instruction has no effect.
    pub outcome: Option<Outcome>,
    inputs: Vec<Input>,
    indeterminates: Vec<Word>,
    /// For each function, how many calls of it are open.
    pub open: Vec<u32>,
    /// The registers of calls that a recursive call has put aside.
    pub saved: Vec<Datum>,
    /// Arguments or results on their way.
    passed: Vec<(Datum, Scalar)>,
    /// What invalid accesses have left, by their addresses.
    pub strays: FxHashMap<(u32, i64, Sort), Datum>,
    pub last_number: u32,
    pub heap_objects: usize,
    /// By region: how often it has been made indeterminate.
    pub resets: Vec<usize>,
}

impl State<'_> {
    #[inline]
    pub fn pointer(&self, register: RegisterId) -> Pointer {
        self.pointers[self.slots[register] as usize]
    }

    pub fn get(&self, register: RegisterId) -> Datum {
        match self.code.registers[register].sort {
            Sort::Pointer => Datum::Pointer(self.pointer(register)),
            Sort::Number(_) => Datum::Number(self.numbers[register]),
        }
    }

    #[inline]
    pub fn set(&mut self, register: RegisterId, datum: Datum) {
        match datum {
            Datum::Number(word) => self.numbers[register] = word,
            Datum::Pointer(pointer) => self.pointers[self.slots[register] as usize] = pointer,
        }
    }

    pub fn span(&self) -> Span {
        self.code.functions[self.at.0].instructions[self.at.1].span
    }

    pub fn function_at(&self, pointer: Pointer) -> Option<FunctionId> {
        match self.code.objects.get(pointer.number.checked_sub(number(0))? as usize)?.kind {
            ObjectKind::Function(function) => Some(function),
            _ => None,
        }
    }
}

impl<'a> Machine<'a> {
    pub fn new(
        interpreter: &'a Interpreter,
        environment: &'a mut dyn Environment,
        narrator: Option<Narrator>,
    ) -> Machine<'a> {
        let (code, placements) =
            (&*interpreter.program.code, &interpreter.program.cells.placements);
        let state = State {
            code,
            slots: &interpreter.slots,
            numbers: vec![0; code.registers.len()],
            pointers: vec![Pointer::default(); interpreter.pointers],
            memory: Memory::new(code.layouts.model),
            callers: Vec::new(),
            at: (ENTRY, 0),
        };
        Machine {
            interpreter,
            environment,
            state,
            narrator,
            outcome: None,
            inputs: Vec::new(),
            indeterminates: Vec::new(),
            open: vec![0; code.functions.len()],
            saved: Vec::new(),
            passed: Vec::new(),
            strays: FxHashMap::default(),
            last_number: number(code.objects.len()),
            heap_objects: 0,
            resets: placements
                .iter()
                .zip(&code.objects)
                .map(|(it, object)| usize::from(it.is_shared && !object.is_zeroed))
                .collect(),
        }
    }

    pub fn run(mut self, most_steps: u64) -> (Run, Option<Narrator>) {
        let (code, mut steps) = (self.state.code, 0);
        let untold = self.narrator.as_ref().map_or(u64::MAX, |it| it.untold);
        let mut leaper = Leaper::new(self.interpreter.leaps);
        let outcome = loop {
            if steps >= most_steps || steps.is_multiple_of(256) && self.must_stop(steps) {
                break Outcome::Exhausted;
            }
            if steps >= untold {
                self.tell(|narrator, state| narrator.before(state));
            }
            if steps >= leaper.next {
                leaper.attend(&mut self, steps);
            }
            steps += 1;
            let (function, position) = self.state.at;
            let next = self.execute(&code.functions[function].instructions[position].operation);
            if let Some(outcome) = self.outcome {
                break outcome;
            }
            self.state.at = next;
        };
        self.tell(|narrator, state| narrator.end(state, steps));
        let (inputs, indeterminates, ended_at) =
            (self.inputs, self.indeterminates, self.state.span());
        (
            Run {
                outcome,
                steps,
                inputs,
                indeterminates,
                has_strayed: !self.strays.is_empty(),
                ended_at,
            },
            self.narrator,
        )
    }

    /// How many values the environment has given.
    pub fn draws(&self) -> usize {
        self.inputs.len() + self.indeterminates.len()
    }

    fn must_stop(&mut self, steps: u64) -> bool {
        let values = self.draws() + self.saved.len() + self.state.callers.len() + self.strays.len();
        self.state.memory.used + VALUE_COST * values > MOST_BYTES
            || steps.is_multiple_of(1 << 16) && steps > 0 && self.environment.cancelled()
    }

    #[inline]
    pub fn tell(&mut self, event: impl FnOnce(&mut Narrator, &State)) {
        if let Some(narrator) = &mut self.narrator {
            event(narrator, &self.state);
        }
    }

    pub fn stop(&mut self, outcome: Outcome) {
        self.outcome.get_or_insert(outcome);
    }

    #[cold]
    pub fn fail(&mut self, kind: SiteKind, span: Span) {
        let (span, otherwise) = match kind {
            SiteKind::Limit => (Span::default(), Outcome::Exhausted),
            _ => (span, Outcome::Unforeseen(kind, span)),
        };
        let site = self.interpreter.sites.get(&(span.start, span.end, kind));
        self.stop(site.map_or(otherwise, |&site| Outcome::Failed(site)));
    }

    pub fn input(&mut self, label: Label, source: Source, scalar: Scalar) -> Word {
        let word = scalar.wrap(self.environment.input(label, source, scalar));
        self.inputs.push(Input { label, scalar, word });
        word
    }

    pub fn indeterminate(&mut self, source: Source, scalar: Scalar) -> Word {
        let word = scalar.wrap(self.environment.indeterminate(source, scalar));
        self.indeterminates.push(word);
        word
    }

    /// Gives the next instruction.
    #[inline]
    fn execute(&mut self, operation: &Operation) -> (FunctionId, usize) {
        let (function, position) = self.state.at;
        match operation {
            Operation::Assign(register, value) => {
                let datum = self.datum(value);
                if self.outcome.is_none() {
                    self.state.set(*register, datum);
                    self.tell(|narrator, state| narrator.assigned(state, *register, value));
                }
            }
            Operation::Jump(target) => return (function, *target),
            Operation::Branch { condition, yes, no, is_written } => {
                let holds = self.number(condition) != 0;
                if self.outcome.is_none() {
                    self.tell(|narrator, state| narrator.branched(state, holds, *is_written));
                }
                return (function, if holds { *yes } else { *no });
            }
            Operation::Store { pointer, value, initialises, span } => {
                self.store(pointer, value, *initialises, *span)
            }
            Operation::Require(condition, kind, span) => {
                if self.number(condition) == 0 {
                    self.fail(*kind, *span);
                }
            }
            Operation::Call { callee, arguments, results } => {
                return self.call(callee, arguments, results);
            }
            Operation::Return => return self.finish_call(),
            other => self.execute_rare(other),
        }
        (function, position + 1)
    }

    fn execute_rare(&mut self, operation: &Operation) {
        let registers = &self.state.code.registers;
        match operation {
            Operation::Evaluate(value) => _ = self.datum(value),
            Operation::Allocate { object, count, unit } => self.allocate(*object, count, *unit),
            Operation::Release(object) => self
                .state
                .memory
                .release(self.state.pointer(self.state.code.objects[*object].handle)),
            Operation::Free(pointer, span) => self.free(pointer, *span),
            Operation::Scramble(pointer) => self.scramble(pointer),
            Operation::Input(register, label) => {
                let scalar = registers[*register].sort.scalar().unwrap_or(Scalar::Bool);
                self.state.numbers[*register] =
                    self.input(*label, Source::Register(*register), scalar);
                self.tell(|narrator, state| narrator.took_input(state, *register, *label));
            }
            Operation::Indeterminate(register) => {
                let scalar = registers[*register].sort.scalar();
                let word =
                    self.indeterminate(Source::Register(*register), scalar.unwrap_or(Scalar::Bool));
                self.state.set(
                    *register,
                    if scalar.is_some() {
                        Datum::Number(word)
                    } else {
                        Datum::Pointer(wild_unless_zero(word))
                    },
                );
            }
            Operation::Compute(register, function, [x, y]) => {
                self.state.numbers[*register] = function.apply(self.number(x), self.number(y))
            }
            Operation::Assume(condition) if self.number(condition) == 0 => {
                self.stop(Outcome::Stopped)
            }
            Operation::FindLeaks => self.find_leaks(),
            Operation::Inexact => self.stop(Outcome::Exhausted),
            Operation::Echo(value, conversion) => {
                let word = self.number(value);
                self.tell(|narrator, _| narrator.echo(value.scalar(), word, *conversion));
            }
            _ => {}
        }
    }

    fn call(
        &mut self,
        callee: &Callee,
        arguments: &[Value],
        results: &[RegisterId],
    ) -> (FunctionId, usize) {
        let pointer = if let Callee::Indirect(pointer, _) = callee {
            self.pointer(pointer)
        } else {
            Pointer::default()
        };
        self.passed.clear();
        for argument in arguments {
            let datum = self.datum(argument);
            self.passed.push((datum, argument.scalar()));
        }
        let id = match callee {
            Callee::Direct(id) => Some(*id),
            Callee::Indirect(_, span) => self.resolve(pointer, arguments, results, *span),
        };
        let Some(id) = id.filter(|_| self.outcome.is_none()) else { return self.state.at };
        self.tell(|narrator, state| {
            narrator.calls(state, id, matches!(callee, Callee::Indirect(..)))
        });
        let function = &self.state.code.functions[id];
        if self.open[id] > 0 {
            self.saved.extend(function.registers.iter().map(|&register| self.state.get(register)));
        }
        self.open[id] += 1;
        self.state.callers.push(self.state.at);
        self.receive(&function.parameters);
        (id, 0)
    }

    fn resolve(
        &mut self,
        pointer: Pointer,
        arguments: &[Value],
        results: &[RegisterId],
        span: Span,
    ) -> Option<FunctionId> {
        let (code, function) = (self.state.code, self.state.function_at(pointer));
        match function {
            Some(id) if code.fits(id, arguments, results) => return Some(id),
            _ if pointer.number == 0 && code.checks.null => {
                self.fail(SiteKind::NullDereference, span)
            }
            _ if code.checks.memory => self.fail(SiteKind::Memory, span),
            Some(_) => self.fail(SiteKind::Limit, span),
            None => self.stop(Outcome::Stopped),
        }
        None
    }

    fn finish_call(&mut self) -> (FunctionId, usize) {
        let (code, id) = (self.state.code, self.state.at.0);
        self.tell(|narrator, state| narrator.returns(state));
        let Some((caller, position)) = self.state.callers.pop() else {
            self.stop(Outcome::Finished);
            return self.state.at;
        };
        let function = &code.functions[id];
        self.passed.clear();
        let scalar =
            |register: RegisterId| code.registers[register].sort.scalar().unwrap_or(Scalar::WIDE);
        self.passed.extend(
            function.results.iter().map(|&register| (self.state.get(register), scalar(register))),
        );
        self.open[id] -= 1;
        if self.open[id] > 0 {
            let saved = self.saved.drain(self.saved.len() - function.registers.len()..);
            function
                .registers
                .iter()
                .zip(saved)
                .for_each(|(&register, datum)| self.state.set(register, datum));
        }
        if let Operation::Call { results, .. } =
            &code.functions[caller].instructions[position].operation
        {
            self.receive(results);
        }
        (caller, position + 1)
    }

    fn receive(&mut self, registers: &[RegisterId]) {
        for (&register, &(datum, from)) in registers.iter().zip(&self.passed) {
            let datum = match (datum, self.state.code.registers[register].sort) {
                (Datum::Number(word), Sort::Number(to)) if to != from => {
                    Datum::Number(arithmetic::cast(from, to, word))
                }
                _ => datum,
            };
            self.state.set(register, datum);
        }
    }
}

/// A pointer that was never set.
pub(super) fn wild_unless_zero(word: Word) -> Pointer {
    Pointer { number: if word == 0 { 0 } else { WILD }, ..Pointer::default() }
}
