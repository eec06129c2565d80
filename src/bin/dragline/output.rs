//! Outputs that are written whole or not at all.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::interrupt;

/// A file that takes the old one's place only on [`Output::commit`]; or standard output, for `-`.
pub struct Output {
    name: String,
    sink: BufWriter<Box<dyn Write + Send>>,
    staged: Option<Staged>,
}

/// A scratch file, which is removed when dropped, and where it will go.
type Staged = (NamedTempFile, PathBuf);

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Refuses outputs that would overwrite the input or each other, or share standard output.
pub fn check_clashes(
    input: Option<&Path>,
    outputs: &[&Option<PathBuf>],
    json: bool,
) -> Result<(), Failure> {
    let outputs: Vec<&Path> = outputs.iter().filter_map(|path| path.as_deref()).collect();
    if outputs.iter().filter(|path| is_standard(path)).count() + usize::from(json) > 1 {
        return Err(Failure::new(
            "only one output can go to standard output: name a file in place of `-`",
        ));
    }
    let is_same = |a: &Path, b: &Path| match (a.is_file(), b.is_file()) {
        (true, true) => same_file::is_same_file(a, b).unwrap_or(false),
        _ => !a.exists() && destination(a) == destination(b),
    };
    for (index, path) in outputs.iter().enumerate().filter(|(_, path)| !is_standard(path)) {
        if input.is_some_and(|input| is_same(input, path)) {
            return Err(format!(
                "{} is the input, and would be overwritten: choose another name",
                path.display()
            )
            .into());
        } else if outputs[..index].iter().any(|earlier| is_same(earlier, path)) {
            return Err(format!(
                "two outputs would both go to {}: give each its own name",
                path.display()
            )
            .into());
        }
    }
    Ok(())
}

/// Where a path leads, through any links.
fn destination(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        folder
            .canonicalize()
            .unwrap_or_else(|_| folder.into())
            .join(path.file_name().unwrap_or_default())
    })
}

impl Output {
    /// Fails at once if the path cannot be written.
    pub fn create(path: &Path) -> Result<Self, Failure> {
        let name = if is_standard(path) {
            "standard output".to_owned()
        } else {
            path.display().to_string()
        };
        let (sink, staged) =
            open(path).map_err(|error| Failure::io(&format!("write {name}"), &error))?;
        Ok(Self { name, sink: BufWriter::with_capacity(1 << 16, sink), staged })
    }

    pub fn standard() -> Result<Self, Failure> {
        Self::create(Path::new("-"))
    }

    fn failure(&self, error: &io::Error) -> Failure {
        Failure::io(&format!("write {}", self.name), error)
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.write_all(bytes).map_err(|error| self.failure(&error))
    }

    pub fn write_whole(mut self, text: &str) -> Result<(), Failure> {
        self.write_bytes(text.as_bytes())?;
        self.commit()
    }

    pub fn write_json(mut self, report: &impl serde::Serialize) -> Result<(), Failure> {
        serde_json::to_writer(&mut self, report).map_err(|error| self.failure(&error.into()))?;
        self.write_whole("\n")
    }

    pub fn commit(mut self) -> Result<(), Failure> {
        let mut finish = || {
            self.sink.flush()?;
            if let Some((scratch, path)) = self.staged.take() {
                scratch.as_file().sync_all()?;
                scratch.persist(path)?;
            }
            Ok(())
        };
        finish().map_err(|error| self.failure(&error))
    }
}

fn open(path: &Path) -> io::Result<(Box<dyn Write + Send>, Option<Staged>)> {
    if is_standard(path) {
        return Ok((Box::new(io::stdout()), None));
    }
    let old = fs::metadata(path);
    match &old {
        Ok(old) if old.is_file() && old.permissions().readonly() => {
            return Err(io::Error::other("the file is read-only"));
        }
        // A device or a pipe cannot be replaced, and a folder gives its own error.
        Ok(old) if !old.is_file() => {
            return Ok((Box::new(File::options().write(true).open(path)?), None));
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            return Err(io::Error::other(error.to_string()));
        }
        _ if path.file_name().is_none()
            || path.to_string_lossy().ends_with(std::path::is_separator) =>
        {
            return Err(io::Error::other("it does not name a file"));
        }
        _ => {}
    }
    let path = destination(path);
    let folder = path.parent().unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::other("its folder does not exist"));
    }
    let scratch = tempfile::Builder::new()
        .prefix(".dragline-")
        .make_in(folder, |path| File::create_new(path))?;
    let file = scratch.as_file().try_clone()?;
    interrupt::remove_if_interrupted(scratch.path());
    if let Ok(old) = old {
        file.set_permissions(old.permissions())?;
    }
    Ok((Box::new(file), Some((scratch, path))))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// Rows of CSV, with numbers written in full.
pub struct CsvOutput(csv::Writer<Output>);

impl CsvOutput {
    pub fn new(output: Output) -> Self {
        Self(csv::WriterBuilder::new().has_headers(false).from_writer(output))
    }

    pub fn row(&mut self, cells: impl serde::Serialize) -> Result<(), Failure> {
        self.0.serialize(cells).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(error) => self.0.get_ref().failure(error),
            _ => Failure::new(error.to_string()),
        })
    }

    pub fn commit(mut self) -> Result<(), Failure> {
        self.0.flush().map_err(|error| self.0.get_ref().failure(&error))?;
        self.0.into_inner().map_err(|error| Failure::new(error.to_string()))?.commit()
    }
}

/// A user's text for a CSV cell. An apostrophe keeps a spreadsheet from running it as a formula.
pub fn as_text(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
