//! What reflection needs in the image: each class's data, the table of classes by name, and the stubs that call.

use javaot_abi::image::table;
use rayon::prelude::*;
use zlib_rs::{DeflateConfig, ReturnCode};

use super::{CALLABLE, Reflection, left_out_initializer};
use crate::analysis::{Analysis, Blob, Target};
use crate::model::class_data::Section;
use crate::model::{Assembler, BasicType, Class, Dispatch, Flags, Instruction, Kind, Method, MethodId};
use crate::model::{Program, Shape, Signature};
use crate::timings::time;

/// Takes the code to call, the receiver and the arguments.
const STUB_DESCRIPTOR: &str = "(ILjava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";

/// The stub for all methods that take and give the same types as this one, references being all alike.
pub(super) fn stub(program: &Program, method: &Method) -> MethodId {
    let parameters = method.arguments.iter().map(|ty| ty.descriptor()).collect();
    let erased = Signature { parameters, result: method.result.descriptor() };
    program.shared_method(&format!("{erased} {}", method.is_static()), "reflectiveCall", STUB_DESCRIPTOR, |code, _| {
        unbox_arguments(method, code);
        code.emit(Instruction::Load(Kind::Int, 0)).emit(Instruction::InvokeAddress(method.id));
        code.box_value(method.result).emit(Instruction::Return(Kind::Ref));
        Ok(())
    })
}

/// What `Callable.call` does for this one method.
pub(super) fn bound_call(program: &Program, method: &Method, dispatches: bool) -> MethodId {
    let descriptor = format!("(L{CALLABLE};Ljava/lang/Object;[Ljava/lang/Object;Z)Ljava/lang/Object;");
    let flags = Flags::STATIC | Flags::FORCE_INLINE;
    program.synthesize(program.known.object, "boundCall", &descriptor, flags, |code, _| {
        unbox_arguments(method, code);
        let dispatch =
            if dispatches || method.is_static() { code.dispatch(method.holder, method) } else { Dispatch::Direct };
        code.emit(Instruction::Invoke(dispatch, method.id));
        code.box_value(method.result).emit(Instruction::Return(Kind::Ref));
        Ok(())
    })
}

/// Pushes the method's arguments, from a receiver in local 1 and an array in local 2.
fn unbox_arguments(method: &Method, code: &mut Assembler) {
    if !method.is_static() {
        code.emit(Instruction::Load(Kind::Ref, 1));
    }
    for (index, &ty) in method.arguments.iter().skip((!method.is_static()).into()).enumerate() {
        code.emit(Instruction::Load(Kind::Ref, 2)).int(index as i32);
        code.emit(Instruction::ArrayLoad(BasicType::Ref)).unbox_value(ty);
    }
}

/// Gives the shim's `Callable.callStub` its body.
pub(super) fn define_stub_call(program: &Program) {
    let descriptor = STUB_DESCRIPTOR.replace(')', "I)");
    program.set_body(program.platform_method(CALLABLE, "callStub", &descriptor), |code, _| {
        let any_stub = stub(program, program.method(program.platform_method("java/lang/Object", "<init>", "()V")));
        for (slot, kind) in (0..).zip([Kind::Int, Kind::Ref, Kind::Ref, Kind::Int]) {
            code.emit(Instruction::Load(kind, slot));
        }
        code.emit(Instruction::InvokeAddress(any_stub)).emit(Instruction::Return(Kind::Ref));
        Ok(())
    });
}

/// The methods' section is most of the data, and is read once for a class. It is stored as a word with its length and a
/// raw deflate stream or, if it is short, as a zero word and itself.
fn packed_methods(program: &Program, class: &Class) -> Vec<u8> {
    const SHORT: usize = 512;
    let plain = program.class_data(class.id, Section::Methods, &|_| false).bytes;
    if plain.len() > SHORT {
        let config = DeflateConfig { level: 4, window_bits: -13, mem_level: 5, ..DeflateConfig::default() };
        if let (deflated, ReturnCode::Ok) = zlib_rs::compress_slice(&mut vec![0; plain.len()], &plain, config) {
            return [&(plain.len() as u32).to_le_bytes(), &*deflated].concat();
        }
    }
    [&[0; 4], &plain[..]].concat()
}

/// `String.hashCode` of the class's binary name.
fn name_hash(internal_name: &str) -> i32 {
    let units = internal_name.encode_utf16().map(|unit| if unit == u16::from(b'/') { b'.'.into() } else { unit });
    units.fold(0, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

impl Reflection {
    /// Rows of four words, in order of slot: the slot, the stub, the method's own code or 0, and the offset of its
    /// entry in a dispatch table or -1.
    fn linkage(&self, program: &Program, class: &Class, blob: &mut Blob) {
        for (slot, &method) in class.methods.iter().enumerate() {
            let Some(linkage) = self.linked.get(&method) else { continue };
            blob.push_word(slot as u32);
            blob.push_target(Target::Code(linkage.stub));
            match program.method(method).is_abstract() {
                true => blob.push_word(0),
                false => blob.push_target(Target::Code(method)),
            }
            match linkage.is_dispatched {
                true => blob.push_target(Target::DispatchOffset(method)),
                false => blob.push_word(u32::MAX),
            }
        }
    }

    /// The offset at which each section starts, the linkage being the last, and at which that ends. Then the sections.
    /// One that is left out is empty. `methods` is that section, from [`packed_methods`].
    fn class_blob(&self, analysis: &Analysis, wanted: &[Section], class: &Class, methods: &[u8]) -> Option<Blob> {
        let included: Vec<_> = Self::sections(analysis, wanted, class.id).collect();
        let header = (Section::ALL.len() + 2) * size_of::<u32>();
        let mut blob = Blob { bytes: vec![0; header], relocations: Vec::new() };
        let mut offsets = vec![header as u32];
        for section in Section::ALL {
            if section == Section::Methods {
                blob.bytes.extend(methods);
            } else if included.contains(&section) {
                let is_open = |field| analysis.world.open_fields.contains(field);
                blob.bytes.extend(analysis.program.class_data(class.id, section, &is_open).bytes);
            }
            offsets.push(blob.bytes.len() as u32);
        }
        self.linkage(analysis.program, class, &mut blob);
        offsets.push(blob.bytes.len() as u32);
        blob.bytes.splice(..header, offsets.into_iter().flat_map(u32::to_le_bytes));
        blob.bytes.shrink_to_fit();
        (blob.bytes.len() > header).then_some(blob)
    }

    pub(super) fn write_tables(&self, analysis: &mut Analysis) {
        let (program, wanted) = (analysis.program, Self::wanted_sections(analysis));
        for initializer in analysis.world.deferred.values_mut() {
            initializer.get_or_insert(left_out_initializer(program));
        }
        let classes = analysis.world.classes.iter().map(|&class| program.class(class));
        let has_methods = |class: &Class| Self::sections(analysis, &wanted, class.id).any(|it| it == Section::Methods);
        let described: Vec<_> = classes.clone().map(|class| has_methods(class).then_some(class)).collect();
        let pack = |class| time("reflection and library", || packed_methods(program, class));
        let methods: Vec<_> = described.into_par_iter().map(|class| class.map(pack).unwrap_or_default()).collect();
        let blob = |(class, methods): (&Class, Vec<u8>)| {
            Some((class.id, self.class_blob(analysis, &wanted, class, &methods)?))
        };
        analysis.world.class_metadata = classes.clone().zip(methods).filter_map(blob).collect();

        // A count, then pairs of a hash and a Klass, by hash. The Klass is 0 for a class that exists and was left out.
        let findable = classes.filter(|class| class.shape == Shape::Instance && !class.flags.contains(Flags::HIDDEN));
        let mut rows: Vec<_> = findable.map(|class| (name_hash(class.name), Some(class.id))).collect();
        if analysis.reflection.reports_left_out {
            let application = program.classpath.application_classes();
            let in_jdk = program.classpath.modules().flat_map(|(module, _)| program.classpath.jdk_classes(module));
            let in_application =
                application.iter().map(String::as_str).filter(|_| analysis.request.declared_reflection_only);
            let is_kept = |name| program.loaded(name).is_some_and(|class| analysis.world.classes.contains(&class));
            rows.extend(in_jdk.chain(in_application).filter(|name| !is_kept(name)).map(|name| (name_hash(name), None)));
        }
        rows.sort_unstable();
        let mut blob = Blob::default();
        blob.push_word(rows.len() as u32);
        for (hash, class) in rows {
            blob.push_word(hash as u32);
            match class {
                Some(class) => blob.push_target(Target::Klass(class)),
                None => blob.push_word(0),
            }
        }
        analysis.world.tables.insert(table::CLASSES, blob);
    }
}
