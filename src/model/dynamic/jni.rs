//! The body of an application's native method: it boxes the arguments and calls the shim, which calls C.

use super::polymorphic::box_arguments;
use super::{OBJECT, STRING};
use crate::model::{Assembler, Instruction, Kind, LinkError, Method, Program};

const NATIVE_METHOD: &str = "javaot/jni/NativeMethod";

impl Program {
    pub(in crate::model) fn call_library(&self, method: &Method, code: &mut Assembler) -> Result<(), LinkError> {
        let binding = self.lazy_constant(self.known.object, "Ljavaot/jni/NativeMethod;", |code| {
            code.emit(Instruction::New(self.platform_class(NATIVE_METHOD)))
                .dup()
                .emit(Instruction::Class(method.holder));
            code.string(method.name).string(method.descriptor);
            code.call(NATIVE_METHOD, "<init>", &format!("(Ljava/lang/Class;{STRING}{STRING})V"));
            Ok(())
        });
        let receiver =
            if method.is_static() { Instruction::Class(method.holder) } else { Instruction::Load(Kind::Ref, 0) };
        box_arguments(method, (!method.is_static()).into(), code.emit(Instruction::GetStatic(binding)).emit(receiver))?;
        code.call(NATIVE_METHOD, "invoke", &format!("({OBJECT}[{OBJECT}){OBJECT}"));
        super::convert::from_box(method.signature().result, code)?;
        code.emit(Instruction::Return(method.result.kind()));
        Ok(())
    }
}
