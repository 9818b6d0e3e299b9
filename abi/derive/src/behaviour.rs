//! `#[behaviour]` and `#[global]`

use crate::attributes::{self, BehaviourOptions};
use crate::members::Members;
use crate::registry;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Error, Fields, ItemStruct, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Behaviour,
    Global,
}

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
    remove_field_options(&mut definition);
    quote!(#definition #generated)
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
            let press = press(&BehaviourOptions::parse(arguments, true)?.buttons);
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
    Ok(quote!(#definition #traits))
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
    let options = BehaviourOptions::parse(arguments, role == Role::Behaviour)?;
    let members = Members::parse(&definition.fields)?;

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

    let traits = match role {
        Role::Behaviour => quote! {
            impl ::rekindle::Component for #ident {
                const NAME: &'static str = #name;
            }
        },
        Role::Global => quote! {
            impl ::rekindle::Global for #ident {}
            impl ::rekindle::Behaviour for #ident {}
        },
    };

    Ok(quote! {
        #traits

        #[allow(clippy::all)]
        impl ::rekindle::__private::Reflect for #ident {
            const CLASS: ::rekindle::__private::Class = ::rekindle::__private::Class {
                name: #name, was: #was, doc: #doc, order: #order, buttons: #buttons,
                is_global: #is_global, file: #file, line: #line, fields: #table,
            };
            fn initial() -> Self { #on_load #initial }
        }

        impl ::rekindle::__private::Access for #ident {
            #accessor
            #press
        }
    })
}

fn accessor(members: &Members<'_>) -> TokenStream {
    let fields = members.kept().map(|member| {
        let (key, gate) = (&member.key, member.gate());
        let field = member.as_field(quote!(&mut self.#key), true);
        quote!(#gate #field)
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
