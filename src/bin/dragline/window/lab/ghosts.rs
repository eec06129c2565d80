//! The lanes that fly beside the driver, and each lane's gap from the reference.

use dragline::{BodyId, Integrator};

use super::{History, Lab, Lane};
use crate::scenario::schema::{Section, shorten};

/// The subject's first contact in any lane. A bounce magnifies any difference, so the gaps stop.
pub struct Contact {
    subject: BodyId,
    /// What hit what, and when.
    pub text: String,
}

impl Lab {
    /// Puts the ghosts back on the driver, and starts the error figures again.
    pub fn snap_ghosts(&mut self) {
        self.ghosts.clear();
        (self.contact, self.snapped_at) = (None, self.time());
        self.follow_driver(self.integrator());
        self.driver.gap = None;
    }

    pub fn ghost_choice(&self) -> &str {
        self.scenario().tables_in(Section::View)[0].text("ghosts").unwrap_or("other-side")
    }

    /// What a lane's gap is, where it is not its integrator's own error over the subject's flight.
    pub fn gap_note(&self, lane: &Lane) -> Option<String> {
        let launch = lane.launched_at(lane.subject_member()?.id);
        let History { since, took_over } = lane.history;
        match took_over.filter(|&(_, time)| time > launch.max(since)) {
            Some((earlier, time)) => {
                Some(format!("took over from {earlier} at {:.1} s", time - launch))
            }
            None => (since > launch).then(|| format!("since {:.1} s", since - launch)),
        }
    }

    fn wanted_ghosts(&self) -> Vec<Integrator> {
        let is_wanted = |&each: &Integrator| match self.ghost_choice() {
            _ if each == self.integrator() => false,
            "none" => false,
            "all" => true,
            _ => each == self.standby || each == Integrator::Reference,
        };
        Integrator::ALL.iter().copied().filter(is_wanted).collect()
    }

    /// Gives each wanted ghost a lane. `before`, which has been driving, goes on from the driver,
    /// to show what would have happened with no toggle. Any other new ghost leaves from the
    /// reference, so that its gap is its own.
    pub(super) fn arrange_ghosts(&mut self, before: Integrator) {
        let (now, time, wanted) = (self.integrator(), self.time(), self.wanted_ghosts());
        let mut old = std::mem::take(&mut self.ghosts);
        let fresh = History { since: time, took_over: None };
        let keeps_reference = if now == Integrator::Reference {
            before == now
        } else {
            before == Integrator::Reference || old.iter().any(Lane::is_reference)
        };
        if !keeps_reference {
            // A new reference starts from the driver, and so must all that is measured against it.
            old.clear();
            self.driver.history = fresh;
        }
        for &integrator in &wanted {
            if old.iter().any(|ghost| ghost.flight.integrator() == integrator) {
                continue;
            }
            let reference = old.iter().find(|ghost| ghost.is_reference());
            let ghost = match reference.filter(|_| integrator != before && self.contact.is_none()) {
                Some(reference) => reference.fork(integrator, fresh),
                None if self.driver.is_reference() => self.driver.fork(integrator, fresh),
                None => self.driver.fork(integrator, self.driver.history),
            };
            old.push(ghost);
        }
        if before != now {
            self.driver.history.took_over = Some((before, time));
            // Curves stay with their integrators, so that a toggle takes none out of the plots.
            for integrator in [before, now] {
                let lane = old.iter_mut().find(|ghost| ghost.flight.integrator() == integrator);
                lane.into_iter().for_each(|lane| lane.swap_readings(&mut self.driver));
            }
        }
        let place = |lane: &Lane| wanted.iter().position(|&each| each == lane.flight.integrator());
        old.retain(|lane| place(lane).is_some());
        old.sort_by_key(place);
        self.ghosts = old;
    }

    fn contact_in(&self, lane: &Lane) -> Option<Contact> {
        let member = lane.subject_member()?;
        let touch = lane.subject()?.last_contact().filter(|touch| touch.time >= self.snapped_at)?;
        let other = lane.flight.scenario.name_of(touch.with, |id, index| {
            lane.flight.member(id).map_or("a shot".into(), |other| other.name_of(index)).into()
        });
        let (name, time) = (shorten(&member.name), touch.time - lane.launched_at(member.id));
        Some(Contact { subject: member.id, text: format!("{name} hit {other} at {time:.1} s") })
    }

    pub(super) fn observe(&mut self) {
        let subject = self.driver.subject_member().map(|member| member.id);
        let old = self.contact.take().filter(|contact| Some(contact.subject) == subject);
        self.contact = old.or_else(|| self.lanes().find_map(|lane| self.contact_in(lane)));
        let reference = self.lanes().find(|lane| lane.is_reference());
        let reference =
            reference.filter(|lane| self.contact.is_none() && lane.flight.diverged_at.is_none());
        let gap = |lane: &Lane| lane.flight.gap_of(lane.subject_member()?.id, &reference?.flight);
        let gaps: Vec<Option<f64>> = self.lanes().map(gap).collect();
        for (lane, gap) in std::iter::once(&mut self.driver).chain(&mut self.ghosts).zip(gaps) {
            lane.observe(gap);
        }
    }
}
