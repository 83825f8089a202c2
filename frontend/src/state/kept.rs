//! Typed work that outlives its view, for as long as the page is open.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use leptos::prelude::*;

thread_local! {
    static KEPT: RefCell<BTreeMap<u64, Rc<dyn Any>>> = RefCell::default();
}

/// The same signal for the same key. It holds `initial` until it is first changed.
pub fn kept<T: Send + Sync + 'static>(key: &[&str], initial: T) -> RwSignal<T> {
    let entry = entry(key, Rc::new(ArcRwSignal::new(initial)));
    entry.downcast_ref::<ArcRwSignal<T>>().expect("a key has one type").clone().into()
}

fn entry(key: &[&str], initial: Rc<dyn Any>) -> Rc<dyn Any> {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    KEPT.with_borrow_mut(|kept| kept.entry(hasher.finish()).or_insert(initial).clone())
}
