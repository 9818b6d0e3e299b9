use super::Project;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// The commands to try if `REKINDLE_EDITOR` is not set. `VISUAL` may well need a terminal.
const FALLBACKS: [&str; 2] = ["code --goto {file}:{line}", ANY_EDITOR];

const ANY_EDITOR: &str = cfg_select! {
    windows => "notepad {file}",
    target_os = "macos" => "open {file}",
    _ => "xdg-open {file}",
};

const FILE_MANAGER: &str = cfg_select! {
    windows => "explorer",
    target_os = "macos" => "open",
    _ => "xdg-open",
};

impl Project {
    /// In a workspace, the compiler's names start from a folder further out.
    pub(crate) fn source_file(&self, name: &str) -> Option<PathBuf> {
        self.root.ancestors().map(|folder| folder.join(name)).find(|path| path.is_file())
    }

    /// Shows a line in the user's text editor. `file` is as the compiler names it.
    pub fn open_in_editor(&self, file: &str, line: u32) -> Result<(), String> {
        let path = self.source_file(file).ok_or_else(|| format!("there is no file `{file}`"))?;
        let launch = |template: &str| {
            // The name is put in after splitting, so that it stays one argument, and text.
            let fill = |word: &str| {
                word.replace("{line}", &line.to_string()).replace("{file}", &path.to_string_lossy())
            };
            let mut words = template.split_whitespace().map(fill);
            let (program, arguments) = (words.next()?, Vec::from_iter(words));
            let start = |program: &str| {
                Command::new(program).args(&arguments).stdin(Stdio::null()).spawn().ok()
            };
            // Windows looks only for an `.exe`, and VS Code's command is `code.cmd`.
            start(&program).or_else(|| cfg!(windows).then(|| start(&format!("{program}.cmd")))?)
        };
        let launched = match std::env::var("REKINDLE_EDITOR") {
            Ok(template) if template.contains("{file}") => launch(&template),
            Ok(program) => launch(&format!("{program} {{file}}")),
            Err(_) => FALLBACKS.into_iter().find_map(launch),
        };
        let advice = "cannot start a text editor: set REKINDLE_EDITOR, as in `zed {file}:{line}`";
        let mut child = launched.ok_or(advice)?;
        std::thread::spawn(move || child.wait());
        Ok(())
    }

    /// Shows one of its folders in the system's file manager.
    pub fn show_folder(&self, path: &str) -> Result<(), String> {
        let mut child = Command::new(FILE_MANAGER)
            .arg(self.root.join(path))
            .stdin(Stdio::null())
            .spawn()
            .map_err(|error| format!("cannot start {FILE_MANAGER}: {error}"))?;
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}
