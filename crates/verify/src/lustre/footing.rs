//! A proof that assumes what other nodes claim counts only once those claims are proved.

use std::collections::HashSet;

use entail_lustre::Main;

/// From each main node and whether all its claims have proofs: for each, a node that it rests on
/// and that is not proved, be it only because that in turn rests on such a node.
pub fn unproved_footings<'a>(mains: &[(&'a Main, bool)]) -> Vec<Option<&'a str>> {
    let mut sound: HashSet<&str> = mains.iter().map(|(main, _)| main.name.as_str()).collect();
    let unproved = |main: &'a Main, sound: &HashSet<&str>| {
        main.rests_on.iter().map(String::as_str).find(|name| !sound.contains(name))
    };
    loop {
        let count = sound.len();
        for &(main, is_proved) in mains {
            if !is_proved || unproved(main, &sound).is_some() {
                sound.remove(main.name.as_str());
            }
        }
        if sound.len() == count {
            return mains.iter().map(|&(main, _)| unproved(main, &sound)).collect();
        }
    }
}
