// prepare: rewrite.UnusualCode

/** Bytecode that javac does not write today. The bodies of {@code Old} are replaced after compilation. */
public class Bytecode {
    static class Old {
        static boolean flag;
        static byte small;

        static native int subroutines(int mode);
        static native int irreducible(int entry, int count);
        static native long shuffles(int a, int b, long c, double d);
        static native int wideLocals(int value);
        static native int narrowing(int value);
        static native boolean narrowResult(int value);
        static native int stackAcrossLoop(int count);
        static native boolean unbalanced(Object lock);
    }

    public static void main(String[] args) {
        for (int mode = 0; mode < 3; mode++) System.out.println(Old.subroutines(mode));
        for (int entry = 0; entry < 2; entry++) System.out.println(Old.irreducible(entry, 9 + args.length));
        System.out.println(Old.shuffles(3 + args.length, 5, 1L << 33, 7));
        System.out.println(Old.wideLocals(args.length));
        for (int value : new int[] {2, 3, 0x182}) {
            System.out.println(Old.narrowing(value) + " " + Old.narrowResult(value));
        }
        System.out.println(Old.stackAcrossLoop(5 + args.length));
        System.out.println(Old.unbalanced(System.out));
    }
}
