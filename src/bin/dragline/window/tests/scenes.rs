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
    assert!(speed < 1e-3 && (spin - 100.0).abs() < 1e-2, "{speed}, {spin}");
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
