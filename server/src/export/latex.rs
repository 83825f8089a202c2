//! A sheet as a LaTeX document. It loads no package, so its body can be pasted into any other.
//!
//! Listings are escaped like all text: a `verbatim` could be ended by what it holds.

use super::{Section, Sheet, maths, spans};

const SECTION_LINES: usize = 200;
/// What fits the width of the page in small typewriter type.
const LISTING_COLUMNS: usize = 72;
/// The letters beyond ASCII that LaTeX's default fonts can set.
const LETTERS: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ\
                       ĆćČčĚěĞğŃńŇňŒœŘřŚśŞşŠšŮůŹźŽž";

pub fn write(sheet: &Sheet) -> String {
    let mut blocks = vec![
        "\\documentclass{article}\n\\setlength{\\parindent}{0pt}\n\\setlength{\\parskip}{1ex}\n\
         \\begin{document}"
            .to_string(),
        format!("\\section*{{{}}}", escaped(&sheet.title)),
        format!(
            "\\textbf{{{}.}} {}",
            escaped(&sheet.headline.verdict),
            prose(&sheet.headline.sentence)
        ),
    ];
    blocks.extend(sheet.warnings.iter().map(|it| format!("\\textbf{{Warning,}} {}", prose(it))));
    blocks.extend(sheet.remarks.iter().map(|remark| prose(remark)));
    if !sheet.notes.is_empty() {
        let notes: Vec<String> = sheet.notes.iter().map(|note| escaped(note)).collect();
        blocks.push(format!("\\begin{{quote}}\\relax\n{}\n\\end{{quote}}", notes.join("\n\n")));
    }
    blocks.extend(sheet.sections.iter().map(section));
    if !sheet.evidence.is_empty() {
        blocks.push(format!("\\subsection*{{Evidence}}\n{}", prose(&sheet.evidence.join(" "))));
    }
    let (provenance, link) = (escaped(&sheet.provenance), code(&sheet.link));
    blocks.push(format!("\\bigskip\n{{\\footnotesize {provenance}\\\\\n\\texttt{{{link}}}\\par}}"));
    blocks.push("\\end{document}\n".into());
    blocks.join("\n\n")
}

fn section(section: &Section) -> String {
    let (lines, cut) = section.excerpt(SECTION_LINES);
    let as_maths = || lines.iter().map(|line| maths::line(line)).collect::<Option<Vec<_>>>();
    let (style, rows) = match section.is_formula.then(as_maths).flatten() {
        Some(rows) => ("", rows),
        None => {
            let rows = lines.iter().flat_map(|line| textwrap::wrap(line, LISTING_COLUMNS));
            ("\\small\\ttfamily", rows.map(|row| format!("\\mbox{{{}}}", code(&row))).collect())
        }
    };
    let cut = cut.map(|cut| format!("\n\\emph{{{cut}}}")).unwrap_or_default();
    let (heading, rows) = (section.heading, rows.join("\\\\\n"));
    format!(
        "\\subsection*{{{heading}}}\n\\begin{{flushleft}}{style}\n{rows}\n\\end{{flushleft}}{cut}"
    )
}

fn prose(sentence: &str) -> String {
    let span = |(text, is_code)| match is_code {
        true => format!("\\texttt{{{}}}", code(text)),
        false => escaped(text),
    };
    spans(sentence).map(span).collect()
}

/// For the text font, which lacks some of ASCII and joins other parts of it into ligatures.
fn escaped(text: &str) -> String {
    let character = |(at, character): (usize, char)| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' | '`' => format!("\\texttt{{{}}}", code(&character.to_string())),
        '-' if text[at + 1..].starts_with('-') => "-{}".into(),
        '–' => "--".into(),
        '—' => "---".into(),
        '‘' | '’' | '“' | '”' => character.into(),
        _ => unreserved(character),
    };
    text.char_indices().map(character).collect()
}

/// For the typewriter font, which has all of ASCII in its place, but for the upright quotes.
fn code(text: &str) -> String {
    let character = |character| match character {
        ' ' => "\\ ".into(),
        '\'' => "\\symbol{13}".into(),
        '`' => "\\symbol{18}".into(),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' | '\\' | '^' | '~' | '"' => {
            format!("\\symbol{{{}}}", u32::from(character))
        }
        _ => unreserved(character),
    };
    text.chars().map(character).collect()
}

/// A character that pdfLaTeX would stop at is given by its number.
fn unreserved(character: char) -> String {
    match maths::symbol(character) {
        Some(symbol) => format!("${symbol}$"),
        None if character.is_ascii() || LETTERS.contains(character) => character.into(),
        None if character.is_whitespace() => " ".into(),
        None => format!("[U+{:04X}]", u32::from(character)),
    }
}
