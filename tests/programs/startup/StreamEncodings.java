// options: -Dstdout.encoding=US-ASCII -Dfile.encoding=windows-1251 -Dline.separator=;
import java.nio.charset.Charset;
import java.util.Arrays;

public class StreamEncodings {
    public static void main(String[] args) {
        System.out.println("naïve " + System.out.charset() + " " + Charset.defaultCharset());
        byte[] bytes = "aЖ€中😀".getBytes();
        System.out.println(Arrays.toString(bytes) + new String(bytes).equals("aЖ€??"));
    }
}
