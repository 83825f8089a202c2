//! Our axioms of sequences. Each holds of lists, with `Seq_index` unspecified out of range.
//!
//! An operation is described by the length and the elements of its result. Triggers run both ways,
//! from an element of the result to one of an argument and back, since a quantifier of the script may
//! wait for either. Going there and back yields `(i + n) - n`, which Z3 folds to `i`, so that ends.

use entail_logic::Sort;

use super::theory::{Spelling, Usage, label};
use crate::Operation::{self, *};

#[derive(Clone, Debug)]
pub struct Axiom {
    /// Its `:qid`.
    pub name: String,
    pub operation: Operation,
    /// The command that asserts it.
    pub text: String,
}

struct Law {
    name: &'static str,
    /// It is asserted if the script uses all of these.
    about: &'static [Operation],
    /// Each is a letter: `s` and `t` are sequences, `x` and `y` elements, the rest integers.
    variables: &'static str,
    body: &'static str,
    triggers: &'static [&'static str],
}

const fn law(
    name: &'static str,
    about: &'static [Operation],
    variables: &'static str,
    body: &'static str,
    triggers: &'static [&'static str],
) -> Law {
    Law { name, about, variables, body, triggers }
}

#[rustfmt::skip]
const LAWS: &[Law] = &[
    law("length-not-negative", &[Length], "s",
        "(<= 0 (Seq_length s))",
        &["(Seq_length s)"]),
    law("length-of-empty", &[Empty], "",
        "(= (Seq_length $empty) 0)",
        &[]),
    law("only-empty-has-no-length", &[Empty], "s",
        "(=> (= (Seq_length s) 0) (= s $empty))",
        &["(Seq_length s)"]),

    law("singleton", &[Singleton], "x",
        "(and (= (Seq_length (Seq_singleton x)) 1) (= (Seq_index (Seq_singleton x) 0) x))",
        &["(Seq_singleton x)"]),
    law("build", &[Build], "sx",
        "(= (Seq_build s x) (Seq_append s (Seq_singleton x)))",
        &["(Seq_build s x)"]),

    law("length-of-append", &[Append], "st",
        "(= (Seq_length (Seq_append s t)) (+ (Seq_length s) (Seq_length t)))",
        &["(Seq_append s t)"]),
    law("append-empty", &[Append], "st",
        "(and (=> (= s $empty) (= (Seq_append s t) t))
         (=> (= t $empty) (= (Seq_append s t) s)))",
        &["(Seq_append s t)"]),
    law("index-of-append-left", &[Append], "sti",
        "(=> (and (<= 0 i) (< i (Seq_length s)))
        (= (Seq_index (Seq_append s t) i) (Seq_index s i)))",
        &["(Seq_index (Seq_append s t) i)", "(Seq_append s t) (Seq_index s i)"]),
    law("index-of-append-right", &[Append], "sti",
        "(=> (and (<= (Seq_length s) i) (< i (+ (Seq_length s) (Seq_length t))))
        (= (Seq_index (Seq_append s t) i) (Seq_index t (- i (Seq_length s)))))",
        &["(Seq_index (Seq_append s t) i)"]),
    law("index-into-append-right", &[Append], "sti",
        "(=> (and (<= 0 i) (< i (Seq_length t)))
        (= (Seq_index (Seq_append s t) (+ i (Seq_length s))) (Seq_index t i)))",
        &["(Seq_append s t) (Seq_index t i)"]),

    law("length-of-take", &[Take], "sn",
        "(and (=> (<= n 0) (= (Seq_take s n) $empty))
         (=> (<= 0 n (Seq_length s)) (= (Seq_length (Seq_take s n)) n))
         (=> (<= (Seq_length s) n) (= (Seq_take s n) s)))",
        &["(Seq_take s n)"]),
    law("index-of-take", &[Take], "sni",
        "(=> (and (<= 0 i) (< i n) (< i (Seq_length s)))
        (= (Seq_index (Seq_take s n) i) (Seq_index s i)))",
        &["(Seq_index (Seq_take s n) i)", "(Seq_take s n) (Seq_index s i)"]),

    law("length-of-drop", &[Drop], "sn",
        "(and (=> (<= n 0) (= (Seq_drop s n) s))
         (=> (<= 0 n (Seq_length s)) (= (Seq_length (Seq_drop s n)) (- (Seq_length s) n)))
         (=> (<= (Seq_length s) n) (= (Seq_drop s n) $empty)))",
        &["(Seq_drop s n)"]),
    law("index-of-drop", &[Drop], "sni",
        "(=> (and (< 0 n) (<= 0 i) (< (+ i n) (Seq_length s)))
        (= (Seq_index (Seq_drop s n) i) (Seq_index s (+ i n))))",
        &["(Seq_index (Seq_drop s n) i)"]),
    law("index-into-drop", &[Drop], "sni",
        "(=> (and (< 0 n) (<= n i) (< i (Seq_length s)))
        (= (Seq_index (Seq_drop s n) (- i n)) (Seq_index s i)))",
        &["(Seq_drop s n) (Seq_index s i)"]),

    law("update", &[Update], "six",
        "(and (= (Seq_length (Seq_update s i x)) (Seq_length s))
         (ite (and (<= 0 i) (< i (Seq_length s)))
              (= (Seq_index (Seq_update s i x) i) x)
              (= (Seq_update s i x) s)))",
        &["(Seq_update s i x)"]),
    law("index-of-update", &[Update], "sixj",
        "(=> (and (<= 0 j) (< j (Seq_length s)) (not (= i j)))
        (= (Seq_index (Seq_update s i x) j) (Seq_index s j)))",
        &["(Seq_index (Seq_update s i x) j)", "(Seq_update s i x) (Seq_index s j)"]),

    law("member-has-index", &[Contains], "sx",
        "(=> (Seq_contains s x)
        (exists ((i Int)) (! (and (<= 0 i) (< i (Seq_length s)) (= (Seq_index s i) x))
          :qid $label.member-has-index.witness)))",
        &["(Seq_contains s x)"]),
    law("index-is-member", &[Contains], "si",
        "(=> (and (<= 0 i) (< i (Seq_length s))) (Seq_contains s (Seq_index s i)))",
        &["(Seq_index s i)"]),
    law("non-member-has-no-index", &[Contains], "sxi",
        "(=> (and (<= 0 i) (< i (Seq_length s)) ($same (Seq_index s i) x)) (Seq_contains s x))",
        &["(Seq_contains s x) (Seq_index s i)"]),

    law("equal-is-identity", &[Equal], "st",
        "(= (Seq_equal s t) (= s t))",
        &["(Seq_equal s t)"]),
    law("extensionality", &[Equal], "st",
        "(or (Seq_equal s t)
        (not (= (Seq_length s) (Seq_length t)))
        (exists ((i Int))
          (! (and (<= 0 i) (< i (Seq_length s)) (not ($same (Seq_index s i) (Seq_index t i))))
          :qid $label.extensionality.witness)))",
        &["(Seq_equal s t)"]),

    law("sameuntil", &[SameUntil], "stn",
        "(= (Seq_sameuntil s t n) (Seq_equal (Seq_take s n) (Seq_take t n)))",
        &["(Seq_sameuntil s t n)"]),

    law("length-of-range", &[Range], "mn",
        "(= (Seq_length (Seq_range m n)) (ite (< m n) (- n m) 0))",
        &["(Seq_range m n)"]),
    law("index-of-range", &[Range], "mni",
        "(=> (and (<= 0 i) (< (+ m i) n)) (= (Seq_index (Seq_range m n) i) (+ m i)))",
        &["(Seq_index (Seq_range m n) i)"]),
    law("member-of-range", &[Range, Contains], "mni",
        "(= (Seq_contains (Seq_range m n) i) (and (<= m i) (< i n)))",
        &["(Seq_contains (Seq_range m n) i)"]),
];

impl Law {
    fn assertion(&self, spelling: &Spelling) -> String {
        if self.variables.is_empty() {
            return spelling.fill(&format!("(assert {})", self.body));
        }
        let declared = self.variables.chars().map(|letter| match letter {
            's' | 't' => format!("({letter} $S)"),
            'x' | 'y' => format!("({letter} $E)"),
            _ => format!("({letter} Int)"),
        });
        let variables = declared.collect::<Vec<_>>().join(" ");
        let mut text = format!("(assert (forall ({variables}) (!\n    {}", self.body);
        for trigger in self.triggers {
            text += &format!("\n    :pattern ({trigger})");
        }
        spelling.fill(&format!("{text}\n    :qid $label.{})))", self.name))
    }
}

/// All our axioms of sequences of `element`, each as `read_script` takes it.
pub fn axioms(element: &Sort) -> Vec<Axiom> {
    let spelling = Spelling {
        sequence: Sort::sequence(element.clone()).to_string(),
        element: element.to_string(),
        label: label(element),
        is_nested: element.element().is_some(),
    };
    let applies = |law: &&Law| *element == Sort::Int || !law.about.contains(&Range);
    let axiom = |law: &Law| Axiom {
        name: format!("{}.{}", spelling.label, law.name),
        operation: law.about[0],
        text: law.assertion(&spelling),
    };
    LAWS.iter().filter(applies).map(axiom).collect()
}

/// Declares the operations in use, and asserts the axioms of those that have none in the script.
pub(super) fn theory(
    usage: &Usage,
    has_own: impl Fn(&Operation) -> bool,
    spelling: &Spelling,
) -> Vec<String> {
    let marker = Sort::Declared(String::from("$E").into());
    let declaration = |operation: &Operation| {
        let (parameters, result) = operation.signature(&marker);
        let parameters = parameters.iter().map(Sort::to_string).collect::<Vec<_>>().join(" ");
        let text = format!("(declare-fun Seq_{} ({parameters}) {result})", operation.name());
        spelling.fill(&text.replace("(Seq $E)", "$S"))
    };
    let is_needed = |law: &&Law| {
        law.about.iter().all(|operation| usage.operations.contains(operation))
            && !has_own(&law.about[0])
    };
    let assertions = LAWS.iter().filter(is_needed).map(|law| law.assertion(spelling));
    usage.operations.iter().map(declaration).chain(assertions).collect()
}

/// The uninterpreted sort of the sequences of a sort.
pub(super) fn sort(element: &Sort) -> Sort {
    Sort::Declared(format!("Seq<{}>", element.to_string().replace('|', "'")).into())
}
