//! Files that are dropped on the window from the desktop.

use super::shell::Shell;
use egui::Ui;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::schema::Schema;
use rekindle_player::client::Client;
use std::path::{Path, PathBuf};

/// The names of the behaviours in the files that were dropped in this frame.
pub(super) fn behaviours(ui: &Ui, client: &Client, schema: &Schema) -> Vec<String> {
    let (project, mut names) = (&client.project(), Vec::new());
    for path in dropped(ui).filter(|it| is_source(it)) {
        // In a workspace, the compiler's names start from a folder further out.
        let is_dropped = |name: &str| project.root().ancestors().any(|it| it.join(name) == path);
        let mut found = schema.behaviours.iter().filter(|it| is_dropped(&it.file)).peekable();
        if found.peek().is_none() {
            client.complain(format!("the build has no behaviour from {}", project.display(&path)));
        }
        names.extend(found.map(|behaviour| behaviour.name.clone()));
    }
    names
}

/// Gives the selection what no panel took. Some desktops do not say where a file was dropped.
pub(super) fn attach_rest_to_selection(ui: &Ui, shell: &Shell<'_>) {
    if shell.from_desktop.is_empty() {
        return;
    }
    let mut edits = Vec::new();
    for row in shell.view.snapshot.outline.iter().filter(|row| shell.selection.contains(&row.id)) {
        edits.extend(
            shell.from_desktop.iter().filter(|name| !row.has(&shell.view.schema, name)).map(
                |name| Edit {
                    entity: row.id.clone(),
                    change: Change::Attach { component: name.clone() },
                },
            ),
        );
    }
    if edits.is_empty() {
        let names = shell.from_desktop.join(" or ");
        shell.client.complain(format!("select an entity without {names}, then drop the file"));
    }
    shell.edit(ui, edits);
}

/// Those that were dropped in this frame, and are no code.
pub(super) fn assets(ui: &Ui) -> Vec<PathBuf> {
    dropped(ui).filter(|it| !is_source(it)).collect()
}

fn dropped(ui: &Ui) -> impl Iterator<Item = PathBuf> {
    let files = ui.input(|input| input.raw.dropped_files.clone()).into_iter();
    files.map(|file| dunce::canonicalize(file.path()).unwrap_or_else(|_| file.path().to_owned()))
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "rs")
}
