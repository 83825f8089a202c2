//! Parses a node: its interface, equations and annotations.

use entail_logic::{Fault, Span};

use super::cursor::{Parser, refusal};
use super::lexer::{CONTRACT, CONTRACT_END, Class, MAIN, PROPERTY};
use super::{Condition, Item, Node, NodeKind, Target};

impl<'a> Parser<'a> {
    pub fn node(&mut self, kind: NodeKind) -> Result<Node<'a>, Fault> {
        self.calls.clear();
        let name = self.name()?;
        if self.peek().is("<") {
            return Err(Fault::unsupported(self.peek().span, "a type parameter"));
        }
        self.expect("(")?;
        let inputs = self.variables_until(")")?;
        self.expect("returns")?;
        self.expect("(")?;
        let mut node = Node {
            kind,
            name,
            inputs,
            outputs: self.variables_until(")")?,
            constants: Vec::new(),
            locals: Vec::new(),
            contract: Vec::new(),
            body: Vec::new(),
            is_main: false,
            calls: Vec::new(),
        };
        self.eat(";");
        if kind == NodeKind::Contract {
            self.expect("let")?;
            node.contract = self.clauses_until("tel")?;
        } else {
            self.locals(&mut node)?;
            while !self.eat("tel") {
                self.item(&mut node)?;
            }
        }
        let _ = self.eat(";") || self.eat(".");
        node.calls = std::mem::take(&mut self.calls);
        Ok(node)
    }

    /// All up to and including `let`.
    fn locals(&mut self, node: &mut Node<'a>) -> Result<(), Fault> {
        while !self.eat("let") {
            let token = self.peek();
            if self.eat(CONTRACT) {
                node.contract.extend(self.clauses_until(CONTRACT_END)?);
            } else if self.eat("con") {
                node.contract.extend(self.clauses_until("noc")?);
            } else if self.eat("const") {
                self.constants(&mut node.constants)?;
            } else if self.eat("var") {
                while self.declaration_follows() || self.peek().is_name() {
                    node.locals.extend(self.variables()?);
                    self.expect(";")?;
                }
            } else if ["node", "function", "type", ""].iter().any(|next| token.is(next)) {
                return Err(Fault::unsupported(
                    node.name.span,
                    "a node or function without a body",
                ));
            } else if self.declaration_follows() {
                let hint = format!("declare a local stream as `var {}: int;`", token.text);
                return Err(self.unexpected("`var` or `let`").with_hint(hint));
            } else {
                return Err(self.unexpected("`var` or `let`"));
            }
        }
        Ok(())
    }

    fn item(&mut self, node: &mut Node<'a>) -> Result<(), Fault> {
        let token = self.peek();
        let is_target = self.ahead(1).is("=") || self.ahead(1).is(",");
        if self.eat(MAIN) {
            self.eat(":");
            node.is_main = self.eat("true") || !self.eat("false");
            self.eat(";");
        } else if self.eat(PROPERTY) || (!is_target && self.eat("check")) {
            node.body.push(Item::Property(self.property(token.span)?));
        } else if self.eat("assert") {
            node.body.push(Item::Assert(self.condition(token.span)?));
        } else if token.is("if") {
            return Err(Fault::unsupported(token.span, "an `if` block around equations"));
        } else if let Some(fault) = refusal(token.text, token.span)
            && !is_target
            && !self.ahead(1).is("[")
        {
            return Err(fault);
        } else if token.is_name() || token.is("(") || is_target {
            node.body.push(self.equation()?);
        } else {
            return Err(self.unexpected("an equation or `tel`"));
        }
        Ok(())
    }

    fn property(&mut self, start: Span) -> Result<Condition<'a>, Fault> {
        self.eat(":");
        if matches!(self.ahead(1).class, Class::Text) || self.ahead(1).is_name() {
            self.eat("invariant");
        }
        let label = self.label();
        let value = self.expression()?;
        let premise = if self.eat("provided") { Some(self.expression()?) } else { None };
        self.expect(";")?;
        Ok(Condition { label, value, premise, span: self.since(start) })
    }

    fn label(&mut self) -> Option<&'a str> {
        (self.peek().class == Class::Text).then(|| self.take().text)
    }

    /// What follows a keyword such as `assert` or `guarantee`.
    pub fn condition(&mut self, start: Span) -> Result<Condition<'a>, Fault> {
        let (label, value) = (self.label(), self.expression()?);
        self.expect(";")?;
        Ok(Condition { label, value, premise: None, span: self.since(start) })
    }

    fn equation(&mut self) -> Result<Item<'a>, Fault> {
        let start = self.peek().span;
        let bracketed = self.eat("(");
        let targets = if self.peek().is(")") { Vec::new() } else { self.commas(Self::target)? };
        if bracketed {
            self.expect(")")?;
        }
        self.expect("=")?;
        let value = self.expression()?;
        self.expect(";")?;
        Ok(Item::Equation(targets, value, self.since(start)))
    }

    fn target(&mut self) -> Result<Target<'a>, Fault> {
        let mut target = Target { name: self.name()?, indices: Vec::new() };
        while self.peek().is("[") && self.ahead(1).is_name() {
            self.take();
            target.indices.push(self.name()?);
            self.expect("]")?;
        }
        if self.peek().is("[") || self.peek().is(".") {
            return Err(Fault::unsupported(
                target.name.span,
                "an equation for one element or field",
            )
            .with_hint("define the whole stream, or all elements as `a[i] = ...`"));
        }
        Ok(target)
    }
}
