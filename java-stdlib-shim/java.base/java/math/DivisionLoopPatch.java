package java.math;

import javaot.patch.Faster;
import javaot.patch.Patches;

/** The inner loop of long division. The callers have checked the ranges. */
@Patches("java.math.MutableBigInteger")
final class DivisionLoopPatch {
    private DivisionLoopPatch() {}

    /**
     * Subtracts {@code factor} times the divisor from the words after {@code offset}, and gives the borrow. Adding to the
     * complement does the same in one sum that cannot overflow, so each word waits only two instructions for the last.
     */
    @Faster
    private int mulsub(int[] remainder, int[] divisor, int factor, int count, int offset) {
        long wide = Integer.toUnsignedLong(factor), carry = 0;
        for (int index = count - 1; index >= 0; index--) {
            int at = offset + 1 + index;
            long sum = Integer.toUnsignedLong(divisor[index]) * wide + Integer.toUnsignedLong(~remainder[at]) + carry;
            remainder[at] = ~(int) sum;
            carry = sum >>> 32;
        }
        return (int) carry;
    }
}
