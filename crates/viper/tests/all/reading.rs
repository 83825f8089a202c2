//! The reader of SMT-LIB scripts.

use entail_viper::{Encoding, Operation, encode, read_script};

use crate::script_of;

const DECLARED: &str = "(declare-const s (Seq Int)) (declare-const flags (Seq Bool))\n";

const TODAY: &str = "\
; Déjà vu: each operation once.
(declare-const s Seq<Int>)
(assert (Seq_equal (Seq_append (as Seq_empty Seq<Int>) (Seq_singleton 1)) (Seq_build s 2)))
(assert (Seq_contains (Seq_update (Seq_range 0 3) 1 (Seq_length s)) (Seq_index s 0)))
(assert (Seq_sameuntil (Seq_take s 1) (Seq_drop s 1) 1))
(check-sat)
";

fn encoded(text: &str) -> [String; 2] {
    [Encoding::Axioms, Encoding::Native].map(|it| encode(&script_of(text), it, None).text())
}

#[test]
fn all_operations_are_read_in_both_spellings() {
    let script = script_of(TODAY);
    let roots: Vec<_> = script.assertions_at(0).into_iter().map(|(term, _)| term).collect();
    let terms = script.pool.postorder(&roots).into_iter();
    let mut operations: Vec<_> =
        terms.filter_map(|it| Some(Operation::of(&script.pool, it)?.0)).collect();
    operations.sort();
    assert_eq!(operations, Operation::ALL);

    let old = TODAY.replace("(as Seq_empty Seq<Int>)", "($Seq.empty<Int>)");
    assert_eq!(encoded(&old.replace("Seq_", "$Seq.").replace("Seq<", "$Seq<")), encoded(TODAY));
    assert_eq!(encoded(&TODAY.replace("Seq<Int>", "(Seq Int)")), encoded(TODAY));
    assert_eq!(encoded(&TODAY.replace("(as Seq_empty Seq<Int>)", "Seq_empty")), encoded(TODAY));
}

#[test]
fn text_as_people_save_it_reads_the_same() {
    let saved = [
        TODAY.replace('\n', "\r\n"),
        TODAY.replace('\n', "\r"),
        TODAY.replace(' ', "\t"),
        TODAY.replace(' ', "\u{a0}"),
        format!("\u{feff}{}", TODAY.trim_end()),
    ];
    for text in saved {
        assert_eq!(encoded(&text), encoded(TODAY), "{text:?}");
    }
}

#[test]
fn errors_are_reported_at_their_place() {
    #[rustfmt::skip]
    let cases = [
        ("(assert (= s (Seq_take 3)))", "(Seq_take 3)", "takes 2 arguments, but has 1"),
        ("(assert (= s (Seq_take 3 s)))", "3", "expects a sequence here, but this is Int"),
        ("(assert (= s (Seq_take s true)))", "true", "expects Int here, but this is Bool"),
        ("(assert (= s (Seq_append s flags)))", "flags", "expects (Seq Int) here"),
        ("(assert (Seq_contains flags 1))", "1", "expects Bool here"),
        ("(assert (= s (Seq_range 0 1.5)))", "1.5", "expects Int here"),
        ("(assert (Seq_length s))", "(Seq_length s)", "expected a formula"),
        ("(assert (= s flags))", "flags", "(Seq Bool)"),
        ("(assert (< s 1))", "s", "(Seq Int)"),
        ("(assert (= flags ($Seq.empty<Int>)))", "($Seq.empty<Int>)", "(Seq Int)"),
        ("(assert (= s (as Seq_empty Int)))", "(as Seq_empty Int)", "expects a sequence"),
        ("(assert (= 0 (Seq_length Seq_empty)))", "Seq_empty", "tells the sort"),
        ("(assert (= s (Seq_reverse s)))", "Seq_reverse", "not one of Viper's operations"),
        ("(assert (= s (seq.at s 0)))", "seq.at", "not supported"),
        ("(assert (= s t))", "t", "not declared"),
        ("(assert (s 1))", "(s 1)", "takes 0 arguments"),
        ("(assert (forall ((f Int)) (f 1)))", "f", "is not a function"),
        ("(assert (forall ((i Int)) (! true :pattern ((Seq_index i i)))))", "i", "a sequence"),
        ("(assert (forall ((i Int)) (! (> i 0) :named n)))", "n", "bound variable"),
        ("(declare-const s (Seq Int))", "s", "already declared"),
        ("(declare-const s Int) (assert (= s s))", "s", "several sorts"),
        ("(declare-const t Seq<Node>)", "Seq<Node>", "unknown sort `Node`"),
        ("(declare-const t (Seq Int Int))", "(Seq Int Int)", "expected (Seq SORT)"),
        ("(declare-const t (Seq RegLan))", "RegLan", "not supported"),
        ("(declare-fun Seq_length ((Seq Int)) Bool)", "Seq_length", "((Seq Int)) Int"),
        ("(define-fun Seq_length ((s (Seq Int))) Int 0)", "Seq_length", "cannot be defined"),
        ("(define-sort Seq<Int> () Int)", "Seq<Int>", "built in"),
        ("(declare-datatypes ((P 1)) ((par (T) ((p (x T))))))", "P", "with parameters"),
        ("(push) (declare-const x Int) (pop) (assert (= x 1))", "x", "not declared"),
        ("(pop)", "(pop)", "more levels"),
        ("(push 4000000000)", "(push 4000000000)", "at most"),
        ("(set-option :global-decls true)", ":global-decls", "before all declarations"),
        ("(maximize 1)", "maximize", "not supported"),
        ("(include \"other.smt2\")", "include", "refused"),
        ("(set-option :regular-output-channel \"out\")", ":regular-output-channel", "refused"),
        ("(declare-const |a\\| Int)", "|a\\|", "backslash"),
    ];
    for (command, blamed, message) in cases {
        let text = format!("{DECLARED}{command}");
        let fault = read_script(&text).expect_err(command);
        assert!(fault.span.start >= DECLARED.len(), "{command}");
        assert_eq!(fault.span.of(&text), blamed, "{command}");
        assert!(fault.message.contains(message), "{command}: {}", fault.message);
    }
}

#[test]
fn deep_terms_take_no_stack_and_huge_sorts_are_refused() {
    let [_, native] =
        encoded(&format!("(assert {}true{})", "(not ".repeat(20_000), ")".repeat(20_000)));
    assert_eq!(native.matches("(not ").count(), 20_000);
    let doubling = (0..60).map(|n| format!("(define-sort S{} () (Array S{n} S{n}))", n + 1));
    let text = format!("(define-sort S0 () Int){}", doubling.collect::<String>());
    assert!(read_script(&text).unwrap_err().message.contains("characters long"));
}

#[test]
fn damaged_scripts_never_panic() {
    let text = format!("{}{TODAY}", crate::translating::LOG.replace("(pop)", ""));
    let spaced = text.replace('(', "( ").replace(')', " )").replace('\n', " \n ");
    let tokens: Vec<&str> = spaced.split(' ').filter(|token| !token.is_empty()).collect();
    let words: Vec<usize> = (0..tokens.len()).filter(|&at| !"()\n".contains(tokens[at])).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..400 {
        let mut damaged = tokens.clone();
        let [at, other] = [(); 2].map(|()| words[random.usize(..words.len())]);
        damaged[at] = ["", "()", tokens[other]][random.usize(..3)];
        let damaged = damaged.join(" ");
        match read_script(&damaged) {
            Ok(_) => drop(encoded(&damaged)),
            Err(_) => refused += 1,
        }
    }
    assert!((100..400).contains(&refused), "{refused}");
}

#[test]
fn only_laws_of_lists_count_as_a_preamble() {
    let declared = "(declare-sort Seq<Int> 0) (declare-fun Seq_length (Seq<Int>) Int)
        (declare-fun Seq_add (Int Int) Int) (declare-fun f (Seq<Int>) Int)";
    let law =
        |body| format!("(assert (forall ((s Seq<Int>)) (! {body} :pattern ((Seq_length s)))))");
    let true_law = law("(<= 0 (Seq_length s))");
    let helped = law("(= (Seq_add (Seq_length s) 0) (Seq_length s))");
    let cases = [
        (format!("{declared}{true_law}"), 1),
        (format!("{declared}{helped}"), 1),
        (format!("{declared}{helped} (assert (= (Seq_add 1 0) 2))"), 0),
        (format!("{declared}(push){true_law}"), 0),
        (format!("{declared}{}", law("(< 0 (Seq_length s))")), 0),
        (format!("{declared}{}", law("(< (Seq_length s) 1000)")), 0),
        (format!("{declared}{}", law("(= (f s) (Seq_length s))")), 0),
        (true_law, 0),
    ];
    for (text, count) in cases {
        assert_eq!(script_of(&text).preamble.len(), count, "{text}");
    }
}
