use crate::handle::handle_traits;
use crate::sealed::Sealed;
use std::marker::PhantomData;

/// A file of the project, by its path there. As a field it has a picker in the inspector, and
/// takes `#[field(default = "prefabs/bullet.toml")]`. Using one that is unset or missing warns once.
pub struct Asset<T>(&'static str, PhantomData<fn() -> T>);

handle_traits!(Asset, "");

impl<T> Asset<T> {
    /// The file at `path`, such as `"assets/shot.wav"`.
    pub const fn new(path: &'static str) -> Self {
        Self(path, PhantomData)
    }

    /// Its path, which is empty if it is unset.
    pub const fn path(self) -> &'static str {
        self.0
    }

    /// Whether it names a file.
    pub const fn is_set(self) -> bool {
        !self.0.is_empty()
    }
}

impl<T> From<&'static str> for Asset<T> {
    fn from(path: &'static str) -> Self {
        Self::new(path)
    }
}

/// What an [`Asset`] can be.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kind of asset",
    note = "use `Prefab`, `Scene`, `Text`, `Image`, `Model`, `Sound` or `Font`"
)]
pub trait AssetKind: Sealed + 'static {
    #[doc(hidden)]
    const NAME: &'static str;
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident)*) => {$(
        $(#[$doc])*
        pub enum $kind {}

        impl Sealed for $kind {}

        impl AssetKind for $kind {
            const NAME: &'static str = stringify!($kind);
        }
    )*};
}

kinds! {
    /// A scene with one root, in `prefabs/`, for [`Ctx::spawn`](crate::Ctx::spawn).
    Prefab
    /// A scene in `scenes/`, for [`Ctx::load_scene`](crate::Ctx::load_scene).
    Scene
    /// A UTF-8 file in `assets/`, for [`Ctx::text`](crate::Ctx::text).
    Text
    /// A PNG or JPEG file in `assets/`.
    Image
    /// A glTF file in `assets/`.
    Model
    /// A WAV, Ogg Vorbis, MP3 or FLAC file in `assets/`.
    Sound
    /// A TrueType or OpenType file in `assets/`.
    Font
}
