//! What each body has touched.

use std::collections::BTreeMap;

use crate::body_id::BodyId;

/// What a body touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Touched {
    /// The wall at this place in [`Simulation::walls`](crate::Simulation::walls).
    Wall(usize),
    /// The surface of the attractor at this place in the simulation's list.
    Attractor(usize),
    /// Another body: its id, and its place in its swarm, which is 0 for a single body.
    Body(BodyId, usize),
}

/// One touch, as one of the bodies in it felt it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// In seconds. It is exact for a shot's bounce, and otherwise good to a tick.
    pub time: f64,
    /// The other thing.
    pub with: Touched,
    /// Where they touched, in metres.
    pub point: [f64; 2],
    /// The unit vector along which the body was pushed.
    pub normal: [f64; 2],
    /// How fast they were closing along the normal, in m/s.
    pub speed: f64,
}

/// The start of a contact. To rest or slide on something is one hit, however long it lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that felt it.
    pub body: BodyId,
    /// Its place in its swarm, which is 0 for a single body.
    pub member: usize,
    /// What it hit, when and where.
    pub contact: Contact,
}

/// A body's id and its place in its swarm.
pub(super) type Key = (BodyId, usize);

/// Whether a touch is a new hit for a body that was already touching something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Onset {
    /// No: it is only as hard as the body's weight or thrust makes it.
    Gentle,
    /// Yes, unless these two also touched in the tick before. Rapier spreads a bounce over two.
    Hard,
    /// Yes: it is a whole bounce.
    Bounce,
}

impl Onset {
    /// This, if `speed` is more than pressing at `pressing` m/s² builds up in two ticks.
    pub fn or_gentle(self, speed: f64, pressing: f64, dt: f64) -> Self {
        // In m/s; above f32's rounding of the speeds in a game.
        const LEAST_SPEED: f64 = 1e-3;
        if speed > 2.0 * pressing.max(0.0) * dt + LEAST_SPEED { self } else { Self::Gentle }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub key: Key,
    pub contact: Contact,
    pub onset: Onset,
}

impl Touch {
    /// The same touch, as the other body felt it.
    fn mirrored(&self) -> Option<Self> {
        let Touched::Body(id, member) = self.contact.with else { return None };
        let with = Touched::Body(self.key.0, self.key.1);
        let contact =
            Contact { with, normal: self.contact.normal.map(|part| -part), ..self.contact };
        Some(Self { key: (id, member), contact, onset: self.onset })
    }
}

/// One body's contacts so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct History {
    pub last: Contact,
    pub hits: u32,
    /// The latest tick in which it touched anything.
    tick: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ContactLog {
    /// A swarm has a list only once one of it has touched something.
    histories: BTreeMap<BodyId, Vec<Option<History>>>,
    /// The latest tick's.
    pub hits: Vec<Hit>,
    /// What Rapier had in touch in the latest tick, in order.
    ongoing: Vec<(Key, Touched)>,
}

impl ContactLog {
    pub fn history(&self, id: BodyId, member: usize) -> Option<&History> {
        self.histories.get(&id)?.get(member)?.as_ref()
    }

    pub fn forget(&mut self, id: BodyId) {
        self.histories.remove(&id);
    }

    /// Takes in the touches of tick number `tick`. It adds to the list how the other bodies felt
    /// them, and sorts it by key.
    pub(super) fn record(&mut self, tick: u64, touches: &mut Vec<Touch>) {
        self.hits.clear();
        touches.extend(touches.iter().filter_map(Touch::mirrored).collect::<Vec<_>>());
        touches.sort_by(|a, b| a.key.cmp(&b.key).then(a.contact.time.total_cmp(&b.contact.time)));
        for of_swarm in touches.chunk_by(|a, b| a.key.0 == b.key.0) {
            let histories = self.histories.entry(of_swarm[0].key.0).or_default();
            for &Touch { key: (body, member), contact, onset } in of_swarm {
                histories.resize(histories.len().max(member + 1), None);
                let was_free = histories[member].is_none_or(|history| history.tick + 1 < tick);
                let is_new =
                    || self.ongoing.binary_search(&((body, member), contact.with)).is_err();
                let is_hit =
                    was_free || onset == Onset::Bounce || (onset == Onset::Hard && is_new());
                let blank = History { last: contact, hits: 0, tick };
                let history = histories[member].get_or_insert(blank);
                (history.last, history.tick) = (contact, tick);
                if is_hit {
                    history.hits = history.hits.saturating_add(1);
                    self.hits.push(Hit { body, member, contact });
                }
            }
        }
        self.hits.sort_by(|a, b| a.contact.time.total_cmp(&b.contact.time));
        self.ongoing.clear();
        self.ongoing.extend(touches.iter().map(|touch| (touch.key, touch.contact.with)));
        self.ongoing.sort_unstable();
    }
}
