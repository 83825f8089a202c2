//! Tables as CSV that is safe to open in a spreadsheet.

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Number(f64),
    Text(String),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        Cell::Text(text.to_string())
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Cell {
        Cell::Number(count as f64)
    }
}

impl Cell {
    pub fn rounded(number: f64, decimals: i32) -> Cell {
        let scale = 10_f64.powi(decimals);
        Cell::Number((number * scale).round() / scale)
    }

    /// A number where that loses no digit, and else text.
    pub fn value(text: &str) -> Cell {
        let is_exact = |number: &f64| {
            number.is_finite() && number.to_string() == text.strip_suffix(".0").unwrap_or(text)
        };
        text.parse().ok().filter(is_exact).map_or_else(|| text.into(), Cell::Number)
    }

    fn field(self) -> String {
        match self {
            Cell::Empty => String::new(),
            Cell::Number(number) => number.to_string(),
            Cell::Text(text) if looks_like_formula(&text) => format!("'{text}"),
            Cell::Text(text) => text,
        }
    }
}

fn looks_like_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub fn csv(columns: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let header = columns.iter().map(|&column| Cell::from(column)).collect();
    for row in [header].into_iter().chain(rows) {
        writer.write_record(row.into_iter().map(Cell::field)).expect("memory takes any record");
    }
    let bytes = writer.into_inner().expect("memory needs no flushing");
    String::from_utf8(bytes).expect("every field is text")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(cell: impl Into<Cell>) -> String {
        csv(&["a"], [vec![cell.into()]])["a\n".len()..].to_string()
    }

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        for text in ["=1+1", "+x", "-x", "@x", " =1", "\tx"] {
            assert_eq!(line(text), format!("'{text}\n"));
        }
        assert_eq!(line("x=1"), "x=1\n");
        assert_eq!(line(Cell::Number(-1.5)), "-1.5\n");
        assert_eq!(line(Cell::value("-3.0")), "-3\n");
        assert_eq!(line(Cell::value("-1/3")), "'-1/3\n");
        assert_eq!(line(Cell::value("9007199254740993")), "9007199254740993\n");
    }

    #[test]
    fn separators_in_text_are_quoted() {
        assert_eq!(line("é,\"b\"\n=c"), "\"é,\"\"b\"\"\n=c\"\n");
    }
}
