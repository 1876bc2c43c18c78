// options: -XX:GCStressInterval=3

/** Null checks that are faulting loads: before each kind of access, in order with effects, and on several threads. */
public class NullChecks {
    static class Fields {
        byte small;
        int word;
        double wide;
        Object reference;
        volatile long shared;

        int call() {
            return word;
        }
    }

    static Fields[] objects = {null, new Fields()};
    static long[][] arrays = {null, new long[1]};
    static int effects;

    static double touch(int access, Fields object, long[] array) {
        effects++;
        switch (access) {
            case 0: return object.small;
            case 1: return object.word;
            case 2: return object.wide;
            case 3: return object.reference == null ? 0 : 1;
            case 4: return object.shared;
            case 5: return object.word = 7;
            case 6: return object.call();
            case 7: return array.length;
            case 8: return array[0] = 3;
            case 9: object.getClass(); break;
            default: synchronized (object) { effects += 100; }
        }
        return effects += 10;
    }

    interface Access {
        double run(int access, Fields object, long[] array);
    }

    /** Several targets keep the accesses out of the method that has the handler. */
    static Access[] ways = {NullChecks::touch, (a, o, l) -> -touch(a, o, l), (a, o, l) -> touch(a, o, l) + 1};

    static void all() {
        for (int access = 0; access <= 10; access++) {
            for (int which = 0; which < 2; which++) {
                StringBuilder line = new StringBuilder().append(access).append(' ');
                try {
                    line.append(ways[access % 3].run(access, objects[which], arrays[which]));
                } catch (NullPointerException e) {
                    line.append("line ").append(e.getStackTrace()[0].getLineNumber());
                }
                System.out.println(line.append(' ').append(effects));
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        ways[args.length] = ways[0];
        all();
        Thread other = new Thread(NullChecks::all);
        other.start();
        other.join();
    }
}
