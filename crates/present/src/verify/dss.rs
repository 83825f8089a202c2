//! The messages of summary synthesis in words, and as a file.

use easy_ext::ext;
use entail_api::{DssDetails, DssMessage, DssMessageKind, DssTotals, Trim};
use indexmap::IndexMap;
use serde_json::json;

use crate::{Figure, counted};

const STATE: &str = "state0.org.sosy_lab.cpachecker.cpa.predicate.PredicateAbstractState";

#[ext(DssDetailsExt)]
pub impl DssDetails {
    /// The recorded messages as they were sent, one to a line, for `trim`.
    fn json_lines(&self) -> String {
        let line =
            |(number, message): (usize, &DssMessage)| format!("{}\n", as_json(message, number));
        self.messages.iter().enumerate().map(line).collect()
    }

    fn sentence(&self) -> String {
        let DssTotals { bytes_before, bytes_sent, .. } = self.totals;
        let trimmed = match self.trim {
            Trim::Off => String::new(),
            Trim::Exact => format!(", trimmed from {bytes_before}"),
        };
        format!(
            "{} sent {} of {} in all{trimmed}.",
            counted(self.blocks.len(), "block"),
            counted(self.totals.messages() as usize, "message"),
            counted(bytes_sent as usize, "byte"),
        )
    }

    fn figures(&self) -> [Figure; 2] {
        [
            Figure { label: "Messages", unit: "", value: self.totals.messages() as f64 },
            Figure { label: "Bytes sent", unit: "", value: self.totals.bytes_sent as f64 },
        ]
    }
}

/// Laid out like CPAchecker's, for `trim`. CPAchecker itself would need C types and a `pts`.
fn as_json(message: &DssMessage, number: usize) -> serde_json::Value {
    let indexed = message.sent_live().iter().filter_map(|symbol| symbol.rsplit_once('@'));
    let ssa: IndexMap<_, _> = indexed.map(|(name, at)| (name, format!("{at} auto"))).collect();
    let kind = match message.kind {
        DssMessageKind::Postcondition => "POST_CONDITION",
        DssMessageKind::Violation => "VIOLATION_CONDITION",
    };
    json!({
        "header": {
            "senderId": format!("B{}", message.from),
            "messageType": kind,
            "timestamp": message.microseconds.saturating_mul(1000).to_string(),
            "identifier": number.to_string(),
        },
        "content": {
            "states": "1",
            format!("{STATE}.state"): message.sent(),
            format!("{STATE}.ssa"): json!(ssa).to_string(),
        },
    })
}
