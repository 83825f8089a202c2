//! From our terms to Z3's.

use entail_logic::{
    FloatOp, ListOp, Member, Op, Pool, RoundingMode, Sort, Symbol, Term, TermMap, TextOp, Value,
};
use rustc_hash::FxHashMap;
use z3_sys::*;

use crate::Context;
use crate::context::{Ast, Counted, Error, Result, c_string, make, pointers};
use crate::datatypes::Datatypes;

/// What has crossed over so far.
#[derive(Default)]
pub(crate) struct Translation {
    pub terms: TermMap<Ast>,
    declarations: FxHashMap<Symbol, Counted<_Z3_func_decl>>,
    pub symbols: FxHashMap<Z3_func_decl, Symbol>,
    pub datatypes: Datatypes,
}

type Unary = unsafe extern "C" fn(Z3_context, Z3_ast) -> Option<Z3_ast>;
type Binary = unsafe extern "C" fn(Z3_context, Z3_ast, Z3_ast) -> Option<Z3_ast>;
type Ternary = unsafe extern "C" fn(Z3_context, Z3_ast, Z3_ast, Z3_ast) -> Option<Z3_ast>;
type Variadic = unsafe extern "C" fn(Z3_context, u32, *const Z3_ast) -> Option<Z3_ast>;
type Indexed = unsafe extern "C" fn(Z3_context, u32, Z3_ast) -> Option<Z3_ast>;

enum Maker {
    Unary(Unary),
    /// Folded from the left over more than two operands.
    Binary(Binary),
    Ternary(Ternary),
    Variadic(Variadic),
    Indexed(Indexed, u32),
}

impl Context {
    pub(crate) fn ast(&self, pool: &Pool, root: Term) -> Result<Ast> {
        let known = |term: Term| self.translation.borrow().terms.get(&term).cloned();
        for term in pool
            .postorder_where(&[root], |term| !self.translation.borrow().terms.contains_key(&term))
        {
            let args: Vec<Ast> = pool.args(term).iter().filter_map(|&arg| known(arg)).collect();
            let ast = match pool.value(term) {
                Some(value) => self.value(value, &[])?,
                None if pool.op(term).is_pattern() => args[0].clone(),
                None if pool.op(term).is_quantifier() => self.quantifier(pool, term, &args)?,
                None => self.application(pool, pool.op(term), &args, pool.sort(term))?,
            };
            self.translation.borrow_mut().terms.insert(term, ast);
        }
        Ok(self.translation.borrow().terms[&root].clone())
    }

    fn quantifier(&self, pool: &Pool, term: Term, operands: &[Ast]) -> Result<Ast> {
        let (is_forall, args) = (pool.op(term) == Op::Forall, pointers(operands));
        let (count, variables, body) =
            (args.len() as u32 - 1, args.as_ptr().cast(), args[args.len() - 1]);
        let with = |patterns: &[Z3_pattern]| {
            let (many, all) = (patterns.len() as u32, patterns.as_ptr());
            make!(self, Z3_mk_quantifier_const(is_forall, 1, count, variables, many, all, body))
        };
        let pattern = |terms: &[Term]| {
            let terms = self.asts(pool, terms)?;
            make!(self, Z3_mk_pattern(terms.len() as u32, pointers(&terms).as_ptr()))
        };
        let patterns: Result<Vec<_>> =
            pool.triggered(term).patterns.into_iter().map(pattern).collect();
        // Patterns are only hints, so those that Z3 refuses are left out.
        patterns.and_then(|patterns| with(&pointers(&patterns))).or_else(|_| with(&[]))
    }

    pub(crate) fn asts(&self, pool: &Pool, terms: &[Term]) -> Result<Vec<Ast>> {
        terms.iter().map(|&term| self.ast(pool, term)).collect()
    }

    pub(crate) fn sort(&self, sort: &Sort) -> Result<Counted<_Z3_sort>> {
        match sort {
            Sort::Bool => make!(self, Z3_mk_bool_sort()),
            Sort::Int => make!(self, Z3_mk_int_sort()),
            Sort::Real => make!(self, Z3_mk_real_sort()),
            Sort::BitVec(width) => make!(self, Z3_mk_bv_sort(*width)),
            Sort::Float(sort) => make!(self, Z3_mk_fpa_sort(sort.exponent, sort.significand)),
            Sort::RoundingMode => make!(self, Z3_mk_fpa_rounding_mode_sort()),
            Sort::Array(parts) => {
                let (index, element) = (self.sort(&parts.0)?, self.sort(&parts.1)?);
                make!(self, Z3_mk_array_sort(index.raw(), element.raw()))
            }
            Sort::Datatype(datatype) => self.datatype(datatype),
            Sort::String => make!(self, Z3_mk_string_sort()),
            Sort::Regex => {
                self.sort(&Sort::String).and_then(|it| make!(self, Z3_mk_re_sort(it.raw())))
            }
            Sort::Sequence(element) => {
                self.sort(element).and_then(|it| make!(self, Z3_mk_seq_sort(it.raw())))
            }
            Sort::Declared(name) => {
                let name = self.symbol(name)?;
                make!(self, Z3_mk_uninterpreted_sort(name))
            }
        }
    }

    pub(crate) fn declaration(
        &self,
        pool: &Pool,
        symbol: Symbol,
    ) -> Result<Counted<_Z3_func_decl>> {
        if let Some(known) = self.translation.borrow().declarations.get(&symbol) {
            return Ok(known.clone());
        }
        let signature = pool.signature(symbol);
        // Bound variables may share a name. The bar, which no other name has, keeps them apart.
        let suffix = if signature.bound { format!("|{}", symbol.index()) } else { String::new() };
        let name = self.symbol(&format!("{}{suffix}", signature.name))?;
        let held: Vec<_> =
            signature.parameters.iter().map(|sort| self.sort(sort)).collect::<Result<_>>()?;
        let (domain, range) = (pointers(&held), self.sort(&signature.sort)?);
        let declaration =
            make!(self, Z3_mk_func_decl(name, domain.len() as u32, domain.as_ptr(), range.raw()))?;
        let mut translation = self.translation.borrow_mut();
        translation.symbols.insert(declaration.raw(), symbol);
        translation.declarations.insert(symbol, declaration.clone());
        Ok(declaration)
    }

    /// `elements` are those of the declared sorts in one model, by their numbers.
    pub(crate) fn value(&self, value: &Value, elements: &[Ast]) -> Result<Ast> {
        let numeral = |digits: String| {
            let (digits, sort) = (c_string(&digits)?, self.sort(&value.sort())?);
            make!(self, Z3_mk_numeral(digits.as_ptr(), sort.raw()))
        };
        match value {
            Value::Bool(true) => make!(self, Z3_mk_true()),
            Value::Bool(false) => make!(self, Z3_mk_false()),
            Value::Int(number) => numeral(number.to_string()),
            Value::Real(number) => numeral(number.to_string()),
            Value::Bits(bits) => numeral(bits.magnitude().to_string()),
            Value::Float(float) => {
                let (bits, sort) =
                    (self.value(&Value::Bits(float.to_bits()), &[])?, self.sort(&value.sort())?);
                let converted = make!(self, Z3_mk_fpa_to_fp_bv(bits.raw(), sort.raw()))?;
                make!(self, Z3_simplify(converted.raw()))
            }
            Value::RoundingMode(RoundingMode::NearestEven) => make!(self, Z3_mk_fpa_rne()),
            Value::RoundingMode(RoundingMode::NearestAway) => make!(self, Z3_mk_fpa_rna()),
            Value::RoundingMode(RoundingMode::Up) => make!(self, Z3_mk_fpa_rtp()),
            Value::RoundingMode(RoundingMode::Down) => make!(self, Z3_mk_fpa_rtn()),
            Value::RoundingMode(RoundingMode::TowardZero) => make!(self, Z3_mk_fpa_rtz()),
            Value::Array(array) => {
                let constant =
                    self.const_array(&value.sort(), &self.value(array.default(), elements)?)?;
                array.entries().iter().try_fold(constant, |stored, (index, element)| {
                    let (index, element) =
                        (self.value(index, elements)?, self.value(element, elements)?);
                    make!(self, Z3_mk_store(stored.raw(), index.raw(), element.raw()))
                })
            }
            Value::Data(data) => {
                let fields = data.fields().iter().map(|field| self.value(field, elements));
                self.construct(
                    &value.sort(),
                    data.constructor(),
                    &fields.collect::<Result<Vec<_>>>()?,
                )
            }
            Value::String(codes) => {
                make!(self, Z3_mk_u32string(codes.len() as u32, codes.as_ptr()))
            }
            Value::Sequence(sequence) => {
                let unit = |it| {
                    self.value(it, elements).and_then(|it| make!(self, Z3_mk_seq_unit(it.raw())))
                };
                match &sequence.elements().iter().map(unit).collect::<Result<Vec<_>>>()?[..] {
                    [] => self
                        .sort(&value.sort())
                        .and_then(|it| make!(self, Z3_mk_seq_empty(it.raw()))),
                    [only] => Ok(only.clone()),
                    units => {
                        make!(self, Z3_mk_seq_concat(units.len() as u32, pointers(units).as_ptr()))
                    }
                }
            }
            Value::Element(_, number) => elements
                .get(*number as usize)
                .cloned()
                .ok_or_else(|| Error(format!("no element {value}"))),
        }
    }

    fn const_array(&self, sort: &Sort, element: &Ast) -> Result<Ast> {
        let sort = self.sort(sort)?;
        let index = make!(self, Z3_get_array_sort_domain(sort.raw()))?;
        make!(self, Z3_mk_const_array(index.raw(), element.raw()))
    }

    /// `sort` is the result's.
    pub(crate) fn application(
        &self,
        pool: &Pool,
        op: Op,
        operands: &[Ast],
        sort: &Sort,
    ) -> Result<Ast> {
        let args = pointers(operands);
        let (count, all) = (args.len() as u32, args.as_ptr());
        match (op, maker(op)) {
            (_, Some(Maker::Unary(function))) => make!(self, function(args[0])),
            (_, Some(Maker::Ternary(function))) => make!(self, function(args[0], args[1], args[2])),
            (_, Some(Maker::Variadic(function))) => make!(self, function(count, all)),
            (_, Some(Maker::Indexed(function, index))) => make!(self, function(index, args[0])),
            (_, Some(Maker::Binary(function))) => (args[1..].iter())
                .try_fold(operands[0].clone(), |left, &right| {
                    make!(self, function(left.raw(), right))
                }),
            (Op::Apply(symbol), _) => {
                let declaration = self.declaration(pool, symbol)?;
                make!(self, Z3_mk_app(declaration.raw(), count, all))
            }
            (Op::Construct(_, at), _) => self.construct(sort, at, operands),
            (Op::Field(at, field), _) => self.inspect(Member::Selector(at, field), &operands[0]),
            (Op::Is(at), _) => self.inspect(Member::Tester(at), &operands[0]),
            (Op::Text(op), _) => self.regex(op, &args),
            (Op::Extract(high, low), _) => make!(self, Z3_mk_extract(high, low, args[0])),
            (Op::BvToInt, _) => make!(self, Z3_mk_bv2int(args[0], false)),
            (Op::BvComp, _) => {
                let differences = make!(self, Z3_mk_bvxnor(args[0], args[1]))?;
                make!(self, Z3_mk_bvredand(differences.raw()))
            }
            (Op::ConstArray(_), _) => self.const_array(sort, &operands[0]),
            (Op::Float(op), _) => self.float_application(op, &args, sort),
            _ => Err(Error(format!("{op:?} has no counterpart in Z3"))),
        }
    }

    fn regex(&self, op: TextOp, args: &[Z3_ast]) -> Result<Ast> {
        let sort = self.sort(&Sort::Regex)?;
        match op {
            TextOp::All => make!(self, Z3_mk_re_full(sort.raw())),
            TextOp::AnyCharacter => make!(self, Z3_mk_re_allchar(sort.raw())),
            // To `Z3_mk_re_loop`, an upper bound of 0 is none.
            TextOp::Loop(0, 0) => make!(self, Z3_mk_re_power(args[0], 0)),
            TextOp::Loop(least, most) if least <= most => {
                make!(self, Z3_mk_re_loop(args[0], least.into(), most.into()))
            }
            TextOp::None | TextOp::Loop(..) => make!(self, Z3_mk_re_empty(sort.raw())),
            _ => Err(Error(format!("{op:?} has no counterpart in Z3"))),
        }
    }

    fn float_application(&self, op: FloatOp, args: &[Z3_ast], sort: &Sort) -> Result<Ast> {
        let held = self.sort(sort)?;
        let sort = held.raw();
        match (op, args) {
            (FloatOp::Fma, &[mode, a, b, c]) => make!(self, Z3_mk_fpa_fma(mode, a, b, c)),
            (FloatOp::ToUnsigned(width), &[mode, a]) => {
                make!(self, Z3_mk_fpa_to_ubv(mode, a, width))
            }
            (FloatOp::ToSigned(width), &[mode, a]) => make!(self, Z3_mk_fpa_to_sbv(mode, a, width)),
            (FloatOp::FromUnsigned(_), &[mode, a]) => {
                make!(self, Z3_mk_fpa_to_fp_unsigned(mode, a, sort))
            }
            (FloatOp::Convert(_), &[bits]) => make!(self, Z3_mk_fpa_to_fp_bv(bits, sort)),
            (FloatOp::Convert(_), &[mode, a]) => match self.sort_of(a)? {
                Sort::Real => make!(self, Z3_mk_fpa_to_fp_real(mode, a, sort)),
                Sort::BitVec(_) => make!(self, Z3_mk_fpa_to_fp_signed(mode, a, sort)),
                _ => make!(self, Z3_mk_fpa_to_fp_float(mode, a, sort)),
            },
            _ => Err(Error(format!("{op:?} has no counterpart in Z3"))),
        }
    }
}

#[rustfmt::skip]
fn maker(op: Op) -> Option<Maker> {
    use {FloatOp as F, ListOp as L, Maker::*, Op::*, TextOp as T};
    Some(match op {
        Not => Unary(Z3_mk_not), And => Variadic(Z3_mk_and), Or => Variadic(Z3_mk_or),
        Xor => Binary(Z3_mk_xor), Implies => Binary(Z3_mk_implies), Eq => Binary(Z3_mk_eq),
        Distinct => Variadic(Z3_mk_distinct), Ite => Ternary(Z3_mk_ite),
        Add => Variadic(Z3_mk_add), Sub => Variadic(Z3_mk_sub), Mul => Variadic(Z3_mk_mul),
        Neg => Unary(Z3_mk_unary_minus), Abs => Unary(Z3_mk_abs),
        RealDiv | Div => Binary(Z3_mk_div), Mod => Binary(Z3_mk_mod),
        Le => Binary(Z3_mk_le), Lt => Binary(Z3_mk_lt), Ge => Binary(Z3_mk_ge), Gt => Binary(Z3_mk_gt),
        ToReal => Unary(Z3_mk_int2real), ToInt => Unary(Z3_mk_real2int), IsInt => Unary(Z3_mk_is_int),
        BvNot => Unary(Z3_mk_bvnot), BvNeg => Unary(Z3_mk_bvneg), BvAnd => Binary(Z3_mk_bvand),
        BvOr => Binary(Z3_mk_bvor), BvXor => Binary(Z3_mk_bvxor), BvAdd => Binary(Z3_mk_bvadd),
        BvSub => Binary(Z3_mk_bvsub), BvMul => Binary(Z3_mk_bvmul), BvUdiv => Binary(Z3_mk_bvudiv),
        BvUrem => Binary(Z3_mk_bvurem), BvSdiv => Binary(Z3_mk_bvsdiv), BvSrem => Binary(Z3_mk_bvsrem),
        BvSmod => Binary(Z3_mk_bvsmod), BvShl => Binary(Z3_mk_bvshl), BvLshr => Binary(Z3_mk_bvlshr),
        BvAshr => Binary(Z3_mk_bvashr), BvUle => Binary(Z3_mk_bvule), BvUlt => Binary(Z3_mk_bvult),
        BvUge => Binary(Z3_mk_bvuge), BvUgt => Binary(Z3_mk_bvugt), BvSle => Binary(Z3_mk_bvsle),
        BvSlt => Binary(Z3_mk_bvslt), BvSge => Binary(Z3_mk_bvsge), BvSgt => Binary(Z3_mk_bvsgt),
        Concat => Binary(Z3_mk_concat), Repeat(n) => Indexed(Z3_mk_repeat, n),
        ZeroExtend(n) => Indexed(Z3_mk_zero_ext, n), SignExtend(n) => Indexed(Z3_mk_sign_ext, n),
        RotateLeft(n) => Indexed(Z3_mk_rotate_left, n), RotateRight(n) => Indexed(Z3_mk_rotate_right, n),
        IntToBv(n) => Indexed(Z3_mk_int2bv, n), Select => Binary(Z3_mk_select), Store => Ternary(Z3_mk_store),
        Unit => Unary(Z3_mk_seq_unit), Nth => Binary(Z3_mk_seq_nth),
        String(op) | Sequence(op) => match op {
            L::Concat => Variadic(Z3_mk_seq_concat), L::Length => Unary(Z3_mk_seq_length),
            L::At => Binary(Z3_mk_seq_at), L::Extract => Ternary(Z3_mk_seq_extract),
            L::Contains => Binary(Z3_mk_seq_contains), L::IndexOf => Ternary(Z3_mk_seq_index),
            L::PrefixOf => Binary(Z3_mk_seq_prefix), L::SuffixOf => Binary(Z3_mk_seq_suffix),
            L::Replace => Ternary(Z3_mk_seq_replace),
            L::ReplaceAll => Ternary(Z3_mk_seq_replace_all),
        },
        Text(op) => match op {
            T::Less => Binary(Z3_mk_str_lt), T::AtMost => Binary(Z3_mk_str_le),
            T::ToInt => Unary(Z3_mk_str_to_int), T::FromInt => Unary(Z3_mk_int_to_str),
            T::ToCode => Unary(Z3_mk_string_to_code), T::FromCode => Unary(Z3_mk_string_from_code),
            T::Matches => Binary(Z3_mk_seq_in_re), T::ToRegex => Unary(Z3_mk_seq_to_re),
            T::Concat => Variadic(Z3_mk_re_concat), T::Union => Variadic(Z3_mk_re_union),
            T::Intersection => Variadic(Z3_mk_re_intersect), T::Difference => Binary(Z3_mk_re_diff),
            T::Complement => Unary(Z3_mk_re_complement), T::Range => Binary(Z3_mk_re_range),
            T::Star => Unary(Z3_mk_re_star), T::Plus => Unary(Z3_mk_re_plus),
            T::Optional => Unary(Z3_mk_re_option),
            _ => return None,
        },
        Float(op) => match op {
            F::FromFields => Ternary(Z3_mk_fpa_fp), F::Abs => Unary(Z3_mk_fpa_abs),
            F::Neg => Unary(Z3_mk_fpa_neg), F::Add => Ternary(Z3_mk_fpa_add),
            F::Sub => Ternary(Z3_mk_fpa_sub), F::Mul => Ternary(Z3_mk_fpa_mul),
            F::Div => Ternary(Z3_mk_fpa_div), F::Sqrt => Binary(Z3_mk_fpa_sqrt),
            F::Rem => Binary(Z3_mk_fpa_rem), F::RoundToIntegral => Binary(Z3_mk_fpa_round_to_integral),
            F::Min => Binary(Z3_mk_fpa_min), F::Max => Binary(Z3_mk_fpa_max),
            F::Leq => Binary(Z3_mk_fpa_leq), F::Lt => Binary(Z3_mk_fpa_lt),
            F::Geq => Binary(Z3_mk_fpa_geq), F::Gt => Binary(Z3_mk_fpa_gt), F::Eq => Binary(Z3_mk_fpa_eq),
            F::IsNormal => Unary(Z3_mk_fpa_is_normal), F::IsSubnormal => Unary(Z3_mk_fpa_is_subnormal),
            F::IsZero => Unary(Z3_mk_fpa_is_zero), F::IsInfinite => Unary(Z3_mk_fpa_is_infinite),
            F::IsNan => Unary(Z3_mk_fpa_is_nan), F::IsNegative => Unary(Z3_mk_fpa_is_negative),
            F::IsPositive => Unary(Z3_mk_fpa_is_positive), F::ToReal => Unary(Z3_mk_fpa_to_real),
            F::ToBits => Unary(Z3_mk_fpa_to_ieee_bv),
            _ => return None,
        },
        _ => return None,
    })
}
