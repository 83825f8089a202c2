//! The two encodings of sequences on folders of scripts: what each decides, and at what cost.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::Shell;

use super::median;

/// From the best to the worst.
const CLASSES: [&str; 3] = ["matching", "mismatching", "not_terminating"];

pub fn run(sh: &Shell, entail: &Path, folders: &[&str]) -> Result<()> {
    ensure!(!folders.is_empty(), "name a folder of scripts");
    for folder in folders {
        let mut files = sh.read_dir(folder)?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "smt2"));
        ensure!(!files.is_empty(), "{folder} holds no .smt2 file");
        let all =
            |flags| files.iter().map(|file| ask(entail, file, flags)).collect::<Result<Vec<_>>>();
        let (raced, measured) = (all(&[])?, all(&["--measure"])?);
        println!("{folder}: {} files, {} checks", files.len(), checks(&raced).count());
        print_answers(&raced, &measured);
        print_comparison(&measured);
    }
    Ok(())
}

fn ask(entail: &Path, file: &Path, flags: &[&str]) -> Result<Value> {
    let output =
        Command::new(entail).args(["sequences", "--json"]).args(flags).arg(file).output()?;
    let result: Value = serde_json::from_slice(&output.stdout).context("no result was printed")?;
    ensure!(result["checks"].is_array(), "{}: {}", file.display(), result["error"]["message"]);
    Ok(result)
}

fn checks(results: &[Value]) -> impl Iterator<Item = &Value> {
    results.iter().flat_map(|result| result["checks"].as_array()).flatten()
}

fn print_answers(raced: &[Value], measured: &[Value]) {
    let tally = |name: &str, answers: Vec<&Value>| {
        let count = |answer: &str| answers.iter().filter(|&&given| given == answer).count();
        println!("  {name}: {} proved, {} refuted", count("unsat"), count("sat"));
    };
    tally("auto", checks(raced).map(|check| &check["answer"]).collect());
    for (index, name) in ["axioms", "native"].into_iter().enumerate() {
        tally(name, checks(measured).map(|check| &check["trials"][index]["answer"]).collect());
    }
    let times = raced.iter().filter_map(|result| result["time_ms"].as_f64());
    println!("  auto's median run: {:.0} ms", median(times.collect()));
}

fn print_comparison(measured: &[Value]) {
    let class = |check: &Value| CLASSES.iter().position(|&name| check["class"] == name);
    let worst = |result| checks(std::slice::from_ref(result)).filter_map(class).max();
    for (index, name) in CLASSES.iter().enumerate() {
        let files = measured.iter().filter(|result| worst(result) == Some(index)).count();
        let share = files as f64 * 100.0 / measured.len() as f64;
        let count = checks(measured).filter(|check| class(check) == Some(index)).count();
        println!("  {name}: {files} files ({share:.1}%), {count} checks");
    }
    let matching = measured.iter().filter(|result| worst(result) == Some(0));
    print_means("matching files", matching.map(|result| &result["encodings"]).collect());
    let is_proved = |check: &&Value| class(check) == Some(0) && check["answer"] == "unsat";
    let proved = checks(measured).filter(is_proved).map(|check| &check["trials"]);
    print_means("checks that both prove", proved.collect());
}

/// Each pair holds the figures of the axioms and then those of the native encoding.
fn print_means(label: &str, pairs: Vec<&Value>) {
    let mean = |figure: &str| {
        let ratio = |pair: &&Value| Some(pair[1][figure].as_f64()? / pair[0][figure].as_f64()?);
        let logarithms = pairs.iter().filter_map(ratio).map(f64::ln).filter(|it| it.is_finite());
        let logarithms: Vec<_> = logarithms.collect();
        (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp() * 100.0
    };
    let (count, time, memory) = (pairs.len(), mean("time_ms"), mean("memory_mb"));
    println!("  native over axioms, {count} {label}: time {time:.0}%, memory {memory:.0}%");
}
