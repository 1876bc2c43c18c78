package sun.security.provider;

import javaot.os.Errno;
import javaot.os.NativeMemory;
import javaot.os.Posix;
import javaot.patch.Patches;
import javaot.patch.Replace;

/** Where there is no {@code /dev/random}, as in an empty root folder, seeds come straight from the kernel. */
@Patches("sun.security.provider.SeedGenerator$ThreadedSeedGenerator")
final class SeedFallbackPatch {
    @Replace(why = "No threads are needed.")
    SeedFallbackPatch() {}

    @Replace(why = "Timing threads takes seconds, and gives poor seeds.")
    void getSeedBytes(byte[] seed) {
        try (NativeMemory buffer = NativeMemory.zeroed(seed.length)) {
            for (int filled = 0, count; filled < seed.length; filled += count) {
                count = Posix.getrandom(buffer.address + filled, seed.length - filled, 0);
                if (count < 0) {
                    throw new InternalError("the kernel gives no random bytes: " + Errno.message(-count));
                }
            }
            System.arraycopy(NativeMemory.bytesAt(buffer.address, seed.length), 0, seed, 0, seed.length);
        }
    }
}
