//! What the window shows is true, and can be read.

use dragline::Integrator;

use super::*;

/// The number that follows `prefix` in the first text that has it.
#[track_caller]
fn figure_after(screen: &Screen, prefix: &str) -> f64 {
    screen.must_show(prefix);
    let rest =
        screen.words().into_iter().find_map(|text| Some(text.split_once(prefix)?.1)).unwrap();
    rest.split([' ', '×']).next().unwrap().parse().unwrap()
}

#[test]
fn with_no_air_both_flights_take_the_textbooks_time() {
    let mut screen = Screen::new("cannon", DESKTOP);
    screen.pick("Manual", "rk4");
    screen.send(keys("m"));
    screen.tune("Drag", "0.002");
    screen.tune("Air density", "0");
    // v²·sin(2θ)/g and 2·v·sin(θ)/g, at 30 m/s and 50°.
    screen.place_of("range 90.3 m in 4.69 s");
    screen.place_of("no drag: range 90.3 m in 4.69 s");
    screen.tune("Air density", "1.225");
    assert!((screen.setup().projectiles[0].body.drag().k() - 0.002).abs() < 1e-15);
}

#[test]
fn a_shots_times_count_from_its_launch_and_an_arrivals_from_its_order() {
    let mut screen = Screen::new("cannon", DESKTOP);
    screen.ticks(600);
    screen.tune("Angle", "20");
    screen.send(keys(" "));
    screen.ticks(60);
    let halfway = screen.app.lab.driver.subject().unwrap().state().position();
    screen.ticks(30);
    screen.send([Event::Mouse(Pointer::Move(screen.app.camera.screen(halfway)))]);
    screen.must_show(" at 1.00 s");
    assert!((screen.app.lab.driver.readings.back().unwrap().point.time - 1.5).abs() < 1e-9);

    let mut screen = Screen::new("ship", DESKTOP);
    screen.ticks(600);
    screen.app.lab.send_to([-3.0, 9.0]).unwrap();
    screen.ticks(300);
    let arrival = screen.app.lab.driver.subject().unwrap().arrived_at().unwrap();
    screen.must_show(&format!("arrived in {:.2} s", arrival - 10.0));
}

#[test]
fn a_scheme_picked_in_flight_shows_its_own_error() {
    let mut screen = Screen::new("cannon", DESKTOP);
    screen.ticks(120);
    screen.send(keys("ii"));
    screen.ticks(30);
    let gap = |wanted| {
        screen.app.lab.lanes().find(|lane| lane.flight.integrator() == wanted).unwrap().gap.unwrap()
    };
    assert!(gap(Integrator::Rapier) > 0.01 && gap(Integrator::Rk4) < 1e-8);
    screen.must_show("since 2.0 s");
    screen.send(keys("m"));
    screen.must_show("took over from rapier at 2.5 s");
}

#[test]
fn a_promised_hit_is_a_hit_even_as_the_target_starts_again() {
    let mut screen = Screen::new("target", DESKTOP);
    screen.pick("Aim", "hit it: high arc");
    screen.ticks(22 * 60);
    let mut hits = 0;
    for _ in 0..6 {
        let is_promised = screen.shows("hits in");
        screen.send(keys(" "));
        // On to one second later in the target's next round.
        screen.ticks(10 * 60);
        assert_eq!(screen.shows("Hit, "), is_promised, "at {} s", screen.app.lab.time());
        assert_eq!(screen.shows("Missed by"), !is_promised);
        hits += u32::from(is_promised);
        screen.ticks(21 * 60 + 30);
    }
    assert!(hits >= 3, "{hits}");
}

#[test]
fn the_target_stays_for_a_try_by_hand_and_can_be_hit_on_the_ground() {
    let mut screen = Screen::new("target", DESKTOP);
    let aimed = |screen: &Screen| screen.app.preview.as_ref().unwrap().cannon.angle;
    let leading = aimed(&screen);
    screen.tune("Velocity x", "0");
    assert!(aimed(&screen) != leading);
    screen.click_at(screen.app.camera.screen([40.0, 0.0]) + vec2(0.0, 8.0));
    screen.send(keys(" "));
    screen.ticks(120);
    screen.must_show("Hit, ");

    screen.tune("Angle", "30");
    screen.send(keys(" "));
    screen.ticks(300);
    assert!(figure_after(&screen, "Missed by ") > 10.0);
    screen.must_show("Velocity x");
}

#[test]
fn one_slider_tunes_every_shot_or_the_one_that_is_picked() {
    let mut screen = Screen::new("per-axis", DESKTOP);
    screen.tune("Angle", "150");
    screen.pick("Tune", "right");
    screen.tune("Speed", "9");
    let shots: Vec<[f64; 2]> =
        screen.setup().projectiles.iter().map(|shot| [shot.speed, shot.angle]).collect();
    assert_eq!(shots, [[8.0, 150.0], [9.0, 30.0], [8.0, 150.0], [8.0, 30.0]]);
}

#[test]
fn the_keel_makes_neither_a_river_nor_space() {
    for (scene, keel, wind) in [("boat", "0", "Current x"), ("ship", "5", "Wind x")] {
        let mut screen = Screen::new(scene, DESKTOP);
        screen.tune("Keel", keel);
        screen.send(keys("r"));
        screen.must_show(wind);
    }
}

#[test]
fn the_inset_shows_lanes_that_the_ship_hides() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.send([key_down(KeyCode::Up, None, false), key_down(KeyCode::Left, None, false)]);
    screen.ticks(120);
    screen.frames(30);
    let places: Vec<dragline::State> =
        screen.app.lab.lanes().map(|lane| lane.subject().unwrap().state()).collect();
    let apart = places[0].distance_to(&places[1]).max(places[0].distance_to(&places[2]))
        * screen.app.camera.scale;
    let magnified = apart * figure_after(&screen, "magnified ");
    assert!(
        apart < 2.0 && (30.0..120.0).contains(&magnified),
        "{apart} points, and then {magnified}"
    );
}

#[track_caller]
fn assert_legible(screen: &Screen) {
    let whole = Rect::from_min_size(Pos2::ZERO, screen.size);
    let texts: Vec<&(String, Rect)> =
        screen.texts.iter().filter(|(text, _)| !text.is_empty()).collect();
    for (index, (text, place)) in texts.iter().enumerate() {
        let (scene, size) = (&screen.app.scenes.current().name, screen.size);
        assert!(
            whole.x_range().contains(place.left()) && place.right() <= size.x,
            "{text:?} at {place:?} in {scene} at {size:?}"
        );
        for (other, other_place) in &texts[..index] {
            assert!(
                !place.shrink(1.0).intersects(*other_place),
                "{text:?} on {other:?} in {scene} at {size:?}"
            );
        }
    }
}

#[test]
fn no_text_covers_another_in_any_scene_at_any_size() {
    for (scene, _) in builtin::ALL {
        for size in [DESKTOP, TABLET, PHONE, PHONE_ON_ITS_SIDE] {
            let mut screen = Screen::new(scene, size);
            for _ in 0..3 {
                screen.ticks(20);
                screen.frames(1);
                assert_legible(&screen);
            }
        }
    }
}

#[test]
fn shots_straight_up_and_straight_down_can_be_read() {
    let mut screen = Screen::new("cannon", DESKTOP);
    screen.tune("Speed", "100");
    screen.tune("Angle", "90");
    screen.frames(60);
    screen.place_of("apex 165 m");
    screen.must_show("range 0 m in");
    screen.place_of("no drag: apex 510 m");
    assert_legible(&screen);

    screen.tune("Angle", "-90");
    screen.send(keys("rf"));
    let ball = 2.0 * screen.setup().projectiles[0].radius * screen.app.camera.scale;
    assert!(ball < 0.05 * f64::from(screen.app.camera.frame.height()), "{ball} points");
}

#[test]
fn a_field_takes_other_units_of_its_kind_and_refuses_the_rest() {
    use crate::window::typing::parse;

    for (typed, unit, expected) in [
        ("100 mph", "m/s", 44.704),
        ("36km/h", "m/s", 10.0),
        ("2700 RPM", "°/s", 16200.0),
        ("100 yd", "m", 91.44),
        ("5 mm", "m", 0.005),
        ("45,9 g", "kg", 0.0459),
        ("2 kN", "N", 2000.0),
        ("250 ms", "s", 0.25),
    ] {
        assert!((parse(typed, unit).unwrap() / expected - 1.0).abs() < 1e-14, "{typed}");
    }
    for (typed, unit) in [("5 kg", "m"), ("5 mph", "m"), ("5 m/s", "s"), ("5 rpm", "m")] {
        assert!(parse(typed, unit).is_err(), "{typed}");
    }
}

#[test]
fn gravity_that_pulls_up_says_so_and_a_spinning_ball_s_parabola_has_no_air() {
    let mut screen = Screen::new("golf", vec2(1280.0, 1400.0));
    let file = b"[[projectile]]\nball = \"golf\"\nspeed = 60\nangle = 30\nspin = 16000\n";
    screen.app.open_file("drive.toml", file).unwrap();
    screen.frames(3);
    screen.must_show("no air: ");
    screen.tune("Gravity y", "1.62");
    screen.must_show("To pull down, type -1.62");
}

#[test]
fn a_small_window_shows_the_gaps_and_a_large_one_says_whose_they_are() {
    let mut small = Screen::new("ship", vec2(900.0, 560.0));
    small.ticks(5);
    small.must_show("m off");
    let mut race = Screen::new("race", vec2(900.0, 560.0));
    race.ticks(420);
    race.frames(2);
    assert!(race.words().iter().any(|it| it.starts_with("1e") && it.ends_with(" m ")));
    Screen::new("ship", DESKTOP).must_show("Gaps are for scout.");
}

#[test]
fn a_ship_that_pushes_on_a_wall_is_told_to_steer_round() {
    let mut screen = Screen::new("ship", DESKTOP);
    let file = "[world]\ngravity = [0, 0]\n[[ship]]\n[[wall]]\nfrom = [3, -50]\nto = [3, 50]\n[[input]]\nat = 0\ngoto = [9, 0]\n";
    screen.app.open_file("wall.toml", file.as_bytes()).unwrap();
    screen.ticks(60 * 30);
    screen.must_show("set Obstacles to \"steer round\"");
}

#[test]
fn golf_shows_and_takes_rpm_and_gives_yards() {
    let mut screen = Screen::new("golf", DESKTOP);
    assert_eq!(screen.value_of("Backspin").0, "9304 rpm");
    screen.must_show(" yd)");
    for typed in ["2700", "16200 deg/s"] {
        screen.tune("Backspin", typed);
        assert!((screen.setup().projectiles[0].spin - 16200.0).abs() < 1e-9);
    }
}

#[test]
fn a_club_that_is_aimed_left_flies_the_mirror_image_of_one_aimed_right() {
    let mut screen = Screen::new("golf", DESKTOP);
    screen
        .app
        .open_file(
            "range.toml",
            b"[world]\nground = 0\n[[projectile]]\nball = \"golf\"\nspeed = 9\nangle = 9\n",
        )
        .unwrap();
    screen.frames(3);
    let carry = |screen: &Screen| {
        screen.app.preview.as_ref().unwrap().paths[0].landing.unwrap().position[0]
    };
    screen.pick("Club", "driver");
    let right = carry(&screen);
    screen.tune("Angle", "169.1");
    assert!(right > 200.0 && (carry(&screen) + right).abs() < 1e-2, "{right}, {}", carry(&screen));
    screen.pick("Club", "wedge");
    assert!(carry(&screen) < -100.0 && screen.value_of("Club").0 == "wedge");
}

#[test]
fn a_hit_gives_way_to_the_next_shot_s_miss() {
    let mut screen = Screen::new("target", DESKTOP);
    screen.ticks(300);
    screen.must_show("Hit, ");
    screen.tune("Angle", "5");
    screen.send(keys(" "));
    screen.ticks(300);
    assert!(screen.shows("Missed by") && !screen.shows("Hit, "), "{:?}", screen.words());
}

#[test]
fn an_apex_that_a_bounce_tops_is_called_the_first() {
    let mut screen = Screen::new("cannon", DESKTOP);
    let file = "[world]\nground = -3\n[[projectile]]\nspeed = 30\nangle = 15\n[[wall]]\nfrom = [40, -3]\nto = [60, 17]\nrestitution = 1\nfriction = 0\n";
    screen.app.open_file("ramp.toml", file.as_bytes()).unwrap();
    screen.frames(60);
    // The height is (v·sin θ)²/2g.
    screen.must_show("first apex 3.0");
}
