//! Where a project's files go when some are moved or deleted.

use std::collections::BTreeMap;

/// Files and folders by their paths, each with its new one, or `None` if it is deleted.
#[derive(Clone, Debug, Default)]
pub struct Relocation(BTreeMap<String, Option<String>>);

/// What becomes of one path.
#[derive(Debug, PartialEq)]
pub enum Fate {
    Stays,
    Moves(String),
    Goes,
}

impl Relocation {
    pub fn of_moves<'a>(moves: impl IntoIterator<Item = (&'a String, &'a String)>) -> Self {
        Self(moves.into_iter().map(|(from, to)| (from.clone(), Some(to.clone()))).collect())
    }

    pub fn of_deleting(paths: &[String]) -> Self {
        Self(paths.iter().map(|path| (path.clone(), None)).collect())
    }

    /// The paths that it is about.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn fate_of(&self, path: &str) -> Fate {
        let path = path.strip_prefix("./").unwrap_or(path);
        let mut ends = path.match_indices('/').map(|it| it.0).chain([path.len()]);
        match ends.find_map(|end| Some((self.0.get(&path[..end])?, &path[end..]))) {
            Some((Some(to), rest)) => Fate::Moves(format!("{to}{rest}")),
            Some((None, _)) => Fate::Goes,
            None => Fate::Stays,
        }
    }

    /// The path that it has afterwards, or had if it is deleted.
    pub fn place_of(&self, path: &str) -> String {
        match self.fate_of(path) {
            Fate::Moves(to) => to,
            _ => path.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_takes_its_files_along_and_not_those_that_only_begin_alike() {
        let relocation = Relocation::of_moves([(&"assets/kit".into(), &"assets/a/b".into())]);
        for (path, place) in [
            ("assets/kit/x/y.png", "assets/a/b/x/y.png"),
            ("./assets/kit/y.png", "assets/a/b/y.png"),
            ("assets/kit", "assets/a/b"),
            ("assets/kitchen.png", "assets/kitchen.png"),
            ("assets/old/assets/kit/y.png", "assets/old/assets/kit/y.png"),
        ] {
            assert_eq!(relocation.place_of(path), place);
        }
    }
}
