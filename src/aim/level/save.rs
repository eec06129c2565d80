//! A saved [`AimSearch`]: what the game set, and its progress as opaque bytes.
//!
//! As with the [bridge](crate::save), only a save of the current version has its progress restored.
//! One from an earlier release starts its search again.

use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::AimSearch;
use crate::aim::descent::Lead;
use crate::aim::settings::{Aim, Goal, Trajectory};
use crate::aim::target_path::TargetPath;
use crate::physics::{State, Vector};
use crate::save_version::{VERSION, damaged, known_version};

#[derive(Serialize, Deserialize)]
#[serde(rename = "AimSearch")]
struct Saved {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    bounces: u32,
    budget: u32,
    #[serde(with = "path")]
    path: Option<TargetPath>,
    memory: Vec<u8>,
    /// The CRC-32 of the memory.
    checksum: u32,
}

impl Serialize for AimSearch {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self { bounces, budget, path, run, last } = self.clone();
        let memory = postcard::to_allocvec(&(run, last)).map_err(S::Error::custom)?;
        let checksum = crc32fast::hash(&memory);
        Saved { version: VERSION, bounces, budget, path, memory, checksum }.serialize(to)
    }
}

impl<'de> Deserialize<'de> for AimSearch {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let Saved { version, bounces, budget, path, memory, checksum } = Saved::deserialize(from)?;
        if crc32fast::hash(&memory) != checksum {
            return Err(D::Error::custom(damaged("its checksum does not match")));
        }
        let (run, last) = match version {
            VERSION => {
                postcard::from_bytes(&memory).map_err(|why| D::Error::custom(damaged(why)))?
            }
            _ => (None, None),
        };
        Ok(Self { bounces, budget, path, run, last })
    }
}

/// A path is saved as its points and its interval, and checked as it is read.
pub(super) mod path {
    use super::*;

    pub fn serialize<S: Serializer>(path: &Option<TargetPath>, to: S) -> Result<S::Ok, S::Error> {
        let points =
            |path: &TargetPath| path.points.iter().map(|&it| it.into()).collect::<Vec<[f64; 2]>>();
        path.as_ref().map(|path| (points(path), path.interval)).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<TargetPath>, D::Error> {
        let saved: Option<(Vec<[f64; 2]>, f64)> = Deserialize::deserialize(from)?;
        let path = saved.map(|(points, interval)| TargetPath::new(points, interval));
        path.transpose().map_err(|why| D::Error::custom(damaged(why)))
    }
}

/// An [`Aim`] inside the opaque bytes. It has no `Serialize` of its own, which would fix its layout.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Aim")]
pub(super) struct AimLayout {
    muzzle: State,
    speed: f64,
    target: Vector,
    target_velocity: Vector,
    target_acceleration: Vector,
    goal: Goal,
    duration: f64,
    trajectory: Trajectory,
    hit_radius: Option<f64>,
    angle: Option<f64>,
    least_speed: bool,
    nose_first: Option<bool>,
    speed_range: Option<[f64; 2]>,
    angle_range: Option<[f64; 2]>,
    barrel_length: f64,
    barrel_spin: f64,
    last: Option<Lead>,
}
