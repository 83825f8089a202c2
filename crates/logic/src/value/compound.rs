//! Values of datatypes and of sequences. Sharing could make them huge, so each knows its extent.

use std::fmt;
use std::sync::Arc;

use crate::{Datatype, Member, Sort, Value, limits};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DataValue {
    constructor: u32,
    fields: Vec<Value>,
    datatype: Arc<Datatype>,
    extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SequenceValue {
    elements: Vec<Value>,
    element: Sort,
    extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Extent {
    size: usize,
    depth: usize,
}

impl Extent {
    const LEAF: Extent = Extent { size: 1, depth: 1 };

    fn above<'v>(parts: impl IntoIterator<Item = &'v Value>) -> Extent {
        parts.into_iter().map(Value::extent).fold(Extent::LEAF, |all, part| Extent {
            size: all.size.saturating_add(part.size),
            depth: all.depth.max(part.depth + 1),
        })
    }

    fn within_limits(self) -> Option<Extent> {
        (self.size <= limits::VALUE_SIZE && self.depth <= limits::VALUE_DEPTH).then_some(self)
    }
}

impl Value {
    /// `None` if it is too large to compute with.
    pub fn data(datatype: &Arc<Datatype>, constructor: u32, fields: Vec<Value>) -> Option<Value> {
        let (extent, datatype) = (Extent::above(&fields).within_limits()?, datatype.clone());
        Some(Value::Data(Arc::new(DataValue { constructor, fields, datatype, extent })))
    }

    /// Of a constructor without fields.
    pub fn constant(datatype: &Arc<Datatype>, constructor: u32) -> Value {
        let (fields, datatype, extent) = (Vec::new(), datatype.clone(), Extent::LEAF);
        Value::Data(Arc::new(DataValue { constructor, fields, datatype, extent }))
    }

    /// `None` if it is too large to compute with.
    pub fn sequence(element: &Sort, elements: Vec<Value>) -> Option<Value> {
        let (extent, element) = (Extent::above(&elements).within_limits()?, element.clone());
        Some(Value::Sequence(Arc::new(SequenceValue { elements, element, extent })))
    }

    pub fn empty(element: &Sort) -> Value {
        let (elements, element, extent) = (Vec::new(), element.clone(), Extent::LEAF);
        Value::Sequence(Arc::new(SequenceValue { elements, element, extent }))
    }

    pub fn as_elements(&self) -> Option<&[Value]> {
        if let Value::Sequence(sequence) = self { Some(&sequence.elements) } else { None }
    }

    /// Roughly the work of comparing or printing it.
    pub fn size(&self) -> usize {
        self.extent().size
    }

    fn extent(&self) -> Extent {
        match self {
            Value::Data(data) => data.extent,
            Value::Sequence(sequence) => sequence.extent,
            Value::Array(array) => Extent::above(array.entries().values().chain([array.default()])),
            Value::String(text) => Extent { size: 1 + text.len() / 8, depth: 1 },
            Value::Int(number) => Extent { size: 1 + number.bits() as usize / 64, depth: 1 },
            _ => Extent::LEAF,
        }
    }
}

impl DataValue {
    pub fn datatype(&self) -> &Arc<Datatype> {
        &self.datatype
    }

    pub fn constructor(&self) -> u32 {
        self.constructor
    }

    pub fn name(&self) -> &str {
        self.datatype.name_of(Member::Constructor(self.constructor))
    }

    pub fn fields(&self) -> &[Value] {
        &self.fields
    }
}

impl SequenceValue {
    pub fn element_sort(&self) -> &Sort {
        &self.element
    }

    pub fn elements(&self) -> &[Value] {
        &self.elements
    }
}

impl fmt::Display for DataValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.datatype.spelling(Member::Constructor(self.constructor));
        if self.fields.is_empty() {
            return f.write_str(&name);
        }
        write!(f, "({name}")?;
        self.fields.iter().try_for_each(|field| write!(f, " {field}"))?;
        f.write_str(")")
    }
}

impl fmt::Display for SequenceValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.elements[..] {
            [] => write!(f, "(as seq.empty (Seq {}))", self.element),
            [only] => write!(f, "(seq.unit {only})"),
            elements => {
                f.write_str("(seq.++")?;
                elements.iter().try_for_each(|element| write!(f, " (seq.unit {element})"))?;
                f.write_str(")")
            }
        }
    }
}
