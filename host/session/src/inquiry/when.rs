//! Finds the first tick at which a condition in Lua holds.

use crate::api::command::{AnyCommand, Describe, Find, Get};
use crate::api::error::SessionError;
use crate::api::reply::Reply;
use crate::build::Build;
use crate::history::Segment;
use crate::lua::{Failed, Interpreter, built_in_names};
use crate::runtime::connection::Connection;
use crate::runtime::divergence::divergence;
use crate::runtime::spare::SpareRunner;
use rekindle_model::filter::Filter;
use rekindle_model::value::Value;
use rekindle_model::view::Focus;
use rekindle_world::{Hashing, TickOptions};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) struct WhenSearch {
    pub code: String,
    /// Oldest first, each with the ticks to try in it.
    pub stretches: Vec<(Segment<Build>, RangeInclusive<u64>)>,
    pub executable: PathBuf,
    /// For each try.
    pub limit: Duration,
}

impl WhenSearch {
    pub(crate) fn run(&self, spare: &mut SpareRunner) -> Result<Option<u64>, SessionError> {
        let mut lua = Interpreter::spawn(&self.executable)?;
        let entry = ("set_condition", vec![self.code.as_str().into()]);
        lua.enter(entry, self.limit, |_, _| Ok(Value::Null).into()).map_err(Failed::into_text)?;
        // An error is no more than a no, as the entity that it is about may come later.
        let (mut error, mut error_count) = (None, 0u64);
        let options = TickOptions { hashing: Hashing::Affordably, ..TickOptions::default() };
        for (segment, ticks) in &self.stretches {
            spare.go_to_start_of(segment)?;
            let mut log = &segment.log[..];
            for frame in ticks.clone() {
                let count = log
                    .iter()
                    .take_while(|it| it.frame <= frame)
                    .enumerate()
                    .filter(|it| it.1.is_within(frame))
                    .last();
                let due = log.split_off(..count.map_or(0, |it| it.0 + 1)).unwrap_or_default();
                if let Some(divergence) =
                    divergence(segment, &spare.play_log(due, frame, &options)?)
                {
                    return Err(divergence.message.into());
                }
                match self.try_at(frame, &mut lua, spare)? {
                    Value::Bool(true) => return Ok(Some(frame)),
                    Value::Text(failure) => {
                        (error, error_count) = (Some((frame, failure)), error_count + 1)
                    }
                    _ => {}
                }
            }
        }
        let Some((frame, error)) = error else { return Ok(None) };
        Err(format!("it holds in no tick, and fails in {error_count} of them, the last time in tick {frame}: {error}").into())
    }

    /// Gives whether it holds, or else its error.
    fn try_at(
        &self,
        frame: u64,
        lua: &mut Interpreter,
        spare: &mut SpareRunner,
    ) -> Result<Value, SessionError> {
        let mut fatal = None;
        let outcome = lua.enter(("try_condition", Vec::new()), self.limit, |method, params| {
            let answer = read(spare, frame, method, &params).unwrap_or_else(|| {
                fatal = Some("a condition may only read entities and `frame()`".into());
                Ok(Value::Null)
            });
            answer
                .map_err(|error| match error {
                    SessionError::Refused(reason) => reason,
                    error => (fatal = Some(error), String::new()).1,
                })
                .into()
        });
        fatal.map_or(Ok(()), Err)?;
        Ok(outcome.map_err(Failed::into_text)?)
    }
}

/// `None` for a method that would change something.
fn read(
    spare: &mut SpareRunner,
    frame: u64,
    method: &str,
    params: &Value,
) -> Option<Result<Value, SessionError>> {
    match method {
        "print" | "nothing" => return Some(Ok(Value::Null)),
        "built_ins" => return Some(Ok(built_in_names())),
        "status" => return Some(Ok(Value::tagged("frame", Value::Int(frame.cast_signed())))),
        "get" | "describe" | "find" => {}
        _ => return None,
    }
    Some(match AnyCommand::parse(method, params.to_json()) {
        Ok(AnyCommand::Get(Get { entity, component, field })) => {
            spare.get(entity, component, field)
        }
        Ok(AnyCommand::Describe(Describe { entity, fields })) => spare
            .inspect(&entity, if fields { Focus::All } else { Focus::BuiltIns })
            .map(|it| it.to_value()),
        Ok(AnyCommand::Find(Find { id, name, tag, component, parent })) => {
            spare.find(Filter { id, name, parent, tag, component }).map(|it| it.to_value())
        }
        Ok(_) => return None,
        Err(error) => Err(error.to_string().into()),
    })
}
