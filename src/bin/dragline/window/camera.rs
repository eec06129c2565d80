//! Metres with y up, to points on the screen with y down.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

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

/// In points: the least side of the room that a scene is fitted into, and the clearance round a
/// card, which leaves room for a label.
const LEAST_ROOM: f32 = 60.0;
const CLEARANCE: f32 = 20.0;
/// At most about this many points are tested against the cards.
const MOST_TESTED: usize = 1000;

/// The point in the middle of the frame, in metres, and the points per metre.
type View = ([f64; 2], f64);

pub struct Camera {
    /// The part of the screen that shows the scene.
    pub frame: Rect,
    /// How far down the frame the messages reach, in points.
    pub covered_top: f32,
    /// How far up it the touch controls reach, in points.
    pub covered_bottom: f32,
    /// Every card and button that lies over it.
    pub covered: Vec<Rect>,
    /// The legend, the magnifier and the flight buttons, which a fitted scene keeps clear of.
    pub cards: Vec<Rect>,
    centre: [f64; 2],
    /// Points per metre.
    pub scale: f64,
    /// The view that it is gliding to.
    goal: Option<View>,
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
            cards: Vec::new(),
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
    pub fn project(&self, point: [f64; 2]) -> [f64; 2] {
        self.project_in((self.centre, self.scale), point)
    }

    fn project_in(&self, (centre, scale): View, [x, y]: [f64; 2]) -> [f64; 2] {
        let middle = self.frame.center();
        [
            f64::from(middle.x) + (x - centre[0]) * scale,
            f64::from(middle.y) - (y - centre[1]) * scale,
        ]
    }

    pub fn screen(&self, point: [f64; 2]) -> Pos2 {
        self.screen_in((self.centre, self.scale), point)
    }

    fn screen_in(&self, view: View, point: [f64; 2]) -> Pos2 {
        let [x, y] = self.project_in(view, point).map(|part| part.clamp(-1e6, 1e6) as f32);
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

    /// Shows all of `bounds`, with none of `points` under a card. The view moves only when it must,
    /// so that a small change of the shot is seen as a change.
    pub fn fit(&mut self, bounds: Bounds, points: &[[f64; 2]], has_ground: bool, frame_time: f64) {
        // Room for the labels of an apex, of two ranges, and of the cannon.
        let (top, bottom) = (self.covered_top + 32.0, 62.0 + self.covered_bottom.max(28.0));
        let side = (0.09 * self.frame.width()).min(70.0);
        let room = Rect {
            min: self.frame.min + vec2(side, top),
            max: self.frame.max - vec2(side, bottom),
        };
        let room = Rect::from_center_size(room.center(), room.size().max(Vec2::splat(LEAST_ROOM)));
        let view_in = |room: Rect| self.view_in(room, bounds, has_ground);
        let whole = view_in(room);
        // A scene that is partly hidden is better than one that is too small to read. The least scales
        // here and below are a matter of taste.
        let clear = self.clear_view(room, points, &view_in).filter(|it| it.1 > 0.4 * whole.1);
        let best = clear.unwrap_or(whole);
        let still_fits = |&view: &View| {
            let corners = [bounds.low, bounds.high].map(|it| self.screen_in(view, it));
            view.1 > 0.43 * best.1
                && corners.iter().all(|&corner| room.contains(corner))
                && (clear.is_none() || self.card_over(points, view).is_none())
        };
        self.glide(self.goal.filter(still_fits).unwrap_or(best), frame_time);
    }

    /// The view that nearly fills `room` with `bounds`.
    fn view_in(&self, room: Rect, bounds: Bounds, has_ground: bool) -> View {
        let size = [0, 1].map(|axis| (bounds.high[axis] - bounds.low[axis]).max(1e-3));
        let [width, height] = [room.width(), room.height()].map(f64::from);
        let scale = 0.92 * (width / size[0]).min(height / size[1]).clamp(1e-9, 1e4);
        // Most of any spare height goes to the sky.
        let sky = if has_ground { 0.4 * (height / scale - size[1]) } else { 0.0 };
        let shift = self.frame.center() - room.center();
        let shift = [f64::from(shift.x) / scale, sky - f64::from(shift.y) / scale];
        ([0, 1].map(|axis| (bounds.low[axis] + bounds.high[axis]) / 2.0 + shift[axis]), scale)
    }

    /// The largest view in `room` that hides none of `points`. Where a card hides one, the room is
    /// cut back to each side of that card in turn.
    fn clear_view(
        &self,
        room: Rect,
        points: &[[f64; 2]],
        view_in: &dyn Fn(Rect) -> View,
    ) -> Option<View> {
        let view = view_in(room);
        let Some(card) = self.card_over(points, view) else { return Some(view) };
        let sides = [
            Rect::everything_below(card.bottom()),
            Rect::everything_above(card.top()),
            Rect::everything_right_of(card.right()),
            Rect::everything_left_of(card.left()),
        ];
        let parts = sides.into_iter().map(|side| room.intersect(side));
        let parts = parts.filter(|part| part.size().min_elem() >= LEAST_ROOM && *part != room);
        parts
            .filter_map(|part| self.clear_view(part, points, view_in))
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// A card, with its clearance, that hides one of `points` in `view`.
    fn card_over(&self, points: &[[f64; 2]], view: View) -> Option<Rect> {
        let tested = points.iter().step_by(points.len() / MOST_TESTED + 1);
        let cards = self.cards.iter().map(|card| card.expand(CLEARANCE));
        tested
            .map(|&it| self.screen_in(view, it))
            .find_map(|at| cards.clone().find(|card| card.contains(at)))
    }

    fn glide(&mut self, (centre, scale): View, frame_time: f64) {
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
