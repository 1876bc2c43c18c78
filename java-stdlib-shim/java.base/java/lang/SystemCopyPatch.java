package java.lang;

import javaot.bulk.Pieces;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Copies;

@Patches("java.lang.System")
final class SystemCopyPatch {
    private SystemCopyPatch() {}

    @Implement
    static void arraycopy(Object source, int from, Object target, int to, int count) {
        if (count > Pieces.SIZE || !Copies.tryCopy(source, from, target, to, count)) {
            Copies.copyInPiecesOrThrow(source, from, target, to, count);
        }
    }
}
