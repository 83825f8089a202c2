//! A formula about a program's variables, written as C.

use entail_logic::{Op, Pool, Sort, Term, TermMap, Value};

/// A longer text explains nothing.
const MOST_CHARS: usize = 2_000;

/// C's precedences, the loosest first.
const CHOICE: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const BITWISE: u8 = 3;
const COMPARISON: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;
const UNARY: u8 = 7;

#[derive(Clone)]
struct Text {
    text: String,
    level: u8,
    signed: bool,
}

/// `names` has each constant's name, and whether its type is signed. Terms of sort `Int` do not
/// wrap, and bit-vectors do. `None` if C has no short way to say it.
pub fn as_c(pool: &Pool, formula: Term, names: &TermMap<(String, bool)>) -> Option<String> {
    let mut writer = Writer { pool, texts: TermMap::default() };
    let is_free = |name: &String| names.values().all(|(taken, _)| taken != name);
    let index = (0..).map(|n| format!("k{}", "_".repeat(n))).find(is_free)?;
    for term in pool.postorder(&[formula]) {
        let text = match names.get(&term) {
            Some((name, signed)) => Text { text: name.clone(), level: UNARY, signed: *signed },
            None if pool.as_variable(term).is_some() && !pool.loose_variables(term).is_empty() => {
                Text { text: index.clone(), level: UNARY, signed: true }
            }
            None => writer.write(term).filter(|it| it.text.len() <= MOST_CHARS)?,
        };
        writer.texts.insert(term, text);
    }
    writer.texts.remove(&formula).map(|it| it.text)
}

impl Text {
    fn at(&self, level: u8) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    fn cast(&self, width: u32, signed: bool) -> Option<Text> {
        let name = match (width, signed) {
            (8, true) => "signed char",
            (8, false) => "unsigned char",
            (16, true) => "short",
            (16, false) => "unsigned short",
            (32, true) => "int",
            (32, false) => "unsigned",
            (64, true) => "long long",
            (64, false) => "unsigned long long",
            _ => return None,
        };
        Some(Text { text: format!("({name}){}", self.at(UNARY)), level: UNARY, signed })
    }
}

struct Writer<'p> {
    pool: &'p Pool,
    texts: TermMap<Text>,
}

impl Writer<'_> {
    /// A bit-vector as a signed or an unsigned number. Other terms stay as they are.
    fn read_as(&self, term: Term, signed: bool) -> Option<Text> {
        let text = &self.texts[&term];
        match (self.pool.value(term), self.pool.sort(term)) {
            (Some(Value::Bits(bits)), _) => {
                let suffix =
                    if !signed && bits.is_negative() && bits.width() >= 32 { "u" } else { "" };
                Some(Text {
                    text: format!("{}{suffix}", bits.to_integer(signed)),
                    level: UNARY,
                    signed,
                })
            }
            (_, &Sort::BitVec(width)) if text.signed != signed => text.cast(width, signed),
            _ => Some(text.clone()),
        }
    }

    /// Without a sign to force, the operands have that of the first which is no literal.
    fn infix(&self, args: &[Term], symbol: &str, level: u8, sign: Option<bool>) -> Option<Text> {
        let leader = args.iter().find(|&&arg| self.pool.value(arg).is_none());
        let signed = sign.unwrap_or(leader.is_none_or(|leader| self.texts[leader].signed));
        let mut text = String::new();
        for (position, &arg) in args.iter().enumerate() {
            let needed = match level {
                OR | AND if self.texts[&arg].level == level => level,
                OR | AND => COMPARISON,
                BITWISE => UNARY,
                SUM | PRODUCT if position == 0 || symbol == "+" => level,
                _ => level + 1,
            };
            let operand = self.read_as(arg, signed)?.at(needed);
            text += &match operand.strip_prefix('-') {
                _ if position == 0 => operand,
                Some(rest) if symbol == "+" => format!(" - {rest}"),
                _ => format!(" {symbol} {operand}"),
            };
        }
        Some(Text { text, level, signed })
    }

    fn comparison(&self, op: Op, args: &[Term]) -> Option<Text> {
        if let (Op::Gt | Op::Le, [left, right]) = (op, args)
            && self.texts[right].text == "-1"
        {
            let symbol = if op == Op::Gt { ">=" } else { "<" };
            let text = format!("{} {symbol} 0", self.texts[left].at(SUM));
            return Some(Text { text, level: COMPARISON, signed: true });
        }
        let (symbol, sign) = match op {
            Op::Eq => ("==", None),
            Op::Distinct | Op::Xor => ("!=", None),
            Op::Le | Op::BvSle | Op::BvUle => ("<=", Some(op != Op::BvUle)),
            Op::Lt | Op::BvSlt | Op::BvUlt => ("<", Some(op != Op::BvUlt)),
            Op::Ge | Op::BvSge | Op::BvUge => (">=", Some(op != Op::BvUge)),
            Op::Gt | Op::BvSgt | Op::BvUgt => (">", Some(op != Op::BvUgt)),
            _ => return None,
        };
        let is_plain = args.len() == 2 && !matches!(self.pool.sort(args[0]), Sort::Float(_));
        self.infix(args, symbol, COMPARISON, sign).filter(|_| is_plain)
    }

    fn write(&self, term: Term) -> Option<Text> {
        let (pool, op, args) = (self.pool, self.pool.op(term), self.pool.args(term));
        let arg = |position: usize| &self.texts[&args[position]];
        let unary = |text: String, signed: bool| Some(Text { text, level: UNARY, signed });
        let width = pool.sort(term).width();
        let text = match op {
            Op::Literal(_) => {
                return match pool.value(term)? {
                    Value::Bool(truth) => unary(u8::from(*truth).to_string(), true),
                    Value::Int(number) => unary(number.to_string(), true),
                    Value::Bits(bits) => unary(bits.signed().to_string(), true),
                    _ => None,
                };
            }
            Op::Not => {
                let inner = pool.op(args[0]);
                let opposite = inner.negated().or((inner == Op::Eq).then_some(Op::Distinct));
                match opposite {
                    Some(opposite) => self.comparison(opposite, pool.args(args[0])),
                    None => unary(format!("!{}", arg(0).at(UNARY)), true),
                }
            }
            // As in ACSL. One name serves all indices, so the quantifiers may not nest.
            Op::Forall if args.len() == 2 && pool.binder_depth(term) == 1 => {
                let body = match (pool.op(args[1]), pool.args(args[1])) {
                    (Op::Implies, [range, property]) => {
                        format!("{} ==> {}", self.texts[range].at(OR), self.texts[property].at(OR))
                    }
                    _ => arg(1).text.clone(),
                };
                let text = format!("\\forall integer {}; {body}", arg(0).text);
                Some(Text { text, level: CHOICE, signed: true })
                    .filter(|_| *pool.sort(args[0]) == Sort::Int)
            }
            Op::And => self.infix(args, "&&", AND, None),
            Op::Or => self.infix(args, "||", OR, None),
            Op::Implies if args.len() == 2 => {
                let text = format!("!{} || {}", arg(0).at(UNARY), arg(1).at(COMPARISON));
                Some(Text { text, level: OR, signed: true })
            }
            Op::Ite => {
                let signed = arg(1).signed;
                let (then, otherwise) = (arg(1).at(OR), self.read_as(args[2], signed)?.at(OR));
                let text = format!("{} ? {then} : {otherwise}", arg(0).at(OR));
                Some(Text { text, level: CHOICE, signed })
            }
            Op::Add | Op::BvAdd => self.infix(args, "+", SUM, None),
            Op::Sub | Op::BvSub => self.infix(args, "-", SUM, None),
            Op::Mul | Op::BvMul => self.infix(args, "*", PRODUCT, None),
            Op::Neg | Op::BvNeg if arg(0).text.starts_with('-') => {
                unary(format!("-({})", arg(0).text), arg(0).signed)
            }
            Op::Neg | Op::BvNeg => unary(format!("-{}", arg(0).at(UNARY)), arg(0).signed),
            Op::BvNot => unary(format!("~{}", arg(0).at(UNARY)), arg(0).signed),
            // They are C's operators only on numbers that are not negative.
            Op::Div | Op::Mod if !arg(0).signed && pool.args(args[0]).is_empty() => {
                self.infix(args, if op == Op::Div { "/" } else { "%" }, PRODUCT, None)
            }
            Op::Div | Op::Mod => {
                unary(format!("{}({}, {})", op.name().0, arg(0).text, arg(1).text), true)
            }
            Op::BvUdiv | Op::BvSdiv => self.infix(args, "/", PRODUCT, Some(op == Op::BvSdiv)),
            Op::BvUrem | Op::BvSrem => self.infix(args, "%", PRODUCT, Some(op == Op::BvSrem)),
            Op::BvAnd => self.infix(args, "&", BITWISE, None),
            Op::BvOr => self.infix(args, "|", BITWISE, None),
            Op::BvXor => self.infix(args, "^", BITWISE, None),
            Op::BvShl => self.infix(args, "<<", BITWISE, None),
            Op::BvLshr | Op::BvAshr => self.infix(args, ">>", BITWISE, Some(op == Op::BvAshr)),
            Op::ZeroExtend(_) | Op::SignExtend(_) => {
                let signed = matches!(op, Op::SignExtend(_));
                return self.read_as(args[0], signed)?.cast(width?, signed);
            }
            Op::Extract(high, low) => {
                let shifted = if low == 0 {
                    arg(0).at(UNARY)
                } else {
                    format!("({} >> {low})", arg(0).at(UNARY))
                };
                let mask = u128::MAX.checked_shr(127u32.checked_sub(high - low)?)?;
                let field =
                    Text { text: format!("{shifted} & {mask}"), level: BITWISE, signed: false };
                return if matches!(width, Some(32 | 64)) {
                    field.cast(width?, false)
                } else {
                    Some(field)
                };
            }
            Op::Select => {
                return unary(format!("{}[{}]", arg(0).at(UNARY), arg(1).text), arg(0).signed);
            }
            _ => self.comparison(op, args),
        }?;
        // C computes on narrow types as on `int`.
        match width {
            Some(width @ ..32) if op != Op::Ite => text.cast(width, text.signed),
            _ => Some(text),
        }
    }
}
