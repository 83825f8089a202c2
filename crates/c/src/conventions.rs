//! The functions that mean something by their names: assertions, errors and inputs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::DataModel;
use crate::automaton::Scalar;
use crate::syntax::{Definition, Unit};

/// Calling one is the failure, whatever its body.
pub(crate) const ERRORS: [&str; 3] = ["reach_error", "__VERIFIER_error", "__assert_fail"];
/// Those of C, SV-COMP, CBMC, ESBMC and SeaHorn. Some take a message after the condition.
pub(crate) const ASSERTIONS: [&str; 6] = [
    "assert",
    "__VERIFIER_assert",
    "__CPROVER_assert",
    "__ESBMC_assert",
    "sassert",
    "__SMACK_assert",
];
pub(crate) const ASSUMPTIONS: [&str; 7] = [
    "__VERIFIER_assume",
    "__CPROVER_assume",
    "__ESBMC_assume",
    "__SEA_assume",
    "__SMACK_assume",
    "assume",
    "assume_abort_if_not",
];
pub(crate) const EXITS: [&str; 4] = ["abort", "exit", "_exit", "_Exit"];

/// Whether a function of this name only serves to state claims.
pub(crate) fn is_helper(name: &str) -> bool {
    [&ERRORS[..], &ASSERTIONS, &ASSUMPTIONS].iter().any(|names| names.contains(&name))
}

/// The type that an input function yields, and its name in C.
pub(crate) fn input_type(function: &str, model: DataModel) -> Option<(Scalar, &'static str)> {
    let integer = |bits, signed| Scalar::Int { bits, signed };
    Some(
        match function.strip_prefix("__VERIFIER_").unwrap_or(function).strip_prefix("nondet_")? {
            "bool" | "_Bool" => (Scalar::Bool, "_Bool"),
            "char" => (integer(8, true), "char"),
            "uchar" | "u8" | "unsigned_char" => (integer(8, false), "unsigned char"),
            "short" => (integer(16, true), "short"),
            "ushort" | "u16" => (integer(16, false), "unsigned short"),
            "int" => (Scalar::INT, "int"),
            "uint" | "unsigned" | "u32" | "unsigned_int" => (integer(32, false), "unsigned"),
            "long" => (model.long(true), "long"),
            "ulong" | "size_t" => (model.long(false), "unsigned long"),
            "longlong" => (integer(64, true), "long long"),
            "ulonglong" => (integer(64, false), "unsigned long long"),
            "float" => (Scalar::Float, "float"),
            "double" => (Scalar::Double, "double"),
            _ => return None,
        },
    )
}

/// Whether nothing asserts or calls an error function, so that `ERROR:` labels are the failures.
pub(crate) fn labels_fail(unit: &Unit) -> bool {
    let defined: FxHashSet<&str> = unit.definitions().map(|it| &*it.name).collect();
    let fails = |name: &str| {
        ERRORS.contains(&name) || ASSERTIONS.contains(&name) && !defined.contains(name)
    };
    let callers = unit.definitions().filter(|it| !ERRORS.contains(&&*it.name));
    !callers.flat_map(|it| &it.calls).any(|call| fails(&call.name))
}

/// The functions to check: `main`, or else those that no other calls.
pub(crate) fn roots(unit: &Unit) -> Vec<&Definition> {
    if let Some(main) = unit.definitions().find(|it| &*it.name == "main") {
        return vec![main];
    }
    let candidates: Vec<_> = unit.definitions().filter(|it| !is_helper(&it.name)).collect();
    let by_name: FxHashMap<&str, &Definition> =
        candidates.iter().map(|&it| (&*it.name, it)).collect();
    let used = candidates.iter().flat_map(|it| it.mentions.iter().filter(|name| **name != it.name));
    let called: FxHashSet<&str> = used.map(|name| &**name).collect();
    // Functions that only call each other come second, so that none is left out.
    let (uncalled, rest): (Vec<&Definition>, Vec<_>) =
        candidates.iter().partition(|it| !called.contains(&*it.name));
    let (mut roots, mut reached) = (Vec::new(), FxHashSet::default());
    for root in uncalled.into_iter().chain(rest) {
        if !reached.contains(&*root.name) {
            roots.push(root);
        }
        let mut pending = vec![root];
        while let Some(function) = pending.pop() {
            if reached.insert(&*function.name) {
                pending.extend(function.mentions.iter().filter_map(|name| by_name.get(&**name)));
            }
        }
    }
    roots
}

/// What a function does that cannot be taken for returning some value.
pub(crate) fn beyond_reach(name: &str) -> Option<&'static str> {
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let is = |names: &[&str]| names.contains(&name.trim_start_matches('_'));
    Some(match name {
        _ if starts(&["pthread_", "thrd_", "__sync_", "__atomic_", "__VERIFIER_atomic"]) => {
            "is for threads"
        }
        _ if starts(&["__builtin_", "__CPROVER_", "__ESBMC_", "__SMACK_", "__entail_"]) => {
            "is built into another tool"
        }
        _ if name.contains("setjmp") || name.contains("longjmp") => "jumps between functions",
        _ if is(&["fork", "vfork", "raise", "kill", "atexit", "signal", "sigaction"]) => {
            "changes what runs next"
        }
        _ if is(&["fopen", "freopen", "fdopen", "tmpfile"]) => "opens a file",
        _ if is(&["vscanf", "vfscanf", "vsscanf", "getline", "getdelim", "fread"]) => {
            "reads input in another way"
        }
        _ => return None,
    })
}
