class Hello {
    static final long START = System.nanoTime();

    public static void main(String[] args) {
        System.out.println("Hello, world");
    }
}
