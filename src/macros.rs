//! Declarations that would otherwise be written out dozens of times.

/// An enum whose variants have the names used in files, flags and reports. `Variant[n]` fixes its
/// number, so that one added before it does not change what `as usize` gives.
macro_rules! named_choice {
    (
        $(#[$meta:meta])*
        $name:ident { $($(#[$variant_meta:meta])* $variant:ident $([$number:literal])? = $text:literal,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum $name { $($(#[$variant_meta])* $variant $(= $number)?,)+ }

        impl $name {
            /// Every choice.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];
            /// The name of every choice, in the order of [`Self::ALL`].
            pub const NAMES: &'static [&'static str] = &[$($text),+];

            /// The name used in files, flags and reports.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        /// Accepts any letter case, and `_` for `-`.
        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                let found = $crate::choice::position_of(name, Self::NAMES);
                found.map(|index| Self::ALL[index]).ok_or_else(|| $crate::Error::UnknownName {
                    name: name.to_owned(),
                    valid: Self::NAMES,
                })
            }
        }
    };
}

/// For each line `field, with_field, check;`: a getter, and a builder that applies the check.
macro_rules! validated_fields {
    ($($(#[$doc:meta])+ $field:ident, $setter:ident, $check:path;)+) => {$(
        $(#[$doc])+
        pub fn $field(&self) -> f64 {
            self.$field
        }

        #[doc = concat!("Sets [`Self::", stringify!($field), "`], or refuses a value out of range.")]
        pub fn $setter(mut self, $field: f64) -> $crate::Result<Self> {
            self.$field = $check(stringify!($field), $field)?;
            Ok(self)
        }
    )+};
}

/// For each line `field, with_field: Type;`: a getter, and a builder that cannot fail.
macro_rules! settings {
    ($($(#[$doc:meta])+ $field:ident, $setter:ident: $type:ty;)+) => {$(
        $(#[$doc])+
        pub fn $field(&self) -> $type {
            self.$field
        }

        #[doc = concat!("Sets [`Self::", stringify!($field), "`].")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )+};
}
