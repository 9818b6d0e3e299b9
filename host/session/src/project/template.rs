//! What a new project starts with. The files are the sample's own.

use super::editor_files::EDITOR_FILES;
use include_dir::{Dir, include_dir};
use std::path::Path;
use std::{fs, io};

/// A starting point for [`create`](super::create).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    /// A spinning cube.
    Plain,
    /// The twin-stick shooter.
    Arena,
    /// The 3D platformer.
    Platformer,
}

pub(super) struct Contents {
    pub scene: &'static str,
    /// The crates that it needs, each with its folder in the SDK.
    pub dependencies: &'static [(&'static str, &'static str)],
    modules: &'static [&'static str],
    files: &'static [(&'static str, &'static str)],
    /// Without the folders in them. `build.rs` lists them too.
    folders: &'static [(&'static str, Dir<'static>)],
}

macro_rules! sample {
    ($path:literal) => {
        ($path, include_str!(concat!("../../../../behaviours/", $path)))
    };
}

static PLAIN: Contents = Contents {
    scene: "scenes/main.toml",
    dependencies: &[("rekindle", "sdk")],
    modules: &["spinner"],
    files: &[
        ("scenes/main.toml", include_str!("../../template/main.toml")),
        sample!("src/spinner.rs"),
    ],
    folders: &[],
};

static ARENA: Contents = Contents {
    scene: "scenes/arena-title.toml",
    dependencies: &[("rekindle", "sdk"), ("rekindle-waves", "waves")],
    modules: &["arena", "breadcrumbs", "health"],
    files: &[
        sample!("assets/arena.waves"),
        sample!("scenes/arena-title.toml"),
        sample!("scenes/arena.toml"),
        sample!("src/breadcrumbs.rs"),
        sample!("src/health.rs"),
    ],
    folders: &[
        ("assets/sounds", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/assets/sounds")),
        ("assets/sprites", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/assets/sprites")),
        ("prefabs", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/prefabs")),
        ("src/arena", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/src/arena")),
    ],
};

static PLATFORMER: Contents = Contents {
    scene: "scenes/platformer-title.toml",
    dependencies: &[("rekindle", "sdk")],
    modules: &["follower", "platformer"],
    files: &[
        sample!("prefabs/platformer/coin.toml"),
        sample!("scenes/platformer-title.toml"),
        sample!("scenes/platformer.toml"),
        sample!("src/follower.rs"),
        sample!("tools/platformer_assets.py"),
    ],
    folders: &[
        (
            "assets/platformer",
            include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/assets/platformer"),
        ),
        ("src/platformer", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/src/platformer")),
    ],
};

impl Template {
    pub(super) fn contents(self) -> &'static Contents {
        match self {
            Self::Plain => &PLAIN,
            Self::Arena => &ARENA,
            Self::Platformer => &PLATFORMER,
        }
    }
}

impl Contents {
    pub(super) fn write(&self, root: &Path) -> io::Result<()> {
        for folder in [".vscode", "assets", "prefabs", "scenes", "src"] {
            fs::create_dir_all(root.join(folder))?;
        }
        let texts = self
            .files
            .iter()
            .chain(&EDITOR_FILES)
            .map(|(path, text)| (root.join(path), text.as_bytes()));
        let others = self.folders.iter().flat_map(|(folder, files)| {
            files.files().map(move |it| (root.join(folder).join(it.path()), it.contents()))
        });
        for (path, bytes) in texts.chain(others) {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(path, bytes)?;
        }
        let modules: String = self.modules.iter().map(|name| format!("mod {name};\n")).collect();
        fs::write(root.join("src/lib.rs"), format!("{modules}\nrekindle::export!();\n"))
    }
}
