//! Lowers calls of functions that the program does not define.

use entail_logic::{Fault, Span};

use super::call::check_count;
use super::scope::Binding;
use super::types::Type;
use super::{Lowered, Lowering, Value};
use crate::automaton::{Action, BinaryOp, Expr, Scalar, SiteKind, UnaryOp};
use crate::conventions::{ASSERTIONS, ASSUMPTIONS, EXITS, input_type};
use crate::syntax::Expression;

impl Lowering<'_> {
    pub(super) fn library_call(
        &mut self,
        name: &str,
        arguments: &[Expression],
        span: Span,
    ) -> Lowered<Value> {
        let declared = match self.scopes.get(name) {
            Some(Binding::Function(signature)) => Some(signature.clone()),
            _ => None,
        };
        if let Some((scalar, _)) = input_type(name, self.options.data_model) {
            self.ignore(arguments)?;
            let input = Value::number(self.arbitrary(scalar, Action::Input));
            return declared.map_or(Ok(input.clone()), |it| self.convert(input, &it.returns, span));
        }
        if ASSERTIONS.contains(&name) || ASSUMPTIONS.contains(&name) {
            check_count(name, 1, arguments.len(), span)?;
            let mut value = self.value(&arguments[0])?;
            if let Some([parameter]) = declared.as_ref().map(|it| &it.parameters[..]) {
                value = self.convert(value, parameter, span)?;
            }
            let holds = self.truth(value, arguments[0].span)?;
            if ASSERTIONS.contains(&name) && self.counts(name, span) {
                self.assertion(holds, &arguments[0], span);
            } else {
                self.require(holds, false, SiteKind::Assertion, span);
                self.assumed(&arguments[0], span);
            }
            return Ok(Value::VOID);
        }
        self.standard_call(name.strip_prefix("__builtin_").unwrap_or(name), arguments, span)
    }

    fn standard_call(
        &mut self,
        name: &str,
        arguments: &[Expression],
        span: Span,
    ) -> Lowered<Value> {
        if matches!(name, "malloc" | "alloca" | "calloc" | "free") {
            self.check_lifetimes(span)?;
        }
        let model = self.options.data_model;
        let mut numbers = |scalars: &[Scalar]| {
            check_count(name, scalars.len(), arguments.len(), span)?;
            let types: Vec<_> = scalars.iter().map(|&scalar| Type::Arithmetic(scalar)).collect();
            self.arguments(arguments, &types)
        };
        let float = if name.ends_with('f') { Scalar::Float } else { Scalar::Double };
        let number = match name {
            "malloc" | "alloca" => {
                let size = numbers(&[model.long(false)])?.remove(0);
                self.check_allocation(&size, span);
                let object = self.new_object(size.convert(Scalar::ADDRESS), false);
                self.mark_heap(&object.cells[0], name == "malloc");
                return Ok(object);
            }
            "calloc" => {
                let factors = numbers(&[model.long(false); 2])?;
                let [count, size] = [0, 1].map(|at| factors[at].clone().convert(Scalar::ADDRESS));
                factors.iter().for_each(|factor| self.check_allocation(factor, span));
                let object = self.new_object(count.binary(BinaryOp::Multiply, size), true);
                self.mark_heap(&object.cells[0], true);
                return Ok(object);
            }
            "abs" | "labs" | "llabs" => {
                let bits = [32, model.long(true).bits(), 64][name.len() - "abs".len()];
                let number = numbers(&[Scalar::Int { bits, signed: true }])?.remove(0);
                let number = self.keep(number);
                number.below(&number.like(0)).select(self.negate(number.clone(), span), number)
            }
            "fabs" | "fabsf" => numbers(&[float])?.remove(0).unary(UnaryOp::Absolute),
            "sqrt" | "sqrtf" => numbers(&[float])?.remove(0).unary(UnaryOp::SquareRoot),
            "isnan" => {
                let number = numbers(&[Scalar::Double])?.remove(0);
                let number = self.keep(number);
                number.equals(&number).negated().convert(Scalar::INT)
            }
            "expect" => numbers(&[model.long(true); 2])?.remove(0),
            _ => return self.procedure_call(name, arguments, span),
        };
        Ok(Value::number(number))
    }

    fn procedure_call(
        &mut self,
        name: &str,
        arguments: &[Expression],
        span: Span,
    ) -> Lowered<Value> {
        match name {
            _ if EXITS.contains(&name) => {
                self.ignore(arguments)?;
                self.end_run();
            }
            "free" => {
                check_count(name, 1, arguments.len(), span)?;
                let pointer = self.value(&arguments[0])?;
                if pointer.ty.is_pointer() {
                    self.free(&pointer.cells[0], span);
                } else if !pointer.is_null_constant() {
                    return Err(Fault::new(span, "`free` takes a pointer"));
                }
            }
            "printf" | "puts" | "putchar" | "fprintf" | "fflush" => {
                return self.output(name, arguments, span);
            }
            _ => {
                let fault =
                    Fault::unsupported(span, format!("`{name}`, a function without a body,"));
                return Err(fault.with_hint(match name {
                    "scanf" | "rand" | "getchar" | "nondet" | "unknown" => {
                        "for any value, call __VERIFIER_nondet_int()"
                    }
                    _ => "define it in the program",
                }));
            }
        }
        Ok(Value::VOID)
    }

    fn ignore(&mut self, arguments: &[Expression]) -> Lowered<()> {
        arguments.iter().rev().try_for_each(|argument| self.effect(argument))
    }

    fn new_object(&mut self, size: Expr, zeroed: bool) -> Value {
        let kept_size = zeroed.then(|| self.temporary(Scalar::ADDRESS));
        kept_size.iter().for_each(|&kept| self.emit(Action::Assign(kept, size.clone())));
        let pointer = self.pointer_temporary();
        self.allocate(&pointer, size);
        Value::new(Type::Fresh(kept_size).pointer_to(), pointer)
    }
}
