//! The call of rustc for a slice, and the mirror of the user's folders that it reads.

use crate::build::recipe::Unit;
use crate::build::rustc::{self, Invocation};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{fs, io};

/// What a slice is warned of merely for being one.
pub(crate) const SLICING_LINTS: [&str; 4] =
    ["dead_code", "unused_imports", "unused_macros", "unfulfilled_lint_expectations"];

/// Where the C compiler has the linker look for the system's libraries.
static SYSTEM_LIBRARIES: LazyLock<Option<Vec<String>>> = LazyLock::new(|| {
    let said = Command::new("cc").arg("-print-search-dirs").env("LC_ALL", "C").output().ok()?;
    let said = String::from_utf8(said.stdout).ok()?;
    let folders = said.lines().find_map(|line| line.strip_prefix("libraries: ="))?.split(':');
    let folders: Vec<&str> = folders.filter(|it| Path::new(it).is_dir()).collect();
    let has = |file: &str| folders.iter().any(|it| Path::new(it).join(file).exists());
    (has("libc.so") && has("libgcc_s.so"))
        .then(|| folders.iter().map(|it| format!("-Lnative={it}")).collect())
});

/// Where the mirror has the file at this absolute path. Its folder is made.
pub(super) fn place_in(mirror: &Path, path: &Path) -> io::Result<PathBuf> {
    let (mut place, mut depth) = (mirror.to_owned(), 0_usize);
    for step in path.components() {
        depth = match step {
            Component::Normal(_) => depth + 1,
            Component::ParentDir => depth.checked_sub(1).ok_or(io::ErrorKind::InvalidFilename)?,
            _ => continue,
        };
        place.push(step);
    }
    fs::create_dir_all(place.parent().unwrap_or(mirror)).map(|()| place)
}

/// Compiles the unit's slice as cargo would compile the unit, and against the slices of the others.
pub(super) fn for_slice(
    unit: &Unit,
    sliced: &[&Unit],
    mirror: &Path,
    out: &Path,
) -> io::Result<Command> {
    let mut call = unit.invocation.clone();
    if let Some(source) = call.source().filter(|it| Path::new(it).is_absolute()).map(str::to_owned)
    {
        let place = place_in(mirror, Path::new(&source))?.display().to_string();
        call.words
            .iter_mut()
            .filter(|word| **word == source)
            .for_each(|word| word.clone_from(&place));
    }
    call.folder = place_in(mirror, &call.folder)?;
    fs::create_dir_all(&call.folder)?;
    call.rewrite("--extern", |old| {
        let file = old.split_once('=').map(|(name, file)| (name, Path::new(file)));
        let new = file.filter(|(_, file)| sliced.iter().any(|it| rustc::is_output(file, &it.stem)));
        let new = new.and_then(|(name, file)| {
            Some(format!("{name}={}", out.join(file.file_name()?).display()))
        });
        Some(new.unwrap_or(old.to_owned()))
    });
    call.rewrite("-C", |old| (!old.starts_with("incremental=")).then(|| old.to_owned()));
    let is_root = sliced.last().is_some_and(|root| std::ptr::eq(*root, unit));
    call.rewrite("--crate-type", |old| (is_root == (old == "cdylib")).then(|| old.to_owned()));
    let linker = direct_link(&call).filter(|_| is_root);
    let mut command = call.command(out);
    // Left to itself, rustc gives so small a crate to one core.
    let cores = std::thread::available_parallelism().map_or(1, |count| count.get().min(4));
    command.arg(format!("-Ccodegen-units={cores}")).args(linker.into_iter().flatten());
    command.args(SLICING_LINTS.map(|lint| format!("--force-warn={lint}")));
    command.arg("-L").arg(format!("dependency={}", out.display()));
    command.arg(format!("--remap-path-prefix={}=/", mirror.display()));
    Ok(command)
}

/// Going through `cc` takes a third of a patch's link. `None` if the user has a say in how to link.
fn direct_link(call: &Invocation) -> Option<Vec<String>> {
    let is_chosen = |word: &String| {
        let option = word.trim_start_matches("-C").trim_start_matches("--codegen=");
        option.starts_with("link") || word == "--target"
    };
    let targets = fs::read_dir(call.compiler()?.ancestors().nth(2)?.join("lib/rustlib")).ok()?;
    let has_lld = targets.flatten().any(|it| it.path().join("bin/rust-lld").exists());
    let folders =
        SYSTEM_LIBRARIES.as_ref().filter(|_| has_lld && !call.words.iter().any(is_chosen))?;
    let linker = ["-Clinker=rust-lld", "-Clinker-flavor=ld.lld", "-Clink-arg=-O0"];
    Some(linker.map(String::from).into_iter().chain(folders.iter().cloned()).collect())
}
