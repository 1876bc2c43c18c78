//! Lowers `invokedynamic`, loadable constants and signature-polymorphic calls to ordinary calls.
//!
//! The bootstrap methods that compilers emit all the time have a lowering each. Any other runs for real, in the
//! initialiser of a synthetic class that holds its result: at build time if the snapshot's rule allows, else on first
//! use.

mod concat;
mod convert;
mod jni;
mod lambda;
mod polymorphic;
mod records;
mod switches;

use noak::reader::cpool::MethodKind;

use super::classfile::{DynamicRef, Loadable, MemberRef, malformed};
use super::link::Linker;
use super::load::ClassDraft;
use super::patch::{FieldDraft, Members, MethodDraft};
use super::{Assembler, BasicType, ClassId, Constant, FieldId, Flags, Instruction, Kind, LinkError, Program, Shape};
use super::{Signature, is_field_descriptor, leak};

const METHOD_HANDLE: &str = "Ljava/lang/invoke/MethodHandle;";
const METHOD_TYPE: &str = "Ljava/lang/invoke/MethodType;";
const OBJECT: &str = "Ljava/lang/Object;";
const STRING: &str = "Ljava/lang/String;";

/// Dynamic constants may take one another as arguments. Deeper than this, they are taken to form a cycle.
const MAX_CONSTANT_DEPTH: usize = 64;

/// An `invokedynamic` instruction.
struct Site {
    name: &'static str,
    descriptor: &'static str,
    signature: Signature<'static>,
    arguments: Vec<Loadable>,
}

fn parse_signature(descriptor: &'static str) -> Result<Signature<'static>, LinkError> {
    Signature::parse(descriptor).ok_or_else(|| malformed(format_args!("illegal descriptor {descriptor}")))
}

fn bad_bootstrap_arguments() -> LinkError {
    LinkError::new("java/lang/BootstrapMethodError", "a bootstrap method was given arguments that it does not accept")
}

impl Program {
    /// Defines a hidden class in the host's nest. Its methods still need their bodies.
    fn define_hidden(&self, host: ClassId, role: &str, interfaces: Vec<ClassId>, members: Members) -> ClassId {
        let owner = self.class(host);
        self.define(ClassDraft {
            name: leak(format!("{}$${role}+0x{:016x}", owner.name, self.class_count())),
            flags: Flags::FINAL | Flags::SYNTHETIC | Flags::HIDDEN,
            shape: Shape::Instance,
            origin: owner.origin,
            superclass: Some(self.known.object),
            interfaces,
            members,
            host: Some(host),
            file: None,
        })
    }

    /// A static final field that `compute` fills when it is first read.
    fn lazy_constant(
        &self,
        host: ClassId,
        descriptor: &'static str,
        compute: impl FnOnce(&mut Assembler) -> Result<(), LinkError>,
    ) -> FieldId {
        let members = Members {
            fields: vec![FieldDraft::new("value", descriptor, Flags::STATIC | Flags::FINAL)],
            methods: vec![MethodDraft { name: "<clinit>", descriptor: "()V", flags: Flags::HIDDEN, code: None }],
        };
        let holder = self.class(self.define_hidden(host, "Constant", Vec::new(), members));
        self.set_body(holder.methods[0], |code, _| {
            compute(code)?;
            code.emit(Instruction::PutStatic(holder.fields[0])).emit(Instruction::Return(Kind::Void));
            Ok(())
        });
        holder.fields[0]
    }

    /// Pushes the `MethodType` of a descriptor.
    fn load_method_type(&self, descriptor: &'static str, code: &mut Assembler) -> Result<(), LinkError> {
        let signature = parse_signature(descriptor)?;
        let result = self.load_descriptor(signature.result)?;
        let parameters =
            signature.parameters.iter().map(|ty| self.load_descriptor(ty)).collect::<Result<Vec<_>, _>>()?;
        code.invoke(self.shared_method(descriptor, "methodType", &format!("(){METHOD_TYPE}"), |code, _| {
            let constant = self.lazy_constant(self.known.object, METHOD_TYPE, |code| {
                code.emit(Instruction::Class(result)).array(self.known.class, parameters.len(), |code, index| {
                    code.emit(Instruction::Class(parameters[index]));
                    Ok(())
                })?;
                let factory = format!("(Ljava/lang/Class;[Ljava/lang/Class;){METHOD_TYPE}");
                code.call("java/lang/invoke/MethodType", "methodType", &factory);
                Ok(())
            });
            code.emit(Instruction::GetStatic(constant)).emit(Instruction::Return(Kind::Ref));
            Ok(())
        }));
        Ok(())
    }
}

impl Linker<'_> {
    pub fn invoke_dynamic(&self, reference: DynamicRef, code: &mut Assembler) -> Result<(), LinkError> {
        let (bootstrap, arguments) = self.file.bootstrap(reference.bootstrap)?;
        let Loadable::MethodHandle(_, method) = bootstrap else { return Err(bad_bootstrap_arguments()) };
        let DynamicRef { name, descriptor, .. } = reference;
        let site = Site { name, descriptor, signature: parse_signature(descriptor)?, arguments };
        let lowered = match (method.class, method.name) {
            ("java/lang/invoke/LambdaMetafactory", "metafactory" | "altMetafactory") => Some(self.lambda(&site)?),
            ("java/lang/invoke/StringConcatFactory", "makeConcat") => self.concat(&site, false)?,
            ("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants") => self.concat(&site, true)?,
            ("java/lang/runtime/ObjectMethods", "bootstrap") => self.record_method(&site)?,
            ("java/lang/runtime/SwitchBootstraps", "typeSwitch") => self.pattern_switch(&site, false)?,
            ("java/lang/runtime/SwitchBootstraps", "enumSwitch") => self.pattern_switch(&site, true)?,
            _ => None,
        };
        let lowered = lowered.unwrap_or_else(|| self.bootstrapped_call(bootstrap, &site));
        self.program.note_site(lowered, self.method.id, code.position.bytecode_index);
        code.emit(lowered);
        Ok(())
    }

    /// A call of a static method, private to this site, that takes and gives what the site does.
    fn site_method(
        &self,
        site: &Site,
        body: impl FnOnce(&mut Assembler, &super::Method) -> Result<(), LinkError>,
    ) -> Instruction {
        let method = self.program.synthesize(self.class(), site.name, site.descriptor, Flags::STATIC, body);
        Instruction::Invoke(super::Dispatch::Static, method)
    }

    fn bootstrapped_call(&self, bootstrap: Loadable, site: &Site) -> Instruction {
        const CALL_SITE: &str = "Ljava/lang/invoke/CallSite;";
        let call_site = self.program.lazy_constant(self.class(), CALL_SITE, |code| {
            self.load_nested(bootstrap, 0, code)?;
            self.program.load_method_type(site.descriptor, code.string(site.name))?;
            self.load_static_arguments(&site.arguments, 0, code)?;
            let descriptor = format!("({METHOD_HANDLE}{STRING}{METHOD_TYPE}{OBJECT}Ljava/lang/Class;){CALL_SITE}");
            code.emit(Instruction::Class(self.class())).call("java/lang/invoke/CallSite", "makeSite", &descriptor);
            Ok(())
        });
        self.site_method(site, |code, method| {
            code.emit(Instruction::GetStatic(call_site));
            code.call("java/lang/invoke/CallSite", "getTarget", &format!("(){METHOD_HANDLE}"));
            for (ty, slot) in super::assembler::argument_slots(method) {
                code.emit(Instruction::Load(ty.kind(), slot));
            }
            let class = "java/lang/invoke/MethodHandle";
            let invoker = MemberRef { class, name: "invokeExact", descriptor: site.descriptor, is_interface: false };
            self.invoke_polymorphic(invoker, code)?;
            code.emit(Instruction::Return(method.result.kind()));
            Ok(())
        })
    }

    /// Pushes a bootstrap method's static arguments as the JDK wants them: null if there are none, or else an array.
    fn load_static_arguments(
        &self,
        arguments: &[Loadable],
        depth: usize,
        code: &mut Assembler,
    ) -> Result<(), LinkError> {
        if arguments.is_empty() {
            code.emit(Instruction::Const(Constant::Null));
            return Ok(());
        }
        code.array(self.program.known.object, arguments.len(), |code, index| {
            self.load_nested(arguments[index], depth + 1, code)?;
            code.box_value(match arguments[index] {
                Loadable::Primitive(Constant::Int(_)) => BasicType::Int,
                Loadable::Primitive(Constant::Long(_)) => BasicType::Long,
                Loadable::Primitive(Constant::Float(_)) => BasicType::Float,
                Loadable::Primitive(Constant::Double(_)) => BasicType::Double,
                Loadable::Dynamic(constant) => BasicType::of(constant.descriptor),
                _ => BasicType::Ref,
            });
            Ok(())
        })?;
        Ok(())
    }

    pub fn load_constant(&self, constant: Loadable, code: &mut Assembler) -> Result<(), LinkError> {
        self.load_nested(constant, 0, code)
    }

    fn load_nested(&self, constant: Loadable, depth: usize, code: &mut Assembler) -> Result<(), LinkError> {
        code.emit(match constant {
            Loadable::Primitive(value) => Instruction::Const(value),
            Loadable::String(text) => Instruction::String(text),
            Loadable::Class(name) => Instruction::Class(self.resolve_class(name)?),
            Loadable::MethodType(descriptor) => return self.program.load_method_type(descriptor, code),
            Loadable::MethodHandle(kind, member) => {
                self.pool_constant(constant, METHOD_HANDLE, |code| self.make_handle(kind, member, code))
            }
            Loadable::Dynamic(_) if depth > MAX_CONSTANT_DEPTH => {
                return Err(LinkError::new("java/lang/StackOverflowError", "dynamic constants form a cycle"));
            }
            Loadable::Dynamic(dynamic) if is_field_descriptor(dynamic.descriptor) => {
                self.pool_constant(constant, dynamic.descriptor, |code| self.make_dynamic(dynamic, depth, code))
            }
            Loadable::Dynamic(dynamic) => {
                return Err(malformed(format_args!("illegal descriptor {}", dynamic.descriptor)));
            }
        });
        Ok(())
    }

    /// Reads a constant that is computed once for the whole class, however many instructions load it.
    fn pool_constant(
        &self,
        constant: Loadable,
        descriptor: &'static str,
        compute: impl FnOnce(&mut Assembler) -> Result<(), LinkError>,
    ) -> Instruction {
        let key = format!("{} {constant:?}", self.file.name);
        let getter = self.program.shared_method(&key, "constant", &format!("(){descriptor}"), |code, method| {
            let field = self.program.lazy_constant(self.class(), descriptor, compute);
            code.emit(Instruction::GetStatic(field)).emit(Instruction::Return(method.result.kind()));
            Ok(())
        });
        Instruction::Invoke(super::Dispatch::Static, getter)
    }

    fn make_handle(&self, kind: MethodKind, member: MemberRef, code: &mut Assembler) -> Result<(), LinkError> {
        code.emit(Instruction::Class(self.class())).int(reference_kind(kind));
        code.emit(Instruction::Class(self.resolve_class(member.class)?)).string(member.name);
        if member.descriptor.starts_with('(') {
            self.program.load_method_type(member.descriptor, code)?;
        } else {
            code.emit(Instruction::Class(self.program.load_descriptor(member.descriptor)?));
        }
        let descriptor = format!("(Ljava/lang/Class;ILjava/lang/Class;{STRING}{OBJECT}){METHOD_HANDLE}");
        code.call("java/lang/invoke/MethodHandleNatives", "linkMethodHandleConstant", &descriptor);
        Ok(())
    }

    fn make_dynamic(&self, constant: DynamicRef, depth: usize, code: &mut Assembler) -> Result<(), LinkError> {
        let (bootstrap, arguments) = self.file.bootstrap(constant.bootstrap)?;
        self.load_nested(bootstrap, depth + 1, code)?;
        code.string(constant.name).emit(Instruction::Class(self.program.load_descriptor(constant.descriptor)?));
        self.load_static_arguments(&arguments, depth, code)?;
        let descriptor = format!("({METHOD_HANDLE}{STRING}Ljava/lang/Class;{OBJECT}Ljava/lang/Class;){OBJECT}");
        code.emit(Instruction::Class(self.class())).call(
            "java/lang/invoke/ConstantBootstraps",
            "makeConstant",
            &descriptor,
        );
        convert::from_box(constant.descriptor, code)
    }
}

/// The number of a method handle's kind (JVMS 5.4.3.5).
fn reference_kind(kind: MethodKind) -> i32 {
    match kind {
        MethodKind::GetField => 1,
        MethodKind::GetStatic => 2,
        MethodKind::PutField => 3,
        MethodKind::PutStatic => 4,
        MethodKind::InvokeVirtual => 5,
        MethodKind::InvokeStatic => 6,
        MethodKind::InvokeSpecial => 7,
        MethodKind::NewInvokeSpecial => 8,
        MethodKind::InvokeInterface => 9,
    }
}
