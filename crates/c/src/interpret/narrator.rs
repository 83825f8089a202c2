//! Watches a run, and makes its story.

use entail_logic::Span;

use super::machine::{Datum, State};
use super::memory::{Memory, Pointer};
use super::show::{Shower, image, name_of_part};
use super::story::{Passed, Start, Step, StepKind, Story, Subject};
use super::{Leap, Run};
use crate::arithmetic::to_double;
use crate::automaton::{FunctionId, Scalar, Turn, Word};
use crate::code::{
    ENTRY, Form, Label, Named, ObjectKind, Operation, RegisterId, Storage, Value, Visible,
};
use crate::token::cover;

const MOST_NAMED: usize = 100;
const MOST_LEAPS: usize = 10;

/// A statement of which some instructions have been run.
#[derive(Clone, Copy)]
struct Pending {
    function: FunctionId,
    span: Span,
    visible: Visible,
    leads_in: bool,
}

#[derive(Default)]
pub(super) struct Narrator {
    /// So many instructions are run before any is told.
    pub untold: u64,
    is_telling: bool,
    steps: Vec<Step>,
    leaps: Vec<Leap>,
    turns: Vec<Turn>,
    pending: Option<Pending>,
    lead: Option<Span>,
    /// The place of a call whose parameters are still being set.
    call: Option<Span>,
    /// The place of the last jump, which for a return is that of its statement.
    jump: Span,
    /// How many of the user's calls are open.
    open: usize,
    given: Vec<(Subject, String)>,
    /// The registers that hold the last of those, for as long as it has not got a variable's name.
    unnamed: Vec<RegisterId>,
    stdin: Option<Vec<u8>>,
    /// The first function's position among the roots, and memory as it was when that was called.
    root: Option<(usize, Memory)>,
    /// The same memory from an earlier run, with all that was read of it.
    foreknown: Option<Memory>,
    start: Option<Start>,
}

impl Narrator {
    pub fn new(untold: u64, foreknown: Option<Memory>) -> Narrator {
        Narrator { untold, foreknown, ..Narrator::default() }
    }

    pub fn into_given(self) -> Option<Memory> {
        self.root.map(|(_, memory)| memory)
    }

    fn shower<'s>(&'s self, state: &'s State, function: FunctionId) -> Shower<'s> {
        Shower::new(state, &state.memory, self.foreknown.as_ref(), function)
    }

    pub fn before(&mut self, state: &State) {
        self.is_telling = true;
        let function = &state.code.functions[state.at.0];
        let (instruction, span) = (&function.instructions[state.at.1], state.span());
        if function.is_built_in {
            return;
        }
        if span != Span::default()
            || matches!(instruction.operation, Operation::Release(_) | Operation::Return)
        {
            self.announce(state);
        }
        let is_jump = matches!(instruction.operation, Operation::Jump(_));
        let overlaps = |it: &Pending| it.span.start < span.end && span.start < it.span.end;
        match self.pending {
            _ if is_jump => return self.jump = span,
            Some(pending) if overlaps(&pending) => {}
            Some(pending)
                if pending.leads_in
                    && matches!(
                        instruction.operation,
                        Operation::Branch { is_written: true, .. }
                    ) =>
            {
                (self.lead, self.pending) = (Some(pending.span), None);
            }
            _ if span == Span::default()
                && !matches!(instruction.operation, Operation::Release(_) | Operation::Return) =>
            {
                return;
            }
            _ => self.flush(state, StepKind::Statement),
        }
        if span != Span::default() {
            let span = self.pending.map_or(span, |it| cover(it.span, span));
            self.pending = Some(Pending {
                function: state.at.0,
                span,
                visible: instruction.visible,
                leads_in: instruction.leads_in,
            });
        }
    }

    fn flush(&mut self, state: &State, kind: StepKind) {
        if let Some(Pending { function, span, visible, .. }) = self.pending.take() {
            let (values, depth) =
                (self.shower(state, function).scope(visible), self.open.saturating_sub(1));
            self.steps.push(Step { kind, function, depth, span, lead: self.lead.take(), values });
        }
    }

    fn announce(&mut self, state: &State) {
        let Some(span) = self.call.take() else { return };
        let (id, code) = (state.at.0, state.code);
        let parameters = code.functions[id].named_parameters.clone();
        let visible = parameters.clone().last().or(code.functions[id].instructions[0].visible);
        let caller = state.callers.last().map_or(id, |&(caller, _)| caller);
        let mut shower = self.shower(state, caller);
        let arguments = code.names[parameters].iter().map(|named| shower.variable(named)).collect();
        self.pending = Some(Pending { function: id, span, visible, leads_in: false });
        self.flush(state, StepKind::Call(arguments));
    }

    #[inline]
    pub fn branched(&mut self, state: &State, holds: bool, is_written: bool) {
        if self.is_telling {
            self.turns.push(Turn {
                function: state.at.0,
                instruction: state.at.1,
                way: holds.into(),
            });
            if is_written && !state.code.functions[state.at.0].is_built_in {
                self.pending.iter_mut().for_each(|pending| pending.span = state.span());
                self.flush(state, StepKind::Branch(holds));
            }
        }
    }

    pub fn end_statement(&mut self, state: &State) {
        self.flush(state, StepKind::Statement);
    }

    /// The state is already that after the leap.
    pub fn leapt(&mut self, state: &State, leap: Leap) {
        if self.is_telling {
            let (id, position) = state.at;
            let visible = state.code.functions[id].instructions[position].visible;
            self.pending =
                Some(Pending { function: id, span: leap.span, visible, leads_in: false });
            self.flush(state, StepKind::Leap(leap.rounds));
        }
        if self.leaps.len() < MOST_LEAPS {
            self.leaps.push(leap);
        }
    }

    pub fn calls(&mut self, state: &State, callee: FunctionId, is_indirect: bool) {
        let (function, is_first) = (&state.code.functions[callee], state.at.0 == ENTRY);
        if is_first {
            self.root = state
                .code
                .roots
                .iter()
                .position(|root| root.function == callee)
                .map(|it| (it, state.memory.clone()));
        }
        self.open += usize::from(!function.is_built_in);
        if self.is_telling {
            self.turns.extend(is_indirect.then_some(Turn {
                function: state.at.0,
                instruction: state.at.1,
                way: callee,
            }));
            if !function.is_built_in && (!is_first || self.root.is_some()) {
                (self.pending, self.call) =
                    (None, Some(if is_first { function.span } else { state.span() }));
            }
        }
    }

    pub fn returns(&mut self, state: &State) {
        let (id, function) = (state.at.0, &state.code.functions[state.at.0]);
        if function.is_built_in {
            let mut results = function.results.iter().zip(results_wanted(state));
            let passed = results.find(|(from, _)| self.unnamed.contains(from));
            passed.into_iter().for_each(|(_, &to)| self.unnamed = vec![to]);
            return;
        }
        self.open -= 1;
        if self.is_telling {
            let result =
                function.returns.as_ref().filter(|ty| ty.is_simple()).zip(function.results.first());
            let result =
                result.map(|(ty, &register)| self.shower(state, id).datum(state.get(register), ty));
            let (span, depth) =
                (if self.jump == Span::default() { function.span } else { self.jump }, self.open);
            let is_same = |last: &mut Step| {
                (last.span, last.depth, &last.kind) == (span, depth, &StepKind::Statement)
            };
            let last = self.steps.pop_if(is_same).or(self
                .steps
                .last()
                .filter(|it| it.depth == depth)
                .cloned());
            let values = last.map_or(Vec::new(), |last| last.values);
            self.steps.push(Step {
                kind: StepKind::Return(result),
                function: id,
                depth,
                span,
                lead: None,
                values,
            });
        }
    }

    pub fn took_input(&mut self, state: &State, register: RegisterId, label: Label) {
        if label == Label::Read || label == Label::Hidden && state.at.0 != ENTRY {
            self.stdin.get_or_insert_default();
        }
        if matches!(label, Label::Result | Label::Read) {
            self.unnamed = Vec::from_iter((self.given.len() < MOST_NAMED).then_some(register));
            let scalar = state.code.registers[register].sort.scalar().unwrap_or(Scalar::INT);
            self.given.extend(
                self.unnamed
                    .iter()
                    .map(|_| (Subject::Call(state.span()), scalar.show(state.numbers[register]))),
            );
        }
    }

    fn is_unnamed(&self, value: &Value) -> bool {
        match &value.form {
            Form::Convert(operand) => self.is_unnamed(operand),
            Form::Register(register) => self.unnamed.contains(register),
            _ => false,
        }
    }

    fn name(&mut self, name: Subject, value: String) {
        self.given.pop();
        self.given.push((name, value));
        self.unnamed.clear();
    }

    #[inline]
    pub fn assigned(&mut self, state: &State, id: RegisterId, value: &Value) {
        if !self.unnamed.is_empty() && self.is_unnamed(value) {
            match (&*state.code.registers[id].name, value.sort.scalar()) {
                ("", _) | (_, None) => {
                    self.unnamed.extend((!self.unnamed.contains(&id)).then_some(id))
                }
                (name, Some(scalar)) => {
                    self.name(Subject::Object(name.into()), scalar.show(state.numbers[id]))
                }
            }
        }
    }

    #[inline]
    pub fn stored(&mut self, state: &State, at: Pointer, value: &Value, target: Span) {
        let Some(scalar) =
            value.sort.scalar().filter(|_| !self.unnamed.is_empty() && self.is_unnamed(value))
        else {
            return;
        };
        let word = state.memory.get(at).and_then(|it| it.word(at.offset, scalar.bytes() as i64));
        let written =
            (!state.code.functions[state.at.0].is_built_in).then_some(Subject::Target(target));
        if let Some((name, word)) =
            name_of_part(state, at, scalar).map(Subject::Object).or(written).zip(word)
        {
            self.name(name, scalar.show(scalar.wrap(word)));
        }
    }

    pub fn was_given(&mut self, at: Pointer, scalar: Scalar, word: Word) {
        if let Some((_, memory)) = &mut self.root {
            memory.write(at, scalar.bytes() as i64, word);
        }
    }

    pub fn echo(&mut self, scalar: Scalar, word: Word, conversion: u8) {
        self.stdin.get_or_insert_default().extend(match conversion {
            b'c' => vec![word as u8],
            b'x' => format!("{word:x}").into(),
            b'o' => format!("{word:o}").into(),
            b'g' => format!("{:?}", to_double(scalar, word)).to_lowercase().into(),
            _ => scalar.show(word).into_bytes(),
        });
    }

    pub fn end(&mut self, state: &State, steps: u64) {
        self.untold = self.untold.min(steps - steps.min(1));
        let mut frames = [state.at].into_iter().chain(state.callers.iter().rev().copied());
        if let Some((function, position)) =
            frames.find(|&(id, _)| !state.code.functions[id].is_built_in)
        {
            let instruction = &state.code.functions[function].instructions[position];
            let span = Some(instruction.span)
                .filter(|&it| it != Span::default())
                .unwrap_or(state.code.functions[function].span);
            self.pending.get_or_insert(Pending {
                function,
                span,
                visible: instruction.visible,
                leads_in: false,
            });
            // A variable whose initialiser fails has no value.
            if let (Some(pending), Some(last)) = (&mut self.pending, instruction.visible)
                && matches!(state.code.names[last].storage, Storage::Register(id) if state.code.functions[function].first_sets(position, id))
            {
                pending.visible = state.code.names[last].previous;
            }
            self.flush(state, StepKind::Statement);
        }
        self.describe_start(state);
    }

    fn describe_start(&mut self, state: &State) {
        let Some((root, memory)) = &self.root else { return };
        let (code, root) = (state.code, &state.code.roots[*root]);
        let mut shower = Shower::new(state, memory, None, ENTRY);
        let is_shown = |named: &&Named| !named.name.is_empty();
        let shown = root
            .arguments
            .iter()
            .filter(is_shown)
            .map(|it| (Subject::Object(it.name.clone()), shower.variable(it)));
        self.given.splice(..0, shown);
        let given: Vec<_> = memory
            .living()
            .filter(|(_, it)| code.objects[it.object].kind == ObjectKind::Given)
            .collect();
        let position = |pointer: Pointer| {
            given
                .binary_search_by_key(&pointer.slot, |it| it.0.slot)
                .ok()
                .filter(|_| pointer.serial != 0)
        };
        let passed = |named: &Named| match named.storage {
            Storage::Object(id) => {
                let name = code.layouts.record(&named.ty).and_then(|record| record.name.clone());
                Passed::Record(
                    name.unwrap_or_default(),
                    position(state.pointer(code.objects[id].handle)).unwrap_or(0),
                )
            }
            Storage::Register(id) => match state.get(id) {
                Datum::Number(word) => {
                    Passed::Number(named.ty.scalar().unwrap_or(Scalar::INT), word)
                }
                Datum::Pointer(pointer) => Passed::Pointer(position(pointer)),
            },
        };
        self.start = Some(Start {
            function: code.functions[root.function].name.clone(),
            arguments: root.arguments.iter().map(passed).collect(),
            objects: given.iter().map(|(_, it)| image(memory, it, &position)).collect(),
        });
    }

    pub fn finish(self, run: Run) -> Story {
        let Narrator { untold: skipped, steps, leaps, turns, given, stdin, start, .. } = self;
        Story { run, steps, skipped, leaps, turns, given, stdin, start }
    }
}

/// The registers in which the caller of the function at hand takes its results.
fn results_wanted<'s>(state: &State<'s>) -> &'s [RegisterId] {
    match state.callers.last().map(|&(id, at)| &state.code.functions[id].instructions[at].operation)
    {
        Some(Operation::Call { results, .. }) => results,
        _ => &[],
    }
}
