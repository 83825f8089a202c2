//! Says which parts of the input are gone from the output, and why. The reasons are found
//! afterwards and confirmed by the solver, so they hold whichever pass did the removing.

use entail_logic::{Op, Pool, Symbol, Term, TermMap, TermSet};
use entail_solver::{Budget, Context};

use crate::interpolate::contradicting;
use crate::rewrite::{atom_of, count_uses};
use crate::{Rewriter, Style};

const MOST_REMOVALS: usize = 40;
/// A longer list of causes explains nothing.
const MOST_CAUSES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removal {
    /// Gone wherever it stands in the input.
    pub part: Term,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// True wherever these are; with none, always.
    ImpliedBy(Vec<Term>),
    /// False wherever these are true; with none, always.
    Contradicts(Vec<Term>),
    /// A case of a disjunction that these other cases include.
    CoveredBy(Vec<Term>),
    /// It is about these symbols, which were projected away.
    Eliminated(Vec<Symbol>),
    /// These new atoms of the output speak for it.
    Recast(Vec<Term>),
    /// The whole formula has this truth.
    Constant(bool),
    /// No one cause was found, and nothing new speaks for it.
    Combined,
}

/// Something known where a part stands: a formula beside it, true in `and` or false in `or`.
type Neighbour = (Term, bool);

struct Explainer<'a> {
    context: &'a Context,
    pool: &'a mut Pool,
    budget: &'a Budget,
    input: Term,
    output: Term,
    uses: TermMap<usize>,
    /// Input formulas of which the output still has some atom.
    survivors: TermSet,
    /// The output's literals that the input lacks.
    newcomers: Vec<Term>,
    eliminated: Vec<Symbol>,
    visited: TermSet,
    removals: Vec<Removal>,
}

/// The first removed parts. One for which the solver finds no cause in time gets a plainer reason.
/// What was only reworded is not removed.
pub fn explain(
    context: &Context,
    pool: &mut Pool,
    input: Term,
    output: Term,
    dropped: &TermSet,
    budget: &Budget,
) -> Vec<Removal> {
    let left: TermSet = pool.constants(&[output]).into_iter().collect();
    let eliminated =
        dropped.difference(&left).filter_map(|&constant| pool.as_variable(constant)).collect();
    let survivors = self::survivors(pool, input, output);
    let (mut newcomers, familiar) = (pool.atoms(&[output]), self::survivors(pool, output, input));
    newcomers.retain(|atom| !familiar.contains(atom));
    let written: TermSet = pool.postorder(&[output]).into_iter().collect();
    for atom in &mut newcomers {
        *atom = pool.find(Op::Not, &[*atom]).filter(|it| written.contains(it)).unwrap_or(*atom);
    }
    let mut explainer = Explainer {
        newcomers,
        output,
        uses: count_uses(pool, &pool.postorder(&[input])),
        context,
        pool,
        budget,
        input,
        survivors,
        eliminated,
        visited: TermSet::default(),
        removals: Vec::new(),
    };
    explainer.visit(input, &mut Vec::new());
    explainer.removals
}

fn survivors(pool: &mut Pool, input: Term, output: Term) -> TermSet {
    let mut rewriter = Rewriter::new(pool, Style::default());
    let mut normal = TermMap::default();
    let mut key = |rewriter: &mut Rewriter, term| {
        let literal = rewriter.substitute(term, &mut normal);
        atom_of(rewriter.pool, literal).0
    };
    let is_atom = |pool: &Pool, term| pool.is_bool(term) && !pool.is_connective(term);
    let mut kept = rewriter.pool.postorder(&[output]);
    kept.retain(|&term| is_atom(rewriter.pool, term));
    let kept: TermSet = kept.into_iter().map(|atom| key(&mut rewriter, atom)).collect();
    let mut survivors = TermSet::default();
    for term in rewriter.pool.postorder(&[input]) {
        let survives = if is_atom(rewriter.pool, term) {
            kept.contains(&key(&mut rewriter, term))
        } else {
            rewriter.pool.args(term).iter().any(|arg| survivors.contains(arg))
        };
        survivors.extend(survives.then_some(term));
    }
    survivors
}

impl Explainer<'_> {
    fn visit(&mut self, term: Term, neighbours: &mut Vec<Neighbour>) {
        if self.removals.len() == MOST_REMOVALS || !self.visited.insert(term) {
            return;
        }
        let op = self.pool.op(term);
        let is_whole = op == Op::And && neighbours.is_empty()
            || term == self.input && !self.survivors.is_empty();
        let is_gone = |part: &Term| !self.survivors.contains(part);
        // A dead branch may share atoms with the live ones, which is why those survive.
        let may_be_dead =
            matches!(op, Op::And | Op::Or) && self.pool.flatten(op, term).iter().any(is_gone);
        let is_gone = is_gone(&term);
        if (is_gone || may_be_dead)
            && !is_whole
            && term.as_bool().is_none()
            && !self.budget.is_spent()
            && let Some(reason) = self.reason(term, neighbours)
            && (is_gone && self.uses.get(&term) <= Some(&1)
                || self.holds_everywhere(term, &reason, is_gone))
        {
            self.removals.push(Removal { part: term, reason });
            return;
        }
        if is_gone
            && term.as_bool().is_none()
            && !self.pool.is_connective(atom_of(self.pool, term).0)
        {
            let reason = self.plain_reason(term);
            return self.removals.push(Removal { part: term, reason });
        }
        let depth = neighbours.len();
        match (op, self.pool.args(term).to_vec().as_slice()) {
            (Op::And | Op::Or, _) => {
                let operands = self.pool.flatten(op, term);
                neighbours.extend(operands.iter().map(|&operand| (operand, op == Op::And)));
                for (position, &operand) in operands.iter().enumerate() {
                    let (silent, own) = ((Term::TRUE, true), neighbours[depth + position]);
                    neighbours[depth + position] = silent;
                    let explained = self.removals.len();
                    self.visit(operand, neighbours);
                    // Two parts must not explain each other away.
                    let is_gone = self.removals.len() > explained;
                    neighbours[depth + position] = if is_gone { silent } else { own };
                }
            }
            (Op::Not | Op::Xor | Op::Eq | Op::Distinct, operands)
                if self.pool.is_connective(term) =>
            {
                operands.iter().for_each(|&operand| self.visit(operand, neighbours));
            }
            (Op::Implies | Op::Ite, [condition, branches @ ..]) if self.pool.is_bool(term) => {
                self.visit(*condition, neighbours);
                for (&branch, truth) in branches.iter().zip([true, false]) {
                    neighbours
                        .push((if truth { *condition } else { self.pool.not(*condition) }, true));
                    self.visit(branch, neighbours);
                    neighbours.pop();
                }
            }
            _ => {}
        }
        neighbours.truncate(depth);
    }

    /// What its neighbours decide in one place may be needed in another.
    fn holds_everywhere(&mut self, part: Term, reason: &Reason, is_gone: bool) -> bool {
        let truth = match reason {
            Reason::Eliminated(_) => return is_gone,
            Reason::ImpliedBy(_) if is_gone || self.pool.op(part) == Op::Or => true,
            Reason::Contradicts(_) if is_gone || self.pool.op(part) == Op::And => false,
            Reason::CoveredBy(_) if is_gone => false,
            _ => return false,
        };
        let mut images = TermMap::from_iter([(part, Term::from_bool(truth))]);
        let without = self.pool.substitute(self.input, &mut images);
        let differs = self.pool.app(Op::Xor, &[self.input, without]);
        contradicting(self.context, self.pool, &[], differs, &self.budget.share(0.5)).is_ok()
    }

    fn projection(&self, part: Term) -> Option<Reason> {
        let mut symbols = self.pool.symbols(&[part]);
        symbols.retain(|symbol| self.eliminated.contains(symbol));
        (!symbols.is_empty()).then_some(Reason::Eliminated(symbols))
    }

    fn plain_reason(&self, atom: Term) -> Reason {
        let symbols = self.pool.symbols(&[atom]);
        let is_akin =
            |&other: &Term| self.pool.symbols(&[other]).iter().any(|it| symbols.contains(it));
        let heirs = self.newcomers.iter().copied().take(MOST_REMOVALS).filter(is_akin);
        let heirs: Vec<Term> = heirs.take(MOST_CAUSES).collect();
        self.projection(atom).unwrap_or(match self.output.as_bool() {
            Some(truth) => Reason::Constant(truth),
            None if heirs.is_empty() => Reason::Combined,
            None => Reason::Recast(heirs),
        })
    }

    fn reason(&mut self, part: Term, neighbours: &[Neighbour]) -> Option<Reason> {
        if let Some(reason) = self.projection(part) {
            return Some(reason);
        }
        let fact =
            |&(formula, truth): &Neighbour| if truth { formula } else { self.pool.not(formula) };
        let facts: Vec<Term> = neighbours.iter().map(fact).collect();
        let negated = self.pool.not(part);
        let causes = |claim: Term| {
            let causes =
                contradicting(self.context, self.pool, &facts, claim, &self.budget.share(0.5)).ok();
            // Causes that clash among themselves imply anything.
            let clash = |causes: &[Term]| {
                causes.len() > 1
                    && contradicting(
                        self.context,
                        self.pool,
                        causes,
                        Term::TRUE,
                        &self.budget.share(0.5),
                    )
                    .is_ok()
            };
            let own = atom_of(self.pool, part).0;
            let is_circular = |&cause: &Term| {
                self.pool.is_connective(atom_of(self.pool, cause).0)
                    && self.pool.atoms(&[cause]).contains(&own)
            };
            causes.filter(|causes| {
                causes.len() <= MOST_CAUSES && !causes.iter().any(is_circular) && !clash(causes)
            })
        };
        if let Some(causes) = causes(negated) {
            return Some(Reason::ImpliedBy(causes));
        }
        let causes = causes(part)?;
        let case = |cause: &Term| {
            facts.iter().zip(neighbours).find(|&(fact, (_, truth))| fact == cause && !truth)
        };
        let cases: Option<Vec<Term>> =
            causes.iter().map(|cause| case(cause).map(|(_, &(case, _))| case)).collect();
        Some(
            cases
                .filter(|cases| !cases.is_empty())
                .map_or(Reason::Contradicts(causes), Reason::CoveredBy),
        )
    }
}
