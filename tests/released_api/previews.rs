//! Previews and aim, as released at commit dcac711.

use super::*;

fn aim() {
    traits!(Aim: Auto + Clone + Copy + Debug + PartialEq);
    functions! { Aim:
        new(muzzle: State, speed: f64, target: impl Into<[f64; 2]>) -> Result<Aim>;
        with_target_velocity(it: Aim, velocity: impl Into<[f64; 2]>) -> Result<Aim>;
        duration(it: &Aim) -> f64;
        with_duration(it: Aim, duration: f64) -> Result<Aim>;
        trajectory(it: &Aim) -> Trajectory;
        with_trajectory(it: Aim, trajectory: Trajectory) -> Aim;
        with_hit_radius(it: Aim, radius: f64) -> Result<Aim>;
        with_angle(it: Aim, angle: f64) -> Result<Aim>;
        with_least_speed(it: Aim) -> Aim;
        with_speed_range(it: Aim, speeds: RangeInclusive<f64>) -> Result<Aim>;
    }
}

fn caveat() {
    traits!(Caveat: Auto + Clone + Copy + Debug + PartialEq + Eq + Display);
    numbered!(Caveat: Capped, OffCentreMass, Coarse, Touching, Jointed, Asleep, Piloted, Paused, VaryingStep,
        SharedStep, NotAttached, ForceNotFinite, SearchCutShort, MovingBodies, MovedByGame, ContactOrder, NoHooks,
        NotSynced, OwnForce);
}

fn contact() {
    traits!(Contact: Auto + Clone + Copy + Debug + PartialEq);
    read!(Contact: Contact { time: f64, with: Touched, point: [f64; 2], normal: [f64; 2], speed: f64 });
}

fn end() {
    traits!(End: Auto + Clone + Copy + Debug + PartialEq + Eq);
    numbered!(End: Fuse, Hit, Landed, Diverged);
}

fn forecast() {
    traits!(Forecast<u32>: Auto + Clone + Debug + PartialEq);
    read!(Forecast<u32>: Forecast { states: Vec<State>, hits: Vec<Impact<u32>>, sensors: Vec<(u32, usize)>,
        end: End, landing: Option<Landing>, caveats: Vec<Caveat>, exact_ticks: usize });
    functions! { Forecast:
        last[T](it: &Forecast<T>) -> State;
        points[T](it: &Forecast<T>) -> impl ExactSizeIterator<Item = [f64; 2]>;
        rests_from[T](it: &Forecast<T>) -> Option<usize>;
    }
}

fn hit() {
    traits!(Hit: Auto + Clone + Copy + Debug + PartialEq);
    read!(Hit: Hit { body: BodyId, member: usize, contact: Contact });
}

fn impact() {
    traits!(Impact<u32>: Auto + Clone + Copy + Debug + PartialEq);
    read!(Impact<u32>: Impact { what: u32, tick: usize, time: f64, point: [f64; 2], normal: [f64; 2],
        position: [f64; 2] });
}

fn level_solution() {
    traits!(LevelSolution<u32>: Auto + Clone + Debug + PartialEq);
    read!(LevelSolution<u32>: LevelSolution { solution: Solution, forecast: Forecast<u32>,
        blocked_by: Option<Impact<u32>> });
}

fn outcome() {
    traits!(Outcome: Auto + Clone + Copy + Debug + PartialEq);
    read!(Outcome: Outcome { landing: Option<Landing>, apex: Option<Apex>, diverged: bool });
}

fn path() {
    traits!(Path: Auto + Clone + Debug + Iterator<Item = State>);
    functions! { Path:
        caveats(it: &Path) -> Vec<Caveat>;
    }
}

fn predictor() {
    traits!(Predictor<()>: Auto + Clone + Copy + Debug);
    traits!(Predictor<Field>: Auto + Clone + Debug);
    functions! { Predictor:
        aim[F: Clone + Into<Field>](it: &Predictor<F>, aim: &Aim) -> Result<Solution>;
        aim_all[F: Clone + Into<Field>](it: &Predictor<F>, aim: &Aim) -> Result<Vec<Solution>>;
        new(world: &World, body: &Body) -> Predictor;
        loaded(world: &World, body: &Body, load: &Load) -> Predictor;
        with_ground[F: Clone + Into<Field>](it: Predictor<F>, ground: f64) -> Result<Predictor<F>>;
        with_attractors[F: Clone + Into<Field>](it: Predictor<F>, attractors: &[Attractor]) -> Predictor<Field>;
        with_force[F: Clone + Into<Field>](it: Predictor<F>, force: CustomForce) -> Predictor<Field>;
        predict[F: Clone + Into<Field>](it: &Predictor<F>, start: State) -> Result<Path>;
        outcomes[F: Clone + Into<Field>](it: &Predictor<F>, starts: &[State], duration: f64) -> Result<Vec<Outcome>>;
    }
}

fn solution() {
    traits!(Solution: Auto + Clone + Debug + PartialEq);
    read!(Solution: Solution { hits: bool, angle: f64, speed: f64, velocity: [f64; 2], time: f64, miss: f64,
        arc: Trajectory, bounces: u32, caveats: Vec<Caveat> });
}

fn touched() {
    traits!(Touched: Auto + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    built!(Touched: Touched::Wall { 0: usize });
    built!(Touched: Touched::Attractor { 0: usize });
    built!(Touched: Touched::Body { 0: BodyId, 1: usize });
}

fn trajectory() {
    traits!(Trajectory: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr<Err = Error>);
    #[cfg(feature = "serde")]
    traits!(Trajectory: serde::Serialize + serde::de::DeserializeOwned);
    numbered!(Trajectory: Low, High);
    let _: &'static [Trajectory] = Trajectory::ALL;
    let _: &'static [&'static str] = Trajectory::NAMES;
    functions! { Trajectory:
        name(it: Trajectory) -> &'static str;
    }
}

fn until() {
    traits!(Until: Auto + Clone + Copy + Debug + PartialEq);
    functions! { Until:
        ticks(ticks: u64) -> Until;
        fuse(seconds: f64) -> Result<Until>;
        or_first_hit(it: Until) -> Until;
        or_bounces(it: Until, bounces: u32) -> Until;
    }
}
