package java.util.concurrent;

import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import javaot.patch.Getter;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.SetAtRunTime;
import javaot.patch.Shadow;
import jdk.internal.util.random.RandomSupport;

@Patches("java.util.concurrent.ThreadLocalRandom")
@SuppressWarnings("serial")
final class ThreadLocalRandomPatch extends Random {
    private static final String FRESH = "Each process needs a seed of its own.";

    @Shadow @SetAtRunTime(why = FRESH) private static AtomicLong seeder;

    @Shadow private boolean initialized;

    @Replace(why = "The one instance never uses the seed that its superclass would take from the clock.")
    private ThreadLocalRandomPatch() {
        super(0);
        initialized = true;
    }

    @Getter(value = "seeder", why = FRESH)
    private static AtomicLong seeds() {
        return Seeds.NEXT;
    }

    /** It reads the clock, so it initialises at run time. */
    private static final class Seeds {
        static final AtomicLong NEXT = new AtomicLong(RandomSupport.initialSeed());
    }
}
