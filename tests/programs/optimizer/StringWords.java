import java.nio.charset.StandardCharsets;

/** The string operations that read eight bytes at a time, with the difference at every place of every short length. */
public class StringWords {
    public static void main(String[] args) {
        for (int length = 0; length < 35; length++) {
            String plain = "abcdefghijklmnopqrstuvwxyz0123456789".substring(0, length);
            long hash = plain.hashCode();
            for (int place = 0; place < length; place++) {
                for (char odd : new char[] {0, 1, 0x7f, 0x80, 0xff}) {
                    StringBuilder builder = new StringBuilder(plain);
                    builder.setCharAt(place, odd);
                    String changed = builder.toString(), prefix = plain.substring(0, place);
                    int[] results = {
                        changed.hashCode(), changed.compareTo(plain), prefix.compareTo(changed), changed.compareTo(prefix + odd),
                        changed.equals(plain) ? 1 : 0, changed.equals(builder.toString()) ? 1 : 0,
                        changed.indexOf(odd), changed.indexOf(odd, 3), changed.indexOf(odd, 0, place), plain.indexOf(odd),
                        changed.indexOf(odd ^ 1), changed.indexOf(odd, Integer.MAX_VALUE),
                        changed.getBytes(StandardCharsets.UTF_8).length,
                        new String(changed.getBytes(StandardCharsets.ISO_8859_1), 1, length - 1, StandardCharsets.UTF_8).hashCode(),
                    };
                    for (int result : results) hash = hash * 31 + result;
                }
            }
            for (int from = -1; from < 20; from += 3) {
                for (int to = -1; to < 20; to += 2) {
                    byte[] bytes = "abcdefghijklmnopqrstuvwxyz".getBytes(StandardCharsets.UTF_8);
                    try {
                        System.arraycopy(bytes, from, bytes, to, length - 1);
                    } catch (ArrayIndexOutOfBoundsException e) {
                        hash++;
                    }
                    hash = hash * 31 + java.util.Arrays.hashCode(bytes);
                }
            }
            System.out.println(length + " " + hash);
        }
    }
}
