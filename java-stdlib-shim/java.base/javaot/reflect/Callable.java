package javaot.reflect;

import javaot.patch.Reset;
import javaot.runtime.Intrinsics;
import javaot.runtime.Klasses;
import jdk.internal.vm.annotation.Hidden;

/**
 * A method or constructor that reflection or a method handle calls. One in the snapshot keeps its method.
 *
 * <p>Nothing is checked here. The class must be initialised, the receiver an instance, and each argument of its
 * parameter's type or exactly its box. The result is boxed, and exceptions pass through.
 */
public final class Callable {
    /** A row of a class's linkage is the slot, and then these. */
    private static final long STUB = 4;
    private static final long CODE = 8;
    private static final long DISPATCH_OFFSET = 12;
    private static final int ROW_SIZE = 16;

    private final Class<?> holder;
    private final int slot;
    /** Whether it stands for an override in a class that was made at run time, which only dispatch finds. */
    private final boolean isInherited;

    @Reset(why = "Addresses are not known at build time.")
    private int row;

    public Callable(Class<?> holder, int slot) {
        MadeClass made = MadeClass.of(holder);
        this.holder = made == null ? holder : made.inheritedFrom(slot);
        this.slot = made == null ? slot : made.inheritedSlot(slot);
        isInherited = made != null;
    }

    /**
     * With {@code dispatch}, calls the receiver's override if it has one. The build-time interpreter has its own
     * version of this.
     */
    @Hidden
    public Object call(Object receiver, Object[] arguments, boolean dispatch) {
        int linked = row;
        if (linked == 0) {
            row = linked = link();
        }
        int code = ClassTable.word(linked + CODE);
        int entry = ClassTable.word(linked + DISPATCH_OFFSET);
        if ((dispatch || isInherited) && entry != -1) {
            int klass = Intrinsics.klassOf(receiver);
            code = ClassTable.word((holder.isInterface() ? Klasses.interfaceRow(klass) : klass) + entry);
        }
        if (code == 0) {
            throw new AbstractMethodError(holder.getName());
        }
        return callStub(code, receiver, arguments, ClassTable.word(linked + STUB));
    }

    private int link() {
        long end = ClassData.start(holder, ClassData.LINKAGE + 1);
        for (long at = ClassData.start(holder, ClassData.LINKAGE); at < end; at += ROW_SIZE) {
            if (ClassTable.word(at) == slot) {
                return (int) at;
            }
        }
        throw new LeftOutError("The code of a method of " + holder.getName(), holder.getName());
    }

    /** The compiler writes its body. */
    @Hidden
    private static native Object callStub(int code, Object receiver, Object[] arguments, int stub);
}
