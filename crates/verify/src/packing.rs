//! Says once what the properties of a result repeat. [`VerifyAnswer::unpacked`] is the way back.

use std::cmp::Reverse;
use std::collections::HashMap;

use entail_api::{CStep, Common, Parts, Piece, Step, Stretch, VerifyAnswer};
use serde::Serialize;

/// The plain form is easier to read, so it stays unless packing saves more bytes than this.
const WORTH_SAVING: usize = 16_000;
/// A shorter match between two texts is not worth a piece.
const MATCHED_WORDS: usize = 16;

pub(super) fn packed(plain: VerifyAnswer) -> VerifyAnswer {
    let size = |answer: &VerifyAnswer| {
        let properties: usize = answer.properties.iter().map(|it| json(it).len()).sum();
        properties + json(&(&answer.trace, &answer.common)).len()
    };
    let before = size(&plain);
    if before <= WORTH_SAVING {
        return plain;
    }
    let packed = pack(plain.clone());
    if size(&packed) + WORTH_SAVING < before { packed } else { plain }
}

fn pack(mut answer: VerifyAnswer) -> VerifyAnswer {
    let mut parts = vec![Parts::default(); answer.properties.len()];
    let steps = share_traces(&mut answer, &mut parts);
    let (mut invariants, mut places, mut given) =
        (List::new(json), List::new(json), List::new(json));
    let mut before = None;
    for (property, mut parts) in answer.properties.iter_mut().zip(parts) {
        if let Some(proof) = &mut property.proof {
            let own = proof.invariants.take_if(|it| !it.is_empty());
            parts.invariants = invariants.add(own.unwrap_or_default());
            parts.core = places.add(proof.core.take_if(|it| !it.is_empty()).unwrap_or_default());
        }
        if let Some(failure) = &mut property.failure {
            let texts = (failure.harness.clone(), failure.path_formula.clone());
            // The first failure, which most readers want, stays whole.
            if let Some((harness, formula)) = before.replace(texts) {
                parts.given = given.add(std::mem::take(&mut failure.given));
                parts.harness = cut_up(&mut failure.harness, harness);
                parts.path_formula = cut_up(&mut failure.path_formula, formula);
            }
        }
        property.parts = (parts != Parts::default()).then(|| parts.into());
    }
    let (invariants, places, given) = (invariants.items, places.items, given.items);
    answer.common = Some(Common { steps, invariants, places, given }.into());
    answer
}

/// Returns the steps that the result's own trace lacks.
fn share_traces(answer: &mut VerifyAnswer, parts: &mut [Parts]) -> Vec<Step> {
    let traces = answer.properties.iter_mut().zip(parts);
    let mut traces: Vec<_> =
        traces.filter_map(|(property, parts)| Some((property.trace.take()?, parts))).collect();
    for (trace, parts) in &mut traces {
        parts.first_number = trace.first().and_then(|step| Some(step.at.as_ref()?.number));
    }
    let [(first, first_parts), others @ ..] = &mut traces[..] else { return Vec::new() };
    let mut steps = List::new(unnumbered);
    first_parts.trace = steps.add(first.clone());
    answer.trace = Some(first.clone());
    // The beginning of a longer trace is then one stretch.
    others.sort_by_key(|(trace, _)| Reverse(trace.len()));
    for (trace, parts) in others {
        // The first trace stays whole, since scripts read it.
        let form =
            |(short, whole): (Step, &Step)| if steps.has(whole) { whole.clone() } else { short };
        let trace = changes(trace).into_iter().zip(&*trace).map(form).collect();
        parts.trace = steps.add(trace);
    }
    steps.items.split_off(first.len())
}

/// A run of a C program without the values that a step leaves alone. The last step stays whole.
fn changes(trace: &[Step]) -> Vec<Step> {
    let shortened = |(index, step): (usize, &Step)| {
        let is_inner = step.at.is_some() && index + 1 < trace.len();
        let before = is_inner.then(|| step.baseline(&trace[..index])).flatten();
        before.and_then(|before| change(before, step)).unwrap_or_else(|| step.clone())
    };
    trace.iter().enumerate().map(shortened).collect()
}

/// `None` if that would be no shorter, or would lose the order of the variables.
fn change(before: &Step, step: &Step) -> Option<Step> {
    let (staying, gone): (Vec<_>, Vec<_>) =
        before.values.keys().partition(|&name| step.values.contains_key(name));
    let mut short = Step { without: Some(gone.iter().copied().cloned().collect()), ..step.clone() };
    short.values.retain(|name, value| before.values.get(name) != Some(value));
    let is_in_order = step.values.keys().zip(staying).all(|(new, old)| new == old);
    (is_in_order && short.values.len() + gone.len() < step.values.len()).then_some(short)
}

/// The same step of two long runs can have two numbers.
fn unnumbered(step: &Step) -> String {
    json(&Step { at: step.at.clone().map(|at| CStep { number: 0, ..at }), ..step.clone() })
}

fn json<T: Serialize>(value: &T) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Many lists in one, without the stretches that they repeat.
struct List<T> {
    items: Vec<T>,
    /// For each item, the first position of an equal one.
    firsts: Vec<usize>,
    positions: HashMap<String, usize>,
    /// Items count as equal if this is.
    key: fn(&T) -> String,
}

impl<T> List<T> {
    fn new(key: fn(&T) -> String) -> List<T> {
        List { items: Vec::new(), firsts: Vec::new(), positions: HashMap::new(), key }
    }

    fn has(&self, item: &T) -> bool {
        self.positions.contains_key(&(self.key)(item))
    }

    fn add(&mut self, items: Vec<T>) -> Vec<Stretch> {
        let (mut stretches, known) = (Vec::<Stretch>::new(), self.items.len());
        for item in items {
            let first = *self.positions.entry((self.key)(&item)).or_insert(self.items.len());
            let at = match stretches.last() {
                Some(&[_, next]) if self.firsts.get(next) == Some(&first) => next,
                // A list does not point into itself, or each repeated item would be a stretch.
                _ if first < known => first,
                _ => {
                    self.items.push(item);
                    self.firsts.push(first);
                    self.items.len() - 1
                }
            };
            match stretches.last_mut() {
                Some([_, to]) if *to == at => *to += 1,
                _ => stretches.push([at, at + 1]),
            }
        }
        stretches
    }
}

/// Takes the text away, if there is one before it to make it from.
fn cut_up(text: &mut Option<String>, before: Option<String>) -> Vec<Piece> {
    let Some(before) = before else { return Vec::new() };
    text.take_if(|it| !it.is_empty()).map(|text| pieces(&text, &before)).unwrap_or_default()
}

fn pieces(text: &str, before: &str) -> Vec<Piece> {
    let [new, old] = [text, before].map(|it| Vec::from_iter(it.split_inclusive([' ', '\n'])));
    let (mut starts, mut offset) = (HashMap::new(), 0);
    for (at, words) in old.windows(MATCHED_WORDS).enumerate() {
        starts.entry(words).or_insert((at, offset));
        offset += words[0].len();
    }
    let (mut pieces, mut rest) = (Vec::<Piece>::new(), &new[..]);
    while let Some(word) = rest.first() {
        let mut taken = 1;
        if let Some(&(at, from)) = rest.get(..MATCHED_WORDS).and_then(|words| starts.get(words)) {
            taken = old[at..].iter().zip(rest).take_while(|(a, b)| a == b).count();
            let bytes: usize = rest[..taken].iter().map(|word| word.len()).sum();
            pieces.push(Piece { from, to: from + bytes, then: String::new() });
        } else if let Some(last) = pieces.last_mut() {
            last.then.push_str(word);
        } else {
            pieces.push(Piece { then: word.to_string(), ..Piece::default() });
        }
        rest = &rest[taken..];
    }
    pieces
}

#[cfg(test)]
mod tests {
    use entail_api::{Language, Property};
    use fastrand::Rng;
    use serde_json::{Value, json};

    use super::*;

    /// Few things to choose from, so that much repeats.
    fn property(rng: &mut Rng) -> Property {
        let place = |line| json!({"line": line, "column": 1, "end_line": 9, "end_column": 2});
        let text = |rng: &mut Rng| -> String {
            (0..rng.usize(..90))
                .map(|_| *["x\n", "→"].get(rng.usize(..20)).unwrap_or(&"é "))
                .collect()
        };
        let mut property = json!({"name": "p", "kind": "assertion", "verdict": "safe"});
        if rng.bool() {
            let invariants = Vec::from_iter((0..rng.u8(..5)).map(|_| rng.u8(..4).to_string()));
            let core = Vec::from_iter((0..rng.u8(..5)).map(|_| place(rng.u8(..4))));
            property["proof"] = json!({
                "k": 1, "distinct_states": false, "lemmas": 0,
                "invariants": invariants, "core": rng.bool().then_some(core),
            });
            return serde_json::from_value(property).unwrap();
        }
        let given =
            (0..rng.u8(..5)).map(|_| json!({"name": "n", "value": rng.u8(..2).to_string()}));
        let given: Vec<Value> = given.collect();
        property["verdict"] = "unsafe".into();
        property["failure"] = json!({
            "inputs": [], "given": given, "uses_indeterminate": false, "steps": 9,
            "harness": text(rng), "path_formula": rng.bool().then(|| text(rng)),
        });
        let start = rng.u8(..3);
        let step = |number: u8| {
            let at = json!({
                "number": number, "place": place(1), "function": "f", "text": "", "depth": rng.u8(..2),
            });
            let mut step: Step = serde_json::from_value(json!({"values": {}, "at": at})).unwrap();
            for _ in 0..rng.u8(..5) {
                step.values.insert(rng.char('a'..='c').into(), rng.u8(..2).to_string());
            }
            step
        };
        let trace = Some((start..7).map(step).collect());
        Property { trace, ..serde_json::from_value(property).unwrap() }
    }

    #[test]
    fn unpacking_gives_back_the_very_text() {
        for seed in 0..300 {
            let mut rng = Rng::with_seed(seed);
            let properties = (0..rng.usize(..9)).map(|_| property(&mut rng)).collect();
            let plain = VerifyAnswer::new(Language::C, properties, None);
            let read: VerifyAnswer = serde_json::from_str(&json(&pack(plain.clone()))).unwrap();
            assert!(read.properties.iter().all(|property| property.trace.is_none()));
            assert_eq!(json(&read.unpacked().unwrap()), json(&plain), "seed {seed}");
        }
    }
}
