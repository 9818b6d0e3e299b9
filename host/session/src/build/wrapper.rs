//! Stands between cargo and rustc, and notes how each of the user's crates is compiled.

use super::layout::Layout;
use super::rustc::Invocation;
use super::toolchain;
use crate::project::Project;
use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use xxhash_rust::xxh3::xxh3_64;

/// The user's own wrapper, if it is not empty.
const INNER: &str = "REKINDLE_RUSTC_WRAPPER";
/// A hash of each of the editor's variables. Those may hold secrets, and are not written down.
const INHERITED: &str = "REKINDLE_INHERITED";
/// They name pipes that close with cargo.
const JOB_SERVER: [&str; 3] = ["CARGO_MAKEFLAGS", "MAKEFLAGS", "MFLAGS"];

/// Has `cargo` call `executable` in the place of rustc.
pub(super) fn install(cargo: &mut Command, executable: &Path, project: &Project, layout: &Layout) {
    // The file is gone if Rekindle has been upgraded meanwhile. On Windows, where no test has a
    // rustc to wrap, cargo does every build.
    let own = dunce::canonicalize(executable).ok().filter(|_| cfg!(unix));
    let Some((own, inner)) = own.zip(toolchain::users_wrapper(project.root())) else {
        return forget_invocations(layout);
    };
    let is_passed = |(name, _): &(OsString, OsString)| cargo.get_envs().all(|(set, _)| set != name);
    let inherited: Vec<String> = env::vars_os().filter(is_passed).map(|it| mark_of(&it)).collect();
    cargo.env("RUSTC_WRAPPER", own).env(INNER, inner).env(INHERITED, inherited.join(","));
}

/// A build that is not watched would leave them outdated.
fn forget_invocations(layout: &Layout) {
    let files = walkdir::WalkDir::new(&layout.own_target).max_depth(4).into_iter().flatten();
    for file in files.filter(|it| it.path().to_string_lossy().ends_with(".rustc.json")) {
        // Cargo reports a folder that cannot be written.
        let _ = std::fs::remove_file(file.path());
    }
}

fn mark_of((name, value): &(OsString, OsString)) -> String {
    format!("{:x}", xxh3_64(&[name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat()))
}

/// If cargo has started this process as its wrapper, this becomes rustc, and never returns.
pub(crate) fn serve_if_wrapper() {
    let mut words = env::args_os();
    let Some(inner) = env::var_os(INNER).filter(|_| words.next() == env::var_os("RUSTC_WRAPPER"))
    else {
        return;
    };
    let words: Vec<OsString> =
        Some(inner).filter(|it| !it.is_empty()).into_iter().chain(words).collect();
    let Some((program, arguments)) = words.split_first() else { return };
    note(&words);
    let mut rustc = Command::new(program);
    rustc.args(arguments);
    let error = cfg_select! {
        unix => std::os::unix::process::CommandExt::exec(&mut rustc),
        _ => match rustc.status() {
            Ok(status) => std::process::exit(status.code().unwrap_or(1)),
            Err(error) => error,
        },
    };
    eprintln!("error: cannot run `{}`: {error}", program.display());
    std::process::exit(1)
}

/// Without the note, the next save merely goes through cargo too.
fn note(words: &[OsString]) -> Option<()> {
    let text = |word: &OsString| word.to_str().map(str::to_owned);
    let inherited = env::var(INHERITED).ok()?;
    let is_added = |variable @ (name, _): &(OsString, OsString)| {
        !inherited.split(',').any(|mark| mark == mark_of(variable))
            && !JOB_SERVER.iter().chain(&[INHERITED, INNER, "RUSTC_WRAPPER"]).any(|it| name == it)
    };
    let added = env::vars_os().filter(is_added);
    let invocation = Invocation {
        words: words.iter().map(text).collect::<Option<_>>()?,
        environment: added
            .map(|(name, value)| text(&name).zip(text(&value)))
            .collect::<Option<_>>()?,
        folder: env::current_dir().ok()?,
    };
    // Cargo hides the warnings of published crates, and those never change.
    if invocation.values("--cap-lints").next().is_some() {
        return None;
    }
    let dep_info = invocation.out_dir()?.join(invocation.stem()? + ".d");
    std::fs::write(Invocation::file_beside(&dep_info), serde_json::to_vec(&invocation).ok()?).ok()
}
