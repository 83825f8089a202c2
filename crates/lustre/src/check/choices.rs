//! Checks what ranges over the values of a type: `any`, `choose` and the quantifiers.

use entail_logic::{Fault, Span};

use super::typing::limited;
use super::{Checked, Checker};
use crate::claims::{ClaimKind, Stance};
use crate::syntax::{Binary, Expr, Form, TypeExpr, TypeForm, Variable};
use crate::tree::{Choice, ChoiceKind, Id, Kind};
use crate::types::{TableKind, Type};

impl<'a> Checker<'a> {
    pub fn new_choice(&mut self, name: String, kind: ChoiceKind, ty: Type, span: Span) -> Checked {
        self.tree.choices.push(Choice { name, ty: ty.clone(), span, kind });
        self.make(Kind::Choice(self.tree.choices.len() - 1), ty, span)
    }

    /// A value that is left open, but is the same wherever the meaning and the keys are.
    pub fn shared_function(
        &mut self,
        meaning: String,
        name: String,
        kind: ChoiceKind,
        keys: &[Id],
        ty: &Type,
        span: Span,
    ) -> Checked {
        let keys: Vec<Id> =
            keys.iter().map(|&key| self.as_key(key, span)).collect::<Result<_, _>>()?;
        let key_type = Type::tuple(keys.iter().map(|&key| self.tree[key].ty.base()));
        let graph = match keys[..] {
            [] => ty.base(),
            _ => limited(Type::table(TableKind::Function, key_type.clone(), ty.base()), span)?,
        };
        // Two nodes name one array size differently, so only the scalars are compared.
        let (scalars, next) =
            (Type::tuple(graph.leaves().into_iter().map(Type::from)), self.tree.choices.len());
        let graph = match *self.globals.shared_choices.entry((meaning, scalars)).or_insert(next) {
            known if known < next => self.make(Kind::Choice(known), graph, span)?,
            _ => self.new_choice(name, kind, graph, span)?,
        };
        if keys.is_empty() {
            Ok(graph)
        } else {
            self.group(&keys, key_type, span).and_then(|key| self.lookup(graph, key, span))
        }
    }

    /// Any value at each step: for each element of the array that is being defined, and for each value
    /// of the bound variables that it `reads`.
    pub fn arbitrary(&mut self, name: &str, ty: &Type, reads: u64, span: Span) -> Checked {
        if self.local.in_function || self.local.in_constant {
            return Err(Fault::new(
                span,
                "a function or a constant cannot have a new value at each step",
            )
            .with_hint("use `choose`"));
        }
        let name = format!("{name} #{}", self.tree.choices.len() + 1);
        self.shared_function(
            name.clone(),
            name,
            ChoiceKind::EachStep,
            &self.bound_variables(reads | self.local.indices),
            ty,
            span,
        )
    }

    /// The local values that a type's conditions read.
    fn read_by(&mut self, ty: &TypeExpr) -> Result<Vec<Id>, Fault> {
        let mut names = Vec::new();
        ty.names(&mut names);
        names.sort_unstable();
        names.dedup();
        names.iter().try_for_each(|name| self.settle_constant(name))?;
        Ok(names.iter().filter_map(|name| self.local_value(name)).collect())
    }

    pub fn any(&mut self, written: &'a TypeExpr<'a>, span: Span) -> Checked {
        let (ty, reads) = (self.ty(written)?, self.read_by(written)?);
        let loose = reads.iter().fold(0, |all, &it| all | self.tree[it].loose);
        let value = self.arbitrary("any", &ty, loose, span)?;
        self.assume_type(value, &ty, &reads, "any", span).map(|_| value)
    }

    /// A function of the values that its condition reads.
    pub fn choose(&mut self, written: &'a TypeExpr<'a>, name: &str, span: Span) -> Checked {
        let (ty, keys) = (self.ty(written)?, self.read_by(written)?);
        let meaning = format!("choose {} {}", span.start, self.instantiation());
        let value =
            self.shared_function(meaning, name.into(), ChoiceKind::Lasting, &keys, &ty, span)?;
        let in_function = std::mem::replace(&mut self.local.in_function, true);
        let conditions = self.assume_type(value, &ty, &keys, name, span)?;
        self.local.in_function = in_function;
        if conditions
            .into_iter()
            .all(|condition| self.reads_only(condition, &[&keys[..], &[value]].concat()))
        {
            return Ok(value);
        }
        Err(Fault::unsupported(span, "a condition of `choose` that reads a mode, an earlier step or a type argument's stream")
            .with_hint("give that to a stream, and read the stream"))
    }

    fn reads_only(&self, condition: Id, values: &[Id]) -> bool {
        let has = |&value: &Id, offset: usize| matches!(self.tree[value].kind, Kind::Stream(it) if (it..it + self.tree[value].ty.width).contains(&offset));
        let mut pending = vec![condition];
        while let Some(id) = pending.pop() {
            match &self.tree[id].kind {
                _ if values.contains(&id) || !self.tree[id].is_local => {}
                Kind::Stream(offset) if values.iter().any(|it| has(it, *offset)) => {}
                Kind::Stream(_) | Kind::Pre(_) | Kind::Arrow(..) => return false,
                Kind::Call(call) => pending.push(self.node.calls[*call].arguments),
                kind => pending.extend(kind.operands()),
            }
        }
        true
    }

    /// Assumes it only while the values that its conditions read have their own types. Else it could
    /// rule out the very runs in which they do not.
    fn assume_type(
        &mut self,
        value: Id,
        ty: &Type,
        reads: &[Id],
        name: &str,
        span: Span,
    ) -> Result<Vec<Id>, Fault> {
        let (mut typed, in_function) = (Vec::new(), std::mem::take(&mut self.local.in_function));
        for &read in reads {
            typed.extend(
                self.conformance(read, &self.type_of(read), "", span)?
                    .iter()
                    .map(|it| it.condition),
            );
        }
        self.local.in_function = in_function;
        let (typed, statements) =
            (self.junction(Binary::And, &typed, span)?, self.conformance(value, ty, name, span)?);
        let conditions = statements.iter().map(|it| it.condition).collect();
        for it in statements {
            let condition = self.implication(typed, it.condition, span)?;
            self.demand(it.name, ClaimKind::Choice, Stance::Assumed, condition, span)?;
        }
        Ok(conditions)
    }

    pub fn quantifier(&mut self, written: &'a Expr<'a>) -> Checked {
        match &written.form {
            Form::ForAll(variables) => self.quantified(variables, written, true),
            Form::Exists(variables) => self
                .quantified(variables, written, false)
                .and_then(|none| self.not(none, written.span)),
            _ => unreachable!("it is called for these forms"),
        }
    }

    /// That the body has this truth value for all values of the variables.
    fn quantified(
        &mut self,
        variables: &'a [Variable<'a>],
        written: &'a Expr<'a>,
        truth: bool,
    ) -> Checked {
        let span = written.span;
        let Some((variable, rest)) = variables.split_first() else {
            let body = self.boolean(&written.operands[0])?;
            return if truth { Ok(body) } else { self.not(body, span) };
        };
        let history = match *variable.ty.form {
            TypeForm::History(stream) => Some(self.history(stream)?),
            _ => None,
        };
        let ty = match history.as_ref().and_then(|&it| self.tree[it].ty.as_table()) {
            Some(set) => set.key.clone(),
            None => self.ty(&variable.ty)?,
        };
        let (binder, body) = self.binding(variable.name.text, &ty, span, |this, value| {
            let mut guards = vec![this.is_canonical(value, span)?];
            guards.extend(history.map(|set| this.contains(set, value, span)).transpose()?);
            let typed = this.under_guard(guards[0], |this| {
                this.conformance(value, &ty, variable.name.text, span)
            })?;
            guards.extend(typed.iter().map(|it| it.condition));
            guards.retain(|&guard| this.known_truth(guard) != Some(true));
            let guard = this.junction(Binary::And, &guards, span)?;
            let inner =
                |this: &mut Self| this.deeper(span, |this| this.quantified(rest, written, truth));
            let body =
                this.under_guard(guard, |this| this.with_name(variable.name, value, inner))?;
            this.implication(guard, body, span)
        })?;
        self.for_all(binder, body, span)
    }
}
