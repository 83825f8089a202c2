//! Sorts that are known in part, and their unification. Where two conflict, both stay as they are.

use crate::{Sort, limits};

/// A class of expressions that have one sort.
pub(super) type Class = usize;

/// What a sort becomes if nothing fixes it. The greater wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leaning {
    /// Becomes an integer too. Only this one can still turn out to be Boolean.
    Any,
    Int,
    /// Real, for no other reason than a `/`.
    Quotient,
    Real,
    Bits,
}

#[derive(Clone)]
enum Shape {
    Open(Leaning),
    Scalar(Sort),
    Array(Class, Class),
    SameAs(Class),
}

#[derive(Default)]
pub(super) struct Sorts {
    shapes: Vec<Shape>,
}

impl Sorts {
    /// With what is still open decided by its leaning.
    pub fn sort_of(&mut self, class: Class) -> Sort {
        self.resolve(class, &mut { limits::BINDER_DEPTH })
    }

    /// The sort, if it is fixed and no array.
    pub fn scalar(&mut self, class: Class) -> Option<Sort> {
        let class = self.find(class);
        match &self.shapes[class] {
            Shape::Scalar(sort) => Some(sort.clone()),
            _ => None,
        }
    }

    /// `None` once the sort is fixed.
    pub fn leaning(&mut self, class: Class) -> Option<Leaning> {
        let class = self.find(class);
        match self.shapes[class] {
            Shape::Open(leaning) => Some(leaning),
            _ => None,
        }
    }

    pub fn array(&mut self, index: Class, element: Class) -> Class {
        self.add(Shape::Array(index, element))
    }

    /// `arrays_left` ends the search where an array is used as its own element.
    fn resolve(&mut self, class: Class, arrays_left: &mut usize) -> Sort {
        let class = self.find(class);
        match self.shapes[class].clone() {
            Shape::Scalar(sort) => sort,
            Shape::Array(index, element) if *arrays_left > 0 => {
                *arrays_left -= 1;
                Sort::array(self.resolve(index, arrays_left), self.resolve(element, arrays_left))
            }
            Shape::Open(Leaning::Quotient | Leaning::Real) => Sort::Real,
            Shape::Open(Leaning::Bits) => Sort::BitVec(32),
            _ => Sort::Int,
        }
    }

    fn add(&mut self, shape: Shape) -> Class {
        self.shapes.push(shape);
        self.shapes.len() - 1
    }

    pub fn open(&mut self, leaning: Leaning) -> Class {
        self.add(Shape::Open(leaning))
    }

    pub fn known(&mut self, sort: &Sort) -> Class {
        let shape = match sort {
            Sort::Array(parts) => Shape::Array(self.known(&parts.0), self.known(&parts.1)),
            _ => Shape::Scalar(sort.clone()),
        };
        self.add(shape)
    }

    pub fn fix(&mut self, class: Class, sort: &Sort) {
        self.all(&[class], sort);
    }

    pub fn all(&mut self, classes: &[Class], sort: &Sort) -> Class {
        let known = self.known(sort);
        classes.iter().for_each(|&class| self.unify(class, known));
        known
    }

    pub fn alike(&mut self, classes: &[Class], leaning: Leaning) -> Class {
        let common = self.open(leaning);
        classes.iter().for_each(|&class| self.unify(class, common));
        common
    }

    fn find(&mut self, start: Class) -> Class {
        let mut root = start;
        while let Shape::SameAs(next) = self.shapes[root] {
            root = next;
        }
        let mut class = start;
        while let Shape::SameAs(next) = &mut self.shapes[class] {
            class = std::mem::replace(next, root);
        }
        root
    }

    pub fn unify(&mut self, first: Class, second: Class) {
        let mut pending = vec![(first, second)];
        while let Some((a, b)) = pending.pop() {
            let (a, b) = (self.find(a), self.find(b));
            let (loser, winner) = match (&self.shapes[a], &self.shapes[b]) {
                _ if a == b => continue,
                (Shape::Open(leaning), Shape::Scalar(Sort::Bool))
                | (Shape::Scalar(Sort::Bool), Shape::Open(leaning))
                    if *leaning != Leaning::Any =>
                {
                    continue;
                }
                (Shape::Open(x), Shape::Open(y)) if x < y => (a, b),
                (_, Shape::Open(_)) => (b, a),
                (Shape::Open(_), _) => (a, b),
                (&Shape::Array(i, e), &Shape::Array(j, f)) => {
                    pending.extend([(i, j), (e, f)]);
                    (b, a)
                }
                _ => continue,
            };
            self.shapes[loser] = Shape::SameAs(winner);
        }
    }
}
