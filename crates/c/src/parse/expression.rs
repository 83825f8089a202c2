//! Parses expressions.

use entail_logic::{Fault, Span};

use super::{Parsed, Parser, literal};
use crate::automaton::BinaryOp;
use crate::limits::{self, BRACKET_COST};
use crate::syntax::{Call, Expression, Form, Operator, Prefix};
use crate::token::Kind;

/// An operator and how tightly it binds.
fn infix(text: &str) -> Option<(Operator, u8)> {
    let (op, precedence) = match text {
        "||" => (BinaryOp::Or, 1),
        "&&" => (BinaryOp::And, 2),
        "|" => (BinaryOp::BitOr, 3),
        "^" => (BinaryOp::BitXor, 4),
        "&" => (BinaryOp::BitAnd, 5),
        "==" | "!=" => (BinaryOp::Equal, 6),
        "<" | ">" => (BinaryOp::Less, 7),
        "<=" | ">=" => (BinaryOp::LessOrEqual, 7),
        "<<" => (BinaryOp::ShiftLeft, 8),
        ">>" => (BinaryOp::ShiftRight, 8),
        "+" => (BinaryOp::Add, 9),
        "-" => (BinaryOp::Subtract, 9),
        "*" => (BinaryOp::Multiply, 10),
        "/" => (BinaryOp::Divide, 10),
        "%" => (BinaryOp::Remainder, 10),
        _ => return None,
    };
    Some((Operator { op, swapped: matches!(text, ">" | ">="), negated: text == "!=" }, precedence))
}

fn prefix(text: &str) -> Option<Prefix> {
    Some(match text {
        "+" => Prefix::Plus,
        "-" => Prefix::Minus,
        "!" => Prefix::Not,
        "~" => Prefix::Complement,
        "&" => Prefix::Address,
        "*" => Prefix::Dereference,
        _ => return None,
    })
}

fn operands(form: &Form) -> Vec<&Expression> {
    match form {
        Form::Prefix(_, a) | Form::Member(a, _) | Form::Cast(_, a) | Form::SizeOf(a) => vec![a],
        Form::Step { target, .. } | Form::NextArgument(target, _) => vec![target],
        Form::OrElse(a, b) => vec![a, b],
        Form::Generic(_, choices) => choices.iter().map(|choice| &choice.1).collect(),
        Form::Binary(_, a, b) | Form::Assign(_, a, b) | Form::Comma(a, b) | Form::Index(a, b) => {
            vec![a, b]
        }
        Form::Logical { left, right, .. } => vec![left, right],
        Form::Conditional(a, b, c) => vec![a, b, c],
        Form::Call(callee, arguments) => arguments.iter().chain([&**callee]).collect(),
        _ => Vec::new(),
    }
}

impl Parser {
    pub(super) fn node(&mut self, form: Form, start: Span) -> Parsed<Expression> {
        let (operands, span) = (operands(&form), self.since(start));
        let height = operands.iter().map(|operand| operand.height + 1).max().unwrap_or(0);
        if height > self.deepest.height {
            return Err(limits::exceeded(span, limits::TOO_TALL, self.deepest.height));
        }
        self.tallest = self.tallest.max(height);
        let has_effects = match form {
            Form::Assign(..) | Form::Step { .. } | Form::Call(..) => true,
            Form::Statements(_) | Form::CompoundLiteral(..) | Form::NextArgument(..) => true,
            Form::SizeOf(_) => false,
            _ => operands.iter().any(|operand| operand.has_effects),
        };
        Ok(Expression { form, span, height, has_effects, is_bracketed: false })
    }

    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        let start = self.peek().span;
        let mut left = self.assignment()?;
        while self.eat(",") {
            let form = Form::Comma(Box::new(left), Box::new(self.assignment()?));
            left = self.node(form, start)?;
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Parsed<Expression> {
        let start = self.peek().span;
        let target = self.conditional()?;
        let operator = match self.peek().text.strip_suffix('=') {
            Some("") => None,
            Some(text) if let Some((operator, _)) = infix(text) => Some(operator),
            _ => return Ok(target),
        };
        self.advance();
        let value = self.nested(2, Self::assignment)?;
        self.node(Form::Assign(operator, Box::new(target), Box::new(value)), start)
    }

    pub(super) fn conditional(&mut self) -> Parsed<Expression> {
        let start = self.peek().span;
        let condition = self.binary(1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        if self.eat(":") {
            let otherwise = Box::new(self.nested(2, Self::conditional)?);
            return self.node(Form::OrElse(Box::new(condition), otherwise), start);
        }
        let yes = Box::new(self.nested(BRACKET_COST, Self::expression)?);
        self.expect(":")?;
        let no = Box::new(self.nested(2, Self::conditional)?);
        self.node(Form::Conditional(Box::new(condition), yes, no), start)
    }

    fn binary(&mut self, weakest: u8) -> Parsed<Expression> {
        let start = self.peek().span;
        let mut result = self.unary()?;
        while let Some((operator, level)) = infix(&self.peek().text).filter(|it| it.1 >= weakest) {
            self.advance();
            let right = Box::new(self.nested(1, |parser| parser.binary(level + 1))?);
            let left = Box::new(result);
            let form = match operator.op {
                BinaryOp::And => Form::Logical { is_and: true, left, right },
                BinaryOp::Or => Form::Logical { is_and: false, left, right },
                _ => Form::Binary(operator, left, right),
            };
            result = self.node(form, start)?;
        }
        Ok(result)
    }

    pub(super) fn unary(&mut self) -> Parsed<Expression> {
        // Expressions within types and statements add to the height too.
        let outer = std::mem::take(&mut self.tallest);
        let mut result = self.nested(BRACKET_COST, Self::prefixed)?;
        result.height = result.height.max(self.tallest);
        self.tallest = outer.max(result.height);
        Ok(result)
    }

    fn step(&mut self) -> Option<Operator> {
        let up = self.eat("++");
        (up || self.eat("--")).then_some(Operator::plain(if up {
            BinaryOp::Add
        } else {
            BinaryOp::Subtract
        }))
    }

    pub(super) fn at_bracketed_type(&self) -> bool {
        self.peek().is("(") && self.starts_type(self.ahead(1))
    }

    fn prefixed(&mut self) -> Parsed<Expression> {
        let start = self.peek().span;
        let form = if let Some(operator) = prefix(&self.peek().text) {
            self.advance();
            Form::Prefix(operator, Box::new(self.unary()?))
        } else if let Some(operator) = self.step() {
            Form::Step { operator, postfix: false, target: Box::new(self.unary()?) }
        } else if self.peek().is("sizeof") || self.at_bracketed_type() {
            self.typed_form()?
        } else {
            let primary = self.primary()?;
            return self.postfixed(primary, start);
        };
        let result = self.node(form, start)?;
        if matches!(result.form, Form::CompoundLiteral(..)) {
            self.postfixed(result, start)
        } else {
            Ok(result)
        }
    }

    /// `sizeof`, a cast or a compound literal.
    fn typed_form(&mut self) -> Parsed<Form> {
        let is_size = self.eat("sizeof");
        if !self.at_bracketed_type() {
            return Ok(Form::SizeOf(Box::new(self.unary()?)));
        }
        let name = Box::new(self.bracketed_type()?);
        Ok(if is_size && self.peek().is("{") {
            let (start, form) =
                (self.peek().span, Form::CompoundLiteral(name, Box::new(self.initialiser()?)));
            let literal = self.node(form, start)?;
            Form::SizeOf(Box::new(self.postfixed(literal, start)?))
        } else if is_size {
            Form::SizeOfType(name)
        } else if self.peek().is("{") {
            Form::CompoundLiteral(name, Box::new(self.initialiser()?))
        } else {
            Form::Cast(name, Box::new(self.unary()?))
        })
    }

    fn postfixed(&mut self, mut result: Expression, start: Span) -> Parsed<Expression> {
        loop {
            let form = if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                Form::Index(Box::new(result), Box::new(index))
            } else if self.eat("(") {
                if let Form::Name(name) = &result.form {
                    self.calls.push(Call { name: name.clone(), span: result.span });
                }
                Form::Call(Box::new(result), self.arguments()?)
            } else if self.eat(".") {
                Form::Member(Box::new(result), self.name()?)
            } else if self.eat("->") {
                let object =
                    self.node(Form::Prefix(Prefix::Dereference, Box::new(result)), start)?;
                Form::Member(Box::new(object), self.name()?)
            } else if let Some(operator) = self.step() {
                Form::Step { operator, postfix: true, target: Box::new(result) }
            } else {
                return Ok(result);
            };
            result = self.node(form, start)?;
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.assignment()?);
        }
        Ok(arguments)
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let start = self.peek().span;
        if self.peek().is("(") && !self.ahead(1).is("{") {
            return self.bracketed().map(|inner| Expression { is_bracketed: true, ..inner });
        }
        let form = if self.eat("(") {
            let statements = self.block()?;
            self.expect(")")?;
            Form::Statements(statements)
        } else if let Some(form) = self.built_in()? {
            form
        } else {
            self.atom()?
        };
        self.node(form, start)
    }

    fn atom(&mut self) -> Parsed<Form> {
        let mut token = self.peek().clone();
        // gcc writes `DBL_MAX` and its kin as `(double)1.7e308L`.
        if let [.., ty, close] = &self.tokens[..self.at]
            && ty.is("double")
            && close.is(")")
            && token.kind == Kind::Number
            && token.text.contains('.')
        {
            token.text = token.text.trim_end_matches('L').into();
        }
        let form = match token.kind {
            Kind::Number => {
                let value = literal::number(&token, self.model)?;
                let is_long = literal::is_long(&token, value.scalar, self.model);
                Form::Constant(value, is_long)
            }
            Kind::Character => Form::Constant(literal::character(&token)?, false),
            Kind::Text => {
                let mut bytes = Vec::new();
                while self.peek().kind == Kind::Text {
                    bytes.extend(literal::bytes(self.peek())?);
                    self.advance();
                }
                bytes.push(0);
                return Ok(Form::Text(bytes));
            }
            _ => match &*token.text {
                "L" | "u" | "U" | "u8"
                    if matches!(self.ahead(1).kind, Kind::Text | Kind::Character) =>
                {
                    return Err(Fault::unsupported(token.span, "a wide character or string"));
                }
                "_Pragma" => return Err(Fault::unsupported(token.span, "`_Pragma`")),
                name if self.at_name() && !self.names_type(name) => {
                    if !self.scopes[1..].iter().rev().any(|scope| scope.contains_key(name)) {
                        self.mentions.push(token.text.clone());
                    }
                    Form::Name(token.text)
                }
                _ => return Err(self.expected("an expression")),
            },
        };
        self.advance();
        Ok(form)
    }
}
