package java.util;

import javaot.patch.Patches;
import javaot.patch.Shadow;

/** What {@link ServiceFilesPatch} needs of its outer instance. */
@Patches("java.util.ServiceLoader")
final class ServiceLoaderPatch {
    @Shadow Class<?> service;
    @Shadow ClassLoader loader;
}
