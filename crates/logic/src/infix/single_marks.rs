//! Decides whether each `&` and `|` joins formulas or combines bits.
//!
//! How tightly the mark binds depends on that, so a text is first parsed with all of them just
//! looser than comparisons. What then stands on either side of a mark decides it.

use super::ast::{Expr, ExprId, Form, Program};
use super::inference::Inference;
use super::lexer::{Kind, Token};
use super::reader::each;
use super::unification::Leaning;
use crate::{Fault, Pool, Sort};

/// What the lexer makes of both.
pub(super) const UNDECIDED: &str = "&|";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Formula,
    Value,
    /// Without brackets, so the mark may belong to its operand.
    Comparison,
    Unknown,
}

/// The tokens of each program, with every mark decided.
pub(super) fn decide<'t>(
    pool: &Pool,
    programs: &[Program<'t>],
) -> Result<Vec<Vec<Token<'t>>>, (usize, Fault)> {
    let mut inference = Inference::run(pool, programs);
    for (index, program) in programs.iter().enumerate() {
        let mut sides = Sides { program, index, inference: &mut inference };
        neighbours(program).for_each(|pair| sides.learn(pair));
    }
    each(programs, |index, program| {
        let mut sides = Sides { program, index, inference: &mut inference };
        let mut tokens = program.tokens.clone();
        for pair in neighbours(program) {
            let token = &mut tokens[program.position_after(pair[0])];
            let [on_bits, on_formulas] =
                if token.span.of(program.text) == "&" { ["&", "&&"] } else { ["|", "||"] };
            let Some(joins_formulas) = sides.joins_formulas(pair) else {
                let message = format!("this `{on_bits}` could join two formulas or combine bits");
                return Err(Fault::new(token.span, message).with_hint(format!(
                    "for formulas write `{on_formulas}`; for bits add brackets, as in \
                     `(a {on_bits} b) == c`"
                )));
            };
            token.kind = Kind::Mark(if joins_formulas { on_formulas } else { on_bits });
        }
        Ok(tokens)
    })
}

/// What stands left and right of each mark.
fn neighbours(program: &Program) -> impl Iterator<Item = [ExprId; 2]> {
    let is_run = |form: &Form| matches!(form, Form::Binary(binary) if binary.mark == UNDECIDED);
    let runs = program.exprs.iter().filter(move |expr| is_run(&expr.form));
    runs.flat_map(|run| run.operands.windows(2).map(|pair| [pair[0], pair[1]]))
}

struct Sides<'a, 't> {
    program: &'a Program<'t>,
    index: usize,
    inference: &'a mut Inference<'t>,
}

impl Sides<'_, '_> {
    fn side(&mut self, expr: ExprId) -> Side {
        let Expr { form, operands, .. } = &self.program.exprs[expr];
        // In `not x & m == 0` on bit-vectors, the negation reaches past the mark.
        if matches!(form, Form::Not)
            && self.inference.sort_of(self.index, operands[0]).width().is_some()
        {
            return Side::Value;
        }
        match self.inference.leaning(self.index, expr) {
            _ if self.program.is_comparison(expr) => Side::Comparison,
            Some(Leaning::Any) => Side::Unknown,
            None if self.inference.sort_of(self.index, expr) == Sort::Bool => Side::Formula,
            _ => Side::Value,
        }
    }

    /// Such as the `1 == 0` of `x & 1 == 0`, which nobody means as a formula.
    fn compares_numbers(&self, comparison: ExprId) -> bool {
        let operands = &self.program.exprs[comparison].operands;
        operands.iter().all(|&operand| self.program.is_number(operand))
    }

    /// Where a name of unknown sort meets a comparison, the comparison may tell what the name is.
    fn learn(&mut self, [left, right]: [ExprId; 2]) {
        let (name, comparison) = match (self.side(left), self.side(right)) {
            (Side::Unknown, Side::Comparison) => (left, right),
            (Side::Comparison, Side::Unknown) => (right, left),
            _ => return,
        };
        let program = self.program;
        // The operand that the mark would take from the comparison.
        let mut near = comparison;
        while program.is_comparison(near) {
            let operands = &program.exprs[near].operands;
            near = operands[if comparison == left { operands.len() - 1 } else { 0 }];
        }
        let is_fixed = self.inference.leaning(self.index, near).is_none();
        let sort = self.inference.sort_of(self.index, near);
        let is_number = program.is_number(near);
        let is_pattern = is_number && program.is_bit_pattern(near);
        let is_equation = program.bare(comparison).is_some_and(|binary| binary.is_equality());
        let is_formula = match sort {
            _ if self.compares_numbers(comparison) => false,
            Sort::Real => true,
            Sort::BitVec(_) if !is_number => false,
            _ if is_fixed && sort.width().is_none() => true,
            _ if is_pattern => false,
            _ if is_number && comparison == left => true,
            _ if is_number && is_equation => false,
            _ => return,
        };
        self.inference.settle(self.index, name, is_formula);
    }

    /// `None` if nothing tells.
    fn joins_formulas(&mut self, pair: [ExprId; 2]) -> Option<bool> {
        match pair.map(|expr| self.side(expr)) {
            [Side::Value, _] | [_, Side::Value] | [Side::Unknown, Side::Unknown] => Some(false),
            [Side::Formula, Side::Comparison] if self.compares_numbers(pair[1]) => Some(false),
            [Side::Comparison, Side::Formula] if self.compares_numbers(pair[0]) => Some(false),
            [Side::Formula, _] | [_, Side::Formula] => Some(true),
            [Side::Comparison, Side::Comparison] => {
                (!pair.iter().any(|&side| self.compares_numbers(side))).then_some(true)
            }
            _ => None,
        }
    }
}
