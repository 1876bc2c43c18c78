package javaot.bulk;

/** The stubs for checksums and Base64. A checksum takes an array and an offset, or null and an address. */
public final class Codes {
    private Codes() {}

    public static int crc32(int sum, byte[] bytes, long from, int count) {
        return count <= Pieces.SIZE
                ? crc32Piece(sum, bytes, from, count)
                : Pieces.fold(count, sum, (value, start, size) -> crc32Piece(value, bytes, from + start, size));
    }

    public static int crc32c(int sum, byte[] bytes, long from, int count) {
        return count <= Pieces.SIZE
                ? crc32cPiece(sum, bytes, from, count)
                : Pieces.fold(count, sum, (value, start, size) -> crc32cPiece(value, bytes, from + start, size));
    }

    public static int adler32(int sum, byte[] bytes, long from, int count) {
        return count <= Pieces.SIZE
                ? adler32Piece(sum, bytes, from, count)
                : Pieces.fold(count, sum, (value, start, size) -> adler32Piece(value, bytes, from + start, size));
    }

    /** Encodes groups of three bytes into another array. */
    public static void encode(byte[] source, int from, byte[] target, int to, int groups, boolean isUrl) {
        Pieces.scan(groups, (start, count) -> {
            encodePiece(source, from + 3 * start, target, to + 4 * start, count, isUrl);
            return count;
        });
    }

    /** Decodes groups of four letters into another array, and gives how many. It stops short of any other character. */
    public static int decode(byte[] source, int from, byte[] target, int to, int groups, boolean isUrl) {
        return Pieces.scan(groups, (start, count) ->
                decodePiece(source, from + 4 * start, target, to + 3 * start, count, isUrl) ? count : 0);
    }

    public static native int crc32OfByte(int sum, int value);

    private static native int crc32Piece(int sum, byte[] bytes, long from, int count);

    private static native int crc32cPiece(int sum, byte[] bytes, long from, int count);

    private static native int adler32Piece(int sum, byte[] bytes, long from, int count);

    private static native void encodePiece(byte[] source, int from, byte[] target, int to, int groups, boolean isUrl);

    private static native boolean decodePiece(byte[] source, int from, byte[] target, int to, int groups, boolean isUrl);
}
