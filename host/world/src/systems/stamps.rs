//! Timers and references in a saved game.
//!
//! A deadline means something only on its own clock, and an id only in its own scene or play. So each
//! is saved as a table that says the rest. Its keys have a `-`, which no struct's member has, and it
//! stays true while a build that lacks the field passes it on.

use crate::state::State;
use rekindle_model::schema::Type;
use rekindle_model::value::Value;

const TIME_LEFT: &str = "seconds-left";
const DEADLINE: &str = "deadline";
const ID: &str = "id";
const SCENE: &str = "in-scene";

/// Starts an id that no entity has. Unlike unset references these differ, as a set's items must.
const NOBODY: &str = "#nobody-";

/// A timer counts as done this long before its deadline, as in the SDK.
const SLACK_SECONDS: f64 = 1e-4;

/// When and where a game is saved or loaded.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    time: f64,
    unscaled_time: f64,
    scene: &'a str,
}

impl<'a> Moment<'a> {
    pub(crate) fn of(state: &'a State) -> Self {
        Self {
            time: state.clock.time,
            unscaled_time: state.clock.unscaled_time(),
            scene: &state.scene,
        }
    }

    fn now(self, is_unscaled: bool) -> f64 {
        if is_unscaled { self.unscaled_time } else { self.time }
    }

    /// Turns a timer or a reference into its saved form.
    pub(crate) fn stamp(self, ty: &Type, value: &mut Value) {
        let entries = match (ty, &*value) {
            // One that was never started is done on every clock.
            (&Type::Timer { is_unscaled }, Value::Float(deadline)) if *deadline != 0.0 => [
                (TIME_LEFT, Value::Float(deadline - self.now(is_unscaled))),
                (DEADLINE, value.clone()),
            ],
            (Type::Entity { .. }, Value::Text(id)) if !id.starts_with(NOBODY) => {
                [(ID, value.clone()), (SCENE, self.scene.into())]
            }
            _ => return,
        };
        *value = Value::Table(entries.into_iter().map(|(key, it)| (key.to_owned(), it)).collect());
    }

    /// The saved deadline stays where it will do, since recordings hold the hash of its bytes.
    fn deadline(self, left: f64, saved: Option<f64>, is_unscaled: bool) -> f64 {
        let now = self.now(is_unscaled);
        let will_do = |deadline: &f64| {
            let left_now = deadline - now;
            left_now == left || left_now.max(left) <= SLACK_SECONDS
        };
        saved.filter(will_do).unwrap_or(now + left)
    }
}

/// Turns saved timers and references back into plain ones.
pub(crate) struct Arrival<'a> {
    moment: Moment<'a>,
    is_of_this_play: bool,
    /// How many ids it has made up.
    nobodies: usize,
    loss: Option<String>,
}

impl<'a> Arrival<'a> {
    pub(crate) fn new(moment: Moment<'a>, is_of_this_play: bool) -> Self {
        Self { moment, is_of_this_play, nobodies: 0, loss: None }
    }

    /// A plain number or id says no more, and is taken as it is wherever it can be right.
    pub(crate) fn resolve(&mut self, ty: &Type, value: &mut Value) {
        if let Type::Timer { is_unscaled } = *ty {
            let number = |key| value.entry(key).and_then(Value::as_f64);
            if let Some(left) = number(TIME_LEFT) {
                *value = Value::Float(self.moment.deadline(left, number(DEADLINE), is_unscaled));
            }
            return;
        }
        let (id, scene) = match (&*value, stamped_reference(value)) {
            (Value::Null, _) => (NOBODY, None),
            (Value::Text(id), _) => (id.as_str(), None),
            (_, Some((id, scene))) => (id, Some(scene)),
            _ => return,
        };
        let loss = match scene.filter(|scene| *scene != self.moment.scene) {
            _ if id.starts_with(NOBODY) => None,
            _ if self.is_of_another_play(id) => Some(format!("`{id}` was spawned in another play")),
            Some(scene) => Some(format!("`{id}` is an entity of {scene}")),
            None => {
                *value = id.into();
                return;
            }
        };
        self.loss = self.loss.take().or(loss);
        *value = self.nobody();
    }

    /// What is still stamped has no field in this build. Once saved again it would pass for this
    /// play's, so its references to what another play spawned end here.
    pub(crate) fn pass_on(&mut self, value: &mut Value) {
        if stamped_reference(value).is_some_and(|(id, _)| self.is_of_another_play(id)) {
            *value = self.nobody();
        }
        match value {
            Value::List(items) => items.iter_mut().for_each(|item| self.pass_on(item)),
            Value::Table(table) => table.values_mut().for_each(|entry| self.pass_on(entry)),
            _ => {}
        }
    }

    /// Why the first reference since this was last asked was unset, if one was.
    pub(crate) fn take_loss(&mut self) -> Option<String> {
        self.loss.take()
    }

    fn is_of_another_play(&self, id: &str) -> bool {
        !self.is_of_this_play && id.starts_with('#')
    }

    fn nobody(&mut self) -> Value {
        self.nobodies += 1;
        Value::Text(format!("{NOBODY}{}", self.nobodies))
    }
}

/// The id and the scene.
fn stamped_reference(value: &Value) -> Option<(&str, &str)> {
    Some((value.entry(ID)?.as_str()?, value.entry(SCENE)?.as_str()?))
}
