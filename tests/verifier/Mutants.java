import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;
import java.lang.constant.MethodTypeDesc;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Damages the code of {@code Subject} at random, and has the JVM judge each result. The arguments are the folder of
 * classes and a count. In {@code mutants.zip} there, an entry's name is its version, what changed, and the verdict.
 */
public class Mutants {
    /** The bytes from the start of a {@code Code} attribute's contents to its first instruction. */
    private static final int CODE_HEADER = 8;

    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        Random random = new Random(1);
        try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(folder.resolve("mutants.zip"))))) {
            zip.setLevel(0);
            for (int version : new int[] {49, 69}) {
                byte[] original = rewrite(ClassFile.of().parse(folder.resolve("Subject.class")), version);
                var methods = ClassFile.of().parse(original).methods();
                for (int i = 0; i < Integer.parseInt(args[1]); i++) {
                    byte[] mutant = original.clone();
                    String change = i == 0 ? "nothing" : mutate(mutant, methods.get(random.nextInt(methods.size())), random);
                    zip.putNextEntry(new ZipEntry(version + " " + i + " " + change + " " + verdict(mutant)));
                    zip.write(mutant);
                }
            }
        }
    }

    /** Without the tables for debuggers, and in an old version with subroutines instead of stack maps. */
    private static byte[] rewrite(ClassModel subject, int version) {
        ClassTransform transform = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                .andThen((builder, element) -> builder.with(element instanceof ClassFileVersion ? ClassFileVersion.of(version, 0) : element));
        if (version < 50) {
            var type = MethodTypeDesc.of(CD_int, CD_int, CD_long, CD_Object);
            transform = transform.andThen(ClassTransform.endHandler(
                    builder -> builder.withMethodBody("subroutines", type, ClassFile.ACC_STATIC, Mutants::subroutines)));
        }
        var maps = version < 50 ? ClassFile.StackMapsOption.DROP_STACK_MAPS : ClassFile.StackMapsOption.GENERATE_STACK_MAPS;
        ClassFile plain = ClassFile.of(maps, ClassFile.DebugElementsOption.DROP_DEBUG, ClassFile.LineNumbersOption.DROP_LINE_NUMBERS);
        return plain.transformClass(plain.parse(plain.transformClass(subject, ClassTransform.ACCEPT_ALL)), transform);
    }

    /** Local 4 holds a number for one caller and an exception for the other, and the nested subroutines leave it alone. */
    private static void subroutines(CodeBuilder code) {
        Label start = code.newBoundLabel();
        Label outer = code.newLabel();
        Label inner = code.newLabel();
        code.iconst_5().iload(0).idiv().istore(4);
        Label end = code.newBoundLabel();
        code.with(JsrInstruction.of(outer)).iload(4).lload(1).l2i().iadd().ireturn();
        code.exceptionCatchAll(start, end, code.newBoundLabel());
        code.astore(4).with(JsrInstruction.of(outer)).aload(4).athrow();
        code.labelBinding(outer).astore(5).aload(3).astore(6).with(JsrInstruction.of(inner)).with(RetInstruction.of(5));
        code.labelBinding(inner).astore(7).lconst_1().lstore(1).iinc(0, 1).with(RetInstruction.of(7));
    }

    private static String mutate(byte[] file, MethodModel method, Random random) {
        byte[] code = method.findAttribute(Attributes.code()).orElseThrow().codeArray();
        int start = new String(file, StandardCharsets.ISO_8859_1).indexOf(new String(code, StandardCharsets.ISO_8859_1)) - CODE_HEADER;
        int length = ByteBuffer.wrap(file).getInt(start - Integer.BYTES);
        int offset = random.nextBoolean() ? CODE_HEADER + random.nextInt(code.length) : random.nextInt(length);
        byte old = file[start + offset];
        file[start + offset] = (byte) switch (random.nextInt(3)) {
            case 0 -> old + random.nextInt(-4, 5);
            case 1 -> code[random.nextInt(code.length)];
            default -> random.nextInt(202);
        };
        return "%s@%d:%02x>%02x".formatted(method.methodName(), offset - CODE_HEADER, old, file[start + offset]);
    }

    private static String verdict(byte[] file) {
        try {
            // Listing a class's fields links it, and runs none of its code.
            new ClassLoader(null) {
                final Class<?> defined = defineClass(null, file, 0, file.length);
            }.defined.getDeclaredFields();
            return "accepted";
        } catch (LinkageError e) {
            return e.getClass().getSimpleName();
        }
    }
}
