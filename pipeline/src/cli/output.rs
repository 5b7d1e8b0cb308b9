//! Writing the result so that nothing is lost.
//!
//! A regular file is written under another name beside it and renamed on [commit](Output::commit). Until then,
//! and after any failure, it is as it was and nothing else is left behind. So the output may be the input.
//! Devices and pipes cannot be replaced, and are written to directly. A file whose folder does not let it be
//! replaced is overwritten, once all of its new content is at hand.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// How many symbolic links may lead to the file. Linux has the same limit.
const MAX_LINKS: usize = 40;

pub(super) enum Output<'a> {
    Stream(&'a mut (dyn Write + Send)),
    /// Opened at the first write, so that an interrupted pass leaves no draft.
    Unopened(&'a Path),
    Direct(File),
    Draft(Draft),
    /// The file, and what it is to hold.
    Held(PathBuf, Vec<u8>),
    Closed,
}

impl<'a> Output<'a> {
    pub(super) fn new(path: Option<&'a Path>, stdout: &'a mut (dyn Write + Send)) -> Self {
        path.filter(|&path| path != "-").map_or(Self::Stream(stdout), Self::Unopened)
    }

    /// Makes what was written the content of the file.
    pub(super) fn commit(&mut self) -> io::Result<()> {
        self.writer()?.flush()?;
        match std::mem::replace(self, Self::Closed) {
            Self::Draft(draft) => draft.commit(),
            Self::Held(target, content) => fs::write(target, content),
            _ => Ok(()),
        }
    }

    fn writer(&mut self) -> io::Result<&mut dyn Write> {
        match self {
            Self::Stream(stream) => Ok(stream),
            Self::Direct(file) => Ok(file),
            Self::Draft(draft) => Ok(draft.file.as_file_mut()),
            Self::Held(_, content) => Ok(content),
            Self::Closed => Err(io::Error::other("the output is complete")),
            Self::Unopened(path) => {
                *self = Self::open(path)?;
                self.writer()
            }
        }
    }

    fn open(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let is_replaceable = old.as_ref().is_none_or(Metadata::is_file);
        match follow_links(path)? {
            Some(target) if is_replaceable => {
                if old.is_some() {
                    // A rename would go through even if the file is write-protected.
                    OpenOptions::new().write(true).open(&target)?;
                }
                match Draft::new(target.clone(), old.as_ref()) {
                    Err(error) if old.is_some() && is_refusal(&error) => Ok(Self::Held(target, Vec::new())),
                    draft => draft.map(Self::Draft),
                }
            }
            _ => OpenOptions::new().append(true).open(path).map(Self::Direct),
        }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer()?.flush()
    }
}

/// The file that `path` leads to, which need not exist. It is `None` for a name such as `/dev/stdout`: that means
/// a file that the shell has opened, perhaps to append to it.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = path.parent().unwrap_or(&path);
        if folder == "/dev/fd" || folder.starts_with("/proc") && folder.ends_with("fd") {
            return Ok(None);
        }
        if !path.is_symlink() {
            return Ok(Some(path));
        }
        path = folder.join(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Whether a folder refuses a change that the file in it may still take.
fn is_refusal(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::ResourceBusy
    )
}

/// A new file that takes the place of `target`, or else is removed.
pub(super) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    replaces_file: bool,
}

impl Draft {
    fn new(target: PathBuf, old: Option<&Metadata>) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        // Nobody may open the draft before it has the permissions of the old file.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if old.is_some() { 0o600 } else { 0o666 });
        let folder = target.parent().unwrap_or(&target);
        let file = tempfile::Builder::new().prefix(".unbraid-").make_in(folder, |path| options.open(path))?;
        if let Some(old) = old {
            keep_owner(file.as_file(), old);
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, target, replaces_file: old.is_some() })
    }

    fn commit(self) -> io::Result<()> {
        if self.replaces_file {
            // Some file systems report a full disk only now, and a crash must not leave an empty file.
            self.file.as_file().sync_data()?;
        }
        match self.file.persist(&self.target) {
            // Such as another user's file in `/tmp`, or a file that is mounted into a container.
            Err(failed) if self.replaces_file && is_refusal(&failed.error) => {
                let mut target = OpenOptions::new().write(true).truncate(true).open(&self.target)?;
                io::copy(&mut failed.file.reopen()?, &mut target).map(drop)
            }
            outcome => outcome.map(drop).map_err(|failed| failed.error),
        }
    }
}

/// Keeps the group and the owner, as far as this user may give a file away.
#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    _ = fchown(file, None, Some(old.gid()));
    _ = fchown(file, Some(old.uid()), None);
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
