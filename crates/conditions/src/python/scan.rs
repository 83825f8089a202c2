//! Just enough of Python's lexical rules to cut a pasted text into the parts that the parser gets.

use entail_logic::is_space;

/// A character outside strings and comments.
pub struct Mark {
    pub at: usize,
    pub character: char,
    /// Of the brackets around it.
    pub depth: usize,
}

pub fn marks(text: &str) -> Vec<Mark> {
    let (mut marks, mut depth, mut at) = (Vec::new(), 0usize, 0);
    while let Some(character) = text[at..].chars().next() {
        let rest = &text[at..];
        if character == '#' {
            at += rest.find(['\n', '\r']).unwrap_or(rest.len());
            continue;
        }
        depth = depth.saturating_sub(usize::from(")]}".contains(character)));
        marks.push(Mark { at, character, depth });
        depth += usize::from("([{".contains(character));
        at += if "'\"".contains(character) { string_length(rest) } else { character.len_utf8() };
    }
    marks
}

fn string_length(text: &str) -> usize {
    let quote =
        if text.starts_with("'''") || text.starts_with("\"\"\"") { &text[..3] } else { &text[..1] };
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        match character {
            _ if text[at..].starts_with(quote) => return at + quote.len(),
            '\n' | '\r' if quote.len() == 1 => return at,
            '\\' => drop(characters.next()),
            _ => {}
        }
    }
    text.len()
}

/// With plain spaces, byte for byte, for those that come with pasted text and that Python refuses.
pub fn with_plain_spaces(text: &str) -> String {
    let mut plain = text.to_string();
    for Mark { at, character, .. } in marks(text) {
        if is_space(character) && !character.is_ascii() {
            plain.replace_range(at..at + character.len_utf8(), &" ".repeat(character.len_utf8()));
        }
    }
    plain
}
