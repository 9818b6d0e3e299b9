//! Finds pads as they are plugged in, and reads each until it is pulled out.

use super::change::Listener;
use super::mapping::Mapping;
use evdev::{Device, KeyCode};
use std::collections::HashSet;
use std::os::unix::fs::DirEntryExt;
use std::sync::Weak;
use std::thread;
use std::time::Duration;

const FOLDER: &str = "/dev/input";
const RESCAN: Duration = Duration::from_secs(1);

pub(super) fn watch(listener: Weak<Listener>) {
    thread::spawn(move || {
        // A device that is plugged in again has a new inode.
        let mut opened = HashSet::new();
        while listener.strong_count() > 0 {
            for entry in std::fs::read_dir(FOLDER).into_iter().flatten().flatten() {
                // One that is refused is tried again, as its permissions come a moment after it.
                if entry.file_name().to_string_lossy().starts_with("event")
                    && !opened.contains(&entry.ino())
                    && let Ok(device) = Device::open(entry.path())
                {
                    opened.insert(entry.ino());
                    if device.supported_keys().is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH))
                    {
                        let listener = listener.clone();
                        thread::spawn(move || read(device, &listener));
                    }
                }
            }
            thread::sleep(RESCAN);
        }
    });
}

fn read(mut device: Device, listener: &Weak<Listener>) {
    let axes = device.get_absinfo().into_iter().flatten();
    let mut mapping = Mapping::new(
        device.input_id().vendor(),
        axes.map(|(axis, info)| (axis, info.minimum(), info.maximum())),
    );
    while let Ok(events) = device.fetch_events() {
        let Some(listener) = listener.upgrade() else { return };
        events.flat_map(|event| mapping.translate(event)).for_each(&*listener);
    }
    if let Some(listener) = listener.upgrade() {
        mapping.release_all().for_each(&*listener);
    }
}
