//! Tells code that stands in a comment from prose.

/// Prose has two words in a row somewhere. Code has that only beside one of its `keywords`.
pub fn reads_as_code(text: &str, keywords: &[&str]) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let is_plain =
        |word: Option<&str>| word.is_some_and(|w| !w.is_empty() && !keywords.contains(&w));
    let pieces: Vec<&str> = text.split_whitespace().collect();
    let has_two_words = |pair: &[&str]| {
        is_plain(pair[0].rsplit(|c| !is_letter(c)).next())
            && is_plain(pair[1].split(|c| !is_letter(c)).next())
    };
    text.contains(is_letter) && !pieces.windows(2).any(has_two_words)
}
