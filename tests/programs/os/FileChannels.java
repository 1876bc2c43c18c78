import static support.Report.show;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;

public class FileChannels {
    public static void main(String[] args) throws IOException {
        Set<StandardOpenOption> options =
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try (FileChannel a = FileChannel.open(Path.of("a"), options);
                FileChannel b = FileChannel.open(Path.of("b"), options)) {
            show("gather", () -> a.write(new ByteBuffer[] {bytes("hello "), bytes("world")}));
            show("at", () -> a.write(bytes("!"), 20_000) + " " + a.position() + " " + a.size());
            ByteBuffer[] parts = {ByteBuffer.allocate(2), ByteBuffer.allocateDirect(3)};
            show("scatter", () -> a.position(0).read(parts) + " " + parts[1].get(2));
            show("end", () -> a.read(ByteBuffer.allocate(1), 1 << 20));

            MappedByteBuffer shared = a.map(FileChannel.MapMode.READ_WRITE, 1, 30_000);
            shared.put(0, (byte) 'E');
            shared.force().load();
            a.map(FileChannel.MapMode.PRIVATE, 0, 5).put(0, (byte) 'J');
            MappedByteBuffer readOnly = a.map(FileChannel.MapMode.READ_ONLY, 0, 5);
            show("read only", () -> readOnly.get(1) + " " + readOnly.isReadOnly());
            show("mapped", () -> shared.isLoaded() + " " + a.size());

            show("to", () -> a.transferTo(0, 25_000, b) + " " + b.position());
            show("from", () -> b.transferFrom(a.position(6), 0, 25_000) + " " + b.size());
            a.truncate(11).force(true);
            b.truncate(5).force(false);
            show("contents", () -> Files.readString(Path.of("a")) + " " + Files.readString(Path.of("b")));

            try (FileLock lock = a.lock(0, 5, false)) {
                show("lock", () -> lock + " " + a.tryLock(5, 5, true));
                show("overlap", a::tryLock);
            }
            Thread.currentThread().interrupt();
            show("interrupted", a::size);
            Thread.interrupted();
        }
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(Path.of("b"))) {
            show("asynchronous", channel.read(ByteBuffer.allocate(9), 1)::get);
        }
    }

    private static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }
}
