//! Scripts with known behaviour.

use serde_json::{Value, json};

pub const EASY: &str = "(declare-const x Int) (assert (= (* 2 x) 14)) (check-sat) (get-value (x))";
pub const REDUNDANT: &str =
    "(declare-const x Int) (declare-const p Bool) (assert (and (> x 0) (or p (not p)) (> x 0)))";
/// Each multiplication unfolds into millions of gates.
pub const MEMORY_HUNGRY: &str = "
    (declare-const x (_ BitVec 4096)) (declare-const y (_ BitVec 4096))
    (assert (= (bvmul x x y) (bvadd (bvmul y y) (bvlshr x y) (_ bv12345 4096))))
    (check-sat)";

/// Twenty pigeons do not fit into nineteen holes, but no resolution proof of that is short.
pub fn pigeons() -> String {
    let mut script = String::new();
    for pigeon in 0..20 {
        let places: Vec<String> = (0..19).map(|hole| format!("p{pigeon}h{hole}")).collect();
        script.extend(places.iter().map(|place| format!("(declare-const {place} Bool)\n")));
        script += &format!("(assert (or {}))\n", places.join(" "));
        for (hole, place) in places.iter().enumerate() {
            let alone = |other| format!("(assert (not (and {place} p{other}h{hole})))\n");
            script.extend((0..pigeon).map(alone));
        }
    }
    script + "(check-sat)"
}

pub fn easy() -> Value {
    json!({"job": "solve", "input": EASY})
}

pub fn hard(timeout: f64) -> Value {
    json!({"job": "solve", "input": pigeons(), "options": {"timeout": timeout}})
}

/// Letters and digits that do not compress.
pub fn noise(seed: u64, bytes: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..bytes).map(|_| random.alphanumeric()).collect()
}

/// A few lines that print 3 MB.
pub fn verbose() -> Value {
    let script = "(define-fun x () (_ BitVec 4000) (_ bv0 4000)) (check-sat)".to_string();
    let values = format!(" (get-value ({}))", "x ".repeat(50));
    json!({"job": "solve", "input": script + &values.repeat(60), "options": {"timeout": 60}})
}
