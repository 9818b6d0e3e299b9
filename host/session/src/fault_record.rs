//! The recording that an exported game leaves after a fault, for its player to send to the developer.

use crate::play::game::Play;
use crate::project::Project;
use crate::recording::Recording;
use rekindle_runner::Fault;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const FOLDER: &str = "faults";
/// The oldest give way.
const MAX_FILES: usize = 20;

/// `play` is back at its last good tick. The recording has one more, which faults.
pub(crate) fn record(project: &Project, play: &Play, fault: &Fault) -> Result<PathBuf, String> {
    if Path::new(&play.origin().scene).is_absolute() {
        return Err("the scene is not one of the game's".into());
    }
    let log = play.history().whole_log().ok_or("the play has had too much input")?;
    let (origin, report) = (play.origin().clone(), without_paths(project, fault));
    let recording = Recording::new(
        origin,
        play.frame() + 1,
        Some(report),
        play.texts(),
        log.cloned().collect(),
    )?;
    let folder = project.home().join(FOLDER);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let file = folder.join(format!("{}.json", now.as_millis()));
    recording.write(&file, &file.display().to_string())?;
    remove_oldest(&folder);
    Ok(file)
}

/// A panic's message may name a file.
fn without_paths(project: &Project, fault: &Fault) -> String {
    let users = [dirs::home_dir(), dirs::data_dir(), dirs::config_dir(), dirs::cache_dir()];
    let mut folders: Vec<String> = [project.root().into(), project.home().into()]
        .into_iter()
        .chain(users.into_iter().flatten())
        .chain(std::env::current_dir())
        .filter(|it: &PathBuf| it.parent().is_some())
        .map(|it| it.display().to_string())
        // As `{:?}` prints them, too.
        .flat_map(|it| [it.escape_debug().to_string(), it])
        .collect();
    folders.sort_by_key(|it| std::cmp::Reverse(it.len()));
    folders.iter().fold(fault.to_string(), |text, folder| text.replace(folder, "…"))
}

fn remove_oldest(folder: &Path) {
    let time_of =
        |file: &Path| file.file_name()?.to_str()?.strip_suffix(".json")?.parse::<u64>().ok();
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let mut files: Vec<(u64, PathBuf)> = files.filter_map(|it| Some((time_of(&it)?, it))).collect();
    files.sort();
    // One that cannot be removed does no harm.
    files.iter().rev().skip(MAX_FILES).for_each(|(_, file)| drop(std::fs::remove_file(file)));
}
