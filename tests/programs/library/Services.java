import java.nio.file.spi.FileSystemProvider;
import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.random.RandomGeneratorFactory;

public class Services {
    public interface Greeter {
        String greet();
    }

    public interface Malformed {}

    public static class First implements Greeter {
        public String greet() {
            return "first";
        }
    }

    public static class Second implements Greeter {
        public String greet() {
            return "second";
        }
    }

    static <S> Iterator<S> providers(Class<S> service) {
        return ServiceLoader.load(service).iterator();
    }

    public static void main(String[] args) {
        Iterator<Greeter> greeters = providers(Greeter.class);
        System.out.println(greeters.next().greet() + " " + greeters.next().greet());
        try {
            greeters.next();
        } catch (ServiceConfigurationError e) {
            System.out.println(e.getMessage() + ", more: " + greeters.hasNext());
        }
        try {
            providers(Malformed.class).next();
        } catch (ServiceConfigurationError e) {
            System.out.println(e.getMessage().substring(e.getMessage().indexOf("META-INF")));
        }
        System.out.println(FileSystemProvider.installedProviders().stream().map(it -> it.getScheme()).sorted().toList());
        System.out.println(RandomGeneratorFactory.of("L64X128MixRandom").create(7).nextLong());
    }
}
