//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many links in a row as Linux follows. More than this is a loop.
const MOST_LINKS: usize = 40;

/// A scratch file that takes another's place on [`Staged::commit`], and is removed if dropped.
pub struct Staged {
    pub scratch: NamedTempFile,
    destination: PathBuf,
}

impl Staged {
    /// Fails at once if `path` cannot be written. A link is written through, and stays a link.
    pub fn create(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            old => old.ok().map(|old| old.permissions()),
        };
        let destination = destination(path);
        let folder = destination.parent().unwrap_or(Path::new("."));
        if old.as_ref().is_some_and(|old| old.readonly()) {
            return Err(io::Error::other("the file is read-only"));
        } else if path.file_name().is_none()
            || path.to_string_lossy().ends_with(std::path::is_separator)
        {
            return Err(io::Error::other("it does not name a file"));
        } else if !folder.is_dir() {
            return Err(io::Error::other("its folder does not exist"));
        }
        let scratch = tempfile::Builder::new()
            .prefix(".dragline-")
            .make_in(folder, |path| File::create_new(path))?;
        old.map_or(Ok(()), |old| scratch.as_file().set_permissions(old))?;
        Ok(Self { scratch, destination })
    }

    pub fn commit(self) -> io::Result<()> {
        self.scratch.as_file().sync_all()?;
        self.scratch.persist(self.destination)?;
        Ok(())
    }
}

/// Where a path leads, through any links, whether or not a file is there yet.
pub fn destination(path: &Path) -> PathBuf {
    path.canonicalize().ok().or_else(|| links(path).last()).unwrap_or_else(|| path.into())
}

/// `path`, and then what each link in turn points to.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(in_real_folder(&link.parent()?.join(link.read_link().ok()?)));
    std::iter::successors(Some(in_real_folder(path)), next).take(MOST_LINKS)
}

/// The same file, or link, by a path whose folders are not links.
pub fn in_real_folder(path: &Path) -> PathBuf {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    match (folder.canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path.into(),
    }
}
