package java.lang;

import java.lang.ref.SoftReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.DeclaredMembers;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Map;
import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Reset;
import javaot.patch.Shadow;
import javaot.reflect.Callable;
import javaot.reflect.ClassData;
import javaot.reflect.ClassTable;
import jdk.internal.misc.Unsafe;
import jdk.internal.reflect.ConstantPool;
import jdk.internal.reflect.ConstantPoolPatch;
import sun.reflect.annotation.AnnotationType;
import sun.reflect.generics.repository.ClassRepository;

/** Answers the questions about a class that its class file would, from the data that the compiler wrote. */
@Patches("java.lang.Class")
public final class ClassReflectionPatch {
    /** Positions in the basics. The texts are the nest host, the declaring class, the simple name and the enclosure. */
    private static final int VERSION = 2;
    private static final int TRAITS = 4;
    private static final int ENUM_VALUES = 6;
    private static final int TEXTS = 8;
    private static final int NO_SLOT = 0xFFFF;

    @Shadow @Reset(why = "It would keep every member that the build looked at.")
    private SoftReference<?> reflectionData;

    @Shadow @Reset(why = "It would keep a constructor that only the build called.")
    private Constructor<?> cachedConstructor;

    @Shadow @Reset(why = "It would keep the parser's trees.")
    private ClassRepository genericInfo;

    @Shadow @Reset(why = "It would keep the members of the annotation.")
    private AnnotationType annotationType;

    @Shadow @Reset(why = "It is quick to make again.")
    private Map<?, ?> enumConstantDirectory;

    @Shadow private volatile Object[] enumConstants;

    private ClassReflectionPatch() {}

    private Class<?> self() {
        return (Class<?>) (Object) this;
    }

    private boolean hasData() {
        return ClassData.exists(self());
    }

    private ClassData basicsAt(int position) {
        return ClassData.basics(self()).seek(position);
    }

    @Implement
    private static Class<?> forName0(String name, boolean initialize, ClassLoader loader, Class<?> caller)
            throws ClassNotFoundException {
        Class<?> found = name.startsWith("[") ? findArray(name, loader) : findNamed(name, loader);
        if (initialize) {
            Unsafe.getUnsafe().ensureClassInitialized(found);
        }
        return found;
    }

    private static Class<?> findArray(String name, ClassLoader loader) throws ClassNotFoundException {
        int dimensions = name.lastIndexOf('[') + 1;
        String element = name.substring(dimensions);
        Class<?> type;
        if (dimensions > 255 || !name.startsWith("[".repeat(dimensions))) {
            throw new ClassNotFoundException(name.replace('.', '/'));
        } else if (element.length() > 2 && element.startsWith("L") && element.endsWith(";")) {
            type = findNamed(element.substring(1, element.length() - 1), loader);
        } else if (element.length() == 1 && "ZBCSIJFD".contains(element)) {
            type = ClassTable.resolve(element, 0, 1);
        } else {
            throw new ClassNotFoundException(name.replace('.', '/'));
        }
        for (int i = 0; i < dimensions; i++) {
            type = type.arrayType();
        }
        return type;
    }

    private static Class<?> findNamed(String name, ClassLoader loader) throws ClassNotFoundException {
        if (name.indexOf('/') >= 0) {
            throw new ClassNotFoundException(name);
        }
        Class<?> found = ClassTable.findUnlessAbsent(name);
        if (found != null && found.getClassLoader0() == loader) {
            return found;
        }
        found = loader == null ? null : loader.loadClass(name);
        if (found == null) {
            throw new ClassNotFoundException(name.replace('.', '/'));
        }
        return found;
    }

    @Implement
    private int getClassAccessFlagsRaw0() {
        return hasData() ? basicsAt(0).number() : Modifier.ABSTRACT | Modifier.FINAL | Modifier.PUBLIC;
    }

    @Implement
    private int getClassFileVersion0() {
        return hasData() ? basicsAt(VERSION).number() : java.lang.classfile.ClassFile.JAVA_25_VERSION;
    }

    @Implement
    private boolean isRecord0() {
        return hasData() && (basicsAt(TRAITS).number() & 1) != 0;
    }

    public boolean hasStaticInitializer() {
        return hasData() && (basicsAt(TRAITS).number() & 2) != 0;
    }

    @Replace(why = "The look-up of values() by name would bring in all of reflection.")
    Object[] getEnumConstantsShared() {
        Object[] constants = enumConstants;
        if (constants == null && self().isEnum()) {
            int slot = basicsAt(ENUM_VALUES).number();
            if (slot != NO_SLOT) {
                Unsafe.getUnsafe().ensureClassInitialized(self());
                enumConstants = constants = (Object[]) new Callable(self(), slot).call(null, null, false);
            }
        }
        return constants;
    }

    @Replace(why = "The JDK joins the names with a stream, which would come with every look-up of a method.")
    private String methodToString(String name, Class<?>[] parameters) {
        StringBuilder text = new StringBuilder(self().getName()).append('.').append(name).append('(');
        for (int i = 0; parameters != null && i < parameters.length; i++) {
            text.append(i == 0 ? "" : ",").append(parameters[i] == null ? "null" : parameters[i].getName());
        }
        return text.append(')').toString();
    }

    @Implement
    private Class<?> getNestHost0() {
        Class<?> host = hasData() ? basicsAt(TEXTS).type() : null;
        return host == null ? self() : host;
    }

    @Implement
    private Class<?> getDeclaringClass0() {
        return hasData() ? basicsAt(TEXTS).skipText().type() : null;
    }

    @Implement
    private String getSimpleBinaryName0() {
        return hasData() ? basicsAt(TEXTS).skipText().skipText().text() : null;
    }

    @Implement
    private Object[] getEnclosingMethod0() {
        if (!hasData()) {
            return null;
        }
        ClassData data = basicsAt(TEXTS).skipText().skipText().skipText();
        Class<?> enclosing = data.type();
        return enclosing == null ? null : new Object[] {enclosing, data.text(), data.text()};
    }

    @Implement
    private String getGenericSignature0() {
        return hasData() ? ClassData.annotations(self()).text() : null;
    }

    @Implement
    byte[] getRawAnnotations() {
        return hasData() ? ClassData.annotations(self()).skipText().bytes() : null;
    }

    @Implement
    byte[] getRawTypeAnnotations() {
        if (!hasData()) {
            return null;
        }
        ClassData data = ClassData.annotations(self()).skipText();
        data.bytes();
        return data.bytes();
    }

    @Implement
    ConstantPool getConstantPool() {
        return hasData() ? ConstantPoolPatch.of(self()) : null;
    }

    @Implement
    private Field[] getDeclaredFields0(boolean publicOnly) {
        return DeclaredMembers.fields(self(), publicOnly);
    }

    @Implement
    private Method[] getDeclaredMethods0(boolean publicOnly) {
        return DeclaredMembers.methods(self(), publicOnly);
    }

    @Implement
    private Constructor<?>[] getDeclaredConstructors0(boolean publicOnly) {
        return DeclaredMembers.constructors(self(), publicOnly);
    }

    @Implement
    private RecordComponent[] getRecordComponents0() {
        return DeclaredMembers.recordComponents(self());
    }

    @Implement
    private Class<?>[] getDeclaredClasses0() {
        String[] names = hasData() ? ClassData.relatives(self()).names() : new String[0];
        Class<?>[] classes = new Class<?>[names.length];
        for (int i = 0; i < names.length; i++) {
            classes[i] = ClassTable.resolve(names[i]);
        }
        return classes;
    }

    @Implement
    private Class<?>[] getNestMembers0() {
        Class<?> host = getNestHost0();
        if (!hasData()) {
            return new Class<?>[] {host};
        }
        ClassData data = ClassData.relatives(host);
        data.names();
        return loadable(host, data.names());
    }

    @Implement
    private Class<?>[] getPermittedSubclasses0() {
        if (!hasData()) {
            return null;
        }
        ClassData data = ClassData.relatives(self());
        data.names();
        data.names();
        String[] names = data.names();
        return names == null ? null : loadable(null, names);
    }

    /** The first class unless it is null, and then those of the named ones that exist. */
    private static Class<?>[] loadable(Class<?> first, String[] names) {
        Class<?>[] classes = new Class<?>[names == null ? 1 : names.length + 1];
        int count = 0;
        for (int i = 0; i < classes.length; i++) {
            classes[count] = i == 0 ? first : ClassTable.find(names[i - 1].replace('/', '.'));
            count += classes[count] == null ? 0 : 1;
        }
        return Arrays.copyOf(classes, count);
    }
}
