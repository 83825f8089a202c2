//! Where the standard library shows that a value is a float, and so no `int`.

use ruff_python_ast::{Expr, ExprAttribute, ExprCall};

use super::calls::has;

const GIVING: &str = "float sqrt cbrt exp log log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh tanh hypot dist fabs fmod fsum radians degrees mean fmean median stdev variance time monotonic perf_counter process_time timestamp total_seconds getmtime random uniform gauss";
const TESTING: &str = "isnan isinf isfinite";

/// Without its module or its receiver.
fn name(call: &ExprCall) -> &str {
    match &*call.func {
        Expr::Name(it) => &it.id,
        Expr::Attribute(it) => &it.attr,
        _ => "",
    }
}

pub fn gives_float(call: &ExprCall) -> bool {
    let (name, receiver) = (name(call), call.func.as_attribute_expr().map(|it| &*it.value));
    let is_of = |module| receiver.and_then(Expr::as_name_expr).is_some_and(|it| it.id == module);
    has(GIVING, name)
        || name == "round" && call.arguments.len() == 2
        || name == "pow" && is_of("math")
}

/// The `x` of `math.isnan(x)` or `x.is_integer()`.
pub fn tested_float(call: &ExprCall) -> Option<&Expr> {
    match (&*call.func, &*call.arguments.args) {
        (Expr::Attribute(method), []) if &method.attr == "is_integer" => Some(&method.value),
        (_, [subject]) if has(TESTING, name(call)) => Some(subject),
        _ => None,
    }
}

pub fn is_float_constant(attribute: &ExprAttribute) -> bool {
    let module = attribute.value.as_name_expr();
    module.is_some_and(|it| has("math np numpy", &it.id))
        && has("pi e tau inf nan", &attribute.attr)
}
