//! Allocation, beside closed forms and an independent solver.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::*;

/// The force and the torque of a thruster at full throttle.
fn column(thruster: &Thruster) -> [f64; 3] {
    let force = polar(thruster.thrust(), thruster.angle());
    [force.x, force.y, Vector::from(thruster.at()).perp(&force)]
}

fn given(thrusters: &[Thruster], throttles: &[f64]) -> [f64; 3] {
    let parts = || thrusters.iter().map(column).zip(throttles);
    [0, 1, 2].map(|row| parts().map(|(column, throttle)| column[row] * throttle).sum())
}

/// By microlp: the least fuel that gives `fixed`. If there is an `extra`, the most of that which can be
/// added to it instead, up to all of it.
fn optimum(thrusters: &[Thruster], fixed: [f64; 3], extra: Option<[f64; 3]>) -> f64 {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let cost = |it: &Thruster| if extra.is_some() { 0.0 } else { it.thrust() };
    let mut terms: Vec<_> =
        thrusters.iter().map(|it| (problem.add_var(cost(it), (0.0, 1.0)), column(it))).collect();
    terms.extend(extra.map(|extra| (problem.add_var(-1.0, (0.0, 1.0)), extra.map(|it| -it))));
    for (row, wanted) in fixed.into_iter().enumerate() {
        let sum: Vec<_> = terms.iter().map(|(unknown, column)| (*unknown, column[row])).collect();
        problem.add_constraint(sum, ComparisonOp::Eq, wanted);
    }
    problem.solve().unwrap().into_solution().unwrap().objective().abs()
}

#[test]
fn a_request_within_reach_is_met_exactly_with_the_least_fuel() {
    assert_worst(1000, [("error", 1e-9), ("fuel over the least", 1.0 + 1e-6)], |seed| {
        let mut arena = Arena::new(seed);
        let thrusters = random_layout(&mut arena, 2.0, 1.0)?;
        let some: Vec<f64> = thrusters.iter().map(|_| arena.between(0.01, 0.99)).collect();
        let wanted @ [x, y, torque] = given(&thrusters, &some);
        let throttles =
            ThrusterLayout::new(&thrusters, [0.0; 2])?.allocate(Load::new([x, y], torque)?);
        assert!(throttles.iter().all(|throttle| (0.0..=1.0).contains(throttle)));
        let errors =
            given(&thrusters, &throttles).into_iter().zip(wanted).map(|(a, b)| (a - b).abs());
        let fuel: f64 =
            thrusters.iter().zip(&throttles).map(|(it, throttle)| it.thrust() * throttle).sum();
        Ok([errors.fold(0.0, f64::max), fuel / optimum(&thrusters, wanted, None)])
    });
}

#[test]
fn a_force_out_of_reach_keeps_its_direction_and_gives_way_to_the_torque() {
    let bounds =
        [("torque error", 1e-9), ("force across", 1e-9), ("force short of the most", 1e-3)];
    assert_worst(1000, bounds, |seed| {
        let mut arena = Arena::new(seed);
        let thrusters = random_layout(&mut arena, 2.0, 1.0)?;
        let (layout, way) = (ThrusterLayout::new(&thrusters, [0.0; 2])?, arena.vector(20.0, 20.0));
        let [left, right] = if layout.turns_on_the_spot() { layout.torques() } else { [0.0; 2] };
        let torque = arena.between(-0.9, 0.9);
        let torque = torque * if torque > 0.0 { left } else { right };
        let [x, y, turning] = given(&thrusters, &layout.allocate(Load::new(way, torque)?));
        let most = 20.0 * optimum(&thrusters, [0.0, 0.0, torque], Some([way.x, way.y, 0.0]));
        let reach = 20.0 * optimum(&thrusters, [0.0; 3], Some([way.x, way.y, 0.0]));
        assert_near(layout.reach(angle_of(way)), reach, 1e-3);
        let force = Vector::new(x, y);
        Ok([(turning - torque).abs(), force.perp(&way).abs(), most - force.dot(&way) / 20.0])
    });
}

#[test]
fn a_layout_says_what_it_can_do() -> Result<()> {
    // Two thrusters of 3 N push each way, and four turn it at 0.5 m.
    let square = ThrusterLayout::new(&cross(0.5, 3.0)?, [0.0; 2])?;
    assert_near(square.reach(FRAC_PI_2), 6.0, 1e-9);
    assert_near(square.reach(square.best_direction().unwrap()), 72.0_f64.sqrt(), 1e-9);
    assert!(square.torques().iter().all(|torque| (torque - 6.0).abs() < 1e-9));
    assert!(square.turns_on_the_spot() && square.fault().is_none());

    let lone = ThrusterLayout::new(&[Thruster::new([0.0, -1.0], 0.0, 3.0)?], [0.0; 2])?;
    let fault = lone.fault().unwrap().to_string();
    assert!(lone.best_direction().is_none() && fault.contains("to the right"), "{fault}");
    Ok(())
}

#[test]
fn bad_thrusters_are_refused() -> Result<()> {
    let one = Thruster::new([0.0; 2], 0.0, 1.0)?;
    assert!(Thruster::new([0.0; 2], f64::NAN, 1.0).is_err() && one.with_least(1.1).is_err());
    assert!(one.with_thrust(-1.0).is_err() && ThrusterLayout::new(&[one; 1024], [0.0; 2]).is_ok());
    let error = ThrusterLayout::new(&[one; 1025], [0.0; 2]).unwrap_err().to_string();
    assert!(error.contains("1,024"), "{error}");
    Ok(())
}
