//! Names every public item of each release, with its type and its traits. If this stops compiling,
//! so would somebody's program: mend the library, and never edit this to suit it.
//!
//! What is `#[doc(hidden)]` serves only the binary, and is left out. Compile this with
//! `--features serde` too.

#![allow(dead_code, reason = "compiling is the test")]
#![allow(
    clippy::too_many_arguments,
    clippy::init_numbered_fields,
    reason = "as they were released"
)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use dragline::engine::*;
use dragline::rapier_0_36::rapier2d::prelude::{
    BroadPhaseBvh, Collider, ColliderHandle, ColliderSet, ImpulseJointSet, IntegrationParameters,
    IslandManager, MultibodyJointSet, NarrowPhase, PhysicsHooks, PhysicsWorld, RigidBody,
    RigidBodyHandle, RigidBodySet, SoftBodySet, Vector,
};
use dragline::rapier_0_36::*;
use dragline::*;

trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Auto for T {}

macro_rules! traits {
    ($type:ty: $($bounds:tt)+) => {
        let _ = || {
            fn has<T: $($bounds)+>() {}
            has::<$type>();
        };
    };
}

/// A struct or a variant that may gain fields, so that a program can only read it.
macro_rules! read {
    ($type:ty: $name:path { $($field:tt: $kind:ty),* }) => {
        #[allow(irrefutable_let_patterns)]
        let _ = |value: &$type| {
            let _ = matches!(value, $name { .. });
            $(if let $name { $field: field, .. } = value {
                let _: &$kind = field;
            })*
        };
    };
}

/// A struct or a variant that a program can build, so that it can gain no field.
macro_rules! built {
    ($type:ty: $name:path { $($field:tt: $kind:ty),* }) => {
        let _ = || -> $type { $name { $($field: any::<$kind>()),* } };
    };
}

fn any<T>() -> T {
    unreachable!("nothing here is run")
}

/// Each variant keeps the number that a cast gives it.
macro_rules! numbered {
    ($type:ident: $($variant:ident),+) => {
        enum Released { $($variant),+ }
        $(const _: () = assert!($type::$variant as usize == Released::$variant as usize);)+
    };
}

/// Generic parameters go in square brackets.
macro_rules! functions {
    ($type:ident: $($name:ident $([$($generics:tt)+])? ($($argument:ident: $kind:ty),*) -> $result:ty;)+) => {$(
        fn $name $(<$($generics)+>)? ($($argument: $kind),*) -> $result {
            $type::$name($($argument),*)
        }
    )+};
}

mod control;
mod engine;
#[cfg(feature = "scenario")]
mod files;
mod first_release;
mod lab;
mod physics;
mod previews;
mod rapier_0_36;
