//! Answers `ctx.service`. A game may see nothing that the history lacks, so each answer is kept, and
//! given again when its tick is played again.

use rekindle_model::value::Value;
use rekindle_world::ServiceCall;
use std::collections::VecDeque;

/// Passes a call to the embedding program.
pub type ServiceHandler = Box<dyn FnMut(&str, Value) -> Result<Value, String> + Send>;

pub(crate) struct ServiceLog {
    handler: ServiceHandler,
    /// In the order of their numbers.
    answered: VecDeque<Answered>,
    bytes: usize,
}

struct Answered {
    call: ServiceCall,
    answer: Result<Value, String>,
    bytes: usize,
}

/// The answer to any call where nothing embeds Rekindle.
pub(crate) fn no_service(name: &str) -> Result<Value, String> {
    Err(format!("there is no service `{name}`: only a program that embeds Rekindle has services"))
}

impl ServiceLog {
    pub(crate) fn new(handler: ServiceHandler) -> Self {
        Self { handler, answered: VecDeque::new(), bytes: 0 }
    }

    /// Answers a call of the present, which replaces any that had its number or a later one.
    pub(crate) fn answer(&mut self, call: ServiceCall) -> Result<Value, String> {
        let answer = (self.handler)(&call.name, call.request.clone());
        while let Some(replaced) = self.answered.pop_back_if(|it| it.call.number >= call.number) {
            self.bytes -= replaced.bytes;
        }
        let contents = postcard::to_stdvec(&(&call, &answer)).map_or(0, |bytes| bytes.len());
        let bytes = size_of::<Answered>() + contents;
        self.bytes += bytes;
        self.answered.push_back(Answered { call, answer: answer.clone(), bytes });
        answer
    }

    /// Answers a call of the past. `reloaded`, which refills `skip` fields after a seek, makes
    /// calls that the past did not, and those go to the service.
    pub(crate) fn answer_again(&mut self, call: ServiceCall) -> Result<Value, String> {
        let index = self.answered.binary_search_by_key(&call.number, |it| it.call.number);
        let is_same = |it: &&Answered| (it.call.frame, &it.call.name) == (call.frame, &call.name);
        match index.ok().map(|index| &self.answered[index]).filter(is_same) {
            Some(earlier) => earlier.answer.clone(),
            None => (self.handler)(&call.name, call.request),
        }
    }

    /// Returns what the rest take.
    pub(crate) fn forget_before(&mut self, frame: u64) -> usize {
        while let Some(old) = self.answered.pop_front_if(|it| it.call.frame < frame) {
            self.bytes -= old.bytes;
        }
        self.bytes
    }
}
