//! Finds out whether a counterexample rests on an operation that has no value of its own.

use entail_logic::{Pool, Span, TermSet, Value};
use entail_systems::Trace;
use num_bigint::BigInt;

use super::replay::chosen;
use super::{Choice, Run};
use crate::lower::Lowered;
use crate::tree::{ChoiceKind, Kind};
use crate::types::Scalar;
use crate::unfold::Main;

/// What the gaps are filled with in turn. 0 stands for each type's default.
const FILLINGS: [i64; 5] = [0, 1, -1, 1 << 40, -(1 << 40)];

/// A place at which an operation has no value of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    pub kind: GapKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GapKind {
    DivisionByZero,
    OutsideArray,
    /// Outside one of JKind's arrays.
    ZeroOutsideArray,
}

impl Main {
    /// A gap that the trace meets, and at which another value would keep the property from failing.
    pub fn gap_behind(
        &self,
        pool: &Pool,
        lowered: &Lowered,
        trace: &Trace,
        property: usize,
    ) -> Option<Gap> {
        // Whether the property fails with these gaps filled, and the others that the run meets.
        let attempt = |filled: &[Gap], filling: i64| {
            let mut met = Vec::new();
            let run = self.run(trace.steps.len(), Some(property), &mut |step, choice, _, ty| {
                match self.gap(choice) {
                    Some(gap) if filled.contains(&gap) => return Ok(filler(ty, filling)),
                    Some(gap) if !met.contains(&gap) => met.push(gap),
                    _ => {}
                }
                Ok(chosen(pool, lowered, &trace.steps[step], choice, ty))
            });
            (run.is_ok_and(|run| refutes(&run, property)), met)
        };
        let (_, met) = Some(attempt(&[], 0)).filter(|(fails, met)| *fails && !met.is_empty())?;
        for filling in FILLINGS {
            // Filling some gaps can lead the run to others.
            let mut gaps = met.clone();
            let still_fails = loop {
                match attempt(&gaps, filling) {
                    (true, others) if !others.is_empty() => gaps.extend(others),
                    (fails, _) => break fails,
                }
            };
            if !still_fails {
                let counts: Vec<usize> = (1..gaps.len()).collect();
                return Some(
                    gaps[counts.partition_point(|&count| attempt(&gaps[..count], filling).0)],
                );
            }
        }
        None
    }

    /// The first read of one of JKind's arrays that a property depends on, in a system with open gaps.
    pub fn zero_read_by(&self, pool: &Pool, open: &Lowered, property: usize) -> Option<Gap> {
        let system = &open.system;
        let roots = [&system.assumptions[..self.assumptions.len()], &[system.properties[property]]];
        let cone: TermSet = system.cone(pool, &roots.concat()).into_iter().collect();
        let used =
            open.gap_values.iter().filter(|(_, values)| values.iter().any(|it| cone.contains(it)));
        let reads = used.map(|(&(_, id), _)| &self.tree[id]);
        let reads =
            reads.filter(|it| self.tree.reads_zero_outside && matches!(it.kind, Kind::Select(..)));
        let span = reads.map(|read| read.span).min_by_key(|span| (span.start, span.end))?;
        Some(Gap { kind: GapKind::ZeroOutsideArray, span })
    }

    fn gap(&self, choice: &Choice) -> Option<Gap> {
        let (kind, site) = match choice {
            Choice::DivisionByZero(site, ..) => (GapKind::DivisionByZero, site),
            Choice::OutsideArray(site) => (GapKind::OutsideArray, site),
            Choice::ZeroOutsideArray(site) => (GapKind::ZeroOutsideArray, site),
            Choice::Open { number, .. } => {
                let choice = &self.tree.choices[*number];
                return (choice.kind == ChoiceKind::OutsideArray)
                    .then_some(Gap { kind: GapKind::OutsideArray, span: choice.span });
            }
            Choice::Input(_) | Choice::FirstValue { .. } => return None,
        };
        Some(Gap { kind, span: self.tree[site.id].span })
    }
}

fn filler(ty: &Scalar, number: i64) -> Value {
    let value = match ty {
        Scalar::Bool => Value::Bool(true),
        Scalar::Machine(machine) => {
            Value::Bits(entail_logic::Bits::wrapping(machine.width, &number.into()))
        }
        Scalar::Table(table) => {
            entail_logic::ArrayValue::constant(table.0.sort(), filler(&table.1, number)).into()
        }
        Scalar::Real => Value::Real(BigInt::from(number).into()),
        _ => Value::Int(number.into()),
    };
    if number != 0 && ty.admits(&value) { value } else { ty.default_value() }
}

/// The property is false at some step up to which the assumptions hold.
fn refutes(run: &Run, property: usize) -> bool {
    let is_allowed =
        |&step: &usize| run.assumptions.iter().all(|truths| truths[step] == Some(true));
    (0..run.steps).take_while(is_allowed).any(|step| run.properties[property][step] == Some(false))
}
