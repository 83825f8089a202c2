//! A sheet as a picture for a slide: plain SVG text, with no script, style sheet or other file.

use entail_present::Tone;
use html_escape::{encode_double_quoted_attribute, encode_text};

use super::{CUT, Section, Sheet};

const WIDTH: usize = 880;
const MARGIN: usize = 36;
const PADDING: usize = 14;
const SECTION_ROWS: usize = 24;
const NOTE_ROWS: usize = 6;

const SANS: &str = "Helvetica, Arial, sans-serif";
const SERIF: &str = "Georgia, 'Times New Roman', serif";
const MONO: &str = "Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const INK: &str = "#1d2027";
const AMBER: &str = "#7d5400";
const MUTED: &str = "#5c616d";

#[derive(Clone, Copy)]
struct Type {
    family: &'static str,
    size: usize,
    weight: usize,
    colour: &'static str,
    /// SVG wraps no text, and the reader's fonts are unknown, so this leaves room to spare.
    columns: usize,
}

const TITLE: Type = Type { family: SERIF, size: 28, weight: 400, colour: INK, columns: 52 };
const SENTENCE: Type = Type { size: 21, columns: 70, ..TITLE };
const HEADING: Type = Type { family: SANS, size: 15, weight: 700, colour: INK, columns: 90 };
const SMALL: Type = Type { weight: 400, colour: MUTED, columns: 100, ..HEADING };
const CODE: Type = Type { family: MONO, size: 16, weight: 400, colour: INK, columns: 80 };

impl Type {
    fn leading(self) -> usize {
        self.size * 7 / 5
    }

    fn wrap(self, lines: &[impl AsRef<str>]) -> Vec<String> {
        let rows = lines.iter().flat_map(|line| textwrap::wrap(line.as_ref(), self.columns));
        rows.map(String::from).collect()
    }
}

/// Filled from the top down.
struct Canvas {
    elements: String,
    bottom: usize,
}

pub fn write(sheet: &Sheet) -> String {
    let colour = match sheet.headline.tone {
        Tone::Holds => "#17683f",
        Tone::Fails | Tone::BadInput => "#b02a25",
        Tone::Unknown | Tone::Warned => AMBER,
    };
    let mut canvas = Canvas { elements: String::new(), bottom: MARGIN - PADDING };
    canvas.paragraph(TITLE, &sheet.title);
    canvas.bottom += PADDING;
    canvas.paragraph(Type { size: 21, colour, ..HEADING }, &sheet.headline.verdict);
    canvas.paragraph(SENTENCE, &sheet.headline.sentence.replace('`', ""));
    for warning in &sheet.warnings {
        let text = format!("Warning, {}", warning.replace('`', ""));
        canvas.paragraph(Type { colour: AMBER, ..HEADING }, &text);
    }
    for remark in &sheet.remarks {
        canvas.paragraph(SMALL, &remark.replace('`', ""));
    }
    if !sheet.notes.is_empty() {
        canvas.heading("Notes");
        let rows = SMALL.wrap(&sheet.notes);
        canvas.rows(SMALL, MARGIN, &rows[..rows.len().min(NOTE_ROWS)]);
        if rows.len() > NOTE_ROWS {
            canvas.paragraph(SMALL, CUT);
        }
    }
    sheet.sections.iter().for_each(|section| canvas.section(section));
    if !sheet.evidence.is_empty() {
        canvas.heading("Evidence");
        canvas.paragraph(SMALL, &sheet.evidence.join(" ").replace('`', ""));
    }
    canvas.bottom += PADDING;
    canvas.paragraph(SMALL, &sheet.provenance);
    canvas.elements += &format!("<a href=\"{}\">\n", encode_double_quoted_attribute(&sheet.link));
    canvas.paragraph(Type { colour: "#3648b5", ..SMALL }, &sheet.link);

    let (height, elements) = (canvas.bottom + MARGIN, canvas.elements);
    let title = encode_text(&sheet.title);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">
<title>{title}</title>
<rect width="{WIDTH}" height="{height}" fill="#ffffff"/>
<rect width="6" height="{height}" fill="{colour}"/>
{elements}</a>
</svg>
"##
    )
}

impl Canvas {
    fn rows(&mut self, style: Type, left: usize, rows: &[String]) {
        let Type { family, size, weight, colour, .. } = style;
        self.elements += &format!(
            "<g font-family=\"{family}\" font-size=\"{size}\" font-weight=\"{weight}\" fill=\"{colour}\">\n"
        );
        for row in rows {
            let (baseline, row) = (self.bottom + size, encode_text(row));
            self.elements += &format!(
                "<text x=\"{left}\" y=\"{baseline}\" xml:space=\"preserve\">{row}</text>\n"
            );
            self.bottom += style.leading();
        }
        self.elements += "</g>\n";
    }

    fn paragraph(&mut self, style: Type, text: &str) {
        self.rows(style, MARGIN, &style.wrap(&[text]));
        self.bottom += 4;
    }

    fn heading(&mut self, text: &str) {
        self.bottom += PADDING;
        self.paragraph(HEADING, text);
    }

    fn section(&mut self, section: &Section) {
        let (lines, cut) = section.excerpt(SECTION_ROWS);
        let mut rows = CODE.wrap(&lines);
        let cut = cut.or((rows.len() > SECTION_ROWS).then_some(CUT));
        rows.truncate(SECTION_ROWS);
        self.heading(section.heading);
        let (top, width) = (self.bottom, WIDTH - 2 * MARGIN);
        let height = rows.len() * CODE.leading() + 2 * PADDING;
        self.elements += &format!(
            "<rect x=\"{MARGIN}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#f4f3ef\"/>\n"
        );
        self.bottom += PADDING;
        self.rows(CODE, MARGIN + PADDING, &rows);
        self.bottom += PADDING + 4;
        if let Some(cut) = cut {
            self.paragraph(SMALL, cut);
        }
    }
}
