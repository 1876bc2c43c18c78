package java.lang.runtime;

import java.lang.Enum.EnumDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
import javaot.patch.Patches;
import javaot.patch.Replace;
import sun.invoke.util.Wrapper;

/** For programs that call these bootstrap methods themselves. The compiler lowers the switches that use them. */
@Patches("java.lang.runtime.SwitchBootstraps")
final class SwitchBootstrapsPatch {
    private SwitchBootstrapsPatch() {}

    @Replace(why = "The JDK generates a class with the tests.")
    private static MethodHandle generateTypeSwitch(MethodHandles.Lookup caller, Class<?> selectorType, Object[] labels) {
        try {
            MethodType type = MethodType.methodType(int.class, Object[].class, Object.class, int.class);
            return MethodHandles.lookup().findStatic(Labels.class, "firstMatch", type).bindTo(labels.clone());
        } catch (ReflectiveOperationException impossible) {
            throw new InternalError(impossible);
        }
    }

    private static final class Labels {
        static int firstMatch(Object[] labels, Object value, int restart) {
            int index = Objects.checkIndex(restart, labels.length + 1);
            while (value != null && index < labels.length && !matches(labels[index], value)) {
                index++;
            }
            return value == null ? -1 : index;
        }

        private static boolean matches(Object label, Object value) {
            if (label instanceof Class<?> type) {
                return Wrapper.asWrapperType(type).isInstance(value);
            } else if (label instanceof EnumDesc<?> described) {
                return value instanceof Enum<?> constant && constant.name().equals(described.constantName())
                        && constant.getDeclaringClass().descriptorString().equals(described.constantType().descriptorString());
            } else if (label instanceof Integer number) {
                return value instanceof Number other && other.intValue() == number
                        || value instanceof Character character && character.charValue() == number;
            }
            return label.equals(value);
        }
    }
}
