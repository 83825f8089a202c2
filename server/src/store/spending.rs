//! What the language model has been asked on each day.

use anyhow::Result;
use entail_llm::Allowance;

use super::{Change, Need, Statement, Store};

impl Store {
    /// Books a request to the language model, unless the day's allowance has no room for it.
    pub async fn book_request(&self, day: u64, tokens: u64, allowance: Allowance) -> Result<bool> {
        let booking = Statement::new(
            "INSERT INTO model_spending
             SELECT ?1, 1, ?2 WHERE 1 <= ?3 AND ?2 <= ?4
             ON CONFLICT (day) DO UPDATE SET requests = requests + 1, tokens = tokens + ?2
             WHERE requests < ?3 AND tokens + ?2 <= ?4",
        );
        let numbers = [day, tokens, allowance.requests, allowance.tokens.unwrap_or(u64::MAX)];
        let booking = numbers.into_iter().map(capped).fold(booking, Statement::bind);
        Ok(self.writer.write(Change::new(Need::Nothing, [booking])).await?.rows == 1)
    }

    pub async fn correct_tokens(&self, day: u64, booked: u64, counted: u64) -> Result<()> {
        let sql = "UPDATE model_spending SET tokens = max(0, tokens + ?) WHERE day = ?";
        let correction =
            Statement::new(sql).bind(capped(counted) - capped(booked)).bind(capped(day));
        self.writer.write(Change::new(Need::Nothing, [correction])).await.map(drop)
    }
}

fn capped(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}
