import static support.Report.attempt;
import static support.Report.show;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

public class Compression {
    private static final byte[] TEXT = "It was the best of times, it was the worst of times. ".repeat(4000).getBytes();

    public static void main(String[] args) throws Exception {
        for (Checksum sum : new Checksum[] {new CRC32(), new Adler32(), new CRC32C()}) {
            sum.update(0x1ff);
            sum.update(TEXT, 3, 100_000);
            sum.update(TEXT, 0, 0);
            sum.update(direct(TEXT).position(7));
            System.out.println(sum.getValue());
        }

        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(TEXT);
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()), 7)) {
            show("gzip", () -> Arrays.equals(TEXT, in.readAllBytes()) && packed.size() < TEXT.length / 50);
        }

        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream("a.zip"))) {
            for (int level : new int[] {0, 1, 9}) {
                out.setLevel(level);
                out.putNextEntry(new ZipEntry("level" + level));
                out.write(TEXT);
            }
        }
        try (ZipFile zip = new ZipFile("a.zip")) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                boolean same = Arrays.equals(TEXT, zip.getInputStream(entry).readAllBytes());
                System.out.println(entry + " " + same + " " + (entry.getCompressedSize() < entry.getSize()));
            }
        }

        try (Deflater deflater = new Deflater(); Inflater inflater = new Inflater()) {
            deflater.setDictionary(TEXT, 0, 50);
            deflater.setInput(direct(TEXT));
            deflater.finish();
            ByteBuffer small = ByteBuffer.allocateDirect(TEXT.length);
            deflater.deflate(small);
            inflater.setInput(small.flip());
            ByteBuffer large = ByteBuffer.allocateDirect(TEXT.length + 1);
            show("asks", () -> inflater.inflate(large) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
            attempt("wrong dictionary", () -> inflater.setDictionary(TEXT, 1, 50));
            inflater.setDictionary(direct(TEXT).limit(50));
            show("inflates", () -> inflater.inflate(large) + " " + inflater.finished() + " " + deflater.getAdler());
            inflater.reset();
            inflater.setInput(TEXT);
            show("damaged", () -> inflater.inflate(new byte[10]));
        }
        show("bad level", () -> new Deflater(10));
    }

    private static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }
}
