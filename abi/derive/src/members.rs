//! The fields of a struct or variant, and the code that both macros write for them.

use crate::attributes::{self, FieldOptions};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, Fields, LitStr, RangeLimits, Result, Type, Visibility};
use syn::{GenericArgument, PathArguments, PathSegment};

pub struct Member<'a> {
    /// The name or position, as in `self.key`.
    pub key: syn::Member,
    name: String,
    field: &'a syn::Field,
    options: FieldOptions,
}

pub struct Members<'a>(Vec<Member<'a>>);

impl<'a> Members<'a> {
    pub fn parse(fields: &'a Fields) -> Result<Self> {
        let parse = |(field, key): (&'a syn::Field, syn::Member)| {
            let name = match &key {
                syn::Member::Named(name) => name.unraw().to_string(),
                syn::Member::Unnamed(position) => position.index.to_string(),
            };
            Ok(Member { key, name, field, options: FieldOptions::parse(&field.attrs)? })
        };
        let members = Self(fields.iter().zip(fields.members()).map(parse).collect::<Result<_>>()?);
        // A member's own name says that it has moved here from outside the struct.
        let others = |it: &Member<'_>| {
            let was = it.options.was.iter().filter(|was| was.value() != it.name);
            (it.name.clone(), was.cloned().collect())
        };
        check_aliases(&members.kept().map(others).collect::<Vec<_>>())?;
        Ok(members)
    }

    /// For fields that nothing holds, and that so cannot have moved.
    pub fn check_own_names(&self) -> Result<()> {
        self.kept().try_for_each(|it| check_aliases(&[(it.name.clone(), it.options.was.clone())]))
    }

    /// The struct as `#[derive(Default)]` makes it, but with each `default`, unless there is none.
    pub fn with_given_defaults(&self) -> Option<TokenStream> {
        let fields = self.0.iter().map(|member| {
            let (key, gate) = (&member.key, member.gate());
            let plain =
                quote_spanned!(member.field.ty.span()=> ::core::default::Default::default());
            let value = member.options.default.as_ref().map_or(plain, |_| member.initial());
            quote!(#gate #key: #value)
        });
        self.0.iter().any(|it| it.options.default.is_some()).then(|| quote!(Self { #(#fields),* }))
    }

    /// The fields that are not `skip`.
    pub fn kept(&self) -> impl Iterator<Item = &Member<'a>> {
        self.0.iter().filter(|member| !member.options.skip)
    }

    /// A `&[Member]` expression.
    pub fn table(&self) -> TokenStream {
        let rows = self.kept().map(Member::row);
        quote!(&[#(#rows),*])
    }

    /// A value of the struct or variant at `path`, with each field's default.
    pub fn construct(&self, path: &TokenStream) -> TokenStream {
        let fields = self.0.iter().map(|member| {
            let (key, gate, value) = (&member.key, member.gate(), member.initial());
            quote!(#gate #key: #value)
        });
        quote!(#path { #(#fields),* })
    }

    /// A value of the struct: its own `Default`, if it has one, with each `default` laid over it.
    pub fn initial_struct(&self) -> TokenStream {
        let value = syn::Ident::new("value", Span::mixed_site());
        let overrides = self.0.iter().filter(|member| member.options.default.is_some());
        let overrides = overrides.map(|member| {
            let (key, gate, default) = (&member.key, member.gate(), member.initial());
            let assignment = quote!(#value.#key = #default;);
            if gate.is_empty() { assignment } else { quote!(#gate { #assignment }) }
        });
        let adjust = quote!(#(#overrides)* #value);
        default_or(&value, &adjust, &self.construct(&quote!(Self)))
    }
}

/// Evaluates `adjust` with `Self::default()` in `value` if there is one, and `otherwise` if not.
pub fn default_or(
    value: &syn::Ident,
    adjust: &TokenStream,
    otherwise: &TokenStream,
) -> TokenStream {
    let make = syn::Ident::new("make", Span::mixed_site());
    quote! {
        use ::rekindle::__private::NoDefault as _;
        match ::rekindle::__private::DefaultOf::<Self>::MAKE {
            ::core::option::Option::Some(#make) => { let mut #value = #make(); #adjust }
            _ => #otherwise,
        }
    }
}

/// Refuses a `was` that would give one stored value two homes.
pub fn check_aliases(names: &[(String, Vec<LitStr>)]) -> Result<()> {
    let mut taken: Vec<String> = names.iter().map(|(name, _)| name.clone()).collect();
    for alias in names.iter().flat_map(|(_, was)| was) {
        if taken.contains(&alias.value()) {
            let message =
                format!("the name `{}` is still in use: remove this `was`", alias.value());
            return Err(Error::new(alias.span(), message));
        }
        taken.push(alias.value());
    }
    Ok(())
}

impl Member<'_> {
    /// The field's `#[cfg]` attributes. An attribute macro sees fields that they switch off.
    pub fn gate(&self) -> TokenStream {
        let gates = self.field.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        quote!(#(#gates)*)
    }

    /// The start of a path to a function of `Field`, for this field. All its uses go through that, and
    /// so give the very same error for a type that is no field, which rustc then shows once.
    pub fn kept_as(&self) -> TokenStream {
        let ty = &self.field.ty;
        match self.options.serde {
            true => {
                quote_spanned!(ty.span()=> <::rekindle::__private::Serde<#ty> as ::rekindle::Field>)
            }
            false => quote!(<#ty as ::rekindle::Field>),
        }
    }

    /// Turns `reference`, an expression that borrows this field, into one to a `Field`.
    pub fn as_field(&self, reference: TokenStream, mutable: bool) -> TokenStream {
        match (self.options.serde, mutable) {
            (false, _) => reference,
            (true, false) => quote!(::rekindle::__private::Serde::wrap(#reference)),
            (true, true) => quote!(::rekindle::__private::Serde::wrap_mut(#reference)),
        }
    }

    fn initial(&self) -> TokenStream {
        let ty = &self.field.ty;
        match &self.options.default {
            Some(text) if attributes::is_text(text) => {
                quote_spanned!(text.span()=> ::core::convert::From::from(#text))
            }
            Some(default) => default.to_token_stream(),
            None if self.options.skip || self.options.serde => {
                quote!(::rekindle::__private::foreign_default::<#ty>())
            }
            None => quote!(<#ty as ::rekindle::Field>::initial()),
        }
    }

    fn row(&self) -> TokenStream {
        let (name, ty, gate) = (&self.name, &self.field.ty, self.gate());
        let is_public = matches!(self.field.vis, Visibility::Public(_));
        let kept = self.kept_as();
        let texts = [
            (quote!(was), attributes::spaced(&self.options.was)),
            (quote!(group), self.options.group.as_ref().map(LitStr::value).unwrap_or_default()),
        ];
        let texts = texts.iter().filter(|(_, text)| !text.is_empty());
        let texts = texts.map(|(setter, text)| quote!(.#setter(#text)));
        let doc = attributes::doc(&self.field.attrs).map(|doc| quote!(.doc(#doc)));
        let range = self.options.range.as_ref().map(|given| {
            let end = |end: &Expr| quote_spanned!(end.span()=> (#end) as f64);
            let min = given.start.as_deref().map_or(quote!(f64::NEG_INFINITY), end);
            let mut max = given.end.as_deref().map_or(quote!(f64::INFINITY), end);
            if given.end.is_some() && matches!(given.limits, RangeLimits::HalfOpen(_)) {
                max = quote!((#max).next_down());
            }
            quote!(.range::<#ty>(#min, #max))
        });
        let targets = references_in(ty).into_iter().map(|reference| {
            quote_spanned!(reference.span()=> .points_at({
                #[allow(unused_imports)]
                use ::rekindle::__private::NoTarget as _;
                ::rekindle::__private::TargetOf::<#reference>::TARGET
            }))
        });
        let row = quote!(::rekindle::__private::row(#name, #is_public, #kept::describe));
        quote!(#gate #row #(#texts)* #doc #range #(#targets)*)
    }
}

/// The parts of a type that are written `Ref<…>`.
fn references_in(ty: &Type) -> Vec<&Type> {
    match ty {
        Type::Array(it) => references_in(&it.elem),
        Type::Group(it) => references_in(&it.elem),
        Type::Tuple(it) => it.elems.iter().flat_map(references_in).collect(),
        Type::Path(it) => match it.path.segments.last() {
            Some(last) if last.ident == "Ref" => vec![ty],
            Some(PathSegment { arguments: PathArguments::AngleBracketed(all), .. }) => {
                let types = all.args.iter().filter_map(|it| match it {
                    GenericArgument::Type(ty) => Some(ty),
                    _ => None,
                });
                types.flat_map(references_in).collect()
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
