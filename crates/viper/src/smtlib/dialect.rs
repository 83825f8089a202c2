//! What Viper adds to SMT-LIB: the names of its sorts and operations.

use entail_logic::smtlib::{Call, Dialect, Reader, fitted};
use entail_logic::{Fault, Op, Sort, Term};

use crate::Operation;
use crate::operation::without_prefix;

pub(super) const VIPER: Dialect =
    Dialect { element_name, open_constants: &["Seq_empty", "$Seq.empty"], apply };

/// The `T` of `Seq<T>` or `$Seq<T>`.
pub(super) fn element_name(name: &str) -> Option<&str> {
    name.strip_prefix('$').unwrap_or(name).strip_prefix("Seq<")?.strip_suffix('>')
}

/// Viper's spellings, and Z3's where the meaning is the same.
fn apply(reader: &mut Reader, call: &Call) -> Option<Result<Term, Fault>> {
    let (operation, element) = match call.name {
        "seq.len" => (Operation::Length, None),
        "seq.empty" => (Operation::Empty, None),
        "seq.unit" => (Operation::Singleton, None),
        "seq.++" => (Operation::Append, None),
        "seq.nth" => (Operation::Index, None),
        name if let Some(spelled) = Operation::spelled(name) => spelled,
        _ => return refusal(call).map(Err),
    };
    Some(applied(reader, call, operation, element))
}

fn applied(
    reader: &mut Reader,
    call: &Call,
    operation: Operation,
    spelled_element: Option<&str>,
) -> Result<Term, Fault> {
    let element = match spelled_element {
        _ if operation == Operation::Range => Sort::Int,
        Some(name) => reader.sort_named(call.head, name, &[])?,
        None => element_shown(reader, call, operation)?,
    };
    Sort::sequence(element.clone()).checked_size().map_err(|error| call.blame(error))?;
    let (pool, mut wanted) = (&mut *reader.pool, operation.signature(&element).0);
    if call.name == "seq.++" {
        wanted.resize(call.args.len().max(2), wanted[0].clone());
    }
    let op = Op::Apply(operation.symbol(pool, &element));
    let mut args =
        fitted(pool, call.name, &wanted, call.args).map_err(|error| call.blame(error))?;
    // Joining neighbours keeps the term shallow.
    while operation == Operation::Append && args.len() > 2 {
        args =
            args.chunks(2).map(|it| if it.len() == 2 { pool.app(op, it) } else { it[0] }).collect();
    }
    Ok(pool.app(op, &args))
}

/// The element sort, as far as the arguments or an `as` show it.
fn element_shown(reader: &Reader, call: &Call, operation: Operation) -> Result<Sort, Fault> {
    let sorts: Vec<Sort> = call.args.iter().map(|&arg| reader.pool.sort(arg).clone()).collect();
    let suggested = reader.suggested.as_ref().filter(|_| operation == Operation::Empty);
    match operation.sequence(&sorts, call.result.or(suggested)) {
        Some(Sort::Sequence(element)) => Ok(Sort::clone(element)),
        None if operation == Operation::Empty => {
            let fault = call.whole.fault("nothing here tells the sort of this empty sequence");
            Err(fault.with_hint("write it as (as Seq_empty (Seq Int))"))
        }
        Some(sort) if sorts.len() == operation.signature(sort).0.len() => {
            let blamed = call.whole.children().nth(1).filter(|_| !sorts.is_empty());
            let message = format!("`{}` expects a sequence here, but this is {sort}", call.name);
            Err(blamed.unwrap_or(call.whole).fault(message))
        }
        // Unless this is a singleton, the number of arguments is wrong, and that is reported next.
        _ => Ok(sorts.into_iter().next().unwrap_or(Sort::Int)),
    }
}

/// The axioms know of no other way to look into a sequence, and for Z3 a string is one.
fn refusal(call: &Call) -> Option<Fault> {
    let Call { head, name, .. } = *call;
    let foreign = || Fault::unsupported(head.span(), format_args!("`{name}`"));
    let fault = match name.split_once('.') {
        Some(("seq", _)) => foreign(),
        Some(("str" | "re", _)) => return Some(foreign()),
        _ => without_prefix(name)
            .map(|_| head.fault(format!("`{name}` is not one of Viper's operations")))?,
    };
    let names = Operation::ALL.map(|operation| format!("Seq_{}", operation.name()));
    Some(fault.with_hint(format!("the operations are {}", names.join(", "))))
}
