// stderr
// options: -Djava.util.logging.SimpleFormatter.format=%2$s:%3$s:%4$s:%5$s%n -Duser.language=de
import java.io.ByteArrayInputStream;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

public class Logging {
    public static class Printer extends Handler {
        @Override
        public void publish(LogRecord record) {
            System.out.println(record.getLevel() + " " + record.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }

    public static void main(String[] args) throws Exception {
        Logger logger = Logger.getLogger("shop");
        logger.fine("hidden");
        logger.log(Level.WARNING, "{0} left", 1234);
        System.getLogger("system").log(System.Logger.Level.INFO, "through System.Logger");
        String configuration = "handlers=Logging$Printer\n.level=FINE\n";
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream(configuration.getBytes()));
        logger.fine("shown");
    }
}
