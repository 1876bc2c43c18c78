// env: TZ=:America/Sao_Paulo
import java.time.Instant;
import java.time.ZoneId;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

public class TimeZones {
    public static void main(String[] args) {
        Instant moment = Instant.parse("2017-12-24T18:00:00Z");
        System.out.println(moment.atZone(ZoneId.systemDefault()) + " " + Date.from(moment));
        System.out.println(TimeZone.getTimeZone("Asia/Tokyo").getDisplayName(Locale.FRENCH));
        System.out.println(ZoneId.getAvailableZoneIds().size() + " " + TimeZone.getAvailableIDs().length);
    }
}
