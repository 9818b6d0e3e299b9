//! How a session is set up.

use crate::project::Project;
use std::io;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Options {
    pub project: Project,
    /// The executable to start runners and Lua interpreters from: see [`serve_if_child`].
    ///
    /// [`serve_if_child`]: crate::serve_if_child
    pub executable: PathBuf,
    pub role: Role,
    /// The scene to open instead of the project's own.
    pub scene: Option<PathBuf>,
    /// Whether to follow changes to the sources.
    pub watch: bool,
    /// Whether to build with cargo's release profile.
    pub release: bool,
    /// Whether to send [`Event::View`](crate::Event::View)s.
    pub views: bool,
}

/// What a session is for. Only an editor is offered the unsaved edits that another has left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Editor,
    /// It keeps no history but for recovery, and behaviours print straight to stderr.
    Player,
    /// It plays and rewinds inside another program.
    Embedded,
}

impl Options {
    /// Those of a session that only builds and plays, with children of this very executable.
    pub fn new(project: Project) -> io::Result<Self> {
        let executable = rekindle_runner::own_executable()?;
        let (role, scene) = (Role::Player, None);
        Ok(Self { project, executable, role, scene, watch: false, release: false, views: false })
    }
}
