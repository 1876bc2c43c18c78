package javaot.patch;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Compiled code calls this in place of the target's method with the same name and descriptor, unless the call is virtual
 * or the build has {@code --math=shared}. The build-time interpreter does not.
 *
 * <p>Inside it the name means the JDK's method, to which it leaves whatever would throw. It has no frame in stack traces.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Faster {}
