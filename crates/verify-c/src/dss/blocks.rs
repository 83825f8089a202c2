//! The block graph. A block is all paths from one place to the next, which is one Horn clause, and
//! a place is a loop's head or an end of a call that is not inlined, which is one predicate.

use entail_c::horn::{Clauses, Encoding, Graph, Role, symbol_stem};
use entail_engines::horn::invariants::multiplies;
use entail_engines::tuning;
use entail_logic::{Pool, Term, TermMap};
use entail_systems::{Application, Clause, HornSystem};

use super::messages::{Goal, Subject};
use super::summary::{Scope, stem};

pub(super) struct Blocks {
    pub subject: Subject,
    pub clauses: Clauses,
    pub system: HornSystem,
    pub sources: Vec<usize>,
    pub is_linear: bool,
    pub multiplies: bool,
    /// For each place: its variables' names, the blocks that end and that start there, and a block
    /// that does both.
    names: Vec<Vec<String>>,
    pub ending: Vec<Vec<usize>>,
    pub starting: Vec<Vec<usize>>,
    loops: Vec<Option<usize>>,
    /// Each value that is assigned, with its variable's name.
    assigned: TermMap<String>,
}

impl Blocks {
    pub fn new(pool: &mut Pool, graph: &Graph, subject: &Subject) -> Blocks {
        let encoding = if subject.uses_bits { Encoding::Bits } else { Encoding::Integers };
        let clauses = Clauses::new(pool, graph, encoding);
        let (system, sources) = clauses.system(pool, &subject.sites);
        let places = system.predicates.len();
        let (mut ending, mut starting) = (vec![Vec::new(); places], vec![Vec::new(); places]);
        let mut loops = vec![None; places];
        for (block, clause) in system.clauses.iter().enumerate() {
            clause.body.iter().for_each(|it| starting[it.predicate].push(block));
            let Some(head) = &clause.head else { continue };
            ending[head.predicate].push(block);
            if matches!(&clause.body[..], [only] if only.predicate == head.predicate) {
                loops[head.predicate] = Some(block);
            }
        }
        let names = system.predicates.iter().map(|it| distinct(pool, &it.parameters)).collect();
        let terms = system.terms();
        let assignments = clauses.regions.iter().rev().flat_map(|it| it.assignments.iter().rev());
        let assigned = assignments.filter(|(_, value)| !pool.args(*value).is_empty());
        let name =
            |&(it, value): &(usize, Term)| (value, symbol_stem(&graph.program.variables[it].name));
        Blocks {
            assigned: assigned.map(name).collect(),
            subject: subject.clone(),
            is_linear: tuning::is_linear(pool, &terms),
            multiplies: multiplies(pool, &terms),
            clauses,
            system,
            sources,
            names,
            ending,
            starting,
            loops,
        }
    }

    pub fn count(&self) -> usize {
        self.system.clauses.len()
    }

    pub fn clause(&self, block: usize) -> &Clause {
        &self.system.clauses[block]
    }

    /// `None` at the program's entry.
    pub fn start(&self, block: usize) -> Option<usize> {
        Some(self.clause(block).body.first()?.predicate)
    }

    /// `None` for a failure.
    pub fn end(&self, block: usize) -> Option<usize> {
        Some(self.clause(block).head.as_ref()?.predicate)
    }

    /// The premises through which the way back goes on from the block's end, which is the last goal.
    /// A call's end comes last, and is followed first.
    pub fn open_premises(&self, block: usize, end: Option<&Goal>) -> Vec<(usize, Goal)> {
        let returns = end.is_some_and(|goal| goal.returns);
        let open = |(slot, premise): (usize, &Application)| {
            let (place, role) = (premise.predicate, self.clauses.meanings[premise.predicate].role);
            let goal = Goal { place, returns: returns || role == Role::Summary };
            (!returns || role != Role::Precondition).then_some((slot, goal))
        };
        self.clause(block).body.iter().enumerate().filter_map(open).collect()
    }

    /// The goals before a block, from those after it. There are none at the program's entry.
    pub fn goals_before(&self, block: usize, after: &[Goal]) -> Vec<Goal> {
        let opened = self.open_premises(block, after.last()).into_iter().map(|it| it.1);
        after[..after.len().saturating_sub(1)].iter().copied().chain(opened).collect()
    }

    /// The variables at all these goals. Those of a waiting caller have its position, as in `x^0`.
    pub fn names_at(&self, goals: &[Goal]) -> Vec<String> {
        let mut all = Vec::new();
        for (position, goal) in goals.iter().enumerate() {
            let mark =
                if position + 1 < goals.len() { format!("^{position}") } else { String::new() };
            all.extend(self.names[goal.place].iter().map(|name| format!("{name}{mark}")));
        }
        all
    }

    /// Such a block finds its own fixed point, so its postcondition is all that holds at its place.
    pub fn is_loop(&self, block: usize) -> bool {
        self.end(block).is_some_and(|place| self.loops[place] == Some(block))
    }

    /// Only a loop's block reads this one's postcondition, which can therefore be exact.
    pub fn enters_loop(&self, block: usize) -> bool {
        self.end(block).is_some_and(|place| self.loops[place].is_some_and(|it| it != block))
    }

    /// The blocks whose postconditions together hold at a place, for this reader or for any other.
    pub fn senders(&self, place: usize, reader: Option<usize>) -> Vec<usize> {
        match self.loops[place] {
            Some(own) if Some(own) != reader => vec![own],
            own => self.ending[place].iter().copied().filter(|&it| Some(it) != own).collect(),
        }
    }

    /// The blocks that read this one's postcondition.
    pub fn readers(&self, block: usize) -> Vec<usize> {
        let Some(place) = self.end(block) else { return Vec::new() };
        match self.loops[place] {
            Some(own) if own != block => vec![own],
            own => self.starting[place].iter().copied().filter(|&it| Some(it) != own).collect(),
        }
    }

    /// Each block's position in an order in which senders come before readers, but for cycles.
    pub fn ranks(&self) -> Vec<usize> {
        let (mut ranks, mut next) = (vec![0; self.count()], self.count());
        let entries: Vec<_> = (0..next).filter(|&block| self.start(block).is_none()).collect();
        let (mut stack, mut seen) = (vec![(None, entries)], vec![false; next]);
        while let Some((block, rest)) = stack.last_mut() {
            match rest.pop() {
                Some(reader) if std::mem::replace(&mut seen[reader], true) => {}
                Some(reader) => stack.push((Some(reader), self.readers(reader))),
                None => {
                    block.inspect(|&block| ranks[block] = next);
                    next = next.saturating_sub(1);
                    stack.pop();
                }
            }
        }
        ranks
    }

    /// The terms in single-assignment form: each computed value that a statement assigns becomes a
    /// new constant. Also gives the equations that define those.
    pub fn with_assignments(&self, pool: &mut Pool, terms: &[Term]) -> (Vec<Term>, Term) {
        let (mut images, mut equations) = (TermMap::default(), Vec::new());
        for term in pool.postorder(terms) {
            let Some(name) = self.assigned.get(&term) else { continue };
            let value = pool.substitute(term, &mut images);
            let constant = pool.fresh_constant(name, pool.sort(term).clone());
            equations.push(pool.eq(constant, value));
            images.insert(term, constant);
        }
        (
            terms.iter().map(|&term| pool.substitute(term, &mut images)).collect(),
            pool.and(equations),
        )
    }

    pub fn scope<'a>(&'a self, place: usize, terms: &'a [Term]) -> Scope<'a> {
        Scope { names: &self.names[place], terms }
    }

    pub fn at<'a>(&'a self, application: &'a Application) -> Scope<'a> {
        self.scope(application.predicate, &application.arguments)
    }

    pub fn parameters(&self, place: usize) -> Scope<'_> {
        self.scope(place, &self.system.predicates[place].parameters)
    }
}

/// Variables of different functions may have one name.
fn distinct(pool: &Pool, parameters: &[Term]) -> Vec<String> {
    let mut names = indexmap::IndexSet::new();
    for &parameter in parameters {
        let stem = stem(pool, parameter);
        if !names.insert(stem.to_string()) {
            names.insert(format!("{stem}~{}", names.len()));
        }
    }
    names.into_iter().collect()
}
