// javac: -XDignore.symbol.file

import java.io.Serializable;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import sun.misc.Unsafe;
import sun.reflect.ReflectionFactory;

/** What libraries use jdk.unsupported for: raw access, and making objects without their constructors. */
@SuppressWarnings({"removal", "serial"})
public class UnsupportedApi {
    static class Base {
        int inherited = 3;
    }

    static class Stored extends Base implements Serializable {
        static long shared = 9;
        String text = "constructed";

        private Object writeReplace() {
            return "replaced";
        }
    }

    static class Bare {
        int count = 4;
    }

    public static void main(String[] args) throws Throwable {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        Bare bare = (Bare) unsafe.allocateInstance(Bare.class);
        long offset = unsafe.objectFieldOffset(Bare.class.getDeclaredField("count"));
        System.out.println(unsafe.compareAndSwapInt(bare, offset, 0, 8) + " " + bare.count);
        Field shared = Stored.class.getDeclaredField("shared");
        System.out.println(Stored.shared + unsafe.getLong(unsafe.staticFieldBase(shared), unsafe.staticFieldOffset(shared)));
        long address = unsafe.allocateMemory(Long.BYTES);
        unsafe.putLong(address, 5);
        System.out.println(unsafe.getByte(address));
        unsafe.freeMemory(address);
        unsafe.invokeCleaner(ByteBuffer.allocateDirect(8));

        ReflectionFactory factory = ReflectionFactory.getReflectionFactory();
        Stored stored = (Stored) factory.newConstructorForSerialization(Stored.class).newInstance();
        System.out.println(stored.inherited + " " + stored.text);
        stored = (Stored) factory.newConstructorForSerialization(Stored.class, Object.class.getConstructor()).newInstance();
        System.out.println(stored.inherited + " " + factory.writeReplaceForSerialization(Stored.class).invoke(stored));
        System.out.println(factory.hasStaticInitializerForSerialization(Stored.class));
    }
}
