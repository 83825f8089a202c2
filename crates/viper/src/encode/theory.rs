//! Adds what an encoding needs for each sort of sequences, as soon as its element sort is declared,
//! and again whenever a `pop` has taken it away.

use super::{Encoder, axioms, native};
use crate::{Encoding, Purpose, Sort};

#[derive(Default)]
pub(super) struct Theory {
    has_begun: bool,
    level: usize,
    /// The script's sorts that are in scope, each with its arity and its level.
    sorts: Vec<(String, usize, usize)>,
    /// For each family, the level at which its functions were declared.
    declared: Vec<Option<usize>>,
    /// For each family, the level at which its axioms were asserted.
    asserted: Vec<Option<usize>>,
}

impl Theory {
    pub fn is_untouched(&self) -> bool {
        !self.has_begun
    }

    pub fn add_sort(&mut self, name: &str, arity: usize) {
        self.sorts.push((name.into(), arity, self.level));
    }

    pub fn push(&mut self, levels: u32) {
        self.level += levels as usize;
    }

    pub fn pop(&mut self, levels: u32, global_declarations: bool) {
        self.level = self.level.saturating_sub(levels as usize);
        let forget = |entry: &mut Option<usize>| _ = entry.take_if(|level| *level > self.level);
        self.asserted.iter_mut().for_each(forget);
        if !global_declarations {
            self.declared.iter_mut().for_each(forget);
            self.sorts.retain(|&(.., level)| level <= self.level);
        }
    }

    fn knows(&self, sort: &Sort) -> bool {
        let is_declared = match sort {
            Sort::Named(name, arguments) if !matches!(&**name, "Array" | "String") => {
                self.sorts.iter().any(|(it, arity, _)| **it == **name && *arity == arguments.len())
            }
            _ => true,
        };
        is_declared && sort.arguments().iter().all(|inner| self.knows(inner))
    }
}

impl Encoder<'_> {
    pub(super) fn begin_theory(&mut self) {
        let count = self.usage.families.len();
        self.theory.has_begun = true;
        (self.theory.declared, self.theory.asserted) = (vec![None; count], vec![None; count]);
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
        for position in 0..self.usage.families.len() {
            let family = &self.usage.families[position];
            if self.theory.asserted[position].is_some() || !self.theory.knows(&family.element) {
                continue;
            }
            let element = family.element.clone();
            let spelling = self.spelling(&element);
            let family = &self.usage.families[position];
            let (mut texts, origin) = (Vec::new(), family.origin);
            if self.theory.declared[position].is_none() {
                self.theory.declared[position] = Some(self.theory.level);
                texts = match self.encoding {
                    Encoding::Axioms => axioms::declarations(family, &spelling),
                    Encoding::Native => native::definitions(family, &spelling),
                };
            }
            self.theory.asserted[position] = Some(self.theory.level);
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
