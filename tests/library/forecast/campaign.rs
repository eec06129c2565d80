//! Forecasts against the real engine, in levels made from all that Rapier's builders offer and
//! disturbed just before each preview.
//!
//! `DRAGLINE_PREVIEWS` sets how many shots are previewed, and `DRAGLINE_SEED` the first level.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dragline::rapier_0_36::{Effort, Level};
use dragline::{Caveat, Until};

use super::levels::fly;
use super::playground::{Hooks, Playground};

const SHOTS_PER_LEVEL: u64 = 5;
const TICKS: usize = 72;
const EFFORTS: [Effort; 3] = [Effort::Quick, Effort::Balanced, Effort::Exact];

/// Counts for one effort.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    previews: u64,
    without_caveat: u64,
    with_hits: u64,
}

fn unless_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Previews one shot at each effort, lets the engine fly it, and lists what was claimed wrongly.
fn check_shot(game: &mut Playground, tallies: &mut [Tally; 3]) -> Vec<String> {
    let grenade = game.grenade();
    let existing = match game.dice.below(8) {
        0 | 1 => {
            let (body, ticks) =
                (grenade.fire(&mut game.world, &mut game.bridge), game.dice.below(40));
            game.run(ticks);
            Some(body)
        }
        2 => game.any_dynamic_body(),
        _ => None,
    };
    (0..game.dice.below(3)).for_each(|_| game.disturb());
    let existing = existing.filter(|&body| game.bridge.predict(&game.world, body).is_ok());

    let (gives_hooks, until) = (!game.dice.one_in(8), Until::ticks(TICKS as u64));
    let forecasts = EFFORTS.map(|effort| {
        let level = Level::from(&game.world).with_effort(effort);
        let level = if gives_hooks { level.with_hooks(&Hooks) } else { level };
        unless_panic(|| match existing {
            Some(body) => game.bridge.forecast(level, body, until),
            None => game.bridge.forecast_shot(level, &grenade.shot(), grenade.launch, until),
        })
    });
    let body = existing.unwrap_or_else(|| grenade.fire(&mut game.world, &mut game.bridge));
    let real = fly((&mut game.world, &mut game.bridge), body, TICKS, &Hooks);
    if existing.is_none() {
        game.world.remove_body(body);
    }

    let mut faults = Vec::new();
    for ((forecast, effort), tally) in forecasts.into_iter().zip(EFFORTS).zip(tallies) {
        let Some(forecast) = forecast else {
            // Contacts with voxels can trip a debug assertion of Rapier's in any flight.
            if !game.log.contains(&"voxels") {
                faults.push(format!("{effort:?} panicked where the engine did not"));
            }
            continue;
        };
        let Ok(forecast) = forecast else {
            faults.push(format!("{effort:?} gave an error"));
            continue;
        };
        tally.previews += 1;
        tally.without_caveat += u64::from(forecast.caveats.is_empty());
        tally.with_hits += u64::from(!forecast.hits.is_empty());
        // Only a game that goes on placing a kinematic body can make an exact forecast wrong.
        let is_exact = effort == Effort::Exact && gives_hooks;
        let claimed = if is_exact { forecast.states.len() - 1 } else { forecast.exact_ticks };
        if let Some(tick) = (0..=claimed).find(|&tick| forecast.states[tick] != real[tick]) {
            let (miss, caveats) =
                (forecast.states[tick].distance_to(&real[tick]), &forecast.caveats);
            faults.push(format!("{effort:?} is {miss:e} off at {tick} of {claimed}, {caveats:?}"));
        }
        if is_exact && forecast.caveats.iter().any(|caveat| *caveat != Caveat::MovedByGame) {
            faults.push(format!("{effort:?} has the caveats {:?}", forecast.caveats));
        }
    }
    game.log.push(if existing.is_some() { "(body)" } else { "(shot)" });
    faults
}

#[test]
fn no_forecast_is_wrong_in_silence() {
    let setting =
        |name, default: u64| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (shots, first) = (setting("DRAGLINE_PREVIEWS", 600), setting("DRAGLINE_SEED", 0));
    let (mut tallies, mut faults, mut abandoned) = ([Tally::default(); 3], 0, 0);
    let mut seeds = first..;
    while tallies[0].previews < shots {
        let seed = seeds.next().unwrap();
        let level = || {
            let mut game = Playground::new(seed);
            for _ in 0..SHOTS_PER_LEVEL {
                for fault in check_shot(&mut game, &mut tallies) {
                    println!("seed {seed}: {fault}, after {:?}", game.log);
                    faults += 1;
                }
                game.settle();
            }
        };
        // Some changes trip Rapier's own debug assertions, in the real world's step.
        abandoned += u64::from(unless_panic(level).is_none());
        assert!(abandoned < 5 + (seeds.start - first) / 10, "too many levels were abandoned");
    }
    println!("{} levels, of which the engine abandoned {abandoned}", seeds.start - first);
    EFFORTS.iter().zip(tallies).for_each(|(effort, tally)| println!("{effort:?}: {tally:?}"));
    assert_eq!(faults, 0);
    // A campaign whose shots hit nothing, or that all carry caveats, would show nothing.
    let [quick, balanced, _] = tallies;
    assert!(quick.with_hits * 2 > quick.previews && quick.without_caveat * 5 > quick.previews);
    assert!(balanced.without_caveat * 5 > balanced.previews * 4);
}
