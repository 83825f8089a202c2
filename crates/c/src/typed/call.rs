//! Checks calls: of the program's functions, the library's, and those without a body.

use std::sync::Arc;

use entail_logic::{Fault, Span};

use super::convert::mismatch;
use super::link::{Source, Symbol};
use super::scope::Binding;
use super::tree::{Body, Expression, FunctionId, Intrinsic, Kind, Statement, StatementKind};
use super::types::{Length, Shape, Signature, Type};
use super::{Checker, Typed};
use crate::automaton::{BinaryOp, Scalar};
use crate::conventions;
use crate::syntax::{self, Form};
use crate::token::Name;

/// The library's functions that work on elements of any type, and which argument is their size.
const GENERIC: [(&str, usize); 5] =
    [("memcpy", 2), ("memmove", 2), ("memset", 2), ("realloc", 1), ("qsort", 2)];
/// Up to so many bytes are copied or set at once, without a loop.
const SMALL_BYTES: u64 = 256;

pub(super) fn check_count(name: &str, wanted: usize, given: usize, span: Span) -> Typed<()> {
    if wanted == given {
        return Ok(());
    }
    Err(Fault::new(span, format!("`{name}` takes {wanted} argument(s), not {given}")))
}

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: &syntax::Expression,
        written: &[syntax::Expression],
        is_used: bool,
        span: Span,
    ) -> Typed<Expression> {
        let name = match &callee.form {
            Form::Name(name)
                if matches!(self.file.names.get(name), None | Some(Binding::Function(_))) =>
            {
                name
            }
            _ => {
                let (callee, arguments) = (self.value(callee)?, self.values(written)?);
                return self.call_pointer(callee, "this function", arguments, span);
            }
        };
        if let Some(claim) = self.claim(name, written, span)? {
            return Ok(claim);
        }
        if self.file.definitions.contains_key(name) {
            let arguments = self.values(written)?;
            let element = self.element_for(name, &arguments);
            let id = self.defined(name, element)?;
            self.check_without_prototype(name, id, &arguments, span)?;
            let call = self.call_function(id, arguments, span)?;
            return Ok(self.noting_claims(name, written, call));
        }
        let call = match self.intrinsic(name, written, is_used, span)? {
            Some(call) => call,
            None => {
                let arguments = self.values(written)?;
                self.call_undefined(name, arguments, span)?
            }
        };
        // The program may declare another result than the library's.
        match self.declared(name) {
            Some(declared) if declared.returns.is_simple() && call.ty.is_simple() => {
                self.convert(call, &declared.returns)
            }
            _ => Ok(call),
        }
    }

    /// Before its definition, a function that has no prototype gets its arguments unconverted.
    fn check_without_prototype(
        &self,
        name: &Name,
        id: FunctionId,
        arguments: &[Expression],
        span: Span,
    ) -> Typed<()> {
        let function = &self.functions[id];
        let passed =
            |ty: &Type| (ty.scalar().is_some_and(Scalar::is_float), self.layouts.size(ty).max(4));
        let differs = |(argument, ty): (&Expression, &Type)| match argument.ty.scalar() {
            Some(Scalar::Float | Scalar::Double) => ty.scalar() != Some(Scalar::Double),
            _ => {
                passed(&argument.ty) != passed(ty)
                    && argument.as_constant().is_none_or(|it| it != 0 || passed(ty).0)
            }
        };
        let is_unknown = !self.file.is_library
            && span.start < function.span.start
            && !self.file.prototypes.contains(name);
        if is_unknown && arguments.iter().zip(&function.signature.parameters).any(differs) {
            let fault = Fault::new(
                span,
                format!(
                    "`{name}` has no prototype here, and its arguments have other types than its parameters"
                ),
            );
            return Err(fault.with_hint("declare it with its parameters before the call"));
        }
        Ok(())
    }

    pub(super) fn values(&mut self, written: &[syntax::Expression]) -> Typed<Vec<Expression>> {
        written.iter().map(|argument| self.value(argument)).collect()
    }

    pub(super) fn declared(&self, name: &str) -> Option<Arc<Signature>> {
        match self.file.names.get(name) {
            Some(Binding::Function(Type { shape: Shape::Function(signature), .. })) => {
                Some(signature.clone())
            }
            _ => None,
        }
    }

    pub(super) fn function_address(&self, id: FunctionId, span: Span) -> Expression {
        let ty = Type::from(Shape::Function(self.functions[id].signature.clone()));
        Expression::new(Kind::Function(id), ty.pointer_to(), span)
    }

    pub(super) fn call_function(
        &mut self,
        id: FunctionId,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Typed<Expression> {
        let function = &self.functions[id];
        let (name, signature) = (function.name.clone(), function.signature.clone());
        if !signature.is_variadic {
            check_count(&name, signature.parameters.len(), arguments.len(), span)?;
        }
        self.call_pointer(self.function_address(id, span), &name, arguments, span)
    }

    fn call_pointer(
        &mut self,
        callee: Expression,
        name: &str,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Typed<Expression> {
        let Some(Shape::Function(signature)) = callee.ty.pointee().map(|it| it.shape.clone())
        else {
            return Err(mismatch(&callee, "a function"));
        };
        let (wanted, given) = (signature.parameters.len(), arguments.len());
        // Empty brackets leave the parameters open.
        if given < wanted || wanted > 0 && !signature.is_variadic {
            check_count(name, wanted, given, span)?;
        }
        let arguments = self.passed(arguments, &signature)?;
        if !signature.returns.is_void() {
            self.check_passable(&signature.returns, span)?;
        }
        let extra = if signature.is_variadic { given - wanted } else { 0 };
        Ok(Expression::new(
            Kind::Call { callee: Box::new(callee), arguments, extra },
            signature.returns.clone(),
            span,
        ))
    }

    fn passed(
        &mut self,
        arguments: Vec<Expression>,
        signature: &Signature,
    ) -> Typed<Vec<Expression>> {
        let pass = |(position, argument): (usize, Expression)| {
            self.note_whole_use(&argument);
            match signature.parameters.get(position) {
                Some(ty) => self.convert(argument, ty),
                None => self.promote_argument(argument),
            }
        };
        arguments.into_iter().enumerate().map(pass).collect()
    }

    /// Calls one of the functions that the library has for our own use.
    pub(super) fn call_library(
        &mut self,
        name: &str,
        element: Option<Type>,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Typed<Expression> {
        let id = self.library_function(name, element)?.expect("the library defines its helpers");
        self.call_function(id, arguments, span)
    }

    /// The type that a call within the library works on.
    fn element_for(&self, name: &str, arguments: &[Expression]) -> Option<Type> {
        match GENERIC.iter().find(|it| it.0 == name) {
            _ if !self.file.is_library => None,
            Some(&(_, size)) => self.element_of(arguments, size),
            None => self.frame.element.clone(),
        }
    }

    /// What the first argument points to, if the size is sure to be a multiple of that.
    fn element_of(&self, arguments: &[Expression], size: usize) -> Option<Type> {
        let (size, mut ty) = (arguments.get(size)?, arguments[0].uncast().ty.pointee()?);
        loop {
            let bytes = self.layouts.size(ty);
            if bytes > 0
                && is_multiple(size, bytes)
                && !ty.is_array()
                && self.layouts.leaves(ty).is_some()
            {
                return self.check_supported(ty, size.span).ok().map(|()| ty.unqualified());
            }
            let Shape::Array(element, _) = &ty.shape else { return None };
            ty = element;
        }
    }

    fn call_undefined(
        &mut self,
        name: &Name,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Typed<Expression> {
        let plain = name.strip_prefix("__builtin_").unwrap_or(name);
        // A float that is subnormal is a normal double.
        if matches!(plain, "isnormal" | "fpclassify")
            && arguments.last().is_some_and(|it| it.ty.scalar() == Some(Scalar::Float))
        {
            return self.call_undefined(&format!("{name}f").into(), arguments, span);
        }
        let size = GENERIC.iter().find(|it| it.0 == plain).map(|it| it.1);
        let element = size.and_then(|size| self.element_of(&arguments, size));
        if plain.starts_with("mem")
            && let Some(bytes) = size.and_then(|size| arguments.get(size)?.as_constant())
        {
            let element = element.clone().unwrap_or(Scalar::BYTE.into());
            let count = bytes / self.layouts.size(&element);
            if count == 1 || (1..=SMALL_BYTES).contains(&bytes) {
                let whole = element.array_of(Length::Fixed(count));
                return self.call_library(
                    &format!("__entail_{plain}_one"),
                    Some(whole),
                    arguments,
                    span,
                );
            }
        }
        if let Some(id) = self.library_function(name, element)? {
            let call = self.call_function(id, arguments, span)?;
            return Ok(self.with_own_result_type(call));
        }
        let signature = self.unknown_signature(name, span)?.ok_or_else(|| {
            Fault::unsupported(
                span,
                format!("`{name}`, a function that is neither declared nor in the library,"),
            )
            .with_hint("define it, or declare it so that it returns any value")
        })?;
        if arguments.len() < signature.parameters.len() {
            check_count(name, signature.parameters.len(), arguments.len(), span)?;
        }
        let arguments = self.passed(arguments, &signature)?;
        self.call_unknown(name, &signature, arguments, span)
    }

    /// The library's `div_t` is the program's.
    fn with_own_result_type(&self, mut call: Expression) -> Expression {
        let name = self.layouts.record(&call.ty).and_then(|record| record.name.as_deref());
        if let Some(Binding::Type(own)) = name.and_then(|name| self.file.names.get(name))
            && own.is_record()
            && self.layouts.leaves(own) == self.layouts.leaves(&call.ty)
        {
            call.ty = own.clone();
        }
        call
    }

    /// Of a function without a body. Refuses one for which any result would be the wrong meaning.
    fn unknown_signature(&mut self, name: &Name, span: Span) -> Typed<Option<Arc<Signature>>> {
        if let Some(what) = conventions::beyond_reach(name) {
            return Err(Fault::unsupported(span, format!("`{name}`, which {what},")));
        }
        let is_input = name.contains("nondet") || name.starts_with("unknown");
        let implicit = || {
            Arc::new(Signature {
                returns: Scalar::INT.into(),
                parameters: Vec::new(),
                is_variadic: false,
            })
        };
        let signature = self.declared(name).or_else(|| is_input.then(implicit));
        if signature.is_some() && !name.contains("nondet") {
            let message = format!(
                "`{name}` has no body, so it is taken to return any value and to write anything through its pointers"
            );
            if !self.warnings.iter().any(|known| known.message == message) {
                self.warnings.push(
                    Fault::new(span, message).with_hint("whatever else it does is not checked"),
                );
            }
        }
        Ok(signature)
    }

    fn call_unknown(
        &mut self,
        name: &Name,
        signature: &Signature,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Typed<Expression> {
        let is_callback = |it: &Expression| {
            it.as_constant().is_none() && it.uncast().ty.pointee().is_some_and(Type::is_function)
        };
        if arguments.iter().any(is_callback) {
            return Err(Fault::unsupported(
                span,
                format!("passing a function to `{name}`, which has no body,"),
            ));
        }
        if !signature.returns.is_void() {
            self.check_passable(&signature.returns, span)?;
        }
        let is_written =
            |it: &Expression| it.ty.pointee().is_some_and(|it| !it.innermost().is_const);
        let intrinsic =
            Intrinsic::Unknown(name.clone(), arguments.iter().map(is_written).collect());
        Ok(Expression::new(Kind::Intrinsic(intrinsic, arguments), signature.returns.clone(), span))
    }

    /// The function that a name stands for where it is not called.
    pub(super) fn function_named(&mut self, name: &Name, span: Span) -> Typed<Option<FunctionId>> {
        if conventions::is_helper(name)
            || conventions::EXITS.contains(&&**name)
            || name.ends_with("printf")
            || name.ends_with("scanf")
        {
            return Err(Fault::unsupported(span, format!("a pointer to `{name}`")));
        }
        if self.file.definitions.contains_key(name) {
            return self.defined(name, None).map(Some);
        }
        if let Some(id) = self.library_function(name, None)? {
            return Ok(Some(id));
        }
        let Some(signature) = self.unknown_signature(name, span)? else { return Ok(None) };
        let known = |it: &super::tree::Function| it.name == *name && it.is_library;
        let id = self
            .functions
            .iter()
            .position(known)
            .unwrap_or_else(|| self.add_function(name, span, signature, Source::Unknown));
        self.mentions.push(Symbol::Function(id));
        Ok(Some(id))
    }

    /// Passes the parameters on to the function without a body.
    pub(super) fn unknown_body(&mut self, id: FunctionId) -> Typed<Body> {
        let function = &self.functions[id];
        let (name, span, signature) =
            (function.name.clone(), function.span, function.signature.clone());
        signature.parameters.iter().try_for_each(|ty| self.check_passable(ty, span))?;
        let parameters: Vec<_> = signature
            .parameters
            .iter()
            .map(|ty| self.add_variable("".into(), ty.clone(), span))
            .collect();
        let arguments = parameters.iter().map(|&id| self.get(id, span)).collect();
        let call = self.call_unknown(&name, &signature, arguments, span)?;
        let statements = vec![Statement { kind: StatementKind::Return(Some(call)), span }];
        Ok(Body {
            parameters,
            rest: None,
            statements,
            scopes: vec![Default::default()],
            labels: Vec::new(),
        })
    }
}

fn is_multiple(size: &Expression, bytes: u64) -> bool {
    match &size.kind {
        _ if bytes == 1 => true,
        Kind::Constant(word) => word.is_multiple_of(bytes),
        Kind::Convert(inner) => {
            inner.ty.is_integer()
                && size.ty.scalar().is_some_and(|it| it.bits() >= 32)
                && is_multiple(inner, bytes)
        }
        Kind::Binary(BinaryOp::Multiply, both) => both.iter().any(|it| is_multiple(it, bytes)),
        Kind::Binary(BinaryOp::Add | BinaryOp::Subtract, both) => {
            both.iter().all(|it| it.ty.is_integer() && is_multiple(it, bytes))
        }
        _ => false,
    }
}
