//! Finds `main` as the `java` launcher does (JLS 12.1.4).

use anyhow::Result;

use crate::model::{Flags, Instruction, Kind, Program};
use crate::problem::problem;

/// Gives the shim's `Entry.callMain` its body.
pub(super) fn define_main(program: &Program, main_class: &str) -> Result<()> {
    let loaded = program.load(&main_class.replace('.', "/"));
    program.check()?;
    let class = loaded.map_err(|error| match error.exception {
        "java/lang/NoClassDefFoundError" if error.message.replace('/', ".") == main_class.replace('/', ".") => problem(
            format!("the main class `{main_class}` is not on the class path"),
            "check its name, or add its jar with -cp",
        ),
        _ => problem(
            format!("the main class `{main_class}` cannot be loaded: {error}"),
            "check that it runs under `java` 25",
        ),
    })?;
    let candidates = ["([Ljava/lang/String;)V", "()V"]
        .into_iter()
        .filter_map(|descriptor| program.find_method(class, "main", descriptor));
    let main = candidates
        .map(|main| program.method(main))
        .find(|main| !main.flags.contains(Flags::PRIVATE))
        .ok_or_else(|| {
            problem(
                format!("the class `{main_class}` has no `main` method"),
                "name the right class with --main-class, or declare `public static void main(String[] args)`",
            )
        })?;
    let constructor = match program.declared_method(class, "<init>", "()V") {
        _ if main.is_static() => None,
        Some(constructor)
            if !program.method(constructor).flags.contains(Flags::PRIVATE)
                && !program.class(class).flags.contains(Flags::ABSTRACT) =>
        {
            Some(constructor)
        }
        _ => {
            return Err(problem(
                format!("`{main_class}` has an instance `main` method, but cannot be instantiated"),
                "make `main` static, or make the class concrete with a non-private constructor that takes nothing",
            ));
        }
    };
    program.set_body(
        program.platform_method("javaot/runtime/Entry", "callMain", "([Ljava/lang/String;)V"),
        |code, _| {
            code.emit(Instruction::Initialize(class));
            if let Some(constructor) = constructor {
                code.emit(Instruction::New(class)).dup().invoke(constructor);
            }
            if main.descriptor != "()V" {
                code.emit(Instruction::Load(Kind::Ref, 0));
            }
            code.invoke(main.id).emit(Instruction::Return(Kind::Void));
            Ok(())
        },
    );
    Ok(())
}
