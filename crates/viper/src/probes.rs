//! Variants of a script of claims, whose checks tell what the claims' proofs are worth.

use entail_logic::Span;

use crate::{
    Command, CommandKind, Function, FunctionId, Head, Meaning, Operation, Script, Sort, Term,
    TermKind,
};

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
        (Script { commands, functions: self.functions.clone(), ..Script::default() }, methods)
    }

    /// Of claims in Viper's notation: the same checks, with a value of its own for each occurrence
    /// of the gap. `None` if there is no occurrence.
    pub fn with_open(&self, gap: Gap) -> Option<Script> {
        let mut open = Script { functions: self.functions.clone(), ..Script::default() };
        for mut command in self.commands.iter().cloned() {
            let first = open.functions.len();
            if let CommandKind::Assert(term) = &mut command.kind {
                open_gaps(term, gap, &mut open.functions);
            }
            let declare =
                |id: FunctionId| Command { kind: CommandKind::Declare(id), span: command.span };
            open.commands.extend((first..open.functions.len()).map(declare));
            open.commands.push(command);
        }
        (open.functions.len() > self.functions.len()).then_some(open)
    }
}

fn open_gaps(term: &mut Term, gap: Gap, functions: &mut Vec<Function>) {
    let children: Vec<&mut Term> = match &mut term.kind {
        TermKind::Literal(_) | TermKind::Variable(_) => Vec::new(),
        TermKind::Apply(_, arguments) => arguments.iter_mut().collect(),
        TermKind::Let(bindings, body) => {
            bindings.iter_mut().map(|it| &mut it.1).chain([&mut **body]).collect()
        }
        TermKind::Quantifier(quantifier) => vec![&mut quantifier.body],
        TermKind::Named(named, _) => vec![&mut **named],
    };
    children.into_iter().for_each(|child| open_gaps(child, gap, functions));

    let (span, sort) = (term.span, term.sort.clone());
    let TermKind::Apply(head, arguments) = &mut term.kind else { return };
    let apply = |head, arguments, sort| Term { kind: TermKind::Apply(head, arguments), sort, span };
    let test = |name: &str, arguments| apply(Head::Builtin(name.into()), arguments, Sort::Bool);
    let zero = || Term { kind: TermKind::Literal("0".into()), sort: Sort::Int, span };
    // The operands get names, since copies of nested ones would double at each level.
    let names = ["left", "right"];
    let operand = |at: usize| Term {
        kind: TermKind::Variable(names[at].into()),
        sort: arguments[at].sort.clone(),
        span,
    };
    let is_defined = match (&*head, gap) {
        (Head::Builtin(name), Gap::DivisionByZero) if name == "div" || name == "mod" => {
            if matches!(&arguments[1].kind, TermKind::Literal(digits) if digits != "0") {
                return;
            }
            test("not", vec![test("=", vec![operand(1), zero()])])
        }
        (Head::Operation(Operation::Index, element), Gap::IndexOutOfRange) => {
            let length = apply(
                Head::Operation(Operation::Length, element.clone()),
                vec![operand(0)],
                Sort::Int,
            );
            test(
                "and",
                vec![test("<=", vec![zero(), operand(1)]), test("<", vec![operand(1), length])],
            )
        }
        _ => return,
    };
    let defined = apply(head.clone(), vec![operand(0), operand(1)], sort.clone());
    let any = apply(Head::Function(functions.len()), Vec::new(), sort.clone());
    let (name, result) = (format!("any.{}", functions.len()), sort.clone());
    functions.push(Function {
        name,
        parameters: Vec::new(),
        result,
        meaning: Meaning::Declared,
        span,
    });
    let body = apply(Head::Builtin("ite".into()), vec![is_defined, defined, any], sort);
    let bindings = names.map(String::from).into_iter().zip(std::mem::take(arguments)).collect();
    term.kind = TermKind::Let(bindings, Box::new(body));
}
