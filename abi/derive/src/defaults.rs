//! Makes a behaviour's `#[derive(Default)]` agree with its `#[field(default = …)]`s.

use crate::members::Members;
use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{ItemStruct, Path, Token, parse_quote};

/// Takes `Default` out of the struct's derives, and returns what is to stand for it.
pub fn replace_derive(definition: &mut ItemStruct) -> Option<TokenStream> {
    let ItemStruct { attrs, ident, fields, generics, .. } = definition;
    let is_default = |path: &Path| path.segments.last().is_some_and(|it| it.ident == "Default");
    let derives = attrs.iter_mut().filter(|it| it.path().is_ident("derive"));
    let (attribute, derived) = derives
        .filter_map(|it| {
            let derived = it.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated);
            derived.ok().filter(|all| all.iter().any(is_default)).map(|all| (it, all))
        })
        .next()?;
    let members = Members::parse(fields).ok().filter(|_| generics.params.is_empty())?;
    let value = members.with_given_defaults()?;
    let others = derived.iter().filter(|it| !is_default(it));
    *attribute = parse_quote!(#[derive(#(#others),*)]);
    Some(quote! {
        #[automatically_derived]
        #[allow(clippy::all)]
        impl ::core::default::Default for #ident {
            fn default() -> Self { #value }
        }
    })
}
