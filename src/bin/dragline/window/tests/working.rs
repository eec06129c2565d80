//! Keys, the pointer and fingers.

use dragline::Intent;

use super::*;

#[test]
fn numbers_are_read_as_people_write_them_and_errors_name_the_slider() {
    let mut screen = Screen::new("ship", DESKTOP);
    for (typed, thrust) in
        [("2,5", 2.5), ("20N", 20.0), ("21 n", 21.0), ("0,125", 0.125), ("1e2", 100.0)]
    {
        screen.tune("Thrust", typed);
        assert_eq!(screen.thrust(), thrust);
    }
    for (label, typed, message) in [
        ("Thrust", "3 kg", "Thrust takes a number in N"),
        ("Thrust", "1,000", "write 1000 or 1.000"),
        ("Thrust", "inf", "Thrust must be a finite number"),
        ("Top speed", "-1", "Top speed must be"),
        ("Keel", "-1", "Keel must be"),
    ] {
        screen.tune(label, typed);
        screen.must_show(message);
    }
    assert_eq!((screen.thrust(), screen.shots_fired()), (100.0, 0));
}

#[test]
fn left_control_fires_only_when_it_is_no_part_of_a_shortcut() {
    let mut screen = Screen::new("cannon", DESKTOP);
    screen.send([Event::Mouse(Pointer::Move(screen.app.camera.frame.center()))]);
    let scale = screen.app.camera.scale;
    screen.send(with_control(key_down(KeyCode::S, Some('s'), true)));
    screen.send(with_control(Event::Mouse(Pointer::Wheel(vec2(0.0, 40.0)))));
    assert_eq!((screen.shots_fired(), screen.app.clock.speed), (0, 1.0));
    assert!(screen.app.camera.scale > scale);
    screen.send(with_control(key_down(KeyCode::Up, None, true)));
    assert_eq!(screen.shots_fired(), 1);
}

#[test]
fn arrows_move_the_barrel_while_paused() {
    let mut screen = Screen::new("cannon", DESKTOP);
    screen.app.devices.events.push_back(key_down(KeyCode::Up, None, false));
    screen.frames(20);
    screen.send([Event::KeyUp(KeyCode::Up)]);
    // A third of a second at 30° a second.
    assert!((screen.setup().projectiles[0].angle - 60.0).abs() < 1e-9);
    assert_eq!((screen.app.lab.time(), screen.app.scenes.current().undo.len()), (0.0, 1));
}

#[test]
fn a_key_that_types_no_latin_letter_works_by_its_place() {
    let mut screen = Screen::new("ship", DESKTOP);
    screen.send([key_down(KeyCode::M, Some('ь'), false)]);
    screen.must_show("MANUAL drives");
    screen.send([key_down(KeyCode::Key2, Some('é'), false)]);
    assert_eq!(screen.app.scenes.index, 1);
}

#[test]
fn two_thumbs_fly_while_a_third_finger_toggles() {
    let mut screen = Screen::new("ship", TABLET);
    let [left, thrust] = ["left", "thrust"].map(|pad| screen.place_of(pad).center());
    screen.send([touch(TouchPhase::Started, 5, left), touch(TouchPhase::Started, 6, thrust)]);
    screen.click("To manual");
    let intent = |screen: &Screen| screen.app.lab.driver.subject().unwrap().intent();
    let keys = dragline::Keys::default();
    assert_eq!(intent(&screen), Some(Intent::Keys(keys.with_up(true).with_left(true))));
    assert!(!screen.app.lab.integrator().is_engine());
    screen.app.devices.ticked();
    screen.send([touch(TouchPhase::Cancelled, 5, left), Event::FocusLost]);
    assert_eq!(intent(&screen), Some(Intent::Keys(keys)));
}

#[test]
fn a_pinch_zooms_about_its_middle_and_points_nothing() {
    let mut screen = Screen::new("cannon", PHONE);
    let middle = screen.app.camera.frame.center() + vec2(20.0, 60.0);
    let (scale, under) = (screen.app.camera.scale, screen.app.camera.world(middle));
    let both = |phase, reach: f32| {
        [touch(phase, 1, middle - vec2(reach, 0.0)), touch(phase, 2, middle + vec2(reach, 0.0))]
    };
    screen.send(both(TouchPhase::Started, 4.0));
    screen.send(both(TouchPhase::Moved, 12.0));
    screen.send(both(TouchPhase::Ended, 12.0));
    assert!((screen.app.camera.scale / scale - 3.0).abs() < 1e-4);
    assert!(screen.app.camera.screen(under).distance(middle) < 0.5);
    assert_eq!(screen.setup().projectiles[0].angle, 50.0);
}

#[test]
fn a_tap_can_turn_the_ship_as_a_right_click_does() {
    let mut screen = Screen::new("ship", PHONE);
    screen.click("to go");
    // The test waits for the camera to stop moving, so that the tap lands on the intended point.
    screen.frames(120);
    screen.click_at(screen.app.camera.screen([-4.0, 0.0]));
    let intent = screen.app.lab.driver.subject().unwrap().intent();
    assert!(matches!(intent, Some(Intent::Face(heading)) if heading.cos() < -0.9999), "{intent:?}");
}

#[test]
fn a_click_below_the_ground_leaves_the_ground_where_it_is() {
    for scene in ["cannon", "target"] {
        let mut screen = Screen::new(scene, DESKTOP);
        screen.click_at(screen.app.camera.screen([50.0, 0.0]) + vec2(0.0, 8.0));
        assert!(screen.app.scenes.current().is_tuned());
        screen.send(keys(" "));
        screen.ticks(300);
        let landing = screen.app.lab.driver.subject().unwrap().outcome().landing.unwrap();
        assert_eq!(landing.position[1], 0.0);
    }
}
