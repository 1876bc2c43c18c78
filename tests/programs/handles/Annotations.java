import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Annotations in every place, with every kind of element. */
public class Annotations {
    @Retention(RetentionPolicy.RUNTIME)
    @Repeatable(Tags.class)
    @Target({ElementType.TYPE_USE, ElementType.PARAMETER, ElementType.METHOD, ElementType.RECORD_COMPONENT})
    @interface Tag {
        String value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.PARAMETER, ElementType.METHOD, ElementType.RECORD_COMPONENT})
    @interface Tags {
        Tag[] value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Full {
        long number() default 1L << 40;

        double[] fractions() default {};

        Class<?> type() default void.class;

        Thread.State state() default Thread.State.NEW;

        Tag nested() default @Tag("default");
    }

    @Full(fractions = {0.5, Double.NaN}, type = List[].class, state = Thread.State.BLOCKED)
    static class Base {}

    static class Derived extends Base {}

    record Point(@Tag("x") int x) {}

    @Tag("one")
    @Tag("two")
    @Deprecated(since = "3")
    static Object annotated(@Tag("one") int first, List<@Tag("element") String> second) {
        return null;
    }

    public static void main(String[] args) throws Exception {
        Full full = Derived.class.getAnnotation(Full.class);
        System.out.println(full.number() + " " + Arrays.toString(full.fractions()) + " " + full.type() + " " + full.state());
        System.out.println(full.nested() + " " + full.annotationType() + " " + full.nested().hashCode());
        System.out.println(Derived.class.getDeclaredAnnotations().length + " " + Arrays.toString(Tag.class.getAnnotations()));

        Method method = Annotations.class.getDeclaredMethod("annotated", int.class, List.class);
        Tag[] tags = method.getAnnotationsByType(Tag.class);
        System.out.println(Arrays.toString(tags) + " " + method.getAnnotation(Deprecated.class).since());
        System.out.println(tags[0].equals(method.getParameterAnnotations()[0][0]) + " " + tags[0].equals(tags[1]));
        AnnotatedParameterizedType list = (AnnotatedParameterizedType) method.getAnnotatedParameterTypes()[1];
        System.out.println(list.getAnnotatedActualTypeArguments()[0]);
        System.out.println(Arrays.toString(Point.class.getRecordComponents()[0].getAnnotations()));
        System.out.println(Runnable.class.isAnnotationPresent(FunctionalInterface.class));
    }
}
