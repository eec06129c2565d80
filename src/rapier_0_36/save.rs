//! A [`Bridge`] in a save.

use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use super::Bridge;
use crate::control::Obstacles;
use crate::engine::{Attachment, Environment};
use crate::error::{Error, Result};
use crate::save::{self, BodySetting, Save, WorldSetting, format_1, versioned};

/// Handles are stored as their raw parts, which needs no feature of Rapier's.
#[derive(Serialize, Deserialize)]
pub(crate) enum BridgeSetting {
    World(Vec<WorldSetting>),
    Body((u32, u32), Vec<BodySetting>),
    Obstacles(Obstacles),
    AvoidedColliders(Vec<(u32, u32)>),
}

impl Bridge {
    /// Saves the bridge, between steps. Every later release can [read it](Self::from_bytes).
    ///
    /// The bridge is also `Serialize` and `Deserialize`, for any format of your own. These bytes
    /// are what the `postcard` crate makes of it.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a bridge holds only what postcard can write")
    }

    /// Restores a bridge that this release or an earlier one saved.
    ///
    /// # Errors
    /// [`Error::File`], if the save is damaged or comes from a newer release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        save::from_bytes(bytes)
    }
}

versioned!(Bridge);

impl Save for Bridge {
    const NAME: &'static str = "Bridge";
    type Setting = BridgeSetting;
    type Memory = Vec<((u32, u32), <Attachment as Save>::Memory)>;
    type Format1 = format_1::Bridge;

    fn settings(&self) -> Vec<BridgeSetting> {
        let Self { environment, attachments, named, stepping: _, applied: _ } = self;
        let mut settings = vec![
            BridgeSetting::World(without_obstacles(environment.settings())),
            BridgeSetting::Obstacles(named.described.clone()),
            BridgeSetting::AvoidedColliders(named.colliders.iter().copied().collect()),
        ];
        settings.extend(attachments.slots.iter().map(|slot| {
            BridgeSetting::Body(slot.handle.into_raw_parts(), slot.attachment.settings())
        }));
        settings
    }

    fn migrate(old: format_1::Bridge) -> Vec<BridgeSetting> {
        let mut settings = vec![
            BridgeSetting::World(without_obstacles(Environment::migrate(old.environment))),
            BridgeSetting::Obstacles(old.named.described),
            BridgeSetting::AvoidedColliders(old.named.colliders),
        ];
        let slots = old.attachments.slots.into_iter();
        settings.extend(
            slots.map(|it| BridgeSetting::Body(it.key, Attachment::migrate(it.attachment))),
        );
        settings
    }

    fn apply(&mut self, setting: BridgeSetting) -> Result<()> {
        match setting {
            BridgeSetting::World(settings) => self.environment = Save::from_settings(settings)?,
            BridgeSetting::Body((index, generation), settings) => {
                let handle = RigidBodyHandle::from_raw_parts(index, generation);
                *self.attachments.entry(handle) = Save::from_settings(settings)?;
                if self.target(handle) == Some(handle) {
                    return Err(Error::OwnTarget);
                }
            }
            BridgeSetting::Obstacles(obstacles) => self.set_obstacles(obstacles),
            BridgeSetting::AvoidedColliders(colliders) => {
                for (index, generation) in colliders {
                    self.avoid_collider(ColliderHandle::from_raw_parts(index, generation));
                }
            }
        }
        Ok(())
    }

    fn memory(&self) -> Self::Memory {
        let slots = self.attachments.slots.iter();
        slots.map(|slot| (slot.handle.into_raw_parts(), slot.attachment.memory())).collect()
    }

    fn recall(&mut self, memory: Self::Memory) {
        for ((index, generation), memory) in memory {
            let handle = RigidBodyHandle::from_raw_parts(index, generation);
            if self.attachment(handle).is_some() {
                self.attachments.entry(handle).recall(memory);
            }
        }
    }
}

/// The environment's obstacles are left out, because the bridge finds them anew in each step.
fn without_obstacles(mut settings: Vec<WorldSetting>) -> Vec<WorldSetting> {
    settings.retain(|setting| !matches!(setting, WorldSetting::Obstacles(_)));
    settings
}
