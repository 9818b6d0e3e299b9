//! `#[behaviour]` and `#[global]`

use crate::attributes::{self, BehaviourOptions, Role};
use crate::members::Members;
use crate::{defaults, registry};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Fields, ItemStruct, Result};

impl Role {
    fn noun(self) -> &'static str {
        if self == Self::Global { "global" } else { "behaviour" }
    }
}

pub fn expand(role: Role, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut definition) = syn::parse2::<ItemStruct>(item.clone()) else {
        let noun = role.noun();
        let message = format!(
            "`#[{noun}]` goes on a struct; for an enum that a {noun} holds, use `#[derive(Field)]`"
        );
        let error = Error::new(proc_macro2::Span::call_site(), message).into_compile_error();
        return quote!(#item #error);
    };
    // The struct is kept after an error, so that one mistake gives one message.
    let generated =
        generate(role, arguments, &definition).unwrap_or_else(Error::into_compile_error);
    let default = defaults::replace_derive(&mut definition);
    remove_field_options(&mut definition);
    quote!(#definition #default #generated)
}

/// What stands in a patch for a type whose instances belong to the base.
#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    Hooks,
    Guest,
    GuestGlobal,
}

pub fn expand_stand_in(
    form: StandIn,
    arguments: TokenStream,
    item: TokenStream,
) -> Result<TokenStream> {
    let mut definition = syn::parse2::<ItemStruct>(item)?;
    let role = if form == StandIn::GuestGlobal { Role::Global } else { Role::Behaviour };
    let options = BehaviourOptions::parse(arguments, role)?;
    let default = defaults::replace_derive(&mut definition);
    remove_field_options(&mut definition);
    let (ident, name) = (&definition.ident, definition.ident.unraw().to_string());
    let register =
        if form == StandIn::Hooks { quote!(register_hooks) } else { quote!(register_guest) };
    let on_load = registry::on_load(&quote!(::rekindle::__private::#register::<#ident>));
    let component = quote! {
        impl ::rekindle::Component for #ident {
            const NAME: &'static str = { #on_load #name };
        }
    };
    let traits = match form {
        StandIn::Hooks => {
            let press = press(&options.buttons);
            quote!(#component impl ::rekindle::__private::Access for #ident { #press })
        }
        StandIn::Guest => component,
        StandIn::GuestGlobal => quote! {
            const _: () = { #on_load };
            impl ::rekindle::Global for #ident {}
            impl ::rekindle::Behaviour for #ident {}
            impl ::rekindle::__private::Access for #ident {}
        },
    };
    let implementations = implementations(ident, &options.traits);
    Ok(quote!(#definition #default #traits #implementations))
}

fn remove_field_options(definition: &mut ItemStruct) {
    for field in &mut definition.fields {
        field.attrs.retain(|attribute| !attributes::is_field(attribute));
    }
}

fn generate(role: Role, arguments: TokenStream, definition: &ItemStruct) -> Result<TokenStream> {
    let (noun, is_global) = (role.noun(), role == Role::Global);
    if !definition.generics.params.is_empty() {
        let message =
            format!("a {noun} cannot be generic: the editor needs one type for each name");
        return Err(Error::new_spanned(&definition.generics, message));
    }
    if let Fields::Unnamed(fields) = &definition.fields {
        let message = format!("a {noun}'s fields need names: write `{{ speed: f32 }}`");
        return Err(Error::new_spanned(fields, message));
    }
    let options = BehaviourOptions::parse(arguments, role)?;
    let members = Members::parse(&definition.fields)?;
    members.check_own_names()?;

    let ident = &definition.ident;
    let name = ident.unraw().to_string();
    let was = attributes::spaced(&options.was);
    let doc = attributes::doc(&definition.attrs).unwrap_or(quote!(""));
    let order = options.order.as_ref().map_or(quote!(0), |order| quote!(#order));
    let buttons: Vec<String> = options.buttons.iter().map(|b| b.unraw().to_string()).collect();
    let buttons = buttons.join(" ");
    let (table, initial) = (members.table(), members.initial_struct());
    let (accessor, press) = (accessor(&members), press(&options.buttons));
    let (file, line) = registry::place_of(ident);
    let on_load = registry::on_load(&quote!(::rekindle::__private::register::<#ident>));

    let traits = if is_global {
        quote! {
            impl ::rekindle::Global for #ident {}
            impl ::rekindle::Behaviour for #ident {}
        }
    } else {
        quote! {
            impl ::rekindle::Component for #ident {
                const NAME: &'static str = #name;
            }
        }
    };
    let implementations = implementations(ident, &options.traits);
    // The bits are the ABI's.
    let flags = u32::from(is_global) + 2 * u32::from(options.is_settings);

    Ok(quote! {
        #traits
        #implementations

        #[allow(clippy::all)]
        impl ::rekindle::__private::Reflect for #ident {
            const CLASS: ::rekindle::__private::Class = ::rekindle::__private::Class {
                name: #name, was: #was, doc: #doc, order: #order, buttons: #buttons,
                flags: #flags, file: #file, line: #line, fields: #table,
            };
            fn initial() -> Self { #on_load #initial }
        }

        impl ::rekindle::__private::Access for #ident {
            #accessor
            #press
        }
    })
}

fn implementations(ident: &syn::Ident, traits: &[syn::Path]) -> TokenStream {
    let on_load = registry::on_load(&quote!(__implement));
    let implementation = |path: &syn::Path| {
        let cast = quote_spanned!(path.span()=> |state| state.cast::<#ident>());
        quote! {
            const _: () = {
                static __CAST: fn(*mut ()) -> *mut dyn #path = #cast;
                static __IT: ::rekindle::__private::Implementation =
                    ::rekindle::__private::Implementation::new::<#ident, dyn #path>(&__CAST);
                extern "C" fn __implement() { __IT.register() }
                #on_load
            };
        }
    };
    traits.iter().map(implementation).collect()
}

fn accessor(members: &Members<'_>) -> TokenStream {
    let fields = members.kept().map(|member| {
        let (key, gate) = (&member.key, member.gate());
        let (kept, field) = (member.kept_as(), member.as_field(quote!(&mut self.#key), true));
        quote!(#gate #kept::erased(#field))
    });
    quote! {
        fn fields(&mut self, visit: ::rekindle::__private::Visit<'_>) {
            visit(&mut [#(#fields),*])
        }
    }
}

fn press(buttons: &[syn::Ident]) -> Option<TokenStream> {
    (!buttons.is_empty()).then(|| {
        quote! {
            fn press(&mut self, button: u32, ctx: &mut ::rekindle::Ctx) {
                let methods: &[fn(&mut Self, &mut ::rekindle::Ctx)] = &[#(Self::#buttons),*];
                methods[button as usize](self, ctx);
            }
        }
    })
}
