//! Where a letter is on the keyboard. In X11 miniquad names a key by what it types, so it has no
//! name for a French 1 or a Russian M.

/// The rows of a US keyboard, each with X11's code for its first key.
const ROWS: [(u8, &str); 4] =
    [(10, "1234567890"), (24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm,.")];

/// What a US keyboard has where the user's has `letter`.
#[allow(unsafe_code)]
pub fn us_letter_at(letter: char) -> Option<char> {
    let (xlib, letter) = (x11_dl::xlib::Xlib::open().ok()?, letter.to_lowercase().next());
    let mut keys = ROWS.into_iter().flat_map(|(first, row)| (first..).zip(row.chars()));
    // SAFETY: the connection is checked, is this function's own, and is not used once closed.
    unsafe {
        let display = (xlib.XOpenDisplay)(std::ptr::null());
        if display.is_null() {
            return None;
        }
        let found = keys.find(|&(code, _)| {
            let symbol = (xlib.XkbKeycodeToKeysym)(display, code, 0, 0);
            xkeysym::Keysym::new(symbol as u32).key_char() == letter
        });
        (xlib.XCloseDisplay)(display);
        found.map(|(_, us_letter)| us_letter)
    }
}
