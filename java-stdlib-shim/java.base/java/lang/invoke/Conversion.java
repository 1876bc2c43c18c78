package java.lang.invoke;

import java.util.Objects;
import jdk.internal.vm.annotation.Hidden;
import sun.invoke.util.ValueConversions;
import sun.invoke.util.VerifyType;
import sun.invoke.util.Wrapper;

/** What {@code asType}, or {@code explicitCastArguments} if it is not strict, does to one value. */
final class Conversion {
    private final Class<?> from;
    private final Class<?> to;
    /** Null unless the result is primitive or {@code void}. */
    private final Wrapper primitive;
    private final boolean isStrict;

    private Conversion(Class<?> from, Class<?> to, boolean isStrict) {
        this.from = from;
        this.to = to;
        this.primitive = to.isPrimitive() ? Wrapper.forPrimitiveType(to) : null;
        this.isStrict = isStrict;
    }

    /** Null if the boxed value stays as it is. */
    private static Conversion between(Class<?> from, Class<?> to, boolean isStrict) {
        boolean isNeedless = from == to || !to.isPrimitive() && (from == void.class
                || VerifyType.isNullConversion(from.isPrimitive() ? Wrapper.asWrapperType(from) : from, to, isStrict));
        return isNeedless ? null : new Conversion(from, to, isStrict);
    }

    private Object apply(Object value) {
        if (primitive == null) {
            return to.cast(value);
        } else if (to == void.class || from == void.class) {
            return primitive.zero();
        } else if (value != null && value.getClass() == primitive.wrapperType()) {
            return value;
        } else if (from.isPrimitive()) {
            return primitive.wrap(value);
        }
        return primitive.wrap(Objects.requireNonNull(ValueConversions.primitiveConversion(primitive, value, !isStrict)));
    }

    /** The target as a handle of another type, to which the JDK has found it convertible. */
    static MethodHandle adapt(MethodHandle target, MethodType type, boolean isStrict) {
        Conversion[] conversions = new Conversion[type.parameterCount()];
        boolean convertsAny = false;
        for (int i = 0; i < conversions.length; i++) {
            conversions[i] = between(type.parameterType(i), target.type().parameterType(i), isStrict);
            convertsAny |= conversions[i] != null;
        }
        boolean convertsArguments = convertsAny;
        Conversion ofResult = between(target.type().returnType(), type.returnType(), isStrict);
        Behavior inner = Behavior.of(target);
        if (!convertsArguments && ofResult == null) {
            return inner.withType(type);
        }
        return new Behavior() {
            @Override
            @Hidden
            Object call(Object[] arguments) throws Throwable {
                Object[] converted = arguments;
                if (convertsArguments) {
                    converted = new Object[arguments.length];
                    for (int i = 0; i < converted.length; i++) {
                        converted[i] = conversions[i] == null ? arguments[i] : conversions[i].apply(arguments[i]);
                    }
                }
                Object result = inner.call(converted);
                return ofResult == null ? result : ofResult.apply(result);
            }
        }.withType(type);
    }

    /** A value to bind to a parameter, or to return, as that type. */
    static Object bound(Object value, Class<?> type) {
        return type.isPrimitive() ? Wrapper.forPrimitiveType(type).convert(value, type) : type.cast(value);
    }
}
