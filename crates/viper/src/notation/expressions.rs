//! Viper's pure expressions over integers, Booleans, references and sequences.

use entail_logic::{Fault, Span};

use super::lexer::Kind;
use super::typed::{Built, Typed};
use super::{Binding, REPEATED_TERMS, Reader, is_keyword, unsupported};
use crate::{Head, Operation, Quantifier, Sort, Term, TermKind};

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
        formula.must_be(&Sort::Bool)?;
        Ok(formula)
    }

    fn expression(&mut self) -> Built {
        let condition = self.operators(1)?;
        if !self.cursor.eat("?") {
            return Ok(condition);
        }
        condition.must_be(&Sort::Bool)?;
        let then = self.nested(Self::expression)?;
        self.cursor.expect(":")?;
        let otherwise = self.nested(Self::expression)?;
        let (sort, span) = (then.term.sort.clone(), self.since(condition.term.span));
        otherwise.must_be(&sort)?;
        Typed::builtin("ite", vec![condition, then, otherwise], sort, span)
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
                Typed::binary(operator, left, right)?
            };
        }
        let next = self.cursor.peek();
        if next.text == "=" {
            return Err(Fault::new(next.span, "equality is written `==`"));
        }
        unsupported(next).map_or(Ok(left), Err)
    }

    /// `a <= b < c` is `a <= b && b < c`.
    fn chain(&mut self, operator: &str, left: Typed, right: Typed) -> Built {
        let mut shared = self.repeated(&right)?;
        let mut all = Typed::binary(operator, left, right)?;
        while let Some(left) = shared {
            let operator = self.cursor.take().text;
            let right = self.nested(|reader| reader.operators(COMPARISON + 1))?;
            shared = self.repeated(&right)?;
            all = Typed::binary("&&", all, Typed::binary(operator, left, right)?)?;
        }
        Ok(all)
    }

    /// A copy of an operand, if the chain goes on after it.
    fn repeated(&mut self, operand: &Typed) -> Result<Option<Typed>, Fault> {
        if !is_order(self.cursor.peek().text) {
            return Ok(None);
        }
        self.repeated_terms += size(&operand.term);
        if self.repeated_terms > REPEATED_TERMS {
            let message = format!("chains of comparisons repeat more than {REPEATED_TERMS} terms");
            return Err(Fault::new(operand.term.span, message));
        }
        Ok(Some(operand.clone()))
    }

    fn prefixed(&mut self) -> Built {
        if !matches!(self.cursor.peek().text, "!" | "-" | "+") {
            return self.suffixed();
        }
        let sign = self.cursor.take();
        let operand = self.nested(Self::prefixed)?;
        let span = self.since(sign.span);
        if sign.text == "!" {
            return operand.negated(span);
        }
        operand.must_be(&Sort::Int)?;
        if sign.text == "+" {
            Ok(operand)
        } else {
            Typed::builtin("-", vec![operand], Sort::Int, span)
        }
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
        let start = sequence.term.span;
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
                let front = vec![arguments.remove(0), self.expression()?];
                arguments.insert(0, Typed::operation(Operation::Take, front, self.since(start))?);
                Operation::Drop
            }
        };
        self.cursor.expect("]")?;
        Typed::operation(operation, arguments, self.since(start))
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
        let (kind, sort) = match token.text {
            "true" | "false" => {
                (TermKind::Apply(Head::Builtin(token.text.into()), Vec::new()), Sort::Bool)
            }
            digits if token.kind == Kind::Number => {
                let zeros = digits[..digits.len() - 1].bytes().take_while(|&d| d == b'0').count();
                (TermKind::Literal(digits[zeros..].into()), Sort::Int)
            }
            name if token.kind == Kind::Word && !is_keyword(name) => return self.variable(),
            _ => return Err(self.cursor.expected("an expression")),
        };
        Typed::new(kind, sort, self.cursor.take().span, 0)
    }

    fn variable(&mut self) -> Built {
        let token = self.cursor.take();
        if token.text == "null" {
            self.declare_null(token.span);
        }
        let Some(binding) = self.scope.get(token.text).and_then(|bindings| bindings.last()) else {
            return Err(unsupported(token).unwrap_or_else(|| match self.cursor.peek().text {
                "(" => Fault::unsupported(token.span, format!("a call of `{}`", token.text)),
                _ => Fault::new(token.span, format!("`{}` is not declared", token.text))
                    .with_hint("make it a parameter of the method"),
            }));
        };
        let (kind, sort) = match binding {
            Binding::Bound(sort) => (TermKind::Variable(token.text.into()), sort),
            &Binding::Parameter(id) => {
                (TermKind::Apply(Head::Function(id), Vec::new()), &self.script.functions[id].result)
            }
        };
        Typed::new(kind, sort.clone(), token.span, 0)
    }

    fn bracketed(&mut self, start: Span) -> Built {
        let mut inner = self.expression()?;
        self.cursor.expect(")")?;
        inner.term.span = self.since(start);
        Ok(inner)
    }

    fn length(&mut self, start: Span) -> Built {
        let sequence = self.expression()?;
        self.cursor.expect("|")?;
        Typed::operation(Operation::Length, vec![sequence], self.since(start))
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
        Typed::over(Operation::Range, Sort::Int, vec![low, high], self.since(start))
    }

    fn listing(&mut self, start: Span) -> Built {
        let stated = if self.cursor.peek().text == "[" { Some(self.element_type()?) } else { None };
        self.cursor.expect("(")?;
        let items = self.separated(")", Self::expression)?;
        let span = self.since(start);
        let Some(element) = stated.or_else(|| Some(items.first()?.term.sort.clone())) else {
            let fault = Fault::new(span, "an empty sequence needs its type");
            return Err(fault.with_hint("write it as `Seq[Int]()`"));
        };
        Typed::listing(&element, items, span)
    }

    /// `let x == (value) in body`.
    fn binding(&mut self, start: Span) -> Built {
        let name = self.name()?.text;
        self.cursor.expect("==")?;
        self.cursor.expect("(")?;
        let value = self.bracketed(self.cursor.last)?;
        self.cursor.expect("in")?;
        self.scope.entry(name).or_default().push(Binding::Bound(value.term.sort.clone()));
        let body = self.expression()?;
        self.scope.entry(name).or_default().pop();
        let (sort, below) = (body.term.sort.clone(), value.height.max(body.height));
        let kind = TermKind::Let(vec![(name.into(), value.term)], Box::new(body.term));
        Typed::new(kind, sort, self.since(start), below)
    }

    fn quantifier(&mut self, universal: bool, start: Span) -> Built {
        let declared = self.separated("::", Self::declaration)?;
        if declared.is_empty() {
            return Err(Fault::new(self.since(start), "a quantifier needs a variable"));
        }
        let mut variables: Vec<(String, Sort)> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for (name, sort) in &declared {
            if !seen.insert(name.text) {
                return Err(super::declared_twice(*name));
            }
            self.scope.entry(name.text).or_default().push(Binding::Bound(sort.clone()));
            variables.push((name.text.into(), sort.clone()));
        }
        let (mut patterns, mut below) = (Vec::new(), 0);
        while self.cursor.eat("{") {
            let start = self.cursor.last;
            let trigger = self.separated("}", Self::expression)?;
            below = trigger.iter().map(|part| part.height).fold(below, usize::max);
            let trigger: Vec<Term> = trigger.into_iter().map(|part| part.term).collect();
            check_trigger(&trigger, &variables, self.since(start))?;
            patterns.push(trigger);
        }
        let Typed { term: body, height } = self.formula()?;
        for (name, _) in declared {
            self.scope.entry(name.text).or_default().pop();
        }
        let name = Some(format!("{}.{}", self.method, variables[0].0));
        let (no_patterns, weight) = (Vec::new(), None);
        let quantifier =
            Quantifier { universal, variables, body, patterns, no_patterns, name, weight };
        let kind = TermKind::Quantifier(Box::new(quantifier));
        Typed::new(kind, Sort::Bool, self.since(start), below.max(height))
    }
}

/// Triggers count too.
fn size(term: &Term) -> usize {
    let in_triggers = |term: &Term| match &term.kind {
        TermKind::Quantifier(quantifier) => quantifier.patterns.iter().flatten().map(size).sum(),
        _ => 0,
    };
    term.descendants().map(|term| 1 + in_triggers(term)).sum()
}

fn check_trigger(trigger: &[Term], variables: &[(String, Sort)], span: Span) -> Result<(), Fault> {
    let is_operation = |term: &Term| matches!(term.kind, TermKind::Apply(Head::Operation(..), _));
    if let Some(part) = trigger.iter().find(|part| !is_operation(part)) {
        let message = "a trigger is an operation on sequences, such as `s[i]` or `x in s`";
        return Err(Fault::new(part.span, message));
    }
    let mut mentioned = rustc_hash::FxHashSet::default();
    for term in trigger.iter().flat_map(Term::descendants) {
        if let TermKind::Variable(name) = &term.kind {
            mentioned.insert(name);
        }
    }
    match variables.iter().find(|(name, _)| !mentioned.contains(name)) {
        Some((name, _)) => Err(Fault::new(span, format!("this trigger does not mention `{name}`"))),
        None => Ok(()),
    }
}
