//! From the text of a source file to its items.

use super::names::{self, Mentions, Name, TypeNames};
use super::source::{Header, Item, Kind, Source};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::hash::{Hash, Hasher};
use std::ops::Range;
use syn::ext::IdentExt;
use syn::{Attribute, Ident, ImplItem, TraitItem, UseTree, Visibility};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

/// The names by which the SDK's items are recognised here.
const LANDMARKS: [&str; 4] = ["Behaviour", "behaviour", "global", "routine"];
/// The macros that define just the statics written in them.
const STATIC_MACROS: [&str; 2] = ["lazy_static", "thread_local"];

pub(super) fn parse(text: &str) -> Result<Source, String> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let read = |file: syn::File| {
        let mut reader = Reader { text, items: Vec::new() };
        reader.items_of(&file.items, None);
        let attributes = &file.attrs;
        Source {
            text: text.to_owned(),
            items: reader.items,
            heading: shape_of(quote!(#(#attributes)*), false),
        }
    };
    let source = syn::parse_str(text).map(read).map_err(|error: syn::Error| error.to_string());
    // It would keep every text that this thread has parsed.
    proc_macro2::extra::invalidate_current_thread_spans();
    source
}

struct Reader<'a> {
    text: &'a str,
    items: Vec<Item>,
}

/// What an [`Item`] has besides what its tokens show.
struct Outline<'a> {
    kind: Kind,
    name: Option<&'a Ident>,
    visibility: Option<&'a Visibility>,
    /// The part that is its shape, if not all is.
    head: Option<TokenStream>,
}

impl<'a> Outline<'a> {
    fn unnamed(kind: Kind) -> Self {
        Self { kind, name: None, visibility: None, head: None }
    }

    fn named(kind: Kind, name: &'a Ident, visibility: &'a Visibility) -> Self {
        Self { kind, name: Some(name), visibility: Some(visibility), head: None }
    }

    fn with_head(self, attributes: &[Attribute], head: TokenStream) -> Self {
        let visibility = self.visibility;
        Self { head: Some(quote!(#(#attributes)* #visibility #head)), ..self }
    }
}

impl Reader<'_> {
    fn items_of(&mut self, items: &[syn::Item], parent: Option<usize>) {
        for item in items {
            let index = self.add(item.to_token_stream(), outline_of(item), parent);
            match (item, &self.items[index].kind) {
                (
                    syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }),
                    Kind::Module { .. },
                ) => {
                    self.items_of(items, Some(index));
                }
                (syn::Item::Impl(block), Kind::Impl(_) | Kind::Hooks(_)) => {
                    self.members_of(block, index)
                }
                (syn::Item::Use(item), _) => self.imports_of(&item.tree, Vec::new(), None, index),
                (syn::Item::Trait(it), _) => {
                    let members = it.items.iter().filter_map(|member| match member {
                        TraitItem::Fn(it) => Some(&it.sig.ident),
                        TraitItem::Const(it) => Some(&it.ident),
                        _ => None,
                    });
                    self.items[index].defines.extend(members.map(name_of));
                }
                (syn::Item::Struct(it), Kind::Behaviour(_)) => {
                    self.items[index].implements = traits_in(&it.attrs)
                }
                (syn::Item::Macro(it), Kind::Value) => {
                    self.items[index].defines = statics_in(&it.mac)
                }
                _ => {}
            }
        }
    }

    fn members_of(&mut self, block: &syn::ItemImpl, parent: usize) {
        for member in &block.items {
            let outline = match member {
                ImplItem::Fn(it) if block.trait_.is_some() => {
                    let body = range_of(&it.block.to_token_stream());
                    Outline::unnamed(Kind::Hook(body)).with_head(&it.attrs, signature(&it.sig))
                }
                ImplItem::Fn(it) => Outline::named(Kind::Value, &it.sig.ident, &it.vis)
                    .with_head(&it.attrs, signature(&it.sig)),
                ImplItem::Const(syn::ImplItemConst { attrs, vis, ident, ty, .. }) => {
                    Outline::named(Kind::Value, ident, vis).with_head(attrs, quote!(#ident: #ty))
                }
                _ => Outline::unnamed(Kind::Unknown),
            };
            let index = self.add(member.to_token_stream(), outline, Some(parent));
            if let (ImplItem::Fn(syn::ImplItemFn { sig, .. }), Some(_)) = (member, &block.trait_) {
                let (name, parameters) =
                    (sig.ident.to_string(), sig.inputs.len().saturating_sub(1));
                self.items[index].defines = Name::of_hook(&name, parameters).into();
                self.items[index].label = format!("`{name}`");
            }
        }
    }

    /// `whole` is the text that goes if the import does: its branch of the innermost braces.
    fn imports_of(
        &mut self,
        tree: &UseTree,
        mut path: Vec<Name>,
        whole: Option<Range<usize>>,
        parent: usize,
    ) {
        let (target, binding) = match tree {
            UseTree::Path(step) => {
                path.push(name_of(&step.ident));
                return self.imports_of(&step.tree, path, whole, parent);
            }
            UseTree::Group(group) => {
                for branch in group.items.pairs() {
                    let whole = Some(range_of(&branch.to_token_stream()));
                    self.imports_of(branch.value(), path.clone(), whole, parent);
                }
                return;
            }
            UseTree::Name(it) => (Some(&it.ident), Some(&it.ident)),
            UseTree::Rename(it) => (Some(&it.ident), Some(&it.rename).filter(|it| *it != "_")),
            UseTree::Glob(_) => (None, None),
        };
        let is_hiding = binding.is_some()
            && target != binding
            && target.is_some_and(|it| LANDMARKS.iter().any(|name| it == name));
        let obstacle =
            target.filter(|_| is_hiding).map(|name| format!("`{name}` under another name"));
        let target = target
            .map(|it| if it == "self" { path.last().copied() } else { Some(name_of(it)) })
            .unwrap_or_default();
        let binding = binding
            .map(|it| if it == "self" { target } else { Some(name_of(it)) })
            .unwrap_or_default();
        let Item { label, range, is_private, .. } = &self.items[parent];
        self.items.push(Item {
            label: label.clone(),
            parent: Some(parent),
            range: whole.unwrap_or(range.clone()),
            is_private: *is_private,
            defines: binding.into_iter().collect(),
            implements: Vec::new(),
            mentions: Mentions {
                names: path.iter().copied().chain(target).collect(),
                obstacle,
                ..Mentions::default()
            },
            kind: Kind::Import { path, target },
            shape: 0,
            revision: 0,
        });
    }

    fn add(&mut self, tokens: TokenStream, outline: Outline<'_>, parent: Option<usize>) -> usize {
        let Outline { mut kind, name, visibility, head } = outline;
        let range = range_of(&tokens);
        let start = tokens.clone().into_iter().next().map(|first| first.span().start());
        let place = start.map_or(0, |it| (it.line as u64) << 32 | it.column as u64);
        let is_holder =
            matches!(kind, Kind::Module { .. } | Kind::Impl(_) | Kind::Hooks(_) | Kind::Test);
        // A type's doc comments are the inspector's tooltips.
        let shape = shape_of(head.clone().unwrap_or(tokens.clone()), head.is_none());
        let mentions = Mentions::of(match kind {
            Kind::Use | Kind::Module { .. } | Kind::Test => TokenStream::new(),
            _ => head.filter(|_| is_holder).unwrap_or(tokens),
        });
        if mentions.registers
            && matches!(kind, Kind::Value | Kind::TraitImpl(_) | Kind::Trait | Kind::Type { .. })
        {
            kind = Kind::Unknown;
        }
        let line = start.map_or(1, |it| it.line);
        let noun = match kind {
            Kind::Use => "`use`",
            Kind::Impl(_) | Kind::Hooks(_) | Kind::TraitImpl(_) => "`impl`",
            _ => "item",
        };
        self.items.push(Item {
            label: name
                .map_or_else(|| format!("the {noun} at line {line}"), |name| format!("`{name}`")),
            parent,
            is_private: matches!(visibility, Some(Visibility::Inherited)),
            defines: name.filter(|_| !is_holder).map(name_of).into_iter().collect(),
            implements: Vec::new(),
            revision: if is_holder || matches!(kind, Kind::Export) {
                0
            } else {
                xxh3_64_with_seed(self.text[range.clone()].as_bytes(), place)
            },
            kind,
            range,
            mentions,
            shape,
        });
        self.items.len() - 1
    }
}

fn outline_of(item: &syn::Item) -> Outline<'_> {
    let plain_type = |variants| Kind::Type { variants };
    match item {
        syn::Item::Fn(syn::ItemFn { attrs, vis, sig, .. }) => {
            // A running coroutine has its arguments by their names.
            let (kind, head) = match attribute(attrs, "routine") {
                Some(_) => {
                    (Kind::Routine(TypeNames::of(&sig.inputs.first())), sig.to_token_stream())
                }
                None => (Kind::Value, signature(sig)),
            };
            Outline::named(kind, &sig.ident, vis).with_head(attrs, head)
        }
        syn::Item::Const(syn::ItemConst { attrs, vis, ident, ty, .. }) if ident != "_" => {
            Outline::named(Kind::Value, ident, vis).with_head(attrs, quote!(#ident: #ty))
        }
        syn::Item::Static(it) => Outline::named(Kind::Value, &it.ident, &it.vis),
        syn::Item::Struct(it) => {
            let place =
                |name| Some(range_of(&attribute(&it.attrs, name)?.path().to_token_stream()));
            let kind =
                place("behaviour").map(Kind::Behaviour).or(place("global").map(Kind::Global));
            let kind = kind.unwrap_or(plain_type(Vec::new()));
            Outline::named(kind, &it.ident, &it.vis)
        }
        syn::Item::Enum(it) => {
            let variants = it.variants.iter().map(|variant| name_of(&variant.ident)).collect();
            Outline::named(plain_type(variants), &it.ident, &it.vis)
        }
        syn::Item::Union(it) => Outline::named(plain_type(Vec::new()), &it.ident, &it.vis),
        syn::Item::Type(it) => Outline::named(Kind::Alias, &it.ident, &it.vis),
        syn::Item::Trait(it) => {
            let mut bare = it.to_token_stream().into_iter().collect::<Vec<TokenTree>>();
            bare.pop();
            let members = it.items.iter().map(|member| match member {
                TraitItem::Fn(syn::TraitItemFn { attrs, sig, default, .. }) => {
                    let (sig, has_default) = (signature(sig), default.is_some());
                    quote!(#(#attrs)* #sig #has_default)
                }
                TraitItem::Const(syn::TraitItemConst { attrs, ident, ty, default, .. }) => {
                    let has_default = default.is_some();
                    quote!(#(#attrs)* #ident: #ty #has_default)
                }
                other => other.to_token_stream(),
            });
            Outline::named(Kind::Trait, &it.ident, &it.vis)
                .with_head(&[], quote!(#(#bare)* #(#members)*))
        }
        syn::Item::Impl(block) => outline_of_impl(block),
        syn::Item::Use(it) => Outline { visibility: Some(&it.vis), ..Outline::unnamed(Kind::Use) },
        syn::Item::Mod(it) => {
            let is_test = |found: &Attribute| {
                found.path().is_ident("cfg")
                    && found.parse_args().is_ok_and(|it: Ident| it == "test")
            };
            let path = attribute(&it.attrs, "path").and_then(|found| {
                Some(
                    syn::parse2::<syn::LitStr>(
                        found.meta.require_name_value().ok()?.value.to_token_stream(),
                    )
                    .ok()?
                    .value(),
                )
            });
            let (name, is_in_file) = (it.ident.unraw().to_string(), it.content.is_none());
            let kind = if it.attrs.iter().any(is_test) {
                Kind::Test
            } else {
                Kind::Module { name, path, is_in_file }
            };
            let name = &it.ident;
            Outline::named(kind, name, &it.vis).with_head(&it.attrs, quote!(#name #is_in_file))
        }
        syn::Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => {
            Outline { name: Some(name), ..Outline::unnamed(Kind::Macro) }
        }
        syn::Item::Macro(it) if it.mac.tokens.is_empty() && is_one_of(&it.mac, &["export"]) => {
            Outline::unnamed(Kind::Export)
        }
        syn::Item::Macro(it) if !statics_in(&it.mac).is_empty() => Outline::unnamed(Kind::Value),
        _ => Outline::unnamed(Kind::Unknown),
    }
}

fn outline_of_impl(block: &syn::ItemImpl) -> Outline<'_> {
    let syn::ItemImpl { attrs, generics, self_ty, items, .. } = block;
    let of_trait = block.trait_.as_ref().map(|(_, path, _)| path);
    let last = of_trait.and_then(|path| path.segments.last());
    let header = Header {
        of_type: TypeNames::of(self_ty),
        of_trait: TypeNames {
            all: last.map(|it| name_of(&it.ident)).into_iter().collect(),
            ..TypeNames::of(&of_trait)
        },
        of_arguments: TypeNames::of(&last.map(|it| &it.arguments)),
    };
    let conditions = &generics.where_clause;
    let head = quote!(#generics #of_trait #self_ty #conditions);
    let has_macro = items.iter().any(|it| !matches!(it, ImplItem::Fn(_) | ImplItem::Const(_)));
    let (kind, head) = match last {
        None if !has_macro => (Kind::Impl(header), head),
        Some(last) if !has_macro && last.ident == "Behaviour" => (Kind::Hooks(header), head),
        _ => {
            let members = items.iter().map(|member| match member {
                ImplItem::Fn(syn::ImplItemFn { attrs, vis, sig, .. }) => {
                    let sig = signature(sig);
                    quote!(#(#attrs)* #vis #sig)
                }
                ImplItem::Const(syn::ImplItemConst { attrs, ident, ty, .. }) => {
                    quote!(#(#attrs)* #ident: #ty)
                }
                other => other.to_token_stream(),
            });
            (Kind::TraitImpl(header), quote!(#head #(#members)*))
        }
    };
    Outline::unnamed(kind).with_head(attrs, head)
}

/// Without the names of its parameters, which only its body sees.
fn signature(signature: &syn::Signature) -> TokenStream {
    let mut bare = signature.clone();
    for input in &mut bare.inputs {
        if let syn::FnArg::Typed(parameter) = input {
            *parameter.pat = syn::parse_quote!(_);
        }
    }
    bare.inputs.pop_punct();
    bare.to_token_stream()
}

/// The last name of each `implements = …`.
fn traits_in(attributes: &[Attribute]) -> Vec<Name> {
    let mut traits = Vec::new();
    // The macro refuses what cannot be read here.
    let _ = attribute(attributes, "behaviour").map(|found| {
        found.parse_nested_meta(|option| {
            if !option.path.is_ident("implements") {
                return option.value()?.parse::<syn::Expr>().map(drop);
            }
            let path: syn::Path = option.value()?.parse()?;
            traits.extend(path.segments.last().map(|last| name_of(&last.ident)));
            Ok(())
        })
    });
    traits
}

fn statics_in(call: &syn::Macro) -> Vec<Name> {
    if !is_one_of(call, &STATIC_MACROS) {
        return Vec::new();
    }
    let words: Vec<String> =
        call.tokens.clone().into_iter().map(|it| it.to_string()).filter(|it| it != "ref").collect();
    words.windows(2).filter(|pair| pair[0] == "static").map(|pair| Name::of(&pair[1])).collect()
}

fn is_one_of(call: &syn::Macro, names: &[&str]) -> bool {
    call.path.segments.last().is_some_and(|last| names.iter().any(|it| last.ident == it))
}

fn attribute<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|it| it.path().segments.last().is_some_and(|last| last.ident == name))
}

fn name_of(identifier: &Ident) -> Name {
    Name::of(&identifier.to_string())
}

fn range_of(tokens: &TokenStream) -> Range<usize> {
    let ranges = tokens.clone().into_iter().map(|token| token.span().byte_range());
    ranges.reduce(|first, last| first.start..last.end).unwrap_or_default()
}

fn shape_of(tokens: TokenStream, with_docs: bool) -> u64 {
    let mut hasher = Xxh3Default::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) if !with_docs && names::is_doc(&group) => {}
            TokenTree::Punct(mark) if mark.as_char() == '#' => {}
            TokenTree::Group(group) => {
                (group.delimiter() as u8, shape_of(group.stream(), with_docs)).hash(&mut hasher)
            }
            other => other.to_string().hash(&mut hasher),
        }
    }
    hasher.finish()
}
