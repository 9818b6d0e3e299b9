use super::encode;
use super::{Field, Numeric};
use crate::Component;
use rekindle_abi::*;
use std::any::TypeId;
use std::collections::HashMap;
use std::marker::PhantomData;

/// A row of the field table that the macros write. They leave out what is usual, as all that they
/// write is compiled at each save.
#[derive(Clone, Copy)]
pub struct Member {
    name: &'static str,
    was: &'static str,
    doc: &'static str,
    group: &'static str,
    public: bool,
    range: Option<(f64, f64)>,
    describe: fn(&mut Types) -> u32,
}

/// The row of a field, `pub` or not.
pub const fn row(name: &'static str, public: bool, describe: fn(&mut Types) -> u32) -> Member {
    Member { name, was: "", doc: "", group: "", public, range: None, describe }
}

/// The row of a `pub` field.
pub(super) const fn shown<T: Field>(name: &'static str) -> Member {
    row(name, true, T::describe)
}

#[expect(missing_docs, reason = "each sets what `RkMember` has by that name")]
impl Member {
    pub const fn was(self, was: &'static str) -> Self {
        Self { was, ..self }
    }

    pub const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    pub const fn group(self, group: &'static str) -> Self {
        Self { group, ..self }
    }

    pub const fn range<T: Numeric>(self, min: f64, max: f64) -> Self {
        Self { range: Some((min, max)), ..self }
    }

    pub const fn points_at<T: Component>(self, _: PhantomData<T>) -> Self {
        self
    }

    fn to_abi(self, type_index: u32) -> RkMember {
        let (min, max) = self.range.unwrap_or_default();
        RkMember {
            name: RkStr::text(self.name),
            was: RkStr::text(self.was),
            doc: RkStr::text(self.doc),
            group: RkStr::text(self.group),
            type_index,
            flags: (u32::from(self.public) * RK_MEMBER_PUBLIC)
                | (u32::from(self.range.is_some()) * RK_MEMBER_RANGED),
            min,
            max,
        }
    }
}

/// A variant of an enum, or the body of a struct.
#[expect(missing_docs, reason = "mirrors `RkMember`")]
pub struct Variant<'a> {
    pub name: &'static str,
    pub was: &'static str,
    pub doc: &'static str,
    /// Whether the members have names, as in `A { x }`, or positions, as in `A(x)`.
    pub named: bool,
    pub members: &'a [Member],
    /// A value of this variant with the default of each member.
    pub initial: &'a dyn Field,
}

/// Collects the types of a schema, and owns all that they point at.
#[derive(Default)]
pub struct Types {
    types: Vec<RkType>,
    plain: HashMap<(RkKind, u32, u32, u32, &'static str), u32>,
    records: HashMap<TypeId, u32>,
    member_lists: Vec<Vec<RkMember>>,
    initials: Vec<Vec<u8>>,
}

impl Types {
    /// The types so far. What they point at lives as long as `self`.
    pub fn as_slice(&self) -> &[RkType] {
        &self.types
    }

    /// Describes a struct or tuple.
    pub fn record(&mut self, id: TypeId, body: &Variant<'_>) -> u32 {
        self.once(id, |types| types.body(body, 0))
    }

    /// Describes an enum.
    pub fn choice(
        &mut self,
        id: TypeId,
        name: &'static str,
        variants: &[Variant<'_>],
        initial: &dyn Field,
    ) -> u32 {
        self.once(id, |types| {
            let describe = |variant: &Variant<'_>| {
                let body = types.body(variant, size_of::<u32>());
                let Variant { name, was, doc, .. } = *variant;
                shown::<()>(name).was(was).doc(doc).to_abi(types.push(body))
            };
            let members = variants.iter().map(describe).collect();
            types.composite(RK_KIND_ENUM, name, members, encode(initial))
        })
    }

    pub(crate) fn members(&mut self, members: &[Member]) -> Vec<RkMember> {
        members.iter().map(|member| member.to_abi((member.describe)(self))).collect()
    }

    pub(super) fn leaf(&mut self, kind: RkKind, length: usize, name: &'static str) -> u32 {
        self.intern(kind, length as u32, 0, 0, name)
    }

    pub(super) fn container<T: Field>(&mut self, kind: RkKind, length: usize) -> u32 {
        let element = T::describe(self);
        self.intern(kind, length as u32, element, 0, "")
    }

    pub(super) fn map<K: Field, V: Field>(&mut self) -> u32 {
        let (key, element) = (K::describe(self), V::describe(self));
        self.intern(RK_KIND_MAP, 0, element, key, "")
    }

    fn intern(
        &mut self,
        kind: RkKind,
        length: u32,
        element: u32,
        key: u32,
        name: &'static str,
    ) -> u32 {
        *self.plain.entry((kind, length, element, key, name)).or_insert_with(|| {
            self.types.push(RkType { length, element, key, ..blank(kind, name) });
            self.types.len() as u32 - 1
        })
    }

    /// The index is taken before the members are described, because they may refer to it.
    fn once(&mut self, id: TypeId, describe: impl FnOnce(&mut Self) -> RkType) -> u32 {
        if let Some(&index) = self.records.get(&id) {
            return index;
        }
        let index = self.push(blank(RK_KIND_TUPLE, ""));
        self.records.insert(id, index);
        self.types[index as usize] = describe(self);
        index
    }

    fn body(&mut self, body: &Variant<'_>, tag_length: usize) -> RkType {
        let kind = if body.named { RK_KIND_STRUCT } else { RK_KIND_TUPLE };
        let members = self.members(body.members);
        self.composite(kind, body.name, members, encode(body.initial).split_off(tag_length))
    }

    fn composite(
        &mut self,
        kind: RkKind,
        name: &'static str,
        members: Vec<RkMember>,
        initial: Vec<u8>,
    ) -> RkType {
        let described = RkType {
            members: members.as_ptr(),
            member_count: members.len(),
            initial: RkBytes::new(&initial),
            ..blank(kind, name)
        };
        self.member_lists.push(members);
        self.initials.push(initial);
        described
    }

    fn push(&mut self, described: RkType) -> u32 {
        self.types.push(described);
        self.types.len() as u32 - 1
    }
}

fn blank(kind: RkKind, name: &'static str) -> RkType {
    RkType {
        kind,
        length: 0,
        element: 0,
        key: 0,
        name: RkStr::text(name),
        members: std::ptr::null(),
        member_count: 0,
        initial: RkBytes::new(&[]),
    }
}
