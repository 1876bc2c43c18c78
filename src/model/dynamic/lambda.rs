//! Lambdas and method references: a hidden class for each site, as `LambdaMetafactory` would make.

use noak::reader::cpool::MethodKind;

use super::convert::convert;
use super::{OBJECT, STRING, Site, bad_bootstrap_arguments, parse_signature, reference_kind};
use crate::model::assembler::argument_slots;
use crate::model::classfile::{Loadable, MemberRef};
use crate::model::link::{Invocation, Linker};
use crate::model::patch::{FieldDraft, Members, MethodDraft};
use crate::model::{Assembler, BasicType, ClassId, Constant, Dispatch, FieldId, Flags, Instruction, Kind, LinkError};
use crate::model::{Method, Signature, leak};

const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

/// The static arguments of `metafactory` or `altMetafactory`.
struct Lambda {
    /// The descriptors under which the class implements the interface's method. The first is the method's own.
    descriptors: Vec<&'static str>,
    kind: MethodKind,
    body: MemberRef,
    /// The interface method's descriptor with its type variables filled in.
    instantiated: &'static str,
    markers: Vec<&'static str>,
    is_serializable: bool,
}

impl Lambda {
    fn decode(arguments: &[Loadable]) -> Option<Lambda> {
        let [
            Loadable::MethodType(erased),
            Loadable::MethodHandle(kind, body),
            Loadable::MethodType(instantiated),
            ref rest @ ..,
        ] = *arguments
        else {
            return None;
        };
        let mut rest = rest.iter();
        let number = |argument: Option<&Loadable>| match argument {
            Some(&Loadable::Primitive(Constant::Int(number))) => number,
            _ => 0,
        };
        let flags = number(rest.next());
        let mut list = |flag: i32| {
            let count = if flags & flag != 0 { number(rest.next()) } else { 0 };
            let name = |argument: &Loadable| match *argument {
                Loadable::Class(name) | Loadable::MethodType(name) => Some(name),
                _ => None,
            };
            rest.by_ref().take(count as usize).map(name).collect::<Option<Vec<_>>>()
        };
        let markers = list(MARKERS)?;
        let bridges = list(BRIDGES)?.into_iter().filter(|&bridge| bridge != erased);
        let descriptors = [erased].into_iter().chain(bridges).collect();
        Some(Lambda { descriptors, kind, body, instantiated, markers, is_serializable: flags & SERIALIZABLE != 0 })
    }
}

impl Linker<'_> {
    pub(super) fn lambda(&self, site: &Site) -> Result<Instruction, LinkError> {
        let program = self.program;
        let lambda = Lambda::decode(&site.arguments).ok_or_else(bad_bootstrap_arguments)?;
        let mut interfaces = vec![program.load_descriptor(site.signature.result)?];
        for marker in lambda.markers.iter().map(|marker| program.load(marker)) {
            interfaces.extend(Some(marker?).filter(|marker| !interfaces.contains(marker)));
        }
        if lambda.is_serializable
            && !interfaces.iter().any(|&other| program.is_subtype(other, program.known.serializable))
        {
            interfaces.push(program.known.serializable);
        }
        if !interfaces.iter().all(|&interface| program.class(interface).is_interface()) {
            return Err(bad_bootstrap_arguments());
        }
        // A body that is missing fails where the lambda is made, not where it is called.
        if !lambda.body.class.starts_with("java/lang/invoke/") {
            program.resolve_method(self.class(), lambda.body)?;
        }

        let captured = &site.signature.parameters;
        let method =
            |name, descriptor, flags| MethodDraft { name, descriptor, flags: flags | Flags::HIDDEN, code: None };
        let field =
            |(index, &ty)| FieldDraft::new(leak(format!("arg${}", index + 1)), ty, Flags::PRIVATE | Flags::FINAL);
        let mut members = Members { fields: captured.iter().enumerate().map(field).collect(), methods: Vec::new() };
        if captured.is_empty() {
            let flags = Flags::STATIC | Flags::FINAL | Flags::INJECTED;
            members.fields.push(FieldDraft::new("instance", site.signature.result, flags));
            members.methods.push(method("<clinit>", "()V", Flags::STATIC));
        } else {
            members.methods.push(method(
                "make",
                site.descriptor,
                Flags::STATIC | Flags::INJECTED | Flags::FORCE_INLINE,
            ));
        }
        for &descriptor in &lambda.descriptors {
            parse_signature(descriptor)?;
            members.methods.push(method(site.name, descriptor, Flags::PUBLIC));
        }
        if lambda.is_serializable {
            members.methods.push(method("writeReplace", "()Ljava/lang/Object;", Flags::PRIVATE | Flags::FINAL));
        }

        let class = program.class(program.define_hidden(self.class(), "Lambda", interfaces, members));
        let fields = &class.fields[..captured.len()];
        // The constructor is what publishes the final fields safely.
        let descriptor = Signature { parameters: captured.clone(), result: "V" }.to_string();
        let constructor = program.synthesize(class.id, "<init>", &descriptor, Flags::FORCE_INLINE, |code, method| {
            for (&field, (ty, slot)) in fields.iter().zip(argument_slots(method).into_iter().skip(1)) {
                code.emit(Instruction::Load(Kind::Ref, 0)).emit(Instruction::Load(ty.kind(), slot));
                code.emit(Instruction::PutField(field));
            }
            code.emit(Instruction::Return(Kind::Void));
            Ok(())
        });
        program.set_body(class.methods[0], |code, method| {
            code.emit(Instruction::New(class.id)).dup();
            for (ty, slot) in argument_slots(method) {
                code.emit(Instruction::Load(ty.kind(), slot));
            }
            code.invoke(constructor);
            if captured.is_empty() {
                code.emit(Instruction::PutStatic(class.fields[0]));
            }
            code.emit(Instruction::Return(method.result.kind()));
            Ok(())
        });
        for &method in &class.methods[1..=lambda.descriptors.len()] {
            program.set_body(method, |code, method| self.forward(&lambda, fields, method, code));
        }
        if let Some(&write_replace) = class.methods.get(lambda.descriptors.len() + 1) {
            program
                .set_body(write_replace, |code, _| self.serial_form(&lambda, site, class.interfaces[0], fields, code));
        }
        Ok(if captured.is_empty() {
            Instruction::GetStatic(class.fields[0])
        } else {
            Instruction::Invoke(Dispatch::Static, class.methods[0])
        })
    }

    /// Calls the lambda's body with the captured values and the method's arguments.
    fn forward(
        &self,
        lambda: &Lambda,
        fields: &[FieldId],
        method: &Method,
        code: &mut Assembler,
    ) -> Result<(), LinkError> {
        let (own, instantiated) = (method.signature(), parse_signature(lambda.instantiated)?);
        let mut body = parse_signature(lambda.body.descriptor)?;
        let holder = leak(self.program.class(self.resolve_class(lambda.body.class)?).descriptor());
        let how = match lambda.kind {
            MethodKind::InvokeStatic => Invocation::Static,
            MethodKind::InvokeVirtual | MethodKind::InvokeInterface => Invocation::Virtual,
            MethodKind::InvokeSpecial | MethodKind::NewInvokeSpecial => Invocation::Special,
            _ => return Err(bad_bootstrap_arguments()),
        };
        if lambda.kind == MethodKind::NewInvokeSpecial {
            code.emit(Instruction::New(self.instantiable(lambda.body.class)?)).dup();
            body.result = holder;
        } else if how != Invocation::Static {
            body.parameters.insert(0, holder);
        }
        let count = own.parameters.len();
        if body.parameters.len() != fields.len() + count || instantiated.parameters.len() != count {
            return Err(bad_bootstrap_arguments());
        }
        for &field in fields {
            code.emit(Instruction::Load(Kind::Ref, 0)).emit(Instruction::GetField(field));
        }
        for (index, (ty, slot)) in argument_slots(method).into_iter().skip(1).enumerate() {
            code.emit(Instruction::Load(ty.kind(), slot));
            convert(own.parameters[index], instantiated.parameters[index], code)?;
            convert(instantiated.parameters[index], body.parameters[fields.len() + index], code)?;
        }
        self.invoke(lambda.body, how, code)?;
        convert(body.result, own.result, code)?;
        code.emit(Instruction::Return(method.result.kind()));
        Ok(())
    }

    /// Returns the `SerializedLambda` that stands for the lambda in a stream.
    fn serial_form(
        &self,
        lambda: &Lambda,
        site: &Site,
        interface: ClassId,
        fields: &[FieldId],
        code: &mut Assembler,
    ) -> Result<(), LinkError> {
        const FORM: &str = "java/lang/invoke/SerializedLambda";
        let program = self.program;
        let declaring = program.method(program.resolve_method(self.class(), lambda.body)?.1).holder;
        code.emit(Instruction::New(program.platform_class(FORM))).dup().emit(Instruction::Class(self.class()));
        code.string(program.class(interface).name).string(site.name).string(lambda.descriptors[0]);
        code.int(reference_kind(lambda.kind)).string(program.class(declaring).name).string(lambda.body.name);
        code.string(lambda.body.descriptor).string(lambda.instantiated);
        code.array(program.known.object, fields.len(), |code, index| {
            code.emit(Instruction::Load(Kind::Ref, 0)).emit(Instruction::GetField(fields[index]));
            code.box_value(BasicType::of(site.signature.parameters[index]));
            Ok(())
        })?;
        code.call(FORM, "<init>", &format!("(Ljava/lang/Class;{}I{}[{OBJECT})V", STRING.repeat(3), STRING.repeat(4)));
        code.emit(Instruction::Return(Kind::Ref));
        Ok(())
    }
}
