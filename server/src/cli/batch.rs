//! Many files in one go: a table of lengths and a box plot of their ratios, as text.

use entail_present::batch::{self, FiveNumbers, Row};
use entail_present::counted;
use entail_present::prelude::*;

/// Columns between the ratios 0 and 1.
const PLOT_WIDTH: usize = 60;

/// Rows are printed as they come, so the names decide the layout beforehand.
pub struct Table {
    name_width: usize,
}

impl Table {
    pub fn new(names: impl Iterator<Item = String>) -> Table {
        Table { name_width: names.map(|name| name.chars().count()).fold("file".len(), usize::max) }
    }

    pub fn header(&self) -> String {
        self.line("file", ["before", "after", "ratio", "ms"].map(String::from), "result")
    }

    pub fn row(&self, row: &Row) -> String {
        match &row.result {
            Ok(it) => {
                let (ratio, time) =
                    (format!("{:.2}", it.shown.ratio()), format!("{:.0}", it.time_ms));
                let figures =
                    [it.shown.before.to_string(), it.shown.after.to_string(), ratio, time];
                self.line(&row.file, figures, &row.verdict)
            }
            Err(why) => {
                self.line(&row.file, ["-"; 4].map(String::from), &format!("{}: {why}", row.verdict))
            }
        }
    }

    fn line(&self, file: &str, [before, after, ratio, time]: [String; 4], result: &str) -> String {
        let width = self.name_width;
        let line = format!("{file:<width$} {before:>8} {after:>8} {ratio:>6} {time:>6}  {result}");
        line.replace(char::is_control, " ") + "\n"
    }
}

pub fn summary(rows: &[Row]) -> String {
    let ratios = batch::ratios(rows);
    let count = format!("\n{} of {} answered.", ratios.len(), counted(rows.len(), "file"));
    let Some((five, mean)) = FiveNumbers::of(&ratios).zip(batch::geometric_mean(&ratios)) else {
        return count + "\n";
    };
    let FiveNumbers { minimum, lower_quartile, median, upper_quartile, maximum } = five;
    let half = PLOT_WIDTH / 2;
    format!(
        "{count} Length after over length before:\n\n  {}\n  {:<half$}{:<half$}1\n\n\
         minimum {minimum:.2}, quartiles {lower_quartile:.2} and {upper_quartile:.2}, \
         median {median:.2}, maximum {maximum:.2}, geometric mean {mean:.2}\n",
        box_plot(&five),
        "0",
        "0.5",
    )
}

fn box_plot(five: &FiveNumbers) -> String {
    let [minimum, lower, median, upper, maximum] =
        [five.minimum, five.lower_quartile, five.median, five.upper_quartile, five.maximum]
            .map(|ratio| (ratio.min(1.0) * PLOT_WIDTH as f64).round() as usize);
    let mark = |column: usize| match column {
        _ if column == median => '#',
        _ if column == lower => '[',
        _ if column == upper => ']',
        _ if column == minimum || column == maximum => '|',
        _ if column < minimum => ' ',
        _ if (lower..upper).contains(&column) => '=',
        _ => '-',
    };
    (0..=maximum).map(mark).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_box_spans_the_quartiles() {
        let plot = |values: &[f64]| box_plot(&FiveNumbers::of(values).unwrap());
        assert_eq!(plot(&[0.05, 0.1, 0.15, 0.25, 0.3]), "   |--[==#=====]--|");
        assert_eq!(plot(&[1.0]), " ".repeat(PLOT_WIDTH) + "#");
    }
}
