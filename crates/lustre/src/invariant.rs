//! A main node with one more stream: an expression that someone proposes as its invariant.

use entail_logic::{Fault, Span};

use crate::syntax::{self, Expr, Form, Item, Name, Target, TypeExpr, TypeForm, Variable};
use crate::{Main, Scalar, check, unfold};

/// No program can spell this name.
const NAME: &str = "the invariant";

pub struct WithInvariant {
    pub main: Main,
    /// Its position among the main node's streams.
    pub stream: usize,
}

/// A stream of a called node, which an invariant names as traces do: `Counter_1.n`.
struct Inner {
    name: String,
    instance: usize,
    stream: usize,
    ty: TypeForm<'static>,
}

impl Main {
    /// An invariant shows what always holds, and not what can be reached.
    pub fn drop_goals(&mut self) {
        self.properties.retain(|claim| !claim.kind.is_query());
    }

    /// The names that an invariant may use, but for the constants and the called nodes' inputs.
    pub fn invariant_names(&self) -> Vec<String> {
        let own = self.instances[0].streams.iter().map(|stream| stream.name.clone());
        let is_input = |it: &Inner| it.stream < self.node(it.instance).outputs.start;
        let inner = self.inner_streams().into_iter().filter(|it| !is_input(it));
        own.chain(inner.map(|it| it.name)).collect()
    }

    /// `text` is the program that this was read from. A fault's span is in `invariant`.
    pub fn with_invariant(&self, text: &str, invariant: &str) -> Result<WithInvariant, Fault> {
        let start = text.len() + 1;
        self.extended(text, invariant).map_err(|fault| {
            let [from, to] = [fault.span.start, fault.span.end].map(|at| at.saturating_sub(start));
            Fault { span: Span::new(from, to), ..fault }
        })
    }

    fn extended(&self, text: &str, invariant: &str) -> Result<WithInvariant, Fault> {
        // Both have the invariant at the same place, so that its spans mean the same in each.
        let (joined, alone) =
            (format!("{text}\n{invariant}"), format!("{}\n{invariant}", " ".repeat(text.len())));
        let inner = self.inner_streams();
        let (mut file, mut value) = (syntax::parse(text)?, syntax::parse_expression(&alone)?);
        file.dialect.has_quantifier |= invariant.contains("forall") || invariant.contains("exists");
        let (span, mut used) = (value.span, Vec::new());
        name_inner_streams(&mut value, &inner, &mut used);

        let variable = |text, form| Variable {
            name: Name { text, span },
            ty: TypeExpr { form: Box::new(form), span },
            constant: false,
            clock: None,
        };
        let lost = || Fault::new(span, format!("`{}` cannot be given an invariant", self.name));
        let node = file.nodes.iter_mut().find(|it| it.name.text == self.name).ok_or_else(lost)?;
        node.inputs.extend(used.iter().map(|it| variable(&it.name, it.ty.clone())));
        node.locals.push(variable(NAME, TypeForm::Bool));
        let target = Target { name: Name { text: NAME, span }, indices: Vec::new() };
        node.body.push(Item::Equation(vec![target], value, span));

        let options =
            check::Options { whole_arrays: self.tree.has_optional_tables, modules: false };
        let mut mains = unfold::mains(check::file(&joined, &file, options)?.0)?.into_iter();
        let mut main = mains.find(|main| main.name == self.name).ok_or_else(lost)?;
        main.drop_goals();
        let own = &main.instances[0].streams;
        let position = |name: &str| own.iter().position(|it| it.name == name).ok_or_else(lost);
        let stream = position(NAME)?;
        let aliases = used.iter().map(|it| Ok((position(&it.name)?, it.instance, it.stream)));
        main.aliases = aliases.collect::<Result<_, Fault>>()?;
        Ok(WithInvariant { main, stream })
    }

    fn inner_streams(&self) -> Vec<Inner> {
        let mut found = Vec::new();
        for (instance, called) in self.instances.iter().enumerate().skip(1) {
            for (stream, declared) in called.streams.iter().enumerate() {
                let ty = match declared.ty {
                    Scalar::Bool => TypeForm::Bool,
                    Scalar::Real => TypeForm::Real,
                    Scalar::Machine(machine) => TypeForm::Machine(machine),
                    Scalar::Int | Scalar::Subrange(..) => TypeForm::Int,
                    Scalar::Enum(_) | Scalar::Abstract(_) | Scalar::Table(_) => continue,
                };
                found.push(Inner { name: called.qualify(&declared.name), instance, stream, ty });
            }
        }
        found
    }
}

impl WithInvariant {
    /// Whether the program itself has this stream of the main node.
    pub fn is_original(&self, stream: usize) -> bool {
        stream != self.stream && self.main.aliases.iter().all(|alias| alias.0 != stream)
    }
}

/// Turns each `Counter_1.n`, which reads as a record's field, into one name.
fn name_inner_streams<'a>(value: &mut Expr<'a>, inner: &'a [Inner], used: &mut Vec<&'a Inner>) {
    match path(value).and_then(|path| inner.iter().find(|it| it.name == path)) {
        Some(found) => {
            (value.form, value.operands) = (Form::Name(&found.name), Vec::new());
            if used.iter().all(|it| it.name != found.name) {
                used.push(found);
            }
        }
        None => value.operands.iter_mut().for_each(|it| name_inner_streams(it, inner, used)),
    }
}

fn path(value: &Expr) -> Option<String> {
    match &value.form {
        Form::Name(name) => Some(name.to_string()),
        Form::Field(field) => Some(format!("{}.{field}", path(value.operands.first()?)?)),
        _ => None,
    }
}
