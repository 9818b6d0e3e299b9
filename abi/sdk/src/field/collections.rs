//! The field types that hold other fields.

use super::{Field, Numeric, Reader, Types, Variant, save_count, shown};
use rekindle_abi::*;
use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

impl<T: Numeric> Numeric for Option<T> {}
impl<T: Numeric> Numeric for Box<T> {}
impl<T: Numeric> Numeric for Vec<T> {}
impl<T: Numeric> Numeric for VecDeque<T> {}
impl<T: Numeric, const N: usize> Numeric for [T; N] {}

impl<T: Field> Field for Box<T> {
    fn describe(types: &mut Types) -> u32 {
        T::describe(types)
    }

    fn initial() -> Self {
        Self::new(T::initial())
    }

    fn save(&self, out: &mut Vec<u8>) {
        T::save(self, out);
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        T::load(self, input);
    }
}

impl<T: Field> Field for Option<T> {
    fn describe(types: &mut Types) -> u32 {
        types.container::<T>(RK_KIND_OPTION, 0)
    }

    fn initial() -> Self {
        None
    }

    fn save(&self, out: &mut Vec<u8>) {
        self.is_some().save(out);
        if let Some(value) = self {
            value.save(out);
        }
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        *self = input.read::<bool>().then(|| input.read());
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn describe(types: &mut Types) -> u32 {
        types.container::<T>(RK_KIND_ARRAY, N)
    }

    fn initial() -> Self {
        std::array::from_fn(|_| T::initial())
    }

    fn save(&self, out: &mut Vec<u8>) {
        // Vectors and colours are arrays too, and are quicker without the call.
        if N <= 4 { self.iter().for_each(|item| item.save(out)) } else { T::save_all(self, out) }
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        self.iter_mut().for_each(|item| item.load(input));
    }
}

impl<T: Field> Field for Vec<T> {
    fn describe(types: &mut Types) -> u32 {
        types.container::<T>(RK_KIND_LIST, 0)
    }

    fn initial() -> Self {
        Self::new()
    }

    fn save(&self, out: &mut Vec<u8>) {
        save_count(self.len(), out);
        T::save_all(self, out);
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        *self = T::load_list(input);
    }
}

impl<T: Field> Field for VecDeque<T> {
    fn describe(types: &mut Types) -> u32 {
        Vec::<T>::describe(types)
    }

    fn initial() -> Self {
        Self::new()
    }

    fn save(&self, out: &mut Vec<u8>) {
        save_count(self.len(), out);
        let (front, back) = self.as_slices();
        T::save_all(front, out);
        T::save_all(back, out);
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        *self = T::load_list(input).into();
    }
}

/// Implements `Field` for a collection that is encoded as a count and its items.
macro_rules! counted {
    ([$($generics:tt)*] $type:ty, |$types:ident| $describe:expr, $save:expr) => {
        impl<$($generics)*> Field for $type {
            fn describe($types: &mut Types) -> u32 {
                $describe
            }

            fn initial() -> Self {
                Self::default()
            }

            fn save(&self, out: &mut Vec<u8>) {
                save_count(self.len(), out);
                $save(self.iter(), out);
            }

            fn load(&mut self, input: &mut Reader<'_>) {
                *self = input.items().collect();
            }
        }
    };
}

counted!([T: Field + Ord] BTreeSet<T>, |types| types.container::<T>(RK_KIND_SET, 0), save_in_order);
counted!([K: Field + Ord, V: Field] BTreeMap<K, V>, |types| types.map::<K, V>(), save_in_order);
counted!(
    [T: Field + Eq + Hash, S: BuildHasher + Default + 'static] HashSet<T, S>,
    |types| types.container::<T>(RK_KIND_SET, 0),
    save_sorted
);
counted!(
    [K: Field + Eq + Hash, V: Field, S: BuildHasher + Default + 'static] HashMap<K, V, S>,
    |types| types.map::<K, V>(),
    save_sorted
);

/// What a collection's iterator yields: an element, or a key and its value.
trait Item {
    fn save_item(self, out: &mut Vec<u8>);
}

impl<T: Field> Item for &T {
    fn save_item(self, out: &mut Vec<u8>) {
        self.save(out);
    }
}

impl<K: Field, V: Field> Item for (&K, &V) {
    fn save_item(self, out: &mut Vec<u8>) {
        self.0.save(out);
        self.1.save(out);
    }
}

fn save_in_order(items: impl Iterator<Item: Item>, out: &mut Vec<u8>) {
    items.for_each(|item| item.save_item(out));
}

/// Equal collections must give equal bytes, whatever their hash order.
fn save_sorted(items: impl Iterator<Item: Item>, out: &mut Vec<u8>) {
    let mut encoded: Vec<Vec<u8>> = Vec::new();
    items.for_each(|item| item.save_item(encoded.push_mut(Vec::new())));
    encoded.sort_unstable();
    encoded.iter().for_each(|item| out.extend_from_slice(item));
}

macro_rules! tuples {
    ($(($($item:ident $index:tt)*))*) => {$(
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        #[diagnostic::do_not_recommend]
        impl<$($item: Field),*> Field for ($($item,)*) {
            fn describe(types: &mut Types) -> u32 {
                let members = &[$(shown::<$item>(stringify!($index))),*];
                let initial = &Self::initial();
                let body = Variant { name: "", was: "", doc: "", named: false, members, initial };
                types.record(TypeId::of::<Self>(), &body)
            }

            fn initial() -> Self {
                ($($item::initial(),)*)
            }

            fn save(&self, out: &mut Vec<u8>) {
                $(self.$index.save(out);)*
            }

            fn load(&mut self, input: &mut Reader<'_>) {
                $(self.$index.load(input);)*
            }
        }
    )*};
}
tuples! {
    ()
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}
