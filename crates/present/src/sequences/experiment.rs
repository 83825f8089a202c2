//! The two encodings compared over many checks or files: classes, means, curves and CSV.

use easy_ext::ext;
use entail_api::{MatchClass, SequenceCheck, SequencesAnswer, Trial, Warning};

use crate::batch::geometric_mean;
use crate::prelude::*;
use crate::table::{self, Cell};

/// One check or one file under both encodings. Figures are the axioms' and then the native one's.
#[derive(Clone, Debug, PartialEq)]
pub struct Pairing {
    pub label: String,
    pub class: Option<MatchClass>,
    pub time_ms: [f64; 2],
    /// Absent where the encodings shared their memory.
    pub memory_mb: Option<[f64; 2]>,
}

/// Native over axioms, with their labels, from the least to the greatest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ratios(pub Vec<(String, f64)>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Experiment {
    /// How many are in each of [`MatchClass::ALL`].
    pub classes: [usize; 3],
    /// How many have no class, because an encoding was stopped.
    pub unclassed: usize,
    /// Of the matching ones only: the others did not do the same work.
    pub time: Ratios,
    pub memory: Ratios,
}

#[ext(Pairings)]
pub impl SequencesAnswer {
    /// One per check. Empty unless both encodings ran.
    fn pairings(&self) -> Vec<Pairing> {
        let pairing = |check: &SequenceCheck| {
            let [axioms, native] = &check.trials[..] else { return None };
            Some(Pairing {
                label: format!("line {}", check.line),
                class: check.class,
                time_ms: [axioms.time_ms, native.time_ms],
                memory_mb: (!self.memory_is_shared).then_some([axioms.memory_mb, native.memory_mb]),
            })
        };
        self.checks.iter().filter_map(pairing).collect()
    }

    /// The file as a whole, in the worst class of its checks. `None` unless both encodings ran.
    fn pairing(&self, label: &str) -> Option<Pairing> {
        let [axioms, native] = &self.encodings[..] else { return None };
        let classes: Option<Vec<_>> = self.checks.iter().map(|check| check.class).collect();
        Some(Pairing {
            label: label.into(),
            class: classes.and_then(|classes| classes.into_iter().max()),
            time_ms: [axioms.time_ms, native.time_ms],
            memory_mb: (!self.memory_is_shared).then_some([axioms.memory_mb, native.memory_mb]),
        })
    }
}

impl Ratios {
    fn of(pairings: &[Pairing], figures: impl Fn(&Pairing) -> Option<[f64; 2]>) -> Ratios {
        let matching = pairings.iter().filter(|it| it.class == Some(MatchClass::Matching));
        let ratio = |pairing: &Pairing| {
            let [axioms, native] = figures(pairing)?;
            (axioms > 0.0 && native > 0.0).then(|| (pairing.label.clone(), native / axioms))
        };
        let mut ratios: Vec<_> = matching.filter_map(ratio).collect();
        ratios.sort_by(|a, b| a.1.total_cmp(&b.1));
        Ratios(ratios)
    }

    pub fn values(&self) -> Vec<f64> {
        self.0.iter().map(|&(_, ratio)| ratio).collect()
    }

    pub fn geometric_mean(&self) -> Option<f64> {
        geometric_mean(&self.values())
    }
}

impl Experiment {
    pub fn of(pairings: &[Pairing]) -> Experiment {
        let count = |class| pairings.iter().filter(|pairing| pairing.class == class).count();
        Experiment {
            classes: MatchClass::ALL.map(|class| count(Some(class))),
            unclassed: count(None),
            time: Ratios::of(pairings, |pairing| Some(pairing.time_ms)),
            memory: Ratios::of(pairings, |pairing| pairing.memory_mb),
        }
    }

    /// A class's part of all that have one, from 0 to 1.
    pub fn share(&self, class: MatchClass) -> Option<f64> {
        let total: usize = self.classes.iter().sum();
        (total > 0).then(|| self.classes[class as usize] as f64 / total as f64)
    }
}

#[rustfmt::skip]
const COLUMNS: [&str; 11] = [
    "file", "line", "check", "answer", "class", "encoding", "result", "time_ms", "memory_mb",
    "memory_is_shared", "instantiations",
];

/// A row for each file, check and encoding. If a file has warnings, a last column holds them.
pub fn sequences_csv<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a SequencesAnswer, &'a [Warning])>,
) -> String {
    let files: Vec<_> = files.into_iter().collect();
    let is_warned = files.iter().any(|(.., warnings)| !warnings.is_empty());
    let rows = files.into_iter().flat_map(|(file, answer, warnings)| {
        let row = move |check: &SequenceCheck, trial: &Trial| {
            let mut cells = vec![
                file.into(),
                check.line.into(),
                check.text.as_str().into(),
                check.answer.name().into(),
                check.class.map_or(Cell::Empty, |class| class.name().into()),
                trial.encoding.name().into(),
                trial.ending.describe(trial.answer).into(),
                Cell::rounded(trial.time_ms, 2),
                Cell::rounded(trial.memory_mb, 2),
                if answer.memory_is_shared { "yes" } else { "no" }.into(),
                Cell::Number(trial.instantiations as f64),
            ];
            cells.extend(is_warned.then(|| Warning::cell(warnings)));
            cells
        };
        answer.checks.iter().flat_map(move |check| check.trials.iter().map(move |t| row(check, t)))
    });
    let columns: Vec<&str> = COLUMNS.into_iter().chain(is_warned.then_some("warnings")).collect();
    table::csv(&columns, rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_matching_pairs_enter_the_curves_and_means() {
        let pairing = |label: &str, class, time_ms, memory_mb| Pairing {
            label: label.into(),
            class,
            time_ms,
            memory_mb,
        };
        let experiment = Experiment::of(&[
            pairing("slow", Some(MatchClass::Matching), [1.0, 8.0], Some([10.0, 30.0])),
            pairing("quick", Some(MatchClass::Matching), [4.0, 2.0], None),
            pairing("endless", Some(MatchClass::NotTerminating), [1.0, 900.0], Some([1.0, 9.0])),
            pairing("stopped", None, [1.0, 50.0], None),
        ]);
        assert_eq!((experiment.classes, experiment.unclassed), ([2, 0, 1], 1));
        assert_eq!(experiment.share(MatchClass::Matching), Some(2.0 / 3.0));
        assert_eq!(experiment.time.0, [("quick".into(), 0.5), ("slow".into(), 8.0)]);
        assert!((experiment.time.geometric_mean().unwrap() - 2.0).abs() < 1e-12);
        assert_eq!(experiment.memory.values(), [3.0]);
    }
}
