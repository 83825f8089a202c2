//! The second stage: from the typed tree to instructions.
//!
//! | job | where |
//! | --- | --- |
//! | one function's instructions and labels | `builder` |
//! | statements, and the lives of variables | `statement`, `lifetime` |
//! | expressions, and the objects that they designate | `expression`, `place` |
//! | calls and intrinsics | `call`, `intrinsic` |
//! | what a proof is about | `claim` |
//! | static objects, and the arguments of the first function | `entry`, `given`, `count` |

mod builder;
mod call;
mod claim;
mod count;
mod entry;
mod expression;
mod given;
mod intrinsic;
mod lifetime;
mod place;
mod statement;

use std::collections::VecDeque;

use entail_logic::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::automaton::{FunctionId, Word};
use crate::code::{Code, ENTRY, Function, ObjectId, Storage, Visible};
use crate::typed::tree;
use crate::{Options, limits};
use builder::Builder;

type Lowered<T> = Result<T, Fault>;

/// What the functions of a program share.
struct Shared<'t> {
    typed: &'t tree::Program,
    code: Code,
    /// The spans that get a probe.
    probes: FxHashSet<(usize, usize)>,
    statics: FxHashMap<tree::VariableId, Storage>,
    /// The globals.
    visible: Visible,
    /// Without a `main`: the statics that no function has been seen to use yet.
    unused_state: FxHashSet<tree::VariableId>,
    /// The user's functions, which have one copy each.
    copies: FxHashMap<tree::FunctionId, FunctionId>,
    /// By function, so that two pointers to one are equal.
    function_objects: FxHashMap<tree::FunctionId, ObjectId>,
    pending: VecDeque<Pending>,
    instructions: usize,
}

/// A copy of a function that has no instructions yet.
struct Pending {
    id: FunctionId,
    source: tree::FunctionId,
    /// For one of the library: the place of the call, and those of its arguments that are constants.
    called_at: Option<Span>,
    constants: Vec<Option<Word>>,
}

pub(crate) fn lower(typed: &tree::Program, options: &Options, probes: &[Span]) -> Lowered<Code> {
    let mut code = Code {
        layouts: typed.layouts.clone(),
        checks: options.checks,
        spec: options.spec,
        ..Code::default()
    };
    code.caveats.warnings.clone_from(&typed.warnings);
    code.functions.push(Function {
        name: "start".into(),
        is_built_in: true,
        ..Function::default()
    });
    let mut shared = Shared {
        typed,
        code,
        probes: probes.iter().map(|span| (span.start, span.end)).collect(),
        statics: FxHashMap::default(),
        visible: None,
        unused_state: FxHashSet::default(),
        copies: FxHashMap::default(),
        function_objects: FxHashMap::default(),
        pending: VecDeque::new(),
        instructions: 0,
    };
    Builder::new(&mut shared, ENTRY, None).entry()?;
    while let Some(Pending { id, source, called_at, constants }) = shared.pending.pop_front() {
        Builder::new(&mut shared, id, called_at).function(source, &constants)?;
    }
    Ok(shared.code)
}

impl Shared<'_> {
    /// The copy of a function that a call at this place runs.
    fn copy(
        &mut self,
        source: tree::FunctionId,
        called_at: Span,
        mut constants: Vec<Option<Word>>,
    ) -> FunctionId {
        if let Some(&id) = self.copies.get(&source) {
            return id;
        }
        let (function, id) = (&self.typed.functions[source], self.code.functions.len());
        let called_at = function.is_library.then_some(called_at);
        self.code.functions.push(Function {
            name: function.name.to_string(),
            span: called_at.unwrap_or(function.span),
            is_built_in: function.is_library,
            returns: Some(function.signature.returns.clone()),
            ..Function::default()
        });
        self.copies.extend(called_at.is_none().then_some((source, id)));
        constants.retain(|_| function.is_library);
        self.pending.push_back(Pending { id, source, called_at, constants });
        id
    }

    fn check_size(&self, span: Span) -> Lowered<()> {
        if self.instructions > limits::AUTOMATON_SIZE {
            return Err(limits::exceeded(
                span,
                "the program has too many instructions",
                limits::AUTOMATON_SIZE,
            ));
        }
        Ok(())
    }
}
