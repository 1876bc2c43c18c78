import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

public class TruncatedMappings {
    static final int SIZE = 1 << 20;
    static int sink;

    /** The error may come a little after the access. */
    static void attempt(String name, Runnable access) {
        try {
            access.run();
            for (int i = 0; i < 100; i++) {
                Thread.sleep(1);
                sink += String.valueOf(new Throwable().getStackTrace().length).length();
            }
            System.out.println(name + " went unnoticed");
        } catch (InternalError | InterruptedException e) {
            System.out.println(name + " " + e);
        }
    }

    public static void main(String[] args) throws IOException {
        try (FileChannel file = FileChannel.open(
                Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            file.truncate(0);
            attempt("read", () -> sink += buffer.get(SIZE / 2));
            attempt("read again", () -> sink += buffer.get(SIZE / 2));
            attempt("write", () -> buffer.putLong(SIZE / 2 - 4, 1));
            attempt("copy", () -> buffer.get(0, new byte[SIZE]));

            // The mapping still shows the file, once that has grown again.
            file.write(ByteBuffer.wrap(new byte[] {42}), SIZE / 2);
            System.out.println(buffer.get(SIZE / 2) + " " + buffer.get(0));
        }
    }
}
