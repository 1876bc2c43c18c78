package rewrite;

import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_CallSite;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.ofCallsiteBootstrap;
import static java.lang.constant.ConstantDescs.ofConstantBootstrap;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodHandleDesc;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes each method of {@code Bootstraps.Sites} use the bootstrap method of its own name. */
public class DynamicCode {
    static final ClassDesc OWNER = ClassDesc.of("Bootstraps");

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args[0], "Bootstraps$Sites.class");
        ClassFile tool = ClassFile.of();
        Files.write(file, tool.transformClass(tool.parse(file), (builder, element) -> {
            if (element instanceof MethodModel method && !method.methodName().equalsString("<init>")) {
                builder.withMethodBody(method.methodName(), method.methodType(), ACC_STATIC, code -> write(method, code));
            } else {
                builder.with(element);
            }
        }));
    }

    static void write(MethodModel method, CodeBuilder code) {
        String name = method.methodName().stringValue();
        ConstantDesc[] arguments = {MethodHandleDesc.of(Kind.STATIC, OWNER, "scale", "(JI)J"), 1L << 40};
        if (name.equals("constant")) {
            var bootstrap = ofConstantBootstrap(OWNER, name, CD_Object, CD_MethodHandle, CD_long);
            code.ldc(DynamicConstantDesc.ofNamed(bootstrap, name, CD_long, arguments));
        } else {
            var bootstrap = ofCallsiteBootstrap(OWNER, name, CD_CallSite, CD_Object.arrayType());
            code.iload(0).invokedynamic(DynamicCallSiteDesc.of(bootstrap, name, method.methodTypeSymbol(), arguments));
        }
        code.lreturn();
    }
}
