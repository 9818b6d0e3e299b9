//! Copies a library's description into a [`Schema`], and refuses one that makes no sense.

#![expect(unsafe_code, reason = "reads C arrays and strings")]

use super::{Behaviour, Member, Record, Schema, Type, TypeRef};
use rekindle_abi::*;

/// # Safety
/// Every pointer in `types` is valid, as the ABI requires.
pub unsafe fn read_types(types: &[RkType]) -> Result<Schema, String> {
    let reader = Reader { type_count: types.len() };
    let types = types.iter().map(|ty| reader.ty(ty)).collect::<Result<_, _>>()?;
    let schema = Schema { types, ..Schema::default() };
    check_finite(&schema)?;
    Ok(schema)
}

/// The behaviours, without their defaults.
///
/// # Safety
/// Every pointer in `behaviours` is valid, as the ABI requires.
pub unsafe fn read_behaviours(
    schema: &Schema,
    behaviours: &[RkBehaviour],
) -> Result<Vec<Behaviour>, String> {
    let reader = Reader { type_count: schema.types.len() };
    behaviours.iter().map(|behaviour| reader.behaviour(behaviour)).collect()
}

/// Exists only inside the two functions above, whose callers vouch for the pointers that it sees.
struct Reader {
    type_count: usize,
}

impl Reader {
    fn ty(&self, raw: &RkType) -> Result<Type, String> {
        let (element, length) = (|| self.type_ref(raw.element), raw.length as usize);
        let name = self.text(raw.name);
        let record = || {
            Ok::<Record, String>(Record {
                members: self.members(raw.members, raw.member_count)?,
                // SAFETY: see `Reader`.
                initial: unsafe { raw.initial.get() }.to_vec(),
                name: name.clone(),
            })
        };
        Ok(match raw.kind {
            RK_KIND_BOOL => Type::Bool,
            RK_KIND_INT | RK_KIND_UINT if [1, 2, 4, 8, 16].contains(&length) => {
                Type::Int { bytes: length as u8, signed: raw.kind == RK_KIND_INT }
            }
            RK_KIND_F32 => Type::F32,
            RK_KIND_F64 => Type::F64,
            RK_KIND_STRING => Type::Text,
            RK_KIND_VECTOR => Type::Vector { element: element()?, length },
            RK_KIND_ROTATION => Type::Rotation,
            RK_KIND_COLOR => Type::Color,
            RK_KIND_DURATION => Type::Duration,
            RK_KIND_TIMER => Type::Timer { is_unscaled: name == "unscaled" },
            RK_KIND_ENTITY => Type::Entity { requires: (!name.is_empty()).then_some(name) },
            RK_KIND_OPTION => Type::Option(element()?),
            RK_KIND_ARRAY => Type::Array { element: element()?, length },
            RK_KIND_LIST => Type::List(element()?),
            RK_KIND_SET => Type::Set(element()?),
            RK_KIND_MAP => Type::Map { key: self.type_ref(raw.key)?, value: element()? },
            RK_KIND_TUPLE => Type::Tuple(record()?),
            RK_KIND_STRUCT => Type::Struct(record()?),
            RK_KIND_ENUM if raw.member_count > 0 => Type::Enum(record()?),
            RK_KIND_JSON => Type::Json,
            RK_KIND_ASSET => Type::Asset { kind: name },
            RK_KIND_TOPIC => Type::Topic,
            kind => {
                return Err(format!(
                    "its schema has a type of kind {kind} and length {length}, which this version \
                     of Rekindle does not know"
                ));
            }
        })
    }

    fn behaviour(&self, raw: &RkBehaviour) -> Result<Behaviour, String> {
        Ok(Behaviour {
            name: self.text(raw.name),
            was: self.names(raw.was),
            doc: self.text(raw.doc),
            file: self.text(raw.file),
            line: raw.line,
            order: raw.order,
            fields: self.members(raw.fields, raw.field_count)?,
            buttons: self.names(raw.buttons),
            is_global: raw.flags & RK_BEHAVIOUR_GLOBAL != 0,
            is_settings: raw.flags & RK_BEHAVIOUR_SETTINGS != 0,
            traits: Vec::new(),
            defaults: Vec::new(),
        })
    }

    fn members(&self, first: *const RkMember, count: usize) -> Result<Vec<Member>, String> {
        let member = |raw: &RkMember| {
            let is_ranged = raw.flags & RK_MEMBER_RANGED != 0 && raw.min <= raw.max;
            Ok(Member {
                name: self.text(raw.name),
                was: self.names(raw.was),
                doc: self.text(raw.doc),
                group: self.text(raw.group),
                public: raw.flags & RK_MEMBER_PUBLIC != 0,
                range: is_ranged.then_some((raw.min, raw.max)),
                ty: self.type_ref(raw.type_index)?,
            })
        };
        // SAFETY: see `Reader`.
        unsafe { array(first, count) }.iter().map(member).collect()
    }

    fn type_ref(&self, index: u32) -> Result<TypeRef, String> {
        if index as usize >= self.type_count {
            return Err(format!("its schema uses type {index}, but has only {}", self.type_count));
        }
        Ok(TypeRef(index))
    }

    fn text(&self, text: RkStr) -> String {
        // SAFETY: see `Reader`.
        String::from_utf8_lossy(unsafe { text.get() }).into_owned()
    }

    fn names(&self, text: RkStr) -> Vec<String> {
        self.text(text).split_whitespace().map(str::to_owned).collect()
    }
}

/// Refuses a type that always contains itself: making a value of it would never end.
fn check_finite(schema: &Schema) -> Result<(), String> {
    let mut finite = vec![false; schema.types.len()];
    let is_finite = |ty: &Type, finite: &[bool]| match ty {
        Type::Option(_) | Type::List(_) | Type::Set(_) | Type::Map { .. } => true,
        Type::Enum(record) if record.initial.is_empty() => finite[record.members[0].ty.0 as usize],
        Type::Enum(_) => ty.parts().iter().any(|part| finite[part.0 as usize]),
        _ => ty.parts().iter().all(|part| finite[part.0 as usize]),
    };
    loop {
        let mut has_grown = false;
        for (index, ty) in schema.types.iter().enumerate() {
            if !finite[index] && is_finite(ty, &finite) {
                (finite[index], has_grown) = (true, true);
            }
        }
        match finite.iter().position(|is_finite| !is_finite) {
            None => return Ok(()),
            Some(index) if !has_grown => return Err(format!("its type {index} contains itself")),
            Some(_) => {}
        }
    }
}

impl Schema {
    /// The types that this process derived itself.
    pub fn of_own_types(types: &rekindle::__private::Types) -> Self {
        // SAFETY: `types` owns all that its entries point at.
        unsafe { read_types(types.as_slice()) }.expect("the SDK describes types validly")
    }
}
