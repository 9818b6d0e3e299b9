//! The names that a piece of code mentions. It errs towards more: a word in a string counts too,
//! since `format!` and many attributes take names that way.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// The attributes whose items act without being named.
const UNNAMED_EFFECTS: [&str; 8] = [
    "ctor",
    "dtor",
    "distributed_slice",
    "export_name",
    "global_allocator",
    "link_section",
    "no_mangle",
    "used",
];
/// The macros that hide names, and the calls that change the whole process.
const OPAQUE_MACROS: [&str; 4] = ["concat_idents", "include", "paste", "submit"];
const PROCESS_WIDE: [&str; 2] = ["set_hook", "take_hook"];
/// The hooks whose names are everyday words for methods too.
const COMMON_HOOKS: [&str; 3] = ["start", "update", "message"];

/// A hash of one. Two that collide only make a patch larger.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Name(u64);

impl Name {
    pub(super) fn of(word: &str) -> Self {
        Self(xxh3_64(word.trim_start_matches("r#").as_bytes()))
    }

    /// What leads to a hook with so many parameters besides `self`. Only a call does, and no variable.
    pub(super) fn of_hook(word: &str, parameters: usize) -> [Self; 2] {
        [Self::of_call(word, None), Self::of_call(word, Some(parameters))]
    }

    /// What leads to all that is in the module of this name.
    pub(super) fn as_module(self) -> Self {
        Self(!self.0)
    }

    fn of_call(word: &str, arguments: Option<usize>) -> Self {
        Self(xxh3_64_with_seed(word.as_bytes(), arguments.map_or(1, |count| count as u64 + 2)))
    }
}

#[derive(Default)]
pub(super) struct Mentions {
    /// Sorted.
    pub names: Vec<Name>,
    pub has_static: bool,
    /// Whether it speaks of `dyn` or `fn`, which in a type means that a value may hold code.
    pub has_code_pointer: bool,
    /// Whether there is a behaviour or a routine somewhere inside.
    pub registers: bool,
    /// What makes the whole crate unfit for slicing.
    pub obstacle: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    Attribute,
    Macro,
}

impl Mentions {
    pub(super) fn of(tokens: TokenStream) -> Self {
        let mut mentions = Self::default();
        mentions.scan(tokens, Within::Code);
        mentions.names.sort_unstable();
        mentions.names.dedup();
        mentions
    }

    fn scan(&mut self, tokens: TokenStream, within: Within) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mark = |at: Option<usize>| match tokens.get(at?)? {
            TokenTree::Punct(mark) => Some(mark.as_char()),
            _ => None,
        };
        let is_named =
            |at: usize| at > 0 && matches!(&tokens[at - 1], TokenTree::Ident(it) if it == "fn");
        for (at, token) in tokens.iter().enumerate() {
            let before = mark(at.checked_sub(1));
            match token {
                TokenTree::Group(group) if before == Some('#') && is_doc(group) => {}
                TokenTree::Group(group) => {
                    let within = match before {
                        Some('#') => Within::Attribute,
                        Some('!') => Within::Macro,
                        _ => within,
                    };
                    self.scan(group.stream(), within);
                }
                // A lifetime or a label.
                TokenTree::Ident(_) if before == Some('\'') => {}
                TokenTree::Ident(word) => {
                    let word = word.to_string();
                    let after = mark(Some(at + 1));
                    let is_macro = after == Some('!')
                        && matches!(tokens.get(at + 2), Some(TokenTree::Group(_)));
                    // A `Ref<dyn Trait>` is a handle, and holds no code.
                    let is_in_ref = before == Some('<')
                        && at > 1
                        && matches!(&tokens[at - 2], TokenTree::Ident(it) if it == "Ref");
                    self.has_code_pointer |= word == "dyn" && !is_in_ref || word == "fn";
                    self.note(&word, within, is_macro);
                    if PROCESS_WIDE.contains(&word.as_str()) && before != Some('.') && !is_named(at)
                    {
                        self.obstacle = Some(format!("`{word}`"));
                    }
                    if within == Within::Attribute && !matches!(after, Some(':' | '=')) {
                        self.names.push(Name::of(&word).as_module());
                    }
                    match (before, tokens.get(at + 1)) {
                        (Some('.'), Some(TokenTree::Group(call))) => {
                            self.names.push(Name::of_call(&word, count_arguments(&word, call)));
                        }
                        (Some(':'), _) => self.names.push(Name::of_call(&word, None)),
                        _ if within != Within::Code => self.names.push(Name::of_call(&word, None)),
                        _ => {}
                    }
                }
                TokenTree::Literal(literal) => self.scan_literal(&literal.to_string(), within),
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn scan_literal(&mut self, text: &str, within: Within) {
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        // The zero of `{:0WIDTH$}` is no part of the name.
        let words = words.map(|it| it.trim_start_matches('0')).filter(|it| !it.is_empty());
        let names: Vec<Name> = words.filter(|_| text.contains('"')).map(Name::of).collect();
        // As in `#[serde(with = "module")]`.
        let module = names.last().filter(|_| within == Within::Attribute).map(|it| it.as_module());
        self.names.extend(names.into_iter().chain(module));
    }

    fn note(&mut self, word: &str, within: Within, is_macro: bool) {
        self.names.push(Name::of(word));
        let is_attribute = within == Within::Attribute;
        self.has_static |= word == "static";

        self.registers |= is_attribute && ["behaviour", "global", "routine"].contains(&word);
        if is_attribute && UNNAMED_EFFECTS.contains(&word) {
            self.obstacle = Some(format!("`#[{word}]`"));
        } else if is_macro && OPAQUE_MACROS.contains(&word) {
            self.obstacle = Some(format!("`{word}!`"));
        }
    }
}

pub(super) fn is_doc(attribute: &Group) -> bool {
    let first = attribute.stream().into_iter().next();
    attribute.delimiter() == Delimiter::Bracket
        && matches!(first, Some(TokenTree::Ident(it)) if it == "doc")
}

/// It tells `timer.start(ctx, 1.0)` from the hook. That takes a parse, so it is done only where it pays.
fn count_arguments(method: &str, call: &Group) -> Option<usize> {
    let parse = || Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated.parse2(call.stream());
    Some(COMMON_HOOKS.contains(&method).then(parse)?.ok()?.len())
}

/// The identifiers in a type or a path.
#[derive(Default)]
pub(super) struct TypeNames {
    pub all: Vec<Name>,
    /// Whether there is a `::`, so that a name need not mean the type of the module that it is in.
    pub is_qualified: bool,
}

impl TypeNames {
    pub(super) fn of(tokens: &impl ToTokens) -> Self {
        let mut names = Self::default();
        names.scan(tokens.to_token_stream());
        names
    }

    fn scan(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Ident(word) => self.all.push(Name::of(&word.to_string())),
                TokenTree::Group(group) => self.scan(group.stream()),
                TokenTree::Punct(it) => {
                    self.is_qualified |= it.as_char() == ':' && it.spacing() == Spacing::Joint
                }
                TokenTree::Literal(_) => {}
            }
        }
    }
}
