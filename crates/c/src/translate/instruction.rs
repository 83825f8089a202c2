//! Translates one function's instructions into edges.

use entail_logic::{Fault, Span};

use super::Translator;
use super::cells::OBJECT;
use super::edges::Draft;
use crate::automaton::{Action, Expr, FunctionId, Scalar, SiteKind, Turn, VariableId};
use crate::code::{
    Callee, ENTRY, Instruction, MathFunction, ObjectKind, Operation, RegisterId, Sort, Value, WILD,
};
use crate::limits;
use crate::regions::{number, objects};

impl Translator<'_> {
    /// Refuses to make more than `room` edges.
    pub fn function(&mut self, id: FunctionId, room: usize) -> Result<Draft, Fault> {
        let function = &self.code.functions[id];
        let count = function.instructions.len();
        let (parameters, results) =
            (self.cells_of(&function.parameters), self.cells_of(&function.results));
        self.draft = Draft {
            nodes: count + 2,
            entry: count,
            exit: count + 1,
            parameters,
            results,
            ..Draft::default()
        };
        self.function = id;
        for (position, instruction) in function.instructions.iter().enumerate() {
            // The user's dead code keeps its sites, which are then safe.
            if self.regions.is_reachable[id][position] || !function.is_built_in {
                (self.draft.at, self.span) = (position, instruction.span);
                self.instruction(position, instruction);
            }
            if self.draft.edges.len() > room {
                return Err(limits::exceeded(
                    instruction.span,
                    "the program has too many edges",
                    limits::AUTOMATON_SIZE,
                ));
            }
        }
        for (position, invariant) in
            function.heads.iter().filter_map(|it| Some((it.position, it.invariant.as_ref()?)))
        {
            self.defined = Some(Expr::truth(true));
            let holds = self.number(invariant);
            self.draft
                .invariants
                .extend(self.defined.take().map(|defined| (position, defined.and(holds))));
        }
        (self.draft.at, self.span) = (self.draft.entry, Span::default());
        if id == ENTRY {
            self.start_memory();
        }
        self.jump(0);
        Ok(std::mem::take(&mut self.draft))
    }

    fn cells_of(&mut self, registers: &[RegisterId]) -> Vec<VariableId> {
        registers.iter().flat_map(|&register| self.variables.register(register)).collect()
    }

    fn instruction(&mut self, position: usize, instruction: &Instruction) {
        match &instruction.operation {
            Operation::Assign(register, value) => {
                let parts = self.parts(value);
                self.assign(*register, parts);
            }
            Operation::Evaluate(value) | Operation::Echo(value, _) => _ = self.parts(value),
            Operation::Store { pointer, value, initialises, span } => {
                self.store(pointer, value, *initialises, *span)
            }
            Operation::Allocate { object, count, unit } => self.allocate(*object, count, *unit),
            Operation::Release(_) if self.is_at_the_end(position) => {}
            Operation::Release(object) => self.release(*object),
            Operation::Free(pointer, span) => self.free(pointer, *span),
            Operation::Scramble(pointer) => self.scramble(pointer),
            Operation::Input(register, _) => {
                let variable = self.variables.register(*register)[0];
                self.emit(Action::Input(variable));
            }
            Operation::Indeterminate(register) => self.indeterminate(*register),
            Operation::Compute(register, function, operands) => {
                self.compute(*register, *function, operands)
            }
            Operation::Call { .. } => self.call(position, &instruction.operation),
            Operation::Return => return self.jump(self.draft.exit),
            Operation::Jump(target) => return self.jump(*target),
            Operation::Branch { condition, yes, no, is_written } => {
                let condition = self.number(condition);
                let is_written = *is_written && !self.code.functions[self.function].is_built_in;
                for (to, holds, condition) in
                    [(*yes, true, condition.clone()), (*no, false, condition.negated())]
                {
                    let turn =
                        Turn { function: self.function, instruction: position, way: holds.into() };
                    self.edge(
                        to,
                        Action::Assume(condition),
                        is_written.then_some(holds),
                        Some(turn),
                    );
                }
                return;
            }
            Operation::Require(condition, kind, span) => {
                let condition = self.number(condition);
                if kind.is_claim() {
                    self.site(*kind, *span);
                }
                self.require(condition, *kind, *span);
            }
            Operation::Assume(condition) => {
                let condition = self.number(condition);
                self.assume(condition);
            }
            Operation::FindLeaks => self.find_leaks(instruction.visible),
            Operation::Inexact => {}
        }
        self.jump(position + 1);
    }

    /// Whether nothing follows but the return from a function that only the entry calls.
    fn is_at_the_end(&self, mut position: usize) -> bool {
        let instructions = &self.code.functions[self.function].instructions;
        loop {
            match instructions[position].operation {
                Operation::Release(_) => position += 1,
                Operation::Jump(target) if target > position => position = target,
                Operation::Return => return self.regions.is_first[self.function],
                _ => return false,
            }
        }
    }

    fn assign(&mut self, register: RegisterId, parts: Vec<Expr>) {
        let cell = self.variables.register(register);
        match (&cell[..], &parts[..]) {
            (&[variable], [value]) => self.emit(Action::Assign(variable, value.clone())),
            _ => self.set_all(
                cell.into_iter()
                    .zip(parts)
                    .map(|(variable, part)| (variable, None, part))
                    .collect(),
            ),
        }
    }

    /// A pointer is null, or points to no object.
    fn indeterminate(&mut self, register: RegisterId) {
        let cell = self.variables.register(register);
        if self.code.registers[register].sort != Sort::Pointer {
            self.variables.cells.indeterminates.insert(register, cell[0]);
            return self.emit(Action::Uninitialised(cell[0]));
        }
        let known = self.variables.cells.of_register(register);
        let is_wild =
            known.unwrap_or_else(|| self.variables.temporary(self.function, Scalar::Bool));
        self.variables.cells.indeterminates.insert(register, is_wild);
        self.emit(Action::Uninitialised(is_wild));
        let object = Expr::variable(is_wild, Scalar::Bool)
            .select(Expr::constant(OBJECT, WILD.into()), Expr::constant(OBJECT, 0));
        let zeros = std::iter::repeat_n(Expr::constant(Scalar::WIDE, 0), cell.len() - 1);
        self.assign(register, [object].into_iter().chain(zeros).collect());
    }

    fn compute(&mut self, register: RegisterId, function: MathFunction, operands: &[Value; 2]) {
        let result = match operands.each_ref().map(|it| self.number(it).as_constant()) {
            [Some(x), Some(y)] => Expr::constant(Scalar::Double, function.apply(x, y)),
            _ => self.arbitrary(Scalar::Double),
        };
        self.assign(register, vec![result]);
    }

    fn call(&mut self, position: usize, call: &Operation) {
        let Operation::Call { callee, arguments: written, results } = call else { return };
        let (address, span) = match callee {
            Callee::Direct(function) => {
                let arguments: Vec<_> =
                    written.iter().map(|argument| self.parts(argument)).collect();
                return self.enter(*function, &arguments, results);
            }
            Callee::Indirect(address, span) => (address, *span),
        };
        let pointer = self.pointer(address);
        let arguments: Vec<_> = written.iter().map(|argument| self.parts(argument)).collect();
        for (function, object) in self.regions.points_to.callees(call) {
            let turn = Turn { function: self.function, instruction: position, way: function };
            self.when(pointer.is_in(object.map_or(0, number)), Some(turn), |this| {
                this.enter(function, &arguments, results);
                this.jump(position + 1);
                this.draft.at = this.draft.node();
            });
        }
        if self.code.checks.null {
            self.require(pointer.is_in(0).negated(), SiteKind::NullDereference, span);
        }
        if self.code.checks.memory {
            self.require(Expr::truth(false), SiteKind::Memory, span);
        }
        // What a call of no function does is anyone's guess, but one of another type may work.
        for object in objects(&self.regions.points_to.targets(address)) {
            if matches!(self.code.objects[object].kind, ObjectKind::Function(it) if !self.code.fits(it, written, results))
            {
                self.require(pointer.is_in(number(object)).negated(), SiteKind::Limit, span);
            }
        }
        self.assume(Expr::truth(false));
    }

    /// Through a pointer, the types may differ in sign, and a function may take or give less.
    fn enter(&mut self, function: FunctionId, arguments: &[Vec<Expr>], wanted: &[RegisterId]) {
        let callee = &self.code.functions[function];
        let (parameters, given, wanted) = (
            self.cells_of(&callee.parameters),
            self.cells_of(&callee.results),
            self.cells_of(wanted),
        );
        let scalar = |this: &Self, id: VariableId| this.variables.all[id].scalar;
        let arguments = arguments
            .concat()
            .into_iter()
            .zip(parameters)
            .map(|(it, to)| it.convert(scalar(self, to)))
            .collect();
        let mut result = |(position, &from): (usize, &VariableId)| match wanted.get(position) {
            Some(&to) if scalar(self, to) == scalar(self, from) => to,
            _ => self.variables.temporary(self.function, scalar(self, from)),
        };
        let results: Vec<_> = given.iter().enumerate().map(&mut result).collect();
        self.emit(Action::Call { function, arguments, results: results.clone() });
        for (to, from) in wanted.into_iter().zip(results).filter(|(to, from)| to != from) {
            self.emit(Action::Assign(
                to,
                self.variables.read(from, None).convert(scalar(self, to)),
            ));
        }
    }
}
