//! Adds what an encoding needs for each sort of sequences, as soon as its element sort is declared,
//! and again whenever a `pop` has taken it away.

use super::{Encoder, axioms, native};
use crate::{Encoding, Purpose, Sort};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct Theory {
    level: usize,
    /// The script's sorts that are in scope, each with its arity.
    sorts: FxHashMap<String, usize>,
    /// The same sorts, each with its level, the latest last.
    sort_trail: Vec<(usize, String)>,
    /// For the name of a sort, the families whose elements mention it.
    dependents: FxHashMap<String, Vec<usize>>,
    /// The families that may have become due.
    candidates: BTreeSet<usize>,
    /// The families whose functions are declared.
    declared: FxHashSet<usize>,
    /// The families whose axioms are in force, each with its level, the latest last.
    asserted: Vec<(usize, usize)>,
}

impl Theory {
    pub fn add_sort(&mut self, name: &str, arity: usize) {
        self.sorts.insert(name.into(), arity);
        self.sort_trail.push((self.level, name.into()));
        self.candidates.extend(self.dependents.get(name).into_iter().flatten());
    }

    pub fn push(&mut self, levels: u32) {
        self.level += levels as usize;
    }

    pub fn pop(&mut self, levels: u32, global_declarations: bool) {
        self.level = self.level.saturating_sub(levels as usize);
        while let Some((_, family)) = self.asserted.pop_if(|(level, _)| *level > self.level) {
            if global_declarations {
                self.candidates.insert(family);
            } else {
                self.declared.remove(&family);
            }
        }
        let is_gone =
            |(level, _): &mut (usize, String)| *level > self.level && !global_declarations;
        while let Some((_, name)) = self.sort_trail.pop_if(is_gone) {
            self.sorts.remove(&name);
        }
    }

    fn knows(&self, sort: &Sort) -> bool {
        declared_parts(sort).iter().all(|(name, arity)| self.sorts.get(*name) == Some(arity))
    }
}

/// The sorts within this one that the script has to declare, each with its arity.
fn declared_parts(sort: &Sort) -> Vec<(&str, usize)> {
    let mut parts: Vec<_> = sort.arguments().iter().flat_map(declared_parts).collect();
    if let Sort::Named(name, arguments) = sort
        && !matches!(&**name, "Array" | "String")
    {
        parts.push((name, arguments.len()));
    }
    parts
}

impl Encoder<'_> {
    pub(super) fn begin_theory(&mut self) {
        let count = self.usage.families.len();
        self.theory.candidates.extend(0..count);
        for (position, family) in self.usage.families.iter().enumerate() {
            for (name, _) in declared_parts(&family.element) {
                self.theory.dependents.entry(name.into()).or_default().push(position);
            }
        }
        if self.encoding == Encoding::Axioms && count > 0 {
            // These need no element sort, and a datatype may hold sequences of itself.
            self.heading = Some("The sorts of sequences".into());
            for position in 0..count {
                let family = &self.usage.families[position];
                let (sort, origin) = (Sort::sequence(family.element.clone()), family.origin);
                let text = format!("(declare-sort {} 0)", self.sort(&sort));
                self.emit(Purpose::Statement, origin, text);
            }
        }
        self.heading = (!self.commands.is_empty()).then(|| "The script".into());
        self.supply_theory();
    }

    pub(super) fn supply_theory(&mut self) {
        for position in std::mem::take(&mut self.theory.candidates) {
            let family = &self.usage.families[position];
            if !self.theory.knows(&family.element) {
                continue;
            }
            let element = family.element.clone();
            let spelling = self.spelling(&element);
            let family = &self.usage.families[position];
            let (mut texts, origin) = (Vec::new(), family.origin);
            if self.theory.declared.insert(position) {
                texts = match self.encoding {
                    Encoding::Axioms => axioms::declarations(family, &spelling),
                    Encoding::Native => native::definitions(family, &spelling),
                };
            }
            self.theory.asserted.push((self.theory.level, position));
            if self.encoding == Encoding::Axioms {
                texts.extend(axioms::assertions(family, &spelling));
            }
            if !texts.is_empty() {
                self.heading = Some(format!("Viper's operations on {}", spelling.sequence));
                texts.into_iter().for_each(|text| self.emit(Purpose::Statement, origin, text));
                self.heading = Some("The script".into());
            }
        }
    }

    fn spelling(&mut self, element: &Sort) -> Spelling {
        Spelling {
            sequence: self.sort(&Sort::sequence(element.clone())),
            element: self.sort(element),
            label: label(element),
            is_nested: element.element().is_some(),
        }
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
        Sort::Seq(inner) => label(inner),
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
