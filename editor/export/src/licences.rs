//! `LICENSES.txt`: the terms of all the published crates in a game and in its player.

use cargo_metadata::{DependencyKind, Metadata, NodeDep, Package, PackageId};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const PREFACE: &str = "\
This game is made with Rekindle, and holds the software and fonts below. The game's own code and
art are not covered here. Where a crate offers a choice of licences, it is used under any one of them.
";

const REKINDLE: &str = include_str!("../../../LICENSE-MIT");
const APACHE: &str = include_str!("../../../LICENSE-APACHE");
const FONT: &str = include_str!("../../player/fonts/LICENSE.txt");

/// By a crate's name and version.
pub(crate) type Notices = BTreeMap<String, Notice>;

pub(crate) struct Notice {
    /// As its manifest states them.
    terms: String,
    authors: Vec<String>,
    texts: Vec<String>,
}

/// Those of the published crates that `root` is linked from.
pub(crate) fn of(metadata: &Metadata, root: &PackageId) -> Notices {
    let is_linked = |dependency: &&NodeDep| {
        let package = &metadata[&dependency.pkg];
        // By custom, such a crate holds C code that a build script compiles.
        package.name.ends_with("-src")
            || dependency.dep_kinds.iter().any(|it| it.kind == DependencyKind::Normal)
                && !package.targets.iter().any(|it| it.is_proc_macro())
    };
    let (mut linked, mut pending) = (BTreeSet::new(), vec![root]);
    while let Some(id) = pending.pop() {
        if let (true, Some(resolve)) = (linked.insert(id), &metadata.resolve) {
            pending.extend(resolve[id].deps.iter().filter(is_linked).map(|it| &it.pkg));
        }
    }
    let published = linked.into_iter().map(|id| &metadata[id]).filter(|it| it.source.is_some());
    published.map(|it| (format!("{} {}", it.name, it.version), notice_of(it))).collect()
}

fn notice_of(package: &Package) -> Notice {
    let folder = package.manifest_path.as_std_path().with_file_name("");
    let files_in =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let is_named_so = |file: &Path| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        ["licen", "copying", "copyright", "notice", "unlicense"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    let of_fonts =
        files_in(&folder.join("fonts")).filter(|it| it.extension().is_some_and(|it| it == "txt"));
    let stated = package.license_file.iter().map(|it| folder.join(it));
    let files: BTreeSet<_> =
        files_in(&folder).filter(|it| is_named_so(it)).chain(of_fonts).chain(stated).collect();
    let texts = files.into_iter().filter_map(|file| fs::read(file).ok());
    Notice {
        terms: package.license.clone().unwrap_or_else(|| "see its text".into()),
        authors: package.authors.clone(),
        texts: texts.map(|it| String::from_utf8_lossy(&it).into_owned()).collect(),
    }
}

/// A list of the crates, and then each text once, under the names of all that have it.
pub(crate) fn to_text(notices: &Notices) -> String {
    let mut text = format!("{PREFACE}\n");
    let own = [("Rekindle", REKINDLE), ("Rekindle", APACHE), ("the font Inter", FONT)];
    let published =
        notices.iter().flat_map(|(name, it)| it.texts.iter().map(move |text| (&**name, &**text)));
    let mut users: BTreeMap<Vec<&str>, (&str, Vec<&str>)> = BTreeMap::new();
    for (name, terms) in own.into_iter().chain(published) {
        // Copies of one text differ in their white space.
        users.entry(terms.split_whitespace().collect()).or_insert((terms, Vec::new())).1.push(name);
    }
    text +=
        "Rekindle: MIT OR Apache-2.0\nRust's standard library: MIT OR Apache-2.0\nInter: OFL-1.1\n";
    for (name, Notice { terms, authors, texts }) in notices {
        // Otherwise its text names them.
        let by = if texts.is_empty() && !authors.is_empty() {
            format!(", by {}", authors.join(", "))
        } else {
            String::new()
        };
        text += &format!("{name}: {terms}{by}\n");
    }
    for (terms, names) in users.into_values() {
        text += &format!(
            "\n{}\nFrom {}:\n\n{}\n",
            "=".repeat(80),
            names.join(", "),
            terms.trim_end().replace("\r\n", "\n")
        );
    }
    text
}
