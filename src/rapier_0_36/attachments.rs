//! The bridge's attachments, by handle.

use rapier2d::prelude::{RigidBody, RigidBodyHandle, RigidBodySet};

use crate::engine::Attachment;
use crate::physics::Load;

/// A sorted list. Bodies must be touched in the same order in every run, or the game would lose
/// its determinism; and a list of small items is the quickest way past many sleeping bodies.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Attachments {
    pub slots: Vec<Slot>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Slot {
    /// The handle's raw parts, which need no feature of Rapier's to be saved.
    key: (u32, u32),
    /// True only if nothing in the attachment could wake its body.
    pub is_passive: bool,
    /// False only if its ship pursues no body.
    pub may_hunt: bool,
    pub attachment: Box<Attachment>,
}

/// A body that may move in the coming step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stirring {
    /// Its place among the attachments.
    pub slot: usize,
    pub is_asleep: bool,
}

impl Slot {
    #[inline]
    pub fn handle(&self) -> RigidBodyHandle {
        RigidBodyHandle::from_raw_parts(self.key.0, self.key.1)
    }

    #[inline]
    pub fn update_passive(&mut self) {
        self.is_passive =
            self.attachment.pilot.is_none() && self.attachment.load == Load::default();
    }
}

impl Attachments {
    fn find(&self, handle: RigidBodyHandle) -> Result<usize, usize> {
        self.slots.binary_search_by_key(&handle.into_raw_parts(), |slot| slot.key)
    }

    pub fn get(&self, handle: RigidBodyHandle) -> Option<&Attachment> {
        Some(&self.slots[self.find(handle).ok()?].attachment)
    }

    /// A body's attachment, which is made if it has none.
    pub fn entry(&mut self, handle: RigidBodyHandle) -> &mut Attachment {
        let index = self.find(handle).unwrap_or_else(|index| {
            let key = handle.into_raw_parts();
            self.slots.insert(
                index,
                Slot { key, is_passive: false, may_hunt: true, attachment: Box::default() },
            );
            index
        });
        let slot = &mut self.slots[index];
        (slot.is_passive, slot.may_hunt) = (false, true);
        &mut slot.attachment
    }

    /// Quick when `guess` is the body's place in the list.
    #[inline]
    pub fn get_mut_near(
        &mut self,
        handle: RigidBodyHandle,
        guess: usize,
    ) -> Option<&mut Attachment> {
        let is_right = self.slots.get(guess).is_some_and(|slot| slot.handle() == handle);
        let index = if is_right { guess } else { self.find(handle).ok()? };
        Some(&mut self.slots[index].attachment)
    }

    /// Forgets the bodies that are gone, and lists those that may move.
    ///
    /// Rapier does not say which sleepers the game has woken, so each must be looked at. Only
    /// reading a body leaves it unmarked, which keeps it cheap for Rapier.
    pub fn find_stirring(&mut self, bodies: &RigidBodySet, stirring: &mut Vec<Stirring>) {
        // A walk through the whole set is quicker than a look-up for each, unless most are not ours.
        if bodies.len() > 2 * self.slots.len() {
            return self.sift(stirring, |handle| bodies.get(handle));
        }
        let mut bodies = bodies.iter();
        let mut next = bodies.next();
        self.sift(stirring, |wanted| {
            loop {
                let (handle, rigid) = next?;
                if handle == wanted {
                    next = bodies.next();
                    return Some(rigid);
                } else if handle.into_raw_parts() > wanted.into_raw_parts() {
                    return None;
                }
                next = bodies.next();
            }
        });
    }

    /// `find` is asked for the bodies in the order of their handles.
    #[inline(always)]
    fn sift<'a>(
        &mut self,
        stirring: &mut Vec<Stirring>,
        mut find: impl FnMut(RigidBodyHandle) -> Option<&'a RigidBody>,
    ) {
        let mut gone = Vec::new();
        for (index, slot) in self.slots.iter().enumerate() {
            match find(slot.handle()) {
                Some(rigid) if slot.is_passive && rigid.is_sleeping() || !rigid.is_enabled() => {}
                Some(rigid) => stirring
                    .push(Stirring { slot: index - gone.len(), is_asleep: rigid.is_sleeping() }),
                None => gone.push(slot.key),
            }
        }
        if !gone.is_empty() {
            self.slots.retain(|slot| gone.binary_search(&slot.key).is_err());
        }
    }

    pub fn remove(&mut self, handle: RigidBodyHandle) {
        if let Ok(index) = self.find(handle) {
            self.slots.remove(index);
        }
    }
}
