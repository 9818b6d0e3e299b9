//! Starts jobs that go through a play's history, and has them wake the session with what they find.

use crate::play::game::Play;
use crate::runtime::own::Runtime;
use crate::runtime::spare::{Job, SpareRunner};
use crossbeam_channel::{Receiver, Sender};

pub(crate) struct Surveyor<'a> {
    pub play: &'a Play,
    pub runtime: &'a Runtime,
    pub wake: &'a Sender<()>,
}

impl Surveyor<'_> {
    /// The receiver disconnects once the work is done.
    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut SpareRunner, &dyn Fn(T)) + Send + 'static,
    ) -> (Job, Receiver<T>) {
        let ((reports, found), wake) = (crossbeam_channel::unbounded(), self.wake.clone());
        // Nobody listens once the job is cancelled, and one wake-up that is waiting is enough.
        let job = Job::spawn(self.runtime.spare_setup(), move |spare| {
            work(spare, &|finding| drop((reports.send(finding), wake.try_send(()))));
            drop(reports);
            let _ = wake.try_send(());
        });
        (job, found)
    }
}
