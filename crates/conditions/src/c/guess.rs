//! The types of undeclared names and opaque values: `int`, unless a use rules that out.

use entail_c::automaton::{BinaryOp, Scalar};
use entail_c::syntax::{Expression, Form, Prefix};
use rustc_hash::FxHashMap;

use super::calls::{is_float_constant, takes_floats, takes_pointer};
use super::declared::Declared;
use super::types::{INT, Type};

/// A later one overrides an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Guess {
    Double,
    Whole,
    Pointer,
    Record,
}

/// Through how many comparisons a guess spreads.
const ROUNDS: usize = 8;

pub struct Guesses {
    of_slot: FxHashMap<String, Guess>,
    /// Whether a cast may show a pointer as another type.
    pub casts_pointers: bool,
    /// Whether a pointer moves by elements that are known to have several bytes.
    pub scales_pointers: bool,
}

struct Guesser<'a> {
    declared: &'a Declared,
    guesses: FxHashMap<String, Guess>,
    casts_pointers: bool,
    scales_pointers: bool,
}

/// What has one type wherever it stands: a name, a field, an array's elements, a function's results.
fn slot(expression: &Expression) -> Option<String> {
    Some(match &expression.form {
        Form::Name(name) => name.to_string(),
        Form::Member(_, name) => format!(".{name}"),
        Form::Index(pointer, _) | Form::Prefix(Prefix::Dereference, pointer) => {
            let mut base = &**pointer;
            while let Form::Binary(_, left, _) | Form::Cast(_, left) = &base.form {
                base = left;
            }
            format!("{}[]", slot(base)?)
        }
        Form::Call(callee, _) => format!("{}()", slot(callee)?),
        _ => return None,
    })
}

impl Guesses {
    pub fn of(declared: &Declared, conditions: &[&Expression]) -> Guesses {
        let mut guesser = Guesser {
            declared,
            guesses: FxHashMap::default(),
            casts_pointers: false,
            scales_pointers: false,
        };
        for _ in 0..ROUNDS {
            let before = guesser.guesses.clone();
            conditions.iter().for_each(|it| guesser.visit(it));
            if guesser.guesses == before {
                break;
            }
        }
        let Guesser { guesses, casts_pointers, scales_pointers, .. } = guesser;
        Guesses { of_slot: guesses, casts_pointers, scales_pointers }
    }

    pub fn type_of(&self, expression: &Expression) -> Type {
        match slot(expression).and_then(|it| self.of_slot.get(&it)) {
            Some(Guess::Double) => Type::Number(Scalar::Double),
            Some(Guess::Pointer) => Type::pointer_to(Type::Unknown),
            Some(Guess::Record) => Type::Record("".into()),
            Some(Guess::Whole) | None => Type::Number(INT),
        }
    }
}

impl Guesser<'_> {
    fn visit(&mut self, expression: &Expression) {
        let operands: Vec<&Expression> = match &expression.form {
            Form::Prefix(operator, operand) => {
                match operator {
                    Prefix::Dereference => self.want(operand, Guess::Pointer),
                    Prefix::Address if let Form::Index(pointer, _) = &operand.form => {
                        self.note_scale(pointer)
                    }
                    Prefix::Complement => self.want(operand, Guess::Whole),
                    _ => {}
                }
                vec![operand]
            }
            Form::Index(pointer, index) => {
                self.want(pointer, Guess::Pointer);
                self.want(index, Guess::Whole);
                vec![pointer, index]
            }
            Form::Member(record, _) => {
                self.want(record, Guess::Record);
                vec![record]
            }
            Form::Binary(operator, left, right) => {
                match operator.op {
                    _ if operator.compares() => self.share([left, right], Guess::Pointer),
                    BinaryOp::Subtract if self.is(right, Guess::Pointer) => {
                        self.want(left, Guess::Pointer)
                    }
                    BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide => {}
                    _ => [left, right].into_iter().for_each(|it| self.want(it, Guess::Whole)),
                }
                if matches!(operator.op, BinaryOp::Add | BinaryOp::Subtract) {
                    [left, right].into_iter().for_each(|it| self.note_scale(it));
                }
                // `x != x` asks for NaN.
                if let (Form::Name(one), Form::Name(other)) = (&left.form, &right.form)
                    && operator.op == BinaryOp::Equal
                    && operator.negated
                    && one == other
                {
                    self.want(left, Guess::Double);
                }
                self.share([left, right], Guess::Double);
                vec![left, right]
            }
            Form::Conditional(test, yes, no) => {
                self.share([yes, no], Guess::Pointer);
                vec![test, yes, no]
            }
            Form::Call(callee, arguments) => {
                match &callee.form {
                    Form::Name(name) => self.pass(name, arguments),
                    _ => self.want(callee, Guess::Pointer),
                }
                arguments.iter().chain([&**callee]).collect()
            }
            Form::Cast(name, operand) => {
                match self.declared.type_named(name) {
                    Type::Pointer(_) => self.want(operand, Guess::Pointer),
                    // Only a whole number needs this cast.
                    Type::Number(to) if to.is_float() => self.want(operand, Guess::Whole),
                    _ => {}
                }
                self.casts_pointers |= self.is(operand, Guess::Pointer);
                vec![operand]
            }
            Form::Name(name) if is_float_constant(name) => {
                self.want(expression, Guess::Double);
                Vec::new()
            }
            Form::Logical { left, right, .. } | Form::OrElse(left, right) => vec![left, right],
            _ => Vec::new(),
        };
        operands.into_iter().for_each(|it| self.visit(it));
    }

    fn note_scale(&mut self, pointer: &Expression) {
        let bytes = self.declared.type_of(pointer).and_then(|it| it.target()?.bytes());
        self.scales_pointers |= bytes > Some(1);
    }

    fn pass(&mut self, function: &str, arguments: &[Expression]) {
        for (position, argument) in arguments.iter().enumerate() {
            if takes_pointer(function, position) {
                self.want(argument, Guess::Pointer);
            } else if takes_floats(function) {
                self.want(argument, Guess::Double);
            }
        }
    }

    fn share(&mut self, sides: [&Expression; 2], guess: Guess) {
        if sides.iter().any(|it| self.is(it, guess)) {
            sides.into_iter().for_each(|it| self.want(it, guess));
        }
    }

    fn want(&mut self, expression: &Expression, guess: Guess) {
        match &expression.form {
            Form::Binary(operator, left, right) if !operator.compares() => {
                if guess != Guess::Pointer {
                    self.want(right, guess);
                    self.want(left, guess);
                } else if !self.is(right, guess)
                    && matches!(operator.op, BinaryOp::Add | BinaryOp::Subtract)
                {
                    self.want(left, guess);
                }
            }
            Form::Prefix(Prefix::Minus | Prefix::Plus, operand) => self.want(operand, guess),
            Form::Conditional(_, yes, no) => {
                [yes, no].into_iter().for_each(|it| self.want(it, guess))
            }
            _ if self
                .declared
                .type_of(expression)
                .is_some_and(|it| !matches!(it, Type::Foreign(_))) => {}
            _ => {
                if let Some(slot) = slot(expression) {
                    let known = self.guesses.entry(slot).or_insert(guess);
                    *known = guess.max(*known);
                }
            }
        }
    }

    /// Whether it is known to be a pointer, or to be a float.
    fn is(&self, expression: &Expression, guess: Guess) -> bool {
        match (&expression.form, self.declared.type_of(expression)) {
            (_, Some(Type::Number(scalar))) => scalar.is_float() && guess == Guess::Double,
            (_, Some(ty)) => ty.target().is_some() && guess == Guess::Pointer,
            (Form::Constant(it, _), _) => it.scalar.is_float() && guess == Guess::Double,
            (Form::Prefix(Prefix::Address, _), _) => guess == Guess::Pointer,
            (Form::Prefix(Prefix::Minus | Prefix::Plus, it), _) => self.is(it, guess),
            (Form::Binary(operator, left, right), _) if !operator.compares() => {
                let sides = [left, right].map(|it| self.is(it, guess));
                sides.contains(&true) && (guess == Guess::Double || sides[0] != sides[1])
            }
            (Form::Conditional(_, yes, no), _) => self.is(yes, guess) || self.is(no, guess),
            _ => slot(expression).and_then(|it| self.guesses.get(&it)) == Some(&guess),
        }
    }
}
