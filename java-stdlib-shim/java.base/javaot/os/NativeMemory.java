package javaot.os;

import jdk.internal.misc.Unsafe;

/** A block outside the heap, where a blocking call can use it while the collector moves objects. */
public final class NativeMemory implements AutoCloseable {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    public final long address;

    /** The contents are undefined. */
    public NativeMemory(long size) {
        address = UNSAFE.allocateMemory(size);
    }

    public static NativeMemory zeroed(int size) {
        NativeMemory memory = new NativeMemory(size);
        UNSAFE.setMemory(memory.address, size, (byte) 0);
        return memory;
    }

    /** A copy of the bytes with a NUL after them. */
    public static NativeMemory of(byte[] bytes) {
        NativeMemory memory = new NativeMemory(bytes.length + 1L);
        memory.put(0, bytes, 0, bytes.length);
        UNSAFE.putByte(memory.address + bytes.length, (byte) 0);
        return memory;
    }

    /** A C string in the encoding of file names. */
    public static NativeMemory of(String text) {
        return of(NativeText.encode(text));
    }

    public static NativeMemory ofInts(int... values) {
        NativeMemory memory = new NativeMemory((long) values.length * Integer.BYTES);
        for (int i = 0; i < values.length; i++) {
            memory.putInt(i * Integer.BYTES, values[i]);
        }
        return memory;
    }

    public static NativeMemory ofLongs(long... values) {
        NativeMemory memory = new NativeMemory((long) values.length * Long.BYTES);
        for (int i = 0; i < values.length; i++) {
            UNSAFE.putLong(memory.address + (long) i * Long.BYTES, values[i]);
        }
        return memory;
    }

    public static byte[] bytesAt(long address, int length) {
        byte[] bytes = new byte[length];
        UNSAFE.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, length);
        return bytes;
    }

    /** The bytes of a C string, without its NUL. */
    public static byte[] stringAt(long address) {
        int length = 0;
        while (UNSAFE.getByte(address + length) != 0) {
            length++;
        }
        return bytesAt(address, length);
    }

    /** A C string in the encoding of file names. */
    public static String textAt(long address) {
        return NativeText.decode(stringAt(address));
    }

    /** One of the C library's messages. The deprecated constructor is the one that brings in no charset. */
    @SuppressWarnings("deprecation")
    public static String asciiAt(long address) {
        return new String(stringAt(address), 0);
    }

    public void put(int at, byte[] bytes, int offset, int length) {
        UNSAFE.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + offset, null, address + at, length);
    }

    public void get(byte[] bytes, int offset, int length) {
        UNSAFE.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + offset, length);
    }

    public void putShort(int at, int value) {
        UNSAFE.putShort(address + at, (short) value);
    }

    public void putInt(int at, int value) {
        UNSAFE.putInt(address + at, value);
    }

    public int getUnsignedShort(int at) {
        return UNSAFE.getChar(address + at);
    }

    public int getInt(int at) {
        return UNSAFE.getInt(address + at);
    }

    public long getLong(int at) {
        return UNSAFE.getLong(address + at);
    }

    @Override
    public void close() {
        UNSAFE.freeMemory(address);
    }
}
