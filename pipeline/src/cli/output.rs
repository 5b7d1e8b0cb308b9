//! Writing the result so that nothing is lost.
//!
//! A regular file is written under another name beside it and renamed on [commit](Output::commit). Until then,
//! and after any failure, it is as it was and nothing else is left behind. So the output may be the input.
//! Devices and pipes cannot be replaced, and are written to directly.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// How many symbolic links may lead to the file. Linux has the same limit.
const MAX_LINKS: usize = 40;

pub(super) enum Output<'a> {
    Stream(&'a mut (dyn Write + Send)),
    /// Opened at the first write, so that an interrupted pass leaves no draft.
    Unopened(&'a Path),
    Direct(File),
    Draft(Draft),
}

impl<'a> Output<'a> {
    pub(super) fn new(path: Option<&'a Path>, stdout: &'a mut (dyn Write + Send)) -> Self {
        path.filter(|&path| path != "-").map_or(Self::Stream(stdout), Self::Unopened)
    }

    /// Makes what was written the content of the file.
    pub(super) fn commit(&mut self) -> io::Result<()> {
        self.writer()?.flush()?;
        if let Self::Draft(draft) = self { draft.commit() } else { Ok(()) }
    }

    fn writer(&mut self) -> io::Result<&mut dyn Write> {
        match self {
            Self::Stream(stream) => Ok(stream),
            Self::Direct(file) | Self::Draft(Draft { file, .. }) => Ok(file),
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
            Some(target) if is_replaceable => Draft::new(target, old).map(Self::Draft),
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

/// A new file that takes the place of `target`, or else is removed.
pub(super) struct Draft {
    file: File,
    path: PathBuf,
    target: PathBuf,
    replaces_file: bool,
    is_committed: bool,
}

impl Draft {
    fn new(target: PathBuf, old: Option<Metadata>) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.write(true);
        if old.is_some() {
            // A rename would go through even if the file is write-protected.
            options.open(&target)?;
            // Nobody may open the draft before it has the permissions of the old file.
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let (file, path) = create_beside(&target, options.create_new(true))?;
        let draft = Self { file, path, target, replaces_file: old.is_some(), is_committed: false };
        if let Some(old) = old {
            keep_owner(&draft.file, &old);
            draft.file.set_permissions(old.permissions())?;
        }
        Ok(draft)
    }

    fn commit(&mut self) -> io::Result<()> {
        if self.replaces_file {
            // Some file systems report a full disk only now, and a crash must not leave an empty file.
            self.file.sync_data()?;
        }
        fs::rename(&self.path, &self.target)?;
        self.is_committed = true;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.is_committed {
            _ = fs::remove_file(&self.path);
        }
    }
}

fn create_beside(target: &Path, options: &OpenOptions) -> io::Result<(File, PathBuf)> {
    let mut attempt = 0u32;
    loop {
        let path = target.with_file_name(format!(".unbraid-{}-{attempt}.tmp", std::process::id()));
        match options.open(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            opened => return Ok((opened?, path)),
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
