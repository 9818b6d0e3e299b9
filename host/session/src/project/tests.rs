//! Making, copying and exporting a project never harm a user's file.

use super::{Project, Template, create};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use tempfile::TempDir;

/// A project in `game/`, with room beside it.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("game/Cargo.toml", "[package]\nname = \"game\"\n");
        for file in ["program", "game/scenes/main.toml", "game/assets/deep/a.txt"] {
            desk.write(file, "the game's");
        }
        desk
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn link(&self, link: &str, target: &str) {
        symlink(self.path(target), self.path(link)).unwrap();
    }

    fn export(&self, out: &str, used: &[&str]) -> Result<(), String> {
        let (project, program) = (Project::open(&self.path("game")).unwrap(), self.path("program"));
        let used = used.iter().map(|path| path.to_string()).collect();
        let mut files = project.content(&used).map_err(|it| it.to_string())?;
        files.extend(
            [project.package_name().unwrap(), "libgame.so".into()]
                .map(|name| (name, program.clone())),
        );
        project.export(&self.path(out), &files, Some("libgame.so")).map_err(|it| it.to_string())
    }

    #[track_caller]
    fn refuses(&self, out: &str, cause: &str) {
        let refusal = self.export(out, &[]).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_folder_is_judged_by_where_its_path_leads() {
    let desk = Desk::new();
    desk.write("other/scenes/main.toml", "mine");
    desk.write("art/b.txt", "");
    desk.link("game/assets/art", "art");
    desk.link("shortcut", "game/assets/deep");
    desk.link("dangling", "nowhere");
    for out in ["other", "typo/../other", "typo/../game", "shortcut/..", "program"] {
        desk.refuses(out, "neither an empty folder nor an earlier export");
    }
    for out in ["typo/../game/assets/out", "shortcut/../out", "art/out", "game/mods"] {
        desk.refuses(out, "among the files to export");
    }
    desk.refuses("dangling", "dangling is a link to nothing");
    assert_eq!(desk.read("other/scenes/main.toml"), "mine");

    desk.export("typo/../dist", &[]).unwrap();
    assert!(desk.path("dist/assets/art/b.txt").is_file() && !desk.path("typo").exists());
    desk.link("game/assets/back.txt", "dist/assets/art/b.txt");
    desk.refuses("dist", "among the files to export");
}

#[test]
fn exporting_again_reaches_through_no_link_and_replaces_no_other_game() {
    let desk = Desk::new();
    desk.export("dist", &[]).unwrap();
    fs::rename(desk.path("dist/assets"), desk.path("kept")).unwrap();
    desk.link("dist/assets", "kept");
    desk.refuses("dist", "assets is in the way");
    fs::remove_dir_all(desk.path("game/assets")).unwrap();
    desk.refuses("dist", "assets is in the way");
    assert_eq!(desk.read("kept/deep/a.txt"), "the game's");

    desk.write("game/Cargo.toml", "[package]\nname = \"sequel\"\n");
    desk.refuses("dist", "it holds another game, `game`");
}

#[test]
fn a_file_and_a_folder_can_swap_places_unless_the_user_added_to_it() {
    let desk = Desk::new();
    desk.export("dist", &[]).unwrap();
    fs::remove_dir_all(desk.path("game/assets/deep")).unwrap();
    desk.write("game/assets/deep", "a file");
    desk.write("dist/assets/deep/mine.txt", "mine");
    desk.refuses("dist", "assets/deep is in the way");
    fs::remove_file(desk.path("dist/assets/deep/mine.txt")).unwrap();
    desk.export("dist", &[]).unwrap();
    assert_eq!(desk.read("dist/assets/deep"), "a file");

    fs::remove_file(desk.path("game/assets/deep")).unwrap();
    desk.write("game/assets/deep/a.txt", "in a folder");
    desk.export("dist", &[]).unwrap();
    desk.write("dist/prefabs", "mine");
    desk.write("game/prefabs/a.toml", "");
    desk.refuses("dist", "prefabs is in the way");
    assert_eq!(desk.read("dist/assets/deep/a.txt"), "in a folder");
}

#[test]
fn a_file_that_cannot_come_along_is_named() {
    let desk = Desk::new();
    desk.write("game/assets/.old/a.txt", "");
    let refusal = desk.export("dist", &["assets/.old/a.txt"]).unwrap_err();
    assert!(refusal.contains("start with a dot"), "{refusal}");
    // Emacs locks a file so.
    desk.link("game/assets/.#a.txt", "nowhere");
    desk.export("dist", &[]).unwrap();
    for (target, cause) in [("nowhere", "nothing"), ("game/assets", "a folder that holds it")] {
        desk.link("game/assets/odd", target);
        desk.refuses("dist", &format!("assets/odd: it links to {cause}"));
        fs::remove_file(desk.path("game/assets/odd")).unwrap();
    }
}

#[test]
fn no_project_is_made_or_copied_into_a_full_folder_by_a_detour() {
    let desk = Desk::new();
    desk.write("other/Cargo.toml", "mine");
    let (game, detour) = (Project::open(&desk.path("game")).unwrap(), desk.path("typo/../other"));
    for outcome in [create(&detour, Template::Plain), game.copy_to(&detour)] {
        assert!(outcome.unwrap_err().to_string().contains("the folder is not empty"));
    }
    assert_eq!(desk.read("other/Cargo.toml"), "mine");
}
