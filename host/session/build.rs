//! `include_dir` does not notice files that are added to what it embeds.

fn main() {
    for folder in ["../../abi", "../model", "../test", "../world"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    for folder in ["src/arena", "src/platformer", "prefabs", "assets"] {
        println!("cargo::rerun-if-changed=../../behaviours/{folder}");
    }
}
