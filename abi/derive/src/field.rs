//! `#[derive(Field)]`

use crate::attributes;
use crate::members::{Members, check_aliases, default_or};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DataEnum, DeriveInput, Error, Fields, Ident, LitStr, Result, parse_quote};

pub fn expand(item: TokenStream) -> Result<TokenStream> {
    let mut input: DeriveInput = syn::parse2(item)?;
    if let Some(lifetime) = input.generics.lifetimes().next() {
        let message = "a field outlives every borrow: own the data, as `String` does for `&str`";
        return Err(Error::new_spanned(lifetime, message));
    }
    if let Some(misplaced) = input.attrs.iter().find(|attribute| attributes::is_field(attribute)) {
        let message = "`#[field]` goes on a field or variant; a type can be renamed freely";
        return Err(Error::new_spanned(misplaced, message));
    }
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::rekindle::Field));
    }
    let ident = &input.ident;
    let methods = match &input.data {
        Data::Struct(data) => for_struct(ident, &data.fields)?,
        Data::Enum(data) => for_enum(ident, data)?,
        Data::Union(data) => {
            return Err(Error::new(data.union_token.span, "a union cannot be kept: use an enum"));
        }
    };
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        #[allow(clippy::all, unused_variables)]
        impl #parameters ::rekindle::Field for #ident #arguments #bounds { #methods }
    })
}

/// A struct, or one variant of an enum.
struct Body<'a> {
    path: TokenStream,
    name: String,
    was: Vec<LitStr>,
    doc: Option<TokenStream>,
    named: bool,
    members: Members<'a>,
}

impl<'a> Body<'a> {
    fn new(path: TokenStream, ident: &Ident, fields: &'a Fields) -> Result<Self> {
        Ok(Self {
            path,
            name: ident.unraw().to_string(),
            was: Vec::new(),
            doc: None,
            named: matches!(fields, Fields::Named(_)),
            members: Members::parse(fields)?,
        })
    }

    fn describe(&self, initial: &TokenStream) -> TokenStream {
        let Self { name, doc, named, .. } = self;
        let doc = doc.clone().unwrap_or(quote!(""));
        let (was, members) = (attributes::spaced(&self.was), self.members.table());
        quote! {
            ::rekindle::__private::Variant {
                name: #name, was: #was, doc: #doc, named: #named,
                members: #members, initial: &#initial,
            }
        }
    }

    /// A match arm that runs `first`, then saves or loads each kept field.
    fn arm(&self, first: &TokenStream, loading: bool) -> TokenStream {
        let path = &self.path;
        let (mut bindings, mut steps) = (Vec::new(), Vec::new());
        for (index, member) in self.members.kept().enumerate() {
            let (key, binding) = (&member.key, format_ident!("__field{index}"));
            let (kept, field) = (member.kept_as(), member.as_field(quote!(#binding), loading));
            bindings.push(quote!(#key: #binding,));
            steps.push(if loading {
                quote!(#kept::load(#field, __input);)
            } else {
                quote!(#kept::save(#field, __out);)
            });
        }
        quote!(#path { #(#bindings)* .. } => { #first #(#steps)* })
    }
}

fn for_struct(ident: &Ident, fields: &Fields) -> Result<TokenStream> {
    let body = Body::new(quote!(Self), ident, fields)?;
    let described = body.describe(&quote!(<Self as ::rekindle::Field>::initial()));
    let (save, load) = (body.arm(&quote!(), false), body.arm(&quote!(), true));
    Ok(methods(
        &quote!(__types.record(::core::any::TypeId::of::<Self>(), &#described)),
        &body.members.initial_struct(),
        &quote!(match self { #save }),
        &quote!(match self { #load }),
    ))
}

fn for_enum(ident: &Ident, data: &DataEnum) -> Result<TokenStream> {
    let mut bodies = Vec::new();
    for variant in &data.variants {
        let name = &variant.ident;
        bodies.push(Body {
            was: attributes::variant_was(&variant.attrs)?,
            doc: attributes::doc(&variant.attrs),
            ..Body::new(quote!(Self::#name), name, &variant.fields)?
        });
    }
    let names: Vec<_> = bodies.iter().map(|body| (body.name.clone(), body.was.clone())).collect();
    check_aliases(&names)?;
    let values: Vec<_> = bodies.iter().map(|body| body.members.construct(&body.path)).collect();
    let Some(first) = values.first() else {
        return Err(Error::new(ident.span(), "an empty enum has no value to keep: add a variant"));
    };

    let name = ident.unraw().to_string();
    let count = bodies.len() as u32;
    let indices = 0..count;
    let variants = bodies.iter().zip(&values).map(|(body, value)| body.describe(value));
    let saves = bodies
        .iter()
        .zip(0..count)
        .map(|(body, index)| body.arm(&quote!(::rekindle::Field::save(&#index, __out);), false));
    let loads = bodies.iter().map(|body| body.arm(&quote!(), true));
    let value = Ident::new("value", Span::mixed_site());
    Ok(methods(
        &quote! {
            let __initial = <Self as ::rekindle::Field>::initial();
            __types.choice(::core::any::TypeId::of::<Self>(), #name, &[#(#variants),*], &__initial)
        },
        &default_or(&value, &quote!(#value), first),
        &quote!(match self { #(#saves)* }),
        &quote! {
            *self = match __input.variant(#count) { #(#indices => #values,)* _ => return };
            match self { #(#loads)* }
        },
    ))
}

fn methods(
    describe: &TokenStream,
    initial: &TokenStream,
    save: &TokenStream,
    load: &TokenStream,
) -> TokenStream {
    quote! {
        fn describe(__types: &mut ::rekindle::__private::Types) -> u32 { #describe }
        fn initial() -> Self { #initial }
        fn save(&self, __out: &mut ::std::vec::Vec<u8>) { #save }
        fn load(&mut self, __input: &mut ::rekindle::__private::Reader<'_>) { #load }
    }
}
