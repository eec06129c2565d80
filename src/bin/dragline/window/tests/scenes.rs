//! The scenes with orders, a solver and lift do what they say, from their own controls.

use super::*;
use crate::flight::Flight;

fn lead(screen: &Screen) -> dragline::State {
    screen.app.lab.driver.subject().unwrap().state()
}

#[test]
fn the_artillery_target_is_missed_as_it_comes_and_hit_by_the_solver() {
    let mut screen = Screen::new("artillery", DESKTOP);
    screen.ticks(660);
    assert!(!screen.shows("Hit,"), "{:?}", screen.words());
    screen.pick("Aim", "time it to the target");
    screen.pick("Solve for", "a clear shot");
    assert_eq!(screen.setup().projectiles[0].bounces, Some(0));
    screen.finish_aiming();
    screen.must_show("goes off here in 4.00 s");
    screen.send(keys(" "));
    screen.ticks(330);
    screen.must_show("Hit,");
    let blast = screen.app.lab.driver.subject().unwrap().outcome().landing.unwrap();
    assert_eq!(blast.time, 15.0);
    assert!(
        dragline::State::at(blast.position).distance_to(&dragline::State::at([48.5, 6.1])) < 1e-3
    );
}

#[test]
fn a_long_search_takes_many_frames_and_the_recording_fires_the_same_shot() {
    let mut screen = Screen::new("artillery", DESKTOP);
    screen.tune("Fuse", "3");
    screen.pick("Aim", "time it to the target");
    screen.pick("Solve for", "up to 3 bounces");
    screen.send(keys(" "));
    let mut slices = 0;
    while screen.app.lab.advance_aims().unwrap() {
        slices += 1;
    }
    assert!(slices > 20, "{slices}");
    screen.finish_aiming();
    let promised = *screen.app.preview.as_ref().unwrap().paths[0].points.last().unwrap();
    screen.ticks(200);
    assert_eq!(lead(&screen).position(), promised);

    let mut replay = Flight::new(&screen.app.lab.recording().unwrap(), Default::default()).unwrap();
    while !replay.is_over() {
        replay.step().unwrap();
    }
    assert_eq!(replay.bodies().last().unwrap().2.state().position(), promised);
}

#[test]
fn the_putter_holes_out_wherever_the_pin_is_and_the_wedge_goes_back_to_the_tee() {
    let mut screen = Screen::new("golf", DESKTOP);
    screen.pick("Club", "putter");
    screen.frames(90);
    for _ in 0..2 {
        screen.finish_aiming();
        screen.must_show("stops here in");
        screen.send(keys(" "));
        screen.ticks(400);
        screen.frames(90);
        screen.must_show("Hit,");
        let pin = screen.app.lab.target().unwrap();
        assert!(
            lead(&screen).distance_to(&dragline::State::at(pin)) < 0.075
                && lead(&screen).speed() == 0.0
        );
        screen.click_at(screen.app.camera.screen([pin[0] - 3.0, pin[1] + 0.5]));
    }
    screen.pick("Club", "wedge");
    assert_eq!(screen.setup().projectiles[0].position, [0.0, 0.03]);
    screen.pick("Aim", "stop it at the target");
    screen.frames(90);
    screen.finish_aiming();
    screen.must_show("stops here in");
}

#[test]
fn the_stick_and_the_throttle_fly_the_ship() {
    let mut screen = Screen::new("squadron", DESKTOP);
    screen.pick("Order", "stick");
    screen.tune("Stick x", "-0.3");
    screen.tune("Stick y", "0.4");
    screen.ticks(120);
    let [x, y] = lead(&screen).velocity();
    assert!((x + 2.4).abs() < 1e-3 && (y - 3.2).abs() < 1e-3, "{x}, {y}");

    screen.pick("Order", "throttle");
    screen.tune("Throttle", "-1");
    screen.tune("Turn", "0.5");
    screen.ticks(120);
    let (speed, spin) = (lead(&screen).speed(), lead(&screen).spin().to_degrees());
    assert!(speed < 1e-3 && (spin - 60.0).abs() < 1e-2, "{speed}, {spin}");
}

#[test]
fn a_route_is_made_by_clicks() {
    let mut screen = Screen::new("squadron", DESKTOP);
    screen.pick("Order", "route");
    screen.tune("Pass radius", "2");
    for point in [[-20.0, 0.0], [-28.0, 4.0]] {
        screen.click_at(screen.app.camera.screen(point));
    }
    screen.ticks(400);
    assert!(lead(&screen).distance_to(&dragline::State::at([-28.0, 4.0])) < 0.1);
    screen.pick("At the end", "repeat");
    screen.ticks(400);
    assert!(lead(&screen).speed() > 1.0);
}

#[test]
fn a_follower_keeps_the_offset_that_it_is_given() {
    let mut screen = Screen::new("race", DESKTOP);
    screen.pick("Order", "follow damped");
    screen.tune("Offset x", "-4");
    screen.tune("Offset y", "9");
    screen.ticks(1500);
    let flight = &screen.app.lab.driver.flight;
    let leader = flight.members.iter().find(|member| member.name == "damped").unwrap();
    let [x, y] = flight.bodies_of(leader.id).next().unwrap().state().position();
    assert!(lead(&screen).distance_to(&dragline::State::at([x - 4.0, y + 9.0])) < 0.01);
}

#[test]
fn the_squadron_keeps_its_v_through_a_turn_and_each_label_says_what_goes_on() {
    let mut screen = Screen::new("squadron", DESKTOP);
    screen.pick("Order", "throttle");
    screen.tune("Turn", "0.3");
    screen.ticks(660);
    let flight = &screen.app.lab.driver.flight;
    for (ship, slot) in [(1, [-3.0, 3.0]), (2, [-3.0, -3.0])] {
        let wingman = flight.bodies_of(flight.ship_id(ship)).next().unwrap().state();
        assert!(wingman.distance_to(&lead(&screen).anchor(slot)) < 0.1);
    }
    assert!(screen.app.lab.driver.subject().unwrap().hits() > 10);
    screen.must_show("left wing: in formation on lead");
    screen.must_show("raider: circling lead, attacking lead");
    screen.must_show("missile: hunting patrol");
}

#[test]
fn a_facing_outlasts_a_new_order_and_a_recording_flies_both() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.pick("Facing", "a heading");
    screen.tune("Heading", "30");
    screen.click_at(screen.app.camera.screen([-4.0, 3.0]));
    screen.ticks(200);
    assert!((lead(&screen).heading().to_degrees() - 30.0).abs() < 0.1);
    let recording = screen.app.lab.recording().unwrap().to_string();
    let recording = dragline::Scenario::read("flight", recording.as_bytes()).unwrap();
    let mut replay = Flight::new(&recording, Default::default()).unwrap();
    while !replay.is_over() {
        replay.step().unwrap();
    }
    assert_eq!(replay.gap_to(&screen.app.lab.driver.flight), Some(0.0));
    screen.pick("Facing", "as it flies");
    assert_eq!(screen.app.lab.driver.subject().unwrap().facing(), dragline::Facing::Auto);
}

#[test]
fn a_click_lands_the_lander_or_docks_it() {
    let mut screen = Screen::new("lander", DESKTOP);
    screen.ticks(30);
    screen.click_at(screen.app.camera.screen([4.0, 0.2]));
    screen.ticks(1800);
    screen.must_show("lander: landed");
    assert!(lead(&screen).distance_to(&dragline::State::at([4.0, 1.0])) < 0.4);
    screen.click_at(screen.app.camera.screen([14.0, 27.0]));
    screen.ticks(2700);
    screen.must_show("lander: docked at station");
    assert!(screen.app.lab.driver.flight.notices.is_empty());
}

#[test]
fn a_click_knocks_a_thruster_out_or_mends_it_and_a_drag_moves_it() {
    let mut screen = Screen::new("thrusters", DESKTOP);
    let main = |screen: &Screen| screen.setup().ships[0].thrusters[0];
    let on_hull =
        |screen: &Screen, at| screen.app.camera.screen(lead(screen).anchor(at).position());
    let nozzle = on_hull(&screen, main(&screen).at());
    for thrust in [0.0, 60.0] {
        screen.click_at(nozzle);
        assert_eq!(main(&screen).thrust(), thrust);
    }
    screen.must_show("reach");

    let place = on_hull(&screen, [-2.0, 0.0]);
    screen.send([Event::Mouse(Pointer::Down(MouseButton::Left, nozzle))]);
    screen.send([Event::Mouse(Pointer::Move(place))]);
    screen.send([Event::Mouse(Pointer::Up(MouseButton::Left, place))]);
    assert_eq!((main(&screen).at(), main(&screen).thrust()), ([-2.0, 0.0], 60.0));
    screen.ticks(720);
    assert!(lead(&screen).distance_to(&dragline::State::at([9.0, 6.0])) < 0.05);
}

#[test]
fn no_card_or_button_hides_a_ship_in_the_race_or_the_target_of_a_shot() {
    for size in [DESKTOP, vec2(900.0, 560.0), TABLET, PHONE, PHONE_ON_ITS_SIDE] {
        for scene in ["race", "target", "artillery"] {
            let mut screen = Screen::new(scene, size);
            for _ in 0..4 {
                screen.ticks(90);
                screen.frames(60);
                let (camera, lab) = (&screen.app.camera, &screen.app.lab);
                let flight = &lab.driver.flight;
                let ships = (0..screen.setup().ships.len())
                    .flat_map(|it| flight.bodies_of(flight.ship_id(it)));
                for point in ships.map(|it| it.state().position()).chain(lab.target()) {
                    let at = camera.screen(point);
                    let is_hidden = camera.cards.iter().any(|card| card.contains(at));
                    assert!(
                        camera.frame.contains(at) && !is_hidden,
                        "{scene} at {size}: {point:?}"
                    );
                }
            }
        }
    }
}
