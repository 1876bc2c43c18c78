import java.io.Serializable;
import java.lang.reflect.Array;

/** Casts, instanceof and array stores between classes, interfaces and arrays, some of them made at run time. */
public class TypeTests {
    interface Top {}
    interface Left extends Top {}
    interface Unused {}
    static class Base {}
    static class Middle extends Base implements Left {}
    static final class Leaf extends Middle implements Cloneable {}
    static class Sibling extends Base {}
    static class Never extends Base {}
    record Apart() implements Top {}
    enum Far implements Top { AWAY }
    static class Beside implements Left {}

    static Object deepen(Object array) {
        return Array.newInstance(array.getClass(), 1);
    }

    static boolean[] tests(Object o) {
        return new boolean[] {o instanceof Object, o instanceof Base, o instanceof Middle, o instanceof Leaf,
            o instanceof Sibling, o instanceof Never, o instanceof Top, o instanceof Left, o instanceof Unused,
            o instanceof Cloneable, o instanceof Serializable, o instanceof int[], o instanceof long[],
            o instanceof int[][], o instanceof Object[], o instanceof Object[][], o instanceof Object[][][],
            o instanceof Base[], o instanceof Middle[][], o instanceof Top[], o instanceof Top[][],
            o instanceof Cloneable[], o instanceof Serializable[][]};
    }

    static Object cast(Object o, int target) {
        return switch (target) {
            case 0 -> (Base) o;
            case 1 -> (Leaf) o;
            case 2 -> (Top) o;
            case 3 -> (int[]) o;
            case 4 -> (Object[]) o;
            case 5 -> (Base[]) o;
            case 6 -> (Top[][]) o;
            default -> (Cloneable[]) o;
        };
    }

    public static void main(String[] args) {
        Object[] objects = {null, new Object(), new Base(), new Middle(), new Leaf(), new Sibling(), new Apart(), Far.AWAY,
            new Beside(), "", new int[1],
            new long[1], new int[1][], new Object[1], new Object[1][], new Base[1], new Leaf[1], new Left[1],
            new Top[1], new Leaf[1][], new Cloneable[1], deepen(new Left[0]), deepen(deepen(new Sibling[0])),
            deepen(deepen(deepen(new Sibling[0]))), deepen(deepen(new float[0]))};
        for (Object object : objects) {
            StringBuilder line = new StringBuilder();
            for (boolean holds : tests(object)) line.append(holds ? 'I' : '.');
            line.append(' ');
            for (int target = 0; target < 8; target++) {
                try {
                    line.append(cast(object, target) == object ? 'C' : '?');
                } catch (ClassCastException e) {
                    line.append('.');
                }
            }
            line.append(' ');
            for (Object other : objects) {
                try {
                    if (other instanceof Object[] array) {
                        array[0] = object;
                        line.append('S');
                    }
                } catch (ArrayStoreException e) {
                    line.append('.');
                }
            }
            if (object != null) line.append(' ').append(object.getClass().getName()).append(object.equals(object));
            System.out.println(line);
        }
    }
}
