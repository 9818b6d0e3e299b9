//! A session's own folders: one under `.rekindle/`, for unsaved edits and its socket, and one in the
//! user's cache, for library copies and black boxes. So a play outlasts `git clean` and a rename.
//!
//! A session holds a lock on its folder, so a folder that can be locked has lost its editor.

use super::{Project, write_atomically};
use rekindle_runner::os;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

const HOME: &str = ".rekindle";
const PREFIX: &str = "session-";
const UNSAVED: &str = "unsaved.json";

pub(crate) struct Scratch {
    folder: PathBuf,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Unsaved {
    /// As [`Project::display`] gives it, so that the project may move.
    pub scene: String,
    pub text: String,
    /// The hash of the file that the edits were made to.
    pub based_on: u64,
}

/// The edits that an earlier session did not save. No other editor is offered them meanwhile.
pub(crate) struct Leftover {
    pub unsaved: Unsaved,
    scratch: Scratch,
}

impl Scratch {
    pub(crate) fn create(project: &Project) -> io::Result<Self> {
        Self::create_in(&Self::home_of(project)?)
    }

    /// A user with no cache folder gets a second one in the project.
    pub(crate) fn create_in_cache(project: &Project) -> io::Result<Self> {
        let cache = dirs::cache_dir().ok_or(io::ErrorKind::NotFound.into());
        let scratch = cache.and_then(|cache| Self::create_in(&cache.join("rekindle/sessions")));
        scratch.inspect(|it| drop(it.sweep(""))).or_else(|_| Self::create(project))
    }

    fn create_in(home: &Path) -> io::Result<Self> {
        fs::create_dir_all(home)?;
        let _turn = take_turn(home)?;
        Self::claim(tempfile::Builder::new().prefix(PREFIX).tempdir_in(home)?.keep())
    }

    /// Follows its project to where that is now, and is made again if it was deleted. Says whether
    /// it was.
    pub(crate) fn repair(&mut self, project: &Project) -> io::Result<bool> {
        self.folder = project.home.join(HOME).join(self.folder.file_name().unwrap_or_default());
        if self.folder.is_dir() {
            return Ok(false);
        }
        let _turn = take_turn(&Self::home_of(project)?)?;
        fs::create_dir(&self.folder)?;
        self._lock = lock(&self.folder)?;
        Ok(true)
    }

    /// Makes the folder that holds them all, which git ignores.
    pub(super) fn home_of(project: &Project) -> io::Result<PathBuf> {
        let home = project.home.join(HOME);
        fs::create_dir_all(&home)?;
        fs::write(home.join(".gitignore"), "*\n").map(|()| home)
    }

    pub(crate) fn home_in(project: &Project) -> PathBuf {
        project.home.join(HOME)
    }

    /// The path in the project of a folder for deleted files, which does not exist yet. No sweep removes it.
    pub(crate) fn unused_bin(project: &Project) -> String {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let mut names = (now..).map(|moment| format!("{HOME}/deleted/{moment}"));
        names.find(|name| !project.root.join(name).exists()).unwrap_or_default()
    }

    /// Those of all the project's sessions, dead or alive.
    pub(crate) fn folders_of(project: &Project) -> Vec<PathBuf> {
        sessions_in(&project.home.join(HOME))
    }

    fn claim(folder: PathBuf) -> io::Result<Self> {
        Ok(Self { _lock: lock(&folder)?, folder })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Keeps the project's other editors waiting until the result is dropped.
    pub(crate) fn take_turn(&self) -> io::Result<File> {
        take_turn(self.home())
    }

    fn home(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    /// Clears up after dead editors, and returns the newest edits to `scene` that one left.
    pub(crate) fn sweep(&self, scene: &str) -> Option<Leftover> {
        let _turn = self.take_turn().ok()?;
        let dead = sessions_in(self.home()).into_iter().filter_map(|it| Self::claim(it).ok());
        let leftovers = dead.filter_map(|scratch| {
            let file = scratch.folder.join(UNSAVED);
            let written = file.metadata().ok()?.modified().ok()?;
            let unsaved: Unsaved = serde_json::from_slice(&fs::read(file).ok()?).ok()?;
            (unsaved.scene == scene).then(|| (written, Leftover { unsaved, scratch }))
        });
        leftovers.max_by_key(|(written, _)| *written).map(|(_, leftover)| leftover)
    }

    /// Has the edits that dead editors left follow their scenes. One that cannot be rewritten stays as it is.
    pub(crate) fn rename_leftovers(&self, place_of: impl Fn(&str) -> String) {
        let Ok(_turn) = self.take_turn() else { return };
        for scratch in sessions_in(self.home()).into_iter().filter_map(|it| Self::claim(it).ok()) {
            let bytes = fs::read(scratch.folder.join(UNSAVED)).unwrap_or_default();
            if let Ok(unsaved) = serde_json::from_slice::<Unsaved>(&bytes)
                && place_of(&unsaved.scene) != unsaved.scene
            {
                let _ =
                    scratch.keep_unsaved(&Unsaved { scene: place_of(&unsaved.scene), ..unsaved });
            }
        }
    }

    pub(crate) fn keep_unsaved(&self, unsaved: &Unsaved) -> io::Result<()> {
        write_atomically(&self.folder.join(UNSAVED), &serde_json::to_vec(unsaved)?)
    }

    pub(crate) fn forget_unsaved(&self) {
        // Usually there is none.
        let _ = fs::remove_file(self.folder.join(UNSAVED));
    }
}

fn sessions_in(home: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(home).into_iter().flatten().flatten();
    let entries = entries.filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX));
    entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect()
}

fn lock(folder: &Path) -> io::Result<File> {
    let lock = os::lockable(folder)?;
    lock.try_lock()?;
    Ok(lock)
}

fn take_turn(home: &Path) -> io::Result<File> {
    let turn = os::lockable(home)?;
    turn.lock()?;
    Ok(turn)
}

/// Removes everything but unsaved edits. What cannot be removed waits for the next sweep.
impl Drop for Scratch {
    fn drop(&mut self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name() != UNSAVED) {
            let path = entry.path();
            let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        }
        let _ = fs::remove_dir(&self.folder);
    }
}

impl Leftover {
    pub(crate) fn discard(self) {
        self.scratch.forget_unsaved();
    }
}
