//! A [`Command`] in a save.

use serde::{Deserialize, Serialize};

use super::{Save, format_1, versioned};
use crate::control::{Command, CommandMemory, Intent};
use crate::error::Result;
use crate::physics::Load;

#[derive(Serialize, Deserialize)]
pub(crate) enum CommandSetting {
    Order { load: Load, intent: Intent },
}

versioned!(Command);

impl Save for Command {
    const NAME: &'static str = "Command";
    type Setting = CommandSetting;
    type Memory = Option<CommandMemory>;
    type Format1 = format_1::Command;

    fn settings(&self) -> Vec<CommandSetting> {
        vec![CommandSetting::Order { load: self.0.load, intent: self.0.intent }]
    }

    fn migrate(old: format_1::Command) -> Vec<CommandSetting> {
        vec![CommandSetting::Order { load: old.load, intent: old.intent }]
    }

    fn apply(&mut self, CommandSetting::Order { load, intent }: CommandSetting) -> Result<()> {
        self.0.adopt(intent.checked()?);
        self.0.load = Load::new(load.force, load.torque)?;
        Ok(())
    }

    fn memory(&self) -> Self::Memory {
        self.0.memory
    }

    fn recall(&mut self, memory: Self::Memory) {
        self.0.memory = memory;
    }
}
