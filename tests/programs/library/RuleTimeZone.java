// env: TZ=<+0545>-5:45
import java.util.TimeZone;

public class RuleTimeZone {
    public static void main(String[] args) {
        System.out.println(TimeZone.getDefault().getID());
    }
}
