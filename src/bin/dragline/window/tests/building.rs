//! A scene is built with the pointer, and what is saved is what is on the screen.

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::*;
use crate::scenario::Scenario;
use crate::scenario::input::{Order, Pointing};
use crate::scenario::schema::Section;
use crate::window::building::{Edit, Tool, things};
use crate::window::lab::errands::Errand::*;
use crate::window::{Action, Lab};

impl Screen {
    fn click_tool(&mut self, tool: &str) {
        self.click_at(self.texts.iter().find(|(text, _)| text == tool).unwrap().1.center());
    }

    fn use_tool(&mut self, tool: &str, point: [f64; 2]) {
        self.click_tool(tool);
        self.click_at(self.app.camera.screen(point));
    }

    fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        let [from, to] = [from, to].map(|point| self.app.camera.screen(point));
        let ([down, _], [_, up]) = (self.down_and_up(from), self.down_and_up(to));
        self.send([down]);
        for at in [from.lerp(to, 0.5), to] {
            self.send([match self.app.devices.fingers.has_touch_screen {
                true => touch(TouchPhase::Moved, 0, at),
                false => Event::Mouse(Pointer::Move(at)),
            }]);
        }
        self.send([up]);
    }
}

#[track_caller]
fn assert_near(found: [f64; 2], expected: [f64; 2], metres: f64) {
    assert!((found[0] - expected[0]).hypot(found[1] - expected[1]) < metres, "{found:?}");
}

#[test]
fn a_scene_is_built_from_nothing_with_a_mouse_or_a_finger_and_then_flies() {
    for size in [DESKTOP, TABLET] {
        let mut screen = Screen::new("ship", size);
        screen.click("Build");
        screen.click("Delete all");
        screen.use_tool("Ship", [-3.0, 0.0]);
        screen.use_tool("Point", [0.0, 2.0]);
        screen.use_tool("Point", [3.0, 2.0]);
        screen.use_tool("Ship", [-3.0, -2.0]);
        screen.click_tool("Order");
        screen.use_tool("Follow", [-3.0, 0.0]);
        screen.use_tool("Crate", [4.0, -3.0]);
        screen.must_show("SELECTED  crate-1");
        screen.drag([3.0, 2.0], [3.0, 3.0]);
        screen.drag([4.0, -3.0], [0.0, -3.5]);
        assert_near(screen.setup().crates[0].start.position(), [0.0, -3.5], 0.01);
        screen.click("Undo");
        assert_near(screen.setup().crates[0].start.position(), [4.0, -3.0], 0.01);

        screen.click("Fly");
        screen.app.clock.is_paused = true;
        screen.ticks(900);
        let flight = &screen.app.lab.driver.flight;
        for (ship, expected) in [[3.0, 3.0], [3.0, 1.0]].into_iter().enumerate() {
            let body = flight.bodies_of(flight.ship_id(ship)).next().unwrap();
            assert_near(body.state().position(), expected, 0.1);
        }
    }
}

#[test]
fn every_order_is_given_by_pointing_and_a_wrong_place_is_refused() {
    let file = "[[ship]]\nname = 'a'\nmax_speed = 8\n[[ship]]\nname = 'b'\nposition = [3, 4]\nheading = 90\nradius = 1\n[[wall]]\nfrom = [-9, -3]\nto = [9, -3]\n";
    let mut screen = Screen::new("ship", DESKTOP);
    screen.app.open_file("two.toml", file.as_bytes()).unwrap();
    screen.send(keys("b"));
    screen.frames(60);
    screen.click_at(screen.app.camera.screen([0.0, 0.0]));
    let mut give = |tool: &str, point: [f64; 2]| {
        screen.click_tool("Order");
        screen.use_tool(tool, point);
        let lab = &screen.app.lab;
        (lab.order_of(0).cloned(), lab.pointing_of(0).cloned(), screen.shows("Click another ship"))
    };
    let (b, at) = (|| "b".to_owned(), [3.0, 4.0]);
    assert_eq!(give("Follow", [-3.0, 2.0]), (None, None, true));
    assert_eq!(give("Follow", at).0, Some(Order::Follow { leader: b(), offset: [-3.0, -4.0] }));
    assert_eq!(give("Form up", at).0, Some(Order::Formation { leader: b(), offset: [-4.0, 3.0] }));
    assert_eq!(give("Intercept", at).0, Some(Order::Intercept(b())));
    assert_eq!(give("Circle", at).0, Some(Order::Circle { centre: b(), range: 5.0, speed: 4.0 }));
    assert!(matches!(give("Dock", at).0, Some(Order::Dock { station, .. }) if station == "b"));
    assert!(
        matches!(give("Land", [2.0, -3.0]).0, Some(Order::Land { point, .. }) if point[1] == -2.5)
    );
    assert_eq!(give("Face", at).1, Some(Pointing::Body(b())));
    assert_eq!(give("Face", [-2.0, 2.0]).1, Some(Pointing::Heading(135.0)));
    assert_eq!(give("Attack", at).1, Some(Pointing::Attack(b())));
    let (order, pointing, _) = give("Go to", [-2.0, 1.0]);
    assert_eq!((order, pointing), (Some(Order::Goto([-2.0, 1.0])), Some(Pointing::Attack(b()))));
}

#[test]
fn orders_stay_with_their_ships_when_one_takes_the_keys_or_is_deleted() {
    let file = r#"
        ship = [{ name = "a" }, { name = "b", position = [4, 0] }, { name = "c", position = [8, 0] }]
        fin = [{ on = "b", area = 0.1 }]
        input = [
            { at = 0, goto = [1, 1] },
            { at = 0, ship = "c", follow = "b" },
            { at = 1, ship = "b", goto = [2, 2], set = { "a.mass" = 3, "b.mass" = 2 } },
        ]"#;
    let scenario = Scenario::read("three", file.as_bytes()).unwrap();
    let turned = Lab::new(scenario.with_first_ship(2).unwrap()).unwrap();
    assert!(matches!(turned.order_of(0), Some(Order::Follow { leader, .. }) if leader == "b"));
    assert_eq!(turned.order_of(1), Some(&Order::Goto([1.0, 1.0])));

    let expected = r#"
        ship = [{ name = "a" }, { name = "c", position = [8, 0] }]
        input = [{ at = 0, goto = [1, 1] }, { at = 1, set = { "a.mass" = 3 } }]"#;
    let expected = Scenario::read("two", expected.as_bytes()).unwrap();
    assert_eq!(scenario.without(&["b"]).unwrap(), expected);
}

#[test]
fn after_each_of_many_random_edits_the_saved_scene_is_the_one_on_the_screen() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut changes = 0;
    for scene in ["ship", "cannon", "squadron", "lander", "thrusters", "archery", "orbit"] {
        let mut screen = Screen::new(scene, DESKTOP);
        screen.send(keys("b"));
        for _ in 0..120 {
            let (app, before) = (&mut screen.app, screen.outside.borrow().storage.clone());
            let all: Vec<_> = things::all(&app.lab).map(|(thing, _)| thing).collect();
            let thing = all.get(random.random_range(0..=all.len())).copied();
            let point = [0; 2].map(|_| f64::from(random.random_range(-90..90)) / 4.0);
            let section = things::PLACED[random.random_range(0..things::PLACED.len())];
            let errands = [Goto, Land, Follow, Formation, Intercept, Circle, Dock, Face, Attack];
            let send = Tool::Send(errands[random.random_range(0..errands.len())]);
            let tool = [Tool::Add(section), Tool::Point, send][random.random_range(0..3)];
            let select = [Edit::Pick(Tool::Select), Edit::Click(point, thing)];
            let edits = match (random.random_range(0..8), thing) {
                (0, _) => [&select[..], &[Edit::Delete]].concat(),
                (1, Some(thing)) => vec![Edit::Move(thing, point)],
                (2, Some(thing)) if thing.section == Section::Ship => {
                    vec![Edit::TakeKeys(thing.index)]
                }
                (3, _) => select.to_vec(),
                _ => vec![Edit::Pick(tool), Edit::Click(point, thing)],
            };
            app.clicked.extend(edits.into_iter().map(Action::Edit));
            app.keyed.extend(random.random_bool(0.1).then_some(Action::Undo));
            screen.frames(2);

            let lab = &screen.app.lab;
            let saved = Scenario::read("saved", lab.tuned.to_string().as_bytes()).unwrap();
            assert_eq!(&Lab::new(saved).unwrap().scenario().setup, &lab.scenario().setup);
            assert_eq!(screen.app.scenes.current().tuned, lab.tuned);
            changes += usize::from(screen.outside.borrow().storage != before);
        }
    }
    assert!(changes > 300, "only {changes} edits changed anything");
}
