//! Finds pads as they are plugged in, and reads each until it is pulled out.

use super::change::Listener;
use super::mapping::Mapping;
use evdev::{Device, KeyCode};
use glam::Vec2;
use rekindle::__private::abi::RK_MAX_PADS;
use rekindle_model::input::PAD;
use std::collections::HashSet;
use std::os::unix::fs::DirEntryExt;
use std::sync::Weak;
use std::thread::{self, JoinHandle};
use std::time::Duration;

const FOLDER: &str = "/dev/input";
const RESCAN: Duration = Duration::from_secs(1);

pub(super) fn watch(listener: Weak<Listener>) {
    thread::spawn(move || {
        // A device that is plugged in again has a new inode.
        let mut opened = HashSet::new();
        // By number: the thread that reads each. A new pad takes the lowest that is free.
        let mut readers: [Option<JoinHandle<()>>; RK_MAX_PADS as usize] = Default::default();
        while listener.strong_count() > 0 {
            for entry in std::fs::read_dir(FOLDER).into_iter().flatten().flatten() {
                // One that is refused is tried again, as its permissions come a moment after it.
                if entry.file_name().to_string_lossy().starts_with("event")
                    && !opened.contains(&entry.ino())
                    && let Ok(device) = Device::open(entry.path())
                {
                    opened.insert(entry.ino());
                    let is_free = |it: &&mut Option<JoinHandle<()>>| {
                        it.as_ref().is_none_or(JoinHandle::is_finished)
                    };
                    if device.supported_keys().is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH))
                        && let Some((reader, number)) =
                            readers.iter_mut().zip(1..).find(|it| is_free(&it.0))
                    {
                        let listener = listener.clone();
                        *reader = Some(thread::spawn(move || read(device, number, &listener)));
                    }
                }
            }
            thread::sleep(RESCAN);
        }
    });
}

fn read(mut device: Device, number: u32, listener: &Weak<Listener>) {
    listener.upgrade().into_iter().for_each(|listener| listener(number, (PAD, Vec2::X)));
    let axes = device.get_absinfo().into_iter().flatten();
    let mut mapping = Mapping::new(
        device.input_id().vendor(),
        axes.map(|(axis, info)| (axis, info.minimum(), info.maximum())),
    );
    while let Ok(events) = device.fetch_events() {
        let Some(listener) = listener.upgrade() else { return };
        events.flat_map(|event| mapping.translate(event)).for_each(|it| listener(number, it));
    }
    if let Some(listener) = listener.upgrade() {
        mapping.release_all().chain([(PAD, Vec2::ZERO)]).for_each(|it| listener(number, it));
    }
}
