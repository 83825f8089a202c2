//! Doubts about what belongs to what, where brackets are missing.

use super::{doubt, quote};
use crate::infix::ast::{ExprId, Form, Program};
use crate::infix::inference::Inference;
use crate::infix::lexer::Kind;
use crate::infix::operators::{Binary, Precedence};
use crate::infix::unification::Leaning;
use crate::{Fault, Sort, Value};

/// The warnings, or a refusal. `index` is the program's position in the inference.
pub(in crate::infix) fn of_grouping<'t>(
    program: &Program<'t>,
    inference: &mut Inference<'t>,
    index: usize,
) -> Result<Vec<Fault>, Fault> {
    let mut grouping = Grouping { program, inference, index };
    let mut warnings = Vec::new();
    for (id, expr) in program.exprs.iter().enumerate() {
        match (&expr.form, program.bare(id)) {
            (Form::Chain, _) => warnings.extend(grouping.chain(id)?),
            (Form::Not, _) => warnings.extend(grouping.negated_comparison(id)),
            (_, Some(binary)) if binary.precedence == Precedence::Comparison => {
                warnings.extend(grouping.mask(id).or_else(|| grouping.assignment(id)));
            }
            (_, Some(binary)) if binary.is_connective() => {
                warnings.extend(grouping.first_step(id));
                warnings.extend(grouping.negated_mask(id));
                for position in 1..expr.operands.len() {
                    let pair = [expr.operands[position - 1], expr.operands[position]];
                    warnings.extend(grouping.connective(binary, pair)?);
                }
            }
            _ => {}
        }
    }
    warnings.extend(program.statements.iter().filter_map(|&id| grouping.equation(id)));
    warnings.extend(program.statements.iter().filter_map(|&id| grouping.bullet(id)));
    Ok(warnings)
}

struct Grouping<'a, 't> {
    program: &'a Program<'t>,
    inference: &'a mut Inference<'t>,
    index: usize,
}

impl<'a> Grouping<'a, '_> {
    fn operands(&self, id: ExprId) -> &'a [ExprId] {
        &self.program.exprs[id].operands
    }

    fn quote(&self, id: ExprId) -> String {
        quote(self.program.text, self.program.exprs[id].span)
    }

    fn is_bool(&mut self, id: ExprId) -> bool {
        self.inference.sort_of(self.index, id) == Sort::Bool
    }

    fn at(&self, id: ExprId, message: impl Into<String>, hint: impl Into<String>) -> Fault {
        doubt(self.program.exprs[id].span, message, hint)
    }

    /// `x > 0 == y > 0`
    fn chain(&mut self, id: ExprId) -> Result<Option<Fault>, Fault> {
        let (program, links) = (self.program, self.operands(id));
        let marks: Vec<&Binary> = links.iter().filter_map(|&link| program.bare(link)).collect();
        let parts: Vec<String> = links.iter().take(3).map(|&link| self.quote(link)).collect();
        let ours = parts.join(" && ") + if links.len() > 3 { " && …" } else { "" };
        let hint = "write the `&&`, or put brackets round each comparison that is an operand";
        if marks.iter().any(|binary| binary.is_equality() != marks[0].is_equality()) {
            let message = format!(
                "this could mean `{ours}`, as in Python, or compare truth values, as in C and Lustre"
            );
            return Err(self.at(id, message, hint));
        }
        let rises = |binary: &Binary| binary.mark.starts_with('<');
        let other = if program.exprs[id].span.of(program.text).contains(['\n', '\r']) {
            "though it runs over several lines"
        } else if marks.iter().any(|binary| binary.mark == "!=") {
            "which does not compare the first with the last"
        } else if marks.iter().any(|binary| rises(binary) != rises(marks[0]))
            || self.is_bool(self.operands(links[0])[0])
        {
            "but C compares the truth of the first comparison with what follows"
        } else {
            return Ok(None);
        };
        Ok(Some(self.at(id, format!("this is read as `{ours}`, {other}"), hint)))
    }

    /// `!x == y`. Between truth values, both readings are the same.
    fn negated_comparison(&mut self, id: ExprId) -> Option<Fault> {
        let (program, inner) = (self.program, self.operands(id)[0]);
        if !program.spelled(id).starts_with('!') || !program.is_comparison(inner) {
            return None;
        }
        let left = self.operands(inner)[0];
        if program.bare(inner).is_some() && self.is_bool(left) {
            return None;
        }
        let ours = format!("!({})", self.quote(inner));
        let message =
            format!("this is read as `{ours}`, but in C `!` negates the first operand alone");
        Some(self.at(id, message, format!("write `{ours}`, or for C's `!x` write `x == 0`")))
    }

    /// `not p & q`
    fn negated_mask(&self, id: ExprId) -> Option<Fault> {
        let (program, left) = (self.program, self.operands(id)[0]);
        let is_word = matches!(program.exprs[left].form, Form::Not)
            && program.spelled(left).starts_with("not");
        let mark = program.mark_after(left);
        (is_word && matches!(mark, "&" | "|")).then(|| {
            let ours = self.quote(left);
            let message = format!("this is read as `({ours})`, but Python applies `{mark}` first");
            self.at(left, message, "add brackets")
        })
    }

    /// `- x > 0`, as an item of a list in Markdown.
    fn bullet(&self, statement: ExprId) -> Option<Fault> {
        let (program, start) = (self.program, self.program.exprs[statement].span.start);
        let first = program.tokens[program.tokens.partition_point(|it| it.span.start < start)];
        let is_spaced = program.text[first.span.end..].starts_with(crate::is_space);
        (first.kind == Kind::Mark("-") && first.starts_line && is_spaced).then(|| {
            doubt(
                first.span,
                "this is read as a minus, but it may be the dash of a list",
                "remove the dash, or the space after it",
            )
        })
    }

    /// `x & 1 == 0`
    fn mask(&self, id: ExprId) -> Option<Fault> {
        let bit_mark = |operand| {
            let mark = self.program.bare(operand)?.mark;
            matches!(mark, "&" | "|").then_some((operand, mark))
        };
        let (operand, mark) = self.operands(id).iter().copied().find_map(bit_mark)?;
        let ours = self.quote(operand);
        Some(self.at(
            id,
            format!(
                "this compares the bits `({ours})`, but C compares first and applies `{mark}` after"
            ),
            format!("write the brackets, or `{mark}{mark}` to join formulas"),
        ))
    }

    /// The name and the value of `name = value`, with a single `=`.
    fn defined(&self, id: ExprId) -> Option<(&'a str, ExprId)> {
        let &[left, right] = self.operands(id) else { return None };
        let Form::Name(name, _) = self.program.exprs[left].form else { return None };
        let is_single = self.program.bare(id).is_some() && self.program.mark_after(left) == "=";
        (is_single && self.operands(left).is_empty()).then_some((name, right))
    }

    /// `x = x + 1`
    fn assignment(&self, id: ExprId) -> Option<Fault> {
        let (name, value) = self.defined(id)?;
        let mut inside = self.program.exprs[self.operands(id)[0] + 1..value].iter();
        let recurs = inside.any(|expr| matches!(expr.form, Form::Name(used, _) if used == name));
        (recurs && self.program.bare(value).is_some()).then(|| {
            self.at(
                id,
                format!(
                    "this says that both sides are equal, but in C and Python it changes `{name}`"
                ),
                format!("give the new value a name of its own, such as `{name}'`, or write `==`"),
            )
        })
    }

    /// `ok = a and b`
    fn equation(&mut self, statement: ExprId) -> Option<Fault> {
        let (mut first, mut second) = (statement, None);
        while self.program.bare(first).is_some_and(Binary::is_connective) {
            (first, second) = (self.operands(first)[0], Some(self.operands(first)[1]));
        }
        let (second, (name, value)) = (second?, self.defined(first)?);
        let could_be_bool = self.inference.leaning(self.index, value) == Some(Leaning::Any)
            && matches!(self.program.exprs[second].form, Form::Name(..));
        let is_list = self.defined(second).is_some();
        (could_be_bool || self.is_bool(value) && !is_list).then(|| {
            let ours = self.quote(first);
            self.at(
                first,
                format!("this is read as `({ours})`, but in C, Python and Lustre all that follows defines `{name}`"),
                "put brackets round the equation, or round its right side",
            )
        })
    }

    /// `true -> p`
    fn first_step(&self, id: ExprId) -> Option<Fault> {
        let left = self.operands(id)[0];
        let is_truth = matches!(self.program.exprs[left].form, Form::Literal(Value::Bool(_)));
        (is_truth && self.program.mark_after(left) == "->").then(|| {
            self.at(
                id,
                "`->` means \"implies\" here, but in Lustre it gives the value at the first step",
                "for \"implies\", write `=>`",
            )
        })
    }

    /// One mark of a connective, between these operands.
    fn connective(&mut self, outer: &Binary, pair: [ExprId; 2]) -> Result<Option<Fault>, Fault> {
        let program = self.program;
        let (span, mark) = (program.token_after(pair[0]).span, program.mark_after(pair[0]));
        for operand in pair {
            let Some(inner) = program.bare(operand) else { continue };
            let parts = self.operands(operand);
            let mut joints = parts[..parts.len() - 1].iter().copied();
            let (ours, hint) = (self.quote(operand), "add brackets");
            let other = if inner.is_equality()
                && matches!(mark, "&" | "|")
                && self.is_bool(parts[0])
            {
                format!("but Python applies `{mark}` first")
            } else if !inner.is_connective() {
                continue;
            } else if mark == "|" && joints.clone().any(|left| program.mark_after(left) != "&") {
                let message =
                    format!("this could group as `({ours})`, or apply `|` first, as in C");
                return Err(doubt(span, message, hint));
            } else if (outer.mark, inner.mark) == ("<->", "<->") {
                "which does not say that all three are equivalent".to_string()
            } else if inner.precedence > outer.precedence
                && !program.breaks_after(pair[0])
                && joints.any(|left| program.breaks_after(left))
            {
                "across the end of a line, though the lines look like separate parts".to_string()
            } else {
                continue;
            };
            return Ok(Some(doubt(span, format!("this `{mark}` takes `({ours})`, {other}"), hint)));
        }
        Ok(None)
    }
}
