//! Orders in scenario files.

use dragline::{Scenario, Simulation};

use crate::support::Folder;
use crate::{assert_has, assert_near};

/// A carrier that drifts east at 2 m/s, from 20 m north of the scout.
const FLEET: &str = "[world]\ngravity = [0, 0]\nduration = 12\n[[ship]]\nname = 'scout'\n\
                     [[ship]]\nname = 'carrier'\nposition = [0, 20]\nvelocity = [2, 0]\n";

fn file(order: &str) -> String {
    format!("{FLEET}[[input]]\nat = 0\n{order}\n")
}

fn scout_after(order: &str, flags: &str) -> serde_json::Value {
    let ran = Folder::new()
        .write("fleet.toml", file(order))
        .run(&format!("run fleet.toml --json {flags}"));
    ran.json(0)["bodies"][0].clone()
}

#[test]
fn each_order_does_what_it_says() {
    let wingman = scout_after("follow = 'carrier'\noffset = [-3, 1]", "");
    assert_near(&wingman["position"][0], 21.0, 0.01);
    assert_near(&wingman["position"][1], 21.0, 0.01);

    // 8·t - 3.2 = |(2·t, 20)| at t = 3.01 s, and they touch a metre sooner.
    assert_near(&scout_after("intercept = 'carrier'", "")["arrived_at"], 2.88, 0.04);

    let route = "route = [[9, 0], [31, 5]]";
    assert_near(&scout_after(route, "")["position"][0], 31.0, 0.01);
    assert!(scout_after(&format!("{route}\nrepeat = true"), "")["arrived_at"].is_null());

    assert_near(&scout_after("stick = [0.3, -0.4]", "")["velocity"][1], -3.2, 1e-4);
    assert_eq!(
        scout_after("throttle = 1\nturn = -1", ""),
        scout_after("keys = ['up', 'right']", "")
    );
}

#[test]
fn a_ship_that_avoids_goes_round_a_wall() {
    let order = "goto = [20, 0]\n[[wall]]\npoints = [[8, -4], [10, 0], [8, 4]]";
    assert!(scout_after(order, "")["arrived_at"].is_null());
    assert!(scout_after(order, "--set scout.avoid=true")["arrived_at"].is_number());
}

#[test]
fn a_bad_order_is_refused_with_its_line() {
    for (order, why) in [
        ("follow = 'carier'", "did you mean `carrier`"),
        ("intercept = 'scout'", "cannot intercept itself"),
        ("route = []", "at least one point"),
        ("stick = [2, 0]", "from -1 to 1"),
        ("turn = -1.5", "from -1 to 1"),
        ("offset = [1, 1]", "goes with `follow`"),
        ("repeat = true", "goes with `route`"),
        ("goto = [1, 1]\nthrottle = 1", "`throttle`"),
    ] {
        let ran = Folder::new().write("fleet.toml", file(order)).run("run fleet.toml");
        ran.ends(2);
        assert_has(&ran.err, &["fleet.toml:1", why]);
    }
}

#[test]
fn orders_are_written_back_and_drive_a_games_own_ship() -> dragline::Result<()> {
    for order in [
        "follow = 'carrier'\noffset = [-3, 1]",
        "intercept = 'carrier'",
        "route = [[9, 0], [31, 5]]\nrepeat = true",
        "stick = [0.3, -0.4]",
        "throttle = 0.25",
    ] {
        let scenario = Scenario::read("fleet", file(order).as_bytes())?;
        assert_eq!(Scenario::read("again", scenario.to_string().as_bytes())?, scenario);

        let mut game = Simulation::new(scenario.world());
        let [scout, carrier] = ["scout", "carrier"].map(|name| {
            game.add_ship(scenario.body(name)?, scenario.start(name)?, scenario.ship(name)?)
        });
        let (scout, carrier) = (scout?, carrier?);
        for cue in scenario.replay().take(120) {
            let leader = game.body(carrier)?.state();
            match cue.route("scout")? {
                Some(route) => game.set_route(scout, &route)?,
                None => game.set_intent(scout, cue.intent_among("scout", |_| leader)?)?,
            }
            game.step()?;
        }
        let in_the_lab = scout_after(order, "--set duration=2");
        assert_near(&in_the_lab["position"][1], game.body(scout)?.state().position()[1], 1e-9);
    }
    Ok(())
}
