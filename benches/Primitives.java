import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Times the library's primitives on short and long inputs: the nanoseconds that a call takes in the best of many rounds.
 * Run it under {@code java} and as an executable. Arguments choose rows by the start of their names.
 */
public class Primitives {
    static final long ROUND_NANOS = 1_000_000, ROW_NANOS = 60_000_000;
    static final Random RANDOM = new Random(1);
    static String[] chosen;
    static long sink;

    interface Work {
        long run(int turn) throws Exception;
    }

    interface Setup {
        Work prepare(int size) throws Exception;
    }

    static long round(Work work, int turns) throws Exception {
        long start = System.nanoTime(), sum = 0;
        for (int turn = 0; turn < turns; turn++) sum += work.run(turn);
        sink += sum;
        return System.nanoTime() - start;
    }

    static void row(String name, Setup setup, int... sizes) throws Exception {
        if (chosen.length > 0 && Arrays.stream(chosen).noneMatch(name::startsWith)) return;
        StringBuilder line = new StringBuilder(name).repeat(' ', 16 - name.length());
        for (int size : sizes) {
            Work work = setup.prepare(size);
            double best = Double.MAX_VALUE;
            int turns = 1;
            for (long end = System.nanoTime() + ROW_NANOS * Integer.getInteger("patience", 1); System.nanoTime() < end; ) {
                long time = round(work, turns);
                best = Math.min(best, (double) time / turns);
                if (time < ROUND_NANOS) turns *= 2;
            }
            line.append(String.format("%6d: %9.1f", size, best));
        }
        System.out.println(line);
    }

    static byte[] letters(int size) {
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) bytes[i] = (byte) RANDOM.nextInt('a', 'z');
        return bytes;
    }

    static String text(int size) {
        return new String(letters(size), StandardCharsets.ISO_8859_1);
    }

    /** Keeps the result from being optimised away. */
    static Object kept;

    static long keep(Object result) {
        kept = result;
        return 0;
    }

    static void arrays() throws Exception {
        row("copy bytes", size -> {
            byte[] source = letters(size), target = new byte[size];
            return turn -> {
                System.arraycopy(source, turn & 1, target, 0, size - 1);
                return 0;
            };
        }, 12, 4096);
        row("copy objects", size -> {
            Object[] source = new Object[size], target = new Object[size];
            return turn -> {
                System.arraycopy(source, turn & 1, target, 0, size - 1);
                return 0;
            };
        }, 6, 4096);
        row("clone ints", size -> {
            int[] source = new int[size];
            return _ -> keep(source.clone());
        }, 6, 1024);
        row("fill ints", size -> {
            int[] array = new int[size];
            return turn -> {
                Arrays.fill(array, turn);
                return 0;
            };
        }, 12, 4096);
        row("mismatch", size -> {
            byte[] first = letters(size), second = first.clone();
            return _ -> Arrays.mismatch(first, second);
        }, 12, 4096);
        row("hash", size -> {
            byte[] bytes = letters(size);
            return _ -> Arrays.hashCode(bytes);
        }, 12, 4096);
    }

    static void strings() throws Exception {
        row("equals", size -> {
            String first = text(size), second = new String(first.toCharArray());
            return _ -> first.equals(second) ? 1 : 0;
        }, 12, 4096);
        row("indexOf char", size -> {
            String text = text(size);
            return _ -> text.indexOf('z');
        }, 12, 40, 4096);
        row("indexOf string", size -> {
            String text = text(size);
            return _ -> text.indexOf("abz");
        }, 12, 40, 4096);
        row("getChars", size -> {
            String text = text(size);
            char[] chars = new char[size];
            return _ -> {
                text.getChars(0, size, chars, 0);
                return 0;
            };
        }, 12, 4096);
        row("from chars", size -> {
            char[] chars = text(size).toCharArray();
            return _ -> keep(new String(chars));
        }, 12, 4096);
        row("to UTF-8", size -> {
            String text = text(size);
            return _ -> keep(text.getBytes(StandardCharsets.UTF_8));
        }, 12, 4096);
        row("Base64", size -> {
            byte[] bytes = letters(size);
            return _ -> Base64.getDecoder().decode(Base64.getEncoder().encode(bytes)).length;
        }, 12, 4096);
    }

    static void numbers() throws Exception {
        row("exp", _ -> turn -> (long) Math.exp((turn & 1023) * 0.01), 1);
        row("log", _ -> turn -> (long) Math.log(turn + 1.5), 1);
        row("sin", _ -> turn -> (long) Math.sin((turn & 1023) * 0.01), 1);
        row("pow", _ -> turn -> (long) Math.pow((turn & 1023) + 1.5, 1.7), 1);
        row("multiply", bits -> {
            BigInteger x = new BigInteger(bits, RANDOM), y = new BigInteger(bits, RANDOM);
            return _ -> keep(x.multiply(y));
        }, 128, 256, 2048);
        row("modPow", bits -> {
            BigInteger x = new BigInteger(bits, RANDOM), modulus = new BigInteger(bits, RANDOM).setBit(0);
            return _ -> keep(x.modPow(x, modulus));
        }, 256, 1024);
    }

    static void codes() throws Exception {
        for (Checksum sum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            row(sum.getClass().getSimpleName(), size -> {
                byte[] bytes = letters(size);
                return _ -> {
                    sum.update(bytes, 0, size);
                    return 0;
                };
            }, 16, 4096);
        }
        for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"}) {
            row(name, size -> {
                MessageDigest digest = MessageDigest.getInstance(name);
                byte[] bytes = letters(size);
                return _ -> keep(digest.digest(bytes));
            }, 16, 4096);
        }
        for (String mode : new String[] {"CBC", "CTR", "GCM"}) {
            row("AES-" + mode, size -> {
                Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
                byte[] bytes = letters(size), output = new byte[size + 16];
                cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(letters(16), "AES"),
                        mode.equals("GCM") ? new GCMParameterSpec(128, letters(12)) : new IvParameterSpec(letters(16)));
                return _ -> cipher.update(bytes, 0, size, output);
            }, 16, 4096);
        }
    }

    public static void main(String[] args) throws Exception {
        chosen = args;
        arrays();
        strings();
        numbers();
        codes();
    }
}
