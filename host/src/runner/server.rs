//! The runner's main thread: it hands requests to the library's thread, and watches that for hangs.

use super::generation::{Generation, Outcome};
use super::protocol::{Answer, Message, Playback, Request, Setup};
use super::uplink;
use crate::black_box::{self, HUNG, Mapped};
use crate::frames::read_frame;
use crate::library::Mapping;
use crate::os;
use crate::world::Surroundings;
use crossbeam_channel::RecvTimeoutError;
use std::io::{self, BufReader};
use std::sync::Arc;
use std::time::Duration;

/// The argument that makes the executable a runner.
pub const SUBCOMMAND: &str = "__runner";

/// Hangs are counted in beats rather than by the clock: a debugger's pause stops this thread too.
const BEAT: Duration = Duration::from_millis(20);
/// How much a runner may grow, over its reloads, before it is replaced.
const LEAK_ALLOWANCE_BYTES: u64 = 12 << 20;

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
    let setup: Setup = read_frame(&mut input)?;
    uplink::connect(output);
    black_box::install(Mapped::open(&setup.black_box)?);
    os::limit_memory(setup.memory_limit_bytes);
    let mut server = Server {
        hang_limit: setup.hang_limit,
        surroundings: Arc::default(),
        current: None,
        replaced: None,
        resident_when_fresh: None,
    };
    while let Ok(request) = read_frame(&mut input) {
        uplink::renew_log_allowance();
        black_box::own().forget_trace();
        uplink::send(&Message::Reply(server.handle(request)?));
    }
    Ok(())
}

struct Server {
    hang_limit: Duration,
    surroundings: Arc<Surroundings>,
    current: Option<Generation>,
    replaced: Option<Generation>,
    resident_when_fresh: Option<u64>,
}

impl Server {
    fn handle(&mut self, request: Request) -> io::Result<Outcome> {
        Ok(match request {
            Request::Open { .. } => {
                let generation = Generation::spawn(Arc::clone(&self.surroundings))?;
                let outcome = self.ask(&generation, request)?;
                match outcome {
                    Ok(_) => self.replaced = self.current.replace(generation),
                    // It may have left threads behind, so its code stays mapped.
                    Err(_) => std::mem::forget(self.join(generation)),
                }
                outcome
            }
            Request::Retire => match self.replaced.take() {
                Some(generation) => self.retire(generation)?,
                None => Ok(Answer::Done),
            },
            Request::IsWorn => Ok(Answer::IsWorn(self.is_worn())),
            Request::SetPlayback(playback) => {
                uplink::mute(playback == Playback::Silent);
                self.surroundings.set_replaying(playback != Playback::Live);
                Ok(Answer::Done)
            }
            Request::WelcomeDebuggers => {
                os::welcome_debuggers(c"rekindle-runner");
                Ok(Answer::Done)
            }
            Request::Texts(texts) => {
                let mut known = self.surroundings.texts();
                // A library may still hold on to one that is known.
                for (digest, text) in texts {
                    known.entry(digest).or_insert(text);
                }
                Ok(Answer::Done)
            }
            _ => match &self.current {
                Some(generation) => self.ask(generation, request)?,
                None => Err("no library is loaded".to_owned().into()),
            },
        })
    }

    fn retire(&self, generation: Generation) -> io::Result<Outcome> {
        let outcome = self.ask(&generation, Request::Retire)?;
        let mapping = self.join(generation);
        if self.has_stray_threads() {
            std::mem::forget(mapping);
        }
        Ok(outcome)
    }

    /// The library's thread-local destructors run as its thread ends, and may never return.
    fn join(&self, Generation { thread, .. }: Generation) -> Option<Mapping> {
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

    fn ask(&self, generation: &Generation, request: Request) -> io::Result<Outcome> {
        let lost = || io::Error::other("the library's thread is gone");
        generation.requests.send(request).map_err(|_| lost())?;
        let (mut watched, mut beats) = (None, 0);
        loop {
            match generation.outcomes.recv_timeout(BEAT) {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Disconnected) => return Err(lost()),
                Err(RecvTimeoutError::Timeout) if uplink::is_busy() => continue,
                Err(RecvTimeoutError::Timeout) => {}
            }
            let call = black_box::own().running_call();
            beats = if call.is_some() && call == watched { beats + 1 } else { 0 };
            watched = call;
            // Each step in a debugger lets this thread have a beat.
            if beats > 0 && os::is_debugged(std::process::id()) {
                beats = 0;
            } else if BEAT * beats >= self.hang_limit {
                die_of_hang(generation);
            }
        }
    }
}

fn die_of_hang(generation: &Generation) -> ! {
    let black_box = black_box::own();
    black_box.raise(HUNG);
    black_box.forget_trace();
    os::sample(&generation.thread);
    for _ in (0..25).take_while(|_| !black_box.is_traced()) {
        std::thread::sleep(BEAT);
    }
    os::exit_now(1)
}
