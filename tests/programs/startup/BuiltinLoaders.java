public class BuiltinLoaders {
    static class Nested {}

    static class Defining extends ClassLoader {
        static {
            registerAsParallelCapable();
        }
    }

    static void describe(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        System.out.println(type.getName() + " " + type.getModule().getName()
                + " " + (loader == null ? null : loader.getName())
                + " " + type.getPackage() + " " + type.desiredAssertionStatus());
    }

    static void load(ClassLoader loader, String name) {
        try {
            System.out.println(loader.loadClass(name));
        } catch (ClassNotFoundException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        Class<?>[] types = {String.class, int.class, Nested[].class, Nested.class, java.sql.Date.class};
        for (Class<?> type : types) {
            describe(type);
        }
        ClassLoader system = ClassLoader.getSystemClassLoader();
        System.out.println(system == Thread.currentThread().getContextClassLoader());
        for (ClassLoader loader : new ClassLoader[] {system, system.getParent(), new Defining()}) {
            load(loader, "BuiltinLoaders$Nested");
            load(loader, "java.sql.Date");
            load(loader, "no.Such");
        }
        System.out.println(new Defining().isRegisteredAsParallelCapable());

        Module base = Object.class.getModule();
        System.out.println(base.isExported("java.util") + " " + base.isExported("sun.nio.cs"));
        System.out.println(base.isOpen("java.util"));
        System.out.println(java.sql.Date.class.getModule().canRead(base));
        System.out.println(ModuleLayer.boot().findModule("java.xml"));
        System.out.println(Nested.class.getProtectionDomain().getCodeSource().getLocation().getProtocol());
        System.out.println(String.class.getProtectionDomain().getCodeSource());
    }
}
