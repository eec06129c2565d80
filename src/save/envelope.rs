//! The outer layout of a save, and how it is told from format 1.
//!
//! A format with named fields, such as JSON, shows the difference in its first name. A binary
//! format may have no names. There a versioned save starts with the first field of format 1, set
//! to a marker value that format 1 could never hold.

use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, Error as _, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Error as _, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Save;
use super::format_1::Layout;
use crate::error::Result;
use crate::save_version::{VERSION, check_version, damaged, known_version};

type Head<T> = <<T as Save>::Format1 as Layout>::Head;

/// The names of [`Envelope`]'s fields.
const FIELDS: [&str; 5] = ["marker", "version", "settings", "memory", "checksum"];

#[derive(Deserialize)]
#[serde(bound = "Marker: Deserialize<'de>, Setting: Deserialize<'de>")]
struct Envelope<Marker, Setting> {
    /// Only binary formats have it.
    #[serde(default = "Option::default", deserialize_with = "present")]
    marker: Option<Marker>,
    #[serde(deserialize_with = "known_version")]
    version: u32,
    settings: Vec<Setting>,
    memory: Vec<u8>,
    checksum: u32,
}

/// Reads a marker, which has no tag before it, as the first field of format 1 has none.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

impl<Marker, Setting: Serialize> Envelope<Marker, Setting> {
    /// The CRC-32 of the memory, and in a binary format of the settings too. In a text format
    /// people may edit those, and a parser may round them.
    fn expected_checksum(&self) -> postcard::Result<u32> {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.memory);
        if self.marker.is_some() {
            hasher.update(&postcard::to_allocvec(&(self.version, &self.settings))?);
        }
        Ok(hasher.finalize())
    }
}

pub(crate) fn serialize<T: Save, S: Serializer>(
    saved: &T,
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    let envelope = Envelope {
        marker: (!to.is_human_readable()).then(T::Format1::marker),
        version: VERSION,
        settings: saved.settings(),
        memory: postcard::to_allocvec(&saved.memory()).map_err(S::Error::custom)?,
        checksum: 0,
    };
    let count = FIELDS.len() - usize::from(envelope.marker.is_none());
    let mut fields = to.serialize_struct(T::NAME, count)?;
    if let Some(marker) = &envelope.marker {
        fields.serialize_field("marker", marker)?;
    }
    fields.serialize_field("version", &envelope.version)?;
    fields.serialize_field("settings", &envelope.settings)?;
    fields.serialize_field("memory", &envelope.memory)?;
    fields.serialize_field("checksum", &envelope.expected_checksum().map_err(S::Error::custom)?)?;
    fields.end()
}

pub(crate) fn deserialize<'de, T: Save, D: Deserializer<'de>>(
    from: D,
) -> std::result::Result<T, D::Error> {
    Stored::<T>::deserialize(from)?.restore().map_err(D::Error::custom)
}

/// Reads a save in postcard's format, with the errors that postcard would leave unexplained.
pub(crate) fn from_bytes<T: Save>(bytes: &[u8]) -> Result<T> {
    if let Ok((head, version)) = postcard::from_bytes::<(Head<T>, u32)>(bytes)
        && T::Format1::is_marker(&head)
    {
        check_version(version)?;
    }
    postcard::from_bytes::<Stored<T>>(bytes).map_err(damaged)?.restore()
}

/// A save as it was read.
enum Stored<T: Save> {
    Format1(T::Format1),
    Versioned(Envelope<Head<T>, T::Setting>),
}

impl<T: Save> Stored<T> {
    fn restore(self) -> Result<T> {
        let envelope = match self {
            Self::Format1(old) => return T::from_settings(T::migrate(old)).map_err(damaged),
            Self::Versioned(envelope) => envelope,
        };
        if envelope.expected_checksum() != Ok(envelope.checksum) {
            return Err(damaged("its checksum does not match"));
        }
        let mut restored = T::from_settings(envelope.settings).map_err(damaged)?;
        if envelope.version == VERSION {
            restored.recall(postcard::from_bytes(&envelope.memory).map_err(damaged)?);
        }
        Ok(restored)
    }
}

impl<'de, T: Save> Deserialize<'de> for Stored<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        // A format with no names reads at most this many fields, and format 1 has up to eight.
        const ENOUGH_FIELDS: &[&str] = &[""; 8];
        from.deserialize_struct(T::NAME, ENOUGH_FIELDS, StoredVisitor(PhantomData))
    }
}

struct StoredVisitor<T>(PhantomData<T>);

impl<'de, T: Save> Visitor<'de> for StoredVisitor<T> {
    type Value = Stored<T>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "a saved {}", T::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> std::result::Result<Stored<T>, A::Error> {
        let empty = || A::Error::custom(damaged("it ends too soon"));
        let head = seq.next_element()?.ok_or_else(empty)?;
        if !T::Format1::is_marker(&head) {
            let tail = Deserialize::deserialize(SeqAccessDeserializer::new(seq))?;
            return Ok(Stored::Format1(T::Format1::joined(head, tail)));
        }
        let version = seq.next_element()?.ok_or_else(empty)?;
        check_version(version).map_err(A::Error::custom)?;
        let (settings, memory, checksum) =
            Deserialize::deserialize(SeqAccessDeserializer::new(seq))?;
        Ok(Stored::Versioned(Envelope { marker: Some(head), version, settings, memory, checksum }))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Stored<T>, A::Error> {
        let empty = || A::Error::custom(damaged("it is empty"));
        let Name::Any(first) = map.next_key()?.ok_or_else(empty)?;
        let is_versioned = FIELDS.contains(&first.as_str());
        let whole = MapAccessDeserializer::new(Peeked { first: Some(first), map });
        if is_versioned {
            Deserialize::deserialize(whole).map(Stored::Versioned)
        } else {
            Deserialize::deserialize(whole).map(Stored::Format1)
        }
    }
}

/// The name of a field, which some formats do not store as a string.
#[derive(Deserialize)]
#[serde(field_identifier)]
enum Name {
    Any(String),
}

/// A map whose first key has been read already.
struct Peeked<A> {
    first: Option<String>,
    map: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Peeked<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> std::result::Result<Option<K::Value>, A::Error> {
        match self.first.take() {
            Some(first) => seed.deserialize(first.into_deserializer()).map(Some),
            None => self.map.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> std::result::Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
