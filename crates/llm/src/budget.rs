//! The daily budget, and the book in which spending is kept.

use std::sync::{Mutex, PoisonError};

/// What may be spent in a day.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub requests: u64,
    pub tokens: Option<u64>,
}

/// Days count from 1970, in UTC.
pub trait Ledger: Send + Sync {
    /// Books one request and these tokens if the day's totals then stay within the allowance, all
    /// in one step. `None` if the book cannot be written.
    fn book(&self, day: u64, tokens: u64, allowance: Allowance) -> Option<bool>;

    /// Replaces an estimate that was booked by the service's count.
    fn correct(&self, day: u64, booked: u64, counted: u64);
}

/// Lasts as long as the process.
#[derive(Default)]
pub struct InMemory(Mutex<Spent>);

#[derive(Default)]
struct Spent {
    day: u64,
    requests: u64,
    tokens: u64,
}

impl Ledger for InMemory {
    fn book(&self, day: u64, tokens: u64, allowance: Allowance) -> Option<bool> {
        let mut spent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if day > spent.day {
            *spent = Spent { day, ..Spent::default() };
        }
        let total = spent.tokens + tokens;
        let fits = spent.requests < allowance.requests
            && allowance.tokens.is_none_or(|most| total <= most);
        if fits {
            (spent.requests, spent.tokens) = (spent.requests + 1, total);
        }
        Some(fits)
    }

    fn correct(&self, day: u64, booked: u64, counted: u64) {
        let mut spent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if day == spent.day {
            spent.tokens = (spent.tokens + counted).saturating_sub(booked);
        }
    }
}
