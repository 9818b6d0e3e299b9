//! The scene that is being edited, with its prefabs, its file and its backup. Play never writes to it.

mod file;
mod filing;
mod keep;
mod parse;
mod prefabs;
mod reports;

use crate::api::event::DocumentStatus;
use crate::api::options::{Options, Role};
use crate::frontend::Events;
use crate::frontend::Standing;
use crate::project::{Project, Scratch};

use file::{SceneFile, write_scene};
use glam::Vec3;
use prefabs::Prefabs;
use rekindle_model::component::Pose;
use rekindle_model::diagnostic::Level;
use rekindle_model::edit::Edit;
use rekindle_model::filter::Filter;
use rekindle_model::scene::{Arrangement, Expander, MAX_FINDINGS, Scene};
use rekindle_model::scene::{Entity, Expansion, NewIds, Viewed};
use rekindle_model::schema::Schema;
use rekindle_model::snapshot::Snapshot;
use rekindle_model::view::{EntityView, Focus};

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

pub(crate) struct Document {
    project: Project,
    file: SceneFile,
    prefabs: Prefabs,
    /// That of the build in use.
    schema: Option<Arc<Schema>>,
    events: Events,
    role: Role,
    /// Whether a scene that cannot be opened is worth a log line. A session that only plays it
    /// once fails with that very message.
    reports_failure: bool,
    /// Both follow the scene when they are next needed, and hold for these prefabs and this schema.
    expansion: Option<Expansion>,
    viewed: Viewed,
    reports: Reports,
    /// Whether it may look different from when this was last asked.
    has_changed: bool,
    /// Whether the last backup failed, which is said once.
    has_backup_failed: bool,
    scratch: Scratch,
}

/// What the console has been told is wrong.
#[derive(Default)]
struct Reports {
    prefabs: Standing,
    file: Standing,
    keys: Standing,
    orphans: Standing,
}

impl Document {
    /// `scene` is a path in the project.
    pub(crate) fn open(options: &Options, scene: &Path, scratch: Scratch, events: Events) -> Self {
        let Options { project, role, watch, .. } = options.clone();
        Self {
            file: open_file(&project, scene, &scratch, role),
            prefabs: Prefabs::new(project.clone()),
            schema: None,
            reports_failure: role != Role::Player || watch,
            expansion: None,
            viewed: Viewed::default(),
            reports: Reports::default(),
            has_changed: true,
            has_backup_failed: false,
            project,
            events,
            role,
            scratch,
        }
    }

    /// Goes on with another file, whatever edits that loses.
    pub(crate) fn switch_to(&mut self, scene: &Path) {
        self.file = open_file(&self.project, scene, &self.scratch, self.role);
        self.has_changed = true;
        self.report_file();
    }

    pub(crate) fn set_schema(&mut self, schema: Arc<Schema>) {
        let is_same = self.schema.as_ref() == Some(&schema);
        (self.schema, self.has_changed) = (Some(schema), true);
        if !is_same {
            (self.expansion, self.viewed) = Default::default();
        }
    }

    /// It is empty until there is a build.
    pub(crate) fn schema(&self) -> Arc<Schema> {
        self.schema.clone().unwrap_or_default()
    }

    pub(crate) fn status(&self) -> DocumentStatus {
        self.file.status()
    }

    pub(crate) fn undo_reach(&self) -> (bool, bool) {
        self.file.undo_reach()
    }

    pub(crate) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// The scene as it would be saved.
    pub(crate) fn scene(&self) -> Result<&Scene, String> {
        self.file.scene()
    }

    fn with_expander<R>(&self, work: impl FnOnce(&mut Expander<'_>) -> R) -> R {
        work(&mut Expander::new(&|path| self.prefabs.read(path), &self.schema()))
    }

    /// The scene with its instances filled in.
    fn expanded(&mut self) -> Result<&Expansion, String> {
        let (earlier, scene) = (self.expansion.take(), self.scene()?);
        let expansion = self.with_expander(|expander| Expansion::new(scene, earlier, expander));
        let problems = expansion.problems.iter().take(MAX_FINDINGS);
        self.reports.prefabs.update(&self.events, Level::Error, problems.cloned());
        Ok(self.expansion.insert(expansion))
    }

    /// Refuses a scene that its prefabs take past a limit.
    pub(crate) fn entities_to_play(&mut self) -> Result<Vec<Entity>, String> {
        let (name, expansion) = (self.status().name, self.expanded()?);
        match &expansion.refusal {
            Some(cause) => Err(format!("{name}: {cause}")),
            None => Ok(expansion.scene.entities().cloned().collect()),
        }
    }

    pub(crate) fn snapshot(&mut self) -> Snapshot {
        let (schema, scene) = (self.schema(), self.expanded().map(|it| it.scene.clone()));
        scene.map(|scene| self.viewed.update(&scene, &schema)).unwrap_or_default()
    }

    pub(crate) fn find(&mut self, filter: &Filter) -> Vec<String> {
        let schema = self.schema();
        self.expanded().map(|it| it.scene.find(filter, &schema)).unwrap_or_default()
    }

    pub(crate) fn inspect(&mut self, id: &str, focus: &Focus) -> Result<EntityView, String> {
        let schema = self.schema();
        self.expanded()?.scene.inspect(id, &schema, focus)
    }

    pub(crate) fn family(&mut self, id: &str) -> Result<Vec<Entity>, String> {
        self.expanded()?.scene.family(id)
    }

    pub(crate) fn inspect_all(&mut self) -> Result<Vec<EntityView>, String> {
        let (schema, scene) = (self.schema(), &self.expanded()?.scene);
        scene.entities().map(|entity| scene.inspect(&entity.id, &schema, &Focus::All)).collect()
    }

    /// What an entity of a prefab's instance would be without its overrides.
    pub(crate) fn inherited(&self, id: &str) -> Option<EntityView> {
        self.with_expander(|expander| expander.inherited(self.scene().ok()?, id))
    }

    /// A prefab by itself, as an instance of it would look.
    pub(crate) fn prefab_snapshot(&mut self, path: &str) -> Result<Snapshot, String> {
        let (prefab, root) = self.with_expander(|expander| expander.prefab(path))?;
        let mut snapshot = prefab.snapshot(&self.schema());
        snapshot.transforms.iter_mut().for_each(|it| it.position -= root.pose.position);
        Ok(snapshot)
    }

    /// The text of a scene with its instances filled in, as a running game takes it.
    pub(crate) fn expanded_text(&self, text: &str) -> Result<String, String> {
        let pasted = Scene::parse(text, "the pasted text").map_err(|it| it.to_string())?;
        let (flat, problem) = self.with_expander(|it| (it.expand(&pasted), it.problems.pop()));
        problem
            .map_or_else(|| Scene::text_of(flat.entities().cloned().collect(), &self.schema()), Err)
    }

    /// How to add an instance of a prefab.
    pub(crate) fn placement(&self, prefab: &str, position: Vec3) -> Result<Arrangement, String> {
        let (_, root) = self.with_expander(|expander| expander.prefab(prefab))?;
        let (name, pose) = (root.label().to_owned(), Pose { position, ..root.pose });
        Ok(Arrangement::Place { name, pose, prefab: prefab.to_owned() })
    }

    /// Changes the scene as one undo step, or as more of the step that `gesture` began.
    pub(crate) fn change<R>(
        &mut self,
        gesture: Option<u64>,
        change: impl FnOnce(&mut Scene, &mut Expander<'_>) -> Result<R, String>,
    ) -> Result<R, String> {
        self.has_changed = true;
        let (schema, read) = (self.schema(), |path: &str| self.prefabs.read(path));
        let result =
            self.file.change(gesture, |scene| change(scene, &mut Expander::new(&read, &schema)));
        if self.is_small() {
            self.withdraw_what_is_fixed();
        }
        result
    }

    /// The same for edits, which address the scene with its instances filled in.
    pub(crate) fn edit(&mut self, gesture: Option<u64>, edits: &[Edit]) -> Result<(), String> {
        let expanded = self.expanded()?.scene.clone();
        self.change(gesture, |scene, expander| expander.apply_with(scene, expanded, edits))
    }

    /// Returns the new ids. If they are to be `unique`, no other branch of the project will choose them.
    pub(crate) fn arrange(
        &mut self,
        arrangement: &Arrangement,
        unique: bool,
        gesture: Option<u64>,
    ) -> Result<Vec<String>, String> {
        if matches!(arrangement, Arrangement::Place { prefab, .. } if *prefab == self.status().name)
        {
            return Err("a prefab cannot hold itself".into());
        }
        let schema = self.schema();
        let ids =
            if unique { NewIds::Unique(RandomState::new().hash_one(())) } else { NewIds::Counted };
        self.change(gesture, |scene, _| scene.arrange(arrangement, &schema, ids))
    }

    pub(crate) fn make_prefab(&mut self, id: &str) -> Result<(), String> {
        if self.schema.is_none() {
            return Err("making a prefab needs a build, to know which fields are references".into());
        }
        let root = self.project.root().to_owned();
        let suffixes =
            std::iter::once(String::new()).chain((2..).map(|number: u32| format!("-{number}")));
        let mut paths =
            suffixes.map(|suffix| format!("prefabs/{}{suffix}.toml", id.trim_start_matches('.')));
        let path = paths.find(|path| !root.join(path).exists()).unwrap_or_default();
        self.change(None, |scene, expander| {
            let prefab = expander.make_prefab(scene, id, &path)?;
            write_scene(&prefab, &root.join(&path), &path).map(drop)
        })
    }

    pub(crate) fn apply_overrides(&mut self, id: &str) -> Result<(), String> {
        let root = self.project.root().to_owned();
        let applied = self.change(None, |scene, expander| {
            let (path, prefab) = expander.apply_overrides(scene, id)?;
            write_scene(&prefab, &root.join(&path), &path).map(drop)
        });
        self.follow_prefabs();
        applied
    }

    pub(crate) fn save(&mut self, overwrite: bool) -> Result<(), String> {
        self.check_project()?;
        self.has_changed = true;
        self.file.save(&self.schema(), overwrite, &self.scratch)?;
        self.withdraw_what_is_fixed();
        Ok(())
    }

    /// Writes a scene to a file that does not exist yet.
    pub(crate) fn write_new(&self, path: &Path, mut scene: Scene) -> Result<(), String> {
        let (file, name) = (self.project.root().join(path), path.display());
        if file.starts_with(self.project.root()) {
            self.check_project()?;
        }
        if file.exists() {
            return Err(format!("{name} exists already: choose another name"));
        }
        scene.use_current_names(&self.schema());
        write_scene(&scene, &file, &name.to_string()).map(drop)
    }

    /// Gives up the unsaved edits, and reads the file again.
    pub(crate) fn revert(&mut self) -> Result<(), String> {
        self.has_changed = true;
        self.file.discard_edits();
        self.file.revert().map_err(|problem| problem.to_string())?;
        self.withdraw_what_is_fixed();
        Ok(())
    }

    pub(crate) fn recover(&mut self) -> Result<(), String> {
        self.has_changed = true;
        self.file.recover(&self.scratch)
    }

    pub(crate) fn discard_recovery(&mut self) {
        self.file.discard_recovery(&self.scratch);
    }

    /// Takes up what others have written to the scene's file and to its prefabs.
    pub(crate) fn follow_files(&mut self) {
        if !self.has_backup_failed {
            self.repair_scratch(false);
        }
        self.follow_prefabs();
        if self.file.refresh() {
            self.has_changed = true;
            self.report_file();
        }
    }

    fn follow_prefabs(&mut self) {
        if self.prefabs.refresh() {
            (self.expansion, self.has_changed) = (None, true);
        }
    }

    /// When the copy of the unsaved edits should next be brought up to date.
    pub(crate) fn backup_due(&self) -> Option<Instant> {
        self.file.backup_due()
    }

    /// Whether an edit is to be in the backup before it is answered.
    pub(crate) fn is_small(&self) -> bool {
        self.scene().is_ok_and(|scene| scene.entity_count() <= file::SMALL_SCENE)
    }

    pub(crate) fn back_up_if_due(&mut self) {
        if self.backup_due().is_some_and(|due| due <= Instant::now()) {
            self.back_up();
        }
    }

    pub(crate) fn back_up(&mut self) {
        // With the project's folder gone, its old place is still where the user would look.
        self.repair_scratch(self.status().has_unsaved_edits);
        let failure = self.file.back_up(&self.scratch).err();
        let had_failed = std::mem::replace(&mut self.has_backup_failed, failure.is_some());
        failure
            .filter(|_| !had_failed)
            .into_iter()
            .for_each(|it| self.events.log(Level::Warning, it));
    }

    fn repair_scratch(&mut self, is_needed: bool) {
        // If that fails, so does the backup, which says why.
        if (is_needed || self.project.exists())
            && self.scratch.repair(&self.project).unwrap_or(true)
        {
            self.file.renew_backup();
        }
    }

    pub(crate) fn follow_move(&mut self, project: Project) {
        self.file.follow_move(self.project.root(), project.root());
        (self.prefabs, self.project) = (Prefabs::new(project.clone()), project);
        self.expansion = None;
        self.repair_scratch(false);
    }

    /// A save must not make a folder in the place of one that has gone elsewhere.
    fn check_project(&self) -> Result<(), String> {
        let (root, is_there) = (self.project.root().display(), self.project.exists());
        let advice = "put it back, or save the scene to a full path elsewhere";
        if is_there { Ok(()) } else { Err(format!("the project is no longer in {root}: {advice}")) }
    }
}

fn open_file(project: &Project, scene: &Path, scratch: &Scratch, role: Role) -> SceneFile {
    let path = project.root().join(scene);
    let name = project.display(&path);
    let leftover = scratch.sweep(&name).filter(|_| role == Role::Editor);
    SceneFile::open(path, name, leftover)
}
