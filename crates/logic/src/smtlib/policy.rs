//! What a script may ask of Z3. Its commands and options can read and write files and end the
//! process, so only what is listed here is ever passed on.

use super::{Kind, Sexp};
use crate::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Changes the declarations or assertions. If it fails, later answers would be about another
    /// problem.
    Statement,
    Check,
    Setting,
    /// Only prints.
    Query,
}

#[rustfmt::skip]
const COMMANDS: &[(Role, &[&str])] = &[
    (Role::Statement, &[
        "assert", "assert-not", "assert-soft", "declare-const", "declare-fun", "declare-sort",
        "declare-datatype", "declare-datatypes", "declare-map", "declare-rel", "declare-var",
        "declare-tactic", "declare-type-var", "define-const", "define-fun", "define-fun-rec",
        "define-funs-rec", "define-sort", "rule", "minimize", "maximize", "push", "pop", "reset",
        "reset-assertions", "exit",
    ]),
    (Role::Check, &["check-sat", "check-sat-assuming", "check-sat-using", "query"]),
    (Role::Setting, &["set-info", "set-logic", "set-option", "set-simplifier", "set-initial-value"]),
    (Role::Query, &[
        "apply", "display", "echo", "eval", "simplify", "get-assertions", "get-assignment",
        "get-consequences", "get-info", "get-interpolant", "get-model", "get-objectives",
        "get-option", "get-proof", "get-unsat-assumptions", "get-unsat-core", "get-value",
        "help-tactic", "help-simplifier", "labels",
    ]),
];

const FILES: &str = "it reads or writes files";
const CONSOLE: &str = "it prints to the console";
const THREADS: &str = "it starts threads";
const PROCESS: &str = "it changes how the process runs";
const MIMICS: &str = "what it prints could pass for an answer";
const NO_STRINGS: &str = "with any value but `seq` or `auto`, Z3 does not reason about strings";

/// Each with the reason.
const REFUSED_COMMANDS: &[(&str, &str)] =
    &[("include", FILES), ("get-proof-graph", FILES), ("display-dimacs", CONSOLE)];

#[rustfmt::skip]
const REFUSED_TACTICS: &[(&str, &str)] = &[
    ("collect-statistics", CONSOLE), ("subpaving", CONSOLE), ("echo", MIMICS), ("par", THREADS),
    ("par-or", THREADS), ("par-then", THREADS), ("psat", THREADS), ("psmt", THREADS),
    ("pqffd", THREADS),
];

/// Commands that take tactics or their parameters.
const TAKE_TACTICS: &[&str] = &["apply", "check-sat-using", "declare-tactic", "set-simplifier"];
const TAKE_PARAMETERS: &[&str] = &["simplify", "eval", "query"];
const TERM_ATTRIBUTES: &[&str] =
    &[":named", ":pattern", ":no-pattern", ":qid", ":skolemid", ":weight"];

/// Parts of the names of options that never reach Z3, by what they would do. The first match counts.
#[rustfmt::skip]
const WITHHELD_WORDS: &[(&str, &[&str])] = &[
    (CONSOLE, &[
        "profile", "console", "verbos", "debug", "print_stat", "print_warning", "dump_models",
        "dump_lemmas", "dump_bound_lemmas", "dump_mathematica", "mbqi.trace", "proof_trace",
        "nl.log", "log_lemma", "pi.warnings",
    ]),
    (THREADS, &["thread", "parallel"]),
    (PROCESS, &["memory", "ctrl_c", "error_behavior"]),
    (FILES, &[
        "file", "channel", "dump", "trace", "_log", ".log", "log_", "solution_prefix", ".out",
        "json", "aig",
    ]),
];
/// The values with which an option on files asks for none.
const NO_FILE: &[&str] = &["false", "", "stdout", "stderr", "/dev/null"];
/// Z3 always is incremental, Entail checks models itself, and the rest is diagnostics.
const NEEDLESS: &[&str] =
    &["incremental", "model_validate", "well_sorted_check", "stats", "warning"];

/// Options and tactic parameters that are passed on. One that ends in `.` or `_` is a prefix.
#[rustfmt::skip]
const PARAMETERS: &[&str] = &[
    "produce_models", "produce_unsat_cores", "produce_unsat_assumptions", "produce_proofs",
    "produce_assignments", "produce_assertions", "interactive_mode", "print_success",
    "global_declarations", "global_decls", "random_seed", "seed", "timeout", "rlimit",
    "reproducible_resource_limit", "auto_config", "model", "unsat_core", "proof", "encoding",
    "type_check", "numeral_as_real", "int_real_coercions",
    "pp.", "model.", "model_evaluator.", "nnf.", "pi.", "combined_solver.", "completion",
    "opt.priority", "opt.maxsat_engine", "opt.optsmt_engine", "opt.timeout", "opt.maxres.",
    "fp.engine", "fp.xform.", "fp.print_answer", "fp.print_certificate",
    "arith.solver", "arith.nl", "arith.nl.", "arith.random_initial_value", "case_split", "core.",
    "candidate_models", "delay_units", "delay_units_", "ematching", "induction", "macro_finder",
    "mbqi", "mbqi.", "phase", "phase_", "pull_nested_quantifiers", "qi.", "quasi_macros",
    "relevancy", "restart", "restart_", "restart.", "string_solver", "seq.", "euf", "gc",
    "cardinality.", "pb.", "bv.solver", "array.extensional", "random_freq",
    "add_bound_", "algebraic_number_evaluator", "arith_", "bit2bool", "blast_", "bound_", "bv_",
    "cache_all", "coalesce_chars", "cofactor_equalities", "common_patterns", "compile_equality",
    "context_solve", "diff_neq_max_k", "distributivity", "distributivity_", "elim_", "eliminate_",
    "enable_der", "eq2ineq", "expand_", "factor", "flat", "flat_", "fm_", "gcd_rounding", "hoist_",
    "ite_", "keep_cardinality_constraints", "lia2pb_", "local_ctx", "local_ctx_", "max_", "mode",
    "mul2concat", "mul_to_power", "nla2bv_", "norm_int_only", "pb2bv_", "propagate_", "pull_",
    "push_", "qe_", "recover_01_", "sk_hack", "solve_eqs_", "solve_eqs.", "som", "som_", "sort_",
    "split_", "theory_solver", "unfold_recursive_functions", "print", "print_benchmark",
    "print_model_converter", "print_dependencies", "print_answer", "print_certificate", "engine",
];

/// Modules whose parameters are listed without the module's name.
const MODULES: &[&str] = &["smt.", "sat.", "nlsat.", "rewriter.", "tactic."];

/// The command's name and role.
pub fn role<'s>(command: Sexp<'s>) -> Result<(&'s str, Role), Fault> {
    let (Some(name), Some(head)) = (command.head(), command.children().next()) else {
        let fault = command.fault("expected a command, such as (assert ...)");
        return Err(fault.with_hint("scripts are written in SMT-LIB, not in infix"));
    };
    if let Some((role, _)) = COMMANDS.iter().find(|(_, names)| names.contains(&name)) {
        return Ok((name, *role));
    }
    if let Some(reason) = listed(REFUSED_COMMANDS, name) {
        return Err(refused(head, reason));
    }
    let fault = head.fault(format!("`{name}` is not a command that Entail runs"));
    Err(if super::is_operator(name) {
        fault.with_hint("a formula goes inside (assert ...)")
    } else {
        fault
    })
}

/// Whether a command may go to Z3. `Some` is a note on an option that is to be skipped.
pub fn vet(command: Sexp) -> Result<Option<String>, Fault> {
    let (name, _) = role(command)?;
    // The text of `set-info` is never passed on.
    if name != "set-info" {
        command.descendants().try_for_each(Sexp::refuse_backslash)?;
    }
    if name == "set-option" {
        return vet_option(command);
    }
    if TAKE_TACTICS.contains(&name) {
        command.descendants().try_for_each(vet_tactic)?;
        let mut pairs =
            command.descendants().flat_map(|it| it.children().zip(it.children().skip(1)));
        if let Some((key, _)) = pairs.find(|&(key, value)| turns_strings_off(key, value)) {
            return Err(refused(key, NO_STRINGS));
        }
    }
    if TAKE_TACTICS.contains(&name) || TAKE_PARAMETERS.contains(&name) {
        let keywords = command.descendants().filter(|sexp| sexp.kind() == Kind::Keyword);
        keywords
            .filter(|key| !TERM_ATTRIBUTES.contains(&key.text()))
            .try_for_each(vet_parameter)?;
    }
    Ok(None)
}

/// Whether a script prints the same when this option is skipped.
pub fn is_harmless(key: Sexp) -> bool {
    let name = normal_name(key);
    NEEDLESS.contains(&name.as_str()) || withheld(key).is_some() && !name.ends_with("dump_models")
}

fn vet_tactic(sexp: Sexp) -> Result<(), Fault> {
    let name = sexp.symbol().unwrap_or_default();
    let Some(reason) = listed(REFUSED_TACTICS, name) else { return Ok(()) };
    Err(match name {
        "par-then" => refused(sexp, reason).with_hint("write `then`"),
        "par-or" | "par" => refused(sexp, reason).with_hint("write `or-else`"),
        _ => refused(sexp, reason),
    })
}

fn vet_option(command: Sexp) -> Result<Option<String>, Fault> {
    match command.items()[..] {
        [_, key, value] if key.kind() == Kind::Keyword => {
            // Whoever asks for a file would miss it. The rest of what is withheld can be skipped.
            if withheld(key) == Some(FILES) && !NO_FILE.contains(&value.text().trim_matches('"')) {
                return Err(refused(key, FILES));
            }
            let is_plain = !matches!(value.kind(), Kind::List | Kind::Keyword);
            // These make Z3 unsound, and as options would reach the solver that checks it.
            let changes_meaning =
                normal_name(key).ends_with("array.extensional") || turns_strings_off(key, value);
            let passes = is_allowed(key) && is_plain && !changes_meaning;
            Ok((!passes).then(|| format!("The option {} is ignored.", key.text())))
        }
        _ => Err(command.fault("expected (set-option :NAME VALUE)")),
    }
}

/// Z3 then takes the operations on strings for unknown functions, and answers `sat`.
fn turns_strings_off(key: Sexp, value: Sexp) -> bool {
    key.kind() == Kind::Keyword
        && normal_name(key).ends_with("string_solver")
        && !["seq", "auto"].contains(&value.symbol().unwrap_or(value.text().trim_matches('"')))
}

fn vet_parameter(key: Sexp) -> Result<(), Fault> {
    match withheld(key) {
        Some(reason) => Err(refused(key, reason)),
        None if is_allowed(key) => Ok(()),
        None => {
            Err(key
                .fault(format!("the parameter `{}` is not one that Entail passes on", key.text())))
        }
    }
}

fn refused(name: Sexp, reason: &str) -> Fault {
    name.fault(format!("`{}` is refused: {reason}", name.text()))
}

fn listed(refused: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    refused.iter().find(|(known, _)| *known == name).map(|&(_, reason)| reason)
}

/// Z3 ignores case, and takes `-` for `_`.
fn normal_name(key: Sexp) -> String {
    key.text()[1..].to_lowercase().replace('-', "_")
}

/// Why the option never reaches Z3.
fn withheld(key: Sexp) -> Option<&'static str> {
    let name = normal_name(key);
    // A logic is no log.
    let name = name.trim_end_matches("logic");
    let mut groups = WITHHELD_WORDS.iter();
    groups.find(|(_, words)| words.iter().any(|word| name.contains(word))).map(|group| group.0)
}

fn is_allowed(key: Sexp) -> bool {
    let name = normal_name(key);
    let name = MODULES.iter().find_map(|module| name.strip_prefix(module)).unwrap_or(&name);
    let matches =
        |&known: &&str| name == known || known.ends_with(['.', '_']) && name.starts_with(known);
    // Z3's self-checks print to the console, and abort when they fail.
    withheld(key).is_none() && PARAMETERS.iter().any(matches) && !name.contains("validate")
}

pub fn is_command(name: &str) -> bool {
    listed(REFUSED_COMMANDS, name).is_some()
        || COMMANDS.iter().any(|(_, names)| names.contains(&name))
}
