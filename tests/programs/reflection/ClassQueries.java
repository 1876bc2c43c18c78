import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

public class ClassQueries {
    sealed interface Node permits Leaf, Branch {}
    record Leaf(List<String> names, int[] weights) implements Node {}
    static final class Branch<T extends Comparable<T>> implements Node {}
    enum Colour { RED, GREEN { @Override public String toString() { return "green"; } } }

    public static void main(String[] args) {
        class Local {}
        Object anonymous = new Object() {};
        Class<?>[] types = {Leaf.class, Local.class, anonymous.getClass(), Map.Entry.class, int[][].class, void.class};
        for (Class<?> type : types) {
            System.out.println(type.getName() + " '" + type.getSimpleName() + "' " + type.getCanonicalName() + " "
                    + type.getModifiers() + " " + type.getDeclaringClass() + " " + type.getEnclosingMethod() + " "
                    + type.getNestHost().getName() + " " + type.isRecord());
        }
        for (RecordComponent component : Leaf.class.getRecordComponents()) {
            System.out.println(component.getName() + " " + component.getGenericType() + " " + component.getAccessor());
        }
        System.out.println(Arrays.toString(Node.class.getPermittedSubclasses()) + " " + Branch.class.toGenericString());
        System.out.println(ClassQueries.class.getDeclaredClasses().length + " " + Leaf.class.getNestMembers().length);
        System.out.println(EnumSet.allOf(Colour.class) + " " + Colour.valueOf("GREEN") + " " + TimeUnit.valueOf("DAYS"));
        System.out.println(Arrays.toString(Colour.GREEN.getClass().getEnumConstants()));
    }
}
