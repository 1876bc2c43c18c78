package jdk.internal.util;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

/** Every {@code Locale} is interned in such a map, so its views must not bring in streams. */
@Patches("jdk.internal.util.ReferencedKeyMap")
final class ReferencedKeyMapPatch<K, V> {
    private static final String WHY = "The original uses a stream.";

    @Shadow private Map<ReferenceKey<K>, V> map;

    @Replace(why = WHY)
    public Set<K> keySet() {
        return liveCopy().keySet();
    }

    @Replace(why = WHY)
    public Set<Map.Entry<K, V>> entrySet() {
        return liveCopy().entrySet();
    }

    @Override
    @Replace(why = WHY)
    public String toString() {
        return liveCopy().toString();
    }

    private Map<K, V> liveCopy() {
        Map<K, V> copy = new HashMap<>();
        for (Map.Entry<ReferenceKey<K>, V> entry : map.entrySet()) {
            K key = entry.getKey().get();
            if (key != null) {
                copy.put(key, entry.getValue());
            }
        }
        return copy;
    }
}
