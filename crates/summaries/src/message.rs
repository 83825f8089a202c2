//! One message, in the Trimmer's format or in CPAchecker's, and where its formulas stand.

use std::ops::Range;

use entail_api::Failure;

use crate::json::{Fault, Object, Text, escaped, spelled_offset};
use crate::live::Live;
use crate::place::{BYTE_ORDER_MARK, Place};
use crate::pointers::Pinned;

const PAYLOAD_KEY: &str = "org.sosy_lab.cpachecker.cpa.predicate.PredicateCPA";
const STATE_KEY_END: &str = ".org.sosy_lab.cpachecker.cpa.predicate.PredicateAbstractState.state";
const POSTCONDITIONS: &[&str] = &["BLOCK_POSTCONDITION", "POST_CONDITION"];

#[derive(Clone, Debug)]
pub struct Message {
    pub(crate) text: String,
    pub(crate) start: Place,
    pub(crate) block: String,
    pub(crate) kind: String,
    /// In the order of the text.
    pub(crate) formulas: Vec<Formula>,
}

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub script: String,
    pub live: Live,
    pub pinned: Pinned,
    /// In the message's text, without the quotes.
    pub span: Range<usize>,
    /// Whether it is a string in JSON that is itself a string.
    is_nested: bool,
}

impl Message {
    /// Reads one whole message. An error's place counts from the start of the text.
    pub fn read(text: &str) -> Result<Message, Failure> {
        Message::read_at(text, Place::START)
    }

    pub(crate) fn read_at(text: &str, start: Place) -> Result<Message, Failure> {
        let json = text.strip_prefix('\u{feff}').unwrap_or(text);
        if let Some(at) = json.find('\u{fffd}') {
            return Err(start.after(&json.as_bytes()[..at]).blame(Failure::input("not UTF-8")));
        }
        let (block, kind, mut formulas) =
            Object::read(json).and_then(|object| contents(&object)).map_err(|fault| {
                let failure = Failure::input(format!("not a summary message: {}", fault.message));
                start.after(&json.as_bytes()[..fault.offset]).blame(failure)
            })?;
        let mark = text.len() - json.len();
        for formula in &mut formulas {
            formula.span = formula.span.start + mark..formula.span.end + mark;
        }
        formulas.retain(|formula| !formula.script.trim().is_empty());
        formulas.sort_by_key(|formula| formula.span.start);
        Ok(Message { text: text.to_string(), start, block, kind, formulas })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn formula_count(&self) -> usize {
        self.formulas.len()
    }

    /// A kind that we do not know is guarded like a violation condition.
    pub(crate) fn is_postcondition(&self) -> bool {
        POSTCONDITIONS.contains(&self.kind.as_str())
    }

    /// Where a byte of one of its formulas stands.
    pub(crate) fn place_in(&self, formula: &Formula, mut offset: usize) -> Place {
        let spelled = &self.text[formula.span.clone()];
        if formula.is_nested {
            let inner: String = serde_json::from_str(&format!("\"{spelled}\"")).unwrap_or_default();
            offset = spelled_offset(&inner, offset);
        }
        let before = &self.text.as_bytes()[..formula.span.start + spelled_offset(spelled, offset)];
        self.start.after(before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before))
    }
}

impl Formula {
    fn new(text: Text, live: Live, pts: &str) -> Formula {
        let pinned = Pinned::by(pts);
        Formula { script: text.value, live, pinned, span: text.span, is_nested: false }
    }

    /// How a script is spelled in this formula's place.
    pub fn spell(&self, script: &str) -> String {
        if self.is_nested { escaped(&escaped(script)) } else { escaped(script) }
    }
}

/// The sender, the kind and the formulas.
fn contents(message: &Object) -> Result<(String, String, Vec<Formula>), Fault> {
    if let Some(header) = message.object("header")? {
        let formulas = message.object("content")?.as_ref().map(states).transpose()?;
        Ok((header.label("senderId"), header.label("messageType"), formulas.unwrap_or_default()))
    } else if message.has("payload") || message.has("uniqueBlockId") {
        Ok((message.label("uniqueBlockId"), message.label("type"), payload(message)?))
    } else {
        Err(Fault { offset: 0, message: "it has neither `payload` nor `header`".into() })
    }
}

fn payload(message: &Object) -> Result<Vec<Formula>, Fault> {
    if message.has_object("payload") {
        return message.object("payload")?.as_ref().map_or(Ok(Vec::new()), payload_formulas);
    }
    let Some(payload) = message.string("payload")?.filter(|text| !text.value.is_empty()) else {
        return Ok(Vec::new());
    };
    let spelled = message.spelling(&payload);
    let outer = |offset| payload.span.start + spelled_offset(spelled, offset);
    let formulas = Object::read(&payload.value).and_then(|object| payload_formulas(&object));
    let formulas = formulas.map_err(|Fault { offset, message }| Fault {
        offset: outer(offset),
        message: format!("in its payload, {message}"),
    })?;
    let nested = |formula: Formula| {
        let span = outer(formula.span.start)..outer(formula.span.end);
        Formula { span, is_nested: true, ..formula }
    };
    Ok(formulas.into_iter().map(nested).collect())
}

fn payload_formulas(payload: &Object) -> Result<Vec<Formula>, Fault> {
    let text = payload.string(PAYLOAD_KEY)?;
    let formula = |text| Formula::new(text, Live::HighestIndex, &payload.label("pts"));
    Ok(text.map(formula).into_iter().collect())
}

fn states(content: &Object) -> Result<Vec<Formula>, Fault> {
    let mut formulas = Vec::new();
    for key in content.keys().filter(|key| key.ends_with(STATE_KEY_END)) {
        let Some(text) = content.string(key)? else { continue };
        let state = key.trim_end_matches(".state");
        let ssa = content.string(&format!("{state}.ssa"))?;
        let live = match ssa.filter(|ssa| !ssa.value.is_empty()) {
            Some(ssa) => Live::from_ssa(&ssa.value)
                .map_err(|message| Fault { offset: ssa.span.start, message })?,
            None => Live::HighestIndex,
        };
        formulas.push(Formula::new(text, live, &content.label(&format!("{state}.pts"))));
    }
    Ok(formulas)
}
