//! Numbers, dates, messages and options as people read them.

use entail_api::Request;
use entail_present::Figure;
use js_sys::{Date, JSON};
use serde_json::Value;
use wasm_bindgen::JsValue;

const EXCERPT_CHARS: usize = 160;

/// `12,345`.
pub fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn percent(ratio: f64) -> String {
    let percent = 100.0 * ratio;
    let digits = usize::from(0.0 < percent && percent < 1.0);
    format!("{percent:.digits$}%")
}

/// With one decimal while it is small.
pub fn amount(value: f64) -> String {
    match value {
        value if value < 10.0 => ((value * 10.0).round() / 10.0).to_string(),
        value => grouped(value.round() as usize),
    }
}

pub fn milliseconds(value: f64) -> String {
    format!("{} ms", amount(value))
}

pub fn figure(figure: &Figure) -> String {
    format!("{} {}", amount(figure.value), figure.unit).trim_end().to_string()
}

/// A moment in the reader's time zone.
pub fn moment(milliseconds: i64) -> String {
    let style = JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_or_default();
    Date::new(&JsValue::from(milliseconds as f64)).to_locale_string("en-GB", &style).into()
}

/// Error messages start in lower case and have no full stop; the page shows sentences.
pub fn sentence(message: &str) -> String {
    let stop = if message.ends_with(['.', '?', '!']) { "" } else { "." };
    format!("{}{stop}", capitalised(message))
}

/// cvc5's name has no capital.
pub fn capitalised(text: &str) -> String {
    if text.starts_with("cvc5") {
        return text.into();
    }
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// The start of a text on one line, without the comments and declarations that all texts share.
pub fn excerpt(text: &str) -> String {
    let preamble = [";", "//", "(set-", "(declare-"];
    let telling = |line: &&str| !preamble.iter().any(|start| line.trim_start().starts_with(start));
    let lines: Vec<&str> = text.lines().filter(telling).collect();
    let lines = if lines.iter().all(|line| line.trim().is_empty()) { vec![text] } else { lines };
    let words = lines.into_iter().flat_map(str::split_whitespace);
    words.flat_map(|word| word.chars().chain([' '])).take(EXCERPT_CHARS).collect()
}

/// The start of each of a request's texts, on one line.
pub fn request_excerpt(request: &Request) -> String {
    let texts = crate::jobs::texts(request);
    let part = |(label, text): &(&str, String)| {
        let start: String = excerpt(text).chars().take(EXCERPT_CHARS / 4).collect();
        format!("{label}: {}", start.trim_end())
    };
    match &texts[..] {
        [(_, only)] => excerpt(only),
        _ => texts.iter().map(part).collect::<Vec<_>>().join(" · "),
    }
}

/// The strategy that a request runs under, if its job has several.
pub fn strategy(request: &Request) -> Option<&str> {
    (!request.job().strategies().is_empty()).then(|| request.strategy_name())
}

/// A request's options as labels and values. Options added to the API show up by themselves.
pub fn options(request: &Request) -> Vec<(String, String)> {
    let mut options = Vec::new();
    let (noun, _) = request.job().about().strategy_nouns;
    options.extend(strategy(request).map(|name| (capitalised(noun), name.to_string())));
    let seconds = request.time_limit().as_secs_f64();
    options.push(("Time limit".into(), format!("{seconds} s")));
    for (name, value) in &request.options() {
        if name != noun && name != "timeout" {
            options.push((capitalised(&name.replace('_', " ")), option_value(value)));
        }
    }
    options
}

fn option_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(true) => "yes".into(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(option_value).collect::<Vec<_>>().join(", "),
        // A header, whose text is too long for a table.
        Value::Object(fields) if fields.contains_key("name") => option_value(&fields["name"]),
        other => other.to_string(),
    }
}
