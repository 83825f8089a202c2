//! A C program's own header files, which travel with it because the server reads no file.

use serde::{Deserialize, Serialize};

use crate::{Failure, limits};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct CHeader {
    /// Its path from the program's folder, such as `list.h` or `lib/list.h`.
    pub name: String,
    pub text: String,
}

impl CHeader {
    /// The name of the header that `#include "written"` means in the header `from`, or in the
    /// program if that is empty. There is none outside the program's folder.
    pub fn resolve(from: &str, written: &str) -> Option<String> {
        let mut parts: Vec<&str> = from.split('/').collect();
        parts.pop();
        for part in written.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop()?,
                _ => parts.push(part),
            }
        }
        Some(parts.join("/")).filter(|name| !written.starts_with('/') && is_plain(name))
    }

    /// What stands in the quotes of each `#include "..."` line, whatever `#if` is around it.
    pub fn included_by(text: &str) -> Vec<String> {
        let quoted = |line: &str| {
            let directive = line.trim_start().strip_prefix('#')?.trim_start();
            let rest = directive.strip_prefix("include")?.trim_start().strip_prefix('"')?;
            Some(rest.split_once('"')?.0.to_string())
        };
        without_comments(text.trim_start_matches('\u{feff}'))
            .split(['\n', '\r'])
            .filter_map(quoted)
            .collect()
    }

    pub fn validate_all(headers: &[CHeader]) -> Result<(), Failure> {
        let refuse = |why: String| Err(Failure::input(why));
        if headers.len() > limits::HEADERS {
            return refuse(format!("a program can have at most {} headers", limits::HEADERS));
        }
        for (index, CHeader { name, .. }) in headers.iter().enumerate() {
            let most = limits::HEADER_NAME_CHARS;
            if name.is_empty() {
                return refuse("a header has no name".into());
            } else if name.chars().count() > most {
                return refuse(format!("a header's name is longer than {most} characters"));
            } else if !is_plain(name) {
                let name = name.replace(|c: char| c.is_control() || c == '`', "?");
                return refuse(format!(
                    "a header needs a plain name such as `list.h` or `lib/list.h`, not `{name}`"
                ));
            } else if headers[..index].iter().any(|earlier| earlier.name == *name) {
                return refuse(format!("two headers are named `{name}`"));
            }
        }
        Ok(())
    }

    /// All the headers as one text to read, each under its name.
    pub fn listing(headers: &[CHeader]) -> String {
        let listed = |it: &CHeader| format!("// {}\n{}\n", it.name, it.text.trim_end());
        headers.iter().map(listed).collect::<Vec<_>>().join("\n")
    }
}

fn is_plain(name: &str) -> bool {
    let is_odd = |c: char| c.is_control() || "\\\":`".contains(c);
    !name.contains(is_odd)
        && name.split('/').all(|part| !matches!(part, "" | "." | "..") && part.trim() == part)
}

fn without_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['/', '"', '\'']) {
        kept += &rest[..start];
        rest = &rest[start..];
        if let Some(inside) = rest.strip_prefix("/*") {
            kept.push(' ');
            rest = inside.split_once("*/").map_or("", |(_, after)| after);
        } else if rest.starts_with("//") {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else {
            let length = if rest.starts_with('/') { 1 } else { literal_length(rest) };
            kept += &rest[..length];
            rest = &rest[length..];
        }
    }
    kept + rest
}

/// From the quote that `text` starts with, to its partner or to the end of the line.
fn literal_length(text: &str) -> usize {
    let (bytes, mut is_escaped) = (text.as_bytes(), false);
    for (index, &byte) in bytes.iter().enumerate().skip(1) {
        if !is_escaped && (byte == bytes[0] || byte == b'\n') {
            return index + 1;
        }
        is_escaped = !is_escaped && byte == b'\\';
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_relative_to_the_including_file_and_stays_in_the_folder() {
        for (from, written, expected) in [
            ("", "./a.h", Some("a.h")),
            ("lib/a.h", "b.h", Some("lib/b.h")),
            ("lib/a.h", "../b.h", Some("b.h")),
            ("lib/a.h", "../../b.h", None),
            ("", "../b.h", None),
            ("", "/b.h", None),
            ("", "", None),
        ] {
            assert_eq!(CHeader::resolve(from, written).as_deref(), expected, "{written}");
        }
    }

    #[test]
    fn only_quoted_includes_outside_comments_count() {
        let text = "\u{feff}#include \"a.h\" // it's\r\n#include <b.h>\n// #include \"c.h\"\n/*\n\
                    #include \"d.h\"\n*/\nchar *s = \"\\\"/*\";\n # include/**/\"lib//e.h\"";
        assert_eq!(CHeader::included_by(text), ["a.h", "lib//e.h"]);
    }

    #[test]
    fn names_are_plain_and_distinct() {
        let refusal = |names: &[&str]| {
            let header = |name: &&str| CHeader { name: name.to_string(), text: String::new() };
            let headers: Vec<_> = names.iter().map(header).collect();
            CHeader::validate_all(&headers).err().map(|it| it.message)
        };
        assert_eq!(refusal(&["a.h", "lib/a.h", "größe 2.h"]), None);
        assert_eq!(refusal(&["a.h", "a.h"]).unwrap(), "two headers are named `a.h`");
        for name in ["/a.h", "../a.h", "./a.h", "lib//a.h", "lib\\a.h", "a.h ", "a\n.h"] {
            assert!(refusal(&[name]).unwrap().contains("a plain name"), "{name}");
        }
    }
}
