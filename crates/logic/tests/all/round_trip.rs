//! Printing and reading again keeps the meaning, and other solvers read what is printed.

use entail_logic::random::{
    Generator, STRUCTURES, all_models, applications_to_literals, structured_formula, value_table,
};
use entail_logic::smtlib::{self, Reader, Syntax};
use entail_logic::{Evaluator, Model, Op, Pool, Term, Value, infix};

use crate::common::{DECLARATIONS, read, read_into, warnings, whole_infix};
use crate::peers;

/// Brute force decides quantifiers only over the sorts of these seeds.
fn is_finite(seed: u64) -> bool {
    matches!(seed % 6, 0 | 1 | 3)
}

fn random_formula(seed: u64, quantifiers: u32) -> (Pool, Vec<Term>, Term) {
    let mut pool = Pool::new();
    let mut generator = Generator::new(&mut pool, seed, &Generator::usual_sorts(seed));
    let formula = match quantifiers {
        0 => generator.formula(&mut pool, 5),
        depth => generator.quantified(&mut pool, depth),
    };
    (pool, generator.variables, formula)
}

fn check_meaning_is_kept(seed: u64, quantifiers: u32) {
    let (mut pool, variables, formula) = random_formula(seed, quantifiers);
    let models: Vec<Model> = all_models(&pool, &variables).into_iter().step_by(7).collect();
    let expected = value_table(&pool, &models, formula);
    assert!(expected.iter().all(Option::is_some), "seed {seed}");
    for text in [smtlib::script(&pool, formula), whole_infix(&pool, formula, 20 + seed as usize)] {
        assert_eq!(warnings(&text), [], "seed {seed}:\n{text}");
        let again = read_into(&mut pool, &text);
        assert!(value_table(&pool, &models, again) == expected, "seed {seed}:\n{text}");
    }
}

#[test]
fn random_formulas_keep_their_meaning() {
    (0..600).for_each(|seed| check_meaning_is_kept(seed, 0));
}

#[test]
fn quantifiers_keep_their_meaning_though_names_clash() {
    (0..120).filter(|&seed| is_finite(seed)).for_each(|seed| check_meaning_is_kept(seed, 3));
}

#[test]
fn every_operator_and_value_reads_back() {
    for text in (0..21).flat_map(applications_to_literals) {
        let (mut pool, syntax) = (Pool::new(), Syntax::parse(&text).unwrap());
        let term = Reader::new(&mut pool).term(syntax.top_level().next().unwrap()).unwrap();
        let Some(value) = Evaluator::new(Model::default()).value(&pool, term).cloned() else {
            continue;
        };
        assert_eq!(smtlib::read_value(&value.to_string()).as_ref(), Some(&value));
        let shown = infix::value_text(&value);
        assert_eq!(infix::read_value(&shown, &value.sort()).as_ref(), Some(&value), "{shown}");

        let literal = pool.literal(value);
        let equation = pool.app(Op::Eq, &[term, literal]);
        for printed in [smtlib::script(&pool, equation), whole_infix(&pool, equation, 80)] {
            assert_eq!(warnings(&printed), [], "{printed}");
            let (pool, again) = read(&printed);
            let truth = Evaluator::new(Model::default()).value(&pool, again).cloned();
            assert_eq!(truth, Some(Value::Bool(true)), "{text}\n{printed}");
        }
    }
}

#[test]
fn datatypes_strings_and_sequences_read_back() {
    let values = [
        "(let ((n 1) (w \"aba\") (s (seq.unit 1)) (l (cons 2 l)) (t (node red w (seq.unit t)))) $)",
        "$",
    ];
    for (seed, frame) in (0..800).zip(values.iter().cycle()) {
        let text = frame.replace('$', &structured_formula(seed, 3));
        let (mut pool, formula) = read(&format!("{STRUCTURES} (assert {text})"));
        let truth = |pool: &Pool, term| Evaluator::new(Model::default()).truth(pool, term);
        let (expected, script) = (truth(&pool, formula), smtlib::script(&pool, formula));
        let (own_pool, again) = read(&script);
        assert!(expected.is_some() && truth(&own_pool, again) == expected, "{script}");
        // Infix cannot declare a datatype, nor tell the sort of a lone `nil` or `seq.empty`.
        let shown = whole_infix(&pool, formula, 80);
        match entail_logic::read_formula(&mut pool, &shown) {
            Ok(again) => assert_eq!(truth(&pool, again.term), expected, "{shown}"),
            Err(error) => {
                assert!(shown.contains("nil") || shown.contains("seq.empty"), "{error}\n{shown}")
            }
        }
    }
}

#[test]
fn structured_values_read_back() {
    let (pool, _) = read(STRUCTURES);
    for (text, shown) in [
        ("(cons (- 1) (cons 2 (as nil (List Int))))", "cons(-1, cons(2, nil))"),
        (
            "(node red \"a,)\"\"\" (seq.++ (seq.unit leaf) (seq.unit leaf)))",
            "node(red, \"a,)\\\"\", Seq(leaf, leaf))",
        ),
        ("(seq.unit (as seq.empty (Seq Real)))", "Seq(Seq())"),
    ] {
        let value = smtlib::read_value_in(&pool, text).expect(text);
        assert_eq!((value.to_string(), infix::value_text(&value)), (text.into(), shown.into()));
        assert_eq!(infix::read_value(shown, &value.sort()), Some(value));
    }
}

const ODD_NAMES: &str = "
    (declare-sort u 0) (declare-sort |An element| 0)
    (declare-const |main::x@2| Int) (declare-const |a b| Int) (declare-const |1| Int)
    (declare-const |-1| Int) (declare-const |let| Int) (declare-const |é'| Int)
    (declare-const |check-sat| Int) (declare-const if Int) (declare-const real Int)
    (declare-const RNE Int) (declare-const True Int) (declare-const exp Int)
    (declare-fun repeat (u |An element|) Int) (declare-const e u) (declare-const |E| |An element|)
    (assert (distinct |main::x@2| |a b| |1| |-1| |let| |é'| |check-sat| if real RNE True exp
                      (repeat e E) (- 1)))";

#[test]
fn odd_names_read_back() {
    let (mut pool, formula) = read(ODD_NAMES);
    for text in [smtlib::script(&pool, formula), whole_infix(&pool, formula, 80)] {
        assert_eq!(read_into(&mut pool, &text), formula, "{text}");
    }
}

/// Mixes of theories that random formulas lack.
const MIXES: &[&str] = &[
    "(> (f x) 0)",
    "(> (* (f x) y) 0)",
    "(> (* 2 3 x) (abs (div x 2)) (mod y 3))",
    "(> (* (- 2) x) (* y (+ 1 2)))",
    "(> (/ r 3) (* r (/ 1 3)) 1)",
    "(and (is_int r) (> (to_real x) r))",
    "(> (to_int r) 0)",
    "(is_int r)",
    "(forall ((i Int)) (> (select m i) (f i)))",
    "(forall ((i Int)) (> (* (select m i) i) r))",
    "(forall ((i Real)) (> (* i r) 1))",
    "(forall ((i Real)) (=> p (> i r)))",
    "(forall ((i Int)) (> (to_real i) r))",
    "(forall ((i Bool)) (or i p))",
    "(= (select m x) (* x y))",
    "(= m (store m x (f x)))",
    "(fp.lt z (fp.add RNE z z))",
    "(= b ((_ fp.to_sbv 8) RTZ z))",
    "(> (fp.to_real z) 0.5)",
    "(= (ubv_to_int b) x)",
    "(= b ((_ int_to_bv 8) x))",
    "(and (bvult b c) (> x 0))",
    "(fp.isNaN (fp #b0 b ((_ zero_extend 15) c)))",
    "(exists ((a (Array (_ BitVec 8) (_ BitVec 8)))) (= (select a b) c))",
];

#[test]
fn z3_and_cvc5_read_printed_scripts_under_their_logic() {
    let random = (0..240).map(|seed| random_formula(seed, (seed / 6 % 2) as u32));
    let mut formulas: Vec<(Pool, Term)> = random.map(|(pool, _, term)| (pool, term)).collect();
    formulas.extend(MIXES.iter().map(|term| read(&format!("{DECLARATIONS}{term}"))));
    formulas.push(read(ODD_NAMES));
    let scripts = formulas.iter().map(|(pool, term)| smtlib::script(pool, *term));
    let scripts: Vec<String> = scripts.map(|script| script + "(echo \"read\")").collect();
    for peer in [peers::z3, peers::cvc5] {
        let output = peer(&scripts.join("(reset)")).replace('"', "");
        assert_eq!(output.replace("read\n", ""), "");
        assert_eq!(output.lines().count(), scripts.len());
    }
}
