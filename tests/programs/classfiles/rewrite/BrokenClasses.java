package rewrite;

import java.io.IOException;
import java.lang.classfile.MethodModel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Damages the classes that {@code Unverifiable} uses. */
public class BrokenClasses {
    public static void main(String[] args) throws IOException {
        ChangedClasses.classes = Path.of(args[0]);
        Files.delete(ChangedClasses.classes.resolve("Unverifiable$Absent.class"));
        for (String name : new String[] {"Unverifiable$Broken", "Unverifiable$Plain"}) {
            ChangedClasses.change(name, (builder, element) -> {
                if (element instanceof MethodModel method && method.methodName().equalsString("damaged")) {
                    builder.withMethodBody(method.methodName(), method.methodType(), method.flags().flagsMask(),
                        code -> code.iconst_1().areturn());
                } else {
                    builder.with(element);
                }
            });
        }
    }
}
