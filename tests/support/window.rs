use super::{Project, checkout, eventually};
use egui::accesskit::{Role, Toggled};
use egui::{Key, Modifiers, PointerButton, Pos2, ViewportCommand, ViewportId};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder, SnapshotOptions};
use rekindle_editor::{Client, Editor};
use rekindle_session::{Options, Status, command};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The editor, driven by the labels of its widgets.
pub struct Window(pub Harness<'static, Editor>);

impl Window {
    /// Tall enough for any inspector, and with nothing drawn in its viewport.
    pub fn open(project: &Project) -> Self {
        Self::with(project, Harness::builder().with_size([1280.0, 2400.0]))
    }

    pub fn drawn(project: &Project) -> Self {
        Self::with(
            project,
            Harness::builder().with_size([1280.0, 720.0]).with_render_cursor(false).wgpu(),
        )
    }

    pub fn with(project: &Project, builder: HarnessBuilder<Editor>) -> Self {
        let options = Options {
            release: false,
            project: rekindle_session::project::Project::open(&project.root).unwrap(),
            executable: env!("CARGO_BIN_EXE_rekindle").into(),
            scene: None,
            watch: true,
            views: true,
            role: rekindle_session::Role::Editor,
        };
        let client = Client::open(options, |_| {}).unwrap();
        client.call(command::AwaitBuild).unwrap();
        // The dock's splitters have no names.
        let builder = builder.with_accessibility_check(false).with_max_steps(100);
        Self(builder.build_eframe(|context| Editor::new(context, client)))
    }

    /// Runs frames until `is_so`.
    #[track_caller]
    pub fn until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        eventually(what, || {
            self.0.step();
            is_so(self)
        });
        self.0.run_steps(2);
    }

    #[track_caller]
    pub fn see(&mut self, text: &str) {
        self.until(text, |it| it.0.query_all_by_label_contains(text).next().is_some());
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.see(label);
        self.0.get_by_label(label).click();
        self.settle();
    }

    /// Picks an entry of a widget's context menu.
    #[track_caller]
    pub fn choose(&mut self, label: &str, entry: &str) {
        self.see(label);
        self.0.get_by_label(label).click_secondary();
        self.see(entry);
        self.0.get_by_label_contains(entry).click();
        self.settle();
    }

    pub fn click_at(&mut self, position: Pos2) {
        self.0.hover_at(position);
        self.0.step();
        self.0.drag_at(position);
        self.0.drop_at(position);
        self.settle();
    }

    #[track_caller]
    pub fn double_click(&mut self, label: &str) {
        let pos = self.middle_of(label);
        self.0.hover_at(pos);
        self.0.run_steps(2);
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        for pressed in [true, false, true, false] {
            // Frames of the usual length would be too far apart to make a pair of clicks.
            self.0.input_mut().time = Some(self.0.ctx.time() + 0.01);
            self.0.event(egui::Event::PointerButton { pos, button, pressed, modifiers });
            self.0.step();
        }
        self.settle();
    }

    /// Drops a file from the desktop, on a widget or else with no word of where the pointer is.
    #[track_caller]
    pub fn drop_file(&mut self, path: PathBuf, onto: Option<&str>) {
        let position = onto.map(|label| self.middle_of(label));
        self.0.event(position.map_or(egui::Event::PointerGone, egui::Event::PointerMoved));
        self.0.run_steps(2);
        self.0.input_mut().dropped_files.push(Arc::new(DesktopFile(path)));
        self.settle();
    }

    /// Lets the session do what it was sent, and the panels show the result.
    pub fn settle(&mut self) {
        for _ in 0..2 {
            self.0.run_steps(2);
            self.0.state().client().call(command::AwaitBuild).unwrap();
        }
        self.0.run_steps(2);
        self.finish_background_work();
    }

    /// Waits for files to be decoded, and for another project to be opened.
    pub fn finish_background_work(&mut self) {
        let is_busy = |it: &Self| {
            ["Loading ", "Opening ", "Making ", "Copying "].iter().any(|verb| {
                it.0.query_all_by(|node| node.value().is_some_and(|text| text.starts_with(verb)))
                    .next()
                    .is_some()
            })
        };
        if is_busy(self) {
            self.until("the work in the background", |it| !is_busy(it));
        }
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types into whatever has the focus, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.0.event(egui::Event::Text(text.into()));
        self.0.run_steps(2);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Types into the box that shows `hint` while it is empty.
    #[track_caller]
    pub fn fill_in(&mut self, hint: &str, text: &str) {
        self.0.get_by(|node| node.data().placeholder() == Some(hint)).focus();
        self.settle();
        self.enter(text);
    }

    /// Compares the window with its picture in `tests/snapshots`.
    #[track_caller]
    pub fn snapshot(&mut self, name: &str) {
        self.finish_background_work();
        // Other versions of Mesa round edges differently.
        let options = SnapshotOptions::new().threshold(2.0).max_failed_pixels(3000);
        self.0.snapshot_options(name, &options.output_path(checkout().join("tests/snapshots")));
    }

    pub fn run_from_palette(&mut self, command: &str) {
        self.press(Modifiers::COMMAND, Key::P);
        self.enter(command);
    }

    #[track_caller]
    pub fn middle_of(&mut self, label: &str) -> Pos2 {
        self.see(label);
        self.0.get_by_label(label).rect().center()
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.run_steps(2);
        self.0.drag_at(from);
        for share in [0.0, 0.3, 0.6, 1.0] {
            self.0.hover_at(from.lerp(to, share));
            self.0.run_steps(2);
        }
        self.0.drop_at(to);
        self.settle();
    }

    #[track_caller]
    pub fn drag_onto(&mut self, from: &str, to: &str) {
        let (from, to) = (self.middle_of(from), self.middle_of(to));
        self.drag(from, to);
    }

    #[track_caller]
    pub fn type_into(&mut self, role: Role, label: &str, text: &str) {
        self.see(label);
        self.0.get_by_role_and_label(role, label).focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.into()));
        self.0.key_press(Key::Enter);
        self.0.run_steps(2);
    }

    /// The status once all commands so far have run.
    pub fn status(&self) -> Status {
        self.0.state().client().call(command::GetStatus).unwrap();
        self.0.state().client().status()
    }

    pub fn get(&self, field: &str) -> Json {
        self.get_of("cube", "Probe", field)
    }

    #[track_caller]
    pub fn get_of(&self, entity: &str, component: &str, field: &str) -> Json {
        let get = command::Get {
            entity: entity.into(),
            component: component.into(),
            field: field.parse().unwrap(),
        };
        self.0.state().client().call(get).unwrap().to_json()
    }

    pub fn has(&self, label: &str) -> bool {
        self.0.query_all_by_label(label).next().is_some()
    }

    /// The names of the entities whose lines the hierarchy shows, from the top, with `*` after those selected.
    pub fn hierarchy(&self) -> String {
        let lines =
            self.0.query_all_by(|node| node.label().is_some_and(|it| it.starts_with("Select ")));
        let name = |it: egui_kittest::Node<'_>| {
            let node = it.accesskit_node();
            let mark = if node.toggled() == Some(Toggled::True) { "*" } else { "" };
            node.label().unwrap().replace("Select ", "") + mark
        };
        lines.map(name).collect::<Vec<_>>().join(" ")
    }

    pub fn has_sent(&self, command: &ViewportCommand) -> bool {
        self.0.output().viewport_output[&ViewportId::ROOT].commands.contains(command)
    }
}

#[derive(Debug)]
struct DesktopFile(PathBuf);

impl egui::DroppedFile for DesktopFile {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}
