//! Where each value may point: an analysis by inclusion (Andersen, 1994), with offsets.
//!
//! It follows numbers as it does pointers, so an address may pass through an integer or be copied
//! byte by byte.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::offsets::{Access, Offsets};
use crate::automaton::{BinaryOp, FunctionId, Scalar};
use crate::code::{Callee, Code, Form, ObjectId, ObjectKind, Operation, RegisterId, Sort, Value};

/// More sets of offsets into one object are joined, so that the analysis ends.
const MOST_OFFSETS: usize = 4;

pub(crate) type Targets = BTreeSet<(ObjectId, Offsets)>;

pub(crate) struct PointsTo<'c> {
    code: &'c Code,
    /// By object.
    punned: Vec<Punning>,
    pub registers: Vec<Targets>,
    /// What each object may hold, by where it was stored.
    pub contents: Vec<BTreeMap<Access, Targets>>,
}

/// How the pointers in an object lie among numbers, which lose what a pointer knows.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Punning {
    #[default]
    Never,
    /// As whole addresses, without the bounds of members.
    Whole,
    /// In pieces, of which any may be changed.
    InPieces,
}

/// What an operation reads, and is looked at again for.
#[derive(Clone, Copy)]
enum Holder {
    Register(RegisterId),
    Object(ObjectId),
}

impl<'c> PointsTo<'c> {
    pub fn new(code: &'c Code, operations: &[&Operation], punned: Vec<Punning>) -> PointsTo<'c> {
        let registers = vec![Targets::new(); code.registers.len()];
        let mut found = PointsTo {
            code,
            punned,
            registers,
            contents: vec![BTreeMap::new(); code.objects.len()],
        };
        let slot = |holder| match holder {
            Holder::Register(id) => id,
            Holder::Object(id) => code.registers.len() + id,
        };
        let mut readers = vec![Vec::new(); code.registers.len() + code.objects.len()];
        let (mut pending, mut is_pending) =
            (VecDeque::from_iter(0..operations.len()), vec![true; operations.len()]);
        let mut known = FxHashSet::default();
        while let Some(at) = pending.pop_front() {
            is_pending[at] = false;
            let changed = found.follow(operations[at], &mut |holder| {
                readers[slot(holder)].extend(known.insert((slot(holder), at)).then_some(at));
            });
            for &reader in changed.into_iter().flat_map(|holder| &readers[slot(holder)]) {
                pending
                    .extend((!std::mem::replace(&mut is_pending[reader], true)).then_some(reader));
            }
        }
        found
    }

    pub fn targets(&self, value: &Value) -> Targets {
        self.evaluate(value, &mut |_| {})
    }

    /// The functions that a call may run, each with its object if it is called through a pointer.
    pub fn callees(&self, operation: &Operation) -> Vec<(FunctionId, Option<ObjectId>)> {
        match operation {
            Operation::Call { callee: Callee::Direct(function), .. } => vec![(*function, None)],
            Operation::Call { callee: Callee::Indirect(pointer, _), arguments, results } => {
                let callee = |object: ObjectId| match self.code.objects[object].kind {
                    ObjectKind::Function(it) if self.code.fits(it, arguments, results) => {
                        Some((it, Some(object)))
                    }
                    _ => None,
                };
                objects(&self.targets(pointer)).into_iter().filter_map(callee).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Lets targets flow through an operation, and says what has got new ones.
    fn follow(&mut self, operation: &Operation, read: &mut dyn FnMut(Holder)) -> Vec<Holder> {
        let (code, mut flows) = (self.code, Vec::new());
        match operation {
            Operation::Assign(register, value) => {
                flows.push((*register, self.evaluate(value, read)))
            }
            Operation::Store { pointer, value, .. } => {
                let (stored, size) = (self.evaluate(value, read), code.bytes(value.sort) as i64);
                if stored.is_empty() {
                    return Vec::new();
                }
                let places = self.evaluate(pointer, read).into_iter();
                let changed = places.filter(|&(object, offsets)| {
                    add(self.contents[object].entry(Access { offsets, size }).or_default(), &stored)
                });
                return changed.map(|(object, _)| Holder::Object(object)).collect();
            }
            Operation::Call { callee, arguments, results } => {
                if let Callee::Indirect(pointer, _) = callee {
                    self.evaluate(pointer, read);
                }
                for (callee, _) in self.callees(operation) {
                    let callee = &code.functions[callee];
                    flows.extend(
                        callee
                            .parameters
                            .iter()
                            .zip(arguments)
                            .map(|(&to, from)| (to, self.evaluate(from, read))),
                    );
                    for (&to, &from) in results.iter().zip(&callee.results) {
                        read(Holder::Register(from));
                        flows.push((to, self.registers[from].clone()));
                    }
                }
            }
            _ => {}
        }
        let changed = flows
            .into_iter()
            .filter(|(register, targets)| add(&mut self.registers[*register], targets));
        changed.map(|(register, _)| Holder::Register(register)).collect()
    }

    fn evaluate(&self, value: &Value, read: &mut dyn FnMut(Holder)) -> Targets {
        let mut changed = |operand: &Value, change: &dyn Fn(Offsets) -> Offsets| -> Targets {
            self.evaluate(operand, read)
                .into_iter()
                .map(|(object, it)| (object, change(it)))
                .collect()
        };
        let signed = |it: &Value| {
            it.as_constant().map(|word| {
                Scalar::Int { bits: it.scalar().bits(), signed: true }.wrap(word) as i64
            })
        };
        let holds_address = |it: &Value| {
            self.code.bytes(it.sort) >= self.code.bytes(Sort::Pointer) && !it.scalar().is_float()
        };
        match &value.form {
            _ if value.sort == Sort::Number(Scalar::Bool) => Targets::new(),
            Form::Constant(_) | Form::Size(_) | Form::ToZero(_) | Form::SameObject(_) => {
                Targets::new()
            }
            Form::Object(object) => [(*object, Offsets::default())].into(),
            Form::Register(register) => {
                read(Holder::Register(*register));
                self.registers[*register].clone()
            }
            Form::Load(pointer) => {
                let (size, mut loaded) = (self.code.bytes(value.sort) as i64, Targets::new());
                for (object, offsets) in self.evaluate(pointer, read) {
                    read(Holder::Object(object));
                    let stores = self.contents[object].iter();
                    let stored = stores
                        .filter(|(at, _)| at.may_overlap(Access { offsets, size }))
                        .flat_map(|(_, it)| it);
                    loaded.extend(stored.map(|&(target, offsets)| match self.punned[object] {
                        Punning::Never => (target, offsets),
                        Punning::Whole => (target, offsets.widened()),
                        Punning::InPieces => (target, Offsets::ANY),
                    }));
                }
                loaded
            }
            Form::Moved(both, bytes) => {
                changed(&both[0], &|it| it.moved(both[1].as_constant().map(|it| it as i64), *bytes))
            }
            Form::Narrowed(both, bytes) if both[1].as_constant() == Some(1) => {
                changed(&both[0], &|it| it.narrowed(*bytes))
            }
            Form::Narrowed(both, _) => changed(&both[0], &|it| it),
            Form::Widened(pointer, _) => changed(pointer, &Offsets::widened),
            Form::Convert(operand) if holds_address(operand) && holds_address(value) => {
                changed(operand, &Offsets::widened)
            }
            Form::Select(parts) => parts[1..].iter().flat_map(|it| changed(it, &|it| it)).collect(),
            Form::Binary(BinaryOp::Subtract, both) if both[0].sort == Sort::Pointer => {
                Targets::new()
            }
            Form::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), both)
                if holds_address(value) && signed(&both[1]).is_some() =>
            {
                changed(&both[0], &|it| {
                    it.widened().moved(signed(&both[1]), if *op == BinaryOp::Add { 1 } else { -1 })
                })
            }
            _ => value.operands().iter().flat_map(|it| changed(it, &|_| Offsets::ANY)).collect(),
        }
    }
}

pub(crate) fn objects(targets: &Targets) -> Vec<ObjectId> {
    let mut objects: Vec<_> = targets.iter().map(|&(object, _)| object).collect();
    objects.dedup();
    objects
}

/// Says whether the set has grown.
fn add(set: &mut Targets, more: &Targets) -> bool {
    let mut has_grown = false;
    for &(object, offsets) in more {
        let least = |object| (object, Offsets { first: i64::MIN, ..Offsets::default() });
        let known: Vec<Offsets> =
            set.range(least(object)..least(object + 1)).map(|it| it.1).collect();
        if known.iter().any(|&it| it.join(offsets) == it) {
            continue;
        }
        has_grown = true;
        let joined = match known.len() {
            ..MOST_OFFSETS => offsets,
            _ => known.iter().fold(offsets, |all, &it| all.join(it)),
        };
        known
            .into_iter()
            .filter(|&it| joined.join(it) == joined)
            .for_each(|it| _ = set.remove(&(object, it)));
        set.insert((object, joined));
    }
    has_grown
}
