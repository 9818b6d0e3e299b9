//! What the symbols of a linked library show.

use object::{Object, ObjectSection, ObjectSymbol, ReadCache, SectionKind};
use rekindle_runner::{PATCHING, sets_no_logger};
use std::fs::File;
use std::path::Path;

/// The crates whose statics are caches, or belong to each library by itself.
const HARMLESS_CRATES: [&str; 10] = [
    "alloc",
    "core",
    "log",
    "memchr",
    "panic_unwind",
    "rekindle",
    "std",
    "std_detect",
    "tracing",
    "tracing_core",
];
/// The cache of each of `tracing`'s macros.
const CALL_SITE: &str = "::__CALLSITE";
const LINKERS_OWN: [&str; 3] = ["DW.ref.", "__dso_handle", "completed."];

/// Refuses a library that can have no patch beside it.
pub(super) fn check_base(library: &Path) -> Result<(), String> {
    if !cfg!(target_os = "linux") {
        return Err("there are patches only on Linux".into());
    }
    let data = ReadCache::new(File::open(library).map_err(|error| error.to_string())?);
    let file = object::File::parse(&data).map_err(|error| error.to_string())?;
    if !file.dynamic_symbols().any(|symbol| symbol.name() == Ok(PATCHING)) {
        return Err(
            "the project's copy of the SDK is too old for patches: run `rekindle upgrade`".into()
        );
    }
    let sets_subscriber = |name: &str| {
        name.contains("12tracing_core10dispatcher")
            && ["18set_global_default", "11set_default"].iter().any(|it| name.contains(it))
    };
    let is_plain =
        sets_no_logger(library) && !file.symbols().any(|it| it.name().is_ok_and(sets_subscriber));
    is_plain.then_some(()).ok_or("the library may set a logger or subscriber of its own".into())
}

/// Refuses a patch that has a second copy of some state.
pub(crate) fn check_patch(library: &Path) -> Result<(), String> {
    let data = ReadCache::new(File::open(library).map_err(|error| error.to_string())?);
    let file = object::File::parse(&data).map_err(|error| error.to_string())?;
    let is_state = |section: &object::Section<'_, '_, _>| match section.kind() {
        SectionKind::Data => section.name().is_ok_and(|name| name == ".data" || name == ".ldata"),
        kind => matches!(
            kind,
            SectionKind::UninitializedData | SectionKind::Tls | SectionKind::UninitializedTls
        ),
    };
    let sections: Vec<_> = file.sections().filter(is_state).map(|it| Some(it.index())).collect();
    let statics =
        file.symbols().filter(|it| it.size() > 0 && sections.contains(&it.section_index()));
    let mut names =
        statics.map(|it| format!("{:#}", rustc_demangle::demangle(it.name().unwrap_or_default())));
    let is_harmless = |name: &str| match name.trim_start_matches('<').split_once("::") {
        Some((owner, _)) => HARMLESS_CRATES.contains(&owner) || name.ends_with(CALL_SITE),
        None => LINKERS_OWN.iter().any(|it| name.contains(it)),
    };
    let found = names.find(|name| !is_harmless(name));
    let short = |name: &str| name.split("::{").next().unwrap_or(name).to_owned();
    found.map_or(Ok(()), |name| {
        Err(format!(
            "the changed code needs the static `{}`, which must not exist twice",
            short(&name)
        ))
    })
}
