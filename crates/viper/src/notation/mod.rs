//! Reads claims in Viper's notation: methods with a contract and no statements.

mod comments;
mod expressions;
mod lexer;
mod typed;

use entail_logic::{Fault, Sort, Span, Term};
use lexer::{Cursor, Kind, Token};
use rustc_hash::FxHashMap;
use typed::Typed;

use crate::{Command, CommandKind, Gap, Script};

/// Levels of brackets, and of operators within one another's right operands.
const NESTING: usize = 100;
/// Each `ensures` becomes a check of its negation under the method's `requires`, so it holds if the
/// check is `unsat`.
pub fn read_claims(text: &str) -> Result<Script, Fault> {
    let mut reader = Reader::read(text, None)?;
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
    Ok(reader.script)
}

/// The same checks, with a value of its own for each occurrence of the gap. `None` if there is no
/// occurrence.
pub fn read_claims_with_open(text: &str, gap: Gap) -> Option<Script> {
    Reader::read(text, Some(gap))
        .ok()
        .filter(|reader| reader.has_opened)
        .map(|reader| reader.script)
}

const REFERENCE: &str = "Ref";
const EXAMPLE: &str = "a claim is written `method m(s: Seq[Int]) ensures |s| >= 0`";

struct Reader<'t> {
    cursor: Cursor<'t>,
    script: Script,
    method: &'t str,
    /// The innermost binding of a name is its last.
    scope: FxHashMap<&'t str, Vec<Term>>,
    nesting: usize,
    open_gap: Option<Gap>,
    has_opened: bool,
}

impl<'t> Reader<'t> {
    fn read(text: &'t str, open_gap: Option<Gap>) -> Result<Reader<'t>, Fault> {
        let (script, method, scope, nesting, has_opened) = Default::default();
        let mut reader = Reader {
            cursor: Cursor::new(text),
            script,
            method,
            scope,
            nesting,
            open_gap,
            has_opened,
        };
        while reader.cursor.peek().kind != Kind::End {
            reader.method()?;
        }
        Ok(reader)
    }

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
        let results = if self.cursor.eat("returns") { self.parameters()? } else { Vec::new() };
        let mut claims = Vec::new();
        while let keyword @ ("requires" | "ensures") = self.cursor.peek().text {
            self.cursor.take();
            let formula = self.formula()?;
            self.cursor.eat(";");
            if keyword == "ensures" {
                claims.push(formula);
            } else {
                let used = self.script.pool.postorder(&[formula.term]);
                if let Some((result, _)) = results.iter().find(|(_, term)| used.contains(term)) {
                    let message = format!(
                        "this assumes something of the result `{result}`, which Viper refuses"
                    );
                    self.script.warn(
                        Fault::new(formula.span, message)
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
            let span = claim.span;
            self.emit(CommandKind::Push(1), span);
            let denial = self.negated(claim, span)?;
            self.assert(denial);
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

    fn parameters(&mut self) -> Result<Vec<(&'t str, Term)>, Fault> {
        self.cursor.expect("(")?;
        let declared = self.separated(")", Self::declaration)?;
        let declare = |(name, sort): (Token<'t>, _)| match self.scope.contains_key(name.text) {
            true => Err(declared_twice(name)),
            false => Ok((name.text, self.declare(name.text, sort, name.span))),
        };
        declared.into_iter().map(declare).collect()
    }

    fn declare(&mut self, name: &'t str, sort: Sort, span: Span) -> Term {
        let symbol = self.script.pool.overload(name, &[], sort);
        let term = self.script.pool.variable(symbol);
        self.scope.insert(name, vec![term]);
        self.emit(CommandKind::Declare(symbol), span);
        term
    }

    /// Without a heap, `null` is a reference like any other.
    fn declare_null(&mut self, span: Span) {
        if !self.scope.contains_key("null") {
            let sort = self.script.pool.declare_sort(REFERENCE);
            self.declare("null", sort, span);
        }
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
            REFERENCE => Ok(self.script.pool.declare_sort(REFERENCE)),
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
        typed::sequence_of(element.clone(), self.cursor.last)?;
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
        self.emit(CommandKind::Assert(formula.term), formula.span);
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
