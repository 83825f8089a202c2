//! Makes and names the automata's variables.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::cells::{Cell, Cells, OBJECT};
use crate::automaton::{Expr, ExprKind, FunctionId, Scalar, Variable, VariableId};
use crate::code::{Code, Form, ObjectId, ObjectKind, RegisterId, Sort, Storage, Value};
use crate::regions::{Access, Class, Regions};
use crate::typed::{Layouts, Shape, Type};

const POINTER_PARTS: [(&str, Scalar); 4] =
    [("object", OBJECT), ("offset", Scalar::WIDE), ("low", Scalar::WIDE), ("high", Scalar::WIDE)];

/// What is kept about objects besides their bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Ledger {
    /// Of an object with a region of its own.
    IsLive(ObjectId),
    /// In the units of its allocation.
    Count(ObjectId),
    /// The offset of its last terminator, or -1.
    LastZero(ObjectId),
    /// How many objects from this allocation are on the heap.
    Outstanding(ObjectId),
    /// The last number that was given out.
    LastNumber,
    /// By number, in shared regions: where it was allocated, plus 1, or 0 unless it lives.
    Origins,
    Sizes,
    StartsAsZeros,
}

pub(super) struct Variables<'c> {
    code: &'c Code,
    pub all: Vec<Variable>,
    /// Those that may be replaced by constants, or dropped, since no text stands for them.
    pub is_internal: Vec<bool>,
    pub cells: Cells,
    pub has_bounds: bool,
    registers: FxHashMap<RegisterId, Cell>,
    pub ledgers: FxHashMap<Ledger, VariableId>,
    /// How many each function has.
    temporaries: Vec<usize>,
}

impl<'c> Variables<'c> {
    pub fn new(code: &'c Code, regions: &Regions) -> Variables<'c> {
        let mut has_bounds = false;
        for instruction in
            code.functions.iter().flat_map(|it| &it.instructions).filter(|_| code.checks.bounds)
        {
            let mut note = |part: &Value| has_bounds |= matches!(part.form, Form::Narrowed(..));
            instruction.operation.operands().into_iter().for_each(|it| it.walk(&mut note));
        }
        let cells = Cells {
            placements: regions.placements.clone(),
            regions: regions.regions.clone(),
            ..Cells::default()
        };
        let (all, is_internal, registers, ledgers) = Default::default();
        let temporaries = vec![0; code.functions.len()];
        let mut variables = Variables {
            code,
            all,
            is_internal,
            cells,
            has_bounds,
            registers,
            ledgers,
            temporaries,
        };
        // In the order of the text, which invariants then have too.
        for named in &code.names {
            if let Storage::Register(id) = named.storage {
                variables.register(id);
            }
        }
        for (id, region) in regions.regions.iter().enumerate() {
            let classes = region.classes.iter().map(|class| variables.class(id, class)).collect();
            variables.cells.memory.push(classes);
        }
        variables
    }

    fn add(&mut self, variable: Variable, is_internal: bool) -> VariableId {
        self.all.push(variable);
        self.is_internal.push(is_internal);
        self.all.len() - 1
    }

    fn cell(&mut self, like: Variable, sort: Sort, is_internal: bool) -> Cell {
        let Sort::Number(scalar) = sort else {
            let parts = POINTER_PARTS.into_iter().take(if self.has_bounds { 4 } else { 2 });
            let part = |(part, scalar)| Variable {
                name: format!("{}.{part}", like.name),
                scalar,
                pointer: true,
                ..like.clone()
            };
            return parts.map(|it| self.add(part(it), true)).collect();
        };
        vec![self.add(Variable { scalar, ..like }, is_internal)]
    }

    fn temporary_name(&mut self, owner: FunctionId) -> String {
        self.temporaries[owner] += 1;
        format!("tmp{}", self.temporaries[owner])
    }

    pub fn temporary(&mut self, owner: FunctionId, scalar: Scalar) -> VariableId {
        let name = self.temporary_name(owner);
        self.add(Variable { scalar, ..plain(name, Some(owner), true) }, true)
    }

    pub fn register(&mut self, id: RegisterId) -> Cell {
        if let Some(cell) = self.registers.get(&id) {
            return cell.clone();
        }
        let register = &self.code.registers[id];
        let function = register.owner.map(|owner| &self.code.functions[owner]);
        let name = match (function.map(|it| &it.results[..]), register.owner) {
            _ if !register.name.is_empty() => register.name.clone(),
            (Some(&[only]), _) if only == id => "result".into(),
            (_, owner) => self.temporary_name(owner.unwrap_or(0)),
        };
        let is_internal = register.name.is_empty() && function.is_none_or(|it| it.is_built_in);
        let cell = self.cell(
            plain(name, register.owner, register.name.is_empty()),
            register.sort,
            is_internal,
        );
        self.registers.insert(id, cell.clone());
        cell
    }

    fn class(&mut self, region: ObjectId, class: &Class) -> BTreeMap<i64, Cell> {
        let (object, placement) =
            (&self.code.objects[region], self.cells.placements[region].clone());
        let starts = |it: &Access| {
            (it.offsets.first..it.offsets.first + it.size).step_by(class.unit as usize)
        };
        let mut pieces: Vec<i64> = if class.is_constant {
            class.accesses.iter().flat_map(starts).collect()
        } else {
            vec![0]
        };
        pieces.sort_unstable();
        pieces.dedup();
        let index = if !class.is_constant {
            Some(Scalar::WIDE)
        } else {
            placement.is_shared.then_some(OBJECT)
        };
        let stem = match &object.kind {
            _ if !object.name.is_empty() && !placement.is_shared => object.name.clone(),
            ObjectKind::Literal(..) if !placement.is_shared => format!("text{region}"),
            _ => format!("memory{region}"),
        };
        let (ty, hidden) = (
            object.ty.as_ref().filter(|_| !placement.is_shared),
            object.name.is_empty() || placement.is_shared,
        );
        let mut cell = |piece: i64| {
            let offset = if class.is_constant { piece } else { class.accesses[0].offsets.first };
            let path = ty.and_then(|ty| path(&self.code.layouts, ty, offset as u64, class));
            let mut name = stem.clone() + &path.unwrap_or_else(|| format!("@{offset}"));
            if !class.is_constant && self.cells.divisor(region, class) != class.pitch {
                name += "@byte";
            }
            let like = Variable {
                index,
                ..plain(name, placement.is_private.then_some(object.owner), hidden)
            };
            (piece, self.cell(like, class.sort, hidden))
        };
        pieces.into_iter().filter(|_| class.is_read).map(&mut cell).collect()
    }

    pub fn ledger(&mut self, ledger: Ledger) -> VariableId {
        if let Some(&known) = self.ledgers.get(&ledger) {
            return known;
        }
        let of = |id: ObjectId, what| match &*self.code.objects[id].name {
            "" => format!("memory{id}.{what}"),
            name => format!("{name}.{what}"),
        };
        let (name, scalar, index) = match ledger {
            Ledger::IsLive(id) => (of(id, "live"), Scalar::Bool, None),
            Ledger::Count(id) => (of(id, "size"), Scalar::WIDE, None),
            Ledger::LastZero(id) => (of(id, "end"), Scalar::WIDE, None),
            Ledger::Outstanding(id) => (of(id, "blocks"), OBJECT, None),
            Ledger::LastNumber => ("objects".into(), OBJECT, None),
            Ledger::Origins => ("origins".into(), OBJECT, Some(OBJECT)),
            Ledger::Sizes => ("sizes".into(), Scalar::WIDE, Some(OBJECT)),
            Ledger::StartsAsZeros => ("zeroed".into(), Scalar::Bool, Some(OBJECT)),
        };
        let owner = match ledger {
            Ledger::Count(id) | Ledger::LastZero(id) if self.cells.placements[id].is_private => {
                Some(self.code.objects[id].owner)
            }
            _ => None,
        };
        let variable = self.add(Variable { scalar, index, ..plain(name, owner, true) }, true);
        self.ledgers.insert(ledger, variable);
        variable
    }

    /// All that hold a register's or an object's contents.
    pub fn of_storage(&mut self, storage: Storage) -> Vec<VariableId> {
        match storage {
            Storage::Register(id) => self.register(id),
            Storage::Object(id) => self.cells.memory[self.cells.placements[id].region]
                .iter()
                .flat_map(BTreeMap::values)
                .flatten()
                .copied()
                .collect(),
        }
    }

    /// A scalar, or an array's element.
    pub fn read(&self, id: VariableId, index: Option<&Expr>) -> Expr {
        let scalar = self.all[id].scalar;
        index.map_or(Expr::variable(id, scalar), |it| Expr {
            scalar,
            kind: ExprKind::Element(id, it.clone().into()),
        })
    }
}

fn plain(name: String, owner: Option<FunctionId>, hidden: bool) -> Variable {
    Variable { name, scalar: Scalar::Bool, index: None, owner, hidden, pointer: false }
}

/// How C names the piece at an offset: `.x`, or `[2].x`. An array of pieces has no indices.
fn path(layouts: &Layouts, ty: &Type, offset: u64, class: &Class) -> Option<String> {
    match &ty.shape {
        Shape::Array(element, _) => {
            let size = layouts.size(element).max(1);
            let rest = path(layouts, element, offset % size, class)?;
            Some(if class.is_constant { format!("[{}]{rest}", offset / size) } else { rest })
        }
        Shape::Record(id) => {
            layouts.records[*id].fields.iter().filter(|it| it.bits.is_none()).find_map(|field| {
                let within =
                    offset.checked_sub(field.offset).filter(|&it| it < layouts.size(&field.ty))?;
                let rest = path(layouts, &field.ty, within, class)?;
                Some(if field.name.is_empty() { rest } else { format!(".{}{rest}", field.name) })
            })
        }
        _ => (offset == 0 && layouts.size(ty) == class.unit as u64).then(String::new),
    }
}
