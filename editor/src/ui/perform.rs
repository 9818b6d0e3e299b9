//! What each action does.

use super::action::Action;
use super::dialog_parts::{Purpose, Question};
use super::dialogs::Dialog;
use super::editor::Editor;
use super::folder_browser::FolderBrowser;
use super::layout::Tab;
use super::layout::bring_forward;
use super::layout::default_layout;
use super::preset::Preset;
use crate::files::{FileKind, is_scene};
use egui::{Context, ViewportCommand};
use glam::Vec3;
use rekindle::{Field, Transform};
use rekindle_model::built_ins::BuiltIns;
use rekindle_model::component::{Mesh, Pose, Sprite};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::scene::Arrangement;
use rekindle_model::view::GLOBALS;

use rekindle_session::AnyCommand;
use rekindle_session::project::{self, Project};
use rekindle_session::{State, command};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

impl Editor {
    pub(super) fn perform(&mut self, action: Action, context: &Context) {
        let (status, view) = (self.client.status(), self.client.mirror().view.clone());
        // An undo may have removed what was selected.
        let existing = view.snapshot.outline.iter().map(|row| &row.id).filter(|id| *id != GLOBALS);
        let selected = || {
            let ids: HashSet<&String> = self.selection.0.iter().collect();
            existing.clone().filter(|id| ids.contains(id)).cloned().collect()
        };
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
            Action::NewProject => self.browse(Purpose::NewProject),
            Action::AskForProject => self.browse(Purpose::OpenProject),
            Action::OpenProject(folder) => self.open_project("Opening", folder, Project::open),
            Action::SaveProjectAs => self.browse(Purpose::SaveProjectAs),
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
            Action::SelectAll => self.selection.0 = existing.cloned().collect(),

            Action::Create(preset) => self.create(preset, self.starting_pose(preset), None),
            Action::CreateChild(preset, parent) => {
                self.panels.hierarchy.expand(&parent);
                self.create(preset, Pose::initial(), Some(parent));
            }
            Action::Place(path, at) => self.place(path, at.unwrap_or(self.ground_ahead())),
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
            Action::FrameSelection => self.panels.scene.frame(&view.snapshot, &self.selection.0),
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
            Question::SaveAs => self.client.send(command::SaveAs { path: scene() }),
            Question::NewBehaviour => {
                self.client.send(command::NewBehaviour { name: text.to_owned() })
            }
        }
    }

    pub(super) fn use_folder(&mut self, purpose: Purpose, folder: PathBuf, context: &Context) {
        match purpose {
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

    fn browse(&mut self, purpose: Purpose) {
        let browser = FolderBrowser::beside(&self.client.project(), purpose);
        self.dialog = Some(Dialog::Folder(browser));
    }

    fn create(&self, preset: Preset, pose: Pose, parent: Option<String>) {
        let (name, built_ins) = (preset.name(), preset.built_ins().into());
        self.client.arrange(command::Arrange {
            arrangement: Arrangement::Create { name, pose, built_ins, parent },
        });
    }

    fn place(&self, path: String, position: Vec3) {
        let interned = rekindle::__private::intern(&path);
        let mut built_ins = BuiltIns::default();
        match FileKind::of(&path) {
            Some(FileKind::Prefab) => {
                return self.client.arrange(command::PlacePrefab {
                    prefab: path,
                    position,
                    unique: true,
                });
            }
            Some(FileKind::Image) => built_ins.sprite = Some(Sprite::new(interned).into()),
            Some(FileKind::Model) => {
                let mut mesh = Mesh::new(rekindle::Shape::Cube, rekindle::Color::WHITE);
                mesh.model = interned.into();
                built_ins.mesh = Some(mesh.into());
            }
            _ => {
                return self.client.complain(format!(
                    "{path} cannot be placed: drop it on a field in the inspector"
                ));
            }
        };
        let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (pose, built_ins) = (Pose { position, ..Pose::initial() }, built_ins.into());
        self.client.arrange(command::Arrange {
            arrangement: Arrangement::Create { name, pose, built_ins, parent: None },
        });
    }

    /// A camera starts where the user is looking from, and anything else on the ground ahead.
    fn starting_pose(&self, preset: Preset) -> Pose {
        let at = |position| Pose { position, ..Pose::initial() };
        match (preset, self.panels.scene.orbit.map(|orbit| orbit.eye())) {
            (Preset::Camera, Some(eye)) => Pose::relative_to(Transform::IDENTITY, eye.transform()),
            (Preset::Light, _) => at(self.ground_ahead() + Vec3::Y * 1.5),
            _ => at(self.ground_ahead()),
        }
    }

    fn ground_ahead(&self) -> Vec3 {
        // Adding zero turns -0 into 0.
        self.panels
            .scene
            .orbit
            .map_or(Vec3::ZERO, |orbit| orbit.eye().target().round().with_y(0.0) + 0.0)
    }

    fn leave_scene(&mut self, command: impl Into<AnyCommand>) {
        self.preferences
            .remember(&self.client.project().root().join(self.client.status().document.name));
        self.client.send(command);
        self.selection.0.clear();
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
