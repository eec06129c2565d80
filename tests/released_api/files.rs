//! Scenario files and baselines, as released at commit dcac711.

use super::*;

fn cue() {
    traits!(Cue: Auto + Clone + Debug);
    functions! { Cue:
        tick(it: &Cue) -> u64;
        time(it: &Cue) -> f64;
        scenario(it: &Cue) -> &Scenario;
        intent(it: &Cue, ship: &str) -> Result<Intent>;
        intent_among(it: &Cue, ship: &str, locate: impl FnOnce(&str) -> State) -> Result<Intent>;
        route(it: &Cue, ship: &str) -> Result<Option<Route>>;
        is_firing(it: &Cue, name: &str) -> Result<bool>;
    }
}

#[cfg(feature = "baseline")]
fn recorder() {
    traits!(Recorder: Auto + Clone + Debug);
    functions! { Recorder:
        new(tick_rate: f64) -> Recorder;
        record(it: &mut Recorder, tick: u64, name: &str, state: State) -> ();
        assert_matches(it: &Recorder, path: impl AsRef<std::path::Path>) -> ();
        difference(it: &Recorder, path: impl AsRef<std::path::Path>) -> Result<Option<String>>;
    }
}

fn replay() {
    traits!(Replay: Auto + Clone + Debug + Iterator<Item = Cue>);
}

fn scenario() {
    traits!(Scenario: Auto + Clone + Debug + PartialEq + Display);
    functions! { Scenario:
        open(path: impl AsRef<std::path::Path>) -> Result<Scenario>;
        with(it: Scenario, key: &str, value: &str) -> Result<Scenario>;
        world(it: &Scenario) -> World;
        walls(it: &Scenario) -> &[Wall];
        attractors(it: &Scenario) -> &[Attractor];
        ship(it: &Scenario, name: &str) -> Result<Ship>;
        body(it: &Scenario, name: &str) -> Result<Body>;
        start(it: &Scenario, name: &str) -> Result<State>;
        shot(it: &Scenario, name: &str, state: State) -> Result<(Body, State)>;
        replay(it: &Scenario) -> Replay;
        read(name: &str, bytes: &[u8]) -> std::result::Result<Scenario, Error>;
    }
}
