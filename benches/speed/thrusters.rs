//! Ships that are built from thrusters, beside ideal ones.

use criterion::{BatchSize, Criterion};
use dragline::{Body, Intent, Result, Ship, Simulation, State, Thruster, World};

use crate::group;

/// 100 ships that are sent 30 m, in all directions. With no thrusters they are `steer` ships.
fn fleet(thrusters: u32) -> Result<Simulation> {
    let mut space = Simulation::new(World::default().with_gravity([0.0, 0.0])?);
    // The golden angle spreads the thrusters unevenly round the hull. They give about 10 N each way.
    let thruster = |index: f64| {
        let at = State::default().with_heading(2.4 * index).anchor([1.0, 0.0]).position();
        Thruster::new(at, 1.3 * index * index, 36.0 / f64::from(thrusters))
    };
    let layout: Vec<_> = (0..thrusters).map(f64::from).map(thruster).collect::<Result<_>>()?;
    for index in (0..100).map(f64::from) {
        let goal = State::default().with_heading(2.4 * index).anchor([30.0, 0.0]).position();
        let id = space.add_ship(Body::default(), State::default(), Ship::default())?;
        space.set_thrusters(id, &layout)?;
        space.set_intent(id, Intent::Goto(goal))?;
    }
    Ok(space)
}

pub fn thrusters(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "thrusters", 100);
    for round in 0..5 {
        for count in [0, 12, 120] {
            let start = fleet(count)?;
            group.bench_function(format!("{count},{round}"), |bencher| {
                let fly = |copy: &mut Simulation| (0..300).try_for_each(|_| copy.step());
                bencher.iter_batched_ref(|| start.fork(), fly, BatchSize::PerIteration);
            });
        }
    }
    Ok(())
}
