//! Variants of a script of claims, whose checks tell what the claims' proofs are worth.

use entail_logic::Span;

use crate::{Command, CommandKind, Script};

/// An operation that has no value of its own for some operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    DivisionByZero,
    IndexOutOfRange,
}

/// The `requires` of one method.
pub struct Premises {
    pub span: Span,
    /// The positions of the method's claims among all checks.
    pub claims: Vec<usize>,
}

impl Script {
    /// Of claims in Viper's notation: a script with a check of each method's `requires` alone.
    pub fn premises_alone(&self) -> (Script, Vec<Premises>) {
        let (mut commands, mut methods) = (Vec::new(), Vec::new());
        let (mut level, mut checks, mut premises) = (0, 0, None::<Premises>);
        for command in &self.commands {
            level += u32::from(matches!(command.kind, CommandKind::Push(_)));
            // A method has a level of its own, and each of its claims one more.
            match (&command.kind, level) {
                (CommandKind::Assert(_), 1) => {
                    let first = Premises { span: command.span, claims: Vec::new() };
                    premises.get_or_insert(first).span.end = command.span.end;
                }
                (CommandKind::Check(_), _) => {
                    premises.iter_mut().for_each(|premises| premises.claims.push(checks));
                    checks += 1;
                }
                (CommandKind::Pop(_), 1) if let Some(premises) = premises.take() => {
                    commands.push(Command {
                        kind: CommandKind::Check(Vec::new()),
                        span: premises.span,
                    });
                    methods.push(premises);
                }
                _ => {}
            }
            commands.extend((level <= 1).then(|| command.clone()));
            level -= u32::from(matches!(command.kind, CommandKind::Pop(_)));
        }
        (Script { commands, ..self.clone() }, methods)
    }
}
