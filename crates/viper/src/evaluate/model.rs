//! A model as Z3 prints it, read as an interpretation of the script's symbols.
//!
//! Nothing in it is trusted: any values of the right sorts will do, as long as they are used
//! consistently, so what it leaves out takes a default.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::rc::Rc;

use entail_logic::Value as Scalar;
use entail_logic::smtlib::{Kind, Sexp, Syntax};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::machine::{Machine, Scope};
use super::{Value, builtins};
use crate::{Encoded, FunctionId, Meaning, Script, Sort};

pub(super) struct Model<'m> {
    /// Those of Z3's own, such as `seq.nth_u`, come once for each sort.
    definitions: FxHashMap<&'m str, Vec<Definition<'m>>>,
    /// The solver's name for each function of the script.
    pub names: &'m [String],
    /// The script's name for each of the solver's sorts.
    sorts: FxHashMap<&'m str, &'m str>,
    constructors: FxHashMap<String, FunctionId>,
    /// The numbers of the elements that it mentions, by declared sort.
    universes: FxHashMap<&'m str, BTreeSet<u32>>,
}

struct Definition<'m> {
    parameters: Vec<&'m str>,
    sort: Sexp<'m>,
    body: Sexp<'m>,
}

fn element_value(sort: &str, number: u32) -> Value {
    Value::Scalar(Scalar::Element(sort.to_string().into(), number))
}

impl<'m> Model<'m> {
    pub fn read(syntax: &'m Syntax<'m>, script: &Script, encoded: &'m Encoded) -> Model<'m> {
        let names = &encoded.names;
        let sorts = encoded.sort_names.iter().map(|(own, solvers)| (&**solvers, &**own)).collect();
        let constructors = (script.functions.iter().enumerate())
            .filter(|(_, function)| matches!(function.meaning, Meaning::Constructor { .. }))
            .map(|(id, _)| (names[id].clone(), id))
            .collect();
        let (definitions, universes) = Default::default();
        let mut model = Model { definitions, names, sorts, constructors, universes };
        for sexp in syntax.top_level().flat_map(Sexp::descendants) {
            if let Some((sort, number)) = sexp.symbol().and_then(|name| model.element(name)) {
                model.universes.entry(sort).or_default().insert(number);
            } else if sexp.head() == Some("define-fun")
                && let [_, name, parameters, sort, body] = sexp.items()[..]
                && let Some(name) = name.symbol()
            {
                let parameters = parameters.children().filter_map(Sexp::head).collect();
                let definition = Definition { parameters, sort, body };
                model.definitions.entry(name).or_default().push(definition);
            }
        }
        model
    }

    /// `Node!val!2` is element 2 of `Node`.
    fn element(&self, name: &str) -> Option<(&'m str, u32)> {
        let (sort, number) = name.rsplit_once("!val!")?;
        Some((self.sorts.get(sort)?, number.parse().ok()?))
    }

    /// Whether the solver would print the sort so.
    fn is_spelled(&self, sort: &Sort, printed: Sexp) -> bool {
        let head = printed.symbol().or(printed.head());
        let is_named = match sort {
            Sort::Seq(_) => head == Some("Seq"),
            Sort::Named(name, _) => head.and_then(|head| self.sorts.get(head)) == Some(&&**name),
            _ => return printed.spelled() == sort.to_string(),
        };
        let mut arguments = sort.arguments().iter().zip(printed.children().skip(1));
        is_named && arguments.all(|(sort, printed)| self.is_spelled(sort, printed))
    }

    /// All elements of a declared sort. There is at least one.
    pub fn universe(&self, sort: &str) -> Vec<Value> {
        match self.universes.get(sort) {
            Some(numbers) => numbers.iter().map(|&number| element_value(sort, number)).collect(),
            None => vec![element_value(sort, 0)],
        }
    }

    fn definition(&self, name: &str, result: Option<&Sort>) -> Option<&Definition<'m>> {
        match &self.definitions.get(name)?[..] {
            [only] if name != "seq.nth_u" => Some(only),
            several => {
                let sort = result?;
                several.iter().find(|definition| self.is_spelled(sort, definition.sort))
            }
        }
    }
}

impl<'m> Machine<'m> {
    /// What the model gives for a function. Without a model, it is an erratic one.
    pub(super) fn interpreted(&mut self, name: &str, arguments: &[Value], result: &Sort) -> Value {
        let Some(model) = self.model else {
            let mut random = fastrand::Rng::with_seed(FxBuildHasher.hash_one((name, arguments)));
            let is_point = arguments.iter().all(Value::is_concrete);
            return if is_point {
                self.sorts.random(result, 2, &mut random)
            } else {
                Value::Unknown
            };
        };
        let value = match model.definition(name, Some(result)) {
            Some(definition) => self.called(definition, arguments),
            None => self.sorts.default_of(result),
        };
        if self.sorts.admits(result, &value) { value } else { Value::Unknown }
    }

    fn called(&mut self, definition: &Definition<'m>, arguments: &[Value]) -> Value {
        let parameters = definition.parameters.iter().copied();
        self.printed(definition.body, &mut parameters.zip(arguments.iter().cloned()).collect())
    }

    fn printed(&mut self, sexp: Sexp<'m>, scope: &mut Scope<'m>) -> Value {
        self.step(|machine| match sexp.kind() {
            Kind::List => machine.printed_list(sexp, scope),
            Kind::Symbol => {
                let name = sexp.symbol()?;
                match (
                    scope.iter().rfind(|(bound, _)| *bound == name),
                    machine.model?.element(name),
                ) {
                    (Some((_, value)), _) => Some(value.clone()),
                    (None, Some((sort, number))) => Some(element_value(sort, number)),
                    (None, None) => machine.printed_call(name, Vec::new()),
                }
            }
            _ => builtins::literal(sexp.text()),
        })
    }

    fn printed_list(&mut self, sexp: Sexp<'m>, scope: &mut Scope<'m>) -> Option<Value> {
        let items = sexp.items();
        let (&head, rest) = items.split_first()?;
        match (head.text(), rest) {
            ("as", [name, _]) if name.text() == "seq.empty" => Some(Vec::new().into()),
            ("as", &[name, _]) => Some(self.printed(name, scope)),
            ("ite", &[condition, then, otherwise]) => {
                Some(match self.printed(condition, scope).truth() {
                    Some(truth) => self.printed(if truth { then } else { otherwise }, scope),
                    None => self.printed(then, scope).or(self.printed(otherwise, scope)),
                })
            }
            ("let", &[bindings, body]) => {
                let bind = |binding: Sexp<'m>| {
                    Some((binding.head()?, self.printed(binding.children().nth(1)?, scope)))
                };
                let bound: Scope = bindings.children().map(bind).collect::<Option<_>>()?;
                let outer = scope.len();
                scope.extend(bound);
                let value = self.printed(body, scope);
                scope.truncate(outer);
                Some(value)
            }
            (cast, &[usual]) if cast.starts_with("(as const") => {
                let usual = Some(self.printed(usual, scope)).filter(Value::is_concrete)?;
                Some(Value::Array(Rc::new((usual, Default::default()))))
            }
            _ => {
                let arguments = rest.iter().map(|&item| self.printed(item, scope)).collect();
                self.printed_call(head.symbol().unwrap_or(head.text()), arguments)
            }
        }
    }

    fn printed_call(&mut self, name: &str, arguments: Vec<Value>) -> Option<Value> {
        let model = self.model?;
        if let Some(&id) = model.constructors.get(name) {
            return Value::constructed(id, arguments);
        }
        match model.definition(name, None) {
            Some(definition) => Some(self.called(definition, &arguments)),
            None => self.builtin(name, &arguments),
        }
    }
}
