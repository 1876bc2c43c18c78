public class Records {
    record Empty() {}
    record Mixed(boolean z, byte b, char c, short s, int i, long l, float f, double d, String text) {}
    record Pair<A, B>(A first, B second) {}

    static Mixed mixed(float f, double d, String text) {
        return new Mixed(true, (byte) -1, 'c', (short) 2, 3, 1L << 33, f, d, text);
    }

    public static void main(String[] args) {
        record Local(int value) {}
        System.out.println(new Empty() + " " + new Empty().hashCode() + " " + new Empty().equals(new Empty()));
        System.out.println(mixed(1.5f, -0.0, null) + " " + mixed(1.5f, -0.0, "x").hashCode());
        System.out.println(mixed(Float.NaN, Double.NaN, "x").equals(mixed(Float.NaN, Double.NaN, new String("x"))));
        System.out.println(mixed(0, 0.0, "x").equals(mixed(0, -0.0, "x")) + " " + mixed(0, 0, null).equals(null));
        System.out.println(new Pair<>(new Local(1), new Pair<>(null, 'x')) + " " + new Local(1).equals(new Empty()));
    }
}
