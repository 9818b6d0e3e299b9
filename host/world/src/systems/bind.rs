//! Gives each script an instance in a library, and carries its values over.

use crate::code::{Code, Instance};
use crate::failure::Failure;
use crate::state::State;
use crate::state::entities::{Entities, GLOBAL_SLOT};
use crate::state::saved::SavedFields;
use crate::state::script::Script;
use rekindle_model::schema::reunite;
use rekindle_model::schema::{
    Behaviour, Member, Migration, MigrationKind, Plan, Precision, Schema, Source,
};
use rekindle_model::value::{Table, Value};
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// The values that found no home.
pub(crate) struct Unbound {
    pub orphaned: Vec<Migration>,
    /// Those that their own field refused: the entity, and a warning.
    pub refused: Vec<(usize, String)>,
}

/// The fields that a checkpoint has, and the schema that they were saved under. New scripts have none.
#[derive(Default)]
pub(crate) struct Stored<'a> {
    pub schema: Schema,
    pub fields: SavedFields<'a>,
}

/// Binds the scripts of `wanted` that have no instance.
pub(crate) fn bind_all(
    state: &mut State,
    wanted: impl IntoIterator<Item = usize>,
    stored: &mut Stored<'_>,
    code: &Code,
) -> Result<Unbound, Failure> {
    let (entities, from, mut saved) = (&state.entities, &stored.schema, Vec::new());
    let (orphaned, refused) = Default::default();
    let mut binder = Binder { from, code, entities, entity: 0, orphaned, refused };
    let mut plans: BTreeMap<SmolStr, Plan<'_>> = BTreeMap::new();
    for entity in wanted {
        let scripts = &mut state.scripts[entity];
        binder.entity = entity as u32;
        for index in 0..scripts.len() {
            if scripts[index].instance.is_some() {
                continue;
            }
            let name = &scripts[index].behaviour;
            let plan =
                &*plans.entry(name.clone()).or_insert_with(|| Plan::new(from, &code.schema, name));
            // A renamed script gives way to one that has the new name already.
            let is_taken =
                |new: &String| new != name && scripts.iter().any(|it| it.behaviour == *new);
            let homeless = Plan { old: plan.old, new: None, sources: Vec::new() };
            let new = plan.new.map(|new| &code.schema.behaviours[new]);
            let must_wait = new
                .is_some_and(|new| is_taken(&new.name) || new.is_global != (entity == GLOBAL_SLOT));
            stored.fields.read_next(&mut saved);
            binder.bind(&mut scripts[index], &saved, if must_wait { &homeless } else { plan })?;
        }
    }
    let migration = |((behaviour, field), what): ((String, String), String)| {
        Migration::new(MigrationKind::Orphaned, &behaviour, Some(&field), &what)
    };
    let orphaned = binder.orphaned.into_iter().map(migration).collect();
    Ok(Unbound { orphaned, refused: binder.refused })
}

struct Binder<'a> {
    from: &'a Schema,
    code: &'a Code,
    entities: &'a Entities,
    /// The index of the entity whose scripts are being bound.
    entity: u32,
    /// The first reason for each behaviour and field.
    orphaned: BTreeMap<(String, String), String>,
    refused: Vec<(usize, String)>,
}

/// A field as the old build saved it.
#[derive(Clone, Copy)]
struct OldField<'a> {
    behaviour: &'a Behaviour,
    index: usize,
    bytes: &'a [u8],
}

impl Binder<'_> {
    fn bind(
        &mut self,
        script: &mut Script,
        saved: &[&[u8]],
        plan: &Plan<'_>,
    ) -> Result<(), Failure> {
        let old_field =
            |index| Some(OldField { behaviour: plan.old?, index, bytes: saved.get(index)? });
        let mut dropped = Vec::new();
        for (old, field) in
            plan.dropped().filter_map(|(index, field)| Some((old_field(index)?, field)))
        {
            if let Some(value) = self.carry(script, old) {
                script.orphans.insert(&field.name, value);
                dropped.push((&old.behaviour.name, &field.name));
            }
        }
        if let Some(new) = plan.new {
            self.instantiate(script, new, plan, old_field)?;
        }
        for (behaviour, field) in dropped {
            if script.orphans.get(field).is_some() {
                self.note(behaviour, field, "is kept as an orphan");
            }
        }
        Ok(())
    }

    fn instantiate<'a>(
        &mut self,
        script: &mut Script,
        behaviour: usize,
        plan: &Plan<'_>,
        old_field: impl Fn(usize) -> Option<OldField<'a>>,
    ) -> Result<(), Failure> {
        let (instance, schema) =
            (self.code.create(behaviour, Some(self.entity))?, &self.code.schema);
        let (new, mut wanted) = (&schema.behaviours[behaviour], Table::default());
        // An orphan may be on its way into any field.
        let may_gain = !script.orphans.is_empty() && schema.has_moves(&new.fields);
        for (index, (field, source)) in new.fields.iter().zip(&plan.sources).enumerate() {
            let Some((source, old)) = source.and_then(|it| Some((it, old_field(it.field)?))) else {
                continue;
            };
            let source = Source { same_type: source.same_type && !may_gain, ..source };
            let value = self.continue_field(script, (&instance, index), source, old)?;
            value.into_iter().for_each(|value| wanted.insert(&field.name, value));
        }
        let may_gain = may_gain || !wanted.is_empty() && schema.has_moves(&new.fields);
        if may_gain {
            script.follow_moves(schema, &new.fields, &mut wanted);
        }
        for (index, field) in new.fields.iter().enumerate() {
            let is_open =
                may_gain || plan.sources[index].and_then(|it| old_field(it.field)).is_none();
            let adopted = || is_open.then(|| script.adopt_orphan(field)).flatten();
            if let Some(value) = wanted.remove(&field.name).or_else(adopted) {
                self.place(script, (&instance, index), value)?;
            }
        }
        schema.rename_fields(&new.fields, &mut script.given);
        if script.behaviour != new.name {
            script.behaviour = SmolStr::new(&new.name);
        }
        script.orphans.shrink();
        script.instance = Some(instance);
        Ok(())
    }

    /// Copies the old bytes if they will do, and else returns the value to convert.
    fn continue_field(
        &mut self,
        script: &mut Script,
        (instance, index): (&Instance, usize),
        source: Source,
        old: OldField<'_>,
    ) -> Result<Option<Value>, Failure> {
        let schema = &self.code.schema;
        let field = &schema.behaviours[instance.behaviour].fields[index];
        let old_name = &old.behaviour.fields[old.index].name;
        // A new `was`, `pub` or serde type may give an orphan a home with no other change.
        let may_adopt =
            field.names().chain([old_name.as_str()]).any(|name| script.orphans.get(name).is_some());
        let is_unchanged = source.same_type && source.same_default;
        let refusal = match (is_unchanged, may_adopt) {
            (true, false) => self.try_load(instance, index, old.bytes)?.err(),
            (true, true) => {
                self.code.rejection(instance.behaviour, self.entity, index, old.bytes)?
            }
            (false, _) => None,
        };
        let is_copied = is_unchanged && !may_adopt && refusal.is_none();
        if let Some(reason) = refusal {
            let (entity, behaviour) = (self.entity as usize, &old.behaviour.name);
            let id = &self.entities.nodes[entity].id;
            let warning = format!(
                "{behaviour}.{old_name} of `{id}` is reset: it does not load what it saved ({reason})"
            );
            self.refused.push((entity, warning));
        }
        let wanted = if is_copied { None } else { self.carry(script, old) };
        if *old_name != field.name {
            for table in [&mut script.given, &mut script.orphans, &mut script.stand_ins] {
                table.rename(old_name, &field.name);
            }
        }
        Ok(wanted.or_else(|| may_adopt.then(|| script.adopt_orphan(field)).flatten()))
    }

    /// What an old field takes with it, its orphan included.
    fn carry(&mut self, script: &mut Script, old: OldField<'_>) -> Option<Value> {
        let Member { name, ty, public, .. } = &old.behaviour.fields[old.index];
        let live = self.from.decode(*ty, old.bytes, self.entities, Precision::Exact);
        let live = live
            .map_err(|why| self.note(&old.behaviour.name, name, &format!("is reset: {why}")))
            .ok()?;
        if let Some(stand_in) = script.stand_ins.remove(name)
            && let Some(orphan) = script.orphans.remove(name)
        {
            return Some(reunite(&orphan, &stand_in, &live));
        }
        let default = self.from.default_of(old.behaviour, old.index, Precision::Exact);
        let given =
            script.given.get(name).filter(|_| *public || script.orphans.get(name).is_none());
        self.from.without_defaults(*ty, &live, &default, given)
    }

    /// Loads as much of `wanted` as fits the field. Unless that is all of it, it is kept as an orphan.
    fn place(
        &mut self,
        script: &mut Script,
        (instance, index): (&Instance, usize),
        wanted: Value,
    ) -> Result<(), Failure> {
        let schema = &self.code.schema;
        let behaviour = &schema.behaviours[instance.behaviour];
        let field = &behaviour.fields[index];
        let fit =
            schema.conform(field, &wanted, &schema.default_of(behaviour, index, Precision::Exact));
        let loaded =
            self.try_load(instance, index, &schema.encode(field.ty, &fit.value, self.entities))?;
        if let Some(reason) = loaded.err().or(fit.misfits.first().map(ToString::to_string)) {
            let decode =
                |bytes: &[u8]| schema.decode(field.ty, bytes, self.entities, Precision::Exact);
            let stand_in = self.code.save(instance, Some(self.entity), index, decode)?;
            script.stand_ins.insert(&field.name, stand_in.unwrap_or(Value::Null));
            script.orphans.insert(&field.name, wanted);
            self.note(&behaviour.name, &field.name, &format!("keeps an orphan ({reason})"));
        }
        Ok(())
    }

    /// The inner error is the library's reason for rejecting the value.
    fn try_load(
        &self,
        instance: &Instance,
        field: usize,
        bytes: &[u8],
    ) -> Result<Result<(), String>, Failure> {
        match self.code.load(instance, Some(self.entity), field, bytes) {
            Err(Failure::Refused(reason)) => Ok(Err(reason)),
            outcome => outcome.map(Ok),
        }
    }

    fn note(&mut self, behaviour: &str, field: &str, what: &str) {
        self.orphaned.entry((behaviour.into(), field.into())).or_insert_with(|| what.into());
    }
}

impl Script {
    /// Has the values that are `wanted` by fields, and the orphans, go where their `was` leads.
    fn follow_moves(&mut self, schema: &Schema, fields: &[Member], wanted: &mut Table) {
        let (mut all, mut shadowed) = (std::mem::take(&mut self.orphans), Vec::new());
        for (name, value) in std::mem::take(wanted) {
            shadowed.push((all.remove(&name), name.clone()));
            all.insert(&name, value);
        }
        schema.move_fields(fields, &mut all);
        schema.move_fields(fields, &mut self.given);
        for (orphan, name) in shadowed {
            all.remove(&name).into_iter().for_each(|value| wanted.insert(&name, value));
            orphan.into_iter().for_each(|orphan| all.insert(&name, orphan));
        }
        self.orphans = all;
    }

    /// Takes the orphan that has one of the field's names. A scene never sets private state, even
    /// of a field that was once public.
    fn adopt_orphan(&mut self, field: &Member) -> Option<Value> {
        let name = field.names().find(|name| self.orphans.get(name).is_some())?;
        let is_allowed = field.public || self.given.get(name) != self.orphans.get(name);
        is_allowed.then(|| self.orphans.remove(name)).flatten()
    }
}
