//! The controls for what a ship is told to do.

use super::controls::Controls;
use crate::scenario::input::{Held, Input, Order};
use crate::scenario::schema::shorten;
use crate::scenario::table::Value;
use crate::window::Action;
use crate::window::lab::Lab;

/// How many other ships and crates are offered to be followed or intercepted.
const MOST_TARGETS: usize = 8;

pub fn show(controls: &mut Controls, lab: &Lab, ship: usize) {
    let vessel = &lab.scenario().setup.ships[ship];
    let present = lab.order_of(ship).cloned().unwrap_or(Order::Keys(Held::default()));
    let choices = choices(lab, ship);
    let names: Vec<String> = choices.iter().map(name_of).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let picked = controls.list("Order", &name_of(&present), &names);
    let adjusted = adjusted(controls, present.clone());
    if let Some(order) =
        picked.map(|at| &choices[at]).or((adjusted != present).then_some(&adjusted))
    {
        let input = Input { ship, order: Some(order.clone()), ..Input::default() };
        controls.edits.actions.push(Action::Act(input));
    }
    if matches!(present, Order::Route { .. }) {
        controls.slider("Pass radius", "pass_radius", "m", 0.05..=20.0, vessel.pass_radius);
    }
    let avoids = vessel.ship.avoidance().is_some();
    if let Some(avoids) = either(controls, "Obstacles", ["ignore", "steer round"], avoids) {
        controls.set("avoid", Value::Flag(avoids));
    }
}

fn either(controls: &mut Controls, label: &str, names: [&str; 2], is_on: bool) -> Option<bool> {
    controls.list(label, names[usize::from(is_on)], &names).map(|picked| picked == 1)
}

fn name_of(order: &Order) -> String {
    match order {
        Order::Keys(_) => "keys".to_owned(),
        Order::Goto(_) => "go to a point".to_owned(),
        Order::Face(_) => "face a heading".to_owned(),
        Order::Follow { leader, .. } => format!("follow {}", shorten(leader)),
        Order::Intercept(target) => format!("intercept {}", shorten(target)),
        Order::Route { .. } => "route".to_owned(),
        Order::Stick(_) => "stick".to_owned(),
        Order::Throttle { .. } => "throttle".to_owned(),
    }
}

/// Each starts gently: a follower keeps its present place, and a route starts where the ship is.
fn choices(lab: &Lab, ship: usize) -> Vec<Order> {
    let flight = &lab.driver.flight;
    let position_of = |id| {
        let position = flight.bodies_of(id).next().map(|body| body.state().position());
        position.unwrap_or_default().map(|part| ((part * 10.0).round() / 10.0).clamp(-1e11, 1e11))
    };
    let (id, here) = (flight.ship_id(ship), position_of(flight.ship_id(ship)));
    let mut orders = vec![
        Order::Keys(Held::default()),
        Order::Stick([0.0; 2]),
        Order::Throttle { throttle: 0.0, turn: 0.0 },
    ];
    // Clicks add waypoints for the first ship only.
    orders.extend((ship == 0).then(|| Order::Route { waypoints: vec![here], repeat: false }));
    let others = flight.members.iter().filter(|other| !other.role.is_ballistic() && other.id != id);
    for other in others.take(MOST_TARGETS) {
        let offset = [0, 1].map(|axis| here[axis] - position_of(other.id)[axis]);
        orders.push(Order::Follow { leader: other.name.clone(), offset });
        orders.push(Order::Intercept(other.name.clone()));
    }
    orders
}

/// Shows an order's own figures, and returns it as they leave it.
fn adjusted(controls: &mut Controls, mut order: Order) -> Order {
    let mut slider = |label: &str, unit: &str, most: f64, value: &mut f64| {
        let limit = if unit.is_empty() { most } else { 1e12 };
        let typed = controls.bare_slider(label, label, unit, -most..=most, *value);
        *value = typed.map_or(*value, |typed| typed.clamp(-limit, limit));
    };
    match &mut order {
        Order::Stick([x, y]) => {
            slider("Stick x", "", 1.0, x);
            slider("Stick y", "", 1.0, y);
        }
        Order::Throttle { throttle, turn } => {
            slider("Throttle", "", 1.0, throttle);
            slider("Turn", "", 1.0, turn);
        }
        Order::Follow { offset: [x, y], .. } => {
            slider("Offset x", "m", 20.0, x);
            slider("Offset y", "m", 20.0, y);
        }
        Order::Route { repeat, .. } => {
            *repeat =
                either(controls, "At the end", ["stop", "repeat"], *repeat).unwrap_or(*repeat);
        }
        _ => {}
    }
    order
}
