//! The streams and the runs of a Lustre program, in the types that the page draws.

use entail_api::languages::{Instance, Outline, Refusal, Role, Simulated, Stimulus, Stream};
use entail_logic::Fault;
use entail_lustre::{Claim, Main, Run, RunError, Scalar};

use crate::placed;

pub fn outlines(program: &str) -> Result<Vec<Outline>, Refusal> {
    Ok(mains(program)?.iter().map(outline).collect())
}

pub fn outline_of(program: &str, node: &str, is_contract: bool) -> Result<Outline, Refusal> {
    named(program, node, is_contract).map(|main| outline(&main))
}

pub fn simulate(program: &str, node: &str, stimulus: &Stimulus) -> Result<Simulated, Refusal> {
    match named(program, node, false)?.simulate(stimulus) {
        Ok(Run { steps, values, properties, assumptions, stimulus, .. }) => {
            Ok(Simulated { steps, values, properties, assumptions, stimulus })
        }
        Err(RunError { message, step, input }) => {
            Err(Refusal { message, input: input.map(|name| (name, step)) })
        }
    }
}

/// A modular run checks nodes that are no main nodes, and realizability a contract without its body.
fn named(program: &str, node: &str, is_contract: bool) -> Result<Main, Refusal> {
    let mut mains = mains(program).into_iter().flatten();
    if let Some(main) = mains.find(|main| !is_contract && main.name == node) {
        return Ok(main);
    }
    let refusal = |fault: Fault| Refusal::new(placed(&fault.locate(program)));
    let modules = entail_lustre::read_modules(program).map_err(refusal)?;
    let at = modules.nodes.iter().position(|it| it.name == node);
    let at = at.ok_or_else(|| Refusal::new(format!("there is no node `{node}`")))?;
    if is_contract { modules.contract(at) } else { modules.main(at, &|_| false) }.map_err(refusal)
}

fn mains(program: &str) -> Result<Vec<Main>, Refusal> {
    let read = entail_lustre::read(program);
    read.map(|read| read.mains).map_err(|fault| Refusal::new(placed(&fault.locate(program))))
}

fn outline(main: &Main) -> Outline {
    let names = |claims: &[Claim]| claims.iter().map(|claim| claim.name.clone()).collect();
    let instance = |instance: &entail_lustre::Instance| Instance {
        path: instance.path.clone(),
        parent: instance.parent,
        streams: instance.streams.iter().map(stream).collect(),
    };
    Outline {
        name: main.name.clone(),
        instances: main.instances.iter().map(instance).collect(),
        properties: names(&main.properties),
        is_goal: main.properties.iter().map(|claim| claim.kind.is_query()).collect(),
        assumptions: names(&main.assumptions),
    }
}

fn stream(stream: &entail_lustre::Stream) -> Stream {
    let role = match stream.role {
        entail_lustre::Role::Input => Role::Input,
        entail_lustre::Role::Constant => Role::Constant,
        entail_lustre::Role::Output => Role::Output,
        entail_lustre::Role::Local => Role::Local,
        entail_lustre::Role::Ghost => Role::Contract,
    };
    let values = match &stream.ty {
        Scalar::Enum(declared) => declared.values.clone(),
        _ => Vec::new(),
    };
    Stream { name: stream.name.clone(), role, type_name: stream.ty.to_string(), values }
}
