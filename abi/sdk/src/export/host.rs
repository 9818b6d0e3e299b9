use rekindle_abi::*;
use std::panic::PanicHookInfo;
use std::sync::OnceLock;

static HOST: OnceLock<Host> = OnceLock::new();

/// The host that opened this library.
pub(crate) struct Host {
    core: &'static RkHost,
    pub(super) world: &'static RkWorldTable,
}

pub(crate) fn host() -> Option<&'static Host> {
    HOST.get()
}

/// # Safety
/// `core` keeps the promises of the ABI.
pub(super) unsafe fn connect(core: &'static RkHost) -> RkStatus {
    // SAFETY: the name ends in NUL and fixes the type of the table, which outlives the library.
    let world = unsafe { (core.table)(RK_WORLD_TABLE.as_ptr()).cast::<RkWorldTable>().as_ref() };
    let Some(world) = world else {
        let message = "this SDK needs a newer Rekindle: the host has no `rekindle.world/1`";
        // SAFETY: both texts outlive the call.
        unsafe { (core.fault)(RkStr::text(message), RkStr::text(""), 0) };
        return RK_FAULT;
    };
    let host = HOST.get_or_init(|| Host { core, world });
    // The library has its own copy of std, so this does not touch the host's hook.
    std::panic::set_hook(Box::new(|panic| host.report(panic)));
    RK_OK
}

impl Host {
    pub(crate) fn log(&self, level: RkLevel, message: &str) {
        // SAFETY: the text outlives the call, which any thread may make.
        unsafe { (self.core.log)(level, RkStr::text(message)) }
    }

    pub(super) fn fault(&self, message: &str, file: &str, line: u32) {
        // SAFETY: as in `log`.
        unsafe { (self.core.fault)(RkStr::text(message), RkStr::text(file), line) }
    }

    fn report(&self, panic: &PanicHookInfo<'_>) {
        let message = panic.payload_as_str().unwrap_or("a panic without a message");
        let (file, line) = panic.location().map_or(("", 0), |at| (at.file(), at.line()));
        self.fault(message, file, line);
    }
}
