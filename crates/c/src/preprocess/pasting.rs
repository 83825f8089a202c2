//! Makes one file of a program and those of its headers that gcc does not have.

use entail_logic::{Fault, Span};

use super::headers;
use crate::{Header, limits};

const OF_OTHER_TOOLS: [&str; 4] = ["seahorn", "smack", "cprover", "esbmc"];

pub(crate) fn with_headers_pasted(text: &str, own: &[Header]) -> Result<String, Fault> {
    let mut out = String::new();
    paste(text, own, &mut Vec::new(), &mut out)?;
    Ok(out)
}

/// The words after the `#` of a directive with this name.
fn directive<'t>(line: &'t str, name: &str) -> Option<&'t str> {
    Some(line.trim_start().strip_prefix('#')?.trim_start().strip_prefix(name)?.trim())
}

fn paste<'h>(
    text: &str,
    own: &'h [Header],
    open: &mut Vec<&'h str>,
    out: &mut String,
) -> Result<(), Fault> {
    for (number, line) in
        text.replace("\r\n", "\n").replace('\r', "\n").split_inclusive('\n').enumerate()
    {
        let written = directive(line, "include").unwrap_or_default();
        let name = written.split(['"', '<', '>']).nth(1).unwrap_or_default();
        let is_own = |_: &&Header| written.starts_with('"') || headers::find(name).is_none();
        match Header::find(own, name, open.last().copied()).filter(is_own) {
            // Its guard would leave nothing of it.
            Some(header) if open.contains(&&*header.name) => out.push('\n'),
            Some(header) => {
                let guard = format!(
                    "ENTAIL_HEADER_{}",
                    own.iter().position(|it| it == header).unwrap_or(0)
                );
                let is_once =
                    header.text.lines().any(|line| directive(line, "pragma") == Some("once"));
                out.push_str(&format!("#ifndef {guard}\n"));
                out.extend(is_once.then(|| format!("#define {guard}\n")));
                open.push(&header.name);
                paste(header.text.trim_start_matches('\u{feff}'), own, open, out)?;
                open.pop();
                out.push_str(&format!("\n#endif\n#line {}\n", number + 2));
            }
            None if OF_OTHER_TOOLS.iter().any(|tool| name.starts_with(tool)) => {
                out.push_str(headers::find(name).map_or("", |(_, text)| text));
                out.push_str(&format!("\n#line {}\n", number + 2));
            }
            None => out.push_str(line),
        }
        if !open.is_empty() && out.len() > limits::PASTED_BYTES {
            return Err(limits::exceeded(
                Span::default(),
                "the headers have too many bytes",
                limits::PASTED_BYTES,
            ));
        }
    }
    Ok(())
}
