//! Writes expressions and edges much as C would.

use crate::automaton::{Action, BinaryOp, Expr, ExprKind, Program, Scalar, UnaryOp, VariableId};

const CONDITIONAL: u8 = 0;
const PREFIX: u8 = 11;

fn spelling(op: BinaryOp) -> (&'static str, u8) {
    match op {
        BinaryOp::Or => ("||", 1),
        BinaryOp::And => ("&&", 2),
        BinaryOp::BitOr => ("|", 3),
        BinaryOp::BitXor => ("^", 4),
        BinaryOp::BitAnd => ("&", 5),
        BinaryOp::Equal => ("==", 6),
        BinaryOp::Less => ("<", 7),
        BinaryOp::LessOrEqual => ("<=", 7),
        BinaryOp::ShiftLeft => ("<<", 8),
        BinaryOp::ShiftRight => (">>", 8),
        BinaryOp::Add => ("+", 9),
        BinaryOp::Subtract => ("-", 9),
        BinaryOp::Multiply => ("*", 10),
        BinaryOp::Divide => ("/", 10),
        BinaryOp::Remainder => ("%", 10),
    }
}

fn function_name(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Absolute => "fabs",
        UnaryOp::SquareRoot => "sqrt",
        UnaryOp::Floor => "floor",
        UnaryOp::Ceiling => "ceil",
        UnaryOp::Truncate => "trunc",
        UnaryOp::Round => "round",
        UnaryOp::RoundToEven => "rint",
        _ => "same_bits",
    }
}

impl Scalar {
    /// Its name in C, under either data model.
    pub fn c_name(self) -> String {
        let Scalar::Int { bits, signed } = self else {
            return if self == Scalar::Bool {
                "_Bool".into()
            } else {
                format!("{self:?}").to_lowercase()
            };
        };
        let name = ["char", "short", "int", "long long"][(bits / 8).ilog2() as usize];
        if signed { name.into() } else { format!("unsigned {name}") }
    }
}

impl Program {
    pub fn show_expr(&self, expr: &Expr) -> String {
        self.show_within(expr, CONDITIONAL)
    }

    pub fn show_action(&self, action: &Action) -> String {
        let name = |variable: &VariableId| &*self.variables[*variable].name;
        match action {
            Action::Assume(condition) => format!("[{}]", self.show_expr(condition)),
            Action::Assign(variable, value) => {
                format!("{} = {}", name(variable), self.show_expr(value))
            }
            Action::Store { array, index, value } => {
                format!("{}[{}] = {}", name(array), self.show_index(index), self.show_expr(value))
            }
            Action::Fill(array, value) => {
                format!("{}[...] = {}", name(array), self.variables[*array].scalar.show(*value))
            }
            Action::Input(variable) => format!("{} = input", name(variable)),
            Action::Uninitialised(variable) => format!("{} = uninitialised", name(variable)),
            Action::Call { function, arguments, results } => {
                let arguments: Vec<_> = arguments.iter().map(|it| self.show_expr(it)).collect();
                let call = format!("{}({})", self.functions[*function].name, arguments.join(", "));
                let results: Vec<_> = results.iter().map(name).collect();
                if results.is_empty() { call } else { format!("{} = {call}", results.join(", ")) }
            }
            Action::Fail(_) => "fail".into(),
        }
    }

    fn show_index(&self, index: &Expr) -> String {
        match &index.kind {
            ExprKind::Convert(narrow) => self.show_expr(narrow),
            _ => self.show_expr(index),
        }
    }

    /// In brackets if it binds less tightly than `context`.
    fn show_within(&self, expr: &Expr, context: u8) -> String {
        let infix = |[left, right]: &[Expr; 2], (sign, level): (&str, u8)| {
            (
                format!(
                    "{} {sign} {}",
                    self.show_within(left, level),
                    self.show_within(right, level + 1)
                ),
                level,
            )
        };
        let prefix = |sign: &str, operand, context| {
            (format!("{sign}{}", self.show_within(operand, context)), PREFIX)
        };
        let (text, level) = match &expr.kind {
            ExprKind::Constant(word) if expr.scalar == Scalar::Bool => {
                return (*word == 1).to_string();
            }
            ExprKind::Constant(word) => return expr.scalar.show(*word),
            ExprKind::Variable(variable) => return self.variables[*variable].name.clone(),
            ExprKind::Element(array, index) => {
                return format!("{}[{}]", self.variables[*array].name, self.show_index(index));
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => prefix("-", operand, PREFIX + 1),
            ExprKind::Unary(UnaryOp::Complement, operand) => prefix("~", operand, PREFIX),
            ExprKind::Unary(UnaryOp::Not, operand) => match &operand.kind {
                ExprKind::Binary(BinaryOp::Equal, sides) => infix(sides, ("!=", 6)),
                _ => prefix("!", operand, PREFIX),
            },
            ExprKind::Unary(op, operand) => {
                return format!("{}({})", function_name(*op), self.show_expr(operand));
            }
            ExprKind::Binary(op, sides) => infix(sides, spelling(*op)),
            ExprKind::Convert(operand) => {
                prefix(&format!("({})", expr.scalar.c_name()), operand, PREFIX)
            }
            ExprKind::Conditional(parts) => {
                let [condition, yes, no] =
                    parts.each_ref().map(|part| self.show_within(part, CONDITIONAL + 1));
                (format!("{condition} ? {yes} : {no}"), CONDITIONAL)
            }
        };
        if level < context { format!("({text})") } else { text }
    }
}
