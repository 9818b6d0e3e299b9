//! What a project has for text editors: entries for debugging, an extension, and the types of Lua.

use super::Project;
use super::storage::write_atomically;
use rekindle_model::diagnostic::Diagnostic;
use xxhash_rust::xxh3::xxh3_64;

macro_rules! files {
    ($($path:literal,)*) => { [$(($path, include_str!(concat!("../../template/", $path))),)*] };
}

pub(super) static EDITOR_FILES: [(&str, &str); 6] = files![
    ".luarc.json",
    ".vscode/extensions/rekindle/extension.js",
    ".vscode/extensions/rekindle/package.json",
    ".vscode/launch.json",
    ".vscode/lua/rekindle.lua",
    ".vscode/tasks.json",
];

/// The hashes of such files as earlier releases wrote them.
const OUTDATED: [u64; 1] = [0x4a0e_827b_1611_2dbf];

impl Project {
    /// Writes those that are missing or outdated, and returns their paths. One that someone has changed stays.
    pub fn upgrade_editor_files(&self) -> Result<Vec<&'static str>, Diagnostic> {
        let mut written = Vec::new();
        for (path, text) in EDITOR_FILES {
            let file = self.root.join(path);
            if !file.exists()
                || std::fs::read(&file).is_ok_and(|it| OUTDATED.contains(&xxh3_64(&it)))
            {
                write_atomically(&file, text.as_bytes())
                    .map_err(|error| Diagnostic::error(format!("cannot write {path}: {error}")))?;
                written.push(path);
            }
        }
        Ok(written)
    }
}
