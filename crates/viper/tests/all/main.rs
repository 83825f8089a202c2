//! The tests of Viper's sequences.

mod axioms;
mod claims;
mod confirming;
mod encodings;
mod reading;
mod translating;

use std::io::Write;
use std::process::{Command, Stdio};

use entail_logic::Sort;
use entail_viper::{Script, read_script};

fn script_of(text: &str) -> Script {
    read_script(text).unwrap_or_else(|fault| panic!("{}\n{text}", fault.locate(text)))
}

/// The answers of the `z3` program, which `cargo xtask test` installs. `effort` bounds each check.
fn z3(script: &str, effort: u32) -> Vec<String> {
    let program = std::env::var_os("ENTAIL_TEST_Z3").expect("ENTAIL_TEST_Z3");
    let mut child = Command::new(program)
        .arg("-in")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let bounded = format!("(set-option :rlimit {effort}) (check-sat) (set-option :rlimit 0)");
    let script = script.replace("(check-sat)", &bounded);
    std::thread::spawn(move || stdin.write_all(script.as_bytes()));
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(!output.contains("error"), "{output}");
    output.lines().map(String::from).collect()
}

/// Some values of an element sort, as both Z3 and the reader take them.
fn elements(sort: &Sort) -> [&'static str; 3] {
    match sort.to_string().as_str() {
        "Int" => ["0", "1", "2"],
        "Bool" => ["false", "true", "true"],
        _ => ["(as seq.empty (Seq Int))", "(seq.unit 0)", "(seq.++ (seq.unit 0) (seq.unit 1))"],
    }
}

fn element_sorts() -> [Sort; 3] {
    [Sort::Int, Sort::Bool, Sort::sequence(Sort::Int)]
}

fn lists(element: &Sort) -> Vec<Vec<&'static str>> {
    let [a, b, c] = elements(element);
    vec![vec![], vec![a], vec![b], vec![a, b], vec![a, a], vec![a, b, c]]
}

/// From before the start of each of [`lists`] to beyond its end.
const POSITIONS: std::ops::RangeInclusive<i32> = -1..=4;

fn integer_text(number: impl ToString) -> String {
    let text = number.to_string();
    text.strip_prefix('-').map_or(text.clone(), |digits| format!("(- {digits})"))
}

fn list_text(list: &[impl AsRef<str>], element: &Sort) -> String {
    let units = list.iter().map(|element| format!("(seq.unit {})", element.as_ref()));
    let joined = units.reduce(|front, last| format!("(seq.++ {front} {last})"));
    joined.unwrap_or_else(|| format!("(as seq.empty (Seq {element}))"))
}

/// Each way to choose one from each.
fn combinations<T: Clone>(choices: impl IntoIterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    choices.into_iter().fold(vec![Vec::new()], |chosen, next| {
        let extended = |front: &Vec<T>, last: &T| [front, std::slice::from_ref(last)].concat();
        chosen.iter().flat_map(|front| next.iter().map(move |last| extended(front, last))).collect()
    })
}
