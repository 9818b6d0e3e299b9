use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// A process group that dies when this is dropped, or when this process does, however that happens.
///
/// A parent-death signal reaches only direct children, and cargo has children of its own. So the
/// group is led by a shell that waits for the end of a pipe that only we hold.
///
/// The terminal stops a background group that reads from it, and nobody would let it go on. The
/// shell ends the group then too.
pub struct Tether(Child);

const GUARD: &str = "trap 'echo; kill -s KILL 0' TTIN TTOU; read line; kill -s KILL 0";

impl Tether {
    /// Starts `command` in a new group.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD]).process_group(0);
        guard.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let tether = Self(guard.spawn()?);
        let child = command.process_group(tether.0.id().cast_signed()).spawn()?;
        Ok((tether, child))
    }

    /// Leaves the group only the processor time that nothing else wants.
    pub fn give_way(&self) {
        super::process::lower_priority(self.0.id());
    }

    /// Ends the group, and says whether it had been ended for wanting the terminal.
    pub fn end(&mut self) -> bool {
        let said = self.0.stdout.take().filter(|_| self.0.wait().is_ok());
        said.is_some_and(|mut said| said.read_exact(&mut [0]).is_ok())
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes the pipe first. It fails only if the shell is already gone.
        let _ = self.0.wait();
    }
}
