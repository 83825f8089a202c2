//! A name with a dot that looks like a part of a string, a sequence or a datatype's value.

use rustc_hash::FxHashSet;

use super::doubt;
use crate::infix::lexer::{Kind, Token};
use crate::{Fault, Pool, Sort};

pub(in crate::infix) fn of_fields(pool: &Pool, tokens: &[Token]) -> Vec<Fault> {
    let mut seen = FxHashSet::default();
    let doubted = |token: &Token<'_>, name: &str| {
        let (owner, _) = name.split_once('.')?;
        let hint = match pool.signature(pool.lookup(owner)?).sort {
            Sort::Datatype(_) => format!("apply the selector, as in `field({owner})`"),
            Sort::String => format!("use a function, as in `str.len({owner})`"),
            Sort::Sequence(_) => format!("use a function, as in `seq.len({owner})`"),
            _ => return None,
        };
        pool.lookup(name)?;
        let message =
            format!("`{name}` is a name of its own here, and has nothing to do with `{owner}`");
        Some(doubt(token.span, message, hint))
    };
    let first_use = |token: &Token<'_>| match token.kind {
        Kind::Name(name) if name.contains('.') && seen.insert(name.to_string()) => {
            doubted(token, name)
        }
        _ => None,
    };
    tokens.iter().filter_map(first_use).collect()
}
