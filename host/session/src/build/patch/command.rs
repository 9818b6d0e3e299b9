//! The call of rustc for a slice.

use super::mirror::Mirror;
use crate::build::recipe::Unit;
use crate::build::rustc::{self, Invocation};
use std::path::Path;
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

/// Compiles the unit's slice as cargo would compile the unit, and against the slices of the others.
pub(super) fn for_slice(unit: &Unit, sliced: &[&Unit], mirror: &Mirror) -> io::Result<Command> {
    let (mut call, out) = (unit.invocation.clone(), &mirror.out);
    if let Some(source) = call.source().filter(|it| Path::new(it).is_absolute()).map(str::to_owned)
    {
        let place = mirror.place(Path::new(&source))?.display().to_string();
        call.words
            .iter_mut()
            .filter(|word| **word == source)
            .for_each(|word| word.clone_from(&place));
    }
    call.folder = mirror.place(&call.folder)?;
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
    call.rewrite("--out-dir", |_| None);
    let mut command = call.command();
    command.arg("--out-dir").arg(out);
    // Left to itself, rustc gives so small a crate to one core.
    let cores = std::thread::available_parallelism().map_or(1, |count| count.get().min(4));
    command.arg(format!("-Ccodegen-units={cores}")).args(linker.into_iter().flatten());
    command.args(SLICING_LINTS.map(|lint| format!("--force-warn={lint}")));
    // Huge pages cost so short a run more than they save it.
    command.env_remove("MALLOC_CONF");
    command.arg("-L").arg(format!("dependency={}", out.display()));
    command.arg(format!("--remap-path-prefix={}=/", mirror.sources.display()));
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
    let linker = ["-Clinker=rust-lld", "-Clinker-flavor=ld.lld", "-Clink-args=-O0 --threads=1"];
    Some(linker.map(String::from).into_iter().chain(folders.iter().cloned()).collect())
}
