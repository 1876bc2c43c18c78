// stdin: first line
import static support.Report.attempt;
import static support.Report.show;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.Random;

public class FileStreams {
    public static void main(String[] args) throws IOException {
        byte[] large = new byte[3_000_001];
        new Random(1).nextBytes(large);
        try (FileOutputStream out = new FileOutputStream("data")) {
            out.write(0x1ff);
            out.write(large);
            out.getFD().sync();
            attempt("past the end", () -> out.write(large, large.length, 1));
            attempt("null", () -> out.write(null, 0, 0));
        }
        try (FileOutputStream out = new FileOutputStream("data", true)) {
            show("appends at", out.getChannel()::position);
            out.write(new byte[] {1, 2, 3}, 1, 2);
        }
        FileInputStream in = new FileInputStream("data");
        show("first", in::read);
        show("available", in::available);
        show("same", () -> Arrays.equals(large, in.readNBytes(large.length)));
        show("skip back", () -> in.skip(-1));
        show("rest", in::readAllBytes);
        show("skip past", () -> in.skip(10) + " " + in.available() + " " + in.read());
        show("before the start", () -> in.skip(Integer.MIN_VALUE));
        in.close();
        show("closed", in::read);
        show("nothing from closed", () -> in.read(large, 0, 0));
        show("missing", () -> new FileInputStream("missing"));
        show("folder", () -> new FileInputStream("."));
        show("under a file", () -> new FileOutputStream("data/x"));
        try (FileOutputStream full = new FileOutputStream("/dev/full")) {
            attempt("full", () -> full.write(1));
        }

        try (RandomAccessFile file = new RandomAccessFile("random", "rwd")) {
            file.writeUTF("héllo");
            file.seek(100);
            file.writeLong(-2);
            show("length", file::length);
            file.setLength(20);
            show("pointer", file::getFilePointer);
            file.seek(0);
            show("text", file::readUTF);
            attempt("negative length", () -> file.setLength(-1));
        }
        try (RandomAccessFile file = new RandomAccessFile("random", "r")) {
            attempt("read only", () -> file.write(1));
        }

        show("console", System::console);
        show("stdin", () -> System.in.available() + " " + new String(System.in.readAllBytes()));
        System.in.close();
        show("closed stdin", System.in::read);
    }
}
