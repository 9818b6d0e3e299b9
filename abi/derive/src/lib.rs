//! The macros of the Rekindle SDK. Use them through the `rekindle` crate.
//!
//! They write a table of fields and accessors, and no logic: what they expand to is compiled
//! again on every save.

#![warn(missing_docs)]

mod attributes;
mod behaviour;
mod defaults;
mod dependencies;
mod field;
mod members;
mod registry;
mod routine;

use attributes::Role;
use behaviour::StandIn;
use proc_macro::TokenStream;

/// Makes a struct a behaviour that can be attached to entities. It also needs an
/// `impl Behaviour`.
///
/// `pub` fields are the designer's: the inspector edits them and scenes store them. Private fields
/// are run-time state, kept across reloads. Doc comments are tooltips.
///
/// | `#[behaviour(…)]` | Means |
/// |---|---|
/// | `was = "Old"` | an earlier name; may be repeated |
/// | `order = -10` | lower runs earlier; 0 by default |
/// | `button = method` | a button for `fn method(&mut self, ctx: &mut Ctx)`; may be repeated |
/// | `implements = Gun` | others can reach it as a `dyn Gun`, for a plain trait that it implements; may be repeated |
///
/// | `#[field(…)]` | Means |
/// |---|---|
/// | `default = 90.0` | the value while nobody has set one |
/// | `range = 0.0..=1.0` | what the inspector offers; either end may be left out |
/// | `was = "old"` | an earlier name, or a path such as `"motion.speed"`; may be repeated |
/// | `group = "Motion"` | a heading in the inspector |
/// | `skip` | not kept: it restarts from its default at each reload |
/// | `serde` | kept through `Serialize` and `Deserialize`, as JSON |
///
/// A field without a `default` takes its value from the struct's `Default`, if there is one, and
/// is otherwise zero, empty or unset. `Spinner::defaults()` gives all these values to Rust code, and so
/// does a `#[derive(Default)]` under this attribute.
#[proc_macro_attribute]
pub fn behaviour(arguments: TokenStream, item: TokenStream) -> TokenStream {
    behaviour::expand(Role::Behaviour, arguments.into(), item.into()).into()
}

/// Makes a struct shared state: the game has one, which any behaviour reaches with `ctx.global`.
/// It outlives scenes, and a saved game holds it.
///
/// Its fields are those of a [`macro@behaviour`], and it takes `was = "Old"` likewise.
///
/// `#[global(settings)]` is for the player's choices, such as the volume. Saved games leave it alone:
/// `ctx.save_settings()` stores it, and it is loaded before the first `start`.
#[proc_macro_attribute]
pub fn global(arguments: TokenStream, item: TokenStream) -> TokenStream {
    behaviour::expand(Role::Global, arguments.into(), item.into()).into()
}

/// Makes an `async fn` a coroutine that survives reloads. Its first parameter is a `Co<B>`, for the
/// behaviour `B` that it belongs to; the others are field types.
///
/// Calling the function, without the first argument, gives what `ctx.start_coroutine` takes.
/// `#[routine(was = "old")]` keeps the running ones through a rename.
#[proc_macro_attribute]
pub fn routine(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = routine::expand(arguments.into(), item.into());
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Lets a struct or enum be a field of a behaviour.
///
/// Its fields take the same `#[field(…)]` options as a [`macro@behaviour`]'s, and a variant takes
/// `#[field(was = "Old")]`. An enum starts as its `Default`, or else as its first variant.
///
/// A member's `was` may name a field of what holds the struct, which keeps the value of a field that
/// has moved into it.
#[proc_macro_derive(Field, attributes(field))]
pub fn derive_field(item: TokenStream) -> TokenStream {
    field::expand(item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// A part of `export!()`.
#[doc(hidden)]
#[proc_macro]
pub fn link_dependencies(_: TokenStream) -> TokenStream {
    dependencies::link_all().into()
}

/// What a patch has in place of `#[behaviour]` on one whose hooks it takes over.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn hooks_only(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand_stand_in(StandIn::Hooks, arguments, item)
}

/// And on one that it only names.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn guest(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand_stand_in(StandIn::Guest, arguments, item)
}

/// And in place of `#[global]`.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn guest_global(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand_stand_in(StandIn::GuestGlobal, arguments, item)
}

fn expand_stand_in(form: StandIn, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = behaviour::expand_stand_in(form, arguments.into(), item.into());
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}
