//! One loaded library, with the thread that alone calls it.
//!
//! A library leaves destructors behind in each thread that it runs on. While such a thread lives
//! the library cannot be unmapped, and if it is unmapped anyway the thread's exit crashes. So each
//! library gets a thread, which ends before the library is closed.

use super::protocol::{Answer, Message, Request};
use super::uplink;
use crate::black_box;
use crate::library::{Failure, Library, Mapping};
use crate::os;
use crate::world::{HOST, Notes, Restore, Surroundings, World};
use crossbeam_channel::{Receiver, Sender};
use serde_bytes::ByteBuf;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

const STACK_BYTES: usize = 8 << 20;

pub(super) type Outcome = Result<Answer, Failure>;

pub(super) struct Generation {
    pub requests: Sender<Request>,
    pub outcomes: Receiver<Outcome>,
    pub thread: JoinHandle<Option<Mapping>>,
}

impl Generation {
    /// Its first request must be `Open`. The thread ends when that fails, or after `Retire`.
    pub(super) fn spawn(surroundings: Arc<Surroundings>) -> std::io::Result<Self> {
        let (requests, inbox) = crossbeam_channel::unbounded();
        let (outbox, outcomes) = crossbeam_channel::unbounded();
        let builder = std::thread::Builder::new().name("behaviours".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || {
            os::with_overflow_watch(STACK_BYTES, || serve(&inbox, &outbox, surroundings))
        })?;
        Ok(Self { requests, outcomes, thread })
    }
}

/// Returns the mapping, for another thread to close.
fn serve(
    inbox: &Receiver<Request>,
    outbox: &Sender<Outcome>,
    surroundings: Arc<Surroundings>,
) -> Option<Mapping> {
    let Ok(Request::Open { library, world }) = inbox.recv() else { return None };
    let mut mapping = None;
    let world = world.as_ref().map(|(checkpoint, why)| (checkpoint.as_slice(), *why));
    let last = Game::open(&library, surroundings, world, &mut mapping).and_then(
        |(mut game, mut outcome)| {
            loop {
                // The other end goes only when the process does.
                let _ = outbox.send(outcome);
                let request = inbox.recv().unwrap_or(Request::Retire);
                game.library.claim_black_box();
                outcome = match request {
                    Request::Retire => return game.retire(),
                    request => game.handle(request),
                };
            }
        },
    );
    let _ = outbox.send(last);
    mapping
}

struct Game {
    library: Rc<Library>,
    surroundings: Arc<Surroundings>,
    world: Option<World>,
}

impl Game {
    fn open(
        path: &Path,
        surroundings: Arc<Surroundings>,
        world: Option<(&[u8], Restore)>,
        mapping: &mut Option<Mapping>,
    ) -> Result<(Self, Outcome), Failure> {
        let entry = mapping.insert(Mapping::open(path)?).entry()?;
        let library = Rc::new(Library::open(entry, &HOST)?);
        let restored = world.map(|(bytes, why)| {
            World::restore(Rc::clone(&library), Arc::clone(&surroundings), bytes, why)
        });
        let (world, orphaned) = restored.transpose()?.unzip();
        let schema = library.schema.clone();
        Ok((
            Self { library, surroundings, world },
            Ok(Answer::Opened { schema, orphaned: orphaned.unwrap_or_default() }),
        ))
    }

    fn handle(&mut self, request: Request) -> Outcome {
        let (library, surroundings) = (Rc::clone(&self.library), Arc::clone(&self.surroundings));
        match request {
            Request::Create(genesis) => {
                self.world = Some(World::new(library, surroundings, genesis)?);
                os::release_memory();
            }
            Request::Restore(checkpoint, why) => {
                self.world.take().map(World::dismantle).transpose()?;
                self.world = Some(World::restore(library, surroundings, &checkpoint, why)?.0);
            }
            request => return self.ask_world(request),
        }
        Ok(Answer::Done)
    }

    fn ask_world(&mut self, request: Request) -> Outcome {
        let world = self.world.as_mut().ok_or_else(|| "no game is running".to_owned())?;
        let answer = match request {
            Request::Time => Answer::Time(world.time()),
            Request::Profile => Answer::Profile(world.take_profile()),
            Request::Act(action) => world.apply(&action).map(|()| Answer::Done)?,
            Request::Tick { count, budget, watch } => {
                let (started, mut done, mut notes) = (Instant::now(), 0, Notes::default());
                while done == 0
                    || done < count
                        && started.elapsed() < budget
                        && !notes.have_set_off(&watch.alarm)
                {
                    uplink::renew_log_allowance();
                    black_box::own().forget_trace();
                    world.tick_and_note(&watch, &mut notes)?;
                    let_out_effects(world);
                    done += 1;
                }
                Answer::Ticked(done, notes)
            }
            Request::Checkpoint => Answer::Checkpoint(ByteBuf::from(world.checkpoint()?)),
            Request::Inspect(id) => Answer::Entities(world.inspect(id.as_deref())?),
            Request::Stage { with_outline } => Answer::Stage(world.snapshot(with_outline)),
            Request::IdOf(index) => Answer::Id(world.id_of(index)),
            _ => unreachable!("the server handles the requests about libraries"),
        };
        let_out_effects(world);
        Ok(answer)
    }

    fn retire(self) -> Outcome {
        self.world.map(World::dismantle).transpose()?;
        Rc::into_inner(self.library).into_iter().for_each(Library::close);
        Ok(Answer::Done)
    }
}

fn let_out_effects(world: &mut World) {
    world.take_effects().into_iter().for_each(|effect| uplink::send(&Message::Effect(effect)));
}
