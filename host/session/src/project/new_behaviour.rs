use super::{Project, write_atomically};
use heck::{ToSnakeCase, ToUpperCamelCase};
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

/// Names that the new file itself uses, and the keywords that a module could be named after.
const UNUSABLE: &str = "behaviour ctx field lib main rekindle std core abstract as async await become \
    box break const continue crate do dyn else enum extern false final fn for gen if impl in let loop \
    macro match mod move mut override priv pub ref return self static struct super trait true try \
    type typeof unsafe unsized use virtual where while yield";

impl Project {
    /// Writes a behaviour's file beside `src/lib.rs`, and adds its `mod` line. Returns the file.
    pub fn add_behaviour(&self, name: &str) -> Result<PathBuf, String> {
        let (name, module) = (name.to_upper_camel_case(), name.to_snake_case());
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) || !name.is_ascii() {
            return Err(
                "a behaviour's name starts with a letter, and has only ASCII letters and digits"
                    .into(),
            );
        }
        if UNUSABLE.split_whitespace().any(|word| word == module)
            || rekindle_model::component::built_in_schema().behaviour(&name).is_some()
        {
            return Err(format!("`{name}` is reserved: choose another name"));
        }
        let (root, file) =
            (self.root.join("src/lib.rs"), self.root.join(format!("src/{module}.rs")));
        let failed =
            |path: &PathBuf, error| format!("cannot add to {}: {error}", self.display(path));
        let source = fs::read_to_string(&root).map_err(|error| failed(&root, error))?;
        let written =
            File::create_new(&file).and_then(|mut it| it.write_all(template(&name).as_bytes()));
        written.map_err(|error| failed(&file, error))?;
        write_atomically(&root, with_module(&source, &module).as_bytes())
            .map_err(|it| failed(&root, it))?;
        Ok(file)
    }
}

fn template(name: &str) -> String {
    format!(
        "use rekindle::prelude::*;

#[behaviour]
pub struct {name} {{
    /// Metres per second.
    #[field(default = 1.0)]
    pub speed: f32,
}}

impl Behaviour for {name} {{
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {{
        ctx.translate(ctx.transform().forward() * self.speed * dt);
    }}
}}
"
    )
}

/// The line goes after the last that sorts before it, or else at the end: never between an
/// attribute and its item.
fn with_module(source: &str, module: &str) -> String {
    let line_end = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let new = format!("mod {module};{line_end}");
    let mut lines: Vec<&str> = source.split_inclusive('\n').collect();
    let modules = || {
        lines.iter().enumerate().filter(|(_, it)| {
            it.starts_with("mod ") && it.ends_with(&new[new.len() - line_end.len() - 1..])
        })
    };
    let after = modules().rfind(|(_, line)| **line < new.as_str()).map(|(index, _)| index + 1);
    let is_bare = |index: &usize| *index == 0 || lines[index - 1].trim().is_empty();
    match after.or(modules().next().map(|(index, _)| index).filter(is_bare)) {
        Some(index) => lines.insert(index, &new),
        None => lines.extend([line_end, &new]),
    }
    lines.concat()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_mod_line_joins_the_others_and_steals_no_attribute() {
        for (before, after) in [
            ("mod a;\nmod z;\n", "mod a;\nmod m;\nmod z;\n"),
            ("//! Doc\r\n\r\nmod z;\r\n", "//! Doc\r\n\r\nmod m;\r\nmod z;\r\n"),
            ("#[cfg(test)]\nmod tests;", "#[cfg(test)]\nmod tests;\nmod m;\n"),
        ] {
            assert_eq!(super::with_module(before, "m"), after);
        }
    }
}
