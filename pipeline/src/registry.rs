//! Passes by name.

use unbraid_ir::{Diagnostic, Result};

use crate::PassInfo;
use crate::suggest::with_suggestion;

/// The passes that a textual pipeline or a command line may name.
#[derive(Clone, Debug, Default)]
pub struct PassRegistry {
    /// Sorted by name.
    passes: Vec<PassInfo>,
}

impl PassRegistry {
    /// A registry with no pass.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pass. It takes the place of one with the same name.
    #[doc(alias = "registerPass")]
    pub fn add(&mut self, pass: PassInfo) -> &mut Self {
        match self.position(pass.name()) {
            Ok(at) => self.passes[at] = pass,
            Err(at) => self.passes.insert(at, pass),
        }
        self
    }

    /// The pass called `name`.
    pub fn get(&self, name: &str) -> Option<&PassInfo> {
        self.position(name).ok().map(|at| &self.passes[at])
    }

    /// All passes, sorted by name.
    pub fn passes(&self) -> impl Iterator<Item = &PassInfo> {
        self.passes.iter()
    }

    pub(crate) fn require(&self, name: &str) -> Result<&PassInfo> {
        self.get(name).ok_or_else(|| {
            let error = Diagnostic::new(format!("there is no pass `{name}`"));
            with_suggestion(error, name, self.passes().map(PassInfo::name))
        })
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.passes.binary_search_by(|pass| pass.name().cmp(name))
    }
}
