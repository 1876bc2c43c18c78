package javaot.patch;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Replaces the body of the target's method with the same name and descriptor. A missing method fails the build. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface Replace {
    String why();

    /** The name in the target, where it differs: {@code <clinit>}, {@code <init>}, or a final method of Object. */
    String name() default "";
}
