//! The bridge's attachments, by handle.

use rapier2d::prelude::{RigidBodyHandle, RigidBodySet};

use crate::engine::Attachment;

/// A sorted list. Bodies must be touched in the same order in every run, or the game would lose
/// its determinism; and a list of small items is the quickest way past many sleeping bodies.
#[derive(Clone, Debug, Default)]
pub(super) struct Attachments {
    pub slots: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub handle: RigidBodyHandle,
    /// True only if nothing in the attachment could wake its body.
    pub is_passive: bool,
    pub attachment: Box<Attachment>,
}

impl Slot {
    #[inline]
    pub fn update_passive(&mut self) {
        self.is_passive = self.attachment.pilot.is_none() && !self.attachment.is_driven();
    }
}

impl Attachments {
    fn find(&self, handle: RigidBodyHandle) -> Result<usize, usize> {
        self.slots
            .binary_search_by_key(&handle.into_raw_parts(), |slot| slot.handle.into_raw_parts())
    }

    pub fn get(&self, handle: RigidBodyHandle) -> Option<&Attachment> {
        Some(&self.slots[self.find(handle).ok()?].attachment)
    }

    /// A body's attachment, which is made if it has none.
    pub fn entry(&mut self, handle: RigidBodyHandle) -> &mut Attachment {
        let index = self.find(handle).unwrap_or_else(|index| {
            self.slots
                .insert(index, Slot { handle, is_passive: false, attachment: Box::default() });
            index
        });
        let slot = &mut self.slots[index];
        slot.is_passive = false;
        &mut slot.attachment
    }

    /// A body's attachment, found with no search if `guess` is its place in the list.
    #[inline]
    pub fn get_mut_near(
        &mut self,
        handle: RigidBodyHandle,
        guess: usize,
    ) -> Option<&mut Attachment> {
        let is_right = self.slots.get(guess).is_some_and(|slot| slot.handle == handle);
        let index = if is_right { guess } else { self.find(handle).ok()? };
        Some(&mut self.slots[index].attachment)
    }

    /// Forgets the bodies that are gone, and lists the places of those that may move in this step.
    ///
    /// Rapier does not say which sleeping bodies the game has woken, so each must be looked at.
    /// Reading a body does not mark it as changed, so this gives Rapier no more work.
    pub fn find_active(&mut self, bodies: &RigidBodySet) -> Vec<usize> {
        let (mut active, mut place) = (Vec::with_capacity(self.slots.len()), 0);
        self.slots.retain(|slot| {
            let Some(rigid) = bodies.get(slot.handle) else { return false };
            if !(slot.is_passive && rigid.is_sleeping()) && rigid.is_enabled() {
                active.push(place);
            }
            place += 1;
            true
        });
        active
    }

    pub fn remove(&mut self, handle: RigidBodyHandle) {
        if let Ok(index) = self.find(handle) {
            self.slots.remove(index);
        }
    }
}
