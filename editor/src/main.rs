//! The `rekindle` executable.

fn main() -> std::process::ExitCode {
    rekindle_editor::main()
}
