//! Typing a number into a slider's box, from the keyboard or from the keypad on the screen; and
//! stepping through a list with the arrows.

use egui::Id;
use macroquad::input::KeyCode;

use super::devices::Press;
use super::units;
use crate::scenario::schema::shorten;

/// In letters: more than any f64 needs.
const LONGEST: usize = 40;

/// The box that is being typed in.
pub struct Field {
    pub id: Id,
    /// The slider's name and unit.
    pub title: String,
    pub letters: Vec<char>,
    pub caret: usize,
    /// Whether the next letter replaces all of them.
    pub is_selected: bool,
    pub has_keypad: bool,
    shown: String,
}

#[derive(Default)]
pub struct Typing {
    pub field: Option<Field>,
    /// The list that Tab has come to, and how far the arrows have just moved its choice.
    pub list: Option<(Id, isize)>,
    /// What has been typed in full, until its box takes it.
    entered: Option<(Id, String)>,
    /// The box that Tab has moved to, until it opens. The null id stands for the next to be drawn.
    next: Option<Id>,
    /// The boxes that were last drawn, in order.
    boxes: Vec<Id>,
}

impl Field {
    pub fn new(id: Id, title: String, shown: String, has_keypad: bool) -> Self {
        let letters: Vec<char> = shown.chars().collect();
        Self { id, title, caret: letters.len(), letters, is_selected: true, has_keypad, shown }
    }

    pub fn text(&self) -> String {
        self.letters.iter().collect()
    }

    /// Deletes the selection, or else the letter at `index`.
    fn delete(&mut self, index: Option<usize>) {
        if std::mem::take(&mut self.is_selected) {
            (self.letters, self.caret) = (Vec::new(), 0);
        } else if let Some(index) = index.filter(|&index| index < self.letters.len()) {
            self.letters.remove(index);
            self.caret = index;
        }
    }

    fn move_caret(&mut self, to: usize) {
        (self.caret, self.is_selected) = (to.min(self.letters.len()), false);
    }
}

impl Typing {
    /// Returns whether the key was for typing. A flight key enters the number and goes on to fly;
    /// Left, Right and Space do so only once the pointer is back on the scene.
    pub fn press(&mut self, press: &Press, is_pointing_at_scene: bool) -> bool {
        if press.code == KeyCode::Tab && !press.has_control() && !press.modifiers.alt {
            self.tab(press.modifiers.shift);
            return true;
        }
        if let Some((id, _)) = self.list {
            match press.code {
                KeyCode::Up => self.list = Some((id, -1)),
                KeyCode::Down => self.list = Some((id, 1)),
                KeyCode::Enter | KeyCode::KpEnter | KeyCode::Escape => self.list = None,
                // A digit was meant for a number, and must not pick another scene.
                _ => return press.letter.is_some_and(|letter| letter.is_ascii_digit()),
            }
            return true;
        }
        let Some(field) = &mut self.field else { return false };
        let is_leaving = match press.code {
            KeyCode::Up | KeyCode::Down => true,
            KeyCode::Left | KeyCode::Right => is_pointing_at_scene,
            KeyCode::Space => is_pointing_at_scene || field.is_selected,
            _ => press.has_control() && matches!(press.shortcut(), Some('s' | 'o')),
        };
        match press.code {
            _ if is_leaving => self.enter(),
            KeyCode::Enter | KeyCode::KpEnter => self.enter(),
            KeyCode::Escape => self.field = None,
            KeyCode::Backspace => self.backspace(),
            _ if press.has_control() => field.is_selected |= press.shortcut() == Some('a'),
            KeyCode::Delete => field.delete(Some(field.caret)),
            KeyCode::Left => field.move_caret(field.caret.saturating_sub(1)),
            KeyCode::Right => field.move_caret(field.caret + 1),
            KeyCode::Home => field.move_caret(0),
            KeyCode::End => field.move_caret(usize::MAX),
            _ => self.insert(&String::from_iter(press.letter)),
        }
        !is_leaving
    }

    pub fn insert(&mut self, text: &str) {
        let Some(field) = &mut self.field else { return };
        for letter in text.chars().filter(|letter| !letter.is_control()) {
            field.delete(None);
            if field.letters.len() < LONGEST {
                field.letters.insert(field.caret, letter);
                field.caret += 1;
            }
        }
    }

    pub fn backspace(&mut self) {
        self.field.iter_mut().for_each(|field| field.delete(field.caret.checked_sub(1)));
    }

    /// Closes the box. A number that is left as it was shown, rounded, is no change.
    pub fn enter(&mut self) {
        if let Some(field) = self.field.take().filter(|field| field.text() != field.shown) {
            self.entered = Some((field.id, field.text()));
        }
    }

    fn tab(&mut self, is_back: bool) {
        if is_back {
            self.boxes.reverse();
        }
        let focus = self.field.as_ref().map(|field| field.id).or(self.list.take().map(|it| it.0));
        let current = focus.and_then(|focus| self.boxes.iter().position(|&id| id == focus));
        self.next =
            current.and_then(|index| self.boxes.get(index + 1)).or(self.boxes.first()).copied();
        self.enter();
    }

    /// To be called before the boxes are drawn. One that was not drawn last time has gone.
    pub fn begin_boxes(&mut self) {
        self.field.take_if(|field| !self.boxes.contains(&field.id));
        self.list.take_if(|(id, _)| !self.boxes.contains(id));
        self.boxes.clear();
    }

    /// Notes that a box is being drawn. Returns what was entered in it, and whether Tab came to it.
    pub fn visit(&mut self, id: Id) -> (Option<String>, bool) {
        self.add_stop(id);
        let entered = self.entered.take_if(|(field, _)| *field == id).map(|(_, text)| text);
        (entered, self.next.take_if(|next| [id, Id::NULL].contains(next)).is_some())
    }

    /// Notes a place that Tab can come to.
    pub fn add_stop(&mut self, id: Id) {
        self.boxes.push(id);
    }

    pub fn is_going_to(&self, stop: Id) -> bool {
        self.next == Some(stop)
    }

    /// If Tab has come to `stop`, sends it on to the box that is drawn next.
    pub fn go_past(&mut self, stop: Id) {
        if self.is_going_to(stop) {
            self.next = Some(Id::NULL);
        }
    }
}

/// A number as people write it: with a decimal comma, or with a unit after it. The error goes
/// after the slider's name.
pub fn parse(typed: &str, unit: &str) -> Result<f64, String> {
    let plain = |text: &str| {
        let kept =
            text.chars().filter(|letter| !letter.is_whitespace() && !"·*^".contains(*letter));
        kept.collect::<String>()
            .to_lowercase()
            .replace(['−', '–'], "-")
            .replace('²', "2")
            .replace('³', "3")
    };
    let text = plain(typed);
    let own = plain(unit);
    // The longest unit that fits is the one that was meant: "5 mm" also ends in "m".
    let (number, size) = (units::like(&own).chain([(own.as_str(), 1.0)]))
        .filter_map(|(name, size)| Some((text.strip_suffix(name)?, size)))
        .min_by_key(|(number, _)| number.len())
        .unwrap_or((&text, 1.0));
    if let Some((whole, rest)) = number.split_once(',')
        && rest.len() == 3
        && rest.parse::<u16>().is_ok()
        && whole.parse::<i16>().is_ok_and(|whole| whole != 0)
    {
        return Err(format!(
            "cannot tell what {whole},{rest} means; write {whole}{rest} or {whole}.{rest}"
        ));
    }
    number.replacen(',', ".", 1).parse().map(|number: f64| number * size).map_err(|_| {
        let unit = if unit.is_empty() { String::new() } else { format!(" in {unit}") };
        format!("takes a number{unit}, such as 2.5, not \"{}\"", shorten(typed.trim()))
    })
}
