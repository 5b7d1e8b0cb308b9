//! The flags that load dialects.

use unbraid_import::Loader;
use unbraid_ir::{DialectRegistry, Result};

use super::Opt;
use super::request::Request;

impl Opt {
    /// Sets the loader to which `--load-dialect` and `--irdl-file` add their files. It brings the Rust that
    /// stands in for their C++, and any files of its own.
    #[must_use]
    pub fn loader(self, loader: Loader) -> Self {
        Self { loader, ..self }
    }
}

/// Adds the dialects that the command line names, and answers any flag that asks about one of them.
pub(super) fn load(
    opt: &Opt,
    request: &Request<'_>,
    registry: &mut DialectRegistry,
) -> Result<Option<String>> {
    let mut loader = opt.loader.clone();
    request.paths("load-dialect").try_for_each(|path| loader.ods_file(path).map(drop))?;
    request.paths("irdl-file").try_for_each(|path| loader.irdl_file(path).map(drop))?;
    if let Some(name) = request.text("generate-dialect") {
        return loader.rust_source(name).map(Some);
    }
    let loaded = loader.load(registry)?;
    request.text("describe-dialect").map(|name| loaded.describe(name).map(str::to_owned)).transpose()
}
