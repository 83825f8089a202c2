//! Datatypes in Z3. Its reader declares them, as its API cannot nest them or give them parameters.

use std::sync::Arc;

use entail_logic::smtlib::sort_declarations;
use entail_logic::{Datatype, Member, Sort};
use rustc_hash::{FxHashMap, FxHashSet};
use z3_sys::*;

use crate::Context;
use crate::context::{Ast, Counted, Error, Result, c_string, make, pointers, z3};

#[derive(Default)]
pub(crate) struct Datatypes {
    /// A solver that only reads, since a parser context has a `List` of its own.
    parser: Option<Counted<_Z3_solver>>,
    /// The commands that the parser has read.
    declared: FxHashSet<String>,
    theirs: FxHashMap<Arc<Datatype>, Counted<_Z3_sort>>,
    pub ours: FxHashMap<Z3_sort, Sort>,
    pub members: FxHashMap<Z3_func_decl, (Member, Counted<_Z3_func_decl>)>,
}

impl Context {
    pub(crate) fn datatype(&self, datatype: &Arc<Datatype>) -> Result<Counted<_Z3_sort>> {
        if let Some(known) = self.translation.borrow().datatypes.theirs.get(datatype) {
            return Ok(known.clone());
        }
        let sort = Sort::Datatype(datatype.clone());
        let theirs = self.declare(&sort)?;
        let members = datatype.members().map(|it| Ok((it, self.member(&theirs, it)?)));
        let members: Vec<_> = members.collect::<Result<_>>()?;
        {
            let known = &mut self.translation.borrow_mut().datatypes;
            known.theirs.insert(datatype.clone(), theirs.clone());
            known.ours.insert(theirs.raw(), sort);
            known.members.extend(members.into_iter().map(|it| (it.1.raw(), it)));
        }
        // Z3's answers may mention the sorts of the fields too.
        for constructor in 0..datatype.constructors().len() as u32 {
            datatype.field_sorts(constructor).iter().try_for_each(|it| self.sort(it).map(drop))?;
        }
        Ok(theirs)
    }

    fn declare(&self, sort: &Sort) -> Result<Counted<_Z3_sort>> {
        let known = &mut self.translation.borrow_mut().datatypes;
        let mut commands = sort_declarations([sort]);
        commands.retain(|command| known.declared.insert(command.clone()));
        let parser = match &known.parser {
            Some(parser) => parser,
            None => {
                commands.insert(0, "(set-logic ALL)".into());
                known.parser.insert(make!(self, Z3_mk_solver())?)
            }
        };
        let text = c_string(&format!("{}(assert (forall ((x {sort})) true))", commands.concat()))?;
        z3!(self, Z3_solver_from_string(parser.raw(), text.as_ptr()))?;
        let read = make!(self, Z3_solver_get_assertions(parser.raw()))?;
        let about = self.elements(&read)?.pop();
        let about = about.ok_or_else(|| Error(format!("Z3 refused the sort {sort}")))?;
        make!(self, Z3_get_quantifier_bound_sort(about.raw(), 0))
    }

    fn member(&self, of: &Counted<_Z3_sort>, member: Member) -> Result<Counted<_Z3_func_decl>> {
        match member {
            Member::Constructor(at) => make!(self, Z3_get_datatype_sort_constructor(of.raw(), at)),
            Member::Tester(at) => make!(self, Z3_get_datatype_sort_recognizer(of.raw(), at)),
            Member::Selector(at, field) => {
                make!(self, Z3_get_datatype_sort_constructor_accessor(of.raw(), at, field))
            }
        }
    }

    pub(crate) fn construct(&self, sort: &Sort, at: u32, fields: &[Ast]) -> Result<Ast> {
        let constructor = self.member(&self.sort(sort)?, Member::Constructor(at))?;
        make!(self, Z3_mk_app(constructor.raw(), fields.len() as u32, pointers(fields).as_ptr()))
    }

    /// Applies a selector or a tester.
    pub(crate) fn inspect(&self, member: Member, subject: &Ast) -> Result<Ast> {
        let member = self.member(&make!(self, Z3_get_sort(subject.raw()))?, member)?;
        make!(self, Z3_mk_app(member.raw(), 1, &subject.raw()))
    }

    pub(crate) fn as_member(&self, declaration: Z3_func_decl) -> Option<Member> {
        Some(self.translation.borrow().datatypes.members.get(&declaration)?.0)
    }
}
