package javaot.runtime;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import jdk.internal.misc.Unsafe;

/** The process's arguments and options, the data in its image, and small services of the runtime. */
public final class Vm {
    private Vm() {}

    public static native int argumentCount();

    /** An argument of the executable, undecoded. */
    public static byte[] argument(int index) {
        byte[] bytes = room(readArgument(index, null));
        readArgument(index, bytes);
        return bytes;
    }

    /** An option from {@code JAVA_TOOL_OPTIONS}, or null after the last. */
    public static byte[] option(int index) {
        byte[] bytes = room(readOption(index, null));
        readOption(index, bytes);
        return bytes;
    }

    /** The {@code key=value} of a {@code -D} option, or null after the last. */
    public static byte[] propertyOption(int index) {
        byte[] bytes = room(readPropertyOption(index, null));
        readPropertyOption(index, bytes);
        return bytes;
    }

    private static byte[] room(int length) {
        return length < 0 ? null : new byte[length];
    }

    /** The bytes of a C string. */
    public static byte[] bytesAt(long address) {
        return javaot.os.NativeMemory.stringAt(address);
    }

    /** Decodes a text of the image, which is a 16-bit length and modified UTF-8. Address 0 gives null. */
    public static String textAt(int address) {
        if (address == 0) {
            return null;
        }
        byte[] bytes = new byte[textLength(address)];
        Unsafe.getUnsafe().copyMemory(null, address + 2L, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, bytes.length);
        return decodeText(bytes, 0, bytes.length);
    }

    /** Decodes modified UTF-8 that the compiler wrote. */
    @SuppressWarnings("deprecation")
    public static String decodeText(byte[] bytes, int start, int length) {
        int bits = 0;
        for (int at = start; at < start + length; at++) {
            bits |= bytes[at];
        }
        if (bits >= 0) {
            return new String(bytes, 0, start, length);
        }
        char[] chars = new char[length];
        int count = 0;
        for (int at = start; at < start + length; ) {
            int first = bytes[at++];
            int following = first >= 0 ? 0 : (first & 0x20) == 0 ? 1 : 2;
            int value = first & (following == 0 ? 0x7F : 0x1F);
            for (; following > 0; following--) {
                value = value << 6 | bytes[at++] & 0x3F;
            }
            chars[count++] = (char) value;
        }
        return new String(chars, 0, count);
    }

    /** Whether a text of the image equals an ASCII string. */
    static boolean textIs(int address, String ascii) {
        boolean same = textLength(address) == ascii.length();
        for (int i = 0; same && i < ascii.length(); i++) {
            same = Unsafe.getUnsafe().getByte(address + 2L + i) == ascii.charAt(i);
        }
        return same;
    }

    private static int textLength(int address) {
        Unsafe memory = Unsafe.getUnsafe();
        return memory.getByte(address) & 0xFF | (memory.getByte(address + 1L) & 0xFF) << 8;
    }

    /** The length of a list of the image. Address 0 is the empty list. */
    public static int listLength(long address) {
        return address == 0 ? 0 : Unsafe.getUnsafe().getInt(address);
    }

    public static int listItem(long address, int index) {
        return Unsafe.getUnsafe().getInt(address + Integer.BYTES * (index + 1L));
    }

    /** The snapshot object with this compressed reference. */
    public static native Object objectAt(int reference);

    /** A reference that the collector has cleared, or null if there are no more. */
    public static native Reference<?> takePendingReference();

    /** Names the queue that stands for none, so that the collector hands over no references that have it. */
    public static native void setNullQueue(ReferenceQueue<?> queue);

    /** The number of a signal, given its name without {@code SIG}, or -1. */
    public static native int signalNumber(byte[] name);

    /** As {@code Signal.handle0}; the signals with a Java handler are reported by {@link #awaitSignal}. */
    public static native long handleSignal(int number, long handler);

    public static native int awaitSignal();

    // These fill the buffer unless it is null, and return the length, or -1 after the last.
    private static native int readArgument(int index, byte[] buffer);

    private static native int readOption(int index, byte[] buffer);

    private static native int readPropertyOption(int index, byte[] buffer);
}
