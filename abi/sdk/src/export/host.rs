use rekindle_abi::*;
use std::any::Any;
use std::ffi::CStr;
use std::panic::PanicHookInfo;
use std::sync::OnceLock;

const NO_MESSAGE: &str = "a panic without a message";

static HOST: OnceLock<Host> = OnceLock::new();

/// The host that opened this library.
pub(crate) struct Host {
    core: &'static RkHost,
    pub(super) world: &'static RkWorldTable,
    pub(super) entities: &'static RkEntityTable,
    pub(super) files: &'static RkFileTable,
    pub(super) input: &'static RkInputTable,
    pub(super) messages: &'static RkMessageTable,
    pub(super) physics: &'static RkPhysicsTable,
    pub(super) presentation: &'static RkPresentationTable,
    pub(super) tasks: &'static RkTaskTable,
    pub(super) services: &'static RkServiceTable,
    pub(super) listen: &'static RkListenTable,
    pub(super) implementors: &'static RkImplementorTable,
    pub(super) shell: &'static RkShellTable,
    pub(super) saves: &'static RkSaveTable,
    pub(super) widgets: &'static RkWidgetTable,
    pub(super) colliders: &'static RkColliderTable,
    pub(super) art: &'static RkArtTable,

    linkage: Linkage,
}

/// How the behaviours came into the host's process.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Linkage {
    /// As a dynamic library, with a copy of std and so a panic hook of its own.
    Loaded,
    /// As a part of the program, as in a unit test. The panic hook is the program's.
    Linked,
}

pub(crate) fn host() -> Option<&'static Host> {
    HOST.get()
}

/// Leaves the hook as a panic at that place would.
pub(crate) fn fault_at(message: &str, file: &str, line: u32) -> ! {
    host().into_iter().for_each(|host| host.fault(message, file, line));
    std::panic::resume_unwind(Box::new(()))
}

/// # Safety
/// `core` keeps the promises of the ABI.
pub(super) unsafe fn connect(core: &'static RkHost, linkage: Linkage) -> RkStatus {
    // SAFETY: passed on to the caller.
    match unsafe { Host::new(core, linkage) } {
        Ok(host) => {
            let host = HOST.get_or_init(|| host);
            if linkage == Linkage::Loaded {
                std::panic::set_hook(Box::new(|panic| host.report(panic)));
            }
            RK_OK
        }
        Err(table) => {
            let message = format!("this SDK needs a newer Rekindle: the host has no {table:?}");
            // SAFETY: both texts outlive the call.
            unsafe { (core.fault)(RkStr::text(&message), RkStr::text(""), 0) };
            RK_FAULT
        }
    }
}

/// # Safety
/// `name` is that of a table of type `T`.
unsafe fn table<T>(core: &RkHost, name: &'static CStr) -> Result<&'static T, &'static CStr> {
    // SAFETY: the name ends in NUL, and the table outlives the library.
    unsafe { (core.table)(name.as_ptr()).cast::<T>().as_ref() }.ok_or(name)
}

impl Host {
    /// The error is the name of a table that the host lacks.
    unsafe fn new(core: &'static RkHost, linkage: Linkage) -> Result<Self, &'static CStr> {
        // SAFETY: each name goes with its member's type.
        unsafe {
            Ok(Self {
                core,
                world: table(core, RK_WORLD_TABLE)?,
                entities: table(core, RK_ENTITY_TABLE)?,
                files: table(core, RK_FILE_TABLE)?,
                input: table(core, RK_INPUT_TABLE)?,
                messages: table(core, RK_MESSAGE_TABLE)?,
                physics: table(core, RK_PHYSICS_TABLE)?,
                presentation: table(core, RK_PRESENTATION_TABLE)?,
                tasks: table(core, RK_TASK_TABLE)?,
                services: table(core, RK_SERVICE_TABLE)?,
                listen: table(core, RK_LISTEN_TABLE)?,
                implementors: table(core, RK_IMPLEMENTOR_TABLE)?,
                shell: table(core, RK_SHELL_TABLE)?,
                saves: table(core, RK_SAVE_TABLE)?,
                widgets: table(core, RK_WIDGET_TABLE)?,
                colliders: table(core, RK_COLLIDER_TABLE)?,
                art: table(core, RK_ART_TABLE)?,

                linkage,
            })
        }
    }

    pub(crate) fn log(&self, level: RkLevel, message: &str) {
        // SAFETY: the text outlives the call, which any thread may make.
        unsafe { (self.core.log)(level, RkStr::text(message)) }
    }

    pub(super) fn fault(&self, message: &str, file: &str, line: u32) {
        // SAFETY: as in `log`.
        unsafe { (self.core.fault)(RkStr::text(message), RkStr::text(file), line) }
    }

    /// Passes on the message of a caught panic that no hook of ours has reported.
    pub(super) fn report_caught(&self, payload: &(dyn Any + Send)) {
        // The SDK's own unwinding carries `()`, and the host knows its reason already.
        if self.linkage == Linkage::Linked && !payload.is::<()>() {
            let owned = || payload.downcast_ref::<String>().map(String::as_str);
            let message = payload.downcast_ref::<&str>().copied().or_else(owned);
            self.fault(message.unwrap_or(NO_MESSAGE), "", 0);
        }
    }

    fn report(&self, panic: &PanicHookInfo<'_>) {
        let message = panic.payload_as_str().unwrap_or(NO_MESSAGE);
        let (file, line) = panic.location().map_or(("", 0), |at| (at.file(), at.line()));
        self.fault(message, file, line);
    }
}
