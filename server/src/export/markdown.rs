//! A sheet in CommonMark.

use super::{Section, Sheet, spans};

const SECTION_LINES: usize = 200;

pub fn write(sheet: &Sheet) -> String {
    let mut blocks = vec![
        format!("# {}", escaped(&sheet.title)),
        format!("**{}.** {}", escaped(&sheet.headline.verdict), prose(&sheet.headline.sentence)),
    ];
    blocks.extend(sheet.warnings.iter().map(|it| format!("**Warning,** {}", prose(it))));
    blocks.extend(sheet.remarks.iter().map(|remark| prose(remark)));
    if !sheet.notes.is_empty() {
        let quoted: Vec<_> = sheet.notes.iter().map(|it| format!("> {}", escaped(it))).collect();
        blocks.push(quoted.join("\n>\n"));
    }
    blocks.extend(sheet.sections.iter().map(section));
    if !sheet.evidence.is_empty() {
        blocks.push(format!("## Evidence\n\n{}", prose(&sheet.evidence.join(" "))));
    }
    blocks.push(format!("---\n\n{} <{}>\n", escaped(&sheet.provenance), sheet.link));
    blocks.join("\n\n")
}

fn section(section: &Section) -> String {
    let (lines, cut) = section.excerpt(SECTION_LINES);
    let text = lines.join("\n");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_run + 1));
    let cut = cut.map(|cut| format!("\n\n*{cut}*")).unwrap_or_default();
    format!("## {}\n\n{fence}text\n{text}\n{fence}{cut}", section.heading)
}

fn prose(sentence: &str) -> String {
    // Two spans of code with nothing between them would pair their backticks otherwise.
    let sentence = sentence.trim().replace("``", "");
    let span = |(text, is_code)| if is_code { format!("`{text}`") } else { escaped(text) };
    spans(&sentence).map(span).collect()
}

/// With the marks of GitHub's tables, maths and strike-through.
fn escaped(text: &str) -> String {
    let after_number = text.find(|c: char| !c.is_ascii_digit());
    let mut escaped = String::new();
    for (at, character) in text.char_indices() {
        let starts_list = match character {
            '-' | '+' => at == 0,
            '.' | ')' => at > 0 && Some(at) == after_number,
            _ => false,
        };
        if starts_list || "\\`*_[]<>#&|~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
