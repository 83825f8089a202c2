//! Reading and printing in one step.

use entail_logic::{Diagnostic, Pool, Term, infix, read_formula, smtlib};

/// Declarations that the tables' SMT-LIB terms may use.
pub const DECLARATIONS: &str = "(declare-const p Bool) (declare-const q Bool) \
    (declare-const x Int) (declare-const y Int) (declare-const r Real) \
    (declare-const b (_ BitVec 8)) (declare-const c (_ BitVec 8)) (declare-const z Float32) \
    (declare-const m (Array Int Int)) (declare-fun f (Int) Int)\n";

#[track_caller]
pub fn read(text: &str) -> (Pool, Term) {
    let mut pool = Pool::new();
    let term = read_into(&mut pool, text);
    (pool, term)
}

#[track_caller]
pub fn read_into(pool: &mut Pool, text: &str) -> Term {
    match read_formula(pool, text) {
        Ok(formula) => formula.term,
        Err(error) => panic!("{error}, in:\n{text:.2000}"),
    }
}

/// The formula of a text, as an SMT-LIB term.
#[track_caller]
pub fn meaning(text: &str) -> String {
    let (pool, term) = read(text);
    smtlib::term_text(&pool, term)
}

/// The formula in infix, after its declarations.
pub fn whole_infix(pool: &Pool, term: Term, width: usize) -> String {
    let declarations = infix::declarations(pool, &pool.symbols(&[term])).join("\n");
    format!("{declarations}\n{}", infix::print(pool, term, width).text)
}

#[track_caller]
pub fn error(text: &str) -> Diagnostic {
    match read_formula(&mut Pool::new(), text) {
        Ok(_) => panic!("no error in:\n{text:.2000}"),
        Err(error) => error,
    }
}

/// `marked` has the blamed text between « and ». `words` are in the message or the hint.
#[track_caller]
pub fn check_error(marked: &str, words: &str) {
    check_diagnostic(marked, words, &error(&marked.replace(['«', '»'], "")));
}

#[track_caller]
pub fn warnings(text: &str) -> Vec<Diagnostic> {
    match read_formula(&mut Pool::new(), text) {
        Ok(formula) => formula.warnings,
        Err(error) => panic!("{error}, in:\n{text:.2000}"),
    }
}

/// As [`check_error`], for the one warning of a text that is read.
#[track_caller]
pub fn check_warning(marked: &str, words: &str) {
    match &warnings(&marked.replace(['«', '»'], ""))[..] {
        [only] => check_diagnostic(marked, words, only),
        others => panic!("{marked}: {others:?}"),
    }
}

#[track_caller]
fn check_diagnostic(marked: &str, words: &str, found: &Diagnostic) {
    let (before, rest) = marked.split_once('«').expect("a mark");
    let blamed = rest.split_once('»').expect("a mark").0;
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    let said = format!("{}; {}", found.message, found.hint.as_deref().unwrap_or_default());
    assert!(said.contains(words), "{marked}: {said}");
    let expected = (line, column, blamed.chars().count().max(1));
    assert_eq!((found.line, found.column, found.length), expected, "{marked}: {said}");
}
