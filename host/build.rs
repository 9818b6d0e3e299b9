//! `include_dir` does not notice files that are added to what it embeds.

fn main() {
    println!("cargo::rerun-if-changed=../abi");
    for folder in ["src/arena", "prefabs", "assets/sounds", "assets/sprites"] {
        println!("cargo::rerun-if-changed=../behaviours/{folder}");
    }
}
