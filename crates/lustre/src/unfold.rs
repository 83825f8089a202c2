//! Unfolds the calls of each main node into instances, and sorts what they state into properties
//! and assumptions.

use std::collections::BTreeSet;
use std::sync::Arc;

use entail_logic::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::claims::{ClaimKind, Stance, Statement};
use crate::limits;
use crate::tree::{Body, Call, ClockId, Id, Node, Role, Stream, Tree};

/// A main node with all its calls unfolded.
#[derive(Clone, Debug)]
pub struct Main {
    pub name: String,
    /// The main node first; a caller comes before what it calls.
    pub instances: Vec<Instance>,
    pub properties: Vec<Claim>,
    pub assumptions: Vec<Claim>,
    /// What the user should know about how the program was read.
    pub notes: Vec<String>,
    /// Its proofs count only once all properties of these main nodes are proved. They are the
    /// recursive functions that it has.
    pub rests_on: Vec<String>,
    pub(crate) tree: Arc<Tree>,
    /// Inputs that stand for the stream of another instance, by which an invariant reads that.
    pub(crate) aliases: Vec<(usize, usize, usize)>,
}

#[derive(Clone, Debug)]
pub struct Instance {
    /// Empty for the main node, else such as `Counter_1.Edge_2`.
    pub path: String,
    pub node: String,
    pub parent: Option<usize>,
    /// The call, or the main node's name.
    pub span: Span,
    /// Those of the main node end with the free constants.
    pub streams: Vec<Stream>,
    /// Among [`crate::Modules::nodes`].
    pub module: usize,
    /// Its node has a body, which is left out.
    pub is_abstract: bool,
    pub(crate) definition: usize,
    /// Which of the parent's calls this is.
    pub(crate) call: usize,
    /// The instance of the first call. The others follow it.
    pub(crate) first_child: usize,
    depth: usize,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    pub kind: ClaimKind,
    pub span: Span,
    pub instance: usize,
    /// A guarantee of a main node without a body, which an implementation would have to meet.
    pub is_promise: bool,
    pub(crate) is_on_inputs: bool,
    pub(crate) condition: Id,
    pub(crate) clock: ClockId,
}

impl Instance {
    /// A name of this instance, as seen from the main node.
    pub fn qualify(&self, name: &str) -> String {
        if self.path.is_empty() { name.to_string() } else { format!("{}.{name}", self.path) }
    }

    fn new(tree: &Tree, definition: usize) -> Instance {
        let node = &tree.nodes[definition];
        Instance {
            path: String::new(),
            node: node.name.clone(),
            parent: None,
            span: node.span,
            streams: node.streams.clone(),
            module: tree.modules[definition],
            is_abstract: node.body == Body::Omitted,
            definition,
            call: 0,
            first_child: 0,
            depth: 0,
        }
    }
}

pub(crate) fn mains(tree: Tree) -> Result<Vec<Main>, Fault> {
    let (mut roots, mut size, mut mains) = (tree.roots.clone(), 0, Vec::new());
    let tree = Arc::new(tree);
    while let Some(&root) = roots.get(mains.len()) {
        let main = Main::new(&tree, root, &|_| false, &mut size)?;
        roots.extend(
            main.recursive_functions()
                .into_iter()
                .filter(|it| !roots.contains(it))
                .collect::<Vec<_>>(),
        );
        mains.push(main);
    }
    if mains.iter().all(|main| main.properties.is_empty()) && tree.outputs_are_claims {
        mains.iter_mut().for_each(Main::check_outputs);
    }
    if mains.iter().all(|main| main.properties.is_empty()) && !tree.roots_are_marked {
        mains.drain(..mains.len() - 1);
    } else if !tree.roots_are_marked {
        let stating = mains.iter().filter(|main| !main.properties.is_empty());
        let footings: BTreeSet<String> = stating.flat_map(|it| it.rests_on.clone()).collect();
        mains.retain(|main| !main.properties.is_empty() || footings.contains(&main.name));
    }
    Ok(mains)
}

/// Traces go by names, so a constant that one of the node's streams hides gets another.
fn free_constants(tree: &Tree, node: &Node) -> Vec<Stream> {
    let taken: FxHashSet<&str> = node.streams.iter().map(|stream| &*stream.name).collect();
    let mut constants = tree.free_constants.clone();
    for hidden in constants.iter_mut().filter(|constant| taken.contains(&*constant.name)) {
        hidden.name.insert_str(0, "global.");
    }
    constants
}

fn instances(
    tree: &Tree,
    root: usize,
    is_abstract: &dyn Fn(usize) -> bool,
    size: &mut usize,
) -> Result<Vec<Instance>, Fault> {
    let mut instances = vec![Instance::new(tree, root)];
    instances[0].streams.extend(free_constants(tree, &tree.nodes[root]));
    *size += tree.nodes[root].size + tree.free_constants.len();
    limits::size(*size, instances[0].span)?;
    let mut parent = 0;
    while parent < instances.len() {
        instances[parent].first_child = instances.len();
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for (index, call) in tree.nodes[instances[parent].definition].calls.iter().enumerate() {
            let alone = tree.nodes[call.node]
                .contract_alone
                .filter(|_| is_abstract(tree.modules[call.node]));
            let definition = alone.unwrap_or(call.node);
            let (node, depth) = (&tree.nodes[definition], instances[parent].depth + 1);
            *size += node.size;
            limits::size(*size, call.span)?;
            limits::within(instances.len(), limits::INSTANCES, "node instances", call.span)?;
            limits::within(depth, limits::CALL_DEPTH, "levels of calls", call.span)?;
            let count = counts.entry(&node.name).or_default();
            *count += 1;
            let mut instance = Instance {
                path: instances[parent].qualify(&format!("{}_{count}", node.name)),
                parent: Some(parent),
                span: call.span,
                call: index,
                depth,
                ..Instance::new(tree, definition)
            };
            instance.streams[..node.outputs.start].iter_mut().for_each(|s| s.role = Role::Input);
            instances.push(instance);
        }
        parent += 1;
    }
    Ok(instances)
}

impl Main {
    /// `size` counts towards the limit.
    pub(crate) fn new(
        tree: &Arc<Tree>,
        root: usize,
        is_abstract: &dyn Fn(usize) -> bool,
        size: &mut usize,
    ) -> Result<Main, Fault> {
        let mut main = Main {
            name: tree.name_of(root),
            instances: instances(tree, root, is_abstract, size)?,
            properties: Vec::new(),
            assumptions: Vec::new(),
            notes: Vec::new(),
            rests_on: Vec::new(),
            tree: tree.clone(),
            aliases: Vec::new(),
        };
        let own = main.instances.iter().enumerate().flat_map(|(at, it)| {
            tree.nodes[it.definition].statements.iter().map(move |it| (at, it))
        });
        for (instance, statement) in tree.statements.iter().map(|it| (0, it)).chain(own) {
            let claim = main.claim(instance, statement);
            match (statement.kind, statement.stance) {
                (ClaimKind::Output, _) => {}
                (ClaimKind::ModeCoverage | ClaimKind::NonVacuity, _) if instance > 0 => {}
                (_, Stance::Assumed | Stance::Promised) => main.assumptions.push(claim),
                (_, Stance::OnInputs) if instance == 0 => main.assumptions.push(claim),
                _ => main.properties.push(claim),
            }
        }
        main.properties.sort_by_key(|claim| claim.kind == ClaimKind::NonVacuity);
        number_namesakes(main.properties.iter_mut().map(|claim| &mut claim.name));
        main.rests_on = main.recursive_functions().into_iter().map(|it| tree.name_of(it)).collect();
        main.notes = main.what_is_trusted();
        Ok(main)
    }

    fn recursive_functions(&self) -> Vec<usize> {
        let all = (0..self.instances.len()).filter_map(|instance| self.node(instance).proved_by);
        all.collect::<BTreeSet<usize>>().into_iter().collect()
    }

    fn what_is_trusted(&self) -> Vec<String> {
        let asserts = self
            .assumptions
            .iter()
            .any(|claim| claim.instance > 0 && claim.kind == ClaimKind::Assert);
        let called = (1..self.instances.len()).map(|instance| self.node(instance));
        let imported: BTreeSet<&str> =
            called.filter(|it| it.body == Body::Imported).map(|it| &*it.name).collect();
        let imported = imported.iter().map(|name| {
            format!("`{name}` has no body, so it may do whatever its contract allows.")
        });
        asserts
            .then(|| "The asserts of called nodes are assumed to hold.".into())
            .into_iter()
            .chain(imported)
            .collect()
    }

    fn claim(&self, instance: usize, statement: &Statement) -> Claim {
        let Statement { kind, span, clock, stance, .. } = *statement;
        let (name, condition) = match instance {
            0 => (statement.name.clone(), statement.condition),
            _ => (
                format!("{}: {}", self.instances[instance].path, statement.name),
                statement.when_called,
            ),
        };
        let (is_promise, is_on_inputs) =
            (stance == Stance::Promised && instance == 0, stance == Stance::OnInputs);
        Claim { name, kind, span, instance, is_promise, is_on_inputs, condition, clock }
    }

    fn check_outputs(&mut self) {
        let outputs = self.node(0).statements.iter().filter(|s| s.kind == ClaimKind::Output);
        self.properties = outputs.map(|output| self.claim(0, output)).collect();
        if !self.properties.is_empty() {
            self.notes.push(format!(
                "The program states no property, so the Boolean outputs of {} are checked.",
                self.name
            ));
        }
    }

    pub(crate) fn node(&self, instance: usize) -> &Node {
        &self.tree.nodes[self.instances[instance].definition]
    }

    pub(crate) fn equation(&self, instance: usize, equation: usize) -> Id {
        let node = self.node(instance);
        let called = node.when_called.iter().find(|it| instance > 0 && it.0 == equation);
        called.map_or(node.equations[equation].value, |it| it.1)
    }

    /// The caller of an instance, and its call.
    pub(crate) fn caller(&self, instance: usize) -> Option<(usize, &Call)> {
        let parent = self.instances[instance].parent?;
        Some((parent, &self.node(parent).calls[self.instances[instance].call]))
    }
}

pub(crate) fn number_namesakes<'n>(names: impl Iterator<Item = &'n mut String>) {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for name in names {
        while let Some(count) = counts.get_mut(name) {
            *count += 1;
            *name = format!("{name} ({count})");
        }
        counts.insert(name.clone(), 1);
    }
}
