//! The session's side of the Debug Adapter Protocol. `lua/debugger.lua` is the interpreter's.

use super::breakpoints::Breakpoints;
use crate::api::command::DebugRequest;
use crate::api::dap::DebugClient;
use crate::api::reply::Responder;
use crate::project::Project;
use rekindle_model::value::Value;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use std::collections::VecDeque;

/// Mods take turns, so a client is shown them as one thread.
const THREAD: u32 = 1;
/// The requests that a stopped interpreter answers, and those that have it go on.
const QUESTIONS: [&str; 6] =
    ["stackTrace", "scopes", "variables", "evaluate", "setExpression", "exceptionInfo"];
const MOVES: [&str; 4] = ["continue", "next", "stepIn", "stepOut"];

#[derive(Default)]
pub(crate) struct Debugger {
    attached: Option<Attached>,
    /// While a mod stands still.
    hold: Option<Hold>,
    stop_count: u64,
}

struct Attached {
    client: DebugClient,
    breakpoints: Breakpoints,
    stops_at_errors: bool,
    wants_pause: bool,
}

#[derive(Default)]
struct Hold {
    waiting: VecDeque<(DebugRequest, Responder<Json>)>,
    /// The one that the interpreter is working on.
    asked: Option<(DebugRequest, Responder<Json>)>,
    is_released: bool,
}

impl Debugger {
    pub(crate) fn is_holding(&self) -> bool {
        self.hold.is_some()
    }

    pub(crate) fn wants_pause(&self) -> bool {
        self.attached.as_ref().is_some_and(|it| it.wants_pause)
    }

    /// What an interpreter must know, if a client is attached.
    pub(crate) fn settings(&self) -> Option<Value> {
        let Attached { breakpoints, stops_at_errors, wants_pause, .. } = self.attached.as_ref()?;
        let settings = json!({"breakpoints": breakpoints.all(), "stops_at_errors": stops_at_errors, "wants_pause": wants_pause, "stop_count": self.stop_count});
        Some(settings.into())
    }

    /// Whether a mod stands still, and nothing has told it to go on.
    pub(crate) fn is_stopped(&self) -> bool {
        self.hold.as_ref().is_some_and(|it| !it.is_released)
    }

    /// Whether an evaluation that is still running is to give way.
    pub(crate) fn is_impatient(&self) -> bool {
        self.hold.as_ref().is_none_or(|it| {
            it.is_released || it.waiting.iter().any(|it| MOVES.contains(&&*it.0.command))
        })
    }

    /// To call before a mod starts.
    pub(crate) fn follow_saves(&mut self, project: &Project) {
        let Some(Attached { client, breakpoints, .. }) = &mut self.attached else { return };
        for verdict in breakpoints.follow_saves(project) {
            client.tell("breakpoint", &json!({"reason": "changed", "breakpoint": verdict}));
        }
    }

    pub(crate) fn detach(&mut self, client: &DebugClient) {
        if self.attached.take_if(|it| it.client == *client).is_some() {
            self.release();
        }
    }

    /// Has the mod go on, though its client has not asked for that.
    pub(crate) fn release(&mut self) {
        self.hold.iter_mut().for_each(|hold| hold.is_released = true);
    }

    pub(crate) fn handle(
        &mut self,
        request: DebugRequest,
        responder: Responder<Json>,
        project: &Project,
    ) {
        let (client, command) = (request.client.clone(), request.command.as_str());
        let attach = || Attached {
            client,
            breakpoints: Breakpoints::default(),
            stops_at_errors: false,
            wants_pause: false,
        };
        let attached = self.attached.get_or_insert_with(attach);
        let reply = match command {
            _ if attached.client != request.client => {
                Err("another debugger is attached to this editor".into())
            }
            "attach" | "launch" | "configurationDone" => Ok(json!({})),
            "threads" => Ok(json!({"threads": [{"id": THREAD, "name": "Mods"}]})),
            "setBreakpoints" => {
                parse(&request.arguments).map(|it| attached.breakpoints.set(it, project))
            }
            "setExceptionBreakpoints" => {
                parse(&request.arguments["filters"]).map(|filters: Vec<String>| {
                    attached.stops_at_errors = !filters.is_empty();
                    json!({})
                })
            }
            "pause" => {
                attached.wants_pause = self.hold.is_none();
                Ok(json!({}))
            }
            _ if !QUESTIONS.contains(&command) && !MOVES.contains(&command) => {
                Err(format!("there is no request `{command}`"))
            }
            _ => match &mut self.hold {
                Some(hold) => return hold.waiting.push_back((request, responder)),
                None => Err(NOT_STOPPED.into()),
            },
        };
        responder.send(reply);
    }

    /// For an interpreter that may have died at its breakpoint.
    pub(crate) fn abandon_hold(&mut self) {
        if self.is_holding() {
            self.release();
            self.next_order();
        }
    }

    /// Takes what an interpreter reports: that it has stopped, or its answer to a question.
    pub(crate) fn hear(&mut self, report: &Value, project: &Project) {
        let mut report = report.to_json();
        if let Some(mut why) = report.get_mut("stopped").map(Json::take) {
            let hold = Hold { is_released: self.attached.is_none(), ..Hold::default() };
            (self.hold, self.stop_count) = (Some(hold), self.stop_count + 1);
            (why["threadId"], why["allThreadsStopped"]) = (THREAD.into(), true.into());
            if let Some(attached) = &mut self.attached {
                attached.wants_pause = false;
                attached.client.tell("stopped", &why);
            }
        } else if let Some((request, responder)) = self.hold.as_mut().and_then(|it| it.asked.take())
        {
            responder.send(match (report["error"].as_str(), &self.attached) {
                (Some(error), _) => Err(error.to_owned()),
                (_, Some(attached)) if request.command == "stackTrace" => {
                    Ok(stack_trace(&report["body"], &request.arguments, attached, project))
                }
                _ => Ok(report["body"].take()),
            });
        }
    }

    /// What the interpreter is to do next, once that is known.
    pub(crate) fn next_order(&mut self) -> Option<Value> {
        let (command, arguments) = match &mut self.hold {
            Some(hold) if !hold.is_released => {
                let (request, responder) = hold.waiting.pop_front()?;
                let order = (request.command.clone(), request.arguments.clone());
                if MOVES.contains(&&*order.0) {
                    responder.send(Ok(json!({"allThreadsContinued": true})));
                    self.end_hold();
                } else {
                    hold.asked = Some((request, responder));
                }
                order
            }
            hold => {
                let client = self.attached.as_ref().filter(|_| hold.is_some()).map(|it| &it.client);
                client.inspect(|it| {
                    it.tell("continued", &json!({"threadId": THREAD, "allThreadsContinued": true}))
                });
                self.end_hold();
                ("continue".into(), json!({}))
            }
        };
        let settings = self.settings().map(|it| it.to_json());
        Some(json!({"command": command, "arguments": arguments, "is_question": self.is_holding(), "settings": settings}).into())
    }

    fn end_hold(&mut self) {
        let Some(Hold { waiting, asked, .. }) = self.hold.take() else { return };
        asked
            .into_iter()
            .chain(waiting)
            .for_each(|(_, responder)| responder.send(Err(NOT_STOPPED.into())));
    }
}

const NOT_STOPPED: &str = "no mod is stopped: pause one, or wait for a breakpoint";

fn parse<T: DeserializeOwned>(arguments: &Json) -> Result<T, String> {
    T::deserialize(arguments).map_err(|error| format!("the arguments do not fit: {error}"))
}

/// The part that was asked for, with each frame's file as a source.
fn stack_trace(body: &Json, arguments: &Json, attached: &Attached, project: &Project) -> Json {
    let (frames, number) =
        (body["stackFrames"].as_array().map_or(&[][..], Vec::as_slice), |key: &str| {
            arguments[key].as_u64().map(|it| it as usize)
        });
    let part = frames
        .iter()
        .skip(number("startFrame").unwrap_or(0))
        .take(number("levels").filter(|it| *it > 0).unwrap_or(usize::MAX));
    let frame = |it: &Json| {
        let source = attached.breakpoints.source(it["file"].as_str().unwrap_or_default(), project);
        json!({"id": it["id"], "name": it["name"], "source": source, "line": it["line"], "column": 1})
    };
    json!({"stackFrames": part.map(frame).collect::<Json>(), "totalFrames": frames.len()})
}
