//! The default device of Windows, macOS or a browser.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, Stream, StreamConfig};
use kira::backend::Renderer;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The device pulls samples until this is dropped.
pub(super) struct Output {
    _stream: Stream,
    is_lost: Arc<AtomicBool>,
}

impl Output {
    /// The error says why there can be no sound.
    pub(super) fn open(mut renderer: Renderer) -> Result<Self, String> {
        let refusal = |cause: cpal::Error| format!("no sound device can be opened ({cause})");
        let device =
            cpal::default_host().default_output_device().ok_or("there is no sound device")?;
        let config: StreamConfig = device.default_output_config().map_err(refusal)?.into();
        renderer.on_change_sample_rate(config.sample_rate);
        let channels = config.channels;
        let fill =
            move |samples: &mut [f32], _: &_| super::mixer::mix(&mut renderer, samples, channels);
        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = is_lost.clone();
        let note = move |error: cpal::Error| {
            if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated)
            {
                flag.store(true, Ordering::Relaxed);
            }
        };
        let stream = device.build_output_stream(config, fill, note, None).map_err(refusal)?;
        stream.play().map_err(refusal)?;
        Ok(Self { _stream: stream, is_lost })
    }

    /// Whether the device has been pulled out, or is no longer the default.
    pub(super) fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }
}
