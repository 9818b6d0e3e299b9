//! The field types that hold no other fields.

use super::{Field, Numeric, Reader, Types, Variant, save_text, shown};
use crate::handle::intern;
use crate::{Asset, AssetKind, Color, Entity, Ref, Task, Timer, Topic, Transform, UnscaledTimer};
use glam::*;
use rekindle_abi::*;
use std::any::TypeId;
use std::time::Duration;

macro_rules! numbers {
    ($kind:ident: $($number:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Numeric for $number {}

        #[diagnostic::do_not_recommend]
        impl Field for $number {
            fn describe(types: &mut Types) -> u32 {
                types.leaf($kind, size_of::<Self>(), "")
            }

            fn initial() -> Self {
                Self::default()
            }

            #[inline]
            fn save(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn load(&mut self, input: &mut Reader<'_>) {
                *self = Self::from_le_bytes(input.array());
            }

            fn save_all(items: &[Self], out: &mut Vec<u8>) {
                out.extend(items.iter().flat_map(|item| item.to_le_bytes()));
            }

            fn load_list(input: &mut Reader<'_>) -> Vec<Self> {
                input.block().iter().map(|bytes| Self::from_le_bytes(*bytes)).collect()
            }
        }
    )*};
}
numbers!(RK_KIND_INT: i8 i16 i32 i64 i128 isize);
numbers!(RK_KIND_UINT: u8 u16 u32 u64 u128 usize);
numbers!(RK_KIND_F32: f32);
numbers!(RK_KIND_F64: f64);

#[diagnostic::do_not_recommend]
impl Field for bool {
    fn describe(types: &mut Types) -> u32 {
        types.leaf(RK_KIND_BOOL, 0, "")
    }

    fn initial() -> Self {
        false
    }

    fn save(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        *self = input.array() != [0];
    }

    fn save_all(items: &[Self], out: &mut Vec<u8>) {
        out.extend(items.iter().copied().map(u8::from));
    }

    fn load_list(input: &mut Reader<'_>) -> Vec<Self> {
        input.block().iter().map(|byte| *byte != [0]).collect()
    }
}

/// Implements `Field` for a type that is encoded as a simpler one.
macro_rules! encoded_as {
    ($type:ty, $describe:expr, $to:expr, $from:expr) => {
        #[diagnostic::do_not_recommend]
        impl Field for $type {
            fn describe(types: &mut Types) -> u32 {
                let describe: fn(&mut Types) -> u32 = $describe;
                describe(types)
            }

            fn initial() -> Self {
                Self::default()
            }

            fn save(&self, out: &mut Vec<u8>) {
                $to(*self).save(out);
            }

            fn load(&mut self, input: &mut Reader<'_>) {
                *self = $from(input.read());
            }
        }
    };
}

encoded_as!(Color, |types| types.leaf(RK_KIND_COLOR, 0, ""), Color::to_array, <[f32; 4]>::into);
encoded_as!(Quat, |types| types.leaf(RK_KIND_ROTATION, 0, ""), <[f32; 4]>::from, Quat::from_array);
encoded_as!(
    Duration,
    |types| types.leaf(RK_KIND_DURATION, 0, ""),
    |duration: Duration| (duration.as_secs(), duration.subsec_nanos()),
    |(seconds, nanos): (u64, u32)| Duration::new(seconds, nanos.min(999_999_999))
);
encoded_as!(
    Timer,
    |types| types.leaf(RK_KIND_TIMER, 0, ""),
    |timer: Timer| timer.deadline,
    |deadline| Timer { deadline }
);
encoded_as!(
    UnscaledTimer,
    |types| types.leaf(RK_KIND_TIMER, 0, "unscaled"),
    |timer: UnscaledTimer| timer.deadline,
    |deadline| UnscaledTimer { deadline }
);
encoded_as!(
    Entity,
    |types| types.leaf(RK_KIND_ENTITY, 0, ""),
    |entity: Entity| [entity.0.index, entity.0.generation],
    |[index, generation]: [u32; 2]| Entity(RkEntity { index, generation })
);
encoded_as!(Task, u64::describe, |task: Task| task.0, Task);
encoded_as!(
    Transform,
    describe_transform,
    |transform: Transform| (transform.position, transform.rotation, transform.scale),
    |(position, rotation, scale)| Transform { rotation, position, scale }
);

#[diagnostic::do_not_recommend]
impl Numeric for Duration {}

fn describe_transform(types: &mut Types) -> u32 {
    let members = &[shown::<Vec3>("position"), shown::<Quat>("rotation"), shown::<Vec3>("scale")];
    let initial = &Transform::IDENTITY;
    let body = Variant { name: "Transform", was: "", doc: "", named: true, members, initial };
    types.record(TypeId::of::<Transform>(), &body)
}

macro_rules! vectors {
    ($number:ty: $($vector:ident $length:literal)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Numeric for $vector {}

        encoded_as!(
            $vector,
            |types| types.container::<$number>(RK_KIND_VECTOR, $length),
            <[$number; $length]>::from,
            $vector::from_array
        );
    )*};
}
vectors!(f32: Vec2 2 Vec3 3 Vec3A 3 Vec4 4);
vectors!(f64: DVec2 2 DVec3 3 DVec4 4);
vectors!(i8: I8Vec2 2 I8Vec3 3 I8Vec4 4);
vectors!(u8: U8Vec2 2 U8Vec3 3 U8Vec4 4);
vectors!(i16: I16Vec2 2 I16Vec3 3 I16Vec4 4);
vectors!(u16: U16Vec2 2 U16Vec3 3 U16Vec4 4);
vectors!(i32: IVec2 2 IVec3 3 IVec4 4);
vectors!(u32: UVec2 2 UVec3 3 UVec4 4);
vectors!(i64: I64Vec2 2 I64Vec3 3 I64Vec4 4);
vectors!(u64: U64Vec2 2 U64Vec3 3 U64Vec4 4);
vectors!(usize: USizeVec2 2 USizeVec3 3 USizeVec4 4);

#[diagnostic::do_not_recommend]
impl Field for String {
    fn describe(types: &mut Types) -> u32 {
        types.leaf(RK_KIND_STRING, 0, "")
    }

    fn initial() -> Self {
        Self::new()
    }

    fn save(&self, out: &mut Vec<u8>) {
        save_text(self, out);
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        input.text().clone_into(self);
    }
}

impl<T: ?Sized + 'static> Field for Ref<T> {
    fn describe(types: &mut Types) -> u32 {
        types.leaf(RK_KIND_ENTITY, 0, crate::entity::host_name::<T>())
    }

    fn initial() -> Self {
        Self::default()
    }

    fn save(&self, out: &mut Vec<u8>) {
        self.entity().save(out);
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        *self = input.read::<Entity>().into();
    }
}

impl<T: AssetKind> Field for Asset<T> {
    fn describe(types: &mut Types) -> u32 {
        types.leaf(RK_KIND_ASSET, 0, T::NAME)
    }

    fn initial() -> Self {
        Self::default()
    }

    fn save(&self, out: &mut Vec<u8>) {
        save_text(self.path(), out);
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        *self = Self::new(intern(input.text()));
    }
}

impl<T: Field> Field for Topic<T> {
    fn describe(types: &mut Types) -> u32 {
        types.leaf(RK_KIND_TOPIC, 0, "")
    }

    fn initial() -> Self {
        Self::default()
    }

    fn save(&self, out: &mut Vec<u8>) {
        save_text(self.name(), out);
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        *self = Self::new(intern(input.text()));
    }
}
