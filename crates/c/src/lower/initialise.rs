//! Initialisers, with their designators and omitted braces; strings and compound literals.

use std::collections::BTreeMap;
use std::rc::Rc;

use entail_logic::{Fault, Span};

use super::place::Place;
use super::types::Type;
use super::{Lowered, Lowering, Origin, Value};
use crate::automaton::{Expr, Scalar};
use crate::syntax::{Designator, Expression, Form, Initialiser, TypeName};

const CHAR: Scalar = Scalar::Int { bits: 8, signed: true };

/// The positions of the fields and elements that lead to a part of an object.
type Path = Vec<u64>;

enum Source<'e> {
    Expression(&'e Expression),
    Byte(u8),
}

/// What an initialiser gives to which parts. All others are zero.
#[derive(Default)]
pub(super) struct Plan<'e>(BTreeMap<Path, Source<'e>>);

impl Plan<'_> {
    pub fn has_effects(&self) -> bool {
        self.0.values().any(|source| matches!(source, Source::Expression(it) if it.has_effects))
    }

    pub fn is_literal(&self) -> bool {
        let is_literal = |it: &Expression| matches!(it.form, Form::Constant(_));
        self.0.values().all(|source| matches!(source, Source::Expression(it) if is_literal(it)))
    }

    /// Forgets what was given to a part, since a later initialiser overrides it.
    fn forget(&mut self, path: &Path) {
        // As in gcc, a struct that was copied whole is dropped when one of its fields is named.
        (0..path.len()).for_each(|length| _ = self.0.remove(&path[..length]));
        let later = self.0.range(path.clone()..).map(|entry| entry.0);
        for inner in later.take_while(|it| it.starts_with(path)).cloned().collect::<Vec<_>>() {
            self.0.remove(&inner);
        }
    }
}

/// The string that initialises an array of characters, with or without braces.
fn string_for<'e>(ty: &Type, initialiser: &'e Initialiser) -> Option<&'e [u8]> {
    let Type::Array(element, _) = ty else { return None };
    let single = match initialiser {
        Initialiser::List(entries, _) if entries.len() == 1 && entries[0].0.is_empty() => {
            &entries[0].1
        }
        _ => initialiser,
    };
    match single {
        Initialiser::Single(Expression { form: Form::Text(bytes), .. }) => {
            element.is_stored_like(&Type::Arithmetic(CHAR)).then_some(bytes)
        }
        _ => None,
    }
}

impl Lowering<'_> {
    /// Also gives an array without a length the one that its initialiser implies.
    pub(super) fn plan<'e>(
        &mut self,
        ty: &mut Type,
        initialiser: Option<&'e Initialiser>,
    ) -> Lowered<Option<Plan<'e>>> {
        let Some(initialiser) = initialiser else { return Ok(None) };
        let mut plan = Plan::default();
        let count = self.plan_part(ty, initialiser, Vec::new(), &mut plan)?;
        if let Type::Array(_, length @ None) = ty
            && count > 0
        {
            *length = Some(count);
        }
        Ok(Some(plan))
    }

    /// Returns how many of the direct parts of `ty` the initialiser spans.
    fn plan_part<'e>(
        &mut self,
        ty: &Type,
        initialiser: &'e Initialiser,
        path: Path,
        plan: &mut Plan<'e>,
    ) -> Lowered<u64> {
        plan.forget(&path);
        if let Some(bytes) = string_for(ty, initialiser) {
            for (at, &byte) in (0..).zip(bytes).filter(|&(at, _)| self.part(ty, at).is_some()) {
                plan.0.insert([&path[..], &[at]].concat(), Source::Byte(byte));
            }
            return Ok(bytes.len() as u64);
        }
        let (entries, span) = match initialiser {
            Initialiser::Single(_) if matches!(ty, Type::Array(..)) => {
                return Err(Fault::new(initialiser.span(), "an array's initialiser needs braces"));
            }
            Initialiser::Single(expression) => {
                plan.0.insert(path, Source::Expression(expression));
                return Ok(0);
            }
            Initialiser::List(entries, span) => (entries, *span),
        };
        self.extent(if let Type::Array(element, _) = ty { element } else { ty }, span)?;
        if let (Some(_), [(_, only)]) = (ty.scalar(), &entries[..]) {
            return self.plan_part(ty, only, path, plan);
        }
        // The aggregates around the next part, and its position in each.
        let (mut cursor, mut count) = (vec![(ty.clone(), 0)], 0);
        for (designators, entry) in entries {
            let span = entry.span();
            if !designators.is_empty() {
                cursor = self.designate(ty, designators, span)?;
            }
            let part = self.next_part(&mut cursor, entry, span)?;
            let inner = path.iter().copied().chain(cursor.iter().map(|level| level.1)).collect();
            self.plan_part(&part, entry, inner, plan)?;
            count = count.max(cursor[0].1.saturating_add(1));
            cursor.last_mut().into_iter().for_each(|level| level.1 = level.1.saturating_add(1));
        }
        Ok(count)
    }

    fn part(&self, ty: &Type, position: u64) -> Option<Type> {
        match ty {
            Type::Array(element, length) => {
                length.is_none_or(|length| position < length).then(|| Type::clone(element))
            }
            Type::Struct(id) => {
                self.layouts[*id].fields.get(position as usize).map(|field| field.ty.clone())
            }
            _ => None,
        }
    }

    fn designate(
        &mut self,
        ty: &Type,
        designators: &[Designator],
        span: Span,
    ) -> Lowered<Vec<(Type, u64)>> {
        let (mut cursor, mut ty) = (Vec::new(), ty.clone());
        for designator in designators {
            let position = match (designator, &ty) {
                (Designator::Field(name), Type::Struct(id)) => {
                    self.layouts[*id].positions.get(name).map(|&at| at as u64)
                }
                (Designator::Index(index), Type::Array(..)) => {
                    self.constant(index)?.try_into().ok()
                }
                _ => None,
            };
            let found = position.and_then(|position| Some((position, self.part(&ty, position)?)));
            let (position, part) = found.ok_or_else(|| {
                Fault::new(span, "there is no such field or element to initialise")
            })?;
            cursor.push((std::mem::replace(&mut ty, part), position));
        }
        Ok(cursor)
    }

    /// Moves the cursor out of full aggregates, and into those whose braces are omitted.
    fn next_part(
        &mut self,
        cursor: &mut Vec<(Type, u64)>,
        entry: &Initialiser,
        span: Span,
    ) -> Lowered<Type> {
        while let Some((whole, position)) = cursor.last() {
            let Some(part) = self.part(whole, *position) else {
                cursor.pop();
                cursor.last_mut().into_iter().for_each(|level| level.1 += 1);
                continue;
            };
            let takes_it = match (&part, entry) {
                (Type::Array(..), Initialiser::Single(_)) => string_for(&part, entry).is_some(),
                (Type::Struct(_), Initialiser::Single(expression)) => {
                    !matches!(expression.form, Form::Text(_))
                        && *self.unevaluated(|this| this.operand(expression))?.ty() == part
                }
                _ => true,
            };
            if takes_it {
                return Ok(part);
            }
            cursor.push((part, 0));
        }
        Err(Fault::new(span, "there are more initialisers than the object has parts"))
    }

    pub(super) fn initialise(&mut self, place: &Place, plan: Plan, span: Span) -> Lowered<()> {
        let covers_all = plan.0.contains_key(&Path::new())
            || self.extent(&place.ty, span).is_ok_and(|all| all.cells == plan.0.len() as u64);
        if covers_all {
            self.fill_arrays(place, span)?
        } else {
            self.zero(place, span)?
        }
        for (path, source) in plan.0 {
            let mut part = place.clone();
            for position in path {
                part = match part.ty {
                    Type::Struct(id) => part.field(&self.layouts[id].fields[position as usize]),
                    _ => self.element(&part, Expr::constant(Scalar::INT, position), span)?,
                };
            }
            let (value, span) = match source {
                Source::Expression(expression) => (self.value(expression)?, expression.span),
                Source::Byte(byte) => (Value::number(Expr::constant(CHAR, byte.into())), span),
            };
            self.assign(&part, value, false, span)?;
        }
        Ok(())
    }

    pub(super) fn string(&mut self, bytes: &[u8], span: Span) -> Lowered<Place> {
        let ty = Type::Array(Rc::new(Type::Arithmetic(CHAR)), Some(bytes.len() as u64));
        if let Some(known) = self.memory.literals.get(bytes) {
            return Ok(Place::in_memory(ty, known.clone()));
        }
        let address = self.next_literal_address();
        let place = Place::in_memory(ty, address.clone());
        if !self.body.unevaluated {
            self.memory.literals.insert(bytes.to_vec(), address);
            let plan =
                Plan((0..).zip(bytes).map(|(at, &byte)| (vec![at], Source::Byte(byte))).collect());
            self.at_startup(|this| {
                this.begin_lifetime(&place, span)?;
                this.initialise(&place, plan, span)
            })?;
        }
        Ok(place)
    }

    pub(super) fn compound_literal(
        &mut self,
        name: &TypeName,
        list: &Initialiser,
    ) -> Lowered<Place> {
        let (mut ty, span) = (self.type_name(name)?, list.span());
        let plan = self.plan(&mut ty, Some(list))?.unwrap_or_default();
        self.extent(&ty, span)?;
        let place = self.object(None, Some(std::ptr::from_ref(name) as Origin), ty, false);
        let known = self.body.objects.clone();
        self.begin_local(&place, span)?;
        // A run may pass it by, so the end of the scope cannot tell whether it was made.
        self.body.objects = known;
        self.initialise(&place, plan, span).map(|()| place)
    }
}
