//! Strings as SMT-LIB has them: code points up to U+2FFFF, surrogates included.

pub const LAST_CODE_POINT: u32 = 0x2_ffff;

/// The code point of `\u{1F}` or `\u001F` at the start of the text, and the escape's length.
pub(crate) fn escape(text: &str) -> Option<(u32, usize)> {
    let rest = text.strip_prefix("\\u")?;
    let (digits, length) = match rest.strip_prefix('{') {
        Some(inside) => {
            let end = inside.bytes().take(6).position(|byte| byte == b'}')?;
            (&inside[..end], end + 4)
        }
        None => (rest.get(..4)?, 6),
    };
    digits.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(())?;
    let code = u32::from_str_radix(digits, 16).ok().filter(|&code| code <= LAST_CODE_POINT)?;
    Some((code, length))
}

/// What stands between the quotes of an SMT-LIB literal. A backslash that starts no escape is itself.
pub(crate) fn read_text(inside: &str) -> Vec<u32> {
    let unquoted = inside.replace("\"\"", "\"");
    let (mut codes, mut rest) = (Vec::new(), unquoted.as_str());
    while let Some(first) = rest.chars().next() {
        let (code, length) = escape(rest).unwrap_or((first.into(), first.len_utf8()));
        codes.push(code);
        rest = &rest[length..];
    }
    codes
}

/// In quotes. `plain` spells a character, unless it needs an escape by its number.
pub(crate) fn quote(codes: &[u32], plain: impl Fn(char) -> Option<String>) -> String {
    let spelled = |&code: &u32| {
        char::from_u32(code).and_then(&plain).unwrap_or_else(|| format!("\\u{{{code:x}}}"))
    };
    format!("\"{}\"", codes.iter().map(spelled).collect::<String>())
}

pub(crate) fn smtlib_text(codes: &[u32]) -> String {
    quote(codes, |character| match character {
        '"' => Some("\"\"".into()),
        ' '..='~' if character != '\\' => Some(character.into()),
        _ => None,
    })
}
