//! Warns where a result can depend on where objects lie in memory, which C leaves open.

use entail_logic::{Fault, Span};

use super::points_to::{Targets, objects};
use super::{Offsets, Regions};
use crate::automaton::BinaryOp;
use crate::code::{Code, Form, ObjectKind, Sort, Value};

/// Telling whether one of more literals ends another would take too long, so they are taken to.
const MOST_LITERALS: usize = 32;

pub(super) fn warnings(regions: &Regions) -> Vec<Fault> {
    let mut warnings: Vec<Fault> = Vec::new();
    let written =
        regions.code.functions.iter().zip(&regions.is_reachable).filter(|(it, _)| !it.is_built_in);
    for (instruction, _) in
        written.flat_map(|(it, reached)| it.instructions.iter().zip(reached)).filter(|it| *it.1)
    {
        for operand in instruction.operation.operands() {
            operand.walk(&mut |part| {
                warnings.extend(part.span.and_then(|span| warning(regions, part, span)))
            });
        }
    }
    warnings
}

fn warning(regions: &Regions, value: &Value, span: Span) -> Option<Fault> {
    let (code, targets) = (regions.code, |it| regions.points_to.targets(it));
    let message = match &value.form {
        Form::Convert(pointer) if pointer.sort == Sort::Pointer && !targets(pointer).is_empty() => {
            "this makes a number of an address, and C leaves addresses open"
        }
        Form::Load(_) if value.sort != Sort::Pointer && reads_only_pointers(regions, value) => {
            "this reads the bytes of a pointer, and C leaves addresses open"
        }
        Form::Binary(op, both) if both[0].sort == Sort::Pointer => {
            let (a, b) = (targets(&both[0]), targets(&both[1]));
            let are_apart = objects(&a) != objects(&b) && !a.is_empty() && !b.is_empty();
            match op {
                BinaryOp::Equal if share_text(code, &a, &b) => {
                    "C leaves open whether equal string literals are one object"
                }
                BinaryOp::Equal
                    if are_apart && (may_adjoin(code, &a, &b) || may_adjoin(code, &b, &a)) =>
                {
                    "the end of one object may or may not be the start of another"
                }
                BinaryOp::Equal => return None,
                _ if are_apart && !code.checks.memory => {
                    "these may point to different objects, whose order C leaves open"
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(Fault::new(span, message).with_hint("only one layout of memory was checked"))
}

/// Whether the load of a number gets an address that the program never made a number of.
fn reads_only_pointers(regions: &Regions, load: &Value) -> bool {
    !regions.points_to.targets(load).is_empty()
        && regions.cases(&load.operands()[0], regions.code.bytes(load.sort)).iter().any(|case| {
            let region = &regions.regions[case.region];
            case.accesses.iter().any(|it| region.classes[region.class_of[it]].stores_only_pointers)
        })
}

fn share_text(code: &Code, a: &Targets, b: &Targets) -> bool {
    let literals = |targets: &Targets| -> Vec<_> {
        let literal = |id: usize| match &code.objects[id].kind {
            ObjectKind::Literal(bytes, count) => Some((id, &bytes[..], *count)),
            _ => None,
        };
        objects(targets).into_iter().filter_map(literal).collect()
    };
    let (a, b) = (literals(a), literals(b));
    let may_share = |&(x, first, count): &(usize, &[u8], usize)| {
        b.iter().any(|&(y, second, _)| {
            if x == y { count > 1 } else { first.ends_with(second) || second.ends_with(first) }
        })
    };
    a.len().min(b.len()) > MOST_LITERALS || a.iter().any(may_share)
}

/// Whether one may point just beyond its object, and the other to the start of another.
fn may_adjoin(code: &Code, ends: &Targets, starts: &Targets) -> bool {
    let may_be = |offsets: Offsets, offset: i64| match offsets.stride() {
        0 => offsets.first == offset,
        stride => (offset - offsets.first) % stride == 0,
    };
    let mut ends = ends.iter().filter(|&&(id, offsets)| match code.objects[id].size {
        Some(size) => may_be(offsets, size as i64),
        None => offsets.as_constant() != Some(0),
    });
    // Two pointers that go through the same objects are taken to be in the same one.
    let known = objects(starts);
    ends.any(|(end, _)| known.binary_search(end).is_err())
        && starts.iter().any(|&(_, offsets)| may_be(offsets, 0))
}
