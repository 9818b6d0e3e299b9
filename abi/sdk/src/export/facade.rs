//! Passes the lines of the `log` crate on to the host. Those of `tracing` come the same way while
//! it has no subscriber.

use log::{Level, LevelFilter, Log, Metadata, Record};
use rekindle_abi::{RK_LEVEL_DEBUG, RK_LEVEL_ERROR, RK_LEVEL_INFO, RK_LEVEL_WARNING};

struct ToHost;

impl Log for ToHost {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= Level::Debug && !metadata.target().starts_with("tracing::span")
    }

    fn log(&self, record: &Record<'_>) {
        let level = match record.level() {
            _ if !self.enabled(record.metadata()) => return,
            Level::Error => RK_LEVEL_ERROR,
            Level::Warn => RK_LEVEL_WARNING,
            Level::Info => RK_LEVEL_INFO,
            Level::Debug | Level::Trace => RK_LEVEL_DEBUG,
        };
        crate::log::log(level, format_args!("{}: {}", record.target(), record.args()));
    }

    fn flush(&self) {}
}

/// There can be only one logger, so the host calls this only if the library has no code that sets one.
///
/// # Safety
/// No other thread is setting a logger.
#[unsafe(no_mangle)]
unsafe extern "C" fn rekindle_capture_log() {
    // The host tells this call from those of the user's code by its name, which no other uses.
    // SAFETY: passed on to the caller.
    if unsafe { log::set_logger_racy(&ToHost) }.is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
}
