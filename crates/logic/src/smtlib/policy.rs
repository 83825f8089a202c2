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

const REFUSED_COMMANDS: &[&str] = &["include", "get-proof-graph", "display-dimacs"];

/// Tactics that print to the console or start threads.
const REFUSED_TACTICS: &[&str] =
    &["collect-statistics", "subpaving", "par-or", "par-then", "psat", "psmt", "pqffd"];

/// Commands that take tactics or their parameters.
const TAKE_TACTICS: &[&str] = &["apply", "check-sat-using", "declare-tactic", "set-simplifier"];
const TAKE_PARAMETERS: &[&str] = &["simplify", "eval", "query"];
const TERM_ATTRIBUTES: &[&str] =
    &[":named", ":pattern", ":no-pattern", ":qid", ":skolemid", ":weight"];

/// Parts of the names of options that reach files, the console or the process.
#[rustfmt::skip]
const REFUSED_WORDS: &[&str] = &[
    "file", "channel", "dump", "trace", "console", "_log", ".log", "log_", "drat", "dimacs",
    "memory", "thread", "parallel", "ctrl_c", "error_behavior", "solution_prefix", ".out", "save",
    "print_stat", "verbose", "debug", "json", "aig",
];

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
    if REFUSED_COMMANDS.contains(&name) {
        return Err(refused(head));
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
        let is_refused = |sexp: &Sexp| sexp.symbol().is_some_and(|s| REFUSED_TACTICS.contains(&s));
        command.descendants().find(is_refused).map_or(Ok(()), |tactic| Err(refused(tactic)))?;
    }
    if TAKE_TACTICS.contains(&name) || TAKE_PARAMETERS.contains(&name) {
        let keywords = command.descendants().filter(|sexp| sexp.kind() == Kind::Keyword);
        keywords
            .filter(|key| !TERM_ATTRIBUTES.contains(&key.text()))
            .try_for_each(vet_parameter)?;
    }
    Ok(None)
}

fn vet_option(command: Sexp) -> Result<Option<String>, Fault> {
    match command.items()[..] {
        [_, key, value] if key.kind() == Kind::Keyword => {
            let is_plain = !matches!(value.kind(), Kind::List | Kind::Keyword);
            // This one makes Z3 unsound, and as an option would reach the solver that checks it.
            let changes_meaning = key.text().to_lowercase().ends_with("array.extensional");
            let passes = is_allowed(key)? && is_plain && !changes_meaning;
            Ok((!passes).then(|| format!("The option {} is ignored.", key.text())))
        }
        _ => Err(command.fault("expected (set-option :NAME VALUE)")),
    }
}

fn vet_parameter(key: Sexp) -> Result<(), Fault> {
    if is_allowed(key)? {
        return Ok(());
    }
    Err(key.fault(format!("the parameter `{}` is not one that Entail passes on", key.text())))
}

fn refused(name: Sexp) -> Fault {
    name.fault(format!("`{}` is refused: it touches files or the process", name.text()))
}

fn is_allowed(key: Sexp) -> Result<bool, Fault> {
    // Z3 ignores case, and takes `-` for `_`.
    let name = key.text()[1..].to_lowercase().replace('-', "_");
    if REFUSED_WORDS.iter().any(|word| name.contains(word)) {
        return Err(refused(key));
    }
    let name = MODULES.iter().find_map(|module| name.strip_prefix(module)).unwrap_or(&name);
    let matches =
        |&known: &&str| name == known || known.ends_with(['.', '_']) && name.starts_with(known);
    // Z3's self-checks print to the console, and abort when they fail.
    Ok(PARAMETERS.iter().any(matches) && !name.contains("validate"))
}

pub fn is_command(name: &str) -> bool {
    REFUSED_COMMANDS.contains(&name) || COMMANDS.iter().any(|(_, names)| names.contains(&name))
}
