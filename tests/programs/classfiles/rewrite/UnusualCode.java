package rewrite;

import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_byte;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;

/** Turns {@code Bytecode.Old} into a class file of version 45 whose native methods have code. */
public class UnusualCode {
    static final ClassDesc OLD = ClassDesc.of("Bytecode$Old");

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args[0], "Bytecode$Old.class");
        ClassFile tool = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);
        Files.write(file, tool.transformClass(tool.parse(file), (builder, element) -> {
            switch (element) {
                case ClassFileVersion _ -> builder.withVersion(45, 3);
                case FieldModel field -> builder.with(field);
                case MethodModel method when !method.methodName().equalsString("<init>") ->
                    builder.withMethodBody(method.methodName(), method.methodType(), ACC_STATIC,
                        code -> write(method.methodName().stringValue(), code));
                default -> { }
            }
        }));
    }

    static void write(String name, CodeBuilder code) {
        Label first = code.newLabel(), second = code.newLabel(), end = code.newLabel();
        switch (name) {
            case "subroutines" -> subroutines(code);
            case "irreducible" -> code.iconst_1().istore(2).iload(0).ifne(second)
                .labelBinding(first).iinc(2, 3).iinc(1, -1).iload(1).ifle(end)
                .labelBinding(second).iload(2).iconst_2().imul().istore(2).iinc(1, -1).iload(1).ifgt(first)
                .labelBinding(end).iload(2).ireturn();
            case "shuffles" -> code.iload(0).iload(1).swap().dup_x1().dup_x2().dup2_x1().dup2_x2().nop()
                .isub().imul().isub().ixor().isub().dup2().pop2().imul().isub()
                .lload(2).dup2_x1().pop2().dup_x2().pop().dload(4).dup2_x2().d2l().lsub().l2d().dmul().d2l()
                .lstore(2).i2l().lload(2).ladd().lreturn();
            case "wideLocals" -> code.iload(0).istore(300).iinc(300, 1000).lconst_1().lstore(400)
                .branch(Opcode.GOTO_W, first).labelBinding(end).iload(300).lload(400).l2i().iadd().ireturn()
                .labelBinding(first).with(JsrInstruction.of(Opcode.JSR_W, second)).goto_(end)
                .labelBinding(second).astore(500).iinc(300, -7).with(RetInstruction.of(500));
            case "narrowing" -> code.iload(0).putstatic(OLD, "flag", CD_boolean).iload(0).putstatic(OLD, "small", CD_byte)
                .getstatic(OLD, "small", CD_byte).bipush(100).imul().getstatic(OLD, "flag", CD_boolean).bipush(10).imul()
                .iadd().ireturn();
            case "narrowResult" -> code.iload(0).ireturn();
            case "stackAcrossLoop" -> code.iconst_1().labelBinding(first).iload(0).imul().iinc(0, -1).iload(0).ifgt(first)
                .ireturn();
            case "unbalanced" -> code.labelBinding(first).aload(0).monitorexit().iconst_0().ireturn()
                .labelBinding(end).iconst_1().ireturn()
                .exceptionCatch(first, end, end, ClassDesc.of("java.lang.IllegalMonitorStateException"));
            default -> throw new IllegalArgumentException(name);
        }
    }

    /** A finally block as compilers once wrote it: entered from two places, with a subroutine of its own. */
    static void subroutines(CodeBuilder code) {
        Label start = code.newLabel(), end = code.newLabel(), handler = code.newLabel();
        Label outer = code.newLabel(), inner = code.newLabel(), leave = code.newLabel();
        code.iconst_1().istore(1)
            .labelBinding(start).bipush(12).iload(0).idiv().istore(1).labelBinding(end)
            .with(JsrInstruction.of(outer)).iload(1).ireturn()
            .labelBinding(handler).astore(2).with(JsrInstruction.of(outer)).aload(2).pop().iload(1).ineg().ireturn()
            .labelBinding(outer).astore(3).with(JsrInstruction.of(inner)).iload(0).iconst_2().if_icmpeq(leave)
            .with(JsrInstruction.of(inner)).with(RetInstruction.of(3))
            .labelBinding(inner).astore(4).iinc(1, 100).with(RetInstruction.of(4))
            .labelBinding(leave).iload(1).ireturn()
            .exceptionCatchAll(start, end, handler);
    }
}
