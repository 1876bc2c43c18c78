import java.util.AbstractList;
import java.util.List;

/** Uses every kind of instruction that a class file of any version may hold. It is never run. */
class Subject extends AbstractList<Object> implements Cloneable, Comparable<Subject> {
    static long total;
    int count;
    double scale;
    String[][] table;

    Subject(int count) {
        this(count > 0 ? count : -count, count * 0.5);
    }

    Subject(int count, double scale) {
        this.count = count;
        this.scale = scale;
        table = new String[count][2];
    }

    @Override
    public Object get(int index) {
        modCount++;
        return new StringBuilder(index < 0 ? "below" : table[index][0]).append(scale);
    }

    @Override
    public int size() {
        return super.hashCode() + count;
    }

    @Override
    public int compareTo(Subject other) {
        return other == null || other == this ? 0 : Double.compare(scale, other.scale);
    }

    Object copy(int[] numbers, Subject other) throws CloneNotSupportedException {
        return numbers.length > other.modCount ? numbers.clone() : other.clone();
    }

    static double numbers(int a, long b, float c, double d) {
        for (int i = 0; i < a; i++) {
            b = (total += b << i) ^ (byte) a;
            c = c > d ? -c : c % (char) i;
            d += b / 3L >= 7 ? (int) c : (float) (long) d;
        }
        return d;
    }

    static long arrays(boolean[] flags, byte[] bytes, char[] chars, long[] longs, float[] floats, Object[] objects) {
        flags[0] = !flags[1];
        bytes[chars[0]++] += 2;
        objects[0] = objects[1] = new short[3];
        Object[] either = flags[2] ? new String[1] : new Subject[2];
        return (longs[either.length] += (long) floats[0]--) + ((double[][]) objects)[0].length;
    }

    static int switches(int key, List<Object> list) {
        switch (key) {
            case 1: return list.size();
            case 2: key += 300; break;
            case 3: list = new Subject(key); break;
            default: break;
        }
        switch (key) {
            case -5: return list instanceof Subject ? 1 : 2;
            case 1000: throw new IllegalStateException(Subject.class.getName());
            default: return list.hashCode();
        }
    }

    Number exceptions(String text, long fallback) {
        Number result = null;
        try {
            synchronized (this) {
                result = text.isEmpty() ? (Number) Integer.valueOf(count) : Long.valueOf(text);
            }
        } catch (NumberFormatException | NullPointerException e) {
            result = fallback + e.hashCode();
        } finally {
            scale = count++;
        }
        return result;
    }
}
