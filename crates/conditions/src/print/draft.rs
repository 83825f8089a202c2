//! A condition's text as a tree of its connectives, so that operands can be tried without.

use crate::Dialect;
use crate::spelling::{Code, Level};

/// Nothing is known of it until its text is read again and proved.
#[derive(Clone, Debug)]
pub struct Draft {
    pub(super) dialect: Dialect,
    pub(super) root: Node,
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    Leaf(Code),
    Not(Box<Node>),
    Junction { conjoins: bool, operands: Vec<Node> },
}

impl Draft {
    pub fn text(&self) -> String {
        self.root.code(self.dialect).text
    }

    /// How many positions [`Draft::without`] has.
    pub fn operands(&self) -> usize {
        self.root.operands()
    }

    /// Without this operand of a connective, counted from the left and from the outside in.
    pub fn without(&self, mut position: usize) -> Option<Draft> {
        let mut smaller = self.clone();
        smaller.root.remove(&mut position).then_some(smaller)
    }
}

impl Node {
    pub fn code(&self, dialect: Dialect) -> Code {
        match (self, dialect) {
            (Node::Leaf(code), _) => code.clone(),
            (Node::Not(operand), Dialect::C) => operand.code(dialect).prefixed("!"),
            (Node::Not(operand), _) => {
                Code::new(format!("not {}", operand.code(dialect).at(Level::Not)), Level::Not)
            }
            (Node::Junction { operands, .. }, _) if operands.len() == 1 => {
                operands[0].code(dialect)
            }
            (&Node::Junction { conjoins, ref operands }, _) => {
                let level = if conjoins { Level::And } else { Level::Or };
                let word =
                    [[" || ", " && "], [" or ", " and "]][dialect as usize][usize::from(conjoins)];
                // gcc warns of `&&` within `||`, and people bracket a mask.
                let part = |node: &Node| match (node.code(dialect), dialect) {
                    (code, _) if code.level == level => code.text,
                    (code, Dialect::C) => code.at(Level::Equality),
                    (code, Dialect::Python) => code.at(Level::Not),
                };
                Code::new(operands.iter().map(part).collect::<Vec<_>>().join(word), level)
            }
        }
    }

    fn operands(&self) -> usize {
        match self {
            Node::Leaf(_) => 0,
            Node::Not(operand) => operand.operands(),
            Node::Junction { operands, .. } => {
                let own = if operands.len() > 1 { operands.len() } else { 0 };
                own + operands.iter().map(Node::operands).sum::<usize>()
            }
        }
    }

    fn remove(&mut self, position: &mut usize) -> bool {
        match self {
            Node::Leaf(_) => false,
            Node::Not(operand) => operand.remove(position),
            Node::Junction { operands, .. } => (0..operands.len()).any(|at| {
                if operands.len() > 1 {
                    let Some(later) = position.checked_sub(1) else {
                        operands.remove(at);
                        return true;
                    };
                    *position = later;
                }
                operands[at].remove(position)
            }),
        }
    }
}
