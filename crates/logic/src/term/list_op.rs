//! The operators on strings, sequences and regular expressions: their names and their sorts.

use super::Sort;

/// What strings and sequences have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ListOp {
    Concat,
    Length,
    At,
    Extract,
    Contains,
    IndexOf,
    PrefixOf,
    SuffixOf,
    Replace,
    ReplaceAll,
}

/// What only strings have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TextOp {
    Less,
    AtMost,
    ToInt,
    FromInt,
    ToCode,
    FromCode,
    Matches,
    ToRegex,
    None,
    All,
    AnyCharacter,
    Concat,
    Union,
    Intersection,
    Difference,
    Complement,
    Star,
    Plus,
    Optional,
    Range,
    /// At least and at most so many times.
    Loop(u16, u16),
}

/// Each with its names on strings and on sequences.
#[rustfmt::skip]
pub(super) const LIST_NAMES: &[(ListOp, &str, &str)] = {
    use ListOp::*;
    &[
        (Concat, "str.++", "seq.++"), (Length, "str.len", "seq.len"), (At, "str.at", "seq.at"),
        (Extract, "str.substr", "seq.extract"), (Contains, "str.contains", "seq.contains"),
        (IndexOf, "str.indexof", "seq.indexof"), (PrefixOf, "str.prefixof", "seq.prefixof"),
        (SuffixOf, "str.suffixof", "seq.suffixof"), (Replace, "str.replace", "seq.replace"),
        (ReplaceAll, "str.replace_all", "seq.replace_all"),
    ]
};

/// The standard name comes first. Then come those of SMT-LIB 2.5, and those that infix can spell.
#[rustfmt::skip]
pub(super) const TEXT_NAMES: &[(TextOp, &[&str])] = {
    use TextOp::*;
    &[
        (Less, &["str.<"]), (AtMost, &["str.<="]), (ToInt, &["str.to_int", "str.to.int"]),
        (FromInt, &["str.from_int", "int.to.str"]), (ToCode, &["str.to_code"]),
        (FromCode, &["str.from_code"]), (Matches, &["str.in_re", "str.in.re"]),
        (ToRegex, &["str.to_re", "str.to.re"]), (None, &["re.none", "re.nostr"]), (All, &["re.all"]),
        (AnyCharacter, &["re.allchar"]), (Concat, &["re.++", "re.concat"]), (Union, &["re.union"]),
        (Intersection, &["re.inter"]), (Difference, &["re.diff"]), (Complement, &["re.comp"]),
        (Star, &["re.*", "re.star"]), (Plus, &["re.+", "re.plus"]), (Optional, &["re.opt"]),
        (Range, &["re.range"]),
    ]
};

impl ListOp {
    /// The sorts of so many operands and of the result, on lists of this sort.
    pub(crate) fn signature(self, list: &Sort, count: usize) -> (Vec<Sort>, Sort) {
        let lists = |count| vec![list.clone(); count];
        let then_numbers = |first, numbers| [lists(first), vec![Sort::Int; numbers]].concat();
        match self {
            ListOp::Concat => (lists(count.max(2)), list.clone()),
            ListOp::Length => (lists(1), Sort::Int),
            ListOp::At => (then_numbers(1, 1), list.clone()),
            ListOp::Extract => (then_numbers(1, 2), list.clone()),
            ListOp::Contains | ListOp::PrefixOf | ListOp::SuffixOf => (lists(2), Sort::Bool),
            ListOp::IndexOf => (then_numbers(2, 1), Sort::Int),
            ListOp::Replace | ListOp::ReplaceAll => (lists(3), list.clone()),
        }
    }
}

impl TextOp {
    pub(crate) fn signature(self, count: usize) -> (Vec<Sort>, Sort) {
        use Sort::{Bool, Int, Regex, String};
        use TextOp::*;
        match self {
            Less | AtMost => (vec![String; 2], Bool),
            ToInt | ToCode => (vec![String], Int),
            FromInt | FromCode => (vec![Int], String),
            Matches => (vec![String, Regex], Bool),
            ToRegex => (vec![String], Regex),
            None | All | AnyCharacter => (Vec::new(), Regex),
            Concat | Union | Intersection => (vec![Regex; count.max(2)], Regex),
            Difference => (vec![Regex; 2], Regex),
            Complement | Star | Plus | Optional | Loop(..) => (vec![Regex], Regex),
            Range => (vec![String; 2], Regex),
        }
    }

    /// A name that is one word in infix.
    pub(crate) fn word(self) -> Option<&'static str> {
        match self {
            TextOp::Concat | TextOp::Star | TextOp::Plus => {
                TEXT_NAMES.iter().find(|(op, _)| *op == self)?.1.last().copied()
            }
            _ => Option::None,
        }
    }
}
