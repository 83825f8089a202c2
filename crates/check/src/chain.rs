//! The chain of proved steps from a formula to a simpler one.

use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use entail_solver::{Budget, Context};

use crate::certificate::{Claims, Shortcut};
use crate::{Certificate, Checker, Confirmers, Follower, Unproved, require};

/// With more, a solver searches through all their cases together.
const RULES_PER_CLAIM: usize = 12;

/// How a formula stands to the one before it, which always implies it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It implies the one before, once these variables take these values. A value may use the
    /// variables after it. With none, the two are equivalent.
    Exact {
        witnesses: Vec<(Term, Term)>,
    },
    Weaker,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub pass: &'static str,
    pub formula: Term,
    pub relation: Relation,
}

/// The way from a formula, by local rules, to one that is close to the next. It serves where the
/// solvers cannot prove a step whole.
#[derive(Clone, Debug, PartialEq)]
pub struct Detour {
    pub instances: Vec<Instance>,
    /// The equations by which variables were replaced.
    pub equations: Term,
    pub rewritten: Term,
}

/// A use of a rule. The checker proves the rule and puts the terms in, so the use follows from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub rule: Term,
    /// Constants of the rule, each with the term that it stands for.
    pub terms: Vec<(Term, Term)>,
}

/// Only a step that is proved gets in.
#[derive(Clone, Debug)]
pub struct Chain {
    pub(crate) input: Term,
    /// The variables that a witness may replace.
    dropped: TermSet,
    pub(crate) links: Vec<Link>,
    by: Confirmers,
}

/// What was proved in one go. All but its last step are kept only as a record of the passes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    steps: Vec<Step>,
    detour: Option<Detour>,
}

impl Step {
    pub fn equivalent(pass: &'static str, formula: Term) -> Step {
        Step { pass, formula, relation: Relation::Exact { witnesses: Vec::new() } }
    }

    pub fn witnesses(&self) -> &[(Term, Term)] {
        match &self.relation {
            Relation::Exact { witnesses } => witnesses,
            Relation::Weaker => &[],
        }
    }
}

fn combined<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Relation {
    let mut all = Vec::new();
    for step in steps {
        let Relation::Exact { witnesses } = &step.relation else { return Relation::Weaker };
        all.extend(witnesses);
    }
    Relation::Exact { witnesses: all }
}

/// The witnesses as one substitution, which also maps the subterms of their values.
pub fn composed(pool: &mut Pool, witnesses: &[(Term, Term)]) -> TermMap<Term> {
    let mut images = TermMap::default();
    for &(variable, value) in witnesses.iter().rev() {
        let value = pool.substitute(value, &mut images);
        images.insert(variable, value);
    }
    images
}

/// Whether a valid formula stays so when the first term is replaced by the second.
fn is_substitution(pool: &Pool, &(constant, term): &(Term, Term)) -> bool {
    let is_closed = |term| pool.loose_variables(term).is_empty();
    pool.as_variable(constant).is_some()
        && pool.sort(constant) == pool.sort(term)
        && is_closed(constant)
        && is_closed(term)
}

fn has_circuit(pool: &Pool, rule: Term) -> bool {
    use Op::*;
    pool.postorder(&[rule]).into_iter().any(|term| {
        let op = pool.op(term);
        matches!(op, BvMul | BvUdiv | BvUrem | BvSdiv | BvSrem | BvSmod | Float(_))
            || matches!(op, BvShl | BvLshr | BvAshr) && pool.value(pool.args(term)[1]).is_none()
    })
}

impl Chain {
    pub fn new(input: Term, dropped: TermSet) -> Chain {
        Chain { input, dropped, links: Vec::new(), by: Confirmers::Nobody }
    }

    pub fn output(&self) -> Term {
        self.steps().last().map_or(self.input, |step| step.formula)
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.links.iter().flat_map(|link| &link.steps)
    }

    /// Between the input and the output.
    pub fn relation(&self) -> Relation {
        combined(self.steps())
    }

    /// Adds the steps if Z3 proves the last of them from the output so far.
    pub fn extend(
        &mut self,
        context: &Context,
        pool: &mut Pool,
        steps: &[Step],
        detour: Option<Detour>,
        budget: &Budget,
    ) -> Result<(), Unproved> {
        let Some(last) = steps.last() else { return Ok(()) };
        let mut witnesses = steps.iter().flat_map(Step::witnesses);
        let may_go = |it: &(Term, Term)| self.dropped.contains(&it.0) && is_substitution(pool, it);
        require(witnesses.all(may_go), "Only dropped symbols are eliminated.")?;
        let is_within = pool.symbols(&[last.formula, self.input]) == pool.symbols(&[self.input]);
        require(is_within, "The output has only the input's symbols.")?;
        let mut uses = detour.iter().flat_map(|it| &it.instances).flat_map(|it| &it.terms);
        require(uses.all(|it| is_substitution(pool, it)), "Each instance comes from its rule.")?;

        let (link, mut claims) = (Link { steps: steps.to_vec(), detour }, Claims::default());
        link.claim(&mut claims, pool, ("before", self.output()), "after");
        Checker::interim(context, budget).prove(pool, claims, ())?;
        self.links.push(link);
        self.by = Confirmers::Z3;
        Ok(())
    }

    /// Has cvc5 look at the whole chain. If that refutes it, nothing is left but the input.
    pub fn conclude(
        &mut self,
        context: &Context,
        pool: &mut Pool,
        budget: &Budget,
    ) -> Result<(), Unproved> {
        self.conclude_after(Follower::default(), context, pool, budget)
    }

    /// As [`Chain::conclude`], with a head start.
    pub fn conclude_after(
        &mut self,
        follower: Follower,
        context: &Context,
        pool: &mut Pool,
        budget: &Budget,
    ) -> Result<(), Unproved> {
        if self.links.is_empty() {
            let claims = self.certificate(pool).claims;
            let unchanged = Checker::new(context, budget).prove(pool, claims, ());
            self.by = unchanged.map_or(Confirmers::Nobody, |it| it.certificate.by);
            return Ok(());
        }
        let seconded = follower.finish(pool, self, budget);
        self.by = seconded.inspect_err(|_| *self = Chain::new(self.input, TermSet::default()))?;
        Ok(())
    }

    pub fn certificate(&self, pool: &mut Pool) -> Certificate {
        self.certificate_from(pool, 0)
    }

    /// Of all but the first `skipped` links.
    pub(crate) fn certificate_from(&self, pool: &mut Pool, skipped: usize) -> Certificate {
        let unchanged = [Link { steps: vec![Step::equivalent("none", self.input)], detour: None }];
        let links = if self.links.is_empty() { &unchanged[..] } else { &self.links };
        let (mut claims, mut before) = (Claims::default(), ("input".to_string(), self.input));
        for (number, link) in (1..).zip(links) {
            let name =
                if number == links.len() { "output".to_string() } else { format!("step{number}") };
            if number > skipped {
                link.claim(&mut claims, pool, (&before.0, before.1), &name);
            }
            before = (name, link.steps[link.steps.len() - 1].formula);
        }
        Certificate { claims, by: self.by }
    }
}

impl Link {
    fn claim(&self, claims: &mut Claims, pool: &mut Pool, before: (&str, Term), new_name: &str) {
        let ((old_name, old), new) = (before, self.steps[self.steps.len() - 1].formula);
        claims.define(old_name, old);
        claims.define(new_name, new);
        match &self.detour {
            Some(detour) if detour.claim(claims, pool, before, (new_name, new)) => return,
            Some(_) => {}
            None => claims.claim(
                format!("{old_name} implies {new_name}."),
                pool.app(Op::Implies, &[old, new]),
            ),
        }
        let Relation::Exact { witnesses } = combined(&self.steps) else { return };
        let mut values = composed(pool, &witnesses);
        let instance = pool.substitute(old, &mut values);
        let proviso = if witnesses.is_empty() {
            ""
        } else {
            ", with terms put in for the eliminated symbols"
        };
        claims.claim(
            format!("{new_name} implies {old_name}{proviso}."),
            pool.app(Op::Implies, &[new, instance]),
        );
    }
}

impl Detour {
    /// Claims that `old` implies `new`. True if the claims give the converse too.
    fn claim(
        &self,
        claims: &mut Claims,
        pool: &mut Pool,
        (old_name, old): (&str, Term),
        (new_name, new): (&str, Term),
    ) -> bool {
        let both_ways = self.equations == Term::TRUE;
        let (op, relates) =
            if both_ways { (Op::Eq, "is equivalent to") } else { (Op::Implies, "implies") };
        let (stated, meet) =
            (pool.implies(old, self.equations), pool.app(op, &[self.rewritten, new]));
        // Alone, a rule's premises are solved away, so that its circuits need not be built.
        let rules = pool.and(self.instances.iter().map(|it| it.rule));
        let (heavy, light): (Vec<Term>, Vec<Term>) =
            pool.conjuncts(rules).into_iter().partition(|&rule| has_circuit(pool, rule));
        for rules in light.chunks(RULES_PER_CLAIM).chain(heavy.chunks(1)) {
            let rules = pool.and(rules.iter().copied());
            claims.shortcuts.push((rules, Shortcut::Congruence));
            claims.claim("These rewrite rules are valid.", rules);
        }
        if !both_ways {
            claims.claim(format!("{old_name} implies these equations."), stated);
        }
        claims.shortcuts.push((meet, Shortcut::Congruence));
        claims.claim(format!("What they make of {old_name} {relates} {new_name}."), meet);

        let used =
            |it: &Instance| pool.substitute(it.rule, &mut it.terms.iter().copied().collect());
        let instances: Vec<Term> = self.instances.iter().map(used).collect();
        let premises = pool.and(instances.into_iter().chain([stated, meet]));
        let conclusion = pool.app(op, &[old, new]);
        let inference = pool.implies(premises, conclusion);
        claims.shortcuts.push((inference, Shortcut::Skeleton));
        claims.claim(
            format!("By that and by instances of the rules, {old_name} {relates} {new_name}."),
            inference,
        );
        both_ways
    }
}
