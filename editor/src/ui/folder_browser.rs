//! Choosing a folder or a file where the system has no dialog for that. The typed path is the only state: clicks rewrite it, and the list
//! follows it.

use super::dialog_parts::{Outcome, Purpose, buttons_if, heading};
use super::{theme, widgets};
use egui::text::CCursorRange;
use egui::{Galley, Key, Label, ScrollArea, TextEdit, Ui};
use lucide_icons::Icon;
use rekindle_session::project::Project;
use std::path::{Path, PathBuf};

pub(super) struct FolderBrowser {
    purpose: Purpose,
    text: String,
    listing: Listing,
    /// What to select in the path box as it takes the focus.
    selecting: Option<fn(&Galley) -> CCursorRange>,
}

/// What is on disk at a path.
struct Listing {
    /// As much of the path as exists, and the rest.
    folder: PathBuf,
    rest: PathBuf,
    children: Vec<Child>,
    /// Why the path does not serve its purpose.
    objection: Option<&'static str>,
}

struct Child {
    name: String,
    is_project: bool,
    is_file: bool,
}

impl FolderBrowser {
    pub(super) fn beside(project: &Project, purpose: Purpose) -> Self {
        Self::at(&Self::first_path(project, &purpose), purpose)
    }

    pub(super) fn first_path(project: &Project, purpose: &Purpose) -> PathBuf {
        let unused = |name: &str| {
            let numbered = (2..).map(|number: u32| format!("{name}-{number}"));
            let names = std::iter::once(name.to_owned()).chain(numbered);
            names.map(|name| project.root().with_file_name(name)).find(|path| !path.exists())
        };
        let path = match purpose {
            Purpose::NewProject => unused("my-game"),
            Purpose::OpenProject | Purpose::Import { .. } => None,
            Purpose::SaveProjectAs => unused(&project.name()),
        };
        path.unwrap_or_else(|| project.root().with_file_name(""))
    }

    fn at(path: &Path, purpose: Purpose) -> Self {
        let (text, listing) = (path.display().to_string(), Listing::of(path, &purpose));
        Self { purpose, text, listing, selecting: Some(CCursorRange::select_all) }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Outcome> {
        let (title, detail, verb) = self.purpose.words();
        heading(ui, title, detail);
        let (shortcut, is_entered) = widgets::row(ui, |ui| (self.shortcuts(ui), self.path_box(ui)));
        ui.add_space(theme::GAP / 2.0);
        if let Some(folder) = self.list(ui).or(shortcut) {
            // The name of a folder that is yet to be made comes along.
            let keeps_name = self.purpose.makes_folder();
            let name = if keeps_name { self.listing.rest.as_path() } else { Path::new("") };
            *self = Self::at(
                &if folder.is_dir() { folder.join(name) } else { folder },
                self.purpose.clone(),
            );
            self.selecting = Some(|text| CCursorRange::one(text.end()));
        }
        let Listing { folder, rest, objection, .. } = &self.listing;
        widgets::row(ui, |ui| ui.label(widgets::faint(objection.unwrap_or_default())));
        let clicked = buttons_if(ui, &[verb, "Cancel"], objection.is_none());
        match clicked.or((is_entered && objection.is_none()).then_some(0))? {
            0 => Some(Outcome::Chose(
                self.purpose.clone(),
                vec![folder.join(rest).components().collect()],
            )),
            _ => Some(Outcome::Dismissed),
        }
    }

    /// Returns the folder whose button was clicked.
    fn shortcuts(&self, ui: &mut Ui) -> Option<PathBuf> {
        let is_up = widgets::icon_button(ui, Icon::ArrowUp, "Parent folder").clicked();
        let is_home = widgets::icon_button(ui, Icon::House, "Home folder").clicked();
        let parent = self.listing.folder.parent().filter(|_| is_up);
        parent.map(Path::to_owned).or_else(|| is_home.then(std::env::home_dir)?)
    }

    /// Returns whether Enter was pressed in it.
    fn path_box(&mut self, ui: &mut Ui) -> bool {
        let text_box = TextEdit::singleline(&mut self.text).hint_text("Path").return_key(None);
        let response = widgets::text_selecting(ui, text_box, self.selecting.take());
        if response.changed() {
            self.listing = Listing::of(&resolve(self.text.trim()), &self.purpose);
        }
        response.has_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Returns the folder that was clicked.
    fn list(&self, ui: &mut Ui) -> Option<PathBuf> {
        let Listing { folder, children, .. } = &self.listing;
        let mut clicked = None;
        egui::Frame::new().fill(theme::PANEL).corner_radius(theme::RADIUS).show(ui, |ui| {
            ui.set_height(theme::LIST_HEIGHT);
            if children.is_empty() {
                widgets::hint(ui, "No folders here.");
            }
            let area = ScrollArea::vertical().id_salt(folder).auto_shrink(false);
            area.show_rows(ui, theme::ROW, children.len(), |ui, visible| {
                for child in &children[visible] {
                    if widgets::row(ui, |ui| child.show(ui)) {
                        clicked = Some(folder.join(&child.name));
                    }
                }
            });
        });
        clicked
    }
}

impl Listing {
    fn of(path: &Path, purpose: &Purpose) -> Self {
        let folder = path.ancestors().find(|it| it.is_dir()).unwrap_or(path).to_owned();
        let rest = path.strip_prefix(&folder).unwrap_or(path).to_owned();
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let names: Vec<String> =
            entries.filter_map(|it| it.file_name().into_string().ok()).collect();
        let is_empty = !path.exists() || path.is_dir() && names.iter().all(|name| name == ".git");
        let objection = match purpose {
            _ if !path.is_absolute() => Some("Type a path."),
            Purpose::Import { .. } => {
                (!path.exists()).then_some("There is no such file or folder.")
            }
            Purpose::OpenProject => Project::open(path)
                .err()
                .map(|_| "This is not a project. Projects have a coloured icon."),
            _ => (!is_empty).then_some("This is in use. Add a name for a new folder to the path."),
        };

        // A half-typed name narrows the list, unless it names the folder to be made.
        let start = rest
            .to_str()
            .filter(|_| !purpose.makes_folder() && !path.is_file())
            .unwrap_or_default();
        let shows_files = matches!(purpose, Purpose::Import { is_folder: false, .. });
        let mut children: Vec<Child> = names
            .into_iter()
            .filter(|it| !it.starts_with('.') && it.starts_with(start))
            .map(|name| Child {
                is_project: Project::open(&folder.join(&name)).is_ok(),
                is_file: !folder.join(&name).is_dir(),
                name,
            })
            .filter(|child| shows_files || !child.is_file)
            .collect();
        children.sort_by_cached_key(|child| (child.is_file, child.name.to_lowercase()));
        Self { folder, rest, children, objection }
    }
}

impl Child {
    /// Returns whether it was clicked.
    fn show(&self, ui: &mut Ui) -> bool {
        let (sort, icon, color) = match self {
            Self { is_file: true, .. } => ("File", Icon::File, theme::TEXT_FAINT),
            Self { is_project: true, .. } => ("Folder", Icon::FolderCode, theme::ACCENT),
            _ => ("Folder", Icon::Folder, theme::TEXT_FAINT),
        };
        let response =
            widgets::row_background(ui, &self.name, &format!("{sort} {}", self.name), false);
        ui.add_space(theme::GAP);
        widgets::icon(ui, icon, color);
        ui.add(Label::new(&self.name).truncate());
        // The second half of a double click lands in the next folder's list.
        response.clicked() && !response.double_clicked()
    }
}

/// A typed path as an absolute one, with `~` for the home folder.
fn resolve(text: &str) -> PathBuf {
    match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => std::path::absolute(text).unwrap_or_default(),
    }
}
