//! Finished shots are kept, shown, saved and cleared.

use super::*;

/// Two shots with no drag at 20 m/s: the scene's own at 30°, and then one at 60°.
fn two_shots() -> Screen {
    let mut screen = Screen::new("cannon", DESKTOP);
    let file = "[world]\nintegrator = \"rk4\"\nground = 0\ngravity = [0, -10]\n[[projectile]]\nspeed = 20\nangle = 30\ndrag = 0\n";
    screen.app.open_file("lob.toml", file.as_bytes()).unwrap();
    screen.app.clock.is_paused = true;
    screen.ticks(200);
    screen.tune("Angle", "60");
    screen.send(keys(" "));
    screen.ticks(300);
    screen
}

fn saved(screen: &mut Screen, button: &str) -> (String, Vec<Vec<String>>) {
    screen.click(button);
    let (name, text) = screen.outside.borrow_mut().saved.remove(0);
    (name, text.lines().skip(1).map(|row| row.split(',').map(str::to_owned).collect()).collect())
}

#[test]
fn the_table_and_the_traces_match_the_parabola() {
    let mut screen = two_shots();
    screen.send(keys("k"));
    let (name, rows) = saved(&mut screen, "Save table");
    assert_eq!((name.as_str(), rows.len()), ("lob-shots.csv", 2));
    for (row, degrees) in rows.iter().zip([30.0, 60.0_f64]) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let expected = [80.0 * sin * cos, 20.0 * sin * sin, 4.0 * sin];
        for (cell, expected) in row[2..5].iter().zip(expected) {
            assert!((cell.parse::<f64>().unwrap() - expected).abs() < 1e-9, "{row:?}");
        }
        assert_eq!([&row[1], &row[5], &row[7]], ["rk4", "landed", &degrees.to_string()]);
        assert_eq!(row[11..], ["0", "-10", "0", "0", "1.225"]);
    }

    let (_, rows) = saved(&mut screen, "Save traces");
    let second: Vec<_> = rows.iter().filter(|row| row[0] == "shot 2").collect();
    assert_eq!(second.len(), 208);
    for (tick, row) in second.into_iter().enumerate() {
        let [t, x, y] = [1, 2, 3].map(|column| row[column].parse::<f64>().unwrap());
        let errors = [t - tick as f64 / 60.0, x - 10.0 * t, y - 300f64.sqrt() * t + 5.0 * t * t];
        assert!(errors.iter().all(|error| error.abs() < 1e-9), "{row:?}");
    }
}

#[test]
fn shots_outlast_a_restart_and_another_scene_fit_in_view_and_are_cleared() {
    let mut screen = two_shots();
    let index = screen.app.scenes.index;
    screen.send(keys("r"));
    screen.ticks(300);
    screen.send(keys("2"));
    screen.must_show("Kept shots: 0");
    screen.app.pick_scene(index).unwrap();
    screen.app.clock.is_paused = true;
    screen.frames(2);
    screen.tune("Speed", "2");
    screen.send(keys("f"));
    screen.frames(120);
    screen.must_show("Kept shots: 2");
    let (camera, shots) = (&screen.app.camera, &screen.app.lab.notebook.shots);
    assert!(
        shots.iter().flat_map(|it| it.points()).all(|it| camera.frame.contains(camera.screen(it)))
    );
    screen.click("Clear");
    screen.must_show("Kept shots: 0");
    screen.click("Bring back");
    screen.must_show("Kept shots: 2");
}

#[test]
fn a_grenade_ends_with_its_fuse_and_a_golf_ball_at_rest() {
    for (scene, ending) in [("artillery", "went off"), ("golf", "at rest")] {
        let mut screen = Screen::new(scene, DESKTOP);
        screen.ticks(60 * 20);
        let shot = &screen.app.lab.notebook.shots[0];
        assert_eq!(shot.ending, ending);
        assert_eq!(shot.end, screen.app.lab.driver.subject().unwrap().state().position());
        assert!(shot.launch.shot.fuse.is_none_or(|fuse| (shot.time - fuse).abs() < 1e-9));
    }
}

#[test]
fn shots_are_numbered_as_they_are_fired_and_not_as_they_land() {
    let mut screen = Screen::new("cannon", DESKTOP);
    screen.ticks(10);
    screen.tune("Angle", "5");
    screen.send(keys(" "));
    screen.ticks(300);
    let shots = screen.app.lab.notebook.shots.iter().map(|it| (it.number, it.launch.shot.angle));
    assert_eq!(shots.collect::<Vec<_>>(), [(1, 50.0), (2, 5.0)]);
}

#[test]
fn the_air_s_density_acts_on_a_shot_in_flight_and_the_cannon_s_own_figures_do_not() {
    let mut screen = Screen::new("cannon", vec2(1600.0, 1400.0));
    let file = "[world]\nintegrator = \"rk4\"\ngravity = [0, 0]\nair_density = 1\n[[projectile]]\nspeed = 10\nangle = 0\nradius = 0.5\ndrag_coefficient = 0.5\n";
    screen.app.open_file("air.toml", file.as_bytes()).unwrap();
    screen.app.clock.is_paused = true;
    screen.ticks(60);
    screen.tune("Radius", "0.1");
    screen.tune("Air density", "3");
    screen.ticks(60);
    // Under quadratic drag alone, 1/v grows by k/m each second, and k = ½·ρ·Cd·π·r².
    let k = std::f64::consts::PI / 16.0;
    let speed = screen.app.lab.driver.subject().unwrap().state().speed();
    assert!((1.0 / speed - (0.1 + k + 3.0 * k)).abs() < 1e-6, "{speed}");
}

#[test]
fn a_row_says_that_the_wind_changed_while_its_shot_flew() {
    let mut screen = Screen::new("cannon", DESKTOP);
    screen.ticks(30);
    screen.tune("Wind x", "-5");
    screen.ticks(400);
    screen.send(keys(" "));
    screen.ticks(400);
    screen.send(keys("k"));
    let (_, rows) = saved(&mut screen, "Save table");
    let endings: Vec<_> = rows.iter().map(|row| [&row[5], &row[13]]).collect();
    assert_eq!(endings, [["landed; world changed", "0"], ["landed", "-5"]]);
}
