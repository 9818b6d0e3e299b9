//! The open scene and its file. Neither side's changes are ever dropped without a word.

use super::parse::parse;
use crate::api::event::DocumentStatus;
use crate::filing::FileStep;
use crate::project::{FileStamp, Leftover, Scratch, Unsaved, write_atomically};
use crate::text_file::read_text;
use crate::undo::{Direction, UndoStack};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::scene::Scene;
use rekindle_model::schema::Schema;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) struct SceneFile {
    path: PathBuf,
    status: DocumentStatus,
    /// Absent until the file has been read once.
    open: Option<Open>,
    /// The file as it was last looked at.
    seen: Option<FileStamp>,
    /// Each step is the scene on the other side of it, and what takes other files there.
    undo: UndoStack<(Scene, Option<Filed>)>,
    leftover: Option<Leftover>,
    is_backup_stale: bool,
    next_backup: Instant,
}

struct Open {
    scene: Scene,
    /// What was last read or saved, and the hash of its text.
    saved: Scene,
    saved_hash: u64,
    /// Where the two last differed.
    hint: usize,
}

/// What an undo step does to the project's files.
#[derive(Clone)]
pub(super) struct Filed {
    pub step: FileStep,
    /// Whether whatever names the files is to follow them.
    pub is_move: bool,
}

impl From<FileStep> for Filed {
    fn from(step: FileStep) -> Self {
        Self { step, is_move: false }
    }
}

/// Undo steps share what they have not changed, but one may change all. This bounds the sum.
const UNDO_ENTITIES: usize = 2_000_000;
/// Backups of a large scene take at most one part in this many of the time.
const BACKUP_DUTY: u32 = 10;
/// A scene of up to this many entities is backed up before each edit is answered.
pub(super) const SMALL_SCENE: usize = 1000;
const BACKUP_RETRY: Duration = Duration::from_secs(1);

impl SceneFile {
    pub(crate) fn open(path: PathBuf, name: String, leftover: Option<Leftover>) -> Self {
        let status = DocumentStatus { name, ..DocumentStatus::default() };
        let (open, seen, next_backup) = (None, None, Instant::now());
        let mut document = Self {
            path,
            status,
            open,
            seen,
            undo: UndoStack::default(),
            leftover,
            is_backup_stale: false,
            next_backup,
        };
        document.status.problem = document.revert().err();
        let scene = document.scene().ok().filter(|_| document.leftover.is_some());
        let text = scene.map(Scene::to_text);
        let was_saved_after_all = |it: &mut Leftover| Some(&it.unsaved.text) == text.as_ref();
        document.leftover.take_if(was_saved_after_all).into_iter().for_each(Leftover::discard);
        document
    }

    pub(crate) fn status(&self) -> DocumentStatus {
        DocumentStatus { can_recover: self.leftover.is_some(), ..self.status.clone() }
    }

    pub(crate) fn scene(&self) -> Result<&Scene, String> {
        self.open.as_ref().map(|open| &open.scene).ok_or_else(|| self.why_closed())
    }

    fn why_closed(&self) -> String {
        self.status.problem.as_ref().map(Diagnostic::to_string).unwrap_or_default()
    }

    /// Changes the scene as one step that can be undone, or else not at all.
    pub(crate) fn change<R>(
        &mut self,
        gesture: Option<u64>,
        change: impl FnOnce(&mut Scene) -> Result<R, String>,
    ) -> Result<R, String> {
        let Some(open) = &mut self.open else { return Err(self.why_closed()) };
        let mut changed = open.scene.clone();
        let result = change(&mut changed)?;
        if changed != open.scene {
            self.push(changed, gesture, None);
        }
        Ok(result)
    }

    /// Goes on with another scene, as one step. `back` takes back what that has done to files.
    pub(super) fn push(&mut self, scene: Scene, gesture: Option<u64>, back: Option<Filed>) {
        let Some(open) = &mut self.open else { return };
        let before = std::mem::replace(&mut open.scene, scene);
        if !self.undo.is_continued_by(gesture) {
            let limit = (UNDO_ENTITIES / before.entity_count().max(1)).clamp(10, 1000);
            self.undo.push((before, back), gesture, limit);
        }
        self.note_edit();
    }

    /// What must be done to files before the next step can be taken.
    pub(super) fn filed_next(&self, direction: Direction) -> Option<Filed> {
        self.undo.next(direction)?.1.clone()
    }

    pub(super) fn travel(
        &mut self,
        direction: Direction,
        back: Option<Filed>,
    ) -> Result<(), String> {
        let Some(open) = &mut self.open else { return Err(self.why_closed()) };
        let (scene, filed) = self.undo.travel(direction)?;
        std::mem::swap(&mut open.scene, scene);
        *filed = back;
        self.note_edit();
        Ok(())
    }

    /// Notes that this session may have moved the file, or rewritten it as `text`. If that `is_saved`,
    /// it says what the document does.
    pub(super) fn follow_own_change(
        &mut self,
        path: PathBuf,
        name: String,
        text: Option<&str>,
        is_saved: bool,
    ) {
        (self.path, self.status.name) = (path, name);
        if let Some((open, text)) =
            self.open.as_mut().zip(text).filter(|_| !self.status.has_conflict)
        {
            open.saved_hash = xxh3_64(text.as_bytes());
            if is_saved || open.scene.to_text() == text {
                open.saved = open.scene.clone();
            } else if let Ok(saved) = parse(text, &self.status.name) {
                open.saved = saved;
            }
        }
        self.note_edit();
    }

    /// Whether there is something to undo, and something to redo.
    pub(crate) fn undo_reach(&self) -> (bool, bool) {
        self.undo.reach()
    }

    fn note_edit(&mut self) {
        self.status.has_unsaved_edits =
            self.open.as_mut().is_some_and(|it| it.scene.differs_from(&it.saved, &mut it.hint));
        self.is_backup_stale = true;
    }

    pub(crate) fn discard_edits(&mut self) {
        self.open.iter_mut().for_each(|open| open.scene = open.saved.clone());
        self.note_edit();
    }

    /// Takes the file's scene, whatever edits that loses.
    pub(crate) fn revert(&mut self) -> Result<(), Diagnostic> {
        self.seen = FileStamp::of(&self.path);
        let text = read_text(&self.path, &self.status.name)?;
        self.settle(parse(&text, &self.status.name)?, &text);
        // Undoing would take back what others wrote, without a word.
        self.undo = UndoStack::default();
        Ok(())
    }

    /// Records that `scene` is both the document and, as `text`, the file.
    fn settle(&mut self, scene: Scene, text: &str) {
        self.open = Some(Open {
            saved: scene.clone(),
            scene,
            saved_hash: xxh3_64(text.as_bytes()),
            hint: 0,
        });
        (self.status.has_conflict, self.status.problem) = (false, None);
        self.note_edit();
    }

    /// Follows a change to the file if that loses nothing, and says whether there was one.
    pub(crate) fn refresh(&mut self) -> bool {
        let stamp = FileStamp::of(&self.path);
        if std::mem::replace(&mut self.seen, stamp) == stamp {
            return false;
        }
        let was_troubled = self.status.has_conflict || self.status.problem.is_some();
        self.status.has_conflict = self.differs_on_disk();
        self.status.problem = None;
        if stamp.is_some() && !self.status.has_conflict && self.open.is_some() {
            return was_troubled;
        }
        if !self.status.has_unsaved_edits {
            self.status.problem = self.revert().err();
        }
        true
    }

    /// Whether saving would destroy something that the document has not seen.
    fn differs_on_disk(&self) -> bool {
        let Some(open) = self.open.as_ref().filter(|_| self.path.exists()) else { return false };
        let text = read_text(&self.path, &self.status.name);
        !text.is_ok_and(|text| xxh3_64(text.as_bytes()) == open.saved_hash)
    }

    pub(crate) fn save(
        &mut self,
        schema: &Schema,
        overwrite: bool,
        scratch: &Scratch,
    ) -> Result<(), String> {
        let mut scene = self.scene()?.clone();
        let name = self.status.name.clone();
        // Two editors must not both find the file unchanged, and then both write it.
        let _turn = scratch.take_turn();
        self.status.has_conflict = self.differs_on_disk();
        if self.status.has_conflict && !overwrite {
            return Err(format!(
                "{name} has changed on disk: revert to take that version, or save with `overwrite`"
            ));
        }
        scene.use_current_names(schema);
        let text = write_scene(&scene, &self.path, &name)?;
        self.settle(scene, &text);
        Ok(())
    }

    pub(crate) fn recover(&mut self, scratch: &Scratch) -> Result<(), String> {
        if self.status.has_unsaved_edits {
            return Err(
                "recovering would replace your unsaved edits: save or undo them first".into()
            );
        }
        let unsaved = &self.leftover.as_ref().ok_or("no unsaved edits were left")?.unsaved;
        let scene = parse(&unsaved.text, &self.status.name).map_err(|it| it.to_string())?;
        let saved = self.open.take().map(|open| open.saved).unwrap_or_default();
        self.open = Some(Open { scene, saved, saved_hash: unsaved.based_on, hint: 0 });
        self.undo = UndoStack::default();
        self.status.has_conflict = self.differs_on_disk();
        self.note_edit();
        // The old copy goes only once there is a new one.
        self.back_up(scratch)?;
        self.discard_recovery(scratch);
        Ok(())
    }

    /// Several editors may have left edits, so the next are offered in turn.
    pub(crate) fn discard_recovery(&mut self, scratch: &Scratch) {
        self.leftover.take().into_iter().for_each(Leftover::discard);
        self.leftover = scratch.sweep(&self.status.name);
    }

    /// When the copy of the unsaved edits should next be brought up to date.
    pub(crate) fn backup_due(&self) -> Option<Instant> {
        let due = if self.status.has_unsaved_edits { self.next_backup } else { Instant::now() };
        self.is_backup_stale.then_some(due)
    }

    pub(crate) fn back_up(&mut self, scratch: &Scratch) -> Result<(), String> {
        let Some(open) = self.open.as_ref().filter(|_| self.status.has_unsaved_edits) else {
            self.is_backup_stale = false;
            scratch.forget_unsaved();
            return Ok(());
        };
        let began = Instant::now();
        let (scene, text) = (self.status.name.clone(), open.scene.to_text());
        let kept = scratch.keep_unsaved(&Unsaved { scene, text, based_on: open.saved_hash });
        let pause = match kept {
            Ok(()) if open.scene.entity_count() <= SMALL_SCENE => Duration::ZERO,
            Ok(()) => (began.elapsed() * BACKUP_DUTY).min(Duration::from_secs(5)),
            Err(_) => BACKUP_RETRY,
        };
        (self.next_backup, self.is_backup_stale) = (began + pause, kept.is_err());
        kept.map_err(|error| {
            format!("cannot keep a backup of the unsaved edits, and will try again: {error}")
        })
    }

    /// The backup has been deleted.
    pub(crate) fn renew_backup(&mut self) {
        self.is_backup_stale = true;
    }

    /// The project's folder has moved, and the file with it if it is inside.
    pub(crate) fn follow_move(&mut self, from: &Path, to: &Path) {
        if let Ok(within) = self.path.strip_prefix(from) {
            self.path = to.join(within);
        }
    }
}

/// Writes a scene or a prefab, unless it would be too large to read again. Returns its text.
pub(crate) fn write_scene(scene: &Scene, file: &Path, name: &str) -> Result<String, String> {
    let text = scene.to_file_text()?;
    if std::fs::read(file).ok().as_deref() != Some(text.as_bytes()) {
        write_atomically(file, text.as_bytes())
            .map_err(|error| format!("cannot save {name}, which is left as it was: {error}"))?;
    }
    Ok(text)
}
