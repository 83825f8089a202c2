//! Writes the sorts, and what an encoding needs for each sort of sequences.

use std::collections::{BTreeMap, BTreeSet};

use entail_logic::smtlib::sort_declarations;
use entail_logic::{Sort, Span, Term};

use super::{Encoder, axioms, native};
use crate::{Encoding, Operation, Purpose};

/// What is used of the sequences of one element sort.
#[derive(Default)]
pub(super) struct Usage {
    pub operations: BTreeSet<Operation>,
    /// Those that are applied directly to a range.
    pub on_ranges: BTreeSet<Operation>,
    /// The first place that needs it.
    origin: Span,
}

/// By how deep sequences nest in the element sort, so that inner ones come first, and by that sort.
type Usages = BTreeMap<(usize, Sort), Usage>;

fn usage<'u>(all: &'u mut Usages, element: &Sort, origin: Span) -> &'u mut Usage {
    let depth = std::iter::successors(Some(element), |sort| sort.element()).count();
    all.entry((depth, element.clone())).or_insert_with(|| Usage { origin, ..Usage::default() })
}

impl Encoder<'_> {
    /// For these translated terms, each with its place.
    pub(super) fn theory(&mut self, terms: &[(Term, Span)], origin: Span) {
        let usages = self.usages(terms);
        let translator = &mut self.translator;
        let mut sorts = Vec::from_iter(terms.iter().map(|it| translator.pool.sort(it.0).clone()));
        for (_, element) in usages.keys() {
            sorts.extend(
                [element.clone(), Sort::sequence(element.clone())].map(|it| translator.sort(&it)),
            );
        }
        self.heading = Some("The sorts".into());
        sort_declarations(&sorts)
            .into_iter()
            .for_each(|it| self.emit(Purpose::Statement, origin, it));
        for ((_, element), usage) in usages {
            let translator = &mut self.translator;
            let spelling = Spelling {
                sequence: translator.sort(&Sort::sequence(element.clone())).to_string(),
                element: translator.sort(&element).to_string(),
                label: label(&element),
                is_nested: element.element().is_some(),
            };
            let own = translator.axiomatized.remove(&element).unwrap_or_default();
            let texts = match self.encoding {
                Encoding::Axioms => {
                    axioms::theory(&usage, |operation| own.contains(operation), &spelling)
                }
                Encoding::Native => native::definitions(&usage, &spelling),
            };
            self.heading = Some(format!("Viper's operations on {}", spelling.sequence));
            texts.into_iter().for_each(|text| self.emit(Purpose::Statement, usage.origin, text));
        }
        self.heading = (!self.commands.is_empty()).then(|| "The script".into());
    }

    fn usages(&self, terms: &[(Term, Span)]) -> Usages {
        use Operation::*;
        let (translator, mut all) = (&self.translator, Usages::new());
        for &(term, origin) in terms {
            let Some(supplied) = translator.supplied.get(&translator.pool.op(term)) else {
                continue;
            };
            let Usage { operations, on_ranges, .. } = usage(&mut all, &supplied.element, origin);
            let used = if supplied.on_range { on_ranges } else { &mut *operations };
            used.insert(supplied.operation);
            if self.encoding == Encoding::Native {
                continue;
            }
            // What the operation's axioms mention.
            operations.extend([Length, Empty, Index]);
            operations.extend(match supplied.operation {
                Build => &[Append, Singleton][..],
                SameUntil => &[Equal, Take],
                _ => &[],
            });
            for inner in std::iter::successors(supplied.element.element(), |sort| sort.element()) {
                usage(&mut all, inner, origin).operations.extend([Length, Empty, Index, Equal]);
            }
        }
        all
    }
}

/// How the sorts of one family are written.
pub(super) struct Spelling {
    pub sequence: String,
    pub element: String,
    /// What the names of its axioms start with, whatever the seed.
    pub label: String,
    pub is_nested: bool,
}

impl Spelling {
    /// The template with `$S` for the sequence sort, `$E` for the element sort, `$empty`, `$same` for
    /// the equality of elements, and `$label`. What is filled in is not searched again.
    pub fn fill(&self, template: &str) -> String {
        let empty = format!("(as Seq_empty {})", self.sequence);
        let same = if self.is_nested { "Seq_equal" } else { "=" };
        let holes = [
            ("S", &*self.sequence),
            ("E", &self.element),
            ("empty", &empty),
            ("same", same),
            ("label", &self.label),
        ];
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_string();
        for part in parts {
            let filled =
                |(hole, value): &(&str, &str)| Some(format!("{value}{}", part.strip_prefix(hole)?));
            text += &holes.iter().find_map(filled).expect("a known hole");
        }
        text
    }
}

/// `Seq<T>`, as one word that needs no bars.
pub(super) fn label(element: &Sort) -> String {
    let inner = match element {
        Sort::Sequence(inner) => label(inner),
        _ => {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "$_<>.".contains(c);
            let text = element.to_string();
            let words: Vec<&str> =
                text.split(|c| !is_plain(c)).filter(|it| !it.is_empty()).collect();
            words.join("~")
        }
    };
    format!("Seq<{inner}>")
}
