//! Metres with y up, to points on the screen with y down.

use egui::{Pos2, Rect, Vec2, pos2};

/// A box round some points, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: [f64; 2],
    pub high: [f64; 2],
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = [f64; 2]>) -> Option<Self> {
        points.into_iter().map(|point| Self { low: point, high: point }).reduce(|a, b| Self {
            low: [0, 1].map(|axis| a.low[axis].min(b.low[axis])),
            high: [0, 1].map(|axis| a.high[axis].max(b.high[axis])),
        })
    }
}

/// In points. Cards that reach no further down than this leave a followed ship in the middle.
const HEADROOM: f32 = 80.0;

pub struct Camera {
    /// The part of the screen that shows the scene.
    pub frame: Rect,
    /// How far down the frame the messages reach, in points.
    pub covered_top: f32,
    /// How far up it the touch controls reach, in points.
    pub covered_bottom: f32,
    /// Every card and button that lies over it.
    pub covered: Vec<Rect>,
    centre: [f64; 2],
    /// Points per metre.
    pub scale: f64,
    /// The centre and scale that it is gliding to.
    goal: Option<([f64; 2], f64)>,
    /// Once the user has panned, the camera stays put until asked to fit.
    pub is_free: bool,
    /// Whether the user has asked to fit, after which the view holds every kept shot.
    pub fits_kept_shots: bool,
    /// The user's zoom on a followed ship.
    magnification: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            frame: Rect::ZERO,
            covered_top: 0.0,
            covered_bottom: 0.0,
            covered: Vec::new(),
            centre: [0.0; 2],
            scale: 20.0,
            goal: None,
            is_free: false,
            fits_kept_shots: false,
            magnification: 1.0,
        }
    }
}

impl Camera {
    /// In f64, so that a far point can be clipped before it is rounded.
    pub fn project(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let middle = self.frame.center();
        [
            f64::from(middle.x) + (x - self.centre[0]) * self.scale,
            f64::from(middle.y) - (y - self.centre[1]) * self.scale,
        ]
    }

    pub fn screen(&self, point: [f64; 2]) -> Pos2 {
        let [x, y] = self.project(point).map(|part| part.clamp(-1e6, 1e6) as f32);
        pos2(x, y)
    }

    pub fn world(&self, point: Pos2) -> [f64; 2] {
        let offset = point - self.frame.center();
        [
            self.centre[0] + f64::from(offset.x) / self.scale,
            self.centre[1] - f64::from(offset.y) / self.scale,
        ]
    }

    pub fn pan(&mut self, by: Vec2) {
        (self.centre, self.is_free) = (self.world(self.frame.center() - by), true);
    }

    /// Zooms about `anchor`; or about the ship, while it is followed.
    pub fn zoom(&mut self, factor: f64, anchor: Pos2, is_following: bool) {
        let (fixed, old) = (self.world(anchor), self.scale);
        self.scale = (old * factor).clamp(old.min(1e-3), 1e7);
        if is_following && !self.is_free {
            self.magnification *= self.scale / old;
        } else {
            self.pan(anchor - self.screen(fixed));
        }
    }

    /// Goes back to following or fitting.
    pub fn release(&mut self) {
        (self.is_free, self.magnification, self.goal) = (false, 1.0, None);
    }

    /// Keeps `point` in the middle, with `height` metres in view.
    pub fn follow(&mut self, point: [f64; 2], height: f64, frame_time: f64) {
        let extent = f64::from(self.frame.height().min(1.2 * self.frame.width())).max(100.0);
        let scale = extent / height * self.magnification;
        let lift = f64::from(self.covered_top - self.covered_bottom - HEADROOM).max(0.0) / 2.0;
        self.glide(([point[0], point[1] + lift / scale], scale), frame_time);
        // However fast the ship or close the zoom, it stays in the middle half of the view.
        let slack = extent / 4.0 / self.scale;
        if !self.is_free {
            self.centre = [0, 1]
                .map(|axis| self.centre[axis].max(point[axis] - slack).min(point[axis] + slack));
        }
    }

    /// Shows all of `bounds`, clear of the text at the top and bottom. The view moves only when it
    /// must, so that a small change of the shot is seen as a change.
    pub fn fit(&mut self, bounds: Bounds, has_ground: bool, frame_time: f64) {
        // Room for the labels of an apex, of two ranges, and of the cannon.
        let (top, bottom) = (self.covered_top + 32.0, 62.0 + self.covered_bottom.max(28.0));
        let side = (0.09 * self.frame.width()).min(70.0);
        let room = [self.frame.width() - 2.0 * side, self.frame.height() - top - bottom]
            .map(|r| f64::from(r).max(60.0));
        let size = [0, 1].map(|axis| (bounds.high[axis] - bounds.low[axis]).max(1e-3));
        let snug = (room[0] / size[0]).min(room[1] / size[1]).clamp(1e-9, 1e4);
        let middle = |scale: f64| {
            let lift = [0.0, f64::from(top - bottom) / 2.0 / scale];
            [0, 1].map(|axis| (bounds.low[axis] + bounds.high[axis]) / 2.0 + lift[axis])
        };
        let still_fits = |&(centre, scale): &([f64; 2], f64)| {
            let reach = |axis: usize| (middle(scale)[axis] - centre[axis]).abs() + size[axis] / 2.0;
            scale > 0.4 * snug && (0..2).all(|axis| reach(axis) * scale <= room[axis] / 2.0)
        };
        let (mut centre, scale) = (middle(0.92 * snug), 0.92 * snug);
        if has_ground {
            // Most of any spare height goes to the sky.
            centre[1] += 0.4 * (room[1] / scale - size[1]);
        }
        self.glide(self.goal.filter(still_fits).unwrap_or((centre, scale)), frame_time);
    }

    fn glide(&mut self, (centre, scale): ([f64; 2], f64), frame_time: f64) {
        // A frame that is drawn before the screen's scale is known can have no room for its cards.
        // A goal from that frame is not finite, and no later glide would lead away from it.
        if self.is_free || !centre.iter().chain([&scale]).all(|part| part.is_finite()) {
            return;
        }
        let share = if self.goal.is_none() { 1.0 } else { 1.0 - (-frame_time / 0.18).exp() };
        self.goal = Some((centre, scale));
        self.centre =
            [0, 1].map(|axis| self.centre[axis] + (centre[axis] - self.centre[axis]) * share);
        self.scale *= (scale / self.scale).powf(share);
    }
}
