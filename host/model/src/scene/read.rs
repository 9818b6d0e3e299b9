//! From text to a scene.

use super::keys::{ENTITY_KEYS, SCENE_KEYS, SCRIPT_KEYS};
use super::slots::Slots;
use super::{Block, Entity, FORMAT, MAX_ENTITIES, Scene, Script, split};
use crate::built_ins::{BuiltIns, Components, Slot};
use crate::component::{BuiltIn, Pose};
use crate::diagnostic::{Diagnostic, line_at, not_among};
use crate::value::{Table, Value, with_plain_line_ends};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;
use toml_edit::{Document, Item, TableLike};

/// Some consecutive entities of a file, or else the byte at which the first bad one starts, and its flaw.
pub struct Share(Result<Vec<Arc<Block>>, (usize, Flaw)>);

/// A cause, and the byte of the block that it is about.
pub(super) type Flaw = (usize, String);

impl Scene {
    /// Reads the text of a scene file. `name` is what messages call it.
    pub fn parse(text: &str, name: &str) -> Result<Self, Diagnostic> {
        Self::parse_in_shares(text, name, |count, read| vec![read(0..count)])
    }

    /// The same for a caller that has threads. `share_out` gets the number of entities, and has them all read, in order.
    pub fn parse_in_shares(
        text: &str,
        name: &str,
        share_out: impl FnOnce(usize, &(dyn Fn(Range<usize>) -> Share + Sync)) -> Vec<Share>,
    ) -> Result<Self, Diagnostic> {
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

        let read = |index: usize| {
            let source = &text[starts[index]..starts.get(index + 1).copied().unwrap_or(text.len())];
            let (entity, may_have_unknown_keys) =
                read_and_check(source).map_err(|flaw| (starts[index], flaw))?;
            Ok(Arc::new(Block {
                entity,
                source: source.into(),
                patched: None,
                may_have_unknown_keys,
            }))
        };
        let mut blocks = Slots::default();
        for Share(share) in share_out(starts.len(), &|range| Share(range.map(read).collect())) {
            for block in share.map_err(|(start, flaw)| located(start, flaw))? {
                blocks.push(block);
            }
        }
        let scene = Self::unchecked(head.into(), blocks);
        scene.check_links().map_err(|(position, key, cause)| {
            let offset =
                parse_toml(&scene.blocks[position].source).map_or(0, |it| offset_in(&it, &[key]));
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
    read_and_check(source).map(|(entity, _)| entity)
}

/// Also says whether it has unknown keys.
fn read_and_check(source: &str) -> Result<(Entity, bool), Flaw> {
    // A flaw's offset is into the text as it is, so that is read first.
    let document = parse_toml(source)?;
    let mut entity = read_entity(&document)?;
    let has_long_string = || source.contains("'''") || source.contains("\"\"\"");
    if source.contains('\r') && has_long_string() {
        let plain = with_plain_line_ends(source);
        entity =
            parse_toml(&plain).and_then(|it| read_entity(&it)).map_err(|(_, cause)| (0, cause))?;
    }
    Ok((entity, !unknown_keys_in(&document).is_empty()))
}

fn read_entity(document: &Document<&str>) -> Result<Entity, Flaw> {
    let item = &document["entity"][0];
    let keys = Keys::of(item, "an entity")?;
    let id = keys.text("id")?.ok_or_else(|| flaw(item, "this entity needs an `id = \"…\"`"))?;
    if id.is_empty() || id.contains(['#', '/']) {
        return Err(flaw(&item["id"], "an `id` cannot be empty, or hold `#` or `/`"));
    }
    let mut built_ins = Components::default();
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
        built_ins: built_ins.into(),
        prefab: keys.text("prefab")?,
        overrides: keys.table("overrides")?,
        scripts: item.get("script").map_or(Ok(Vec::new()), read_scripts)?,
    })
}

fn read_scripts(list: &Item) -> Result<Vec<Script>, Flaw> {
    if !list.is_array_of_tables() && !list.is_array() {
        return Err(flaw(list, "start each script with `[[entity.script]]`, in double brackets"));
    }
    let (mut scripts, mut names) = (Vec::with_capacity(1), BTreeSet::new());
    for item in (0..).map_while(|index: usize| list.get(index)) {
        let keys = Keys::of(item, "a script")?;
        let behaviour = keys.text("behaviour")?;
        let behaviour =
            behaviour.ok_or_else(|| flaw(item, "this script needs a `behaviour = \"…\"`"))?;
        if !names.insert(item["behaviour"].as_str()) {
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
pub(super) fn offset_in(document: &Document<&str>, keys: &[&str]) -> usize {
    let mut item = &document["entity"][0];
    for key in keys {
        match item.get(key).or_else(|| item.get(key.parse::<usize>().ok()?)) {
            Some(inner) => item = inner,
            None => break,
        }
    }
    start_of(item)
}

/// Where each is, and a message about it.
pub(super) fn unknown_keys_in(document: &Document<&str>) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    let mut look = |item: Option<&Item>,
                    what: &dyn Display,
                    known: &mut dyn FnMut() -> Vec<&'static str>| {
        let Some(table) = item.and_then(Item::as_table_like) else { return };
        let known = known();
        for (key, item) in table.iter().filter(|(key, _)| !known.contains(key)) {
            found.push((start_of(item), not_among(&what.to_string(), key, known.iter().copied())));
        }
    };
    look(Some(document.as_item()), &"a scene", &mut || SCENE_KEYS.to_vec());
    let entity = document.get("entity").and_then(|list| list.get(0));
    let built_ins = BuiltIns::default();
    look(entity, &"an entity", &mut || [ENTITY_KEYS, &built_ins.slots().map(Slot::key)].concat());
    for slot in built_ins.slots() {
        let Some(members) = slot.members() else { continue };
        let part = entity.and_then(|entity| entity.get(slot.key()));
        look(part, &format_args!("a {}", slot.key()), &mut || {
            members.iter().map(|it| it.name.as_str()).collect()
        });
    }
    for script in (0..).map_while(|index: usize| entity?.get("script")?.get(index)) {
        look(Some(script), &"a script", &mut || SCRIPT_KEYS.to_vec());
    }
    found
}
