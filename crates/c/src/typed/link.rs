//! Finds what a function's or an extern object's name stands for, in the program or in the
//! library, and checks each function and initialiser once something uses it.

use std::cell::OnceCell;
use std::sync::Arc;

use entail_logic::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Extent;
use super::scope::{Binding, Scoped};
use super::tree::{Function, FunctionId, Initial, VariableId};
use super::types::{Length, Shape, Signature, Type};
use super::{Checker, Typed};
use crate::automaton::Scalar;
use crate::limits::Depth;
use crate::parse::{BUILT_IN_TYPES, ELEMENT_TYPE};
use crate::syntax::{Definition, Item, Unit};
use crate::token::{Lines, Name};
use crate::{DataModel, Options, syntax_of};

const LIBRARY: &str = concat!(
    include_str!("../../library/stdlib.c"),
    include_str!("../../library/string.c"),
    include_str!("../../library/ctype.c"),
    include_str!("../../library/math.c"),
    include_str!("../../library/input.c"),
    include_str!("../../library/output.c"),
);

/// Parsed when a name is first missing from the program.
#[derive(Default)]
pub(super) struct Library(OnceCell<Unit>);

/// The program or the library.
#[derive(Default)]
pub(super) struct File<'a> {
    pub is_library: bool,
    pub names: Scoped<Binding>,
    pub tags: Scoped<Type>,
    pub definitions: FxHashMap<Name, &'a Definition>,
    /// The types of those.
    signatures: FxHashMap<Name, Type>,
    /// The functions that are declared with their parameters.
    pub prototypes: FxHashSet<Name>,
    /// The objects at the top, and those that a block declares `extern`.
    pub globals: FxHashMap<Name, VariableId>,
    /// By name and element type.
    functions: FxHashMap<(Name, Option<Type>), FunctionId>,
}

pub(super) enum Source<'a> {
    /// With the element type, in the library.
    Defined(&'a Definition, Option<Type>),
    /// A function without a body, whose address is taken.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Function(FunctionId),
    Static(VariableId),
}

/// A static object that is defined.
pub(super) struct Static {
    pub initials: Typed<Vec<Initial>>,
    pub has_initialiser: bool,
    pub is_private: bool,
    /// One that is defined later may read this one.
    pub order: usize,
    pub mentions: Vec<Symbol>,
}

type Statics = Vec<(VariableId, Option<Vec<Initial>>)>;

impl<'a> Checker<'a> {
    pub(super) fn declare_file(&mut self, unit: &'a Unit) -> Typed<()> {
        for name in BUILT_IN_TYPES {
            let ty = match name {
                // Under LP64 it is an array, so a function that is passed one moves its caller's on.
                "__builtin_va_list" if self.layouts.model == DataModel::Lp64 => {
                    Type::from(Scalar::BYTE).pointer_to().array_of(Length::Fixed(3))
                }
                "__builtin_va_list" => Type::from(Scalar::BYTE).pointer_to(),
                ELEMENT_TYPE => Scalar::BYTE.into(),
                "_Float128" | "__float128" => Shape::Opaque("a 128-bit float", Extent::QUAD).into(),
                _ => Shape::Unsupported("an extended float").into(),
            };
            self.file.names.bind(&name.into(), Binding::Type(ty));
        }
        for definition in unit.definitions() {
            let name = &definition.name;
            if self.file.definitions.insert(name.clone(), definition).is_some() {
                let message = format!("`{name}` is defined twice");
                return Err(Fault::new(definition.declarator.span, message));
            }
        }
        for item in &unit.items {
            match item {
                Item::Declaration(declaration) => _ = self.declaration(declaration)?,
                Item::Function(definition) => {
                    let ty = self.declared_type(&definition.base, &definition.declarator)?;
                    self.file.signatures.insert(definition.name.clone(), ty.clone());
                    self.file.names.bind(&definition.name, Binding::Function(ty));
                }
            }
        }
        Ok(())
    }

    /// Works with the library's names in scope.
    pub(super) fn in_library<T>(&mut self, work: impl FnOnce(&mut Self) -> Typed<T>) -> Typed<T> {
        if self.file.is_library {
            return work(self);
        }
        let (is_new, library) = (self.other_file.is_none(), self.library);
        let file = self.other_file.take().unwrap_or(File { is_library: true, ..File::default() });
        self.other_file = Some(std::mem::replace(&mut self.file, file));
        if is_new {
            let options = Options { data_model: self.options.data_model, ..Options::default() };
            let unit = library.0.get_or_init(|| {
                let read = syntax_of(LIBRARY, &Lines::new(LIBRARY), &options, Depth::SHALLOW);
                read.expect("the library is C").0
            });
            let frame = std::mem::take(&mut self.frame);
            self.declare_file(unit).expect("the library is well typed");
            self.frame = frame;
        }
        let result = work(self);
        std::mem::swap(&mut self.file, self.other_file.as_mut().expect("it was set above"));
        result
    }

    /// A function that the file at hand defines.
    pub(super) fn defined(&mut self, name: &Name, element: Option<Type>) -> Typed<FunctionId> {
        let key = (name.clone(), element.clone());
        let id = match self.file.functions.get(&key) {
            Some(&id) => id,
            None => {
                let definition = self.file.definitions[name];
                let signature = self.signature_of(definition, element.as_ref())?;
                let span = definition.declarator.span;
                let id =
                    self.add_function(name, span, signature, Source::Defined(definition, element));
                self.file.functions.insert(key, id);
                id
            }
        };
        self.mentions.push(Symbol::Function(id));
        Ok(id)
    }

    fn signature_of(
        &mut self,
        definition: &Definition,
        element: Option<&Type>,
    ) -> Typed<Arc<Signature>> {
        let ty = match (element, self.file.signatures.get(&definition.name)) {
            (None, Some(ty)) => ty.clone(),
            _ => self.with_element(element, |this| {
                this.declared_type(&definition.base, &definition.declarator)
            })?,
        };
        match ty.shape {
            Shape::Function(signature) => Ok(signature),
            _ => Err(Fault::unsupported(definition.declarator.span, "such a function")),
        }
    }

    pub(super) fn with_element<T>(
        &mut self,
        element: Option<&Type>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(element) = element else { return work(self) };
        self.file.names.open();
        self.file.names.bind(&ELEMENT_TYPE.into(), Binding::Type(element.clone()));
        let result = work(self);
        self.file.names.close();
        result
    }

    pub(super) fn add_function(
        &mut self,
        name: &Name,
        span: Span,
        signature: Arc<Signature>,
        source: Source<'a>,
    ) -> FunctionId {
        let is_library = self.file.is_library || matches!(source, Source::Unknown);
        self.functions.push(Function {
            name: name.clone(),
            span,
            signature,
            is_library,
            body: None,
        });
        self.sources.push(source);
        self.functions.len() - 1
    }

    pub(super) fn library_function(
        &mut self,
        name: &str,
        element: Option<Type>,
    ) -> Typed<Option<FunctionId>> {
        let plain = name.strip_prefix("__builtin_").unwrap_or(name);
        let names = [name.replacen("__builtin_", "__entail_builtin_", 1), plain.to_string()];
        self.in_library(|this| {
            let definitions = names.iter().filter_map(|name| this.file.definitions.get(&**name));
            let found = definitions.copied().find(|definition| !definition.is_static);
            found.map(|definition| this.defined(&definition.name, element)).transpose()
        })
    }

    /// The library's object, if the program only declares one of that name.
    pub(super) fn linked(&mut self, id: VariableId) -> Typed<VariableId> {
        if self.statics.contains_key(&id) || self.file.is_library {
            return Ok(id);
        }
        let name = self.variables[id].name.clone();
        let found = self.in_library(|this| Ok(this.file.globals.get(&name).copied()))?;
        let is_public = |id: &VariableId| self.statics.get(id).is_some_and(|it| !it.is_private);
        Ok(found.filter(is_public).unwrap_or(id))
    }

    /// Gives bodies to the roots and to all that they lead to, and returns the static objects.
    pub(super) fn check_all_used(&mut self, roots: &[FunctionId]) -> Typed<Statics> {
        let mut used: Vec<Symbol> = roots.iter().map(|&id| Symbol::Function(id)).collect();
        let (mut seen, mut statics) = (FxHashSet::from_iter(used.iter().copied()), Vec::new());
        let mut next = 0;
        while let Some(&symbol) = used.get(next) {
            next += 1;
            self.mentions.clear();
            match symbol {
                Symbol::Function(id) => self.functions[id].body = Some(self.body_of(id)?),
                Symbol::Static(id) => statics.push((id, self.initials_of(id)?)),
            }
            used.extend(self.mentions.iter().filter(|&&it| seen.insert(it)));
        }
        statics.sort_by_key(|(id, _)| self.statics.get(id).map_or(0, |it| it.order));
        Ok(statics)
    }

    fn body_of(&mut self, id: FunctionId) -> Typed<super::tree::Body> {
        let Source::Defined(definition, element) = &self.sources[id] else {
            return self.unknown_body(id);
        };
        let (definition, element) = (*definition, element.clone());
        let check = |this: &mut Self| {
            this.with_element(element.as_ref(), |this| this.body(id, definition, element.clone()))
        };
        if !self.functions[id].is_library {
            return check(self);
        }
        // Its places are none in the program.
        let warnings = self.warnings.len();
        let body = self.in_library(check).map_err(|fault| Fault { span: Span::default(), ..fault });
        self.warnings.truncate(warnings);
        body
    }

    fn initials_of(&mut self, id: VariableId) -> Typed<Option<Vec<Initial>>> {
        let Some(defined) = self.statics.get_mut(&id) else { return Ok(None) };
        self.mentions.append(&mut defined.mentions);
        std::mem::replace(&mut defined.initials, Ok(Vec::new())).map(Some)
    }
}
