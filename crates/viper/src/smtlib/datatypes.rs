//! Reads datatypes without parameters, in SMT-LIB's form and in the one that Z3 had in 2017.

use super::scope::SortMeaning;
use super::{Reader, count, list, name_of, pair};
use crate::{CommandKind, Datatype, FunctionId, Meaning, Sort};
use entail_logic::Fault;
use entail_logic::smtlib::{Kind, Sexp};

impl Reader {
    pub(super) fn datatype(&mut self, name: Sexp, body: Sexp) -> Result<CommandKind, Fault> {
        self.declare_datatypes(&[(name, list(body)?)])
    }

    pub(super) fn datatypes(&mut self, names: Sexp, bodies: Sexp) -> Result<CommandKind, Fault> {
        let (headings, mut group) = (list(names)?, Vec::new());
        if bodies.children().count() == 0 {
            return Err(bodies.fault("expected a list of constructors for each datatype"));
        }
        if !headings.is_empty() && headings.len() != bodies.children().count() {
            return Err(bodies.fault("expected as many lists of constructors as there are names"));
        }
        for (position, body) in bodies.children().enumerate() {
            let mut constructors = list(body)?;
            let name = match headings.get(position) {
                Some(&heading) if heading.kind() != Kind::List => return Err(parametric(heading)),
                Some(&heading) => match pair(heading, "(NAME 0)")? {
                    (name, arity) if count(arity)? == 0 => name,
                    _ => return Err(parametric(heading)),
                },
                None if constructors.is_empty() => return Err(body.fault("expected a name")),
                None => constructors.remove(0),
            };
            group.push((name, constructors));
        }
        self.declare_datatypes(&group)
    }

    fn declare_datatypes(&mut self, group: &[(Sexp, Vec<Sexp>)]) -> Result<CommandKind, Fault> {
        for (name, constructors) in group {
            match constructors.first() {
                None => return Err(name.fault("a datatype needs a constructor")),
                Some(first) if first.text() == "par" => return Err(parametric(*first)),
                Some(_) => self.add_sort(*name, SortMeaning::Declared { arity: 0 })?,
            }
        }
        let mut datatypes = Vec::new();
        for (name, constructors) in group {
            let name = name_of(*name)?;
            let sort = Sort::named(name, Vec::new());
            let constructors = constructors.iter().map(|&sexp| self.constructor(sexp, &sort));
            let constructors = constructors.collect::<Result<_, _>>()?;
            datatypes.push(Datatype { name: name.into(), constructors });
        }
        Ok(CommandKind::DeclareDatatypes(datatypes))
    }

    fn constructor(&mut self, sexp: Sexp, datatype: &Sort) -> Result<FunctionId, Fault> {
        let name = sexp.children().next().unwrap_or(sexp);
        let mut fields = Vec::new();
        for field in sexp.children().skip(1) {
            let (selector, sort) = pair(field, "(SELECTOR SORT)")?;
            fields.push((selector, self.sort(sort)?));
        }
        let sorts = fields.iter().map(|(_, sort)| sort.clone()).collect();
        let constructor = self.add_function(name, sorts, datatype.clone(), Meaning::Declared)?;
        let selectors = fields.into_iter().enumerate().map(|(field, (name, sort))| {
            let meaning = Meaning::Selector { constructor, field };
            self.add_function(name, vec![datatype.clone()], sort, meaning)
        });
        let selectors = selectors.collect::<Result<_, _>>()?;
        self.script.functions[constructor].meaning = Meaning::Constructor { selectors };
        Ok(constructor)
    }
}

fn parametric(at: Sexp) -> Fault {
    Fault::unsupported(at.span(), "a datatype with parameters")
}
