public class LeftOut {
    public static void main(String[] args) throws ClassNotFoundException {
        try {
            Class.forName(new StringBuilder("regnahcxE.tnerrucnoc.litu.avaj").reverse().toString());
        } catch (LinkageError leftOut) {
            System.out.println(leftOut.getMessage());
        }
    }
}
