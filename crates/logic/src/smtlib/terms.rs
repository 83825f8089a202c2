//! Reads terms, with a stack of its own in place of recursion.

use super::derived::{apply_named, is_foreign, is_foreign_constant, is_operator};
use super::literals::literal;
use super::{Binder, Call, Kind, Meaning, Reader, Sexp, apply_leniently};
use crate::{Fault, Op, Sort, Term};

enum Task<'s> {
    /// A term, and the list that it stands in.
    Read(Sexp<'s>, Sexp<'s>),
    Apply(Sexp<'s>),
    /// To the terms that were read last.
    BindLet(Vec<&'s str>),
    Bind(Vec<&'s str>, Vec<Term>),
    Unbind(Vec<&'s str>),
    /// So many terms were read after a quantifier's body.
    Pattern(Op, usize),
    Quantify(Sexp<'s>, Op, Vec<Term>),
    Name(Sexp<'s>),
    Match(Sexp<'s>),
    /// Between the bodies of a `match`, by their conditions.
    Choose(Sexp<'s>, Vec<Term>),
}

/// A constant such as `nil` is `Err` until its place tells its sort.
type Operand<'s> = Result<Term, Sexp<'s>>;

impl Reader<'_> {
    pub fn term(&mut self, root: Sexp) -> Result<Term, Fault> {
        self.term_for(root, None)
    }

    /// `wanted` is the sort that an open constant takes.
    pub(super) fn term_for(&mut self, root: Sexp, wanted: Option<&Sort>) -> Result<Term, Fault> {
        let read = self.run_tasks(root).and_then(|read| self.closed(read, wanted));
        // An undeclared name is likely the cause of any later error.
        self.undeclared.take_fault().map_or(read, Err)
    }

    /// A term in which `((NAME SORT) ...)` are bound variables, and those.
    pub fn term_under(
        &mut self,
        variables: &[Sexp],
        body: Sexp,
        wanted: Option<&Sort>,
    ) -> Result<(Vec<Term>, Term), Fault> {
        let variables = self.bind_variables(variables)?;
        let term = self.term_for(body, wanted);
        self.locals.clear();
        Ok((variables, term?))
    }

    fn closed(&mut self, operand: Operand, wanted: Option<&Sort>) -> Result<Term, Fault> {
        operand.or_else(|constant| {
            let sort = wanted.or(self.suggested.as_ref()).cloned();
            sort.and_then(|sort| self.settled(constant, &sort)).ok_or_else(|| untold(constant))
        })
    }

    fn last_read(&mut self, read: &mut Vec<Operand>, count: usize) -> Result<Vec<Term>, Fault> {
        read.drain(read.len() - count..).map(|operand| self.closed(operand, None)).collect()
    }

    fn run_tasks<'s>(&mut self, root: Sexp<'s>) -> Result<Operand<'s>, Fault> {
        let (mut tasks, mut read) = (vec![Task::Read(root, root)], Vec::new());
        while let Some(task) = tasks.pop() {
            match task {
                Task::Read(sexp, parent) => read.extend(self.open(sexp, parent, &mut tasks)?),
                Task::Apply(sexp) => {
                    let operands = read.split_off(read.len() + 1 - sexp.children().count());
                    let term = self.apply_to_operands(sexp, &operands)?;
                    read.push(Ok(self.within_limits(sexp, term)?));
                }
                Task::BindLet(names) => {
                    let values = self.last_read(&mut read, names.len())?;
                    tasks.push(Task::Bind(names, values));
                }
                Task::Bind(names, values) => {
                    for (name, term) in names.iter().zip(values) {
                        self.locals.entry(name.to_string()).or_default().push(term);
                    }
                }
                Task::Unbind(names) => {
                    for name in names {
                        self.locals.get_mut(name).map(Vec::pop);
                    }
                }
                Task::Pattern(op, count) => {
                    let args = self.last_read(&mut read, count + 1)?;
                    // A body that is no formula is reported by its quantifier.
                    read.push(Ok(self.pool.try_app(op, &args).unwrap_or(args[0])));
                }
                Task::Quantify(sexp, quantifier, mut args) => {
                    args.extend(self.last_read(&mut read, 1)?);
                    let term =
                        self.pool.try_app(quantifier, &args).map_err(|e| sexp.fault(e.message))?;
                    read.push(Ok(self.within_limits(sexp, term)?));
                }
                Task::Name(name) => {
                    let body = self.last_read(&mut read, 1)?[0];
                    if !self.pool.loose_variables(body).is_empty() {
                        return Err(name.fault("a named term cannot use a bound variable"));
                    }
                    self.add_name(name, Meaning::Macro { parameters: Vec::new(), body })?;
                    read.push(Ok(body));
                }
                Task::Match(sexp) => {
                    let subject = self.last_read(&mut read, 1)?[0];
                    let cases = self.cases(sexp, subject)?;
                    tasks.push(Task::Choose(
                        sexp,
                        cases.iter().map(|case| case.condition).collect(),
                    ));
                    for case in cases.into_iter().rev() {
                        let (unbind, body) = (Task::Unbind(case.names.clone()), case.body);
                        tasks.extend([
                            unbind,
                            Task::Read(body, body),
                            Task::Bind(case.names, case.values),
                        ]);
                    }
                }
                Task::Choose(sexp, conditions) => {
                    let bodies = read.split_off(read.len() - conditions.len());
                    let term = self.chosen(sexp, &conditions, &bodies)?;
                    read.push(Ok(self.within_limits(sexp, term)?));
                }
            }
        }
        Ok(read[0])
    }

    fn chosen(
        &mut self,
        sexp: Sexp,
        conditions: &[Term],
        bodies: &[Operand],
    ) -> Result<Term, Fault> {
        let sort = bodies.iter().flatten().next().map(|&body| self.pool.sort(body).clone());
        let mut term = self.closed(bodies[bodies.len() - 1], sort.as_ref())?;
        for (&condition, &body) in conditions.iter().zip(bodies).rev().skip(1) {
            let args = [condition, self.closed(body, sort.as_ref())?, term];
            term = apply_leniently(self.pool, Op::Ite, &args)
                .map_err(|_| sexp.fault("these cases differ in sort"))?;
        }
        Ok(term)
    }

    /// The term if it is a leaf. Otherwise plans how to read it.
    fn open<'s>(
        &mut self,
        sexp: Sexp<'s>,
        parent: Sexp<'s>,
        tasks: &mut Vec<Task<'s>>,
    ) -> Result<Option<Operand<'s>>, Fault> {
        if sexp.kind() != Kind::List {
            return self.leaf(sexp, parent).map(Some);
        }
        let items = sexp.items();
        let head = items.first().ok_or_else(|| sexp.fault("expected a term, not ()"))?;
        match (head.text(), &items[1..]) {
            ("_", _) => return self.leaf(sexp, parent).map(Some),
            ("let", &[bindings, body]) => {
                let pairs = named_pairs(&bindings.list()?, "TERM")?;
                let names: Vec<&str> = pairs.iter().map(|&(name, _)| name).collect();
                tasks.extend([
                    Task::Unbind(names.clone()),
                    Task::Read(body, parent),
                    Task::BindLet(names),
                ]);
                tasks.extend(pairs.iter().rev().map(|&(_, term)| Task::Read(term, term)));
            }
            ("forall" | "exists", &[variables, body]) if variables.children().count() > 0 => {
                let quantifier = if head.text() == "forall" { Op::Forall } else { Op::Exists };
                let variables = variables.list()?;
                let names = variables.iter().filter_map(|variable| variable.head()).collect();
                let bound = self.bind_variables(&variables)?;
                if self.dialect.is_some() {
                    self.binders.insert(bound[0], binder(sexp, body)?);
                }
                tasks.extend([Task::Unbind(names), Task::Quantify(body, quantifier, bound)]);
                for (op, terms) in self.patterns(body).into_iter().rev() {
                    tasks.push(Task::Pattern(op, terms.len()));
                    tasks.extend(terms.iter().rev().map(|&term| Task::Read(term, term)));
                }
                tasks.push(Task::Read(body, body));
            }
            ("!", [body, ..]) => {
                tasks.extend(attributes(sexp, ":named").map(Task::Name));
                tasks.push(Task::Read(*body, parent));
            }
            ("match", &[subject, _]) => {
                tasks.extend([Task::Match(sexp), Task::Read(subject, subject)])
            }
            ("as", &[name, sort]) => return self.cast(sexp, name, sort).map(|term| Some(Ok(term))),
            ("let", _) => return Err(sexp.fault("expected (let ((NAME TERM) ...) TERM)")),
            ("match", _) => {
                let fault = sexp.fault("expected (match TERM ((PATTERN TERM) ...))");
                return Err(Fault { unsupported: true, ..fault });
            }
            (name @ ("forall" | "exists"), _) => {
                return Err(sexp.fault(format!("expected ({name} ((NAME SORT) ...) FORMULA)")));
            }
            (name @ ("lambda" | "root-obj" | "choice"), _) if self.meanings(name).is_empty() => {
                return Err(Fault::unsupported(head.span(), format_args!("`{name}`")));
            }
            (_, args) => {
                tasks.push(Task::Apply(sexp));
                tasks.extend(args.iter().rev().map(|&arg| Task::Read(arg, sexp)));
            }
        }
        Ok(None)
    }

    /// Of a quantifier's body, each with its terms.
    fn patterns<'s>(&self, body: Sexp<'s>) -> Vec<(Op, Vec<Sexp<'s>>)> {
        // Z3 takes a single application without its list.
        let is_single = |list: Sexp| list.head().is_some_and(|head| self.local(head).is_none());
        let terms = |list: Sexp<'s>| if is_single(list) { vec![list] } else { list.items() };
        let wanted = attributes(body, ":pattern").map(|list| (Op::Pattern, terms(list)));
        let unwanted = attributes(body, ":no-pattern").map(|term| (Op::NoPattern, vec![term]));
        wanted.chain(unwanted).filter(|(_, terms)| !terms.is_empty()).collect()
    }

    /// Brings `((NAME SORT) ...)` into scope.
    pub(super) fn bind_variables(&mut self, variables: &[Sexp]) -> Result<Vec<Term>, Fault> {
        let mut bound = Vec::new();
        for (name, sort) in named_pairs(variables, "SORT")? {
            let variable = self.pool.bound_variable(name, self.sort(sort)?);
            self.locals.entry(name.to_string()).or_default().push(variable);
            bound.push(variable);
        }
        Ok(bound)
    }

    fn local(&self, name: &str) -> Option<Term> {
        self.locals.get(name)?.last().copied()
    }

    fn leaf<'s>(&mut self, sexp: Sexp<'s>, parent: Sexp) -> Result<Operand<'s>, Fault> {
        if sexp.symbol().is_some_and(|name| self.local(name).is_none() && self.is_open(name)) {
            return Ok(Err(sexp));
        } else if let Some(term) = self.known_leaf(sexp)? {
            return Ok(Ok(term));
        }
        match sexp.symbol() {
            Some(name) if is_operator(name) => Err(sexp
                .fault(format!("`{name}` needs arguments"))
                .with_hint(format!("in SMT-LIB the operator comes first: ({name} a b)"))),
            Some(name) if !is_foreign_constant(name) => Ok(Ok(self.assume_declared(sexp, parent))),
            _ if sexp.kind() == Kind::Keyword => Err(sexp.fault("expected a term")),
            _ => Err(Fault::unsupported(sexp.span(), format_args!("`{}`", sexp.spelled()))),
        }
    }

    pub(super) fn known_leaf(&mut self, sexp: Sexp) -> Result<Option<Term>, Fault> {
        if let Some(name) = sexp.symbol() {
            let call = Call { whole: sexp, head: sexp, name, result: None, args: &[] };
            if let Some(term) = self.local(name).map(Ok).or_else(|| self.call(&call)) {
                return term.map(Some);
            }
        }
        Ok(literal(sexp, self.real_numerals)?.map(|value| self.pool.literal(value)))
    }

    /// `(as NAME SORT)`.
    fn cast(&mut self, whole: Sexp, head: Sexp, sort: Sexp) -> Result<Term, Fault> {
        let sort = self.sort(sort)?;
        if let Some(name) = head.symbol().filter(|name| self.local(name).is_none())
            && let Some(term) =
                self.call(&Call { whole, head, name, result: Some(&sort), args: &[] })
        {
            return term;
        } else if head.symbol().is_some_and(is_foreign) {
            return Err(Fault::unsupported(head.span(), format_args!("`{}`", head.text())));
        }
        let term = self.leaf(head, whole)?.ok().filter(|&term| *self.pool.sort(term) == sort);
        term.ok_or_else(|| head.fault(format!("this is not {sort}")))
    }

    /// Gives the open constants the first sorts with which the application has one.
    fn apply_to_operands(&mut self, sexp: Sexp, operands: &[Operand]) -> Result<Term, Fault> {
        let known: Vec<Term> = operands.iter().flatten().copied().collect();
        let (head, mut choices) = (sexp.children().next().unwrap_or(sexp), Vec::new());
        if known.len() == operands.len() {
            return self.apply(sexp, head, &known);
        }
        for (position, &operand) in operands.iter().enumerate() {
            choices.push(match operand {
                Ok(term) => vec![term],
                Err(constant) => {
                    let sorts = self.likely_sorts(head, position, constant, &known);
                    let terms: Vec<Term> =
                        sorts.iter().filter_map(|it| self.settled(constant, it)).collect();
                    (!terms.is_empty()).then_some(terms).ok_or_else(|| untold(constant))?
                }
            });
        }
        let mut attempt = |nth: usize| {
            let args: Vec<Term> =
                choices.iter().map(|terms| terms[nth.min(terms.len() - 1)]).collect();
            self.apply(sexp, head, &args)
        };
        let most = choices.iter().map(Vec::len).max().unwrap_or(0);
        attempt(0).or_else(|first| (1..most).find_map(|nth| attempt(nth).ok()).ok_or(first))
    }

    fn apply(&mut self, whole: Sexp, head: Sexp, args: &[Term]) -> Result<Term, Fault> {
        let unsupported = || Fault::unsupported(head.span(), format_args!("`{}`", head.spelled()));
        let call = Call { whole, head, name: "", result: None, args };
        match (head.symbol(), &head.items()[..]) {
            (Some(name), _) if self.local(name).is_some() => {
                Err(head.fault(format!("`{name}` is not a function")))
            }
            (Some(name), _) => self.call(&Call { name, ..call }).unwrap_or_else(|| {
                Err(if is_foreign(name) {
                    unsupported()
                } else {
                    self.undeclared_function(head, args)
                })
            }),
            (_, [underscore, is, constructor]) if [underscore.text(), is.text()] == ["_", "is"] => {
                // Z3 prints the constructor with its sorts: `(_ is (cons (Int List) List))`.
                let name = constructor.children().next().unwrap_or(*constructor).name()?;
                let testers: Vec<_> =
                    self.meanings(name).into_iter().filter_map(Meaning::tester).collect();
                self.choose(&Call { name, ..call }, &testers).unwrap_or_else(|| {
                    Err(Fault { unsupported: true, ..constructor.fault("expected a constructor") })
                })
            }
            (_, [underscore, name, indices @ ..]) if underscore.text() == "_" => {
                let indices = indices.iter().map(|index| index.index().map_err(|_| unsupported()));
                let indices: Vec<u32> = indices.collect::<Result<_, _>>()?;
                let applied =
                    apply_named(self.pool, name.text(), &indices, args).ok_or_else(unsupported)?;
                let only_z3_reads = args.len() == 3 && name.text() == "to_fp";
                applied.map_err(|error| Fault { unsupported: only_z3_reads, ..call.blame(error) })
            }
            (_, [cast, name, sort]) if cast.text() == "as" => {
                let sort = self.sort(*sort)?;
                if name.text() != "const" {
                    let call = Call { name: name.name()?, result: Some(&sort), ..call };
                    return self.call(&call).unwrap_or_else(|| Err(unsupported()));
                }
                let op = self.pool.const_array_op(sort);
                apply_leniently(self.pool, op, args).map_err(|error| call.blame(error))
            }
            _ => Err(head.fault("expected an operator or a function")),
        }
    }

    fn within_limits(&self, sexp: Sexp, term: Term) -> Result<Term, Fault> {
        crate::formula::check_limits(self.pool, term).map(|()| term).map_err(|why| sexp.fault(why))
    }
}

fn untold(constant: Sexp) -> Fault {
    let name = constant.text();
    let fault = constant.fault(format!("nothing here tells the sort of `{name}`"));
    Fault { unsupported: true, ..fault.with_hint(format!("write (as {name} SORT)")) }
}

/// The values of one attribute, if the expression is `(! TERM :KEY VALUE ...)`.
fn attributes<'s>(sexp: Sexp<'s>, key: &str) -> impl Iterator<Item = Sexp<'s>> {
    let is_annotated = sexp.children().next().is_some_and(|head| head.text() == "!");
    let keys = sexp.children().skip(2).take(if is_annotated { usize::MAX } else { 0 });
    keys.zip(sexp.children().skip(3))
        .filter(move |(it, _)| it.text() == key)
        .map(|(_, value)| value)
}

fn binder(quantifier: Sexp, body: Sexp) -> Result<Binder, Fault> {
    Ok(Binder {
        span: quantifier.span(),
        name: attributes(body, ":qid").last().map(Sexp::name).transpose()?.map(String::from),
        weight: attributes(body, ":weight").last().map(Sexp::index).transpose()?,
    })
}

fn named_pairs<'s>(pairs: &[Sexp<'s>], second: &str) -> Result<Vec<(&'s str, Sexp<'s>)>, Fault> {
    let mut seen = rustc_hash::FxHashSet::default();
    let pair = |pair: &Sexp<'s>| match pair.items()[..] {
        [name, value] if seen.insert(name.name()?) => Ok((name.name()?, value)),
        [name, _] => Err(name.fault(format!("`{}` is bound twice", name.text()))),
        _ => Err(pair.fault(format!("expected (NAME {second})"))),
    };
    pairs.iter().map(pair).collect()
}
