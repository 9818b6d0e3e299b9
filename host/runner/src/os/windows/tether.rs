//! Job objects, which hold a process together with all that it starts.

#![expect(unsafe_code, reason = "calls Win32")]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::process::{Child, Command};
use std::ptr::null;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};

/// Processes that die when this is dropped, or when this process does, however that happens.
pub struct Tether {
    _job: Job,
}

impl Tether {
    /// Starts `command` in a new job.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let job = Job::new(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, 0)?;
        let mut child = command.spawn()?;
        job.assign(child.as_raw_handle()).inspect_err(|_| drop(child.kill()))?;
        Ok((Self { _job: job }, child))
    }

    /// Only a patch has a build behind it, and there are none here.
    pub fn give_way(&self) {}

    /// Says whether the job was ended for wanting the terminal, which here it may use.
    pub fn end(&mut self) -> bool {
        false
    }
}

pub(super) struct Job(OwnedHandle);

impl Job {
    pub(super) fn new(flags: JOB_OBJECT_LIMIT, memory_bytes: usize) -> io::Result<Self> {
        // SAFETY: the handle is new, or null.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        (limits.BasicLimitInformation.LimitFlags, limits.ProcessMemoryLimit) =
            (flags, memory_bytes);
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the class fixes the type that is pointed to.
        check(unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
        })?;
        Ok(Self(job))
    }

    pub(super) fn assign(&self, process: RawHandle) -> io::Result<()> {
        // SAFETY: a handle that is no process's is refused.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }
}

fn check(is_done: i32) -> io::Result<()> {
    if is_done == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
