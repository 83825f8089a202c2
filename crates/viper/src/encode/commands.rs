//! Writes the script's commands.

use super::Encoder;
use crate::{Command, CommandKind, Datatype, FunctionId, Meaning, Purpose, Sort, symbol};

impl Encoder<'_> {
    pub(super) fn command(&mut self, command: &Command) {
        let mut purpose = Purpose::Statement;
        let text = match &command.kind {
            CommandKind::DeclareSort(name, arity) => {
                self.theory.add_sort(name, *arity as usize);
                format!("(declare-sort {} {arity})", symbol(self.names.sort(name)))
            }
            CommandKind::DeclareDatatypes(datatypes) => self.datatypes(datatypes),
            CommandKind::Declare(id) => self.declaration(*id),
            CommandKind::Define(ids) => self.definitions(ids),
            CommandKind::Assert(term) => format!("(assert {})", self.term(term)),
            CommandKind::Push(levels) => {
                self.theory.push(*levels);
                format!("(push {levels})")
            }
            CommandKind::Pop(levels) => {
                self.theory.pop(*levels, self.script.global_declarations);
                format!("(pop {levels})")
            }
            CommandKind::Check(assumptions) => {
                purpose = Purpose::Check;
                match spaced(assumptions.iter().map(|term| self.term(term))) {
                    none if none.is_empty() => "(check-sat)".into(),
                    assumptions => format!("(check-sat-assuming ({assumptions}))"),
                }
            }
            CommandKind::SetOption(..) => return,
        };
        self.emit(purpose, command.span, text);
        use CommandKind::{DeclareDatatypes, DeclareSort, Pop};
        if matches!(command.kind, DeclareSort(..) | DeclareDatatypes(_) | Pop(_)) {
            self.supply_theory();
        }
    }

    fn declaration(&mut self, id: FunctionId) -> String {
        let function = &self.script.functions[id];
        let (name, result) = (self.function(id), self.sort(&function.result));
        match spaced(function.parameters.iter().map(|sort| self.sort(sort))) {
            none if none.is_empty() => format!("(declare-const {name} {result})"),
            parameters => format!("(declare-fun {name} ({parameters}) {result})"),
        }
    }

    fn definitions(&mut self, ids: &[FunctionId]) -> String {
        let (mut headings, mut bodies, mut is_recursive) = (Vec::new(), Vec::new(), false);
        for &id in ids {
            let function = &self.script.functions[id];
            if let Meaning::Defined { parameters, body, recursive } = &function.meaning {
                let variables = self.variables(parameters.iter().zip(&function.parameters));
                let (name, result) = (self.function(id), self.sort(&function.result));
                headings.push(format!("{name} {variables} {result}"));
                bodies.push(self.term(body));
                is_recursive |= recursive;
            }
        }
        match (&headings[..], &bodies[..]) {
            ([heading], [body]) if is_recursive => format!("(define-fun-rec {heading} {body})"),
            ([heading], [body]) => format!("(define-fun {heading} {body})"),
            _ => {
                let headings = spaced(headings.iter().map(|heading| format!("({heading})")));
                format!("(define-funs-rec ({headings}) ({}))", bodies.join(" "))
            }
        }
    }

    fn datatypes(&mut self, datatypes: &[Datatype]) -> String {
        let (mut names, mut bodies) = (Vec::new(), Vec::new());
        for datatype in datatypes {
            self.theory.add_sort(&datatype.name, 0);
            names.push(format!("({} 0)", symbol(self.names.sort(&datatype.name))));
            let constructors = datatype.constructors.iter().map(|&id| self.constructor(id));
            bodies.push(format!("({})", spaced(constructors)));
        }
        format!("(declare-datatypes ({}) ({}))", names.join(" "), bodies.join(" "))
    }

    fn constructor(&mut self, id: FunctionId) -> String {
        let mut text = format!("({}", self.function(id));
        if let Meaning::Constructor { selectors } = &self.script.functions[id].meaning {
            for &selector in selectors {
                let sort = self.sort(&self.script.functions[selector].result);
                text += &format!(" ({} {sort})", self.function(selector));
            }
        }
        text + ")"
    }

    pub(super) fn variables<'v>(
        &mut self,
        variables: impl Iterator<Item = (&'v String, &'v Sort)>,
    ) -> String {
        let declared = variables.map(|(name, sort)| {
            format!("({} {})", symbol(self.names.variable(name)), self.sort(sort))
        });
        format!("({})", spaced(declared))
    }
}

pub(super) fn spaced(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" ")
}
