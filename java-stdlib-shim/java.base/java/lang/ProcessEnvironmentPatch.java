package java.lang;

import java.util.ArrayList;
import java.util.Arrays;
import javaot.os.NativeMemory;
import javaot.os.Processes;
import javaot.patch.Implement;
import javaot.patch.Patches;
import jdk.internal.misc.Unsafe;

@Patches("java.lang.ProcessEnvironment")
final class ProcessEnvironmentPatch {
    /** Names and values in turn. */
    @Implement
    private static byte[][] environ() {
        ArrayList<byte[]> parts = new ArrayList<>();
        long variable;
        for (long slot = Processes.environ(); slot != 0 && (variable = Unsafe.getUnsafe().getLong(slot)) != 0; ) {
            byte[] text = NativeMemory.stringAt(variable);
            for (int i = 0; i < text.length; i++) {
                if (text[i] == '=') {
                    parts.add(Arrays.copyOf(text, i));
                    parts.add(Arrays.copyOfRange(text, i + 1, text.length));
                    break;
                }
            }
            slot += Long.BYTES;
        }
        return parts.toArray(new byte[0][]);
    }
}
