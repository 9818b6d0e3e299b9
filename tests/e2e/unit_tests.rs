//! `cargo test` in a user's project, with nothing but the copy of the SDK that it carries.

use crate::assert_says;
use crate::support::*;
use std::process::Command;

/// Projects share the sample's target folder, where `tests/run` builds the same physics engine.
fn cargo_test(project: &Project) -> (i32, String) {
    project.write("Cargo.lock", include_str!("../../behaviours/Cargo.lock"));
    let mut cargo = Command::new("cargo");
    cargo.args(["test", "--target-dir"]).arg(checkout().join("behaviours/target"));
    let (status, stdout, stderr) =
        output_of(cargo.env("RUST_BACKTRACE", "0").current_dir(&project.root));
    (status, stdout + &stderr)
}

#[test]
fn a_new_or_upgraded_project_has_unit_tests_that_fail_at_the_users_line() {
    let outer = Project::empty();
    outcome(&outer.root, "new game");
    let project = Project::at(outer.path("game"));
    let (status, output) = cargo_test(&project);
    assert!(status == 0 && output.contains("1 passed") && !output.contains("warning"), "{output}");

    // As the first release made it, and then saved on Windows.
    let line = "[dev-dependencies]\nrekindle-test = { path = \"rekindle-sdk/test\" }\n";
    let old = project.read("Cargo.toml").replace(line, "").replace('\n', "\r\n");
    project.write("Cargo.toml", &old);
    std::fs::remove_dir_all(project.path("rekindle-sdk")).unwrap();
    let archive = checkout().join("tests/compatibility/1/sdk.tar.gz");
    run(Command::new("tar").arg("-xzf").arg(archive).current_dir(&project.root));
    assert_says!(outcome(&project.root, "upgrade").1, "Added rekindle-test");
    assert_eq!(project.read("Cargo.toml"), format!("{old}\r\n{}", line.replace('\n', "\r\n")));
    assert!(!outcome(&project.root, "upgrade").1.contains("Added"));

    project.replace(
        "src/spinner.rs",
        "self.turned +=",
        "assert!(ctx.frame() < 7, \"dizzy\");\nself.turned +=",
    );
    let source = project.read("src/spinner.rs");
    let place = |text| {
        format!(
            "panicked at src/spinner.rs:{}:",
            1 + source.lines().position(|it| it.contains(text)).unwrap()
        )
    };
    let (status, output) = cargo_test(&project);
    assert_ne!(status, 0);
    for expected in
        [&place("dizzy"), &place("world.step"), "panic in Spinner on `cube` at tick 7: dizzy"]
    {
        assert_says!(output, expected);
    }
    assert!(!output.contains("panicked at rekindle-sdk"), "{output}");
}

#[test]
fn upgrade_follows_a_copy_of_the_sdk_that_projects_share() {
    let outer = Project::empty();
    outcome(&outer.root, "new game");
    let project = Project::at(outer.path("game"));
    std::fs::rename(project.path("rekindle-sdk"), outer.path("rekindle-sdk")).unwrap();
    std::fs::remove_dir_all(outer.path("rekindle-sdk/test")).unwrap();
    project.replace("Cargo.toml", "rekindle-test = { path = \"rekindle-sdk/test\" }", "");
    project.replace("Cargo.toml", "rekindle-sdk/sdk", "../rekindle-sdk/sdk");
    assert_eq!(outcome(&project.root, "upgrade").0, 0);
    assert!(!project.path("rekindle-sdk").exists());
    let (status, output) = cargo_test(&project);
    assert!(status == 0 && output.contains("1 passed"), "{output}");
}
