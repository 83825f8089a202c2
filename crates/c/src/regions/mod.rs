//! The third stage: splits memory into regions, so that what can be a plain variable becomes one.
//!
//! An object of which one copy lives at a time has a fixed number and a region of its own. The others
//! are numbered as they are allocated, and share a region if one access may reach both.
//!
//! | job | where |
//! | --- | --- |
//! | where values point | `points_to`, `offsets` |
//! | what runs once | `repeats` |
//! | the parts of a region | `classes` |
//! | warnings where C leaves a choice | `addresses`, `order` |

mod addresses;
mod classes;
mod offsets;
mod order;
mod points_to;
mod repeats;
mod union;

use std::collections::BTreeMap;

use entail_logic::Fault;

use crate::code::{Code, ENTRY, Form, ObjectId, ObjectKind, Operation, Sort, Value, WILD};
pub(crate) use classes::Class;
use classes::Usage;
pub(crate) use offsets::{Access, Offsets, gcd};
use points_to::Punning;
pub(crate) use points_to::{PointsTo, objects};
use repeats::Repeats;
use union::Sets;

/// An access that may reach more objects with regions of their own does not tell them apart.
const MOST_CASES: usize = 8;

pub(crate) struct Regions<'c> {
    code: &'c Code,
    pub points_to: PointsTo<'c>,
    /// By function and position.
    pub is_reachable: Vec<Vec<bool>>,
    /// By function: only the entry calls it.
    pub is_first: Vec<bool>,
    /// By object: whether the library may look for the end of a string in it.
    pub may_be_string: Vec<bool>,
    /// By object.
    pub placements: Vec<Placement>,
    /// Each at the position of its first object.
    pub regions: Vec<Region>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Placement {
    pub number: Option<u32>,
    pub region: ObjectId,
    /// Its region's variables are indexed by the numbers of objects.
    pub is_shared: bool,
    /// Only its own function reaches it, so that each call can have its own variables for it.
    pub is_private: bool,
    /// A pointer to it may outlive it.
    pub can_die: bool,
    /// What is left when the first function has returned may point to it.
    pub may_be_kept: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    pub classes: Vec<Class>,
    pub class_of: BTreeMap<Access, usize>,
}

/// The objects of one region that a pointer may point to.
pub(crate) struct Case {
    pub region: ObjectId,
    pub objects: Vec<ObjectId>,
    /// The pointer's offset, if it can have only one.
    pub offset: Option<i64>,
    /// Those that may be valid.
    pub accesses: Vec<Access>,
}

/// The number of an object that has a fixed one, or of the first that has none.
pub(crate) fn number(object: ObjectId) -> u32 {
    WILD + 1 + object as u32
}

impl<'c> Regions<'c> {
    pub fn new(code: &'c Code) -> Regions<'c> {
        // Only the classes show which pointers lie among numbers.
        let mut punned = vec![Punning::Never; code.objects.len()];
        loop {
            let regions = Regions::given(code, punned.clone());
            let found = punned
                .iter()
                .enumerate()
                .map(|(id, &known)| known.max(regions.punning(id)))
                .collect();
            if std::mem::replace(&mut punned, found) == punned {
                return regions;
            }
        }
    }

    fn punning(&self, object: ObjectId) -> Punning {
        let punning = |class: &Class| match class.sort {
            Sort::Pointer => Punning::Never,
            _ if !class.has_pointers => Punning::Never,
            piece if self.code.bytes(piece) == self.code.bytes(Sort::Pointer) => Punning::Whole,
            _ => Punning::InPieces,
        };
        self.regions[self.placements[object].region]
            .classes
            .iter()
            .map(punning)
            .max()
            .unwrap_or_default()
    }

    fn given(code: &'c Code, punned: Vec<Punning>) -> Regions<'c> {
        let is_reachable: Vec<_> = code.functions.iter().map(repeats::reachable).collect();
        let all = code
            .functions
            .iter()
            .zip(&is_reachable)
            .flat_map(|(it, reached)| it.instructions.iter().zip(reached));
        let operations: Vec<_> = all.filter(|it| *it.1).map(|it| &it.0.operation).collect();
        let points_to = PointsTo::new(code, &operations, punned);
        let repeats = Repeats::new(code, &points_to, &is_reachable);
        let mut regions = Regions {
            code,
            points_to,
            is_reachable,
            is_first: repeats.is_first.clone(),
            may_be_string: vec![false; code.objects.len()],
            placements: Vec::new(),
            regions: Vec::new(),
        };
        let accesses = accesses(code, &operations);
        for value in operations.iter().flat_map(|it| it.operands()) {
            value.walk(&mut |part| {
                if let Form::ToZero(pointer) = &part.form {
                    regions
                        .points_to
                        .targets(pointer)
                        .into_iter()
                        .for_each(|(object, _)| regions.may_be_string[object] = true);
                }
            });
        }
        let is_once = regions.place(&repeats, &operations);
        regions.share(accesses.iter().map(|it| it.0).chain(whole_objects(&operations)), &is_once);
        let mut usages: Vec<Vec<Usage>> = code.objects.iter().map(|_| Vec::new()).collect();
        for &(pointer, sort, is_load) in &accesses {
            for case in regions
                .cases(pointer, code.bytes(sort))
                .into_iter()
                .filter(|it| !it.accesses.is_empty())
            {
                let is_direct = pointer.named_object().is_some();
                usages[case.region].push(Usage {
                    accesses: case.accesses,
                    sort,
                    is_load,
                    is_direct,
                });
            }
        }
        let region = |usages: &Vec<Usage>| {
            let (classes, class_of) = classes::classes(usages);
            Region { classes, class_of }
        };
        regions.regions = usages.iter().map(region).collect();
        regions
    }

    pub fn warnings(&self) -> Vec<Fault> {
        [addresses::warnings(self), order::warnings(self)].concat()
    }

    /// For an access of so many bytes.
    pub fn cases(&self, pointer: &Value, size: u64) -> Vec<Case> {
        let (mut cases, size) = (BTreeMap::new(), size as i64);
        for (object, mut offsets) in self.points_to.targets(pointer) {
            let (region, declared) = (self.placements[object].region, &self.code.objects[object]);
            if matches!(declared.kind, ObjectKind::Function(_)) {
                continue;
            }
            let offset = offsets.as_constant();
            let case = cases.entry(region).or_insert(Case {
                region,
                objects: Vec::new(),
                offset,
                accesses: Vec::new(),
            });
            case.objects.extend((case.objects.last() != Some(&object)).then_some(object));
            case.offset = case.offset.filter(|&known| Some(known) == offset);
            let bytes = declared.size.map_or(i64::MAX, |it| it as i64);
            if offsets.step == 0 && (offsets.period == 0 || offsets.period >= bytes) {
                offsets = Offsets::at(if offsets.period > 0 {
                    offsets.first.rem_euclid(offsets.period)
                } else {
                    offsets.first
                });
            }
            let may_be_valid =
                offsets.as_constant().is_none_or(|first| first >= 0 && first + size <= bytes);
            let access = Access { offsets, size };
            case.accesses
                .extend((may_be_valid && !case.accesses.contains(&access)).then_some(access));
        }
        cases.into_values().collect()
    }

    /// Gives fixed numbers where it can. Says which objects are allocated at most once.
    fn place(&mut self, repeats: &Repeats, operations: &[&Operation]) -> Vec<bool> {
        let (code, count) = (self.code, self.code.objects.len());
        let (mut allocations, mut is_freed) = (vec![0; count], vec![false; count]);
        for (id, function) in code.functions.iter().enumerate() {
            for (at, instruction) in function
                .instructions
                .iter()
                .enumerate()
                .filter(|(at, _)| self.is_reachable[id][*at])
            {
                if let Operation::Allocate { object, .. } = instruction.operation {
                    allocations[object] += if repeats.is_once[id][at] { 1 } else { 2 };
                }
            }
        }
        for operation in operations {
            if let Operation::Free(pointer, _) = operation {
                self.points_to
                    .targets(pointer)
                    .into_iter()
                    .for_each(|(object, _)| is_freed[object] = true);
            }
        }
        let ([is_held, may_outlive], may_be_kept) = (self.holders(), self.kept());
        let is_once: Vec<bool> = allocations.into_iter().map(|it| it <= 1).collect();
        for (id, object) in code.objects.iter().enumerate() {
            let is_local = object.kind == ObjectKind::Local;
            let is_private = is_local && !is_held[id];
            let can_die = match object.kind {
                ObjectKind::Local | ObjectKind::Stack => may_outlive[id] && code.checks.bounds,
                _ => is_freed[id] && object.can_be_freed(),
            };
            let is_fixed = is_once[id]
                || is_private
                || is_local && !can_die && !repeats.recurses[object.owner];
            let (number, may_be_kept) = (is_fixed.then(|| number(id)), may_be_kept[id]);
            self.placements.push(Placement {
                number,
                region: id,
                is_shared: !is_fixed,
                is_private,
                can_die,
                may_be_kept,
            });
        }
        is_once
    }

    /// For each object: whether anything holds its address, and whether something does that may
    /// outlive it. A callee's registers do not, nor those that its function declares after it.
    fn holders(&self) -> [Vec<bool>; 2] {
        let code = self.code;
        let [mut is_held, mut may_outlive] = [(); 2].map(|()| vec![false; code.objects.len()]);
        for (id, register) in code.registers.iter().enumerate() {
            for &(target, _) in &self.points_to.registers[id] {
                let object = &code.objects[target];
                is_held[target] = true;
                may_outlive[target] |= register.owner.is_none_or(|owner| {
                    let is_outer = !register.name.is_empty()
                        && (id < object.handle || object.ends_early)
                        || register.leaves_a_scope;
                    owner == object.owner
                        && (is_outer || code.functions[owner].results.contains(&id))
                });
            }
        }
        for &(target, _) in self.points_to.contents.iter().flat_map(BTreeMap::values).flatten() {
            (is_held[target], may_outlive[target]) = (true, true);
        }
        [is_held, may_outlive]
    }

    fn kept(&self) -> Vec<bool> {
        let code = self.code;
        let lasting = code
            .registers
            .iter()
            .zip(&self.points_to.registers)
            .filter(|it| it.0.owner.is_none_or(|it| it == ENTRY));
        let mut pending: Vec<_> = lasting.flat_map(|(_, targets)| objects(targets)).collect();
        let is_left = |id: &ObjectId| {
            !matches!(
                code.objects[*id].kind,
                ObjectKind::Local | ObjectKind::Stack | ObjectKind::Heap
            )
        };
        pending.extend((0..code.objects.len()).filter(is_left));
        let mut is_kept = vec![false; code.objects.len()];
        while let Some(object) = pending.pop() {
            if !std::mem::replace(&mut is_kept[object], true) {
                pending.extend(self.points_to.contents[object].values().flat_map(objects));
            }
        }
        is_kept
    }

    /// Objects that start as zeros keep apart from those that do not: a region's variables are set
    /// once, and no number is used twice.
    fn share(&mut self, pointers: impl Iterator<Item = &'c Value>, is_once: &[bool]) {
        let indirect = pointers.filter(|pointer| pointer.named_object().is_none());
        let reached: Vec<_> =
            indirect.map(|pointer| objects(&self.points_to.targets(pointer))).collect();
        let is_data =
            |id: &&ObjectId| !matches!(self.code.objects[**id].kind, ObjectKind::Function(_));
        for objects in reached.iter().filter(|it| it.len() > MOST_CASES) {
            for &id in objects.iter().filter(is_data) {
                let placement = &mut self.placements[id];
                (placement.is_shared, placement.is_private) = (true, false);
                placement.number = placement.number.filter(|_| is_once[id]);
            }
        }
        let mut sets = Sets::new(self.placements.len());
        for objects in reached {
            let mut first = [None; 2];
            for id in objects.into_iter().filter(|&id| self.placements[id].is_shared) {
                sets.join(
                    id,
                    *first[usize::from(self.code.objects[id].is_zeroed)].get_or_insert(id),
                );
            }
        }
        self.placements.iter_mut().enumerate().for_each(|(id, it)| it.region = sets.find(id));
    }
}

/// Each load and store: its pointer, its sort, and whether it is a load.
fn accesses<'c>(code: &'c Code, operations: &[&'c Operation]) -> Vec<(&'c Value, Sort, bool)> {
    let mut accesses = Vec::new();
    let invariants =
        code.functions.iter().flat_map(|it| &it.heads).filter_map(|head| head.invariant.as_ref());
    for value in operations.iter().flat_map(|it| it.operands()).chain(invariants) {
        value.walk(&mut |part| {
            if let Form::Load(pointer) = &part.form {
                accesses.push((&**pointer, part.sort, true));
            }
        });
    }
    for operation in operations {
        if let Operation::Store { pointer, value, .. } = operation {
            accesses.push((pointer, value.sort, false));
        }
    }
    accesses
}

/// The pointers to objects that are freed, scrambled or measured.
fn whole_objects<'c>(operations: &[&'c Operation]) -> Vec<&'c Value> {
    let mut pointers = Vec::new();
    for operation in operations {
        if let Operation::Free(pointer, _) | Operation::Scramble(pointer) = operation {
            pointers.push(pointer);
        }
        for value in operation.operands() {
            value.walk(&mut |part| {
                pointers.extend(matches!(part.form, Form::Size(_)).then(|| &part.operands()[0]))
            });
        }
    }
    pointers
}
