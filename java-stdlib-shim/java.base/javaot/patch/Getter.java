package javaot.patch;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Turns every read of a field by code outside the shim into a call of this method, which is static if the field is.
 * The field no longer counts as final, and shim code may use it to keep the answer.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Getter {
    /** The name of the field. */
    String value();

    String why();
}
