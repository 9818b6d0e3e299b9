//! The protocol on a local socket, in the session's own folder, which only its user can enter.

use super::audience::Audience;
use super::connection::{self, Outbox};
use crate::project::{Project, Scratch};
use crate::session::{Remote, Session};
use crossbeam_channel::Sender;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_runner::os::{self, LocalListener, LocalStream};
use std::convert::Infallible;
use std::io::{self, BufReader, Write};
use std::net::Shutdown;
use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const FILE: &str = "control.sock";
const RETRY: Duration = Duration::from_millis(50);
const WATCH_EVERY: Duration = Duration::from_millis(500);
const MAX_CLIENTS: usize = 64;

/// Serves a session to whoever connects, until it is dropped.
pub struct Listener {
    /// Its thread ends when this goes.
    _open: Sender<Infallible>,
    path: PathBuf,
    is_closing: Arc<AtomicBool>,
}

impl Listener {
    /// `audience` must be told the session's events.
    pub fn open(session: &Session, audience: &Audience) -> Result<Self, Diagnostic> {
        let (path, is_closing) = (session.folder().join(FILE), Arc::new(AtomicBool::new(false)));
        let (shared, socket) =
            ((Arc::clone(&is_closing), session.remote().clone(), audience.clone()), path.clone());
        let listen = move |path: &Path| {
            let (listener, (is_closing, remote, audience)) = (os::listen(path)?, shared.clone());
            let serve = move || accept(&listener, &is_closing, &remote, &audience);
            std::thread::Builder::new().name("control".into()).spawn(serve)
        };
        let (open, closed) = crossbeam_channel::bounded(0);
        let started = listen(&path).and_then(|_| {
            // The session makes its folder again if that is deleted, and then the socket is missing.
            std::thread::Builder::new().name("control watch".into()).spawn(move || {
                while closed.recv_timeout(WATCH_EVERY).is_err_and(|it| it.is_timeout()) {
                    drop((!socket.exists()).then(|| listen(&socket)));
                }
            })
        });
        started.map_err(|error| {
            Diagnostic::error(format!(
                "`rekindle ctl` cannot reach this session, as it has no socket: {error}"
            ))
        })?;
        Ok(Self { _open: open, path, is_closing })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_closing.store(true, Relaxed);
        // This wakes its thread. If it fails, so would any client.
        let _ = os::connect(&self.path);
    }
}

fn accept(listener: &LocalListener, is_closing: &AtomicBool, remote: &Remote, audience: &Audience) {
    let mut clients: Vec<(LocalStream, std::thread::JoinHandle<()>)> = Vec::new();
    for stream in listener.incoming().take_while(|_| !is_closing.load(Relaxed)) {
        let Ok(mut stream) = stream else {
            // Such as a lack of descriptors, which passes.
            std::thread::sleep(RETRY);
            continue;
        };
        clients.retain(|(_, thread)| !thread.is_finished());
        if clients.len() == MAX_CLIENTS {
            let error = serde_json::json!({"code": connection::REFUSED, "message": format!("at most {MAX_CLIENTS} clients are served at once")});
            // It is turned away either way.
            let _ = writeln!(
                stream,
                "{}",
                serde_json::json!({"jsonrpc": "2.0", "id": null, "error": error})
            );
        } else {
            clients.extend(
                admit(&stream, remote.clone(), audience.clone()).map(|thread| (stream, thread)),
            );
        }
    }
    clients.iter().for_each(|(stream, _)| drop(stream.shutdown(Shutdown::Both)));
}

fn admit(
    stream: &LocalStream,
    remote: Remote,
    audience: Audience,
) -> io::Result<std::thread::JoinHandle<()>> {
    let (input, (outbox, _)) = (stream.try_clone()?, Outbox::new(stream.try_clone()?)?);
    std::thread::Builder::new().name("control input".into()).spawn(move || {
        audience.members().push(outbox.clone());
        connection::serve(remote, BufReader::new(&input), &outbox);
        audience.dismiss(&outbox);
        // The client may have closed it already.
        let _ = input.shutdown(Shutdown::Both);
    })
}

/// Connects to the project's running editor: the newest, if there are several.
pub fn connect(project: &Project) -> Result<LocalStream, Diagnostic> {
    let sockets = Scratch::folders_of(project).into_iter().map(|folder| folder.join(FILE));
    let mut sockets: Vec<_> =
        sockets.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path))).collect();
    sockets.sort();
    sockets.iter().rev().find_map(|(_, path)| os::connect(path).ok()).ok_or_else(|| {
        Diagnostic::error(format!("no editor of yours has {} open", project.root().display()))
    })
}
