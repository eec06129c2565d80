//! Addresses that carry a whole scenario, in the part that a browser never sends to its server.
//!
//! After `#link=` comes URL-safe Base64 of a zlib stream, whose checksum shows up any damage. It
//! holds the scene's name, a line break, and the scenario's TOML.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::failure::Failure;
use crate::scenario::schema::shorten;
use crate::scenario::{Scenario, builtin};

const PREFIX: &str = "#link=";
/// In letters. Every browser takes an address of twice this length.
const LONGEST_LINK: usize = 32_000;
/// In bytes, unpacked.
const LARGEST_SCENARIO: usize = 1 << 20;

pub fn write(name: &str, scenario: &Scenario) -> Result<String, Failure> {
    let text = format!("{}\n{scenario}", shorten(name));
    let too_large =
        || Failure::new("This scenario is too large for a link. Save it, and send the file.");
    if text.len() > LARGEST_SCENARIO {
        return Err(too_large());
    }
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 9);
    let link = format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(packed));
    if link.len() > LONGEST_LINK { Err(too_large()) } else { Ok(link) }
}

/// The name and scenario in an address's `fragment`, from its `#` on.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only a page has an address"))]
pub fn read(fragment: &str) -> Result<(String, Scenario), Failure> {
    let damaged =
        || Failure::new("This link is damaged or cut short. Ask for it again, and copy all of it.");
    let too_large = || Failure::new("This link is too large to open. Ask for the scenario's file.");
    if fragment.len() > LONGEST_LINK {
        return Err(too_large());
    }
    // A link at the end of a sentence tends to take the punctuation with it.
    let encoded =
        fragment.strip_prefix(PREFIX).ok_or_else(damaged)?.trim_end_matches(['.', ',', ')']);
    let packed = URL_SAFE_NO_PAD.decode(encoded).map_err(|_| damaged())?;
    let bytes = decompress_to_vec_zlib_with_limit(&packed, LARGEST_SCENARIO).map_err(|error| {
        if error.status == TINFLStatus::HasMoreOutput { too_large() } else { damaged() }
    })?;
    let (name, text) =
        str::from_utf8(&bytes).ok().and_then(|text| text.split_once('\n')).ok_or_else(damaged)?;
    // The built-in scene, and the user's own tuning of it, stay as they are.
    let name = if builtin::find(name).is_ok() { format!("{name} (link)") } else { shorten(name) };
    Ok((name, Scenario::read("The link's scenario", text.as_bytes())?))
}
