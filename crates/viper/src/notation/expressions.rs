//! Viper's pure expressions over integers, Booleans, references and sequences.

use entail_logic::smtlib::Binder;
use entail_logic::{Fault, Op, Sort, Span, Term};
use num_bigint::BigInt;

use super::lexer::{Kind, Token};
use super::typed::{Built, Typed};
use super::{Reader, is_keyword, unsupported};
use crate::Operation;

const IMPLICATION: u8 = 2;
const COMPARISON: u8 = 6;

/// How tightly an operator binds.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "<==>" => 1,
        "==>" => IMPLICATION,
        "||" => 3,
        "&&" => 4,
        "==" | "!=" => 5,
        "<" | "<=" | ">" | ">=" | "in" => COMPARISON,
        "+" | "-" | "++" => 7,
        "*" | "/" | "\\" | "%" => 8,
        _ => return None,
    })
}

fn is_order(operator: &str) -> bool {
    matches!(operator, "<" | "<=" | ">" | ">=")
}

impl Reader<'_> {
    pub(super) fn formula(&mut self) -> Built {
        let formula = self.expression()?;
        self.must_be(formula, &Sort::Bool)?;
        Ok(formula)
    }

    fn expression(&mut self) -> Built {
        let condition = self.operators(1)?;
        if !self.cursor.eat("?") {
            return Ok(condition);
        }
        self.must_be(condition, &Sort::Bool)?;
        let then = self.nested(Self::expression)?;
        self.cursor.expect(":")?;
        let otherwise = self.nested(Self::expression)?;
        self.must_be(otherwise, &self.type_of(then))?;
        self.apply(Op::Ite, &[condition, then, otherwise], self.since(condition.span))
    }

    /// Operands joined by operators that bind at least as tightly as `loosest`.
    fn operators(&mut self, loosest: u8) -> Built {
        let mut left = self.prefixed()?;
        while let Some(level) = precedence(self.cursor.peek().text).filter(|&l| l >= loosest) {
            let operator = self.cursor.take().text;
            let right_level = if level <= IMPLICATION { level } else { level + 1 };
            let right = self.nested(|reader| reader.operators(right_level))?;
            left = if is_order(operator) {
                self.chain(operator, left, right)?
            } else {
                self.binary(operator, left, right)?
            };
        }
        let next = self.cursor.peek();
        if next.text == "=" {
            return Err(Fault::new(next.span, "equality is written `==`"));
        }
        unsupported(next).map_or(Ok(left), Err)
    }

    /// `a <= b < c` is `a <= b && b < c`.
    fn chain(&mut self, operator: &str, left: Typed, mut right: Typed) -> Built {
        let mut all = self.binary(operator, left, right)?;
        while is_order(self.cursor.peek().text) {
            let (operator, left) = (self.cursor.take().text, right);
            right = self.nested(|reader| reader.operators(COMPARISON + 1))?;
            let link = self.binary(operator, left, right)?;
            all = self.binary("&&", all, link)?;
        }
        Ok(all)
    }

    fn prefixed(&mut self) -> Built {
        if !matches!(self.cursor.peek().text, "!" | "-" | "+") {
            return self.suffixed();
        }
        let sign = self.cursor.take();
        let operand = self.nested(Self::prefixed)?;
        let span = self.since(sign.span);
        if sign.text == "!" {
            return self.negated(operand, span);
        }
        self.must_be(operand, &Sort::Int)?;
        if sign.text == "+" { Ok(operand) } else { self.apply(Op::Neg, &[operand], span) }
    }

    fn suffixed(&mut self) -> Built {
        let mut operand = self.nested(Self::atom)?;
        while self.cursor.eat("[") {
            operand = self.nested(|reader| reader.subscript(operand))?;
        }
        Ok(operand)
    }

    /// What follows `s[`.
    fn subscript(&mut self, sequence: Typed) -> Built {
        let start = sequence.span;
        let mut arguments = vec![sequence];
        let operation = if self.cursor.eat("..") {
            arguments.push(self.expression()?);
            Operation::Take
        } else {
            arguments.push(self.expression()?);
            if self.cursor.eat(":=") {
                arguments.push(self.expression()?);
                Operation::Update
            } else if !self.cursor.eat("..") {
                Operation::Index
            } else if self.cursor.peek().text == "]" {
                Operation::Drop
            } else {
                // `s[a..b]` is `s[..b][a..]`.
                let front = [arguments.remove(0), self.expression()?];
                arguments.insert(0, self.operation(Operation::Take, &front, self.since(start))?);
                Operation::Drop
            }
        };
        self.cursor.expect("]")?;
        self.operation(operation, &arguments, self.since(start))
    }

    fn atom(&mut self) -> Built {
        let token = self.cursor.peek();
        let read: fn(&mut Self, Span) -> Built = match token.text {
            "(" => Self::bracketed,
            "|" => Self::length,
            "[" => Self::range,
            "Seq" => Self::listing,
            "let" => Self::binding,
            "forall" => |reader, start| reader.quantifier(true, start),
            "exists" => |reader, start| reader.quantifier(false, start),
            _ => return self.leaf(),
        };
        self.cursor.take();
        read(self, token.span)
    }

    fn leaf(&mut self) -> Built {
        let token = self.cursor.peek();
        let term = match token.text {
            "true" | "false" => Term::from_bool(token.text == "true"),
            digits if token.kind == Kind::Number => {
                self.script.pool.int(digits.parse::<BigInt>().unwrap_or_default())
            }
            name if token.kind == Kind::Word && !is_keyword(name) => return self.variable(),
            _ => return Err(self.cursor.expected("an expression")),
        };
        Ok(Typed { term, span: self.cursor.take().span })
    }

    fn variable(&mut self) -> Built {
        let token = self.cursor.take();
        if token.text == "null" {
            self.declare_null(token.span);
        }
        let Some(&term) = self.scope.get(token.text).and_then(|bindings| bindings.last()) else {
            return Err(unsupported(token).unwrap_or_else(|| match self.cursor.peek().text {
                "(" => Fault::unsupported(token.span, format!("a call of `{}`", token.text)),
                _ => Fault::new(token.span, format!("`{}` is not declared", token.text))
                    .with_hint("make it a parameter of the method"),
            }));
        };
        Ok(Typed { term, span: token.span })
    }

    fn bracketed(&mut self, start: Span) -> Built {
        let mut inner = self.expression()?;
        self.cursor.expect(")")?;
        inner.span = self.since(start);
        Ok(inner)
    }

    fn length(&mut self, start: Span) -> Built {
        let sequence = self.expression()?;
        self.cursor.expect("|")?;
        self.operation(Operation::Length, &[sequence], self.since(start))
    }

    fn range(&mut self, start: Span) -> Built {
        let low = self.expression()?;
        let listing = "a sequence is written `Seq(1, 2)`, and a range `[1..3)`";
        self.cursor.expect("..").map_err(|fault| fault.with_hint(listing))?;
        let high = self.expression()?;
        if self.cursor.eat("]") {
            // The thesis prints its Listing 5 so.
            let message = "`[a..b]` is read as Viper's `[a..b)`, which leaves out b";
            let warning = Fault::new(self.since(start), message);
            self.script.warn(warning.with_hint("write `[a..b)`, or `[a..b + 1)` to include b"));
        } else {
            self.cursor.expect(")")?;
        }
        self.over(Operation::Range, &Sort::Int, &[low, high], self.since(start))
    }

    fn listing(&mut self, start: Span) -> Built {
        let stated = if self.cursor.peek().text == "[" { Some(self.element_type()?) } else { None };
        self.cursor.expect("(")?;
        let items = self.separated(")", Self::expression)?;
        let span = self.since(start);
        let Some(element) = stated.or_else(|| Some(self.type_of(*items.first()?))) else {
            let fault = Fault::new(span, "an empty sequence needs its type");
            return Err(fault.with_hint("write it as `Seq[Int]()`"));
        };
        self.listed(&element, &items, span)
    }

    /// `let x == (value) in body`.
    fn binding(&mut self, start: Span) -> Built {
        let name = self.name()?.text;
        self.cursor.expect("==")?;
        self.cursor.expect("(")?;
        let value = self.bracketed(self.cursor.last)?;
        self.cursor.expect("in")?;
        self.scope.entry(name).or_default().push(value.term);
        let body = self.expression()?;
        self.scope.entry(name).or_default().pop();
        Ok(Typed { term: body.term, span: self.since(start) })
    }

    fn quantifier(&mut self, universal: bool, start: Span) -> Built {
        let declared = self.separated("::", Self::declaration)?;
        if declared.is_empty() {
            return Err(Fault::new(self.since(start), "a quantifier needs a variable"));
        }
        let (mut variables, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for (name, sort) in &declared {
            if !seen.insert(name.text) {
                return Err(super::declared_twice(*name));
            }
            let term = self.script.pool.bound_variable(name.text, sort.clone());
            self.scope.entry(name.text).or_default().push(term);
            variables.push(Typed { term, span: name.span });
        }
        let (gap, mut triggers) = (self.open_gap.take(), Vec::new());
        while self.cursor.eat("{") {
            let start = self.cursor.last;
            let trigger = self.separated("}", Self::expression)?;
            self.check_trigger(&trigger, declared.iter().map(|it| it.0).zip(&variables), start)?;
            triggers.push(trigger);
        }
        self.open_gap = gap;
        let mut body = self.formula()?;
        for (name, _) in &declared {
            self.scope.entry(name.text).or_default().pop();
        }
        let span = self.since(start);
        for trigger in triggers {
            body = self.apply(Op::Pattern, &[vec![body], trigger].concat(), span)?;
        }
        let name = Some(format!("{}.{}", self.method, declared[0].0.text));
        self.script.binders.insert(variables[0].term, Binder { span, name, weight: None });
        variables.push(body);
        self.apply(if universal { Op::Forall } else { Op::Exists }, &variables, span)
    }

    fn check_trigger<'v>(
        &self,
        trigger: &[Typed],
        mut variables: impl Iterator<Item = (Token<'v>, &'v Typed)>,
        start: Span,
    ) -> Result<(), Fault> {
        let pool = &self.script.pool;
        if let Some(part) = trigger.iter().find(|part| Operation::of(pool, part.term).is_none()) {
            let message = "a trigger is an operation on sequences, such as `s[i]` or `x in s`";
            return Err(Fault::new(part.span, message));
        }
        let loose = trigger.iter().flat_map(|part| pool.loose_variables(part.term));
        let mentioned: rustc_hash::FxHashSet<Op> = loose.map(|&it| Op::Apply(it)).collect();
        match variables.find(|(_, variable)| !mentioned.contains(&pool.op(variable.term))) {
            Some((name, _)) => Err(Fault::new(
                self.since(start),
                format!("this trigger does not mention `{}`", name.text),
            )),
            None => Ok(()),
        }
    }
}
