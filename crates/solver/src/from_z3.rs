//! From Z3's terms to ours. What standard SMT-LIB cannot say is an error.

use entail_logic::{Bits, FloatSort, Member, Op, Pool, Sort, Term, Value, smtlib};
use rustc_hash::FxHashMap;
use z3_sys::*;

use crate::Context;
use crate::context::{Ast, Counted, Error, Result, copied, make, z3};

pub(crate) struct Application {
    pub declaration: Counted<_Z3_func_decl>,
    pub kind: DeclKind,
    pub operands: Vec<Ast>,
}

impl Context {
    pub(crate) fn sort_of(&self, ast: Z3_ast) -> Result<Sort> {
        self.our_sort(&make!(self, Z3_get_sort(ast))?)
    }

    fn our_sort(&self, held: &Counted<_Z3_sort>) -> Result<Sort> {
        let sort = held.raw();
        Ok(match z3!(self, Z3_get_sort_kind(sort))? {
            SortKind::Bool => Sort::Bool,
            SortKind::Int => Sort::Int,
            SortKind::Real => Sort::Real,
            SortKind::RoundingMode => Sort::RoundingMode,
            SortKind::Bv => Sort::BitVec(z3!(self, Z3_get_bv_sort_size(sort))?),
            SortKind::FloatingPoint => Sort::Float(FloatSort {
                exponent: z3!(self, Z3_fpa_get_ebits(sort))?,
                significand: z3!(self, Z3_fpa_get_sbits(sort))?,
            }),
            SortKind::Array => Sort::array(
                self.our_sort(&make!(self, Z3_get_array_sort_domain(sort))?)?,
                self.our_sort(&make!(self, Z3_get_array_sort_range(sort))?)?,
            ),
            SortKind::Uninterpreted => {
                Sort::Declared(self.name(z3!(self, Z3_get_sort_name(sort))?)?.into())
            }
            SortKind::Seq if z3!(self, Z3_is_string_sort(sort))? => Sort::String,
            SortKind::Seq => {
                Sort::sequence(self.our_sort(&make!(self, Z3_get_seq_sort_basis(sort))?)?)
            }
            SortKind::Re => Sort::Regex,
            _ if let Some(ours) = self.translation.borrow().datatypes.ours.get(&sort) => {
                ours.clone()
            }
            kind => return Err(Error(format!("Z3 used a sort of kind {kind:?}"))),
        })
    }

    pub(crate) fn name(&self, symbol: Option<Z3_symbol>) -> Result<String> {
        let symbol = symbol.ok_or_else(|| Error("Z3 gave no name".into()))?;
        z3!(self, Z3_get_symbol_string(symbol)).map(copied)
    }

    pub(crate) fn text(&self, ast: &Ast) -> Result<String> {
        z3!(self, Z3_ast_to_string(ast.raw())).map(copied)
    }

    /// `None` for a quantifier or a bound variable.
    pub(crate) fn as_application(&self, ast: &Ast) -> Result<Option<Application>> {
        if !z3!(self, Z3_is_app(ast.raw()))? {
            return Ok(None);
        }
        let app = ast.raw().cast();
        let declaration = make!(self, Z3_get_app_decl(app))?;
        let operands =
            (0..z3!(self, Z3_get_app_num_args(app))?).map(|i| make!(self, Z3_get_app_arg(app, i)));
        let (operands, kind) =
            (operands.collect::<Result<_>>()?, z3!(self, Z3_get_decl_kind(declaration.raw()))?);
        Ok(Some(Application { declaration, kind, operands }))
    }

    /// The value of a literal that has no parts and is no element of a declared sort.
    pub(crate) fn scalar(&self, ast: &Ast, kind: DeclKind) -> Result<Option<Value>> {
        let digits = || z3!(self, Z3_get_numeral_string(ast.raw())).map(copied);
        Ok(match (kind, self.sort_of(ast.raw())?) {
            (DeclKind::True | DeclKind::False, _) => Some(Value::Bool(kind == DeclKind::True)),
            (DeclKind::Anum, Sort::Int) => digits()?.parse().ok().map(Value::Int),
            (DeclKind::Anum, _) => digits()?.parse().ok().map(Value::Real),
            (DeclKind::Bnum, Sort::BitVec(width)) => {
                digits()?.parse().ok().map(|n| Value::Bits(Bits::new(width, n)))
            }
            (_, Sort::String) if z3!(self, Z3_is_string(ast.raw()))? => {
                let mut codes = vec![0; z3!(self, Z3_get_string_length(ast.raw()))? as usize];
                z3!(
                    self,
                    Z3_get_string_contents(ast.raw(), codes.len() as u32, codes.as_mut_ptr())
                )?;
                Some(Value::String(codes.into()))
            }
            (DeclKind::SeqEmpty, sort) => Some(Value::default_of(&sort)),
            (_, Sort::Float(_) | Sort::RoundingMode)
                if z3!(self, Z3_is_numeral_ast(ast.raw()))? =>
            {
                smtlib::read_value(&self.text(ast)?)
            }
            _ => None,
        })
    }

    pub(crate) fn term(&self, pool: &mut Pool, ast: &Ast) -> Result<Term> {
        self.term_under(pool, ast, &[])
    }

    /// `bound` holds the variables in scope, the innermost last.
    pub(crate) fn term_under(&self, pool: &mut Pool, root: &Ast, bound: &[Term]) -> Result<Term> {
        // The root keeps all its parts alive, so their addresses identify them.
        let mut terms: FxHashMap<Z3_ast, Term> = FxHashMap::default();
        let mut pending = vec![root.clone()];
        while let Some(ast) = pending.pop() {
            if terms.contains_key(&ast.raw()) {
                continue;
            }
            let term = match self.as_application(&ast)? {
                None => self.binder_or_variable(pool, &ast, bound)?,
                Some(application) => {
                    let known = application
                        .operands
                        .iter()
                        .map(|operand| terms.get(&operand.raw()).copied());
                    let Some(args) = known.collect::<Option<Vec<Term>>>() else {
                        pending.push(ast);
                        pending.extend(application.operands);
                        continue;
                    };
                    self.our_application(pool, &ast, &application, &args)?
                }
            };
            terms.insert(ast.raw(), term);
        }
        Ok(terms[&root.raw()])
    }

    fn our_application(
        &self,
        pool: &mut Pool,
        ast: &Ast,
        application: &Application,
        args: &[Term],
    ) -> Result<Term> {
        if let Some(value) = self.scalar(ast, application.kind)? {
            return Ok(pool.literal(value));
        }
        let declaration = application.declaration.raw();
        let name = self.name(z3!(self, Z3_get_decl_name(declaration))?)?;
        let symbol = self.translation.borrow().symbols.get(&declaration).copied();
        let applied = match (application.kind, symbol, args) {
            (DeclKind::Uninterpreted, symbol, _) => {
                symbol.map(|symbol| pool.try_app(Op::Apply(symbol), args))
            }
            _ if let Some(member) = self.as_member(declaration) => Some(match member {
                Member::Constructor(at) => pool.construct(&self.sort_of(ast.raw())?, at, args),
                Member::Selector(at, field) => pool.try_app(Op::Field(at, field), args),
                Member::Tester(at) => pool.try_app(Op::Is(at), args),
            }),
            (DeclKind::ConstArray, _, &[element]) => {
                Some(Ok(pool.const_array(self.sort_of(ast.raw())?, element)))
            }
            _ => {
                let count = z3!(self, Z3_get_decl_num_parameters(declaration))?;
                let index =
                    |i| z3!(self, Z3_get_decl_int_parameter(declaration, i)).map(|n| n as u32);
                let indices: Vec<u32> = (0..count).map(index).collect::<Result<_>>()?;
                smtlib::apply_named(pool, &name, &indices, args)
            }
        };
        applied
            .and_then(|term| term.ok())
            .ok_or_else(|| Error(format!("Z3 used `{name}`, which is its own")))
    }

    fn binder_or_variable(&self, pool: &mut Pool, held: &Ast, bound: &[Term]) -> Result<Term> {
        let ast = held.raw();
        if z3!(self, Z3_get_ast_kind(ast))? == AstKind::Var {
            let index = z3!(self, Z3_get_index_value(ast))? as usize;
            return bound
                .iter()
                .rev()
                .nth(index)
                .copied()
                .ok_or_else(|| Error("Z3 left a variable unbound".into()));
        }
        if z3!(self, Z3_is_lambda(ast))? {
            return Err(Error("Z3 used `lambda`, which is its own".into()));
        }
        let mut args = Vec::new();
        for position in 0..z3!(self, Z3_get_quantifier_num_bound(ast))? {
            let name = self.name(z3!(self, Z3_get_quantifier_bound_name(ast, position))?)?;
            let sort = self.our_sort(&make!(self, Z3_get_quantifier_bound_sort(ast, position))?)?;
            args.push(pool.bound_variable(name.split('|').next().unwrap_or_default(), sort));
        }
        let body = make!(self, Z3_get_quantifier_body(ast))?;
        args.push(self.term_under(pool, &body, &[bound, &args].concat())?);
        Ok(pool.app(
            if z3!(self, Z3_is_quantifier_forall(ast))? { Op::Forall } else { Op::Exists },
            &args,
        ))
    }
}
