//! The default ALSA device. The library is loaded at run time, so building needs no headers, and
//! running needs no library.

#![expect(unsafe_code, reason = "calls into libasound")]

use super::mixer::{SAMPLE_RATE, mix};
use kira::backend::Renderer;
use libloading::Library;
use std::convert::Infallible;
use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const LIBRARY: &str = "libasound.so.2";
const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;

const LATENCY: Duration = Duration::from_millis(50);
const PERIOD_FRAMES: usize = 480;
/// Half the length of a period. It keeps a device that never blocks from taking a whole core.
const MIN_PERIOD: Duration = Duration::from_millis(5);

/// A thread that feeds the device until this is dropped.
pub(super) struct Output {
    _keep_going: Sender<Infallible>,
    feeder: JoinHandle<()>,
}

impl Output {
    /// The error says why there can be no sound.
    pub(super) fn open(renderer: Renderer) -> Result<Self, String> {
        let pcm = Pcm::open()?;
        let (keep_going, until_dropped) = channel();
        let feeder = std::thread::spawn(move || feed(pcm, renderer, &until_dropped));
        Ok(Self { _keep_going: keep_going, feeder })
    }

    /// Whether the device has been pulled out.
    pub(super) fn is_lost(&self) -> bool {
        self.feeder.is_finished()
    }
}

fn feed(mut pcm: Pcm, mut renderer: Renderer, until_dropped: &Receiver<Infallible>) {
    let mut frames = [[0.0; 2]; PERIOD_FRAMES];
    loop {
        let began = Instant::now();
        mix(&mut renderer, frames.as_flattened_mut(), 2);
        let whole = |sample: f32| ((sample * f32::from(i16::MAX)).round() as i16).to_le();
        let is_written = pcm.write(&frames.map(|frame| frame.map(whole)));
        let waited = until_dropped.recv_timeout(MIN_PERIOD.saturating_sub(began.elapsed()));
        if !is_written || waited == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}

type Handle = *mut c_void;
/// ALSA passes more arguments, which a C function is free to ignore.
type ErrorHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char);

/// The functions, as `alsa/pcm.h` and `alsa/error.h` declare them.
struct Alsa {
    open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    writei: unsafe extern "C" fn(Handle, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    strerror: unsafe extern "C" fn(c_int) -> *const c_char,
    _library: Library,
}

static ALSA: LazyLock<Option<Alsa>> = LazyLock::new(|| Alsa::load().ok());

impl Alsa {
    fn load() -> Result<Self, libloading::Error> {
        extern "C" fn stay_quiet(
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: c_int,
            _: *const c_char,
        ) {
        }
        // SAFETY: libasound is sound to load, each symbol has its header's type, and the library
        // is kept for as long as the pointers into it.
        unsafe {
            let library = Library::new(LIBRARY)?;
            library
                .get::<unsafe extern "C" fn(ErrorHandler) -> c_int>("snd_lib_error_set_handler")?(
                stay_quiet,
            );
            Ok(Self {
                open: *library.get("snd_pcm_open")?,
                set_params: *library.get("snd_pcm_set_params")?,
                writei: *library.get("snd_pcm_writei")?,
                recover: *library.get("snd_pcm_recover")?,
                close: *library.get("snd_pcm_close")?,
                strerror: *library.get("snd_strerror")?,
                _library: library,
            })
        }
    }

    fn check(&self, code: c_int) -> Result<(), String> {
        if code >= 0 {
            return Ok(());
        }
        // SAFETY: it gives a terminated string for any code.
        let cause = unsafe { CStr::from_ptr((self.strerror)(code)) }.to_string_lossy();
        Err(format!("no sound device can be opened ({cause})"))
    }
}

/// An open device.
struct Pcm {
    alsa: &'static Alsa,
    handle: Handle,
}

// SAFETY: a PCM belongs to no thread, and only its one owner uses it.
unsafe impl Send for Pcm {}

impl Pcm {
    fn open() -> Result<Self, String> {
        let alsa = ALSA.as_ref().ok_or_else(|| format!("{LIBRARY} is not installed"))?;
        let mut handle = std::ptr::null_mut();
        // SAFETY: both pointers are valid for the call.
        alsa.check(unsafe {
            (alsa.open)(&raw mut handle, c"default".as_ptr(), STREAM_PLAYBACK, 0)
        })?;
        let pcm = Self { alsa, handle };
        let (channels, may_resample, latency) = (2, 1, LATENCY.as_micros() as c_uint);
        // SAFETY: the handle is open.
        alsa.check(unsafe {
            (alsa.set_params)(
                handle,
                FORMAT_S16_LE,
                ACCESS_RW_INTERLEAVED,
                channels,
                SAMPLE_RATE,
                may_resample,
                latency,
            )
        })?;
        Ok(pcm)
    }

    /// Waits for room. False if the device is gone.
    fn write(&mut self, mut frames: &[[i16; 2]]) -> bool {
        while !frames.is_empty() {
            // SAFETY: the handle is open, and was set up for frames of this layout.
            let written = unsafe {
                (self.alsa.writei)(self.handle, frames.as_ptr().cast(), frames.len() as c_ulong)
            };
            // SAFETY: the handle is open.
            if written < 0 && unsafe { (self.alsa.recover)(self.handle, written as c_int, 1) } < 0 {
                return false;
            }
            frames = &frames[written.max(0) as usize..];
        }
        true
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.alsa.close)(self.handle) };
    }
}
