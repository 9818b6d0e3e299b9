//! Reads `#[behaviour(…)]`, `#[field(…)]` and doc comments.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, ExprRange, Ident, Lit, LitStr, Meta, Result, Token};

#[derive(Default)]
pub struct BehaviourOptions {
    pub was: Vec<LitStr>,
    pub order: Option<Expr>,
    pub buttons: Vec<Ident>,
    pub traits: Vec<syn::Path>,
    pub is_settings: bool,
}

/// What an attribute is on.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Behaviour,
    Global,
    Routine,
}

impl BehaviourOptions {
    pub fn parse(arguments: TokenStream, role: Role) -> Result<Self> {
        let mut options = Self::default();
        let parser = syn::meta::parser(|meta| {
            match (name_of(&meta).as_str(), role) {
                ("was", _) => options.was.push(earlier_name(&meta)?),
                (_, Role::Routine) => return Err(unknown(&meta, "`was`")),
                ("settings", Role::Global) => options.is_settings = true,
                (_, Role::Global) => return Err(unknown(&meta, "`was` or `settings`")),
                ("order", _) => set_once(&mut options.order, &meta, "order = -10")?,
                ("button", _) => options.buttons.push(value(&meta, "button = method_name")?),
                ("implements", _) => options.traits.push(value(&meta, "implements = Trait")?),
                _ => return Err(unknown(&meta, "`was`, `order`, `button` or `implements`")),
            }
            Ok(())
        });
        parser.parse2(arguments)?;
        Ok(options)
    }
}

#[derive(Default)]
pub struct FieldOptions {
    pub default: Option<Expr>,
    pub range: Option<ExprRange>,
    pub was: Vec<LitStr>,
    pub group: Option<LitStr>,
    pub skip: bool,
    pub serde: bool,
}

impl FieldOptions {
    pub fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| is_field(attribute)) {
            attribute.parse_nested_meta(|meta| options.parse_one(&meta))?;
            options.check().map_err(|message| Error::new_spanned(attribute, message))?;
        }
        Ok(options)
    }

    fn parse_one(&mut self, meta: &ParseNestedMeta<'_>) -> Result<()> {
        match name_of(meta).as_str() {
            "default" => set_once(&mut self.default, meta, "default = 1.0")?,
            "range" => set_once(&mut self.range, meta, "range = 0.0..=1.0")?,
            "group" => set_once(&mut self.group, meta, "group = \"Motion\"")?,
            "was" => self.was.push(earlier_name(meta)?),
            "skip" => self.skip = flag(meta)?,
            "serde" => self.serde = flag(meta)?,
            _ => {
                return Err(unknown(meta, "`default`, `range`, `was`, `group`, `skip` or `serde`"));
            }
        }
        Ok(())
    }

    fn check(&self) -> std::result::Result<(), &'static str> {
        let shown = self.range.is_some() || self.group.is_some();
        if self.skip && (shown || self.serde || !self.was.is_empty()) {
            Err("a `skip` field is neither kept nor shown: remove every option but `default`")
        } else if self.serde && self.range.is_some() {
            Err("a `serde` field has no slider: remove `range`")
        } else {
            Ok(())
        }
    }
}

/// The earlier names of an enum's variant.
pub fn variant_was(attributes: &[Attribute]) -> Result<Vec<LitStr>> {
    let mut was = Vec::new();
    for attribute in attributes.iter().filter(|attribute| is_field(attribute)) {
        attribute.parse_nested_meta(|meta| {
            if name_of(&meta) != "was" {
                return Err(meta.error(
                    "a variant takes only `was`; to start with it, derive `Default` and mark it \
                     `#[default]`",
                ));
            }
            was.push(earlier_name(&meta)?);
            Ok(())
        })?;
    }
    Ok(was)
}

pub fn is_field(attribute: &Attribute) -> bool {
    attribute.path().is_ident("field")
}

/// The doc comment as a `&str` expression, with the lines of each paragraph joined.
pub fn doc(attributes: &[Attribute]) -> Option<TokenStream> {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(ungrouped(&pair.value)),
        _ => None,
    });
    // What comes before each line that a macro gives, and what follows the last such line.
    let (mut parts, mut text, mut gap) = (Vec::new(), String::new(), "");
    for line in lines {
        match text_of(line).as_deref().map(str::trim) {
            Some("") if gap.is_empty() => {}
            Some("") => gap = "\n",
            Some(words) => text.extend([std::mem::replace(&mut gap, " "), words]),
            None => {
                let before = std::mem::take(&mut text) + std::mem::replace(&mut gap, " ");
                parts.push(quote!(#before, #line));
            }
        }
    }
    match parts[..] {
        [] => (!text.is_empty()).then(|| quote!(#text)),
        _ => Some(quote!(::core::concat!(#(#parts,)* #text))),
    }
}

/// Whether `value` is text as it stands: a literal, or a call of one of std's macros that give one.
pub fn is_text(value: &Expr) -> bool {
    let gives_text =
        |name: &Ident| ["concat", "env", "include_str", "stringify"].iter().any(|it| name == it);
    match ungrouped(value) {
        Expr::Macro(call) => call.mac.path.segments.last().is_some_and(|it| gives_text(&it.ident)),
        other => text_of(other).is_some(),
    }
}

fn text_of(value: &Expr) -> Option<String> {
    match value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

/// `macro_rules!` puts invisible brackets around each of its arguments.
fn ungrouped(value: &Expr) -> &Expr {
    match value {
        Expr::Group(group) => ungrouped(&group.expr),
        _ => value,
    }
}

/// rustc ignores those brackets in what a macro writes, so `$sum * 2` would double only a part.
fn with_visible_brackets(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let binds = |at: Option<usize>| match at.and_then(|at| tokens.get(at)) {
        Some(TokenTree::Punct(mark)) => !",;".contains(mark.as_char()),
        other => other.is_some(),
    };
    let rewrite = |(at, token): (usize, &TokenTree)| {
        let TokenTree::Group(group) = token else { return token.clone() };
        let is_operand = group.delimiter() == Delimiter::None
            && (binds(at.checked_sub(1)) || binds(Some(at + 1)))
            && syn::parse2(group.stream()).is_ok_and(|it: Expr| {
                matches!(
                    ungrouped(&it),
                    Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Unary(_)
                )
            });
        let inside = with_visible_brackets(group.stream());
        if is_operand {
            return Group::new(Delimiter::Parenthesis, inside).into();
        }
        let mut same = Group::new(group.delimiter(), inside);
        same.set_span(group.span());
        same.into()
    };
    tokens.iter().enumerate().map(rewrite).collect()
}

/// Names as the ABI lists them.
pub fn spaced(names: &[LitStr]) -> String {
    names.iter().map(LitStr::value).collect::<Vec<String>>().join(" ")
}

fn name_of(meta: &ParseNestedMeta<'_>) -> String {
    meta.path.get_ident().map(Ident::to_string).unwrap_or_default()
}

fn unknown(meta: &ParseNestedMeta<'_>, known: &str) -> Error {
    meta.error(format!("unknown option `{}`: use {known}", name_of(meta)))
}

fn flag(meta: &ParseNestedMeta<'_>) -> Result<bool> {
    if meta.input.is_empty() || meta.input.peek(Token![,]) {
        return Ok(true);
    }
    Err(meta.error(format!("`{0}` takes no value: write `#[field({0})]`", name_of(meta))))
}

fn value<T: Parse>(meta: &ParseNestedMeta<'_>, example: &str) -> Result<T> {
    let parsed = meta.value().and_then(|input| input.parse());
    parsed.map_err(|_| Error::new(meta.path.span(), format!("write it like `{example}`")))
}

fn set_once<T: Parse + ToTokens>(
    slot: &mut Option<T>,
    meta: &ParseNestedMeta<'_>,
    example: &str,
) -> Result<()> {
    if slot.is_some() {
        return Err(meta.error(format!("`{}` is given twice: remove one", name_of(meta))));
    }
    let given: T = value(meta, example)?;
    *slot = Some(syn::parse2(with_visible_brackets(given.into_token_stream()))?);
    Ok(())
}

fn earlier_name(meta: &ParseNestedMeta<'_>) -> Result<LitStr> {
    let name: LitStr = value(meta, "was = \"old_name\"")?;
    if name.value().split('.').any(str::is_empty) || name.value().contains([' ', ',']) {
        return Err(Error::new(name.span(), "`was` takes one name: repeat it for each old name"));
    }
    Ok(name)
}
