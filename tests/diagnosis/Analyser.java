import java.io.File;
import java.io.IOException;
import java.util.List;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.HeapFactory;
import org.netbeans.lib.profiler.heap.Instance;
import org.netbeans.lib.profiler.heap.JavaClass;
import org.netbeans.lib.profiler.heap.JavaFrameGCRoot;
import org.netbeans.lib.profiler.heap.PrimitiveArrayInstance;

/** Says what NetBeans' heap library, which VisualVM's derives from, finds in a dump of the leaking patient. */
public final class Analyser {
    private Analyser() {}

    public static void main(String[] args) throws IOException {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        JavaClass patient = heap.getJavaClassByName("clinic.Patient");
        Instance archive = (Instance) patient.getValueOfStaticField("ARCHIVE");
        List<?> charts = heap.getJavaClassByName("clinic.Patient$Chart").getInstances();
        System.out.println("others: " + (charts.size() - (Integer) archive.getValueOfField("size")));
        System.out.println("archive holds the heap: " + (archive.getRetainedSize() > 4_000_000));
        System.out.println("static: " + describe((Instance) patient.getValueOfStaticField("FROM_BUILD")));

        for (Object root : heap.getGCRoots()) {
            if (root instanceof JavaFrameGCRoot frame && Short.valueOf((short) -1).equals(frame.getInstance().getValueOfField("number"))) {
                StackTraceElement place = frame.getThreadGCRoot().getStackTrace()[frame.getFrameNumber()];
                System.out.println(place.getClassName() + " in " + place.getFileName() + ": " + describe(frame.getInstance()));
                return;
            }
        }
    }

    private static String describe(Instance chart) {
        StringBuilder title = new StringBuilder();
        for (Object unit : elements((Instance) chart.getValueOfField("title"), "value")) {
            title.append((char) Integer.parseInt(unit.toString()));
        }
        return title + " " + chart.getValueOfField("number") + " " + chart.getValueOfField("weight") + " "
                + elements(chart, "readings");
    }

    private static List<?> elements(Instance holder, String field) {
        return ((PrimitiveArrayInstance) holder.getValueOfField(field)).getValues();
    }
}
