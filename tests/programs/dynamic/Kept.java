// build: -O0 --keep java.util.concurrent.atomic.AtomicStamped*
public class Kept {
    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> type = Class.forName("java.util.concurrent.atomic.Atomic".concat("StampedReference"));
        Object reference = type.getConstructor(Object.class, int.class).newInstance("value", 7);
        System.out.println(type.getMethod("getStamp").invoke(reference));
    }
}
