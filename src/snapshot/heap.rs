//! The snapshot's objects, in the layout of the target.
//!
//! An object's header word is zero, and a reference slot holds the object's index plus one, so null is zero. The heap
//! checks bounds and nothing else: what an initialiser may touch is decided in `rule`.

use bitflags::bitflags;
use cranelift_entity::{EntityRef, PrimaryMap};
use javaot_abi::object::{ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET, array_size};

use crate::model::{BasicType, ClassId, Constant, ObjectId, Program};

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub(super) struct Marks: u8 {
        const INTERNED = 1;
        /// It is proved that nothing changes it any more.
        const FROZEN = 1 << 1;
        /// Part of JDK state that any initialiser may read.
        const STABLE = 1 << 2;
        /// Part of a JDK cache that any initialiser may read and write.
        const CACHE = 1 << 3;
        /// Stands for an object of the running process. It has no state, and no initialiser may keep it.
        const PLACEHOLDER = 1 << 4;
        const HASHED = 1 << 5;
    }
}

/// The transaction that made an object.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Owner(pub u32);

impl Owner {
    /// Of mirrors and interned strings, which outlive any transaction.
    pub const NOBODY: Owner = Owner(0);
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Instance,
    Array(BasicType),
    Mirror(ClassId),
}

pub(super) struct Object {
    pub class: ClassId,
    pub form: Form,
    pub owner: Owner,
    pub marks: Marks,
    /// Empty once the object has been discarded.
    pub bytes: Box<[u8]>,
}

pub struct Heap {
    pub(super) objects: PrimaryMap<ObjectId, Object>,
    pub(super) strings: StringLayout,
}

#[derive(Clone, Copy)]
pub(super) struct StringLayout {
    pub class: ClassId,
    pub value: u32,
    pub coder: u32,
    pub hash: u32,
}

impl Heap {
    pub(super) fn new(program: &Program) -> Heap {
        let offset = |name| program.field(program.platform_field("java/lang/String", name)).offset;
        let strings = StringLayout {
            class: program.known.string,
            value: offset("value"),
            coder: offset("coder"),
            hash: offset("hash"),
        };
        Heap { objects: PrimaryMap::new(), strings }
    }

    pub fn class_of(&self, object: ObjectId) -> ClassId {
        self.objects[object].class
    }

    /// The class that the object is the mirror of.
    pub fn mirrored_class(&self, object: ObjectId) -> Option<ClassId> {
        match self.objects[object].form {
            Form::Mirror(class) => Some(class),
            _ => None,
        }
    }

    /// The whole object. [`Heap::decode`] reads its reference slots.
    pub fn bytes(&self, object: ObjectId) -> &[u8] {
        &self.objects[object].bytes
    }

    /// The object that the 32 bits of a reference slot stand for.
    pub fn decode(slot: u32) -> Option<ObjectId> {
        slot.checked_sub(1).map(|index| ObjectId::new(index as usize))
    }

    /// The value at an offset, which must lie inside the object.
    pub fn read(&self, object: ObjectId, offset: u32, ty: BasicType) -> Constant {
        self.try_read(object, offset, ty).expect("the offset lies inside the object")
    }

    /// The object that the reference slot at an offset refers to.
    pub fn reference(&self, object: ObjectId, offset: u32) -> Option<ObjectId> {
        match self.try_read(object, offset, BasicType::Ref)? {
            Constant::Object(target) => Some(target),
            _ => None,
        }
    }

    #[inline]
    pub fn try_read(&self, object: ObjectId, offset: u32, ty: BasicType) -> Option<Constant> {
        let bytes = self.bytes(object).get(offset as usize..)?;
        Some(match ty {
            BasicType::Boolean => Constant::Int((*bytes.first()?).into()),
            BasicType::Byte => Constant::Int((*bytes.first()? as i8).into()),
            BasicType::Char => Constant::Int(u16::from_le_bytes(*bytes.first_chunk()?).into()),
            BasicType::Short => Constant::Int(i16::from_le_bytes(*bytes.first_chunk()?).into()),
            BasicType::Int => Constant::Int(i32::from_le_bytes(*bytes.first_chunk()?)),
            BasicType::Long => Constant::Long(i64::from_le_bytes(*bytes.first_chunk()?)),
            BasicType::Float => Constant::Float(u32::from_le_bytes(*bytes.first_chunk()?)),
            BasicType::Double => Constant::Double(u64::from_le_bytes(*bytes.first_chunk()?)),
            BasicType::Ref => {
                Heap::decode(u32::from_le_bytes(*bytes.first_chunk()?)).map_or(Constant::Null, Constant::Object)
            }
            BasicType::Void => return None,
        })
    }

    /// Fails if the place lies outside the object, or the value is of another kind.
    #[inline]
    pub(super) fn try_write(&mut self, object: ObjectId, offset: u32, ty: BasicType, value: Constant) -> Option<()> {
        if value.kind() != ty.kind() {
            return None;
        }
        let bits = match value {
            Constant::Int(value) if ty == BasicType::Boolean => value as u64 & 1,
            Constant::Int(value) => value as u64,
            Constant::Long(value) => value as u64,
            Constant::Float(bits) => bits.into(),
            Constant::Double(bits) => bits,
            Constant::Null => 0,
            Constant::Object(target) => target.index() as u64 + 1,
        };
        let bytes = self.objects[object].bytes.get_mut(offset as usize..)?;
        match ty.size() {
            1 => *bytes.first_mut()? = bits as u8,
            2 => *bytes.first_chunk_mut()? = (bits as u16).to_le_bytes(),
            4 => *bytes.first_chunk_mut()? = (bits as u32).to_le_bytes(),
            _ => *bytes.first_chunk_mut()? = bits.to_le_bytes(),
        }
        Some(())
    }

    pub(super) fn write(&mut self, object: ObjectId, offset: u32, ty: BasicType, value: Constant) {
        self.try_write(object, offset, ty, value).expect("the value fits the place");
    }

    /// How an array's elements are stored.
    #[inline]
    pub fn element_type(&self, object: ObjectId) -> Option<BasicType> {
        match self.objects[object].form {
            Form::Array(element) => Some(element),
            _ => None,
        }
    }

    #[inline]
    pub fn array_length(&self, object: ObjectId) -> Option<u32> {
        self.element_type(object)?;
        Some(u32::from_le_bytes(*self.bytes(object).get(ARRAY_LENGTH_OFFSET as usize..)?.first_chunk()?))
    }

    /// The element at an index, which must be within the array's bounds.
    pub fn element(&self, array: ObjectId, index: u32) -> Constant {
        let ty = self.element_type(array).expect("only arrays have elements");
        self.read(array, element_offset(ty, index), ty)
    }

    /// All elements of an array; none for another object.
    pub fn elements(&self, array: ObjectId) -> impl Iterator<Item = Constant> + '_ {
        (0..self.array_length(array).unwrap_or(0)).map(move |index| self.element(array, index))
    }

    /// The bytes of an array's elements.
    pub fn array_data(&self, array: ObjectId) -> Option<&[u8]> {
        let end = element_offset(self.element_type(array)?, self.array_length(array)?);
        self.bytes(array).get(ARRAY_DATA_OFFSET as usize..end as usize)
    }

    /// The characters of a `String`.
    pub fn utf16(&self, object: ObjectId) -> Option<Vec<u16>> {
        if self.class_of(object) != self.strings.class {
            return None;
        }
        let data = self.array_data(self.reference(object, self.strings.value)?)?;
        Some(match self.read(object, self.strings.coder, BasicType::Byte) {
            Constant::Int(0) => data.iter().map(|&byte| byte.into()).collect(),
            _ => data.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
        })
    }

    /// The text of a `String`, with unpaired surrogates replaced.
    pub fn string(&self, object: ObjectId) -> Option<String> {
        Some(String::from_utf16_lossy(&self.utf16(object)?))
    }

    /// The identity hash, if the build has taken it.
    pub fn identity_hash(&self, object: ObjectId) -> Option<i32> {
        self.has(object, Marks::HASHED).then(|| hash_of(object))
    }

    pub(super) fn take_identity_hash(&mut self, object: ObjectId) -> i32 {
        self.objects[object].marks |= Marks::HASHED;
        hash_of(object)
    }

    pub fn is_interned(&self, object: ObjectId) -> bool {
        self.has(object, Marks::INTERNED)
    }

    /// Whether it is an array whose elements provably never change at run time.
    pub fn is_immutable(&self, object: ObjectId) -> bool {
        self.has(object, Marks::FROZEN) && self.element_type(object).is_some()
    }

    #[inline]
    pub(super) fn has(&self, object: ObjectId, any: Marks) -> bool {
        self.objects[object].marks.intersects(any)
    }

    pub(super) fn add(&mut self, class: ClassId, form: Form, size: u32, owner: Owner) -> ObjectId {
        self.objects.push(Object { class, form, owner, marks: Marks::empty(), bytes: vec![0; size as usize].into() })
    }

    pub(super) fn add_array(&mut self, class: ClassId, element: BasicType, length: u32, owner: Owner) -> ObjectId {
        let array = self.add(class, Form::Array(element), array_bytes(element, length) as u32, owner);
        self.write(array, ARRAY_LENGTH_OFFSET, BasicType::Int, Constant::Int(length as i32));
        array
    }

    /// Frees an object that nothing refers to. Its id is never used again.
    pub(super) fn discard(&mut self, object: ObjectId) {
        self.objects[object].bytes = Box::default();
    }
}

#[inline]
pub(super) fn element_offset(element: BasicType, index: u32) -> u32 {
    ARRAY_DATA_OFFSET + index * element.size()
}

pub(super) fn array_bytes(element: BasicType, length: u32) -> u64 {
    array_size(element.size().trailing_zeros(), length)
}

/// Positive and not zero, like HotSpot's.
fn hash_of(object: ObjectId) -> i32 {
    ((xxhash_rust::xxh3::xxh3_64(&object.as_u32().to_le_bytes()) >> 33) as i32).max(1)
}
