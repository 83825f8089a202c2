//! A run's result as a document, for notes, papers and slides.
//!
//! `contents` says what goes on the [`Sheet`]; each format only sets it, and escapes all its text.

mod contents;
mod latex;
mod markdown;
mod maths;
mod svg;

use entail_present::Headline;
use serde::{Deserialize, Serialize};

use crate::run_file::RunFile;

const SECTION_CHARS: usize = 20_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Md,
    Tex,
    Svg,
}

impl ExportFormat {
    pub fn extension(self) -> &'static str {
        match self {
            ExportFormat::Md => "md",
            ExportFormat::Tex => "tex",
            ExportFormat::Svg => "svg",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            ExportFormat::Md => "text/markdown; charset=utf-8",
            ExportFormat::Tex => "application/x-tex; charset=utf-8",
            ExportFormat::Svg => "image/svg+xml",
        }
    }

    pub fn write(self, run: &RunFile, link: String) -> String {
        let sheet = contents::sheet(run, link);
        match self {
            ExportFormat::Md => markdown::write(&sheet),
            ExportFormat::Tex => latex::write(&sheet),
            ExportFormat::Svg => svg::write(&sheet),
        }
    }
}

struct Sheet {
    title: String,
    headline: Headline,
    /// Entail's own sentences, here and in `remarks` and `evidence`, hold code in backticks.
    warnings: Vec<String>,
    remarks: Vec<String>,
    /// The creator's paragraphs.
    notes: Vec<String>,
    sections: Vec<Section>,
    evidence: Vec<String>,
    /// When the run was made, and by which versions.
    provenance: String,
    link: String,
}

struct Section {
    heading: &'static str,
    text: String,
    /// Whether Entail printed the text as infix.
    is_formula: bool,
}

impl Section {
    fn listing(heading: &'static str, text: impl Into<String>) -> Section {
        Section { heading, text: text.into(), is_formula: false }
    }

    fn formula(heading: &'static str, text: impl Into<String>) -> Section {
        Section { heading, text: text.into(), is_formula: true }
    }

    /// The first lines, and a sentence to put under them if there is more.
    fn excerpt(&self, most_lines: usize) -> (Vec<String>, Option<&'static str>) {
        let text = self.text.trim_start_matches(['\u{feff}', '\r', '\n']).trim_end();
        let start = &text[..text.char_indices().nth(SECTION_CHARS).map_or(text.len(), |at| at.0)];
        let mut lines = start.lines().map(|line| printable(line.trim_end()));
        let kept = lines.by_ref().take(most_lines).collect();
        (kept, (start.len() < text.len() || lines.next().is_some()).then_some(CUT))
    }
}

const CUT: &str = "Cut short; the link has the rest.";

/// One line, without the characters that XML and TeX refuse.
fn printable(text: &str) -> String {
    let is_refused = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('\t', "    ").replace(is_refused, " ")
}

/// The parts of a sentence, each with whether it stood in backticks.
fn spans(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    sentence.split('`').zip([false, true].into_iter().cycle()).filter(|span| !span.0.is_empty())
}
