use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// A process group that dies when this is dropped, or when this process does, however that happens.
///
/// A parent-death signal reaches only direct children, and cargo has children of its own. So the
/// group is led by a shell that waits for the end of a pipe that only we hold.
pub struct Tether(Child);

impl Tether {
    /// Starts `command` in a new group.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let tether = Self(guard.spawn()?);
        let child = command.process_group(tether.0.id().cast_signed()).spawn()?;
        Ok((tether, child))
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes the pipe first. It fails only if the shell is already gone.
        let _ = self.0.wait();
    }
}
