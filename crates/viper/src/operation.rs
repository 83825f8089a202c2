//! Viper's operations on sequences: their spellings and their sorts.

use entail_logic::{Op, Pool, Sort, Symbol, Term};

/// In a pool, an operation is a function whose name starts so. No script can write such a name.
const MARK: &str = "|";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operation {
    Length,
    Empty,
    Singleton,
    Append,
    Build,
    Index,
    Take,
    Drop,
    Update,
    Contains,
    Equal,
    Range,
    SameUntil,
}

/// A place in an operation's signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Slot {
    Sequence,
    Element,
    Int,
    Bool,
}

impl Slot {
    fn sort(self, element: &Sort) -> Sort {
        match self {
            Slot::Sequence => Sort::sequence(element.clone()),
            Slot::Element => element.clone(),
            Slot::Int => Sort::Int,
            Slot::Bool => Sort::Bool,
        }
    }
}

impl Operation {
    #[rustfmt::skip]
    pub const ALL: [Operation; 13] = {
        use Operation::*;
        [Length, Empty, Singleton, Append, Build, Index, Take, Drop, Update, Contains, Equal, Range,
         SameUntil]
    };

    /// What follows `Seq_` or `$Seq.`.
    pub fn name(self) -> &'static str {
        match self {
            Operation::Length => "length",
            Operation::Empty => "empty",
            Operation::Singleton => "singleton",
            Operation::Append => "append",
            Operation::Build => "build",
            Operation::Index => "index",
            Operation::Take => "take",
            Operation::Drop => "drop",
            Operation::Update => "update",
            Operation::Contains => "contains",
            Operation::Equal => "equal",
            Operation::Range => "range",
            Operation::SameUntil => "sameuntil",
        }
    }

    /// The operation that a name spells, and the element sort if the name holds it, as
    /// `$Seq.empty<Int>` does.
    pub(crate) fn spelled(name: &str) -> Option<(Operation, Option<&str>)> {
        let rest = without_prefix(name)?;
        let (word, element) = match rest.split_once('<') {
            Some((word, element)) => (word, Some(element.strip_suffix('>')?)),
            None => (rest, None),
        };
        Some((Operation::ALL.into_iter().find(|operation| operation.name() == word)?, element))
    }

    pub(crate) fn symbol(self, pool: &mut Pool, element: &Sort) -> Symbol {
        let (parameters, result) = self.signature(element);
        pool.overload(&format!("{MARK}{}", self.name()), &parameters, result)
    }

    /// The operation that the term applies, and the element sort.
    pub fn of(pool: &Pool, term: Term) -> Option<(Operation, &Sort)> {
        let Op::Apply(symbol) = pool.op(term) else { return None };
        let signature = pool.signature(symbol);
        let word = signature.name.strip_prefix(MARK)?;
        let operation = Operation::ALL.into_iter().find(|operation| operation.name() == word)?;
        Some((
            operation,
            operation.sequence(&signature.parameters, Some(&signature.sort))?.element()?,
        ))
    }

    /// Of these sorts of the arguments and the result, the first that must be the sequence's.
    pub(crate) fn sequence<'s>(
        self,
        arguments: &'s [Sort],
        result: Option<&'s Sort>,
    ) -> Option<&'s Sort> {
        if self.slots().0.first() == Some(&Slot::Sequence) { arguments.first() } else { result }
    }

    fn slots(self) -> (&'static [Slot], Slot) {
        use Slot::*;
        match self {
            Operation::Length => (&[Sequence], Int),
            Operation::Empty => (&[], Sequence),
            Operation::Singleton => (&[Element], Sequence),
            Operation::Append => (&[Sequence, Sequence], Sequence),
            Operation::Build => (&[Sequence, Element], Sequence),
            Operation::Index => (&[Sequence, Int], Element),
            Operation::Take | Operation::Drop => (&[Sequence, Int], Sequence),
            Operation::Update => (&[Sequence, Int, Element], Sequence),
            Operation::Contains => (&[Sequence, Element], Bool),
            Operation::Equal => (&[Sequence, Sequence], Bool),
            Operation::Range => (&[Int, Int], Sequence),
            Operation::SameUntil => (&[Sequence, Sequence, Int], Bool),
        }
    }

    /// The sorts of the arguments and of the result, over sequences of `element`.
    pub fn signature(self, element: &Sort) -> (Vec<Sort>, Sort) {
        let (parameters, result) = self.slots();
        (parameters.iter().map(|slot| slot.sort(element)).collect(), result.sort(element))
    }
}

/// What follows today's prefix or 2017's.
pub(crate) fn without_prefix(name: &str) -> Option<&str> {
    name.strip_prefix("Seq_").or_else(|| name.strip_prefix("$Seq."))
}

/// The word of a function with which Silicon's axioms guide their triggers or name a witness.
pub(crate) fn helper(pool: &Pool, term: Term) -> Option<&str> {
    let Op::Apply(symbol) = pool.op(term) else { return None };
    let helpers = ["add", "sub", "skolem", "skolem_diff", "contains_trigger"];
    let signature = pool.signature(symbol);
    without_prefix(&signature.name).filter(|word| signature.overloaded && helpers.contains(word))
}
