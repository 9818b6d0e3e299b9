//! Gives each script an instance in a library, and carries its values over.

use super::entities::Entities;
use super::{Script, State};
use crate::library::{Failure, Instance, Library};
use crate::schema::unused_parts;
use crate::schema::{Behaviour, Migration, MigrationKind, Past, Plan, Precision, Schema, Type};
use crate::value::Value;
use std::collections::{BTreeMap, HashMap};

/// Binds every script, whose fields were saved under `from`. Returns what became orphans.
pub(super) fn bind_all(
    state: &mut State,
    from: &Schema,
    library: &Library,
) -> Result<Vec<Migration>, Failure> {
    let mut binder = Binder { from, library, entities: &state.entities, orphaned: BTreeMap::new() };
    let mut plans: HashMap<String, Plan<'_>> = HashMap::new();
    for (scripts, entity) in state.scripts.iter_mut().zip(0..) {
        for index in 0..scripts.len() {
            let name = &scripts[index].behaviour;
            if !plans.contains_key(name) {
                plans.insert(name.clone(), Plan::new(from, &library.schema, name));
            }
            let plan = &plans[name];
            let new_name = plan.new.map(|new| &library.schema.behaviours[new].name);
            // A renamed script gives way to one that has the new name already.
            if new_name
                .is_some_and(|new| new != name && scripts.iter().any(|it| it.behaviour == *new))
            {
                let homeless = Plan { old: plan.old, new: None, sources: Vec::new() };
                binder.bind(&mut scripts[index], entity, &homeless)?;
            } else {
                binder.bind(&mut scripts[index], entity, plan)?;
            }
        }
    }
    let migration = |((behaviour, field), what): ((String, String), String)| {
        Migration::new(MigrationKind::Orphaned, &behaviour, Some(&field), &what)
    };
    Ok(binder.orphaned.into_iter().map(migration).collect())
}

struct Binder<'a> {
    from: &'a Schema,
    library: &'a Library,
    entities: &'a Entities,
    /// The first reason for each behaviour and field.
    orphaned: BTreeMap<(String, String), String>,
}

impl Binder<'_> {
    fn bind(&mut self, script: &mut Script, entity: u32, plan: &Plan<'_>) -> Result<(), Failure> {
        let saved = script.saved.take();
        let saved: Vec<&[u8]> = saved.iter().flat_map(|saved| saved.fields()).collect();
        let old = plan.old.filter(|_| !saved.is_empty());
        if let Some(old) = old {
            for (index, field) in plan.dropped() {
                if let Some(value) = self.carry(script, old, index, saved[index]) {
                    script.orphans.insert(&field.name, value);
                    self.note(&old.name, &field.name, "is kept as an orphan");
                }
            }
        }
        let Some(new) = plan.new else { return Ok(()) };
        let (schema, instance) = (&self.library.schema, self.library.create(new, entity)?);
        let new = &schema.behaviours[new];

        for (index, (field, source)) in new.fields.iter().zip(&plan.sources).enumerate() {
            let wanted = match old.zip(*source) {
                Some((old, source)) => {
                    let (bytes, old_name) = (saved[source.field], &old.fields[source.field].name);
                    let may_adopt =
                        schema[field.ty] == Type::Json && script.orphans.get(old_name).is_some();
                    let is_copied = source.same_type
                        && source.same_default
                        && !may_adopt
                        && try_load(self.library, &instance, entity, index, bytes)?.is_ok();
                    let wanted =
                        if is_copied { None } else { self.carry(script, old, source.field, bytes) };
                    if *old_name != field.name {
                        script.given.rename(old_name, &field.name);
                        script.orphans.rename(old_name, &field.name);
                    }
                    wanted
                }
                None => {
                    // A scene never sets private state, even of a field that was once public.
                    let Script { given, orphans, .. } = script;
                    let is_allowed =
                        |name: &&str| field.public || given.get(name) != orphans.get(name);
                    let name =
                        field.names().filter(is_allowed).find(|name| orphans.get(name).is_some());
                    name.and_then(|name| orphans.remove(name))
                }
            };
            if let Some(wanted) = wanted {
                self.place(script, (&instance, entity), index, wanted)?;
            }
        }
        schema.rename_fields(&new.fields, &mut script.given);
        script.behaviour.clone_from(&new.name);
        script.instance = Some(instance);
        Ok(())
    }

    /// What an old field takes with it, its orphan included.
    fn carry(
        &mut self,
        script: &mut Script,
        old: &Behaviour,
        index: usize,
        bytes: &[u8],
    ) -> Option<Value> {
        let field = &old.fields[index];
        let live = self.from.decode(field.ty, bytes, self.entities, Precision::Exact);
        let live =
            live.map_err(|why| self.note(&old.name, &field.name, &format!("is reset: {why}")));
        let live = live.ok()?;
        let given = script.given.get(&field.name);
        let is_adoptable = field.public || given != script.orphans.get(&field.name);
        let orphan = is_adoptable.then(|| script.orphans.remove(&field.name)).flatten();
        let default = self.from.default_of(old, index, Precision::Exact);
        let given = given.filter(|_| is_adoptable);
        self.from.carry(
            field.ty,
            live,
            Past { default: Some(&default), given, orphan: orphan.as_ref() },
        )
    }

    /// Loads as much of `wanted` as fits the field, and keeps the rest as an orphan.
    fn place(
        &mut self,
        script: &mut Script,
        (instance, entity): (&Instance, u32),
        index: usize,
        wanted: Value,
    ) -> Result<(), Failure> {
        let schema = &self.library.schema;
        let behaviour = &schema.behaviours[instance.behaviour];
        let field = &behaviour.fields[index];
        let fit =
            schema.conform(field, &wanted, &schema.default_of(behaviour, index, Precision::Exact));
        let bytes = schema.encode(field.ty, &fit.value, self.entities);
        let unused = match try_load(self.library, instance, entity, index, &bytes)? {
            Ok(()) => unused_parts(&wanted, &fit.misfits)
                .zip(fit.misfits.first().map(|it| it.to_string())),
            Err(reason) => Some((wanted, reason)),
        };
        if let Some((value, reason)) = unused {
            script.orphans.insert(&field.name, value);
            self.note(&behaviour.name, &field.name, &format!("keeps an orphan ({reason})"));
        }
        Ok(())
    }

    fn note(&mut self, behaviour: &str, field: &str, what: &str) {
        self.orphaned.entry((behaviour.into(), field.into())).or_insert_with(|| what.into());
    }
}

/// The inner error is the library's reason for rejecting the value.
fn try_load(
    library: &Library,
    instance: &Instance,
    entity: u32,
    field: usize,
    bytes: &[u8],
) -> Result<Result<(), String>, Failure> {
    match library.load(instance, entity, field, bytes) {
        Err(Failure::Refused(reason)) => Ok(Err(reason)),
        outcome => outcome.map(Ok),
    }
}
