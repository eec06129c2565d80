//! Forecasts against the real engine, over random levels.

use dragline::rapier_0_36::{Effort, Level};
use dragline::{End, Forecast, Until};
use rapier2d::prelude::ColliderHandle;

use super::levels::{Company, Scene, fly};
use crate::support::seeded;

const TICKS: usize = 240;

/// Forecasts a random shot, before it is fired or some way into its flight, and then lets the
/// engine fly it. Panics if they differ in any tick that the forecast calls exact.
fn checked(seed: u64, company: Company, effort: Effort) -> Forecast<ColliderHandle> {
    let mut scene = Scene::new(seed, company);
    let grenade = scene.grenade();
    let Scene { mut world, mut bridge, mut dice, .. } = scene;
    let until = Until::ticks(TICKS as u64);
    let (forecast, body) = if dice.one_in(2) {
        let level = Level::from(&world).with_effort(effort);
        let forecast = bridge.forecast_shot(level, &grenade.shot(), grenade.launch, until);
        (forecast.unwrap(), grenade.fire(&mut world, &mut bridge))
    } else {
        let body = grenade.fire(&mut world, &mut bridge);
        fly((&mut world, &mut bridge), body, dice.below(150), &());
        (bridge.forecast(Level::from(&world).with_effort(effort), body, until).unwrap(), body)
    };
    let real = fly((&mut world, &mut bridge), body, TICKS, &());

    assert_eq!((forecast.end, forecast.states.len()), (End::Fuse, TICKS + 1));
    assert_eq!(forecast.caveats.is_empty(), forecast.exact_ticks == TICKS);
    for (tick, state) in real.iter().enumerate().take(forecast.exact_ticks + 1) {
        let context = format_args!("seed {seed}, {company:?}, {effort:?}, tick {tick}");
        assert_eq!(forecast.states[tick], *state, "{context}");
    }
    forecast
}

/// Of `cases` forecasts, the share with no caveat. Most of them must have hit something.
fn share_without_caveats(cases: u32, company: Company, effort: Effort) -> f64 {
    let cases = u64::from(seeded(cases).cases);
    let first = (company as u64) << 40 | (effort as u64) << 32;
    let forecasts: Vec<_> = (0..cases).map(|case| checked(first + case, company, effort)).collect();
    let share = |test: fn(&Forecast<ColliderHandle>) -> bool| {
        forecasts.iter().filter(|forecast| test(forecast)).count() as f64 / cases as f64
    };
    assert!(share(|forecast| !forecast.hits.is_empty()) > 0.5);
    share(|forecast| forecast.caveats.is_empty())
}

#[test]
fn forecasts_among_fixed_colliders_are_exact() {
    assert_eq!(share_without_caveats(150, Company::None, Effort::Balanced), 1.0);
}

#[test]
fn a_far_crowd_leaves_forecasts_exact() {
    assert_eq!(share_without_caveats(12, Company::FarCrowd, Effort::Balanced), 1.0);
}

#[test]
fn forecasts_among_a_few_moving_bodies_are_exact() {
    assert_eq!(share_without_caveats(60, Company::Near, Effort::Balanced), 1.0);
}

#[test]
fn exact_effort_is_exact_in_a_crowd() {
    assert_eq!(share_without_caveats(6, Company::Both, Effort::Exact), 1.0);
}

/// With no whole copy to fall back on, this tests each reason for a caveat.
#[test]
fn quick_forecasts_are_exact_up_to_their_caveats() {
    let shares =
        [(150, Company::None), (60, Company::Near), (12, Company::FarCrowd), (8, Company::Both)]
            .map(|(cases, company)| share_without_caveats(cases, company, Effort::Quick));
    println!("shares without caveats: {shares:?}");
    assert!(shares[0] > 0.7, "{shares:?}");
}
