package javaot.patch;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Merges this class into a JDK class. Wherever shim code names the patch, it means the target.
 *
 * <p>Members without an annotation of this package are added to the target and hidden from reflection. A patch has no
 * static initialiser, and its constructors count only when they are marked {@link Replace}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Patches {
    /** The binary name of the target, such as {@code java.util.HashMap$Node}. */
    String value();
}
