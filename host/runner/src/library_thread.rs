//! One loaded library, with the thread that alone calls it.
//!
//! A library leaves destructors behind in each thread that it runs on. While such a thread lives
//! the library cannot be unmapped, and if it is unmapped anyway the thread's exit crashes. So each
//! library gets a thread, which ends before the library is closed.

use crate::black_box;
use crate::environment::{FromLibrary, RunnerEnvironment, RunnerMonitor, Shared};
use crate::mapping::Mapping;
use crate::os;
use crate::protocol::{Answer, Edited, Message, Request};
use crate::uplink;
use crossbeam_channel::{Receiver, Sender};
use rekindle_model::mixed::Mixed;
use rekindle_model::view::Focus;
use rekindle_world::{
    Code, Environment, Failure, Game, Operation, Restore, TickOptions, TickReport,
};
use serde_bytes::ByteBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

const STACK_BYTES: usize = 8 << 20;

pub(crate) type Outcome = Result<Answer, Failure>;

pub(crate) struct LibraryThread {
    pub requests: Sender<Request>,
    pub outcomes: Receiver<FromLibrary>,
    pub thread: JoinHandle<Option<Mapping>>,
}

impl LibraryThread {
    /// Its first request must be `Open`. The thread ends when that fails, or after `Retire`.
    pub(crate) fn spawn(shared: Arc<Shared>) -> std::io::Result<Self> {
        let (requests, inbox) = crossbeam_channel::unbounded();
        let (outbox, outcomes) = crossbeam_channel::unbounded();
        let builder = std::thread::Builder::new().name("behaviours".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || {
            os::with_overflow_watch(STACK_BYTES, || {
                serve(RunnerEnvironment { shared, inbox, outbox })
            })
        })?;
        Ok(Self { requests, outcomes, thread })
    }
}

/// Returns the mapping, for another thread to close.
fn serve(environment: RunnerEnvironment) -> Option<Mapping> {
    let environment = Rc::new(environment);
    let Ok(Request::Open { library, game }) = environment.inbox.recv() else { return None };
    let (mapping, last) = match Mapping::open(&library) {
        Ok(mapping) => {
            let last = serve_library(&mapping, &environment, game);
            (Some(mapping), last)
        }
        Err(reason) => (None, Err(reason.into())),
    };
    // The other end goes only when the process does.
    let _ = environment.outbox.send(FromLibrary::Reply(last));
    mapping
}

/// Returns the reply to the last request.
fn serve_library(
    mapping: &Mapping,
    environment: &Rc<RunnerEnvironment>,
    game: Option<(Arc<ByteBuf>, Restore)>,
) -> Outcome {
    let monitor = Rc::new(RunnerMonitor { began: Instant::now() });
    // SAFETY: the code and its games end with this function, which borrows the mapping.
    #[expect(unsafe_code, reason = "ties the code's life to the mapping's")]
    let code = Rc::new(unsafe { mapping.open_code(monitor) }?);
    let restore = |(checkpoint, why): (Arc<ByteBuf>, Restore)| {
        Game::restore(Rc::clone(&code), environment.clone(), &checkpoint, why)
    };
    let (game, orphaned) = game.map(restore).transpose()?.unzip();
    let (schema, orphaned) = (code.schema().clone(), orphaned.unwrap_or_default());
    let mut report = FromLibrary::Reply(Ok(Answer::Opened { schema, orphaned }));
    let mut loaded = Loaded { code, environment: environment.clone(), game };
    loop {
        // The other end goes only when the process does.
        let _ = environment.outbox.send(report);
        let request = environment.inbox.recv().unwrap_or(Request::Retire);
        loaded.code.claim_monitor();
        report = match request {
            Request::Retire => return loaded.retire(),
            request if request.is_quick() => {
                FromLibrary::Replied(loaded.converse(request, &environment.shared))
            }
            request => FromLibrary::Reply(loaded.handle(request)),
        };
    }
}

struct Loaded {
    code: Rc<Code>,
    environment: Rc<dyn Environment>,
    game: Option<Game>,
}

impl Loaded {
    /// Answers quick requests for as long as they follow each other, which spares each two changes of
    /// thread. Returns the first other one.
    fn converse(&mut self, mut request: Request, shared: &Shared) -> Option<Request> {
        while request.is_quick() {
            self.code.claim_monitor();
            uplink::send(&Message::Reply(self.handle(request)));
            request = shared.prompt_request()?;
            uplink::begin_work();
        }
        Some(request)
    }

    fn handle(&mut self, request: Request) -> Outcome {
        let (code, environment) = (Rc::clone(&self.code), Rc::clone(&self.environment));
        match request {
            Request::Create(setup) => {
                self.game = Some(Game::new(code, environment, setup)?);
                os::release_memory();
            }
            Request::Restore(checkpoint, why) => {
                self.game.take().map(Game::dismantle).transpose()?;
                self.game = Some(Game::restore(code, environment, &checkpoint, why)?.0);
            }
            request => return self.ask_game(request),
        }
        Ok(Answer::Done)
    }

    fn ask_game(&mut self, request: Request) -> Outcome {
        let game = self.game.as_mut().ok_or_else(|| "no game is running".to_owned())?;
        let answer = match request {
            Request::Time => Answer::Time(game.time()),
            Request::Profile => Answer::Profile(game.take_profile()),
            Request::Apply(operation) => game.apply(&operation).map(|()| Answer::Done)?,
            Request::ApplyAll(operations) => {
                let apply = |(operation, scene)| apply_in(game, &operation, scene);
                Answer::Refusals(operations.into_iter().map(apply).collect::<Result<_, _>>()?)
            }
            Request::Tick { count, budget, options } => {
                let (started, mut done, mut report) = (Instant::now(), 0, TickReport::default());
                while done == 0
                    || done < count
                        && started.elapsed() < budget
                        && !report.have_set_off(&options.alarm)
                        && !game.has_seen_a_write()
                {
                    tick(game, &options, &mut report)?;
                    done += 1;
                }
                Answer::Ticked(done, report)
            }
            Request::PlayLog { log, to, options } => {
                let (from, mut report) = (game.frame(), TickReport::default());
                for (frame, operation, scene) in log {
                    (game.frame()..frame).try_for_each(|_| tick(game, &options, &mut report))?;
                    apply_in(game, &operation, scene)?;
                }
                (game.frame()..to).try_for_each(|_| tick(game, &options, &mut report))?;
                Answer::Ticked(game.frame() - from, report)
            }
            Request::Watch(pins) => game.watch(pins).map(|()| Answer::Done)?,
            Request::Unwatch => Answer::Watched(game.unwatch()),
            Request::GreetNewCode => game.greet_new_code().map(|()| Answer::Done)?,
            Request::Checkpoint => Answer::Checkpoint(ByteBuf::from(game.checkpoint()?)),
            Request::Edit(edit) => {
                let before = game.inspect(&edit.entity, &edit.change.focus())?;
                let edited = Edited {
                    reversal: before.reversal_of(&edit.change, game.schema()),
                    file: game.file_of(&edit.entity).map(str::to_owned),
                    scene: game.scene().to_owned(),
                };
                game.apply(&Operation::Edit(edit)).map(|()| Answer::Edited(edited))?
            }
            Request::InspectAll => Answer::Entities(game.inspect_all()?),
            Request::Inspect(id, focus) => Answer::Entities(vec![game.inspect(&id, &focus)?]),
            Request::Mixed(ids) => {
                Answer::Mixed(Mixed::among(&ids, |id| match game.inspect(id, &Focus::All) {
                    Err(Failure::Refused(_)) => Ok(None),
                    found => found.map(Some),
                })?)
            }
            Request::Capture { ids, keep_parents } => {
                Answer::Captured(game.capture(&ids, keep_parents)?)
            }
            Request::Get { entity, component, path } => {
                Answer::Value(game.get(&entity, &component, &path)?)
            }
            Request::Find(filter) => Answer::Ids(game.find(&filter)),
            Request::Snapshot { is_afresh } => Answer::Snapshot(game.view(is_afresh)),
            Request::Scene => Answer::Scene(game.scene().to_owned()),

            Request::UsedTexts => Answer::Texts(game.used_texts()),
            Request::IdOf(index) => Answer::Id(game.id_of(index)),
            _ => unreachable!("the server handles the requests about libraries"),
        };
        let_out_effects(game);
        Ok(answer)
    }

    fn retire(self) -> Outcome {
        self.game.map(Game::dismantle).transpose()?;
        Rc::into_inner(self.code).into_iter().for_each(Code::close);
        Ok(Answer::Done)
    }
}

fn tick(game: &mut Game, options: &TickOptions, report: &mut TickReport) -> Result<(), Failure> {
    uplink::begin_work();
    game.tick(options, report)?;
    let_out_effects(game);
    black_box::own().activity.finish_frame();
    Ok(())
}

fn let_out_effects(game: &mut Game) {
    game.take_effects().into_iter().for_each(|effect| uplink::send(&Message::Effect(effect)));
}

/// Gives the reason if it is refused, as it is outside the `scene` that it was made in.
fn apply_in(
    game: &mut Game,
    operation: &Operation,
    scene: Option<String>,
) -> Result<Option<String>, Failure> {
    if let Some(scene) = scene.filter(|it| it != game.scene()) {
        return Ok(Some(format!("it was made in {scene}")));
    }
    uplink::begin_work();
    match game.apply(operation) {
        Err(Failure::Refused(reason)) => return Ok(Some(reason)),
        outcome => outcome?,
    }
    let_out_effects(game);
    Ok(None)
}
