//! Which states are kept apart, and how far a range that keeps growing is widened.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::known::Known;
use crate::automaton::{Action, BinaryOp, Expr, ExprKind, Program, Scalar, VariableId};
use crate::horn::graph::{Effect, Graph};
use crate::horn::liveness::each_part;
use crate::horn::{Part, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// All states at a node are joined, and arrays are not followed from loop to loop.
    Loops,
    /// States are joined unless a comparison of a variable with a constant tells them apart. Of
    /// the variables that live at loops' heads only so many count, the most often compared.
    Comparisons(usize),
    /// No states are joined.
    Values,
}

/// For each variable, the values at which a comparison with a constant changes its truth.
/// Variables that are copied to each other share them.
pub(super) struct Cuts {
    classes: Vec<usize>,
    by_class: Vec<Vec<i128>>,
    /// By class: its place from 1 among those that live at a head and have cuts, or else 0.
    ranks: Vec<usize>,
}

impl Cuts {
    pub fn new(graph: &Graph) -> Cuts {
        let (count, links) = (graph.program.variables.len(), &graph.procedures[0].links);
        let mut classes: Vec<usize> = (0..count).collect();
        let mut unite = |to: VariableId, from: &Expr| {
            if let Some(from) = variable_of(from) {
                let [a, b] = [to, from].map(|it| root(&mut classes, it));
                classes[a] = b;
            }
        };
        for link in links.iter().flatten() {
            match (&link.effect, graph.action(link)) {
                (Effect::Copy(pairs), _) => pairs.iter().for_each(|(to, from)| unite(*to, from)),
                (_, Action::Assign(to, from)) => unite(*to, from),
                _ => {}
            }
        }
        let classes: Vec<usize> = (0..count).map(|it| root(&mut classes, it)).collect();
        let mut by_class = vec![Vec::new(); count];
        for edge in graph.program.functions.iter().flat_map(|function| &function.edges) {
            each_part(&edge.action, &mut |part| {
                if let Some((variable, cuts)) = cuts_of(part) {
                    by_class[classes[variable]].extend(cuts);
                }
            });
        }
        let procedure = &graph.procedures[0];
        let heads = procedure.live.iter().zip(&procedure.is_head).filter(|it| *it.1);
        let lasting: BTreeSet<usize> =
            heads.flat_map(|it| it.0.iter()).map(|it| classes[it]).collect();
        let mut lasting =
            Vec::from_iter(lasting.into_iter().filter(|&it| !by_class[it].is_empty()));
        lasting.sort_by_key(|&class| Reverse(by_class[class].len()));
        let mut ranks = vec![0; count];
        lasting.into_iter().zip(1..).for_each(|(class, rank)| ranks[class] = rank);
        for cuts in &mut by_class {
            cuts.sort_unstable();
            cuts.dedup();
        }
        Cuts { classes, by_class, ranks }
    }

    pub fn finer(&self, precision: Precision) -> Option<Precision> {
        match precision {
            Precision::Loops => Some(Precision::Comparisons(1)),
            Precision::Comparisons(count) if self.ranks.iter().any(|&rank| rank > count) => {
                Some(Precision::Comparisons(2 * count.max(1)))
            }
            Precision::Comparisons(_) => Some(Precision::Values),
            Precision::Values => None,
        }
    }

    /// The same for states that are to be joined. A collision only loses precision.
    pub fn key(&self, known: &Known, precision: Precision) -> u64 {
        let mut hasher = FxHasher::default();
        for &((variable, part), range) in &known.0 {
            let cuts = &self.by_class[self.classes[variable]];
            let cell = |value: i128| cuts.partition_point(|&cut| cut <= value);
            match precision {
                Precision::Loops => break,
                Precision::Values => (variable, part, range).hash(&mut hasher),
                Precision::Comparisons(count)
                    if part != Part::Scalar || self.ranks[self.classes[variable]] > count => {}
                Precision::Comparisons(_) => {
                    let cells = (cell(range.low), cell(range.high));
                    if cells != (0, cuts.len()) {
                        (variable, cells).hash(&mut hasher);
                    }
                }
            }
        }
        hasher.finish()
    }

    /// Moves each end that has grown out to the next cut.
    pub fn widened(&self, old: &Known, new: &Known, program: &Program) -> Known {
        let mut wide = Known::default();
        for &(place, mut range) in &new.0 {
            let (scalar, cuts) =
                (program.variables[place.0].scalar, &self.by_class[self.classes[place.0]]);
            let whole = Range::of(scalar);
            let before = old.get(place).unwrap_or(whole);
            if range.low < before.low {
                let cut = cuts.iter().rfind(|&&cut| cut <= range.low);
                range.low = cut.map_or(whole.low, |&cut| cut.max(whole.low));
            }
            if range.high > before.high {
                let cut = cuts.iter().find(|&&cut| cut > range.high);
                range.high = cut.map_or(whole.high, |&cut| whole.high.min(cut - 1));
            }
            wide.set(place, scalar, range);
        }
        wide
    }
}

fn root(classes: &mut [usize], mut variable: VariableId) -> usize {
    while classes[variable] != variable {
        classes[variable] = classes[classes[variable]];
        variable = classes[variable];
    }
    variable
}

fn variable_of(expr: &Expr) -> Option<VariableId> {
    match &expr.kind {
        ExprKind::Variable(variable) if !expr.scalar.is_float() => Some(*variable),
        ExprKind::Convert(operand) if !expr.scalar.is_float() => variable_of(operand),
        _ => None,
    }
}

/// A cut is the first value of a new cell.
fn cuts_of(expr: &Expr) -> Option<(VariableId, [i128; 2])> {
    let (op, [a, b]) = match &expr.kind {
        ExprKind::Variable(flag) if expr.scalar == Scalar::Bool => return Some((*flag, [1, 1])),
        ExprKind::Binary(op, parts) => (*op, &**parts),
        _ => return None,
    };
    let (variable, word, is_first) = match (a.as_constant(), b.as_constant()) {
        (None, Some(word)) => (variable_of(a)?, word, true),
        (Some(word), None) => (variable_of(b)?, word, false),
        _ => return None,
    };
    let value = a.scalar.value(word);
    let cuts = match (op, is_first) {
        (BinaryOp::Equal, _) => [value, value + 1],
        (BinaryOp::Less, true) | (BinaryOp::LessOrEqual, false) => [value; 2],
        (BinaryOp::Less, false) | (BinaryOp::LessOrEqual, true) => [value + 1; 2],
        _ => return None,
    };
    Some((variable, cuts))
}
