use rekindle_abi::RkLevel;
use std::fmt;

/// Sends a line to the host, or to stderr where there is none, as in a unit test.
pub fn log(level: RkLevel, message: fmt::Arguments<'_>) {
    if crate::coroutine::is_retracing() {
        return;
    }
    let message = message.to_string();
    match crate::export::host() {
        Some(host) => host.log(level, &message),
        None => eprintln!("{message}"),
    }
}

/// Logs detail for the programmer. Takes what `format!` takes.
#[macro_export]
macro_rules! debug {
    ($($format:tt)+) => {
        $crate::__private::log($crate::__private::abi::RK_LEVEL_DEBUG, format_args!($($format)+))
    };
}

/// Logs a line to the console, with the entity and the tick. Takes what `format!` takes.
#[macro_export]
macro_rules! info {
    ($($format:tt)+) => {
        $crate::__private::log($crate::__private::abi::RK_LEVEL_INFO, format_args!($($format)+))
    };
}

/// Logs a warning. Takes what `format!` takes.
#[macro_export]
macro_rules! warn {
    ($($format:tt)+) => {
        $crate::__private::log($crate::__private::abi::RK_LEVEL_WARNING, format_args!($($format)+))
    };
}

/// Logs an error; the game goes on. Takes what `format!` takes.
#[macro_export]
macro_rules! error {
    ($($format:tt)+) => {
        $crate::__private::log($crate::__private::abi::RK_LEVEL_ERROR, format_args!($($format)+))
    };
}
