//! Names, attributes and items: values that the condition reads and nothing explains.

use entail_logic::{Fault, ListOp, Op, Sort, Term};
use ruff_python_ast::Expr;

use super::application::Application;
use super::compare::elements;
use super::facts::{Facts, Kind, slot};
use super::{Lowering, Read, Value, span};
use crate::builder::Site;
use crate::spelling::{Code, Level, Role};
use crate::{Danger, Form, Origin, Quantity};

impl Lowering<'_, '_> {
    pub(super) fn access(&mut self, expression: &Expr) -> Read<Value> {
        let start = Application::default();
        let application = match expression {
            Expr::Name(it) => {
                return Ok(self.opaque(&start.word(&it.id), Origin::Name, expression));
            }
            Expr::Attribute(it) => {
                let receiver = self.used(&it.value, expression)?;
                let application = start.operand(&receiver).word(".").word(&it.attr);
                let is_own = receiver.path.as_deref() == Some("self")
                    && !self.types.of(self.source, &it.value).is_inspected;
                let is_constant =
                    it.value.is_name_expr() && it.attr.starts_with(char::is_uppercase);
                if is_own || is_constant {
                    return Ok(self.opaque(&application, Origin::Opaque, expression));
                }
                application
            }
            Expr::Subscript(it) => {
                let (receiver, index) = (self.used(&it.value, expression)?, self.value(&it.slice)?);
                start.operand(&receiver).word("[").operand(&index).word("]")
            }
            _ if let Some(elements) = elements(expression) => {
                let values =
                    elements.iter().map(|it| self.value(it)).collect::<Read<Vec<Value>>>()?;
                let [open, close] = match expression {
                    Expr::List(_) => ["[", "]"],
                    Expr::Set(_) => ["{", "}"],
                    _ => ["(", ",)"],
                };
                let display = start.word(open).list(&values).word(close);
                let term = self.out.opaque(
                    &display.pattern,
                    &display.operands,
                    Sort::Int,
                    &self.site(expression).text,
                );
                let path = display.operands.is_empty().then_some(display.pattern);
                return Ok(Value { path, ..Value::new(Kind::Object, term) });
            }
            _ => {
                return Ok(self.unread(
                    expression,
                    if expression.is_f_string_expr() { Kind::Str } else { Kind::Object },
                ));
            }
        };
        Ok(self.risky(&application, Origin::Opaque, expression))
    }

    /// A comprehension, a lambda or the like, known by its text alone.
    pub(super) fn unread(&mut self, expression: &Expr, kind: Kind) -> Value {
        let application = Application::default().word(&self.source.key(span(expression)));
        let site = self.site(expression);
        if !expression.is_bytes_literal_expr() {
            self.out.require_success(&application.pattern, &[], &site);
        }
        let facts = Facts { kind: Some(kind), is_declared: true, ..Facts::default() };
        self.quantity(&application, facts, Origin::Unmodelled, site)
    }

    /// An opaque value whose evaluation may raise.
    pub(super) fn risky(
        &mut self,
        application: &Application,
        origin: Origin,
        whole: &Expr,
    ) -> Value {
        self.out.require_success(&application.pattern, &application.operands, &self.site(whole));
        self.opaque(application, origin, whole)
    }

    fn opaque(&mut self, application: &Application, origin: Origin, whole: &Expr) -> Value {
        let facts = self.types.of(self.source, whole);
        let value = self.quantity(application, facts, origin, self.site(whole));
        let name = self.code(whole).above(Level::Comparison);
        for (truth, test) in
            [(value.is_none, "is None"), (self.out.pool.not(value.is_none), "is not None")]
        {
            self.out.spell(
                truth,
                Code::new(format!("{name} {test}"), Level::Comparison),
                Role::Value,
            );
        }
        value
    }

    pub(super) fn quantity(
        &mut self,
        application: &Application,
        facts: Facts,
        origin: Origin,
        site: Site,
    ) -> Value {
        let (kind, Application { pattern, operands }) = (facts.settled_kind(), application);
        // An object's term is a number too, and must not be taken for an integer of the same text.
        let function = if kind == Kind::Object && !operands.is_empty() {
            &format!("{pattern} as object")
        } else {
            pattern
        };
        let term = self.out.opaque(function, operands, kind.sort(), &site.text);
        let mut flag = |is_wanted: bool, test: &str| match is_wanted {
            true => self.out.opaque(
                &format!("{pattern} {test}"),
                operands,
                Sort::Bool,
                &format!("{} {test}", site.text),
            ),
            false => Term::FALSE,
        };
        let (is_none, is_bool) = (
            flag(facts.is_optional, "is None"),
            flag(facts.may_be_bool && kind == Kind::Int, "is a bool"),
        );
        let base =
            if facts.kind.is_none() && kind == Kind::Bool { "truth value" } else { kind.name() };
        let type_name = format!("{base}{}", if facts.is_optional { " | None" } else { "" });
        let form = if kind == Kind::Object { Form::Object } else { Form::Plain };
        if kind == Kind::Float {
            self.doubt_floats(site.span);
        }
        let Site { text, span } = site;
        let is_guessed = !facts.is_declared;
        self.out.list(Quantity {
            text,
            span,
            type_name,
            is_guessed,
            origin,
            form,
            term,
            is_none,
            is_bool,
        });
        let path = (kind == Kind::Object && operands.is_empty()).then(|| pattern.clone());
        Value { kind, term, is_none, is_bool, path }
    }

    /// A value that the text does not name, such as the `len(xs)` that decides `not xs`.
    pub(super) fn derived(
        &mut self,
        application: &Application,
        kind: Kind,
        origin: Origin,
        site: Site,
    ) -> Term {
        let facts = Facts { kind: Some(kind), is_declared: true, ..Facts::default() };
        self.quantity(application, facts, origin, site).term
    }

    pub(super) fn object_truth(&mut self, object: &Value, expression: &Expr) -> Term {
        if let Some(elements) = elements(expression) {
            return Term::from_bool(!elements.is_empty());
        }
        let site =
            Site { text: format!("bool({})", self.site(expression).text), span: span(expression) };
        self.derived(
            &Application::default().word("bool(").operand(object).word(")"),
            Kind::Bool,
            Origin::Opaque,
            site,
        )
    }

    /// Opaque, but for a string. It is the magnitude of a symbol, and so never negative.
    pub(super) fn length(&mut self, value: &Value, expression: &Expr) -> Term {
        if value.kind == Kind::Str {
            return self.out.app(Op::String(ListOp::Length), &[value.term]);
        }
        if let Some(elements) =
            elements(expression).filter(|it| it.len() < 2 || !expression.is_set_expr())
        {
            return self.out.pool.int(elements.len());
        }
        let text = format!("len({})", self.site(expression).text);
        let Application { pattern, operands } =
            Application::default().word("len(").operand(value).word(")");
        let signed = self.out.opaque(&pattern, &operands, Sort::Int, &format!("+-{text}"));
        let term = self.out.app(Op::Abs, &[signed]);
        [signed, term]
            .into_iter()
            .for_each(|it| self.out.spell(it, Code::atom(&text), Role::Value));
        self.out.list(Quantity {
            text,
            span: span(expression),
            type_name: "int".into(),
            is_guessed: false,
            origin: Origin::Opaque,
            form: Form::Plain,
            term,
            is_none: Term::FALSE,
            is_bool: Term::FALSE,
        });
        term
    }

    /// The value of an operand that must not be `None`.
    pub(super) fn used(&mut self, operand: &Expr, whole: &Expr) -> Read<Value> {
        let value = self.value(operand)?;
        self.rely_on(&value, operand, &self.site(whole))?;
        Ok(value)
    }

    /// In `x and x > 5` or `isinstance(x, int) and x > 5`, the first test may guard against another type.
    pub(super) fn rely_on(&mut self, value: &Value, operand: &Expr, site: &Site) -> Read<()> {
        if value.kind == Kind::Nothing {
            return Err(Fault::new(
                site.span,
                format!("`{}` always raises an error on None", site.text),
            ));
        }
        let is_some = self.out.pool.not(value.is_none);
        self.out.require(Danger::None, is_some, site);
        let facts = self.types.of(self.source, operand);
        let is_read = matches!(
            operand,
            Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_) | Expr::Call(_)
        );
        if is_read
            && !facts.is_declared
            && (facts.is_inspected || facts.is_tested && !facts.is_optional)
        {
            let function = format!("using {}", slot(self.source, operand));
            let usable = self.out.succeeds(
                &function,
                &[],
                &Site { text: function.clone(), span: site.span },
            );
            let is_truthy =
                if facts.is_inspected { Term::FALSE } else { self.truthy(value, operand) };
            let harmless = self.out.pool.or([is_truthy, usable]);
            self.out.require(Danger::Unknown, harmless, site);
        }
        Ok(())
    }

    pub(super) fn doubt_floats(&mut self, at: entail_logic::Span) {
        self.out.warn(Fault::new(
            at,
            "floats are taken as real numbers, without rounding, infinities or NaN",
        ));
    }
}
