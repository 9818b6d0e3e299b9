//! Recognises the files that something else has moved: by their contents, or else by their names.

use super::mend::{is_model, links_of};
use super::step::Move;
use crate::project::{FileStamp, Project, Scratch, write_atomically};
use crate::text_file::read_text;
use rekindle_model::catalog::FOLDERS;
use rekindle_model::scene::Scene;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// In `.rekindle`, so that a move while the editor was closed is recognised too.
const MEMORY: &str = "files.json";
/// This much of a file's start, with its length, tells it from others.
const PRINTED_BYTES: u64 = 16 << 10;

#[derive(Default)]
pub(super) struct Strays {
    seen: HashMap<String, Seen>,
    /// The print of each file, also at its earlier paths for as long as it is somewhere.
    prints: Option<BTreeMap<String, u64>>,
    /// The open scene as it was last looked at, and the paths in it.
    open: Option<(Scene, BTreeSet<String>)>,
}

struct Seen {
    stamp: FileStamp,
    /// An empty file has none.
    print: Option<u64>,
    /// The paths in a scene, a prefab or a model.
    named: BTreeSet<String>,
}

impl Strays {
    /// `files` are those that there are now.
    pub(super) fn find(
        &mut self,
        project: &Project,
        files: &BTreeMap<String, FileStamp>,
        (open, scene): (&str, &Scene),
    ) -> Vec<Move> {
        self.seen.retain(|path, seen| files.get(path) == Some(&seen.stamp));
        for (path, &stamp) in files {
            if !self.seen.contains_key(path) {
                self.seen.insert(path.clone(), Seen::of(project, path, stamp));
            }
        }
        let mut by_print = HashMap::<u64, Vec<&str>>::new();
        for (path, print) in files.keys().filter_map(|it| Some((it, self.seen[it].print?))) {
            by_print.entry(print).or_default().push(path);
        }
        let known = self.prints.take().unwrap_or_else(|| recall(project));
        let mut prints = known.clone();
        prints.retain(|path, print| !files.contains_key(path) && by_print.contains_key(print));
        prints.extend(
            by_print.iter().flat_map(|(print, all)| all.iter().map(|it| (it.to_string(), *print))),
        );
        if prints != known {
            remember(project, &prints);
        }
        let prints = self.prints.insert(prints);

        self.open.take_if(|(known, _)| known != scene);
        let in_open =
            &self.open.get_or_insert_with(|| (scene.clone(), paths_in(&scene.to_text()))).1;
        let named =
            self.seen.iter().filter(|it| it.0 != open).flat_map(|it| &it.1.named).chain(in_open);
        let missing: BTreeSet<&String> = named.filter(|it| !files.contains_key(*it)).collect();
        let mut by_name = HashMap::<&str, Vec<&str>>::new();
        for path in files.keys().filter(|_| !missing.is_empty()) {
            by_name.entry(name_of(path)).or_default().push(path);
        }
        let place_of = |from: &String| {
            let alike =
                prints.get(from).and_then(|it| by_print.get(it)).map_or(&[][..], Vec::as_slice);
            let namesakes = by_name.get(name_of(from)).map_or(&[][..], Vec::as_slice);
            let both: Vec<&str> =
                alike.iter().copied().filter(|it| namesakes.contains(it)).collect();
            // Any of several with the same contents would do, but of several namesakes none is sure.
            let only = namesakes.first().filter(|_| namesakes.len() == 1);
            let to = both.first().or(alike.first()).or(only)?.to_string();
            (!project.root().join(from).exists()).then(|| Move { from: from.clone(), to })
        };
        let mut moves: Vec<Move> = missing.into_iter().filter_map(place_of).collect();
        // A model that has left its textures behind names them where they never were.
        let is_from_a_stray = |it: &Move| {
            !prints.contains_key(&it.from)
                && moves.iter().any(|other| self.seen[&other.to].named.contains(&it.from))
        };
        let implied: Vec<Move> = moves.iter().filter(|it| is_from_a_stray(it)).cloned().collect();
        moves.retain(|it| !implied.contains(it));
        moves
    }
}

impl Seen {
    fn of(project: &Project, path: &str, stamp: FileStamp) -> Self {
        let file = project.root().join(path);
        let named = match path {
            _ if is_model(path) => links_of(project.root(), path).into_iter().collect(),
            _ if path.starts_with("assets/") => BTreeSet::new(),
            _ => paths_in(&read_text(&file, path).unwrap_or_default()),
        };
        Self { stamp, print: print_of(&file), named }
    }
}

fn print_of(file: &Path) -> Option<u64> {
    let (file, mut start) = (std::fs::File::open(file).ok()?, Vec::new());
    let length = file.metadata().ok()?.len();
    file.take(PRINTED_BYTES).read_to_end(&mut start).ok()?;
    (length > 0).then(|| xxh3_64_with_seed(&start, length))
}

/// The quoted paths in a scene's text. Parsing every scene for them would hold the session up.
fn paths_in(text: &str) -> BTreeSet<String> {
    let starts = FOLDERS.into_iter().flat_map(|folder| text.match_indices(folder));
    let quoted = |(start, _): (usize, &str)| {
        let (before, rest) = text.split_at(start);
        let quote = before.chars().next_back().filter(|it| "\"'".contains(*it))?;
        let is_comment = before
            .bytes()
            .rev()
            .take(200)
            .take_while(|it| *it != b'\n')
            .filter(|it| *it != b' ')
            .last()
            == Some(b'#');
        rest.split([quote, '\n']).next().filter(|it| it.contains('/') && !is_comment)
    };
    starts.filter_map(quoted).collect::<BTreeSet<&str>>().into_iter().map(str::to_owned).collect()
}

fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |it| it.1)
}

/// Without it, files are known by their names alone.
fn recall(project: &Project) -> BTreeMap<String, u64> {
    let bytes = std::fs::read(Scratch::home_in(project).join(MEMORY)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

fn remember(project: &Project, prints: &BTreeMap<String, u64>) {
    let (home, bytes) = (Scratch::home_in(project), serde_json::to_vec(prints).unwrap_or_default());
    // A project that has gone elsewhere must not get a folder in its old place.
    if home.is_dir() {
        let _ = write_atomically(&home.join(MEMORY), &bytes);
    }
}
