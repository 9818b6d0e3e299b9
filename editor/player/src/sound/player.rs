//! Opens the device when there is something to hear, and gives the mixer its clips.

#[cfg(target_os = "linux")]
use super::alsa::Output;
use super::clips::Clips;
use super::mixer::Mixer;
#[cfg(not(target_os = "linux"))]
use super::system::Output;
use crate::host::Phase;
use rekindle_model::diagnostic::Level;
use rekindle_model::presentation::Cue;
use std::path::PathBuf;
use std::time::Duration;
use web_time::Instant;

/// A sound that has waited longer than this behind others is better not heard.
const MAX_DELAY: Duration = Duration::from_millis(500);
/// How often a device is looked for, while there is none.
pub(super) const RETRY: Duration = Duration::from_secs(1);

/// All that decides which loops are heard.
#[derive(Clone, Default, PartialEq)]
pub struct Ambience {
    pub phase: Phase,
    pub loops: Vec<(String, Cue)>,
    pub assets_revision: u64,
    /// Where the project is now.
    pub root: PathBuf,
}

pub(super) enum Order {
    Play(Cue, Instant),
    Follow(Ambience),
}

pub(super) struct Player {
    clips: Clips,
    device: Device,
    /// What a new device is to take up.
    ambience: Ambience,
    checked_at: Instant,
    has_noted_silence: bool,
    say: Box<dyn Fn(Level, String)>,
}

/// It is open from a play's first sound to its end.
enum Device {
    Closed,
    Open { mixer: Box<Mixer>, output: Output },
    Missing,
}

impl Player {
    pub(super) fn new(project: PathBuf, say: impl Fn(Level, String) + 'static) -> Self {
        let (clips, say) = (Clips::new(project), Box::new(say));
        let (ambience, checked_at) = (Ambience::default(), Instant::now());
        Self { clips, device: Device::Closed, ambience, checked_at, has_noted_silence: false, say }
    }

    /// Moves on from a device that is gone, as when headphones are pulled out. Loops start again.
    pub(super) fn check_device(&mut self) {
        let is_gone = match &self.device {
            Device::Closed => false,
            Device::Open { output, .. } => output.is_lost(),
            Device::Missing => true,
        };
        if is_gone && self.checked_at.elapsed() >= RETRY {
            (self.device, self.checked_at) = (Device::Closed, Instant::now());
            self.obey(Order::Follow(self.ambience.clone()));
        }
    }

    pub(super) fn obey(&mut self, order: Order) {
        if let Order::Follow(ambience) = &order {
            self.ambience.clone_from(ambience);
            if ambience.root.is_absolute() {
                self.clips.project.clone_from(&ambience.root);
            }
        }
        let warn = |complaint| (self.say)(Level::Warning, complaint);
        match order {
            Order::Play(cue, asked_at) => {
                let is_in_time = asked_at.elapsed() < MAX_DELAY;
                if let Some(clip) = self.clips.get(&cue.path, warn).filter(|_| is_in_time) {
                    self.open().into_iter().for_each(|mixer| mixer.play(&clip, &cue));
                }
            }
            Order::Follow(Ambience { phase: Phase::NoGame, .. }) => self.device = Device::Closed,
            Order::Follow(Ambience { phase: Phase::Paused, .. }) => {
                self.mixer().into_iter().for_each(Mixer::pause_loops);
            }
            Order::Follow(Ambience { loops, .. }) => {
                let load = |(entity, cue): (String, Cue)| {
                    let clip = self.clips.get(&cue.path, warn)?;
                    Some(((entity, cue.path.clone()), clip, cue))
                };
                let loops: Vec<_> = loops.into_iter().filter_map(load).collect();
                if let Some(mixer) = if loops.is_empty() { self.mixer() } else { self.open() } {
                    mixer.set_loops(loops);
                }
            }
        }
    }

    fn mixer(&mut self) -> Option<&mut Mixer> {
        if let Device::Open { mixer, .. } = &mut self.device { Some(mixer) } else { None }
    }

    fn open(&mut self) -> Option<&mut Mixer> {
        if matches!(self.device, Device::Closed) {
            let (mixer, renderer) = Mixer::new();
            self.device = match Output::open(renderer) {
                Ok(output) => Device::Open { mixer: mixer.into(), output },
                Err(cause) => {
                    if !std::mem::replace(&mut self.has_noted_silence, true) {
                        (self.say)(Level::Info, format!("Playing without sound: {cause}"));
                    }
                    Device::Missing
                }
            };
        }
        self.mixer()
    }
}
