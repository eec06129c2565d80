//! The scenes with orders, a solver and lift do what they say, from their own controls.

use super::*;

fn lead(screen: &Screen) -> dragline::State {
    screen.app.lab.driver.subject().unwrap().state()
}

#[test]
fn the_artillery_target_is_missed_as_it_comes_and_hit_by_the_solver() {
    let mut screen = Screen::new("artillery", DESKTOP);
    screen.ticks(660);
    assert!(!screen.shows("Hit,"), "{:?}", screen.words());
    screen.pick("Aim", "hit it: low arc");
    screen.pick("Solve for", "a clear shot");
    assert_eq!(screen.setup().projectiles[0].bounces, Some(0));
    screen.send(keys(" "));
    screen.ticks(330);
    screen.must_show("Hit,");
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
    let mut replay = crate::flight::Flight::new(&recording, Default::default()).unwrap();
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
