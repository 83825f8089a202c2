//! Programs, clauses and claims. Where a size is off by a little, the rest is the text around it.

use std::thread;

use entail_logic::{Pool, read_formula};
use entail_solver::STACK_BYTES;

use crate::{each, edge, nested};

fn on_a_job_s_stack(test: fn()) {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(test).unwrap().join().unwrap();
}

fn c(text: String) -> Option<String> {
    entail_c::read(&text, &Default::default()).err().map(|fault| fault.message)
}

fn c_main(body: String) -> Option<String> {
    c(format!("int main() {{ int x = 0; {body} }}"))
}

#[test]
fn c_nesting() {
    on_a_job_s_stack(|| {
        edge(20_000, "20000 statements", |n| c_main(nested("{", "", "}", n)));
        edge(4000, "4000 brackets", |n| c_main(nested("(", "x", ")", n - 1) + ";"));
        edge(5000, "limit is 5000", |n| c_main(nested("x + ", "x;", "", n)));
        edge(32, "limit is 32", |n| c_main(format!("int {}p;", "*".repeat(n))));
        edge(64, "limit is 64", |n| c(format!("#define F(a) a\n{};", nested("F(", "1", ")", n))));
    });
}

#[test]
fn c_sizes() {
    edge((1 << 31) - 1, "too many bytes", |n| c_main(format!("x = sizeof(char[{n}]) > 0;")));
    edge(4096, "limit is 4096", |n| {
        c_main(format!("struct s {{ {} }} a;", each(n, |i| format!("char f{i};"))))
    });
    edge(4096, "limit is 4096", |n| c_main(format!("struct s {{ char f[{n}]; }} a, b; a = b;")));
}

#[test]
fn c_tokens() {
    let skipped = |tokens: usize| format!("#if 0\n{}\n#endif\n1;", "a ".repeat(tokens));
    edge(1_000_000, "too many tokens", |n| c(skipped(n - 7)));
    edge(4_000_000, "paste too many", |n| {
        c(format!("#define J(a, b) a##b\nint J(x, {}); 1;", "y".repeat(n - 1)))
    });
}

#[test]
fn c_expansions() {
    let defined = format!("#define A {}\n#define B\n", "B ".repeat(1000));
    edge(1000, "expand to too many", |thousands| {
        c(defined.clone() + &"A ".repeat(thousands) + "1;")
    });
}

#[test]
fn c_automata() {
    // A copy takes two instructions for each scalar, and each instruction an edge or two.
    let copies =
        |count: usize| format!("struct s {{ char f[4000]; }} a, b; {}", "a = b;".repeat(count));
    assert_eq!(c(copies(20)), None);
    assert!(c(copies(300)).unwrap().contains("too many instructions"));
}

fn lustre(text: String) -> Option<String> {
    entail_lustre::read(&text).err().map(|fault| fault.message)
}

fn with_node(declarations: &str, value: &str) -> Option<String> {
    lustre(format!("{declarations} node top(x: int) returns (y: int); let y = {value}; tel"))
}

#[test]
fn lustre_nesting() {
    on_a_job_s_stack(|| {
        edge(400, "400 levels", |n| with_node("", &nested("(", "x", ")", n - 1)));
        edge(32, "32 levels", |n| with_node(&format!("type t = int{};", "^1".repeat(n)), "x"));
        edge(100, "100 levels of calls", |n| {
            let node =
                |i, value| format!("node n{i}(x: int) returns (y: int); let y = {value}; tel ");
            let chain = each(n - 1, |i| node(i + 1, format!("n{i}(x)")));
            with_node(&(node(0, "x".into()) + &chain), &format!("n{}(x)", n - 1))
        });
        edge(32, "32 levels of imports", |n| {
            let contract =
                |i, item| format!("contract c{i}(x: int) returns (y: int); let {item}; tel ");
            let chain = each(n - 1, |i| contract(i + 1, format!("import c{i}(x) returns (y)")));
            lustre(format!(
                "{}{chain} node top(x: int) returns (y: int);
                 (*@contract import c{}(x) returns (y); *) let y = x; tel",
                contract(0, "guarantee y = x".into()),
                n - 1
            ))
        });
    });
}

#[test]
fn lustre_sizes() {
    edge(10_000, "10000 scalars", |n| {
        with_node(&format!("type t = [{}];", vec!["int"; n].join(", ")), "x")
    });
    edge(1_000, "1000 digits", |n| with_node("", &"9".repeat(n)));
    edge(20_000, "20000 node instances", |n| {
        let called = "node one() returns (y: int); let y = 1; tel";
        with_node(called, &format!("x{}", " + one()".repeat(n)))
    });
}

#[test]
fn lustre_expansions() {
    edge(99, "1000000 streams", |count| {
        let arrays = each(count, |i| format!("a{i}: wide; "));
        let wide = format!("type part = int^25^20; wide = [{}];", ["part"; 20].join(", "));
        lustre(format!("{wide} node top({arrays} x: int) returns (y: int); let y = x; tel"))
    });
    // 2^32767 has 32,768 bits.
    let powers = each(14, |i| format!("const c{} = c{i} * c{i};", i + 1));
    let half = format!("const c0 = 2; {powers} const half = c14 * (c14 div 2);");
    edge(1, "65536 bits", |factor| with_node(&half, &format!("half * (half * {factor})")));
}

#[test]
fn a_lustre_run() {
    let text = "node top(a: int^9999) returns (y: int); let y = a[0]; tel";
    let main = entail_lustre::read(text).unwrap().mains.remove(0);
    // A run that may start stops at once, at this input.
    let step = [("a[0]".to_string(), "none".to_string())];
    edge(1000, "10000000 values", |steps| {
        let message = main.simulate(&vec![step.clone().into(); steps]).err().unwrap().message;
        (!message.contains("`none`")).then_some(message)
    });
}

fn script(text: String) -> Option<String> {
    entail_viper::read_script(&text).err().map(|fault| fault.message)
}

fn claim(text: String) -> Option<String> {
    let text = format!("method m(i: Int) ensures {text}");
    entail_viper::read_claims(&text).err().map(|fault| fault.message)
}

#[test]
fn sequences() {
    on_a_job_s_stack(|| {
        edge(10_000, "10000 levels", |n| script(format!("(push {n})")));
        edge(100, "100 deep", |n| claim(nested("(", "true", ")", n - 1)));
        edge(100_000, "100000 deep", |n| claim(nested("i + ", "i > 0", "", n - 3)));
        edge(100, "100 names", |n| {
            let sort = nested("(Seq ", "Int", ")", n - 1);
            script(format!("(declare-const s {sort}) (assert (= (Seq_length s) 0))"))
        });
    });
}

#[test]
fn datatypes_and_sequences() {
    let formula = |text: String| read_formula(&mut Pool::new(), &text).err().map(|it| it.message);
    edge(100, "100 names", |n| {
        formula(format!("(assert (= 0 (seq.len {})))", nested("(seq.unit ", "0", ")", n - 1)))
    });
    edge(1000, "1000 sorts", |n| {
        let fields = each(n - 1, |i| format!("(f{i} (_ BitVec {}))", i + 1));
        formula(format!("(declare-datatype T ((t {fields})))"))
    });
}

#[test]
fn terms_once_definitions_are_expanded() {
    let (mut pool, most) = (Pool::new(), entail_logic::limits::TERMS);
    let body = each(1995, |i| format!("(> a {i})"));
    let uses = each(2000, |i| format!("(declare-const v{i} Int) (assert (f v{i}))"));
    read_formula(&mut pool, &format!("(define-fun f ((a Int)) Bool (or {body})) {uses}")).unwrap();
    assert!(pool.term_count() < most);
    for number in 10_000.. {
        let error = read_formula(&mut pool, &format!("(> {number} 0)")).err();
        assert_eq!(error.is_some(), pool.term_count() > most);
        if let Some(error) = error {
            return assert!(error.message.contains("4000000 terms"));
        }
    }
}

#[test]
fn horn_clauses() {
    edge(10_000, "10000 clauses", |n| {
        let heads = each(n, |i| format!("(p {i})"));
        let text = format!("(declare-fun p (Int) Bool) (assert (and {heads}))");
        entail_systems::read_horn(&mut Pool::new(), &text).err().map(|error| error.message)
    });
}
