//! The conversions and clean-ups that ship with unbraid.
//!
//! Each pass is a [`PassInfo`] constant. [`registry`] holds them all.

#![forbid(unsafe_code)]

mod canonicalize;
mod cse;

use unbraid_pipeline::{PassInfo, PassRegistry};

pub use self::canonicalize::CANONICALIZE;
pub use self::cse::CSE;

const ALL: &[PassInfo] = &[
    // Clean-ups.
    CANONICALIZE,
    CSE,
    // Splitting 1→N.

    // Lowering.
];

/// A registry of all shipped passes, to which you can add your own.
#[doc(alias = "registerAllPasses")]
pub fn registry() -> PassRegistry {
    let mut registry = PassRegistry::new();
    for &pass in ALL {
        registry.add(pass);
    }
    registry
}
