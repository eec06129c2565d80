//! A seeded campaign that crosses the autopilot's features, and judges every flight alike.
//!
//! `AUTOPILOT_FLIGHTS` asks for more flights than the sample. `--nocapture` prints the rates.

mod judge;
mod scene;
pub mod terrain;

use judge::Flight;
use scene::{Company, Features, Joints, Scene};

/// Whether the promise never to touch covers a scene. It does not cover a load that jerks the ship
/// on a rope, ships in formation, which fly nearer than they could stop, or crates that cross.
fn is_promised(features: &Features) -> bool {
    features.joints != Joints::Tow && matches!(features.company, Company::Alone | Company::Crowd)
}

/// In this scene the way leads along a wall whose far end another wall hides.
#[test]
fn a_way_that_no_tangent_leads_to_is_found() -> dragline::Result<()> {
    let flights = judge::fly(&mut Scene::new(371, false)?, |_, _| {})?;
    assert!(flights.iter().all(|flight| flight.has_arrived == flight.has_way), "{flights:?}");
    Ok(())
}

/// In the first scene a boat leads a formation to rest. In the second, rockets circle with loads in
/// tow, and in the others boats hover at a port.
#[test]
fn rockets_with_keels_or_loads_settle_and_touch_nothing() -> dragline::Result<()> {
    for seed in [325, 383, 1702, 3317, 4777] {
        let flights = judge::fly(&mut Scene::new(seed, true)?, |_, _| {})?;
        let is_well = |it: &Flight| it.has_arrived && it.touched_at.is_none();
        assert!(flights.iter().all(is_well), "seed {seed}: {flights:?}");
    }
    Ok(())
}

#[test]
fn every_flight_arrives_or_says_why_and_touches_nothing() -> dragline::Result<()> {
    fly_all(300, false)
}

#[test]
fn so_does_every_flight_under_an_order_with_a_heading() -> dragline::Result<()> {
    // Wingmen touch in pairs, so it takes more flights to judge how often they do.
    fly_all(900, true)
}

fn fly_all(sample: usize, has_headings: bool) -> dragline::Result<()> {
    let wanted = std::env::var("AUTOPILOT_FLIGHTS").map_or(sample, |count| count.parse().unwrap());
    let (mut all, mut seed) = (Vec::<(Features, Flight)>::new(), 0);
    while all.len() < wanted {
        let mut scene = Scene::new(seed, has_headings)?;
        for flight in judge::fly(&mut scene, |_, _| {})? {
            let is_odd = flight.touched_at.is_some() || flight.is_false_alarm();
            if !flight.is_done() || is_odd || flight.speed > 1.1 {
                println!(
                    "seed {seed}, after {} flights: {:?}: {flight:?}",
                    all.len(),
                    scene.features
                );
            }
            all.push((scene.features, flight));
        }
        seed += 1;
    }

    let count = |name: &str, holds: fn(&Features, &Flight) -> bool| {
        let count = all.iter().filter(|(features, flight)| holds(features, flight)).count();
        println!("{name}: {count} of {}", all.len());
        count as f64
    };
    let with_way = count("have a way", |_, it| it.has_way);
    let arrived = count("arrived", |_, it| it.has_way && it.has_arrived);
    let silent = count("failed in silence", |_, it| it.is_silent_failure());
    let restless = count("have no way, and did not rest", |_, it| !it.has_way && !it.is_done());
    let alarms = count("warned, and then arrived", |_, it| it.is_false_alarm());
    let promised = count("promised no touch", |features, _| is_promised(features));
    let broken =
        count("of those, touched", |features, it| is_promised(features) && it.touched_at.is_some());
    let touched = count("touched", |_, it| it.touched_at.is_some());
    let past_limits = count("past its force", |_, it| it.force > 1.0 + 1e-9);
    // A rocket falls while it turns, and a rope can jerk any ship on.
    let speeding = count("15% past its top speed", |_, it| it.speed > 1.15);

    assert_eq!([silent, broken, past_limits], [0.0; 3]);
    assert!(arrived >= 0.995 * with_way && restless + speeding <= 0.005 * all.len() as f64);
    assert!(alarms <= 0.01 * arrived && touched <= 0.02 * (all.len() as f64 - promised));
    Ok(())
}
