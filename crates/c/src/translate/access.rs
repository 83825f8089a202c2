//! Translates loads and stores: their checks, and the variables that they may touch.

use entail_logic::Span;

use super::Translator;
use super::cells::{Cell, OFFSET_BITS};
use super::linear::Linear;
use super::pointer::Pointer;
use super::variables::Ledger;
use crate::automaton::{BinaryOp, Expr, Scalar, SiteKind};
use crate::code::{Sort, Value};
use crate::regions::Case;

/// What an access touches if its pointer is in one region.
struct Touched {
    /// Whether the pointer is there, given that it is in none of the regions before.
    condition: Expr,
    /// Of each piece.
    sort: Sort,
    /// With their indices, if they are arrays. None if they are never read.
    pieces: Vec<(Cell, Option<Expr>)>,
}

impl Translator<'_> {
    pub fn load(&mut self, address: &Value, loaded: &Value) -> Vec<Expr> {
        let (pointer, bytes) = (self.pointer(address), self.code.bytes(loaded.sort));
        let cases = self.regions.cases(address, bytes);
        loaded
            .span
            .into_iter()
            .for_each(|span| self.check_access(address, &pointer, &cases, bytes, span));
        let mut result: Option<Vec<Expr>> = None;
        for Touched { condition, sort, pieces } in self.touched(&pointer, &cases).into_iter().rev()
        {
            let read = |(cell, index): &(Cell, Option<Expr>)| {
                Vec::from_iter(cell.iter().map(|&it| self.variables.read(it, index.as_ref())))
            };
            let mut pieces: Vec<_> = pieces.iter().map(read).collect();
            let parts = match sort {
                _ if pieces.is_empty() => continue,
                Sort::Pointer => pieces.remove(0),
                Sort::Number(_) => self.assemble(pieces.concat(), loaded.sort),
            };
            result = Some(match result {
                Some(otherwise) => self.select_all(&condition, parts, otherwise),
                None => parts,
            });
        }
        // The access is never valid.
        result.unwrap_or_else(|| {
            let any = self.arbitrary(Scalar::unsigned(bytes));
            self.assemble(vec![any], loaded.sort)
        })
    }

    pub fn store(&mut self, address: &Value, value: &Value, initialises: bool, span: Span) {
        let (pointer, parts, bytes) =
            (self.pointer(address), self.parts(value), self.code.bytes(value.sort));
        let cases = self.regions.cases(address, bytes);
        if !initialises {
            self.check_access(address, &pointer, &cases, bytes, span);
            self.check_writable(&pointer, &cases, span);
        }
        let (mut writes, mut is_elsewhere, all) =
            (Vec::new(), Expr::truth(true), self.touched(&pointer, &cases));
        let count = all.len();
        for (position, Touched { condition, sort, pieces }) in all.into_iter().enumerate() {
            let is_here =
                if position + 1 == count { is_elsewhere.clone() } else { condition.clone() };
            is_elsewhere = self.small(is_elsewhere.and(condition.negated()));
            let values = match sort {
                _ if pieces.is_empty() => continue,
                Sort::Pointer => vec![parts.clone()],
                Sort::Number(piece) => {
                    self.guarded(is_here.clone(), |this| this.split(&parts, piece, pieces.len()))
                }
            };
            for ((cell, index), values) in pieces.into_iter().zip(values) {
                for (variable, value) in cell.into_iter().zip(values) {
                    let old = self.variables.read(variable, index.as_ref());
                    writes.push((variable, index.clone(), is_here.clone().select(value, old)));
                }
            }
        }
        for case in cases.iter().filter(|it| {
            value.is_terminator()
                && self.regions.may_be_string[it.region]
                && !self.regions.placements[it.region].is_shared
        }) {
            let (last, is_here) = (
                self.variables.ledger(Ledger::LastZero(case.region)),
                self.is_from(&pointer, case.region),
            );
            writes.push((
                last,
                None,
                is_here.select(pointer.offset.expr(), self.variables.read(last, None)),
            ));
        }
        self.set_all(writes);
    }

    /// The value whose bytes are those of the pieces, lowest first.
    fn assemble(&mut self, pieces: Vec<Expr>, sort: Sort) -> Vec<Expr> {
        let (word, unit) = (Scalar::unsigned(self.code.bytes(sort)), pieces[0].scalar.bits());
        let bits = match <[Expr; 1]>::try_from(pieces) {
            Ok([only]) => only,
            Err(pieces) => pieces.into_iter().zip(0..).fold(
                Expr::constant(word, 0),
                |low, (piece, position)| {
                    let weight = Expr::constant(word, (position * unit).into());
                    low.binary(
                        BinaryOp::Add,
                        piece.convert(word).binary(BinaryOp::ShiftLeft, weight),
                    )
                },
            ),
        };
        let Sort::Number(scalar) = sort else {
            let address = self.small(bits);
            let pointer = self.at_address(address);
            return self.parts_of(pointer);
        };
        vec![bits.reinterpret(scalar)]
    }

    fn split(&mut self, parts: &[Expr], piece: Scalar, count: usize) -> Vec<Vec<Expr>> {
        let value = match parts {
            [number] => number.clone(),
            _ => self.address(&Pointer::of_parts(parts.to_vec())),
        };
        if count == 1 {
            return vec![vec![value.reinterpret(piece)]];
        }
        let bits = self.keep(value.clone().reinterpret(Scalar::unsigned(value.scalar.bytes())));
        let shifted = |position: u64| {
            bits.clone().binary(BinaryOp::ShiftRight, bits.like(position * u64::from(piece.bits())))
        };
        (0..count as u64).map(|position| vec![shifted(position).convert(piece)]).collect()
    }

    /// Those of the shared regions come last, since they take whatever number is no other's.
    fn touched(&mut self, pointer: &Pointer, cases: &[Case]) -> Vec<Touched> {
        let (regions, mut all) = (self.regions, Vec::new());
        let (shared, own): (Vec<_>, Vec<_>) =
            cases.iter().partition(|it| regions.placements[it.region].is_shared);
        let mut is_shared = Expr::truth(true);
        for case in own.iter().chain(&shared) {
            let (region, placement) =
                (&regions.regions[case.region], &regions.placements[case.region]);
            let condition = match placement.number.filter(|_| !placement.is_shared) {
                Some(number) => pointer.is_in(number),
                None if shared.len() == 1 => is_shared.clone(),
                None => {
                    let is_zeroed = Expr::truth(self.code.objects[case.region].is_zeroed);
                    is_shared.clone().and(
                        self.entry_of(Ledger::StartsAsZeros, &pointer.object).equals(&is_zeroed),
                    )
                }
            };
            if !placement.is_shared {
                is_shared = is_shared.and(condition.clone().negated());
            }
            let Some(&number) =
                case.accesses.first().and_then(|access| region.class_of.get(access))
            else {
                continue;
            };
            let (class, cells) = (&region.classes[number], &self.variables.cells);
            let known = match case.accesses[..] {
                [only] => only.offsets.as_constant(),
                _ => None,
            };
            let piece = |within: i64| {
                let offset = known.map_or(pointer.offset.clone(), Linear::from).offset(within);
                let index = match (class.is_constant, placement.is_shared) {
                    (true, is_shared) => is_shared.then(|| pointer.object.clone()),
                    (false, true) => {
                        Some(offset.plus(pointer.object.clone(), 1 << OFFSET_BITS).expr())
                    }
                    (false, false) => {
                        Some(offset.divided(cells.divisor(case.region, class)).expr())
                    }
                };
                let key = if class.is_constant { known? + within } else { 0 };
                Some((cells.memory[case.region][number].get(&key)?.clone(), index))
            };
            let pieces = (0..case.accesses[0].size)
                .step_by(class.unit as usize)
                .map(piece)
                .collect::<Option<_>>();
            all.push(Touched { condition, sort: class.sort, pieces: pieces.unwrap_or_default() });
        }
        all
    }

    fn check_access(
        &mut self,
        address: &Value,
        pointer: &Pointer,
        cases: &[Case],
        bytes: u64,
        span: Span,
    ) {
        let (checks, is_named) = (self.code.checks, address.named_object().is_some());
        if checks.null && !is_named {
            self.require(pointer.is_in(0).negated(), SiteKind::NullDereference, span);
        }
        if !checks.bounds {
            return;
        }
        let mut is_valid = Expr::truth(false);
        for case in cases {
            let (offset, size) = (
                case.offset.map_or(pointer.offset.clone(), Linear::from),
                self.size_in(pointer, case),
            );
            let is_exact = if size.is_constant() && offset.has_one_term() {
                Expr::truth(true)
            } else {
                offset.is_moderate()
            };
            let is_inside = Linear::default()
                .at_most(&offset)
                .and(offset.offset(bytes as i64).at_most(&size))
                .and(is_exact);
            let is_live =
                if is_named { Expr::truth(true) } else { self.is_live_in(pointer, case, cases) };
            is_valid = self.small(is_valid.or(is_live.and(is_inside)));
        }
        self.require(
            is_valid.and(pointer.is_within_bounds(&pointer.offset.clone().offset(bytes as i64))),
            SiteKind::Bounds,
            span,
        );
    }

    fn check_writable(&mut self, pointer: &Pointer, cases: &[Case], span: Span) {
        let mut is_constant = Expr::truth(false);
        for &object in cases.iter().flat_map(|case| &case.objects) {
            if self.code.checks.memory && self.code.objects[object].is_read_only {
                let is_from = self.is_from(pointer, object);
                is_constant = self.small(is_constant.or(is_from));
            }
        }
        self.require(is_constant.negated(), SiteKind::Memory, span);
    }
}
