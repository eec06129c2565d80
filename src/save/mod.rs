//! Versioned saves, for rollback and for saved games.
//!
//! A save has two parts. The *settings* are all that the game has set, as a list that every later
//! release can read. The *memory* is the private state of the controllers and the coupling, as
//! opaque bytes. Only a save of the current version has its memory restored, which makes rollback
//! exact. With an older one, an autopilot plans again.
//!
//! To add a setting, append a variant to its enum: never change or reorder those that are there.
//! Raise [`VERSION`](crate::save_version::VERSION) with any change to a setting or to a type that
//! the memory holds.

mod attachment;
mod command;
mod envelope;
mod environment;
pub(crate) mod format_1;

pub(crate) use attachment::BodySetting;
pub(crate) use envelope::{deserialize, from_bytes, serialize};
pub(crate) use environment::WorldSetting;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;

/// A type that is saved as settings and memory.
pub(crate) trait Save: Default {
    /// The type's name, for formats that store it.
    const NAME: &'static str;
    type Setting: Serialize + DeserializeOwned;
    type Memory: Serialize + DeserializeOwned;
    /// The type's layout in format 1.
    type Format1: format_1::Layout;

    fn settings(&self) -> Vec<Self::Setting>;

    /// The settings in a save of format 1.
    fn migrate(old: Self::Format1) -> Vec<Self::Setting>;

    /// Applies one setting, or refuses a value that no game could have set.
    fn apply(&mut self, setting: Self::Setting) -> Result<()>;

    fn memory(&self) -> Self::Memory;

    /// Restores the memory, once all the settings are applied.
    fn recall(&mut self, memory: Self::Memory);

    fn from_settings(settings: Vec<Self::Setting>) -> Result<Self> {
        let mut restored = Self::default();
        settings.into_iter().try_for_each(|setting| restored.apply(setting))?;
        Ok(restored)
    }
}

/// Implements `Serialize` and `Deserialize` for a type that implements [`Save`].
macro_rules! versioned {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(
                &self,
                to: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                $crate::save::serialize(self, to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(
                from: D,
            ) -> std::result::Result<Self, D::Error> {
                $crate::save::deserialize(from)
            }
        }
    };
}
pub(crate) use versioned;
