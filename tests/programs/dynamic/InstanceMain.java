// standalone
public class InstanceMain {
    private final String greeting = "an instance";

    void main() {
        System.out.println(greeting + " with no arguments");
    }
}
