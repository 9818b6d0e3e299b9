//! `include_dir` does not notice files that are added to what it embeds.

fn main() {
    println!("cargo::rerun-if-changed=../abi");
    println!("cargo::rerun-if-changed=template");
}
