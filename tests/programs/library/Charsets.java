import java.nio.charset.Charset;
import java.nio.charset.UnsupportedCharsetException;
import java.util.Arrays;

public class Charsets {
    public static void main(String[] args) {
        String sample = "aé€Ж山한";
        for (Charset charset : Charset.availableCharsets().values()) {
            byte[] bytes = charset.canEncode() ? sample.getBytes(charset) : new byte[] {'a'};
            System.out.println(charset + " " + Arrays.hashCode(bytes) + " " + new String(bytes, charset).hashCode());
        }
        for (String alias : new String[] {"cp1252", "SJIS", "ebcdic-cp-us", "x-absent"}) {
            try {
                System.out.println(Charset.forName(alias));
            } catch (UnsupportedCharsetException e) {
                System.out.println(e);
            }
        }
    }
}
