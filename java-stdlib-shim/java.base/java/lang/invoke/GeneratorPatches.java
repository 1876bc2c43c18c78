package java.lang.invoke;

import java.lang.invoke.MethodHandles.Lookup;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.foreign.abi.NativeEntryPoint;
import jdk.internal.vm.annotation.Hidden;

/** The other places where this package would define a class. */
public final class GeneratorPatches {
    private GeneratorPatches() {}

    @Patches("java.lang.invoke.MethodHandles$Lookup")
    public static final class LookupPatch {
        @Shadow public static Lookup IMPL_LOOKUP;

        private LookupPatch() {}

        /** Each way to define a class through a look-up starts here. */
        @Replace(why = "It would bring in the JDK's class-file library, for a class that cannot be defined.")
        static String validateAndFindInternalName(byte[] bytes, String packageName) {
            throw ClassLoaderPatch.cannotDefine(null);
        }
    }

    @Patches("java.lang.invoke.NativeMethodHandle")
    static final class Downcalls {
        @Replace(why = FormPatch.WHY)
        static MethodHandle make(NativeEntryPoint entry) {
            throw new UnsupportedOperationException("An executable built by javaot cannot call through java.lang.foreign");
        }
    }

    /** For programs that call the factory themselves. The compiler lowers those that it is the bootstrap method of. */
    @Patches("java.lang.invoke.StringConcatFactory")
    static final class Concatenation {
        @Replace(why = FormPatch.WHY)
        private static MethodHandle makeSimpleConcat(MethodType type, String[] constants) {
            return new Behavior() {
                @Override
                @Hidden
                Object call(Object[] arguments) {
                    StringBuilder text = new StringBuilder();
                    for (int i = 0; i <= arguments.length; i++) {
                        text.append(constants[i] == null ? "" : constants[i]).append(i < arguments.length ? arguments[i] : "");
                    }
                    return text.toString();
                }
            }.withType(type.changeReturnType(String.class));
        }

        @Replace(why = FormPatch.WHY)
        private static MethodHandle generateMHInlineCopy(MethodType type, String[] constants) {
            return makeSimpleConcat(type, constants);
        }
    }

    @Patches("java.lang.invoke.StringConcatFactory$InlineHiddenClassStrategy")
    static final class GeneratedConcatenation {
        @Replace(name = "<clinit>", why = "It sets up a generator of classes.")
        private static void initialize() {}

        @Replace(why = "It generates a class.")
        private static MethodHandle generate(Lookup lookup, MethodType type, String[] constants) {
            return Concatenation.makeSimpleConcat(type, constants);
        }
    }
}
