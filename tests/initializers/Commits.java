import java.lang.invoke.*;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.*;

/** Every nested class must initialise at build time. One with a field RESULT must leave EXPECTED in it. */
class Commits {
    enum Plain { RED, GREEN, BLUE }

    enum WithBodies {
        ONE { int value() { return 1; } },
        TWO { int value() { return 2; } };

        static final Map<String, WithBodies> BY_NAME = new HashMap<>();

        static {
            for (WithBodies each : values()) {
                BY_NAME.put(each.name().toLowerCase(Locale.ROOT), each);
            }
        }

        abstract int value();
    }

    static class Table {
        static final int[] TABLE = new int[256];

        static {
            for (int i = 0; i < TABLE.length; i++) {
                int crc = i;
                for (int bit = 0; bit < 8; bit++) {
                    crc = crc >>> 1 ^ (crc & 1) * 0xEDB88320;
                }
                TABLE[i] = crc;
            }
        }

        static final String RESULT = Integer.toHexString(TABLE[255]), EXPECTED = "2d02ef8d";
    }

    static class Arithmetic {
        static long big = 1L << 40;
        static final String RESULT = big / 3 + " " + (byte) (big + 200) + " " + big * 0.5f + " " + Math.sqrt(big)
                + " " + (int) Math.pow(big, 0.25) + " " + (new int[2][3][4])[1][2].length;
        static final String EXPECTED = "366503875925 -56 5.497558E11 1048576.0 1024 4";
    }

    static class OtherEnums {
        static final String RESULT = EnumSet.complementOf(EnumSet.of(Plain.GREEN)) + " " + Plain.valueOf("BLUE")
                + new EnumMap<>(Map.of(TimeUnit.DAYS, 1)) + switch (Plain.values()[0]) { case RED -> 1; default -> 0; };
        static final String EXPECTED = "[RED, BLUE] BLUE{DAYS=1}1";
    }

    static class Regex {
        static final Pattern WORDS = Pattern.compile("(?i)(\\p{Alpha}+)\\s*[-=]\\s*(\\d{1,3})");
    }

    static class UsesRegex {
        static final String RESULT = Regex.WORDS.matcher("ab = 12").replaceAll("$2$1"), EXPECTED = "12ab";
    }

    static class Collected {
        static final IntUnaryOperator SQUARE = x -> x * x;
        static final Map<Integer, String> NAMES = new ConcurrentHashMap<>();

        static {
            IntStream.range(0, 50).map(SQUARE).forEach(n -> NAMES.put(n, "n" + n));
        }

        static final String RESULT =
                NAMES.keySet().stream().sorted().limit(4).map(NAMES::get).collect(Collectors.joining());
        static final String EXPECTED = "n0n1n4n9";
    }

    static class Values {
        static final Duration PAUSE = Duration.ofMillis(1500);
        static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
        static final AtomicInteger COUNT = new AtomicInteger(1);
        static final String RESULT = BigInteger.TEN.pow(30) + " " + new BigDecimal("1.50").add(BigDecimal.ONE)
                + " " + PAUSE + " " + "é€".getBytes(StandardCharsets.UTF_8).length;
        static final String EXPECTED = "1000000000000000000000000000000 2.50 PT1.5S 5";
    }

    static class Synchronizers {
        static final Object[] ALL =
                {new SynchronousQueue<>(), new Phaser(), new LongAdder(), new CompletableFuture<>()};
        static final String RESULT = java.util.logging.Level.FINE.getName(), EXPECTED = "FINE";
    }

    /** The class that it needs after writing to a cache is run first. */
    static class StepsBack {
        static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
        static final String RESULT = StepsBackFor.RESULT, EXPECTED = "first";
    }

    static class StepsBackFor {
        static final String RESULT = "first".trim(), EXPECTED = "first";
    }

    static class Seeded {
        static final Random RANDOM = new Random(1);
        static final String RESULT = "" + RANDOM.nextInt(100), EXPECTED = "85";
    }

    static class Handles {
        static final VarHandle VALUE;
        volatile int value;

        static {
            try {
                VALUE = MethodHandles.lookup().findVarHandle(Handles.class, "value", int.class);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
    }

    static class Catches {
        static final String RESULT, EXPECTED = "For input string: \"x\"/ by zero";

        static {
            String messages = "";
            try {
                Integer.parseInt("x");
            } catch (NumberFormatException e) {
                messages = e.getMessage();
            }
            try {
                messages += 1 / (messages.length() & 0);
            } catch (ArithmeticException e) {
                messages += e.getMessage();
            }
            RESULT = messages;
        }
    }

    static class Locks {
        static final ReentrantLock LOCK = new ReentrantLock();

        static {
            LOCK.lock();
            synchronized (Locks.class) {
                LOCK.unlock();
            }
        }
    }

    static class Confined {
        private static final int[][] GRID = {{1, 2}, {3, 4}};
        private static final Map<String, Integer> CODES = new HashMap<>(Map.of("a", 5));
        static final List<String> NAMES = Collections.unmodifiableList(new ArrayList<>(List.of("x", "y")));
        static final Confined ONE = new Confined(6);
        private int setOnce;

        Confined(int value) {
            setOnce = value;
        }

        static int sum(String key) {
            int sum = CODES.get(key) + ONE.setOnce;
            for (int[] row : GRID) {
                sum += row[1];
            }
            return sum;
        }
    }

    static class ReadsConfined {
        static final String RESULT = Confined.sum("a") + "" + Confined.NAMES, EXPECTED = "17[x, y]";
    }

    static class Base {
        static final Base DEFAULT = new Derived();
    }

    static class Derived extends Base {}

    static class Asserts {
        static {
            assert false;
        }
    }
}
