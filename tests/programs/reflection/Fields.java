import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Comparator;

public class Fields {
    public interface Limits { int MOST = 9; }

    public static class Base implements Limits { public String label = "base"; }

    public static class Sample extends Base {
        public static long shared = 1L << 35;
        public byte small = -2;
        public final char fixed = "f".charAt(0);
        private double hidden = 0.25;
    }

    record Point(int x) {}

    interface Action { void run() throws ReflectiveOperationException; }

    static void attempt(Action action) {
        try {
            action.run();
            System.out.println("done");
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Sample sample = new Sample();
        Field[] fields = sample.getClass().getFields();
        Arrays.sort(fields, Comparator.comparing(Field::getName));
        for (Field field : fields) {
            System.out.println(field + " = " + field.get(sample));
        }
        Field small = Sample.class.getField("small");
        Field hidden = Sample.class.getDeclaredField("hidden");
        Field fixed = Sample.class.getField("fixed");
        hidden.setInt(sample, 3);
        Sample.class.getField("shared").set(null, 'a');
        System.out.println(small.getLong(sample) + " " + sample.hidden + " " + Sample.shared);

        attempt(() -> small.setInt(sample, 1));
        attempt(() -> small.set(sample, null));
        attempt(() -> small.getChar(sample));
        attempt(() -> small.get("no sample"));
        attempt(() -> Base.class.getField("label").set(sample, 1));
        attempt(() -> fixed.set(sample, 'g'));
        attempt(() -> Sample.class.getField("absent"));
        fixed.setAccessible(true);
        fixed.set(sample, 'g');
        System.out.println(sample.fixed);
        Field x = Point.class.getDeclaredField("x");
        x.setAccessible(true);
        attempt(() -> x.set(new Point(1), 2));
    }
}
