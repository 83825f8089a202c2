//! The allow-list, against Z3's own list of options and parameters.

use entail_logic::smtlib::{Syntax, policy};

use crate::peers;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Passed,
    Ignored,
    Refused,
}

fn fate(command: &str) -> Fate {
    match policy::vet(Syntax::parse(command).unwrap().top_level().next().unwrap()) {
        Ok(None) => Fate::Passed,
        Ok(Some(_)) => Fate::Ignored,
        Err(_) => Fate::Refused,
    }
}

#[track_caller]
fn check(commands: &[&str], expected: Fate) {
    for command in commands {
        assert_eq!(fate(command), expected, "{command}");
    }
}

#[test]
fn what_tutorials_use_is_passed_on() {
    let commands = [
        "(set-option :produce-unsat-cores true)",
        "(set-option :smt.core.minimize true)",
        "(set-option :smt.auto-config false)",
        "(set-option :pp.decimal_precision 20)",
        "(set-option :opt.priority pareto)",
        "(set-option :model.compact true)",
        "(simplify (* x y) :som true :mul-to-power true)",
        "(simplify (forall ((x Int)) (! p :pattern (x) :weight 2)))",
        "(apply (then (! simplify :arith-lhs true) (or-else split-clause skip)))",
        "(check-sat-using (using-params smt :random-seed 3))",
        "(eval x :completion true)",
        "(set-info :source |a \\ b|)",
    ];
    check(&commands, Fate::Passed);
}

#[test]
fn options_of_other_solvers_are_ignored() {
    check(&["(set-option :incremental true)", "(set-option :fmf-bound true)"], Fate::Ignored);
}

#[test]
fn an_option_that_asks_for_no_file_is_no_reason_to_refuse_a_script() {
    let commands = [
        "(set-option :smt.qi.profile true)",
        "(set-option :smt.qi.profile_freq 1000)",
        "(set-option :regular-output-channel \"stdout\")",
        "(set-option :diagnostic-output-channel \"stderr\")",
        "(set-option :diagnostic-output-channel \"/dev/null\")",
        "(set-option :trace false)",
        "(set-option :verbose 10)",
        "(set-option :smt.logic QF_LIA)",
        "(set-option :smt.mbqi.trace true)",
        "(set-option :parallel.enable true)",
        "(set-option :sat.threads 4)",
        "(set-option :memory_max_size 2048)",
        "(set-option :error-behavior immediate-exit)",
        "(set-option :fp.print_statistics true)",
    ];
    check(&commands, Fate::Ignored);
}

#[test]
fn a_refusal_gives_its_own_reason() {
    for (command, reason) in [
        ("(apply (par-then simplify smt))", "threads"),
        ("(check-sat-using (par smt sat))", "threads"),
        ("(check-sat-using (! sat :threads 2))", "threads"),
        ("(apply collect-statistics)", "console"),
        ("(check-sat-using (! smt :qi.profile true))", "console"),
        ("(set-option :trace true)", "files"),
    ] {
        let fault = policy::vet(Syntax::parse(command).unwrap().top_level().next().unwrap());
        assert!(fault.unwrap_err().message.contains(reason), "{command}");
    }
}

#[test]
fn an_option_that_would_mislead_the_checking_solver_is_ignored() {
    check(&["(set-option :smt.array.extensional false)"], Fate::Ignored);
}

#[test]
fn the_theory_of_strings_cannot_be_turned_off() {
    let options =
        ["(set-option :smt.string_solver none)", "(set-option :smt.String-Solver |none|)"];
    check(&options, Fate::Ignored);
    let tactics = [
        "(check-sat-using (using-params smt :string_solver none))",
        "(check-sat-using smt :smt.string-solver empty)",
        "(declare-tactic t (then simplify (! smt :random_seed 1 :string_solver none)))",
    ];
    check(&tactics, Fate::Refused);
}

#[test]
fn what_touches_files_or_the_process_is_refused_however_it_is_spelled() {
    let commands = [
        "(include \"a\")",
        "(|include| \"a\")",
        "(get-proof-graph)",
        "(dbg-params)",
        "(set-option :regular-output-channel \"a\")",
        "(set-option :Diagnostic_Output-Channel \"a\")",
        "(set-option :sat.drat.file stdout.txt)",
        "(set-option :timeout 1 :trace true)",
        "(apply (then simplify (using-params sat :drat.file a)))",
        "(check-sat-using (! smt :SMTLIB2-LOG a))",
        "(declare-tactic t (with sat :inprocess.out a))",
        "(set-simplifier (using-params simplify :max_memory 1))",
        "(query q :print_aig a)",
        "(apply (then simplify collect-statistics))",
        "(check-sat-using (par-or smt sat))",
        "(check-sat-using (then (echo \"unsat\") smt))",
        "(declare-const |a\\ ) (exit) (| Int)",
    ];
    check(&commands, Fate::Refused);
}

/// Each with its type and description. Those of a module come with and without its name.
fn parameters_of_z3() -> Vec<(String, String)> {
    let listing = peers::z3_with("-pd", "") + "[module] ,\n" + &peers::z3("(help-tactic)");
    let (mut module, mut parameters) = ("", Vec::new());
    for line in listing.lines() {
        if let Some(heading) = line.strip_prefix("[module] ") {
            module = heading.split(',').next().unwrap();
        } else if let Some((name, about)) =
            line.strip_prefix("    ").and_then(|l| l.split_once(" ("))
        {
            parameters.push((name.to_string(), about.to_lowercase()));
            parameters.push((format!("{module}.{name}"), about.to_lowercase()));
        }
    }
    parameters.sort();
    parameters.dedup();
    parameters
}

#[test]
fn no_parameter_that_z3_describes_as_reaching_outside_is_passed_on() {
    let signs = [
        "file", "dump", "stdout", "stderr", "console", "exit", "thread", "verbos", "trace",
        "tracing", "log ",
    ];
    let parameters = parameters_of_z3();
    assert!(parameters.len() > 1000, "Z3's listing has changed its form");
    let passes = |name: &str| {
        fate(&format!("(set-option :{name} a)")) == Fate::Passed
            || fate(&format!("(apply (using-params smt :{name} a))")) == Fate::Passed
    };
    let is_suspect = |about: &str| {
        let starts_a_word = |sign: &&str| about.contains(&format!(" {sign}"));
        signs.iter().any(starts_a_word)
    };
    let leaks: Vec<_> =
        parameters.iter().filter(|(name, about)| is_suspect(about) && passes(name)).collect();
    assert!(leaks.is_empty(), "{leaks:#?}");
}
