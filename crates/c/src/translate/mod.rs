//! The fourth stage: from instructions and regions to automata.
//!
//! | job | where |
//! | --- | --- |
//! | what registers and memory become | `variables`, `cells` |
//! | edges, and the sites where they fail | `edges` |
//! | instructions, numbers and pointers | `instruction`, `number`, `pointer`, `linear` |
//! | loads and stores, and the lives of objects | `access`, `lifetime` |
//! | dropping what is constant or unused, and numbering the nodes | `tidy`, `finish` |

mod access;
mod cells;
mod edges;
mod finish;
mod instruction;
mod lifetime;
mod linear;
mod number;
mod pointer;
mod tidy;
mod variables;

use std::sync::Arc;

use entail_logic::{Fault, Span};

use crate::automaton::{Expr, FunctionId, Program};
use crate::caveats::StateUse;
use crate::code::{Code, ENTRY};
use crate::limits;
use crate::regions::Regions;
use crate::token::Lines;
pub(crate) use cells::Cells;
use edges::{Draft, Sites};
use variables::Variables;

struct Translator<'a> {
    code: &'a Code,
    regions: &'a Regions<'a>,
    variables: Variables<'a>,
    sites: Sites,
    /// By object: the bytes in each unit of its allocation.
    units: Vec<u64>,
    function: FunctionId,
    draft: Draft,
    /// Of the instruction at hand.
    span: Span,
    /// When the operand at hand is evaluated, within a `&&`, `||` or `?:`.
    guard: Expr,
    /// Within an invariant, which has no edges: when all so far has a value.
    defined: Option<Expr>,
}

pub(crate) fn translate(mut code: Code, lines: &Lines) -> Result<Program, Fault> {
    let mut caveats = std::mem::take(&mut code.caveats);
    let regions = Regions::new(&code);
    caveats.warnings.extend(regions.warnings());
    let mut translator = Translator {
        code: &code,
        regions: &regions,
        variables: Variables::new(&code, &regions),
        sites: Sites::default(),
        units: lifetime::units(&code),
        function: ENTRY,
        draft: Draft::default(),
        span: Span::default(),
        guard: Expr::truth(true),
        defined: None,
    };
    let (mut drafts, mut edges) = (Vec::new(), 0);
    // The entry comes last, since it sets what the others turn out to need.
    for id in (0..code.functions.len()).rev() {
        drafts.push(translator.function(id, limits::AUTOMATON_SIZE.saturating_sub(edges))?);
        edges += drafts[drafts.len() - 1].edges.len();
    }
    drafts.reverse();
    let Translator { mut variables, sites, .. } = translator;
    for (name, span, storage) in &code.state {
        caveats.state.push(StateUse {
            name: name.clone(),
            span: *span,
            variables: variables.of_storage(*storage),
        });
    }
    let constants = tidy::tidy(&mut drafts, &variables);
    // Its initial value matters, and no longer shows in a variable.
    caveats
        .state
        .iter_mut()
        .filter(|it| it.variables.iter().any(|&id| constants[id]))
        .for_each(|it| it.variables.clear());
    let finish = |(draft, function)| finish::finish(draft, function, &code, &mut variables, lines);
    let mut functions =
        drafts.into_iter().zip(&code.functions).map(finish).collect::<Result<Vec<_>, _>>()?;
    let sites = sites.renumber(&mut functions, lines);
    let Variables { all: variables, cells, .. } = variables;
    Ok(Program {
        variables,
        functions,
        entry: ENTRY,
        sites,
        caveats,
        code: Arc::new(code),
        cells: Arc::new(cells),
    })
}
