//! The sentences on evidence that the jobs share.

const CERTIFIED: &str =
    "A fresh solver answered `unsat` to every check of the certificate, which is at the link.";
pub const EVALUATED: &str = "Each model was confirmed by evaluation.";

pub fn carried(has_certificate: bool, other: Option<&'static str>) -> Vec<&'static str> {
    has_certificate.then_some(CERTIFIED).into_iter().chain(other).collect()
}
