package java.lang;

import javaot.patch.Implement;
import javaot.patch.Patches;
import javaot.runtime.Frames;
import javaot.runtime.Intrinsics;
import javaot.runtime.Vm;

@Patches("java.lang.NullPointerException")
final class NullPointerExceptionPatch {
    /** The index of the compiler's table, as the runtime's ABI has it. */
    private static final int MESSAGES = 15;
    private static final int ROW = 3;

    private NullPointerExceptionPatch() {}

    @Implement
    private String getExtendedNPEMessage() {
        Frames frames = ((ThrowablePatch) (Object) this).backtrace instanceof int[] trace ? new Frames(trace) : null;
        if (frames == null || !frames.advanceToThrower()) {
            return null;
        }
        long table = Intrinsics.table(MESSAGES);
        for (int low = 0, high = Vm.listLength(table) / ROW; low < high; ) {
            int middle = low + high >>> 1;
            int row = middle * ROW;
            int address = Vm.listItem(table, row);
            if (address == frames.returnAddress()) {
                return Vm.textAt(Vm.listItem(table, row + 1)) + Vm.textAt(Vm.listItem(table, row + 2));
            } else if (address < frames.returnAddress()) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return null;
    }
}
