//! What a panel, a menu or a key asks the editor to do.

use super::gizmo::Tool;
use super::preset::Preset;
use super::sight::Side;
use rekindle_session::{Move, Pin};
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
    /// Adds a prefab, a model or a sprite, by its path, in view.
    Place(String),
    FitCollider,
    MoveFiles(Vec<Move>),
    /// Each with the path of the folder that it is to go into.
    NewFolder(String),
    Import(Vec<PathBuf>, String),
    /// The same, with whether a folder is to be chosen, or files.
    AskForImport(String, bool),
    ShowFolder(String),
    Listen(String),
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
    Why(Pin),
    /// Has the game pause when a field changes, or no longer.
    ToggleWatch(Pin),
    FindTick,
    FocusPrompt,
    ToggleDebug,
    Build,
    RevertBuild,
    ToggleAutoBuild,
    ToggleBuildOnFocus,
    UseTool(Tool),
    ToggleLocalAxes,
    ToggleFlat,
    ViewFrom(Side),
    ToggleTiles,
    ToggleClearAtPlay,
    ToggleSnapping,
    ToggleColliders,
    FrameSelection,
    Palette,
    ResetLayout,
}
