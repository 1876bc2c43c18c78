package java.lang;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Copies;
import javaot.runtime.Words;

@Patches("java.lang.System")
final class SystemCopyPatch {
    private SystemCopyPatch() {}

    @Implement
    static void arraycopy(Object source, int from, Object target, int to, int count) {
        if (source instanceof byte[] bytes && target instanceof byte[] place
                && Words.tryShortCopy(bytes, from, place, to, count)) {
            return;
        }
        if (!Copies.tryCopy(source, from, target, to, count)) {
            throw Copies.failure(source, from, target, to, count);
        }
    }
}
