//! Reads claims in Viper's notation: methods with a contract and no statements.

mod comments;
mod expressions;
mod lexer;
mod typed;

use entail_logic::{Fault, Span};
use lexer::{Cursor, Kind, Token};
use rustc_hash::FxHashMap;
use typed::Typed;

use crate::{Command, CommandKind, Function, FunctionId, Meaning, Script, Sort};

/// Levels of brackets, and of operators within one another's right operands.
const NESTING: usize = 100;
/// Terms that chains such as `a < b < c` copy. Nested chains would double them at each level.
const REPEATED_TERMS: usize = 100_000;

/// Each `ensures` becomes a check of its negation under the method's `requires`, so it holds if the
/// check is `unsat`.
pub fn read_claims(text: &str) -> Result<Script, Fault> {
    let mut reader = Reader {
        cursor: Cursor::new(text),
        script: Script::default(),
        method: "",
        scope: FxHashMap::default(),
        uses_references: false,
        nesting: 0,
        repeated_terms: 0,
    };
    while reader.cursor.peek().kind != Kind::End {
        reader.method()?;
    }
    // Otherwise an empty file would pass as one whose claims all hold.
    if reader.script.checks().next().is_none() {
        return Err(match comments::warnings(text).next() {
            Some(cause) => {
                Fault { message: format!("there is no claim here: {}", cause.message), ..cause }
            }
            None => Fault::new(Span::default(), "there is no claim here").with_hint(EXAMPLE),
        });
    }
    comments::warnings(text).for_each(|warning| reader.script.warn(warning));
    reader.script.warnings.sort_by_key(|warning| warning.span.start);
    if reader.uses_references {
        let kind = CommandKind::DeclareSort(REFERENCE.into(), 0);
        reader.script.commands.insert(0, Command { kind, span: Span::default() });
    }
    Ok(reader.script)
}

const REFERENCE: &str = "Ref";
const EXAMPLE: &str = "a claim is written `method m(s: Seq[Int]) ensures |s| >= 0`";

enum Binding {
    Parameter(FunctionId),
    Bound(Sort),
}

struct Reader<'t> {
    cursor: Cursor<'t>,
    script: Script,
    method: &'t str,
    /// The innermost binding of a name is its last.
    scope: FxHashMap<&'t str, Vec<Binding>>,
    uses_references: bool,
    nesting: usize,
    repeated_terms: usize,
}

impl<'t> Reader<'t> {
    fn method(&mut self) -> Result<(), Fault> {
        if !self.cursor.eat("method") {
            let mut expected = self.cursor.expected("`method`");
            expected.hint.get_or_insert_with(|| EXAMPLE.into());
            return Err(unsupported(self.cursor.peek()).unwrap_or(expected));
        }
        let name = self.name()?;
        self.method = name.text;
        self.scope.clear();
        self.emit(CommandKind::Push(1), name.span);
        self.parameters()?;
        // No statement sets a result, so it is as arbitrary as a parameter.
        let first_result = self.script.functions.len();
        if self.cursor.eat("returns") {
            self.parameters()?;
        }
        let results = first_result..self.script.functions.len();
        let mut claims = Vec::new();
        while let keyword @ ("requires" | "ensures") = self.cursor.peek().text {
            self.cursor.take();
            let formula = self.formula()?;
            self.cursor.eat(";");
            if keyword == "ensures" {
                claims.push(formula);
            } else {
                if let Some(result) = formula.term.functions().find(|id| results.contains(id)) {
                    let result = &self.script.functions[result].name;
                    let message = format!(
                        "this assumes something of the result `{result}`, which Viper refuses"
                    );
                    self.script.warn(
                        Fault::new(formula.term.span, message)
                            .with_hint("write `ensures` to have it proved"),
                    );
                }
                self.assert(formula);
            }
        }
        self.empty_body(name)?;
        if claims.is_empty() {
            let message = format!("`{}` has no `ensures`, so nothing of it is checked", name.text);
            self.script.warn(Fault::new(name.span, message));
        }
        for claim in claims {
            let span = claim.term.span;
            self.emit(CommandKind::Push(1), span);
            self.assert(claim.negated(span)?);
            self.emit(CommandKind::Check(Vec::new()), span);
            self.emit(CommandKind::Pop(1), span);
        }
        self.emit(CommandKind::Pop(1), name.span);
        Ok(())
    }

    fn empty_body(&mut self, method: Token) -> Result<(), Fault> {
        let next = self.cursor.peek();
        if next.kind == Kind::End || next.text == "method" {
            return Ok(());
        }
        if !self.cursor.eat("{") {
            let expected = || self.cursor.expected("`requires`, `ensures` or `{}`");
            return Err(unsupported(next).unwrap_or_else(expected));
        }
        let first = self.cursor.peek();
        if first.text == "}" || first.kind == Kind::End {
            return self.cursor.expect("}");
        }
        let fault = Fault::unsupported(first.span, format!("the body of method `{}`", method.text));
        Err(fault.with_hint("state the claim with `requires` and `ensures`, and leave `{}` empty"))
    }

    fn parameters(&mut self) -> Result<(), Fault> {
        self.cursor.expect("(")?;
        for (name, sort) in self.separated(")", Self::declaration)? {
            if self.scope.contains_key(name.text) {
                return Err(declared_twice(name));
            }
            self.declare(name.text, sort, name.span);
        }
        Ok(())
    }

    fn declare(&mut self, name: &'t str, result: Sort, span: Span) {
        let id = self.script.functions.len();
        let (parameters, meaning) = (Vec::new(), Meaning::Declared);
        let function = Function { name: name.into(), parameters, result, meaning, span };
        self.script.functions.push(function);
        self.scope.insert(name, vec![Binding::Parameter(id)]);
        self.emit(CommandKind::Declare(id), span);
    }

    /// Without a heap, `null` is a reference like any other.
    fn declare_null(&mut self, span: Span) {
        if !self.scope.contains_key("null") {
            let sort = self.reference();
            self.declare("null", sort, span);
        }
    }

    fn reference(&mut self) -> Sort {
        self.uses_references = true;
        Sort::named(REFERENCE, Vec::new())
    }

    /// `name: Type`.
    fn declaration(&mut self) -> Result<(Token<'t>, Sort), Fault> {
        let name = self.name()?;
        self.cursor.expect(":")?;
        Ok((name, self.sort()?))
    }

    fn name(&mut self) -> Result<Token<'t>, Fault> {
        let Token { kind, text, .. } = self.cursor.peek();
        if kind != Kind::Word || is_keyword(text) || text == "null" {
            return Err(self.cursor.expected("a name"));
        }
        Ok(self.cursor.take())
    }

    fn sort(&mut self) -> Result<Sort, Fault> {
        if self.cursor.peek().kind != Kind::Word {
            return Err(self.cursor.expected("a type"));
        }
        let token = self.cursor.take();
        match token.text {
            "Int" => Ok(Sort::Int),
            "Bool" => Ok(Sort::Bool),
            REFERENCE => Ok(self.reference()),
            "Seq" => Ok(Sort::sequence(self.element_type()?)),
            other => Err(Fault::unsupported(token.span, format!("the type `{other}`"))
                .with_hint("the types are `Int`, `Bool`, `Ref` and `Seq[T]`")),
        }
    }

    /// `[Type]`.
    fn element_type(&mut self) -> Result<Sort, Fault> {
        self.cursor.expect("[")?;
        let element = self.nested(Self::sort)?;
        self.cursor.expect("]")?;
        typed::check_nesting(&Sort::sequence(element.clone()), self.cursor.last)?;
        Ok(element)
    }

    /// Items between commas, and the mark that closes them.
    fn separated<T>(
        &mut self,
        closing: &str,
        item: fn(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let mut items = Vec::new();
        while !self.cursor.eat(closing) {
            if !items.is_empty() && !self.cursor.eat(",") {
                return Err(self.cursor.expected(&format!("`,` or `{closing}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.nesting == NESTING {
            let message = format!("this is nested more than {NESTING} deep");
            return Err(Fault::new(self.cursor.last, message));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    fn since(&self, start: Span) -> Span {
        start.to(self.cursor.last)
    }

    fn assert(&mut self, formula: Typed) {
        let span = formula.term.span;
        self.emit(CommandKind::Assert(formula.term), span);
    }

    fn emit(&mut self, kind: CommandKind, span: Span) {
        self.script.commands.push(Command { kind, span });
    }
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(word, "method" | "returns" | "requires" | "ensures" | "forall" | "exists" | "let"
        | "in" | "true" | "false" | "Seq")
}

fn declared_twice(name: Token) -> Fault {
    Fault::new(name.span, format!("`{}` is declared twice", name.text))
}

/// The refusal of a token that is Viper, but not the part of it that is read here.
fn unsupported(token: Token) -> Option<Fault> {
    let word = token.text;
    let what = match word {
        "." => "a field access".into(),
        "--*" => "a magic wand".into(),
        "field" | "function" | "predicate" | "domain" | "adt" | "import" | "define" => {
            format!("a declaration with `{word}`")
        }
        "acc" | "perm" | "forperm" | "wildcard" | "write" | "none" | "unfolding" | "applying" => {
            format!("`{word}`, which speaks of permissions,")
        }
        "Set" | "Multiset" | "Map" | "union" | "intersection" | "setminus" | "subset" | "old"
        | "decreases" => format!("`{word}`"),
        _ => return None,
    };
    Some(Fault::unsupported(token.span, what))
}
