package javaot.patch;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a shadowed or added field that belongs to the running process. It starts as zero or null whatever the build
 * stored, is never folded, and an initialiser that touches it is left to run time.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface SetAtRunTime {
    String why();
}
