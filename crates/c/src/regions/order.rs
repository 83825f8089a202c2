//! Warns where a result can depend on the order in which operands are evaluated, which C leaves open.

use std::cell::OnceCell;
use std::collections::BTreeSet;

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
#[derive(Default)]
struct Footprint {
    reads: BTreeSet<Location>,
    writes: BTreeSet<Location>,
    calls: BTreeSet<FunctionId>,
}

struct Operand {
    own: Footprint,
    /// Directly or not.
    called: BTreeSet<FunctionId>,
}

struct Search<'a> {
    regions: &'a Regions<'a>,
    /// By function, without its own registers.
    bodies: Vec<OnceCell<Footprint>>,
}

pub(super) fn warnings(regions: &Regions) -> Vec<Fault> {
    let search = Search {
        regions,
        bodies: regions.code.functions.iter().map(|_| OnceCell::new()).collect(),
    };
    let warning = |unordered: &Unordered| {
        let name = match search.conflict(unordered)? {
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

impl Search<'_> {
    fn conflict(&self, unordered: &Unordered) -> Option<Location> {
        let instructions = &self.regions.code.functions[unordered.function].instructions;
        let mut footprints = Vec::new();
        for (range, values) in &unordered.operands {
            let mut own = Footprint::default();
            instructions[range.clone()].iter().for_each(|it| own.add(self.regions, &it.operation));
            values.iter().for_each(|value| own.add_reads(self.regions, value));
            // `a[i]++ + a[j]` is more likely about two elements than about one.
            own.writes.retain(
                |it| !matches!(it, Location::Memory(_, access) if access.offsets.stride() > 0),
            );
            footprints.push(own);
        }
        footprints
            .retain(|it| !it.reads.is_empty() || !it.writes.is_empty() || !it.calls.is_empty());
        if footprints.len() < 2 {
            return None;
        }
        let operands: Vec<_> = footprints
            .into_iter()
            .map(|own| Operand { called: self.all_called(&own), own })
            .collect();
        let pairs = operands
            .iter()
            .enumerate()
            .flat_map(|(at, a)| operands[..at].iter().flat_map(move |b| [(a, b), (b, a)]));
        pairs.into_iter().find_map(|(writer, user)| self.changed_and_used(writer, user))
    }

    fn body(&self, function: FunctionId) -> &Footprint {
        self.bodies[function].get_or_init(|| {
            let (code, mut body) = (self.regions.code, Footprint::default());
            code.functions[function].instructions.iter().for_each(|it| body.add(self.regions, &it.operation));
            let is_shared = |it: &Location| !matches!(*it, Location::Register(id) if code.registers[id].owner.is_some());
            body.reads.retain(is_shared);
            body.writes.retain(is_shared);
            body
        })
    }

    fn all_called(&self, own: &Footprint) -> BTreeSet<FunctionId> {
        let (mut called, mut pending) =
            (own.calls.clone(), Vec::from_iter(own.calls.iter().copied()));
        while let Some(function) = pending.pop() {
            pending.extend(self.body(function).calls.iter().filter(|&&it| called.insert(it)));
        }
        called
    }

    fn changed_and_used(&self, writer: &Operand, user: &Operand) -> Option<Location> {
        // What a call allocates itself, no other operand can have.
        let is_older = |operand: &Operand, location: &Location| match *location {
            Location::Memory(id, _) => {
                let object = &self.regions.code.objects[id];
                object.kind == ObjectKind::Static || !operand.called.contains(&object.owner)
            }
            Location::Register(_) => true,
        };
        let mut writes = [&writer.own]
            .into_iter()
            .chain(writer.called.iter().map(|&it| self.body(it)))
            .map(|it| &it.writes);
        let uses = [&user.own].into_iter().chain(user.called.iter().map(|&it| self.body(it)));
        let uses: Vec<_> =
            uses.flat_map(|it| [&it.reads, &it.writes]).filter(|it| !it.is_empty()).collect();
        writes.find_map(|writes| {
            uses.iter().filter(|_| !writes.is_empty()).find_map(|&uses| {
                let (few, many) =
                    if writes.len() < uses.len() { (writes, uses) } else { (uses, writes) };
                few.iter()
                    .copied()
                    .find(|it| touches(many, *it) && is_older(writer, it) && is_older(user, it))
            })
        })
    }
}

fn touches(locations: &BTreeSet<Location>, location: Location) -> bool {
    let Location::Memory(object, access) = location else { return locations.contains(&location) };
    let first =
        |object| Location::Memory(object, Access { offsets: Offsets::at(i64::MIN), size: 0 });
    locations
        .range(first(object)..first(object + 1))
        .any(|it| matches!(it, Location::Memory(_, at) if at.may_overlap(access)))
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
