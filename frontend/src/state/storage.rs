//! Values kept in this browser's local storage, which may be full or switched off.

use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

use crate::bridge::on_server;

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

/// Servers under two base paths of one host share the storage, but not their runs.
fn name(key: &str) -> String {
    format!("entail{}.{key}", on_server(""))
}

pub fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    let json = storage()?.get_item(&name(key)).ok()??;
    serde_json::from_str(&json).ok()
}

/// Says whether the value was kept.
pub fn save<T: Serialize>(key: &str, value: &T) -> bool {
    let (Some(storage), Ok(json)) = (storage(), serde_json::to_string(value)) else { return false };
    storage.set_item(&name(key), &json).is_ok()
}
