//! Nothing is lost: tuning survives other scenes, mistakes, a reload and a link.

use base64::Engine;
use dragline::Integrator;

use super::*;
use crate::scenario::Scenario;
use crate::window::link;

#[test]
fn tab_goes_to_the_next_box_and_digits_never_change_the_scene() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.click_at(screen.value_of("Thrust").1);
    screen.send(keys("33\t15\t\t120\n"));
    let ship = screen.setup().ships[0].ship;
    assert_eq!((ship.thrust(), ship.torque(), ship.max_speed()), (33.0, 15.0, 8.0));
    assert_eq!(ship.max_turn_rate(), 120f64.to_radians());
}

#[test]
fn each_scene_keeps_its_tuning_and_picking_the_current_one_changes_nothing() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.tune("Thrust", "33");
    screen.ticks(10);
    screen.send(keys("1"));
    assert_eq!(screen.app.lab.driver.flight.simulation.tick(), 10);
    screen.send(keys("2"));
    assert_eq!(screen.outside.borrow().address, "?scene=cannon");
    screen.tune("Speed", "44");
    screen.send(keys("1"));
    assert_eq!(screen.thrust(), 33.0);
    screen.send(keys("2"));
    assert_eq!(screen.setup().projectiles[0].speed, 44.0);
}

#[test]
fn a_whole_drag_is_one_undo_and_a_reset_can_be_undone() {
    let mut screen = Screen::new("ship", DESKTOP);
    let start = screen.value_of("Thrust").1 - vec2(120.0, 0.0);
    screen.send([Event::Mouse(Pointer::Down(MouseButton::Left, start))]);
    for step in 1..5 {
        screen.send([Event::Mouse(Pointer::Move(start + vec2(10.0 * step as f32, 0.0)))]);
    }
    screen.send([Event::Mouse(Pointer::Up(MouseButton::Left, start + vec2(40.0, 0.0)))]);
    let dragged = screen.thrust();
    assert!(dragged > 14.0);
    screen.click("Reset");
    assert_eq!(screen.thrust(), 14.0);
    for (letter, thrust) in [('z', dragged), ('z', 14.0), ('y', dragged)] {
        screen.send(with_control(key_down(KeyCode::Unknown, Some(letter), true)));
        assert_eq!(screen.thrust(), thrust);
    }
}

#[test]
fn saving_at_once_saves_what_was_just_typed_and_the_chosen_scheme() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.pick("Manual", "rk4");
    screen.click_at(screen.value_of("Thrust").1);
    let click = screen.down_and_up(screen.place_of("Save scenario").center());
    screen.send(keys("33").into_iter().chain(click));
    screen.click_at(screen.value_of("Thrust").1);
    screen.send(keys("34").into_iter().chain(with_control(key_down(KeyCode::S, None, true))));

    let saved = screen.outside.borrow().saved.clone();
    for ((_, text), thrust) in saved.iter().zip([33.0, 34.0]) {
        screen.app.open_file("saved.toml", text.as_bytes()).unwrap();
        assert_eq!((screen.thrust(), screen.app.lab.standby), (thrust, Integrator::Rk4));
    }
    assert_eq!(saved.len(), 2);
}

#[test]
fn a_tuned_engine_comes_round_again() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.tune("Thrust", "33");
    for thrust in [14.0, 45.0, 6.0, 33.0, 14.0] {
        screen.send(keys("e"));
        assert_eq!(screen.thrust(), thrust);
    }
}

#[test]
fn a_page_remembers_its_tuning_until_it_is_reset() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.tune("Thrust", "33");
    let mut again = Screen::revisit("ship", DESKTOP, screen.outside.take());
    assert_eq!(again.thrust(), 33.0);
    again.must_show("as you last tuned it");
    again.click("Reset");
    assert!(again.outside.borrow().storage.is_empty());
}

#[test]
fn a_link_opens_beside_the_scene_that_it_was_made_from() {
    let mut teacher = Screen::new("ship", DESKTOP);
    teacher.tune("Thrust", "33");
    teacher.click("Copy link");
    let sent = teacher.outside.take().link;

    let mut student = Screen::new("ship", DESKTOP);
    student.tune("Thrust", "5");
    let (name, scenario) = link::read(&format!("{sent}.")).unwrap();
    student.app.open(name, scenario).unwrap();
    student.frames(2);
    student.tune("Thrust", "40");
    student.click("Reset");
    assert_eq!(student.thrust(), 33.0);
    assert_eq!(link::read(&student.outside.borrow().address).unwrap().1, teacher.app.lab.tuned);
    student.send(keys("1"));
    assert_eq!(student.thrust(), 5.0);
}

#[test]
fn a_damaged_or_huge_link_says_so() {
    let scenario = builtin::load(1).unwrap();
    let whole = link::write("cannon", &scenario).unwrap();
    let why = |fragment: &str| link::read(fragment).unwrap_err().to_string();
    for at in 1..whole.len() {
        assert!(why(&whole[..at]).contains("damaged"), "cut at {at}");
        let changed = format!(
            "{}{}{}",
            &whole[..at],
            if &whole[at..=at] == "A" { 'B' } else { 'A' },
            &whole[at + 1..]
        );
        // A stream's last byte has bits to spare.
        assert!(
            link::read(&changed).ok().is_none_or(|(_, read)| read == scenario),
            "changed at {at}"
        );
    }
    let blank = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b'\n'; 2 << 20], 9);
    assert!(
        why(&format!("#link={}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(blank)))
            .contains("too large")
    );
    assert!(why(&whole.repeat(200)).contains("too large"));

    let crates: String = (1..4000)
        .map(|n| format!("[[crate]]\nposition = [{n}, {}]\n", f64::from(n).sqrt()))
        .collect();
    let huge = Scenario::read("huge", crates.as_bytes()).unwrap();
    assert!(link::write("huge", &huge).unwrap_err().to_string().contains("send the file"));
}

#[test]
fn a_recording_opens_and_replays_and_a_bad_file_costs_nothing() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.send([key_down(KeyCode::Left, None, false), key_down(KeyCode::Up, None, false)]);
    screen.ticks(50);
    screen.send([Event::KeyUp(KeyCode::Left), Event::KeyUp(KeyCode::Up)]);
    screen.click("Save recording");
    let state = |screen: &Screen| screen.app.lab.driver.subject().unwrap().state();
    let flown = state(&screen);

    let why = screen.app.open_file("photo.png", b"\x89PNG\r\n").unwrap_err().to_string();
    assert!(why.starts_with("photo.png") && state(&screen) == flown, "{why}");
    let (_, recording) = screen.outside.take().saved.remove(0);
    screen.app.open_file("flight.toml", recording.as_bytes()).unwrap();
    screen.app.clock.is_paused = true;
    screen.ticks(50);
    assert_eq!(state(&screen), flown);
    screen.must_show("Opened flight.toml");
}

#[test]
fn an_opened_file_outlasts_a_reload_and_opening_it_again_shows_the_file() {
    let file = b"[[ship]]\nthrust = 21\n";
    let mut screen = Screen::new("ship", DESKTOP);
    screen.app.open_file("mine.toml", file).unwrap();
    screen.frames(2);
    screen.tune("Thrust", "33");

    let mut again = Screen::revisit("ship", DESKTOP, screen.outside.take());
    again.app.pick_scene(builtin::ALL.len()).unwrap();
    assert_eq!((again.app.scenes.current().name.as_str(), again.thrust()), ("mine.toml", 33.0));
    again.app.open_file("mine.toml", file).unwrap();
    assert_eq!(again.thrust(), 21.0);
    again.app.undo().unwrap();
    assert_eq!(again.thrust(), 33.0);
}

#[test]
fn a_shot_keeps_its_whole_trail_and_plot_long_after_it_stops() {
    let mut screen = Screen::new("golf", DESKTOP);
    screen.ticks(60 * 70);
    let lane = &screen.app.lab.driver;
    assert!(lane.trails.values().all(|trail| trail[0].time == 0.0 && trail.len() > 100));
    assert!(lane.readings[0].point.time < 0.02 && lane.readings.len() > 100);
}

#[test]
fn a_tuned_engine_outlasts_a_reload_while_a_stock_one_is_fitted() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.tune("Thrust", "33");
    screen.send(keys("e"));
    let mut again = Screen::revisit("ship", DESKTOP, screen.outside.take());
    assert_eq!(again.thrust(), 14.0);
    again.pick("Engine part", "custom-1");
    assert_eq!(again.thrust(), 33.0);
}

#[test]
fn one_tab_does_not_overwrite_the_tuning_of_another() {
    let [mut first, mut second] = [0; 2].map(|_| Screen::new("ship", DESKTOP));
    first.tune("Thrust", "33");
    second.outside.borrow_mut().storage = first.outside.take().storage;
    second.tune("Thrust", "44");
    second.must_show("Another tab");

    let mut again = Screen::revisit("ship", DESKTOP, second.outside.take());
    assert_eq!(again.thrust(), 44.0);
    again.app.pick_scene(builtin::ALL.len()).unwrap();
    assert_eq!((&*again.app.scenes.current().name, again.thrust()), ("ship (other tab)", 33.0));
}
