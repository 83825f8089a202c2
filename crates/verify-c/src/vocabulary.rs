//! The clauses of a program in the program's own words, for recorded steps.

use entail_c::horn::{Clauses, Graph, Role, as_c};
use entail_engines::recording::Vocabulary;
use entail_logic::{Bits, Pool, Term, TermMap, Value, infix};
use entail_systems::HornSystem;
use rustc_hash::FxHashMap;

use super::invariants::name;

pub(super) struct ProgramVocabulary {
    /// Each parameter's variable, and whether its type is signed.
    names: TermMap<(String, bool)>,
    widths: TermMap<u32>,
    places: FxHashMap<String, String>,
}

impl ProgramVocabulary {
    pub fn new(graph: &Graph, clauses: &Clauses, system: &HornSystem) -> ProgramVocabulary {
        let (program, mut names, mut widths, mut places) =
            (&graph.program, TermMap::default(), TermMap::default(), FxHashMap::default());
        for (meaning, predicate) in clauses.meanings.iter().zip(&system.predicates) {
            for (&(id, is_old), &parameter) in meaning.variables.iter().zip(&predicate.parameters) {
                let scalar = program.variables[id].scalar;
                widths.insert(parameter, scalar.bits());
                names.insert(parameter, (name(program, meaning, id, is_old), scalar.is_signed()));
            }
            let function = &program.functions[meaning.function];
            let part = match meaning.role {
                Role::Loop(_) if function.loops.len() == 1 => "the loop of".into(),
                Role::Loop(head) => match function.loops.iter().find(|it| it.head == head) {
                    Some(own) => {
                        let earlier =
                            function.loops.iter().filter(|it| it.span.start < own.span.start);
                        format!("loop {} of", earlier.count() + 1)
                    }
                    None => "a loop of".into(),
                },
                Role::Precondition => "the entry of".into(),
                Role::Summary => "the exit of".into(),
                Role::Return(_) => "a return to".into(),
            };
            places.insert(predicate.name.clone(), format!("{part} {}", function.name));
        }
        ProgramVocabulary { names, widths, places }
    }
}

impl Vocabulary for ProgramVocabulary {
    fn formula(&self, pool: &Pool, formula: Term) -> String {
        let in_c = formula.as_bool().is_none().then(|| as_c(pool, formula, &self.names));
        in_c.flatten().unwrap_or_else(|| infix::line(pool, formula))
    }

    fn range(&self, parameter: Term) -> Option<[Value; 2]> {
        let (low, high) = Bits::range(*self.widths.get(&parameter)?, self.names[&parameter].1);
        Some([low, high].map(Value::Int))
    }

    fn predicate(&self, name: &str) -> String {
        self.places.get(name).map_or(name, String::as_str).to_string()
    }

    fn argument(&self, parameter: Term, value: &Value) -> Option<(String, String)> {
        let (name, is_signed) = self.names.get(&parameter)?;
        let text = match value {
            Value::Bits(bits) => bits.to_integer(*is_signed).to_string(),
            other => infix::value_text(other),
        };
        Some((name.clone(), text))
    }
}
