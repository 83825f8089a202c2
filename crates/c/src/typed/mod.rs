//! The first stage: from the syntax tree to a typed tree, for the functions that a run may call.
//!
//! | job | where |
//! | --- | --- |
//! | the result | `tree`, `types`, `layout`, `leaves` |
//! | what a name means, here or in the library | `scope`, `link` |
//! | types and declarations | `resolve`, `declare`, `initialise` |
//! | statements and their labels | `statement`, `frame` |
//! | expressions | `expression`, `operator`, `convert`, `constant` |
//! | calls, and the functions that are known by name | `call`, `claim`, `intrinsic`, `printf`, `scanf` |

mod call;
mod claim;
mod constant;
mod convert;
mod declare;
mod expression;
mod frame;
mod initialise;
mod intrinsic;
mod layout;
mod leaves;
mod link;
mod operator;
mod printf;
mod resolve;
mod scanf;
mod scope;
mod statement;
pub(crate) mod tree;
mod types;

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use crate::syntax::{self, Unit};
use crate::token::Name;
use crate::{Options, conventions};
use frame::Frame;
pub(crate) use layout::{Bits, Field, Layouts};
pub(crate) use leaves::Leaf;
use link::{File, Library, Source, Static, Symbol};
use tree::{Expression, Function, Program, Variable, VariableId};
pub(crate) use types::{Length, Shape, Type};

type Typed<T> = Result<T, Fault>;

struct Checker<'a> {
    options: &'a Options,
    /// By the spans of their loops.
    invariants: &'a [(Span, syntax::Expression)],
    /// Whether `ERROR:` labels are the failures.
    labels_fail: bool,
    layouts: Layouts,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    /// What the body of each function is made from.
    sources: Vec<Source<'a>>,
    statics: FxHashMap<VariableId, Static>,
    /// How many of those have been defined.
    definitions: usize,
    literals: FxHashMap<Vec<u8>, VariableId>,
    /// The file whose text is being checked, and the other one once the library is needed.
    file: File<'a>,
    other_file: Option<File<'a>>,
    library: &'a Library,
    frame: Frame,
    /// What the text at hand refers to.
    mentions: Vec<Symbol>,
    /// Assignments to the variables that hold the lengths of the types just resolved.
    lengths: Vec<Expression>,
    warnings: Vec<Fault>,
}

pub(crate) fn check(
    unit: &Unit,
    options: &Options,
    invariants: &[(Span, syntax::Expression)],
) -> Typed<Program> {
    let library = Library::default();
    let mut checker = Checker {
        options,
        invariants,
        labels_fail: options.spec.is_none() && conventions::labels_fail(unit),
        layouts: Layouts { model: options.data_model, records: Vec::new() },
        variables: Vec::new(),
        functions: Vec::new(),
        sources: Vec::new(),
        statics: FxHashMap::default(),
        definitions: 0,
        literals: FxHashMap::default(),
        file: File::default(),
        other_file: None,
        library: &library,
        frame: Frame::default(),
        mentions: Vec::new(),
        lengths: Vec::new(),
        warnings: Vec::new(),
    };
    checker.declare_file(unit)?;
    let roots = conventions::roots(unit);
    if roots.is_empty() {
        return Err(Fault::new(Span::default(), "there is no function or statement to check"));
    }
    let roots =
        roots.iter().map(|root| checker.defined(&root.name, None)).collect::<Typed<Vec<_>>>()?;
    let statics = checker.check_all_used(&roots)?;
    let Checker { layouts, variables, functions, warnings, .. } = checker;
    Ok(Program { layouts, variables, functions, statics, roots, warnings })
}

impl Checker<'_> {
    fn add_variable(&mut self, name: Name, ty: Type, span: Span) -> VariableId {
        self.variables.push(Variable {
            name,
            ty,
            span,
            is_static: false,
            is_global: false,
            is_library: self.file.is_library,
            is_addressed: false,
            text: None,
            written_as: None,
            uses: Default::default(),
        });
        self.variables.len() - 1
    }

    /// Checks text that never runs, for its type or its constant value.
    fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.mentions.len(), self.lengths.len(), self.warnings.len());
        let result = check(self);
        self.mentions.truncate(before.0);
        self.lengths.truncate(before.1);
        self.warnings.truncate(before.2);
        result
    }
}
