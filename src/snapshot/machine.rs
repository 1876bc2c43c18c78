//! The virtual machine of the build: what the interpreter runs against, and what natives work with.

use cranelift_entity::SecondaryMap;
use indexmap::{IndexMap, IndexSet};
use javaot_abi::object::{ARRAY_DATA_OFFSET, init_state};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::BootOptions;
use super::boot::Homes;
use super::confinement::Confinement;
use super::heap::{Form, Heap, Marks, Owner, array_bytes, element_offset};
use super::interpreter::{self, Activation, Body, Outcome, Stop, Vm};
use super::natives::{self, Arguments, Native};
use super::run_time_values::without_run_time_values;
use super::transaction::{Refusal, Status, Transactions};
use super::vetted::Sharing;
use crate::model::{
    BasicType, Class, ClassId, Constant, Field, FieldId, InitialValue, Literal, Method, MethodId, ObjectId, Program,
    Shape,
};

#[derive(Clone, Copy, Default)]
pub struct ClassState {
    pub status: Status,
    pub mirror: Option<ObjectId>,
}

pub struct Machine<'p> {
    pub program: &'p Program,
    pub options: BootOptions,
    pub heap: Heap,
    pub classes: SecondaryMap<ClassId, ClassState>,
    pub activations: Vec<Activation>,
    /// The monitors that are held, once for each entry.
    pub locks: Vec<ObjectId>,
    pub transactions: Transactions,
    /// Why each deferred class is.
    pub refusals: IndexMap<ClassId, Refusal, FxBuildHasher>,
    pub rewritten: IndexSet<ObjectId, FxBuildHasher>,
    pub opened_fields: Vec<FieldId>,
    /// Each array that was frozen because of how a field is used, with that field.
    pub frozen_arrays: Vec<(ObjectId, FieldId)>,
    pub sharing: SecondaryMap<FieldId, Option<Sharing>>,
    pub confinement: Confinement,
    pub homes: Homes,
    interned: FxHashMap<Literal, ObjectId>,
    placeholders: FxHashMap<ClassId, ObjectId>,
    natives: natives::Table,
    /// Outer `None`: not looked up yet.
    native_of: SecondaryMap<MethodId, Option<Option<Native>>>,
    selected: FxHashMap<(ClassId, MethodId), MethodId>,
    byte_array: ClassId,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, options: BootOptions) -> Machine<'p> {
        Machine {
            program,
            options,
            heap: Heap::new(program),
            classes: SecondaryMap::new(),
            activations: Vec::new(),
            locks: Vec::new(),
            transactions: Transactions::default(),
            refusals: IndexMap::default(),
            rewritten: IndexSet::default(),
            opened_fields: Vec::new(),
            frozen_arrays: Vec::new(),
            sharing: SecondaryMap::new(),
            confinement: Confinement::default(),
            homes: Homes::default(),
            interned: FxHashMap::default(),
            placeholders: FxHashMap::default(),
            natives: natives::Table::new(),
            native_of: SecondaryMap::new(),
            selected: FxHashMap::default(),
            byte_array: program.array_of(program.primitive(BasicType::Byte)),
        }
    }

    /// Calls exactly this method, after initialising its class if it is static.
    pub fn call(&mut self, method: MethodId, arguments: &[Constant]) -> Outcome<Constant> {
        let callee = self.program.method(method);
        if callee.is_static() {
            self.initialize(callee.holder)?;
        }
        self.nested(|machine| interpreter::call(machine, method, arguments))
    }

    /// The interned string with this text.
    pub fn string(&mut self, text: &str) -> Constant {
        Constant::Object(self.intern(Literal::new(text)))
    }

    /// A new array of the transaction, with these elements.
    pub fn array(&mut self, component: ClassId, elements: &[Constant]) -> Outcome<Constant> {
        let array = self.new_array(self.program.array_of(component), elements.len() as u32)?;
        (0..).zip(elements).try_for_each(|(index, &element)| self.put_element(array, index, element))?;
        Ok(Constant::Object(array))
    }

    /// A new array of the mirrors of these classes.
    pub fn mirrors(&mut self, classes: &[ClassId]) -> Outcome<Constant> {
        let mirrors: Vec<_> = classes.iter().map(|&class| self.mirror_or_null(Some(class))).collect();
        self.array(self.program.known.class, &mirrors)
    }

    pub fn mirror_or_null(&mut self, class: Option<ClassId>) -> Constant {
        class.map_or(Constant::Null, |class| Constant::Object(self.mirror(class)))
    }

    /// The stand-in for an object of the running process. Code may pass it around, but neither look inside nor keep it.
    pub fn placeholder(&mut self, class_name: &str) -> Constant {
        let class = self.program.class(self.program.platform_class(class_name));
        Constant::Object(*self.placeholders.entry(class.id).or_insert_with(|| {
            let object = self.heap.add(class.id, Form::Instance, class.instance_size, Owner::NOBODY);
            self.heap.objects[object].marks |= Marks::PLACEHOLDER;
            object
        }))
    }

    /// Records that code can reach the field through its offset.
    pub fn open_field(&mut self, field: FieldId) {
        if !self.opened_fields.contains(&field) {
            self.opened_fields.push(field);
            self.sharing[field] = None;
        }
    }

    /// The method of the native that is running.
    pub fn running(&self) -> &'p Method {
        self.program.method(self.activations.last().expect("a native is running").method)
    }

    /// The methods that led to the running one, innermost first.
    pub fn callers(&self) -> impl Iterator<Item = &'p Method> {
        self.activations.iter().rev().skip(1).map(|activation| self.program.method(activation.method))
    }

    pub fn element_type(&self, array_class: ClassId) -> Option<BasicType> {
        match self.program.class(array_class).shape {
            Shape::Array { element, .. } => Some(element),
            _ => None,
        }
    }

    /// Sets a field of `java.lang.Class` that the VM owns.
    pub fn set_mirror_field(&mut self, mirror: ObjectId, name: &str, value: Constant) {
        let field = self.program.field(self.program.platform_field("java/lang/Class", name));
        self.heap.write(mirror, field.offset, field.ty, value);
    }

    pub fn mark_initialized(&mut self, class: ClassId) {
        self.classes[class].status = Status::Initialized;
        let mirror = self.mirror(class);
        self.set_mirror_field(mirror, "initState", Constant::Int(init_state::INITIALIZED.into()));
    }

    /// Gives the class's statics the values that they have before its initialiser runs.
    pub fn reset_statics(&mut self, class: ClassId) {
        let (program, mirror) = (self.program, self.mirror(class));
        for field in program.static_fields(class).map(|id| program.field(id)) {
            let value = match field.initial_value {
                Some(InitialValue::Primitive(value)) if value.kind() == field.ty.kind() => value,
                Some(InitialValue::String(text)) if field.ty == BasicType::Ref => Constant::Object(self.intern(text)),
                _ => Constant::zero(field.ty.kind()),
            };
            self.heap.write(mirror, field.offset, field.ty, value);
        }
    }

    #[inline]
    fn native(&mut self, method: MethodId) -> Option<Native> {
        *self.native_of[method].get_or_insert_with(|| self.natives.find(self.program, method))
    }

    fn new_mirror(&mut self, id: ClassId) -> ObjectId {
        let class = self.program.class(id);
        let mirror = self.heap.add(self.program.known.class, Form::Mirror(id), class.mirror_size, Owner::NOBODY);
        self.classes[id].mirror = Some(mirror);
        let component = self.mirror_or_null(class.component());
        self.set_mirror_field(mirror, "componentType", component);
        self.set_mirror_field(mirror, "modifiers", Constant::Int(class.modifiers.into()));
        self.set_mirror_field(mirror, "primitive", Constant::Int(class.is_primitive().into()));
        self.set_mirror_field(mirror, "comparesToItself", Constant::Int(compares_to_itself(class).into()));
        self.set_home(id);
        self.reset_statics(id);
        if class.shape != Shape::Instance {
            self.mark_initialized(id);
        }
        mirror
    }

    fn new_interned_string(&mut self, text: Literal) -> ObjectId {
        let latin1 = text.utf16().all(|unit| unit <= 0xff);
        let data: Vec<u8> = match latin1 {
            true => text.utf16().map(|unit| unit as u8).collect(),
            false => text.utf16().flat_map(u16::to_le_bytes).collect(),
        };
        let value = self.heap.add_array(self.byte_array, BasicType::Byte, data.len() as u32, Owner::NOBODY);
        self.heap.objects[value].bytes[ARRAY_DATA_OFFSET as usize..][..data.len()].copy_from_slice(&data);
        self.heap.objects[value].marks |= Marks::FROZEN;

        let layout = self.heap.strings;
        let size = self.program.class(layout.class).instance_size;
        let string = self.heap.add(layout.class, Form::Instance, size, Owner::NOBODY);
        self.heap.write(string, layout.value, BasicType::Ref, Constant::Object(value));
        self.heap.write(string, layout.coder, BasicType::Byte, Constant::Int((!latin1).into()));
        // With its hash in place, using a literal as a key dirties no page of the image.
        let hash = text.utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        self.heap.write(string, layout.hash, BasicType::Int, Constant::Int(hash));
        self.heap.objects[string].marks |= Marks::INTERNED;
        string
    }
}

/// Whether `class C` is declared to implement `Comparable<C>`.
fn compares_to_itself(class: &Class) -> bool {
    let signature = class.file.and_then(|file| file.utf8(file.attribute_index(&file.attributes, "Signature")?).ok());
    signature.is_some_and(|signature| {
        let is_outermost = |at: usize| signature[..at].matches('<').count() == signature[..at].matches('>').count();
        signature.match_indices(&format!("Ljava/lang/Comparable<L{};>;", class.name)).any(|(at, _)| is_outermost(at))
    })
}

impl<'p> Vm<'p> for Machine<'p> {
    type Native = Native;

    fn program(&self) -> &'p Program {
        self.program
    }

    #[inline]
    fn activations(&mut self) -> &mut Vec<Activation> {
        &mut self.activations
    }

    #[inline]
    fn spend(&mut self, steps: u32) -> Outcome<()> {
        self.spend_steps(steps.into())
    }

    #[cold]
    fn malformed(&mut self) -> Stop {
        self.refuse("runs bytecode that is not valid")
    }

    fn body(&mut self, method: MethodId) -> Outcome<Body<'p, Native>> {
        if let Some(native) = self.native(method) {
            return Ok(Body::Native(native));
        }
        match self.program.code(method) {
            Some(code) if self.program.method(method).name == "<clinit>" => {
                Ok(Body::Bytecode(without_run_time_values(self.program, code)))
            }
            Some(code) => Ok(Body::Bytecode(code)),
            None => Err(self.refuse(format!("calls the native `{}`", self.program.method_key(method)))),
        }
    }

    fn call_native(&mut self, native: Native, arguments: &[Constant]) -> Outcome<Constant> {
        native(self, Arguments(arguments))
    }

    fn select(&mut self, receiver: ClassId, method: MethodId) -> MethodId {
        *self.selected.entry((receiver, method)).or_insert_with(|| self.program.select(receiver, method))
    }

    #[inline]
    fn initialize(&mut self, class: ClassId) -> Outcome<()> {
        if self.classes[class].status == Status::Initialized { Ok(()) } else { self.trigger(class) }
    }

    /// A native uses none of its class's statics, so it can answer for a class that is deferred.
    #[inline]
    fn initialize_to_call(&mut self, method: &Method) -> Outcome<()> {
        let is_ready = self.classes[method.holder].status == Status::Initialized;
        if is_ready || self.native(method.id).is_some() { Ok(()) } else { self.trigger(method.holder) }
    }

    fn intern(&mut self, text: Literal) -> ObjectId {
        if let Some(&string) = self.interned.get(&text) {
            return string;
        }
        let string = self.new_interned_string(text);
        self.interned.insert(text, string);
        string
    }

    #[inline]
    fn mirror(&mut self, class: ClassId) -> ObjectId {
        self.classes[class].mirror.unwrap_or_else(|| self.new_mirror(class))
    }

    fn new_instance(&mut self, class: ClassId) -> Outcome<ObjectId> {
        let size = self.program.class(class).instance_size;
        self.allocate(size.into(), |heap, owner| heap.add(class, Form::Instance, size, owner))
    }

    fn new_array(&mut self, class: ClassId, length: u32) -> Outcome<ObjectId> {
        let element = self.element_type(class).ok_or_else(|| self.malformed())?;
        self.allocate(array_bytes(element, length), |heap, owner| heap.add_array(class, element, length, owner))
    }

    #[inline]
    fn class_of(&mut self, object: ObjectId) -> ClassId {
        self.heap.class_of(object)
    }

    #[inline]
    fn array_length(&mut self, array: ObjectId) -> Outcome<u32> {
        self.heap.array_length(array).ok_or_else(|| self.malformed())
    }

    #[inline]
    fn get_field(&mut self, object: ObjectId, field: &Field) -> Outcome<Constant> {
        self.load(object, Some(field), field.offset, field.ty)
    }

    #[inline]
    fn put_field(&mut self, object: ObjectId, field: &Field, value: Constant) -> Outcome<()> {
        self.store(object, Some(field), field.offset, field.ty, value)
    }

    #[inline]
    fn get_element(&mut self, array: ObjectId, index: u32) -> Outcome<Constant> {
        let ty = self.heap.element_type(array).ok_or_else(|| self.malformed())?;
        self.load(array, None, element_offset(ty, index), ty)
    }

    #[inline]
    fn put_element(&mut self, array: ObjectId, index: u32, value: Constant) -> Outcome<()> {
        let ty = self.heap.element_type(array).ok_or_else(|| self.malformed())?;
        self.store(array, None, element_offset(ty, index), ty, value)
    }

    fn lock(&mut self, object: ObjectId) {
        self.locks.push(object);
    }

    fn unlock(&mut self, object: ObjectId) -> bool {
        self.locks.iter().rposition(|&held| held == object).map(|index| self.locks.remove(index)).is_some()
    }
}
