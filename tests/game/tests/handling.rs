//! A flight that was recorded in the lab drives the game's own ship.

use dragline::{Intent, Recorder, Scenario, State};
use game::Game;

fn state_of(game: &Game) -> State {
    let ship = game.ship();
    State::at(ship.translation().as_dvec2())
        .with_velocity(ship.linvel().as_dvec2())
        .with_heading(ship.rotation().angle().into())
        .with_spin(ship.angvel().into())
}

#[test]
fn the_ship_handles_as_it_did() -> dragline::Result<()> {
    let scenario = Scenario::open("tests/flight.toml")?;
    let mut game = Game::new(scenario.body("scout")?.mass() as f32);
    let mut recorder = Recorder::new(60.0);
    for cue in scenario.replay() {
        let Intent::Keys(keys) = cue.intent("scout")? else { panic!("the game has only keys") };
        game.step(keys.up(), keys.left());
        recorder.record(cue.tick() + 1, "ship", state_of(&game));
    }
    recorder.assert_matches("tests/handling.baseline.toml");
    Ok(())
}
