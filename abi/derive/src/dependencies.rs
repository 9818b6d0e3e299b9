//! Has rustc link the crate's dependencies, so that their behaviours register.
//!
//! rustc leaves out a dependency that the source never names, and a scene is no source. A macro
//! runs inside rustc, whose command line is the one list of dependencies that is right for the
//! features, the target and the renames of this very build.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::collections::BTreeSet;

/// They have no behaviours.
const SDK: [&str; 3] = ["rekindle", "rekindle_test", "rekindle_waves"];

pub fn link_all() -> TokenStream {
    let arguments: Vec<String> =
        std::env::args_os().flat_map(|it| expanded(&it.to_string_lossy())).collect();
    let externs = arguments.windows(2).filter(|pair| pair[0] == "--extern");
    let names: BTreeSet<&str> = externs.filter_map(|pair| library_in(&pair[1])).collect();
    let names = names.into_iter().filter(|name| !SDK.contains(name));
    let names = names.map(|name| Ident::new_raw(name, Span::call_site()));
    quote!(#(extern crate #names as _;)*)
}

/// Cargo puts a command line that is too long into a file.
fn expanded(argument: &str) -> Vec<String> {
    match argument.strip_prefix('@').map(std::fs::read_to_string) {
        Some(Ok(arguments)) => arguments.lines().map(str::to_owned).collect(),
        _ => vec![argument.to_owned()],
    }
}

/// The name in `name=path`, unless that is a proc macro, or has options as std's crates do.
fn library_in(argument: &str) -> Option<&str> {
    let (name, path) = argument.split_once('=')?;
    let is_library = path.ends_with(".rlib") || path.ends_with(".rmeta");
    (is_library && !name.contains(':')).then_some(name)
}
