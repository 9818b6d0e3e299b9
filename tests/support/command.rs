use serde_json::Value as Json;
use std::path::Path;
use std::process::Command;

/// The exit status, stdout and stderr.
pub fn output_of(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// What comes of running `rekindle` in a folder.
pub fn outcome(folder: &Path, arguments: &str) -> (i32, String, String) {
    output_of(super::rekindle().args(arguments.split(' ')).current_dir(folder))
}

#[track_caller]
pub fn final_world(folder: &Path, arguments: &str) -> Json {
    let (status, stdout, stderr) = outcome(folder, arguments);
    assert_eq!(status, 0, "{stderr}");
    serde_json::from_str(&stdout).unwrap()
}
