import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.beans.XMLDecoder;
import java.beans.XMLEncoder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

public class ZipsAndJavaBeans {
    public static class Car {
        private String name = "none";
        private int wheels;

        public Car() {}
        public String getName() { return name; }
        public void setName(String name) { this.name = name; }
        public int getWheels() { return wheels; }
        public void setWheels(int wheels) { this.wheels = wheels; }
    }

    public static void main(String[] args) throws Exception {
        Car car = new Car();
        car.setWheels(3);
        for (PropertyDescriptor property : Introspector.getBeanInfo(car.getClass(), Object.class).getPropertyDescriptors()) {
            System.out.println(property.getName() + " " + property.getReadMethod().invoke(car));
        }
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("cars.zip"), Map.of("create", "true"));
                XMLEncoder encoder = new XMLEncoder(Files.newOutputStream(zip.getPath("car.xml")))) {
            encoder.writeObject(car);
        }
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("cars.zip"));
                XMLDecoder decoder = new XMLDecoder(Files.newInputStream(zip.getPath("car.xml")))) {
            System.out.println(((Car) decoder.readObject()).getWheels());
        }
    }
}
