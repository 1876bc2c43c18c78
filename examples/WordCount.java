import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Prints the most frequent words in the files that it is given. */
public final class WordCount {
    /** Compiled while the executable is built, like every constant that does not depend on where it runs. */
    private static final Pattern WORD = Pattern.compile("[A-Za-z]+");

    private WordCount() {}

    public static void main(String[] files) throws IOException {
        Map<String, Integer> counts = new TreeMap<>();
        for (String file : files) {
            WORD.matcher(Files.readString(Path.of(file)))
                    .results()
                    .forEach(word -> counts.merge(word.group().toLowerCase(Locale.ROOT), 1, Integer::sum));
        }
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(5)
                .forEach(entry -> System.out.printf("%5d %s%n", entry.getValue(), entry.getKey()));
    }
}
