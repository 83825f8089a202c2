//! What is checked of a C program besides its assertions, or in their place.

use serde::{Deserialize, Serialize};

use crate::VerifyRequest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum CCheck {
    /// Of signed arithmetic.
    Overflow,
    /// By zero.
    Division,
    /// Each access stays within its array or object.
    Bounds,
    /// No null pointer is dereferenced.
    Null,
    /// The count is below the width, and a signed left shift neither starts negative nor overflows.
    Shift,
    /// No invalid `free`, write to a constant or bad size, and no `<` or `-` between two objects.
    Memory,
    /// No allocated memory is lost before it is freed.
    Leak,
    /// Lists the branches that no run takes. They are no failures.
    Unreachable,
    /// Refused by name.
    Termination,
    /// Stands alone, for the empty list.
    None,
}

/// A property of SV-COMP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum CSpec {
    UnreachCall,
    NoOverflow,
    ValidMemsafety,
    Termination,
}

impl CCheck {
    pub const DEFAULT: [CCheck; 6] = [
        CCheck::Bounds,
        CCheck::Null,
        CCheck::Memory,
        CCheck::Division,
        CCheck::Overflow,
        CCheck::Shift,
    ];

    /// Those that a run can fail.
    pub fn faults() -> impl Iterator<Item = CCheck> {
        CCheck::DEFAULT.into_iter().chain([CCheck::Leak])
    }

    /// Also the `kind` of its properties. That of the others is `assertion`.
    pub fn name(self) -> &'static str {
        match self {
            CCheck::Overflow => "overflow",
            CCheck::Division => "division",
            CCheck::Bounds => "bounds",
            CCheck::Null => "null",
            CCheck::Shift => "shift",
            CCheck::Memory => "memory",
            CCheck::Leak => "leak",
            CCheck::Unreachable => "unreachable",
            CCheck::Termination => "termination",
            CCheck::None => "none",
        }
    }

    pub fn from_kind(kind: &str) -> Option<CCheck> {
        CCheck::faults().find(|check| check.name() == kind)
    }
}

impl CSpec {
    pub fn name(self) -> &'static str {
        match self {
            CSpec::UnreachCall => "unreach-call",
            CSpec::NoOverflow => "no-overflow",
            CSpec::ValidMemsafety => "valid-memsafety",
            CSpec::Termination => "termination",
        }
    }

    /// The property that a `.prp` file of SV-COMP states, if it is exactly one of ours.
    pub fn of_file(text: &str) -> Option<CSpec> {
        let text: String = text.chars().filter(|c| c.is_ascii_graphic()).collect();
        let mut formulas = Vec::new();
        for check in text.strip_prefix("CHECK")?.split("CHECK") {
            formulas.push(check.strip_prefix("(init(main()),LTL(")?.strip_suffix("))")?);
        }
        formulas.sort_unstable();
        match formulas[..] {
            ["G!call(reach_error())" | "G!call(__VERIFIER_error())"] => Some(CSpec::UnreachCall),
            ["G!overflow"] => Some(CSpec::NoOverflow),
            ["Gvalid-deref", "Gvalid-free", "Gvalid-memtrack"] => Some(CSpec::ValidMemsafety),
            ["Fend"] => Some(CSpec::Termination),
            _ => None,
        }
    }
}

impl VerifyRequest {
    /// The checks that `verify` makes of a C program, unless there is a `spec`.
    pub fn c_checks(&self) -> Vec<CCheck> {
        let given = self.checks.as_deref().unwrap_or(&CCheck::DEFAULT);
        given.iter().copied().filter(|&check| check != CCheck::None).collect()
    }

    pub fn has_c_options(&self) -> bool {
        self.data_model.is_some()
            || self.spec.is_some()
            || !self.headers.is_empty()
            || self.checks.as_ref().is_some_and(|it| !it.is_empty())
    }
}
