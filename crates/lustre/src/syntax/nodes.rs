//! Parses a node: its interface, equations and annotations.

use entail_logic::{Fault, Span};

use super::cursor::{Parser, refusal};
use super::lexer::{CONTRACT, CONTRACT_END, Class, MAIN, PROPERTY};
use super::{Condition, Form, Item, Node, NodeKind, Opacity, Target};

/// What may follow a function that JKind leaves without a body.
const DECLARATIONS: [&str; 9] =
    ["node", "function", "type", "datatype", "contract", "lemma", "opaque", "transparent", ""];

impl<'a> Parser<'a> {
    pub fn node(
        &mut self,
        kind: NodeKind,
        opacity: Opacity,
        is_extern: bool,
    ) -> Result<Node<'a>, Fault> {
        self.calls.clear();
        let is_lemma = self.take().is("lemma");
        let mut modifier = |word| self.ahead(1).is_name() && self.eat(word);
        let (is_imported, is_recursive) =
            (modifier("imported") || is_extern, modifier("rec") || is_lemma);
        let (name, parameters) = (self.name()?, self.angled(Self::name)?);
        if self.peek().is("=") {
            return Err(Fault::unsupported(
                name.span,
                "a node that is declared as another's instance",
            ));
        }
        self.expect("(")?;
        let (inputs, mut outputs) = (self.variables_until(")")?, Vec::new());
        if !is_lemma {
            self.expect("returns")?;
            self.expect("(")?;
            outputs = self.variables_until(")")?;
        }
        let mut node = Node {
            kind,
            opacity,
            name,
            parameters,
            inputs,
            outputs,
            constants: Vec::new(),
            locals: Vec::new(),
            contract: Vec::new(),
            body: Vec::new(),
            has_body: !is_imported,
            is_main: false,
            is_recursive: is_recursive && kind == NodeKind::Function,
            calls: Vec::new(),
        };
        self.eat(";");
        if kind == NodeKind::Contract {
            self.expect("let")?;
            node.contract = self.clauses_until("tel")?;
        } else {
            while self.contract(&mut node)? {}
            if node.has_body {
                self.locals(&mut node)?;
            }
            while node.has_body && !self.eat("tel") {
                self.item(&mut node)?;
            }
        }
        let _ = self.eat(";") || self.eat(".");
        node.calls = std::mem::take(&mut self.calls);
        Ok(node)
    }

    /// False if none comes next.
    fn contract(&mut self, node: &mut Node<'a>) -> Result<bool, Fault> {
        let closer = match () {
            () if self.eat(CONTRACT) => CONTRACT_END,
            () if self.eat("con") => "noc",
            () => return Ok(false),
        };
        node.contract.extend(self.clauses_until(closer)?);
        Ok(true)
    }

    /// All up to and including `let`.
    fn locals(&mut self, node: &mut Node<'a>) -> Result<(), Fault> {
        let (start, calls) = (self.at, self.calls.len());
        while !self.eat("let") {
            let token = self.peek();
            if self.contract(node)? {
            } else if self.eat("const") || self.eat_keyword("param") {
                self.constants(&mut node.constants)?;
            } else if self.eat("var") {
                while self.declaration_follows()
                    || self.peek().is_name() && !self.at_keyword("con") && !self.at_keyword("param")
                    || self.peek().is("(")
                {
                    node.locals.extend(self.variables()?);
                    self.expect(";")?;
                }
            } else if self.declaration_follows() {
                let hint = format!("declare a local stream as `var {}: int;`", token.text);
                return Err(self.unexpected("`var` or `let`").with_hint(hint));
            } else if !DECLARATIONS.iter().any(|next| token.is(next)) {
                return Err(self.unexpected("`var` or `let`"));
            } else if node.kind == NodeKind::Function
                && node.locals.is_empty()
                && node.contract.is_empty()
            {
                // The constants were global ones.
                (self.at, node.has_body, node.constants) = (start, false, Vec::new());
                self.calls.truncate(calls);
                break;
            } else {
                return Err(Fault::new(
                    node.name.span,
                    format!("`{}` has no body", node.name.text),
                )
                .with_hint(
                    "give it one between `let` and `tel`, or write `imported` before its name",
                ));
            }
        }
        Ok(())
    }

    fn item(&mut self, node: &mut Node<'a>) -> Result<(), Fault> {
        let token = self.peek();
        if self.eat(MAIN) {
            self.eat(":");
            node.is_main = self.eat("true") || !self.eat("false");
            self.eat(";");
        } else if self.eat(PROPERTY) || (!self.at_target() && self.eat("check")) {
            node.body.push(self.property(token.span)?);
        } else if self.eat("assert") {
            node.body.push(Item::Assert(self.condition(token.span)?));
        } else if self.ahead(1).is("(") && self.eat_keyword("frame") {
            node.body.push(self.frame(token.span)?);
        } else {
            node.body.push(self.definition("`tel`")?);
        }
        Ok(())
    }

    pub fn at_target(&self) -> bool {
        self.ahead(1).is("=") || self.ahead(1).is(",")
    }

    fn property(&mut self, start: Span) -> Result<Item<'a>, Fault> {
        self.eat(":");
        let is_query = self.eat_keyword("reachable");
        if !is_query {
            self.eat_keyword("invariant");
        }
        let (label, value) = (self.label(), self.expression()?);
        let mut after = |word| self.eat(word).then(|| self.expression()).transpose();
        let (premise, steps) = match is_query {
            false => (after("provided")?, [None, None]),
            true => match after("at")? {
                Some(step) => (None, [Some(step.clone()), Some(step)]),
                None => (None, [after("from")?, after("within")?]),
            },
        };
        self.expect(";")?;
        let condition = Condition { label, value, premise, span: self.since(start) };
        Ok(if is_query { Item::Reachable(condition, steps) } else { Item::Property(condition) })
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

    /// `closer` is what else could come next.
    pub fn equation(&mut self, closer: &str) -> Result<Item<'a>, Fault> {
        let (token, start, next) = (self.peek(), self.peek().span, self.ahead(1));
        if let Some(fault) =
            refusal(token.text, start).filter(|_| !self.at_target() && !next.is("["))
        {
            return Err(fault);
        } else if !token.is_name() && !token.is("(") && !self.at_target() {
            return Err(self.unexpected(&format!("an equation or {closer}")));
        } else if token.is_name() && (next.is("(") || next.is("@")) {
            // A call that gives no value, such as a lemma's.
            let call = self.primary()?;
            if matches!(call.form, Form::Call(_)) && self.eat(";") {
                return Ok(Item::Equation(Vec::new(), call, self.since(start)));
            }
            return Err(self.unexpected("`;`"));
        }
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
        while self.peek().is("[") && self.ahead(1).is_name() && self.ahead(2).is("]") {
            self.take();
            target.indices.push(self.name()?);
            self.expect("]")?;
        }
        if self.peek().is("[") || self.peek().is(".") {
            return Err(Fault::unsupported(
                target.name.span,
                "an equation for one element, slice or field",
            )
            .with_hint("define the whole stream, or all elements as `a[i] = ...`"));
        }
        Ok(target)
    }
}
