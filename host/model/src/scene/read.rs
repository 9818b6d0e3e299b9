//! From text to a scene.

use super::{Block, Entity, FORMAT, MAX_ENTITIES, Scene, Script, split};
use crate::built_ins::BuiltIns;
use crate::component::{BuiltIn, Pose};
use crate::diagnostic::{Diagnostic, line_at};
use crate::value::{Table, Value, with_plain_line_ends};
use std::sync::Arc;
use toml_edit::{Document, Item, TableLike};

/// A cause, and the byte of the block that it is about.
pub(super) type Flaw = (usize, String);

impl Scene {
    /// Reads the text of a scene file. `name` is what messages call it.
    pub fn parse(text: &str, name: &str) -> Result<Self, Diagnostic> {
        let located = |start: usize, (offset, cause): Flaw| {
            let (offset, cause) = merge_marker(text).unwrap_or((start + offset, cause));
            let line = line_at(text.as_bytes(), offset);
            let hint = text.lines().nth(line as usize - 1).and_then(lookalike).unwrap_or_default();
            Diagnostic::error_in(name, Some(line), cause + hint)
        };
        let starts: Vec<usize> = split::block_starts(text).take(MAX_ENTITIES + 1).collect();
        if let Some(&start) = starts.get(MAX_ENTITIES) {
            let cause = format!("a scene holds at most {MAX_ENTITIES} entities");
            return Err(located(start, (0, cause)));
        }
        let head = &text[..starts.first().copied().unwrap_or(text.len())];
        check_head(head).map_err(|flaw| located(0, flaw))?;

        let mut blocks = Vec::with_capacity(starts.len());
        for (index, &start) in starts.iter().enumerate() {
            let source = &text[start..starts.get(index + 1).copied().unwrap_or(text.len())];
            let entity = read_block(source).map_err(|flaw| located(start, flaw))?;
            blocks.push(Arc::new(Block { entity, source: source.into(), patched: None }));
        }
        let mut scene = Self { head: head.into(), blocks, positions: Arc::default() };
        scene.link().map_err(|(position, key, cause)| {
            let offset = offset_of(&scene.blocks[position].source, &[key]);
            located(starts[position], (offset, cause))
        })?;
        Ok(scene)
    }
}

/// The parser stumbles over a conflict somewhere near it, and with an unhelpful message.
fn merge_marker(text: &str) -> Option<Flaw> {
    let mut markers = text.match_indices("<<<<<<<").map(|(offset, _)| offset);
    let offset = markers.find(|&offset| offset == 0 || text[..offset].ends_with('\n'))?;
    Some((offset, "a merge conflict starts here: keep one side and remove the markers".into()))
}

/// What word processors and web pages put in, and nobody can see.
fn lookalike(line: &str) -> Option<&'static str> {
    line.chars().find_map(|character| match character {
        '\u{a0}' => Some(" (this line has a no-break space: type a plain one)"),
        '“' | '”' | '‘' | '’' => Some(" (this line has curly quotes: type straight ones)"),
        '\r' => Some(" (save the file with LF or CRLF line ends)"),
        _ => None,
    })
}

pub(super) fn parse_toml(text: &str) -> Result<Document<&str>, Flaw> {
    Document::parse(text)
        .map_err(|error| (error.span().map_or(0, |span| span.start), error.message().to_owned()))
}

pub(super) fn check_head(head: &str) -> Result<(), Flaw> {
    let document = parse_toml(head)?;
    if let Some(entity) = document.get("entity") {
        return Err(flaw(entity, "start each entity with `[[entity]]`, in double brackets"));
    }
    let Some(format) = document.get("format") else { return Ok(()) };
    match Value::from_toml(format).as_f64() {
        Some(version) if version == FORMAT as f64 => Ok(()),
        Some(version) if version > FORMAT as f64 => Err(flaw(
            format,
            &format!(
                "format {version} is newer than this Rekindle reads ({FORMAT}): update Rekindle"
            ),
        )),
        _ => Err(flaw(format, &format!("`format` must be the number {FORMAT}"))),
    }
}

pub(super) fn read_block(source: &str) -> Result<Entity, Flaw> {
    // A flaw's offset is into the text as it is, so that is read first.
    let entity = read_entity(source)?;
    let has_long_string = || source.contains("'''") || source.contains("\"\"\"");
    if source.contains('\r') && has_long_string() {
        return read_entity(&with_plain_line_ends(source)).map_err(|(_, cause)| (0, cause));
    }
    Ok(entity)
}

fn read_entity(source: &str) -> Result<Entity, Flaw> {
    let document = parse_toml(source)?;
    let item = &document["entity"][0];
    let keys = Keys::of(item, "an entity")?;
    let id = keys.text("id")?.ok_or_else(|| flaw(item, "this entity needs an `id = \"…\"`"))?;
    if id.is_empty() || id.contains(['#', '/']) {
        return Err(flaw(&item["id"], "an `id` cannot be empty, or hold `#` or `/`"));
    }
    let mut built_ins = BuiltIns::default();
    for slot in built_ins.slots_mut() {
        let Some(part) = item.get(slot.key()) else { continue };
        let at_fault =
            |field: Option<String>| field.and_then(|field| part.get(field)).unwrap_or(part);
        // A table whose only key is `none` is still a table here.
        let table = part.as_table_like().map(|it| Value::Table(Table::from_toml(it)));
        slot.put(Some(&table.unwrap_or_else(|| Value::from_toml(part))))
            .map_err(|(field, cause)| flaw(at_fault(field), &cause))?;
    }
    Ok(Entity {
        id,
        name: keys.text("name")?,
        parent: keys.text("parent")?,
        active: keys.switch("active")?,
        pose: keys.pose()?,
        built_ins,
        prefab: keys.text("prefab")?,
        overrides: keys.table("overrides")?,
        scripts: item.get("script").map_or(Ok(Vec::new()), read_scripts)?,
    })
}

fn read_scripts(list: &Item) -> Result<Vec<Script>, Flaw> {
    if !list.is_array_of_tables() && !list.is_array() {
        return Err(flaw(list, "start each script with `[[entity.script]]`, in double brackets"));
    }
    let mut scripts: Vec<Script> = Vec::new();
    for item in (0..).map_while(|index: usize| list.get(index)) {
        let keys = Keys::of(item, "a script")?;
        let behaviour = keys.text("behaviour")?;
        let behaviour =
            behaviour.ok_or_else(|| flaw(item, "this script needs a `behaviour = \"…\"`"))?;
        if scripts.iter().any(|script| script.behaviour == behaviour) {
            return Err(flaw(item, &format!("this entity already has a `{behaviour}` script")));
        }
        let fields = keys.table("fields")?;
        scripts.push(Script { behaviour, enabled: keys.switch("enabled")?, fields });
    }
    scripts.shrink_to_fit();
    Ok(scripts)
}

struct Keys<'a>(&'a dyn TableLike);

impl<'a> Keys<'a> {
    fn of(item: &'a Item, what: &str) -> Result<Self, Flaw> {
        let table = item.as_table_like().map(Self);
        table
            .ok_or_else(|| flaw(item, &format!("{what} must be a table, like `{{ key = value }}`")))
    }

    fn text(&self, key: &str) -> Result<Option<String>, Flaw> {
        let read = |item: &Item| {
            let text = item.as_str().map(str::to_owned);
            text.ok_or_else(|| flaw(item, &format!("`{key}` must be a string, in quotes")))
        };
        self.0.get(key).map(read).transpose()
    }

    fn table(&self, key: &str) -> Result<Table, Flaw> {
        let inner = self.0.get(key).map(|item| Keys::of(item, &format!("`{key}`")));
        Ok(inner.transpose()?.map(|keys| Table::from_toml(keys.0)).unwrap_or_default())
    }

    fn switch(&self, key: &str) -> Result<bool, Flaw> {
        let Some(item) = self.0.get(key) else { return Ok(true) };
        item.as_bool().ok_or_else(|| flaw(item, &format!("`{key}` must be true or false")))
    }

    fn pose(&self) -> Result<Pose, Flaw> {
        let names = Pose::described().fields.iter().map(|field| &field.name);
        let given =
            names.filter_map(|name| Some((name.clone(), Value::from_toml(self.0.get(name)?))));
        Pose::from_table(&given.collect()).map_err(|misfit| {
            flaw(self.0.get(&misfit.path.field).unwrap_or(&Item::None), &misfit.to_string())
        })
    }
}

fn flaw(item: &Item, cause: &str) -> Flaw {
    (start_of(item), cause.to_owned())
}

pub(super) fn start_of(item: &Item) -> usize {
    let first_child = || item.as_table_like()?.iter().next().map(|(_, child)| start_of(child));
    item.span().map(|span| span.start).or_else(first_child).unwrap_or_default()
}

/// Where the entity's item under `keys` is in its block, or else the nearest one around it. A
/// number indexes a list.
pub(super) fn offset_of(source: &str, keys: &[&str]) -> usize {
    let Ok(document) = parse_toml(source) else { return 0 };
    let mut item = &document["entity"][0];
    for key in keys {
        match item.get(key).or_else(|| item.get(key.parse::<usize>().ok()?)) {
            Some(inner) => item = inner,
            None => break,
        }
    }
    start_of(item)
}
