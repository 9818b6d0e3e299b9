//! `#[routine]`

use crate::attributes::{self, BehaviourOptions, Role};
use crate::registry;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Error, FnArg, Ident, ItemFn, Lit, Pat, PatType, Result, ReturnType};

/// The steps that have no label of their own.
const PLAIN_STEPS: [&str; 7] =
    ["run", "wait", "until", "each_frame", "message", "play_clip", "clip_end"];

pub fn expand(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let was = attributes::spaced(&BehaviourOptions::parse(arguments, Role::Routine)?.was);
    let ItemFn { attrs, vis, sig, block } = syn::parse2(item)
        .map_err(|_| Error::new(Span::call_site(), "`#[routine]` goes on an `async fn`"))?;
    if sig.asyncness.is_none() {
        return Err(Error::new_spanned(sig.fn_token, "a routine is `async`: write `async fn`"));
    }
    if !sig.generics.params.is_empty() {
        let message = "a routine cannot be generic: a saved one is found again by its name";
        return Err(Error::new_spanned(&sig.generics, message));
    }
    if let ReturnType::Type(_, result) = &sig.output {
        let message = "a routine returns nothing: store the result in a field, with `co.run`";
        return Err(Error::new_spanned(result, message));
    }
    let parameters = sig.inputs.iter().map(|input| match input {
        FnArg::Typed(parameter) => Ok(parameter),
        FnArg::Receiver(_) => Err(Error::new_spanned(input, "write `co: Co<TheBehaviour>` here")),
    });
    let parameters: Vec<&PatType> = parameters.collect::<Result<_>>()?;
    let Some((first, rest)) = parameters.split_first() else {
        let message = "a routine's first parameter is `co: Co<TheBehaviour>`";
        return Err(Error::new(sig.paren_token.span.join(), message));
    };

    let mut sites = Vec::new();
    let body = match &*first.pat {
        Pat::Ident(co) => mark_steps(block.into_token_stream(), &co.ident, &mut sites),
        _ => block.into_token_stream(),
    };
    let (ident, inputs, co_type) = (&sig.ident, &sig.inputs, &first.ty);
    let name = ident.unraw().to_string();
    let types: Vec<_> = rest.iter().map(|parameter| &parameter.ty).collect();
    let names: Vec<Ident> = rest.iter().enumerate().map(name_of).collect();
    let owner = quote!(<#co_type as ::rekindle::__private::Owned>::Owner);
    let ((file, line), on_load) =
        (registry::place_of(ident), registry::on_load(&quote!(__register)));
    let gates = attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    Ok(quote! {
        #(#attrs)*
        #vis fn #ident(#(#names: #types),*) -> ::rekindle::Routine<#owner> {
            ::rekindle::__private::routine(#name, (#(#names,)*))
        }

        #(#gates)*
        const _: () = {
            async fn __body(#inputs) #body

            #on_load
            extern "C" fn __register() {
                static __CLASS: ::rekindle::__private::RoutineClass = ::rekindle::__private::RoutineClass {
                    name: #name, was: #was, file: #file, line: #line, sites: &[#(#sites),*],
                    owner: ::core::any::TypeId::of::<#owner>(),
                    make: |__arguments| {
                        let (#(#names,)*): (#(#types,)*) = __arguments.get()?;
                        let __co = ::rekindle::__private::Owned::new();
                        ::core::option::Option::Some(::std::boxed::Box::pin(__body(__co, #(#names),*)))
                    },
                };
                __CLASS.register();
            }
        };
    })
}

fn name_of((index, parameter): (usize, &&PatType)) -> Ident {
    match &*parameter.pat {
        Pat::Ident(named) => named.ident.clone(),
        _ => format_ident!("argument_{index}"),
    }
}

/// Turns `co.run(…)` into `co.at(site).run(…)`, where `site` is a hash of the call's text. After an
/// edit, that tells one step from another of its kind wherever they have moved. Strings are
/// listed too, so that a scope whose label is gone is known to be gone.
fn mark_steps(code: TokenStream, co: &Ident, sites: &mut Vec<u32>) -> TokenStream {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    let mut marked = TokenStream::new();
    for (index, token) in tokens.iter().enumerate() {
        match &tokens[index..] {
            [TokenTree::Ident(receiver), rest @ ..]
                if receiver == co
                    && let Some(step) = plain_step(rest) =>
            {
                let site = *sites.push_mut(hash_code(&step));
                marked.extend(quote!(#receiver.at(#site)));
            }
            [TokenTree::Group(group), ..] => {
                let mut inner =
                    Group::new(group.delimiter(), mark_steps(group.stream(), co, sites));
                inner.set_span(group.span());
                marked.extend([TokenTree::Group(inner)]);
            }
            [TokenTree::Literal(literal), ..] => {
                if let Lit::Str(label) = Lit::new(literal.clone()) {
                    sites.push(hash(label.value().bytes()));
                }
                marked.extend([token.clone()]);
            }
            _ => marked.extend([token.clone()]),
        }
    }
    marked
}

/// The text of the step that these tokens begin with, as in `.wait(1.0)` or `.unscaled().wait(1.0)`.
fn plain_step(tokens: &[TokenTree]) -> Option<String> {
    let [TokenTree::Punct(dot), TokenTree::Ident(step), TokenTree::Group(call), rest @ ..] = tokens
    else {
        return None;
    };
    match dot.as_char() == '.' && call.delimiter() == Delimiter::Parenthesis {
        true if step == "unscaled" => plain_step(rest),
        true if PLAIN_STEPS.iter().any(|name| step == name) => Some(format!("{step}{call}")),
        _ => None,
    }
}

/// Leaves out what rustfmt may add or take away.
fn hash_code(text: &str) -> u32 {
    hash(text.bytes().filter(|byte| !byte.is_ascii_whitespace() && !b",{}".contains(byte)))
}

/// FNV-1a, as the SDK hashes a scope's label. Never 0, which stands for no site.
fn hash(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
        | 1
}
