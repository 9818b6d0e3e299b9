//! The selected file: a picture of it, what is in it, and what uses it.

use crate::files::{FileKind, split};
use crate::ui::action::Action;
use crate::ui::shell::Shell;
use crate::ui::thumbnails::Thumbnails;
use crate::ui::{theme, widgets};
use egui::{Image, Label, RichText, Role, Sense, Ui, WidgetInfo};
use glam::Vec2;
use lucide_icons::Icon;
use rekindle_player::client::Asked;
use rekindle_player::picture::to_glam;
use rekindle_session::command;

const MAX_USERS: usize = 50;
/// Of a text, in bytes.
const EXCERPT: usize = 2000;

pub(super) struct AssetView {
    path: String,
    /// That of the project's assets, when it was looked at.
    revision: u64,
    bytes: Option<u64>,
    excerpt: Option<String>,
    users: Asked<Vec<String>>,
    /// How far the user has dragged it round.
    turn: Vec2,
}

impl AssetView {
    /// `known` is kept if it is of the same file.
    pub(super) fn of(known: Option<Self>, shell: &Shell<'_>, path: &str) -> Self {
        let (revision, project) = (shell.status.assets_revision, shell.client.project());
        known.filter(|it| it.path == path && it.revision == revision).unwrap_or_else(|| Self {
            path: path.to_owned(),
            revision,
            bytes: project.length_of(path),
            excerpt: (FileKind::of(path) == Some(FileKind::Text))
                .then(|| project.start_of(path, EXCERPT))
                .flatten(),
            users: shell.client.ask(command::AssetUsers { paths: vec![path.to_owned()] }),
            turn: Vec2::ZERO,
        })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, thumbnails: &mut Thumbnails) {
        let (kind, (folder, name)) =
            (FileKind::of(&self.path).filter(|_| self.bytes.is_some()), split(&self.path));
        widgets::row(ui, |ui| {
            widgets::icon(ui, kind.map_or(Icon::Folder, FileKind::icon), theme::TEXT_FAINT);
            ui.add(Label::new(widgets::strong(name)).truncate());
            widgets::at_right(ui, |ui| ui.add(Label::new(widgets::faint(folder)).truncate()));
        });
        if let more @ 1.. = shell.selection.files().len() - 1 {
            widgets::row(ui, |ui| {
                ui.colored_label(theme::ACCENT, format!("and {more} more selected"))
            });
        }
        let fact = |ui: &mut Ui, label: &str, fact: &str| {
            widgets::property(ui, 0, label.into(), |ui, _| {
                drop(ui.add(Label::new(RichText::new(fact).color(theme::TEXT_STRONG)).truncate()))
            })
        };
        if let Some(thumbnail) = kind.and_then(|_| thumbnails.large(&self.path, self.turn)) {
            if let Some(texture) = thumbnail.texture {
                let side = ui.available_width().min(0.45 * ui.clip_rect().height());
                let image = Image::new((texture, egui::Vec2::splat(side)))
                    .corner_radius(theme::RADIUS)
                    .sense(Sense::drag());
                let response = ui.vertical_centered(|ui| ui.add(image)).inner;
                response.widget_info(|| {
                    WidgetInfo::labeled(Role::Image, true, format!("Preview of {name}"))
                });
                self.turn += to_glam(response.drag_delta());
                self.turn.y = self.turn.y.clamp(-250.0, 130.0);
                ui.add_space(theme::GAP);
            }
            thumbnail.problem.iter().for_each(|it| {
                drop(ui.add(Label::new(RichText::new(it).color(theme::WARNING)).wrap()))
            });
            thumbnail.facts.iter().for_each(|(label, it)| drop(fact(ui, label, it)));
        }
        self.bytes.map(|bytes| fact(ui, "File", &in_words(bytes)));
        if kind == Some(FileKind::Sound) && widgets::row(ui, |ui| ui.button("Listen")).clicked() {
            shell.actions.push(Action::Listen(self.path.clone()));
        }
        self.show_users(ui, shell);
        if let Some(excerpt) = &self.excerpt {
            ui.separator();
            ui.add(Label::new(RichText::new(excerpt).monospace()).wrap());
        }
    }

    fn show_users(&self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(Ok(users)) = self.users.get() else { return };
        let heading = if users.is_empty() { "Nothing uses it" } else { "Used by" };
        widgets::row(ui, |ui| ui.label(widgets::faint(heading).font(theme::strong_font())));
        for user in users.iter().take(MAX_USERS) {
            if widgets::row(ui, |ui| ui.add(Label::new(user).truncate().sense(Sense::click())))
                .clicked()
            {
                match user
                    .rsplit_once(':')
                    .and_then(|(file, line)| Some((file, line.parse().ok()?)))
                {
                    Some((file, line)) => {
                        shell.actions.push(Action::OpenSource(file.to_owned(), line))
                    }
                    None => shell.selection.set_files(vec![user.clone()]),
                }
            }
        }
        if users.len() > MAX_USERS {
            widgets::row(ui, |ui| {
                ui.label(widgets::faint(format!("and {} more", users.len() - MAX_USERS)))
            });
        }
    }
}

fn in_words(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} bytes"),
        1000..1_000_000 => format!("{:.0} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
