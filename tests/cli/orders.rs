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
fn each_order_with_a_heading_does_what_it_says() {
    // The carrier ends at [24, 20] with its nose along y, so its left is toward -x.
    let wingman =
        scout_after("follow = 'carrier'\nframe = 'leader'\noffset = [-3, 1]\nfacing = 45", "");
    assert_near(&wingman["position"][0], 23.0, 0.01);
    assert_near(&wingman["position"][1], 17.0, 0.01);
    assert_near(&wingman["heading"], 135.0, 0.1);

    let raider = scout_after("circle = 'carrier'\nrange = 6\nspeed = -3", "");
    let part = |key: &str, axis: usize| raider[key][axis].as_f64().unwrap();
    let [x, y] = [part("position", 0) - 24.0, part("position", 1) - 20.0];
    assert_near(&x.hypot(y).into(), 6.0, 0.06);
    assert_near(
        &((x * part("velocity", 1) - y * (part("velocity", 0) - 2.0)) / 6.0).into(),
        -3.0,
        0.03,
    );

    let docked = scout_after("dock = 'carrier'\noffset = [1.1, 0]", "");
    assert_near(&docked["position"][1], 21.1, 0.01);
    assert_near(&docked["heading"], 270.0, 0.1);

    let floor = "land = [7, -9.5]\n[[wall]]\nfrom = [-20, -10]\nto = [20, -10]";
    let landed =
        scout_after(floor, "--set gravity.y=-3 --set scout.drive=forward --set duration=30");
    assert_near(&landed["position"][0], 7.0, 0.3);
    assert!(landed["arrived_at"].is_number());

    assert_near(&scout_after("goto = [4, 0]\nfacing = 'carrier'", "")["heading"], 45.0, 0.1);
    let later = "stick = [0, 0]\nfacing = 10\n[[input]]\nat = 5\nstick = [0, -1]";
    assert_near(&scout_after(later, "")["heading"], 270.0, 0.1);
}

#[test]
fn a_ship_that_attacks_fires_and_its_shots_push_the_target() {
    let folder = Folder::new();
    folder.write("fleet.toml", file("attack = 'carrier'"));
    let report =
        folder.run("run fleet.toml --json --set duration=4 --set carrier.mass=100").json(0);
    assert!(report["bodies"].as_array().unwrap().len() > 12);
    // Each hit gives at least 0.05 kg × 14 m/s along y, and nine have had time to arrive.
    assert!(report["bodies"][1]["velocity"][1].as_f64().unwrap() > 9.0 * 0.007, "{report}");

    let report = folder.run("run fleet.toml --json --set scout.weapon_speed=0").json(0);
    assert_eq!(report["warnings"][0]["code"], "out-of-reach");
    assert_eq!(report["bodies"].as_array().unwrap().len(), 2);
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
        ("circle = 'carrier'", "needs a `range`"),
        ("circle = 'carrier'\nrange = 0", "greater than zero"),
        ("circle = 'scout'\nrange = 5", "cannot circle itself"),
        ("dock = 'scout'", "cannot dock at itself"),
        ("land = [0, 0]\ntouchdown_speed = -1", "greater than zero"),
        ("goto = [1, 1]\nframe = 'leader'", "goes with `follow`"),
        ("facing = 'scout'", "cannot face itself"),
        ("facing = [1, 2]", "a heading, or a name"),
        ("attack = 'nobody'", "there is no body"),
        ("attack = 'carrier'\nfacing = 9", "clash"),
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
        "follow = 'carrier'\nframe = 'leader'\noffset = [-3, 1]\nfacing = 45",
        "circle = 'carrier'\nrange = 6\nspeed = -3\nfacing = 'carrier'",
        "dock = 'carrier'\noffset = [-1.1, 0]\ntouchdown_speed = 0.2",
        "land = [7, 3]",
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
                None => match cue.intent_among("scout", |_| leader)? {
                    // Only this call sees the station's hull, as the lab does.
                    dragline::Intent::Dock { offset, touchdown_speed, .. } => {
                        game.dock(scout, carrier, offset, touchdown_speed)?;
                    }
                    intent => game.set_intent(scout, intent)?,
                },
            }
            game.set_facing(scout, cue.facing("scout")?.map(|_| carrier))?;
            game.step()?;
        }
        let in_the_lab = scout_after(order, "--set duration=2");
        assert_near(&in_the_lab["position"][1], game.body(scout)?.state().position()[1], 1e-9);
        let heading = game.body(scout)?.state().heading().to_degrees().rem_euclid(360.0);
        assert_near(&in_the_lab["heading"], heading, 1e-9);
    }
    Ok(())
}
