//! Renders a failure or a warning with the line that it blames and its hint.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use entail_api::{Failure, Request, Source, Warning};

use super::files::{self, Files};

/// Longer lines are cut down to the part around the place.
const WIDTH: usize = 100;

pub fn render(failure: &Failure, request: &Request, files: &Files) -> String {
    at_level(Level::ERROR, failure, request, files)
}

pub fn warning(warning: &Warning, request: &Request, files: &Files) -> String {
    let Warning { message, line, column, length, source, hint } = warning.clone();
    let (line, column, length, source) = (Some(line), Some(column), Some(length), Some(source));
    let placed = Failure { line, column, length, source, hint, ..Failure::input(message) };
    at_level(Level::WARNING, &placed, request, files)
}

/// For under a table's row.
pub fn warning_line(warning: &Warning, files: &Files) -> String {
    let Warning { message, line, column, source, .. } = warning;
    let file = files.iter().find(|(each, _)| each == source).map(|(_, path)| files::name(path));
    let text = format!("  warning: {}:{line}:{column}: {message}", file.unwrap_or_default());
    text.replace(char::is_control, " ") + "\n"
}

fn at_level(level: Level, failure: &Failure, request: &Request, files: &Files) -> String {
    let group = Group::with_title(level.primary_title(&failure.message))
        .elements(snippet(failure, request, files))
        .elements(failure.hint.iter().map(|hint| Level::HELP.message(hint)));
    Renderer::plain().term_width(WIDTH).render(&[group]) + "\n"
}

fn snippet<'a>(
    failure: &Failure,
    request: &'a Request,
    files: &Files,
) -> Option<Snippet<'a, Annotation<'a>>> {
    let source = failure.source.unwrap_or(Source::Input);
    let (_, path) = files.iter().find(|(each, _)| *each == source)?;
    let text = request.text(source)?.trim_start_matches('\u{feff}');
    let number = failure.line?;
    // The readers take a lone carriage return for a line break too.
    let mut lines = text.lines().flat_map(|line| line.split('\r'));
    let line = lines.nth(number.checked_sub(1)?).unwrap_or_default();

    let offset = |column| line.char_indices().nth(column).map_or(line.len(), |(at, _)| at);
    let first = failure.column?.saturating_sub(1);
    let span = offset(first)..offset(first.saturating_add(failure.length.unwrap_or(1)));
    let snippet = Snippet::source(line).line_start(number).path(files::name(path));
    Some(snippet.annotation(AnnotationKind::Primary.span(span)))
}
