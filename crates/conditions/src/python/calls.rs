//! Calls: a few whose meaning is known, and the rest as opaque values.

use entail_logic::{ListOp, Op, Term};
use ruff_python_ast::{Expr, ExprCall};

use super::application::Application;
use super::compare::elements;
use super::facts::Kind;
use super::{Lowering, Read, Value, span};
use crate::Origin;
use crate::builder::{Site, changes_state};
use crate::spelling::{Code, Role};

pub const STRING_TESTS: &str = "startswith endswith isdigit isalpha isalnum isspace isupper islower isnumeric isdecimal isidentifier";
pub const STRING_TO_STRING: &str =
    "lower upper strip lstrip rstrip casefold title capitalize removeprefix removesuffix";
const STANDARD: &str = "abs all any chr float int max min ord pow round sorted str sum type get count find index keys values items";
const WITH_EFFECTS: &str = "input next pop popleft read readline recv random randint choice";

pub fn has(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

/// The name, if a plain function is called with plain arguments.
pub fn builtin(call: &ExprCall) -> Option<&str> {
    let is_plain = call.arguments.keywords.is_empty()
        && !call.arguments.args.iter().any(Expr::is_starred_expr);
    call.func.as_name_expr().filter(|_| is_plain).map(|it| &*it.id)
}

impl Lowering<'_, '_> {
    pub(super) fn call(&mut self, call: &ExprCall, whole: &Expr) -> Read<Value> {
        if let Some(value) = self.known(call, whole)? {
            return Ok(value);
        }
        let start = Application::default();
        let (name, mut application) = match &*call.func {
            Expr::Name(it) => (&*it.id, start.word(&it.id)),
            Expr::Attribute(it) => (
                it.attr.as_str(),
                start.operand(&self.used(&it.value, whole)?).word(".").word(&it.attr),
            ),
            callee => ("", start.operand(&self.used(callee, whole)?)),
        };
        let values =
            call.arguments.args.iter().map(|it| self.value(it)).collect::<Read<Vec<Value>>>()?;
        application = application.word("(").list(&values);
        for keyword in &call.arguments.keywords {
            let name = keyword.arg.as_ref().map_or("**", |it| it.as_str());
            application =
                application.word(&format!(", {name}=")).operand(&self.value(&keyword.value)?);
        }
        if has(WITH_EFFECTS, name) {
            self.out.warn(changes_state(&self.site(whole)));
        }
        let is_standard = [STANDARD, STRING_TESTS, STRING_TO_STRING].iter().any(|it| has(it, name));
        Ok(self.risky(
            &application.word(")"),
            if is_standard { Origin::Unmodelled } else { Origin::Opaque },
            whole,
        ))
    }

    fn known(&mut self, call: &ExprCall, whole: &Expr) -> Read<Option<Value>> {
        let arguments = &*call.arguments.args;
        Ok(match (builtin(call), &*call.func, arguments) {
            (Some("bool"), _, [only]) => Some(Value::truth(self.truth(only)?)),
            (Some("len"), _, [only]) => {
                let value = self.used(only, whole)?;
                Some(Value::new(Kind::Int, self.length(&value, only)))
            }
            (Some("isinstance"), _, [subject, classes]) => {
                Some(Value::truth(self.is_instance(subject, classes, whole)?))
            }
            (Some(name @ "abs"), _, [_]) | (Some(name @ ("min" | "max")), _, [_, _, ..]) => {
                self.extreme(name, arguments, whole)?
            }
            (_, Expr::Attribute(method), [affixes])
                if has("startswith endswith", &method.attr)
                    && call.arguments.keywords.is_empty() =>
            {
                let test =
                    if &method.attr == "startswith" { ListOp::PrefixOf } else { ListOp::SuffixOf };
                let (text, mut cases) = (self.used(&method.value, whole)?, Vec::new());
                for written in elements(affixes)
                    .filter(|_| affixes.is_tuple_expr())
                    .unwrap_or(std::slice::from_ref(affixes))
                {
                    let affix = self.used(written, whole)?;
                    if [text.kind, affix.kind] != [Kind::Str; 2] {
                        return Ok(None);
                    }
                    cases.push(self.out.app(Op::String(test), &[affix.term, text.term]));
                }
                Some(Value::truth(self.out.pool.or(cases)))
            }
            _ => None,
        })
    }

    /// `abs`, `min` and `max` of numbers.
    fn extreme(&mut self, name: &str, arguments: &[Expr], whole: &Expr) -> Read<Option<Value>> {
        let values =
            arguments.iter().map(|it| self.used(it, whole)).collect::<Read<Vec<Value>>>()?;
        if !values.iter().all(|it| it.kind.is_number()) {
            return Ok(None);
        }
        let kind = values.iter().map(|it| it.kind).fold(Kind::Int, Kind::max);
        let mut terms: Vec<Term> = values.iter().map(|it| self.as_number(it, kind)).collect();
        if name == "abs" && kind == Kind::Int {
            return Ok(Some(Value::new(kind, self.out.app(Op::Abs, &terms))));
        } else if name == "abs" {
            terms.push(self.out.app(Op::Neg, &terms));
        }
        let best = terms.into_iter().reduce(|best, next| {
            let is_better =
                self.out.app(if name == "min" { Op::Lt } else { Op::Gt }, &[next, best]);
            self.out.pool.ite(is_better, next, best)
        });
        Ok(best.map(|it| Value::new(kind, it)))
    }

    /// Opaque for each class. It goes by the subject's text, since `1 == True` and their classes differ.
    fn is_instance(&mut self, subject: &Expr, classes: &Expr, whole: &Expr) -> Read<Term> {
        let (value, mut cases) = (self.value(subject)?, Vec::new());
        for class in elements(classes).unwrap_or(std::slice::from_ref(classes)) {
            let [name, class_name] = [subject, class].map(|it| self.source.key(span(it)));
            let text =
                format!("isinstance({}, {})", self.site(subject).text, self.site(class).text);
            let (code, site) = (Code::atom(&text), Site { text, span: span(whole) });
            let application =
                Application::default().word(&format!("isinstance({name}, {class_name})"));
            let is_one = self.derived(&application, Kind::Bool, Origin::Unmodelled, site);
            let admits_none =
                ["None", "object", "Hashable", "Optional"].iter().any(|it| class_name.contains(it));
            let is_some = if admits_none { Term::TRUE } else { self.out.pool.not(value.is_none) };
            let case = self.out.pool.and([is_some, is_one]);
            [is_one, case].into_iter().for_each(|it| self.out.spell(it, code.clone(), Role::Value));
            cases.push(case);
        }
        Ok(self.out.pool.or(cases))
    }
}
