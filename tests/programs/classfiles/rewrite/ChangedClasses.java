package rewrite;

import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;

import java.io.IOException;
import java.lang.classfile.AccessFlags;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Interfaces;
import java.lang.classfile.MethodModel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Changes the classes that {@code Linkage} uses, as a later version of a library might. */
public class ChangedClasses {
    static Path classes;

    public static void main(String[] args) throws IOException {
        classes = Path.of(args[0]);
        Files.delete(classes.resolve("Linkage$Gone.class"));
        change("Linkage$Former", ClassTransform.dropping(element -> element instanceof Interfaces));
        change("Linkage$Unfinished", ClassTransform.dropping(
            element -> element instanceof MethodModel method && method.methodName().equalsString("sides")));
        change("Linkage$Second", (builder, element) -> {
            if (element instanceof MethodModel method) {
                builder.withMethodBody("value", method.methodTypeSymbol(), ACC_PUBLIC, code -> code.iconst_2().ireturn());
            }
        });
        change("other/Library$Abstract", (builder, element) -> {
            if (element instanceof AccessFlags) builder.withFlags(ACC_PUBLIC | ACC_ABSTRACT);
            else builder.with(element);
        });
        change("other/Library", (builder, element) -> {
            switch (element) {
                case FieldModel field when field.fieldName().equalsString("removedField") -> { }
                case MethodModel method when method.methodName().equalsString("removedMethod") -> { }
                case FieldModel field ->
                    builder.withField(field.fieldName(), field.fieldType(), flags(field.fieldName().stringValue()));
                case MethodModel method when method.methodName().stringValue().endsWith("Method") ->
                    builder.withMethodBody(method.methodName(), method.methodType(),
                        flags(method.methodName().stringValue()), code -> code.iconst_1().ireturn());
                default -> builder.with(element);
            }
        });
    }

    static int flags(String name) {
        if (name.startsWith("private")) return ACC_PRIVATE | ACC_STATIC;
        return name.startsWith("final") ? ACC_PUBLIC | ACC_STATIC | ACC_FINAL : ACC_PUBLIC;
    }

    static void change(String name, ClassTransform transform) throws IOException {
        Path file = classes.resolve(name + ".class");
        Files.write(file, ClassFile.of().transformClass(ClassFile.of().parse(file), transform));
    }
}
