//! Outputs that are written whole or not at all.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use dragline::baseline::staged::{Staged, destination, links};

use crate::failure::Failure;
use crate::interrupt;

/// A file that takes the old one's place only on [`Output::commit`]; or standard output, for `-`.
///
/// Once a pipe's reader has stopped, as `head` does, the rest is dropped without a failure. The
/// command then still writes its other outputs, and ends with its own exit code.
pub struct Output {
    name: String,
    sink: BufWriter<Box<dyn Write + Send>>,
    staged: Option<Staged>,
    is_unread: bool,
}

/// Whether it is `-`, or another name for standard output such as `/dev/stdout`.
pub fn is_standard(path: &Path) -> bool {
    is_dash(path) || descriptor(path) == Some(1)
}

fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// The number of the open file that a path such as `/dev/stderr` or `/dev/fd/3` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let link = links(path).find(|link| link.parent() == Some(&descriptors))?;
    link.file_name()?.to_str()?.parse().ok()
}

/// Whether two paths lead to one regular file, or would once it is written.
pub fn is_same(a: &Path, b: &Path) -> bool {
    match (a.is_file(), b.is_file()) {
        (true, true) => same_file::is_same_file(a, b).unwrap_or(false),
        _ => !a.exists() && destination(a) == destination(b),
    }
}

/// Refuses outputs that would overwrite the input or each other, or share standard output.
pub fn check_clashes(
    input: Option<&Path>,
    outputs: &[&Option<PathBuf>],
    json: bool,
) -> Result<(), Failure> {
    let outputs: Vec<&Path> = outputs.iter().filter_map(|path| path.as_deref()).collect();
    if outputs.iter().filter(|path| is_dash(path)).count() + usize::from(json) > 1 {
        return Err(Failure::new(
            "only one output can go to standard output: name a file in place of `-`",
        ));
    }
    for (index, path) in outputs.iter().enumerate().filter(|(_, path)| !is_dash(path)) {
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
        Ok(Self { name, sink: BufWriter::with_capacity(1 << 16, sink), staged, is_unread: false })
    }

    pub fn standard() -> Result<Self, Failure> {
        Self::create(Path::new("-"))
    }

    /// Whether it is a pipe whose reader has stopped.
    pub fn is_unread(&self) -> bool {
        self.is_unread
    }

    fn unless_unread(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Box<dyn Write + Send>>) -> io::Result<()>,
    ) -> io::Result<()> {
        let written = if self.is_unread { Ok(()) } else { write(&mut self.sink) };
        self.is_unread |= matches!(&written, Err(why) if why.kind() == io::ErrorKind::BrokenPipe);
        if self.is_unread { Ok(()) } else { written }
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
        let finished =
            self.flush().and_then(|()| self.staged.take().map_or(Ok(()), Staged::commit));
        finished.map_err(|error| self.failure(&error))
    }
}

fn open(path: &Path) -> io::Result<(Box<dyn Write + Send>, Option<Staged>)> {
    let sink: Box<dyn Write + Send> = match descriptor(path) {
        _ if is_standard(path) => Box::new(io::stdout()),
        Some(2) => Box::new(io::stderr()),
        // The shell has opened it, and has emptied it if that was asked for.
        Some(_) => Box::new(File::options().append(true).open(path)?),
        // A device or a pipe cannot be replaced, and a folder gives its own error.
        None if path.exists() && !path.is_file() => {
            Box::new(File::options().write(true).open(path)?)
        }
        None => {
            let staged = Staged::create(path)?;
            interrupt::remove_if_interrupted(staged.scratch.path());
            return Ok((Box::new(staged.scratch.as_file().try_clone()?), Some(staged)));
        }
    };
    Ok((sink, None))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_unread(|sink| sink.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_unread(Write::flush)
    }
}

/// Rows of CSV, with numbers written in full.
pub struct CsvOutput(csv::Writer<Output>);

impl CsvOutput {
    pub fn new(output: Output) -> Self {
        Self(csv::WriterBuilder::new().has_headers(false).from_writer(output))
    }

    pub fn is_unread(&self) -> bool {
        self.0.get_ref().is_unread()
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
