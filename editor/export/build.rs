//! Tells the crate which machine it is for, and has it notice files that are added to what it embeds.

fn main() -> Result<(), std::env::VarError> {
    println!("cargo::rustc-env=OWN_TRIPLE={}", std::env::var("TARGET")?);
    for folder in include_str!("src/sources.rs").lines().filter_map(embedded_folder) {
        println!("cargo::rerun-if-changed=../../{folder}");
    }
    Ok(())
}

fn embedded_folder(line: &str) -> Option<&str> {
    line.split_once("$CARGO_MANIFEST_DIR/../../")?.1.split('"').next()
}
