//! The runner's main thread: it hands requests to the library's thread, and watches that for hangs.

use crate::black_box::{self, HUNG, Mapped};
use crate::environment::{FromLibrary, Shared};
use crate::library_thread::{LibraryThread, Outcome};
use crate::mapping::Mapping;
use crate::os;
use crate::pipe::read_frame;
use crate::protocol::{Answer, Message, Playback, Request, RunnerSetup};
use crate::uplink;
use crossbeam_channel::RecvTimeoutError;
use std::io::{self, BufReader};
use std::sync::Arc;
use std::time::Duration;
use std::time::Instant;

/// The argument that makes the executable a runner.
pub const SUBCOMMAND: &str = "__runner";

/// Hangs are counted in beats rather than by the clock: a debugger's pause stops this thread too.
const BEAT: Duration = Duration::from_millis(20);
/// How much a runner may grow, over its reloads, before it is replaced.
const LEAK_ALLOWANCE_BYTES: u64 = 12 << 20;

/// The room of a larger one is not kept for the next.
const LARGE_CHECKPOINT_BYTES: usize = 8 << 20;

/// Serves the editor on stdin and stdout until stdin closes.
pub fn main() -> ! {
    let outcome = serve();
    if let Err(error) = &outcome {
        eprintln!("the runner cannot go on: {error}");
    }
    os::exit_now(i32::from(outcome.is_err()))
}

fn serve() -> io::Result<()> {
    let (input, output) = os::take_stdio()?;
    let mut input = BufReader::new(input);
    let setup: RunnerSetup = read_frame(&mut input)?;
    uplink::connect(output);
    black_box::install(Mapped::open(&setup.black_box)?);
    os::limit_memory(setup.limits.memory_bytes);
    let (hang_limit, shared) = (setup.limits.hang, Arc::new(Shared::new(input)));
    let (current, replaced, resident_when_fresh, read_ahead) = Default::default();
    let mut server =
        Server { hang_limit, shared, current, replaced, resident_when_fresh, read_ahead };
    while let Some(request) = server.read_ahead.take().or_else(|| server.shared.next_request().ok())
    {
        uplink::begin_work();
        let Some(outcome) = server.handle(request)? else { continue };
        let is_large =
            matches!(&outcome, Ok(Answer::Checkpoint(it)) if it.len() > LARGE_CHECKPOINT_BYTES);
        uplink::send(&Message::Reply(outcome));
        if is_large {
            os::release_memory();
        }
    }
    Ok(())
}

struct Server {
    hang_limit: Duration,
    shared: Arc<Shared>,
    current: Option<LibraryThread>,
    replaced: Option<LibraryThread>,
    resident_when_fresh: Option<u64>,
    /// What the library's thread has read, and left to this one.
    read_ahead: Option<Request>,
}

impl Server {
    /// `None` if the library's thread has replied, here and below.
    fn handle(&mut self, request: Request) -> io::Result<Option<Outcome>> {
        Ok(Some(match request {
            Request::Open { .. } => {
                let library = LibraryThread::spawn(Arc::clone(&self.shared))?;
                let outcome = self.ask(&library, request)?;
                match outcome {
                    Some(Ok(_)) => self.replaced = self.current.replace(library),
                    // It may have left threads behind, so its code stays mapped.
                    _ => std::mem::forget(self.join(library)),
                }
                return Ok(outcome);
            }
            Request::Retire => match self.replaced.take() {
                Some(library) => return self.retire(library),
                None => Ok(Answer::Done),
            },
            Request::IsWorn => Ok(Answer::IsWorn(self.is_worn())),
            Request::SetPlayback(playback) => {
                uplink::mute(playback == Playback::Silent);
                self.shared.set_replaying(playback != Playback::Live);
                Ok(Answer::Done)
            }
            Request::WelcomeDebuggers => {
                os::welcome_debuggers(c"rekindle-runner");
                Ok(Answer::Done)
            }
            Request::Texts(texts) => {
                self.shared.texts().extend(texts);
                Ok(Answer::Done)
            }
            _ => match self.current.take() {
                Some(library) => {
                    let outcome = self.ask(&library, request);
                    self.current = Some(library);
                    return outcome;
                }
                None => Err("no library is loaded".to_owned().into()),
            },
        }))
    }

    fn retire(&mut self, library: LibraryThread) -> io::Result<Option<Outcome>> {
        let outcome = self.ask(&library, Request::Retire)?;
        let mapping = self.join(library);
        if self.has_stray_threads() {
            std::mem::forget(mapping);
        }
        Ok(outcome)
    }

    /// The library's thread-local destructors run as its thread ends, and may never return.
    fn join(&self, LibraryThread { thread, .. }: LibraryThread) -> Option<Mapping> {
        let mut waited = Duration::ZERO;
        while !thread.is_finished() && waited < self.hang_limit {
            let pause = (waited / 4).clamp(Duration::from_micros(50), BEAT);
            std::thread::sleep(pause);
            waited += pause;
        }
        thread.is_finished().then(|| thread.join().ok()?)?
    }

    /// Whether a thread that a behaviour spawned may be running library code.
    fn has_stray_threads(&self) -> bool {
        let own = 1 + u64::from(self.current.is_some());
        os::usage().is_none_or(|usage| usage.threads > own)
    }

    fn is_worn(&mut self) -> bool {
        // A fresh runner would lose the debugger.
        if os::is_debugged(std::process::id()) {
            return false;
        }
        let Some(usage) = os::usage().filter(|_| os::CAN_UNLOAD) else { return true };
        let fresh = *self.resident_when_fresh.get_or_insert(usage.resident_bytes);
        // A reload holds two worlds at once, and the allocator may keep the room.
        self.has_stray_threads() || usage.resident_bytes > 2 * fresh + LEAK_ALLOWANCE_BYTES
    }

    fn ask(&mut self, library: &LibraryThread, request: Request) -> io::Result<Option<Outcome>> {
        let lost = || io::Error::other("the library's thread is gone");
        library.requests.send(request).map_err(|_| lost())?;
        let (mut watched, mut beats, mut next_beat) = (None, 0, Instant::now() + BEAT);
        let mut watched_host_call = None;
        loop {
            match library.outcomes.recv_deadline(next_beat) {
                Ok(FromLibrary::Reply(outcome)) => return Ok(Some(outcome)),
                Ok(FromLibrary::Replied(next)) => {
                    self.read_ahead = next;
                    return Ok(None);
                }
                // However long the answer takes, that is one beat at most.
                Ok(FromLibrary::Question(question)) => {
                    uplink::send(&question);
                    library.requests.send(self.shared.next_request()?).map_err(|_| lost())?;
                    if Instant::now() < next_beat {
                        continue;
                    }
                }
                Err(RecvTimeoutError::Disconnected) => return Err(lost()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            next_beat = Instant::now() + BEAT;
            if uplink::is_busy() {
                continue;
            }
            // Likewise for one function of the host, such as saving a large game. A loop of them is a hang.
            let activity = &black_box::own().activity;
            if activity
                .running_host_call()
                .is_some_and(|it| watched_host_call.replace(it) == Some(it))
            {
                continue;
            }
            let call = activity.running_call();
            beats = if call.is_some() && call == watched { beats + 1 } else { 0 };
            watched = call;
            // Each step in a debugger lets this thread have a beat.
            if beats > 0 && os::is_debugged(std::process::id()) {
                beats = 0;
            } else if BEAT * beats >= self.hang_limit {
                die_of_hang(library);
            }
        }
    }
}

fn die_of_hang(library: &LibraryThread) -> ! {
    let black_box = black_box::own();
    black_box.raise(HUNG);
    black_box.forget_trace();
    os::sample(&library.thread);
    for _ in (0..25).take_while(|_| !black_box.is_traced()) {
        std::thread::sleep(BEAT);
    }
    os::exit_now(1)
}
