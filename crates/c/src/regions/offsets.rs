//! What is known of where a pointer points within its object.

/// The offsets `first + j * step + k * period`, for all integers `k`, and all `j` that keep
/// `first + j * step` within the window. So `a[k].b[j]` is known to miss the other members of `a[k]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Offsets {
    pub first: i64,
    pub period: i64,
    /// 0 without a window.
    pub step: i64,
    /// The member or row that the pointer may not leave, from its first byte to beyond its last.
    pub window: Option<(i64, i64)>,
}

/// The bytes that a load or a store may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Access {
    pub offsets: Offsets,
    pub size: i64,
}

/// No object is so large, and sums of such offsets do not overflow.
const FARTHEST: i64 = 1 << 48;

pub(crate) fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.saturating_abs() } else { gcd(b, a.wrapping_rem(b)) }
}

impl Offsets {
    pub const ANY: Offsets = Offsets { first: 0, period: 1, step: 0, window: None };

    pub fn at(first: i64) -> Offsets {
        Offsets { first, ..Offsets::default() }
    }

    pub fn as_constant(self) -> Option<i64> {
        (self.stride() == 0).then_some(self.first)
    }

    /// Any two of them differ by a multiple of this.
    pub fn stride(self) -> i64 {
        gcd(self.period, self.step)
    }

    /// So that equal sets are written alike.
    fn normal(mut self) -> Offsets {
        if let (Some((low, _)), 1..) = (self.window, self.step) {
            self.first = low + (self.first - low).rem_euclid(self.step);
        }
        if self.period > 0 {
            let anchor = self.window.map_or(self.first, |(low, _)| low);
            let shift = anchor - anchor.rem_euclid(self.period);
            self.first -= shift;
            self.window = self.window.map(|(low, high)| (low - shift, high - shift));
        }
        self
    }

    /// By so many bytes, times a count that may be unknown.
    pub fn moved(self, count: Option<i64>, bytes: i64) -> Offsets {
        let moved = count.and_then(|it| it.checked_mul(bytes)?.checked_add(self.first));
        match (moved.filter(|it| it.unsigned_abs() < FARTHEST as u64), self.window) {
            (Some(first), _) => Offsets { first, ..self },
            (None, Some(_)) => Offsets { step: gcd(self.step, bytes), ..self },
            (None, None) => Offsets { period: gcd(self.period, bytes), ..self },
        }
        .normal()
    }

    pub fn narrowed(self, bytes: i64) -> Offsets {
        if self.step > 0 {
            self
        } else {
            Offsets { window: Some((self.first, self.first + bytes)), ..self }.normal()
        }
    }

    pub fn widened(self) -> Offsets {
        Offsets { first: self.first, period: self.stride(), step: 0, window: None }.normal()
    }

    /// A set that holds both.
    pub fn join(self, other: Offsets) -> Offsets {
        let apart = self.first - other.first;
        if self.window.is_some() && (self.window, self.period) == (other.window, other.period) {
            return Offsets { step: gcd(gcd(self.step, other.step), apart), ..self }.normal();
        }
        Offsets { period: gcd(gcd(self.stride(), other.stride()), apart), ..self.widened() }
            .normal()
    }
}

impl Access {
    /// The bytes within one period.
    fn extent(self) -> (i64, i64) {
        let Offsets { first, step, window, .. } = self.offsets;
        window.filter(|_| step > 0).unwrap_or((first, first + self.size))
    }

    pub fn may_overlap(self, other: Access) -> bool {
        let bytes = |it: Access| (it.offsets.first, it.offsets.first + it.size);
        let (a, b) = (self.offsets, other.offsets);
        meet(bytes(self), bytes(other), gcd(a.stride(), b.stride()))
            && meet(self.extent(), other.extent(), gcd(a.period, b.period))
    }
}

/// Whether two ranges overlap once one is moved by some multiple of the modulus.
fn meet(a: (i64, i64), b: (i64, i64), modulus: i64) -> bool {
    if modulus == 0 {
        return a.0 < b.1 && b.0 < a.1;
    }
    let ahead = (b.0 - a.0).rem_euclid(modulus);
    ahead < a.1 - a.0 || modulus - ahead < b.1 - b.0
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A set made by random moves, and an offset that the same moves can give.
    fn sample(rng: &mut fastrand::Rng, size: i64) -> Option<(Offsets, i64)> {
        let (mut set, mut offset, mut window) = (Offsets::default(), 0, (i64::MIN, i64::MAX));
        for _ in 0..rng.usize(..5) {
            let (count, bytes) = (rng.i64(-1..4), rng.i64(1..13));
            match rng.u8(..5) {
                0 => {
                    (set, window) = (
                        set.narrowed(bytes * 2),
                        (window.0.max(offset), window.1.min(offset + bytes * 2)),
                    )
                }
                1 => set = Offsets::at(count * bytes).join(set),
                kind => {
                    (set, offset) =
                        (set.moved((kind == 2).then_some(count), bytes), offset + count * bytes)
                }
            }
        }
        (window.0 <= offset && offset + size <= window.1).then_some((set, offset))
    }

    #[test]
    fn accesses_that_overlap_are_never_told_apart() {
        let (rng, mut apart) = (&mut fastrand::Rng::with_seed(1), 0);
        for _ in 0..200_000 {
            let sizes = [(); 2].map(|()| 1 << rng.u8(..4));
            let [Some((a, x)), Some((b, y))] = sizes.map(|size| sample(rng, size)) else {
                continue;
            };
            let may = Access { offsets: a, size: sizes[0] }
                .may_overlap(Access { offsets: b, size: sizes[1] });
            assert!(may || x + sizes[0] <= y || y + sizes[1] <= x, "{a:?} {b:?} {sizes:?}");
            apart += usize::from(!may);
        }
        assert!(apart > 10_000);
    }
}
