//! What a panel, a menu or a key asks the editor to do.

use super::gizmo::Tool;
use super::preset::Preset;
use rekindle_session::Pin;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    NewProject,
    AskForProject,
    OpenProject(PathBuf),
    SaveProjectAs,
    AskForNewScene,
    AskForScene,
    NewScene(PathBuf),
    OpenScene(PathBuf),
    LeavePrefab,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    Copy,
    Paste(String),
    Duplicate,
    Delete,
    Rename,
    SelectAll,
    Create(Preset),
    /// The same under a parent, by its id.
    CreateChild(Preset, String),
    /// Adds a prefab, a model or a sprite, by its path, at a point or else in view.
    Place(String, Option<glam::Vec3>),
    MakePrefab,
    NewBehaviour,
    /// A file of the project, and a line in it.
    OpenSource(String, u32),
    Play,
    Pause,
    Step,
    Stop,
    StepBack,
    StepOn,
    Replay,
    TakeOver,
    ToggleLoop,
    Record,
    /// By its path.
    OpenRecording(String),
    /// Pins a field, and shows the plots.
    Plot(Pin),
    FocusPrompt,
    ToggleDebug,
    Build,
    RevertBuild,
    ToggleAutoBuild,
    ToggleBuildOnFocus,
    UseTool(Tool),
    ToggleSnapping,
    ToggleColliders,
    FrameSelection,
    Palette,
    ResetLayout,
}
