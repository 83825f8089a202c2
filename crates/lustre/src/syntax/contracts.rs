//! Parses the clauses of a contract.

use entail_logic::Fault;

use super::cursor::Parser;
use super::{Clause, Condition};

impl<'a> Parser<'a> {
    pub fn clauses_until(&mut self, closer: &str) -> Result<Vec<Clause<'a>>, Fault> {
        let mut clauses = Vec::new();
        while !self.eat(closer) {
            let start = self.peek().span;
            // It only says what a search for cut sets may leave out.
            self.eat("weakly");
            if self.eat("const") {
                let mut constants = Vec::new();
                self.constants(&mut constants)?;
                clauses.extend(constants.into_iter().map(Clause::Constant));
            } else if self.eat("var") {
                let variables = self.commas(Self::variables)?.concat();
                self.expect("=")?;
                let value = self.expression()?;
                self.expect(";")?;
                clauses.push(Clause::Ghosts(variables, value, self.since(start)));
            } else if self.eat("assume") {
                clauses.push(Clause::Assume(self.condition(start)?));
            } else if self.eat("guarantee") {
                clauses.push(Clause::Guarantee(self.condition(start)?));
            } else if self.eat("mode") {
                let name = self.name()?;
                self.expect("(")?;
                let (requires, ensures) = (self.conditions("require")?, self.conditions("ensure")?);
                self.expect(")")?;
                self.expect(";")?;
                clauses.push(Clause::Mode { name, requires, ensures });
            } else if self.eat("import") {
                let (contract, inputs) = (self.applied()?, self.arguments()?);
                self.expect("returns")?;
                clauses.push(Clause::Import { contract, inputs, outputs: self.arguments()? });
                self.expect(";")?;
            } else if self.eat("decreases") {
                clauses.push(Clause::Decreases(self.commas(Self::expression)?));
                self.expect(";")?;
            } else if self.eat("assumption_vars") {
                // It only says what a search for assumptions may mention.
                self.commas(Self::name)?;
                self.expect(";")?;
            } else {
                let wanted = "`assume`, `guarantee`, `mode`, `import`, `var`, `const`";
                return Err(self.unexpected(&format!("{wanted} or `{closer}`")));
            }
        }
        Ok(clauses)
    }

    fn conditions(&mut self, keyword: &str) -> Result<Vec<Condition<'a>>, Fault> {
        let mut conditions = Vec::new();
        while self.peek().is(keyword) {
            let start = self.take().span;
            conditions.push(self.condition(start)?);
        }
        Ok(conditions)
    }
}
