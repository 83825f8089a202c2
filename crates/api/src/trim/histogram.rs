//! Counts of values in fixed buckets.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Histogram {
    /// The greatest value of each bucket, ascending.
    pub bounds: Vec<f64>,
    /// For each bucket, and then for the values above them all. Not cumulative.
    pub counts: Vec<u64>,
    pub sum: f64,
    pub max: f64,
}

impl Histogram {
    pub fn new(bounds: &[f64]) -> Histogram {
        Histogram { bounds: bounds.to_vec(), counts: vec![0; bounds.len() + 1], sum: 0.0, max: 0.0 }
    }
}
