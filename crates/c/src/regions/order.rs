//! Warns where a result can depend on the order in which operands are evaluated, which C leaves open.

use std::collections::{BTreeMap, BTreeSet};

use entail_logic::Fault;

use super::{Access, Offsets, Regions, objects};
use crate::automaton::FunctionId;
use crate::code::{Form, ObjectId, ObjectKind, Operation, RegisterId, Unordered, Value};

/// A register, or a part of an object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Location {
    Register(RegisterId),
    Memory(ObjectId, Access),
}

/// What some instructions do, apart from what the functions that they call do.
#[derive(Clone, Default)]
struct Footprint {
    reads: BTreeSet<Location>,
    writes: BTreeSet<Location>,
    allocates: BTreeSet<ObjectId>,
    calls: BTreeSet<FunctionId>,
}

pub(super) fn warnings(regions: &Regions) -> Vec<Fault> {
    let mut whole = BTreeMap::new();
    let warning = |unordered: &Unordered| {
        let name = match conflict(regions, unordered, &mut whole)? {
            Location::Register(id) => &regions.code.registers[id].name,
            Location::Memory(id, _) => &regions.code.objects[id].name,
        };
        let what = if name.is_empty() { "memory".into() } else { format!("`{name}`") };
        let message = format!(
            "one part of this changes {what} and another uses it, and C leaves their order open"
        );
        Some(
            Fault::new(unordered.span, message)
                .with_hint("only one order was checked; split the statement"),
        )
    };
    regions.code.unordered.iter().filter_map(warning).collect()
}

/// `whole` remembers what a call of each function does.
fn conflict(
    regions: &Regions,
    unordered: &Unordered,
    whole: &mut BTreeMap<FunctionId, Footprint>,
) -> Option<Location> {
    let instructions = &regions.code.functions[unordered.function].instructions;
    let mut operands = Vec::new();
    for (range, values) in &unordered.operands {
        let mut own = Footprint::default();
        instructions[range.clone()].iter().for_each(|it| own.add(regions, &it.operation));
        values.iter().for_each(|value| own.add_reads(regions, value));
        // `a[i]++ + a[j]` is more likely about two elements than about one.
        own.writes
            .retain(|it| !matches!(it, Location::Memory(_, access) if access.offsets.stride() > 0));
        operands.push(own);
    }
    operands.retain(|it| !it.reads.is_empty() || !it.writes.is_empty() || !it.calls.is_empty());
    if operands.len() < 2 {
        return None;
    }
    for own in &mut operands {
        for callee in std::mem::take(&mut own.calls) {
            let called = whole.entry(callee).or_insert_with(|| of_call(regions, callee));
            own.reads.extend(&called.reads);
            own.writes.extend(&called.writes);
        }
    }
    let writers = operands
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.writes.iter().map(move |&written| (at, written)));
    let mut conflicts = writers.filter(|&(at, written)| {
        operands.iter().enumerate().any(|(other, it)| {
            other != at && (touches(&it.reads, written) || touches(&it.writes, written))
        })
    });
    conflicts.next().map(|(_, location)| location)
}

fn touches(locations: &BTreeSet<Location>, location: Location) -> bool {
    let Location::Memory(object, access) = location else { return locations.contains(&location) };
    locations.iter().any(|it| matches!(it, Location::Memory(other, at) if *other == object && at.may_overlap(access)))
}

/// Without what the call allocates itself, which no other operand can have.
fn of_call(regions: &Regions, function: FunctionId) -> Footprint {
    let (code, mut all) = (regions.code, Footprint::default());
    let (mut pending, mut seen) = (vec![function], BTreeSet::from([function]));
    while let Some(function) = pending.pop() {
        code.functions[function].instructions.iter().for_each(|it| all.add(regions, &it.operation));
        pending.extend(std::mem::take(&mut all.calls).into_iter().filter(|&it| seen.insert(it)));
    }
    let is_shared = |location: &Location| match *location {
        Location::Register(id) => code.registers[id].owner.is_none(),
        Location::Memory(id, _) => !all.allocates.contains(&id),
    };
    all.reads.retain(is_shared);
    all.writes.retain(is_shared);
    all
}

impl Footprint {
    fn add(&mut self, regions: &Regions, operation: &Operation) {
        operation.operands().into_iter().for_each(|value| self.add_reads(regions, value));
        self.calls
            .extend(regions.points_to.callees(operation).into_iter().map(|(callee, _)| callee));
        match operation {
            Operation::Assign(register, _) => self.writes.extend(named(regions, *register)),
            Operation::Store { pointer, value, initialises: false, .. } => {
                self.writes.extend(parts(regions, pointer, value))
            }
            Operation::Allocate { object, .. } => _ = self.allocates.insert(*object),
            Operation::Free(pointer, _) | Operation::Scramble(pointer) => {
                let all = Access { offsets: Offsets::ANY, size: 1 };
                let targets = objects(&regions.points_to.targets(pointer)).into_iter();
                self.writes.extend(
                    targets
                        .filter(|&it| !regions.code.objects[it].is_read_only)
                        .map(|it| Location::Memory(it, all)),
                );
            }
            _ => {}
        }
    }

    fn add_reads(&mut self, regions: &Regions, value: &Value) {
        value.walk(&mut |part| match &part.form {
            Form::Register(register) => self.reads.extend(named(regions, *register)),
            Form::Load(pointer) => self.reads.extend(parts(regions, pointer, part)),
            _ => {}
        });
    }
}

fn named(regions: &Regions, register: RegisterId) -> Option<Location> {
    (!regions.code.registers[register].name.is_empty()).then_some(Location::Register(register))
}

/// Those of the user's objects that an access may touch.
fn parts(regions: &Regions, pointer: &Value, value: &Value) -> Vec<Location> {
    let (code, size) = (regions.code, regions.code.bytes(value.sort) as i64);
    let is_own = |id: ObjectId| {
        !code.objects[id].name.is_empty() || code.objects[id].kind == ObjectKind::Heap
    };
    let targets = regions.points_to.targets(pointer).into_iter().filter(|&(id, _)| is_own(id));
    targets.map(|(id, offsets)| Location::Memory(id, Access { offsets, size })).collect()
}
