//! Saved games outlive an upgrade. `.ci/game` runs these.

mod game;

use std::path::PathBuf;

use dragline::engine::{Attachment, Environment};
use dragline::rapier_0_36::Bridge;
use dragline::{Body, Command, Error, Facing, Fin, Intent, Ship, Thruster, Warning, Weapon, WindField};
use game::{Game, Order};
use serde_json::Value;

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DRAGLINE_SAVES").expect("the folder of saves")).join(name)
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn version(bridge: &Bridge) -> u64 {
    serde_json::to_value(bridge).unwrap()["version"].as_u64().unwrap()
}

/// All that the game has set, but for how far its ships have got.
fn settings(bridge: &Bridge) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => {
                items.retain(|item| item.get("Progress").is_none());
                items.iter_mut().for_each(strip);
            }
            Value::Object(fields) => {
                fields.retain(|name, _| name != "Load");
                // Format 1 kept obstacles in the order of its index.
                if let Some(Value::Array(obstacles)) = fields.get_mut("obstacles") {
                    obstacles.sort_by_key(Value::to_string);
                }
                fields.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    let mut settings = serde_json::to_value(bridge).unwrap()["settings"].take();
    strip(&mut settings);
    settings
}

/// Checks what `bridge` holds, and that the game goes on with it to the end of every order.
fn goes_on(mut bridge: Bridge, start: Bridge) -> Result<(), Error> {
    let Game { mut world, bridge: fresh, lanes, ball, magnet } = game::play(start)?;
    assert_eq!(settings(&bridge), settings(&fresh));
    assert!((bridge.time() - game::TICKS as f64 / 60.0).abs() < 1e-6);
    assert_eq!(bridge.attachment(ball).unwrap().drag(), game::ball_drag()?);
    assert_eq!((bridge.load(ball).force(), bridge.load(ball).torque()), ([0.0, 2.0], 0.25));
    for lane in &lanes {
        let [ours, theirs] = [&bridge, &fresh].map(|it| it.attachment(lane.body).unwrap());
        assert_eq!(ours.intent(), theirs.intent(), "{:?}", lane.order);
        match lane.order {
            Order::Route | Order::Patrol => assert_eq!(ours.next_waypoint(), Some(1)),
            Order::Follow | Order::Intercept => {
                assert_eq!(bridge.target(lane.body), Some(lane.leader))
            }
            Order::Hit => {
                assert!(bridge.has_arrived(lane.body) && world.remove_body(lane.leader).is_some())
            }
            _ => {}
        }
    }
    assert_eq!(bridge.step(&mut world), Err(Error::ForceNotRestored));
    bridge.attach(&world.bodies, &world.colliders, magnet)?.set_force(game::magnet());

    for _ in 0..40 * 60 {
        bridge.step(&mut world)?;
        for lane in lanes.iter().filter(|it| matches!(it.order, Order::Goto | Order::Follow)) {
            let [x, y] = bridge.state(&world, lane.body)?.position();
            let clearance = (x - 22.0).hypot(y - lane.y).min((x - 34.0).hypot(y - lane.y + 0.5));
            assert!(clearance > 2.5, "{:?} flew into a rock", lane.order);
        }
    }
    for lane in &lanes {
        let is_endless = [Order::Keys, Order::Stick, Order::Throttle, Order::Patrol, Order::Lost];
        assert_eq!(
            bridge.has_arrived(lane.body),
            !is_endless.contains(&lane.order),
            "{:?}",
            lane.order
        );
        let is_lost = bridge.warnings().any(|warning| warning == (lane.body, Warning::TargetLost));
        assert_eq!(is_lost, lane.order == Order::Lost, "{:?}", lane.order);
    }
    Ok(())
}

#[test]
fn saves_of_format_1_load_whole() -> Result<(), Error> {
    goes_on(serde_json::from_slice(&read("1-plain.json")).unwrap(), Bridge::new())?;
    goes_on(postcard::from_bytes(&read("1-corrected.postcard")).unwrap(), Bridge::corrected())?;
    let expected = settings(&Bridge::from_bytes(&read("1-corrected.postcard"))?);
    assert_eq!(settings(&rmp_serde::from_slice(&read("1-corrected.msgpack")).unwrap()), expected);
    Ok(())
}

#[test]
fn the_parts_of_a_save_of_format_1_load_alone() {
    let old: Value = serde_json::from_slice(&read("1-plain.json")).unwrap();
    let environment: Environment = serde_json::from_value(old["environment"].clone()).unwrap();
    assert!((environment.time() - game::TICKS as f64 / 60.0).abs() < 1e-6);
    let ship = &old["attachments"]["slots"][2]["attachment"];
    let attachment: Attachment = serde_json::from_value(ship.clone()).unwrap();
    assert_eq!(attachment.intent(), Some(Intent::Goto([50.0, 0.0])));
    let command: Command = serde_json::from_value(ship["pilot"]["command"].clone()).unwrap();
    assert_eq!(command.load(), attachment.load());
}

/// If this fails, a saved type has changed: raise the version, and store its fixture.
#[test]
fn every_version_loads_and_the_current_one_is_unchanged() -> Result<(), Error> {
    let bridge = game::play(Bridge::corrected())?.bridge;
    let name = |version: u64| format!("{version}-corrected.postcard");
    let current = name(version(&bridge));
    if std::env::var("DRAGLINE_ACCEPT").is_ok_and(|it| it == "1") && !path(&current).exists() {
        std::fs::write(path(&current), bridge.to_bytes()).unwrap();
    }
    assert!(Bridge::from_bytes(&read(&current))?.to_bytes() == read(&current));
    (2..=version(&bridge))
        .try_for_each(|it| goes_on(Bridge::from_bytes(&read(&name(it)))?, Bridge::corrected()))
}

#[test]
fn every_kind_of_format_restores_the_same_bits() -> Result<(), Error> {
    let bridge = game::play(Bridge::corrected())?.bridge;
    let restored: [Bridge; 5] = [
        serde_json::from_str(&serde_json::to_string(&bridge).unwrap()).unwrap(),
        serde_json::from_value(serde_json::to_value(&bridge).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(&bridge).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(&bridge).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&bridge).unwrap()).unwrap(),
    ];
    assert!(restored.iter().all(|restored| restored.to_bytes() == bridge.to_bytes()));
    Ok(())
}

#[test]
fn fins_spin_decay_and_rolling_are_saved_and_a_wind_field_must_be_given_again() -> Result<(), Error> {
    let Game { mut world, mut bridge, ball, magnet, .. } = game::play(Bridge::corrected())?;
    let (drag, wind) = (game::ball_drag()?.with_spin_decay(0.01)?, WindField::new(|[_, y], _| [y.sin(), 0.0]));
    let fins = [Fin::new([-0.4, 0.1], 0.2, 1.2)?.with_angle(0.1)?, Fin::new([0.1, 0.0], 0.1, 1.0)?.with_lift_slope(5.0)?];
    bridge.release(magnet);
    bridge.set_wind_field(wind.clone());
    bridge.set_drag(&world, ball, drag)?;
    bridge.set_fins(&world, ball, &fins)?;
    bridge.attach(&world.bodies, &world.colliders, ball)?.set_rolling_resistance(0.1)?;

    let mut restored = Bridge::from_bytes(&bridge.to_bytes())?;
    let saved = restored.attachment(ball).unwrap();
    assert_eq!((saved.drag(), saved.fins(), saved.rolling_resistance()), (drag, &fins[..], 0.1));
    assert_eq!(restored.step(&mut world), Err(Error::WindNotRestored));
    restored.set_wind_field(wind);
    restored.step(&mut world)
}

/// A later release reads only the settings, so those must hold the whole order.
#[test]
fn orders_with_a_heading_are_among_the_settings_and_are_checked() -> Result<(), Error> {
    let (ship, weapon) = (Ship::default(), Weapon::new(&Body::default(), 30.0)?);
    let mut all = [(); 4].map(|()| Attachment::default());
    all[0].circle(ship, 7, 0.125, -2.0)?;
    all[1].dock(ship, 7, [3.0, 0.0], 0.125)?;
    all[2].steer(ship, Intent::Land { point: [1.0, 2.0], touchdown_speed: 0.125 })?;
    all[3].set_facing(Facing::Attack { target: 8, weapon, radius: 0.125 })?;
    for saved in all {
        let json = serde_json::to_string(&saved).unwrap();
        let restored: Attachment = serde_json::from_str(&json).unwrap();
        assert_eq!((restored.target(), restored.facing()), (saved.target(), saved.facing()));
        let error = serde_json::from_str::<Attachment>(&json.replace("0.125", "-1")).unwrap_err();
        assert!(error.to_string().contains("must be greater than zero"), "{error}");
    }
    Ok(())
}

#[test]
fn a_ship_with_jets_goes_on_from_a_save_to_the_bit() -> Result<(), Error> {
    let jet = |y: f64| Thruster::new([-1.0, y], 0.0, 20.0)?.with_least(0.625);
    let jets = [jet(0.5)?, jet(-1.0)?];
    let mut games = [game::play(Bridge::new())?, game::play(Bridge::new())?];
    let ship = games[0].lanes[0].body;
    for (is_restored, Game { world, bridge, magnet, .. }) in [false, true].into_iter().zip(&mut games) {
        bridge.release(*magnet);
        bridge.set_thrusters(&*world, ship, &jets)?;
        for _ in 0..10 {
            (0..13).try_for_each(|_| bridge.step(world))?;
            if is_restored {
                *bridge = Bridge::from_bytes(&bridge.to_bytes())?;
            }
        }
    }
    let saved = games[1].bridge.attachment(ship).unwrap();
    assert!(saved.thrusters() == jets && saved.impulse() > 0.0);
    assert!(games[0].bridge.to_bytes() == games[1].bridge.to_bytes());

    let json = serde_json::to_string(saved).unwrap().replace("0.625", "2");
    assert!(serde_json::from_str::<Attachment>(&json).unwrap_err().to_string().contains("least"));
    Ok(())
}

#[test]
fn a_newer_save_says_so() {
    let (bridge, newer) = (Bridge::new(), version(&Bridge::new()) + 1);
    let json = format!(r#"{{"version":{newer},"settings":[{{"Portals":1}}]}}"#);
    let error = serde_json::from_str::<Bridge>(&json).unwrap_err().to_string();
    assert!(error.contains("from a newer Dragline"), "{error}");

    // The marker is an empty environment of format 1, which takes 54 bytes.
    let mut bytes = bridge.to_bytes();
    assert_eq!(u64::from(bytes[54]), version(&bridge));
    bytes[54] += 1;
    assert!(Bridge::from_bytes(&bytes).unwrap_err().to_string().contains("from a newer Dragline"));
}

#[test]
fn a_damaged_save_says_so() -> Result<(), Error> {
    let bridge = game::play(Bridge::new())?.bridge;
    let (bytes, marker) = (bridge.to_bytes(), 55);
    for place in (marker..bytes.len()).step_by(97) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 0x10;
        for damaged in [&flipped[..], &bytes[..place]] {
            let error = Bridge::from_bytes(damaged).expect_err("damage").to_string();
            assert!(error.starts_with("the save is damaged"), "{error}");
        }
    }
    let [old, new] =
        [read("1-plain.json"), serde_json::to_vec(&bridge).unwrap()].map(String::from_utf8);
    for json in [old.unwrap(), new.unwrap()] {
        for (right, wrong, cause) in [
            (r#""thrust":12.0"#, r#""thrust":-12.0"#, "thrust must be zero or more"),
            (r#""next":1"#, r#""next":3"#, "the next waypoint must be on the route"),
            (r#""k":0.02"#, r#""k":-0.02"#, "drag must be zero or more"),
            (r#""radius":2.0"#, r#""radius":-2.0"#, "an obstacle is out of range"),
        ] {
            let error = serde_json::from_str::<Bridge>(&json.replace(right, wrong))
                .unwrap_err()
                .to_string();
            assert!(error.contains("the save is damaged") && error.contains(cause), "{error}");
        }
    }
    Ok(())
}

/// Format 1 has no checksum, so some damage goes unseen. None of it may cause a panic.
#[test]
fn damage_to_a_save_of_format_1_causes_no_panic() -> Result<(), Error> {
    let (bytes, mut refused) = (read("1-corrected.postcard"), 0);
    for place in (0..bytes.len()).step_by(211) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 0xff;
        refused += usize::from(Bridge::from_bytes(&flipped).is_err());
        assert!(Bridge::from_bytes(&bytes[..place]).is_err());
    }
    assert!(refused > 0);
    Ok(())
}
