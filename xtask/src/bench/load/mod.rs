//! The server under a class, under years of stored runs, and under crashes.

pub mod chaos;
pub mod class;
mod homework;
pub mod links;
pub mod room;

use anyhow::Result;
use serde_json::{Value, json};

use super::milliseconds;
use crate::server::Client;

/// A small request, and a place in its result with what must stand there.
struct Problem {
    request: Value,
    pointer: &'static str,
    expected: Value,
}

impl Problem {
    /// No two numbers give the same request. Five kinds take turns.
    fn new(number: usize) -> Problem {
        let (n, above) = (number + 10, number + 12);
        let (request, pointer, expected) = match number % 5 {
            0 => {
                let input = format!(
                    "(declare-const x Int) (assert (= (* 2 x) (+ {n} {n}))) (check-sat) (eval x)"
                );
                (json!({"job": "solve", "input": input}), "/output", format!("sat\n{n}\n"))
            }
            1 => {
                let (input, other) = (format!("x > {above} && y > x"), format!("y > {n}"));
                let request = json!({"job": "implies", "input": input, "other": other});
                (request, "/forward/verdict", "holds".into())
            }
            2 => {
                let input = format!("x >= {n} || x >= {above}");
                (json!({"job": "simplify", "input": input}), "/infix", format!("x >= {n}"))
            }
            3 => {
                let (input, list) = (format!("x > {n}"), format!("x < {n}\nx > {above}"));
                let request = json!({"job": "mpa", "input": input, "predicates": list});
                (request, "/predicates/0/verdict", "unsat".into())
            }
            _ => {
                let input = format!(
                    "node count(tick: bool) returns (ok: bool); var c: int;
                     let c = {n} -> pre c + (if tick then 1 else 0); ok = c >= {n};
                     --%PROPERTY ok;
                     tel"
                );
                (json!({"job": "verify", "input": input}), "/verdict", "safe".into())
            }
        };
        Problem { request, pointer, expected: expected.into() }
    }

    fn is_solved_by(&self, run: &Value) -> bool {
        run["result"].pointer(self.pointer) == Some(&self.expected)
    }
}

/// The milliseconds of both requests that a link takes: the page with its preview, and the run.
fn open_link(client: &Client, id: &str) -> Result<f64> {
    milliseconds(|| {
        client.get(&format!("/r/{id}"))?;
        client.get(&format!("/api/v1/runs/{id}")).map(drop)
    })
}

fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

fn show(name: &str, ms: &[f64]) {
    let [median, high, most] = [50, 99, 100].map(|percent| percentile(ms, percent));
    println!("{name:<56} median {median:>7.2} ms   p99 {high:>7.2} ms   slowest {most:>7.2} ms");
}
