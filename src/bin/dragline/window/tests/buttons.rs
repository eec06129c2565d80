//! Presses everything on the screen that egui says can be pressed. A button that is not listed
//! here, with its effect, fails the test.

use std::collections::BTreeSet;

use dragline::{Integrator, Intent};

use super::*;
use crate::window::action::Dialog;
use crate::window::panels::Drawer;

/// Where each control is that a click can reach, with the text on it.
fn controls(screen: &Screen) -> Vec<(Vec<&str>, Rect)> {
    let dialog = screen.context.memory(|memory| memory.top_modal_layer());
    let widgets: Vec<egui::WidgetRect> = screen.context.viewport(|viewport| {
        viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets.to_vec()).collect()
    });
    let reachable = widgets.into_iter().filter(|widget| {
        let is_on_top = dialog.is_none_or(|dialog| dialog == widget.layer_id);
        widget.enabled
            && widget.sense.senses_click()
            && is_on_top
            && widget.interact_rect.contains_rect(widget.rect.shrink(1.0))
    });
    let named = reachable.map(|widget| {
        let texts = screen
            .texts
            .iter()
            .filter(|(text, place)| !text.is_empty() && widget.rect.contains(place.center()));
        (texts.map(|(text, _)| text.as_str()).collect(), widget.rect)
    });
    named.collect()
}

/// A scene in which every button has something to do.
fn busy(scene: &str, size: Vec2, dialog: Option<Dialog>) -> Screen {
    let mut screen = Screen::new(scene, size);
    if scene == "ship" {
        screen.app.lab.send_to([8.0, 5.0]).unwrap();
        screen.frames(1);
    }
    for rate in [50.0, 40.0] {
        let set = vec![crate::scenario::table::Setting::new(
            "world",
            "tick_rate",
            crate::scenario::table::Value::Number(rate),
        )];
        screen.app.perform(crate::window::Action::Tune { label: String::new(), set }).unwrap();
        screen.frames(1);
    }
    screen.app.undo().unwrap();
    if scene == "ship" {
        screen.ticks(120);
    }
    screen.ticks(5);
    screen.app.camera.pan(vec2(5.0, 0.0));
    screen.app.tell("News".to_owned());
    screen.app.panels.dialog = dialog;
    screen.frames(3);
    screen
}

/// Presses the control called `name`, and returns whether it did what it should.
fn works(screen: &mut Screen, name: &str, at: Pos2) -> bool {
    let (lab, scene) = (&screen.app.lab, screen.app.scenes.current().name.clone());
    let (tick, index, count) =
        (lab.driver.flight.simulation.tick(), screen.app.scenes.index, screen.app.scenes.all.len());
    let cannon = screen.setup().projectiles.first().map(|shot| (shot.speed, shot.angle));
    let description = screen.app.lab.scenario().description.clone();
    let [down, up] = screen.down_and_up(at);
    screen.send([down]);
    let held = match screen.app.lab.driver.subject().and_then(|body| body.intent()) {
        Some(Intent::Keys(keys)) => [keys.up(), keys.down(), keys.left(), keys.right()],
        _ => [false; 4],
    };
    screen.send([up]);

    let (app, outside) = (&screen.app, screen.outside.borrow());
    let rate = screen.setup().stage.world.tick_rate();
    let moved = cannon
        .zip(screen.setup().projectiles.first())
        .map(|((speed, angle), shot)| [shot.speed - speed, shot.angle - angle]);
    let saved = |kind: &str, part: &str| matches!(&outside.saved[..], [(file, text)] if *file == format!("{scene}-{kind}.toml") && text.contains(part));
    match name {
        "⏴" => app.scenes.index == (index + count - 1) % count,
        "⏵" => app.scenes.index == index + 1,
        "⏷" => app.panels.dialog == Some(Dialog::Scenes),
        "Menu" => app.panels.dialog == Some(Dialog::Menu),
        "Help" => screen.shows("Engine against manual"),
        "Close" => app.panels.dialog.is_none(),
        "Tune" => app.panels.drawer == Some(Drawer::Tune) && screen.shows("INTEGRATORS"),
        "Plot" => app.panels.drawer == Some(Drawer::Plot) && screen.shows("Energy"),
        "Undo" | "Reset" => rate == 60.0,
        "Build" => screen.shows("Delete all") && app.lab.time() == 0.0,
        "Redo" => rate == 40.0,
        "Open" => outside.is_choosing_file,
        "Save scenario" => saved("tuned", "tick_rate = 50"),
        "Save recording" => saved("flight", "[[input]]"),
        "Copy link" => crate::window::link::read(&outside.link).unwrap().1 == app.lab.tuned,
        "Play" | "Paused" => !app.clock.is_paused,
        "Step" => app.lab.driver.flight.simulation.tick() == tick + 1,
        "1×" => app.clock.speed == 0.25,
        "Restart" | "fire all" => app.lab.time() == 0.0 && rate == 50.0,
        "Fit" => !app.camera.is_free,
        "Error" | "Speed" | "Spin" | "Energy" => format!("{:?}", app.panels.plot) == name,
        "speed" => format!("{:?}", app.panels.plot) == "Speed",
        "vx" => format!("{:?}", app.panels.plot) == "VelocityX",
        "vy" => format!("{:?}", app.panels.plot) == "VelocityY",
        "direction" => format!("{:?}", app.panels.plot) == "Direction",
        "Thrust" | "Drag" => format!("{:?}", app.panels.plot) == "Force",
        "To manual" => {
            app.lab.integrator() == Integrator::AveragedEuler && screen.shows("To engine")
        }
        "Snap ghosts back" => app.lab.contact.is_none(),
        "thrust" => held == [true, false, false, false],
        "brake" => held == [false, true, false, false],
        "left" => held == [false, false, true, false],
        "right" => held == [false, false, false, true],
        "to go" => app.click_faces && screen.shows("to face"),
        "raise" => moved.is_some_and(|[speed, angle]| speed == 0.0 && angle > 0.0),
        "lower" => moved.is_some_and(|[speed, angle]| speed == 0.0 && angle < 0.0),
        "faster" => moved.is_some_and(|[speed, angle]| speed > 0.0 && angle == 0.0),
        "slower" => moved.is_some_and(|[speed, angle]| speed < 0.0 && angle == 0.0),
        "Fire" => screen.shots_fired() == 1 && moved.is_none_or(|moved| moved == [0.0; 2]),
        "News" => app.toast.is_none(),
        _ if name == description => !screen.shows(name),
        _ => app.scenes.current().name == name && app.panels.dialog.is_none(),
    }
}

/// The buttons outside the tuning panel, each by the text that says what it does.
fn buttons(screen: &Screen) -> Vec<(String, Pos2)> {
    let (all, dialog) = (controls(screen), screen.app.panels.dialog);
    let holds_another =
        |place: &Rect| all.iter().any(|(_, other)| other != place && place.contains_rect(*other));
    let is_in_panel =
        |place: &Rect| dialog.is_none() && screen.tuning_panel().contains_rect(*place);
    let buttons = all.iter().filter(|(_, place)| !holds_another(place) && !is_in_panel(place));
    let named = buttons.filter_map(|(texts, place)| {
        let is_warning = texts.iter().any(|text| text.starts_with("Warning"));
        let is_plot = place.height() > 90.0 && dialog.is_none();
        let is_scroll_bar = place.width() < 16.0;
        let is_key = |text: &str| {
            ["Space", "Click", "Tap", "Esc", "×", "R", "M", "G", "P", "S", "F", "."].contains(&text)
        };
        let name = match dialog {
            _ if is_warning || is_plot || is_scroll_bar => return None,
            // A dialog's own texts come after those that it covers.
            Some(Dialog::Scenes) if place.height() > 50.0 => {
                texts.iter().rev().find(|text| builtin::find(text).is_ok())
            }
            _ => texts.iter().rev().find(|text| !is_key(text)),
        };
        Some((
            name.unwrap_or_else(|| panic!("a button with no name at {place:?}")).to_string(),
            place.center(),
        ))
    });
    named.collect()
}

#[test]
fn every_button_does_its_job() {
    let mut pressed = BTreeSet::new();
    let cases = [
        ("ship", DESKTOP, None),
        ("ship", PHONE, None),
        ("cannon", TABLET, None),
        ("per-axis", PHONE_ON_ITS_SIDE, None),
        ("cannon", PHONE, Some(Dialog::Menu)),
        ("cannon", DESKTOP, Some(Dialog::Scenes)),
        ("cannon", PHONE, Some(Dialog::Help)),
    ];
    for (scene, size, dialog) in cases {
        for (name, at) in buttons(&busy(scene, size, dialog)) {
            let mut screen = busy(scene, size, dialog);
            if name == "Error" {
                screen.click("Spin");
            }
            assert!(works(&mut screen, &name, at), "{name:?} in {scene} at {size:?}");
            pressed.insert(name);
        }
    }
    for name in [
        "Snap ghosts back",
        "Redo",
        "Copy link",
        "fire all",
        "brake",
        "raise",
        "Close",
        "swarm",
        "Step",
        "Tune",
    ] {
        assert!(pressed.contains(name), "{name} was never pressed");
    }
}

#[test]
fn every_slider_box_and_list_of_every_scene_changes_what_it_shows() {
    for (scene, _) in builtin::ALL {
        let mut screen = Screen::new(scene, vec2(4000.0, 3900.0));
        for heading in ["WALLS AND CRATES", "HANDLING"] {
            if screen.shows(heading) {
                let before = controls(&screen).len();
                screen.click(heading);
                assert!(controls(&screen).len() > before, "{heading} in {scene}");
            }
        }
        let (panel, tuned_shot) = (screen.tuning_panel(), screen.app.panels.tuned_shot);
        let labels: BTreeSet<String> = (screen.texts.iter())
            .filter(|(_, place)| panel.contains_rect(*place) && place.left() < panel.left() + 10.0)
            .filter(|(text, _)| text.starts_with(char::is_uppercase))
            .map(|(text, _)| text.clone())
            .collect();
        assert!(labels.len() > 10, "{labels:?}");
        for label in labels {
            let (shown, at) = screen.value_of(&label);
            if shown.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
                let typed = if ["Substeps", "Shots", "Tick rate"].contains(&label.as_str()) {
                    "7"
                } else {
                    "0.875"
                };
                screen.tune(&label, typed);
                let entered = screen.value_of(&label).0;
                assert!(entered.starts_with(typed), "{label} in {scene}: {:?}", screen.words());
                screen.click_at(screen.value_of(&label).1 - vec2(125.0, 0.0));
                assert_ne!(screen.value_of(&label).0, entered, "{label}'s slider in {scene}");
            } else {
                screen.click_at(at);
                let other =
                    screen.texts.iter().rev().find(|(text, _)| *text != shown).unwrap().clone();
                screen.click_at(other.1.center());
                assert_eq!(screen.value_of(&label).0, other.0, "{label} in {scene}");
            }
            screen.app.panels.tuned_shot = tuned_shot;
            screen.app.reset().unwrap();
            screen.frames(1);
        }
    }
}

#[test]
fn every_key_of_the_keypad_types() {
    let mut screen = Screen::new("cannon", TABLET);
    let mut type_in = |keys: &str| {
        screen.click_at(screen.value_of("Angle").1);
        screen.must_show("Angle, in °");
        keys.split(' ').for_each(|key| screen.click(key));
        assert!(!screen.shows("Angle, in °"));
        screen.setup().projectiles[0].angle
    };
    assert_eq!(type_in("- 1 0 . 2 3 4 5 6 7 8 9 9 Delete Enter"), -10.23456789);
    assert_eq!(type_in("4 Cancel"), -10.23456789);
}
