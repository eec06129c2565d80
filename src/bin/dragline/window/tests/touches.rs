//! A finger does only what it meant, and keys do nothing behind a dialog.

use super::*;
use crate::scenario::schema::Section;
use crate::window::action::Dialog;
use crate::window::building::things;

fn swipe(screen: &mut Screen, from: Pos2, by: Vec2) {
    screen.send([touch(TouchPhase::Started, 0, from)]);
    for step in 1..=4 {
        screen.send([touch(TouchPhase::Moved, 0, from + by * step as f32 / 4.0)]);
    }
    screen.frames(30);
    screen.send([touch(TouchPhase::Ended, 0, from + by)]);
}

#[test]
fn a_swipe_from_a_slider_scrolls_and_the_next_touch_leaves_the_list_there() {
    let mut screen = Screen::new("ship", TABLET);
    let row = |screen: &Screen| screen.value_of("Torque").1;
    let before = row(&screen);
    swipe(&mut screen, before - vec2(120.0, 0.0), vec2(3.0, -60.0));
    let after = row(&screen);
    assert!((before.y - after.y - 60.0).abs() < 1.0, "{before} to {after}");
    assert!(!screen.app.scenes.current().is_tuned());

    screen.click_at(screen.place_of("Torque").center());
    screen.frames(30);
    assert_eq!(row(&screen), after);
    swipe(&mut screen, after - vec2(120.0, 0.0), vec2(40.0, 3.0));
    assert!(screen.app.scenes.current().is_tuned() && row(&screen).y == after.y);
}

#[test]
fn neither_a_hold_nor_a_cancelled_touch_is_a_tap() {
    for (frames, end, is_tap) in [
        (1, TouchPhase::Ended, true),
        (60, TouchPhase::Ended, false),
        (1, TouchPhase::Cancelled, false),
    ] {
        let mut screen = Screen::new("ship", TABLET);
        let at = screen.app.camera.frame.center() + vec2(90.0, 40.0);
        screen.send([touch(TouchPhase::Started, 0, at)]);
        screen.frames(frames);
        screen.send([touch(end, 0, at)]);
        assert_eq!(screen.app.lab.order_of(0).is_some(), is_tap, "{frames} frames, {end:?}");
    }
}

#[test]
fn keys_do_nothing_behind_a_dialog_and_escape_closes_that_and_then_an_error() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.tune("Thrust", "plenty");
    screen.send(keys("h \tm"));
    screen.send([key_down(KeyCode::Up, None, false)]);
    assert!(!screen.app.lab.is_touched && screen.app.typing.field.is_none());
    assert_eq!(screen.app.panels.dialog, Some(Dialog::Help));
    for has_error in [true, false] {
        screen.send([key_down(KeyCode::Escape, None, false)]);
        assert_eq!((screen.app.panels.dialog, screen.shows("takes a number")), (None, has_error));
    }
}

#[test]
fn the_keyboard_alone_works_a_list_the_picker_reset_and_a_narrow_window_s_sliders() {
    let arrow = |code| [key_down(code, None, false), Event::KeyUp(code)];
    let mut screen = Screen::new("ship", DESKTOP);
    screen.send(keys("\t").into_iter().chain(arrow(KeyCode::Down)).chain(keys("\n")));
    assert_eq!(screen.app.lab.integrator(), dragline::Integrator::RapierCorrected);
    assert_eq!(screen.app.lab.order_of(0), None);
    let modifiers = KeyMods { shift: true, ..KeyMods::default() };
    let press = Press { code: KeyCode::R, letter: Some('R'), modifiers, is_repeat: false };
    screen.send([Event::KeyDown(press)]);
    assert!(!screen.app.scenes.current().is_tuned());

    screen.send(keys("0").into_iter().chain([KeyCode::Right; 2].into_iter().flat_map(arrow)));
    screen.send(keys("\n"));
    assert_eq!((screen.app.scenes.index, screen.app.panels.dialog), (2, None));

    let mut narrow = Screen::new("ship", PHONE);
    narrow.send(keys("t"));
    narrow.must_show("SHIP  scout");
}

#[test]
fn tab_opens_a_closed_section_and_goes_into_it() {
    let mut screen = Screen::new("ship", vec2(1600.0, 1400.0));
    assert!(!screen.shows("Restitution"));
    screen.click_at(screen.value_of("Wind y").1);
    screen.send(keys("\t"));
    screen.send(keys("0.25\n"));
    assert_eq!(screen.setup().crates[0].body.solid().unwrap().restitution(), 0.25);
}

#[test]
fn a_name_in_the_panel_marks_its_thing_in_the_scene() {
    let mut screen = Screen::new("thrusters", vec2(1600.0, 1400.0));
    let name = screen.app.lab.tuned.tables_in(Section::Thruster)[1].name().to_owned();
    let (_, place) = things::named(&screen.app.lab, &name).unwrap();
    let is_marked = |screen: &Screen| {
        let under = screen.app.camera.screen(place) + vec2(0.0, 25.0);
        screen.texts.iter().any(|(text, at)| *text == name && at.distance_to_pos(under) < 20.0)
    };
    assert!(!is_marked(&screen));
    screen.send([Event::Mouse(Pointer::Move(screen.place_of(&name).center()))]);
    assert!(is_marked(&screen));
}
