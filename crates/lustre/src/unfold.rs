//! Unfolds the calls of each main node into instances, and sorts what they state into properties
//! and assumptions.

use std::sync::Arc;

use entail_logic::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits;
use crate::tree::{Call, ClaimKind, Id, Node, Role, Statement, Stream, Tree};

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
    pub(crate) condition: Id,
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
            definition,
            call: 0,
            first_child: 0,
            depth: 0,
        }
    }
}

pub(crate) fn mains(tree: Tree) -> Result<Vec<Main>, Fault> {
    let tree = Arc::new(tree);
    let mut size = 0;
    let mut mains = Vec::new();
    for &root in &tree.roots {
        mains.push(Main::new(&tree, instances(&tree, root, &mut size)?));
    }
    if mains.iter().all(|main| main.properties.is_empty()) {
        mains.iter_mut().for_each(Main::check_outputs);
    }
    if mains.iter().all(|main| main.properties.is_empty()) && !tree.roots_are_marked {
        mains.drain(..mains.len() - 1);
    } else if !tree.roots_are_marked {
        mains.retain(|main| !main.properties.is_empty());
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

fn instances(tree: &Tree, root: usize, size: &mut usize) -> Result<Vec<Instance>, Fault> {
    let mut instances = vec![Instance::new(tree, root)];
    instances[0].streams.extend(free_constants(tree, &tree.nodes[root]));
    *size += tree.nodes[root].size + tree.free_constants.len();
    limits::size(*size, instances[0].span)?;
    let mut parent = 0;
    while parent < instances.len() {
        instances[parent].first_child = instances.len();
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for (index, call) in tree.nodes[instances[parent].definition].calls.iter().enumerate() {
            let (node, depth) = (&tree.nodes[call.node], instances[parent].depth + 1);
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
                ..Instance::new(tree, call.node)
            };
            instance.streams[..node.outputs.start].iter_mut().for_each(|s| s.role = Role::Input);
            instances.push(instance);
        }
        parent += 1;
    }
    Ok(instances)
}

impl Main {
    fn new(tree: &Arc<Tree>, instances: Vec<Instance>) -> Main {
        let mut main = Main {
            name: instances[0].node.clone(),
            instances,
            properties: Vec::new(),
            assumptions: Vec::new(),
            notes: Vec::new(),
            tree: tree.clone(),
            aliases: Vec::new(),
        };
        main.assumptions = tree.free_bounds.iter().map(|bound| main.claim(0, bound)).collect();
        for instance in 0..main.instances.len() {
            for statement in &tree.nodes[main.instances[instance].definition].statements {
                let claim = main.claim(instance, statement);
                match statement.kind {
                    ClaimKind::Output => {}
                    ClaimKind::ModeCoverage if instance > 0 => {}
                    ClaimKind::Assert => main.assumptions.push(claim),
                    _ if statement.on_inputs && instance == 0 => main.assumptions.push(claim),
                    _ => main.properties.push(claim),
                }
            }
        }
        number_namesakes(&mut main.properties);
        if main.assumptions.iter().any(|claim| claim.instance > 0) {
            main.notes.push("The asserts of called nodes are assumed to hold.".into());
        }
        main
    }

    fn claim(&self, instance: usize, statement: &Statement) -> Claim {
        let (name, condition) = match instance {
            0 => (statement.name.clone(), statement.condition),
            _ => {
                let name = format!("{}: {}", self.instances[instance].path, statement.name);
                (name, statement.when_called)
            }
        };
        Claim { name, kind: statement.kind, span: statement.span, instance, condition }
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

    /// The caller of an instance, and its call.
    pub(crate) fn caller(&self, instance: usize) -> Option<(usize, &Call)> {
        let parent = self.instances[instance].parent?;
        Some((parent, &self.node(parent).calls[self.instances[instance].call]))
    }
}

fn number_namesakes(claims: &mut [Claim]) {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for claim in claims {
        while let Some(count) = counts.get_mut(&claim.name) {
            *count += 1;
            claim.name = format!("{} ({count})", claim.name);
        }
        counts.insert(claim.name.clone(), 1);
    }
}
