//! From what a game has noted of a change to what the user is told.

use crate::api::explanation::{Cause, Explanation};
use crate::history::{Entry, Script};
use crate::project::Project;
use crate::text_file::read_text;
use rekindle_model::schema::Schema;
use rekindle_world::{HookCall, Pin, Write, Writer};

/// `log` has what was done from outside around then, and `schema` is that of the build that ran.
pub(crate) fn explain(
    of: Pin,
    write: Write,
    log: &[Entry],
    schema: &Schema,
    project: &Project,
) -> Explanation {
    let Write { frame, before, after, writer } = write;
    let (mut hook, mut source) = (None, None);
    let cause = match writer {
        Writer::Hook(call) => {
            source = source_of(&call, schema, project);
            hook = Some(*call);
            Cause::Script
        }
        Writer::Operation(operation) => {
            let entry = log
                .iter()
                .rfind(|it| it.frame == frame && Some(&it.operation) == operation.as_deref());
            match entry.filter(|it| it.is_scripted).map(|it| &it.script) {
                None | Some(Some(Script::Restart)) => Cause::Edit,
                Some(None) => Cause::Mod,
                Some(Some(Script::Mod(path))) => {
                    source = Some((path.to_string(), 1));
                    Cause::Mod
                }
            }
        }
        Writer::Physics => Cause::Physics,
        Writer::Animation => Cause::Animation,
        Writer::Scene => Cause::Scene,
        Writer::Removal => Cause::Removal,
        Writer::Engine => Cause::Engine,
    };
    Explanation {
        of,
        frame,
        before,
        after,
        cause,
        hook,
        source,
        warning: None,
        earlier: Vec::new(),
    }
}

/// The hook's line if the behaviour's file has it today, and else that of the behaviour.
fn source_of(call: &HookCall, schema: &Schema, project: &Project) -> Option<(String, u32)> {
    let behaviour = schema.behaviour(&call.behaviour).filter(|it| !it.file.is_empty())?;
    let text =
        project.source_file(&behaviour.file).and_then(|it| read_text(&it, &behaviour.file).ok());
    let line = text.and_then(|it| {
        line_of(&it, &call.behaviour, call.function.as_deref().unwrap_or(&call.hook))
    });
    Some((behaviour.file.clone(), line.unwrap_or(behaviour.line)))
}

/// That of a method of the behaviour, or else of the only function of that name.
fn line_of(text: &str, behaviour: &str, function: &str) -> Option<u32> {
    let (mut is_inside, mut found) = (false, Vec::new());
    for (line, number) in text.lines().zip(1..) {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<&str> = code
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|it| !it.is_empty())
            .collect();
        if words.first() == Some(&"impl") {
            is_inside = words.contains(&behaviour);
        }
        if words.windows(2).any(|it| it == ["fn", function.rsplit("::").next().unwrap_or(function)])
        {
            found.push((is_inside, number));
        }
    }
    found.iter().find(|it| it.0 || found.len() == 1).map(|it| it.1)
}
