package javaot.jni;

import static javaot.jni.Functions.MEMORY;
import static javaot.jni.Functions.OK;

import javaot.os.NativeMemory;
import javaot.runtime.Vm;
import jdk.internal.misc.Unsafe;

/** JNI's functions on strings. C strings are in modified UTF-8. */
final class Texts {
    private Texts() {}

    static String decode(long address) {
        byte[] bytes = NativeMemory.stringAt(address);
        return Vm.decodeText(bytes, 0, bytes.length);
    }

    static long call(int number, Functions.Arguments in) {
        if (number == 163) { // NewString
            long units = in.word();
            char[] chars = new char[in.integer()];
            MEMORY.copyMemory(null, units, chars, Unsafe.ARRAY_CHAR_BASE_OFFSET, (long) Character.BYTES * chars.length);
            return in.env().local(new String(chars));
        } else if (number == 167) { // NewStringUTF
            return in.env().local(in.text());
        }
        String text = (String) in.object();
        switch (number) {
            case 164: // GetStringLength
                return text.length();
            case 168, 235: // GetStringUTFLength, GetStringUTFLengthAsLong
                return encode(text, 0);
            case 165, 224: // GetStringChars, GetStringCritical
                in.reportCopy();
                return copyChars(text + '\0', MEMORY.allocateMemory(Character.BYTES * (text.length() + 1L)));
            case 169: // GetStringUTFChars
                in.reportCopy();
                long copy = MEMORY.allocateMemory(encode(text, 0) + 1);
                encode(text, copy);
                return copy;
            case 166, 170, 225: // ReleaseStringChars, ReleaseStringUTFChars, ReleaseStringCritical
                MEMORY.freeMemory(in.word());
                return OK;
            case 220, 221: // GetStringRegion, GetStringUTFRegion
                int start = in.integer();
                String region = text.substring(start, start + in.integer());
                return number == 220 ? copyChars(region, in.word()) : encode(region, in.word());
            default:
                throw new InternalError("there is no JNI function " + number);
        }
    }

    private static long copyChars(String text, long address) {
        MEMORY.copyMemory(text.toCharArray(), Unsafe.ARRAY_CHAR_BASE_OFFSET, null, address, (long) Character.BYTES * text.length());
        return address;
    }

    /** Gives the length in bytes. Unless the address is 0, writes them there, and then a zero. */
    private static long encode(String text, long address) {
        long length = 0;
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            int following = unit != 0 && unit < 0x80 ? 0 : unit < 0x800 ? 1 : 2;
            if (address != 0) {
                MEMORY.putByte(address + length, (byte) ((following == 0 ? 0 : 0xFF80 >> following) | unit >> 6 * following));
                for (int k = 1; k <= following; k++) {
                    MEMORY.putByte(address + length + k, (byte) (0x80 | unit >> 6 * (following - k) & 0x3F));
                }
            }
            length += 1 + following;
        }
        if (address != 0) {
            MEMORY.putByte(address + length, (byte) 0);
        }
        return length;
    }
}
