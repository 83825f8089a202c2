//! Reads the declarations of datatypes, in SMT-LIB 2.6 and in Z3's older form, and `match`.

use std::sync::Arc;

use super::sorts::SortAlias;
use super::{Kind, Meaning, Reader, Sexp};
use crate::{
    Constructor, Datatype, Definition, Family, Fault, Member, Op, Sort, Term, Value, limits,
};

/// One datatype, as written.
struct Written<'s> {
    name: Sexp<'s>,
    parameters: Vec<&'s str>,
    constructors: Vec<Sexp<'s>>,
}

/// One case of a `match`.
pub(super) struct Case<'s> {
    pub condition: Term,
    pub names: Vec<&'s str>,
    pub values: Vec<Term>,
    pub body: Sexp<'s>,
}

fn names<'s>(list: Sexp<'s>) -> Result<Vec<&'s str>, Fault> {
    list.list()?.into_iter().map(Sexp::name).collect()
}

fn written<'s>(name: Sexp<'s>, body: Sexp<'s>) -> Result<Written<'s>, Fault> {
    Ok(match body.list()?[..] {
        [par, parameters, constructors] if par.text() == "par" => {
            Written { name, parameters: names(parameters)?, constructors: constructors.list()? }
        }
        ref constructors => {
            Written { name, parameters: Vec::new(), constructors: constructors.into() }
        }
    })
}

impl Reader<'_> {
    pub(super) fn declare_datatype(&mut self, name: Sexp, body: Sexp) -> Result<(), Fault> {
        self.declare_family(&[written(name, body)?], false)
    }

    pub(super) fn declare_datatypes<'s>(
        &mut self,
        heads: Sexp<'s>,
        bodies: Sexp<'s>,
    ) -> Result<(), Fault> {
        let (headings, all) = (heads.list()?, bodies.list()?);
        // In the older form the first list holds the parameters, and each body starts with its name.
        let is_old = headings.iter().all(|heading| heading.kind() != Kind::List);
        if all.is_empty() || !is_old && headings.len() != all.len() {
            return Err(bodies.fault("expected a list of constructors for each datatype"));
        }
        let one = |(position, &body): (usize, &Sexp<'s>)| {
            if is_old {
                let mut constructors = body.list()?;
                let name = *constructors.first().ok_or_else(|| body.fault("expected a name"))?;
                constructors.remove(0);
                return Ok(Written { name, parameters: names(heads)?, constructors });
            }
            let [name, arity] = headings[position].items()[..] else {
                return Err(headings[position].fault("expected (NAME 0)"));
            };
            let datatype = written(name, body)?;
            match datatype.parameters.len() {
                count if count == arity.index()? as usize => Ok(datatype),
                count => Err(arity.fault(format!("this datatype has {count} parameters"))),
            }
        };
        let group: Vec<Written> = all.iter().enumerate().map(one).collect::<Result<_, _>>()?;
        self.declare_family(&group, is_old)
    }

    fn declare_family(&mut self, group: &[Written], is_old: bool) -> Result<(), Fault> {
        let heading = |datatype: &Written| {
            let (name, parameters) = (datatype.name.name()?.into(), datatype.parameters.len());
            if parameters > 0 && self.dialect.is_some() {
                return Err(Fault::unsupported(datatype.name.span(), "a datatype with parameters"));
            } else if datatype.constructors.is_empty() {
                return Err(datatype.name.fault("a datatype needs a constructor"));
            }
            Ok(Definition { name, parameters, constructors: Vec::new() })
        };
        let mut definitions: Vec<Definition> =
            group.iter().map(heading).collect::<Result<_, _>>()?;
        for (datatype, forward) in group.iter().zip(Arc::new(Family(definitions.clone())).members())
        {
            self.add_sort(datatype.name, SortAlias::of(forward.into(), is_old))?;
        }
        for (definition, datatype) in definitions.iter_mut().zip(group) {
            for &constructor in &datatype.constructors {
                definition.constructors.push(self.constructor(constructor, &datatype.parameters)?);
            }
        }
        let family = Arc::new(Family(definitions));
        if Sort::parts(family.field_sorts()).len() + group.len() > limits::DATATYPE_SORTS {
            let most = limits::DATATYPE_SORTS;
            return Err(group[0].name.fault(format!("a datatype is made of at most {most} sorts")));
        }
        for (written, datatype) in group.iter().zip(family.members()) {
            self.add_datatype(written, Arc::new(datatype))?;
        }
        self.pool.declare_datatypes(&family);
        Ok(())
    }

    fn add_datatype(&mut self, written: &Written, datatype: Arc<Datatype>) -> Result<(), Fault> {
        let (name, sort) = (written.name, Sort::Datatype(datatype.clone()));
        if Value::least_of(&sort, &mut Vec::new(), &mut { limits::VALUE_SIZE }).is_none() {
            let fault = name
                .fault(format!("`{}` has no value that ends, or none small enough", name.text()));
            return Err(fault.with_hint("give it a constructor that does not lead back to it"));
        }
        self.refuse_another_meaning(name, &sort)?;
        self.sorts.insert(name.name()?.into(), Some(SortAlias::of(sort, false)));
        for member in datatype.members() {
            let place = match member {
                Member::Constructor(at) => Some(written.constructors[at as usize]),
                Member::Selector(at, field) => {
                    written.constructors[at as usize].children().nth(field as usize + 1)
                }
                Member::Tester(_) => None,
            };
            if let Some(place) = place {
                let name = place.children().next().unwrap_or(place);
                self.add_name(name, Meaning::Member(datatype.clone(), member))?;
            }
        }
        Ok(())
    }

    fn constructor(&self, sexp: Sexp, parameters: &[&str]) -> Result<Constructor, Fault> {
        let field = |field: Sexp| {
            let [selector, written] = field.items()[..] else {
                return Err(field.fault("expected (SELECTOR SORT)"));
            };
            let sort = self.sort_over(written, parameters)?;
            match obstacle(&sort) {
                Some(what) => Err(Fault::unsupported(written.span(), what)),
                None => Ok((selector.name()?.to_string(), sort)),
            }
        };
        let name = sexp.children().next().unwrap_or(sexp).name()?.into();
        Ok(Constructor {
            name,
            fields: sexp.children().skip(1).map(field).collect::<Result<_, _>>()?,
        })
    }

    /// The cases, which are known to cover every value.
    pub(super) fn cases<'s>(
        &mut self,
        sexp: Sexp<'s>,
        subject: Term,
    ) -> Result<Vec<Case<'s>>, Fault> {
        let (items, sort) = (sexp.items(), self.pool.sort(subject).clone());
        let not_data =
            || items[1].fault(format!("`match` expects a datatype here, but this is {sort}"));
        let constructors = sort.datatype().ok_or_else(not_data)?.constructors();
        let (mut open, mut cases) = (vec![true; constructors.len()], Vec::new());
        for case in items[2].list()? {
            let [pattern, body] = case.items()[..] else {
                return Err(case.fault("expected (PATTERN TERM)"));
            };
            let name = pattern.children().next().unwrap_or(pattern).name()?;
            let at = constructors.iter().position(|constructor| constructor.name == name);
            if !at.map_or(open.contains(&true), |at| open[at]) {
                let fault = pattern.fault("this case is never reached");
                let hint = "a name that is no constructor matches every value";
                return Err(Fault { unsupported: true, ..fault.with_hint(hint) });
            }
            let names: Vec<&str> =
                pattern.children().skip(1).map(Sexp::name).collect::<Result<_, _>>()?;
            let is_repeated = |(i, name): (usize, &&str)| *name != "_" && names[..i].contains(name);
            cases.push(match at {
                None if pattern.kind() != Kind::List => {
                    open.fill(false);
                    Case { condition: Term::TRUE, names: vec![name], values: vec![subject], body }
                }
                None => return Err(pattern.fault(format!("`{name}` is no constructor of {sort}"))),
                Some(at)
                    if names.len() != constructors[at].fields.len()
                        || names.iter().enumerate().any(is_repeated) =>
                {
                    let count = constructors[at].fields.len();
                    return Err(
                        pattern.fault(format!("`{name}` needs {count} different names here"))
                    );
                }
                Some(at) => {
                    open[at] = false;
                    let field = |field| self.pool.app(Op::Field(at as u32, field), &[subject]);
                    let values = (0..names.len() as u32).map(field).collect();
                    Case {
                        condition: self.pool.app(Op::Is(at as u32), &[subject]),
                        names,
                        values,
                        body,
                    }
                }
            });
        }
        match open.iter().position(|&is_open| is_open) {
            Some(at) => {
                Err(sexp.fault(format!("this has no case for `{}`", constructors[at].name)))
            }
            None => Ok(cases),
        }
    }
}

/// What about a field's sort would leave its datatype without a meaning, or without an end.
fn obstacle(sort: &Sort) -> Option<&'static str> {
    let is_forward = |sort: &Sort| sort.datatype().is_some_and(|it| it.is_forward());
    let varies = |sort: &Sort| sort.as_parameter().is_some() || is_forward(sort);
    let grows = |sort: &Sort| {
        let is_built =
            |argument: &Sort| argument.as_parameter().is_none() && argument.mentions(&varies);
        is_forward(sort) && sort.arguments().into_iter().any(is_built)
    };
    let is_index =
        |sort: &Sort| matches!(sort, Sort::Array(parts) if parts.0.mentions(&is_forward));
    match () {
        () if sort.mentions(&grows) => Some("a datatype that holds itself over other sorts"),
        () if sort.mentions(&is_index) => Some("a datatype as the index of an array within it"),
        () => None,
    }
}
