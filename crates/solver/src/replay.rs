//! Runs a generated script on a solver with options of its own.
//!
//! A [`crate::Session`] sets its options for the whole process, so two of those cannot differ.

use entail_logic::smtlib::{Sexp, Syntax, policy};
use z3_sys::*;

use crate::context::{Ast, Counted, Error, Result, c_string, copied, make, pointers, z3};
use crate::instances::Instances;
use crate::script::{is_global_declarations, respelled};
use crate::{Answer, Budget, Context, Solver};

pub struct Replay {
    context: Context,
    /// Holds the declarations.
    parser: Counted<_Z3_parser_context>,
    solver: Solver,
    parameters: Counted<_Z3_param_descrs>,
    declarations_last: bool,
    /// After the solver, which points to it, so that it is dropped later.
    instances: Option<Instances>,
}

impl Replay {
    /// Without `incremental`, a lone check is preprocessed first.
    pub fn new(incremental: bool) -> Result<Replay> {
        let context = Context::new();
        z3!(context, Z3_set_ast_print_mode(AstPrintMode::Smtlib2Compliant))?;
        let mut solver = if incremental { context.incremental_solver() } else { context.solver() };
        let parameters =
            solver.call(|context, solver| make!(context, Z3_solver_get_param_descrs(solver)))?;
        let parser = make!(context, Z3_mk_parser_context())?;
        Ok(Replay {
            context,
            parser,
            solver,
            parameters,
            declarations_last: false,
            instances: None,
        })
    }

    /// Runs a command that is no check. Options that are not the solver's are skipped.
    pub fn run(&mut self, command: &str) -> Result<()> {
        let syntax = Syntax::parse(command).map_err(|fault| Error(fault.message))?;
        syntax.top_level().try_for_each(|command| self.run_one(command))
    }

    fn run_one(&mut self, command: Sexp) -> Result<()> {
        if policy::vet(command).map_err(|fault| Error(fault.message))?.is_some() {
            return Ok(());
        }
        let operand = |position| command.children().nth(position).map_or("", Sexp::text);
        match command.head().unwrap_or_default() {
            "set-option" => self.set_option(operand(1), operand(2))?,
            name @ ("push" | "pop") => {
                let step = if name == "push" { Solver::push } else { Solver::pop };
                (0..operand(1).parse().unwrap_or(1_u32)).for_each(|_| step(&mut self.solver));
                if !self.declarations_last {
                    self.parse(&respelled(command).0)?;
                }
            }
            _ => {
                self.parse(&respelled(command).0)?.iter().for_each(|it| self.solver.assert_ast(it))
            }
        }
        Ok(())
    }

    fn set_option(&mut self, keyword: &str, value: &str) -> Result<()> {
        if is_global_declarations(keyword) {
            self.declarations_last = value == "true";
            return Ok(());
        }
        let name = keyword.trim_start_matches(':').to_lowercase().replace('-', "_");
        let name = name.strip_prefix("smt.").unwrap_or(&name);
        let symbol = self.context.symbol(name)?;
        let kind = z3!(self.context, Z3_param_descrs_get_kind(self.parameters.raw(), symbol))?;
        match (kind, value.parse(), value.parse(), value.parse()) {
            (ParamKind::Bool, Ok(flag), _, _) => self.solver.set_flag(name, flag),
            (ParamKind::Uint, _, Ok(number), _) => self.solver.set_number(name, number),
            (ParamKind::Double, _, _, Ok(real)) => self.solver.set(name, |context, set, name| {
                z3!(context, Z3_params_set_double(set, name, real))
            }),
            _ => {}
        }
        Ok(())
    }

    /// The assertions among the commands.
    fn parse(&self, commands: &str) -> Result<Vec<Ast>> {
        let (context, text) = (&self.context, c_string(commands)?);
        let read = make!(context, Z3_parser_context_from_string(self.parser.raw(), text.as_ptr()));
        context.elements(&read.map_err(without_place)?)
    }

    fn term(&self, term: Sexp) -> Result<Ast> {
        // The parser hands out nothing but assertions.
        let equations = self.parse(&format!("(assert (= {0} {0}))", respelled(term).0))?;
        let sides = equations.first().map(|it| self.context.as_application(it)).transpose()?;
        sides.flatten().and_then(|mut it| it.operands.pop()).ok_or(Error("no term was read".into()))
    }

    /// Runs a `check-sat` or a `check-sat-assuming`.
    pub fn check(&mut self, command: &str, budget: &Budget) -> Result<Answer> {
        let syntax = Syntax::parse(command).map_err(|fault| Error(fault.message))?;
        let command = syntax.top_level().next().ok_or(Error("no check was read".into()))?;
        policy::vet(command).map_err(|fault| Error(fault.message))?;
        let lists = command.children().skip(1);
        let assumptions = lists.flat_map(Sexp::children).map(|term| self.term(term));
        let assumptions = assumptions.collect::<Result<Vec<_>>>()?;
        Ok(self.solver.run(&pointers(&assumptions), budget))
    }

    /// After `sat`: what `get-model` would print.
    pub fn model(&self) -> Option<String> {
        let model = self.solver.model()?;
        let text = z3!(self.context, Z3_model_to_string(model.model.raw())).ok()?;
        Some(format!("({})", copied(text)))
    }

    /// Of quantifiers, over all checks so far.
    pub fn instantiations(&mut self) -> u64 {
        let count = self.solver.call(|context, solver| {
            let statistics = make!(context, Z3_solver_get_statistics(solver))?;
            let mut count = 0;
            for index in 0..z3!(context, Z3_stats_size(statistics.raw()))? {
                let key = copied(z3!(context, Z3_stats_get_key(statistics.raw(), index))?);
                if key == "quant instantiations" {
                    count += z3!(context, Z3_stats_get_uint_value(statistics.raw(), index))? as u64;
                }
            }
            Ok(count)
        });
        count.unwrap_or(0)
    }

    /// Counts the instances of each quantifier from now on, which slows the solver. Call it once,
    /// after the options.
    pub fn count_instances(&mut self) {
        if self.instances.is_none() {
            self.instances = Instances::watch(&mut self.solver).ok();
        }
    }

    /// Each quantifier's `:qid` with its instances since the last call, the busiest first.
    pub fn take_instances(&mut self) -> Vec<(String, u64)> {
        self.instances.as_ref().map(Instances::take).unwrap_or_default()
    }
}

/// Z3's line and column are those of a text that the user has not seen.
fn without_place(Error(report): Error) -> Error {
    let line = report.lines().next().unwrap_or_default().trim_end_matches("\")");
    Error(line.split_once(": ").map_or(line, |(_, message)| message).to_string())
}

/// The bytes that Z3 holds now, in all contexts of the process.
pub fn memory_in_use() -> u64 {
    // SAFETY: takes nothing, and Z3 locks its counter.
    unsafe { Z3_get_estimated_alloc_size() }
}
