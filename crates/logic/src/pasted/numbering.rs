//! Line numbers, as editors, listings and `cat -n` put them before each line.

use super::{blanked, filled_lines};
use crate::{Fault, Span, infix, is_space};

/// What stands between a number and the rest of its line.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    /// `:`, `.`, `)` or a drawn rule, none of which follows a number that starts a formula.
    Mark,
    /// `|`, which is also an operator.
    Bar,
    /// A tab, or several spaces.
    Wide,
    Space,
    LineEnd,
}

struct Numbered<'t> {
    number: usize,
    /// With its mark.
    span: Span,
    gap: Gap,
    rest: &'t str,
}

/// An error if the text has line numbers. To skip them would leave a result's "line 3" with two
/// meanings, since a listing may start at any number.
pub(super) fn check(text: &str) -> Result<(), Fault> {
    let (lines, is_whole) = counting_lines(text);
    let Some(first) = lines.first() else { return Ok(()) };
    let doubt =
        |message: &str| Err(Fault::new(first.span, message).with_hint("remove the line numbers"));
    let is_alone = lines.len() == 1;
    let has_second = || filled_lines(text).any(|(_, line)| line.of(text) == "2");
    if first.gap == Gap::LineEnd && first.number == 1 && has_second() && !lines.iter().any(has_code)
    {
        return doubt("line numbers were pasted along, on lines of their own");
    }
    let Some(Numbered { gap, rest, .. }) = lines.iter().find(|line| has_code(line)) else {
        return Ok(());
    };
    // As in `1 <= x`.
    let is_operand = matches!(gap, Gap::Wide | Gap::Space)
        && rest.split(is_space).next().is_some_and(infix::is_binary_operator);
    if is_operand || is_alone && (first.number != 1 || matches!(gap, Gap::Bar | Gap::Space)) {
        return Ok(());
    }
    let is_formula = *gap != Gap::Mark && infix::parses(text);
    if !is_whole {
        return match is_formula {
            true => Ok(()),
            false => doubt("only some of the lines start with line numbers"),
        };
    }
    let spans: Vec<Span> = lines.iter().map(|line| line.span).collect();
    // `2 x > 4` may be a product.
    let may_be_product = || *gap == Gap::Space && infix::parses(&blanked(text.into(), &spans));
    if is_formula && *gap == Gap::Space {
        Ok(())
    } else if is_formula || may_be_product() {
        doubt("these may be line numbers, or part of the formulas")
    } else {
        doubt("line numbers were pasted along")
    }
}

fn has_code(line: &Numbered) -> bool {
    !line.rest.is_empty()
}

/// The first lines for as long as their numbers count up, and whether those are all.
fn counting_lines(text: &str) -> (Vec<Numbered<'_>>, bool) {
    let (mut lines, mut last_index) = (Vec::<Numbered>::new(), 0);
    for (index, line) in filled_lines(text) {
        // Empty lines may or may not be counted.
        let follows = |next: &Numbered| {
            let step = |last: &Numbered| next.number.saturating_sub(last.number);
            lines.last().is_none_or(|last| (1..=index - last_index).contains(&step(last)))
        };
        let Some(next) = numbered(text, line).filter(follows) else { return (lines, false) };
        lines.push(next);
        last_index = index;
    }
    (lines, true)
}

fn numbered(text: &str, line: Span) -> Option<Numbered<'_>> {
    let whole = line.of(text);
    let after = whole.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = whole[..whole.len() - after.len()].parse().ok()?;
    let spaced = after.trim_start_matches(is_space);
    let ends_word = |rest: &&str| rest.is_empty() || rest.starts_with(is_space);
    let marked = after.strip_prefix(['.', ')']).filter(ends_word);
    let (gap, rest) = match &after[..after.len() - spaced.len()] {
        _ if after.is_empty() => (Gap::LineEnd, after),
        _ if let Some(rest) = marked.or(spaced.strip_prefix([':', '│'])) => (Gap::Mark, rest),
        _ if let Some(rest) = spaced.strip_prefix('|').filter(ends_word) => (Gap::Bar, rest),
        "" => return None,
        space if space != "\t" && space.chars().count() == 1 => (Gap::Space, after),
        _ => (Gap::Wide, after),
    };
    let span = Span::new(line.start, line.end - rest.len());
    Some(Numbered { number, span, gap, rest: rest.trim_start_matches(is_space) })
}
