//! Orders are part of the scene: they are saved, restarted and undone like any figure.

use super::*;
use crate::flight::{Flight, Pinned};
use crate::scenario::Scenario;
use crate::scenario::input::Order;
use crate::scenario::table::{Setting, Value};

#[test]
fn a_click_is_saved_flown_again_after_a_restart_and_undone() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.click_at(screen.app.camera.screen([3.0, -1.0]));
    let order = screen.app.lab.order_of(0).cloned();
    assert!(matches!(order, Some(Order::Goto(_))));
    screen.ticks(200);
    screen.click("Save scenario");
    let saved = Scenario::read("saved", screen.outside.borrow().saved[0].1.as_bytes()).unwrap();
    let mut flight = Flight::new(&saved, Pinned::default()).unwrap();
    (0..200).for_each(|_| flight.step().unwrap());
    let ship = flight.bodies_of(flight.ship_id(0)).next().unwrap();
    assert_eq!(ship.state(), screen.app.lab.driver.subject().unwrap().state());

    screen.send(keys(" "));
    assert_eq!((screen.app.lab.order_of(0), screen.shots_fired()), (order.as_ref(), 1));
    let recording = screen.app.lab.recording().unwrap().to_string();
    let mut recording = Scenario::read("recording", recording.as_bytes()).unwrap();
    recording.set(&[Setting::new("world", "duration", Value::Number(9.0))]).unwrap();
    let firing = recording.replay().filter(|cue| cue.is_firing("scout").unwrap());
    assert_eq!(firing.map(|cue| cue.tick()).collect::<Vec<_>>(), [200]);

    // An arrow key cancels the order for this flight, and a restart gives the order again.
    screen.send([key_down(KeyCode::Up, None, false), Event::KeyUp(KeyCode::Up)]);
    assert!(matches!(screen.app.lab.order_of(0), Some(Order::Keys(_))));
    screen.send(keys(".r"));
    assert_eq!(screen.app.lab.order_of(0), order.as_ref());
    screen.click("Undo");
    assert_eq!(screen.app.lab.order_of(0), None);
}

#[test]
fn a_route_keeps_the_points_that_the_ship_has_passed_and_survives_being_picked_again() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.pick("Order", "route");
    for point in [[1.0, 0.0], [1.0, -1.0], [0.0, -1.0]] {
        screen.ticks(180);
        screen.app.lab.send_to(point).unwrap();
    }
    screen.ticks(1);
    screen.must_show("waypoint 4 of 4");
    screen.pick("Order", "route");
    screen.send(keys("r"));
    let Some(Order::Route { waypoints, .. }) = screen.app.lab.order_of(0) else { panic!() };
    assert_eq!(waypoints[1..], [[1.0, 0.0], [1.0, -1.0], [0.0, -1.0]]);
}

#[test]
fn after_any_orders_the_saved_scene_starts_each_ship_as_the_screen_shows_it() {
    use crate::scenario::input::{Held, Input, Pointing};

    let mut screen = Screen::new("squadron", DESKTOP);
    let names: Vec<String> = screen.setup().ships.iter().map(|it| it.name.clone()).collect();
    // Steps of 7 and 5 give every ship each kind of input, in a different order for each.
    for turn in 0..12 * names.len() {
        let (lab, ship) = (&mut screen.app.lab, turn * 7 % names.len());
        let other = names[(ship + 1) % names.len()].clone();
        let input = match turn * 5 / 3 % 5 {
            0 => lab.ordering(ship, Order::Goto([turn as f64, 2.0])),
            1 => lab.ordering(ship, Order::Keys(Held::default())),
            2 => lab.ordering(ship, Order::Intercept(other)),
            3 => Input { ship, pointing: Some(Pointing::Body(other)), ..Input::default() },
            _ => Input { pointing: None, ..lab.ordering(ship, Order::Stick([0.5, 0.0])) },
        };
        lab.act(input).unwrap();
        let saved = Scenario::read("saved", lab.tuned.to_string().as_bytes()).unwrap();
        let again = crate::window::Lab::new(saved).unwrap();
        for ship in 0..names.len() {
            let [shown, kept] = [&*lab, &again].map(|lab| {
                let order = lab.order_of(ship).cloned().unwrap_or(Order::Keys(Held::default()));
                (order, lab.pointing_of(ship).cloned())
            });
            assert_eq!(shown, kept, "ship {ship} after input {turn}");
        }
    }
}
