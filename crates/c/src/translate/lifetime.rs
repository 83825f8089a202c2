//! Translates the allocation of objects, their ends, and what is known of them in between.

use entail_logic::Span;

use super::Translator;
use super::cells::{OBJECT, OFFSET_BITS};
use super::linear::Linear;
use super::pointer::Pointer;
use super::variables::Ledger;
use crate::automaton::{Action, BinaryOp, Expr, Scalar, SiteKind};
use crate::code::{Code, ENTRY, ObjectId, ObjectKind, Operation, Sort, Storage, Value, Visible};
use crate::regions::{Case, number};

/// Runs that allocate more objects are left out, so that each index has one meaning.
const MOST_OBJECTS: u64 = 1 << (63 - OFFSET_BITS);

/// By object: the bytes in each unit of its allocation.
pub(super) fn units(code: &Code) -> Vec<u64> {
    let mut units = vec![1; code.objects.len()];
    for instruction in code.functions.iter().flat_map(|function| &function.instructions) {
        if let Operation::Allocate { object, unit, .. } = instruction.operation {
            units[object] = unit;
        }
    }
    units
}

impl Translator<'_> {
    pub fn entry_of(&mut self, ledger: Ledger, number: &Expr) -> Expr {
        let variable = self.variables.ledger(ledger);
        self.variables.read(variable, Some(number))
    }

    fn value_of(&mut self, ledger: Ledger) -> Expr {
        let variable = self.variables.ledger(ledger);
        self.variables.read(variable, None)
    }

    fn note(&mut self, ledger: Ledger, number: Option<&Expr>, value: Expr) {
        let variable = self.variables.ledger(ledger);
        self.set_all(vec![(variable, number.cloned(), value)]);
    }

    /// Whether the pointer is to an object from this declaration or allocation.
    pub fn is_from(&mut self, pointer: &Pointer, object: ObjectId) -> Expr {
        match self.regions.placements[object].number {
            Some(number) => pointer.is_in(number),
            None => self
                .entry_of(Ledger::Origins, &pointer.object)
                .equals(&Expr::constant(OBJECT, object as u64 + 1)),
        }
    }

    /// Whether it is to a living object of one of its cases.
    pub fn is_live_in(&mut self, pointer: &Pointer, case: &Case, cases: &[Case]) -> Expr {
        let (placements, object) = (&self.regions.placements, case.objects[0]);
        if !placements[object].is_shared {
            let is_live = if placements[object].can_die {
                self.value_of(Ledger::IsLive(object))
            } else {
                Expr::truth(true)
            };
            return self.is_from(pointer, object).and(is_live);
        }
        let is_live = self.entry_of(Ledger::Origins, &pointer.object).convert(Scalar::Bool);
        if cases.iter().filter(|it| placements[it.region].is_shared).count() == 1 {
            return is_live;
        }
        let is_zeroed = Expr::truth(self.code.objects[object].is_zeroed);
        is_live.and(self.entry_of(Ledger::StartsAsZeros, &pointer.object).equals(&is_zeroed))
    }

    pub fn size_in(&mut self, pointer: &Pointer, case: &Case) -> Linear {
        let (objects, first) = (&self.code.objects, case.objects[0]);
        match objects[first]
            .size
            .filter(|&size| case.objects.iter().all(|&it| objects[it].size == Some(size)))
        {
            Some(size) => (size as i64).into(),
            None if self.regions.placements[first].is_shared => {
                self.entry_of(Ledger::Sizes, &pointer.object).into()
            }
            None => Linear::default()
                .plus(self.value_of(Ledger::Count(first)), self.units[first] as i64),
        }
    }

    /// 0 unless the object lives.
    pub fn size(&mut self, address: &Value) -> Expr {
        let (pointer, cases) = (self.pointer(address), self.regions.cases(address, 0));
        cases.iter().fold(Expr::constant(Scalar::WIDE, 0), |otherwise, case| {
            let size = self.size_in(&pointer, case).expr();
            self.is_live_in(&pointer, case, &cases).select(size, otherwise)
        })
    }

    pub fn distance_to_zero(&mut self, address: &Value) -> Expr {
        let (pointer, cases) = (self.pointer(address), self.regions.cases(address, 0));
        let own = cases.iter().filter(|case| !self.regions.placements[case.region].is_shared);
        own.fold(Expr::constant(Scalar::WIDE, u64::MAX), |otherwise, case| {
            let (last, size) = (
                Linear::from(self.value_of(Ledger::LastZero(case.region))),
                self.size_in(&pointer, case),
            );
            let end = last.clone().offset(1);
            let is_ahead = Linear::default()
                .at_most(&pointer.offset)
                .and(pointer.offset.at_most(&last))
                .and(end.at_most(&size));
            let is_valid = self
                .is_live_in(&pointer, case, &cases)
                .and(is_ahead)
                .and(pointer.is_within_bounds(&end));
            self.small(is_valid.select(last.minus(&pointer.offset).expr(), otherwise))
        })
    }

    /// What the entry does before all else.
    pub fn start_memory(&mut self) {
        let mut ledgers: Vec<_> =
            self.variables.ledgers.iter().map(|(&ledger, &variable)| (variable, ledger)).collect();
        ledgers.sort_by_key(|&(variable, _)| variable);
        for (variable, ledger) in ledgers {
            let zero = self.variables.read(variable, None).like(0);
            match ledger {
                Ledger::LastNumber => {
                    self.note(ledger, None, zero.like(number(self.code.objects.len()).into()))
                }
                Ledger::Origins | Ledger::Sizes | Ledger::StartsAsZeros => {
                    self.emit(Action::Fill(variable, 0))
                }
                Ledger::Outstanding(_) => self.note(ledger, None, zero),
                Ledger::IsLive(_) | Ledger::Count(_) | Ledger::LastZero(_) => {}
            }
        }
        for (id, placement) in self.regions.placements.iter().enumerate() {
            if placement.is_shared && placement.region == id {
                self.reset(id, usize::from(!self.code.objects[id].is_zeroed));
            }
        }
    }

    /// So many parts of each cell get any value, and the others 0. A pointer that was never set has
    /// no offset, but one that a function without a body has set may have any.
    fn reset(&mut self, region: ObjectId, open_parts: usize) {
        let cells: Vec<_> = self.variables.cells.memory[region]
            .iter()
            .flat_map(|it| it.values())
            .cloned()
            .collect();
        for (position, variable) in cells.into_iter().flat_map(|cell| cell.into_iter().enumerate())
        {
            let declared = &self.variables.all[variable];
            self.emit(match declared.index {
                _ if position < open_parts => Action::Uninitialised(variable),
                Some(_) => Action::Fill(variable, 0),
                None => Action::Assign(variable, Expr::constant(declared.scalar, 0)),
            });
        }
    }

    pub fn allocate(&mut self, id: ObjectId, count: &Value, unit: u64) {
        let (object, placement, count) =
            (&self.code.objects[id], &self.regions.placements[id], self.number(count));
        if self.counts_blocks(id) {
            let blocks = self.value_of(Ledger::Outstanding(id));
            let more = if placement.number.is_some() {
                blocks.like(1)
            } else {
                blocks.clone().binary(BinaryOp::Add, blocks.like(1))
            };
            self.note(Ledger::Outstanding(id), None, more);
        }
        if !placement.is_shared {
            self.reset(id, usize::from(!object.is_zeroed));
            if placement.can_die {
                self.note(Ledger::IsLive(id), None, Expr::truth(true));
            }
            if self.regions.may_be_string[id] {
                let size = Linear::default()
                    .plus(count.clone(), if object.is_zeroed { unit as i64 } else { 0 });
                self.note(Ledger::LastZero(id), None, size.offset(-1).expr());
            }
            if object.size.is_none() {
                self.note(Ledger::Count(id), None, count.convert(Scalar::WIDE));
            }
            return;
        }
        let size = self.keep(Linear::default().plus(count, unit as i64).expr());
        if placement.number.is_none() {
            let last = self.value_of(Ledger::LastNumber);
            self.assume(last.below(&last.like(MOST_OBJECTS - 1)));
            self.note(Ledger::LastNumber, None, last.clone().binary(BinaryOp::Add, last.like(1)));
            let handle = self.variables.register(object.handle)[0];
            self.emit(Action::Assign(handle, last));
        }
        let number = self.number_of(id);
        self.note(Ledger::Origins, Some(&number), Expr::constant(OBJECT, id as u64 + 1));
        self.note(Ledger::Sizes, Some(&number), size);
        self.note(Ledger::StartsAsZeros, Some(&number), Expr::truth(object.is_zeroed));
    }

    fn counts_blocks(&self, object: ObjectId) -> bool {
        self.code.checks.leak && self.code.objects[object].kind == ObjectKind::Heap
    }

    pub fn release(&mut self, object: ObjectId) {
        let placement = &self.regions.placements[object];
        if placement.can_die && placement.is_shared {
            let number = self.number_of(object);
            self.note(Ledger::Origins, Some(&number), number.like(0));
        } else if placement.can_die {
            self.note(Ledger::IsLive(object), None, Expr::truth(false));
        }
    }

    pub fn free(&mut self, address: &Value, span: Span) {
        let (pointer, cases) = (self.pointer(address), self.regions.cases(address, 0));
        let (mut is_block, mut writes) = (Expr::truth(false), Vec::new());
        let is_start = pointer.offset.equals(&Linear::default());
        for case in &cases {
            let mut is_here = self.is_live_in(&pointer, case, &cases).and(is_start.clone());
            let (blocks, others): (Vec<_>, Vec<_>) =
                case.objects.iter().partition(|&&it| self.code.objects[it].can_be_freed());
            if blocks.is_empty() {
                continue;
            }
            for other in others {
                let is_other = self.is_from(&pointer, other);
                is_here = self.small(is_here.and(is_other.negated()));
            }
            for block in blocks.into_iter().filter(|&it| self.counts_blocks(it)).collect::<Vec<_>>()
            {
                let (count, is_counted) = (
                    self.value_of(Ledger::Outstanding(block)),
                    is_here.clone().and(self.is_from(&pointer, block)),
                );
                let fewer = count.clone().binary(BinaryOp::Subtract, is_counted.convert(OBJECT));
                writes.push((self.variables.ledger(Ledger::Outstanding(block)), None, fewer));
            }
            let is_shared = self.regions.placements[case.region].is_shared;
            let (ledger, index) = if is_shared {
                (Ledger::Origins, Some(pointer.object.clone()))
            } else {
                (Ledger::IsLive(case.region), None)
            };
            let variable = self.variables.ledger(ledger);
            let old = self.variables.read(variable, index.as_ref());
            // Both shared regions are in one ledger.
            let old = writes
                .iter()
                .rfind(|it| it.0 == variable)
                .map_or(old, |it: &(_, _, Expr)| it.2.clone());
            writes.push((variable, index, is_here.clone().select(old.like(0), old)));
            is_block = self.small(is_block.or(is_here));
        }
        if self.code.checks.memory {
            self.require(pointer.is_in(0).and(is_start).or(is_block), SiteKind::Memory, span);
        }
        self.set_all(writes);
    }

    /// In a shared region, all objects lose their contents.
    pub fn scramble(&mut self, address: &Value) {
        let mut pointer = self.pointer(address);
        pointer.object = self.keep(pointer.object.clone());
        for case in self.regions.cases(address, 0) {
            if case.objects.iter().any(|&it| !self.code.objects[it].is_read_only) {
                let is_shared = self.regions.placements[case.region].is_shared;
                let is_here = if is_shared {
                    pointer.is_in(0).negated()
                } else {
                    self.is_from(&pointer, case.region)
                };
                self.when(is_here, None, |this| this.reset(case.region, 2));
            }
        }
    }

    /// A block that is left may be lost. Where a pointer to it may be left too, the automaton cannot
    /// tell, and both fails and goes on.
    pub fn find_leaks(&mut self, visible: Visible) {
        let code = self.code;
        let pointers = code.in_scope(visible).filter_map(|named| match named.storage {
            Storage::Register(id) if code.registers[id].sort == Sort::Pointer => Some(id),
            _ => None,
        });
        let held: Vec<Expr> =
            pointers.map(|it| Expr::variable(self.variables.register(it)[0], OBJECT)).collect();
        for id in (0..code.objects.len()).filter(|&id| code.objects[id].kind == ObjectKind::Heap) {
            let placement = &self.regions.placements[id];
            let mut is_lost = self.value_of(Ledger::Outstanding(id)).convert(Scalar::Bool);
            if placement.may_be_kept || self.function != ENTRY {
                for (object, number) in held.iter().zip(placement.number.into_iter().cycle()) {
                    is_lost = self
                        .small(is_lost.and(object.equals(&object.like(number.into())).negated()));
                }
                is_lost = is_lost.and(self.arbitrary(Scalar::Bool));
            }
            self.require(is_lost.negated(), SiteKind::Leak, code.objects[id].span);
        }
    }
}
