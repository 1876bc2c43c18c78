package java.util;

import javaot.patch.Patches;
import javaot.patch.Replace;

/** Hash maps order the keys of a crowded bin if their class is {@code C implements Comparable<C>}. */
final class ComparableKeyPatches {
    private static final String NO_PARSER = "Asking reflection would put its parser of signatures in every program.";

    private ComparableKeyPatches() {}

    static Class<?> comparableClassOf(Object key) {
        return ((OfClass) (Object) key.getClass()).comparesToItself ? key.getClass() : null;
    }

    @Patches("java.lang.Class")
    static final class OfClass {
        /** The compiler sets it. */
        boolean comparesToItself;
    }

    @Patches("java.util.HashMap")
    static final class OfHashMap {
        @Replace(why = NO_PARSER)
        static Class<?> comparableClassFor(Object key) {
            return key == null ? null : comparableClassOf(key);
        }
    }

    @Patches("java.util.concurrent.ConcurrentHashMap")
    static final class OfConcurrentHashMap {
        @Replace(why = NO_PARSER)
        static Class<?> comparableClassFor(Object key) {
            return comparableClassOf(key);
        }
    }
}
