//! Where the dialects give one spelling two meanings, the rest of the text tells which is meant.

use rustc_hash::FxHashSet;

use super::lexer::{Class, Token};
use super::types::machine_integer;

/// Only Kind 2 has these.
const KIND2: &str = "imported datatype subtype history frame any choose forall exists reachable \
    lemma decreases int8 int16 int32 int64 uint8 uint16 uint32 uint64 sint uint @ ==> ' <<";

#[derive(Clone, Copy, Default)]
pub(crate) struct Dialect {
    /// Array types are written `int[3]`, as only JKind reads them, and never `int^3`.
    pub has_jkind_arrays: bool,
    /// It has `current`, and so the precedences of Lustre V4.
    pub is_v4: bool,
    /// It has one of Kind 2's extensions.
    pub is_kind2: bool,
    pub has_quantifier: bool,
    pub has_sets: bool,
    /// It has a tuple type or `.%`.
    pub has_tuples: bool,
    pub has_quoted_tuples: bool,
    /// It compares what is in braces, where no type need tell a set from a tuple.
    pub compares_braces: bool,
}

/// The words that the text uses as names. Most keywords are keywords only in other texts, since
/// each is a name in some dialect.
pub(super) fn used_as_names<'a>(tokens: &[Token<'a>]) -> FxHashSet<&'a str> {
    let is_name = |[before, word, after]: &[Token; 3]| {
        let is_declared =
            ["node", "function", "imported"].iter().any(|it| before.is(it)) && after.is("(");
        // A type can stand before these signs too.
        let starts_a_declaration =
            ["(", ";", "{", "var", "const", "type"].iter().any(|it| before.is(it));
        let is_type =
            machine_integer(word.text).is_some() && !after.is(":") && !starts_a_declaration;
        word.class == Class::Word
            && (is_declared || !is_type && [":", ",", "=", "}"].iter().any(|it| after.is(it)))
    };
    tokens.array_windows().filter(|it| is_name(it)).map(|[_, word, _]| word.text).collect()
}

impl Dialect {
    /// What the words alone tell. The parser adds the rest.
    pub(super) fn of(tokens: &[Token], names: &FxHashSet<&str>) -> Dialect {
        let words = tokens.iter().filter(|it| it.class != Class::Text).map(|it| it.text);
        let keywords: FxHashSet<&str> = words.filter(|it| !names.contains(it)).collect();
        Dialect {
            is_v4: keywords.contains("current"),
            is_kind2: KIND2.split_whitespace().any(|it| keywords.contains(it)),
            has_quantifier: keywords.contains("forall") || keywords.contains("exists"),
            has_tuples: keywords.contains(".%"),
            has_quoted_tuples: keywords.contains("'"),
            ..Dialect::default()
        }
    }
}
