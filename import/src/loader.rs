//! Gathers definitions, and loads each set of them once.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use unbraid_ir::{Diagnostic, DialectName, DialectRegistry, Result};
use unbraid_spec::Dialect;
use unbraid_spec::names::suggestion;

use crate::define::{Defined, define};
use crate::hooks::Hooks;
use crate::{irdl, ods, source};

/// Definitions of dialects, to be loaded together.
///
/// Dumps may repeat each other's records, and the first for a name counts. What the registry has already is
/// kept, so a dump of a compiled dialect adds only the ops that it lacks.
#[derive(Clone, Default)]
pub struct Loader {
    files: Vec<Arc<File>>,
    pub(crate) hooks: Option<Arc<Hooks>>,
}

struct File {
    name: String,
    bytes: Arc<Vec<u8>>,
    content: Content,
}

enum Content {
    Ods(ods::Dump),
    Irdl(Vec<Dialect>),
}

/// The dialects that [`Loader::load`] has added to a registry.
#[derive(Clone, Debug)]
pub struct Loaded(&'static [Defined]);

/// All that decides what a load gives.
struct Key {
    files: Vec<Arc<Vec<u8>>>,
    hooks: Option<Arc<Hooks>>,
    registered: Vec<DialectName>,
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        let hooks = |key: &Self| key.hooks.as_ref().map(Arc::as_ptr);
        hooks(self) == hooks(other) && self.registered == other.registered && self.files == other.files
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()).into())
}

impl Loader {
    /// A loader with no definitions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the output of `llvm-tblgen --dump-json`. `name` is what errors call it.
    #[doc(alias = "TableGen")]
    pub fn ods(&mut self, name: &str, json: impl Into<Vec<u8>>) -> Result<&mut Self> {
        self.add(name, json.into(), |bytes| ods::Dump::parse(name, bytes).map(Content::Ods))
    }

    /// As [`ods`](Self::ods), from a file.
    pub fn ods_file(&mut self, path: impl AsRef<Path>) -> Result<&mut Self> {
        self.ods(&path.as_ref().display().to_string(), read(path.as_ref())?)
    }

    /// Adds the `irdl.dialect` ops of an MLIR text. `name` is what errors call it.
    pub fn irdl(&mut self, name: &str, text: impl Into<Vec<u8>>) -> Result<&mut Self> {
        self.add(name, text.into(), |bytes| irdl::read(name, bytes).map(Content::Irdl))
    }

    /// As [`irdl`](Self::irdl), from a file.
    pub fn irdl_file(&mut self, path: impl AsRef<Path>) -> Result<&mut Self> {
        self.irdl(&path.as_ref().display().to_string(), read(path.as_ref())?)
    }

    fn add(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        parse: impl FnOnce(&[u8]) -> Result<Content>,
    ) -> Result<&mut Self> {
        if self.files.iter().all(|file| *file.bytes != bytes) {
            let content = parse(&bytes)?;
            self.files.push(Arc::new(File { name: name.to_owned(), bytes: Arc::new(bytes), content }));
        }
        Ok(self)
    }

    /// Adds the dialects to `registry`, which is unchanged if that fails.
    ///
    /// Definitions live as long as the process, like compiled ones. Loading the same files with the same hooks
    /// into an equal registry gives the same dialects, and takes no more memory.
    pub fn load(&self, registry: &mut DialectRegistry) -> Result<Loaded> {
        static LOADS: Mutex<Vec<(Key, Loaded)>> = Mutex::new(Vec::new());
        let files = self.files.iter().map(|file| file.bytes.clone()).collect();
        let key = Key { files, hooks: self.hooks.clone(), registered: registry.dialects().collect() };
        let mut loads = LOADS.lock().unwrap_or_else(PoisonError::into_inner);
        let loaded = match loads.iter().find(|(known, _)| *known == key) {
            Some((_, loaded)) => loaded.clone(),
            None => {
                let (dialects, hooks) = (self.dialects()?, self.hooks.clone().unwrap_or_default());
                check_subjects(&hooks, &dialects)?;
                let loaded = Loaded(define(dialects, registry, &hooks).leak());
                loads.push((key, loaded.clone()));
                loaded
            }
        };
        loaded.dialects().for_each(|dialect| _ = registry.extend_with(dialect));
        Ok(loaded)
    }

    /// The source of a module that declares `dialect` with `dialect!`, for typed accessors and adaptors.
    ///
    /// A `build.rs` can write it to a file for `include!`. Comments in it say what was left out.
    pub fn rust_source(&self, dialect: &str) -> Result<String> {
        let dialects = self.dialects()?;
        let found = dialects.iter().find(|it| it.name == dialect);
        if found.is_some() && dialect.contains('$') {
            return Err(format!("`{dialect}` is no Rust name, so `dialect!` cannot declare it").into());
        }
        found
            .map(source::write)
            .ok_or_else(|| not_loaded(dialect, dialects.iter().map(|it| it.name.as_str())))
    }

    fn dialects(&self) -> Result<Vec<Dialect>> {
        let dumps = self.files.iter().filter_map(|file| match &file.content {
            Content::Ods(dump) => Some((file.name.as_str(), dump)),
            Content::Irdl(_) => None,
        });
        let mut dialects = ods::read(&dumps.collect::<Vec<_>>())?;
        for file in &self.files {
            let Content::Irdl(more) = &file.content else { continue };
            if let Some(twice) = more.iter().find(|new| dialects.iter().any(|known| known.name == new.name)) {
                return Err(format!(
                    "`{}` defines the dialect `{}`, and so does another file",
                    file.name, twice.name
                )
                .into());
            }
            dialects.extend_from_slice(more);
        }
        Ok(dialects)
    }
}

fn not_loaded<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Diagnostic {
    format!("no file that is loaded defines the dialect `{name}`; {}", suggestion(name, known)).into()
}

/// A hook for something that a dialect lacks is a misspelling, and would otherwise never run.
fn check_subjects(hooks: &Hooks, dialects: &[Dialect]) -> Result {
    for subject in hooks.subjects() {
        let owner = subject.trim_start_matches(['!', '#']).split('.').next();
        let Some(dialect) = dialects.iter().find(|dialect| Some(dialect.name.as_str()) == owner) else {
            continue;
        };
        let members = || {
            dialect
                .ops
                .iter()
                .map(|op| op.name.clone())
                .chain(dialect.parametrics.iter().map(|it| it.name.to_string()))
        };
        if !members().any(|member| member == subject) {
            return Err(format!(
                "a hook is for `{subject}`, which is not defined; {}",
                suggestion(subject, members())
            )
            .into());
        }
    }
    Ok(())
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Loader").field(&Vec::from_iter(self.files.iter().map(|file| &file.name))).finish()
    }
}

impl Loaded {
    /// The dialects, in the order of the files.
    pub fn dialects(&self) -> impl Iterator<Item = DialectName> + use<> {
        self.0.iter().map(|dialect| dialect.name)
    }

    /// A line for each op, type and attribute of `dialect`, and under it what could not be loaded.
    pub fn describe(&self, dialect: &str) -> Result<&str> {
        let found = self.0.iter().find(|it| it.name.as_str() == dialect);
        found
            .map(|it| it.description.as_str())
            .ok_or_else(|| not_loaded(dialect, self.dialects().map(DialectName::as_str)))
    }
}
