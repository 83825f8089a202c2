//! Bounds the parts of a formula one by one, and puts their bounds and their models together.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use entail_check::{Checker, Unproved, printed_values};
use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context};

use crate::parts::{Part, Span};
use crate::search::{Offer, Values, climb_all, quantified_time};
use crate::{Bounds, Extreme, Ledger, Limit, Objective, Shape, Template, Tightness};

/// Of the time that is left: all parts, and one that is not the last.
const PARTS_SHARE: f64 = 0.9;
const PART_SHARE: f64 = 0.5;

pub(crate) struct Whole<'a> {
    pub context: &'a Context,
    pub formula: Term,
    pub templates: &'a [Template],
    /// A model of the formula.
    pub first: &'a Values,
    pub budget: &'a Budget,
}

/// For the position of an extreme, the models of parts that together attain it.
type Attaining = BTreeMap<usize, Vec<Values>>;

impl Whole<'_> {
    pub fn bound(
        &self,
        pool: &mut Pool,
        parts: &[Part],
        spans: &[Span],
        offer: Offer,
    ) -> Result<Bounds, Unproved> {
        let groups = pool.and(parts.iter().map(|part| part.formula));
        let checker = Checker::interim(self.context, self.budget);
        let implied = checker.implication(pool, ("formula", self.formula), ("groups", groups))?;
        let extremes = vec![Extreme::default(); 2 * self.templates.len()];
        let mut found = Bounds { extremes, certificate: implied.certificate().clone() };

        let mut order: Vec<&Part> = parts.iter().filter(|it| !it.templates.is_empty()).collect();
        order.sort_by_cached_key(|part| std::cmp::Reverse(pool.size(part.formula)));
        let (time, mut models) = (self.budget.share(PARTS_SHARE), Vec::new());
        while let Some(part) = order.pop().filter(|_| !time.is_spent()) {
            let time = time.share(if order.is_empty() { 1.0 } else { PART_SHARE });
            let own: Vec<Template> =
                part.templates.iter().map(|&it| self.templates[it].clone()).collect();
            let ledger = Ledger::named(self.context, ("group", part.formula));
            let bounds = climb_all(pool, ledger, &own, self.first, &time, &mut |_, _, _| {});
            found.certificate.append(&bounds.certificate);
            let positions = part.templates.iter().flat_map(|it| [2 * it, 2 * it + 1]);
            let mut attained = Vec::new();
            for (position, Extreme { limit, tightness, model }) in positions.zip(bounds.extremes) {
                // A bound counts as attained only once it has a model of the whole formula.
                let tightness = if model.is_some() { Tightness::Unknown } else { tightness };
                found.extremes[position] = Extreme { limit, tightness, model: None };
                attained.extend(model.map(|model| (position, model)));
            }
            models.push(attained);
            offer(pool, &found.extremes, &found.certificate);
        }
        let own: HashMap<usize, Values> = models.iter().flatten().cloned().collect();
        let mut attaining = side_by_side(&models);
        self.add_up(pool, spans, &mut found);
        for (position, ends) in spans.iter().flat_map(|span| self.ends(span)) {
            let both = ends.iter().map(|it| own.get(it).cloned()).collect::<Option<_>>();
            attaining.extend(both.map(|both| (position, both)));
        }
        self.attain(pool, attaining, &mut found.extremes);
        self.approach(pool, parts, spans, &mut found);
        Ok(found)
    }

    fn objective(&self, position: usize) -> Objective<'_> {
        self.templates[position / 2].objectives()[position % 2]
    }

    /// For both ends of the term: its position, and those of the two extremes whose sum it is.
    fn ends(&self, &Span { template, summands: [x, y] }: &Span) -> [(usize, [usize; 2]); 2] {
        let turned = usize::from(matches!(self.templates[template].shape, Shape::Difference(..)));
        [0, 1].map(|end| (2 * template + end, [2 * x.1 + end, 2 * y.1 + (end ^ turned)]))
    }

    /// Proves the bounds of the spans from those of their variables.
    fn add_up(&self, pool: &mut Pool, spans: &[Span], found: &mut Bounds) {
        let (mut sums, mut known) = (Vec::new(), Vec::new());
        for (position, ends) in spans.iter().flat_map(|span| self.ends(span)) {
            if let [Some(a), Some(b)] = ends.map(|it| found.extremes[it].limit.as_ref()) {
                known.extend(
                    ends.into_iter()
                        .zip([a, b])
                        .map(|(it, limit)| self.objective(it).within(pool, limit)),
                );
                sums.push((
                    position,
                    Limit { value: &a.value + &b.value, strict: a.strict || b.strict },
                ));
            }
        }
        let mut ledger = Ledger::named(self.context, ("bounds", pool.and(known)));
        let bounds: Vec<_> = sums.iter().map(|(it, limit)| (self.objective(*it), limit)).collect();
        if !bounds.is_empty() && ledger.bounds(pool, &bounds, self.budget).is_ok() {
            found.certificate.append(&ledger.certificate);
            sums.into_iter().for_each(|(it, limit)| found.extremes[it].limit = Some(limit));
        }
    }

    /// Each combination of models is evaluated on the whole formula.
    fn attain(&self, pool: &mut Pool, attaining: Attaining, extremes: &mut [Extreme]) {
        let mut merged: HashMap<Vec<_>, Option<Values>> = HashMap::new();
        for (position, models) in attaining {
            let merge = || {
                let mut values = (**self.first).clone();
                let others = models.iter().filter(|it| !Rc::ptr_eq(it, self.first));
                values.extend(others.flat_map(|it| (**it).clone()));
                let checked =
                    printed_values(self.context, pool, self.formula, &values, self.budget);
                checked.is_ok().then(|| Rc::new(values))
            };
            let model = merged.entry(models.iter().map(Rc::as_ptr).collect()).or_insert_with(merge);
            let extreme = &mut extremes[position];
            if let Some((model, limit)) = model.as_ref().zip(extreme.limit.as_ref())
                && self.objective(position).value(model).as_ref() == Some(&limit.value)
            {
                (extreme.tightness, extreme.model) = (Tightness::Attained, Some(model.clone()));
            }
        }
    }

    /// Where an end of a variable is only approached, so may be that of a span.
    fn approach(&self, pool: &mut Pool, parts: &[Part], spans: &[Span], found: &mut Bounds) {
        for span in spans {
            let both = pool.and(span.summands.map(|(part, _)| parts[part].formula));
            let mut ledger = Ledger::named(self.context, ("groups", both));
            for (position, ends) in self.ends(span) {
                let is_likely =
                    ends.iter().any(|&it| found.extremes[it].tightness == Tightness::Approached);
                let (extreme, time) = (&mut found.extremes[position], quantified_time(self.budget));
                if is_likely
                    && !time.is_spent()
                    && ledger
                        .approached(pool, self.objective(position), extreme.limit.as_ref(), &time)
                        .is_ok()
                {
                    extreme.tightness = Tightness::Approached;
                }
            }
            found.certificate.append(&ledger.certificate);
        }
    }
}

/// The first models of all parts make one model, the second ones another, and so on. So there are only
/// as many as one part has.
fn side_by_side(parts: &[Vec<(usize, Values)>]) -> Attaining {
    let (mut rows, mut ranks) = (Vec::<Vec<Values>>::new(), Vec::new());
    for part in parts {
        let mut seen = HashMap::new();
        for (position, model) in part {
            let next = seen.len();
            let rank = *seen.entry(Rc::as_ptr(model)).or_insert(next);
            if rank == next {
                rows.resize(rows.len().max(rank + 1), Vec::new());
                rows[rank].push(model.clone());
            }
            ranks.push((*position, rank));
        }
    }
    ranks.into_iter().map(|(position, rank)| (position, rows[rank].clone())).collect()
}
