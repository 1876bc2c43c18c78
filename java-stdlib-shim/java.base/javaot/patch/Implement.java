package javaot.patch;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives a body to the target's native method with the same name and descriptor. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Implement {
    /** The name in the target, where it differs. */
    String name() default "";

    /** Names the updates of the JDK that have the method, if not all do. Where it is missing, this is left out. */
    String onlyIn() default "";
}
