package java.lang;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Appending Latin-1 text that fits takes one test. Everything else is left to static methods, which are compiled out of
 * line and never see the builder, so that it need not be allocated.
 */
@Patches("java.lang.AbstractStringBuilder")
final class BuilderAppendPatch {
    private static final String WHY = "The JDK's version relies on a profile to keep growth and UTF-16 out of the way.";

    @Shadow
    byte[] value;

    @Shadow
    byte coder;

    @Shadow
    int count;

    @Shadow
    private static native boolean needsNewBuffer(byte[] value, byte coder, int newCapacity, byte newCoder);

    @Shadow
    private static native byte[] ensureCapacityNewCoder(byte[] value, byte coder, int count, int capacity, byte newCoder);

    @Replace(why = WHY)
    public AbstractStringBuilder append(char unit) {
        byte[] bytes = value;
        int used = count;
        if ((coder | unit >>> 8) == 0 && used < bytes.length) {
            bytes[used] = (byte) unit;
        } else {
            value = withUnit(bytes, coder, used, unit);
            coder |= StringLatin1.coderFromChar(unit);
        }
        count = used + 1;
        return (AbstractStringBuilder) (Object) this;
    }

    @Replace(why = WHY)
    public AbstractStringBuilder append(String given) {
        String text = given == null ? "null" : given;
        byte[] bytes = value, added = text.value();
        int used = count;
        if ((coder | text.coder()) == 0 && used <= bytes.length - added.length) {
            System.arraycopy(added, 0, bytes, used, added.length);
            count = used + added.length;
        } else {
            value = withText(bytes, coder, used, text);
            coder |= text.coder();
            count = used + text.length();
        }
        return (AbstractStringBuilder) (Object) this;
    }

    private static byte[] withUnit(byte[] bytes, byte coder, int used, char unit) {
        byte wanted = (byte) (coder | StringLatin1.coderFromChar(unit));
        byte[] target = withRoom(bytes, coder, used, used + 1, wanted);
        if (wanted == String.LATIN1) {
            target[used] = (byte) unit;
        } else {
            StringUTF16.putChar(target, used, unit);
        }
        return target;
    }

    private static byte[] withText(byte[] bytes, byte coder, int used, String text) {
        byte wanted = (byte) (coder | text.coder());
        byte[] target = withRoom(bytes, coder, used, used + text.length(), wanted);
        text.getBytes(target, used, wanted);
        return target;
    }

    @ForceInline
    private static byte[] withRoom(byte[] bytes, byte coder, int used, int needed, byte wanted) {
        return needsNewBuffer(bytes, coder, needed, wanted) ? ensureCapacityNewCoder(bytes, coder, used, needed, wanted) : bytes;
    }
}
