//! Ctrl-C, and requests to terminate.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// A second interrupt within this time is the same request. `timeout`, for one, signals both the
/// program and its process group.
const SAME_REQUEST: Duration = Duration::from_secs(1);

static SCRATCH_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static PENDING_SINCE: OnceLock<Instant> = OnceLock::new();

/// From now on an interrupt removes half-written outputs, and exits as a shell expects.
pub fn install() {
    let is_under_nohup = ignore_hangups();
    // Without a handler an interrupt still ends the program, and the old files still stand.
    let _ = ctrlc::set_handler(|| {
        if IS_DEFERRED.load(Ordering::Relaxed)
            && PENDING_SINCE.get_or_init(Instant::now).elapsed() < SAME_REQUEST
        {
            return;
        }
        for path in SCRATCH_FILES.lock().iter().flat_map(|paths| paths.iter()) {
            let _ = std::fs::remove_file(path);
        }
        std::process::exit(130);
    });
    // The handler takes over hangups too, which would undo `nohup`.
    if is_under_nohup {
        ignore_hangups();
    }
}

/// Ignores a closed terminal's signal from now on, and says whether it was ignored already.
#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library cannot ask what a signal does")]
fn ignore_hangups() -> bool {
    // SAFETY: ignoring a signal runs no code in a handler.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(not(unix))]
fn ignore_hangups() -> bool {
    false
}

pub fn remove_if_interrupted(path: &Path) {
    if let Ok(mut paths) = SCRATCH_FILES.lock() {
        paths.retain(|path| path.exists());
        paths.push(path.to_owned());
    }
}

/// Whether an interrupt is waiting. Once this has been asked, the first interrupt is left to the
/// caller, so that the window can close in order and keep its recording.
#[cfg(feature = "window")]
pub fn is_pending() -> bool {
    IS_DEFERRED.store(true, Ordering::Relaxed);
    PENDING_SINCE.get().is_some()
}
