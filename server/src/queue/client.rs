//! Who asks for a run.

use std::net::IpAddr;

/// A class shares an address, so each browser there also gives itself a name. Names cost nothing
/// to invent: they only divide what the address gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Client {
    pub address: IpAddr,
    /// A hash. All who give no name have the same.
    pub name: i64,
}

/// Something that gets a fair share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Account {
    Address(IpAddr),
    Client(Client),
}

impl Client {
    pub fn accounts(self) -> [Account; 2] {
        [Account::Address(self.address), Account::Client(self)]
    }
}
