import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Each kind of serializable object gives the same bytes as under java, and comes back. */
@SuppressWarnings("serial")
public class RoundTrips {
    static class Plain {
        int fromConstructor = 5;
    }

    static class Account extends Plain implements Serializable {
        static final long OPENED = System.nanoTime();
        final String owner;
        long[] history = {1, 2};
        transient String session = "open";
        transient int extra;

        Account(String owner) {
            this.owner = owner;
            fromConstructor = 6;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeInt(42);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            extra = in.readInt();
        }

        @Override
        public String toString() {
            return owner + Arrays.toString(history) + session + extra + fromConstructor;
        }
    }

    public static class External implements Externalizable {
        String text = "new";

        public External() {}

        @Override
        public void writeExternal(ObjectOutput out) throws IOException {
            out.writeUTF("written");
        }

        @Override
        public void readExternal(ObjectInput in) throws IOException {
            text += in.readUTF();
        }

        @Override
        public String toString() {
            return text;
        }
    }

    enum Suit { HEARTS {}, SPADES }

    record Card(Suit suit, byte rank, double weight, List<String> notes) implements Serializable {}

    record Constant(String value) implements InvocationHandler, Serializable {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            return value;
        }
    }

    /** Only a stream makes one. */
    static class Unseen implements Serializable {
        private static final long serialVersionUID = 1;
        Object content;

        @Override
        public String toString() {
            return "unseen " + content;
        }
    }

    /** An Unseen that holds a LinkedList. */
    static final String FOREIGN = "rO0ABXNyABFSb3VuZFRyaXBzJFVuc2VlbgAAAAAAAAABAgABTAAHY29udGVudHQAEkxqYXZhL2xhbmcvT2JqZWN0O3hwc3IAFGph"
            + "dmEudXRpbC5MaW5rZWRMaXN0DClTXUpgiCIDAAB4cHcEAAAAAXNyAA9qYXZhLmxhbmcuRmxvYXTa7cmi2zzw7AIAAUYABXZhbHVl"
            + "eHIAEGphdmEubGFuZy5OdW1iZXKGrJUdC5TgiwIAAHhwP8AAAHg=";

    static Object read(byte[] bytes) throws Exception {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }

    static byte[] write(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        Object[] values = {new Account("ann"), new External(), new Card(Suit.HEARTS, (byte) 3, 0.5, List.of("a")),
                EnumSet.of(Suit.SPADES), new TreeMap<>(Map.of(1, 'a')), new ConcurrentHashMap<>(Map.of("k", 2L)),
                new BigDecimal("1.50"), LocalDate.of(2020, 2, 29), new StringBuilder("text"), Account.class, int[].class, Class.class,
                Proxy.newProxyInstance(RoundTrips.class.getClassLoader(), new Class<?>[] {Supplier.class}, new Constant("proxy"))};
        for (Object value : values) {
            byte[] bytes = write(value);
            System.out.println(Arrays.hashCode(bytes) + " " + read(bytes));
        }
        String suffix = "!".repeat(args.length + 1);
        Function<String, String> lambda = (Function<String, String> & Serializable) text -> text + suffix;
        System.out.println(((Function<String, String>) read(write(lambda))).apply("lambda"));
        Throwable thrown = (Throwable) read(write(new IllegalStateException("outer", new IOException("inner"))));
        System.out.println(thrown + " " + thrown.getCause() + " " + thrown.getStackTrace()[0].getMethodName());
        System.out.println(read(Base64.getDecoder().decode(FOREIGN)));
        try {
            write(new Plain());
        } catch (IOException expected) {
            System.out.println(expected);
        }
    }
}
