//! What a game is exported for.

use std::str::FromStr;

const OWN: &str = env!("OWN_TRIPLE");
const WEB: &str = "wasm32-unknown-unknown";
const LINUX: &str = if cfg!(target_os = "linux") { OWN } else { "x86_64-unknown-linux-gnu" };
/// The one that links on any system.
const WINDOWS: &str = if cfg!(windows) { OWN } else { "x86_64-pc-windows-gnu" };

/// By default, this system.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub(crate) triple: String,
}

impl Default for Target {
    fn default() -> Self {
        Self { triple: OWN.into() }
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let is_triple = name.split('-').count() >= 3
            && name.starts_with(|it: char| it.is_ascii_lowercase())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
        let is_desktop =
            ["-windows-", "-linux-", "-apple-darwin"].iter().any(|it| name.contains(it))
                && !name.contains("android");
        let triple = match name {
            "linux" => LINUX,
            "windows" => WINDOWS,
            "web" | WEB => WEB,
            triple if triple == OWN || is_triple && is_desktop => triple,
            _ => {
                return Err(
                    "name `linux`, `windows`, `web`, or Rust's triple for a desktop, such as `aarch64-apple-darwin`".into()
                );
            }
        };
        Ok(Self { triple: triple.into() })
    }
}

impl Target {
    /// Whether Rekindle itself runs on it.
    pub fn is_own(&self) -> bool {
        self.triple == OWN
    }

    pub(crate) fn is_web(&self) -> bool {
        self.triple == WEB
    }

    fn is_windows(&self) -> bool {
        self.triple.contains("-windows-")
    }

    pub(crate) fn executable(&self, name: &str) -> String {
        format!("{name}{}", if self.is_windows() { ".exe" } else { "" })
    }

    pub(crate) fn library(&self, name: &str) -> String {
        let prefix = if self.is_windows() || self.is_web() { "" } else { "lib" };
        format!("{prefix}{}.{}", name.replace('-', "_"), self.library_extension())
    }

    pub(crate) fn library_extension(&self) -> &'static str {
        match () {
            () if self.is_web() => "wasm",
            () if self.is_windows() => "dll",
            () if self.triple.contains("-apple-") => "dylib",
            () => "so",
        }
    }

    /// What to install, if that is why cargo has said this.
    pub(crate) fn remedy(&self, complaint: &str) -> Option<String> {
        let triple = &self.triple;
        let lacks_std = ["`core`", "`std`"]
            .iter()
            .any(|it| complaint.contains(&format!("can't find crate for {it}")));
        let is_missing_tool = |line: &str| {
            line.contains("linker `") && line.contains("` not found")
                || line.contains("failed to find tool")
                || line.contains("error calling dlltool")
        };
        if lacks_std {
            Some(format!(
                "Rust's standard library for {triple} is missing: run `rustup target add {triple}`"
            ))
        } else if !complaint.lines().any(is_missing_tool) {
            None
        } else if triple == "x86_64-pc-windows-gnu" {
            Some("MinGW's C compiler is missing: run `sudo apt-get install gcc-mingw-w64-x86-64` on Debian or Ubuntu, \
                `sudo dnf install mingw64-gcc` on Fedora, or `brew install mingw-w64` on macOS".into())
        } else {
            Some(format!(
                "there is no C compiler or linker for {triple}: install one, and name it as `target.{triple}.linker` in ~/.cargo/config.toml"
            ))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_a_name_or_the_triple_of_a_system_that_can_play() {
        let files = |name: &str| {
            name.parse().map(|it: Target| [it.executable("a-b"), it.library("a-b")].join(" "))
        };
        assert_eq!(files("linux").unwrap(), "a-b liba_b.so");
        assert_eq!(files("windows").unwrap(), "a-b.exe a_b.dll");
        assert_eq!(files("x86_64-pc-windows-msvc").unwrap(), "a-b.exe a_b.dll");
        assert_eq!(files("aarch64-apple-darwin").unwrap(), "a-b liba_b.dylib");
        assert_eq!(files("aarch64-unknown-linux-gnu").unwrap(), "a-b liba_b.so");
        assert_eq!("web".parse::<Target>(), WEB.parse());
        for name in
            ["", "Windows", "wasm32-wasip1", "../a-linux-b", "--a-linux-b", "aarch64-linux-android"]
        {
            assert!(files(name).is_err(), "{name}");
        }
    }
}
