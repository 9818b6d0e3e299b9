//! What commands reply with, and the way back to whoever asked.

use crate::api::event::{Status, View};
use crate::api::explanation::Explanation;
use crate::api::json::{entities_to_json, entity_to_json, overlay_to_json, status_to_json};
use crate::api::timeline::Timeline;
use crate::filing::Move;
use crate::recording::verdict::Verdict;
use rekindle_model::value::Value;
use rekindle_model::view::EntityView;
use serde::Serialize;
use serde_json::{Value as Json, json};
use std::any::Any;
use std::marker::PhantomData;

pub trait Reply: Any + Send {
    /// As the protocol has it.
    fn to_json(&self) -> Json;

    /// As Lua gets it.
    fn to_value(&self) -> Value {
        self.to_json().into()
    }
}

/// Called once with the reply to a command, or with why it was refused.
pub(crate) type AnyResponder = Box<dyn FnOnce(Result<Box<dyn Reply>, String>) + Send>;

/// The same for a command whose reply is a `T`.
pub(crate) struct Responder<T>(pub AnyResponder, pub PhantomData<fn(T)>);

impl<T: Reply> Responder<T> {
    pub(crate) fn send(self, reply: Result<T, String>) {
        (self.0)(reply.map(|reply| Box::new(reply) as Box<dyn Reply>));
    }
}

pub(crate) fn downcast<T: Reply>(reply: Box<dyn Reply>) -> T {
    *(reply as Box<dyn Any>).downcast().expect("the table gives a command and its handler one type")
}

/// What came of a chunk of Lua.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// Its first result.
    pub value: Value,
    /// All its results in words; empty if there are none.
    pub text: String,
    /// The lines that it printed, which the log has too.
    pub printed: Vec<String>,
    /// What ended it early, with its place.
    pub error: Option<String>,
    /// Whether the protocol gives all this, or only the value.
    #[serde(skip)]
    pub is_in_full: bool,
}

macro_rules! replies {
    ($($type:ty => |$it:ident| $json:expr;)*) => {$(
        impl Reply for $type {
            fn to_json(&self) -> Json {
                let $it = self;
                $json
            }
        }
    )*};
}

replies! {
    () => |nothing| json!(nothing);
    String => |text| json!(text);
    Vec<String> => |ids| json!(ids);
    Vec<Move> => |moves| json!(moves);
    Status => |status| status_to_json(status);
    EntityView => |entity| entity_to_json(entity);
    Vec<EntityView> => |entities| entities_to_json(entities).into();
    View => |view| overlay_to_json(&view.snapshot.overlay);
    Timeline => |timeline| json!(timeline);
    Explanation => |explanation| Explanation::to_json(explanation);
    Option<u64> => |frame| json!(frame);
    Json => |json| json.clone();
    Verdict => |verdict| json!(verdict);
    Evaluation => |it| if it.is_in_full { json!(it) } else { it.value.to_json() };
}

impl Reply for Value {
    fn to_json(&self) -> Json {
        Value::to_json(self)
    }

    /// JSON has no NaN.
    fn to_value(&self) -> Value {
        self.clone()
    }
}
