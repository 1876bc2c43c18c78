import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.MTD_void;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes a jar of any size, to show how a build's time and memory grow: {@code java LargeClassPath.java COPIES FILE}.
 * Its class {@code Main} runs that many renamed copies of {@link Part00000}. They all implement the same interfaces of
 * the JDK and share its collections, which is what makes a whole-program analysis grow faster than its input.
 */
final class LargeClassPath {
    public static void main(String[] args) throws IOException {
        List<String> names = IntStream.range(0, Integer.parseInt(args[0])).mapToObj("Part%05d"::formatted).toList();
        try (var jar = new ZipOutputStream(Files.newOutputStream(Path.of(args[1])))) {
            for (Class<?> member : Part00000.class.getNestMembers()) {
                try (InputStream in = member.getResourceAsStream(member.getName() + ".class")) {
                    String bytes = new String(in.readAllBytes(), ISO_8859_1);
                    for (String name : names) {
                        jar.putNextEntry(new ZipEntry(member.getName().replace("Part00000", name) + ".class"));
                        jar.write(bytes.replace("Part00000", name).getBytes(ISO_8859_1));
                    }
                }
            }
            jar.putNextEntry(new ZipEntry("Main.class"));
            jar.write(mainClass(names));
        }
    }

    private static byte[] mainClass(List<String> parts) {
        var type = MethodTypeDesc.of(CD_void, CD_String.arrayType());
        int flags = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;
        return ClassFile.of().build(ClassDesc.of("Main"), main -> main.withMethodBody("main", type, flags, code -> {
            parts.forEach(part -> code.invokestatic(ClassDesc.of(part), "run", MTD_void));
            code.return_();
        }));
    }
}

final class Part00000 {
    enum Kind { SMALL, LARGE }

    sealed interface Item extends Comparable<Item> permits Single, Bundle {
        long price();

        @Override
        default int compareTo(Item other) {
            return Long.compare(price(), other.price());
        }
    }

    record Single(String name, long price) implements Item {}

    record Bundle(List<Item> items) implements Item, Iterable<Item> {
        @Override
        public long price() {
            long sum = 0;
            for (Item item : this) {
                sum += item.price();
            }
            return sum;
        }

        @Override
        public Iterator<Item> iterator() {
            return items.iterator();
        }
    }

    private static final Map<Kind, Function<Item, String>> LABELS =
            Map.of(Kind.SMALL, item -> "Part00000 small " + item, Kind.LARGE, item -> "Part00000 " + item.price());

    static void run() {
        List<Item> items = new ArrayList<>(List.of(new Single("tea", 3), new Single("Part00000", 40)));
        items.add(new Bundle(List.copyOf(items)));
        Collections.sort(items);
        Map<Item, String> labels = new HashMap<>();
        for (Item item : items) {
            Kind kind = switch (item) {
                case Single single when single.price() < 10 -> Kind.SMALL;
                case Single _, Bundle _ -> Kind.LARGE;
            };
            labels.computeIfAbsent(item, LABELS.get(kind));
        }
        items.forEach(item -> System.out.println(labels.get(item)));
    }
}
