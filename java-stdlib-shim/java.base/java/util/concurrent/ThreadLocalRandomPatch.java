package java.util.concurrent;

import java.util.concurrent.atomic.AtomicLong;
import javaot.patch.Getter;
import javaot.patch.Patches;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import jdk.internal.util.random.RandomSupport;

@Patches("java.util.concurrent.ThreadLocalRandom")
final class ThreadLocalRandomPatch {
    private static final String FRESH = "Each process needs a seed of its own.";

    @Shadow @SetAtRunTime(why = FRESH) private static AtomicLong seeder;

    private ThreadLocalRandomPatch() {}

    @Getter(value = "seeder", why = FRESH)
    private static AtomicLong seeds() {
        return Seeds.NEXT;
    }

    /** It reads the clock, so it initialises at run time. */
    private static final class Seeds {
        static final AtomicLong NEXT = new AtomicLong(RandomSupport.initialSeed());
    }
}
