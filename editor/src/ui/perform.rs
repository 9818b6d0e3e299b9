//! What each action does.

use super::action::Action;
use super::delete_files::DeleteFiles;
use super::dialog_parts::{Purpose, Question};
use super::dialogs::Dialog;
use super::editor::Editor;
use super::folder_browser::FolderBrowser;
use super::inquiry::Inquiry;
use super::layout::Tab;
use super::layout::bring_forward;
use super::layout::default_layout;
use super::preset::Preset;
use super::system_dialog::SystemDialog;
use crate::files::is_scene;
use egui::{Context, ViewportCommand};
use glam::Vec3;
use rekindle::{Field, Transform};

use rekindle_model::component::{Pose, Projection};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::scene::Arrangement;
use rekindle_model::view::GLOBALS;

use rekindle_session::project::{self, Project};
use rekindle_session::{AnyCommand, Command, Pin};
use rekindle_session::{State, command};

use std::path::{Path, PathBuf};

impl Editor {
    pub(super) fn perform(&mut self, action: Action, context: &Context) {
        let (status, view) = (self.client.status(), self.client.mirror().view.clone());
        // An undo may have removed what was selected.
        let existing = view.snapshot.outline.iter().map(|row| &row.id).filter(|id| *id != GLOBALS);
        let selected =
            || existing.clone().filter(|id| self.selection.contains(id)).cloned().collect();
        let files = self.selection.files().to_vec();
        match action {
            // Refused before any edits are discarded for it.
            Action::OpenScene(_) | Action::NewScene(_) if status.state != State::Editing => {
                self.client.complain("stop the game before opening another scene".into());
            }
            Action::NewProject
            | Action::SaveProjectAs
            | Action::OpenProject(_)
            | Action::OpenScene(_)
            | Action::NewScene(_)
                if status.document.has_unsaved_edits =>
            {
                self.dialog = Some(Dialog::Unsaved(action));
            }
            Action::NewProject => self.browse(Purpose::NewProject, context),
            Action::AskForProject => self.browse(Purpose::OpenProject, context),
            Action::OpenProject(folder) => self.open_project("Opening", folder, Project::open),
            Action::SaveProjectAs => self.browse(Purpose::SaveProjectAs, context),
            Action::AskForScene => self.dialog = Some(Dialog::palette("open .toml ")),
            Action::AskForNewScene => self.ask(Question::NewScene),
            Action::NewScene(path) => self.leave_scene(command::NewScene { path }),
            Action::OpenScene(path) => self.leave_scene(command::OpenScene { path }),
            Action::LeavePrefab => {
                let any = || status.files.iter().find(|file| is_scene(file)).cloned();
                if let Some(scene) = self.last_scene.clone().or_else(any) {
                    self.perform(Action::OpenScene(scene.into()), context);
                }
            }
            Action::Save => self.client.send(command::Save { overwrite: false }),
            Action::SaveAs => self.ask(Question::SaveAs),
            Action::Quit => context.send_viewport_cmd(ViewportCommand::Close),

            Action::Copy if !files.is_empty() => context.copy_text(files.join("\n")),
            Action::Rename if let Some(path) = files.last() => {
                bring_forward(&mut self.layout, Tab::Project);
                self.panels.project.rename(path);
            }
            Action::Delete if let Some(top) = files.iter().find(|it| !it.contains('/')) => {
                self.client.complain(format!("{top}/ stays, as a game reads its files from there"))
            }
            Action::Delete if !files.is_empty() => {
                self.dialog = Some(Dialog::DeleteFiles(DeleteFiles::new(&self.client, files)))
            }
            Action::SelectAll if let Some(path) = files.last() => {
                self.selection.set_files(self.panels.project.files_beside(path))
            }
            Action::MoveFiles(moves) => {
                let paths = moves.iter().map(|it| it.to.clone()).collect();
                self.file_away(command::MoveAssets { moves }, |_| paths);
            }
            Action::NewFolder(parent) => self.ask(Question::NewFolder(parent)),
            Action::Import(files, into) => {
                self.file_away(command::ImportAssets { files, into }, |paths| paths)
            }
            Action::AskForImport(into, is_folder) => {
                self.browse(Purpose::Import { into, is_folder }, context)
            }
            Action::ShowFolder(path) => self
                .client
                .project()
                .show_folder(&path)
                .unwrap_or_else(|it| self.client.complain(it)),
            Action::Listen(path) => self.client.audition(&path),

            Action::Undo => self.client.send(command::Undo),
            Action::Redo => self.client.send(command::Redo),
            Action::Copy => {
                let context = context.clone();
                self.client
                    .send_then(command::CopyEntities { entities: selected() }, move |text| {
                        context.copy_text(text)
                    });
            }
            Action::Paste(text) if text.is_empty() => {
                context.send_viewport_cmd(ViewportCommand::RequestPaste)
            }
            Action::Paste(text) => {
                self.client.arrange(command::Arrange { arrangement: Arrangement::Paste(text) })
            }
            Action::Duplicate => self
                .client
                .arrange(command::Arrange { arrangement: Arrangement::Duplicate(selected()) }),
            Action::Delete => self.client.arrange(command::Arrange {
                arrangement: Arrangement::Delete { entities: selected() },
            }),
            Action::Rename => {
                self.selection.primary().into_iter().for_each(|id| self.panels.hierarchy.rename(id))
            }
            Action::SelectAll => {
                // The inspector and the hierarchy stay with the one that they show.
                let mut ids: Vec<String> = existing.rev().cloned().collect();
                ids.sort_by_key(|id| Some(id) == self.selection.primary());
                self.selection.set(ids);
            }
            Action::FitCollider => self.client.send(command::FitCollider { entities: selected() }),

            Action::Create(preset) => self.create(preset, self.starting_pose(preset), None),
            Action::CreateChild(preset, parent) => {
                self.panels.hierarchy.expand(&parent);
                self.create(preset, Pose::initial(), Some(parent));
            }
            Action::Place(path) => self.panels.scene.place_ahead(path),
            Action::MakePrefab => {
                self.selection
                    .primary()
                    .into_iter()
                    .for_each(|id| self.client.send(command::MakePrefab { entity: id.clone() }));
            }
            Action::NewBehaviour => self.ask(Question::NewBehaviour),
            Action::OpenSource(file, line) => {
                self.client
                    .project()
                    .open_in_editor(&file, line)
                    .unwrap_or_else(|it| self.client.complain(it));
            }

            Action::Play => self.client.send(command::Play { paused: false, seed: 0 }),
            Action::Pause if status.state == State::Paused => self.client.send(command::Resume),
            Action::Pause => self.client.send(command::Pause),
            Action::Step => self.client.send(command::Step { frames: 1 }),
            Action::Stop => self.client.send(command::Stop),
            Action::StepBack => {
                self.client.send(command::Seek { frame: status.frame.saturating_sub(1) })
            }
            Action::StepOn => self.client.send(command::Seek { frame: status.frame + 1 }),
            Action::Replay => self.client.send(command::Replay { paused: false }),
            Action::TakeOver => self.client.send(command::TakeOver { paused: false }),
            Action::ToggleLoop => {
                let range =
                    status.span.looped.is_none().then_some((status.frame, status.span.last));
                self.client.send(command::Loop::over(range));
            }
            Action::Record => {
                self.client.send(command::Pause);
                self.ask(Question::Recording);
            }
            Action::OpenRecording(path) => self.client.send(command::OpenRecording {
                path,
                frame: None,
                current_scenes: false,
            }),
            Action::Plot(pin) => {
                self.client.send(command::Pin::from(pin));
                bring_forward(&mut self.layout, Tab::Plots);
            }
            Action::Why(pin) => self.inquiry = Some(Inquiry::why(&self.client, pin, status.frame)),
            Action::ToggleWatch(pin) => {
                let (is_watched, Pin { entity, component, path: field }) =
                    (status.watched.contains(&pin), pin);
                match is_watched {
                    true => self.client.send(command::Unwatch { entity, component, field }),
                    false => self.client.send(command::Watch { entity, component, field }),
                }
            }
            Action::FindTick => self.ask(Question::Condition),
            Action::FocusPrompt => {
                bring_forward(&mut self.layout, Tab::Console);
                self.panels.console.wants_focus = true;
            }
            Action::ToggleDebug => {
                self.client.send(command::SetDebug { enabled: !status.is_debug })
            }
            Action::Build => self.client.send(command::Build),
            Action::RevertBuild => self.client.send(command::RevertBuild),
            Action::ToggleAutoBuild => {
                self.client.send(command::SetAutoBuild { enabled: !status.auto_build })
            }
            Action::ToggleBuildOnFocus => self.preferences.builds_on_focus ^= true,

            Action::UseTool(tool) => self.panels.scene.gizmo.tool = tool,
            Action::ToggleSnapping => self.preferences.snaps ^= true,
            Action::ToggleColliders => self.preferences.shows_colliders ^= true,
            Action::ToggleLocalAxes => self.preferences.uses_local_axes ^= true,
            Action::ToggleTiles => self.preferences.lists_files ^= true,
            Action::ToggleClearAtPlay => self.preferences.clears_console_at_play ^= true,
            Action::ToggleFlat => self.panels.scene.steered(&view.snapshot).is_flat ^= true,
            Action::ViewFrom(side) => {
                self.panels.scene.steered(&view.snapshot).view_from(side.direction())
            }
            Action::FrameSelection => self
                .panels
                .scene
                .frame(&view.snapshot, &self.selection.rows(&view.snapshot.outline)),
            Action::Palette => self.dialog = Some(Dialog::palette("")),
            Action::ResetLayout => self.layout = default_layout(),
        }
        context.request_repaint();
    }

    pub(super) fn answer(&mut self, question: Question, text: &str, context: &Context) {
        let scene = || {
            PathBuf::from(format!(
                "scenes/{}.toml",
                text.trim_start_matches("scenes/").trim_end_matches(".toml")
            ))
        };
        match question {
            Question::NewScene => self.perform(Action::NewScene(scene()), context),
            Question::Recording => {
                self.client.send_and_say(
                    command::Record { name: text.into(), overwrite: false },
                    |path| Ok(format!("Wrote {path}, which `rekindle test` replays")),
                );
            }
            Question::Condition => {
                self.inquiry = Some(Inquiry::when(&self.client, text.to_owned(), 0))
            }
            Question::SaveAs => self.client.send(command::SaveAs { path: scene() }),
            Question::NewFolder(parent) => {
                let path = format!("{parent}/{text}");
                self.file_away(command::NewFolder { path: path.clone() }, |_| vec![path]);
            }
            Question::NewBehaviour => {
                self.client.send(command::NewBehaviour { name: text.to_owned() })
            }
        }
    }

    pub(super) fn use_paths(&mut self, purpose: Purpose, paths: Vec<PathBuf>, context: &Context) {
        let folder = paths.first().cloned().unwrap_or_default();
        match purpose {
            Purpose::Import { into, .. } => self.perform(Action::Import(paths, into), context),
            Purpose::NewProject => self
                .open_project("Making", folder, |it| project::create(it, project::Template::Plain)),
            Purpose::OpenProject => self.perform(Action::OpenProject(folder), context),
            Purpose::SaveProjectAs => {
                let project = self.client.project();
                self.open_project("Copying the project to", folder, move |it| project.copy_to(it))
            }
        }
    }

    fn ask(&mut self, question: Question) {
        self.dialog = Some(Dialog::ask(question));
    }

    fn browse(&mut self, purpose: Purpose, context: &Context) {
        let project = self.client.project();
        self.dialog = Some(match self.system_dialog.clone().flatten() {
            Some(dialog) => {
                let start = FolderBrowser::first_path(&project, &purpose);
                Dialog::System(SystemDialog::open(dialog, purpose, &start, context))
            }
            None => Dialog::Folder(FolderBrowser::beside(&project, purpose)),
        });
    }

    /// Changes the project's files, and then selects those at the paths that follow from the reply.
    fn file_away<C: Command + Into<AnyCommand>>(
        &self,
        command: C,
        paths: impl FnOnce(C::Reply) -> Vec<String> + Send + 'static,
    ) {
        let filed = self.filed.0.clone();
        self.client.send_then(command, move |reply| drop(filed.send(paths(reply))));
    }

    fn create(&self, preset: Preset, pose: Pose, parent: Option<String>) {
        let (name, mut built_ins) = (preset.name(), Box::new(preset.built_ins()));
        let flat_view = self.panels.scene.orbit.filter(|it| it.is_flat);
        if let Some((view, camera)) = flat_view.zip(built_ins.camera.as_mut()) {
            (camera.projection, camera.height) =
                (Projection::Orthographic, view.height().round().max(1.0));
        }
        self.client.arrange(command::Arrange {
            arrangement: Arrangement::Create { name, pose, built_ins, parent },
        });
    }

    /// A camera starts where the user is looking from, and anything else on the ground ahead.
    fn starting_pose(&self, preset: Preset) -> Pose {
        let at = |position| Pose { position, ..Pose::initial() };
        match (preset, self.panels.scene.orbit.map(|orbit| orbit.eye())) {
            (Preset::Camera, Some(eye)) => Pose::relative_to(Transform::IDENTITY, eye.transform()),
            (Preset::Light, _) => at(self.panels.scene.spot_ahead() + Vec3::Y * 1.5),
            _ => at(self.panels.scene.spot_ahead()),
        }
    }

    fn leave_scene(&mut self, command: impl Into<AnyCommand>) {
        self.preferences
            .remember(&self.client.project().root().join(self.client.status().document.name));
        self.client.send(command);
        self.selection.clear();
    }

    fn open_project(
        &mut self,
        verb: &str,
        folder: PathBuf,
        project: impl FnOnce(&Path) -> Result<Project, Diagnostic> + Send + 'static,
    ) {
        let (what, options) =
            (format!("{verb} {}", folder.display()), self.client.options().clone());
        self.switch.begin(what, options, move || project(&folder));
    }
}
