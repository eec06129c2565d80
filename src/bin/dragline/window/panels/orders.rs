//! The controls for what a ship is told to do.

use super::controls::Controls;
use crate::flight::Member;
use crate::scenario::input::{Held, Order, Pointing};
use crate::scenario::schema::shorten;
use crate::scenario::table::Value;
use crate::window::Action;
use crate::window::lab::Lab;
use crate::window::lab::errands::LEAST_SIZE;

/// How many other ships and crates are offered for an order or a facing to name.
const MOST_TARGETS: usize = 8;

pub fn show(controls: &mut Controls, lab: &Lab, ship: usize) {
    let vessel = &lab.scenario().setup.ships[ship];
    let present = lab.order_of(ship).cloned().unwrap_or(Order::Keys(Held::default()));
    let choices = choices(lab, ship);
    let names: Vec<String> = choices.iter().map(name_of).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let picked = controls.list("Order", &name_of(&present), &names);
    // To pick the present order again would throw away its route or its figures.
    let picked = picked.filter(|&at| names[at] != name_of(&present));
    let adjusted = adjusted(controls, present.clone());
    if let Some(order) =
        picked.map(|at| &choices[at]).or((adjusted != present).then_some(&adjusted))
    {
        controls.edits.actions.push(Action::Act(lab.ordering(ship, order.clone())));
    }
    pointing(controls, lab, ship);
    if matches!(present, Order::Route { .. }) {
        controls.slider("Pass radius", "pass_radius", "m", 0.05..=20.0, vessel.pass_radius);
    }
    let avoids = vessel.ship.avoidance().is_some();
    if let Some(avoids) = either(controls, "Obstacles", ["ignore", "steer round"], avoids) {
        controls.set("avoid", Value::Flag(avoids));
    }
}

/// Shows which way a ship points.
fn pointing(controls: &mut Controls, lab: &Lab, ship: usize) {
    let named =
        |kind: fn(String) -> Pointing| others(lab, ship).map(move |it| kind(it.name.clone()));
    let given = [Pointing::Heading(0.0)]
        .into_iter()
        .chain(named(Pointing::Body))
        .chain(named(Pointing::Attack));
    let choices: Vec<_> = [None].into_iter().chain(given.map(Some)).collect();
    let name_of = |pointing: Option<&Pointing>| match pointing {
        None => "as it flies".to_owned(),
        Some(Pointing::Heading(_)) => "a heading".to_owned(),
        Some(Pointing::Body(name)) => format!("toward {}", shorten(name)),
        Some(Pointing::Attack(name)) => format!("attack {}", shorten(name)),
    };
    let names: Vec<String> = choices.iter().map(|it| name_of(it.as_ref())).collect();
    let (names, present): (Vec<&str>, _) =
        (names.iter().map(String::as_str).collect(), lab.pointing_of(ship));
    let mut picked =
        controls.list("Facing", &name_of(present), &names).map(|at| choices[at].clone());
    if let Some(&Pointing::Heading(degrees)) = present {
        let typed = controls.bare_slider("Heading", "facing", "°", -180.0..=180.0, degrees);
        picked = typed.map(|typed| Some(Pointing::Heading(typed % 360.0))).or(picked);
    }
    controls.edits.actions.extend(picked.map(|pointing| Action::Act(lab.facing(ship, pointing))));
}

fn others(lab: &Lab, ship: usize) -> impl Iterator<Item = &Member> {
    let (members, id) = (lab.driver.flight.members.iter(), lab.driver.flight.ship_id(ship));
    members.filter(move |other| !other.role.is_ballistic() && other.id != id).take(MOST_TARGETS)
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
        Order::Formation { leader, .. } => format!("form up on {}", shorten(leader)),
        Order::Circle { centre, .. } => format!("circle {}", shorten(centre)),
        Order::Dock { station, .. } => format!("dock at {}", shorten(station)),
        Order::Land { .. } => "land".to_owned(),
        Order::Route { .. } => "route".to_owned(),
        Order::Stick(_) => "stick".to_owned(),
        Order::Throttle { .. } => "throttle".to_owned(),
    }
}

/// A route starts where the ship is.
fn choices(lab: &Lab, ship: usize) -> Vec<Order> {
    let here = lab.place_of(ship);
    let mut orders = vec![
        Order::Keys(Held::default()),
        Order::Stick([0.0; 2]),
        Order::Throttle { throttle: 0.0, turn: 0.0 },
    ];
    // Clicks add waypoints for the first ship only.
    orders.extend((ship == 0).then(|| Order::Route { waypoints: vec![here], repeat: false }));
    orders.extend(lab.landing_under(ship, here).map(|(order, _)| order));
    orders.extend(others(lab, ship).flat_map(|other| lab.orders_about(ship, other).map(|it| it.1)));
    orders
}

/// Shows an order's own figures, and returns it as they leave it.
fn adjusted(controls: &mut Controls, mut order: Order) -> Order {
    let mut slider = |label: &str, unit: &str, [least, most]: [f64; 2], value: &mut f64| {
        let limit = if unit.is_empty() { most } else { 1e12 };
        let typed = controls.bare_slider(label, label, unit, least..=most, *value);
        let lowest = if least > 0.0 { least } else { -limit };
        *value = typed.map_or(*value, |typed| typed.clamp(lowest, limit));
    };
    if let Order::Dock { touchdown_speed, .. } | Order::Land { touchdown_speed, .. } = &mut order {
        slider("Touchdown", "m/s", [LEAST_SIZE, 3.0], touchdown_speed);
    }
    match &mut order {
        Order::Stick([x, y]) => {
            slider("Stick x", "", [-1.0, 1.0], x);
            slider("Stick y", "", [-1.0, 1.0], y);
        }
        Order::Throttle { throttle, turn } => {
            slider("Throttle", "", [-1.0, 1.0], throttle);
            slider("Turn", "", [-1.0, 1.0], turn);
        }
        Order::Follow { offset: [x, y], .. } => {
            slider("Offset x", "m", [-20.0, 20.0], x);
            slider("Offset y", "m", [-20.0, 20.0], y);
        }
        Order::Formation { offset: [ahead, left], .. }
        | Order::Dock { offset: [ahead, left], .. } => {
            slider("Ahead", "m", [-20.0, 20.0], ahead);
            slider("To the left", "m", [-20.0, 20.0], left);
        }
        Order::Circle { range, speed, .. } => {
            slider("Range", "m", [LEAST_SIZE, 50.0], range);
            slider("Speed round", "m/s", [-20.0, 20.0], speed);
        }
        Order::Route { repeat, .. } => {
            *repeat =
                either(controls, "At the end", ["stop", "repeat"], *repeat).unwrap_or(*repeat);
        }
        _ => {}
    }
    order
}
