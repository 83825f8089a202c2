//! What a request asks about a program: its main nodes, its call tree or its contracts.

use entail_api::VerifyRequest;
use entail_logic::Fault;
use entail_lustre::{Claim, Main, Modules, Program, read_modules};

use super::{CallTree, nothing_to_check};

pub enum Scope {
    /// Each with its calls unfolded.
    Mains(Program),
    Tree(CallTree),
    /// The realizability of these nodes' contracts.
    Contracts(Modules, Vec<usize>),
}

impl Scope {
    /// `read` gives the main nodes, if those are wanted. Fails, too, if there is nothing to check.
    pub fn read(
        text: &str,
        options: &VerifyRequest,
        read: impl FnOnce() -> Result<Program, Fault>,
    ) -> Result<Scope, Fault> {
        if options.realizability {
            return Scope::of_contracts(read_modules(text)?);
        }
        if options.compositional || options.modular {
            let tree = CallTree::new(read_modules(text)?, options)?;
            if tree.has_properties() {
                return Ok(Scope::Tree(tree));
            }
        }
        let program = read()?;
        if program.mains.iter().any(|main| !main.properties.is_empty()) {
            return Ok(Scope::Mains(program));
        }
        let fault = nothing_to_check(&program);
        let has_contract =
            read_modules(text).is_ok_and(|it| it.nodes.iter().any(|node| node.has_contract));
        Err(if has_contract && program.skipped.is_empty() {
            fault.with_hint(
                "call it from a node with a property, or check its contract with `--realizability`",
            )
        } else {
            fault
        })
    }

    fn of_contracts(modules: Modules) -> Result<Scope, Fault> {
        let nodes = (0..modules.nodes.len()).filter(|&node| modules.nodes[node].has_contract);
        let nodes: Vec<usize> = nodes.collect();
        if nodes.is_empty() {
            let span = modules.nodes.last().map(|node| node.span).unwrap_or_default();
            return Err(Fault::new(
                span,
                "no node has a contract whose realizability could be checked",
            )
            .with_hint(
                "write one after a node's signature, as in `(*@contract guarantee y > x; *)`",
            ));
        }
        Ok(Scope::Contracts(modules, nodes))
    }

    /// The claims that are skipped, and what else the reader warns of.
    pub fn warnings(&self) -> (&[Fault], &[Fault]) {
        match self {
            Scope::Mains(program) => (&program.skipped, &program.warnings),
            Scope::Tree(CallTree { modules, .. }) | Scope::Contracts(modules, _) => {
                (&modules.skipped, &modules.warnings)
            }
        }
    }
}

/// Two main nodes may each have a property `OK`.
pub fn property_name(program: &Program, main: &Main, position: usize) -> String {
    let is_alone = program.mains.iter().filter(|it| !it.properties.is_empty()).nth(1).is_none();
    claim_name(main, &main.properties[position], is_alone)
}

/// `is_alone` if no other node has properties.
pub fn claim_name(main: &Main, claim: &Claim, is_alone: bool) -> String {
    if is_alone { claim.name.clone() } else { format!("{}: {}", main.name, claim.name) }
}
