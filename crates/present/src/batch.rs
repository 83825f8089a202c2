//! Many files simplified in one go: a row for each, and the spread of their ratios.

use entail_api::{Answer, Chars, Length, Outcome, Warning};
use entail_logic::Notation;

use crate::Tone;
use crate::prelude::*;
use crate::table::{self, Cell};

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub file: String,
    pub tone: Tone,
    /// The guarantee, or the kind of failure, in a word or two.
    pub verdict: String,
    /// The figures, or why there are none.
    pub result: Result<Shortening, String>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortening {
    pub before: Length,
    pub after: Length,
    pub infix: Option<Chars>,
    /// In the notation that the user sees.
    pub shown: Chars,
    pub time_ms: f64,
}

/// What a box plot shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FiveNumbers {
    pub minimum: f64,
    pub lower_quartile: f64,
    pub median: f64,
    pub upper_quartile: f64,
    pub maximum: f64,
}

impl Row {
    /// With lengths in infix, as the page shows formulas.
    pub fn new(file: impl Into<String>, outcome: &Outcome) -> Row {
        Row::in_notation(file, outcome, Notation::Infix)
    }

    pub fn in_notation(file: impl Into<String>, outcome: &Outcome, notation: Notation) -> Row {
        let headline = outcome.headline();
        let result = match outcome {
            Outcome::Answered(report) => match &report.answer {
                Answer::Simplify(answer) => Ok(Shortening {
                    before: answer.before,
                    after: answer.after,
                    infix: answer.shown_chars(),
                    shown: answer.chars(notation),
                    time_ms: report.time_ms,
                }),
                _ => Err(headline.sentence),
            },
            Outcome::Failed { error } => Err(match error.line.zip(error.column) {
                Some((line, column)) => format!("line {line}, column {column}: {}", error.message),
                None => headline.sentence,
            }),
        };
        let warnings = outcome.warnings().to_vec();
        Row { file: file.into(), tone: headline.tone, verdict: headline.verdict, result, warnings }
    }

    fn cells(&self) -> Vec<Cell> {
        let mut cells = vec![self.file.as_str().into(), self.verdict.as_str().into()];
        match &self.result {
            Ok(Shortening { before, after, time_ms, .. }) => cells.extend([
                before.chars.into(),
                after.chars.into(),
                Cell::rounded(Chars { before: before.chars, after: after.chars }.ratio(), 4),
                before.nodes.into(),
                after.nodes.into(),
                Cell::rounded(*time_ms, 1),
                Cell::Empty,
            ]),
            Err(why) => {
                cells.extend(vec![Cell::Empty; 6]);
                cells.push(why.as_str().into());
            }
        }
        let infix = self.result.as_ref().ok().and_then(|it| it.infix);
        cells.extend(
            infix.map_or([Cell::Empty, Cell::Empty], |it| [it.before.into(), it.after.into()]),
        );
        cells.push(Warning::cell(&self.warnings));
        cells
    }
}

impl FiveNumbers {
    /// Quartiles are interpolated, as by a spreadsheet's `QUARTILE`. `None` without values.
    pub fn of(values: &[f64]) -> Option<FiveNumbers> {
        let last = values.len().checked_sub(1)?;
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let quantile = |share: f64| {
            let place = share * last as f64;
            let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
            below + (above - below) * place.fract()
        };
        let [minimum, lower_quartile, median, upper_quartile, maximum] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(quantile);
        Some(FiveNumbers { minimum, lower_quartile, median, upper_quartile, maximum })
    }
}

/// Of the rows that have one.
pub fn ratios(rows: &[Row]) -> Vec<f64> {
    rows.iter().filter_map(|row| row.result.as_ref().ok()).map(|it| it.shown.ratio()).collect()
}

/// The mean that suits ratios. `None` without values.
pub fn geometric_mean(values: &[f64]) -> Option<f64> {
    let logarithms: f64 = values.iter().map(|value| value.ln()).sum();
    (!values.is_empty()).then(|| (logarithms / values.len() as f64).exp())
}

const COLUMNS: [&str; 12] = [
    "file",
    "result",
    "chars_before",
    "chars_after",
    "ratio",
    "nodes_before",
    "nodes_after",
    "time_ms",
    "error",
    "infix_before",
    "infix_after",
    "warnings",
];

pub fn csv(rows: &[Row]) -> String {
    table::csv(&COLUMNS, rows.iter().map(Row::cells))
}

#[cfg(test)]
mod tests {
    use entail_api::Failure;

    use super::*;

    fn five(values: &[f64]) -> Option<[f64; 5]> {
        let it = FiveNumbers::of(values)?;
        Some([it.minimum, it.lower_quartile, it.median, it.upper_quartile, it.maximum])
    }

    #[test]
    fn quartiles_are_interpolated() {
        assert_eq!(five(&[]), None);
        assert_eq!(five(&[3.0]), Some([3.0; 5]));
        assert_eq!(five(&[4.0, 1.0, 3.0, 2.0]), Some([1.0, 1.75, 2.5, 3.25, 4.0]));
        assert_eq!(five(&[9.0, 1.0, 5.0, 2.0, 7.0]), Some([1.0, 2.0, 5.0, 7.0, 9.0]));
    }

    #[test]
    fn the_mean_of_ratios_is_geometric() {
        assert_eq!(geometric_mean(&[]), None);
        assert!((geometric_mean(&[0.25, 1.0]).unwrap() - 0.5).abs() < 1e-12);
    }

    #[test]
    fn a_failed_file_has_a_row_but_no_ratio() {
        let failure = Failure { line: Some(2), column: Some(5), ..Failure::input("no `)`") };
        let [before, after] = [30, 10].map(|chars| Length { chars, nodes: chars / 5 });
        let shown = Chars { before: 12, after: 4 };
        let shortened = Row {
            file: "b".into(),
            tone: Tone::Holds,
            verdict: "Equivalent".into(),
            result: Ok(Shortening { before, after, infix: Some(shown), shown, time_ms: 1.26 }),
            warnings: Vec::new(),
        };
        let rows = [Row::new("a", &failure.into()), shortened];
        assert_eq!(ratios(&rows), [1.0 / 3.0]);
        let expected = [
            "a,Bad input,,,,,,,\"line 2, column 5: no `)`\",,,",
            "b,Equivalent,30,10,0.3333,6,2,1.3,,12,4,",
        ];
        assert_eq!(csv(&rows).lines().skip(1).collect::<Vec<_>>(), expected);
    }
}
