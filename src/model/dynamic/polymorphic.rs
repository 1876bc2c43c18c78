//! Signature-polymorphic calls (JVMS 2.9.3).
//!
//! An access through a `VarHandle` is a virtual call of a synthetic abstract method, one for each access mode and
//! erased descriptor. Each class of handle answers it with an adapter to its own static method. So a constant handle
//! devirtualises and inlines to one `Unsafe` operation, and any other costs a virtual call.
//!
//! A call of a `MethodHandle` boxes its arguments and goes to the shim, as does a call of a proxy.

use super::convert::{convert, from_box, wrong_method_type};
use super::{METHOD_HANDLE, METHOD_TYPE, OBJECT, STRING, parse_signature};
use crate::model::assembler::argument_slots;
use crate::model::classfile::MemberRef;
use crate::model::link::Linker;
use crate::model::patch::MethodDraft;
use crate::model::{Assembler, BasicType, ClassId, Dispatch, Flags, Instruction, Kind, LinkError, Method, MethodId};
use crate::model::{Constant, Program, Signature, leak};

const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";
const HANDLE_CALLS: &str = "java/lang/invoke/HandleCalls";

impl Linker<'_> {
    /// Answers whether the method is signature-polymorphic, and if so emits the call.
    pub fn invoke_polymorphic(&self, reference: MemberRef, code: &mut Assembler) -> Result<bool, LinkError> {
        let program = self.program;
        let MemberRef { class, name, descriptor, .. } = reference;
        if !class.starts_with("java/lang/invoke/") {
            return Ok(false);
        }
        let candidates = program.superclasses(program.load(class)?).flat_map(|class| &program.class(class).methods);
        let is_polymorphic =
            |method: &&Method| method.name == name && method.flags.contains(Flags::NATIVE | Flags::VARARGS);
        let Some(declared) = candidates.map(|&method| program.method(method)).find(is_polymorphic) else {
            return Ok(false);
        };

        let signature = parse_signature(descriptor)?;
        let erase = |ty: &str| BasicType::of(ty).descriptor();
        let mut erased = Signature {
            parameters: signature.parameters.iter().map(|ty| erase(ty)).collect(),
            result: erase(signature.result),
        };
        if program.class(declared.holder).name == VAR_HANDLE {
            if !program.class(self.class()).is_platform() {
                check_exact(name, descriptor, &erased, code);
            }
            let descriptor = erased.to_string();
            let access = program.shared_methods.get_or(format!("{VAR_HANDLE}.{name}{descriptor}"), || {
                let flags = Flags::PUBLIC | Flags::ABSTRACT | Flags::INJECTED | Flags::HIDDEN;
                program.define_method(
                    declared.holder,
                    MethodDraft { name, descriptor: leak(descriptor), flags, code: None },
                )
            });
            code.emit(Instruction::Invoke(Dispatch::Virtual, access));
        } else {
            if !declared.is_static() {
                erased.parameters.insert(0, METHOD_HANDLE);
            }
            code.invoke(program.shared_method(descriptor, declared.name, &erased.to_string(), |code, method| {
                program.call_handle(declared, descriptor, method, code)
            }));
        }
        if erased.result != signature.result {
            convert(erased.result, signature.result, code)?;
        }
        Ok(true)
    }
}

/// Lets a variable handle, which lies under its arguments, reject a call of any type but its own. The JDK's do not.
fn check_exact(mode: &str, descriptor: &str, erased: &Signature, code: &mut Assembler) {
    let kinds = erased.parameters.iter().map(|ty| BasicType::of(ty).kind());
    let locals: Vec<_> = kinds.map(|kind| (kind, code.local(kind))).collect();
    for &(kind, local) in locals.iter().rev() {
        code.emit(Instruction::Store(kind, local));
    }
    code.dup().string(mode).string(descriptor).call(VAR_HANDLE, "checkExact", &format!("({STRING}{STRING})V"));
    for (kind, local) in locals {
        code.emit(Instruction::Load(kind, local));
    }
}

/// Pushes an `Object[]` of the method's arguments, from the one at `first`.
pub(super) fn box_arguments(method: &Method, first: usize, code: &mut Assembler) -> Result<(), LinkError> {
    let arguments = &argument_slots(method)[first..];
    code.array(code.program.known.object, arguments.len(), |code, index| {
        let (ty, slot) = arguments[index];
        code.emit(Instruction::Load(ty.kind(), slot)).box_value(ty);
        Ok(())
    })?;
    Ok(())
}

impl Program {
    fn call_handle(
        &self,
        declared: &Method,
        descriptor: &'static str,
        method: &Method,
        code: &mut Assembler,
    ) -> Result<(), LinkError> {
        if !matches!(declared.name, "invoke" | "invokeExact") {
            let message = format!("MethodHandle.{} is not supported in a native executable", declared.name);
            return Err(LinkError::new("java/lang/UnsupportedOperationException", message));
        }
        self.load_method_type(descriptor, code.emit(Instruction::Load(Kind::Ref, 0)))?;
        box_arguments(method, 1, code)?;
        code.call(HANDLE_CALLS, declared.name, &format!("({METHOD_HANDLE}{METHOD_TYPE}[{OBJECT}){OBJECT}"));
        code.unbox_value(method.result).emit(Instruction::Return(method.result.kind()));
        Ok(())
    }

    /// What a proxy does for the interface's method: it passes this row of its table and the arguments to the shim.
    pub fn proxy_thunk(&self, declared: &Method, row: usize) -> MethodId {
        let proxy = self.platform_class("java/lang/reflect/Proxy");
        self.synthesize(proxy, declared.name, declared.descriptor, Flags::DONT_INLINE, |code, method| {
            code.emit(Instruction::Load(Kind::Ref, 0)).int(row as i32);
            match method.arguments.len() {
                1 => _ = code.emit(Instruction::Const(Constant::Null)),
                _ => box_arguments(method, 1, code)?,
            }
            code.call("java/lang/reflect/Proxy", "forward", &format!("(I[{OBJECT}){OBJECT}"));
            from_box(method.signature().result, code)?;
            code.emit(Instruction::Return(method.result.kind()));
            Ok(())
        })
    }

    pub(in crate::model) fn is_var_handle_access(&self, method: &Method) -> bool {
        method.flags.contains(Flags::ABSTRACT | Flags::INJECTED) && self.class(method.holder).name == VAR_HANDLE
    }

    /// What an instance of `handle` does for the access.
    pub(in crate::model) fn var_handle_adapter(&self, handle: ClassId, access: &Method) -> MethodId {
        let methods = self.superclasses(handle).flat_map(|class| &self.class(class).methods).map(|&id| self.method(id));
        let operation = { methods }.find(|method| method.is_static() && method.name == access.name);
        self.synthesize(handle, access.name, access.descriptor, Flags::FORCE_INLINE, |code, method| {
            let (own, arguments) = (method.signature(), argument_slots(method));
            code.emit(Instruction::Load(Kind::Ref, 0));
            match (self.class(handle).name, operation) {
                ("java/lang/invoke/LazyInitializingVarHandle", _) => {
                    code.call(VAR_HANDLE, "target", &format!("()L{VAR_HANDLE};"));
                    for &(ty, slot) in &arguments[1..] {
                        code.emit(Instruction::Load(ty.kind(), slot));
                    }
                    code.emit(Instruction::Invoke(Dispatch::Virtual, access.id));
                }
                ("java/lang/invoke/IndirectVarHandle" | "java/lang/invoke/SegmentVarHandle", _) => {
                    self.load_method_type(access.descriptor, code.string(access.name))?;
                    box_arguments(method, 1, code)?;
                    code.call(
                        HANDLE_CALLS,
                        "access",
                        &format!("(L{VAR_HANDLE};{STRING}{METHOD_TYPE}[{OBJECT}){OBJECT}"),
                    );
                    from_box(own.result, code)?;
                }
                (_, Some(operation)) => {
                    let target = operation.signature();
                    if target.parameters.len() != arguments.len() {
                        let message = format!("{} takes {} arguments here", access.name, target.parameters.len() - 1);
                        return Err(wrong_method_type(message));
                    }
                    for (index, &(ty, slot)) in arguments.iter().enumerate().skip(1) {
                        convert(
                            own.parameters[index - 1],
                            target.parameters[index],
                            code.emit(Instruction::Load(ty.kind(), slot)),
                        )?;
                    }
                    convert(target.result, own.result, code.invoke(operation.id))?;
                }
                (_, None) => {
                    let message = format!("{} is not supported by this handle", access.name);
                    return Err(LinkError::new("java/lang/UnsupportedOperationException", message));
                }
            }
            code.emit(Instruction::Return(method.result.kind()));
            Ok(())
        })
    }
}
