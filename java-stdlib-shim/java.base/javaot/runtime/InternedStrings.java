package javaot.runtime;

import javaot.patch.SetAtRunTime;

/**
 * The string pool: the compiler's table of the snapshot's strings, and a weak one for those interned since.
 *
 * <p>Every class name passes through here, so it uses no collection that a small program would otherwise be without.
 */
public final class InternedStrings {
    /** The index of the compiler's table, as the runtime's ABI has it. */
    private static final int SNAPSHOT_TABLE = 0;
    private static final int FIRST_CAPACITY = 64;

    @SetAtRunTime(why = "The build has a pool of its own.")
    private static Entry[] buckets;

    /** How many entries there are, cleared ones included. */
    @SetAtRunTime(why = "The build has a pool of its own.")
    private static int entries;

    private static final class Entry extends java.lang.ref.WeakReference<String> {
        final int hash;
        Entry next;

        Entry(String text, int hash) {
            super(text);
            this.hash = hash;
        }
    }

    private InternedStrings() {}

    public static String intern(String text) {
        int spread = text.hashCode() * 0x9E3779B9;
        int hash = spread ^ spread >>> 16;
        String recent = findWeak(text, hash);
        if (recent != null) {
            return recent;
        }
        long table = Intrinsics.table(SNAPSHOT_TABLE);
        int mask = Vm.listLength(table) - 1;
        for (int i = hash & mask, reference; table != 0 && (reference = Vm.listItem(table, i)) != 0; i = i + 1 & mask) {
            String known = (String) Vm.objectAt(reference);
            if (known.equals(text)) {
                return known;
            }
        }
        return internWeakly(text, hash);
    }

    /** Without the lock it may miss an entry that is being moved, but what it finds is right. */
    private static String findWeak(String text, int hash) {
        Entry[] table = buckets;
        for (Entry entry = table == null ? null : table[hash & table.length - 1]; entry != null; entry = entry.next) {
            String known = entry.hash == hash ? entry.get() : null;
            if (text.equals(known)) {
                return known;
            }
        }
        return null;
    }

    private static synchronized String internWeakly(String text, int hash) {
        if (buckets == null) {
            buckets = new Entry[FIRST_CAPACITY];
        }
        String known = findWeak(text, hash);
        if (known != null) {
            return known;
        }
        if (entries == buckets.length) {
            rebuild();
        }
        link(new Entry(text, hash));
        return text;
    }

    /** Drops the cleared entries, and leaves room for as many again as remain. */
    private static void rebuild() {
        Entry[] old = buckets;
        int live = 0;
        for (Entry first : old) {
            for (Entry entry = first; entry != null; entry = entry.next) {
                live += entry.refersTo(null) ? 0 : 1;
            }
        }
        buckets = new Entry[Math.max(FIRST_CAPACITY, Integer.highestOneBit(3 * live))];
        entries = 0;
        for (Entry first : old) {
            for (Entry entry = first, next; entry != null; entry = next) {
                next = entry.next;
                if (!entry.refersTo(null)) {
                    link(entry);
                }
            }
        }
    }

    private static void link(Entry entry) {
        int index = entry.hash & buckets.length - 1;
        entry.next = buckets[index];
        buckets[index] = entry;
        entries++;
    }
}
