package javaot.jni;

import java.lang.reflect.Array;
import java.nio.Buffer;
import javaot.runtime.Threads;
import jdk.internal.access.SharedSecrets;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Hidden;

/** JNI's function tables. A function is known by its index in {@code JNIEnv}'s; those of {@code JavaVM} follow. */
final class Functions {
    static final Unsafe MEMORY = Unsafe.getUnsafe();
    static final int OK = 0;
    private static final int ERROR = -1;
    private static final int BAD_VERSION = -3;
    private static final int VERSION = 0x180000;

    private static final int DESTROY_VM = 236;
    private static final int ATTACH = 237;
    private static final int DETACH = 238;
    private static final int GET_ENV = 239;
    private static final int ATTACH_AS_DAEMON = 240;
    /** {@code JavaVM}'s table starts with as many unused entries. */
    private static final int RESERVED = 3;

    /** The {@code JNIEnv*}, which all threads share, and the {@code JavaVM*}. */
    static final long ENVIRONMENT = table(0, DESTROY_VM);
    static final long VM = table(DESTROY_VM - RESERVED, ATTACH_AS_DAEMON + 1);

    private Functions() {}

    /** A pointer to a pointer to a table of these functions. */
    private static long table(int first, int end) {
        long pointer = MEMORY.allocateMemory(Long.BYTES * (1L + end - first));
        MEMORY.putLong(pointer, pointer + Long.BYTES);
        for (int number = first; number < end; number++) {
            MEMORY.putLong(pointer + Long.BYTES * (1L + number - first), Boundary.upcallStub(number));
        }
        return pointer;
    }

    static boolean supports(int version) {
        return version > 0x10000 && version <= VERSION;
    }

    /** Where the runtime enters Java for every call from C. No exception gets out. */
    @Hidden
    static void enter() {
        long upcall = Boundary.upcall();
        int number = Boundary.number(upcall);
        Env env = null;
        try {
            long list = Boundary.arguments(upcall);
            Boundary.next(list, false);
            if (number >= DESTROY_VM) {
                MEMORY.putLong(upcall, callVm(number, list));
            } else {
                env = Env.current();
                MEMORY.putLong(upcall, call(number, new Arguments(env, list)));
            }
        } catch (Throwable thrown) {
            // RegisterNatives, MonitorEnter and MonitorExit fail with a status, and the others with zero.
            MEMORY.putLong(upcall, env == null || number >= 215 && number <= 218 ? ERROR : 0);
            if (env != null) {
                env.pending = thrown;
            }
        }
    }

    private static long callVm(int number, long list) {
        if (number == DETACH && Env.current().context == null) {
            ((ThreadLifePatch) (Object) Thread.currentThread()).finish();
            return OK;
        } else if (number == DETACH || number == DESTROY_VM) {
            return ERROR;
        }
        long destination = Boundary.next(list, false);
        long argument = Boundary.next(list, false);
        if (number == GET_ENV && !supports((int) argument)) {
            MEMORY.putLong(destination, 0);
            return BAD_VERSION;
        }
        if (number != GET_ENV && !Threads.isBound()) {
            // The argument is a JavaVMAttachArgs, whose second word is the thread's name.
            long name = argument == 0 ? 0 : MEMORY.getLong(argument + Long.BYTES);
            ThreadLifePatch.attachForeign(name == 0 ? null : Texts.decode(name), number == ATTACH_AS_DAEMON);
        }
        MEMORY.putLong(destination, ENVIRONMENT);
        return OK;
    }

    @Hidden
    private static long call(int number, Arguments in) throws Throwable {
        Env env = in.env;
        if (number >= 28 && number <= 30 || number >= 33 && number <= 162) {
            return Members.call(number, in);
        } else if (number >= 175 && number <= 214 || number == 222 || number == 223) {
            return PrimitiveArrays.call(number, in);
        }
        switch (number) {
            case 4: // GetVersion
                return VERSION;
            case 5: // DefineClass
                throw new UnsupportedOperationException("a native executable cannot define classes at run time");
            case 6: // FindClass
                return env.local(findClass(in.text(), env.context));
            case 7, 8: // FromReflectedMethod, FromReflectedField
                return Members.idOf(in.object());
            case 9, 12: // ToReflectedMethod, ToReflectedField
                in.type();
                return env.local(Members.reflect(in.object()));
            case 10: // GetSuperclass
                return env.local(in.type().getSuperclass());
            case 11: // IsAssignableFrom
                Class<?> subtype = in.type();
                return bit(in.type().isAssignableFrom(subtype));
            case 13: // Throw
                throw (Throwable) in.object();
            case 14: // ThrowNew
                throw Members.newThrowable(in.type(), in.text());
            case 15: // ExceptionOccurred
                return env.local(env.pending);
            case 16, 17: // ExceptionDescribe, ExceptionClear
                Throwable cleared = env.pending;
                env.pending = null;
                if (number == 16 && cleared != null) {
                    System.err.print("Exception in thread \"" + Thread.currentThread().getName() + "\" ");
                    cleared.printStackTrace();
                }
                return OK;
            case 18: // FatalError
                System.out.println("FATAL ERROR in native method: " + in.text());
                Runtime.getRuntime().halt(134);
                return OK;
            case 19: // PushLocalFrame
                env.pushFrame();
                return OK;
            case 20: // PopLocalFrame
                Object survivor = in.object();
                env.popFrames(env.depth - 1);
                return env.local(survivor);
            case 21, 226: // NewGlobalRef, NewWeakGlobalRef
                return Env.global(in.object(), number == 21 ? Env.GLOBAL : Env.WEAK);
            case 22, 23, 227: // DeleteGlobalRef, DeleteLocalRef, DeleteWeakGlobalRef
                env.delete(in.word());
                return OK;
            case 24: // IsSameObject
                return bit(in.object() == in.object());
            case 25: // NewLocalRef
                return env.local(in.object());
            case 26: // EnsureLocalCapacity
                return OK;
            case 27: // AllocObject
                return env.local(MEMORY.allocateInstance(in.type()));
            case 31: // GetObjectClass
                return env.local(in.object().getClass());
            case 32: // IsInstanceOf
                Object instance = in.object();
                return bit(instance == null || in.type().isInstance(instance));
            case 171: // GetArrayLength
                return Array.getLength(in.object());
            case 172: // NewObjectArray
                int length = in.integer();
                Object[] array = (Object[]) Array.newInstance(in.type(), length);
                java.util.Arrays.fill(array, in.object());
                return env.local(array);
            case 173: // GetObjectArrayElement
                return env.local(((Object[]) in.object())[in.integer()]);
            case 174: // SetObjectArrayElement
                ((Object[]) in.object())[in.integer()] = in.object();
                return OK;
            case 215: // RegisterNatives
                registerNatives(in.type(), in.word(), in.integer());
                return OK;
            case 216: // UnregisterNatives
                NativeMethod.unregister(in.type());
                return OK;
            case 217: // MonitorEnter
                Boundary.lock(java.util.Objects.requireNonNull(in.object()));
                return OK;
            case 218: // MonitorExit
                if (!Boundary.unlock(java.util.Objects.requireNonNull(in.object()))) {
                    throw new IllegalMonitorStateException("current thread is not owner");
                }
                return OK;
            case 219: // GetJavaVM
                MEMORY.putLong(in.word(), VM);
                return OK;
            case 228: // ExceptionCheck
                return bit(env.pending != null);
            case 229: // NewDirectByteBuffer
                return env.local(SharedSecrets.getJavaNioAccess().newDirectByteBuffer(in.word(), Math.toIntExact(in.word()), null, null));
            case 230: // GetDirectBufferAddress
                return in.object() instanceof sun.nio.ch.DirectBuffer direct ? direct.address() : 0;
            case 231: // GetDirectBufferCapacity
                return in.object() instanceof Buffer buffer && buffer.isDirect() ? buffer.capacity() : ERROR;
            case 232: // GetObjectRefType
                return Env.kind(in.word());
            case 233: // GetModule
                return env.local(in.type().getModule());
            case 234: // IsVirtualThread
                return bit(in.object() instanceof Thread thread && thread.isVirtual());
            default:
                return Texts.call(number, in);
        }
    }

    private static long bit(boolean value) {
        return value ? 1 : 0;
    }

    private static Class<?> findClass(String name, Class<?> context) {
        try {
            ClassLoader loader = context == null ? ClassLoader.getSystemClassLoader() : context.getClassLoader();
            boolean isDescriptor = name.startsWith("L") && name.endsWith(";");
            return Class.forName((isDescriptor ? name.substring(1, name.length() - 1) : name).replace('/', '.'), true, loader);
        } catch (ClassNotFoundException absent) {
            throw (Error) new NoClassDefFoundError(name).initCause(absent);
        }
    }

    /** Each row is pointers to a name, a descriptor and a function. */
    private static void registerNatives(Class<?> holder, long rows, int count) {
        for (long row = rows; row < rows + 3L * Long.BYTES * count; row += 3L * Long.BYTES) {
            String name = Texts.decode(MEMORY.getLong(row));
            String descriptor = Texts.decode(MEMORY.getLong(row + Long.BYTES));
            NativeMethod.register(holder, name, descriptor, MEMORY.getLong(row + 2L * Long.BYTES));
        }
    }

    /** The arguments of a call from C, which are read once each, in order. */
    record Arguments(Env env, long list) {
        long word() {
            return Boundary.next(list, false);
        }

        int integer() {
            return (int) word();
        }

        Object object() {
            return env.get(word());
        }

        Class<?> type() {
            return (Class<?>) object();
        }

        String text() {
            long address = word();
            return address == 0 ? null : Texts.decode(address);
        }

        /** Takes an optional {@code jboolean* isCopy}. C only ever gets copies, since objects move. */
        void reportCopy() {
            long flag = word();
            if (flag != 0) {
                MEMORY.putByte(flag, (byte) 1);
            }
        }
    }
}
