//! Keeps the language model's daily spending in the store.

use std::sync::Arc;

use entail_llm::{Allowance, Ledger};
use tokio::runtime::Handle;

use crate::store::Store;

/// For threads outside the runtime.
pub struct StoredLedger {
    pub store: Arc<Store>,
    pub runtime: Handle,
}

impl Ledger for StoredLedger {
    fn book(&self, day: u64, tokens: u64, allowance: Allowance) -> Option<bool> {
        let booked = self.runtime.block_on(self.store.book_request(day, tokens, allowance));
        booked.inspect_err(|error| tracing::error!("cannot book a model's request: {error:#}")).ok()
    }

    fn correct(&self, day: u64, booked: u64, counted: u64) {
        if let Err(error) = self.runtime.block_on(self.store.correct_tokens(day, booked, counted)) {
            tracing::error!("cannot book a model's tokens: {error:#}");
        }
    }
}
