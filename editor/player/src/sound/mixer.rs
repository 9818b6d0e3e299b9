//! Mixes one-shots and loops, for whoever holds the [`Renderer`] to pull samples from.

use kira::backend::{Backend, Renderer};
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame, Tween};
use rekindle_model::presentation::Cue;
use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

pub(super) const SAMPLE_RATE: u32 = 48_000;
const MAX_ONE_SHOTS: usize = 64;
/// Leaves room for every loop of a game, and for those that are fading out.
const MAX_VOICES: usize = 256;

/// The id of a loop's entity, and the path of its file.
type LoopId = (String, String);

pub(super) struct Mixer {
    manager: AudioManager<Detached>,
    one_shots: Vec<StaticSoundHandle>,
    /// Each with its samples, which are others once its file has changed.
    loops: HashMap<LoopId, (StaticSoundHandle, Arc<[Frame]>)>,
}

impl Mixer {
    pub(super) fn new() -> (Self, Renderer) {
        let main_track_builder = MainTrackBuilder::new().sound_capacity(MAX_VOICES);
        let Ok(mut manager) = AudioManager::<Detached>::new(AudioManagerSettings {
            main_track_builder,
            ..Default::default()
        });
        let renderer = manager.backend_mut().0.take().expect("a manager starts its backend");
        (Self { manager, one_shots: Vec::new(), loops: HashMap::new() }, renderer)
    }

    /// With too many playing, the oldest gives way.
    pub(super) fn play(&mut self, clip: &StaticSoundData, cue: &Cue) {
        self.one_shots.retain(|sound| sound.state().is_advancing());
        if self.one_shots.len() == MAX_ONE_SHOTS {
            self.one_shots.remove(0).stop(Tween::default());
        }
        self.one_shots.extend(self.manager.play(tuned(clip, cue)).ok());
    }

    /// Makes these the loops that are heard. One that was there before goes on from where it is.
    pub(super) fn set_loops(&mut self, wanted: Vec<(LoopId, StaticSoundData, Cue)>) {
        let mut before = std::mem::take(&mut self.loops);
        for (id, clip, cue) in wanted {
            let is_same =
                before.get(&id).is_some_and(|(_, frames)| Arc::ptr_eq(frames, &clip.frames));
            let sound = match is_same.then(|| before.remove(&id)).flatten() {
                Some((mut sound, _)) => {
                    sound.set_volume(decibels(cue.volume), Tween::default());
                    sound.set_playback_rate(f64::from(cue.pitch), Tween::default());
                    sound.set_panning(cue.pan, Tween::default());
                    sound.resume(Tween::default());
                    Some(sound)
                }
                None => self.manager.play(tuned(&clip, &cue).loop_region(..)).ok(),
            };
            self.loops.extend(sound.map(|sound| (id, (sound, clip.frames))));
        }
        before.into_values().for_each(|(mut sound, _)| sound.stop(Tween::default()));
    }

    /// Until the next [`Self::set_loops`].
    pub(super) fn pause_loops(&mut self) {
        self.loops.values_mut().for_each(|(sound, _)| sound.pause(Tween::default()));
    }
}

/// Fills a buffer with a sample for each channel in turn.
pub(super) fn mix(renderer: &mut Renderer, samples: &mut [f32], channels: u16) {
    renderer.on_start_processing();
    renderer.process(samples, channels);
}

fn tuned(clip: &StaticSoundData, cue: &Cue) -> StaticSoundData {
    clip.volume(decibels(cue.volume)).playback_rate(f64::from(cue.pitch)).panning(cue.pan)
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}

/// A backend that only hands its renderer over.
struct Detached(Option<Renderer>);

impl Backend for Detached {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLIP_FRAMES: usize = 1000;

    fn clip(left: f32, right: f32) -> StaticSoundData {
        let frames = vec![Frame::new(left, right); CLIP_FRAMES].into();
        StaticSoundData {
            sample_rate: SAMPLE_RATE,
            frames,
            settings: Default::default(),
            slice: None,
        }
    }

    /// Five lengths of a clip.
    fn next_frames(renderer: &mut Renderer) -> Vec<[f32; 2]> {
        let mut frames = vec![[f32::NAN; 2]; 5 * CLIP_FRAMES];
        mix(renderer, frames.as_flattened_mut(), 2);
        frames
    }

    #[track_caller]
    fn assert_all(frames: &[[f32; 2]], expected: [f32; 2]) {
        let is_off = |it: &&[f32; 2]| !glam::Vec2::from(**it).abs_diff_eq(expected.into(), 1e-4);
        assert_eq!(frames.iter().find(is_off), None, "expected {expected:?}");
    }

    fn cue(volume: f32) -> Cue {
        Cue { path: String::new(), volume, pitch: 1.0, pan: 0.0 }
    }

    #[test]
    fn an_octave_up_is_half_as_long_and_a_pan_takes_a_side() {
        let (mut mixer, mut renderer) = Mixer::new();
        mixer.play(&clip(0.5, 0.5), &Cue { pitch: 2.0, pan: 1.0, ..cue(1.0) });
        let frames = next_frames(&mut renderer);
        assert_all(&frames[5..CLIP_FRAMES / 2 - 5], [0.0, 0.5_f32.sqrt()]);
        assert_all(&frames[CLIP_FRAMES / 2 + 5..], [0.0; 2]);
    }

    #[test]
    fn one_shots_add_up_at_their_volumes_and_end() {
        let (mut mixer, mut renderer) = Mixer::new();
        mixer.play(&clip(0.5, -0.25), &cue(0.5));
        mixer.play(&clip(0.1, 0.1), &cue(2.0));
        let frames = next_frames(&mut renderer);
        assert_all(&frames[5..CLIP_FRAMES - 5], [0.45, 0.075]);
        assert_all(&frames[CLIP_FRAMES + 5..], [0.0; 2]);
    }

    #[test]
    fn a_loop_goes_on_without_a_gap_and_follows_its_volume_its_file_and_pauses() {
        let (mut mixer, mut renderer) = Mixer::new();
        let (hum, changed) = (clip(0.5, 0.5), clip(0.1, 0.1));
        let only =
            |clip: &StaticSoundData, volume| vec![(LoopId::default(), clip.clone(), cue(volume))];
        // The first length of a clip is left for fades.
        let mut assert_level =
            |level| assert_all(&next_frames(&mut renderer)[CLIP_FRAMES..], [level; 2]);
        mixer.set_loops(only(&hum, 1.0));
        assert_level(0.5);
        mixer.set_loops(only(&hum, 0.5));
        assert_level(0.25);
        mixer.pause_loops();
        assert_level(0.0);
        mixer.set_loops(only(&hum, 0.5));
        assert_level(0.25);
        mixer.set_loops(only(&changed, 1.0));
        assert_level(0.1);
        mixer.set_loops(Vec::new());
        assert_level(0.0);
    }

    #[test]
    fn the_oldest_one_shots_give_way_to_new_ones() {
        let (mut mixer, mut renderer) = Mixer::new();
        (0..10).for_each(|_| mixer.play(&clip(0.05, 0.0), &cue(1.0)));
        (0..MAX_ONE_SHOTS).for_each(|_| mixer.play(&clip(0.0, 0.01), &cue(1.0)));
        assert_all(&next_frames(&mut renderer)[800..900], [0.0, 0.64]);
    }
}
