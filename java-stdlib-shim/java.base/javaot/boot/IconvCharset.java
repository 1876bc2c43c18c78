package javaot.boot;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;

/** A charset of the C library, converted one character at a time. */
final class IconvCharset extends Charset {
    /** Room for one character in any encoding, with its shift sequence. */
    private static final int LONGEST = 8;

    private static final int INCOMPLETE = -1;

    private final long toBytes;
    private final long toChars;

    private IconvCharset(String name, long toBytes, long toChars) {
        super(name, null);
        this.toBytes = toBytes;
        this.toChars = toChars;
    }

    /** Null if the C library does not know the name. */
    static Charset open(String name) {
        String known = name.equals("EUC-JP-LINUX") ? "EUC-JP" : name;
        byte[] ascii = new byte[known.length() + 1];
        for (int i = 0; i < known.length(); i++) {
            ascii[i] = (byte) known.charAt(i);
        }
        long toBytes = known.isEmpty() ? -1 : openConverter(ascii, true);
        return toBytes == -1 ? null : new IconvCharset(known, toBytes, openConverter(ascii, false));
    }

    @Override
    public boolean contains(Charset other) {
        return equals(other);
    }

    @Override
    public CharsetEncoder newEncoder() {
        return new Encoder();
    }

    @Override
    public CharsetDecoder newDecoder() {
        return new Decoder();
    }

    /** Between a name and UTF-16LE; -1 if there is none. */
    private static native long openConverter(byte[] name, boolean toBytes);

    /** The length of the output, {@link #INCOMPLETE}, or something lower for input that cannot be converted. */
    private static native int convert(long converter, byte[] input, int length, byte[] output);

    private final class Encoder extends CharsetEncoder {
        private final byte[] units = new byte[2 * Character.BYTES];
        private final byte[] bytes = new byte[LONGEST];

        Encoder() {
            super(IconvCharset.this, 1, LONGEST);
        }

        @Override
        public boolean isLegalReplacement(byte[] replacement) {
            return true;
        }

        @Override
        protected CoderResult encodeLoop(CharBuffer in, ByteBuffer out) {
            while (in.hasRemaining()) {
                int count = Character.isHighSurrogate(in.get(in.position())) ? 2 : 1;
                if (in.remaining() < count) {
                    break;
                }
                for (int i = 0; i < count * Character.BYTES; i++) {
                    units[i] = (byte) (in.get(in.position() + i / 2) >> i % 2 * Byte.SIZE);
                }
                int length = convert(toBytes, units, count * Character.BYTES, bytes);
                if (length < 0) {
                    boolean paired = count == 2 && Character.isLowSurrogate(in.get(in.position() + 1));
                    return CoderResult.unmappableForLength(paired ? 2 : 1);
                }
                if (out.remaining() < length) {
                    return CoderResult.OVERFLOW;
                }
                out.put(bytes, 0, length);
                in.position(in.position() + count);
            }
            return CoderResult.UNDERFLOW;
        }
    }

    private final class Decoder extends CharsetDecoder {
        private final byte[] bytes = new byte[LONGEST];
        private final byte[] units = new byte[LONGEST];

        Decoder() {
            super(IconvCharset.this, 1, 2);
        }

        @Override
        protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
            for (int count = 1; count <= in.remaining(); count++) {
                bytes[count - 1] = in.get(in.position() + count - 1);
                int length = convert(toChars, bytes, count, units);
                if (length == INCOMPLETE && count < LONGEST) {
                    continue;
                }
                if (length < 0) {
                    return CoderResult.malformedForLength(1);
                }
                if (out.remaining() < length / Character.BYTES) {
                    return CoderResult.OVERFLOW;
                }
                for (int i = 0; i < length; i += Character.BYTES) {
                    out.put((char) (units[i] & 0xFF | units[i + 1] << Byte.SIZE));
                }
                in.position(in.position() + count);
                count = 0;
            }
            return CoderResult.UNDERFLOW;
        }
    }
}
