//! The scenes that can be picked, each with its tuning and the steps that led to it.

use super::lab::Notebook;
use super::platform::Host;
use super::{App, Camera, Clock, Lab, link, opened};
use crate::failure::Failure;
use crate::scenario::schema::shorten;
use crate::scenario::{Scenario, builtin};

/// How many changes can be undone.
const MOST_STEPS: usize = 100;
/// The keys of built-in scenes as earlier releases had them. A user's tuning may still be under one.
const FORMER_KEYS: [(&str, &str); 3] = [
    ("artillery", "artillery ba6ad423"),
    ("golf", "golf b0315186"),
    ("squadron", "squadron 1492a394"),
];

pub struct Scene {
    /// A built-in scenario's name, or a file's.
    pub name: String,
    pub original: Scenario,
    pub tuned: Scenario,
    pub undo: Vec<Scenario>,
    pub redo: Vec<Scenario>,
    /// Whether it has been edited in the builder since it was last saved to a file.
    pub is_unsaved: bool,
    /// Its kept shots, while another scene is in the lab.
    notebook: Notebook,
    /// Whether its tuning is from an earlier visit, and the user has yet to be told.
    is_recalled: bool,
    /// What the host remembers its tuning under. Two files of one name do not share it.
    key: String,
    /// What this tab last read or wrote under that key.
    stored: Option<String>,
}

impl Scene {
    fn new(name: String, original: Scenario, host: &dyn Host) -> Self {
        let checksum = miniz_oxide::mz_adler32_oxide(1, original.to_string().as_bytes());
        let former =
            FORMER_KEYS.iter().find(|(scene, key)| *scene == name && host.recall(key).is_some());
        let key =
            former.map_or_else(|| format!("{name} {checksum:08x}"), |(_, key)| (*key).to_owned());
        let stored = host.recall(&key);
        let recalled = stored.as_ref().and_then(|text| Scenario::read(&name, text.as_bytes()).ok());
        Self {
            name,
            is_recalled: recalled.is_some(),
            tuned: recalled.unwrap_or_else(|| original.clone()),
            original,
            undo: Vec::new(),
            redo: Vec::new(),
            is_unsaved: false,
            stored,
            notebook: Notebook::default(),
            key,
        }
    }

    pub fn is_tuned(&self) -> bool {
        self.tuned != self.original
    }

    fn retune(&mut self, tuned: Scenario) {
        if self.undo.len() == MOST_STEPS {
            self.undo.remove(0);
        }
        self.undo.push(std::mem::replace(&mut self.tuned, tuned));
        self.redo.clear();
    }

    /// The end of an address that opens it as it was before any tuning, if one can.
    fn address(&self) -> Option<String> {
        let built_in = builtin::find(&self.name).ok().and_then(|index| builtin::load(index).ok());
        if built_in.as_ref() == Some(&self.original) {
            return Some(format!("?scene={}", self.name));
        }
        link::write(&self.name, &self.original).ok()
    }
}

/// The built-in scenes, and then those that have been opened.
pub struct Scenes {
    pub all: Vec<Scene>,
    pub index: usize,
}

impl Scenes {
    pub fn new(host: &dyn Host) -> Result<Self, Failure> {
        let scenes = builtin::ALL.iter().enumerate().map(|(index, (name, _))| {
            Ok(Scene::new((*name).to_owned(), builtin::load(index)?, host))
        });
        let opened =
            opened::recall(host).map(|(name, original)| Ok(Scene::new(name, original, host)));
        Ok(Self { all: scenes.chain(opened).collect::<Result<_, Failure>>()?, index: 0 })
    }

    pub fn current(&self) -> &Scene {
        &self.all[self.index]
    }

    pub fn current_mut(&mut self) -> &mut Scene {
        &mut self.all[self.index]
    }
}

impl App {
    /// Opens a scenario or a recording that has been picked or dropped.
    pub(super) fn open_file(&mut self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        // A file must not replace the built-in scene of the same name.
        let name =
            if builtin::find(name).is_ok() { format!("{name} (file)") } else { shorten(name) };
        let scenario = Scenario::read(&name, bytes)?;
        if scenario == Scenario::read(&name, b"")? {
            return Err(format!("{name} is empty. Open a scenario or a recording.").into());
        }
        self.open(name.clone(), scenario)?;
        if self.scenes.current().is_tuned() {
            self.reset()?;
            self.tell(format!("Opened {name}. Undo brings back your tuning of it."));
        } else if self.toast.is_none() {
            self.tell(format!("Opened {name}"));
        }
        Ok(())
    }

    /// Shows a scenario as a scene. It replaces any of the same name, whose tuning Undo brings back.
    pub(super) fn open(&mut self, name: String, scenario: Scenario) -> Result<(), Failure> {
        self.keep_tuning();
        let mut scene = Scene::new(name, scenario, self.host.as_ref());
        let lab = Lab::new(scene.tuned.clone())?;
        let scenes = &mut self.scenes.all;
        let index =
            scenes.iter().position(|other| other.name == scene.name).unwrap_or(scenes.len());
        if let Some(old) = scenes.get_mut(index) {
            scene.notebook = std::mem::take(&mut old.notebook);
            scene.undo = std::mem::take(&mut old.undo);
            scene
                .undo
                .extend((old.is_tuned() && old.tuned != scene.tuned).then(|| old.tuned.clone()));
            *old = scene;
        } else {
            scenes.push(scene);
        }
        self.enter_scene(index, lab)?;
        let scene = self.scenes.current();
        if self.host.is_page() && builtin::find(&scene.name).is_err() {
            let kept = opened::remember(self.host.as_mut(), &scene.name, &scene.original);
            self.report(kept);
        }
        Ok(())
    }

    pub(super) fn pick_scene(&mut self, index: usize) -> Result<(), Failure> {
        self.panels.dialog = None;
        self.keep_tuning();
        let Some(scene) = self.scenes.all.get(index).filter(|_| index != self.scenes.index) else {
            return Ok(());
        };
        self.enter_scene(index, Lab::new(scene.tuned.clone())?)
    }

    fn enter_scene(&mut self, index: usize, lab: Lab) -> Result<(), Failure> {
        let former = std::mem::replace(&mut self.scenes.index, index);
        if former != index {
            let notebook = std::mem::take(&mut self.scenes.current_mut().notebook);
            self.scenes.all[former].notebook = std::mem::replace(&mut self.lab.notebook, notebook);
            (self.camera, self.clock) = (Camera::default(), Clock::default());
            (self.click_faces, self.building) = (false, None);
            self.panels.start_scene(&lab);
        }
        if self.host.is_page() {
            self.host.show_address(&self.scenes.current().address().unwrap_or_default());
        }
        self.replace_lab(lab)?;
        if std::mem::take(&mut self.scenes.current_mut().is_recalled) {
            self.tell("This scene is as you last tuned it. Reset puts it back.".to_owned());
        }
        Ok(())
    }

    pub(super) fn replace_lab(&mut self, mut lab: Lab) -> Result<(), Failure> {
        lab.notebook = std::mem::take(&mut self.lab.notebook).for_next_flight();
        (self.preview, self.toast, self.typing.field) = (None, None, None);
        let kept = self.host.flight_ended(&std::mem::replace(&mut self.lab, lab))?;
        kept.into_iter().for_each(|news| self.tell(news));
        Ok(())
    }

    /// Makes what has been tuned since the last call one step to undo.
    pub(super) fn keep_tuning(&mut self) {
        let scene = self.scenes.current_mut();
        if std::mem::take(&mut self.lab.is_retuned) && self.lab.tuned != scene.tuned {
            scene.retune(self.lab.tuned.clone());
            self.remember_tuning();
        }
    }

    fn remember_tuning(&mut self) {
        if self.host.is_page() {
            let rescued = self.rescue_other_tab();
            let scene = self.scenes.current_mut();
            scene.stored = scene.is_tuned().then(|| scene.tuned.to_string());
            let kept = self.host.remember(&scene.key, scene.stored.as_deref());
            self.report(rescued.and(kept));
        }
    }

    /// Keeps what another tab has stored for this scene as a scene of its own, before it is replaced.
    fn rescue_other_tab(&mut self) -> Result<(), Failure> {
        let scene = self.scenes.current();
        let theirs = self.host.recall(&scene.key).filter(|it| Some(it) != scene.stored.as_ref());
        let Some(theirs) = theirs else { return Ok(()) };
        let name = format!("{} (other tab)", scene.name);
        let scenario = Scenario::read(&name, theirs.as_bytes())?;
        opened::remember(self.host.as_mut(), &name, &scenario)?;
        let news =
            format!("Another tab has tuned this scene too. Its version is kept as \"{name}\".");
        let (rescued, all) = (Scene::new(name, scenario, self.host.as_ref()), &mut self.scenes.all);
        match all.iter().position(|other| other.name == rescued.name) {
            Some(index) => all[index] = rescued,
            None => all.push(rescued),
        }
        self.tell(news);
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<(), Failure> {
        self.restart_with(|scene| {
            let earlier = scene.undo.pop()?;
            scene.redo.push(std::mem::replace(&mut scene.tuned, earlier));
            Some(())
        })
    }

    pub(super) fn redo(&mut self) -> Result<(), Failure> {
        self.restart_with(|scene| {
            let later = scene.redo.pop()?;
            scene.undo.push(std::mem::replace(&mut scene.tuned, later));
            Some(())
        })
    }

    pub(super) fn reset(&mut self) -> Result<(), Failure> {
        self.restart_with(|scene| scene.is_tuned().then(|| scene.retune(scene.original.clone())))
    }

    /// Flies the scene from its start, if `change` finds something to change in its tuning.
    fn restart_with(&mut self, change: fn(&mut Scene) -> Option<()>) -> Result<(), Failure> {
        self.keep_tuning();
        if change(self.scenes.current_mut()).is_some() {
            self.replace_lab(Lab::new(self.scenes.current().tuned.clone())?)?;
            self.remember_tuning();
        }
        Ok(())
    }
}
