//! The entries of a file's `{-# ... #-}` section that no attribute refers to by key, such as a reproducer's
//! options. They belong to the module that was read, and are written with it.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::Op;

pub(super) const DIALECT_RESOURCES: &str = "dialect_resources";
pub(super) const EXTERNAL_RESOURCES: &str = "external_resources";

/// `section: { group: { key: value } }`, each as it is written.
#[derive(Clone)]
pub(super) struct Resource {
    pub(super) section: &'static str,
    pub(super) group: String,
    pub(super) key: String,
    pub(super) value: String,
}

#[derive(Default)]
pub(crate) struct ForeignResources(Mutex<FxHashMap<Op, Vec<Resource>>>);

impl ForeignResources {
    pub(super) fn set(&self, module: Op, resources: Vec<Resource>) {
        if !resources.is_empty() {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(module, resources);
        }
    }

    pub(super) fn get(&self, module: Op) -> Vec<Resource> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&module).cloned().unwrap_or_default()
    }
}
